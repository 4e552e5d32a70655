//! The definitions of the fields of an entity kind, or of levels.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use serde_json::{Value, json};

use super::enums::{ExportedEnum, ExportedEnums};
use super::exporter::Exporter;
use crate::error::Result;
use crate::field::{Enums, Field, FieldDefs, FieldType, Fields, Limits, TileBlock};
use crate::formats::ldtk::conventions::{hex_colour, parse_type};
use crate::formats::ldtk::identifier::{IdentifierStyle, Name};
use crate::formats::ldtk::import::{FieldReader, Tilesets, limits_of};
use crate::formats::ldtk::metadata::field_id;
use crate::formats::ldtk::schema;
use crate::formats::shared::{Members, related_path};
use crate::id::FieldId;

/// A field as it is defined in the file.
pub struct ExportedField {
    pub name: String,
    pub identifier: String,
    pub def: Members,
    pub is_imported: bool,
    /// The default or, for a field that only some entities or levels have, the first of their values.
    pub sample: Field,
    /// Where an entity or a level does not set the field itself, it is null, and not the default.
    pub is_optional: bool,
    /// LDtk gives the field the default where it has no value of its own.
    pub has_implicit_default: bool,
    /// The rectangle of each value of a tile field that lies on the one tileset which LDtk allows it.
    pub tile_rects: IndexMap<TileBlock, Value>,
}

/// A field that is about to be defined.
struct Candidate<'a> {
    id: FieldId,
    name: String,
    sample: Field,
    is_defined: bool,
    limits: Limits,
    /// The field's place among the imported ones.
    position: Option<usize>,
    /// The imported definition, unless the field has changed its type since.
    metadata: Option<&'a Members>,
}

impl Exporter<'_> {
    /// A definition for each field that is `defined`, or that any of the `values` has. The imported ones come first,
    /// in their old order. `owner` tells the fields apart from those of other kinds.
    pub fn field_defs(
        &mut self,
        owner: &str,
        defined: &FieldDefs,
        values: impl Iterator<Item = impl Borrow<Fields>>,
        metadata: &[Members],
        enums: &ExportedEnums,
    ) -> Result<Vec<ExportedField>> {
        let mut samples = defined.defaults();
        let mut blocks = BTreeMap::<String, IndexSet<TileBlock>>::new();
        note_blocks(&samples, &mut blocks);
        for fields in values {
            note_blocks(fields.borrow(), &mut blocks);
            for (name, value) in fields.borrow() {
                if !samples.contains_key(name) {
                    samples.insert(name.clone(), value.clone());
                }
            }
        }
        // The members of a class are fields of their own, which is all that LDtk can hold of it.
        samples.retain(|_, sample| !matches!(sample, Field::Class(_)));
        let is_export = !self.is_in_place();
        let mut candidates: Vec<_> = samples
            .into_iter()
            .map(|(name, sample)| Candidate::new(name, sample, defined, metadata, is_export))
            .collect();
        candidates.sort_by_key(|candidate| candidate.position.unwrap_or(usize::MAX));
        let names = candidates.iter().map(|candidate| {
            let imported = candidate.position.map(|position| &metadata[position]);
            Name::new(&candidate.name, *member(imported, "identifier") == candidate.name)
        });
        // A field's identifier keeps its letter case in every style.
        let identifiers = self.identifiers_in(IdentifierStyle::Free, names.collect());
        let mut fields = Vec::new();
        for (candidate, identifier) in candidates.into_iter().zip(identifiers) {
            let blocks = blocks.remove(&candidate.name).unwrap_or_default();
            let tile_rects = self.tile_rects(blocks, member(candidate.metadata, "tilesetUid"))?;
            fields.push(self.field_def(owner, candidate, identifier, tile_rects, enums));
        }
        Ok(fields)
    }

    fn field_def(
        &mut self,
        owner: &str,
        candidate: Candidate,
        identifier: String,
        tile_rects: IndexMap<TileBlock, Value>,
        enums: &ExportedEnums,
    ) -> ExportedField {
        let Candidate { id, name, sample, is_defined, limits, metadata, .. } = candidate;
        let folder = self.atlas.folder;
        let [for_loaders, for_editor] = self.type_names(&sample.item_type(), metadata, enums);
        let keeps_default = metadata.is_some_and(|def| is_imported_default(&sample, def, enums, folder));
        let type_allows_default = !matches!(sample, Field::List(..) | Field::Point(_) | Field::Reference(_));
        let stated = member(metadata, "defaultOverride");
        let default = if keeps_default && (stated.is_null() || !matches!(sample, Field::Enum { .. })) {
            stated.clone()
        } else if is_defined && type_allows_default {
            match &sample {
                Field::Tile(Some(block)) => {
                    editor_value(&sample, tile_rects.get(block).unwrap_or(&Value::Null))
                }
                _ => editor_value(&sample, &loader_value(&sample, enums, folder)),
            }
        } else {
            Value::Null
        };
        let can_be_null = match metadata {
            Some(def) => def.get("canBeNull").is_some_and(|can| *can == true),
            None => !is_defined || matches!(sample, Field::Reference(_) | Field::File(_) | Field::Tile(_)),
        };
        let has_zero =
            ["Int", "Float", "Bool", "Color", "String", "Multilines"].contains(&for_loaders.as_str());
        let has_implicit_default = !sample.is_list() && (!default.is_null() || has_zero && !can_be_null);
        let mut own = json!({
            "identifier": identifier,
            "uid": self.uids.of(format!("field {id} {for_editor} of {owner}"), metadata),
            "type": for_editor,
            "isArray": sample.is_list(),
            "__type": if sample.is_list() { format!("Array<{for_loaders}>") } else { for_loaders },
            "canBeNull": can_be_null,
            "defaultOverride": default,
        });
        match (sample.item_type(), metadata) {
            (FieldType::Reference, None) => own["editorDisplayMode"] = "RefLinkBetweenCenters".into(),
            (FieldType::Point, None) => own["editorDisplayMode"] = "PointPath".into(),
            _ => {}
        }
        if let Some((_, rect)) = tile_rects.first() {
            own["tilesetUid"] = rect["tilesetUid"].clone();
        }
        // A project from before Warren had limits has them only in its metadata.
        let may_lack_limits = limits == Limits::NONE && !self.is_in_place();
        if !may_lack_limits && metadata.and_then(parsed).is_none_or(|def| limits_of(&def) != limits) {
            own["min"] = json!(limits.min);
            own["max"] = json!(limits.max);
        }
        ExportedField {
            name,
            identifier,
            def: self.defaults.complete("field", metadata, own),
            is_imported: metadata.is_some(),
            sample,
            is_optional: !is_defined || keeps_default && !has_implicit_default,
            has_implicit_default,
            tile_rects,
        }
    }
}

impl<'a> Candidate<'a> {
    fn new(
        name: String,
        sample: Field,
        defined: &FieldDefs,
        metadata: &'a [Members],
        is_export: bool,
    ) -> Self {
        let def = defined.named(&name);
        let id = def.map_or_else(|| FieldId::unused(&name, |id| defined.get(id).is_some()), |def| def.id);
        let position = metadata.iter().position(|imported| field_id(imported) == Some(id));
        let metadata = position
            .map(|index| &metadata[index])
            .filter(|imported| has_type_of(imported, &sample, is_export));
        Self {
            id,
            name,
            sample,
            is_defined: def.is_some(),
            limits: def.map(|def| def.limits).unwrap_or_default(),
            position,
            metadata,
        }
    }
}

fn note_blocks(fields: &Fields, blocks: &mut BTreeMap<String, IndexSet<TileBlock>>) {
    for (name, field) in fields {
        for item in field.items() {
            if let Field::Tile(Some(block)) = item {
                blocks.entry(name.clone()).or_default().insert(*block);
            }
        }
    }
}

/// Earlier releases read multi-line text, paths and tiles as text, so an export gives text those types back.
fn has_type_of(imported: &Members, sample: &Field, is_export: bool) -> bool {
    let Some(name) = member(Some(imported), "__type").as_str() else { return false };
    let parsed = parse_type(name, member(Some(imported), "type"));
    let was_read_as_text = is_export
        && sample.item_type() == FieldType::Text
        && matches!(parsed.item, FieldType::Multiline | FieldType::File | FieldType::Tile);
    (parsed.item == sample.item_type() || was_read_as_text) && parsed.is_list == sample.is_list()
}

fn parsed(metadata: &Members) -> Option<schema::FieldDef> {
    schema::FieldDef::deserialize(metadata).ok()
}

fn is_imported_default(sample: &Field, metadata: &Members, enums: &ExportedEnums, folder: &Path) -> bool {
    match sample {
        // A tile that is a default is written anew, from its rectangle.
        Field::Tile(block) => block.is_none() && member(Some(metadata), "defaultOverride").is_null(),
        _ => imported_default(metadata, enums, folder).is_some_and(|default| {
            let is_no_tile = default == Field::Tile(None) && *sample == Field::Text(String::new());
            is_no_tile || default.converted_like(sample).as_ref() == Some(sample)
        }),
    }
}

fn member<'a>(metadata: Option<&'a Members>, key: &str) -> &'a Value {
    metadata.and_then(|metadata| metadata.get(key)).unwrap_or(&Value::Null)
}

/// The default that the import gave a field. An enum's option has the name that it has now.
fn imported_default(metadata: &Members, enums: &ExportedEnums, folder: &Path) -> Option<Field> {
    let reader = FieldReader { folder, tilesets: &Tilesets::default() };
    let mut default = reader.default_of(&parsed(metadata)?, &Enums::new());
    if let Field::Enum { of, value } = &mut default {
        let exported = enums.get(of)?;
        let imported_name =
            if value.is_empty() { exported.first_imported.as_deref() } else { Some(value.as_str()) };
        if let Some(option) = imported_name.and_then(|name| exported.imported_option(name)) {
            value.clone_from(&option.name);
        } else if let Some(name) = imported_name {
            *value = name.into();
        }
    }
    Some(default)
}

impl Exporter<'_> {
    /// LDtk's names for the type of a field's items: for loaders, and for its editor.
    fn type_names(
        &self,
        item_type: &FieldType,
        metadata: Option<&Members>,
        enums: &ExportedEnums,
    ) -> [String; 2] {
        let name = match item_type {
            FieldType::Bool => "Bool",
            FieldType::Integer => "Int",
            FieldType::Float => "Float",
            FieldType::Colour => "Color",
            FieldType::Point => "Point",
            FieldType::Reference => "EntityRef",
            FieldType::Enum(of) => match enums.get(of) {
                Some(ExportedEnum { identifier, uid, is_external, .. }) => {
                    let scope = if *is_external { "ExternEnum" } else { "LocalEnum" };
                    return [format!("{scope}.{identifier}"), format!("F_Enum({uid})")];
                }
                None => "String",
            },
            FieldType::Tile => "Tile",
            FieldType::File => return ["FilePath".into(), "F_Path".into()],
            FieldType::Multiline if metadata.is_none() => {
                let has_own_type = self.metadata.has_flag("UseMultilinesType");
                return [if has_own_type { "Multilines" } else { "String" }.into(), "F_Text".into()];
            }
            FieldType::Text | FieldType::Multiline | FieldType::Class(_) => {
                match (member(metadata, "__type").as_str(), member(metadata, "type").as_str()) {
                    (Some(whole_type), Some(for_editor)) => {
                        return [
                            whole_type.trim_start_matches("Array<").trim_end_matches('>').into(),
                            for_editor.into(),
                        ];
                    }
                    _ => "String",
                }
            }
        };
        [name.into(), format!("F_{name}")]
    }
}

/// A value as loaders read it. A reference and a tile are null, and so is an option that its enum lacks.
pub fn loader_value(field: &Field, enums: &ExportedEnums, folder: &Path) -> Value {
    match field {
        Field::Bool(value) => json!(value),
        Field::Integer(value) => json!(value),
        Field::Float(value) => json!(value),
        Field::Text(value) | Field::Multiline(value) | Field::Class(value) => json!(value),
        Field::File(path) => json!((!path.is_empty()).then(|| related_path(path, folder))),
        Field::Enum { of, value } => match enums.get(of) {
            Some(exported) => {
                exported.option(value).map(|option| option.def["id"].clone()).unwrap_or_default()
            }
            None => json!(value),
        },
        Field::Colour([colour @ .., _alpha]) => hex_colour(*colour).into(),
        Field::Point(point) => json!({"cx": point.x.round() as i64, "cy": point.y.round() as i64}),
        Field::Reference(_) | Field::Tile(_) => Value::Null,
        Field::List(_, items) => items.iter().map(|item| loader_value(item, enums, folder)).collect(),
    }
}

/// The editor's form of a field that loaders get as `value`.
pub fn editor_value(field: &Field, value: &Value) -> Value {
    if value.is_null() {
        return Value::Null;
    }
    let (constructor, parameter) = match field {
        Field::Bool(_) => ("V_Bool", value.clone()),
        Field::Integer(_) => ("V_Int", value.clone()),
        Field::Float(_) => ("V_Float", value.clone()),
        &Field::Colour([red, green, blue, _]) => ("V_Int", u32::from_be_bytes([0, red, green, blue]).into()),
        Field::Point(_) => ("V_String", format!("{},{}", value["cx"], value["cy"]).into()),
        Field::Reference(_) => ("V_String", value["entityIid"].clone()),
        Field::Text(text) | Field::Multiline(text) => ("V_String", text.clone().into()),
        Field::Tile(_) => {
            ("V_String", ["x", "y", "w", "h"].map(|key| value[key].to_string()).join(",").into())
        }
        Field::Enum { .. } | Field::File(_) | Field::Class(_) | Field::List(..) => {
            ("V_String", value.clone())
        }
    };
    json!({"id": constructor, "params": [parameter]})
}
