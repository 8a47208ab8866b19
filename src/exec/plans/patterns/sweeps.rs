//! Slides and far hops of all the pieces at once, as a fill for each direction.

use crate::bitboard::{Fills, Runs, Word};
use crate::board::Site;
use crate::engine::{Cx, Label, TemplateId};
use crate::ir::Gaps;

pub struct Sweep {
    pub fills: Fills,
    /// For a hop, the doublings of the fill up to its hurdle and of the one past it.
    pub hop: Option<[u32; 2]>,
}

impl Sweep {
    pub(super) fn of_slides(rays: &[(Site, Vec<Vec<Site>>)]) -> Option<Self> {
        Some(Self { fills: Fills::new(rays)?, hop: None })
    }

    /// None unless each gap is either no site or any number of them.
    pub(super) fn of_hops(rays: &[(Site, Vec<Vec<Site>>)], gaps: Gaps) -> Option<Self> {
        let fills = Fills::new(rays).filter(|_| gaps.further == 0)?;
        let longest = rays.iter().flat_map(|(_, rays)| rays).map(Vec::len).max()?;
        let doublings =
            |gap: usize| if gap == 0 { Some(0) } else { (gap >= longest.saturating_sub(2)).then_some(fills.doublings) };
        Some(Self { hop: Some([doublings(gaps.before)?, doublings(gaps.after)?]), fills })
    }

    #[inline(always)]
    pub fn label(&self, template: TemplateId, by: i32) -> Label {
        if self.hop.is_some() { Label::far_hop(template, by) } else { Label::slide(template, by) }
    }

    /// A slide passes open sites, and also lands on those that stop it. A hop passes a hurdle, and lands on open sites.
    #[inline(always)]
    pub(super) fn propose<W: Word>(&self, cx: &mut Cx<'_>, template: TemplateId, [origins, lands, passes]: [W; 3]) {
        let Self { fills, hop } = self;
        if W::SITES > u64::SITES && hop.is_none() {
            let through = (passes & !lands).to_u128();
            let reached = fills.follow(Runs { origins: origins.to_u128(), through, may_be_empty: true });
            return cx.candidates.add_sets(
                fills.len(),
                #[inline(always)]
                |index| {
                    let (by, sites) = reached(index);
                    (Label::slide(template, by), W::from_u128(sites) & (passes | lands))
                },
            );
        }
        cx.candidates.add_sets(
            fills.len(),
            #[inline(always)]
            |index| {
                let fill = fills.each[index];
                let ends = match *hop {
                    Some([before, after]) => fill.run(after, fill.run(before, origins, lands) & passes, lands) & lands,
                    None => fill.run(fills.doublings, origins, passes & !lands) & (passes | lands),
                };
                (self.label(template, fill.by), ends)
            },
        );
    }
}
