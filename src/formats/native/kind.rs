//! Entity kinds as they are stored, and the ones that a new project starts with.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::{convert_all, is_default, unless};
use super::field::{
    FieldLimitsFile, FieldsFile, field_defs_model, field_ids_file, field_limits_file, fields_file,
};
use super::stable_id::{StableId, StableIds};
use super::tile::{TileReader, tile_text};
use super::tileset::{TilesetFile, read_tilesets};
use crate::assets;
use crate::dungeon::is_builtin_kind;
use crate::error::{Error, Result};
use crate::grid::Extent;
use crate::id::KindId;
use crate::project::{Content, EntityKind, ONE_CELL, Part, SpriteChoice};
use crate::tileset::Tileset;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KindFile {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    stable_id: Option<StableId>,
    /// It is only the type of fields, and is not offered for placing.
    #[serde(default, skip_serializing_if = "is_default")]
    class: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    sprite: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sprite_by: Option<SpriteChoiceFile>,
    #[serde(default, skip_serializing_if = "is_default")]
    animations: BTreeMap<String, Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<[f64; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    blocks: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    components: Vec<String>,
    /// The Rhai source that the component `Script` runs.
    #[serde(default, skip_serializing_if = "is_default")]
    script: String,
    /// The `res://` scene that a Godot export makes an instance of.
    #[serde(skip_serializing_if = "Option::is_none")]
    scene: Option<String>,
    #[serde(default, skip_serializing_if = "FieldsFile::is_empty")]
    fields: FieldsFile,
    /// The ids of the fields whose ids do not follow from their names.
    #[serde(default, skip_serializing_if = "StableIds::is_empty")]
    field_ids: StableIds,
    #[serde(default, skip_serializing_if = "FieldLimitsFile::is_empty")]
    field_limits: FieldLimitsFile,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SpriteChoiceFile {
    field: String,
    sprites: BTreeMap<String, String>,
}

pub fn read_kinds(files: Vec<KindFile>, tiles: &TileReader) -> Result<Vec<EntityKind>> {
    let all_stored: HashSet<_> = files.iter().filter_map(|file| file.stable_id).collect();
    convert_all(files, |file| {
        let id = KindId(StableId::resolve(file.stable_id, &file.name, &all_stored));
        file.into_model(id, tiles)
    })
}

impl KindFile {
    pub fn of(kind: &EntityKind) -> Self {
        let mut animations = BTreeMap::new();
        for (name, frames) in &kind.animations {
            animations.insert(name.clone(), frames.iter().copied().map(tile_text).collect());
        }
        Self {
            name: kind.name.clone(),
            stable_id: StableId::of(kind.id.0, &kind.name),
            class: kind.is_class,
            sprite: kind.sprite.map(tile_text),
            sprite_by: kind.sprite_by.as_ref().map(SpriteChoiceFile::of),
            animations,
            size: unless(kind.size, &ONE_CELL).map(Extent::to_array),
            blocks: kind.blocks,
            components: kind.components.clone(),
            script: kind.script.clone(),
            scene: kind.scene.clone(),
            fields: fields_file(&kind.fields.defaults()),
            field_ids: field_ids_file(&kind.fields),
            field_limits: field_limits_file(&kind.fields),
        }
    }

    fn into_model(self, id: KindId, tiles: &TileReader) -> Result<EntityKind> {
        let mut animations = BTreeMap::new();
        for (name, frames) in self.animations {
            animations.insert(name, convert_all(&frames, |frame| tiles.parse(frame))?);
        }
        Ok(EntityKind {
            id,
            is_builtin: is_builtin_kind(&self.name),
            is_class: self.class,
            name: self.name,
            sprite: tiles.parse_optional(self.sprite.as_deref())?,
            sprite_by: self.sprite_by.map(|choice| choice.into_model(tiles)).transpose()?,
            animations,
            size: self.size.map_or(ONE_CELL, Into::into),
            blocks: self.blocks,
            components: self.components,
            script: self.script,
            scene: self.scene,
            fields: field_defs_model(self.fields, &self.field_ids, &self.field_limits)?,
        })
    }
}

impl SpriteChoiceFile {
    fn of(choice: &SpriteChoice) -> Self {
        let sprites = choice.sprites.iter().map(|(value, &tile)| (value.clone(), tile_text(tile)));
        Self { field: choice.field.clone(), sprites: sprites.collect() }
    }

    fn into_model(self, tiles: &TileReader) -> Result<SpriteChoice> {
        let mut sprites = BTreeMap::new();
        for (value, tile) in self.sprites {
            sprites.insert(value, tiles.parse(&tile)?);
        }
        Ok(SpriteChoice { field: self.field, sprites })
    }
}

/// The kind for a name that entities use and nothing defines. Its id differs from those of `others`.
pub fn plain_kind(name: &str, others: &[EntityKind]) -> EntityKind {
    let id = KindId::unused(name, |id| others.iter().any(|kind| kind.id == id));
    EntityKind { id, is_builtin: is_builtin_kind(name), ..EntityKind::new(name) }
}

/// A plain kind for each that a recipe names and `known` lacks.
pub fn kinds_named_in(content: &Content, known: &[EntityKind]) -> Vec<EntityKind> {
    let mut kinds = known.to_vec();
    for name in content.kind_names() {
        if kinds.iter().all(|kind| kind.name != *name) {
            kinds.push(plain_kind(name, &kinds));
        }
    }
    kinds.split_off(known.len())
}

/// Stairs are an exit that looks like a ladder. No project starts with them, since few levels have any.
pub fn stairs_kind(builtin: &[EntityKind]) -> Option<EntityKind> {
    let named = |name: &str| builtin.iter().find(|kind| kind.name == name);
    let exit = named(Part::Exit.name())?;
    Some(EntityKind {
        sprite: named("ladder")?.sprite,
        components: exit.components.clone(),
        fields: exit.fields.clone(),
        ..EntityKind::new(Part::Stairs.name())
    })
}

/// The tilesets of the built-in sprites, and the entity kinds that a new project starts with.
pub fn builtin_kinds() -> Result<(Vec<Tileset>, Vec<EntityKind>)> {
    #[derive(Deserialize)]
    struct KindsFile {
        tilesets: Vec<TilesetFile>,
        kinds: Vec<KindFile>,
    }
    let file: KindsFile = serde_json::from_str(assets::ENTITY_KINDS).map_err(Error::new)?;
    let (tilesets, tiles) = read_tilesets(file.tilesets, Path::new(""), &HashSet::new())?;
    Ok((tilesets, read_kinds(file.kinds, &tiles)?))
}
