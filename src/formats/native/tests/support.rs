//! Finding, reading and rewriting the fixtures.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::error::Result;
use crate::formats::native::{parse_project, read_project, write_project};
use crate::formats::shared::{folder_of, read_text};
use crate::project::Project;

pub fn fixture_path(name: &str) -> PathBuf {
    Path::new("tests/fixtures").join(name)
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_str(&read_text(path).unwrap()).unwrap()
}

/// The path and the JSON of every file in the folder of each format version.
pub fn all_fixtures() -> Vec<(PathBuf, Value)> {
    let mut fixtures = Vec::new();
    for version in ["v1", "v2", "v3", "v4", "v5", "v6"] {
        for entry in std::fs::read_dir(fixture_path(version)).unwrap() {
            let path = entry.unwrap().path();
            if path.is_file() {
                let json = read_json(&path);
                fixtures.push((path, json));
            }
        }
    }
    fixtures
}

pub fn open(name: &str) -> Project {
    read_project(&fixture_path(name)).unwrap()
}

/// Opens a project fixture after a change to its JSON.
pub fn open_edited(name: &str, change: impl FnOnce(&mut Value)) -> Result<Project> {
    let path = fixture_path(name);
    let mut json = read_json(&path);
    change(&mut json);
    parse_project(&json.to_string(), &folder_of(&path).unwrap())
}

/// Saves a project, and opens it again.
pub fn reopened(project: &Project) -> Project {
    let path = fixture_path("v3/unwritten.warren");
    parse_project(&write_project(project, &path).unwrap(), &folder_of(&path).unwrap()).unwrap()
}
