//! Writes the letters of the columns and the numbers of the rows around a board.

use std::collections::BTreeMap;

use tiny_sort::stable::sort;

use super::canvas::{Canvas, Ink, Spot};

/// The sites that share a letter or a number, each with its place along the band.
type Bands<'a> = BTreeMap<&'a str, Vec<(i32, Spot)>>;

/// Returns false, with the canvas perhaps spoilt, unless every site's name can be read off the margins.
///
/// A lone site, such as the store of a mancala board, has its whole name written below it.
pub fn label(canvas: &mut Canvas, sites: &[(&str, Spot)], lone: &[(&str, Spot)], may_slant: bool) -> bool {
    let (mut columns, mut rows) = (Bands::new(), Bands::new());
    for &(name, spot) in sites {
        let Some((letters, digits, column, row)) = split(name) else { return false };
        columns.entry(letters).or_default().push((row, spot));
        rows.entry(digits).or_default().push((column, spot));
    }
    let [start, end] = canvas.bounds();
    let below = |spot: Spot| Spot { x: spot.x, y: end.y + 1 };
    let beside = |spot: Spot| Spot { x: start.x - 3, y: spot.y };
    lone.iter().all(|&(name, spot)| write(canvas, name, [below(spot)]))
        && label_bands(canvas, columns, below, may_slant)
        && label_bands(canvas, rows, beside, may_slant)
}

/// `c12` is column 3 and row 12, and so are `v.c12`, and `c12/1` on an upper level.
fn split(name: &str) -> Option<(&str, &str, i32, i32)> {
    let name = name.rsplit('.').next()?.split('/').next()?;
    let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_lowercase()).filter(|&at| at > 0)?);
    let column = letters.bytes().fold(0, |column, letter| column * 26 + i32::from(letter - b'a') + 1);
    Some((letters, digits, column, digits.parse().ok()?))
}

/// A straight band has its label in the margin, and a slanted one just before its first site.
fn label_bands(canvas: &mut Canvas, mut bands: Bands<'_>, margin: impl Fn(Spot) -> Spot, may_slant: bool) -> bool {
    bands.values_mut().for_each(|band| sort(band));
    if bands.values().all(|band| band.iter().all(|&(_, spot)| margin(spot) == margin(band[0].1))) {
        return bands.iter().all(|(name, band)| write(canvas, name, [margin(band[0].1)]));
    }
    let pairs = || bands.values().flat_map(|band| band.windows(2)).map(|p| (p[1].0 - p[0].0, p[0].1, p[1].1));
    let Some(step) = pairs().find(|&(places, ..)| may_slant && places == 1).map(|(_, from, to)| to.minus(from)) else {
        return false;
    };
    let tick = match step.x.signum() * step.y.signum() {
        1 => "╲",
        -1 => "╱",
        _ => " ",
    };
    pairs().all(|(places, from, to)| from.moved(step, places) == to)
        && bands.iter().all(|(name, band)| {
            let [near, far] = [-1, -2].map(|back| band[0].1.moved(step, back));
            // The tick keeps a letter from being taken for a piece.
            if step.y.abs() < 2 && canvas.has_room(near, tick) && canvas.has_room(far, name) {
                canvas.write(near, tick, Ink::Faint);
            }
            write(canvas, name, [near, far])
        })
}

fn write<const N: usize>(canvas: &mut Canvas, name: &str, spots: [Spot; N]) -> bool {
    let free = spots.into_iter().find(|&spot| canvas.has_room(spot, name));
    free.map(|spot| canvas.write(spot, name, Ink::Plain)).is_some()
}
