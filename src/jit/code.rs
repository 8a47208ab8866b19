//! The assembler, and the conventions that all the generated code keeps.
//!
//! | Register | Holds |
//! | --- | --- |
//! | `rbx` | The `Cx`. |
//! | `r12`, `r13`, `r14` | The state's piles, planes and seats. |
//! | `r15` | How many more moves may be played. |
//! | `ebp` | The end of the move being made. |
//! | `rax` | The value of an expression. The other registers last only until the next expression. |

use std::any::Any;

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, VecAssembler};

use crate::engine::{Cx, Eval, Routine, Rules};
use crate::equipment::{Piece, Player};
use crate::ir::{Comparison, Program, Reads};
use crate::state::{Chance, Plane, Register};

macro_rules! asm {
    ($emitter:expr $(; $($code:tt)*)?) => {{
        #[allow(unused_imports, reason = "not every instruction needs both")]
        use dynasmrt::{DynasmApi, DynasmLabelApi};
        dynasmrt::dynasm!($emitter.code; .arch x64 $(; $($code)*)?)
    }};
}

pub(super) use asm;

/// Offsets in the stack frame.
pub(super) mod frame {
    pub const FROM: i32 = 0;
    pub const TO: i32 = FROM + 4;
    pub const OVER: i32 = TO + 4;
    pub const CHOICE: i32 = OVER + 4;
    pub const VARIABLES: i32 = CHOICE + 4;
    /// A bit for each action of a consequence that waits in the frame.
    pub const WRITTEN: i32 = VARIABLES + 8;
    /// How many candidates a closure has proposed, beside those in the frame.
    pub const REST: i32 = WRITTEN + 4;
    /// The most sets that one draw can choose among.
    pub const SETS: usize = 152;
    /// For each set, how many candidates the earlier ones hold. The bits and the starts of the sets follow straight on, so
    /// that a small draw keeps to a few lines of the cache.
    pub const BEFORE: i32 = REST + 4;
    pub const ACTIONS: usize = 30;
    /// Three for each action.
    pub const OPERANDS: i32 = starts(SETS) + 4 * SETS as i32;
    pub const SPARE: i32 = OPERANDS + 12 * ACTIONS as i32;
    pub const SPARES: i32 = 128;
    /// Where the stack stood before the frame was aligned to a line of the cache.
    pub const CALLER: i32 = SPARE + 8 * SPARES;
    pub const SIZE: i32 = CALLER + 8;
    pub const ALIGNMENT: i32 = 64;
    // A larger frame, with its padding and a return address, could step over the page that guards the stack.
    const _: () = assert!(SIZE + ALIGNMENT + 8 <= 4096);

    pub const fn bits(sets: usize) -> i32 {
        BEFORE + 4 * (sets + 1).next_multiple_of(8) as i32
    }

    pub const fn starts(sets: usize) -> i32 {
        bits(sets) + 8 * sets as i32
    }
}

pub(super) type Label = DynamicLabel;
/// All that the code has the address of.
pub(super) type Kept = Vec<Box<dyn Any + Send + Sync>>;
type Detour<'r> = Box<dyn FnOnce(&mut Emitter<'r>) + 'r>;

/// Past this many expressions, or this deep in one, the rest are called.
const MOST_INLINED: usize = 20_000;
const DEEPEST: usize = 24;

pub(super) struct Emitter<'r> {
    pub code: VecAssembler<X64Relocation>,
    pub program: &'r Program,
    /// The same rules as closures.
    pub rules: &'r Rules,
    pub routine: Routine,
    /// An empty position, whose mover is the one that code is being written for.
    pub scratch: Cx<'r>,
    /// How many draws have been written out.
    pub draws: usize,
    /// The move being written may have to be undone.
    pub is_on_trial: bool,
    /// The piece that it should move.
    pub likely_piece: Option<Piece>,
    /// Those whose values in `scratch` are the ones that the code will find.
    known_registers: Reads,
    kept: Kept,
    /// Rare paths, which are written last.
    detours: Vec<Detour<'r>>,
    spares: i32,
    depth: usize,
    inlined: usize,
}

/// Where a register of the rules is in the `Cx`.
pub(super) fn register(register: Register) -> i32 {
    (Cx::REGISTERS + 4 * register as usize) as i32
}

impl<'r> Emitter<'r> {
    pub fn new(program: &'r Program, rules: &'r Rules, routine: Routine) -> Self {
        let (code, scratch) = (VecAssembler::new(0), Cx::new(rules, rules.empty_state(), Chance::seeded(0)));
        Self {
            code,
            program,
            rules,
            routine,
            scratch,
            draws: 0,
            is_on_trial: false,
            likely_piece: None,
            known_registers: Reads::MOVER,
            kept: Vec::new(),
            detours: Vec::new(),
            spares: 0,
            depth: 0,
            inlined: 0,
        }
    }

    /// The code, and what it points to. None if every move would be left to the turn loop.
    pub fn finish(mut self) -> Option<(Vec<u8>, Kept)> {
        while let Some(detour) = self.detours.pop() {
            detour(&mut self);
        }
        Some((self.code.finalize().ok()?, self.kept)).filter(|_| self.draws > 0)
    }

    pub fn mover(&self) -> Player {
        self.scratch.mover()
    }

    /// Whether the piles and planes are all that a change to the board must keep up to date.
    pub fn writes_plainly(&self) -> bool {
        let pieces = &self.scratch.state.pieces;
        pieces.is_unwatched() && !(self.is_on_trial && pieces.is_journalled())
    }

    /// Writes code for another mover.
    pub fn moving<T>(&mut self, mover: Player, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scratch.set(Register::Mover, mover.0);
        let written = write(self);
        self.scratch.set(Register::Mover, outer);
        written
    }

    /// Writes code in which a register of the rules has a value that is known, or else one that is not.
    pub fn knowing(&mut self, name: Register, value: Option<i32>, write: impl FnOnce(&mut Self)) {
        let (outer_value, outer) = (self.scratch.set(name, value.unwrap_or(-1)), self.known_registers);
        self.known_registers.set(Reads::of(name), value.is_some());
        write(self);
        self.known_registers = outer;
        self.scratch.set(name, outer_value);
    }

    /// The value of a rule that reads nothing but the board and the registers that are known.
    pub fn known<T>(&mut self, rule: &Eval<T>, reads: Reads) -> Option<T> {
        self.known_with(reads, |cx| rule(cx))
    }

    pub fn known_with<T>(&mut self, reads: Reads, run: impl FnOnce(&mut Cx<'_>) -> T) -> Option<T> {
        self.known_registers.contains(reads).then(|| self.scratch.guarded(run).ok())?
    }

    /// Tries to write a rule in line, unless too much has been. `write` writes nothing if it gives none.
    pub fn inlining(&mut self, write: impl FnOnce(&mut Self) -> Option<()>) -> bool {
        (self.depth, self.inlined) = (self.depth + 1, self.inlined + 1);
        let is_written = self.depth <= DEEPEST && self.inlined <= MOST_INLINED && write(self).is_some();
        self.depth -= 1;
        is_written
    }

    /// Lends `N` words of the frame. No rule takes more than five in all.
    pub fn with_spares<const N: usize, T>(&mut self, write: impl FnOnce(&mut Self, [i32; N]) -> T) -> T {
        const { assert!(N <= 5 && 5 * (DEEPEST + 1) < frame::SPARES as usize) };
        let first = self.spares;
        self.spares += N as i32;
        assert!(self.spares <= frame::SPARES, "the frame has no room for a rule");
        let written = write(self, std::array::from_fn(|index| frame::SPARE + 8 * (first + index as i32)));
        self.spares = first;
        written
    }

    pub fn label(&mut self) -> Label {
        self.code.new_dynamic_label()
    }

    pub fn place(&mut self, label: Label) {
        asm!(self; =>label);
    }

    pub fn jump(&mut self, label: Label) {
        asm!(self; jmp =>label);
    }

    /// After a `cmp`.
    pub fn jump_if(&mut self, comparison: Comparison, label: Label) {
        match comparison {
            Comparison::Equal => asm!(self; je =>label),
            Comparison::Unequal => asm!(self; jne =>label),
            Comparison::Less => asm!(self; jl =>label),
            Comparison::AtMost => asm!(self; jle =>label),
            Comparison::Greater => asm!(self; jg =>label),
            Comparison::AtLeast => asm!(self; jge =>label),
        }
    }

    /// Jumps if a register of the rules compares so with a number.
    pub fn jump_when(&mut self, name: Register, comparison: Comparison, value: i32, label: Label) {
        asm!(self; cmp DWORD [rbx + register(name)], value);
        self.jump_if(comparison, label);
    }

    pub fn set(&mut self, name: Register, value: i32) {
        asm!(self; mov DWORD [rbx + register(name)], value);
    }

    /// A label for a rare path, which must end in a jump.
    pub fn detour(&mut self, write: impl FnOnce(&mut Self) + 'r) -> Label {
        let label = self.label();
        self.detours.push(Box::new(move |emitter| {
            emitter.place(label);
            write(emitter);
        }));
        label
    }

    /// The address of a value, which lives as long as the code.
    pub fn keep<T: Send + Sync + 'static>(&mut self, value: T) -> i64 {
        let value = Box::new(value);
        let address = std::ptr::from_ref::<T>(&value).expose_provenance();
        self.kept.push(value);
        address as i64
    }

    /// The address of the first of some values.
    pub fn keep_all<T: Send + Sync + 'static>(&mut self, values: Vec<T>) -> i64 {
        let address = values.as_ptr().expose_provenance();
        self.keep(values);
        address as i64
    }

    /// Calls a function of the runtime. Its arguments after the `Cx` must be in place.
    pub fn call(&mut self, function: *const ()) {
        asm!(self; mov rdi, rbx; mov rax, QWORD function.expose_provenance() as i64; call rax);
    }

    /// Calls a function of the runtime whose second argument is a rule.
    pub fn call_on(&mut self, function: *const (), rule: &(impl Clone + Send + Sync + 'static)) {
        let address = self.keep(rule.clone());
        asm!(self; mov rsi, QWORD address);
        self.call(function);
    }

    /// Where the first word of a plane is, from `r13`.
    pub fn plane(&self, plane: Plane) -> i32 {
        (8 * plane.number() * self.scratch.state.pieces.width()) as i32
    }

    pub fn reset_iterators(&mut self) {
        const { assert!(Register::ITERATORS == 11) };
        let first = register(Register::From);
        asm!(self
            ; vpcmpeqd xmm0, xmm0, xmm0
            ; vmovdqu [rbx + first], xmm0
            ; vmovdqu [rbx + first + 16], xmm0
            ; vmovdqu [rbx + first + 28], xmm0
        );
    }
}
