//! The menu that a right click on the map opens, with the tools that do not erase with that button.

use std::collections::BTreeSet;

use eframe::egui::{Button, Response, RichText, Ui};
use lucide_icons::Icon;

use super::input::pointer_at;
use crate::editor::controls::{entity_label, entity_menu, entity_submenu, menu_item};
use crate::editor::model::{BrushAction, Command, Context, SelectionAction, SelectionCommand, Tool};
use crate::editor::render::Lens;
use crate::editor::tools::{self, Grip, Pointer, points};
use crate::editor::ui::theme;
use crate::grid::Shape;
use crate::project::{Edit, Entity, LevelEdit};

/// How many of the entities under the pointer are listed.
const MAX_LISTED: usize = 64;

#[derive(Default)]
pub struct ContextMenu {
    /// Where the menu was last opened.
    click: Pointer,
}

impl ContextMenu {
    pub fn show(&mut self, ui: &Ui, map: &Response, lens: Lens, cx: &Context) {
        let tool = cx.workspace.brush.tool;
        let is_busy = cx.has_dialog || cx.is_playing() || cx.workspace.selection.pick.is_some();
        if is_busy || !matches!(tool, Tool::Objects | Tool::Pan | Tool::Text) {
            return;
        }
        // The menu opens when the button is let go, so it finds the new selection.
        if ui.input(|input| input.pointer.secondary_pressed())
            && let Some(point) = map.hover_pos()
        {
            self.click = pointer_at(point, lens, ui.input(|input| input.modifiers));
            select_under(self.click, cx);
        }
        map.context_menu(|ui| contents(ui, cx, self.click));
    }
}

/// Selects the entity that is outlined under the pointer. A click on a selected one, or on a handle, changes nothing.
fn select_under(click: Pointer, cx: &Context) {
    let hit = tools::entity_at(cx, click).map(|(_, entity)| entity.id);
    let is_on_selected = hit.is_some_and(|id| cx.workspace.selection.entity_ids.contains(&id));
    if !is_on_selected && tools::handle_at(cx, click).is_none() {
        cx.emit(SelectionAction::SetEntities(hit.into_iter().collect()));
    }
}

fn contents(ui: &mut Ui, cx: &Context, click: Pointer) {
    ui.spacing_mut().item_spacing.y = 1.0;
    if cx.workspace.selection.entities().is_empty() {
        menu_item(ui, cx, Command::Selection(SelectionCommand::Paste).entry(), false);
        menu_item(ui, cx, Command::Tool(Tool::Text).entry(), false);
    } else {
        point_items(ui, cx, click);
        entity_menu(ui, cx);
        ui.separator();
    }
    if item(ui, Icon::MapPin, "Place a point here", true) {
        tools::add_point(click, cx);
    }
    let under = tools::entities_at(cx, click);
    if under.len() > 1 {
        entity_submenu(ui, Icon::MousePointer2, "Choose", |ui| {
            for (layer, entity) in under.into_iter().take(MAX_LISTED) {
                let is_selected = cx.workspace.selection.entity_ids.contains(&entity.id);
                let button =
                    Button::selectable(is_selected, entity_label(cx, entity)).right_text(layer.name.as_str());
                if ui.add(button).clicked() {
                    cx.emit(SelectionAction::SetEntities(BTreeSet::from([entity.id])));
                    cx.emit(BrushAction::SetTool(Tool::Objects));
                }
            }
        });
    }
}

/// What can be done to the one selected polygon or path.
fn point_items(ui: &mut Ui, cx: &Context, click: Pointer) {
    let [(layer, entity)] = cx.workspace.selection.entities() else { return };
    if entity.shape.points().is_empty() {
        return;
    }
    let level = cx.level();
    let pose = cx.pose(*layer, entity);
    if let Some(Grip::Vertex(index)) = tools::handle_at(cx, click).map(|held| held.grip) {
        change_item(ui, cx, Icon::CircleMinus, "Remove this point", points::without_point(pose, index));
    } else {
        let added =
            points::with_point_at(pose, pose.to_cells(click.pixel_on(level, level.layer(*layer)).round()));
        change_item(ui, cx, Icon::CirclePlus, "Add a point to it", added);
    }
    let label =
        if matches!(entity.shape, Shape::Path(_)) { "Close into a polygon" } else { "Open into a path" };
    change_item(ui, cx, Icon::Spline, label, points::opened_or_closed(entity));
    ui.separator();
}

fn change_item(ui: &mut Ui, cx: &Context, icon: Icon, label: &str, changed: Option<Entity>) {
    if item(ui, icon, label, changed.is_some())
        && let Some(entity) = changed
    {
        cx.emit(Edit::Named("reshape entities", vec![LevelEdit::put_entity(entity).in_level(cx.level().id)]));
    }
}

fn item(ui: &mut Ui, icon: Icon, label: &str, is_enabled: bool) -> bool {
    let icon = RichText::new(icon.unicode()).color(theme::DIM);
    ui.add_enabled(is_enabled, Button::new((icon, label))).accessible_name(label).clicked()
}
