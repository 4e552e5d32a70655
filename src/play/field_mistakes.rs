//! Finds the components and fields that Play cannot use, and for which it would take a default without a word.

use indexmap::IndexSet;

use super::registry::{COMPONENTS, validate_kind};
use crate::field::{Field, Fields};
use crate::names::{nearest, no_such};
use crate::project::{EntityKind, Project};

/// More would be no more help.
const MAX_LISTED: usize = 100;

/// Each with its place. Levels that have not been read yet are left out.
pub fn field_mistakes(project: &Project) -> Vec<String> {
    let mut found = IndexSet::new();
    for kind in project.kinds.iter() {
        found.extend(validate_kind(kind).err().map(|fault| fault.to_string()));
        for fault in faults_in(&kind.fields.defaults(), kind) {
            found.insert(format!("entity kind \"{}\": {fault}", kind.name));
        }
    }
    for level in project.levels_in_memory() {
        for entity in level.entities().filter(|entity| !entity.fields.is_empty()) {
            let Some(kind) = project.kind(entity.kind).filter(|_| found.len() < MAX_LISTED) else { continue };
            let mut own = entity.fields.clone();
            own.retain(|name, value| kind.fields.default_of(name) != Some(value));
            for fault in faults_in(&own, kind) {
                found.insert(format!(
                    "level \"{}\", the {} at {}: {fault}",
                    level.name,
                    kind.name,
                    entity.cell()
                ));
            }
        }
    }
    found.into_iter().take(MAX_LISTED).collect()
}

fn faults_in(fields: &Fields, kind: &EntityKind) -> Vec<String> {
    let components = || COMPONENTS.iter().filter(|component| kind.has(component.name));
    let settings = || components().flat_map(|component| component.settings);
    let mut faults = Vec::new();
    for (name, value) in fields {
        if let Some(setting) = settings().find(|setting| setting.name == name) {
            if let Some(wanted) = wanted_in_place_of(value, &setting.default) {
                faults.push(format!("field \"{name}\" is {}, and Play needs {wanted}", described(value)));
            }
        } else if kind.fields.named(name).is_none() {
            let known = || settings().map(|setting| setting.name);
            if nearest(name, known()).is_some() {
                faults.push(no_such("field", name, known()));
            }
        }
    }
    faults
}

fn wanted_in_place_of(value: &Field, default: &Field) -> Option<&'static str> {
    match (default, value) {
        (_, Field::Integer(_) | Field::Float(_)) | (Field::Bool(_), Field::Bool(_)) => None,
        (Field::Integer(_) | Field::Float(_), _) => Some("a number"),
        (Field::Bool(_), _) => Some("true or false"),
        _ => None,
    }
}

fn described(value: &Field) -> String {
    match value {
        Field::Text(text) => format!("the text \"{text:.40}\""),
        Field::List(..) => "a list".into(),
        _ => format!("of type {}", value.item_type().name()),
    }
}
