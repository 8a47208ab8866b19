//! The conditions of deduction puzzles.

use std::sync::Arc;

use super::require_puzzle;
use crate::compile::NamedRegion;
use crate::ludemes::prelude::*;
use crate::puzzle::{Constraint, HINT, Shape, value_in};
use crate::state::Iterators;

keywords! { enum Element: "puzzle element" { Cell, Edge, Hint, Vertex } }
choice! { enum Exceptions { #[label("except")] One(Int), #[label("excepts")] Many(Vec<Int>) } }

/// Turns the sites of one type into slots. Those of a type that takes no values have none.
#[derive(Clone, Copy)]
struct Slots(Option<Space>);

impl Slots {
    fn new(b: &mut Builder, on: Option<SiteType>) -> Self {
        let space = b.space(on);
        Self(b.equipment().values_of(space.site_type).map(|_| space))
    }

    fn at(self, site: Site) -> Slot {
        self.0.map_or(Slot::NOWHERE, |space| space.slot(site))
    }

    fn of(self, cx: &mut Cx<'_>, region: &Region) -> Vec<Slot> {
        let sites = region.eval(cx);
        let is_affordable = cx.spend(sites.len() / 16, &region.origin());
        sites.iter().filter(|_| is_affordable).map(|site| self.at(site)).collect()
    }
}

/// The condition that a constraint holds, whose arguments `ground` works out.
fn constraint(b: &mut Builder, ground: impl Fn(&mut Cx<'_>) -> Constraint + Send + Sync + 'static) -> Lowered<Bool> {
    require_puzzle(b)?;
    let (is_fixed, ground) = (Reads::ITERATORS.contains(b.inherit(Reads::NOTHING)), Arc::new(ground));
    let shape = is_fixed.then(|| Shape::Fixed(ground.clone()));
    let test = b.bool(Reads::STATE, move |cx| ground(cx).holds(cx));
    shape.into_iter().for_each(|shape| b.puzzle.shapes.note(&test, shape));
    Ok(test)
}

/// Makes variables of the sites of a region, or else of all the equipment's, if the innermost call is an outermost constraint.
fn claim(b: &mut Builder, region: Option<&Region>) {
    let named = || b.regions.iter().flat_map(|region| region.parts.clone()).collect();
    let regions: Vec<Region> = region.map_or_else(named, |region| vec![region.clone()]);
    regions.iter().for_each(|region| b.adopt(region));
    b.puzzle.claims.insert(b.origin(), regions);
}

/// The sets of each family, such as `Rows`, of the regions whose names have some text in them.
fn families(b: &mut Builder, name: &str) -> Vec<Vec<Region>> {
    let named = b.regions.iter().filter(|region| region.name.contains(name));
    let (listed, of_families): (Vec<&NamedRegion>, Vec<_>) = named.partition(|region| region.families.is_empty());
    let sets = |region: &NamedRegion| -> Vec<Vec<Region>> {
        region.families.iter().map(|family| region.parts[family.parts.clone()].to_vec()).collect()
    };
    let (families, skips_some) = (of_families.into_iter().flat_map(sets).collect(), !listed.is_empty());
    if skips_some {
        b.quirk("this ignores the regions that are listed site by site", "give each of them a constraint of its own");
    }
    families
}

/// In a puzzle, `<` and its kin compare the values on two sites, and hold while either is blank.
pub fn ordered(b: &mut Builder, comparison: Comparison, left: Int, right: Int) -> Lowered<Bool> {
    let fixed = [&left, &right].map(|site| Reads::ITERATORS.contains(site.reads()));
    if left.as_constant().is_some() && right.as_constant().is_some() {
        b.quirk(
            "in a puzzle, a comparison of two constants always holds",
            "compare `(what at:...)` with `=` or `is In`",
        );
        return Ok(b.truth(true));
    }
    if fixed != [true; 2] {
        b.quirk(
            "in a puzzle, this takes both numbers for sites and compares the values on them",
            "write it with `=` or `is In`",
        );
    }
    let (slots, sites) = (Slots::new(b, None), [left.clone(), right.clone()]);
    let test =
        constraint(b, move |cx| Constraint::Ordered(comparison, [0, 1].map(|side| slots.at(sites[side].site(cx)))))?;
    match fixed {
        [true, false] => b.puzzle.shapes.note(&test, Shape::Compares(left, comparison)),
        [false, true] => b.puzzle.shapes.note(&test, Shape::Compares(right, comparison.mirrored())),
        _ => {}
    }
    Ok(test)
}

/// In a puzzle, a line is of sites with one value, which may be 0.
pub fn line(
    b: &mut Builder,
    space: Space,
    length: Int,
    direction: Direction,
    through: Int,
    exact: Option<Bool>,
) -> Bool {
    b.bool(Reads::STATE, move |cx| {
        let (site, length, is_exact) = (through.site(cx), length.eval(cx), exact.eval_or(cx, false));
        let Some(value) = value_in(cx, space.slot(site)).filter(|_| space.is_on_board(site)) else { return false };
        let run = |ray: &[Site]| {
            ray.iter().skip(1).take_while(|&&next| value_in(cx, space.slot(next)) == Some(value)).count() as i32
        };
        cx.equipment().topology.layer(space.site_type).lines(site, direction).iter().any(|line| {
            let found = 1 + run(&line.forward) + line.opposites.iter().map(|ray| run(ray)).max().unwrap_or(0);
            found == length || found > length && !is_exact
        })
    })
}

ludemes! {
    /// Whether no two sites of a puzzle's region have one value, and none has 0. Blank sites are left out.
    ///
    /// Example: `(all Different except:0)`
    #[form("all Different")]
    fn all_different(b,
        on: Option<SiteType>,
        /// Each of the equipment's if left out.
        region: Option<Region>,
        /// Values that may be repeated.
        except: Option<Exceptions>,
    ) -> Bool {
        claim(b, region.as_ref());
        let with_hubs = |region: &NamedRegion| -> Vec<(Region, Option<Site>)> {
            let hub = |index| region.families.iter().find_map(|family| family.hub_of(index));
            region.parts.iter().enumerate().map(|(index, part)| (part.clone(), hub(index))).collect()
        };
        let sets = region.map_or_else(|| b.regions.iter().flat_map(with_hubs).collect(), |region| vec![(region, None)]);
        let (slots, except) = (Slots::new(b, on), match except {
            None => Vec::new(),
            Some(Exceptions::One(value)) => vec![value],
            Some(Exceptions::Many(values)) => values,
        });
        constraint(b, move |cx| {
            let except: Vec<i32> = except.iter().map(|value| value.eval(cx)).collect();
            let different = |(set, hub): &(Region, Option<Site>)| {
                Constraint::Different { slots: slots.of(cx, set), except: except.clone(), hub: hub.map(|hub| slots.at(hub)) }
            };
            Constraint::All(sets.iter().map(different).collect())
        })
    }

    /// Whether so many sites of a puzzle's region have a value. While some are blank, fewer will do.
    ///
    /// Example: `(is Count (sites Top) of:1 2)`
    #[form("is Count")]
    fn is_count(b,
        on: Option<SiteType>,
        region: Region,
        /// 1 if left out.
        #[label("of")] value: Option<Int>,
        #[ignored("remove it")] _name: Option<String>,
        total: Int,
    ) -> Bool {
        let slots = Slots::new(b, on);
        constraint(b, move |cx| {
            Constraint::Total { slots: slots.of(cx, &region), counted: Some(value.eval_or(cx, 1)), total: total.eval(cx) }
        })
    }

    /// Whether the values in a puzzle's region add up to a total. While some are blank, less will do.
    ///
    /// Example: `(is Sum (sites Top) 10)`
    #[form("is Sum")]
    fn is_sum(b,
        /// `Cell` if left out.
        on: Option<SiteType>,
        /// If left out, each set of each family in the equipment, such as `Rows`. A total of `(hint)` is then the hint in the same place.
        region: Option<Region>,
        #[label("of")] #[ignored("use `is Count`")] _value: Option<Later<Int>>,
        /// Only the families whose names contain this.
        name: Option<String>,
        total: Int,
    ) -> Bool {
        claim(b, region.as_ref());
        let (on, takes_hints) = (on.unwrap_or(SiteType::Cell), region.is_none());
        let families = region.map_or_else(|| families(b, &name.unwrap_or_default()), |region| vec![vec![region]]);
        let (slots, hints) = (Slots::new(b, Some(on)), b.equipment().hints_on(on));
        if takes_hints && total.reads().register(HINT) && families.iter().any(|sets| sets.len() > hints.len()) {
            return Err(Diagnostic::error(Code::MissingEquipment, "there are more regions to add up than there are hints"));
        }
        constraint(b, move |cx| {
            let sum = |(index, set): (usize, &Region)| {
                let total = cx.keeping([HINT], |cx| {
                    takes_hints.then(|| cx.set(HINT, (hints.start + index) as i32));
                    total.eval(cx)
                });
                Constraint::Total { slots: slots.of(cx, set), counted: None, total }
            };
            Constraint::All(families.iter().flat_map(|sets| sets.iter().enumerate()).map(sum).collect())
        })
    }

    /// Whether no two full sets of one family, such as two rows, have the same values in the same order.
    ///
    /// Example: `(is Unique)`
    #[form("is Unique")]
    fn is_unique(b,
        /// `Cell` if left out.
        on: Option<SiteType>,
    ) -> Bool {
        claim(b, None);
        let (slots, families, origin) = (Slots::new(b, on.or(Some(SiteType::Cell))), families(b, ""), b.origin());
        constraint(b, move |cx| {
            let mut pairs = Vec::new();
            for family in &families {
                let sets: Vec<Vec<Slot>> = family.iter().map(|set| slots.of(cx, set)).collect();
                for (index, set) in sets.iter().enumerate().take_while(|(index, set)| cx.spend(index * (8 + set.len()), &origin)) {
                    pairs.extend(sets[..index].iter().map(|earlier| Constraint::Unlike([earlier.clone(), set.clone()])));
                }
            }
            Constraint::All(pairs)
        })
    }

    /// Whether a constraint holds for each site of a type, as `(from)`; or for each hint on the board's own type, with `(from)` and `(to)` as its first two sites.
    ///
    /// Example: `(forAll Hint (< (from) (to)))`
    #[form("forAll")]
    fn for_all(b, element: Element, test: Bool) -> Bool {
        require_puzzle(b)?;
        let (equipment, origin) = (b.equipment().clone(), b.origin());
        let bindings: Vec<Vec<(Register, i32)>> = match element {
            Element::Hint => {
                let bind = |index: usize| {
                    let sites = [Register::From, Register::To].into_iter().zip(equipment.hints[index].sites.iter().map(|site| site.0));
                    sites.chain([(HINT, index as i32)]).collect()
                };
                equipment.hints_on(equipment.default_type()).map(bind).collect()
            }
            Element::Cell => b.layer(Some(SiteType::Cell)).sites().map(|site| vec![(Register::From, site.0)]).collect(),
            Element::Edge => b.layer(Some(SiteType::Edge)).sites().map(|site| vec![(Register::From, site.0)]).collect(),
            Element::Vertex => b.layer(Some(SiteType::Vertex)).sites().map(|site| vec![(Register::From, site.0)]).collect(),
        };
        let settings: Eval<Vec<Iterators>> = Eval::new(move |cx| {
            let mut registers = cx.state.registers.iterators();
            let setting = |binding: &Vec<(Register, i32)>| {
                binding.iter().for_each(|&(register, value)| registers[register as usize] = value);
                registers
            };
            bindings.iter().map(setting).collect()
        });
        let (board, shape) = (b.sites(equipment.board().sites().collect()), Shape::Each(settings.clone(), test.clone()));
        claim(b, Some(&board));
        let all = b.bool(Reads::STATE, move |cx| {
            let outer = cx.state.registers.iterators();
            let holds = settings(cx).into_iter().all(|setting| {
                cx.state.registers.set_iterators(setting);
                cx.spend(1, &origin) && test.eval(cx)
            });
            cx.state.registers.set_iterators(outer);
            holds
        });
        b.puzzle.shapes.note(&all, shape);
        Ok(all)
    }
}
