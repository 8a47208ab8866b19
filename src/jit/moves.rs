//! Makes a drawn move, as `Cx::make_directly` does.

use super::code::{Emitter, Label, asm, frame, register};
use super::conditions::When;
use super::runtime;
use super::turns::Exits;
use crate::engine::{FastPath, MoveKind, PrimitiveAction, RuntimeFlags, TemplateId};
use crate::equipment::{Piece, Player};
use crate::ir::{Comparison, Effect, Route, Template, Wrapper};
use crate::state::{Contents, Field, Plane, Register};

impl<'r> Emitter<'r> {
    /// None for a template whose moves are left to the turn loop.
    pub fn fast_path(&self, id: TemplateId) -> Option<&'r FastPath> {
        let hindrance = if self.needs_trial(id) { RuntimeFlags::REPLAYS } else { RuntimeFlags::MOVE_FILTERS };
        self.rules.template(id).fast_path.as_ref().filter(|_| !self.scratch.has_flag(hindrance | RuntimeFlags::TRAILS))
    }

    pub fn needs_trial(&self, id: TemplateId) -> bool {
        self.rules.template(id).guard.is_some() || self.scratch.has_restrictions()
    }

    /// Has the turn loop make the move of the template in `esi`.
    pub fn make_by_call(&mut self, again: Label, exits: Exits) {
        asm!(self; lea rdx, [rsp + frame::FROM]; mov ecx, [rsp + frame::FROM]; mov r8d, ebp; mov r9d, [rsp + frame::OVER]);
        self.call(runtime::make_if_legal as _);
        asm!(self; cmp eax, runtime::NOTHING; je =>again);
        self.go_on(exits);
    }

    /// Follows a step of the runtime that has made a move, or played it in full.
    pub fn go_on(&mut self, exits: Exits) {
        asm!(self; mov ebp, [rsp + frame::TO]; cmp eax, runtime::MADE; je =>exits.end; jmp =>exits.dispatch);
    }

    /// Goes to `again` if the candidate proves to be no move.
    pub fn make(&mut self, id: TemplateId, again: Label, exits: Exits) {
        let by_call = move |emitter: &mut Self| {
            asm!(emitter; mov esi, id.0 as i32);
            emitter.make_by_call(again, exits);
        };
        let template = &self.program.templates[id.0 as usize];
        if let Some(route) = template.make.as_ref().and_then(|make| make.route.as_ref()) {
            self.reset_iterators();
            asm!(self; mov eax, [rsp + frame::FROM]; mov [rbx + register(Register::From)], eax);
            return self.follow(id, route, again, exits);
        }
        let Some(fast_path) = self.fast_path(id) else { return by_call(self) };
        if fast_path.asks {
            self.ask(template, again);
        }
        self.is_on_trial = self.needs_trial(id);
        if self.is_on_trial {
            let unusual = self.detour(by_call);
            self.call(runtime::open_trial as _);
            asm!(self; test al, al; jz =>unusual);
        }
        if !fast_path.has_two_sites {
            asm!(self; mov [rsp + frame::FROM], ebp);
        }
        self.begin(template.make.as_ref().and_then(|make| make.direct.as_ref()?.effect.as_ref()));
        self.carry_out(fast_path.direct.primitive);
        self.record(fast_path);
        self.consequences(fast_path);
        if std::mem::take(&mut self.is_on_trial) {
            self.close_trial(id, template, again);
        }
        self.jump(exits.end);
    }

    /// As `Cx::close_trial` does. A guard that changes nothing is asked here.
    fn close_trial(&mut self, mut id: TemplateId, template: &Template, again: Label) {
        if let Some(Wrapper::Afterwards(guard)) = template.wrappers.last()
            && guard.is_pure()
            && guard.writes().is_empty()
        {
            let fails = self.detour(move |emitter| {
                emitter.call(runtime::undo_trial as _);
                emitter.jump(again);
            });
            let [next, prev] = [Register::Next, Register::Prev].map(register);
            self.with_spares(|emitter, [outside]| {
                asm!(emitter
                    ; mov eax, [rbx + next]; mov [rsp + outside], eax
                    ; cmp eax, emitter.mover().0; cmove eax, [rbx + prev]; mov [rbx + next], eax
                );
                emitter.test(guard, When(false, fails));
                asm!(emitter; mov eax, [rsp + outside]; mov [rbx + next], eax);
            });
            id = TemplateId::PLAIN;
        }
        asm!(self; mov esi, id.0 as i32);
        self.call(runtime::close_trial as _);
        asm!(self; test al, al; jz =>again);
    }

    /// As `Cx::follow_route` does for the route of a template, and then makes the move.
    fn follow(&mut self, id: TemplateId, route: &Route, again: Label, exits: Exits) {
        match route {
            Route::If(test, yes, no) => {
                let is_written = self.inlining(|emitter| {
                    let otherwise = emitter.label();
                    emitter.test(test, When(false, otherwise));
                    emitter.follow(id, yes, again, exits);
                    emitter.place(otherwise);
                    emitter.follow(id, no, again, exits);
                    Some(())
                });
                if !is_written {
                    asm!(self; mov esi, id.0 as i32);
                    self.make_by_call(again, exits);
                }
            }
            Route::With(name, value, onward) => {
                self.number(value);
                asm!(self; mov [rbx + register(*name)], eax);
                self.follow(id, onward, again, exits);
            }
            Route::To(_, end, template) => {
                self.number(end);
                asm!(self; mov ebp, eax; cmp eax, self.sites(); jae =>again);
                let gap = self.rules.equipment.board().len() as i32..self.rules.equipment.off_board().start as i32;
                asm!(self; sub eax, gap.start; cmp eax, gap.len() as i32; jb =>again);
                self.make(*template, again, exits);
            }
            Route::Nowhere => self.jump(again),
        }
    }

    fn ask(&mut self, template: &Template, again: Label) {
        self.reset_iterators();
        asm!(self; mov eax, [rsp + frame::FROM]; mov [rbx + register(Register::From)], eax);
        for wrapper in &template.wrappers {
            let Wrapper::Either(either, ..) = wrapper else { continue };
            let asked = self.label();
            asm!(self; mov DWORD [rsp + frame::CHOICE], 0);
            self.test(either, When(false, asked));
            asm!(self; mov DWORD [rsp + frame::CHOICE], 1; =>asked);
        }
        for wrapper in &template.wrappers {
            if let Wrapper::Require(requirement) = wrapper {
                self.test(requirement, When(false, again));
            }
        }
        if let Some((name, test)) = template.make.as_ref().and_then(|make| make.test.as_ref()) {
            asm!(self; mov [rbx + register(*name)], ebp);
            self.test(test, When(false, again));
        }
    }

    /// Performs the side effect too.
    fn begin(&mut self, write: Option<&Effect>) {
        let Some(write) = write else { return self.begin_plainly() };
        let (effect, is_known) = (write.code().clone(), self.can_act(write));
        let by_call = move |emitter: &mut Self| {
            asm!(emitter; mov edx, [rsp + frame::FROM]; mov ecx, ebp; mov r8d, [rsp + frame::OVER]);
            emitter.call_on(runtime::begin_with_effect as _, &effect);
        };
        if !is_known {
            return by_call(self);
        }
        self.reset_iterators();
        asm!(self
            ; mov eax, [rsp + frame::FROM]; mov [rbx + register(Register::From)], eax
            ; mov eax, [rsp + frame::OVER]; mov [rbx + register(Register::Between)], eax
            ; mov [rbx + register(Register::To)], ebp
        );
        self.act(write, Self::begin_plainly, by_call);
    }

    fn begin_plainly(&mut self) {
        self.rules
            .stores
            .pending
            .into_iter()
            .for_each(|pending| self.call_unless_empty(pending, runtime::clear_pending as _));
        self.reset_iterators();
        asm!(self; and DWORD [rbx + register(Register::Stalemated)], !(1 << self.mover().0));
        self.set(Register::Decided, -1);
        self.set(Register::NextChosen, 0);
    }

    /// Changes the board, and notes the levels of the move.
    fn carry_out(&mut self, primitive: PrimitiveAction) {
        let [from_level, to_level] = [Register::LastLevelFrom, Register::LastLevelTo].map(register);
        asm!(self; mov DWORD [rbx + from_level], 0; mov DWORD [rbx + to_level], 0);
        let (address, done) = (self.keep(primitive), self.label());
        let call = move |emitter: &mut Self| {
            asm!(emitter; mov rsi, QWORD address; mov edx, [rsp + frame::FROM]; mov ecx, ebp);
            emitter.call(runtime::carry_out as _);
            asm!(emitter; mov [rbx + from_level], eax; mov [rbx + to_level], eax; jmp =>done);
        };
        match (primitive, self.plain_slots()) {
            (PrimitiveAction::Select { .. } | PrimitiveAction::Pass, _) => {}
            (PrimitiveAction::Add(name @ (Register::Zero | Register::Mover), offset), Some(slots)) => {
                let unusual = self.detour(call);
                let number = offset + if name == Register::Mover { self.mover().0 } else { 0 };
                match self.rules.equipment.piece_numbered(number) {
                    Some(piece) => self.add(piece, slots, unusual),
                    None => self.jump(unusual),
                }
            }
            (PrimitiveAction::Move, Some(slots)) => {
                let unusual = self.detour(call);
                self.shift(slots, unusual);
            }
            _ => call(self),
        }
        self.place(done);
    }

    /// How many slots come before the dice, if pieces can be added, moved and removed there in line.
    pub fn plain_slots(&self) -> Option<i32> {
        let is_plain = self.writes_plainly() && !self.scratch.has_flag(RuntimeFlags::EXTRAS_OR_ROSTERS);
        let first_die = self.rules.equipment.dice.first().map(|die| die.site.0);
        self.rules.layout.own_space().slots().filter(|_| is_plain).map(|slots| first_die.unwrap_or(slots as i32))
    }

    /// Empties the site in `eax`, if it has a piece.
    pub fn remove(&mut self, slots: i32) {
        let [occupied, nobody, no_piece] =
            [Plane::OCCUPIED, Plane::owner(Player::NOBODY), Plane::piece(Piece::NONE)].map(|plane| self.plane(plane));
        let (width, who, done) =
            (self.scratch.state.pieces.width() as i32, Contents::offset(Field::Who) as i32, self.label());
        let unusual = self.detour(move |emitter| {
            asm!(emitter; mov esi, eax);
            emitter.call(runtime::remove as _);
            emitter.jump(done);
        });
        asm!(self
            ; cmp eax, slots; jae =>unusual; mov esi, eax; shl esi, 4
            ; movzx edx, WORD [r12 + rsi]; test edx, edx; jz =>done; movzx ecx, BYTE [r12 + rsi + who]
            ; vpxor xmm0, xmm0, xmm0; vmovdqu [r12 + rsi], xmm0
            ; xor r8d, r8d; bts r8, rax; shr eax, 6; lea rax, [r13 + rax * 8]; imul ecx, ecx, width; imul edx, edx, width
            ; xor [rax + occupied], r8; xor [rax + rcx * 8 + nobody], r8; xor [rax + rdx * 8 + no_piece], r8
            ; =>done
        );
    }

    fn add(&mut self, piece: Piece, slots: i32, unusual: Label) {
        let owner = self.rules.equipment.piece(piece).owner;
        let [fresh, _] = Contents::single(piece, owner).words();
        asm!(self
            ; cmp ebp, slots; jae =>unusual
            ; lea eax, [rbp + rbp]; mov rcx, [r12 + rax * 8]; or rcx, [r12 + rax * 8 + 8]; jnz =>unusual
            ; mov rdx, QWORD fresh as i64; mov [r12 + rax * 8], rdx
            ; bts rcx, rbp; mov eax, ebp; shr eax, 6
        );
        for plane in [Plane::OCCUPIED, Plane::owner(owner), Plane::piece(piece)] {
            asm!(self; or [r13 + rax * 8 + self.plane(plane)], rcx);
        }
    }

    /// Moves one piece that is its usual owner's, from any pile, to an empty site.
    fn shift(&mut self, slots: i32, unusual: Label) {
        let [occupied, nobody, no_piece] =
            [Plane::OCCUPIED, Plane::owner(Player::NOBODY), Plane::piece(Piece::NONE)].map(|plane| self.plane(plane));
        let [count, who] = [Field::Count, Field::Who].map(|field| Contents::offset(field) as i32);
        let done = self.label();
        let from_pile = self.detour(move |emitter| {
            asm!(emitter; jl =>unusual; dec DWORD [r12 + rsi + count]; vmovdqu [r12 + rdi], xmm0; mov DWORD [r12 + rdi + count], 1; jmp =>done);
        });
        asm!(self
            ; mov edx, [rsp + frame::FROM]; cmp edx, slots; jae =>unusual; cmp ebp, slots; jae =>unusual
            ; mov esi, edx; shl esi, 4; mov edi, ebp; shl edi, 4
            ; cmp DWORD [r12 + rdi + count], 0; jne =>unusual
            ; movzx eax, WORD [r12 + rsi]; movzx ecx, BYTE [r12 + rsi + who]
        );
        self.require_usual_owner(unusual);
        asm!(self
            ; vmovdqu xmm0, [r12 + rsi]; xor r8d, r8d; bts r8, rbp; xor r9d, r9d
            ; cmp DWORD [r12 + rsi + count], 1; jne =>from_pile
            ; vmovdqu [r12 + rdi], xmm0; vpxor xmm0, xmm0, xmm0; vmovdqu [r12 + rsi], xmm0; bts r9, rdx
            ; =>done
        );
        match self.scratch.state.pieces.width() as i32 {
            1 => asm!(self
                ; or r8, r9
                ; xor [r13 + occupied], r8; xor [r13 + rcx * 8 + nobody], r8; xor [r13 + rax * 8 + no_piece], r8
            ),
            width => asm!(self
                ; imul ecx, ecx, width; imul eax, eax, width
                ; shr edi, 10; lea rdi, [r13 + rdi * 8]; shr esi, 10; lea rsi, [r13 + rsi * 8]
                ; xor [rdi + occupied], r8; xor [rdi + rcx * 8 + nobody], r8; xor [rdi + rax * 8 + no_piece], r8
                ; xor [rsi + occupied], r9; xor [rsi + rcx * 8 + nobody], r9; xor [rsi + rax * 8 + no_piece], r9
            ),
        }
    }

    /// Goes on if the piece in `eax` belongs to the player in `ecx`.
    fn require_usual_owner(&mut self, unusual: Label) {
        let equipment = &self.rules.equipment;
        if let Some(piece) = self.likely_piece {
            // Value speculation: with constants in their place, the writes of the planes need not wait for the loads.
            let (what, who) = (piece.number(), equipment.piece(piece).owner.0);
            return asm!(self; cmp eax, what; jne =>unusual; cmp ecx, who; jne =>unusual; mov eax, what; mov ecx, who);
        }
        let owners = equipment.piece_types().map(|(_, piece)| piece.owner.0 as u8);
        let owners = self.keep_all(std::iter::once(u8::MAX).chain(owners).collect());
        asm!(self; mov r8, QWORD owners; cmp cl, [r8 + rax]; jne =>unusual);
    }

    /// As `Cx::record` does.
    fn record(&mut self, fast_path: &FastPath) {
        use Register::*;
        let (site_type, mover, same_run, done) =
            (fast_path.site_type as i32, self.mover().0, self.label(), self.label());
        let (new_run, is_pass) = (self.label(), fast_path.kind == MoveKind::Pass);
        let after_pass = self.detour(move |emitter| {
            asm!(emitter
                ; mov ecx, [rbx + register(PassedRuns)]; inc ecx; xor esi, esi
                ; cmp DWORD [rbx + register(RunBeganWithPass)], 0; cmove ecx, esi
                ; cmp DWORD [rbx + register(RunLength)], 2; cmovg ecx, esi
                ; mov [rbx + register(PassedRuns)], ecx; mov [rbx + register(RunBeganWithPass)], esi; jmp =>new_run
            );
        });
        [(LastFromType, site_type), (LastToType, site_type), (LastWasPass, is_pass.into())]
            .into_iter()
            .for_each(|(name, value)| self.set(name, value));
        asm!(self
            ; mov edx, [rsp + frame::FROM]; mov [rbx + register(LastFrom)], edx; mov [rbx + register(LastTo)], ebp
            ; inc DWORD [rbx + register(Moves)]
            ; mov eax, [rbx + register(RunMover)]; cmp eax, mover; je =>same_run
            ; mov ecx, [rbx + register(RunBeganWithPass)]; or ecx, [rbx + register(PassedRuns)]; jnz =>after_pass
            ; =>new_run
        );
        is_pass.then(|| self.set(RunBeganWithPass, 1));
        asm!(self
            ; mov [rbx + register(EarlierMover)], eax; mov DWORD [rbx + register(RunMover)], mover
            ; mov DWORD [rbx + register(RunLength)], 1; mov [rbx + register(RunFrom)], edx; jmp =>done
            ; =>same_run
            ; inc DWORD [rbx + register(RunLength)]
            ; =>done
        );
        if self.scratch.has_flag(RuntimeFlags::TOUCHES) {
            for [from, to, from_level, to_level] in [TOUCHED, FINAL] {
                asm!(self; mov [rbx + register(from)], edx; mov [rbx + register(to)], ebp);
                [from_level, to_level].into_iter().for_each(|level| self.set(level, 0));
            }
        }
    }

    fn consequences(&mut self, fast_path: &FastPath) {
        let ([usual, chosen], other, done) = (&fast_path.consequences, self.label(), self.label());
        if fast_path.either.is_some() {
            asm!(self; cmp DWORD [rsp + frame::CHOICE], 0; je =>other);
            chosen.iter().for_each(|then| self.effect(&self.program.consequences[then.0 as usize]));
            self.jump(done);
        }
        self.place(other);
        usual.iter().for_each(|then| self.effect(&self.program.consequences[then.0 as usize]));
        self.place(done);
        if self.scratch.has_flag(RuntimeFlags::TOUCHES) {
            for (touched, last) in TOUCHED.into_iter().zip(FINAL) {
                asm!(self; mov eax, [rbx + register(touched)]; mov [rbx + register(last)], eax);
            }
        }
        if let Some(deferred_captures) = self.rules.stores.deferred_captures {
            let goes_on = self.label();
            self.jump_when(Register::NextChosen, Comparison::Unequal, 0, goes_on);
            self.call_unless_empty(deferred_captures, runtime::remove_deferred as _);
            self.place(goes_on);
        }
    }
}

const TOUCHED: [Register; 4] =
    [Register::TouchedFrom, Register::TouchedTo, Register::TouchedLevelFrom, Register::TouchedLevelTo];
const FINAL: [Register; 4] = [Register::FinalFrom, Register::FinalTo, Register::FinalLevelFrom, Register::FinalLevelTo];
