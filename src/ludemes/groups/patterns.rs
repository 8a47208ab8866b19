//! Pieces that lie along a walk.

use std::sync::OnceLock;

use crate::ludemes::prelude::*;
use crate::ludemes::regions::layer;

choice! { pub enum Whats { #[label("what")] One(Int), #[label("whats")] Many(Vec<Int>) } }

impl Whats {
    pub fn into_list(self) -> Vec<Int> {
        match self {
            Self::One(what) => vec![what],
            Self::Many(whats) => whats,
        }
    }
}

struct Pattern {
    space: Space,
    strides: Vec<Stride>,
    /// The walks from each site, made on first use, if there is room for them.
    known: Vec<OnceLock<Vec<Site>>>,
    /// The number of sites in a walk.
    length: usize,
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
        let whats = whats.map(Whats::into_list);
        let (sites, length) = (b.layer(on).len(), 1 + strides.iter().filter(|&&stride| stride == Stride::F).count());
        let has_room = b.reserve_table(sites * 4 * (1 + length));
        Self {
            space: b.space(on),
            strides,
            known: vec![OnceLock::new(); if has_room { sites } else { 0 }],
            length,
            from: from.unwrap_or_else(|| b.read(Register::LastTo)),
            whats,
            origin: b.origin(),
        }
    }

    /// The sites of each walk from a site that stays on the board, end to end.
    fn walks(&self, layer: &Layer, from: Site) -> Vec<Site> {
        let facings = layer.supported(Relation::Orthogonal);
        let trace = |mut facing: Direction| {
            let mut sites = vec![from];
            for stride in &self.strides {
                match stride {
                    Stride::F => sites.push(*layer.steps(*sites.last()?, facing).last()?),
                    Stride::L => facing = facing.left_among(facings)?,
                    Stride::R => facing = facing.right_among(facings)?,
                }
            }
            Some(sites)
        };
        facings.iter().copied().filter_map(trace).flatten().collect()
    }

    /// The sites of the walk in every direction in which it finds the pieces.
    fn matches(&self, cx: &mut Cx<'_>, from: Site) -> SiteSet {
        let (mut whats, mut sites) = (Numbers::new(), SiteSet::EMPTY);
        match &self.whats {
            Some(listed) => listed.iter().for_each(|what| whats.push(what.eval(cx))),
            None => whats.push(cx.top(self.space, from).what.number()),
        }
        let may_start = self.space.is_on_board(from) && whats.first() == Some(&cx.top(self.space, from).what.number());
        if !may_start || !cx.spend(self.strides.len(), &self.origin) {
            return sites;
        }
        let (trace, mut traced) = (|| self.walks(layer(cx, self.space), from), None);
        let walks =
            self.known.get(from.index()).map_or_else(|| &*traced.insert(trace()), |known| known.get_or_init(trace));
        for walk in walks.chunks_exact(self.length) {
            let pairs = walk.iter().zip(whats.iter().cycle());
            if pairs.fold(true, |fits, (&site, &what)| fits & (cx.top(self.space, site).what.number() == what)) {
                walk.iter().for_each(|&site| sites.insert(site));
            }
        }
        sites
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
        /// New in Ludii 1.3.14.
        #[label("froms")] #[ignored("give one site with `from:`")]
        _froms: Option<Region>,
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
