//! Adding the objects that need no kind of their own: text and points.

use super::gesture::Gesture;
use super::hit_test::entity_at;
use super::pointer::{Pointer, working_layer, working_projection};
use crate::editor::model::{Action, Command, Context, Pane, SelectionAction};
use crate::formats::tiled::{PLAIN_OBJECT, TextObject, make_point};
use crate::formats::{backdrop, imported_kind};
use crate::grid::{Cell, CellSize, Outline, PixelExtent, Projection, Rect};
use crate::id::{EntityId, KindId, LayerId};
use crate::project::{Edit, Entity, EntityKind, EntitySprite, Footing, LevelEdit, Project};

/// What a new text says.
pub const NEW_TEXT: &str = "Text";
/// The box of a text that was placed by a click, in the heights of its letters.
const TEXT_BOX: PixelExtent = PixelExtent::new(8.0, 3.0);

/// The kind of this name. If there is none, `edits` gets the one that adds it.
pub fn kind_or_new(name: &str, project: &Project, edits: &mut Vec<Edit>) -> KindId {
    if let Some(kind) = project.kind_named(name) {
        return kind.id;
    }
    let id = KindId::unused(name, |id| project.kind(id).is_some());
    edits.push(Edit::PutKind(Box::new(EntityKind { id, ..imported_kind(name) })));
    id
}

/// The Text tool drags out a box. A click on a text selects that instead, and a click beside the selected text
/// only lets go of it.
pub fn begin_text(press: Pointer, cx: &Context) -> Option<Box<dyn Gesture>> {
    if press.is_secondary() {
        return None;
    }
    let cell = press.cell(cx);
    let pressed_text = entity_at(cx, press).filter(|(_, entity)| TextObject::of(entity).is_some());
    Some(Box::new(TextBox {
        from: cell,
        to: cell,
        projection: working_projection(cx),
        pressed_text: pressed_text.map(|(_, entity)| entity.id),
    }))
}

struct TextBox {
    from: Cell,
    to: Cell,
    projection: Projection,
    pressed_text: Option<EntityId>,
}

impl Gesture for TextBox {
    fn move_to(&mut self, pointer: Pointer, cx: &Context) {
        self.to = pointer.cell(cx);
    }

    fn finish(&mut self, cx: &Context) {
        match self.pressed_text {
            Some(id) if self.from == self.to => select(id, cx),
            None if self.from == self.to && has_selected_text(cx) => {
                cx.emit(SelectionAction::SetEntities([].into()));
            }
            _ => add_text(Rect::spanning(self.from, self.to), cx),
        }
    }

    fn sketch(&self) -> Option<Outline> {
        Some(self.projection.shape_round(Rect::spanning(self.from, self.to)))
    }
}

fn has_selected_text(cx: &Context) -> bool {
    cx.workspace.selection.entities().iter().any(|(_, entity)| TextObject::of(entity).is_some())
}

/// The letters are as high as a cell, and stand out from the level's background.
fn add_text(cells: Rect, cx: &Context) {
    if let Err(cause) = TextObject::ensure_held_by(cx.project()) {
        cx.emit(Action::Refuse(cause));
        return;
    }
    let level = cx.level();
    let is_light = |colour: [u8; 3]| colour.map(u32::from).iter().sum::<u32>() > 3 * 128;
    let shade = if backdrop(cx.project(), level).is_some_and(is_light) { 0 } else { u8::MAX };
    let text = TextObject {
        words: NEW_TEXT.into(),
        pixel_size: level.cell_size.height,
        colour: [shade, shade, shade, u8::MAX],
        wraps: true,
        ..TextObject::default()
    };
    add("place text", working_layer(cx).map(|layer| layer.id), cx, |entity| {
        *entity = entity.clone().with_outline(working_projection(cx).shape_round(cells));
        if cells.size().area() == 1 {
            entity.size = level.cell_size.extent_to_cells(TEXT_BOX * f64::from(text.pixel_size));
        }
        text.put_on(entity);
    });
}

/// Adds a point on the selected layer, at the pixel under the pointer.
pub fn add_point(pointer: Pointer, cx: &Context) {
    let level = cx.level();
    let layer = cx.selected_layer().filter(|layer| layer.holds_entities());
    let position = pointer.on_pixel(level, layer);
    add("place point", layer.map(|layer| layer.id), cx, |entity| {
        entity.position = position;
        make_point(entity);
    });
}

fn add(label: &'static str, layer: Option<LayerId>, cx: &Context, shape: impl FnOnce(&mut Entity)) {
    let mut edits = Vec::new();
    let kind = kind_or_new(PLAIN_OBJECT, cx.project(), &mut edits);
    let id = EntityId::random();
    let mut entity = Entity { sprite: EntitySprite::None, ..Entity::new(id, kind, Cell::ZERO) };
    shape(&mut entity);
    let drawn = entity.outline();
    entity = entity
        .with_outline(Footing { projection: working_projection(cx), has_sprite: false }.of_drawn(drawn));
    edits.push(LevelEdit::PutEntities { layer, entities: vec![entity] }.in_level(cx.level().id));
    cx.emit(Edit::Named(label, edits));
    select(id, cx);
}

fn select(id: EntityId, cx: &Context) {
    cx.emit(SelectionAction::SetEntities([id].into()));
    cx.emit(Command::Pane(Pane::Properties));
}
