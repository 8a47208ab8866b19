//! The public API.

use nugara::{Error, Game, Loader};

use crate::program::filling;

#[test]
fn a_game_can_be_shared_between_threads() {
    let game = Game::from_text(&filling("")).unwrap();
    let finish = || {
        let mut play = game.start(0).unwrap();
        while play.ranks().is_none() {
            play.apply_nth(0).unwrap();
        }
        play.ranks()
    };
    assert_eq!(std::thread::scope(|scope| scope.spawn(finish).join().unwrap()), Some(vec![2.0, 1.0]));
}

#[test]
fn metadata_follows_the_chosen_option() {
    let text = filling("")
        + r#"(option "Size" <Size> args:{<n>} {(item "Small" <2> "")* (item "Large" <3> "")})
        (metadata (info {(description "Discs.") (id "7") (id "b") (source "A book.") (origin "Here.")
            (rules "Fill it.") (useFor "Size/Large" (rules "It is large."))}))"#;
    let game = Loader::new().option("Size/Large").load("test.lud", &text).unwrap();
    let metadata = game.metadata();
    assert_eq!(metadata.rules.as_deref(), Some("Fill it.\nIt is large."));
    assert_eq!(metadata.identifiers, ["7", "b"]);
    let others = [&metadata.description, &metadata.source, &metadata.origin].map(Option::as_deref);
    assert_eq!(others, [Some("Discs."), Some("A book."), Some("Here.")]);
    assert_eq!(Game::from_text(&text).unwrap().metadata().rules.as_deref(), Some("Fill it."));
}

#[test]
fn an_error_shows_the_line_at_fault() {
    let error = Loader::new().load("mine.lud", filling("").replace("Empty", "Emty")).unwrap_err();
    assert!(matches!(&error, Error::Rules(report) if report.message().contains("Emty")));
    assert!(error.to_string().contains("mine.lud:4:"), "{error}");
}

#[test]
fn an_illegal_move_changes_nothing() {
    let game = Game::from_text(&filling("")).unwrap();
    let mut play = game.start(0).unwrap();
    play.apply("A1").unwrap();
    assert!(matches!(play.apply("a1"), Err(Error::IllegalMove(_))));
    assert!(matches!(play.apply_nth(3), Err(Error::IllegalMove(_))));
    assert_eq!((play.mover(), play.moves().len()), (2, 3));
    assert!(play.undo() && !play.undo());
    assert_eq!((play.mover(), play.moves().len()), (1, 4));
}
