//! Hops in directions that change, which have no tables and so cannot be fused.

use std::sync::Arc;

use crate::engine::{Generate, Label};
use crate::ir::{DirectionList, RoamingHop};

pub(super) fn roaming_hop(hop: Arc<RoamingHop>) -> Generate {
    Generate::tuned(
        #[inline(always)]
        move |cx, _| {
            let (origin, mut spare) = (hop.start.site(cx), DirectionList::new());
            if !hop.space.is_on_board(origin) {
                return;
            }
            let (hurdles, lands) = (hop.hurdles.eval(cx), hop.lands.eval(cx));
            let layer = cx.equipment().topology.layer(hop.space.site_type);
            for &direction in hop.directions.lend(cx, hop.space, origin, &mut spare) {
                for radial in layer.radials(origin, direction) {
                    if let [_, over, end, ..] = radial.sites[..] {
                        let is_open = (hurdles >> over.0 & lands >> end.0) as u64 & 1;
                        cx.candidates.add_word(Label::hop([origin, over, end], hop.template), is_open);
                    }
                }
            }
        },
    )
}
