//! Numbers, which are left in `eax`.

use std::mem::offset_of;

use super::code::{Emitter, Label, asm, frame, register};
use super::conditions::When;
use super::runtime;
use crate::compile::{Holdings, NumberKernel};
use crate::engine::{Eval, SeatField};
use crate::equipment::{Piece, Player};
use crate::ir::{Int, IntOp, Keys, Leaf, Reads, Table};
use crate::state::{Contents, Field, Plane, Register, Seat, Space};

impl<'r> Emitter<'r> {
    pub fn constant(&mut self, number: &Int) -> Option<i32> {
        self.known(&number.closure(), number.reads())
    }

    pub fn leaf(&mut self, Leaf(name, offset): Leaf) {
        match name {
            Register::Zero => asm!(self; mov eax, offset),
            _ if offset == 0 => asm!(self; mov eax, [rbx + register(name)]),
            _ => asm!(self; mov eax, [rbx + register(name)]; add eax, offset),
        }
    }

    pub fn number(&mut self, number: &Int) {
        if let Some(value) = self.constant(number) {
            asm!(self; mov eax, value);
        } else if let IntOp::Leaf(name, offset) = *number.op() {
            self.leaf(Leaf(name, offset));
        } else if !self.inlining(|emitter| emitter.shaped_number(number)) {
            self.call_on(runtime::number as _, &number.closure());
        }
    }

    /// A way out to the closure of a number, which comes back at `done`.
    fn number_detour(&mut self, rule: Eval<i32>, done: Label) -> Label {
        self.detour(move |emitter| {
            emitter.call_on(runtime::number as _, &rule);
            emitter.jump(done);
        })
    }

    fn shaped_number(&mut self, number: &Int) -> Option<()> {
        let (rule, done) = (number.closure(), self.label());
        match (number.op(), rule.shape::<NumberKernel>()) {
            (IntOp::Table(table), _) => {
                let unknown = self.number_detour(rule.clone(), done);
                self.look_up(table, unknown);
            }
            (&IntOp::Field(space, field, ref site), _) => self.field(space, field, site, done)?,
            (_, Some(NumberKernel::Sum(left, right))) => {
                self.both(left, right);
                asm!(self; add eax, ecx);
            }
            (_, Some(NumberKernel::Choice(test, yes, no))) => {
                let otherwise = self.label();
                self.test(&test.closure(), When(false, otherwise));
                self.number(yes);
                asm!(self; jmp =>done; =>otherwise);
                self.number(no);
            }
            (_, Some(NumberKernel::Variable(variable))) => {
                asm!(self; mov rax, [rsp + frame::VARIABLES]; mov eax, [rax + 4 * variable.index() as i32]);
            }
            (_, Some(&NumberKernel::Seat(field, ref player))) if !player.reads().contains(Reads::EFFECTS) => {
                let stranger = self.number_detour(rule.clone(), done);
                self.seat(field, player, stranger);
            }
            (_, Some(&NumberKernel::Census { holdings, piles: false })) => {
                let stranger = self.number_detour(rule.clone(), done);
                self.holdings(holdings, stranger);
                asm!(self; popcnt rax, rax);
            }
            _ => return None,
        }
        self.place(done);
        Some(())
    }

    /// Leaves two numbers in `eax` and `ecx`.
    pub fn both(&mut self, left: &Int, right: &Int) {
        self.number(left);
        match (self.constant(right), right.op()) {
            (Some(value), _) => asm!(self; mov ecx, value),
            (_, &IntOp::Leaf(name, offset)) => asm!(self; mov ecx, [rbx + register(name)]; add ecx, offset),
            _ => self.with_spares(|emitter, [spare]| {
                asm!(emitter; mov [rsp + spare], eax);
                emitter.number(right);
                asm!(emitter; mov ecx, eax; mov eax, [rsp + spare]);
            }),
        }
    }

    pub fn look_up(&mut self, table: &Table, unknown: Label) {
        let (Keys(keys), mut entries) = (table.keys(), table.address());
        self.keep(table.clone());
        asm!(self; xor eax, eax);
        for (index, &(name, values)) in keys.iter().enumerate() {
            let stride = keys[index + 1..].iter().map(|&(_, values)| values as i32).product::<i32>();
            match name {
                Register::Zero => {}
                Register::Mover => entries += 4 * self.mover().index() * stride as usize,
                _ => {
                    asm!(self; mov ecx, [rbx + register(name)]; cmp ecx, values as i32; jae =>unknown);
                    (stride != 1).then(|| asm!(self; imul ecx, ecx, stride));
                    asm!(self; add eax, ecx);
                }
            }
        }
        asm!(self; mov rcx, QWORD entries as i64; mov eax, [rcx + rax * 4]; cmp eax, Table::UNKNOWN; je =>unknown);
    }

    fn field(&mut self, space: Space, field: Field, site: &Int, done: Label) -> Option<()> {
        let slots = space.slots().filter(|_| space.is_default())?;
        self.number(site);
        let nowhere = self.detour(move |emitter| asm!(emitter; xor eax, eax; jmp =>done));
        let offset = Contents::offset(field) as i32;
        asm!(self; cmp eax, slots as i32; jae =>nowhere; add eax, eax);
        match field {
            Field::What => asm!(self; movzx eax, WORD [r12 + rax * 8 + offset]),
            Field::Who | Field::Rotation => asm!(self; movzx eax, BYTE [r12 + rax * 8 + offset]),
            Field::Count | Field::State | Field::Value => asm!(self; mov eax, [r12 + rax * 8 + offset]),
        }
        Some(())
    }

    fn seat(&mut self, field: SeatField, player: &Int, stranger: Label) {
        let offset = match field {
            SeatField::Score => offset_of!(Seat, score),
            SeatField::Value => offset_of!(Seat, value),
            SeatField::Amount => offset_of!(Seat, amount),
            SeatField::Team => offset_of!(Seat, team),
        } as i32;
        let (size, last) = (size_of::<Seat>() as i32, self.rules.equipment.shared().0);
        if let Some(player) = self.constant(player).filter(|player| (0..=last).contains(player)) {
            return asm!(self; mov eax, [r14 + player * size + offset]);
        }
        self.number(player);
        asm!(self; cmp eax, last; ja =>stranger; imul eax, eax, size; mov eax, [r14 + rax + offset]);
    }

    /// Leaves the sites in `rax`.
    pub fn holdings(&mut self, Holdings { owner, among }: Holdings, stranger: Label) {
        let nobody = self.plane(Plane::owner(Player::NOBODY));
        let (holes, stride) = (self.plane(Plane::piece(Piece::NONE)), self.plane(Plane::owner(Player(1))) - nobody);
        self.leaf(owner);
        asm!(self
            ; cmp eax, self.rules.equipment.shared().0; ja =>stranger; imul eax, eax, stride
            ; mov rcx, [r13 + holes]; andn rax, rcx, [r13 + rax + nobody]
            ; mov rcx, QWORD among as i64; and rax, rcx
        );
    }
}
