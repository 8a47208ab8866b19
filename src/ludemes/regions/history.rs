//! Sites that come from moves, made or possible, and from the set-up.

use crate::exec::located;
use crate::ir::{BoolOp, Goal};
use crate::ludemes::prelude::*;
use crate::state::{Rank, Variable};

/// The piece that stood on each site of the board after the set-up.
pub(super) fn start_pieces(b: &mut Builder) -> Variable {
    let sites = b.layer(None).len();
    b.rules.layout.variables("start", sites, 0)
}

/// Lists some moves, lets `visit` add sites for each, and drops them again.
fn survey(cx: &mut Cx<'_>, list: &Bool, visit: impl Fn(&mut Cx<'_>, Move, &mut SiteSet)) -> SiteSet {
    let (mark, mut sites) = (cx.list.mark(), SiteSet::EMPTY);
    list.eval(cx);
    for index in cx.list.since(mark) {
        visit(cx, located(cx, cx.list.get(index)), &mut sites);
    }
    cx.list.truncate(mark);
    sites
}

fn has_won(cx: &Cx<'_>, player: Player) -> bool {
    let rank = cx.state.seat(player).rank;
    rank != Rank::UNDECIDED && rank.0 <= Rank::place(cx.get(Register::Winners)).0
}

ludemes! {
    /// The sites that some moves start from.
    ///
    /// Example: `(sites From (forEach Piece))`
    #[form("sites From")]
    fn from(b, moves: Moves) -> Region {
        let list = b.add(BoolOp::Search(moves, Goal::List));
        Ok(b.region(Reads::STATE, move |cx| survey(cx, &list, |_, head, sites| sites.insert(head.from))))
    }

    /// The sites that some moves go to.
    ///
    /// Example: `(sites To (forEach Piece))`
    #[form("sites To")]
    fn to(b, moves: Moves) -> Region {
        let list = b.add(BoolOp::Search(moves, Goal::List));
        Ok(b.region(Reads::STATE, move |cx| survey(cx, &list, |_, head, sites| sites.insert(head.to))))
    }

    /// The sites that some moves pass over.
    ///
    /// Example: `(sites Between (forEach Piece))`
    #[form("sites Between")]
    fn between(b, moves: Moves) -> Region {
        b.uses(Traits::BETWEEN);
        let list = b.add(BoolOp::Search(moves, Goal::List));
        Ok(b.region(Reads::STATE, move |cx| survey(cx, &list, |cx, head, sites| sites.extend(cx.list.passed_over(head)))))
    }

    /// The sites where a player would win at once by one of some moves, if it were their turn.
    ///
    /// Example: `(sites Winning Next (add (to (sites Empty))))`
    #[form("sites Winning")]
    fn winning(b,
        #[ignored("remove it; the numbers are those of the moves' own sites, whatever their type")]
        _on: Option<SiteType>,
        player: Who,
        moves: Moves,
        #[ignored("remove it")]
        _name: Option<String>,
    ) -> Region {
        let (player, origin, list) = (b.player(player), b.origin(), b.add(BoolOp::Search(moves, Goal::List)));
        Ok(b.region(Reads::STATE | Reads::MOVER | Reads::CHANCE, move |cx| {
            let player = player.player(cx);
            if !cx.equipment().all_players().contains(player) {
                return SiteSet::EMPTY;
            }
            cx.probe(|cx| {
                if player != cx.mover() {
                    let earlier = cx.active().iter().filter(|&other| other < player).last();
                    cx.set(Register::Prev, earlier.or(cx.active().iter().last()).unwrap_or(player).0);
                    cx.set(Register::Next, cx.following(player).0);
                    cx.set(Register::Mover, player.0);
                }
                survey(cx, &list, |cx, head, sites| {
                    let wins = |cx: &mut Cx<'_>| {
                        cx.play(head);
                        has_won(cx, player)
                    };
                    if head.to.0 >= 0 && !sites.contains(head.to) && cx.spend(1, &origin) && cx.probe(wins) {
                        sites.insert(head.to);
                    }
                })
            })
        }))
    }

    /// The sites that the last move passed over.
    ///
    /// Example: `(last Between)`
    #[form("last Between")]
    fn last_between(b) -> Region {
        let between = b.last_between();
        Ok(b.listed_sites(between))
    }

    /// Every site of the board that the last move and its consequences went to, or from.
    ///
    /// Example: `(sites LastTo)`
    #[form("sites LastTo" => Register::LastTo, "sites LastFrom" => Register::LastFrom)]
    pub fn last_sites(b[own: Register],
        #[ignored("remove it; the numbers are those of the moves' own sites, whatever their type")]
        _on: Option<SiteType>,
    ) -> Region {
        b.uses(Traits::LAST_SITES | Traits::FINAL_SITES);
        let lists = [b.list("touched:from"), b.list("touched:to")];
        b.rules.stores.touched = Some(lists);
        let list = lists[usize::from(own == Register::LastTo)];
        let board = b.equipment().containers[0].len;
        Ok(b.region(Reads::STATE | Reads::of(own), move |cx| {
            let touched = cx.state.list(list).iter().copied().map(Site).filter(|site| site.index() < board);
            touched.chain([cx.site(own)]).collect()
        }))
    }

    /// The values that the last move set pending, taken as sites.
    ///
    /// Example: `(sites Pending)`
    #[form("sites Pending")]
    fn pending(b,
        #[ignored] _on: Option<SiteType>,
    ) -> Region {
        let pending = b.pending();
        Ok(b.listed_sites(pending))
    }

    /// The sites whose pieces will be removed when the turn ends.
    ///
    /// Example: `(sites ToClear)`
    #[form("sites ToClear")]
    fn to_clear(b,
        #[ignored] _on: Option<SiteType>,
    ) -> Region {
        let deferred_captures = b.deferred_captures();
        Ok(b.listed_sites(deferred_captures))
    }

    /// The sites of the board that a kind of piece stood on after the set-up.
    ///
    /// Example: `(sites Start (piece (mover)))`
    #[form("sites Start")]
    fn start(b, piece: PieceClause) -> Region {
        if matches!(piece.pieces, PieceChoice::Names(_) | PieceChoice::Numbers(_)) {
            b.quirk("`sites Start` of a list of pieces has no sites", "take the `union` of one for each piece");
            return Ok(b.sites(SiteSet::EMPTY));
        }
        let (piece, start, space) = (piece.numbers(b).swap_remove(0), start_pieces(b), b.space(None));
        if space.site_type != SiteType::Cell {
            b.differs("Ludii finds no starting sites on vertices or edges", "name the sites, as in `(sites Row 1)`");
        }
        let began = move |cx: &Cx<'_>, piece: i32, site: Site| piece > 0 && cx.state.variable(start.nth(site.index())) == piece;
        let asked = piece.clone();
        let has = move |cx: &mut Cx<'_>, site| {
            let piece = asked.eval(cx);
            space.is_on_board(site) && began(cx, piece, site)
        };
        Ok(b.testable(has, move |cx| {
            let piece = piece.eval(cx);
            space.board_sites().filter(|&site| began(cx, piece, site)).collect()
        }))
    }
}
