//! Captures by flanking.

use std::sync::OnceLock;

use crate::board::Layer;
use crate::compile::{Flows, Runs, Word};
use crate::ir::{MovesOp, Primitive};
use crate::ludemes::prelude::*;

/// The rays from a site of a small board: the first site of each, and the others.
struct Ring {
    neighbours: u128,
    rays: Vec<[u128; 2]>,
}

impl Ring {
    fn new(layer: &Layer, origin: Site, direction: Direction) -> Self {
        let word = |sites: &[Site]| sites.iter().fold(0, |all, &site| all | u128::only(site));
        let split = |ray: &[Site]| <[_; 2]>::from(ray.split_at(ray.len().min(1))).map(word);
        let rays: Vec<_> = layer.radials(origin, direction).iter().map(|radial| split(&radial.sites[1..])).collect();
        Self { neighbours: rays.iter().fold(0, |all, [first, _]| all | first), rays }
    }

    /// A bit for each ray along which something may be flanked; all ones if there are too many rays to tell.
    #[inline(always)]
    fn hopeful(&self, cx: &mut Cx<'_>, flanked: &Eval<u128>, flanks: &Eval<u128>, max: i32) -> u64 {
        let flanked = flanked(cx);
        if flanked & self.neighbours == 0 {
            return 0;
        }
        if self.rays.len() > 64 {
            return u64::MAX;
        }
        let flanks = flanks(cx);
        self.rays.iter().rev().fold(0, |all, &[first, rest]| {
            // A run may also be closed by the edge of the board.
            let is_closed = (rest & flanks != 0) | (rest & !flanked == 0) & (max > 1);
            all << 1 | u64::from((first & flanked != 0) & is_closed)
        })
    }
}

/// The sites from which a run of flanked pieces leads to a flank, or a few more; none unless the rays are flows.
fn prospects(
    layer: &Layer,
    direction: Direction,
    [flanked, flanks]: [Eval<u128>; 2],
    is_flank: Bool,
) -> Option<Eval<u128>> {
    let rays =
        |site| layer.radials(site, direction).iter().map(|ray| ray.sites[1..].to_vec()).filter(|ray| !ray.is_empty());
    let rays: Vec<_> = layer.sites().map(|site| (site, rays(site).collect())).collect();
    let flows = Flows::new(&rays)?.reversed();
    Some(Eval::tuned(
        #[inline(always)]
        move |cx| {
            if cx.keeping([Register::To], |cx| is_flank.at(cx, Register::To, Site::OFF)) {
                return u128::MAX;
            }
            let reached = flows.follow(Runs { origins: flanks(cx), through: flanked(cx), may_be_empty: false });
            (0..flows.len()).fold(0, |sites, index| sites | reached(index).1)
        },
    ))
}

ludemes! {
    /// Acts on each run of pieces that lies in a line between a site, `(last To)` if left out, and a friendly piece.
    ///
    /// Example: `(custodial (from (last To)) Orthogonal (between (max 1)))`
    #[form("custodial")]
    fn custodial(b,
        from: Option<FromClause>,
        /// `Adjacent` if left out.
        direction: Option<Direction>,
        /// The pieces that are flanked, how many, and what happens to each; by default they are removed.
        between: Option<BetweenClause>,
        /// The site that closes the line.
        to: Option<ToClause>,
        then: Option<Then>,
    ) -> Moves {
        let (from, between) = (from.unwrap_or_default(), between.unwrap_or_default());
        let (start, space) = (from.site(b, Register::LastTo)?, b.space(from.on));
        let (direction, range) = (direction.unwrap_or(Direction::Adjacent), between.range);
        // Ludii's defaults compare the site's number, not its owner, with the mover.
        let is_flanked = between.test.unwrap_or_else(|| {
            let site = b.read(Register::Between);
            b.is_enemy(site)
        });
        let is_flank = to.and_then(|to| to.test).unwrap_or_else(|| {
            let site = b.read(Register::To);
            b.is_friend(site)
        });
        let effect = match between.apply {
            Some(apply) => apply.guarded(b).unwrap_or_else(|| b.no_moves()),
            None => {
                let site = SiteOrSites::Site(b.read(Register::Between));
                super::place::remove(b, None, site, None, None, None, None)?
            }
        };
        let bits = if space.is_default() { b.bitwise(&is_flanked, Register::Between) } else { None };
        let flanks = bits.as_ref().and_then(|_| b.bitwise(&is_flank, Register::To));
        let (sieves, rings) = (bits.zip(flanks), OnceLock::new());
        let sites = sieves.clone().filter(|_| start.is(Register::Site));
        let sites = sites.and_then(|sieves| prospects(b.layer(None), direction, sieves.into(), is_flank.clone()));
        let primitive = Primitive { prospects: sites.map(|sites| vec![sites]), ..Primitive::default() };
        let moves = b.moves_node(MovesOp::Primitive(Box::new(primitive)), Eval::tuned(#[inline(always)] move |cx| {
            let (origin, layer) = (start.site(cx), cx.equipment().topology.layer(space.site_type));
            let (min, max) = range.as_ref().map_or((0, 1000), |range| (range.min.eval(cx), range.max.eval(cx)));
            let mut hopeful = u64::MAX;
            if let Some((flanked, flanks)) = &sieves {
                let rings: &Vec<Ring> = rings.get_or_init(|| layer.sites().map(|site| Ring::new(layer, site, direction)).collect());
                hopeful = rings.get(origin.index()).map_or(0, |ring| ring.hopeful(cx, flanked, flanks, max));
                if hopeful == 0 {
                    return;
                }
            }
            cx.keeping([Register::From, Register::To, Register::Between], |cx| {
                let rays = layer.radials(origin, direction).iter().map(|radial| &radial.sites[1..]);
                for (_, ray) in (0..).zip(rays).filter(|&(index, _)| hopeful.rotate_right(index) & 1 != 0) {
                    if max == 1 && ray.len() < 2 {
                        continue;
                    }
                    let run = ray.iter().take(max.max(0) as usize).take_while(|&&site| is_flanked.at(cx, Register::Between, site)).count();
                    if run == 0 || (run as i32) < min || !is_flank.at(cx, Register::To, ray.get(run).copied().unwrap_or(Site::OFF)) {
                        continue;
                    }
                    let mark = cx.list.mark();
                    for &site in &ray[..run] {
                        cx.set_site(Register::Between, site);
                        effect.eval(cx);
                    }
                    if let Some(last) = cx.list.since(mark).last().filter(|_| cx.rules.has(Traits::BETWEEN)) {
                        let passed: Vec<Action> = ray[..run].iter().map(|&site| Action::Between(site)).collect();
                        cx.list.surround(last, &[], &passed);
                    }
                }
            });
        }));
        Ok(b.followed_by(moves, then))
    }
}
