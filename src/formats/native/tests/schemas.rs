//! The published schemas are current, and the fixtures use all that they describe.

use std::collections::BTreeSet;

use schemars::{Schema, schema_for};
use serde_json::Value;

use super::support::{all_fixtures, fixture_path, read_json};
use crate::formats::native::level_file::OwnLevelFile;
use crate::formats::native::look::LookFile;
use crate::formats::native::preset::PresetFile;
use crate::formats::native::project::ProjectFile;
use crate::formats::native::run::RunFile;
use crate::formats::shared::json;

/// The schemas of the formats that have a fixture in the folder of each version.
fn versioned_schemas() -> [(&'static str, Schema); 3] {
    [
        ("project", schema_for!(ProjectFile)),
        ("rules", schema_for!(LookFile)),
        ("generator", schema_for!(PresetFile)),
    ]
}

/// Calls `visit` with the key and the value of every member of every object within `value`.
fn visit_members(value: &Value, visit: &mut impl FnMut(&str, &Value)) {
    for (key, member) in value.as_object().into_iter().flatten() {
        visit(key, member);
        visit_members(member, visit);
    }
    for item in value.as_array().into_iter().flatten() {
        visit_members(item, visit);
    }
}

#[test]
fn the_published_schemas_are_current() {
    for (name, schema) in versioned_schemas()
        .into_iter()
        .chain([("run", schema_for!(RunFile)), ("level", schema_for!(OwnLevelFile))])
    {
        let path = format!("docs/schemas/{name}.schema.json");
        let text = json::pretty(&schema).unwrap();
        if std::env::var_os("WARREN_WRITE_SCHEMAS").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        let is_current = std::fs::read_to_string(&path).unwrap() == text;
        assert!(is_current, "{path} is stale; run the tests with WARREN_WRITE_SCHEMAS=1");
    }
}

/// Later versions only add keys to those of version 3, so their fixtures have only those.
#[test]
fn the_fixtures_use_every_key() {
    for (name, schema) in versioned_schemas() {
        let mut unused = BTreeSet::new();
        visit_members(schema.as_value(), &mut |key, member| {
            if let ("properties", Value::Object(properties)) = (key, member) {
                unused.extend(properties.keys().cloned());
            }
        });
        assert!(!unused.is_empty());
        let split = read_json(&fixture_path("v6/split/world.warren"));
        for file in all_fixtures().into_iter().map(|(_, file)| file).chain([split]) {
            if file["format"] == format!("warren-{name}") && file["version"].as_u64() >= Some(3) {
                visit_members(&file, &mut |key, _| {
                    unused.remove(key);
                });
            }
        }
        assert_eq!(unused, BTreeSet::new(), "{name}");
    }
}
