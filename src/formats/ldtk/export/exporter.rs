//! The state that the parts of one export share. The other files here add the steps to it.

use super::atlas::Atlas;
use super::defaults::Defaults;
use super::ids::{Uids, hashed_iid, iid};
use crate::formats::ldtk::metadata::Metadata;
use crate::formats::shared::{Members, Report};
use crate::id::{EntityId, LayerId};
use crate::project::{Level, Project};

pub struct Exporter<'a> {
    pub project: &'a Project,
    pub metadata: &'a Metadata,
    pub defaults: Defaults,
    pub uids: Uids,
    pub atlas: Atlas<'a>,
    pub report: &'a mut Report,
}

impl<'a> Exporter<'a> {
    /// The id of the imported layer that has this name in any level. LDtk's layers are the same in all levels.
    fn imported_layer(&self, name: &str) -> Option<LayerId> {
        let namesakes = self.project.levels.iter().filter_map(|level| level.layer_named(name));
        namesakes.map(|layer| layer.id).find(|&id| self.metadata.layer(id).is_some())
    }

    pub fn layer_metadata(&self, name: &str) -> Option<&'a Members> {
        self.metadata.layer(self.imported_layer(name)?)
    }

    pub fn level_settings(&self, level: &Level) -> Option<&'a Members> {
        Some(&self.metadata.level(level.id)?.settings)
    }

    pub fn world_iid(&self) -> String {
        iid(self.metadata.settings.get("dummyWorldIid"), &format!("world {}", self.project.levels[0].id))
    }

    pub fn level_iid(&self, level: &Level) -> String {
        let imported = self.level_settings(level).and_then(|settings| settings.get("iid"));
        iid(imported, &format!("level {}", level.id))
    }

    /// The iid of a level's instance of the layer with this name, which the level itself may lack.
    pub fn layer_iid(&self, level: &Level, name: &str) -> String {
        let id = level.layer_named(name).map(|layer| layer.id).or_else(|| self.imported_layer(name));
        let imported = self.metadata.level(level.id).and_then(|metadata| metadata.layer_iid(id?));
        imported.map_or_else(|| hashed_iid(&format!("layer {name} of {}", level.id)), String::from)
    }

    pub fn entity_iid(&self, level: &Level, id: EntityId) -> String {
        let imported = self.metadata.level(level.id).and_then(|metadata| metadata.entity_iid(id));
        imported.map_or_else(|| hashed_iid(&format!("entity {id} of {}", level.id)), String::from)
    }
}
