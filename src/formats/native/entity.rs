use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::field::{FieldsFile, ShapeFile, fields_file, fields_model};
use super::tileset::{TilesetFile, parse_tile, tile_text};
use super::{convert_all, is_default, unless};
use crate::assets;
use crate::error::{Context, Error, Result};
use crate::id::Id;
use crate::project::{Entity, EntityKind, ONE_CELL, SpriteChoice};
use crate::tileset::Tileset;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntityFile {
    id: String,
    kind: String,
    /// The top-left corner, in cells.
    at: [f64; 2],
    /// In cells; one unless it says otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<[f64; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    shape: ShapeFile,
    /// In degrees, clockwise.
    #[serde(default, skip_serializing_if = "is_default")]
    rotation: f64,
    /// In place of its kind's.
    #[serde(skip_serializing_if = "Option::is_none")]
    sprite: Option<String>,
    /// What a Tiled file said that Warren cannot edit, to be written back.
    #[serde(skip_serializing_if = "Option::is_none")]
    tiled: crate::foreign::Foreign,

    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    fields: FieldsFile,
    #[serde(default, skip_serializing_if = "is_default")]
    by_hand: bool,
}

impl From<&Entity> for EntityFile {
    fn from(entity: &Entity) -> Self {
        let Entity { id, kind, position, size, shape, rotation, sprite, foreign, fields, by_hand } = entity;
        Self {
            id: id.to_string(),
            kind: kind.clone(),
            at: *position,
            rotation: *rotation,
            sprite: sprite.map(tile_text),
            tiled: foreign.clone(),
            size: unless(*size, &ONE_CELL),
            shape: shape.clone().into(),
            fields: fields_file(fields),
            by_hand: *by_hand,
        }
    }
}

impl EntityFile {
    pub fn into_model(self) -> Result<Entity> {
        let entity = Entity {
            fields: fields_model(self.fields).within(|| format!("entity {}", self.id))?,
            id: Id::named(&self.id),
            kind: self.kind,
            position: self.at,
            rotation: self.rotation,
            sprite: self.sprite.as_deref().map(parse_tile).transpose()?,
            foreign: self.tiled,
            size: self.size.unwrap_or(ONE_CELL),
            shape: self.shape.into(),
            by_hand: self.by_hand,
        };
        entity.validate().map(|()| entity)
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KindFile {
    name: String,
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
    /// The `res://` scene that Godot gets an instance of.
    #[serde(skip_serializing_if = "Option::is_none")]
    scene: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    fields: FieldsFile,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SpriteChoiceFile {
    field: String,
    sprites: BTreeMap<String, String>,
}

impl KindFile {
    pub fn of(kind: &EntityKind) -> Self {
        let choice = |choice: &SpriteChoice| SpriteChoiceFile {
            field: choice.field.clone(),
            sprites: choice.sprites.iter().map(|(value, &tile)| (value.clone(), tile_text(tile))).collect(),
        };
        let animations = kind
            .animations
            .iter()
            .map(|(name, frames)| (name.clone(), frames.iter().copied().map(tile_text).collect()));
        Self {
            name: kind.name.clone(),
            sprite: kind.sprite.map(tile_text),
            sprite_by: kind.sprite_by.as_ref().map(choice),
            animations: animations.collect(),
            size: unless(kind.size, &ONE_CELL),
            blocks: kind.blocks,
            components: kind.components.clone(),
            scene: kind.scene.clone(),
            fields: fields_file(&kind.fields),
        }
    }

    pub fn into_model(self) -> Result<EntityKind> {
        let choice = |SpriteChoiceFile { field, sprites }| {
            let sprites = sprites.into_iter().map(|(value, tile)| Ok((value, parse_tile(&tile)?)));
            sprites.collect::<Result<_>>().map(|sprites| SpriteChoice { field, sprites })
        };
        let animation = |(name, frames): (String, Vec<String>)| {
            Ok((name, convert_all(&frames, |tile| parse_tile(tile))?))
        };
        Ok(EntityKind {
            name: self.name,
            sprite: self.sprite.as_deref().map(parse_tile).transpose()?,
            sprite_by: self.sprite_by.map(choice).transpose()?,
            animations: self.animations.into_iter().map(animation).collect::<Result<_>>()?,
            size: self.size.unwrap_or(ONE_CELL),
            blocks: self.blocks,
            components: self.components,
            scene: self.scene,
            fields: fields_model(self.fields)?,
        })
    }
}

/// The entity kinds that a new project starts with, and their sprites.
pub fn builtin_kinds() -> Result<(Vec<Tileset>, Vec<EntityKind>)> {
    #[derive(Deserialize)]
    struct KindsFile {
        tilesets: Vec<TilesetFile>,
        kinds: Vec<KindFile>,
    }
    let file: KindsFile = serde_json::from_str(assets::ENTITY_KINDS).map_err(Error::new)?;
    let tilesets = convert_all(file.tilesets, |tileset| tileset.into_model(Path::new("")))?;
    Ok((tilesets, convert_all(file.kinds, KindFile::into_model)?))
}
