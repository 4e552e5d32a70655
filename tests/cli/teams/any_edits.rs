//! After random pairs of edits, each side's change is in the merged file or is named as a conflict.
//!
//! Scripts make the edits and list what each file holds, so the check shares no code with the merge.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::Team;

/// Each line is `subject|aspect|value`. Cells count as in the base, which a resize grows equally on all sides.
const LIST_FACTS: &str = r#"
    let shift = (level.width - 8) / 2;
    for y in 0..level.height {
        for x in 0..level.width {
            let tile = hand.tile(x, y);
            if tile != () { print(`Hand ${x - shift},${y - shift}|tile|${tile}`); }
            if has_terrain {
                let terrain = level.layer(terrain_layer).terrain(x, y);
                if terrain != () { print(`${terrain_layer} ${x - shift},${y - shift}|terrain|${terrain}`); }
            }
        }
    }
    for entity in things.entities {
        let subject = `Things ${entity["tag"]}`;
        print(`${subject}|hp|${entity["hp"]}`);
        print(`${subject}|x|${entity.x - 16 * shift}`);
        print(`${subject}|count|${count_of(things, entity["tag"])}`);
        if entity["link"] != () { print(`${subject}|link|${entity["link"]["tag"]}`); }
    }
    for layer in level.layers {
        print(`${layer.name} layer|opacity|${layer.opacity}`);
    }
    fn count_of(things, tag) {
        let count = 0;
        for entity in things.entities { if entity["tag"] == tag { count += 1; } }
        count
    }
"#;

type Facts = BTreeMap<(String, String), String>;

/// A Tiled map holds no terrain.
fn terrain_layer(team: &Team) -> Option<&'static str> {
    ["warren", "ldtk"].contains(&team.extension).then_some("terrain")
}

fn facts(team: &Team) -> Facts {
    let layer = terrain_layer(team);
    let script = format!(
        "let has_terrain = {}; let terrain_layer = {:?};{LIST_FACTS}",
        layer.is_some(),
        layer.unwrap_or("")
    );
    let fact = |line: &str| {
        let parts: Vec<_> = line.split('|').map(String::from).collect();
        ((parts[0].clone(), parts[1].clone()), parts[2].clone())
    };
    team.script(&script).lines().map(fact).collect()
}

/// A script of a few random edits. What a side adds has the side's name in its own.
fn random_edits(team: &Team, side: &str, may_resize: bool, dice: &mut Pcg32) -> String {
    let mut script = String::new();
    for step in 0..dice.random_range(1..6) {
        let name = format!("{side}{step}");
        let [x, y, number] = [1..4, 1..3, 3..7].map(|range| dice.random_range(range));
        let old = format!("let old = thing(level, \"old{}\"); if old != ()", dice.random_range(0..2));
        let edit = match (dice.random_range(0..11), terrain_layer(team)) {
            (0, _) => format!("hand.set_tile({x}, {y}, art.tile({number}));"),
            (1, _) => format!("hand.set_tile({x}, {y}, art.tile({number}).flipped_x());"),
            // An LDtk layer has one tileset.
            (2, _) if team.extension == "ldtk" => format!(
                "let added = project.add_tileset(\"Art{name}\", \"{side}.png\", 16, 16); level.add_layer(\"Layer{name}\").set_tile({x}, {y}, added.tile(1));"
            ),
            (2, _) => format!(
                "hand.set_tile({x}, {y}, project.add_tileset(\"Art{name}\", \"{side}.png\", 16, 16).tile({number}));"
            ),
            (3, _) => format!("{old} {{ old[\"hp\"] = {number}; }}"),
            (4, _) => format!("{old} {{ old.x = 16 * {number}; }}"),
            (5, _) => format!("{old} {{ old.remove(); }}"),
            (6, _) => format!(
                "let first = things.add_entity(\"Thing\", 32, 32); first[\"tag\"] = \"{name}a\";
                 let second = things.add_entity(\"Thing\", 48, 32); second[\"tag\"] = \"{name}b\";
                 second[\"link\"] = first; let last = thing(level, \"old2\"); last[\"link\"] = second;"
            ),
            (7, _) => format!("hand.opacity = 0.{number};"),
            (8, Some(layer)) => format!("level.layer(\"{layer}\").set_terrain({x}, {y}, \"hallway\");"),
            (9, Some(layer)) => format!(
                "project.add_terrain(\"t{name}\", \"{layer}\"); level.layer(\"{layer}\").set_terrain({x}, {y}, \"t{name}\");"
            ),
            _ => format!("level.add_layer(\"Extra{name}\");"),
        };
        writeln!(script, "{edit}").unwrap();
    }
    if may_resize && dice.random_bool(0.4) {
        script.push_str("level.crop(#{ x: -2, y: -2, width: 12, height: 10 });");
    }
    script
}

/// Returns whether anything conflicted.
fn assert_nothing_is_dropped(team: &Team, base: &Facts, seed: u64) -> bool {
    let mut dice = Pcg32::seed_from_u64(seed);
    let mut scripts = Vec::new();
    let [ours, theirs] = [("ours", 0), ("theirs", 1)].map(|(side, parity)| {
        scripts.push(random_edits(team, side, seed % 2 == parity, &mut dice));
        team.branch(side, &scripts[scripts.len() - 1]);
        facts(team)
    });
    let run = team.merge();
    let merged = facts(team);
    let case =
        format!(".{}, seed {seed}:\n{}\n{}", team.extension, scripts.join("\n-- and --\n"), run.errors);

    let keys: BTreeSet<_> = [base, &ours, &theirs, &merged].into_iter().flat_map(Facts::keys).collect();
    let is_there = |facts: &Facts, subject: &str| facts.keys().any(|(own, _)| own == subject);
    let is_contested = |key: &(String, String)| {
        let [old, our, their] = [base, &ours, &theirs].map(|facts| facts.get(key));
        let is_thing = key.0.starts_with("Things old");
        let is_removed_and_changed = |remover, changed: Option<&String>| {
            is_thing && !is_there(remover, &key.0) && changed.is_some() && changed != old
        };
        (our != old && their != old && our != their)
            || is_removed_and_changed(&ours, their)
            || is_removed_and_changed(&theirs, our)
    };
    let contested: BTreeSet<_> = keys.iter().filter(|key| is_contested(key)).map(|key| &key.0).collect();
    for &key in &keys {
        let [old, our, their, result] = [base, &ours, &theirs, &merged].map(|facts| facts.get(key));
        let is_removal = !is_there(&ours, &key.0) || !is_there(&theirs, &key.0);
        let expected = if our == old && !(is_removal && contested.contains(&key.0)) { their } else { our };
        assert_eq!(result, expected, "{key:?} in {case}");
    }
    for subject in &contested {
        let (layer, _) = subject.split_once(' ').unwrap();
        assert!(run.errors.contains(&format!("\"{layer}\"")), "{subject} is not named in {case}");
    }
    assert_eq!(run.status, i32::from(!contested.is_empty()), "{case}");
    !contested.is_empty()
}

fn assert_random_pairs_merge(extension: &'static str) {
    let team = Team::new(extension);
    let base = facts(&team);
    let count = std::env::var("PROPTEST_CASES").map_or(24, |cases| cases.parse().unwrap());
    let outcomes: BTreeSet<_> =
        (0..count).map(|seed| assert_nothing_is_dropped(&team, &base, seed)).collect();
    assert_eq!(outcomes.len(), 2, "there must be clean merges and conflicts");
}

#[test]
fn in_a_warren_project() {
    assert_random_pairs_merge("warren");
}

#[test]
fn in_a_tmx_map() {
    assert_random_pairs_merge("tmx");
}

#[test]
fn in_a_tmj_map() {
    assert_random_pairs_merge("tmj");
}

#[test]
fn in_an_ldtk_project() {
    assert_random_pairs_merge("ldtk");
}
