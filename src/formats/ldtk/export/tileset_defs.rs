//! The definitions of the exported tilesets, with their tiles' tags and custom data.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::atlas::{Entry, ExportedImage};
use super::enums::{ExportedEnums, ExportedOption};
use super::exporter::Exporter;
use super::field_defs::loader_value;
use super::uids::uid_in;
use crate::field::Field;
use crate::formats::ldtk::conventions::{TILE_DATA, tiles_along};
use crate::formats::ldtk::identifier::Name;
use crate::formats::ldtk::schema::CustomData;
use crate::formats::shared::{Members, tile_block_text};
use crate::tileset::TileInfo;

impl Exporter<'_> {
    pub fn tileset_defs(&mut self, enums: &ExportedEnums) -> Vec<Members> {
        let all_entries = std::mem::take(&mut self.atlas.entries);
        let mut uids = HashSet::new();
        let entries: Vec<_> = all_entries.iter().filter(|entry| uids.insert(entry.uid)).collect();
        let is_unused = |atlas: &&Members| entries.iter().all(|entry| Some(entry.uid) != uid_in(atlas));
        let atlases: Vec<_> = self.metadata.atlases.iter().filter(is_unused).collect();
        let mut names: Vec<_> = atlases.iter().map(|atlas| Name::new(identifier_in(atlas), true)).collect();
        for entry in &entries {
            let name = &entry.image.tileset.name;
            names.push(Name::new(name, entry.metadata.is_some_and(|def| identifier_in(def) == name)));
        }
        let identifiers = self.identifiers(names);

        let mut defs = Vec::new();
        for atlas in &atlases {
            defs.push(self.defaults.complete("tileset", Some(atlas), Value::Null));
        }
        for (entry, identifier) in entries.iter().zip(&identifiers[atlases.len()..]) {
            let infos = entry.image.tile_infos();
            let has_more =
                |(_, info): &(u32, &TileInfo)| !info.animation.is_empty() || !info.shapes.is_empty();
            if !self.is_in_place() && infos.iter().any(has_more) {
                let name = &entry.image.tileset.name;
                self.report.note(format!("the animations and collision shapes of \"{name}\" are left out"));
            }
            defs.push(self.tileset_def(entry, identifier, &infos, enums));
        }
        self.atlas.entries = all_entries;
        defs.sort_by_key(uid_in);
        defs
    }

    fn tileset_def(
        &self,
        entry: &Entry,
        identifier: &str,
        infos: &[(u32, &TileInfo)],
        enums: &ExportedEnums,
    ) -> Members {
        let image = &entry.image;
        let tag_enum = entry.metadata.and_then(|def| def.get("tagsSourceEnumUid"));
        let tagging = enums.values().find(|exported| tag_enum.is_some_and(|uid| *uid == exported.uid));
        let tags = tagging.map_or(&[][..], |exported| &exported.options);
        let mut custom = Vec::new();
        for &(tile_id, info) in infos {
            // In the team's own file, the custom data is theirs alone.
            let data =
                if self.is_in_place() { imported_data(info) } else { custom_data(info, tags, enums, self) };
            custom.extend(data.map(|data| CustomData { tile_id, data }));
        }
        let mut own = json!({
            "__cWid": image.tiles().width,
            "__cHei": image.tiles().height,
            "uid": entry.uid,
            "relPath": image.file,
            "identifier": identifier,
            "pxWid": image.size.width,
            "pxHei": image.size.height,
            "tileGridSize": image.layout.tile_size.width,
            "spacing": image.layout.spacing,
            "padding": image.layout.margin,
            "enumTags": tags.iter().map(|option| enum_tag(option, infos)).collect::<Vec<_>>(),
            "customData": custom,
            "savedSelections": entry.metadata.and_then(|def| selections(def, image)).unwrap_or_default(),
            "cachedPixelData": (!image.pixel_data.average_colors.is_empty()).then_some(&image.pixel_data),
        });
        if image.file.is_some() {
            own["embedAtlas"] = Value::Null;
        }
        self.defaults.complete("tileset", entry.metadata, own)
    }
}

fn identifier_in(metadata: &Members) -> &str {
    metadata.get("identifier").and_then(Value::as_str).unwrap_or_default()
}

/// The imported selections. They are lists of tile ids, which change with the number of columns.
fn selections(metadata: &Members, image: &ExportedImage) -> Option<Vec<Value>> {
    let number =
        |key: &str| metadata.get(key).and_then(Value::as_u64).map_or(0, |number| i32::from(number as u16));
    let old_columns =
        tiles_along(number("pxWid"), number("padding"), number("tileGridSize").max(1), number("spacing"));
    let [old_columns, columns] = [old_columns, image.tiles().width].map(i64::from);
    let mut selections = metadata.get("savedSelections")?.as_array()?.clone();
    for ids in selections.iter_mut().filter_map(|selection| selection.get_mut("ids")?.as_array_mut()) {
        let old_ids = ids.iter().filter_map(Value::as_i64).filter(|id| id % old_columns < columns);
        *ids = old_ids
            .map(|id| (id / old_columns).saturating_mul(columns).saturating_add(id % old_columns).into())
            .collect();
    }
    Some(selections)
}

/// Renaming an option does not rename the tiles' fields, so its imported name counts too.
fn is_tag_for(option: &ExportedOption, field_name: &str) -> bool {
    option.name == field_name || option.imported_name.as_deref() == Some(field_name)
}

fn enum_tag(option: &ExportedOption, infos: &[(u32, &TileInfo)]) -> Value {
    let is_set = |(name, value): (&String, &Field)| is_tag_for(option, name) && *value == Field::Bool(true);
    let tagged = infos.iter().filter(|(_, info)| info.fields.iter().any(is_set));
    json!({"enumValueId": option.def["id"], "tileIds": tagged.map(|&(id, _)| id).collect::<Vec<_>>()})
}

fn imported_data(info: &TileInfo) -> Option<String> {
    match info.fields.get(TILE_DATA)? {
        Field::Text(text) | Field::Multiline(text) => Some(text.clone()),
        _ => None,
    }
}

/// The text that a tile was imported with, or else its name, solidity and fields as JSON.
fn custom_data(
    info: &TileInfo,
    tags: &[ExportedOption],
    enums: &ExportedEnums,
    exporter: &Exporter,
) -> Option<String> {
    let is_tag = |name: &str| tags.iter().any(|option| is_tag_for(option, name));
    let fields = info.fields.iter().filter(|(name, _)| !is_tag(name));
    let value_of = |field: &Field| match field {
        &Field::Tile(block) => tile_block_text(block, exporter.project).into(),
        _ => loader_value(field, enums, exporter.atlas.folder),
    };
    let mut members: Members = fields.map(|(name, field)| (name.clone(), value_of(field))).collect();
    if !info.name.is_empty() {
        members.insert("name".into(), info.name.clone().into());
    }
    if info.solid {
        members.insert("solid".into(), true.into());
    }
    match imported_data(info) {
        Some(text) if members.len() == 1 => Some(text),
        _ => (!members.is_empty()).then(|| Value::from(members).to_string()),
    }
}
