//! Taking something from the map: onto the brush, or into a field.

use std::sync::Arc;

use super::{Gesture, Pointer, Tool, entity_at};
use crate::editor::state::Ink;
use crate::editor::{Change, View};
use crate::error::error;
use crate::field::{self, Field, FieldType, Reference};
use crate::grid::{Cell, Outline, Rect};
use crate::id::Id;
use crate::paint::Surface;
use crate::project::{Edit, Entity, Level, Project, Stamp};
use crate::scene;

pub fn begin(pointer: Pointer, view: &View) -> Box<dyn Gesture> {
    let cell = pointer.cell(view.document, view.state);
    Box::new(Picker { press: pointer, from: cell, to: cell })
}

/// A click takes one terrain, tile or kind of entity, and a drag a stamp.
struct Picker {
    press: Pointer,
    from: Cell,
    to: Cell,
}

impl Picker {
    /// From the selected layer or, if that has none there, from the topmost that has, which becomes the selected one.
    fn tile(&self, view: &mut View) -> Option<Ink> {
        let level = view.document.level();
        let shown = scene::layers(view.document)
            .filter(|it| it.layer.holds_tiles() && view.state.shows(level, it.layer));
        let found = shown.filter_map(|it| {
            Some((
                it.layer.id,
                it.tiled.mark_at(Cell::under(self.press.on(level, Some(it.layer)))).tile(view.rules())?,
            ))
        });
        let (layer, tile) = found.max_by_key(|found| Some(found.0) == view.state.layer)?;
        (view.state.layer, view.state.tileset) = (Some(layer), Some(tile.tileset));
        Some(Ink::Stamp(Arc::new(Stamp::of_paint(tile.into()))))
    }
}

impl Gesture for Picker {
    fn move_to(&mut self, pointer: Pointer, view: &mut View) {
        self.to = pointer.cell(view.document, view.state);
    }

    fn release(&mut self, view: &mut View) -> bool {
        let surface = view.state.surface(view.document);
        let area = Rect::spanning(self.from, self.to).intersection(surface.area(view.document));
        let ink = match &surface {
            _ if area.is_empty() => None,
            _ if self.from != self.to => Some(surface.copy(view.document, &area.into()))
                .filter(|it| !it.is_empty())
                .map(|it| Ink::Stamp(it.into())),
            Surface::Tiles(_) => self.tile(view),
            Surface::Terrain(name) | Surface::Everything(name) => {
                let entity =
                    entity_at(view.document, view.state, self.press).map(|it| Ink::Entity(it.1.kind.clone()));
                let terrain = view.document.level().terrain(name).map(|it| it.cells().get(self.from));
                let terrain = terrain.filter(|&id| id != 0).map(Ink::Terrain);
                if matches!(view.state.ink, Ink::Terrain(_)) {
                    terrain.or(entity)
                } else {
                    entity.or(terrain)
                }
            }
        };
        if let Some(ink) = ink {
            view.state.tool = if view.state.tool.inks() { view.state.tool } else { Tool::Brush };
            view.state.pick_ink(ink);
        }
        false
    }

    fn sketch(&self) -> Option<Outline> {
        Some(Rect::spanning(self.from, self.to).into())
    }
}

/// Whose fields are being set, within one level.
#[derive(Clone, Debug, PartialEq)]
pub enum Holder {
    Level,
    Entities(Vec<Id>),
}

impl Holder {
    /// What a reference leads to becomes hand work, so that generating again does not take it away.
    pub fn set(&self, project: &Project, level: &Level, name: &str, value: &Field) -> Edit {
        let own = match self {
            Self::Level => Edit::SetLevelFields(field::with_defaults(
                &[(name.into(), value.clone())].into(),
                &level.fields,
            )),
            Self::Entities(ids) => {
                let set = |entity: &Entity| {
                    let mut entity = entity.clone();
                    entity.fields.insert(name.into(), value.clone());
                    entity
                };
                let ids: std::collections::HashSet<_> = ids.iter().collect();
                let entities = level.entities().filter(|entity| ids.contains(&entity.id)).map(set).collect();
                Edit::PutEntities { layer: None, entities }
            }
        };
        let targets = value.items().iter().filter_map(|item| match item {
            Field::Reference(to) => project.resolve((*to)?).filter(|(_, entity)| !entity.by_hand),
            _ => None,
        });
        let kept = targets
            .map(|(level, entity)| Edit::InLevel(level.id, Box::new(Edit::put_entity(entity.clone()))));
        Edit::Named("set field", kept.chain([Edit::InLevel(level.id, Box::new(own))]).collect())
    }
}

/// A point or a reference that the next click on the map sets, perhaps in another level.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    pub level: Id,
    pub holder: Holder,
    pub name: String,
    pub value: Field,
    /// Among the value's items.
    pub index: usize,
}

impl Pick {
    pub fn answer(mut self, pointer: Pointer, view: &mut View) {
        let (project, shown) = (view.document.project(), view.document.level());
        let picked = if self.value.item_type() == FieldType::Point {
            Some(Field::Point(Cell::under(pointer.on(shown, None)).point()))
        } else {
            let found = entity_at(view.document, view.state, pointer);
            found.map(|(_, entity)| Field::Reference(Some(Reference { level: shown.id, entity: entity.id })))
        };
        let (Some(picked), Some(level)) = (picked, project.level(self.level)) else {
            view.state.picking = Some(self);
            return view.change(Change::Refuse(error!("click an entity, or press Esc")));
        };
        self.value.items_mut()[self.index] = picked;
        let edit = self.holder.set(project, level, &self.name, &self.value);
        view.change(Change::ShowLevel(self.level));
        view.edit(edit);
        if let Holder::Entities(ids) = self.holder {
            view.state.choose_in(self.level, ids.into_iter().collect());
        }
    }
}
