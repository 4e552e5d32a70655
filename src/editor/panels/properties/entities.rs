//! The properties of the selected entities. The first one's values show, and a change is made to them all.

use std::collections::BTreeSet;

use eframe::egui::Ui;
use lucide_icons::Icon;

use crate::editor::controls::fields::{self, SharedField};
use crate::editor::controls::small_command;
use crate::editor::model::{BrushAction, Command, Context, FieldHolder, Ink, SelectionCommand};
use crate::editor::ui::widgets;
use crate::grid::{Extent, MAX_SIDE, Point};
use crate::id::{EntityId, LayerId, LevelId};
use crate::project::{Edit, Entity, LevelEdit};

#[derive(Default)]
pub struct EntityProperties {
    summary: Option<Summary>,
}

/// What the selected entities have in common. Every entity of a level may be selected, so this is worked out
/// only when the project or the selection changes.
struct Summary {
    revision: u64,
    level: LevelId,
    selected_ids: BTreeSet<EntityId>,
    holder: FieldHolder,
    fields: Vec<SharedField>,
    are_one_kind: bool,
    /// Only entities that came from another editor's file can be rotated.
    are_all_imported: bool,
}

impl Summary {
    fn of(cx: &Context, first: &Entity) -> Self {
        Self {
            revision: cx.document.revision(),
            level: cx.level().id,
            selected_ids: cx.workspace.selection.entity_ids.clone(),
            holder: FieldHolder::Entities(selected(cx).map(|entity| entity.id).collect()),
            fields: fields::shared_fields(selected(cx).map(|entity| cx.project().fields_of(entity))),
            are_one_kind: selected(cx).all(|entity| entity.kind == first.kind),
            are_all_imported: selected(cx).all(|entity| entity.foreign.is_some()),
        }
    }

    fn is_current(&self, cx: &Context) -> bool {
        self.revision == cx.document.revision()
            && self.level == cx.level().id
            && self.selected_ids == cx.workspace.selection.entity_ids
    }
}

impl EntityProperties {
    pub fn show(&mut self, ui: &mut Ui, cx: &Context) {
        let Some((first_layer, first)) = cx.workspace.selection.entities().first() else { return };
        self.summary.take_if(|summary| !summary.is_current(cx));
        let summary = self.summary.get_or_insert_with(|| Summary::of(cx, first));

        header(ui, cx, first, summary);
        box_rows(ui, cx, first);
        if summary.are_all_imported {
            rotation_row(ui, cx, first);
        }
        layer_row(ui, cx, *first_layer);
        ui.push_id(first.id, |ui| fields::values(ui, cx, &summary.holder, &summary.fields));
        if summary.are_one_kind && cx.project().fields_of(first).is_empty() {
            widgets::hint(ui, "It has no fields. Edit its kind to add some.");
        }
    }
}

fn selected<'a>(cx: &Context<'a>) -> impl Iterator<Item = &'a Entity> + use<'a> {
    cx.workspace.selection.entities().iter().map(|(_, entity)| entity)
}

fn change_selected(cx: &Context, change: impl Fn(&Entity) -> Entity) {
    cx.edit_level(LevelEdit::PutEntities { layer: None, entities: selected(cx).map(change).collect() });
}

fn header(ui: &mut Ui, cx: &Context, first: &Entity, summary: &Summary) {
    let kind_name = cx.project().kind_name(first.kind);
    let title = match cx.workspace.selection.entities().len() {
        1 => kind_name.into(),
        count if summary.are_one_kind => format!("{count} × {kind_name}"),
        count => format!("{count} entities"),
    };
    widgets::section(ui, &title, |ui| {
        small_command(ui, cx, Command::Selection(SelectionCommand::Delete));
        small_command(ui, cx, Command::Selection(SelectionCommand::Duplicate));
        if summary.are_one_kind && widgets::icon_button(ui, Icon::Settings2, "Edit its kind").clicked() {
            cx.emit(BrushAction::PickInk(Ink::Entity(first.kind)));
        }
    });
}

fn box_rows(ui: &mut Ui, cx: &Context, first: &Entity) {
    let limit = f64::from(MAX_SIDE);
    let mut position = first.position;
    let mut size = first.size;
    widgets::row(ui, "Position", "Of the top-left corner, in cells. The others move along", |ui| {
        widgets::point(ui, "Position", [&mut position.x, &mut position.y], -limit..=limit, 0.1);
    });
    widgets::row(ui, "Size", "In cells", |ui| {
        widgets::point(ui, "Size", [&mut size.width, &mut size.height], 0.0..=limit, 0.1);
    });
    if position != first.position || size != first.size {
        change_selected(cx, |entity| following_first(entity, first, position, size));
    }
}

/// An entity once the first selected one has taken a new position and size. It keeps its distance from the
/// first, and takes over only the side that has changed.
fn following_first(entity: &Entity, first: &Entity, position: Point, size: Extent) -> Entity {
    let width = if size.width == first.size.width { entity.size.width } else { size.width };
    let height = if size.height == first.size.height { entity.size.height } else { size.height };
    let own_position = position + (entity.position - first.position);
    entity.clone().with_outline(entity.outline().stretched(own_position, Extent::new(width, height)))
}

fn rotation_row(ui: &mut Ui, cx: &Context, first: &Entity) {
    widgets::row(ui, "Rotation", "In degrees, clockwise", |ui| {
        let mut rotation = first.rotation;
        if widgets::number(ui, "Rotation", &mut rotation, -360.0..=360.0).changed() {
            change_selected(cx, |entity| Entity { rotation, ..entity.clone() });
        }
    });
}

fn layer_row(ui: &mut Ui, cx: &Context, first_layer: LayerId) {
    let level = cx.level();
    let entity_layers = level.layers.iter().rev().filter(|layer| layer.holds_entities());
    let options: Vec<_> = entity_layers.map(|layer| layer.id).collect();
    if options.len() <= 1 {
        return;
    }
    widgets::row(ui, "Layer", "", |ui| {
        let mut chosen = first_layer;
        let layer_name = |id: &LayerId| level.layer(*id).map_or_else(String::new, |layer| layer.name.clone());
        if widgets::choice(ui, "Entity layer", ui.available_width(), &mut chosen, options, layer_name) {
            move_to_layer(cx, chosen);
        }
    });
}

fn move_to_layer(cx: &Context, layer: LayerId) {
    let level = cx.level().id;
    let remove = LevelEdit::RemoveEntities(selected(cx).map(|entity| entity.id).collect());
    let put = LevelEdit::PutEntities { layer: Some(layer), entities: selected(cx).cloned().collect() };
    cx.emit(Edit::Named("move to layer", vec![remove.in_level(level), put.in_level(level)]));
}
