//! The calls being lowered, and the nodes that each has made.
//!
//! A call gathers what its arguments read and write. That, with the nodes themselves, describes an intrinsic without
//! its declaration having to list them again.

use rustc_hash::FxHashSet;

use super::{Builder, Replacement};
use crate::bind::{self, TextDigest};
use crate::ir::{AnyExpr, Expr, Intrinsic, Kind, Opaque, Outline, Part, Reads};
use crate::source::Origin;
use crate::state::Register;

#[derive(Default)]
pub(super) struct Call {
    spelling: &'static str,
    origin: Origin,
    /// None within a pass.
    digest: Option<TextDigest>,
    reads: Reads,
    writes: Reads,
    /// Oldest first, so each comes after its children.
    nodes: Vec<AnyExpr>,
}

impl Call {
    /// Tells apart the things that one call builds.
    fn next_digest(&mut self) -> Option<TextDigest> {
        self.digest = self.digest.map(|digest| digest.with("next"));
        self.digest
    }

    /// Forgets the nodes that have been dropped, and those that are within another or within one of `others`.
    fn keep_outermost(&mut self, others: &[AnyExpr]) {
        let mut inner: FxHashSet<_> = others.iter().map(AnyExpr::identity).collect();
        let mut outermost = Vec::new();
        while let Some(node) = self.nodes.pop() {
            if node.is_shared() {
                inner.extend(node.children().iter().map(AnyExpr::identity));
                outermost.extend(inner.insert(node.identity()).then_some(node));
            }
        }
        self.nodes.extend(outermost.into_iter().rev());
    }
}

impl Builder {
    /// Called before a form's arguments are lowered. If it fails, `leave` is not called.
    pub fn enter(&mut self, &bind::Call { spelling, digest, .. }: &bind::Call, origin: Origin) {
        self.forms_used.insert(spelling);
        self.rules.calls.push((origin, spelling));
        self.calls.push(Call { spelling, origin, digest: Some(digest), ..Call::default() });
    }

    /// A part of the innermost call that has no arguments yet.
    fn part(&mut self) -> Call {
        let digest = self.calls.last_mut().and_then(Call::next_digest).map(|digest| digest.with("part"));
        Call { spelling: self.form(), origin: self.origin(), digest, ..Call::default() }
    }

    pub fn leave(&mut self) {
        let (Some(mut call), Some(outer)) = (self.calls.pop(), self.calls.last_mut()) else { return };
        call.keep_outermost(&[]);
        outer.reads |= call.reads;
        outer.writes |= call.writes;
        outer.nodes.append(&mut call.nodes);
    }

    /// Builds something that depends on none of the innermost call's arguments but those that it adopts.
    pub fn apart<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let part = self.part();
        self.calls.push(part);
        let built = build(self);
        self.leave();
        built
    }

    /// The same, with some arguments adopted.
    pub fn apart_with<T>(&mut self, arguments: &impl Part, build: impl FnOnce(&mut Self) -> T) -> T {
        self.apart(|b| {
            b.adopt(arguments);
            build(b)
        })
    }

    /// For a pass: the nodes that are made from now on stand for the rule written at `origin`.
    pub fn stand_at(&mut self, origin: Origin) {
        self.calls.clear();
        self.calls.push(Call { spelling: "built-in", origin, ..Call::default() });
    }

    /// The spelling of the innermost call.
    pub fn form(&self) -> &'static str {
        self.calls.last().map_or("", |call| call.spelling)
    }

    /// The spelling of the call around that one, which from now on is part of what the innermost call means.
    pub fn enclosing_form(&mut self) -> &'static str {
        let [.., outer, inner] = &mut self.calls[..] else { return "" };
        inner.digest = inner.digest.map(|digest| digest.with(outer.spelling));
        outer.spelling
    }

    pub fn origin(&self) -> Origin {
        self.calls.last().map(|call| call.origin).unwrap_or_default()
    }

    /// Whether the innermost call is written `(move ...)`.
    pub fn is_decision(&self) -> bool {
        self.form().split(' ').next() == Some("move")
    }

    /// Counts `reads` among what the innermost call reads, and gives all of that.
    pub fn inherit(&mut self, reads: Reads) -> Reads {
        let Some(call) = self.calls.last_mut() else { return reads };
        call.reads |= reads;
        call.reads
    }

    /// Counts something that was made elsewhere, such as a named region, among the arguments of the innermost call.
    pub fn adopt(&mut self, part: &impl Part) {
        let (Some(call), mut out) = (self.calls.last_mut(), Outline::default()) else { return };
        out.arg(part);
        call.reads |= out.reads;
        call.writes |= out.writes;
        call.nodes.extend(out.children.into_iter().map(|(_, child)| child));
    }

    /// Says that the innermost call sets these registers itself, and restores them. `outside` is what it reads
    /// before it sets them. Leaving this out is safe, and only hides the call from some passes.
    pub fn binds(&mut self, registers: &[Register], outside: Reads) {
        if let Some(call) = self.calls.last_mut() {
            call.reads = registers.iter().fold(call.reads, |reads, &register| reads - Reads::of(register)) | outside;
        }
    }

    /// Says that the innermost call may leave these registers changed.
    pub fn leaves_set(&mut self, registers: Reads) {
        self.calls.last_mut().into_iter().for_each(|call| call.writes |= registers);
    }

    pub fn add<K: Kind>(&mut self, op: K) -> Expr<K> {
        let expr = Expr::new(op, self.origin());
        self.adopt(&expr);
        expr
    }

    /// Describes `code`, which reads `reads` and holds the arguments of the innermost call.
    pub fn intrinsic<C>(&mut self, reads: Reads, code: C) -> Intrinsic<C> {
        self.inherit(reads);
        self.intrinsic_beside(&[], code)
    }

    /// The same, where the node will have `others` as children of its own.
    pub fn intrinsic_beside<C>(&mut self, others: &[AnyExpr], code: C) -> Intrinsic<C> {
        let mut outside = Call::default();
        let call = self.calls.last_mut().unwrap_or(&mut outside);
        call.keep_outermost(others);
        let args = Opaque(call.nodes.iter().cloned().collect());
        Intrinsic {
            name: call.spelling,
            digest: call.next_digest(),
            args,
            reads: call.reads,
            writes: call.writes,
            code,
        }
    }

    /// Gives `plain`, and gives the optimiser another way to the same value from the same arguments.
    pub fn with_fast_path<K: Kind>(
        &mut self,
        plain: Expr<K>,
        fast: impl FnOnce(&mut Self) -> Option<Expr<K>>,
    ) -> Expr<K> {
        if self.optimise {
            let (reads, definition) = (plain.reads(), plain.clone());
            let arguments = plain.erased().children().to_vec();
            let part = Call { reads, writes: plain.writes(), nodes: arguments, ..self.part() };
            self.calls.push(part);
            let fast = fast(self);
            self.calls.pop();
            self.fast_paths.extend(fast.map(|fast| Box::new(move || definition.replace(fast)) as Replacement));
        }
        plain
    }
}
