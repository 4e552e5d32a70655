//! Random edits, saved in place, read back equal and change nothing else.

use std::path::Path;
use std::process::Command;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use super::derived::faults;
use super::json::{differences, levels};
use super::random::{self, Sheets};
use super::random_definitions::OF_DEFINITIONS;
use super::random_edits::{Maker, OF_LEVELS, Sample};
use super::summary::summary;
use super::workspace::{Files, Workspace, game};
use crate::formats::ldtk::layout::Layout;
use crate::formats::ldtk::metadata::Metadata;

/// What one level's edit may change in others.
const ACROSS_LEVELS: [&str; 3] = ["__neighbours", "__value", "realEditorValues"];

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// The file has every member, laid out as LDtk does it.
    Ldtk,
    /// The file leaves members out, so an edit that needs one adds it for good.
    Sparse,
}

/// The files without their counter of uids, which only grows.
fn without_counter(mut files: Files) -> Files {
    for bytes in files.values_mut() {
        if let Some((head, tail)) =
            str::from_utf8(bytes).ok().and_then(|text| text.split_once("\"nextUid\":"))
        {
            *bytes = [head, tail.trim_start_matches(|letter: char| letter == ' ' || letter.is_ascii_digit())]
                .concat()
                .into();
        }
    }
    files
}

#[track_caller]
fn assert_same_lines<T: PartialEq + std::fmt::Debug>(what: &str, old: &[T], new: &[T]) {
    let first = (0..old.len().max(new.len())).find(|&index| old.get(index) != new.get(index));
    assert!(
        first.is_none(),
        "{what}: line {first:?} was {:?} and is {:?}",
        old.get(first.unwrap()),
        new.get(first.unwrap())
    );
}

#[track_caller]
fn assert_same_files(what: &str, old: Files, new: Files) {
    assert!(old.keys().eq(new.keys()), "{what}: {:?}", new.keys());
    for (old, new) in
        without_counter(old).values().zip(without_counter(new).values()).filter(|(old, new)| old != new)
    {
        let [old, new] = [old, new].map(|bytes| String::from_utf8_lossy(bytes));
        assert_same_lines(
            what,
            &old.split_inclusive(',').collect::<Vec<_>>(),
            &new.split_inclusive(',').collect::<Vec<_>>(),
        );
    }
}

fn assert_only_changes(what: &str, sample: &Sample, old: &Value, new: &Value, origin: Origin) {
    let allowed: Vec<_> = sample.members.split_whitespace().collect();
    let own_level = sample.level.map(|index| levels(old).nth(index).unwrap());
    for path in differences(old, new) {
        let steps: Vec<_> = path.split(['/', ' ']).collect();
        // A list's own name allows a change of its length, and not every change within its items.
        let is_structure = |step: &str| {
            ["levels", "layers", "layerInstances", "entityInstances", "entities"].contains(&step)
        };
        let is_allowed =
            |step: &&str| allowed.contains(step) && (!is_structure(step) || steps.last() == Some(step));
        // A sparse file's fields have no uids to be told apart by, and may be missing.
        let is_field = origin == Origin::Sparse
            && path.contains("fieldInstances")
            && ["__value", "__identifier"].iter().any(|member| allowed.contains(member));
        assert!(is_field || steps.iter().any(is_allowed), "{what}: {path} changed");
        if let (Some(level), true) = (own_level, steps.contains(&"levels")) {
            let own_ids = [level["iid"].to_string(), level["uid"].to_string()];
            let is_own = own_ids.iter().any(|id| steps.contains(&id.as_str()));
            assert!(
                is_own || steps.iter().any(|step| ACROSS_LEVELS.contains(step)),
                "{what}: {path} changed"
            );
        }
    }
    assert!(new["nextUid"].as_u64() >= old["nextUid"].as_u64(), "{what}");
}

pub fn sample(workspace: &Workspace, recipe: usize, dice: &mut Pcg32) -> Option<Sample> {
    let project = &workspace.project;
    let make = OF_LEVELS.iter().chain(&OF_DEFINITIONS).nth(recipe)?;
    (0..4).find_map(|_| {
        let index = dice.random_range(0..project.levels.len());
        let sample = make(&mut Maker { project, metadata: Metadata::of(project), dice, index })?;
        (project.edited(&sample.edit).ok()? != *project).then_some(sample)
    })
}

fn assert_is_sound(what: &str, workspace: &Workspace, old: &Value, origin: Origin) -> Value {
    let new = workspace.json();
    let known = faults(old);
    let found = faults(&new);
    let is_new = |fault: &&String| {
        !known.contains(*fault) && (origin != Origin::Sparse || fault.starts_with("the tiles"))
    };
    assert_eq!(found.iter().find(is_new), None, "{what}");
    assert_same_lines(what, &summary(&workspace.project), &summary(&workspace.read_again()));
    if origin == Origin::Ldtk {
        let text = workspace.text();
        let laid_out = Layout::of(&text).value("", &serde_json::from_str(&text).unwrap(), "");
        assert_same_lines(what, &laid_out.lines().collect::<Vec<_>>(), &text.lines().collect::<Vec<_>>());
    }
    new
}

/// Each sort of edit is saved, and is then edited back in the project as it is opened again. Returns how many were.
fn check_single_edits(
    name: &str,
    mut workspace: Workspace,
    origin: Origin,
    dice: &mut Pcg32,
) -> (Workspace, usize) {
    let mut count = 0;
    let old = workspace.json();
    let old_files = workspace.files();
    let opened = workspace.project.clone();
    // Where Warren's run of the rules differs from the file's, an edit hands tiles to the rules for good.
    let has_own_tiles =
        opened.has_imported_tiles() || opened.rules.rules().any(|rule| rule.gates.noise.is_some());
    for recipe in 0..OF_LEVELS.len() + OF_DEFINITIONS.len() {
        let Some(sample) = sample(&workspace, recipe, dice) else { continue };
        let what = format!("{name}, recipe {recipe}");
        workspace.edit(sample.edit.clone());
        assert_only_changes(&what, &sample, &old, &assert_is_sound(&what, &workspace, &old, origin), origin);
        let loses_tiles = has_own_tiles && sample.members.contains("autoLayerTiles");
        if let Some(back) = sample.back.filter(|_| origin != Origin::Sparse && !loses_tiles) {
            let files = workspace.files_after(&back);
            assert_same_files(&format!("{what}, edited back"), old_files.clone(), files);
            count += 1;
        }
        workspace.project = opened.clone();
        workspace.save();
        assert_same_files(&format!("{what}, undone"), old_files.clone(), workspace.files());
        workspace.put_back();
    }
    (workspace, count)
}

/// Edits pile up in one session, and each is saved.
fn check_many_edits(name: &str, workspace: &mut Workspace, origin: Origin, dice: &mut Pcg32) {
    let old = workspace.json();
    let mut recipes: Vec<_> = (0..OF_LEVELS.len() + OF_DEFINITIONS.len()).collect();
    recipes.shuffle(dice);
    for (step, &recipe) in recipes.iter().enumerate() {
        let Some(sample) = sample(workspace, recipe, dice) else { continue };
        workspace.edit(sample.edit);
        if step % 8 == 6 {
            assert_is_sound(&format!("{name}, recipes {:?}", &recipes[..=step]), workspace, &old, origin);
        }
    }
}

fn check(name: &str, workspace: Workspace, origin: Origin) -> (Workspace, usize) {
    let seed = std::env::var("WARREN_LDTK_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut dice = Pcg32::seed_from_u64(seed ^ crate::hash::text(name));
    let (mut workspace, count) = check_single_edits(name, workspace, origin, &mut dice);
    check_many_edits(name, &mut workspace, origin, &mut dice);
    (workspace, count)
}

fn game_with(settings: &Value) -> Workspace {
    let mut project = game();
    project.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    Workspace::complete(&project)
}

#[test]
fn a_game_in_one_file() {
    let workspace = game_with(&json!({}));
    assert_eq!(faults(&workspace.json()), [].into());
    let text = Layout::of("{\r\n  }").value("", &workspace.json(), "");
    assert!(check("game", Workspace::with_text(text), Origin::Ldtk).1 > 15);
}

#[test]
fn a_minified_game_in_a_row_with_a_file_for_each_level() {
    let settings = json!({"minifyJson": true, "externalLevels": true, "worldLayout": "LinearHorizontal"});
    let (workspace, count) = check("files", game_with(&settings), Origin::Ldtk);
    assert!(count > 15 && !workspace.text().contains('\n'));
}

#[test]
fn a_game_with_two_worlds() {
    let mut levels = game()["levels"].as_array().unwrap().clone();
    let last = levels.split_off(2);
    let worlds = json!([
        {"iid": "w1", "identifier": "Near", "worldLayout": "Free", "levels": levels},
        {"iid": "w2", "identifier": "Far", "worldLayout": "LinearVertical", "levels": last},
    ]);
    let workspace = game_with(&json!({"levels": [], "worlds": worlds, "flags": ["MultiWorlds"]}));
    let text = Layout::of("{\n\t}").value("", &workspace.json(), "");
    assert!(check("worlds", Workspace::with_text(text), Origin::Ldtk).1 > 15);
}

#[test]
fn random_rules_of_several_versions() {
    for (seed, version) in [(3, "1.5.3"), (5, "1.4.1")] {
        let project = random::project(seed, version, Sheets::FirstOnly);
        check(version, Workspace::with_text(project.to_string()), Origin::Sparse);
    }
}

#[test]
fn old_files() {
    for name in ["old", "metadata"] {
        let text = std::fs::read(format!("tests/fixtures/foreign/{name}.ldtk")).unwrap();
        check(name, Workspace::with_text(text), Origin::Sparse);
    }
}

pub fn assert_passes_the_schema(file: &Path) {
    let corpus = std::env::var("WARREN_CORPUS").unwrap();
    let mut command = Command::new("/usr/bin/python3");
    command.args(["-m", "jsonschema", "-F", "{error.json_path}: {error.message:.200}\n", "-i"]);
    let output = command.arg(file).arg(format!("{corpus}/ldtk/schema/JSON_SCHEMA.json")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn every_sample() {
    let samples = Path::new(&std::env::var("WARREN_CORPUS").unwrap()).join("ldtk/samples");
    let names =
        std::fs::read_dir(&samples).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> =
        names.filter(|name| Path::new(name).extension().is_some_and(|own| own == "ldtk")).collect();
    assert!(names.len() >= 7);
    std::thread::scope(|scope| {
        for name in &names {
            let workspace = Workspace::copy_of(&samples, Path::new(name));
            scope.spawn(move || {
                assert_eq!(faults(&workspace.json()), [].into(), "{name}");
                let (workspace, count) = check(name, workspace, Origin::Ldtk);
                assert!(count > 5, "{name}");
                let whole = workspace.path.with_extension("json");
                std::fs::write(&whole, workspace.json().to_string()).unwrap();
                assert_passes_the_schema(&whole);
            });
        }
    });
}
