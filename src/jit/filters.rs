//! Filters and other loops over the sites in `rax`.

use super::code::{Emitter, Label, asm, register};
use super::conditions::When;
use super::runtime;
use crate::engine::Cx;
use crate::ir::{Comparison, FilterOp, Filtering, Reads, Region, SetFilter};
use crate::state::{Contents, Field, Plane, Register, SiteSet, Space};

/// Up to this many piles are each compared, wanted or not, which takes no branch.
const COMPARED_SITES: u32 = 32;

impl Emitter<'_> {
    /// Keeps the sites that pass a filter. They are all `among` some that are known.
    pub fn narrow(&mut self, filter: &SetFilter, among: u64, unusual: Label) {
        if self.inlining(|emitter| emitter.narrow_setwise(filter.op(), among, unusual)) {
            return;
        }
        if filter.is_setwise() {
            asm!(self; mov rdx, rax);
            self.call_on(runtime::narrow as _, filter.code());
        } else {
            self.narrow_site_by_site(filter.op(), unusual);
        }
    }

    /// Goes to `unusual` unless the sites are among `wanted`.
    fn require_within(&mut self, among: u64, wanted: &SiteSet, unusual: Label) {
        if among & !wanted.head() != 0 {
            asm!(self; mov rcx, QWORD !wanted.head() as i64; test rax, rcx; jnz =>unusual);
        }
    }

    fn narrow_setwise(&mut self, filter: &FilterOp, among: u64, unusual: Label) -> Option<()> {
        let done = self.label();
        match &filter.method {
            &Filtering::Masked { ref mask, bound } => {
                let mask = mask.of_mover(&self.scratch.state)?.narrowed();
                self.require_within(among, &SiteSet::below(bound), unusual);
                asm!(self; mov rdx, rax);
                self.mask(mask, 0);
                asm!(self; and rax, rdx);
            }
            Filtering::Invariant => self.with_spares(|emitter, [sites]| {
                let fails = emitter.label();
                asm!(emitter; test rax, rax; jz =>done; mov [rsp + sites], rax);
                emitter.test(&filter.test, When(false, fails));
                asm!(emitter; mov rax, [rsp + sites]; jmp =>done; =>fails; xor eax, eax);
            }),
            Filtering::Within(region) if self.is_word(region) => {
                asm!(self; test rax, rax; jz =>done);
                self.more_sites(region, unusual);
                asm!(self; and rax, rcx);
            }
            &Filtering::Compared(
                space,
                field @ (Field::Count | Field::State | Field::Value),
                comparison,
                ref other,
            ) => {
                let (slots, value) = (SiteSet::below(space.slots()?), self.constant(other)?);
                self.require_within(among, &slots, unusual);
                self.compare_fields(among & slots.head(), field, comparison, value);
            }
            &Filtering::Compared(_, Field::What, comparison @ (Comparison::Equal | Comparison::Unequal), ref other) => {
                let number = self.constant(other)?;
                let plane = self.plane(Plane::piece(self.rules.equipment.piece_numbered(number)?));
                asm!(self; mov rcx, [r13 + plane]);
                if comparison == Comparison::Equal { asm!(self; and rax, rcx) } else { asm!(self; andn rax, rcx, rax) }
            }
            Filtering::Not(inner) => self.with_spares(|emitter, [sites]| {
                asm!(emitter; mov [rsp + sites], rax);
                emitter.narrow(inner, among, unusual);
                asm!(emitter; xor rax, [rsp + sites]);
            }),
            Filtering::All(parts) => parts.iter().for_each(|part| self.narrow(part, among, unusual)),
            Filtering::Any(parts) => self.with_spares(|emitter, [sites, failed]| {
                asm!(emitter; mov [rsp + sites], rax);
                for part in parts {
                    asm!(emitter; mov [rsp + failed], rax);
                    emitter.narrow(part, among, unusual);
                    asm!(emitter; xor rax, [rsp + failed]);
                }
                asm!(emitter; xor rax, [rsp + sites]);
            }),
            &Filtering::Tabled { bound, .. } => {
                let (rule, known) = (filter.test.clone(), SiteSet::below(bound));
                let passing = self.known_with(rule.reads() - Reads::of(filter.register), |cx| {
                    let passes = |cx: &mut Cx<'_>, site| rule.at(cx, filter.register, site);
                    cx.keeping([filter.register], |cx| {
                        known.iter().take(64).filter(|&site| passes(cx, site)).collect::<SiteSet>()
                    })
                })?;
                self.require_within(among, &known, unusual);
                asm!(self; mov rcx, QWORD passing.head() as i64; and rax, rcx);
            }
            Filtering::OnBoard(board, inner) => {
                self.require_within(among, board, unusual);
                self.narrow(inner, among & board.head(), unusual);
            }
            Filtering::SiteBySite | Filtering::Within(_) | Filtering::Compared(..) | Filtering::Shifted(..) => {
                return None;
            }
        }
        self.place(done);
        Some(())
    }

    /// For a field of four bytes. Each comparison is one of a range, so that its verdict is the carry.
    fn compare_fields(&mut self, among: u64, field: Field, comparison: Comparison, value: i32) {
        use Comparison::*;
        let offset = Contents::offset(field) as i32;
        let (lowest, values) = match comparison {
            Equal | Unequal => (value, 1),
            Less | AtLeast => (i32::MIN, value.wrapping_sub(i32::MIN)),
            Greater | AtMost => (value.wrapping_add(1), i32::MAX.wrapping_sub(value)),
        };
        asm!(self; xor edx, edx);
        if among.count_ones() > COMPARED_SITES {
            let (round, done) = (self.label(), self.label());
            asm!(self
                ; mov rsi, rax; test rsi, rsi; jz =>done
                ; =>round; tzcnt rdi, rsi; add edi, edi; mov ecx, [r12 + rdi * 8 + offset]; blsi rdi, rsi
                ; sub ecx, lowest; cmp ecx, values; lea rcx, [rdx + rdi]; cmovb rdx, rcx
                ; blsr rsi, rsi; jnz =>round; =>done
            );
        } else {
            for site in (0..64).rev().filter(|site| among >> site & 1 != 0) {
                asm!(self; mov ecx, [r12 + 16 * site + offset]; sub ecx, lowest; cmp ecx, values; adc rdx, rdx);
            }
            asm!(self; mov rcx, QWORD among as i64; pdep rdx, rdx, rcx);
        }
        if matches!(comparison, Equal | Less | Greater) {
            asm!(self; and rax, rdx)
        } else {
            asm!(self; andn rax, rdx, rax)
        }
    }

    /// Runs `body` with a register set to each site, and then restores it. `body` is given where the sites from the
    /// present one on are kept, and a way out of the loop.
    fn each_site(&mut self, name: Register, unusual: Label, body: impl FnOnce(&mut Self, i32, Label)) {
        let (round, done) = (self.label(), self.label());
        self.with_spares(|emitter, [left, outside]| {
            asm!(emitter
                ; popcnt rcx, rax; sub [rbx + Cx::WORK_LEFT as i32], rcx; js =>unusual
                ; mov ecx, [rbx + register(name)]; mov [rsp + outside], ecx
                ; mov [rsp + left], rax; test rax, rax; jz =>done
                ; =>round; tzcnt rax, rax; mov [rbx + register(name)], eax
            );
            emitter.knowing(name, None, |emitter| body(emitter, left, done));
            asm!(emitter
                ; blsr rax, [rsp + left]; mov [rsp + left], rax; jnz =>round
                ; =>done; mov ecx, [rsp + outside]; mov [rbx + register(name)], ecx; mov rax, [rsp + left]
            );
        });
    }

    fn narrow_site_by_site(&mut self, filter: &FilterOp, unusual: Label) {
        self.with_spares(|emitter, [kept]| {
            asm!(emitter; mov QWORD [rsp + kept], 0);
            emitter.each_site(filter.register, unusual, |emitter, left, _| {
                let fails = emitter.label();
                emitter.test(&filter.test, When(false, fails));
                asm!(emitter; blsi rax, [rsp + left]; or [rsp + kept], rax; =>fails);
            });
            asm!(emitter; mov rax, [rsp + kept]);
        });
    }

    /// Leaves some site in `rax` if any site of a region fails a filter.
    pub fn find_failing(&mut self, region: &Region, filter: &SetFilter, unusual: Label) {
        self.first_sites(region, unusual);
        if !(filter.is_setwise() || matches!(filter.op().method, Filtering::Compared(..))) {
            let FilterOp { register, test, .. } = filter.op();
            return self.each_site(*register, unusual, |emitter, _, out| emitter.test(test, When(false, out)));
        }
        let among = self.possible_sites(region);
        self.with_spares(|emitter, [sites]| {
            asm!(emitter; mov [rsp + sites], rax);
            emitter.narrow(filter, among, unusual);
            asm!(emitter; xor rax, [rsp + sites]);
        });
    }

    /// Leaves in `eax` how many pieces the sites of a region have.
    pub fn total(&mut self, space: Space, region: &Region, unusual: Label) -> Option<()> {
        let (slots, count) =
            (SiteSet::below(space.slots().filter(|_| space.is_default())?), Contents::offset(Field::Count) as i32);
        if let Some(sites) = self.known(region.code(), region.reads()).filter(|sites| sites.is_subset(&slots)) {
            asm!(self; xor eax, eax);
            sites.iter().for_each(|site| asm!(self; add eax, [r12 + 16 * site.0 + count]));
            return Some(());
        }
        let (among, round, done) = (self.possible_sites(region), self.label(), self.label());
        self.first_sites(region, unusual);
        self.require_within(among, &slots, unusual);
        asm!(self
            ; mov rdx, rax; xor eax, eax; test rdx, rdx; jz =>done
            ; =>round; tzcnt rcx, rdx; add ecx, ecx; add eax, [r12 + rcx * 8 + count]; blsr rdx, rdx; jnz =>round
            ; =>done
        );
        Some(())
    }
}
