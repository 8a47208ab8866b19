//! Numbers, which are left in `eax`.

use std::mem::offset_of;

use super::code::{Emitter, Label, asm, frame, register};
use super::runtime;
use crate::engine::{Eval, SeatField};
use crate::ir::{Int, IntOp, Keys, Opaque, Operator, Table};
use crate::state::{Contents, Field, Register, Seat, Space};

impl<'r> Emitter<'r> {
    pub fn constant(&mut self, number: &Int) -> Option<i32> {
        self.known(&number.code().run, number.reads())
    }

    fn leaf(&mut self, name: Register, offset: i32) {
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
            self.leaf(name, offset);
        } else if !self.inlining(|emitter| emitter.shaped_number(number)) {
            self.call_on(runtime::number as _, &number.code().run);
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
        let (rule, done) = (number.code().run.clone(), self.label());
        match number.op() {
            IntOp::Tabled(table, _) => {
                let unknown = self.number_detour(rule, done);
                self.look_up(table, unknown);
            }
            &IntOp::Field(space, field, ref site) => self.field(space, field, site, done)?,
            IntOp::Arithmetic(operator, left, right) => {
                self.both(left, right);
                self.apply(*operator);
            }
            IntOp::If(test, yes, no) => self.either(test, |emitter| emitter.number(yes), |emitter| emitter.number(no)),
            IntOp::Variable(variable) => {
                asm!(self; mov rax, [rsp + frame::VARIABLES]; mov eax, [rax + 4 * variable.index() as i32]);
            }
            IntOp::Seat(field, player) if player.is_pure() => {
                let stranger = self.number_detour(rule, done);
                self.seat(*field, player, stranger);
            }
            IntOp::Size(region) if self.can_count(region) => {
                let wide = self.number_detour(rule, done);
                self.count(region, wide);
            }
            IntOp::First(region) if self.is_word(region) => {
                let wide = self.number_detour(rule, done);
                self.first_sites(region, wide);
                asm!(self; mov ecx, -1; tzcnt rax, rax; cmovc eax, ecx);
            }
            &IntOp::Total(space, ref region) if self.is_word(region) => {
                let wide = self.number_detour(rule, done);
                if self.total(space, region, wide).is_none() {
                    self.jump(wide);
                }
            }
            _ => return None,
        }
        self.place(done);
        Some(())
    }

    /// To `eax` and `ecx`. Dividing in 64 bits wraps where it would trap in 32.
    fn apply(&mut self, operator: Operator) {
        match operator {
            Operator::Add => asm!(self; add eax, ecx),
            Operator::Subtract => asm!(self; sub eax, ecx),
            Operator::Multiply => asm!(self; imul eax, ecx),
            Operator::Divide => asm!(self; movsxd rax, eax; movsxd rcx, ecx; cqo; idiv rcx; mov eax, eax),
            Operator::Remainder => asm!(self; movsxd rax, eax; movsxd rcx, ecx; cqo; idiv rcx; mov eax, edx),
            Operator::Min => asm!(self; cmp eax, ecx; cmovg eax, ecx),
            Operator::Max => asm!(self; cmp eax, ecx; cmovl eax, ecx),
        }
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

    pub fn look_up(&mut self, table: &Opaque<Table>, unknown: Label) {
        let (Keys(keys), mut entries) = (table.keys(), table.entries.as_ptr().expose_provenance());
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
}
