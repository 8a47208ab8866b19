//! What each request does.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::position::PositionAnswer;
use super::request::{Request, Viewer};
use super::session::Session;
use crate::api::{Agent, State};
use crate::cli::args::{fresh_seed, load};
use crate::cli::{Failure, Outcome};
use crate::debug::{self, Debugger, Memory};
use crate::equipment::Player;
use crate::game::{Error, Game, Loader};

const MOST_PLAYOUTS: u64 = 10_000_000;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Position(Box<PositionAnswer>),
    Other(Value),
}

pub struct Service {
    loader: Loader,
    game: Option<Game>,
    session: Option<Session>,
    /// The last agent that was asked to think, by its name. It keeps its tree from move to move.
    thinker: Option<(String, Agent)>,
    /// For the game that is loaded, once it has been needed.
    debugger: Option<Debugger>,
}

fn wrong(message: impl Into<String>) -> Failure {
    Failure::WrongCall(message.into())
}

impl Service {
    pub fn new(loader: Loader) -> Self {
        Self { loader, game: None, session: None, thinker: None, debugger: None }
    }

    pub fn answer(&mut self, request: Request) -> Outcome<Answer> {
        if let Request::Load { file, text, options, ruleset } = request {
            let game = self.load(file, text, options, ruleset)?;
            let answer = json!({"ok": true, "name": game.name(), "players": game.players()});
            (self.game, self.session, self.debugger) = (Some(game), None, None);
            return Ok(Answer::Other(answer));
        }
        let game = self.game.as_ref().ok_or_else(|| wrong("no game is loaded"))?;
        let viewer = request.viewer().map(|viewer| player(game, viewer)).transpose()?;
        let has_notes = matches!(request, Request::Play { .. }) && game.loaded.compiled.forms_used.contains("note");
        let session = match request {
            Request::Start { seed, loading, .. } => {
                self.session.insert(Session::start(game, seed.unwrap_or_else(fresh_seed), loading.into())?)
            }
            Request::Restore { state, .. } => self.session.insert(Session::restore(game, &state)?),
            request => {
                let session = self.session.as_mut().ok_or_else(|| wrong("no game is started"))?;
                let state = &session.state;
                let mut answer = match request {
                    Request::Play { index, loading, .. } => {
                        session.play(index, loading.into()).map(|()| Value::Null)?
                    }
                    Request::Undo { .. } => session.undo().map(|()| Value::Null)?,
                    Request::Save => json!({ "state": state.save()? }),
                    Request::Observe { .. } => observe(state, viewer)?,
                    Request::Think { agent, seed } => think(&mut self.thinker, state, agent, seed)?,
                    Request::Playouts { count, seed } => {
                        playouts(state, count.unwrap_or(1), seed.unwrap_or_else(fresh_seed))?
                    }
                    Request::Why { text } => {
                        json!(debugger(&mut self.debugger, game)?.answer(&session.to_play()?, text.as_deref())?)
                    }
                    Request::Trace { text } => {
                        json!(debugger(&mut self.debugger, game)?.trace_typed(&session.to_play()?, text.as_deref())?)
                    }
                    Request::Eval { expression } => json!(debug::evaluate(&session.to_play()?, &expression)?),
                    Request::State => json!(Memory::of(&session.to_play()?)),
                    _ => Value::Null,
                };
                if answer.is_object() {
                    answer["ok"] = true.into();
                    return Ok(Answer::Other(answer));
                }
                session
            }
        };
        // The move has been played, so a failure to follow it must not fail the request.
        let notes = has_notes.then(|| debugger(&mut self.debugger, game)?.narrate_last(&session.to_play()?));
        let notes = notes.and_then(Result::ok).unwrap_or_default().notes;
        Ok(Answer::Position(Box::new(PositionAnswer::new(&session.state, viewer, notes))))
    }

    fn load(
        &self,
        file: Option<PathBuf>,
        text: Option<String>,
        options: Option<Vec<String>>,
        ruleset: Option<String>,
    ) -> Outcome<Game> {
        let mut loader = self.loader.clone();
        loader.selection.options = options.unwrap_or(loader.selection.options);
        loader.selection.ruleset = ruleset.or(loader.selection.ruleset);
        match (file, text) {
            (Some(file), _) if file == Path::new("-") => {
                Err(wrong("standard input carries the requests, so it cannot be loaded"))
            }
            (Some(file), None) => load(&loader, &file),
            (file, Some(text)) => Ok(loader.load(&file.unwrap_or("game.lud".into()).to_string_lossy(), text)?),
            (None, None) => Err(wrong("the request is malformed: missing field `file` or `text`")),
        }
    }
}

fn debugger<'d>(kept: &'d mut Option<Debugger>, game: &Game) -> Result<&'d Debugger, Error> {
    let debugger = kept.take().map_or_else(|| Debugger::new(game), Ok)?;
    Ok(kept.insert(debugger))
}

fn player(game: &Game, Viewer(number): Viewer) -> Outcome<Player> {
    let exists = game.rules().equipment.all_players().contains(Player(number));
    exists.then_some(Player(number)).ok_or_else(|| wrong(format!("the game has no player {number}")))
}

fn observe(state: &State, viewer: Option<Player>) -> Outcome<Value> {
    let (game, seat) = (state.game(), viewer.map_or(state.seat(), |viewer| state.cx().seat_of(viewer)));
    let (planes, mut actions) = (game.planes()?, Vec::new());
    let mut numbers = vec![0.0; planes.size()];
    state.observe(seat, &mut numbers)?;
    let action_count = game.action_count().ok();
    if action_count.is_some() && (seat == state.seat() || !game.has_hidden_information()) {
        state.actions(&mut actions)?;
    }
    let actions = action_count.map(|_| actions);
    Ok(json!({
        "shape": planes.shape(), "planes": planes.names(), "observation": numbers,
        "action_count": action_count, "actions": actions,
    }))
}

fn think(
    thinker: &mut Option<(String, Agent)>,
    state: &State,
    name: Option<String>,
    seed: Option<u64>,
) -> Outcome<Value> {
    let name = name.unwrap_or_else(|| "auto".into());
    let (_, agent) = match thinker.take().filter(|(known, _)| *known == name && seed.is_none()) {
        Some(kept) => thinker.insert(kept),
        None => thinker.insert((name.clone(), Agent::new(&name, seed.unwrap_or_else(fresh_seed))?)),
    };
    let index = agent.choose(state)?;
    Ok(json!({"move": index, "iterations": agent.iterations()}))
}

fn playouts(state: &State, count: u64, seed: u64) -> Outcome<Value> {
    if !(1..=MOST_PLAYOUTS).contains(&count) {
        return Err(wrong(format!("`count` must be from 1 to {MOST_PLAYOUTS}")));
    }
    let (mut sums, mut moves, mut truncated) = (vec![0.0; state.game().players()], 0, 0);
    for playout in state.playouts(seed)?.take(count as usize) {
        let playout = playout?;
        sums.iter_mut().zip(playout.returns()).for_each(|(sum, &value)| *sum += f64::from(value));
        (moves, truncated) = (moves + playout.moves(), truncated + u64::from(playout.is_truncated()));
    }
    let means: Vec<f64> = sums.iter().map(|sum| sum / count as f64).collect();
    Ok(json!({"playouts": count, "moves": moves, "truncated": truncated, "returns": means}))
}
