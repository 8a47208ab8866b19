//! Lists every place where one bracket may have been lost, for a later stage that knows the ludemes to choose from.

use tiny_sort::stable::sort_by_key;

use super::{EDITS_MADE, Edit, Mark, Role, UNPAIRED_COST, bracket_of, describe, edited, marks, read, tries};
use crate::diagnostic::Diagnostic;
use crate::syntax::Tree;

/// The single edits that would pair every bracket, each as an error with its fix. The indentation cannot choose
/// within a group, and prefers the earlier groups.
pub fn rival_repairs(tree: &Tree) -> Vec<Vec<Diagnostic>> {
    let marks = marks(tree, &tree.nodes);
    let reading = read(&marks);
    let tries = tries(&marks);
    let cost = |edit: Edit| read(&edited(&marks, edit)).cost(edit).0;
    let proposed = reading.proposals.into_iter().take(tries).chain(reading.fallback);
    let mut proposed: Vec<_> = proposed.map(|edit| (cost(edit), edit)).filter(|it| it.0 < UNPAIRED_COST).collect();
    sort_by_key(&mut proposed, |&(cost, _)| cost);

    let mut edits = Vec::new();
    for edit in proposed.into_iter().flat_map(|(_, edit)| sooner(&marks, edit)).take(EDITS_MADE * tries) {
        if edits.len() < tries && !edits.contains(&edit) {
            edits.push(edit);
        }
    }
    let mut edits: Vec<_> = edits.into_iter().map(|edit| (cost(edit), edit)).collect();
    edits.retain(|&(cost, _)| cost < UNPAIRED_COST);
    sort_by_key(&mut edits, |&(cost, _)| cost);
    let errors = |group: &[(usize, Edit)]| {
        group.iter().map(|&(_, edit)| describe(tree, &marks, edit)).filter(|error| error.fix.is_some()).collect()
    };
    edits.chunk_by(|left, right| left.0 == right.0).map(errors).collect()
}

/// The edit, then the same edit at each earlier place in the call that it ends, from the last to the first.
fn sooner(marks: &[Mark], edit: Edit) -> Vec<Edit> {
    let (start, end) = match edit {
        Edit::Close { at, opener } => (opener, at),
        Edit::Remove(at) => (marks[..=at].iter().rposition(|mark| mark.starts_line).unwrap_or(0), at),
        Edit::Open(_) | Edit::Replace { .. } => return vec![edit],
    };
    let (mut edits, mut open) = (Vec::new(), Vec::new());
    for at in start..end {
        match marks[at].role {
            Role::Open(_) => open.push(at),
            Role::Close(_) => _ = open.pop(),
            Role::Head | Role::Label | Role::Leaf => {}
        }
        // Within a run of like closers, every place gives the same text.
        let next = marks.get(at + 1).map(|next| next.role);
        let ends_run = |bracket| at + 1 < end && next != Some(Role::Close(bracket));
        match (edit, marks[at].role, open.last()) {
            (Edit::Remove(_), Role::Close(bracket), _) if next != Some(marks[at].role) => {
                edits.extend((marks[end].role == Role::Close(bracket)).then_some(Edit::Remove(at)));
            }
            (Edit::Close { .. }, Role::Head | Role::Leaf | Role::Close(_), Some(&opener)) => {
                edits.extend(ends_run(bracket_of(marks[opener])).then_some(Edit::Close { at: at + 1, opener }));
            }
            _ => {}
        }
    }
    edits.push(edit);
    edits.reverse();
    edits
}
