//! The first 64 sites of a region, which are left in `rax`.

use super::code::{Emitter, Label, asm, register};
use super::conditions::When;
use super::runtime;
use crate::board::Site;
use crate::compile::{Mask, SitesKernel};
use crate::equipment::Player;
use crate::ir::{BoolOp, Comparison, IntOp, Occupant, Reads, Region, RegionOp};
use crate::state::{Contents, Field, Plane, Register};

/// The most sites whose piles are compared one by one.
const COMPARED_SITES: usize = 40;

impl<'r> Emitter<'r> {
    /// For one word of the planes. Uses `rcx` and no other register.
    pub fn mask(&mut self, mask: Mask<u64>, word: i32) {
        asm!(self; mov rax, QWORD mask.empty as i64);
        for (changes, plane) in mask.changes.into_iter().zip(Mask::<u64>::planes(self.mover())) {
            if changes != 0 {
                asm!(self; mov rcx, QWORD changes as i64; and rcx, [r13 + self.plane(plane) + 8 * word]; xor rax, rcx);
            }
        }
    }

    /// Jumps to `wide` if the region may have later sites too, or in any other unusual case.
    pub fn first_sites(&mut self, region: &Region, wide: Label) {
        let rule = region.closure();
        if let Some(sites) = self.known(&rule, region.reads()).filter(|sites| sites.bound() <= 64) {
            asm!(self; mov rax, QWORD sites.head() as i64);
        } else if !self.inlining(|emitter| emitter.shaped_sites(region, wide)) {
            self.call_on(runtime::sites as _, &rule);
            asm!(self; test edx, edx; jnz =>wide);
        }
    }

    fn shaped_sites(&mut self, region: &Region, wide: Label) -> Option<()> {
        match (region.closure().shape::<SitesKernel>(), region.op()) {
            _ if (Reads::MOVER | Reads::NEXT).contains(region.reads()) => self.sites_by_next(region, wide)?,
            (Some(SitesKernel::Masked(rest, sides)), _) => {
                let mask = *sides.of_mover(&self.scratch)?;
                match rest {
                    None => self.mask(mask, 0),
                    Some(rest) => {
                        self.first_sites(rest, wide);
                        asm!(self; mov rdx, rax);
                        self.mask(mask, 0);
                        asm!(self; and rax, rdx);
                    }
                }
            }
            (Some(SitesKernel::Choice(test, yes, no)), _) => {
                let (otherwise, done) = (self.label(), self.label());
                self.test(&test.closure(), When(false, otherwise));
                self.first_sites(yes, wide);
                asm!(self; jmp =>done; =>otherwise);
                self.first_sites(no, wide);
                self.place(done);
            }
            (_, RegionOp::Only(site)) => {
                self.number(site);
                asm!(self; cmp eax, 64; jae =>wide; mov ecx, 1; shlx rax, rcx, rax);
            }
            (_, RegionOp::Holding(space, occupant, among)) if space.is_default() && among.bound() <= 64 => {
                self.holding(occupant, wide);
                asm!(self; mov rcx, QWORD among.head() as i64; and rax, rcx);
            }
            (_, RegionOp::Intersection(parts) | RegionOp::Union(parts)) if parts.len() == 2 => {
                self.both_sites([&parts[0], &parts[1]], wide);
                if let RegionOp::Union(_) = region.op() { asm!(self; or rax, rcx) } else { asm!(self; and rax, rcx) }
            }
            (_, RegionOp::Difference(kept, removed)) => {
                self.both_sites([kept, removed], wide);
                asm!(self; andn rax, rax, rcx);
            }
            (_, RegionOp::Filter(sites, name, test)) => self.compared_piles(sites, *name, test.op(), wide)?,
            _ => return None,
        }
        Some(())
    }

    /// Leaves the first in `rcx`, and the second in `rax`.
    fn both_sites(&mut self, [first, second]: [&Region; 2], wide: Label) {
        self.with_spares(|emitter, [spare]| {
            emitter.first_sites(first, wide);
            asm!(emitter; mov [rsp + spare], rax);
            emitter.first_sites(second, wide);
            asm!(emitter; mov rcx, [rsp + spare]);
        });
    }

    fn sites_by_next(&mut self, region: &Region, wide: Label) -> Option<()> {
        let last = self.rules.equipment.shared().0;
        let words = (0..=last).map(|next| {
            self.scratch.set(Register::Next, next);
            self.scratch
                .guarded(|cx| region.eval(cx))
                .ok()
                .filter(|sites| sites.bound() <= 64)
                .map(|sites| sites.head())
        });
        let words = words.collect::<Option<Vec<u64>>>()?;
        let table = self.keep_all(words);
        asm!(self; mov eax, [rbx + register(Register::Next)]; cmp eax, last; ja =>wide; mov rcx, QWORD table; mov rax, [rcx + rax * 8]);
        Some(())
    }

    fn holding(&mut self, occupant: &Occupant, stranger: Label) {
        let (occupied, nobody) = (self.plane(Plane::OCCUPIED), self.plane(Plane::owner(Player::NOBODY)));
        match occupant {
            Occupant::None => asm!(self; mov rax, [r13 + occupied]; not rax),

            Occupant::Owner(player) => {
                let (stride, last) = (self.plane(Plane::owner(Player(1))) - nobody, self.rules.equipment.shared().0);
                self.number(player);
                asm!(self; cmp eax, last; ja =>stranger; imul eax, eax, stride; mov rax, [r13 + rax + nobody]);
            }
        }
    }

    /// Keeps the sites of a region whose counts compare so with a number, without a branch for each.
    fn compared_piles(&mut self, region: &Region, name: Register, test: &BoolOp, wide: Label) -> Option<()> {
        let BoolOp::Compare(comparison, left, right) = test else { return None };
        let IntOp::Field(space, Field::Count, site) = left.op() else { return None };
        let (slots, value) = (space.slots().filter(|_| space.is_default() && site.is(name))?, self.constant(right)?);
        let known = self.known(&region.closure(), region.reads());
        let sites: Vec<Site> = known.map_or_else(|| (0..slots).map(Site::at).collect(), |sites| sites.iter().collect());
        if sites.len() > COMPARED_SITES || sites.last().is_some_and(|last| last.index() >= slots.min(64)) {
            return None;
        }
        self.first_sites(region, wide);
        let compared = sites.iter().fold(0u64, |word, site| word | 1 << site.0);
        asm!(self; mov rcx, QWORD !compared as i64; test rax, rcx; jnz =>wide; xor edx, edx; xor ecx, ecx);
        let mut above = sites.last().map_or(0, |site| site.0);
        for site in sites.iter().rev() {
            let count = 16 * site.0 + Contents::offset(Field::Count) as i32;
            asm!(self; shl rdx, (above - site.0) as i8; cmp DWORD [r12 + count], value);
            match comparison {
                Comparison::Equal => asm!(self; sete cl),
                Comparison::Unequal => asm!(self; setne cl),
                Comparison::Less => asm!(self; setl cl),
                Comparison::AtMost => asm!(self; setle cl),
                Comparison::Greater => asm!(self; setg cl),
                Comparison::AtLeast => asm!(self; setge cl),
            }
            asm!(self; or rdx, rcx);
            above = site.0;
        }
        asm!(self; shl rdx, above as i8; and rax, rdx);
        Some(())
    }
}
