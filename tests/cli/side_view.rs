//! Tests of `--side-view` and `--player`, and of what `check` and the bot make of platformers.

use serde_json::Value;

use crate::{Folder, corpus, list};

/// A wall of four cells, which the usual player cannot jump.
const WALL: &str = "..........\n..........\n.....#....\n.....#....\n.....#....\n@....#...>\n##########\n";

fn problems(folder: &Folder, arguments: &str) -> Vec<Value> {
    let report: Value = serde_json::from_str(&folder.run(&format!("check --json {arguments}")).out).unwrap();
    list(&report["files"][0]["problems"]).to_vec()
}

#[test]
fn check_and_the_bot_agree_on_what_a_player_can_jump() {
    let folder = Folder::new();
    folder.write("a.txt", WALL);
    let found = problems(&folder, "a.txt --side-view");
    assert_eq!(found.len(), 1);
    assert_eq!(found[0]["kind"], "exit-unreachable");
    assert_eq!([&found[0]["x"], &found[0]["y"]], [4, 5]);
    folder.refused("play a.txt --side-view --bot", &["a.txt", "stuck at (4, 5)"]);

    for player in ["jump=4", "air_jumps=1", "wall_jump=true"] {
        assert!(folder.ok(&format!("check a.txt --side-view --player {player}")).contains("no problems"));
        let played =
            folder.ok(&format!("play a.txt --side-view --player {player} --bot --json --record a.replay"));
        assert_eq!(folder.ok("play a.replay --replay --json"), played);
    }
}

#[test]
fn convert_keeps_the_view_the_player_and_every_character() {
    let folder = Folder::new();
    let terrain = "..==.|....\n@/#\\.|.^.>\n##########\n";
    folder.write("a.txt", terrain);
    folder.ok("convert a.txt --side-view --player speed=10 --player run_up=0 -o a.warren");
    assert_eq!(folder.json("a.warren")["levels"][0]["side_view"], true);
    assert!(folder.ok("play a.warren --input right:6").contains("at 1.50"));
    folder.ok("convert a.txt --rules keep -o above.warren");
    for project in ["a.warren", "above.warren"] {
        folder.ok(&format!("convert {project} -o b.txt"));
        assert_eq!(folder.text("b.txt"), terrain);
    }
}

#[test]
fn a_mistake_in_the_options_is_named() {
    let folder = Folder::new();
    folder.write("a.txt", WALL);
    folder.refused("play a.txt --bot --player jmup=4", &["a.txt", "jmup", "jump_time"]);
    for value in ["high", "-1", "NaN", "inf", ""] {
        folder.refused(&format!("convert a.txt --player jump={value} -o a.warren"), &["jump", "number"]);
    }
    assert_eq!(folder.run("check a.txt --player jump").status, 2);
    folder.ok("generate --grid hexagonal -o hex.warren");
    folder.refused("play hex.warren --bot --side-view", &["hex.warren", "orthogonal"]);
}

#[test]
fn a_missing_key_is_named_and_a_way_that_the_bot_does_not_survive_is_not_called_proven() {
    let folder = Folder::new();
    folder.write("door.txt", "@.A.>\n#####");
    let kinds: Vec<_> =
        problems(&folder, "door.txt --side-view").iter().map(|problem| problem["kind"].clone()).collect();
    assert_eq!(kinds, ["exit-unreachable", "no-key"]);

    folder.write("guard.txt", "@....m....>\n###########");
    folder.ok("convert guard.txt --side-view --player health=1 -o guard.warren");
    folder.edit_json("guard.warren", |project| {
        let player =
            project["kinds"].as_array_mut().unwrap().iter_mut().find(|kind| kind["name"] == "player");
        player.unwrap()["components"].as_array_mut().unwrap().retain(|component| component != "Attack");
    });
    let found = problems(&folder, "guard.warren");
    assert_eq!([&found[0]["kind"], &found[0]["severity"]], ["undecided", "warning"]);
}

#[test]
fn a_side_view_run_of_the_first_version_ends_where_it_did() {
    let folder = Folder::new();
    folder.write("a.replay", include_str!("../fixtures/runs/v1-side-view.replay"));
    let played = folder.ok("play a.replay --replay --json --record b.replay");
    assert!(played.contains(r#""player":{"x":9.7,"y":3.636}"#), "{played}");
    assert_eq!(folder.ok("play b.replay --replay --json"), played);
}

#[test]
fn the_gadgets_example_is_won_by_pulling_its_lever_and_riding_its_raft() {
    let folder = Folder::new();
    folder.write("a.warren", include_str!("../../presets/examples/Gadgets.warren"));
    let found = problems(&folder, "a.warren");
    assert!(found.iter().all(|problem| problem["severity"] == "warning"));
    assert!(found.iter().any(|problem| problem["kind"] == "scripts-not-followed"));

    folder.write("a.replay", include_str!("../fixtures/runs/v2.replay"));
    let input = folder.json("a.replay")["input"].as_str().unwrap().to_owned();
    for command in [format!("play a.warren --input {input}"), "play a.replay --replay".into()] {
        let end: Value = serde_json::from_str(&folder.ok(&format!("{command} --json"))).unwrap();
        assert_eq!(end["outcome"], "won");
        assert!(list(&end["script_errors"]).is_empty() && !list(&end["text"]).is_empty());
    }
    let without_lever = input.replace("space", "none");
    assert!(folder.ok(&format!("play a.warren --input {without_lever}")).starts_with("running"));
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn the_bot_wins_the_classic_levels() {
    let folder = Folder::new();
    let levels: Vec<_> = std::fs::read_dir(corpus("vglc/side-view")).unwrap().collect();
    assert!(!levels.is_empty());
    for level in levels {
        folder.write("a.txt", std::fs::read(level.unwrap().path()).unwrap());
        folder.ok("play a.txt --side-view --player jump=4.5 --player speed=10 --bot");
        assert!(
            folder.ok("check a.txt --side-view --player jump=4.5 --player speed=10").contains("no problems")
        );
        folder.refused("check a.txt --side-view --player jump=0.5", &["cannot be reached"]);
    }
}
