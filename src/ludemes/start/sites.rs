//! The ways in which a start rule says where it applies.

use crate::ludemes::prelude::*;

choice! {
    pub enum Location {
        Site(Int),
        Sites(Vec<Int>),
        Region(Region),
        #[label("coord")] Coordinate(At<String>),
        Coordinates(Vec<At<String>>),
    }
}

impl From<AtOrTo> for Location {
    fn from(place: AtOrTo) -> Self {
        match place {
            AtOrTo::At(site) => Self::Site(site),
            AtOrTo::To(sites) => Self::Region(sites),
        }
    }
}

/// Sites in the order that they are dealt with, repeats included.
pub struct Targets {
    space: Space,
    origin: Origin,
    listed: Vec<Int>,
    region: Option<Region>,
}

fn no_such_site(off_board: std::ops::Range<usize>, space: Space, site: Site) -> String {
    let on_board = space.board_sites().count() as i32;
    let beside = if off_board.is_empty() {
        String::new()
    } else {
        format!(", and those beside it from {} to {}", off_board.start, off_board.end - 1)
    };
    format!("there is no site {site}: those of the board run from 0 to {}{beside}", on_board - 1)
}

impl Targets {
    /// Refuses a site that is known not to exist.
    pub fn new(b: &mut Builder, on: Option<SiteType>, location: At<Location>) -> Lowered<Self> {
        let (space, origin, equipment) = (b.space(on), location.origin, b.equipment().clone());
        let layer = equipment.topology.layer(space.site_type);
        let unknown = |name: &At<String>| {
            let error = Diagnostic::error(Code::NoSuchSite, format!("the board has no site \"{}\"", name.value));
            let (first, last) = (layer.label(Site(0)), layer.label(Site(layer.len() as i32 - 1)));
            error
                .at(name.origin, "no such coordinate")
                .help(format!("its coordinates run from \"{first}\" to \"{last}\""))
        };
        let (listed, region) = match location.value {
            Location::Site(site) => (vec![site], None),
            Location::Sites(sites) => (sites, None),
            Location::Region(region) => (Vec::new(), Some(region)),
            Location::Coordinate(name) => {
                (vec![b.constant(layer.find_label(&name).ok_or_else(|| unknown(&name))?.0)], None)
            }
            Location::Coordinates(names) => {
                let mut sites = Vec::new();
                for name in &names {
                    match layer.find_label(name) {
                        Some(site) => sites.push(b.constant(site.0)),
                        // One list often serves boards of several sizes, and Ludii passes over what is missing.
                        None => {
                            b.report(Diagnostic { severity: crate::diagnostic::Severity::Warning, ..unknown(name) })
                        }
                    }
                }
                (sites, None)
            }
        };
        let fixed = region.iter().filter_map(Region::as_constant).flatten();
        if let Some(site) =
            listed.iter().filter_map(Int::as_constant).map(Site).chain(fixed).find(|&site| !space.has(site))
        {
            let message = no_such_site(equipment.off_board(), space, site);
            return Err(Diagnostic::error(Code::NoSuchSite, message).at(origin, "off the board"));
        }
        Ok(Self { space, origin, listed, region })
    }

    /// Calls `visit` with each site's place in the order, and its slot. One that does not exist is a fault.
    pub fn each(&self, cx: &mut Cx<'_>, mut visit: impl FnMut(&mut Cx<'_>, usize, Slot)) {
        let mut sites: Vec<Site> = self.listed.iter().map(|site| site.site(cx)).collect();
        sites.extend(&self.region.as_ref().map_or(SiteSet::EMPTY, |region| region.eval(cx)));
        for (index, site) in sites.into_iter().enumerate() {
            if !self.space.has(site) {
                return cx.fault(&self.origin, no_such_site(cx.equipment().off_board(), self.space, site));
            }
            if cx.spend(1, &self.origin) {
                visit(cx, index, self.space.slot(site));
            }
        }
    }
}
