//! Tracks: the routes that seeds and racing pieces follow.

use super::Player;
use crate::board::Site;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TrackId(pub u16);

impl TrackId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A position along a track.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Stop(pub u32);

impl Stop {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub struct Track {
    pub name: String,
    pub owner: Player,
    pub looped: bool,
    /// Cannot be walked backwards, except from its two ends.
    pub directed: bool,
    pub sites: Vec<Site>,
    /// For each stop, how many extra times its site was written in a row.
    pub bumps: Vec<u32>,
    /// Crosses itself, so a site alone does not tell how far a piece has come.
    pub crosses_itself: bool,
    /// The first stop of each site, shifted so that `End` has an entry.
    first_stops: Vec<Option<Stop>>,
    /// For each stop, the next at the same site.
    later_stops: Vec<Option<Stop>>,
}

impl Track {
    pub fn new(name: String, owner: Player, route: &[Site], looped: bool, directed: bool) -> Self {
        let runs = || route.chunk_by(|a, b| a == b);
        let sites: Vec<Site> = runs().map(|run| run[0]).collect();
        let bumps = runs().map(|run| run.len() as u32 - 1).collect();
        let (mut first_stops, mut later_stops) = (Vec::new(), vec![None; sites.len()]);
        for (stop, key) in sites.iter().enumerate().rev().filter_map(|(stop, &site)| Some((stop, Self::key(site)?))) {
            first_stops.resize(first_stops.len().max(key + 1), None);
            later_stops[stop] = first_stops[key].replace(Stop(stop as u32));
        }
        let crosses_itself = later_stops.iter().any(Option::is_some) && sites.len() == route.len();
        Self { name, owner, looped, directed, sites, bumps, crosses_itself, first_stops, later_stops }
    }

    #[inline]
    fn key(site: Site) -> Option<usize> {
        usize::try_from(i64::from(site.0) - i64::from(Site::END.0)).ok()
    }

    #[inline]
    pub fn first_stop(&self, site: Site) -> Option<Stop> {
        *self.first_stops.get(Self::key(site)?)?
    }

    /// Whether some site has several stops.
    pub fn revisits(&self) -> bool {
        self.first_stops.iter().flatten().count() < self.sites.len()
    }

    #[inline]
    pub fn stops_at(&self, site: Site) -> impl Iterator<Item = Stop> {
        std::iter::successors(self.first_stop(site), |stop| self.later_stops[stop.index()])
    }

    #[inline]
    pub fn site(&self, stop: Stop) -> Site {
        self.sites[stop.index()]
    }

    #[inline]
    pub fn after(&self, stop: Stop) -> Option<Stop> {
        if stop.index() + 1 < self.sites.len() { Some(Stop(stop.0 + 1)) } else { self.looped.then_some(Stop(0)) }
    }

    pub fn before(&self, stop: Stop) -> Option<Stop> {
        let last = self.sites.len() - 1;
        match stop.index() {
            0 => self.looped.then_some(Stop(last as u32)),
            index if self.directed && index < last => None,
            _ => Some(Stop(stop.0 - 1)),
        }
    }

    /// The site `steps` stops further on: round again on a loop, and otherwise off the board past the end.
    #[inline]
    pub fn site_ahead(&self, stop: Stop, steps: usize) -> Site {
        match self.sites.get(stop.index() + steps) {
            Some(&site) => site,
            None if self.looped && !self.sites.is_empty() => self.sites[(stop.index() + steps) % self.sites.len()],
            None => Site::OFF,
        }
    }
}
