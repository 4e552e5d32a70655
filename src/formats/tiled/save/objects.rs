//! Brings the objects of a map up to date. One that no edit has reached keeps its text, in whichever layer it is now.

use std::collections::HashMap;

use super::anchor::follow_stored_anchor;
use super::describer::Describer;
use super::differences::Differences;
use super::global_ids::MapTileIds;
use super::instances::{can_inherit, inherited_tile, lost_properties, subtract, template_of};
use super::properties::{new_node, patch_node};
use super::text::{Dialect, Item, NodeText, OpenNode};
use crate::error::Result;
use crate::formats::shared::{Report, reference};
use crate::formats::tiled::node::Node;
use crate::formats::tiled::notes;
use crate::formats::tiled::object_templates::detached;
use crate::formats::tiled::source::TemplateSource;
use crate::id::EntityId;
use crate::project::Entity;
use crate::tileset::Tile;

/// The entities as they were opened, each with its object's text.
pub type StoredObjects<'a> = HashMap<EntityId, (&'a Entity, NodeText<'a>)>;

#[derive(Clone, Copy)]
pub struct ObjectSaver<'a> {
    pub before: Describer<'a>,
    pub after: Describer<'a>,
    pub dialect: &'a Dialect,
    pub tile_ids: &'a MapTileIds<'a>,
    pub differences: &'a Differences,
    /// Whether every object may be written otherwise, as when the cells have another size.
    pub reaches_all: bool,
}

impl<'a> ObjectSaver<'a> {
    /// Whether an entity that is itself the same may need other text.
    pub fn reaches(&self, entity: &Entity) -> bool {
        self.reaches_all
            || self.differences.reach_entity(entity)
            || self.after.object_ids.new.contains_key(&entity.id)
    }

    pub fn save(&self, entity: &Entity, stored: &StoredObjects<'a>, report: &mut Report) -> Result<Item<'a>> {
        match stored.get(&entity.id) {
            Some(&(old, text)) if old == entity && !self.reaches(entity) => Ok(text.unchanged()),
            Some(&(old, text)) => self.patch(text, old, entity, report),
            None => self.write(entity, report),
        }
    }

    fn patch(
        &self,
        text: NodeText<'a>,
        old: &Entity,
        entity: &Entity,
        report: &mut Report,
    ) -> Result<Item<'a>> {
        let mut object = text.open()?;
        let template = template_of(entity, self.after.source);
        if notes::template_of(entity) != notes::template_of(old) || self.differences.reach_instance(entity) {
            return self.write(entity, report);
        }
        let mut before = self.before.object(old)?;
        let mut after = self.after.object(entity)?;
        if let Some(template) = template
            && !can_inherit(template, &after, entity)
        {
            self.warn(
                entity,
                "is no longer an instance of its template, since it has another kind of shape",
                report,
            );
            return self.write(&detached(entity), report);
        }
        self.warn_of_inheritance(entity, template, report);
        follow_stored_anchor(&object, &mut before, &mut after);
        if let Some(reference) = object.text("template") {
            for description in [&mut before, &mut after] {
                match template {
                    Some(template) => subtract(description, template, &reference),
                    None => description.extend([("template".into(), reference.as_str().into())]),
                }
            }
        }
        self.add_gids(&object, [old, entity], [&mut before, &mut after]);
        // Tiled takes the size of an instance only as a whole, and gives an object with none that of its tile.
        let is_resized = ["width", "height"].iter().any(|&key| before.get(key) != after.get(key));
        let has_other_tile =
            old.sprite.own().map(Tile::unflipped) != entity.sprite.own().map(Tile::unflipped);
        let needs_size = if template.is_some() { is_resized } else { has_other_tile };
        if needs_size && after.contains_key("width") {
            before.retain(|key, _| !matches!(key.as_str(), "width" | "height") || object.text(key).is_some());
        }
        patch_node(&mut object, "object", before, after)?;
        Ok(object.finish())
    }

    fn add_gids(&self, object: &OpenNode, [old, entity]: [&Entity; 2], [before, after]: [&mut Node; 2]) {
        let stored = object.id("gid");
        let gid = if old.sprite.own() == entity.sprite.own() {
            stored.map(|gid| self.tile_ids.kept(gid))
        } else {
            self.own_gid(entity)
        };
        before.extend(stored.map(|gid| ("gid".into(), gid.into())));
        after.extend(gid.map(|gid| ("gid".into(), gid.into())));
    }

    fn own_gid(&self, entity: &Entity) -> Option<u32> {
        let tile =
            entity.sprite.own().filter(|&tile| Some(tile) != inherited_tile(entity, self.after.source))?;
        Some(self.tile_ids.gid(tile))
    }

    fn write(&self, entity: &Entity, report: &mut Report) -> Result<Item<'a>> {
        let template = template_of(entity, self.after.source);
        let mut object = self.after.object(entity)?;
        if let Some(template) = template {
            if !can_inherit(template, &object, entity) {
                return self.write(&detached(entity), report);
            }
            subtract(&mut object, template, &reference(&template.file.path, self.after.folder)?);
        }
        self.warn_of_inheritance(entity, template, report);
        object.extend(self.own_gid(entity).map(|gid| ("gid".into(), gid.into())));
        new_node(self.dialect, "object", object, |_| Ok(()))
    }

    fn warn_of_inheritance(&self, entity: &Entity, template: Option<&TemplateSource>, report: &mut Report) {
        for name in template.into_iter().flat_map(|template| lost_properties(template, entity)) {
            self.warn(entity, &format!("keeps the property \"{name}\", since its template has it"), report);
        }
        if let Some(class) = self.after.forced_class(entity) {
            self.warn(
                entity,
                &format!("has the class \"{class}\" in Tiled, since its tile or its template has it"),
                report,
            );
        }
    }

    fn warn(&self, entity: &Entity, what: &str, report: &mut Report) {
        let object =
            self.after.object_ids.get(entity.id).map_or("an object".into(), |id| format!("object {id}"));
        report.note(format!("{object} of \"{}\" {what}", self.after.level.name));
    }
}
