//! Lines in a game of stacks.

use std::sync::Arc;

use super::{LineTest, Through, Wanted};
use crate::bitboard::{Length, StackWindows, halves};
use crate::ludemes::prelude::*;

impl LineTest {
    pub(super) fn among_stacks(&self, cx: &mut Cx<'_>) -> bool {
        let pivot = if let Through::Site(site) = &self.through { site.site(cx) } else { cx.site(Register::LastTo) };
        if pivot == Site::OFF {
            return false;
        }
        let (kinds, length) = (self.wanted.kinds(cx, cx.top(self.space, pivot).what), self.length(cx));
        if length.sites == 1 {
            return true;
        }
        if self.by_level.eval_or(cx, false) {
            return match kinds.as_slice() {
                &[only] => self.across_levels(cx, pivot, length, |piece| piece.what.number() == only),
                _ => self.across_levels(cx, pivot, length, |piece| kinds.contains(&piece.what.number())),
            };
        }
        let top_only = self.top_only.eval_or(cx, false);
        let holds = |cx: &Cx<'_>, site: Site| match top_only {
            true => kinds.contains(&cx.top(self.space, site).what.number()),
            false => {
                cx.state.pieces.stack(self.space.slot(site)).iter().any(|piece| kinds.contains(&piece.what.number()))
            }
        };
        holds(cx, pivot)
            && self.lines(cx, pivot).iter().any(|line| {
                let mut is_member = |site: Site| {
                    cx.set_site(Register::To, site);
                    holds(cx, site) && self.test.eval_or(cx, true)
                };
                length.fits(
                    1 + halves(line)
                        .into_iter()
                        .map(|half| half.iter().take_while(|&&site| is_member(site)).count())
                        .sum::<usize>(),
                )
            })
    }

    /// Lines through the top of a stack: down it, level, or sloping.
    #[inline(never)]
    fn across_levels(&self, cx: &Cx<'_>, pivot: Site, length: Length, is_member: impl Fn(&Contents) -> bool) -> bool {
        let stack = |site: Site| cx.state.pieces.stack(self.space.slot(site));
        let Some((top, below)) = stack(pivot).split_last() else { return false };
        let needed = length.sites as usize - 1;
        if length.sites > 1 && below.len() >= needed && below[below.len() - needed..].iter().all(&is_member) {
            return true;
        }
        let holds = |stack: &[Contents], level: usize| stack.get(level).is_some_and(&is_member);
        let level = |distance: usize, slope: isize| below.len().wrapping_add_signed(slope * (distance as isize + 1));
        let run = |half: &[Site], slope: isize| {
            half.iter().enumerate().take_while(|&(distance, &site)| holds(stack(site), level(distance, slope))).count()
        };
        is_member(top)
            && self.lines(cx, pivot).iter().map(halves).any(|[ahead, behind]| {
                [0, -1, 1].into_iter().any(|slope| length.fits(1 + run(ahead, slope) + run(behind, -slope)))
            })
    }

    /// Masks of levels, for like pieces across the levels of stacks.
    pub(super) fn by_level_masks(self: Arc<Self>, b: &mut Builder) -> Option<Bool> {
        let is_by_level = self.by_level.as_ref()?.as_constant()? && matches!(self.wanted, Wanted::Alike);
        let ((pivot, length), equipment) = (self.fixed_shape().filter(|_| is_by_level)?, b.equipment().clone());
        let windows = (!length.exact && self.space.is_default())
            .then(|| {
                StackWindows::new(&equipment, self.direction, length.sites as usize, |words| b.reserve_table(words))
            })
            .flatten();
        Some(b.tuned_bool(
            Reads::STATE,
            #[inline(always)]
            move |cx| {
                let pivot = pivot.site(cx);
                if let Some(windows) = &windows
                    && let Some(found) = windows.is_filled(&cx.state.pieces, pivot)
                {
                    return found;
                }
                let kind = cx.top(self.space, pivot).what;
                self.across_levels(cx, pivot, length, |piece| piece.what == kind)
            },
        ))
    }
}
