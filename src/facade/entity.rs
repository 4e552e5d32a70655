//! Entities in brief: what each is, and which cell it is on.

use super::map::Map;
use crate::grid::Cell;
use crate::{project, scene};

/// An entity on a [`Map`], in brief. An [`Object`](crate::Object) has all of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entity {
    /// Such as `start`, `exit` or `key`.
    pub kind: String,
    /// The column under its centre.
    pub x: i32,
    /// The row under its centre.
    pub y: i32,
    /// What a key shares with the doors that it opens.
    pub lock: Option<String>,
}

impl Map {
    /// Stored entities and those that rules place.
    pub fn entities(&self) -> Vec<Entity> {
        let entities = scene::layers(&self.tiled).flat_map(|view| view.entities(scene::everywhere()));
        entities.map(|entity| self.public_entity(&entity)).collect()
    }

    fn public_entity(&self, entity: &project::Entity) -> Entity {
        let Cell { x, y } = entity.cell();
        let lock = entity.lock();
        Entity {
            kind: self.tiled.project().kind_name(entity.kind).into(),
            x,
            y,
            lock: (!lock.is_empty()).then(|| lock.into()),
        }
    }
}
