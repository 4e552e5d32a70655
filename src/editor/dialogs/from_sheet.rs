//! Rules from an autotile sheet: pick a layout and its corner, and see the result first.

use std::sync::Arc;

use eframe::egui::{self, ColorImage, TextureHandle, Ui, vec2};

use crate::editor::art::Art;
use crate::editor::panels::Dialog;
use crate::editor::panels::tileset::cutting;
use crate::editor::{View, theme, widgets};
use crate::error::{Result, error};
use crate::formats::{self, text};
use crate::grid::Cell;
use crate::project::{Document, Edit, ground_terrains};
use crate::rules::{LAYOUTS, Look, MAIN_TERRAIN, SheetPlan, Value};
use crate::scene::{Flat, compose};
use crate::tileset::{Sheets, Tileset};

const SHEET: egui::Vec2 = vec2(400.0, 270.0);
const PREVIEW: egui::Vec2 = vec2(352.0, 270.0);
/// Has every kind of corner, a hole, thin arms and an island.
const SAMPLE: &str = "\
###########
#....###.##
#......#..#
#..#...##.#
#.........#
##.##..#.##
#..###.####
#########.#
###########";

pub struct SheetDialog {
    /// `None` until there is a sheet.
    plan: Option<SheetPlan>,
    art: Art,
    preview: Option<(SheetPlan, Result<(Look, TextureHandle)>)>,
}

impl SheetDialog {
    /// Starts on the palette's tileset, if that is a sheet of the designer's.
    pub fn new(view: &View) -> Self {
        let own = view
            .document
            .project()
            .tilesets
            .iter()
            .filter(|tileset| !tileset.is_builtin() && tileset.a2_block.is_none());
        Self::of(view.document, own.max_by_key(|tileset| Some(tileset.id) == view.state.tileset).cloned())
    }

    fn of(document: &Document, tileset: Option<Tileset>) -> Self {
        let plan = |tileset| SheetPlan {
            name: document.level().unused_layer_name("ground"),
            ..SheetPlan::new(&LAYOUTS[0], tileset)
        };
        Self { plan: tileset.map(plan), art: Art::default(), preview: None }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, context: &egui::Context, view: &mut View) -> bool {
        let modal = widgets::modal(context, "Rules from a sheet", |ui| {
            ui.set_width(SHEET.x + PREVIEW.x + 16.0);
            if let Some(mut plan) = self.plan.take() {
                self.art.follow(context, std::slice::from_ref(&plan.tileset));
                ui.horizontal_top(|ui| {
                    ui.allocate_ui(SHEET, |ui| ui.vertical(|ui| self.sheet(ui, &mut plan)));
                    ui.vertical(|ui| self.preview(ui, &plan));
                });
                ui.columns_const(|[left, right]| {
                    let before = (plan.layout, plan.tileset.clone());
                    layout_settings(left, view, &mut plan);
                    cutting(right, &mut plan.tileset);
                    if let Some(sheet) = self
                        .art
                        .sheets
                        .get(plan.tileset.id)
                        .filter(|_| before != (plan.layout, plan.tileset.clone()))
                    {
                        plan.corner = plan.likely_corner(&sheet.image);
                    }
                });
                self.plan = Some(plan);
            } else {
                ui.label("Choose an autotile sheet: a blob, edge, corner or dual-grid set, or an RPG Maker A2 block.");
            }
            ui.add_space(8.0);
            ui.horizontal(|ui| self.buttons(ui, view)).inner
        });
        modal.inner && !modal.should_close()
    }

    fn sheet(&self, ui: &mut Ui, plan: &mut SheetPlan) {
        let area =
            egui::ScrollArea::both().max_height(SHEET.y).min_scrolled_height(SHEET.y).auto_shrink(false);
        area.show(ui, |ui| {
            let Some(sheet) = crate::editor::sheet::show(ui, &self.art, plan.tileset.id, SHEET, &[]) else {
                return;
            };
            plan.corner = sheet.clicked().map_or(plan.corner, crate::tileset::Tile::at);
            let block = plan.block();
            let pixels =
                plan.tileset.pixels_of(block.min).union(plan.tileset.pixels_of(block.max - Cell::new(1, 1)));
            // All that is not taken is dimmed.
            let shade = (sheet.response.rect.size().max_elem(), egui::Color32::from_black_alpha(150));
            let painter = ui.painter().with_clip_rect(sheet.response.rect);
            painter.rect_stroke(sheet.place(pixels), 0, shade, egui::StrokeKind::Outside);
            widgets::outline(ui, sheet.place(pixels), egui::Color32::WHITE);
        });
        widgets::hint(ui, "Click the layout's top-left tile.");
    }

    fn preview(&mut self, ui: &mut Ui, plan: &SheetPlan) {
        self.preview.take_if(|preview| preview.0 != *plan);
        let (_, preview) =
            self.preview.get_or_insert_with(|| (plan.clone(), render(ui.ctx(), plan, &self.art)));
        match preview {
            Ok((_, texture)) => {
                let size = texture.resolution_vec2() * (PREVIEW / texture.resolution_vec2()).min_elem();
                ui.add(egui::Image::new((texture.id(), size)).bg_fill(theme::VOID).alt_text("Preview"));
            }
            Err(problem) => widgets::warning(ui, &widgets::capitalised(&problem.to_string())),
        }
    }

    fn buttons(&self, ui: &mut Ui, view: &mut View) -> bool {
        let look =
            self.preview.as_ref().and_then(|preview| preview.1.as_ref().ok()).map(|preview| &preview.0);
        let add = ui.add_enabled(look.is_some(), widgets::filled("Add as a layer", theme::ACCENT)).clicked();
        let replace = ui.add_enabled(look.is_some(), egui::Button::new("Replace all rules")).clicked();
        if let Some(look) = look.filter(|_| add || replace) {
            let project = view.document.project();
            let mut look = if add { project.look_with(view.document.level(), look) } else { look.clone() };
            look.rules.terrains.clone_from(&project.rules.terrains);
            (view.state.list, view.state.rule) = (look.rules.lists.len() - 1, None);
            view.edit(Edit::Adopt(Arc::new(look)));
        }
        let cancel = ui.button("Cancel").clicked();
        if widgets::from_right(ui, |ui| ui.button("Choose PNG…")).clicked() {
            view.later(|editor| {
                editor.choose_file("Autotile sheet", &["png"], None, |editor, path| {
                    let (tileset, _) = formats::tileset_for_image(&path, editor.document.level().cell_size)?;
                    editor.state.dialog =
                        Some(Dialog::FromSheet(Box::new(Self::of(&editor.document, Some(tileset)))));
                    Ok(())
                });
                Ok(())
            });
        }
        !(add || replace || cancel)
    }
}

fn layout_settings(ui: &mut Ui, view: &View, plan: &mut SheetPlan) {
    widgets::row(ui, "Layout", plan.layout.help, |ui| {
        widgets::choice(ui, "Layout", 160.0, &mut plan.layout, LAYOUTS, |layout| layout.name.into())
    });
    widgets::hint(ui, plan.layout.help);
    if plan.layout.has_free_rows() {
        widgets::row(ui, "Columns", "", |ui| {
            widgets::number(ui, "Columns", &mut plan.columns, 1..=48);
            ui.checkbox(&mut plan.blank_first, "First tile is blank");
        });
    }
    widgets::row(ui, "Draws", "The terrain that gets these tiles", |ui| {
        let terrains = view.rules().terrains.iter().filter(|terrain| terrain.layer == MAIN_TERRAIN);
        let options = [Value::Walkable]
            .into_iter()
            .chain(terrains.map(|terrain| Value::Named(terrain.name.clone())))
            .chain([Value::Nothing]);
        widgets::choice(ui, "Draws", 160.0, &mut plan.on, options.map(|value| vec![value]), |on| {
            crate::editor::panels::rules::describe(on)
        });
    });
}

/// The rules, and a picture of them at work on the sample.
fn render(context: &egui::Context, plan: &SheetPlan, art: &Art) -> Result<(Look, TextureHandle)> {
    let sheet = art.sheets.get(plan.tileset.id).ok_or_else(|| error!("there is no sheet"))?;
    sheet.problem.clone().map_or(Ok(()), Err)?;
    let mut sample = SheetPlan { on: vec![Value::Walkable], ..plan.clone() }.look(sheet.image_size())?;
    sample.rules.terrains = ground_terrains();
    let document = Document::new(formats::new_project(&text::parse(SAMPLE)?, &sample)?, 0)?;
    let sheets = Sheets::load(&sample.tilesets);
    let picture = compose(&Flat::of(&document, &sheets), &sheets)?;
    let picture =
        if picture.width() > 2048 { image::imageops::thumbnail(&picture, 1100, 900) } else { picture };
    let pixels =
        ColorImage::from_rgba_unmultiplied([picture.width() as usize, picture.height() as usize], &picture);
    Ok((
        plan.look(sheet.image_size())?,
        context.load_texture("preview", pixels, egui::TextureOptions::NEAREST),
    ))
}
