//! The position that a trial's actions imply, whatever the rules say, and how far another is from it.

use super::entry::{Act, Entry};
use crate::board::Site;
use crate::engine::{Action, Cx, Move, MoveKind, OwnedMove, Played, Rules, SeatField, Traits};
use crate::equipment::{Piece, Player};
use crate::game::Game;
use crate::state::{Contents, Level, List, PieceAttributes, Register, Slot, State, Variable};
use crate::study::scenario::Legend;

/// Turns Ludii's actions into ours, and compares what they lead to.
pub struct Interpreter<'r> {
    pub rules: &'r Rules,
    /// The variables and the lists that a trial's actions keep up.
    variables: Vec<Variable>,
    lists: Vec<List>,
}

/// How far a position is from the implied one. The nearer is the lesser.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    /// Differences in the pieces, the dice and the scores. A trial replays only if there are none.
    pub seen: usize,
    /// Differences in what the rules remember, which only guide the choice of a move.
    pub unseen: usize,
}

impl<'r> Interpreter<'r> {
    pub fn new(rules: &'r Rules) -> Self {
        let named = rules.layout.variable_blocks().filter(|(key, _)| key.starts_with("var:") || *key == "pot");
        let dice = (0..rules.equipment.dice.len()).filter_map(|die| Some(rules.stores.dice?.nth(die)));
        let lists = rules.layout.lists().filter(|(key, _)| key.starts_with("remembered") || *key == "pending");
        let variables = named.map(|(_, variable)| variable).chain(dice).collect();
        Self { rules, variables, lists: lists.map(|(_, list)| list).collect() }
    }

    /// Performs a set-up on a position that has no pieces but its dice.
    pub fn set_up(&self, cx: &mut Cx<'_>, entries: &[Entry<'_>]) {
        let is_die = |slot: Slot| self.rules.equipment.dice.iter().any(|die| Slot(die.site.0 as u32) == slot);
        self.lists.iter().for_each(|&list| cx.state.list_mut(list).clear());
        let actions = entries.iter().flat_map(|entry| &entry.acts).filter_map(|act| self.action(act));
        actions.filter(|action| !matches!(*action, Action::Add { to, .. } if is_die(to))).for_each(|it| cx.set_up(it));
    }

    /// Performs a move's actions, and nothing that the rules would add.
    pub fn perform(&self, cx: &mut Cx<'_>, entry: &Entry<'_>) -> Played<()> {
        let mut actions: Vec<Action> =
            entry.acts.iter().filter(|_| !entry.is_sealed).filter_map(|act| self.action(act)).collect();
        actions.drain(..self.early_removals(cx, &actions));
        let head = cx.list.push_owned(&OwnedMove { head: Move::new(MoveKind::Other), actions, thens: Vec::new() });
        cx.guarded(|cx| cx.make_chosen_move(head))
    }

    /// Ludii lists the removals that end a turn at the head of its last move. The engine makes them itself, afterwards.
    fn early_removals(&self, cx: &Cx<'_>, actions: &[Action]) -> usize {
        let Some(deferred_captures) = self.rules.stores.deferred_captures else { return 0 };
        let newly = actions.iter().filter_map(|action| match *action {
            Action::RemoveLater { at } => Some(self.rules.layout.site(at).0),
            _ => None,
        });
        let mut deferred_captures: Vec<i32> = cx.state.list(deferred_captures).iter().copied().chain(newly).collect();
        deferred_captures.sort_unstable();
        let is_deferred = |action: &&Action| match **action {
            Action::Remove { at, .. } => deferred_captures.binary_search(&self.rules.layout.site(at).0).is_ok(),
            _ => false,
        };
        let ends_turn = !actions.iter().any(|action| matches!(action, Action::SetNext(_)));
        if ends_turn { actions.iter().take(deferred_captures.len()).take_while(is_deferred).count() } else { 0 }
    }

    /// The face that each die lands on last in these acts, if they roll any.
    pub fn faces(&self, acts: &[Act<'_>]) -> Option<Vec<usize>> {
        let mut faces = None;
        for action in acts.iter().filter(|act| act.is_roll()).filter_map(|act| self.action(act)) {
            if let Action::SetDie { die, face } = action {
                faces.get_or_insert_with(|| vec![0; self.rules.equipment.dice.len()])[usize::from(die)] = face.into();
            }
        }
        faces
    }

    fn slot(&self, act: &Act<'_>, type_key: &str, key: &str) -> Option<Slot> {
        let layout = &self.rules.layout;
        let space = act.site_type(type_key).and_then(|kind| layout.find_space(kind));
        Some(space.unwrap_or(layout.own_space()).slot(Site(act.number(key)?)))
    }

    /// None for an act that leaves no trace that is compared.
    fn action(&self, act: &Act<'_>) -> Option<Action> {
        let (equipment, layout) = (&self.rules.equipment, &self.rules.layout);
        let at = || self.slot(act, "type", "to");
        let ends = || self.slot(act, "typeFrom", "from").zip(self.slot(act, "typeTo", "to"));
        let what = || equipment.piece_numbered(act.number("what")?);
        let level = |key| act.number(key).map_or(Level::TOP, Level);
        let mark = |key| act.number(key).filter(|&mark| mark >= 0).unwrap_or(PieceAttributes::KEEP);
        let attributes = || PieceAttributes { state: mark("state"), value: mark("value"), rotation: mark("rotation") };
        let player = || act.number("player").map(Player);
        let die = || equipment.dice.iter().position(|die| Some(die.site.0) == act.number("site")).map(|die| die as u16);
        let list = || {
            let name = act.wording("name", "value").filter(|&name| name != "null");
            let key = name.map_or("remembered".into(), |name| format!("remembered:{name}"));
            layout.lists().find(|(known, _)| *known == key).map(|(_, list)| list)
        };
        Some(match act.name {
            "Move" => {
                let ((from, to), from_level, to_level) = (ends()?, level("levelFrom"), level("levelTo"));
                let has_levels = self.rules.has(Traits::STACKING) && !(from_level.is_top() && to_level.is_top());
                match act.number("count") {
                    Some(count) => Action::MoveMany { from, to, count },
                    None if act.flag("stack") == Some(true) => Action::MoveStack { from, to, to_level },
                    None if has_levels => Action::MoveLevel { from, to, from_level, to_level },
                    None => Action::MoveWithAttributes { from, to, attributes: attributes() },
                }
            }
            "StackMove" => Action::MoveMany { from: ends()?.0, to: ends()?.1, count: act.number("numLevel")? },
            "Copy" => Action::Copy { from: ends()?.0, to: ends()?.1 },
            "Add" => Action::Add {
                to: at()?,
                what: what()?,
                count: act.number("count").unwrap_or(1),
                attributes: attributes(),
            },
            "Insert" => Action::Insert { to: at()?, level: level("level"), what: what()?, state: mark("state") },
            "Remove" if act.flag("applied") == Some(false) => Action::RemoveLater { at: at()? },
            "Remove" => Action::Remove { at: at()?, level: level("level") },
            "Set" => {
                let value = Some(if act.number("value")? == 0 {
                    Piece::NONE
                } else {
                    equipment.piece_numbered(act.number("value")?)?
                });
                Action::Assign { at: self.slot(act, "type", "var").filter(|_| self.rules.has(Traits::PUZZLE))?, value }
            }
            "Promote" => Action::Promote { at: at()?, what: what()? },
            "SetCount" => Action::SetCount { at: at()?, what: what()?, count: act.number("count")? },
            "SetState" | "SetValue" | "SetRotation" => {
                Action::SetAttributes { at: at()?, level: level("level"), attributes: attributes() }
            }
            "SetStateAndUpdateDice" => Action::SetDie { die: die()?, face: act.number("state")?.try_into().ok()? },
            "UseDie" => Action::UseDie { die: die()? },
            "SetScore" if act.flag("add") == Some(true) => Action::AddScore(player()?, act.number("score")?),
            "SetScore" => Action::SetSeat(player()?, SeatField::Score, act.number("score")?),
            "SetValueOfPlayer" => Action::SetSeat(player()?, SeatField::Value, act.number("value")?),
            "SetAmount" => Action::SetSeat(player()?, SeatField::Amount, act.number("amount")?),
            "Bet" => Action::SetSeat(player()?, SeatField::Amount, act.number("bet")?),
            "SetNextPlayer" => Action::SetNext(player()?),
            "SetTemp" => Action::SetRegister(Register::Var, act.number("temp")?),
            "SetCounter" => Action::SetRegister(Register::Counter, act.number("counter")?),
            "SetPot" => Action::SetVariable(layout.find_variable("pot")?, act.number("pot")?),
            "SetVar" => {
                let variable = layout.find_variable(&format!("var:{}", act.wording("name", "value")?))?;
                Action::SetVariable(variable, act.number("value")?)
            }
            "SetPending" => Action::RememberOnce(self.rules.stores.pending?, act.number("value").unwrap_or(1)),
            "RememberValue" => Action::Remember(list()?, act.number("value")?),
            "ForgetValue" => Action::Forget(list()?, act.number("value")?),
            _ => return None,
        })
    }

    /// Also notes by how much some numbers of `ours` fall short, which hints at what chance should have given.
    pub fn gap(&self, ours: &State, implied: &State, shortfalls: &mut Vec<i64>) -> Gap {
        let mut differs = |ours: i32, implied: i32| {
            if ours != implied && shortfalls.len() < MOST_SHORTFALLS {
                shortfalls.push(i64::from(implied) - i64::from(ours));
            }
            usize::from(ours != implied)
        };
        let mut gap = Gap::default();
        for player in self.rules.equipment.all_players().iter() {
            let (a, b) = (ours.seat(player), implied.seat(player));
            gap.seen += differs(a.score, b.score);
            gap.unseen += differs(a.value, b.value) + differs(a.amount, b.amount);
        }
        for slot in self.differing_slots(ours, implied) {
            let (a, b) = (fields(ours.pieces.top(slot)), fields(implied.pieces.top(slot)));
            gap.seen += a.into_iter().zip(b).map(|(a, b)| differs(a, b)).sum::<usize>().max(1);
        }
        for register in [Register::Var, Register::Counter, Register::Next] {
            gap.unseen += differs(ours.registers[register], implied.registers[register]);
        }
        for &variable in &self.variables {
            gap.unseen += differs(ours.variable(variable), implied.variable(variable));
        }
        for &list in &self.lists {
            let (a, b) = (ours.list(list), implied.list(list));
            gap.unseen += a.len().abs_diff(b.len()) + a.iter().zip(b).map(|(&a, &b)| differs(a, b)).sum::<usize>();
        }
        gap
    }

    pub fn has_same_dice(&self, a: &State, b: &State) -> bool {
        let mut slots = self.rules.equipment.dice.iter().map(|die| Slot(die.site.0 as u32));
        slots.all(|slot| a.pieces.top(slot).state == b.pieces.top(slot).state)
    }

    fn differing_slots<'a>(&'a self, a: &'a State, b: &'a State) -> impl Iterator<Item = Slot> + 'a {
        let spaces = if a.pieces == b.pieces { &[] } else { self.rules.layout.spaces() };
        let slots = spaces.iter().flat_map(|space| space.sites().map(|site| space.slot(site)));
        slots.filter(move |&slot| {
            let levels = |state: &'a State| state.pieces.stack(slot).iter().copied().map(fields);
            fields(a.pieces.top(slot)) != fields(b.pieces.top(slot)) || !levels(a).eq(levels(b))
        })
    }

    /// The first difference that can be seen, in words.
    pub fn contrast(&self, game: &Game, ours: &Cx<'_>, implied: &Cx<'_>) -> String {
        let legend = Legend::new(game);
        let site = self.differing_slots(&ours.state, &implied.state).next().map(|slot| {
            let [ours, theirs] = [ours, implied].map(|cx| match legend.written(cx, slot) {
                empty if empty == "." => "nothing".into(),
                pieces => format!("`{pieces}`"),
            });
            format!("these rules leave {ours} on {}, and the trial {theirs}", legend.site_name(slot))
        });
        let score = self.rules.equipment.all_players().iter().find_map(|player| {
            let [ours, theirs] = [ours, implied].map(|cx| cx.state.seat(player).score);
            (ours != theirs)
                .then(|| format!("these rules give Player {} a score of {ours}, and the trial {theirs}", player.0))
        });
        site.or(score).unwrap_or_default()
    }
}

const MOST_SHORTFALLS: usize = 4;

fn fields(contents: Contents) -> [i32; 5] {
    [contents.what.number(), contents.count, contents.state, contents.value, contents.rotation.into()]
}
