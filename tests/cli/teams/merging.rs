//! What `merge` writes and says in particular cases.

use super::{EXTENSIONS, Team};
use crate::Folder;

#[test]
fn a_clean_merge_gives_the_bytes_that_making_both_edits_gives() {
    let ours = "hand.set_tile(2, 1, art.tile(5));";
    let theirs = "hand.set_tile(3, 1, art.tile(6)); let old = thing(level, \"old1\"); old[\"hp\"] = 7;";
    for extension in EXTENSIONS {
        let team = Team::new(extension);
        let base = team.file("base");
        team.folder.write(
            &base,
            team.folder.text(&base).replace('\n', if extension == "warren" { "\n" } else { "\r\n" }),
        );
        team.branch("both", &format!("{ours}{theirs}"));
        let run = team.merge_edits(ours, theirs);
        assert_eq!((run.status, run.errors.as_str()), (0, ""));
        assert_eq!(team.folder.text(&team.file("game")), team.folder.text(&team.file("both")));
    }
}

#[test]
fn a_conflict_keeps_our_side_and_is_named_with_its_place() {
    for extension in EXTENSIONS {
        let team = Team::new(extension);
        let theirs = "hand.set_tile(2, 1, art.tile(6)); hand.set_tile(5, 4, art.tile(7));";
        let run = team.merge_edits("hand.set_tile(2, 1, art.tile(5));", theirs);
        assert_eq!((run.status, run.errors.lines().count()), (1, 1), "{}", run.errors);
        assert!(
            ["level \"", "layer \"Hand\"", "at (2, 1)"].iter().all(|words| run.errors.contains(words)),
            "{}",
            run.errors
        );
        assert_eq!(team.script("print(`${hand.tile(2, 1)} ${hand.tile(5, 4)}`);"), "Art:5 Art:7\n");
    }
}

#[test]
fn cropping_away_what_the_other_side_painted_is_a_conflict() {
    for extension in EXTENSIONS {
        let run =
            Team::new(extension).merge_edits("level.resize(5, 6);", "hand.set_tile(6, 1, art.tile(6));");
        assert_eq!(run.status, 1, "{extension}");
        assert!(run.errors.contains("at (6, 1): we cropped away"), "{}", run.errors);
    }
}

#[test]
fn tiles_that_rules_place_in_ldtk_follow_the_merged_terrain() {
    let [ours, theirs] = [3, 4].map(|x| format!("level.layer(\"terrain\").set_terrain({x}, 2, ());"));
    let team = Team::new("ldtk");
    team.branch("both", &format!("{ours}{theirs}"));
    assert_eq!(team.merge_edits(&ours, &theirs).status, 0);
    assert_eq!(team.folder.json("game.ldtk"), team.folder.json("both.ldtk"));
    assert_ne!(team.folder.json("game.ldtk")["levels"], team.folder.json("ours.ldtk")["levels"]);
}

#[test]
fn a_side_that_cannot_be_read_leaves_ours_as_it_was() {
    for extension in EXTENSIONS {
        let team = Team::new(extension);
        team.branch("ours", "hand.set_tile(2, 1, art.tile(5));");
        let [base, ours, theirs] = ["base", "ours", "theirs"].map(|stem| team.file(stem));
        team.folder.write(&theirs, &team.folder.bytes(&base)[..200]);
        let before = team.folder.bytes(&ours);
        team.folder.refused(&format!("merge {base} {ours} {theirs}"), &[&theirs]);
        assert_eq!(team.folder.bytes(&ours), before);
    }
}

#[test]
fn a_new_reference_to_what_the_other_side_removed_is_a_conflict() {
    for extension in EXTENSIONS {
        let theirs = "let old = thing(level, \"old0\"); old[\"link\"] = thing(level, \"old1\");";
        let run = Team::new(extension).merge_edits("thing(level, \"old1\").remove();", theirs);
        assert_eq!(run.status, 1, "{extension}");
        assert!(run.errors.contains("which the other refers to"), "{}", run.errors);
    }
}

#[test]
fn the_tiles_of_a_tileset_file_merge_by_their_ids() {
    let folder = Folder::new();
    let tile = |id: u32| format!(" <tile id=\"{id}\" type=\"rock\"/>\n");
    let tileset = |tiles: &[u32]| {
        let head = r#"<tileset name="art" tilewidth="16" tileheight="16" tilecount="16" columns="4">"#;
        let tiles: String = tiles.iter().copied().map(tile).collect();
        format!("{head}\n <image source=\"art.png\" width=\"64\" height=\"64\"/>\n{tiles}</tileset>\n")
    };
    for (name, tiles) in [("base", &[1][..]), ("ours", &[1, 2]), ("theirs", &[3])] {
        folder.write(name, tileset(tiles));
    }
    folder.ok("merge base ours theirs --name art.tsx");
    assert_eq!(folder.text("ours"), tileset(&[2, 3]));
}
