//! The Brush with an entity kind on it, which puts one entity down and goes on to drag it.

use super::gesture::Gesture;
use super::hit_test::entity_at;
use super::inking::painter;
use super::objects;
use super::pointer::Pointer;
use crate::dungeon::kinds;
use crate::editor::model::{Context, Ink, SelectionAction};
use crate::id::{EntityId, KindId};
use crate::project::{Edit, Entity, Level, LevelEdit};

pub fn begin(press: Pointer, cx: &Context) -> Option<Box<dyn Gesture>> {
    let Ink::Entity(kind) = cx.workspace.brush.ink else { return None };
    if is_spot_taken(kind, press, cx) {
        return objects::begin(press, cx);
    }
    let entity = cx.project().kind(kind)?.instance(EntityId::random(), press.cell(cx));
    let with_mirror_images = painter(cx).place_entities(&[entity], None)?;
    let Edit::Level(_, LevelEdit::PutEntities { layer, mut entities }) = with_mirror_images else {
        return None;
    };
    if kind == kinds::START {
        // The unmirrored entity is the last.
        entities = vec![only_start(entities.pop()?, cx.level())];
    }
    cx.edit_level(LevelEdit::PutEntities { layer, entities: entities.clone() });
    cx.emit(SelectionAction::SetEntities(entities.iter().map(|entity| entity.id).collect()));
    Some(objects::carry(entities, press, cx))
}

/// Whether the press takes hold of an entity that is there, rather than placing one. Another kind's entity with no
/// sprite, such as a trigger, leaves the spot free.
fn is_spot_taken(kind: KindId, press: Pointer, cx: &Context) -> bool {
    let Some((_, entity)) = entity_at(cx, press) else { return false };
    entity.kind == kind || cx.project().kind(entity.kind).is_some_and(|other| other.sprite.is_some())
}

/// A level has one start, so the start that it has moves to where the new one would be.
fn only_start(new: Entity, level: &Level) -> Entity {
    match level.entities().find(|entity| entity.kind == kinds::START) {
        Some(start) => Entity { position: new.position, ..start.clone() },
        None => new,
    }
}
