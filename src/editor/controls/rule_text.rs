//! The words that the designer sees for the parts of a rule.

use crate::id::TerrainId;
use crate::rules::{Outside, RuleSet, Source, Value};

/// The name of a terrain, or "" if there is no such terrain.
pub fn terrain_name(rules: &RuleSet, id: TerrainId) -> &str {
    rules.terrain(id).map_or("", |terrain| &terrain.name)
}

pub fn value_label(rules: &RuleSet, value: &Value) -> String {
    match value {
        Value::Nothing => "nothing".into(),
        Value::Any => "anything".into(),
        Value::Walkable => "walkable".into(),
        Value::Group(group) => format!("any {group}"),
        Value::Terrain(id) => terrain_name(rules, *id).into(),
        Value::Slot(id) => rules.slots.name_of(*id).into(),
    }
}

/// The values that a test accepts, such as "room or hallway".
pub fn describe(rules: &RuleSet, values: &[Value]) -> String {
    if values.is_empty() {
        return "(none chosen)".into();
    }
    let labels: Vec<_> = values.iter().map(|value| value_label(rules, value)).collect();
    labels.join(" or ")
}

pub fn source_label(source: &Source) -> String {
    match source {
        Source::Terrain(name) => name.clone(),
        Source::Layer(name) => format!("tiles of {name}"),
    }
}

pub fn outside_label(rules: &RuleSet, outside: &Outside) -> String {
    match outside {
        Outside::Nothing => "nothing".into(),
        Outside::Extend => "extends the edge".into(),
        Outside::Fail => "fails the rule".into(),
        Outside::Terrain(id) => terrain_name(rules, *id).into(),
    }
}
