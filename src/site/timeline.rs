//! How many games are first known in each span of years. The spans shorten towards the present, where the games are.

use maud::{Markup, html};

use super::Entry;
use super::index::counted;
use crate::evidence::{Date, Year};

/// The first year of each span but the first.
const STARTS: [Year; 13] = [-2000, -1000, 1, 500, 1000, 1250, 1500, 1700, 1800, 1900, 1950, 1975, 2000];

/// By its place among the spans.
pub fn span_of(year: Year) -> usize {
    STARTS.partition_point(|&start| start <= year)
}

pub fn span_name(span: usize) -> String {
    match (span.checked_sub(1).map(|before| Date::from(STARTS[before])), STARTS.get(span)) {
        (Some(first), Some(&next)) => format!("{first} to {}", Date::from(if next == 1 { -1 } else { next - 1 })),
        (Some(first), None) => format!("{first} on"),
        (None, _) => format!("before {}", Date::from(STARTS[0])),
    }
}

/// Choosing a span filters the index.
pub fn of_all(entries: &[Entry]) -> Markup {
    let mut counts = [0; STARTS.len() + 1];
    entries.iter().filter_map(|entry| entry.year).for_each(|year| counts[span_of(year)] += 1);
    let (most, undated) = (counts.into_iter().max().unwrap_or(0), entries.len() - counts.iter().sum::<usize>());
    let first = counts.iter().position(|&games| games > 0).unwrap_or(counts.len());
    html! {
        figure {
            ol .timeline {
                @for (span, games) in counts.into_iter().enumerate().skip(first) {
                    li {
                        a href="#games" data-filter="years" data-value=(span_name(span)) { (span_name(span)) }
                        meter value=(games) max=(most) aria-hidden="true" {}
                        span { (games) }
                    }
                }
            }
            figcaption { "By the first date that is known." @if undated > 0 { " Undated: " (counted(undated)) "." } }
        }
    }
}
