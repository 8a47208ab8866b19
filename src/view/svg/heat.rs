//! A number for each site, as a colour.

use super::canvas::{Canvas, Pen};
use super::plan::{PITCH, Plan};
use super::{board, trays};
use crate::board::{Point, SiteType};
use crate::game::Game;
use crate::graphics::Rgba;

/// The board with each site of one type shaded by its value, which is 0 or more. The scale starts at 0, so that
/// small differences look small.
pub fn heat_map(game: &Game, kind: SiteType, values: &[f64], meaning: &str) -> String {
    let most = values.iter().copied().fold(0.0, f64::max);
    let digits = usize::from(most < 100.0) + usize::from(most < 1.0);
    let sites = game.rules().equipment.topology.layer(kind).sites();
    let plan = Plan::new(game, sites.zip(values).filter(|(_, value)| **value > 0.0).map(|(site, _)| site));
    let mut canvas = Canvas::default();
    board::draw(&mut canvas, &plan);
    for (site, &value) in plan.shown(kind).into_iter().filter_map(|site| Some((site, values.get(site.index())?))) {
        let colour = shade(if most > 0.0 { value / most } else { 0.0 });
        canvas.group(format_args!(r#"class="heat""#), |canvas| {
            canvas.title(&format!("{}: {value:.2}", game.site_names().get(kind, site)));
            board::shade(canvas, &plan, kind, site, Pen::new(colour, board::FAINT));
            if kind != SiteType::Edge {
                canvas.write(plan.centre(kind, site), 14.0, colour.ink(), &format!("{value:.digits$}"));
            }
        });
    }
    board::name_sites(&mut canvas, &plan);
    let ([low, high], marks) = (canvas.bounds(), if most > 0.0 { &[0.0, 0.25, 0.5, 0.75, 1.0][..] } else { &[0.0] });
    for &heat in marks {
        let at = Point::flat(low.x + 4.0 + (4.0 * heat + 0.5) * PITCH, high.y + 18.0);
        canvas.tile(at, [PITCH, 14.0], 0.0, Pen::new(shade(heat), board::FAINT));
        canvas.write(at + Point::flat(0.0, 18.0), 12.0, Rgba::INK, &format!("{:.*}", digits + 1, heat * most));
        canvas.cover(at, PITCH / 2.0);
    }
    trays::caption(&mut canvas, 14.0, Rgba::INK, [meaning.into()]);
    canvas.finish(&format!("{}: {meaning}", game.name()))
}

/// From cream through orange to dark red, always getting darker.
fn shade(heat: f64) -> Rgba {
    let [cream, orange, red] = [0xfffaeb, 0xf6a656, 0x96201c].map(Rgba::hex);
    if heat < 0.5 { cream.mixed(orange, 2.0 * heat) } else { orange.mixed(red, 2.0 * heat - 1.0) }
}
