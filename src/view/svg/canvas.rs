//! SVG elements, on a page that grows to hold them. `y` grows downwards.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use super::escape;
use super::figure::Icon;
use crate::board::Point;
use crate::graphics::Rgba;
use crate::limits;

/// A larger picture is scaled down to this.
const MOST_PIXELS: f64 = 900.0;
const MARGIN: f64 = 8.0;
const CREDIT: &str = "Icons from game-icons.net, by Lorc, Delapouite, Skoll and others, under CC BY 3.0.";

#[derive(Clone, Copy, PartialEq)]
pub struct Pen {
    pub fill: Rgba,
    pub stroke: Rgba,
    pub width: f64,
    /// The lengths of a dash and of a gap.
    pub dashes: Option<[f64; 2]>,
}

impl Pen {
    pub const fn new(fill: Rgba, stroke: Rgba) -> Self {
        Self { fill, stroke, width: 1.2, dashes: None }
    }

    pub const fn fill(fill: Rgba) -> Self {
        Self::new(fill, Rgba::CLEAR)
    }

    pub const fn line(stroke: Rgba, width: f64) -> Self {
        Self { width, ..Self::new(Rgba::CLEAR, stroke) }
    }
}

impl fmt::Display for Pen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"fill="{}""#, self.fill)?;
        if !self.stroke.is_clear() {
            write!(f, r#" stroke="{}" stroke-width="{}""#, self.stroke, Short(self.width))?;
        }
        self.dashes.map_or(Ok(()), |[dash, gap]| write!(f, r#" stroke-dasharray="{dash} {gap}""#))
    }
}

/// A length, to a tenth of a pixel.
pub struct Short(pub f64);

impl fmt::Display for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Integers print several times faster than floats.
        let tenths = (self.0 * 10.0).round() as i64;
        let (sign, size) = (if tenths < 0 { "-" } else { "" }, tenths.unsigned_abs());
        match size % 10 {
            0 => write!(f, "{sign}{}", size / 10),
            tenth => write!(f, "{sign}{}.{tenth}", size / 10),
        }
    }
}

/// A point as a path spells it.
pub fn xy(at: Point) -> String {
    format!("{} {}", Short(at.x), Short(at.y))
}

pub fn polyline(points: impl IntoIterator<Item = Point>) -> String {
    points
        .into_iter()
        .enumerate()
        .map(|(place, at)| format!("{}{}", if place == 0 { 'M' } else { 'L' }, xy(at)))
        .collect()
}

/// About how wide a text is drawn.
pub fn text_width(text: &str, size: f64) -> f64 {
    size * text.chars().map(|letter| if letter < '\u{1100}' { 0.58 } else { 1.0 }).sum::<f64>()
}

#[derive(Default)]
pub struct Canvas {
    body: String,
    bounds: Option<[Point; 2]>,
    icons: BTreeSet<Icon>,
}

impl Canvas {
    /// Makes room for all that is within `reach` of a point.
    pub fn cover(&mut self, at: Point, reach: f64) {
        let corners = [at.map(|along| along - reach), at.map(|along| along + reach)];
        self.bounds = Some(Point::bounds(self.bounds.into_iter().flatten().chain(corners)));
    }

    pub fn bounds(&self) -> [Point; 2] {
        self.bounds.unwrap_or_default()
    }

    /// Whether the picture is past the limit on its size, so that ornament is to be left out.
    pub fn is_crowded(&self) -> bool {
        self.body.len() > limits::ORNAMENT_BYTES
    }

    pub fn add(&mut self, element: fmt::Arguments<'_>) {
        writeln!(self.body, "{element}").ok();
    }

    pub fn group(&mut self, attributes: fmt::Arguments<'_>, draw: impl FnOnce(&mut Self)) {
        self.add(format_args!("<g {attributes}>"));
        draw(self);
        self.add(format_args!("</g>"));
    }

    /// Draws with the origin at a point, turned clockwise and scaled across and down.
    pub fn placed(&mut self, at: Point, degrees: f64, scale: [f64; 2], draw: impl FnOnce(&mut Self)) {
        let mut steps = Vec::new();
        steps.extend((at != Point::ORIGIN).then(|| format!("translate({})", xy(at))));
        steps.extend((degrees != 0.0).then(|| format!("rotate({})", Short(degrees))));
        steps.extend((scale != [1.0; 2]).then(|| format!("scale({:.2} {:.2})", scale[0], scale[1])));
        if steps.is_empty() { draw(self) } else { self.group(format_args!(r#"transform="{}""#, steps.join(" ")), draw) }
    }

    /// What appears under the pointer, for the group that is being drawn.
    pub fn title(&mut self, text: &str) {
        self.add(format_args!("<title>{}</title>", escape(text)));
    }

    pub fn path(&mut self, path: &str, pen: Pen) {
        if !path.is_empty() {
            self.add(format_args!(r#"<path d="{path}" {pen}/>"#));
        }
    }

    pub fn disc(&mut self, at: Point, radius: f64, pen: Pen) {
        self.add(format_args!(r#"<circle cx="{}" cy="{}" r="{}" {pen}/>"#, Short(at.x), Short(at.y), Short(radius)));
    }

    /// A rectangle with round corners, from one corner to the opposite.
    pub fn panel(&mut self, corners: [Point; 2], radius: f64, pen: Pen) {
        let [low, high] = Point::bounds(corners);
        let [x, y, width, height, radius] = [low.x, low.y, high.x - low.x, high.y - low.y, radius].map(Short);
        self.add(format_args!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" {pen}/>"#));
    }

    /// The same, around a point.
    pub fn tile(&mut self, at: Point, [across, down]: [f64; 2], radius: f64, pen: Pen) {
        let reach = Point::flat(across, down) * 0.5;
        self.panel([at - reach, at + reach], radius, pen);
    }

    /// Centred on a point.
    pub fn write(&mut self, at: Point, size: f64, colour: Rgba, text: &str) {
        let ([x, y, size], text) = ([at.x, at.y + 0.35 * size, size].map(Short), escape(text));
        if !text.is_empty() {
            self.add(format_args!(r#"<text x="{x}" y="{y}" font-size="{size}" fill="{colour}">{text}</text>"#));
        }
    }

    /// From a point rightwards, with room made for it.
    pub fn write_from(&mut self, at: Point, size: f64, colour: Rgba, text: &str) {
        self.group(format_args!(r#"text-anchor="start""#), |canvas| canvas.write(at, size, colour, text));
        self.cover(at + Point::flat(text_width(text, size) - 0.7 * size, 0.0), 0.7 * size);
    }

    /// A short text on a white ground.
    pub fn badge(&mut self, at: Point, size: f64, text: &str) {
        if !text.is_empty() {
            let pen = Pen { width: 0.6, ..Pen::new(Rgba::WHITE, Rgba::INK) };
            self.tile(at, [text_width(text, size) + 0.7 * size, 1.25 * size], 0.6 * size, pen);
            self.write(at, size, Rgba::INK, text);
        }
    }

    /// Around the origin. Its outline lies behind it, so that it hides no detail.
    pub fn icon(&mut self, icon: Icon, size: f64, pen: Pen) {
        const SIDE: f64 = 512.0;
        let (scale, name) = (size / SIDE, icon.name);
        let pen = Pen { width: pen.width / scale, ..pen };
        self.icons.insert(icon);
        self.add(format_args!(
            r##"<use href="#{name}" x="-256" y="-256" transform="scale({scale:.4})" paint-order="stroke" {pen}/>"##
        ));
    }

    pub fn finish(self, title: &str) -> String {
        let [low, high] = self.bounds();
        let (corner, size) =
            (xy(low.map(|along| along - MARGIN)), (high - low).map(|along| (along + 2.0 * MARGIN).ceil()));
        let shown = (size * (MOST_PIXELS / size.x.max(size.y)).min(1.0)).map(f64::ceil);
        let icons = self.icons.iter().map(|Icon { name, path }| format!("<path id=\"{name}\" d=\"{path}\"/>\n"));
        let icons: String = icons.collect();
        let icons = if icons.is_empty() { icons } else { format!("<desc>{CREDIT}</desc>\n<defs>\n{icons}</defs>\n") };
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" viewBox=\"{corner} {}\" width=\"{}\" height=\"{}\" \
             font-family=\"sans-serif\" text-anchor=\"middle\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
             <title>{}</title>\n{icons}<path class=\"paper\" d=\"M{corner}h{}v{}h-{}z\" fill=\"#fff\"/>\n{}</svg>\n",
            xy(size),
            shown.x,
            shown.y,
            escape(title),
            size.x,
            size.y,
            size.x,
            self.body
        )
    }
}
