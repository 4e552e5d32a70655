//! The definitions of the exported tilesets, with their tiles' tags and custom data.

use serde_json::{Value, json};

use super::atlas::{Entry, ExportedImage};
use super::exporter::Exporter;
use super::field_values::loader_value;
use crate::field::Field;
use crate::formats::ldtk::conventions::TILE_DATA;
use crate::formats::ldtk::schema::{CustomData, EnumTag};
use crate::formats::shared::Members;
use crate::grid::Size;
use crate::names::unused;
use crate::tileset::{Tile, TileInfo};

impl<'a> Exporter<'a> {
    pub fn tileset_defs(&mut self) -> Vec<Members> {
        let mut defs = Vec::new();
        for atlas in &self.metadata.atlases {
            defs.push(self.defaults.complete("atlas", Some(atlas), Value::Null));
        }
        for entry in &self.atlas.entries {
            let name = &entry.image.sheet.tileset.name;
            let infos = entry.image.tile_infos();
            if infos.iter().any(|(_, info)| !info.animation.is_empty() || !info.shapes.is_empty()) {
                self.report.note(format!("the animations and collision shapes of \"{name}\" are left out"));
            }
            let identifier = unused(name, |name| defs.iter().any(|def| def["identifier"] == name));
            defs.push(self.tileset_def(entry, &identifier, &infos));
        }
        defs
    }

    fn tileset_def(&self, entry: &Entry, identifier: &str, infos: &[(u32, &TileInfo)]) -> Members {
        let image = &entry.image;
        let metadata = self.tileset_metadata(image);
        let tags = self.tag_names(&metadata);
        let size = image.sheet.image_size();
        let custom: Vec<_> = infos
            .iter()
            .filter_map(|&(tile_id, info)| Some(CustomData { tile_id, data: custom_data(info, tags)? }))
            .collect();
        let own = json!({
            "__cWid": image.columns(),
            "__cHei": image.rows(),
            "uid": entry.uid,
            "relPath": image.file,
            "embedAtlas": null,
            "identifier": identifier,
            "pxWid": size.width,
            "pxHei": size.height,
            "tileGridSize": image.layout.tile_size.width,
            "spacing": image.layout.spacing,
            "padding": image.layout.margin,
            "enumTags": tags.iter().map(|name| enum_tag(name, infos)).collect::<Vec<_>>(),
            "customData": custom,
            "cachedPixelData": {"opaqueTiles": opaque_digits(image)},
        });
        self.defaults.complete("tileset", Some(&metadata), own)
    }

    fn tileset_metadata(&self, image: &ExportedImage) -> Members {
        if image.baked.is_some() {
            return Members::new();
        }
        let mut metadata = self.metadata.tileset(image.sheet.id.tileset).cloned().unwrap_or_default();
        // Selections are lists of tile ids, which mean other tiles once the image has another width.
        let has_same_width = metadata.get("pxWid") == Some(&image.sheet.image_size().width.into());
        if !has_same_width {
            metadata.shift_remove("savedSelections");
        }
        metadata
    }

    /// The options of the enum that a tileset's tiles are tagged with.
    fn tag_names(&self, tileset_metadata: &Members) -> &'a [String] {
        let Some(uid) = tileset_metadata.get("tagsSourceEnumUid") else { return &[] };
        let source = self.metadata.enums.iter().find(|(_, def)| def.get("uid") == Some(uid));
        source.and_then(|(name, _)| self.project.enums.get(name)).map_or(&[], Vec::as_slice)
    }
}

fn enum_tag(name: &str, infos: &[(u32, &TileInfo)]) -> EnumTag {
    let tagged = infos.iter().filter(|(_, info)| info.fields.get(name) == Some(&Field::Bool(true)));
    EnumTag { enum_value_id: name.into(), tile_ids: tagged.map(|&(id, _)| id).collect() }
}

/// A 1 for each opaque tile, and a 0 for each other.
fn opaque_digits(image: &ExportedImage) -> String {
    let places = Size::new(image.columns(), image.rows()).rect().cells();
    let tiles = places.map(|at| Tile::new(image.sheet.id.tileset, at));
    tiles.map(|tile| if image.sheet.is_opaque(tile) { '1' } else { '0' }).collect()
}

/// The text that a tile was imported with, or else its name, solidity and fields as JSON.
fn custom_data(info: &TileInfo, tags: &[String]) -> Option<String> {
    let fields: Vec<_> = info.fields.iter().filter(|(name, _)| !tags.contains(name)).collect();
    let has_only_fields = info.name.is_empty() && !info.solid;
    if let [(name, Field::Text(text))] = fields[..]
        && name == TILE_DATA
        && has_only_fields
    {
        return Some(text.clone());
    }
    let mut members: Members =
        fields.into_iter().map(|(name, field)| (name.clone(), loader_value(field))).collect();
    if !info.name.is_empty() {
        members.insert("name".into(), info.name.clone().into());
    }
    if info.solid {
        members.insert("solid".into(), true.into());
    }
    (!members.is_empty()).then(|| Value::from(members).to_string())
}
