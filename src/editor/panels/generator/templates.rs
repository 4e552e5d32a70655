//! The designer's room templates: marking doors, and tagging.

use eframe::egui::{self, Rect, RichText, Ui, Vec2};
use lucide_icons::Icon;

use crate::editor::art::{cell_to_vec, size_to_vec};
use crate::editor::panels::Dialog;
use crate::editor::{View, theme, widgets};
use crate::project::{Edit, Template, tags};

const PLAN: Vec2 = Vec2::new(380.0, 320.0);

pub fn list(ui: &mut Ui, view: &mut View) {
    let templates = &view.document.project().templates;
    if templates.is_empty() {
        widgets::hint(
            ui,
            "Select a room on the map, and make a template of it. Yours are placed before the twelve built in.",
        );
    }
    for (index, template) in templates.iter().enumerate() {
        let row = widgets::list_row(ui, &format!("Template {}", template.name), false, |ui| {
            widgets::from_right(ui, |ui| {
                if widgets::icon_button(ui, Icon::Trash, &format!("Remove {}", template.name)).clicked() {
                    view.edit(Edit::SetTemplates([&templates[..index], &templates[index + 1..]].concat()));
                }
                ui.label(RichText::new(&template.tag).small().color(theme::DIM));
                widgets::clipped(ui, &template.name);
            });
        });
        if row.clicked() {
            view.state.dialog = Some(Dialog::Template(Box::new(TemplateDialog {
                template: template.clone(),
                replaces: Some(index),
            })));
        }
    }
}

pub struct TemplateDialog {
    pub template: Template,
    pub replaces: Option<usize>,
}

impl TemplateDialog {
    /// Returns whether it stays open.
    pub fn show(&mut self, context: &egui::Context, view: &mut View) -> bool {
        let modal = widgets::modal(context, "Room template", |ui| {
            ui.set_width(PLAN.x);
            self.plan(ui, view);
            widgets::hint(
                ui,
                "Click ground on the edge to mark or unmark a door. Hallways join only at doors.",
            );
            let template = &mut self.template;
            widgets::row(ui, "Name", "", |ui| ui.text_edit_singleline(&mut template.name));
            widgets::row(
                ui,
                "Tag",
                "A start room holds the start, a boss room the exit, and a treasure room lies off the way",
                |ui| {
                    let all = [tags::ROOM, tags::START, tags::TREASURE, tags::BOSS].map(String::from);
                    widgets::choice(ui, "Tag", 110.0, &mut template.tag, all, String::clone);
                    ui.checkbox(&mut template.turns, "May be turned")
                        .on_hover_text("Untick it where tiles hang on walls");
                },
            );
            let valid = template.validate();
            if let Err(problem) = &valid {
                widgets::warning(ui, &widgets::capitalised(&problem.to_string()));
            }
            ui.add_space(8.0);
            ui.horizontal(|ui| {
                let keep =
                    ui.add_enabled(valid.is_ok(), widgets::filled("Keep template", theme::ACCENT)).clicked();
                if keep {
                    let mut templates = view.document.project().templates.to_vec();
                    let place =
                        self.replaces.map_or(templates.len()..templates.len(), |index| index..index + 1);
                    templates.splice(place, [self.template.clone()]);
                    view.edit(Edit::SetTemplates(templates));
                    view.state.selection = None;
                }
                !(ui.button("Cancel").clicked() || keep)
            })
            .inner
        });
        modal.inner && !modal.should_close()
    }

    fn plan(&mut self, ui: &mut Ui, view: &View) {
        let template = &mut self.template;
        let side = (PLAN / size_to_vec(template.size)).min_elem().min(32.0).floor();
        let (area, _) = ui
            .allocate_exact_size(Vec2::new(PLAN.x, side * template.size.height as f32), egui::Sense::hover());
        let corner = area.center() - size_to_vec(template.size) * side / 2.0;
        let place = |cell| Rect::from_min_size(corner + cell_to_vec(cell) * side, Vec2::splat(side));
        for cell in template.size.rect().cells() {
            let colour = view
                .rules()
                .terrain(template.terrain_at(cell))
                .map_or(theme::VOID, |terrain| theme::rgb(terrain.color).gamma_multiply(0.5));
            ui.painter().rect_filled(
                place(cell).shrink(0.5),
                0,
                if template.doors.contains(&cell) { theme::GOOD } else { colour },
            );
            if template.may_be_door(cell) {
                let response = ui.interact(place(cell), ui.make_persistent_id(cell), egui::Sense::click());
                response.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("Door at {cell}"))
                });
                if response.hovered() {
                    widgets::outline(ui, place(cell), theme::TEXT);
                }
                if response.clicked() && !template.doors.insert(cell) {
                    template.doors.remove(&cell);
                }
            }
        }
        let tiles = template
            .tiles
            .iter()
            .filter(|tile| template.size.rect().contains(tile.1))
            .filter_map(|tile| Some((tile.2.tile()?, tile.1)));
        let sprites = template.entities.iter().filter_map(|entity| {
            Some((view.document.project().kind(&entity.kind)?.sprite_of(entity)?, entity.cell()))
        });
        tiles.chain(sprites).for_each(|(tile, cell)| {
            view.art.paint_tile(ui.painter(), tile, place(cell), egui::Color32::WHITE)
        });
    }
}
