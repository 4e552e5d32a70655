//! The kinds of entity that a project has.

use std::collections::BTreeMap;

use super::art::Picture;
use super::fields::{FieldReader, Fields};
use super::map::Map;
use crate::field;
use crate::project::{EntityKind, Owner};
use crate::tileset::Tile;

/// What the entities of one kind share.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Kind {
    /// Such as `player` or `key`.
    pub name: String,
    /// The width and height of a new entity, in cells.
    pub size: [f32; 2],
    /// Nothing walks through the cells that such an entity stands on.
    pub blocks: bool,
    /// The names of the things that it does in Play, such as `Start` or `Door`.
    pub components: Vec<String>,
    /// Its usual picture.
    pub picture: Option<Picture>,
    /// The frames of each animation, by a name such as `idle` or `walk_side`. The game chooses their pace.
    pub animations: BTreeMap<String, Vec<Picture>>,
    /// The default of each field.
    pub fields: Fields,
}

impl Map {
    /// Every kind of entity in the project, whether or not one is placed.
    pub fn kinds(&self) -> Vec<Kind> {
        let reader = FieldReader::new(self);
        let kinds = self.tiled.project().kinds.iter().filter(|kind| !kind.is_class);
        kinds.map(|kind| self.describe_kind(kind, &reader)).collect()
    }

    fn describe_kind(&self, kind: &EntityKind, reader: &FieldReader<'_>) -> Kind {
        let pictures = |tiles: &[Tile]| tiles.iter().filter_map(|&tile| self.art().picture(tile)).collect();
        let defaults = kind.fields.defaults();
        Kind {
            name: kind.name.clone(),
            size: kind.size.to_f32().to_array(),
            blocks: kind.blocks,
            components: kind.components.clone(),
            picture: kind.sprite.and_then(|tile| self.art().picture(tile)),
            animations: kind.animations.iter().map(|(name, tiles)| (name.clone(), pictures(tiles))).collect(),
            fields: reader.read_defined(&defaults, &field::Fields::new(), Owner::Kind(kind.id), &kind.fields),
        }
    }
}
