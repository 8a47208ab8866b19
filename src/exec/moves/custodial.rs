//! Captures by flanking.

use std::sync::{Arc, OnceLock};

use super::prelude::*;
use crate::bitboard::word_of;
use crate::ir::{Bitboard, Custodial};

/// The rays from a site of a small board: the first site of each, and the others.
struct Ring {
    neighbours: u128,
    rays: Vec<[u128; 2]>,
}

impl Ring {
    fn new(layer: &Layer, origin: Site, direction: Direction) -> Self {
        let split = |ray: &[Site]| <[_; 2]>::from(ray.split_at(ray.len().min(1))).map(word_of::<u128>);
        let rays: Vec<_> = layer.radials(origin, direction).iter().map(|radial| split(&radial.sites[1..])).collect();
        Self { neighbours: rays.iter().fold(0, |all, [first, _]| all | first), rays }
    }

    /// A bit for each ray along which something may be flanked; all ones if there are too many rays to tell.
    #[inline(always)]
    fn hopeful(&self, cx: &mut Cx<'_>, [flanked, flanks]: &[Bitboard; 2], max: i32) -> u64 {
        let flanked = flanked.eval(cx);
        if flanked & self.neighbours == 0 {
            return 0;
        }
        if self.rays.len() > 64 {
            return u64::MAX;
        }
        let flanks = flanks.eval(cx);
        self.rays.iter().rev().fold(0, |all, &[first, rest]| {
            // A run may also be closed by the edge of the board.
            let is_closed = (rest & flanks != 0) | (rest & !flanked == 0) & (max > 1);
            all << 1 | u64::from((first & flanked != 0) & is_closed)
        })
    }
}

pub(super) fn compile(rule: Arc<Custodial>) -> Eval<()> {
    let rings = OnceLock::new();
    Eval::tuned(
        #[inline(always)]
        move |cx| {
            let (from, layer) = (rule.start.site(cx), cx.equipment().topology.layer(rule.space.site_type));
            let (min, max) = rule.range.as_ref().map_or((0, 1000), |range| (range.min.eval(cx), range.max.eval(cx)));
            let hopeful = match &rule.bitboards {
                Some(bitboards) => {
                    let rings: &Vec<Ring> = rings
                        .get_or_init(|| layer.sites().map(|site| Ring::new(layer, site, rule.direction)).collect());
                    let Some(ring) = rings.get(from.index()) else { return };
                    ring.hopeful(cx, bitboards, max)
                }
                None => u64::MAX,
            };
            if hopeful == 0 {
                return;
            }
            cx.keeping([Register::From, Register::To, Register::Between], |cx| {
                for (index, radial) in (0..).zip(layer.radials(from, rule.direction)) {
                    if hopeful.rotate_right(index) & 1 != 0 {
                        rule.along(cx, &radial.sites[1..], min, max);
                    }
                }
            });
        },
    )
}

impl Custodial {
    #[inline(always)]
    fn along(&self, cx: &mut Cx<'_>, ray: &[Site], min: i32, max: i32) {
        if max == 1 && ray.len() < 2 {
            return;
        }
        let is_flanked = |&&site: &&Site| self.is_flanked.at(cx, Register::Between, site);
        let run = ray.iter().take(max.max(0) as usize).take_while(is_flanked).count();
        if run == 0
            || (run as i32) < min
            || !self.is_flank.at(cx, Register::To, ray.get(run).copied().unwrap_or(Site::OFF))
        {
            return;
        }
        let mark = cx.list.mark();
        for &site in &ray[..run] {
            cx.set_site(Register::Between, site);
            self.effect.eval(cx);
        }
        if let Some(last) = cx.list.since(mark).last().filter(|_| cx.rules.has(Traits::BETWEEN)) {
            let passed: Vec<Action> = ray[..run].iter().map(|&site| Action::Between(site)).collect();
            cx.list.surround(last, &[], &passed);
        }
    }
}
