//! A list for each site, stored end to end.

use crate::board::Site;

/// One list per site.
#[derive(Debug)]
pub struct Table<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Table<T> {
    /// Lets `fill` push the list of each of `len` sites in turn.
    pub fn build(len: usize, mut fill: impl FnMut(Site, &mut Vec<T>)) -> Table<T> {
        let (mut starts, mut items) = (Vec::with_capacity(len + 1), Vec::new());
        starts.push(0);
        for site in (0..len).map(Site::at) {
            fill(site, &mut items);
            starts.push(items.len() as u32);
        }
        Table { starts, items }
    }

    /// The list of a site, which is empty off the board.
    #[inline]
    pub fn get(&self, site: Site) -> &[T] {
        &self.items[self.span(site)]
    }

    /// Where the list of a site lies in [`Table::items`].
    #[inline]
    pub fn span(&self, site: Site) -> std::ops::Range<usize> {
        match self.starts.get(site.index()..) {
            Some(&[start, end, ..]) => start as usize..end as usize,
            _ => 0..0,
        }
    }

    /// Every list, one after another.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }
}

impl Table<Site> {
    /// For each of `len` sites, the sites whose lists hold it, in ascending order.
    pub fn inverse(&self, len: usize) -> Table<Site> {
        let mut starts = vec![0u32; len + 1];
        for item in &self.items {
            starts[item.index() + 1] += 1;
        }
        for place in 0..len {
            starts[place + 1] += starts[place];
        }
        let (mut free, mut items) = (starts.clone(), vec![Site::OFF; self.items.len()]);
        for owner in (0..self.len()).map(Site::at) {
            for item in self.get(owner) {
                items[free[item.index()] as usize] = owner;
                free[item.index()] += 1;
            }
        }
        Table { starts, items }
    }
}
