//! The items that dress players and pieces.

use super::{Item, Rgba, item};
use crate::equipment::PieceType;
use crate::ludemes::prelude::*;

keywords! {
    pub enum StackKind: "stack type" {
        Default, Ground, GroundDynamic, Reverse, Fan, FanAlternating, None, Backgammon, Count, DefaultAndCount,
        CountColoured, Ring, TowardsCenter
    }
    enum Location: "location" { None, CornerLeft, CornerRight, Top, Middle }
}

/// A picture or a text, on a site or a piece. Its size and offset are in shares of a piece's width.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub name: Option<String>,
    pub text: Option<String>,
    pub fill: Option<Rgba>,
    pub edge: Option<Rgba>,
    pub scale: [f32; 2],
    pub degrees: i32,
    pub offset: [f32; 2],
}

impl Image {
    pub(super) fn new(
        name: Option<String>,
        text: Option<String>,
        [fill, edge]: [Option<Rgba>; 2],
        [scale, across, up]: [Option<f32>; 3],
        degrees: Option<i32>,
        offset: [Option<f32>; 2],
    ) -> Self {
        let scale = [across, up].map(|along| along.or(scale).unwrap_or(1.0).clamp(0.0, 6.0));
        let offset = offset.map(|offset| offset.unwrap_or(0.0).clamp(-2.0, 2.0));
        Self { name, text, fill, edge, scale, degrees: degrees.unwrap_or(0), offset }
    }
}

/// Which pieces an item is about.
pub struct Filter {
    owner: Option<Player>,
    name: Option<String>,
    pub state: Option<i32>,
    pub value: Option<i32>,
}

impl Filter {
    fn new(b: &Builder, role: Option<Role>, name: Option<String>, state: Option<i32>, value: Option<i32>) -> Self {
        Self { owner: role.and_then(|role| owner(b, role)), name, state, value }
    }

    pub fn admits(&self, kind: &PieceType, attributes: PieceAttributes) -> bool {
        let is_named = |name: &String| [&*kind.name, kind.unnumbered(), &kind.stem].contains(&name.as_str());
        self.owner.is_none_or(|owner| owner == kind.owner)
            && self.name.as_ref().is_none_or(is_named)
            && self.state.is_none_or(|state| state == attributes.state)
            && self.value.is_none_or(|value| value == attributes.value)
    }

    /// Where two items disagree, the one with more conditions wins.
    pub fn conditions(&self) -> usize {
        let given = [self.owner.is_some(), self.name.is_some(), self.state.is_some(), self.value.is_some()];
        given.into_iter().filter(|&is_given| is_given).count()
    }
}

pub enum Feature {
    Colours {
        fill: Option<Rgba>,
        edge: Option<Rgba>,
        secondary: Option<Rgba>,
    },
    Degrees(i32),
    Scale(f32),
    Name(String),
    Under(Image),
    Over(Image),
    /// Its state or value is written on it.
    Shows(Field),
}

/// None for a role that stands for everyone.
fn owner(b: &Builder, role: Role) -> Option<Player> {
    role.fixed_player().or((role == Role::Shared).then(|| b.equipment().shared()))
}

fn feature(filter: Filter, feature: Feature) -> Lowered<Item> {
    item(move |graphics| graphics.pieces.push((filter, feature)))
}

ludemes! {
    #[form("player Colour")]
    fn player_colour(b, role: Role, colour: Rgba) -> Item {
        let player = owner(b, role);
        item(move |graphics| graphics.player_colours.extend(player.map(|player| (player, colour))))
    }

    #[form("player Name")]
    fn player_name(b, role: Role, name: String) -> Item {
        let player = owner(b, role);
        item(move |graphics| graphics.player_names.extend(player.map(|player| (player, name))))
    }

    #[form("piece Colour")]
    fn colour(b,
        role: Option<Role>,
        name: Option<String>,
        #[label("container")] _container: Option<i32>,
        #[label("state")] state: Option<i32>,
        #[label("value")] value: Option<i32>,
        #[label("fillColour")] fill: Option<Rgba>,
        #[label("strokeColour")] edge: Option<Rgba>,
        #[label("secondaryColour")] secondary: Option<Rgba>,
    ) -> Item {
        feature(Filter::new(b, role, name, state, value), Feature::Colours { fill, edge, secondary })
    }

    #[form("piece Rotate")]
    fn rotate(b,
        role: Option<Role>,
        name: Option<String>,
        #[label("container")] _container: Option<i32>,
        #[label("state")] state: Option<i32>,
        #[label("value")] value: Option<i32>,
        #[label("degrees")] degrees: i32,
    ) -> Item {
        feature(Filter::new(b, role, name, state, value), Feature::Degrees(degrees))
    }

    #[form("piece Scale")]
    fn scale(b,
        role: Option<Role>,
        name: Option<String>,
        #[label("container")] container: Option<i32>,
        #[label("state")] state: Option<i32>,
        #[label("value")] value: Option<i32>,
        scale: Option<f32>,
        #[label("scaleX")] across: Option<f32>,
        #[label("scaleY")] up: Option<f32>,
    ) -> Item {
        match scale.or(across).or(up).filter(|_| container.unwrap_or(0) == 0) {
            Some(scale) => feature(Filter::new(b, role, name, state, value), Feature::Scale(scale.clamp(0.15, 1.15))),
            None => item(|_| {}),
        }
    }

    /// The other spellings choose among images that we do not have, so a state that they show is written instead.
    #[form("piece Rename" => true, "piece ExtendName" => false, "piece AddStateToName" => false)]
    fn rename(b[renames: bool],
        role: Option<Role>,
        #[label("piece")] piece: Option<String>,
        #[label("container")] _container: Option<i32>,
        #[label("state")] state: Option<i32>,
        #[label("value")] value: Option<i32>,
        name: Option<String>,
    ) -> Item {
        let filter = Filter::new(b, role, piece, state, value);
        match name.filter(|_| renames) {
            Some(name) => feature(filter, Feature::Name(name)),
            None if value.is_some() => feature(filter, Feature::Shows(Field::Value)),
            None if state.is_some() || b.form() == "piece AddStateToName" => feature(filter, Feature::Shows(Field::State)),
            None => item(|_| {}),
        }
    }

    #[form("piece Background" => Feature::Under as fn(_) -> _, "piece Foreground" => Feature::Over as fn(_) -> _)]
    fn ground(b[layer: fn(Image) -> Feature],
        role: Option<Role>,
        piece: Option<String>,
        #[label("container")] _container: Option<i32>,
        #[label("state")] state: Option<i32>,
        #[label("value")] value: Option<i32>,
        #[label("image")] name: Option<String>,
        #[label("text")] text: Option<String>,
        #[label("fillColour")] fill: Option<Rgba>,
        #[label("edgeColour")] edge: Option<Rgba>,
        #[label("scale")] scale: Option<f32>,
        #[label("scaleX")] scale_x: Option<f32>,
        #[label("scaleY")] scale_y: Option<f32>,
        #[label("rotation")] degrees: Option<i32>,
        #[label("offsetX")] offset_x: Option<f32>,
        #[label("offsetY")] offset_y: Option<f32>,
    ) -> Item {
        // Off its piece, an image would seem to belong to another.
        let offset = [offset_x, offset_y].map(|share| share.map(|share| share.clamp(-0.3, 0.3)));
        let image = Image::new(name, text, [fill, edge], [scale, scale_x, scale_y], degrees, offset);
        feature(Filter::new(b, role, piece, state, value), layer(image))
    }

    #[form("show Piece State" => Field::State, "show Piece Value" => Field::Value)]
    fn attribute(b[field: Field],
        role: Option<Role>,
        name: Option<String>,
        _location: Option<Location>,
        #[label("offsetImage")] _offset_image: Option<bool>,
        #[label("valueOutline")] _outline: Option<bool>,
        #[label("scale")] _scale: Option<f32>,
        #[label("offsetX")] _offset_x: Option<f32>,
        #[label("offsetY")] _offset_y: Option<f32>,
    ) -> Item {
        feature(Filter::new(b, role, name, None, None), Feature::Shows(field))
    }

    /// The first kind that is given serves for every stack.
    #[form("stackType")]
    fn stacks(_b,
        _role: Option<Role>,
        _container: Option<String>,
        _index: Option<i32>,
        _on: Option<SiteType>,
        #[label("sites")] _sites: Option<Vec<i32>>,
        #[label("site")] _site: Option<i32>,
        #[label("state")] _state: Option<i32>,
        #[label("value")] _value: Option<i32>,
        kind: StackKind,
        _scale: Option<f32>,
        #[label("limit")] _limit: Option<i32>,
    ) -> Item {
        item(move |graphics| _ = graphics.stacks.get_or_insert(kind))
    }
}
