//! What a bit among the candidates stands for.

use std::ops::Range;

use super::TemplateId;
use super::runs::Start;
use crate::bitboard::first_behind;
use crate::board::Site;
use crate::equipment::Player;
use crate::state::{Pieces, Plane};

/// How sites stand for moves.
///
/// It is two whole words, since a processor stalls when it copies what it has just written field by field.
#[derive(Clone, Copy, Debug)]
pub struct Label {
    /// The template, and above it the site of the lowest bit.
    head: u64,
    /// The start of a move, to which its site may be added; and above it the flags.
    tail: u64,
}

impl Label {
    /// The site is added to the start.
    const FOLLOWS: u64 = 1 << 63;
    /// The sites are where the moves end.
    const ARE_ENDS: u64 = 1 << 62;
    /// The start lies further back the same way, on the first site that is occupied; or for a hop, on the second.
    const SLIDES: u64 = 1 << 61;
    /// Where two bytes say how far the site that is passed is before the end.
    const OVER: u32 = 32;
    /// Where a byte says who stood in as the mover, if anyone.
    const ACTING: u32 = 48;
    /// Where five bits say what `(value)` was, plus 1, if a loop had set it.
    const VALUE: u32 = 56;
    /// The bits of those two.
    const SETTING: u64 = 0x1fff << Self::ACTING;
    /// The values that a label can carry.
    pub const VALUES: Range<i32> = 0..31;

    #[inline(always)]
    fn new(template: TemplateId, from: Site, flags: u64) -> Self {
        Self { head: template.0.into(), tail: u64::from(from.0 as u32) | flags }
    }

    #[inline(always)]
    pub fn counting_from(self, base: i32) -> Self {
        Self { head: self.head.wrapping_add(u64::from(base as u32) << 32), ..self }
    }

    #[inline(always)]
    fn passing(self, over: i32) -> Self {
        Self { tail: self.tail | u64::from(over as u16) << Self::OVER, ..self }
    }

    /// The ends of moves from one site.
    #[inline(always)]
    pub fn ends(template: TemplateId, origin: Site) -> Self {
        Self::new(template, origin, Self::ARE_ENDS)
    }

    /// The ends of moves that all add `by` to a site's number, of which `over` comes after the site that they pass.
    pub fn shift(template: TemplateId, by: i32, over: i32) -> Self {
        Self::new(template, Site(-by), Self::ARE_ENDS | Self::FOLLOWS).passing(over)
    }

    /// The ends of slides across empty sites, each step of which adds `by` to a site's number.
    #[inline(always)]
    pub fn slide(template: TemplateId, by: i32) -> Self {
        Self::new(template, Site(-by), Self::ARE_ENDS | Self::FOLLOWS | Self::SLIDES)
    }

    /// The same for hops across empty sites and one that is occupied.
    #[inline(always)]
    pub fn far_hop(template: TemplateId, by: i32) -> Self {
        Self::slide(template, by).passing(by)
    }

    /// One move, as the lowest bit.
    #[inline(always)]
    pub fn hop([origin, over, end]: [Site; 3], template: TemplateId) -> Self {
        Self::ends(template, origin).counting_from(end.0).passing(end.0 - over.0)
    }

    /// The starts of moves.
    #[inline(always)]
    pub fn origins(template: TemplateId) -> Self {
        Self::new(template, Site(0), Self::FOLLOWS)
    }

    /// The places in a list of the moves from one site.
    #[inline(always)]
    pub fn ranks(template: TemplateId, origin: Site) -> Self {
        Self::new(template, origin, 0)
    }

    /// How far the site that a move passes is before its end; 0 for none.
    #[inline(always)]
    pub fn over(self) -> i32 {
        ((self.tail >> Self::OVER) as i16).into()
    }

    /// The same, made while a player stood in as the mover.
    pub fn acted_by(self, player: Player) -> Self {
        Self { tail: self.tail & !(0xff << Self::ACTING) | u64::from(player.0 as u8) << Self::ACTING, ..self }
    }

    /// The same, made in one round of a loop over [`Self::VALUES`].
    pub fn with_value(self, value: i32) -> Self {
        Self { tail: self.tail | (value as u64 + 1) << Self::VALUE, ..self }
    }

    /// The same, for a later word of the sites.
    #[inline(always)]
    pub fn of_word(self, index: usize) -> Self {
        self.counting_from(64 * index as i32)
    }

    #[inline(always)]
    pub(super) fn template(self) -> TemplateId {
        TemplateId(self.head as u32)
    }

    #[inline(always)]
    pub(super) fn base(self) -> i32 {
        (self.head >> 32) as i32
    }

    #[inline(always)]
    pub(super) fn are_ends(self) -> bool {
        self.tail & Self::ARE_ENDS != 0
    }

    /// None for slides, each of which starts wherever its piece is.
    #[inline(always)]
    pub(super) fn start(self) -> Option<Start> {
        let offset = self.tail as i32;
        let start = if self.tail & Self::FOLLOWS == 0 { Start::At(Site(offset)) } else { Start::Beside(offset) };
        (self.tail & Self::SLIDES == 0).then_some(start)
    }

    /// The start of the move behind a bit, and the site that it passes.
    #[inline(always)]
    pub fn traced(self, bit: u32, pieces: &Pieces) -> [Site; 2] {
        let candidate = self.candidate(bit).traced(pieces);
        [candidate.from(), candidate.over()]
    }

    #[inline(always)]
    pub(super) fn candidate(self, bit: u32) -> Candidate {
        Candidate { head: self.counting_from(bit as i32).head, tail: self.tail }
    }
}

/// The words of a label whose lowest bit is the candidate's site.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    head: u64,
    tail: u64,
}

impl Candidate {
    #[inline(always)]
    pub fn new(template: TemplateId, [from, to, over]: [Site; 3]) -> Self {
        Label::hop([from, if over == Site::OFF { to } else { over }, to], template).candidate(0)
    }

    #[inline(always)]
    fn label(self) -> Label {
        Label { head: self.head, tail: self.tail }
    }

    /// The same candidate, with its start found if it is a slide's or a far hop's.
    #[inline(always)]
    pub fn traced(self, pieces: &Pieces) -> Self {
        if self.tail & Label::SLIDES == 0 {
            return self;
        }
        let [low, high] = pieces.first_words::<2>(Plane::OCCUPIED).map(u128::from);
        let behind = |site| first_behind(low | high << 64, site, -(self.tail as i32));
        let (end, first) = (self.site(), behind(self.site()));
        let (from, over) = if self.label().over() == 0 { (first, end) } else { (behind(first), first) };
        let flags = self.tail & (Label::ARE_ENDS | Label::SETTING);
        Self { tail: Label::new(self.template(), from, flags).passing(end.0 - over.0).tail, ..self }
    }

    #[inline(always)]
    pub fn site(self) -> Site {
        Site(self.label().base())
    }

    #[inline(always)]
    pub fn template(self) -> TemplateId {
        self.label().template()
    }

    #[inline(always)]
    pub fn acting(self) -> Player {
        Player(((self.tail >> Label::ACTING) as u8).into())
    }

    #[inline(always)]
    pub fn value(self) -> Option<i32> {
        Some((self.tail >> Label::VALUE & 31) as i32 - 1).filter(|&value| value >= 0)
    }

    /// Whether it was made for the real mover, and in no loop over values.
    #[inline(always)]
    pub fn is_plain(self) -> bool {
        self.tail & Label::SETTING == 0
    }

    #[inline(always)]
    pub fn from(self) -> Site {
        Site(self.tail as i32 + if self.tail & Label::FOLLOWS == 0 { 0 } else { self.site().0 })
    }

    #[inline(always)]
    pub fn over(self) -> Site {
        let over = self.label().over();
        if over == 0 { Site::OFF } else { Site(self.site().0 - over) }
    }

    /// Whether the site is where the move ends.
    #[inline(always)]
    pub fn is_end(self) -> bool {
        self.label().are_ends()
    }
}
