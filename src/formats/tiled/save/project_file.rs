//! Saves entity kinds as the classes of a `.tiled-project`, and enums as its enums.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::qt_json::{change_file, list_of, set_list};
use crate::error::Result;
use crate::field::{Field, Fields};
use crate::formats::shared::{Changes, Report, colour_text, folder_of, related_path, tile_block_text};
use crate::formats::tiled::node::{Node, Take, number};
use crate::formats::tiled::properties::FieldWriter;
use crate::formats::tiled::source::Source;
use crate::project::{EntityKind, Project};

/// The colour that Tiled gives a new class.
const CLASS_COLOUR: &str = "#ffa0a0a4";
const KIND_USES: [&str; 2] = ["object", "tile"];

pub fn save(source: &Source, project: &Project, changes: &mut Changes, report: &mut Report) -> Result<()> {
    let baseline = &source.baseline;
    let has_same_kinds = Arc::ptr_eq(&baseline.kinds, &project.kinds) || baseline.kinds == project.kinds;
    let Some(file) =
        source.project_file.as_ref().filter(|_| !has_same_kinds || baseline.enums != project.enums)
    else {
        return Ok(());
    };
    change_file(file, changes, |file| {
        let mut types = TypeList::of(list_of(file, "propertyTypes"));
        types.change_classes(source, project, report)?;
        types.add_classes(source, project)?;
        types.set_enums(baseline, project);
        set_list(file, "propertyTypes", types.items);
        Ok(())
    })
}

struct TypeList {
    items: Vec<Value>,
    /// The highest id that a type has had.
    last_id: u64,
}

impl TypeList {
    fn of(items: Vec<Value>) -> Self {
        let last_id = items.iter().filter_map(|item| item["id"].as_u64()).max().unwrap_or(0);
        Self { items, last_id }
    }

    /// Tiled keeps its types in the order of their names.
    fn add(&mut self, mut item: Value) {
        self.last_id = self.last_id.saturating_add(1);
        item["id"] = self.last_id.into();
        insert_by_name(&mut self.items, item);
    }

    /// Renames, changes and removes the classes that the file has.
    fn change_classes(&mut self, source: &Source, project: &Project, report: &mut Report) -> Result<()> {
        let mut removed = Vec::new();
        let mut renamed = Vec::new();
        for old in source.baseline.kinds.iter() {
            let Some(index) = source.types.class_of_kind(&old.name).map(|class| class.index) else {
                continue;
            };
            let Some(new) = project.kind(old.id) else {
                removed.push(index);
                continue;
            };
            let before = members_of(source, &source.baseline, old)?;
            change_members(&mut self.items[index], &before, members_of(source, project, new)?);
            if new.name != old.name {
                self.items[index]["name"] = json!(new.name);
                renamed.push((&old.name, &new.name));
                note_properties_of_class(&source.baseline, &old.name, report);
            }
        }
        for member in
            self.items.iter_mut().filter_map(|item| item.get_mut("members")?.as_array_mut()).flatten()
        {
            if let Some((_, new)) =
                renamed.iter().find(|(old, _)| member["type"] == "class" && member["propertyType"] == **old)
            {
                member["propertyType"] = json!(new);
            }
        }
        removed.sort_unstable();
        for &index in removed.iter().rev() {
            self.remove_kind(index, &source.baseline);
        }
        Ok(())
    }

    /// A class that is the type of a property stays, for that use.
    fn remove_kind(&mut self, index: usize, baseline: &Project) {
        let name = self.items[index]["name"].as_str().unwrap_or_default();
        let mut members = self.items.iter().flat_map(|item| list_of(item, "members"));
        if !members.any(|member| member["propertyType"] == name) && !baseline.uses_class(name) {
            self.items.remove(index);
            return;
        }
        let class = &mut self.items[index];
        let mut uses = class["useAs"].as_array().cloned().unwrap_or_else(|| vec![json!("property")]);
        uses.retain(|owner| KIND_USES.iter().all(|of_kind| owner != of_kind));
        class["useAs"] = uses.into();
    }

    fn add_classes(&mut self, source: &Source, project: &Project) -> Result<()> {
        for kind in project.kinds.iter().filter(|kind| source.holds_kind(kind)) {
            let old_class =
                source.baseline.kind(kind.id).and_then(|old| source.types.class_of_kind(&old.name));
            if old_class.is_none() {
                let members = members_of(source, project, kind)?;
                self.add(json!({"color": CLASS_COLOUR, "drawFill": true, "members": members, "name": kind.name, "type": "class", "useAs": uses_of(kind, project)}));
            }
        }
        Ok(())
    }

    fn set_enums(&mut self, baseline: &Project, project: &Project) {
        for (name, options) in
            project.enums.iter().filter(|&(name, options)| baseline.enums.get(name) != Some(options))
        {
            match self.items.iter_mut().find(|item| item["name"] == *name && item["type"] != "class") {
                Some(item) => item["values"] = json!(options),
                None => self.add(json!({"name": name, "storageType": "string", "type": "enum", "values": options, "valuesAsFlags": false})),
            }
        }
    }
}

fn uses_of(kind: &EntityKind, project: &Project) -> Vec<&'static str> {
    let mut uses = Vec::new();
    if kind.is_class || project.uses_class(&kind.name) {
        uses.push("property");
    }
    if !kind.is_class {
        uses.extend(KIND_USES);
    }
    uses
}

fn insert_by_name(items: &mut Vec<Value>, item: Value) {
    let name_of = |item: &Value| item["name"].as_str().unwrap_or_default().to_owned();
    let position = items.iter().take_while(|other| name_of(other) < name_of(&item)).count();
    items.insert(position, item);
}

/// Carries what differs between `before` and `after` into a class. Members that neither has stay as they are.
fn change_members(class: &mut Value, before: &[Value], after: Vec<Value>) {
    let has_namesake =
        |members: &[Value], member: &Value| members.iter().any(|other| other["name"] == member["name"]);
    let mut members = list_of(class, "members");
    members.retain(|member| has_namesake(&after, member) || !has_namesake(before, member));
    for new in after.into_iter().filter(|new| !before.contains(new)) {
        match (members.iter_mut().find(|member| member["name"] == new["name"]), new) {
            (Some(Value::Object(member)), Value::Object(new)) => {
                member.shift_remove("propertyType");
                member.extend(new);
            }
            (_, new) => insert_by_name(&mut members, new),
        }
    }
    set_list(class, "members", members);
}

/// A kind's field definitions, as a project file has a class's members.
fn members_of(source: &Source, project: &Project, kind: &EntityKind) -> Result<Vec<Value>> {
    let class = source.class_of_kind(Some(kind))?;
    let folder = folder_of(&source.types.file)?;
    let writer = FieldWriter {
        types: &source.types,
        enums: &project.enums,
        spellings: &class.spellings,
        plain: &|field| Some(plain_default(field, project, &folder)),
        class_defaults: &|class| source.class_defaults(project, class),
    };
    Ok(writer.write(&class.fields, &Fields::new()).into_iter().map(as_member).collect())
}

fn as_member(mut property: Node) -> Value {
    property.discard(&["properties"]);
    if let Some(type_name) = property.shift_remove("propertytype") {
        property.insert("propertyType".into(), type_name);
    }
    property.into()
}

/// A default cannot refer to an object, since a class belongs to no map. What Tiled has no type for becomes text.
fn plain_default(field: &Field, project: &Project, folder: &Path) -> (&'static str, Value) {
    match field {
        Field::Bool(value) => ("bool", json!(value)),
        Field::Integer(value) => ("int", json!(value)),
        &Field::Float(value) => ("float", number(value)),
        Field::Text(value) | Field::Multiline(value) | Field::Enum { value, .. } | Field::Class(value) => {
            ("string", json!(value))
        }
        Field::File(path) => ("file", json!(related_path(path, folder))),
        &Field::Tile(block) => ("string", json!(tile_block_text(block, project))),
        &Field::Colour([red, green, blue, alpha]) => {
            ("color", json!(colour_text(&[alpha, red, green, blue])))
        }
        Field::Point(point) => ("string", json!(format!("{},{}", point.x, point.y))),
        Field::Reference(_) => ("object", json!(0)),
        Field::List(_, items) => {
            let values: Value = items.iter().map(|item| plain_default(item, project, folder).1).collect();
            ("string", json!(values.to_string()))
        }
    }
}

fn note_properties_of_class(project: &Project, old_name: &str, report: &mut Report) {
    if project.uses_class(old_name) {
        report.note(format!("in templates and in maps that are not open, properties of the class \"{old_name}\" keep that name for it"));
    }
}

#[cfg(test)]
mod tests;
