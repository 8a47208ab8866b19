//! `why`, in random positions of a folder of descriptions. `NUGARA_LIBRARY` names another than ours.

use std::fs;

use super::Debugger;
use crate::board::Relation;
use crate::game::{Loader, Play, library};
use crate::state::Chance;

/// A legal move, and an illegal one that ends on a site next to it.
fn near_miss(play: &Play<'_>, picks: &mut Chance) -> Option<(usize, String)> {
    let index = picks.pick(play.choices().len());
    let (choice, names) = (&play.choices()[index], play.game().site_names());
    let (head, layer) = (choice.head, play.cx().equipment().topology.layer(choice.head.to_type));
    let stem =
        choice.text.split([':', '=']).next()?.rsplit('@').next()?.strip_suffix(&*names.get(head.to_type, head.to))?;
    let beside = layer.contains(head.to).then(|| layer.related(head.to, Relation::Adjacent))?.iter();
    let texts =
        beside.filter(|&&site| site != head.from).map(|&site| format!("{stem}{}", names.get(head.to_type, site)));
    let illegal: Vec<String> = texts.filter(|text| play.fitting(text).is_empty()).collect();
    (!illegal.is_empty()).then(|| (index, illegal[picks.pick(illegal.len())].clone()))
}

#[test]
fn a_library_has_a_failing_condition_or_region_behind_a_near_miss() {
    let files = library::files();
    let (wanted, mut picks) = (if files.len() > 100 { 200 } else { 40 }, Chance::seeded(14));
    let (mut asked, mut vague) = (0, Vec::new());
    while asked < wanted {
        let file = &files[picks.pick(files.len())];
        let Ok(game) = Loader::new().load(&file.display().to_string(), fs::read(file).unwrap()) else { continue };
        let mut play = game.start(asked).unwrap();
        for _ in 0..picks.pick(40) {
            if play.apply_nth(picks.pick(play.choices().len())).is_err() || play.ranks().is_some() {
                play.undo();
            }
        }
        let Some((legal, illegal)) = near_miss(&play, &mut picks) else { continue };
        let debugger = Debugger::new(play.game()).unwrap();
        let offered = debugger.why(&play, &play.choices()[legal].text).unwrap();
        assert_eq!((offered.is_legal, offered.reasons.is_empty()), (Some(true), false), "{}", file.display());
        let refused = debugger.why(&play, &illegal).unwrap();
        assert_eq!(refused.is_legal, Some(false));
        let first = refused.reasons.first().map_or("", |reason| reason.text());
        let is_vague = ["another kind", "no rule makes", "from one site to another", "` offers "]
            .iter()
            .any(|words| first.contains(words));
        vague.extend((first.is_empty() || is_vague).then(|| format!("{} {illegal}: {first}", file.display())));
        println!("{} {illegal}: {first}", game.name());
        // The rules as they are written must do what the game does.
        let rehearsal = debugger.rehearse(&play, legal, &play.cx().chance).unwrap();
        play.apply_nth(legal).unwrap();
        assert!(rehearsal.after.state.pieces == play.cx().state.pieces, "{}", file.display());
        asked += 1;
    }
    println!("{} of {asked} have no failing condition or region", vague.len());
    assert!(10 * vague.len() as u64 <= asked, "{vague:#?}");
}
