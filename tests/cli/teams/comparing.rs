//! What `diff` says and draws.

use serde_json::{Value, json};

use super::{EXTENSIONS, Team};

const EDITS: &str = r#"
    hand.set_tile(2, 1, art.tile(5));
    let old = thing(level, "old1");
    old["hp"] = 7;
    thing(level, "old2").remove();
"#;

#[test]
fn changes_are_told_in_words_as_json_and_as_a_picture() {
    for extension in EXTENSIONS {
        let team = Team::new(extension);
        let command = format!("diff base.{extension} game.{extension}");
        assert_eq!(team.folder.ok(&command), "");
        team.script(EDITS);
        let run = team.folder.run(&format!("{command} -o changes.png"));
        assert_eq!((run.status, run.out.lines().count()), (1, 3), "{}{}", run.out, run.errors);
        for words in ["layer \"Hand\", at (2, 1)", "from 1 to 7", "removed"] {
            assert!(run.out.contains(words), "{}", run.out);
        }
        let picture = team.folder.image("changes.png");
        assert!(picture.width() >= 2 * 8 * 16);
        assert!(
            picture.pixels().any(|pixel| pixel.0[..3] == [240, 106, 106]),
            "a removal is outlined in red"
        );

        let listed: Value = serde_json::from_str(&team.folder.run(&format!("{command} --json")).out).unwrap();
        let painted =
            crate::list(&listed["changes"]).iter().find(|change| change["layer"] == "Hand").unwrap();
        assert_eq!((&painted["change"], &painted["cells"]), (&json!("added"), &json!([[2, 1]])));
    }
}

#[test]
fn a_resize_is_one_change_and_not_one_for_each_cell_that_it_moves() {
    for extension in EXTENSIONS {
        let team = Team::new(extension);
        team.script("level.crop(#{ x: -2, y: -1, width: 10, height: 7 });");
        let said = team.folder.run(&format!("diff base.{extension} game.{extension}")).out;
        assert!(said.contains("resized from 8×6 to 10×7, which moved its cells by (2, 1)"), "{said}");
        assert!(!said.contains("Hand") && !said.contains("Things") && !said.contains("width"), "{said}");
    }
}

#[test]
fn trouble_has_the_status_two() {
    let team = Team::new("tmx");
    let run = team.folder.run("diff base.tmx absent.tmx");
    assert_eq!(run.status, 2);
    assert!(run.errors.contains("absent.tmx"), "{}", run.errors);
}
