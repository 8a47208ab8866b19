//! The first 64 sites of a region, which are left in `rax`.

use super::code::{Emitter, Label, asm, register};
use super::runtime;
use crate::bitboard::Mask;
use crate::board::Site;
use crate::equipment::{Piece, Player};
use crate::ir::{Comparison, FilterOp, Filtering, Keys, Occupant, Region, RegionOp};
use crate::state::{Contents, Field, Plane, Register};

/// The most sites whose piles are compared one by one.
const COMPARED_SITES: usize = 40;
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
            RegionOp::Masked { within, mask, .. } if mask.fits_one_word() => {
                let mask = mask.of_mover(&self.scratch)?.map(|sites| sites as u64);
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
            RegionOp::Only(site) => {
                self.number(site);
                asm!(self; cmp eax, 64; jae =>wide; mov ecx, 1; shlx rax, rcx, rax);
            }
            RegionOp::Holding(space, occupant, among) if space.is_default() && among.bound() <= 64 => {
                self.holding(occupant, wide);
                asm!(self; mov rcx, QWORD among.head() as i64; and rax, rcx);
            }
            RegionOp::Intersection(parts) | RegionOp::Union(parts) if parts.len() == 2 => {
                self.both_sites([&parts[0], &parts[1]], wide);
                if let RegionOp::Union(_) = region.op() { asm!(self; or rax, rcx) } else { asm!(self; and rax, rcx) }
            }
            RegionOp::Difference(kept, removed) => {
                self.both_sites([kept, removed], wide);
                asm!(self; andn rax, rax, rcx);
            }
            RegionOp::Filter(sites, filter) => self.compared_piles(sites, filter.op(), wide)?,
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

    fn holding(&mut self, occupant: &Occupant, stranger: Label) {
        let (occupied, nobody) = (self.plane(Plane::OCCUPIED), self.plane(Plane::owner(Player::NOBODY)));
        match occupant {
            Occupant::None => asm!(self; mov rax, [r13 + occupied]; not rax),
            Occupant::Owner(player) | Occupant::PieceOf(player) => {
                let (stride, last) = (self.plane(Plane::owner(Player(1))) - nobody, self.rules.equipment.shared().0);
                self.number(player);
                asm!(self; cmp eax, last; ja =>stranger; imul eax, eax, stride; mov rax, [r13 + rax + nobody]);
                if let Occupant::PieceOf(_) = occupant {
                    asm!(self; mov rcx, [r13 + self.plane(Plane::piece(Piece::NONE))]; andn rax, rcx, rax);
                }
            }
        }
    }

    /// Keeps the sites of a region whose counts compare so with a number, without a branch for each.
    fn compared_piles(&mut self, region: &Region, filter: &FilterOp, wide: Label) -> Option<()> {
        let Filtering::Compared(space, Field::Count, comparison, right) = &filter.method else { return None };
        let (slots, value) = (space.slots()?, self.constant(right)?);
        let known = self.known(region.code(), region.reads());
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
