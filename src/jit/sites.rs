//! The first 64 sites of a region, which are left in `rax`.

use super::code::{Emitter, Label, asm, register};
use super::runtime;
use crate::bitboard::Mask;
use crate::equipment::{Piece, Player};
use crate::ir::{Keys, Occupant, PlanOp, Region, RegionOp};
use crate::state::{Plane, Register, SiteSet};

const TABLED_WORDS: u32 = 128;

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
        let rule = region.code();
        if let Some(sites) = self.known(rule, region.reads()).filter(|sites| sites.bound() <= 64) {
            asm!(self; mov rax, QWORD sites.head() as i64);
        } else if !self.inlining(|emitter| emitter.shaped_sites(region, wide)) {
            self.call_on(runtime::sites as _, rule);
            asm!(self; test edx, edx; jnz =>wide);
        }
    }

    fn shaped_sites(&mut self, region: &Region, wide: Label) -> Option<()> {
        match region.op() {
            RegionOp::Tabled(table, inner) => {
                self.sites_by_key(table.keys(), inner, wide).or_else(|| self.shaped_sites(inner, wide))?
            }
            RegionOp::Masked { within, mask, .. } if mask.fits::<u64>() => {
                let mask = mask.of_mover(&self.scratch.state)?.narrowed();
                match within {
                    None => self.mask(mask, 0),
                    Some(within) => {
                        self.first_sites(within, wide);
                        asm!(self; mov rdx, rax);
                        self.mask(mask, 0);
                        asm!(self; and rax, rdx);
                    }
                }
            }
            RegionOp::If(test, yes, no) => {
                self.either(test, |emitter| emitter.first_sites(yes, wide), |emitter| emitter.first_sites(no, wide));
            }
            RegionOp::Switch(number, regions) => {
                let chosen = regions.get(self.constant(number)? as usize)?;
                self.first_sites(chosen, wide);
            }
            RegionOp::Numbered(_) => {
                let (list, rule, done) = (region.as_stored()?, region.code().clone(), self.label());
                let unknown = self.detour(move |emitter| {
                    emitter.call_on(runtime::sites as _, &rule);
                    asm!(emitter; test edx, edx; jnz =>wide; jmp =>done);
                });
                let sites = self.list_bits(list, unknown);
                asm!(self; cmp QWORD [rbx + sites + 8], 0; jne =>wide; mov rax, [rbx + sites]; =>done);
            }
            RegionOp::Only(site) => {
                self.number(site);
                asm!(self; cmp eax, 64; jge =>wide; xor ecx, ecx; test eax, eax; setns cl; shlx rax, rcx, rax);
            }
            RegionOp::Holding(space, occupant, among) if space.is_default() && among.bound() <= 64 => {
                self.each_word_held(occupant, among, wide, |_, _| {});
            }
            RegionOp::Intersection(parts) | RegionOp::Union(parts) => {
                let (first, others) = parts.split_first()?;
                self.first_sites(first, wide);
                for other in others {
                    self.more_sites(other, wide);
                    if let RegionOp::Union(_) = region.op() {
                        asm!(self; or rax, rcx)
                    } else {
                        asm!(self; and rax, rcx)
                    }
                }
            }
            RegionOp::Difference(kept, removed) => {
                self.first_sites(kept, wide);
                self.more_sites(removed, wide);
                asm!(self; andn rax, rax, rcx);
            }
            RegionOp::Filter(sites, filter) if filter.writes().is_empty() => {
                self.first_sites(sites, wide);
                let among = self.possible_sites(sites);
                self.narrow(filter, among, wide);
            }
            _ => return None,
        }
        Some(())
    }

    /// All that [`Self::first_sites`] could give for a region.
    pub fn possible_sites(&mut self, region: &Region) -> u64 {
        if let Some(sites) = self.known(region.code(), region.reads()) {
            return sites.head();
        }
        match region.op() {
            RegionOp::Holding(_, _, among) => among.head(),
            RegionOp::Intersection(parts) => parts.iter().fold(u64::MAX, |all, part| all & self.possible_sites(part)),
            _ => u64::MAX,
        }
    }

    /// Works out a region, and leaves what was in `rax` in `rcx`.
    pub fn more_sites(&mut self, region: &Region, wide: Label) {
        self.with_spares(|emitter, [spare]| {
            asm!(emitter; mov [rsp + spare], rax);
            emitter.first_sites(region, wide);
            asm!(emitter; mov rcx, [rsp + spare]);
        });
    }

    /// Works out a table of words now, for a region that depends on one register and the mover.
    fn sites_by_key(&mut self, Keys(keys): Keys, region: &Region, wide: Label) -> Option<()> {
        let mut keys = keys.into_iter().filter(|key| !matches!(key.0, Register::Zero | Register::Mover));
        let (name, values) = keys.next().filter(|&(_, values)| values <= TABLED_WORDS && keys.next().is_none())?;
        let word = |value| {
            let outside = self.scratch.set(name, value);
            let sites = self.scratch.guarded(|cx| region.eval(cx)).ok();
            self.scratch.set(name, outside);
            sites.filter(|sites| sites.bound() <= 64).map(|sites| sites.head())
        };
        let words = (0..values as i32).map(word).collect::<Option<Vec<u64>>>()?;
        let table = self.keep_all(words);
        asm!(self; mov eax, [rbx + register(name)]; cmp eax, values as i32; jae =>wide; mov rcx, QWORD table; mov rax, [rcx + rax * 8]);
        Some(())
    }

    /// Hands each word of the sites with some occupant to `take` in `rax`, with its number. `take` may use `rsi`.
    pub fn each_word_held(
        &mut self,
        occupant: &Occupant,
        among: &SiteSet,
        stranger: Label,
        take: impl Fn(&mut Self, i32),
    ) {
        let (holes, equipment) = (self.plane(Plane::piece(Piece::NONE)), &self.rules.equipment);
        let (number, first, last) = match occupant {
            Occupant::None => (None, Plane::OCCUPIED, 0),
            Occupant::Kind(number) => (Some(number), Plane::piece(Piece::NONE), equipment.pieces.len() as i32 - 1),
            Occupant::Owner(number) | Occupant::PieceOf(number) => {
                (Some(number), Plane::owner(Player::NOBODY), equipment.shared().0)
            }
        };
        let stride = self.plane(Plane::piece(Piece(1))) - holes;
        match number.map_or(Some(0), |number| self.constant(number)).filter(|number| (0..=last).contains(number)) {
            Some(known) => asm!(self; mov edx, known * stride),
            None => {
                number.into_iter().for_each(|number| self.number(number));
                asm!(self; cmp eax, last; ja =>stranger; imul edx, eax, stride);
            }
        }
        for word in 0..among.bound().div_ceil(64).max(1) as i32 {
            asm!(self; mov rax, QWORD among.word(word as usize) as i64; mov rcx, [r13 + rdx + self.plane(first) + 8 * word]);
            if let Occupant::None = occupant {
                asm!(self; andn rax, rcx, rax)
            } else {
                asm!(self; and rax, rcx)
            }
            if let Occupant::PieceOf(_) = occupant {
                asm!(self; mov rcx, [r13 + holes + 8 * word]; andn rax, rcx, rax);
            }
            take(self, word);
        }
    }

    /// Leaves in `eax` how many sites a region has.
    pub fn count(&mut self, region: &Region, unusual: Label) {
        match region.op() {
            RegionOp::Holding(space, occupant, among) if space.is_default() => {
                self.each_word_held(occupant, among, unusual, |emitter, word| match word {
                    0 => asm!(emitter; popcnt rsi, rax),
                    _ => asm!(emitter; popcnt rax, rax; add esi, eax),
                });
                asm!(self; mov eax, esi);
            }
            _ => {
                self.first_sites(region, unusual);
                asm!(self; popcnt rax, rax);
            }
        }
    }

    pub fn can_count(&self, region: &Region) -> bool {
        let is_held = |among: &SiteSet| region.is_pure() && among.bound() <= 64 * PlanOp::WIDEST_SET;
        self.is_word(region)
            || matches!(region.op(), RegionOp::Holding(space, _, among) if space.is_default() && is_held(among))
    }
}
