//! LDtk's own sample projects, and its published schema.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::assertions::{assert_same_tiles, assert_shows};
use super::json::{find, layers};
use super::random::{self, Sheets};
use crate::{Folder, corpus, list};

fn assert_passes_the_schema(file: &Path) {
    let mut command = Command::new("/usr/bin/python3");
    command.args(["-m", "jsonschema", "-F", "{error.json_path}: {error.message:.200}\n", "-i"]);
    let output = command.arg(file).arg(corpus("ldtk/schema/JSON_SCHEMA.json")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn read_json(file: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
}

/// A project, with each level that has a file of its own read in.
fn read_whole(file: &Path) -> Value {
    let mut project = read_json(file);
    for level in project["levels"].as_array_mut().unwrap() {
        if let Some(path) = level["externalRelPath"].as_str() {
            *level = read_json(&file.parent().unwrap().join(path));
        }
    }
    project
}

fn projects_in(folder: &Path) -> Vec<PathBuf> {
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "ldtk")).collect()
}

fn rules_of<'a>(project: &'a Value, layer: &Value) -> Vec<&'a Value> {
    let def = find(&project["defs"]["layers"], "uid", &layer["layerDefUid"]);
    assert!(!def.is_null());
    list(&def["autoRuleGroups"]).iter().flat_map(|group| list(&group["rules"])).collect()
}

/// The members of each of a layer's rules that must come back as they were.
fn rule_summaries(project: &Value, layer: &Value) -> Vec<Value> {
    let summary =
        |rule: &Value| json!([rule["uid"], rule["tileRectsIds"], rule["active"], rule["perlinActive"]]);
    rules_of(project, layer).into_iter().map(summary).collect()
}

/// A path counts from the folder of its own file, so only its last part is the same in an export.
fn comparable_value(field: &Value) -> Value {
    match field["__value"].as_str() {
        Some(path) if field["__type"] == "FilePath" => path.rsplit('/').next().into(),
        _ => field["__value"].clone(),
    }
}

/// The members of each of a layer's entities that must come back as they were.
fn entity_summaries(layer: &Value) -> BTreeSet<String> {
    let mut summaries = BTreeSet::new();
    for entity in list(&layer["entityInstances"]) {
        let values = list(&entity["fieldInstances"]).iter().map(comparable_value);
        // 2 and 2.0 are the same number.
        let values: Vec<_> = values.map(|value| value.as_f64().map_or(value, Value::from)).collect();
        summaries.insert(
            json!([entity["iid"], entity["px"], entity["width"], entity["defUid"], values]).to_string(),
        );
    }
    summaries
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn every_sample_shows_its_saved_tiles_retiles_exactly_and_goes_back() {
    let folder = Folder::new();
    let samples = corpus("ldtk/samples");
    let files = projects_in(&samples);
    assert!(files.len() >= 7);
    for file in files {
        let original = read_whole(&file);
        folder.ok(&format!("convert {} -o a.warren", file.display()));
        folder.ok("convert a.warren -o a.ldtk");
        folder.ok("convert a.warren --retile -o b.ldtk");
        folder.ok("convert a.warren -o {level}.png");
        assert_passes_the_schema(&folder.path("a.ldtk"));

        let written = read_whole(&folder.path("a.ldtk"));
        assert_same_tiles(&written, &original, |_| true);
        assert_same_tiles(&read_whole(&folder.path("b.ldtk")), &original, |layer| {
            rules_of(&original, layer).iter().all(|rule| rule["perlinActive"] == false)
        });
        for ((level, ours), (their_level, theirs)) in layers(&written).zip(layers(&original)) {
            assert_eq!(rule_summaries(&written, ours), rule_summaries(&original, theirs));
            for key in ["iid", "pxWid", "pxHei"] {
                assert_eq!(level[key], their_level[key]);
            }
            assert_eq!(entity_summaries(ours), entity_summaries(theirs));
        }
        for level in list(&original["levels"]).iter().filter(|level| level["bgRelPath"].is_null()) {
            let picture = format!("{}.png", level["identifier"].as_str().unwrap());
            assert_shows(&folder, &picture, &original, level, &samples);
        }
    }
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn our_own_projects_and_old_ones_go_out_as_the_schema_wants() {
    let folder = Folder::new();
    folder.write_everything("a.warren");
    folder.ok("generate --preset keys -o b.warren");
    random::write_sheets(&folder.path(""));
    folder.write("c.ldtk", random::project(1, "0.9.3", Sheets::Both).to_string());
    for project in ["v2/a.warren", "b.warren", "c.ldtk"] {
        folder.ok(&format!("convert {project} -o out.ldtk"));
        assert_passes_the_schema(&folder.path("out.ldtk"));
    }
}
