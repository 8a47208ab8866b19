//! Captures by flanking.

use crate::ludemes::prelude::*;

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
        Ok(b.moves(then, move |cx| {
            let (origin, layer) = (start.site(cx), cx.equipment().topology.layer(space.site_type));
            let (min, max) = range.as_ref().map_or((0, 1000), |range| (range.min.eval(cx), range.max.eval(cx)));
            cx.keeping([Register::From, Register::To, Register::Between], |cx| {
                for ray in layer.radials(origin, direction).iter().map(|radial| &radial.sites[1..]) {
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
        }))
    }
}
