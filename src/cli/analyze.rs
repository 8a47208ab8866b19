//! `nugara analyze`

use clap::Args;

use super::args::{GameArgs, load};
use super::study::{Study, StudyArgs, Subject, nothing_finished};
use super::{Outcome, output};
use crate::study::report::{html, text};

/// Measure a game's balance, length, endings and reward for skill
#[derive(Args)]
pub struct Analyze {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    study: StudyArgs,
}

impl Analyze {
    pub fn run(self) -> Outcome {
        let loaded = self.game.loading.loader().and_then(|loader| load(&self.study.limited(loader), &self.game.path));
        let game = self.study.telling(None, loaded)?;
        let mut study = Study::begin(self.study, &[&game])?;
        let subject = Subject { game: &game, variant: None, stage: "" };
        let mut analysis = study.analyze(subject, |_| ())?.ok_or_else(nothing_finished)?;
        // The trial of skill takes longest, so the rest is printed first. A closed pipe must not lose the files.
        let prints_text = study.prints_text;
        let print = |text: String| if prints_text && !text.is_empty() { output::line(text) } else { Ok(()) };
        let printed = print(text::analysis(&analysis));
        analysis.skill_games_planned = study.skill_games(&analysis);
        analysis.skill = study.try_skill(subject, analysis.skill_games_planned, |_| ())?;
        let printed = printed.and_then(|()| print(text::skill(&analysis)));
        study.finish(&analysis, || html::analysis(&game, &analysis)).and(printed)
    }
}
