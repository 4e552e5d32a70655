//! The dialog in which the designer marks a room template's doors, and names and tags it.

use eframe::egui::accesskit::Role;
use eframe::egui::{self, Color32, Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, vec2};

use super::frame::{self, Next};
use crate::editor::model::screen::{cell_to_vec, size_to_vec};
use crate::editor::model::{Context, SelectionAction};
use crate::editor::ui::{theme, widgets};
use crate::grid::{Cell, Size};
use crate::project::{Edit, Template, tags};
use crate::rules::RuleSet;

const PLAN_SIZE: Vec2 = vec2(380.0, 320.0);
const MAX_CELL_SIDE: f32 = 32.0;

pub struct TemplateDialog {
    template: Template,
    /// The index of the project's template that is being edited, or none for a new one.
    replaces: Option<usize>,
}

/// Where the template's cells are on the screen.
#[derive(Clone, Copy)]
struct PlanGrid {
    corner: Pos2,
    cell_side: f32,
}

impl PlanGrid {
    fn allocate(ui: &mut Ui, size: Size) -> Self {
        let cells = size_to_vec(size);
        let cell_side = (PLAN_SIZE / cells).min_elem().min(MAX_CELL_SIDE).floor();
        let (area, _) = ui.allocate_exact_size(vec2(PLAN_SIZE.x, cell_side * cells.y), Sense::hover());
        Self { corner: area.center() - cells * cell_side / 2.0, cell_side }
    }

    fn rect_of(self, cell: Cell) -> Rect {
        Rect::from_min_size(self.corner + cell_to_vec(cell) * self.cell_side, Vec2::splat(self.cell_side))
    }
}

impl TemplateDialog {
    pub fn new(template: Template, replaces: Option<usize>) -> Self {
        Self { template, replaces }
    }

    pub fn show(&mut self, context: &egui::Context, cx: &Context) -> Next {
        frame::modal(context, "Room template", |ui| {
            ui.set_width(PLAN_SIZE.x);
            self.plan(ui, cx);
            widgets::hint(
                ui,
                "Click ground on the edge to mark or unmark a door. Hallways join only at doors.",
            );
            self.settings(ui);
            let validity = self.template.validate();
            let next = frame::button_row(ui, |ui| {
                let is_accepted = frame::accept_button(ui, "Keep template", validity.is_ok()).clicked();
                if is_accepted {
                    self.store(cx);
                }
                let is_cancelled = ui.button("Cancel").clicked();
                Next::close_if(is_accepted || is_cancelled)
            });
            if let Err(problem) = &validity {
                widgets::warning(ui, &widgets::capitalised(&problem.to_string()));
            }
            next
        })
    }

    fn settings(&mut self, ui: &mut Ui) {
        let template = &mut self.template;
        widgets::row(ui, "Name", "", |ui| ui.text_edit_singleline(&mut template.name));
        let help = "A start room holds the start, a boss room the exit, and a treasure room lies off the way";
        widgets::row(ui, "Tag", help, |ui| {
            let options = [tags::ROOM, tags::START, tags::TREASURE, tags::BOSS].map(String::from);
            widgets::choice(ui, "Tag", 110.0, &mut template.tag, options, String::clone);
            ui.checkbox(&mut template.turns, "May be turned")
                .on_hover_text("Untick it where tiles hang on walls");
        });
    }

    fn store(&self, cx: &Context) {
        let mut templates = cx.project().templates.to_vec();
        match self.replaces.and_then(|index| templates.get_mut(index)) {
            Some(replaced) => replaced.clone_from(&self.template),
            None => templates.push(self.template.clone()),
        }
        cx.emit(Edit::SetTemplates(templates));
        cx.emit(SelectionAction::SetCells(None));
    }

    /// The template from above. A click on its edge marks or unmarks a door.
    fn plan(&mut self, ui: &mut Ui, cx: &Context) {
        let grid = PlanGrid::allocate(ui, self.template.size);
        for cell in self.template.size.rect().cells() {
            let rect = grid.rect_of(cell);
            ui.painter().rect_filled(rect.shrink(0.5), 0, self.colour_of(cell, cx.rules()));
            if self.template.may_be_door(cell) {
                self.door_button(ui, cell, rect);
            }
        }
        self.paint_tiles_and_entities(ui, cx, grid);
    }

    fn colour_of(&self, cell: Cell, rules: &RuleSet) -> Color32 {
        if self.template.doors.contains(&cell) {
            return theme::GOOD;
        }
        let terrain = rules.terrain_coded(self.template.terrain_at(cell));
        terrain.map_or(theme::VOID, |terrain| theme::rgb(terrain.color).gamma_multiply(0.5))
    }

    fn door_button(&mut self, ui: &Ui, cell: Cell, rect: Rect) {
        let response = ui.interact(rect, ui.make_persistent_id(cell), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Door at {cell}")));
        if response.hovered() {
            widgets::outline(ui, rect, theme::TEXT);
        }
        if response.clicked() {
            let was_door = self.template.doors.remove(&cell);
            if !was_door {
                self.template.doors.insert(cell);
            }
        }
    }

    fn paint_tiles_and_entities(&self, ui: &Ui, cx: &Context, grid: PlanGrid) {
        let area = self.template.size.rect();
        for painted in self.template.tiles.iter().filter(|painted| area.contains(painted.cell)) {
            if let Some(tile) = painted.paint.tile() {
                cx.art.paint_tile(ui.painter(), tile, grid.rect_of(painted.cell), Color32::WHITE);
            }
        }
        for entity in &self.template.entities {
            if let Some(sprite) = cx.project().kind(entity.kind).and_then(|kind| kind.sprite_of(entity)) {
                cx.art.paint_tile(ui.painter(), sprite, grid.rect_of(entity.cell()), Color32::WHITE);
            }
        }
    }
}
