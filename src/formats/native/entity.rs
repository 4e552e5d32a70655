//! An entity as it is stored.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::{convert_all, foreign_file, foreign_model, is_default, unless};
use super::field::{FieldsFile, fields_file, fields_model};
use super::reader::Reader;
use super::shape::ShapeFile;
use super::tile::tile_text;
use crate::error::{Context, Result};
use crate::formats::shared::Members;
use crate::grid::Extent;
use crate::id::EntityId;
use crate::project::{Entity, EntityKind, EntitySprite, ONE_CELL};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntityFile {
    id: String,
    /// The name of its kind. A name that the file does not define becomes a plain kind.
    kind: String,
    /// The top-left corner, in cells.
    at: [f64; 2],
    /// The width and height in cells, if they are not 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<[f64; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    shape: ShapeFile,
    /// In degrees, clockwise.
    #[serde(default, skip_serializing_if = "is_default")]
    rotation: f64,
    /// A tile to draw in place of its kind's sprite.
    #[serde(skip_serializing_if = "Option::is_none")]
    sprite: Option<String>,
    /// Without a `sprite` of its own it has none, whatever its kind has.
    #[serde(default, skip_serializing_if = "is_default")]
    no_sprite: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    hidden: bool,
    /// From 0 to 1, if it is not 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    opacity: Option<f64>,
    /// What a Tiled file said that Warren cannot edit, to be written back.
    #[serde(skip_serializing_if = "Option::is_none")]
    tiled: Option<Members>,
    #[serde(default, skip_serializing_if = "FieldsFile::is_empty")]
    fields: FieldsFile,
    #[serde(default, skip_serializing_if = "is_default")]
    by_hand: bool,
}

pub fn entities_file<'a>(
    entities: impl IntoIterator<Item = &'a Entity>,
    kinds: &[EntityKind],
) -> Vec<EntityFile> {
    entities.into_iter().map(|entity| EntityFile::of(entity, kinds)).collect()
}

pub fn entities_model(files: Vec<EntityFile>, reader: &mut Reader) -> Result<Vec<Entity>> {
    convert_all(files, |file| file.into_model(reader))
}

impl EntityFile {
    fn of(entity: &Entity, kinds: &[EntityKind]) -> Self {
        let kind = kinds.iter().find(|kind| kind.id == entity.kind);
        Self {
            id: entity.id.to_string(),
            kind: kind.map_or_else(|| entity.kind.to_string(), |kind| kind.name.clone()),
            at: entity.position.to_array(),
            size: unless(entity.size, &ONE_CELL).map(Extent::to_array),
            shape: (&entity.shape).into(),
            rotation: entity.rotation,
            sprite: entity.sprite.own().map(tile_text),
            no_sprite: entity.sprite == EntitySprite::None,
            hidden: !entity.visible,
            opacity: unless(entity.opacity, &1.0),
            tiled: foreign_file(&entity.foreign),
            fields: fields_file(&entity.fields),
            by_hand: entity.by_hand,
        }
    }

    fn into_model(self, reader: &mut Reader) -> Result<Entity> {
        let fields = fields_model(self.fields).within(|| format!("entity {}", self.id))?;
        let sprite = match &self.sprite {
            Some(tile) => EntitySprite::Own(reader.tiles.parse(tile)?),
            None if self.no_sprite => EntitySprite::None,
            None => EntitySprite::OfKind,
        };
        let entity = Entity {
            id: EntityId::named(&self.id),
            kind: reader.mention_kind(&self.kind),
            position: self.at.into(),
            size: self.size.map_or(ONE_CELL, Into::into),
            shape: self.shape.into(),
            rotation: self.rotation,
            sprite,
            visible: !self.hidden,
            opacity: self.opacity.unwrap_or(1.0),
            foreign: foreign_model(self.tiled),
            fields,
            by_hand: self.by_hand,
        };
        entity.validate()?;
        Ok(entity)
    }
}
