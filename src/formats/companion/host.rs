//! The Tiled or LDtk files that a companion lies beside: what they can hold, and the ids that they give to things.

use std::path::Path;
use std::sync::Arc;

use crate::error::Result;
use crate::formats::shared::{Changes, Report, SourceFile};
use crate::formats::tiled::Root;
use crate::formats::{ldtk, tiled};
use crate::grid::Cell;
use crate::id::{EntityId, LayerId, LevelId};
use crate::project::{EntityKind, Layer, Level, Project};

/// An LDtk level's one background image has no uid.
const BACKGROUND_KEY: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub enum Host {
    Tiled(Arc<tiled::Source>),
    Ldtk(ldtk::Source),
}

impl Host {
    pub fn tiled(&self) -> Option<&tiled::Source> {
        match self {
            Self::Tiled(source) => Some(source),
            Self::Ldtk(_) => None,
        }
    }

    pub fn is_tiled(&self) -> bool {
        self.tiled().is_some()
    }

    pub fn files(&self) -> Vec<&SourceFile> {
        match self {
            Self::Tiled(source) => source.files(),
            Self::Ldtk(source) => source.files(),
        }
    }

    pub fn save(&self, project: &Project, changes: &mut Changes, report: &mut Report) -> Result<Self> {
        Ok(match self {
            Self::Tiled(source) => Self::Tiled(Arc::new(source.save(project, changes, report)?)),
            Self::Ldtk(source) => Self::Ldtk(source.save(project, changes, report)?),
        })
    }

    /// Whether one map was opened, so that no other level has a file.
    pub fn is_lone_map(&self) -> bool {
        self.tiled().is_some_and(|source| matches!(source.root, Root::Map))
    }

    /// Whether the levels come back in the order in which they were saved.
    pub fn holds_level_order(&self) -> bool {
        self.tiled().is_none_or(|source| {
            source.world().is_some_and(|world| world.maps.iter().all(|map| map.is_listed))
        })
    }

    /// Whether a Tiled project has a class for the kind, with the defaults of its fields.
    pub fn has_class_for(&self, kind: &EntityKind) -> bool {
        self.tiled().is_some_and(|source| source.holds_kind(kind))
    }

    /// The map of a level, if each level has its own.
    pub fn map_path(&self, level: LevelId) -> Option<&Path> {
        self.tiled()?.map_path(level)
    }

    /// The cell of an infinite map that the level's top-left one is.
    pub fn infinite_origin(&self, level: &Level) -> Option<Cell> {
        let source = self.tiled()?;
        tiled::was_infinite(level).then(|| source.origin_of(level))
    }

    /// The id that a level has when the files are opened again.
    pub fn level_key(&self, level: LevelId) -> LevelId {
        let is_new = self.tiled().is_some_and(|source| source.file_of(level).is_none());
        match self.map_path(level).and_then(Path::file_stem) {
            Some(stem) if is_new => LevelId::named(&stem.to_string_lossy()),
            _ => level,
        }
    }

    /// The id that an entity has when the files are opened again.
    pub fn entity_key(&self, level: LevelId, entity: EntityId) -> EntityId {
        self.tiled().and_then(|source| source.object_id(level, entity)).map_or(entity, EntityId)
    }

    /// The id that the files have for a layer, if they hold it.
    pub fn layer_key(&self, level: LevelId, layer: &Layer) -> Option<u32> {
        match self {
            // Before Tiled 1.2 a layer has only its name.
            Self::Tiled(source) => {
                Some(source.layer_id(level, layer.id).unwrap_or(LayerId::named(&layer.name).0))
            }
            Self::Ldtk(_) if layer.image().is_some() => Some(BACKGROUND_KEY),
            Self::Ldtk(source) => source.layer_uid(level, layer.id),
        }
    }
}

/// Whether two names are the same but for case and punctuation, as a name and its LDtk identifier are.
pub fn are_alike(first: &str, second: &str) -> bool {
    let letters =
        |name: &str| name.to_ascii_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
    first == second || (letters(first) == letters(second) && !letters(first).is_empty())
}
