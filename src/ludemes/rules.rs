//! The rules of a game as a whole: its phases, and the meta rules that watch over every move.

use super::modes::{self, Mode};
use super::prelude::*;
use crate::engine::Repetition;
use crate::ir::{Effect, EndRule, NextPhase, Phase};
use crate::state::PhaseId;

/// The rules, once they are in the builder.
pub struct RulesClause;

pub struct Play(Moves);

/// The whole set-up.
pub struct Start(pub Effect);

/// A list of end rules.
pub struct End(pub Vec<EndRule>);

/// A meta rule, once it is in the builder.
pub struct MetaRule;

pub struct MetaClause;

pub struct NextPhaseClause {
    who: Int,
    when: Bool,
    target: Option<At<String>>,
}

pub struct PhaseClause {
    name: String,
    origin: Origin,
    owner: Option<Player>,
    play: Moves,
    end: Option<End>,
    next: Vec<NextPhaseClause>,
}

kinds! {
    RulesClause: "rules",
    Play: "play",
    Start: "start",
    End: "end",
    MetaRule: "meta rule",
    MetaClause: "meta",
    NextPhaseClause: "next phase",
    PhaseClause: "phase",
}

keywords! { enum PassEnd: "outcome" { Draw, NoEnd } }

fn install(b: &mut Builder, start: Option<Start>, phases: Vec<PhaseClause>, end: Option<End>) -> Lowered<RulesClause> {
    if phases.is_empty() || phases.len() > u16::MAX.into() {
        return Err(Diagnostic::error(Code::InvalidValue, "a game needs from 1 to 65535 phases"));
    }
    let (is_simulation, first_play) = (b.has(Traits::SIMULATION), phases[0].play.origin());
    if is_simulation && phases.len() > 1 {
        b.differs("Ludii plays only the first phase of a simulation", "write one `play`");
    }
    let names: Vec<String> = phases.iter().map(|phase| phase.name.clone()).collect();
    for mut phase in phases {
        if b.has(Traits::COUNTED_CHOICES) {
            phase.play = super::ints::standing::counting_choices(b, phase.play);
        }
        if is_simulation {
            phase.play = modes::step(b, phase.play);
        }
        let everyone = Some(b.equipment().shared().0);
        let mut next = Vec::new();
        for NextPhaseClause { who, when, target } in phase.next {
            let target = target.and_then(|name| {
                let found = names.iter().position(|known| *known == name.value);
                if found.is_none() {
                    b.report(unknown_name("phase", &name, names.iter().map(String::as_str)));
                }
                found.map(|index| PhaseId(index as u16))
            });
            next.push(NextPhase { who: Some(who).filter(|who| who.as_constant() != everyone), when, target });
        }
        let PhaseClause { name, origin, owner, play, end, .. } = phase;
        b.program.phases.push(Phase {
            name,
            origin,
            owner,
            play,
            plans: Vec::new(),
            may_end: None,
            end: end.map(|end| end.0),
            next,
        });
    }
    let end = end.map(|end| end.0);
    b.program.end =
        if is_simulation { Some(modes::simulation_end(b, end.unwrap_or_default(), first_play)) } else { end };
    b.program.start = start.map(|start| start.0);
    Ok(RulesClause)
}

ludemes! {
    /// How a game is set up, played and ended.
    ///
    /// Example: `(rules (play (move Add (to (sites Empty)))) (end (if (is Line 3) (result Mover Win))))`
    #[form("rules")]
    fn rules(b, _meta: Option<MetaClause>, start: Option<Start>, play: Play, end: End) -> RulesClause {
        let only = PhaseClause { name: String::new(), origin: b.origin(), owner: None, play: play.0, end: None, next: Vec::new() };
        install(b, start, vec![only], Some(end))
    }

    /// Rules whose moves change as the game goes on. Each player is in a phase of their own.
    ///
    /// Example: `(rules phases:{(phase "Only" (play (move Add (to (sites Empty)))))} (end (if (is Full) (result Mover Win))))`
    #[form("rules")]
    fn rules_in_phases(b,
        _meta: Option<MetaClause>,
        start: Option<Start>,
        /// Moves that are open in every phase.
        play: Option<Play>,
        #[label("phases")] mut phases: Vec<PhaseClause>,
        end: Option<End>,
    ) -> RulesClause {
        if let Some(Play(always)) = play {
            phases.iter_mut().for_each(|phase| phase.play = b.concatenate(vec![phase.play.clone(), always.clone()]));
        }
        install(b, start, phases, end)
    }

    /// The moves that the mover chooses among. With none, they must pass.
    ///
    /// Example: `(play (forEach Piece))`
    #[form("play")]
    fn play(_b, moves: Moves) -> Play {
        Ok(Play(moves))
    }

    /// A stage of the game. Each player starts in the first phase that is theirs or everyone's.
    ///
    /// Example: `(phase "Placing" (play (move Add (to (sites Empty)))) (nextPhase (= (count Moves) 6)))`
    #[form("phase")]
    fn phase(b,
        name: String,
        owner: Option<Role>,
        _mode: Option<Mode>,
        play: Play,
        /// Tried before the game's own end rules, while the mover is in this phase.
        end: Option<End>,
        /// The first that holds is taken.
        next: Option<OneOrMany<NextPhaseClause>>,
    ) -> PhaseClause {
        let owner = owner.filter(|&role| role != Role::Shared).map(|role| role.fixed_player().unwrap_or_default());
        Ok(PhaseClause { name, origin: b.origin(), owner, play: play.0, end, next: next.map_or(Vec::new(), |next| next.0) })
    }

    /// Takes players on to another phase, after any move that leaves the condition true.
    ///
    /// Example: `(nextPhase Mover (is Full))`
    #[form("nextPhase")]
    fn next_phase(b,
        /// Everyone if left out.
        who: Option<Who>,
        /// Always if left out.
        when: Option<Bool>,
        /// The following phase if left out.
        target: Option<At<String>>,
    ) -> NextPhaseClause {
        let who = b.player(who.unwrap_or(Who::Role(Role::Shared)));
        Ok(NextPhaseClause { who, when: when.unwrap_or_else(|| b.truth(true)), target })
    }

    /// Rules that apply to every move.
    ///
    /// Example: `(meta (swap))`
    #[form("meta")]
    fn meta(b, _rules: OneOrMany<MetaRule>) -> MetaClause {
        if b.has(Traits::SIMULTANEOUS) {
            b.quirk("meta rules do not act in simultaneous play", "write the rule into the moves");
        }
        Ok(MetaClause)
    }

    /// The pie rule: the last player may take over the previous player's colour instead of making a first move.
    ///
    /// Example: `(swap)`
    #[form("swap")]
    fn swap(b) -> MetaRule {
        b.rules.meta.swap = true;
        Ok(MetaRule)
    }

    /// Forbids a move that brings back an earlier position. `Situational` also compares whose turn it is.
    ///
    /// Example: `(no Repeat PositionalInTurn)`
    #[form("no Repeat")]
    fn no_repeat(b,
        /// `Positional` if left out.
        kind: Option<Repetition>,
    ) -> MetaRule {
        let kind = kind.unwrap_or(Repetition::Positional);
        b.rules.meta.no_repeat = Some(kind);
        b.uses(kind.traits());
        Ok(MetaRule)
    }

    /// Forbids a move by which the mover loses at once.
    ///
    /// Example: `(no Suicide)`
    #[form("no Suicide")]
    fn no_suicide(b) -> MetaRule {
        b.rules.meta.no_suicide = true;
        Ok(MetaRule)
    }

    /// Whether the game is drawn when every player passes in turn, as it is by default.
    ///
    /// Example: `(passEnd NoEnd)`
    #[form("passEnd")]
    fn pass_end(b, outcome: PassEnd) -> MetaRule {
        if outcome == PassEnd::NoEnd {
            b.uses(Traits::PASSES_GO_ON);
        }
        Ok(MetaRule)
    }
}
