//! Writes the loop of a random playout as x86-64 machine code, once for each mover and phase.
//!
//! It is a fast path, not a second evaluator. It writes out the usual case of the commonest shapes, and calls the
//! closures and the turn loop for everything else. From one seed it plays the very game that they would.

mod actions;
mod bitboards;
mod captures;
mod code;
mod conditions;
mod draws;
mod effects;
mod filters;
mod gathers;
mod moves;
mod numbers;
mod picks;
mod runtime;
mod searches;
mod sets;
mod shifts;
mod sites;
mod sowing;
mod sweeps;
mod turns;

use dynasmrt::AssemblyOffset;
use dynasmrt::mmap::{ExecutableBuffer, MutableBuffer};

use self::code::{Emitter, Kept};
use crate::engine::{Cx, Generated, Routine, Rules};
use crate::ir::Program;
use crate::state::{Addresses, has_avx2_bmi2};

/// The code grows with the square of the number of players.
const MOST_PLAYERS: usize = 6;

struct Code {
    code: ExecutableBuffer,
    _kept: Kept,
    /// How many entries of each part of the state the code takes for granted.
    sizes: [usize; 4],
}

impl Code {
    fn run(&self, cx: &mut Cx<'_>, moves: usize) {
        type Entry = unsafe extern "sysv64" fn(*mut Cx<'_>, *mut u8, *mut u8, *mut u8, usize, *mut u8);
        let Addresses { starts: [tops, planes, seats, variables], sizes } = cx.state.addresses();
        assert!(
            sizes.iter().zip(self.sizes).all(|(&size, known)| size == known),
            "a state was played under the rules of another game"
        );
        // SAFETY: the buffer starts with a function of this type. It indexes the four arrays only within the sizes
        // that were just checked, and nothing that it calls moves them.
        unsafe {
            std::mem::transmute::<*const u8, Entry>(self.code.ptr(AssemblyOffset(0)))(
                cx, tops, planes, seats, moves, variables,
            )
        }
    }
}

/// None if the processor lacks an instruction, the system forbids new code, or the game would gain nothing.
pub fn compile(program: &Program, rules: &Rules, routine: Routine) -> Option<Generated> {
    if !has_avx2_bmi2() || rules.equipment.players > MOST_PLAYERS {
        return None;
    }
    let mut emitter = Emitter::new(program, rules, routine);
    let sizes = emitter.scratch.state.addresses().sizes;
    emitter.playout();
    let (bytes, kept) = emitter.finish()?;
    let mut buffer = MutableBuffer::new(bytes.len()).ok()?;
    buffer.set_len(bytes.len());
    buffer.copy_from_slice(&bytes);
    let code = Code { code: buffer.make_exec().ok()?, _kept: kept, sizes };
    Some(Box::new(move |cx, moves| cx.guessing(moves, |cx| code.run(cx, moves))))
}
