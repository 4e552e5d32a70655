//! The definitions of enums, and of the fields of an entity kind or of levels.

use serde_json::{Value, json};

use super::exporter::Exporter;
use super::field_values::{ExportedField, editor_value, loader_value};
use crate::field::{Field, FieldDefs, FieldType, Fields};
use crate::formats::ldtk::conventions::parse_type;
use crate::formats::ldtk::metadata::field_id;
use crate::formats::shared::Members;
use crate::id::FieldId;

/// A field that is about to be defined.
struct Candidate<'a> {
    name: String,
    /// The default or, for a field that only some entities or levels have, the first of their values.
    sample: Field,
    is_defined: bool,
    /// The field's place among the imported ones.
    position: Option<usize>,
    /// The imported definition, unless the field has changed its type since.
    metadata: Option<&'a Members>,
}

/// LDtk's two names for the type of a field's items.
struct TypeNames {
    for_loaders: String,
    for_editor: String,
}

impl Exporter<'_> {
    fn enum_uid(&mut self, name: &str) -> u32 {
        self.uids.of(format!("enum {name}"), self.metadata.enums.get(name))
    }

    pub fn enum_defs(&mut self) -> Vec<Members> {
        let mut defs = Vec::new();
        for (name, options) in self.project.enums.iter() {
            let metadata = self.metadata.enums.get(name);
            let mut values = Vec::new();
            for (index, option) in options.iter().enumerate() {
                let imported = metadata.and_then(|metadata| option_metadata(metadata, options, index));
                values.push(self.defaults.complete("option", imported, json!({"id": option})));
            }
            let own = json!({
                "identifier": name,
                "uid": self.enum_uid(name),
                "values": values,
                "externalRelPath": null,
                "externalFileChecksum": null,
            });
            defs.push(self.defaults.complete("enum", metadata, own));
        }
        defs
    }

    /// A definition for each field that is `defined`, or that any of the `values` has. The imported ones come first,
    /// in their old order. `owner` tells the fields apart from those of other kinds.
    pub fn field_defs(
        &mut self,
        owner: &str,
        defined: &FieldDefs,
        values: impl Iterator<Item = Fields>,
        metadata: &[Members],
    ) -> Vec<ExportedField> {
        let mut samples = defined.defaults();
        for (name, value) in values.flatten() {
            samples.entry(name).or_insert(value);
        }
        let mut candidates: Vec<_> = samples
            .into_iter()
            .map(|(name, sample)| Candidate::new(name, sample, defined, metadata))
            .collect();
        candidates.sort_by_key(|candidate| candidate.position.unwrap_or(usize::MAX));
        let mut fields = Vec::new();
        for candidate in candidates {
            fields.push(self.field_def(owner, candidate));
        }
        fields
    }

    fn field_def(&mut self, owner: &str, candidate: Candidate) -> ExportedField {
        let Candidate { name, sample, is_defined, metadata, .. } = candidate;
        let item_type = sample.item_type();
        let names = self.type_names(&item_type, metadata);
        let still_has_no_default = metadata.is_some()
            && member(metadata, "defaultOverride").is_null()
            && sample == item_type.blank(&self.project.enums);
        let type_allows_default = !matches!(sample, Field::List(..) | Field::Point(_) | Field::Reference(_));
        let has_default = is_defined && type_allows_default && !still_has_no_default;
        let can_be_null =
            !is_defined || matches!(sample, Field::Reference(_)) || *member(metadata, "canBeNull") == true;
        let mut own = json!({
            "identifier": name,
            "uid": self.uids.of(format!("field {name} of {owner}"), metadata),
            "type": names.for_editor,
            "isArray": sample.is_list(),
            "__type": if sample.is_list() { format!("Array<{}>", names.for_loaders) } else { names.for_loaders },
            "canBeNull": can_be_null,
            "defaultOverride": has_default.then(|| editor_value(&sample, &loader_value(&sample))),
        });
        match (item_type, metadata) {
            (FieldType::Reference, None) => own["editorDisplayMode"] = "RefLinkBetweenCenters".into(),
            (FieldType::Point, None) => own["editorDisplayMode"] = "PointPath".into(),
            _ => {}
        }
        let is_optional = !is_defined || can_be_null && still_has_no_default;
        ExportedField { name, def: self.defaults.complete("field", metadata, own), sample, is_optional }
    }

    fn type_names(&mut self, item_type: &FieldType, metadata: Option<&Members>) -> TypeNames {
        let name = match item_type {
            FieldType::Bool => "Bool",
            FieldType::Integer => "Int",
            FieldType::Float => "Float",
            FieldType::Colour => "Color",
            FieldType::Point => "Point",
            FieldType::Reference => "EntityRef",
            FieldType::Enum(of) if self.project.enums.contains_key(of) => {
                let for_editor = format!("F_Enum({})", self.enum_uid(of));
                return TypeNames { for_loaders: format!("LocalEnum.{of}"), for_editor };
            }
            FieldType::Enum(_) => "String",
            FieldType::Text => match imported_type_names(metadata) {
                Some(names) => return names,
                None => "String",
            },
        };
        TypeNames { for_loaders: name.into(), for_editor: format!("F_{name}") }
    }
}

impl<'a> Candidate<'a> {
    fn new(name: String, sample: Field, defined: &FieldDefs, metadata: &'a [Members]) -> Self {
        let def = defined.named(&name);
        let id = def.map_or_else(|| FieldId::unused(&name, |id| defined.get(id).is_some()), |def| def.id);
        let position = metadata.iter().position(|imported| field_id(imported) == Some(id));
        let metadata =
            position.map(|index| &metadata[index]).filter(|imported| has_type_of(imported, &sample));
        Self { name, sample, is_defined: def.is_some(), position, metadata }
    }
}

fn has_type_of(imported: &Members, sample: &Field) -> bool {
    let parsed = imported.get("__type").and_then(Value::as_str).map(parse_type);
    parsed.is_some_and(|parsed| parsed.item == sample.item_type() && parsed.is_list == sample.is_list())
}

fn member<'a>(metadata: Option<&'a Members>, key: &str) -> &'a Value {
    metadata.and_then(|metadata| metadata.get(key)).unwrap_or(&Value::Null)
}

/// Several of LDtk's types are text in Warren, so an imported text field gets its old type back.
fn imported_type_names(metadata: Option<&Members>) -> Option<TypeNames> {
    let for_editor = member(metadata, "type").as_str()?;
    let whole_type = member(metadata, "__type").as_str().unwrap_or("String");
    let for_loaders = whole_type.trim_start_matches("Array<").trim_end_matches('>');
    Some(TypeNames { for_loaders: for_loaders.into(), for_editor: for_editor.into() })
}

/// The imported form of the option at `index`. Options have no ids: as in `Edit::SetEnum`, a new name in the place
/// of one that is gone counts as that option, renamed.
fn option_metadata<'a>(enum_metadata: &'a Members, options: &[String], index: usize) -> Option<&'a Members> {
    let imported = enum_metadata.get("values")?.as_array()?;
    if let Some(namesake) = imported.iter().find(|option| option["id"] == options[index]) {
        return namesake.as_object();
    }
    let in_same_place = imported.get(index)?;
    let is_gone = options.iter().all(|option| in_same_place["id"] != *option);
    if is_gone { in_same_place.as_object() } else { None }
}
