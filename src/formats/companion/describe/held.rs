//! A project beside what the files hold of it, and which of their parts stand for each other.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;

use crate::error::Result;
use crate::field::Reference;
use crate::formats::companion::host::Host;
use crate::formats::companion::members::{change_references, change_references_within, to_value};
use crate::formats::companion::opening::Opening;
use crate::formats::companion::patch::Patch;
use crate::formats::companion::tiles::is_bare;
use crate::formats::shared::Members;
use crate::id::{EntityId, LevelId};
use crate::project::{Layer, Level, Project};

#[derive(Clone, Copy)]
pub struct Describer<'a> {
    pub project: &'a Project,
    /// The files as they are saved, which know the ids of `project`.
    pub host: &'a Host,
    /// What opening the files would give, with the project's ids for its tilesets. It may lack unchanged levels.
    pub held: &'a Project,
    /// The files as they know the ids of `held`.
    pub held_host: &'a Host,
    pub opening: &'a Opening,
    /// The ids that levels have in the files, where the saver does not know them: that of a level which has taken a
    /// lone map over, and those of an LDtk project from before iids.
    pub ids_in_files: &'a HashMap<LevelId, LevelId>,
}

/// A layer with the one that holds it in the file.
pub struct Pair<'a> {
    pub layer: &'a Layer,
    pub held: &'a Layer,
    pub key: u32,
    /// The file's further layers that the layer was dealt onto.
    pub parts: Vec<&'a Layer>,
}

impl Describer<'_> {
    /// The id that a level has when the files are opened again.
    pub fn level_key(self, level: LevelId) -> LevelId {
        self.ids_in_files.get(&level).copied().unwrap_or_else(|| self.host.level_key(level))
    }

    fn reference_key(self, Reference { level, entity }: Reference) -> Reference {
        let in_file = self.ids_in_files.get(&level).copied().unwrap_or(level);
        let key = self.host.entity_key(in_file, entity);
        // A reference that leads nowhere must not come to lead to a new object that has been given its id.
        let is_taken = self.project.level(in_file).is_some_and(|level| {
            level.entity(entity).is_none()
                && level.entities().any(|other| self.host.entity_key(in_file, other.id) == key)
        });
        Reference { level: self.level_key(level), entity: if is_taken { EntityId(0) } else { key } }
    }

    /// A part as it is stored, with its references by the files' ids.
    pub fn value_of(self, file: &impl Serialize) -> Result<Value> {
        let mut value = to_value(file)?;
        change_references_within(&mut value, &|target| self.reference_key(target));
        Ok(value)
    }

    pub fn patch(self, mut warren: Members, mut file: Members) -> Patch {
        for members in [&mut warren, &mut file] {
            change_references(members, &|target| self.reference_key(target));
        }
        Patch::between(&warren, &file)
    }

    /// The layers of `level` that the file holds, in the file's order, and the file's empty layers that it lacks.
    pub fn pair_layers<'b>(self, level: &'b Level, held: &'b Level) -> (Vec<Pair<'b>>, Vec<&'b Layer>) {
        let mut unpaired: Vec<_> = level.layers.iter().collect();
        let mut pairs: Vec<Pair> = Vec::new();
        let mut absent = Vec::new();
        for held_layer in &held.layers {
            let Some(key) = self.held_host.layer_key(held.id, held_layer) else { continue };
            let stands_for = |layer: &&Layer| match self.host {
                Host::Tiled(_) => layer.id == held_layer.id,
                Host::Ldtk(_) => self.host.layer_key(level.id, layer) == Some(key),
            };
            if let Some(index) = unpaired.iter().position(stands_for) {
                pairs.push(Pair { layer: unpaired.remove(index), held: held_layer, key, parts: Vec::new() });
            } else if !self.host.is_tiled() && is_bare(held_layer) {
                absent.push(held_layer);
            } else if let Some(below) = pairs.last_mut() {
                below.parts.push(held_layer);
            }
        }
        (pairs, absent)
    }
}
