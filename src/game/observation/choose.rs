//! Which planes a game has: one for each thing that its rules can read, and no other.

use rustc_hash::FxHashSet;
use tiny_sort::stable::sort_by_key;

use super::{Feature, Planes, Scalar};
use crate::board::{Layer, Site};
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::{Played, Rules, SeatField, Traits};
use crate::equipment::{ContainerKind, Piece};
use crate::game::Game;
use crate::ir::Reads;
use crate::limits;
use crate::state::{Field, PhaseId, Register, Slot};

/// A grid may have this many places for each site. With more gaps than that, the sites are listed instead.
const SPARSEST_GRID: usize = 3;
/// How many pieces under the top of a stack are given in their order.
const STACK_DEPTH: usize = 7;
/// Up to this many sites in hands have planes of their own. More share them.
const FEW_HELD: usize = 32;

/// The rows and columns of a board that is a grid, and each site's place in it.
fn grid(board: &Layer) -> Option<([usize; 2], Vec<usize>)> {
    let (rows, columns) = (board.rows().len(), board.columns().len());
    let place = |site| {
        let (row, column) = (board.row(site) as usize, board.column(site) as usize);
        (row < rows && column < columns).then(|| row * columns + column)
    };
    let cells: Vec<usize> = board.sites().map(place).collect::<Option<_>>()?;
    let is_one_each = cells.iter().collect::<FxHashSet<_>>().len() == cells.len();
    (is_one_each && (1..=SPARSEST_GRID * cells.len()).contains(&(rows * columns))).then_some(([rows, columns], cells))
}

fn field_name(field: Field) -> &'static str {
    match field {
        Field::What => "piece",
        Field::Who => "owner",
        Field::Count => "count",
        Field::State => "state",
        Field::Value => "value",
        Field::Rotation => "rotation",
    }
}

impl Planes {
    pub(in crate::game) fn of(game: &Game) -> Played<Self> {
        if !game.loaded.subgames.is_empty() {
            return Self::of_match(game);
        }
        let (rules, sites) = (game.rules(), game.rules().equipment.board().len());
        let (shape, cells) = grid(rules.equipment.board())
            .map_or_else(|| (vec![sites.max(1)], (0..sites).collect()), |(shape, cells)| (shape.to_vec(), cells));
        let area = shape.iter().product();
        let mut chooser = Chooser { game, rules, area, chosen: Vec::new() };
        if area > sites {
            chooser.add("board".into(), Feature::Board);
        }
        chooser.pieces();
        chooser.other_sites();
        chooser.players();
        // In a game of hidden information these are the referee's, and may hold what is hidden.
        if !rules.has(Traits::HIDDEN) {
            chooser.last_move();
            chooser.memory();
        }
        if chooser.chosen.len().saturating_mul(area) > limits::OBSERVATION {
            let message = format!("an observation would have more than the limit of {} numbers", limits::OBSERVATION);
            return Err(Box::new(Diagnostic::error(Code::Limit, message).at(rules.origin, "")));
        }
        let (names, features): (Vec<_>, Vec<_>) = chooser.chosen.into_iter().unzip();
        let is_in_site_order = cells.iter().copied().eq(0..area);
        let mut sites = vec![u32::MAX; area];
        (0..).zip(&cells).for_each(|(site, &cell)| sites[cell] = site);
        Ok(Self { shape: [vec![names.len()], shape].concat(), names, features, cells, sites, area, is_in_site_order })
    }

    /// Its games may have any boards, so each is flattened into one plane.
    fn of_match(game: &Game) -> Played<Self> {
        let games = game.loaded.subgames.iter().map(Self::of).collect::<Played<Vec<_>>>()?;
        let (area, cells) = (games.iter().map(Self::size).fold(game.players() + 2, usize::max), games[0].cells.clone());
        let (names, features) =
            (vec!["subgame".into(), "match".into()], vec![Feature::Subgame(games), Feature::Standing]);
        Ok(Self { shape: vec![2, area], names, features, cells, sites: Vec::new(), area, is_in_site_order: false })
    }
}

struct Chooser<'g> {
    game: &'g Game,
    rules: &'g Rules,
    area: usize,
    chosen: Vec<(String, Feature)>,
}

impl Chooser<'_> {
    fn add(&mut self, name: String, feature: Feature) {
        self.chosen.push((name, feature));
    }

    fn constant(&mut self, name: String, scalar: Scalar) {
        self.add(name, Feature::Constant(scalar));
    }

    fn uses(&self, forms: &[&str]) -> bool {
        forms.iter().any(|form| self.game.loaded.compiled.forms_used.contains(form))
    }

    /// The fields that tell more than the kind of a piece does.
    fn fields(&self) -> Vec<Field> {
        let told_by = [
            (
                Field::Count,
                Traits::COUNTS | Traits::STACKING | Traits::UNOWNED_PILES | Traits::LARGE_PIECES | Traits::HIDDEN,
            ),
            (Field::State, Traits::ATTRIBUTES | Traits::LARGE_PIECES),
            (Field::Value, Traits::ATTRIBUTES),
            (Field::Rotation, Traits::ATTRIBUTES | Traits::ROTATION),
        ];
        told_by.into_iter().filter(|&(_, traits)| self.rules.has(traits)).map(|(field, _)| field).collect()
    }

    fn pieces(&mut self) {
        let equipment = &self.rules.equipment;
        let kinds = || equipment.piece_types().filter(|(_, kind)| kind.faces.is_empty());
        kinds().for_each(|(piece, kind)| self.add(kind.name.clone(), Feature::Kind(piece)));
        if self.rules.has(Traits::HIDDEN) {
            equipment
                .all_players()
                .iter()
                .for_each(|player| self.add(format!("P{} owns", player.0), Feature::Owner(player)));
        }
        self.fields().into_iter().for_each(|field| self.add(field_name(field).into(), Feature::Field(field)));
        if self.rules.has(Traits::STACKING) {
            kinds().for_each(|(piece, kind)| self.add(format!("{} in stack", kind.name), Feature::InStack(piece)));
            (1..=STACK_DEPTH).for_each(|depth| self.add(format!("piece {depth} under the top"), Feature::Under(depth)));
        }
    }

    /// Hands, dice, and sites of another type than the board's own.
    fn other_sites(&mut self) {
        let (equipment, layout) = (&self.rules.equipment, &self.rules.layout);
        let (own, fields) = (layout.own_space(), [vec![Field::What], self.fields()].concat());
        let hands = || equipment.containers[1..].iter().filter(|container| container.kind != ContainerKind::Dice);
        let name = |site| self.game.site_names().get(own.site_type, site).into_owned();
        let held: Vec<(String, Slot)> =
            hands().flat_map(|hand| hand.sites()).map(|site| (name(site), own.slot(site))).collect();
        let stacked = hands().filter(|hand| self.rules.has(Traits::STACKING) && hand.len > 0 && held.len() <= FEW_HELD);
        let stacked: Vec<(String, Vec<Site>)> =
            stacked.map(|hand| (name(hand.first), hand.sites().collect())).collect();
        if held.len() <= FEW_HELD {
            for ((site, slot), &field) in held.iter().flat_map(|held| fields.iter().map(move |field| (held, field))) {
                self.constant(format!("{site} {}", field_name(field)), Scalar::Held(field, *slot));
            }
        } else {
            self.pack("hands", &fields, &held.iter().map(|&(_, slot)| slot).collect::<Vec<_>>());
        }
        for (hand, sites) in stacked {
            for first in (1..equipment.pieces.len()).step_by(self.area) {
                self.add(
                    format!("{hand} stacks, by piece from {first}"),
                    Feature::Census(sites.clone(), Piece(first as u16)),
                );
            }
        }
        for &space in &layout.spaces()[1..] {
            let slots: Vec<Slot> = space.board_sites().map(|site| space.slot(site)).collect();
            self.pack(&space.site_type.name().to_lowercase(), &fields, &slots);
        }
        (0..equipment.dice.len()).for_each(|die| self.constant(format!("die{}", die + 1), Scalar::Die(die)));
    }

    fn pack(&mut self, name: &str, fields: &[Field], slots: &[Slot]) {
        for &field in fields {
            for (page, slots) in slots.chunks(self.area).enumerate() {
                self.add(
                    format!("{name} {} from {}", field_name(field), page * self.area),
                    Feature::Packed(field, slots.to_vec()),
                );
            }
        }
    }

    fn players(&mut self) {
        let (rules, everyone) = (self.rules, self.rules.equipment.all_players());
        // Player 1 is the one for whom all of these are 0.
        everyone
            .iter()
            .skip(1)
            .for_each(|player| self.constant(format!("P{} to move", player.0), Scalar::IsMover(player)));
        everyone
            .iter()
            .skip(1)
            .for_each(|player| self.constant(format!("seen by P{}", player.0), Scalar::IsViewer(player)));
        let is_open = !rules.has(Traits::HIDDEN);
        for player in everyone.iter() {
            let facts = [
                ("score", Scalar::Seat(SeatField::Score, player), rules.has(Traits::SCORES)),
                ("team", Scalar::Seat(SeatField::Team, player), rules.has(Traits::TEAMS)),
                ("amount", Scalar::Seat(SeatField::Amount, player), self.uses(&["amount"])),
                ("value", Scalar::Seat(SeatField::Value, player), is_open && self.uses(&["value Player"])),
                ("triggered", Scalar::IsIn(Register::Triggered, player), is_open && self.uses(&["is Triggered"])),
                ("active", Scalar::IsIn(Register::Active, player), everyone.len() > 2),
            ];
            for (name, scalar, _) in facts.into_iter().filter(|&(.., matters)| matters) {
                self.constant(format!("P{} {name}", player.0), scalar);
            }
            for (number, phase) in (0..).zip(&rules.phases).filter(|_| rules.phases.len() > 1) {
                self.constant(
                    format!("P{} in phase {}", player.0, phase.name),
                    Scalar::IsInPhase(player, PhaseId(number)),
                );
            }
        }
        let counters = [
            ("moves played", Register::Moves, rules.meta.swap || self.uses(&["count Moves"])),
            ("turns played", Register::Turns, self.uses(&["count Turns"])),
            (
                "moves this turn",
                Register::MovesThisTurn,
                self.uses(&["moveAgain", "set NextPlayer", "count MovesThisTurn"]),
            ),
            ("last was a pass", Register::LastWasPass, self.uses(&["move Pass", "was Pass", "all Passed"])),
            ("counter", Register::Counter, is_open && self.uses(&["counter"])),
            ("var", Register::Var, is_open && self.uses(&["var", "forEach Die"])),
        ];
        for (name, register, _) in counters.into_iter().filter(|&(.., matters)| matters) {
            self.constant(name.into(), Scalar::Register(register));
        }
    }

    fn last_move(&mut self) {
        let program = &self.game.loaded.compiled.program;
        let moves = program.phases.iter().map(|phase| &phase.play).chain(program.pieces.iter().flatten());
        let reads: Reads = moves.map(|moves| moves.reads()).collect();
        for (name, register) in [("last from", Register::LastFrom), ("last to", Register::LastTo)] {
            if reads.register(register) {
                self.add(name.into(), Feature::Marked(register));
            }
        }
    }

    /// Variables and lists, without those that only the engine keeps.
    fn memory(&mut self) {
        let layout = &self.rules.layout;
        let is_shown = |key: &str, stems: &[&str]| stems.contains(&key.split(':').next().unwrap_or(key));
        let mut variables: Vec<_> =
            layout.variable_blocks().filter(|(key, _)| is_shown(key, &["var", "pot", "trump"])).collect();
        sort_by_key(&mut variables, |&(key, _)| key);
        variables
            .into_iter()
            .for_each(|(key, variable)| self.constant(key.replacen(':', " ", 1), Scalar::Variable(variable)));
        let stems = ["remembered", "pending", "visited", "doomed", "propositions", "votes"];
        let mut lists: Vec<_> = layout.lists().filter(|(key, _)| is_shown(key, &stems)).collect();
        sort_by_key(&mut lists, |&(key, _)| key);
        for (key, list) in lists {
            let name = if key == "doomed" { "to be removed".into() } else { key.replacen(':', " ", 1) };
            self.add(name.clone(), Feature::Tally(list));
            self.constant(format!("{name} length"), Scalar::Length(list));
            self.constant(format!("{name} newest"), Scalar::Newest(list));
        }
    }
}
