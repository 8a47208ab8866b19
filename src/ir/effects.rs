//! Moves that are not chosen among but carried out: side effects and consequences.

use std::sync::Arc;

use super::{
    Bool, Dice, DieUse, Effect, Int, Intrinsic, Moves, Op, Outline, Part, Reads, Region, Remove, SetFilter, Sow,
    Transfer,
};
use crate::engine::{Action, Eval, ThenId};
use crate::state::{Circuit, Register, Variable};

/// What follows a move. Moves carry it by its number.
#[derive(Clone)]
pub struct Consequence {
    pub id: ThenId,
    pub effect: Effect,
}

impl Part for Consequence {
    fn add_to(&self, out: &mut Outline, label: &'static str) {
        self.effect.add_to(out, label);
    }
}

/// One action on no site.
#[derive(Clone)]
pub enum ActionOp {
    MoveAgain,
    SetRegister(Register, Int),
    SetVariable(Variable, Int),
    /// A player, and their points.
    SetScore(Int, Int),
    AddScore(Int, Int),
    /// It may give no action.
    Intrinsic(Intrinsic<Eval<Option<Action>>>),
}

impl Op for ActionOp {
    fn outline(&self, out: &mut Outline) {
        match self {
            Self::MoveAgain => out.say("move-again"),
            Self::SetRegister(register, value) => out.say("set").note(register).arg(value),
            Self::SetVariable(variable, value) => out.say("set-variable").say(variable.index()).arg(value),
            Self::SetScore(player, points) => out.say("set-score").arg(player).arg(points),
            Self::AddScore(player, points) => out.say("add-score").arg(player).arg(points),
            Self::Intrinsic(intrinsic) => out.include(intrinsic),
        };
    }
}

#[derive(Clone)]
pub enum EffectOp {
    /// Lists moves, and writes their actions into the move being made, each followed by its consequences.
    Write(Moves),
    /// Performs what another effect writes, once all of it is written.
    Perform(Effect),
    /// Performs what the second writes, but only after the first has taken effect, which it does not see.
    Ahead(Effect, Effect),
    InTurn(Vec<Effect>),
    If(Bool, Effect, Option<Effect>),
    /// Writes for each site, with `(site)` and `(to)` set to it.
    EachSite(Region, Effect),
    WriteAction(ActionOp),
    PerformAction(ActionOp),
    /// Writes the removal of the piece on one site.
    WriteRemoval(Arc<Remove>),
    /// Writes a transfer between two single sites that has no conditions.
    WriteTransfer(Arc<Transfer>),
    /// Writes what a move does to the die that it uses.
    WriteDieUse(Arc<DieUse>),
    /// Writes a consequence after what an effect writes, if it writes anything.
    WriteThen(Effect, Consequence),
    /// Rolls the dice at once.
    Roll(Dice),
    /// Sows at once. The consequence follows if there was a move.
    Sow {
        sow: Arc<Sow>,
        short: Option<Arc<ShortSow>>,
        then: Option<Effect>,
    },
    Intrinsic(Intrinsic<Eval<()>>),
}

/// The usual sowing, of less than once round, which is done straight on the piles.
pub struct ShortSow {
    /// Its count is that of the pile.
    pub takes_all: bool,
    /// By track.
    pub circuits: Vec<Option<Circuit>>,
    pub skip: Option<SetFilter>,
    /// All that happens if the capture's test holds at the last hole, where that can be asked first.
    pub capture: Option<Effect>,
}

impl Op for EffectOp {
    fn outline(&self, out: &mut Outline) {
        out.reading(Reads::STATE);
        match self {
            Self::Write(moves) => _ = out.say("write").arg(moves),
            Self::Perform(effect) => _ = out.say("perform").arg(effect),
            Self::Ahead(first, write) => _ = out.say("ahead").arg(first).part("of", write),
            Self::InTurn(parts) => _ = out.say("in-turn").arg(parts),
            Self::If(test, yes, no) => _ = out.say("if").arg(test).arg(yes).arg(no),
            Self::EachSite(region, write) => _ = out.say("each-site").arg(region).arg(write),
            Self::WriteAction(action) => action.outline(out.say("write")),
            Self::PerformAction(action) => action.outline(out.say("perform")),
            Self::WriteRemoval(remove) => remove.outline(out.say("write")),
            Self::WriteTransfer(transfer) => transfer.outline(out.say("write")),
            Self::WriteThen(effect, then) => _ = out.say("write-then").arg(effect).part("consequence", then),
            Self::WriteDieUse(using) => {
                out.say("write using-die").say(using.die).part("replay", &using.replay).reading(Reads::STATE);
            }
            Self::Roll(_) => _ = out.say("perform roll").reading(Reads::CHANCE),
            Self::Sow { sow, short, then } => {
                sow.outline(out.say("perform").flag("short", short.is_some()));
                short.iter().for_each(|short| _ = out.part("skipped", &short.skip).part("capture", &short.capture));
                out.part("then", then);
            }
            Self::Intrinsic(intrinsic) => intrinsic.outline(out),
        }
    }
}
