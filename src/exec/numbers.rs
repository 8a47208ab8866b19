//! Numbers.

use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::regions::{first, size};
use super::{Compile, codes};
use crate::board::Site;
use crate::engine::{Cx, Eval, Operand, SeatField};
use crate::equipment::Player;
use crate::ir::{Float, FloatOp, Int, IntOp, Ints, IntsOp, Keys, Numbers, Operator, Region, Table};
use crate::state::{Field, Register, Space};

/// A register plus a constant.
#[derive(Clone, Copy)]
pub(super) struct Leaf(pub Register, pub i32);

impl Leaf {
    #[inline(always)]
    pub fn eval(&self, cx: &mut Cx<'_>) -> i32 {
        cx.get(self.0).wrapping_add(self.1)
    }
}

/// A table, and the rule that fills it.
#[derive(Clone)]
pub(super) struct Lookup {
    keys: Keys,
    entries: Arc<[AtomicI32]>,
    work_out: Eval<i32>,
}

impl Lookup {
    pub fn new(table: &Table, work_out: Eval<i32>) -> Self {
        Self { keys: table.keys(), entries: table.entries.clone(), work_out }
    }

    #[inline(always)]
    pub fn eval(&self, cx: &mut Cx<'_>) -> i32 {
        match self.entries.get(self.keys.index(cx)).map(|entry| entry.load(Relaxed)) {
            None | Some(Table::UNKNOWN) => self.fill(cx),
            Some(known) => known,
        }
    }

    #[cold]
    fn fill(&self, cx: &mut Cx<'_>) -> i32 {
        let (entry, value) = (self.entries.get(self.keys.index(cx)), (self.work_out)(cx));
        entry.filter(|_| !cx.has_fault()).inspect(|entry| entry.store(value, Relaxed));
        value
    }
}

/// Any other number.
#[derive(Clone)]
pub(super) struct Call(pub Eval<i32>);

impl Call {
    #[inline(always)]
    pub fn eval(&self, cx: &mut Cx<'_>) -> i32 {
        self.0(cx)
    }
}

/// Evaluates `$build` with `$name` bound to the quickest form of a number, so that a closure is compiled for each.
macro_rules! with_operand {
    ($number:expr, |$name:ident| $build:expr) => {
        match $number.op() {
            &$crate::ir::IntOp::Leaf(register, offset) => {
                let $name = $crate::exec::numbers::Leaf(register, offset);
                $build
            }
            $crate::ir::IntOp::Tabled(table, inner) => {
                let $name = $crate::exec::numbers::Lookup::new(table, inner.code().run.clone());
                $build
            }
            _ => {
                let $name = $crate::exec::numbers::Call($number.code().run.clone());
                $build
            }
        }
    };
}
pub(super) use with_operand;

/// A closure that reads a field of a site and goes on to `$result`, compiled for that field and that form of site.
macro_rules! on_field {
    ($space:expr, $field:expr, $site:expr, |$cx:ident, $value:ident| $result:expr) => {
        on_field!($space, $field, $site, |$cx, $value| $result, What, Who, Count, State, Value, Rotation)
    };
    ($space:expr, $field:expr, $site:expr, |$cx:ident, $value:ident| $result:expr, $($name:ident),*) => {
        match $field {
            $(Field::$name => with_operand!($site, |site| Eval::new(move |$cx| {
                let site = Site(site.eval($cx));
                let $value = $cx.top($space, site).field(Field::$name);
                $result
            })),)*
        }
    };
}
pub(super) use on_field;

impl Compile for IntOp {
    fn compile(number: &Int) -> Operand {
        let run = match number.op() {
            &Self::Leaf(register, offset) => Eval::new(move |cx| Leaf(register, offset).eval(cx)),
            &Self::Variable(variable) => Eval::new(move |cx| cx.state.variable(variable)),
            Self::Seat(field, player) => seat(*field, player.code().clone()),
            &Self::Field(space, field, ref site) => on_field!(space, field, site, |_cx, value| value),
            Self::Arithmetic(operator, left, right) => arithmetic(*operator, left.code().clone(), right.code().clone()),
            Self::If(test, yes, no) => {
                let (test, yes, no) = (test.code().clone(), yes.code().clone(), no.code().clone());
                Eval::new(move |cx| if test(cx) { yes.eval(cx) } else { no.eval(cx) })
            }
            Self::Size(region) => size(region),
            Self::First(region) => first(region),
            Self::Total(space, region) => total(*space, region),
            &Self::Capped(ref count, cap) => {
                let count = count.code.clone();
                Eval::new(move |cx| count(cx, cap))
            }
            Self::ByEnds(inner) => inner.code().run.clone(),
            Self::Tabled(table, inner) => {
                let lookup = Lookup::new(table, inner.code().run.clone());
                Eval::new(move |cx| lookup.eval(cx))
            }
            Self::Intrinsic(intrinsic) => intrinsic.code.clone(),
        };
        Operand { leaf: number.as_leaf(), run }
    }
}

fn seat(field: SeatField, player: Operand) -> Eval<i32> {
    Eval::new(move |cx| {
        let player = Player(player.eval(cx));
        let seat = cx.state.seat(player);
        match field {
            SeatField::Score => seat.score,
            SeatField::Value => seat.value,
            SeatField::Amount => seat.amount,
            SeatField::Team => seat.team,
        }
    })
}

fn arithmetic(operator: Operator, left: Operand, right: Operand) -> Eval<i32> {
    macro_rules! for_each {
        ($($name:ident)*) => {
            match operator { $(Operator::$name => Eval::new(move |cx| Operator::$name.apply(left.eval(cx), right.eval(cx)))),* }
        };
    }
    for_each!(Add Subtract Multiply Divide Remainder Min Max)
}

fn total(space: Space, region: &Region) -> Eval<i32> {
    let add = move |cx: &Cx<'_>, total: i32, site: Site| total.wrapping_add(cx.top(space, site).count);
    if let Some(sites) = region.as_constant() {
        let sites: Box<[Site]> = sites.iter().collect();
        return Eval::new(move |cx| sites.iter().fold(0, |total, &site| add(cx, total, site)));
    }
    let region = region.code().clone();
    Eval::new(move |cx| region(cx).iter().fold(0, |total, site| add(cx, total, site)))
}

impl Compile for IntsOp {
    fn compile(numbers: &Ints) -> Eval<Numbers> {
        match numbers.op() {
            Self::Listed(items) => {
                let items = codes(items);
                Eval::new(move |cx| items.iter().map(|item| item.eval(cx)).collect())
            }
            &Self::Stored(list) => Eval::new(move |cx| Numbers::from_slice(cx.state.list(list))),
            Self::Intrinsic(intrinsic) => intrinsic.code.clone(),
        }
    }
}

impl Compile for FloatOp {
    fn compile(number: &Float) -> Eval<f32> {
        number.op().0.code.clone()
    }
}
