//! Git itself runs the merge, once `git setup` has told it to.

use std::process::Command;

use super::{EXTENSIONS, Team};
use crate::{Folder, corpus};

/// Returns whether it succeeded.
fn git(team: &Team, arguments: &str) -> bool {
    let mut command = Command::new("git");
    command
        .args(["-c", "user.name=Designer", "-c", "user.email=designer@example.com"])
        .args(arguments.split(' '));
    command.current_dir(team.folder.path("")).output().expect("git is needed").status.success()
}

/// Commits one script's edits on each of two branches, and returns whether git merges them.
fn merges(team: &Team, ours: &str, theirs: &str) -> bool {
    team.folder.write(".gitignore", "*.rhai\n");
    assert!(git(team, "init -b main"));
    team.folder.ok("git setup");
    assert!(git(team, "add -A") && git(team, "commit -m base") && git(team, "checkout -b theirs"));
    team.script(theirs);
    assert!(git(team, "add -A") && git(team, "commit -m theirs") && git(team, "checkout main"));
    team.script(ours);
    assert!(git(team, "add -A") && git(team, "commit -m ours"));
    git(team, "merge --no-edit theirs")
}

#[test]
fn git_merges_two_changes_to_one_row() {
    for extension in EXTENSIONS {
        let team = Team::new(extension);
        assert!(
            merges(&team, "hand.set_tile(2, 1, art.tile(5));", "hand.set_tile(3, 1, art.tile(6));"),
            "{extension}"
        );
        assert_eq!(team.script("print(`${hand.tile(2, 1)} ${hand.tile(3, 1)}`);"), "Art:5 Art:6\n");
    }
}

#[test]
fn git_stops_at_a_conflict_and_leaves_a_file_that_opens() {
    let team = Team::new("tmx");
    assert!(!merges(&team, "hand.set_tile(2, 1, art.tile(5));", "hand.set_tile(2, 1, art.tile(6));"));
    assert_eq!(team.script("print(hand.tile(2, 1));"), "Art:5\n");
}

#[test]
fn level_files_follow_terrains_that_both_sides_have_added() {
    let team = Team::new("warren");
    team.script("project.file_per_level = true;");
    let adding = |name: &str, x: i32| {
        format!("project.add_terrain(\"{name}\"); level.layer(\"terrain\").set_terrain({x}, 2, \"{name}\");")
    };
    assert!(merges(&team, &adding("lava", 2), &adding("ice", 3)));
    let listing =
        "let ground = level.layer(\"terrain\"); print(`${ground.terrain(2, 2)} ${ground.terrain(3, 2)}`);";
    assert_eq!(team.script(listing), "lava ice\n");
}

#[test]
fn setting_up_keeps_the_attributes_that_there_are_and_can_be_repeated() {
    let team = Team::new("tmx");
    team.folder.write(".gitattributes", "*.png binary\r\n*.tmx merge=warren");
    assert!(git(&team, "init"));
    team.folder.ok("git setup");
    let attributes = team.folder.text(".gitattributes");
    assert!(
        attributes.starts_with("*.png binary\r\n*.tmx merge=warren\r\n*.warren merge=warren\r\n"),
        "{attributes}"
    );
    team.folder.ok("git setup");
    assert_eq!(team.folder.text(".gitattributes"), attributes);
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn an_ldtk_projects_level_files_follow_its_new_uids_once_the_merge_is_finished() {
    let folder = Folder::new();
    let samples = corpus("ldtk/samples");
    for entry in walkdir::WalkDir::new(&samples)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        let name = entry.path().strip_prefix(&samples).unwrap().to_str().unwrap();
        folder.write(
            &name.replace("SeparateLevelFiles.ldtk", "game.ldtk"),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    let team = Team { folder, extension: "ldtk", prelude: "let level = project.levels[0];" };
    assert!(!merges(&team, "level.add_entity(\"Rat\", 16, 32);", "level.add_entity(\"Bat\", 32, 32);"));
    assert_eq!(team.folder.ok("git finish game.ldtk"), "1 level file(s) changed\n");
    assert_eq!(team.script("for entity in level.entities { print(entity.kind); }"), "Rat\nBat\n");
}
