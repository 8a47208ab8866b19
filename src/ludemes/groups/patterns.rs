//! Pieces that lie along a walk.

use super::flood::SiteList;
use crate::ludemes::prelude::*;
use crate::ludemes::regions::layer;

choice! { pub enum Whats { #[label("what")] One(Int), #[label("whats")] Many(Vec<Int>) } }

struct Pattern {
    space: Space,
    strides: Vec<Stride>,
    from: Int,
    whats: Option<Vec<Int>>,
    origin: Origin,
}

impl Pattern {
    fn new(
        b: &mut Builder,
        strides: Vec<Stride>,
        on: Option<SiteType>,
        from: Option<Int>,
        whats: Option<Whats>,
    ) -> Self {
        let whats = whats.map(|whats| match whats {
            Whats::One(what) => vec![what],
            Whats::Many(whats) => whats,
        });
        Self {
            space: b.space(on),
            strides,
            from: from.unwrap_or_else(|| b.read(Register::LastTo)),
            whats,
            origin: b.origin(),
        }
    }

    /// The sites of the walk in every direction in which it finds the pieces.
    fn matches(&self, cx: &mut Cx<'_>, from: Site) -> SiteSet {
        let whats: Numbers = match &self.whats {
            Some(whats) => whats.iter().map(|what| what.eval(cx)).collect(),
            None => Numbers::from_slice(&[cx.top(self.space, from).what.number()]),
        };
        if !self.space.is_on_board(from) || whats.is_empty() || !cx.spend(self.strides.len(), &self.origin) {
            return SiteSet::EMPTY;
        }
        let layer = layer(cx, self.space);
        let facings = layer.supported(Relation::Orthogonal);
        let fitting = |site: Site, place: usize| {
            (cx.top(self.space, site).what.number() == whats[place % whats.len()]).then_some(site)
        };
        let trace = |mut facing: Direction| {
            let mut sites = SiteList::from_slice(&[fitting(from, 0)?]);
            for stride in &self.strides {
                match stride {
                    Stride::F => sites.push(fitting(*layer.steps(*sites.last()?, facing).last()?, sites.len())?),
                    Stride::L => facing = facing.left_among(facings)?,
                    Stride::R => facing = facing.right_among(facings)?,
                }
            }
            Some(sites)
        };
        facings.iter().copied().filter_map(trace).flatten().collect()
    }
}

ludemes! {
    /// Whether a walk from a site, in some orthogonal direction, finds the right piece on every site.
    ///
    /// Example: `(is Pattern {F R F R F})`
    #[form("is Pattern")]
    fn is_pattern(b,
        strides: Vec<Stride>,
        on: Option<SiteType>,
        /// `(last To)` if left out.
        #[label("from")] from: Option<Int>,
        /// The pieces to find, over and over; the one on the first site if left out.
        whats: Option<Whats>,
    ) -> Bool {
        let pattern = Pattern::new(b, strides, on, from, whats);
        Ok(b.bool(Reads::STATE, move |cx| {
            let from = pattern.from.site(cx);
            (pattern.whats.is_some() || cx.top(pattern.space, from).what != Piece::NONE)
                && !pattern.matches(cx, from).is_empty()
        }))
    }

    /// The sites of a walk, in every orthogonal direction in which it finds the right piece on every site.
    ///
    /// Example: `(sites Pattern {F R F R F})`
    #[form("sites Pattern")]
    fn sites(b,
        strides: Vec<Stride>,
        on: Option<SiteType>,
        /// `(last To)` if left out.
        #[label("from")] from: Option<Int>,
        /// The pieces to find, over and over; whatever is on the first site if left out.
        whats: Option<Whats>,
    ) -> Region {
        let pattern = Pattern::new(b, strides, on, from, whats);
        Ok(b.region(Reads::STATE, move |cx| {
            let from = pattern.from.site(cx);
            pattern.matches(cx, from)
        }))
    }
}
