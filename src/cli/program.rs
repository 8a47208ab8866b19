//! Another program in a seat. It is sent a position as a line of JSON, and answers with a move.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::agents::{AgentKind, Entrant, Forfeit, Outsider, Program};
use crate::game::Play;
use crate::protocol::PositionAnswer;
use crate::search::Halt;

const USUAL_SECONDS: f64 = 10.0;
const MOST_SECONDS: f64 = 86_400.0;
/// The first answer may take this much longer, since the program has to start.
const TIME_TO_START: Duration = Duration::from_secs(2);
/// A program whose input has ended may take this long to leave.
const TIME_TO_LEAVE: Duration = Duration::from_millis(200);
const GLANCE: Duration = Duration::from_millis(20);
const LONGEST_ANSWER: u64 = 64 << 10;
const MOST_QUOTED: usize = 60;

#[derive(Clone, Debug)]
struct Process {
    /// As it was written, after `program:`.
    name: String,
    words: Vec<String>,
    /// For one move.
    time: Duration,
}

/// An agent's name, or a program's.
pub fn entrant(text: &str) -> Result<Entrant, String> {
    named(text).unwrap_or_else(|| text.parse::<AgentKind>().map(Entrant::from))
}

/// `program:COMMAND`, or `program:2s:COMMAND`. None if the text is not meant for one.
pub fn named(text: &str) -> Option<Result<Entrant, String>> {
    let name = text.trim().strip_prefix("program:")?;
    let timed = name.split_once("s:").and_then(|(seconds, command)| Some((seconds.parse().ok()?, command)));
    let (seconds, command) = timed.unwrap_or((USUAL_SECONDS, name));
    Some(match shlex::split(command).filter(|words| !words.is_empty()) {
        _ if !(0.001..=MOST_SECONDS).contains(&seconds) => Err("a program's time is from 0.001s to 86400s".into()),
        Some(words) => {
            Ok(Entrant::Program(Arc::new(Process { name: name.into(), words, time: Duration::from_secs_f64(seconds) })))
        }
        None => Err("expected a command with its quotes closed, as in `program:python3 bot.py`".into()),
    })
}

impl Program for Process {
    fn name(&self) -> &str {
        &self.name
    }

    fn start(&self, seed: u64, halt: &Halt) -> Box<dyn Outsider> {
        // Many languages read a number of JSON as a float.
        let seed = seed >> 32;
        Box::new(Seated { process: self.clone(), seed, halt: halt.clone(), running: None, played: Vec::new() })
    }
}

struct Seated {
    process: Process,
    seed: u64,
    halt: Halt,
    /// From its first move on.
    running: Option<Running>,
    /// The moves so far, each by its place in the engine's list and by its text.
    played: Vec<(usize, String)>,
}

/// Its pipes have threads of their own, since it may neither read nor write.
struct Running {
    child: Child,
    requests: Option<Sender<String>>,
    answers: Receiver<Vec<u8>>,
}

impl Running {
    fn start(words: &[String]) -> std::io::Result<Self> {
        let mut child =
            Command::new(&words[0]).args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = (child.stdin.take(), child.stdout.take());
        let ((requests, unsent), (heard, answers)) = (mpsc::channel::<String>(), mpsc::sync_channel(0));
        let running = Self { child, requests: Some(requests), answers };
        thread::Builder::new().spawn(move || {
            let mut input = input?;
            unsent.into_iter().try_for_each(|request| input.write_all(request.as_bytes()).ok())
        })?;
        thread::Builder::new().spawn(move || -> Option<()> {
            let mut output = BufReader::new(output?);
            loop {
                let mut line = Vec::new();
                (&mut output).take(LONGEST_ANSWER).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
                heard.send(line).ok()?;
            }
        })?;
        Ok(running)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.requests = None;
        // Its output closes when it leaves.
        self.answers.recv_timeout(TIME_TO_LEAVE).ok();
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Seated {
    /// Brings `played` up to a game, which may have had moves taken back.
    fn follow(&mut self, play: &Play<'_>) {
        let shared = self.played.iter().zip(play.steps()).take_while(|(known, step)| known.0 == step.0).count();
        self.played.truncate(shared);
        let mut before = play.after(shared);
        for (listed, chance) in &play.steps()[shared..] {
            self.played.push((*listed, before.choices()[before.choice_of(*listed)].text.clone()));
            before.apply_listed(*listed, chance.clone()).ok();
        }
    }

    fn request(&mut self, play: &Play<'_>) -> Value {
        let (game, cx) = (play.whole(), play.cx());
        let mut request = json!(PositionAnswer::of(cx, play.choices().to_vec(), Some(cx.mover())));
        request.as_object_mut().map(|fields| fields.remove("ok"));
        (request["op"], request["game"], request["options"]) =
            ("move".into(), game.name().into(), game.options().collect());
        (request["seconds"], request["seed"]) = (self.process.time.as_secs_f64().into(), self.seed.into());
        if !game.has_hidden_information() && !play.game().has_hidden_information() {
            self.follow(play);
            let known = &self.played[..self.played.len().saturating_sub(cx.sealed_choices())];
            request["played"] = known.iter().map(|(_, text)| text.as_str()).collect();
        }
        request
    }

    fn ask(&mut self, request: &Value) -> Result<Vec<u8>, Forfeit> {
        let (time, is_first) = (self.process.time, self.running.is_none());
        let running = self.running.take().map_or_else(|| Running::start(&self.process.words), Ok);
        let running = self.running.insert(running.map_err(|error| format!("could not be started ({error})"))?);
        running.requests.iter().for_each(|requests| _ = requests.send(format!("{request}\n")));
        let deadline = Instant::now() + time + if is_first { TIME_TO_START } else { Duration::ZERO };
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            match running.answers.recv_timeout(left.min(GLANCE)) {
                Ok(line) if !line.trim_ascii().is_empty() => return Ok(line),
                Err(RecvTimeoutError::Disconnected) => return Err("ended without an answer".into()),
                _ if left.is_zero() || self.halt.is_requested() => {
                    return Err(format!("gave no answer in {} s", time.as_secs_f64()));
                }
                _ => {}
            }
        }
    }
}

impl Outsider for Seated {
    fn choose(&mut self, play: &Play<'_>) -> Result<usize, Forfeit> {
        let request = self.request(play);
        let line = self.ask(&request)?;
        let text = String::from_utf8_lossy(&line);
        let (text, choices) = (text.trim_start_matches('\u{feff}').trim(), play.choices());
        let quoted: String = text.chars().take(MOST_QUOTED).collect();
        let index = match serde_json::from_str::<Value>(text).ok().as_ref().map(|answer| &answer["move"]) {
            Some(Value::String(text)) => play.find(text).ok(),
            Some(Value::Number(number)) => number.as_u64().and_then(|index| index.try_into().ok()),
            _ => return Err(format!("answered `{quoted}`, which is not of the form {{\"move\":0}}")),
        };
        let choice = index.and_then(|index| choices.get(index));
        Ok(choice.ok_or_else(|| format!("answered `{quoted}`, which is not a legal move"))?.listed)
    }
}
