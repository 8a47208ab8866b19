//! The choices of options that a description is checked under.

use crate::diagnostic::Diagnostic;
use crate::expand::Selection;
use crate::game::Reading;
use crate::source::Span;

pub struct Variant {
    pub selection: Selection,
    /// The item or ruleset that sets it apart from the first variant.
    pub span: Option<Span>,
}

impl Variant {
    pub fn is_first(&self) -> bool {
        self.span.is_none()
    }

    /// As in `the option "Size/Large"`.
    pub fn name(&self) -> String {
        match &self.selection.ruleset {
            Some(ruleset) => format!("the ruleset \"{ruleset}\""),
            None => format!("the option \"{}\"", self.selection.options.join("\", \"")),
        }
    }
}

/// What was asked for. If that is nothing: the defaults, each other item among the defaults, and each ruleset.
pub fn all(reading: &Reading, asked: &Selection) -> Vec<Variant> {
    let mut variants = vec![Variant { selection: asked.clone(), span: None }];
    if *asked != Selection::default() || reading.diagnostics.iter().any(Diagnostic::is_error) {
        return variants;
    }
    for category in reading.description.categories() {
        let others = category.items.iter().enumerate().filter(|&(index, _)| index != category.default);
        variants.extend(others.map(|(_, item)| Variant {
            selection: Selection { options: vec![item.path.to_string()], ruleset: None },
            span: Some(item.span),
        }));
    }
    let rulesets = reading.description.rulesets().iter().filter(|ruleset| !ruleset.options.is_empty());
    variants.extend(rulesets.map(|ruleset| Variant {
        selection: Selection { options: Vec::new(), ruleset: Some(ruleset.name.clone()) },
        span: Some(ruleset.span),
    }));
    variants
}
