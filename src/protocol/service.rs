//! What each request does.

use serde_json::json;

use super::position::PositionAnswer;
use super::request::{Alone, InSession, OfGame, Request, Source, Viewer};
use super::session::Session;
use super::sitting::{self, Sitting};
use super::thinkers::Thinkers;
use super::{Answer, Answered, File, Host, Refusal, editor, library};
use crate::api::State;
use crate::debug::Debugger;
use crate::equipment::Player;
use crate::expand::Selection;
use crate::game::{Error, Game};

const MOST_PLAYOUTS: u64 = 10_000_000;

enum Playing {
    Nothing,
    Session(Box<Session>),
    Table(Sitting),
}

pub struct Service {
    host: Box<dyn Host>,
    game: Option<Game>,
    /// The name by which it was loaded.
    file: String,
    playing: Playing,
    thinkers: Thinkers,
    /// For the game that is loaded, once it has been needed.
    debugger: Option<Debugger>,
}

impl Service {
    pub fn new(host: impl Host + 'static) -> Self {
        let (game, file, thinkers, debugger) = Default::default();
        Self { host: Box::new(host), game, file, playing: Playing::Nothing, thinkers, debugger }
    }

    pub(super) fn answer(&mut self, request: Request) -> Answered<Answer> {
        let game = self.game.clone().ok_or_else(|| Refusal::wrong("no game is loaded"));
        let fields = match (request, &mut self.playing) {
            (Request::Alone(request), _) => self.alone(request)?,
            (Request::OfGame(request), _) => return self.of_game(request, &game?),
            (_, Playing::Nothing) => return Err(game.err().unwrap_or(Refusal::wrong("no game is started"))),
            (Request::InSession(request), Playing::Session(session)) => {
                return in_session(request, session, &mut self.thinkers, &mut self.debugger, &*self.host);
            }
            (Request::Question(question, None), Playing::Session(session)) => {
                sitting::inquire(&question, &session.to_play()?, || {
                    debugger(&mut self.debugger, session.state.subgame())
                })?
            }
            (Request::AtTable(request), Playing::Table(sitting)) => {
                let name = self.file.rsplit(['/', '\\']).next().unwrap_or_default();
                sitting.answer(request, name, self.host.withholds_records())?
            }
            (Request::InSession(InSession::Undo { .. }), Playing::Table(sitting)) => sitting.undo()?,
            (Request::Question(question, at), Playing::Table(sitting)) => sitting.inquire(&question, at)?,
            (Request::AtTable(_) | Request::Question(..), _) => {
                return Err(Refusal::wrong("this request is for a game that `sit` began"));
            }
            (Request::InSession(_), _) => return Err(Refusal::wrong("this request is for a game that `start` began")),
        };
        Ok(fields.into())
    }

    fn alone(&mut self, request: Alone) -> Answered {
        let host = &*self.host;
        match request {
            Alone::Load(source) => {
                let (file, game) = self.load(source, None)?;
                let answer = json!({"name": game.name(), "players": game.players()});
                (self.file, self.game, self.playing, self.debugger) = (file, Some(game), Playing::Nothing, None);
                Ok(answer)
            }
            Alone::Reload(source) => self.reload(source),
            Alone::Games => library::games(host),
            Alone::Stamp { file } => library::stamp(host, &file),
            Alone::Picture { file } => library::picture(host, &file),
            Alone::Read { file, bytes } => library::text(host, file, bytes),
            Alone::Check { text } => Ok(editor::check(&host.loader()?, &text)),
            Alone::Complete { text, offset } => Ok(editor::complete(&text, offset, self.game.as_ref())),
            Alone::Hover { text, offset } => Ok(editor::hover(&text, offset)),
            Alone::Colours { text } => Ok(editor::colours(&text)),
            Alone::Format { text } => editor::format(&text),
        }
    }

    fn of_game(&mut self, request: OfGame, game: &Game) -> Answered<Answer> {
        let or_fresh = |seed: Option<u64>| seed.unwrap_or_else(|| self.host.seed());
        let (viewer, session) = match request {
            OfGame::Start { seed, loading, viewer } => {
                (player(game, viewer)?, Session::start(game, or_fresh(seed), loading.into())?)
            }
            OfGame::Restore { state, viewer } => (player(game, viewer)?, Session::restore(game, &state)?),
            OfGame::Sit { agents, seed } => {
                return self.sit(Sitting::start(game, &agents.unwrap_or_default(), or_fresh(seed))?).map(Answer::from);
            }
            OfGame::Open { record } => return self.sit(Sitting::open(game, &record)?).map(Answer::from),
            OfGame::About => return Ok(library::about(game, &self.file).into()),
            OfGame::Study { games, agents, seed } => {
                let agents = agents.unwrap_or(vec!["random".into()]);
                return library::study(game, &agents, games.unwrap_or(1000), seed.unwrap_or(0)).map(Answer::from);
            }
        };
        let position = PositionAnswer::new(&session.state, viewer, Vec::new());
        self.playing = Playing::Session(Box::new(session));
        Ok(Answer::Position(Box::new(position)))
    }

    fn sit(&mut self, sitting: Sitting) -> Answered {
        let view = sitting.view(None, false)?;
        (self.game, self.debugger) = (Some(sitting.game().clone()), None);
        self.playing = Playing::Table(sitting);
        Ok(view)
    }

    /// The game at the table goes on under a new description.
    fn reload(&mut self, source: Source) -> Answered {
        let Playing::Table(earlier) = &self.playing else {
            return Err(Refusal::wrong("this request is for a game that `sit` began"));
        };
        let (file, game) = self.load(source, Some(earlier.game()))?;
        let sitting = earlier.carried_over(&game)?;
        let dropped = earlier.table().told.len() - sitting.table().told.len();
        let mut view = self.sit(sitting)?;
        (self.file, view["dropped"]) = (file, dropped.into());
        Ok(view)
    }

    /// What was chosen for an `earlier` game is chosen again, as far as the description still offers it.
    fn load(
        &self,
        Source { file, text, options, ruleset }: Source,
        earlier: Option<&Game>,
    ) -> Answered<(String, Game)> {
        let File { name, bytes } = match (&file, text) {
            (Some(file), None) => self.host.read(file)?,
            (_, Some(text)) => File { name: file.clone().unwrap_or("game.lud".into()), bytes: text.into() },
            (None, None) => return Err(Refusal::wrong("the request is malformed: missing field `file` or `text`")),
        };
        let loader = self.host.loader()?;
        let reading = loader.read(&name, &bytes);
        let usual = earlier.map_or(loader.selection, |earlier| reading.description.still_offered(earlier.selection()));
        let selection = Selection { options: options.unwrap_or(usual.options), ruleset: ruleset.or(usual.ruleset) };
        Ok((file.unwrap_or(name), reading.compile(&selection)?))
    }
}

fn in_session(
    request: InSession,
    session: &mut Session,
    thinkers: &mut Thinkers,
    kept: &mut Option<Debugger>,
    host: &dyn Host,
) -> Answered<Answer> {
    let (game, mut notes) = (&session.state.game().clone(), Vec::new());
    let viewer = match request {
        InSession::Play { index, loading, viewer } => {
            let viewer = player(game, viewer)?;
            session.play(index, loading.into())?;
            let game = session.state.subgame();
            if game.loaded.compiled.forms_used.contains("note") {
                // The move has been played, so a failure to follow it must not fail the request.
                let narration = session.to_play().and_then(|play| debugger(kept, game)?.narrate_last(&play));
                notes = narration.unwrap_or_default().notes;
            }
            viewer
        }
        InSession::Undo { viewer } => player(game, viewer).and_then(|viewer| Ok(session.undo().map(|()| viewer)?))?,
        InSession::Position { viewer } => player(game, viewer)?,
        InSession::Save => return Ok(json!({ "state": session.state.save()? }).into()),
        InSession::Observe { viewer } => return observe(&session.state, player(game, viewer)?).map(Answer::from),
        InSession::Think { agent, seed } => return thinkers.think(&session.state, agent, seed, host).map(Answer::from),
        InSession::Playouts { count, seed } => {
            return playouts(&session.state, count.unwrap_or(1), seed.unwrap_or_else(|| host.seed())).map(Answer::from);
        }
    };
    Ok(Answer::Position(Box::new(PositionAnswer::new(&session.state, viewer, notes))))
}

fn debugger<'d>(kept: &'d mut Option<Debugger>, game: &Game) -> Result<&'d Debugger, Error> {
    let debugger = Debugger::renewed(kept.take(), game)?;
    Ok(kept.insert(debugger))
}

fn player(game: &Game, viewer: Option<Viewer>) -> Answered<Option<Player>> {
    match viewer.map(|Viewer(number)| Player(number)) {
        Some(player) if !game.rules().equipment.all_players().contains(player) => {
            Err(Refusal::wrong(format!("the game has no player {}", player.0)))
        }
        player => Ok(player),
    }
}

fn observe(state: &State, viewer: Option<Player>) -> Answered {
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

fn playouts(state: &State, count: u64, seed: u64) -> Answered {
    if !(1..=MOST_PLAYOUTS).contains(&count) {
        return Err(Refusal::wrong(format!("`count` must be from 1 to {MOST_PLAYOUTS}")));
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
