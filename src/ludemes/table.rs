//! The one table of every declared form.

use std::sync::LazyLock;

use super::declare::{Arg, Later, Ludeme};
use crate::bind::Index;
use crate::diagnostic::Diagnostic;
use crate::expand::{Selection, Term};
use crate::source::Sources;

/// Each file's `LUDEMES`, one to a line. Where two forms fit the same call, the earlier wins.
#[rustfmt::skip]
static FILES: &[&[Ludeme]] = &[
    super::graph::generators::LUDEMES,
    super::graph::numbers::LUDEMES,
    super::graph::operators::LUDEMES,
    super::kinds::LUDEMES,
    super::roles::LUDEMES,
    super::clauses::LUDEMES,
    super::directions::LUDEMES,

    // Numbers
    super::ints::arithmetic::LUDEMES,
    super::ints::board::LUDEMES,
    super::ints::census::LUDEMES,
    super::ints::contents::LUDEMES,
    super::ints::counts::LUDEMES,
    super::ints::lookups::LUDEMES,
    super::ints::registers::LUDEMES,
    super::ints::standing::LUDEMES,
    super::ints::tracks::LUDEMES,
    super::floats::LUDEMES,
    super::arrays::LUDEMES,

    // Conditions
    super::bools::geometry::LUDEMES,
    super::bools::logic::LUDEMES,
    super::bools::players::LUDEMES,
    super::bools::progress::LUDEMES,
    super::bools::sites::LUDEMES,
    super::bools::tiles::LUDEMES,
    super::puzzles::constraints::LUDEMES,

    // Regions
    super::regions::areas::LUDEMES,
    super::regions::contents::LUDEMES,
    super::regions::history::LUDEMES,
    super::regions::nearby::LUDEMES,
    super::regions::named::LUDEMES,
    super::regions::algebra::LUDEMES,
    super::regions::rays::LUDEMES,

    // Groups, lines and graphs
    super::groups::connection::LUDEMES,
    super::groups::enclose::LUDEMES,
    super::groups::loops::LUDEMES,
    super::groups::partition::LUDEMES,
    super::groups::paths::LUDEMES,
    super::groups::patterns::LUDEMES,
    super::groups::pyramids::LUDEMES,
    super::groups::single::LUDEMES,
    super::groups::steps::LUDEMES,
    super::groups::tiles::LUDEMES,
    super::groups::trees::LUDEMES,

    // Moves
    super::moves::combine::LUDEMES,
    super::moves::foresight::LUDEMES,
    super::moves::maxima::LUDEMES,
    super::moves::loops::LUDEMES,
    super::moves::dice::LUDEMES,
    super::moves::place::LUDEMES,
    super::moves::transfer::LUDEMES,
    super::moves::step::LUDEMES,
    super::moves::hop::LUDEMES,
    super::moves::slide::LUDEMES,
    super::moves::sow::LUDEMES,
    super::moves::capture::LUDEMES,
    super::moves::queries::LUDEMES,

    // Effects
    super::effects::players::LUDEMES,
    super::effects::memory::LUDEMES,
    super::effects::sites::LUDEMES,
    super::effects::talk::LUDEMES,
    super::effects::hidden::LUDEMES,
    super::effects::captures::LUDEMES,
    super::effects::shoves::LUDEMES,
    super::effects::choices::LUDEMES,
    super::effects::dealing::LUDEMES,
    super::effects::meta::LUDEMES,

    // Equipment and set-up
    super::game::LUDEMES,
    super::equipment::LUDEMES,
    super::equipment::boards::LUDEMES,
    super::equipment::tracks::LUDEMES,
    super::equipment::containers::LUDEMES,
    super::equipment::pieces::LUDEMES,
    super::equipment::maps::LUDEMES,
    super::equipment::regions::LUDEMES,
    super::start::LUDEMES,
    super::start::place::LUDEMES,
    super::start::set::LUDEMES,

    // Rules
    super::rules::LUDEMES,
    super::end::LUDEMES,
    super::lines::LUDEMES,

    // Genres
    super::modes::LUDEMES,
    super::matches::LUDEMES,
    super::puzzles::LUDEMES,
];

pub fn forms() -> impl Iterator<Item = &'static Ludeme> {
    FILES.iter().copied().flatten()
}

pub fn index() -> &'static Index {
    static INDEX: LazyLock<Index> = LazyLock::new(|| Index::new(forms()));
    &INDEX
}

/// Checks a whole term as a `T`. Without a result, there is an error among the diagnostics of this or an earlier stage.
pub fn bind<T: Arg>(term: &Term, diagnostics: &mut Vec<Diagnostic>) -> Option<Later<T>> {
    crate::bind::bind(index(), term, T::TYPE, diagnostics).map(Later::new)
}

/// Sharpens the errors in a description by trying edits on its text.
pub fn rehearse(sources: &Sources, selection: &Selection, diagnostics: &mut Vec<Diagnostic>) {
    crate::bind::rehearse(index(), super::game::Game::TYPE, sources, selection, diagnostics);
}

#[cfg(test)]
mod tests {
    use super::index;
    use crate::bind::{MAX_SLOTS, Type};

    /// Whether the type's conversions come to an end. Were they to lead back to it, so would the binder.
    fn conversions_end(ty: Type, steps: usize) -> bool {
        ty.alternatives(None).iter().all(|alternative| match alternative.ty {
            Type::Kind(kind) => steps > 0 && kind().conversions.iter().all(|from| conversions_end(*from, steps - 1)),
            _ => true,
        })
    }

    #[test]
    fn every_form_can_be_bound() {
        for signature in index().signatures() {
            let (spelling, slots) = (signature.spelling, signature.form.slots);
            assert!(slots.len() <= MAX_SLOTS, "{spelling}");
            assert!(conversions_end(Type::Kind(signature.form.returns), 8), "{spelling}");
            assert!(!signature.head.starts_with(char::is_uppercase), "{spelling}");
            assert!(signature.keywords().all(|keyword| keyword.starts_with(char::is_uppercase)), "{spelling}");
            assert!(signature.labels().all(|label| label.chars().all(char::is_alphanumeric)), "{spelling}");
        }
    }
}
