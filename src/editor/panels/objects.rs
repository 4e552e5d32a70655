//! The Objects panel: the level's entities from the topmost down, with a search.

use std::collections::BTreeSet;

use eframe::egui::{RichText, ScrollArea, TextEdit, Ui};
use lucide_icons::Icon;

use super::layout::{allocate_square, detail};
use crate::editor::controls::{entity_label, entity_menu, paint_swatch};
use crate::editor::model::{BrushAction, Command, Context, Pane, SelectionAction, Tool, ViewAction};
use crate::editor::ui::{theme, widgets};
use crate::field::Field;
use crate::formats::tiled::{ObjectTemplate, TextObject};
use crate::id::{EntityId, LayerId, LevelId};
use crate::project::{Edit, Entity, Layer, LevelEdit};

const SWATCH_SIDE: f32 = 20.0;

#[derive(Default)]
pub struct ObjectList {
    search: String,
    /// The revision and the level that the rows were found in.
    found_in: Option<(u64, LevelId)>,
    rows: Vec<(LayerId, Entity)>,
    /// The row from which Shift-click selects.
    anchor: Option<EntityId>,
    /// The first selected entity in the last frame. The list scrolls to another.
    followed: Option<EntityId>,
}

impl ObjectList {
    pub fn show(&mut self, ui: &mut Ui, cx: &Context) {
        let field = TextEdit::singleline(&mut self.search).hint_text("Name, kind, layer or field");
        if ui.add(field.desired_width(ui.available_width() - 8.0)).accessible_name("Search objects").changed()
        {
            self.found_in = None;
        }
        // A drag edits in every frame, and a level may have a great many entities.
        let is_dragging = self.found_in.is_some() && ui.input(|input| input.pointer.any_down());
        let state = Some((cx.document.revision(), cx.level().id));
        if self.found_in != state && !is_dragging {
            self.found_in = state;
            self.rows = find(cx, &self.search);
        }
        self.summary(ui, cx);

        ui.spacing_mut().item_spacing.y = 0.0;
        let mut scroll_area = ScrollArea::vertical().auto_shrink(false);
        if let Some(index) = self.newly_selected_row(cx) {
            let centred = (index as f32 + 0.5) * widgets::ROW_HEIGHT - ui.available_height() / 2.0;
            scroll_area = scroll_area.vertical_scroll_offset(centred.max(0.0));
        }
        scroll_area.show_rows(ui, widgets::ROW_HEIGHT, self.rows.len(), |ui, indices| {
            for index in indices {
                ui.push_id(self.rows[index].1.id, |ui| self.row(ui, cx, index));
            }
        });
    }

    fn summary(&mut self, ui: &mut Ui, cx: &Context) {
        ui.horizontal(|ui| {
            let noun = if self.rows.len() == 1 { "object" } else { "objects" };
            ui.label(detail(format!("{} {noun}", self.rows.len())));
            widgets::from_right(ui, |ui| {
                if widgets::icon_button(ui, Icon::ListChecks, "Choose all of these").clicked() {
                    self.select(self.rows.iter().map(|(_, entity)| entity.id).collect(), cx);
                }
            });
        });
    }

    /// The row of an entity that has just been selected on the map.
    fn newly_selected_row(&mut self, cx: &Context) -> Option<usize> {
        let selected = cx.workspace.selection.entity_ids.first().copied();
        if std::mem::replace(&mut self.followed, selected) == selected {
            return None;
        }
        self.index_of(selected?)
    }

    fn index_of(&self, id: EntityId) -> Option<usize> {
        self.rows.iter().position(|(_, entity)| entity.id == id)
    }

    fn row(&mut self, ui: &mut Ui, cx: &Context, index: usize) {
        let (layer, entity) = &self.rows[index];
        let Some(layer) = cx.level().layer(*layer) else { return };
        let label = entity_label(cx, entity);
        let is_selected = cx.workspace.selection.entity_ids.contains(&entity.id);
        let name = format!("Object {label}");
        let response =
            widgets::list_row(ui, &name, is_selected, |ui| row_contents(ui, cx, layer, entity, &label));
        let (id, cell) = (entity.id, entity.cell());
        if response.double_clicked() {
            cx.emit(ViewAction::GoTo(cell));
        } else if response.clicked() {
            let ids = self.selection_after_click(ui, cx, index);
            self.select(ids, cx);
        } else if response.secondary_clicked() {
            self.select(
                if is_selected { cx.workspace.selection.entity_ids.clone() } else { [id].into() },
                cx,
            );
        }
        response.context_menu(|ui| entity_menu(ui, cx));
    }

    /// Ctrl toggles a row, and Shift selects up to it.
    fn selection_after_click(&mut self, ui: &Ui, cx: &Context, index: usize) -> BTreeSet<EntityId> {
        let modifiers = ui.input(|input| input.modifiers);
        if let Some(anchor) = self.anchor.filter(|_| modifiers.shift).and_then(|id| self.index_of(id)) {
            return self.rows[anchor.min(index)..=anchor.max(index)]
                .iter()
                .map(|(_, entity)| entity.id)
                .collect();
        }
        let id = self.rows[index].1.id;
        self.anchor = Some(id);
        let clicked = BTreeSet::from([id]);
        if modifiers.command { &cx.workspace.selection.entity_ids ^ &clicked } else { clicked }
    }

    fn select(&mut self, ids: BTreeSet<EntityId>, cx: &Context) {
        self.followed = ids.first().copied();
        cx.emit(SelectionAction::SetCells(None));
        cx.emit(SelectionAction::SetEntities(ids));
        cx.emit(BrushAction::SetTool(Tool::Objects));
        cx.emit(Command::Pane(Pane::Properties));
    }
}

fn row_contents(ui: &mut Ui, cx: &Context, layer: &Layer, entity: &Entity, label: &str) {
    let square = allocate_square(ui, SWATCH_SIDE);
    if let Some(sprite) = cx.pose(layer.id, entity).sprite {
        paint_swatch(ui, cx.art, Some(sprite), square);
    }
    widgets::from_right(ui, |ui| {
        let (icon, verb) = if entity.visible { (Icon::Eye, "Hide") } else { (Icon::EyeOff, "Show") };
        if widgets::icon_button(ui, icon, &format!("{verb} object {label}")).clicked() {
            let put = LevelEdit::put_entity(Entity { visible: !entity.visible, ..entity.clone() });
            cx.emit(Edit::Named("show or hide entity", vec![put.in_level(cx.level().id)]));
        }
        ui.label(detail(layer.name.as_str()));
        let colour = if entity.visible && cx.shows(cx.level(), layer) { theme::TEXT } else { theme::DIM };
        widgets::clipped(ui, RichText::new(label).color(colour));
    });
}

/// The entities that have each word of the search somewhere, topmost first.
fn find(cx: &Context, search: &str) -> Vec<(LayerId, Entity)> {
    let level = cx.level();
    let search = search.to_lowercase();
    let mut rows = Vec::new();
    for layer in level.layers.iter().rev() {
        let mut entities: Vec<_> = layer.entities().iter().collect();
        if !search.trim().is_empty() {
            entities.retain(|entity| {
                let text = searched_text(cx, layer, entity);
                search.split_whitespace().all(|word| text.contains(word))
            });
        }
        cx.project().sort_for_drawing(layer, level.projection_of(layer), &mut entities);
        rows.extend(entities.into_iter().rev().map(|entity| (layer.id, entity.clone())));
    }
    rows
}

fn searched_text(cx: &Context, layer: &Layer, entity: &Entity) -> String {
    let project = cx.project();
    let mut parts = vec![entity_label(cx, entity), project.kind_name(entity.kind).into(), layer.name.clone()];
    parts.extend(ObjectTemplate::of(project, entity).map(|template| template.stamp.name.clone()));
    parts.extend(TextObject::of(entity).map(|text| text.words));
    for (name, field) in project.fields_of(entity) {
        parts.push(name);
        for item in field.items() {
            match item {
                Field::Text(text) | Field::Enum { value: text, .. } => parts.push(text.clone()),
                Field::Integer(number) => parts.push(number.to_string()),
                _ => {}
            }
        }
    }
    parts.join("\n").to_lowercase()
}
