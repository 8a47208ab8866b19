//! The loop of a playout in separate steps, for a back end that takes some of them itself.

use super::label::Offer;
use super::playout::Made;
use super::{Cx, Generate, MakerId, MoveKind};
use crate::board::Site;
use crate::equipment::Player;
use crate::state::SiteSet;

pub enum Drawn {
    /// No offer is left.
    Nothing,
    /// A move that has no shortcut, and so has been played in full.
    Played,
    /// A move to be made: from, to and over.
    Direct(MakerId, [Site; 3]),
}

impl Cx<'_> {
    #[inline(always)]
    pub fn offer_afresh(&mut self, plan: &Generate) {
        self.forget_offers();
        plan(self, &SiteSet::EMPTY);
    }

    /// Withdraws the offer that was drawn last.
    pub fn strike_drawn(&mut self) {
        let (batch, site) = self.offers.drawn;
        self.strike_offer(batch, site);
    }

    #[inline(always)]
    pub fn draw_offer(&mut self) -> Drawn {
        while self.offers.count() != 0 {
            let (batch, drawn) = self.offers.nth(self.chance.pick(self.offers.count()) as u32);
            let Some(offer) = self.follow_route(drawn) else {
                self.strike_offer(batch, drawn.site());
                continue;
            };
            let maker = self.rules.maker(offer.maker());
            if maker.shortcut.is_some() && offer.acting() == Player::NOBODY {
                self.offers.drawn = (batch, drawn.site());
                return Drawn::Direct(offer.maker(), [offer.from(), offer.site(), offer.over()]);
            }
            if let Some(made) = self.try_offer(maker, offer) {
                self.end_drawn(made);
                return Drawn::Played;
            }
            self.strike_offer(batch, drawn.site());
        }
        if self.offers.last_resort.is_none() {
            return Drawn::Nothing;
        }
        let made = self.pass_instead();
        self.end_drawn(made);
        Drawn::Played
    }

    fn end_drawn(&mut self, made: Made) {
        self.end_made(made);
        self.forget_offers();
        self.state.registers.reset_iterators();
    }

    /// Plays an offered move in full, unless it proves not to be legal.
    pub fn play_if_legal(&mut self, id: MakerId, sites: [Site; 3]) -> bool {
        let made = self.try_offer(self.rules.maker(id), Offer::new(id, sites));
        self.state.registers.reset_iterators();
        made.map(|made| self.end_drawn(made)).is_some()
    }

    /// Plays a move of a plan in full, or failing that the last resort.
    pub fn play_one_of(&mut self, plan: &Generate, last_resort: MakerId) {
        self.offer_afresh(plan);
        self.offers.last_resort = Some(last_resort);
        while let Drawn::Direct(maker, sites) = self.draw_offer()
            && !self.play_if_legal(maker, sites)
        {
            self.strike_drawn();
        }
    }

    pub fn play_forced_pass(&mut self) {
        self.forget_offers();
        let made = self.pass_instead();
        self.end_drawn(made);
    }

    /// Saves the state before a direct move that may prove not to be legal; false if it must be tried another way.
    #[inline(always)]
    pub fn open_trial(&mut self) -> bool {
        let can_keep = self.can_keep_trial();
        if can_keep {
            self.save_state();
            self.state.save_numbers();
        }
        can_keep
    }

    /// Undoes that move unless it is legal, and says whether it is.
    #[inline(always)]
    pub fn close_trial(&mut self, id: MakerId) -> bool {
        let is_legal = self.may_stand(self.rules.maker(id).guard.as_ref());
        self.release_state(!is_legal);
        is_legal
    }

    /// All that follows the end rules, after a direct move.
    pub fn conclude_decision(&mut self, from: Site, to: Site) {
        self.conclude(Made { kind: MoveKind::Move, from, to });
        self.state.registers.reset_iterators();
    }
}
