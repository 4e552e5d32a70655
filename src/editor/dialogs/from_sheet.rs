//! The dialog that makes rules, or a whole terrain, from an autotile sheet. It shows what a layout gives at a corner.

use std::sync::Arc;

use eframe::egui::{self, Color32, Ui, Vec2, vec2};

use super::draft_images::{DraftImages, READING_IMAGE};
use super::frame::{self, Next};
use super::sheet_preview::SheetPreview;
use super::{scope_choice, sheet_layout};
use crate::editor::controls::sheet::SheetResponse;
use crate::editor::controls::{self, describe};
use crate::editor::model::{
    Action, Art, BrushAction, Context, DialogRequest, FileAction, FileToLoad, Ink, RuleAction, TilesetDraft,
};
use crate::editor::services::Workers;
use crate::editor::ui::widgets;
use crate::error::{Error, Result};
use crate::grid::{Cell, size_text};
use crate::id::TilesetId;
use crate::paint::Brush;
use crate::project::{Edit, Scope, SheetTerrain};
use crate::rules::{Layout, Look, MAIN_TERRAIN, RuleSet, SheetPlan, Value};
use crate::tileset::Tileset;

const SHEET_SIZE: Vec2 = vec2(400.0, 270.0);
const PREVIEW_SIZE: Vec2 = vec2(352.0, 270.0);
const COLUMN_GAP: f32 = 16.0;
const CHOICE_WIDTH: f32 = 160.0;
const MAX_COLUMNS: i32 = 48;
const UNUSED_TILE_SHADE: Color32 = Color32::from_black_alpha(150);

pub struct FromSheetDialog {
    /// There is no plan until there is a sheet.
    plan: Option<SheetPlan>,
    new_terrain: NewTerrain,
    is_guessed: bool,
    scope: Scope,
    images: DraftImages,
    preview: SheetPreview,
}

/// The terrain that is made for the tiles, in place of those that the plan names.
struct NewTerrain {
    is_wanted: bool,
    is_walkable: bool,
}

impl FromSheetDialog {
    /// With no tileset, the dialog starts on one of the designer's sheets.
    pub fn new(tileset: Option<&Tileset>, workers: &Workers, cx: &Context) -> Self {
        let level = cx.level();
        let layout = Layout::all().find(|layout| layout.suits(level.lattice));
        let plan = tileset.or_else(|| likeliest_sheet(cx)).zip(layout).map(|(tileset, layout)| SheetPlan {
            name: level.unused_layer_name("ground"),
            grid: (!level.lattice.is_orthogonal()).then_some((level.lattice, level.cell_size)),
            ..SheetPlan::new(layout, tileset.clone())
        });
        Self {
            plan,
            new_terrain: NewTerrain { is_wanted: false, is_walkable: true },
            is_guessed: false,
            scope: scope_choice::usual_scope(cx.project()),
            images: DraftImages::new(workers),
            preview: SheetPreview::new(workers),
        }
    }

    /// Starts on a guess, ready to make a terrain that is named after the sheet.
    pub fn guessed(mut plan: SheetPlan, workers: &Workers, cx: &Context) -> Self {
        plan.name = cx.project().unused_terrain_name(&plan.tileset.name);
        Self {
            plan: Some(plan),
            new_terrain: NewTerrain { is_wanted: true, is_walkable: true },
            is_guessed: true,
            ..Self::new(None, workers, cx)
        }
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        !self.images.is_current() || self.preview.is_busy()
    }

    pub fn show(&mut self, context: &egui::Context, cx: &Context) -> Next {
        let next = frame::modal(context, "Rules from a sheet", |ui| {
            ui.set_width(SHEET_SIZE.x + PREVIEW_SIZE.x + COLUMN_GAP);
            self.content(ui, cx);
            frame::button_row(ui, |ui| self.buttons(ui, cx))
        });
        if let Some(plan) = &self.plan {
            self.images.follow(&plan.tileset, cx);
            self.preview.follow(plan, &self.images.art().sheets);
        }
        next
    }

    /// The rules that the plan gives, or why it gives none. It is `None` until the sheet is decoded.
    fn look(&self) -> Option<Result<Look>> {
        let plan = self.plan.as_ref()?;
        let sheet = self.images.art().sheets.first_of(plan.tileset.id)?;
        if let Some(problem) = &sheet.problem {
            return Some(Err(problem.clone()));
        }
        let look = plan.look(sheet.image_size());
        match self.preview.picture() {
            Some(Err(problem)) if look.is_ok() => Some(Err(problem.clone())),
            _ => Some(look),
        }
    }

    fn content(&mut self, ui: &mut Ui, cx: &Context) {
        let problem = self.look().and_then(Result::err);
        let Some(plan) = &mut self.plan else {
            ui.label(
                "Choose an autotile sheet: a blob, edge, corner or dual-grid set, or an RPG Maker A2 block.",
            );
            return;
        };
        let art = self.images.art();
        ui.horizontal_top(|ui| {
            ui.allocate_ui(SHEET_SIZE, |ui| ui.vertical(|ui| corner_picker(ui, art, plan)));
            ui.vertical(|ui| preview_or_problem(ui, &self.preview, problem.as_ref()));
        });
        settings(ui, cx.rules(), art, plan, &mut self.new_terrain);
        scope_choice::show(ui, cx.project(), &mut self.scope);
        ui.horizontal(|ui| cell_size_note(ui, cx, plan));
    }

    fn buttons(&self, ui: &mut Ui, cx: &Context) -> Next {
        let look = self.look().and_then(Result::ok);
        let label = if self.new_terrain.is_wanted { "Add as a terrain" } else { "Add as a layer" };
        let add = frame::accept_button(ui, label, look.is_some());
        let replace = self.replace_button(ui, look.as_ref());
        if self.scope == Scope::ThisLevel {
            widgets::hint(ui, "Replacing is for all levels only.");
        }
        let next = widgets::from_right(ui, |ui| self.buttons_from_right(ui, cx));
        let edit = match look {
            Some(_) if add.clicked() && self.new_terrain.is_wanted => {
                if let Err(refusal) = self.add_terrain(cx) {
                    cx.emit(Action::Refuse(refusal));
                }
                return Next::Close;
            }
            Some(look) if add.clicked() => {
                Edit::AddRules { look: Arc::new(look), level: cx.level().id, scope: self.scope }
            }
            Some(mut look) if replace.clicked() => {
                look.rules.terrains.clone_from(&cx.rules().terrains);
                Edit::Adopt(Arc::new(look))
            }
            _ => return next,
        };
        cx.emit(edit);
        cx.emit(RuleAction::SelectLastList);
        Next::Close
    }

    fn buttons_from_right(&self, ui: &mut Ui, cx: &Context) -> Next {
        let mut next = Next::close_if(ui.button("Cancel").clicked());
        if ui.button("Choose PNG…").clicked() {
            cx.emit(FileAction::Choose(FileToLoad::AutotileSheet));
        }
        if let Some(plan) = self.plan.as_ref().filter(|_| self.is_guessed)
            && ui.button("Plain tileset…").on_hover_text("Paint its tiles by hand, with no rules").clicked()
        {
            let tileset = Tileset { id: TilesetId::random(), ..plan.tileset.clone() };
            cx.emit(DialogRequest::Tileset(Box::new(TilesetDraft {
                tileset,
                is_new: true,
                sets_cell_size: true,
            })));
            next = Next::Close;
        }
        next
    }

    /// Adds the terrain, and gets ready to paint with it.
    fn add_terrain(&self, cx: &Context) -> Result<()> {
        let Some(plan) = &self.plan else { return Ok(()) };
        let Some(sheet) = self.images.art().sheets.first_of(plan.tileset.id) else { return Ok(()) };
        let terrain = SheetTerrain {
            plan,
            image_size: sheet.image_size(),
            colour: plan.terrain_colour(&sheet.image).unwrap_or_default(),
            is_walkable: self.new_terrain.is_walkable,
        };
        let (id, edit) = terrain.edit(cx.project(), cx.level().id, self.scope)?;
        cx.emit(edit);
        cx.emit(RuleAction::SelectLastList);
        cx.emit(BrushAction::PickInk(Ink::Terrain(id)));
        let tip = cx.workspace.brush.tip;
        cx.emit(BrushAction::SetTip(Brush { size: tip.size.max(plan.layout.thinnest_stroke()), ..tip }));
        Ok(())
    }

    /// All levels share one rule set, so it cannot be replaced for one level alone.
    fn replace_button(&self, ui: &mut Ui, look: Option<&Look>) -> egui::Response {
        let is_enabled = look.is_some() && self.scope == Scope::AllLevels;
        ui.add_enabled(is_enabled, egui::Button::new("Replace all rules"))
            .on_hover_text("These become the only rules, in all levels")
    }
}

/// The palette's tileset if it is a plain sheet of the designer's, or else the last such sheet.
fn likeliest_sheet<'a>(cx: &Context<'a>) -> Option<&'a Tileset> {
    let own_sheets = cx.project().tilesets.iter().filter(|tileset| is_own_sheet(tileset));
    own_sheets.max_by_key(|tileset| Some(tileset.id) == cx.workspace.brush.tileset)
}

fn is_own_sheet(tileset: &Tileset) -> bool {
    tileset.layout().is_some_and(|layout| !layout.image.is_builtin() && layout.a2_block.is_none())
}

/// The sheet, on which a click sets the layout's top-left tile.
fn corner_picker(ui: &mut Ui, art: &Art, plan: &mut SheetPlan) {
    let area = egui::ScrollArea::both()
        .max_height(SHEET_SIZE.y)
        .min_scrolled_height(SHEET_SIZE.y)
        .auto_shrink(false);
    area.show(ui, |ui| {
        let Some(sheet) = controls::sheet::show(ui, art, plan.tileset.id, SHEET_SIZE, &[]) else {
            widgets::hint(ui, READING_IMAGE);
            return;
        };
        if let Some(tile) = sheet.clicked() {
            plan.corner = tile.at();
        }
        shade_unused_tiles(ui, &sheet, plan);
    });
    widgets::hint(ui, "To move the layout, click its top-left tile.");
}

fn shade_unused_tiles(ui: &Ui, sheet: &SheetResponse, plan: &SheetPlan) {
    let Some(layout) = plan.tileset.layout() else { return };
    let block = plan.block();
    let last_tile = block.max - Cell::new(1, 1);
    let used = sheet.place(layout.pixels_of(block.min).union(&layout.pixels_of(last_tile)));
    // The shade is one outline, thick enough to reach every edge of the sheet.
    let shade = (sheet.response.rect.size().max_elem(), UNUSED_TILE_SHADE);
    let painter = ui.painter().with_clip_rect(sheet.response.rect);
    painter.rect_stroke(used, 0, shade, egui::StrokeKind::Outside);
    widgets::outline(ui, used, Color32::WHITE);
}

fn preview_or_problem(ui: &mut Ui, preview: &SheetPreview, problem: Option<&Error>) {
    if let Some(problem) = problem {
        widgets::warning(ui, &widgets::capitalised(&problem.to_string()));
    } else if let Some(Ok(picture)) = preview.picture() {
        ui.add(frame::preview_image(picture, PREVIEW_SIZE));
    }
}

/// Another layout, or another way of cutting the sheet, moves the corner to where the layout is likely to start.
fn settings(ui: &mut Ui, rules: &RuleSet, art: &Art, plan: &mut SheetPlan, new_terrain: &mut NewTerrain) {
    let before = plan.clone();
    ui.columns_const(|[left, right]| {
        widgets::row(left, "Name", "Of the layer, and of a new terrain", |ui| {
            if let Some(name) = widgets::text_field(ui, "Layer name", &plan.name, CHOICE_WIDTH - 8.0)
                && !name.is_empty()
            {
                plan.name = name;
            }
        });
        terrain_choice(left, rules, plan, new_terrain);
        layout_settings(left, plan);
        if let Some(layout) = plan.tileset.layout_mut() {
            sheet_layout::show(right, layout);
        }
        right.scope(|ui| row_settings(ui, plan));
    });
    let tiles_have_moved = plan.layout != before.layout || plan.tileset != before.tileset;
    if tiles_have_moved && let Some(sheet) = art.sheets.first_of(plan.tileset.id) {
        plan.corner = plan.likely_corner(&sheet.image);
    }
}

fn layout_settings(ui: &mut Ui, plan: &mut SheetPlan) {
    widgets::row(ui, "Layout", plan.layout.help, |ui| {
        let lattice = plan.grid.map(|(lattice, _)| lattice).unwrap_or_default();
        let layouts = Layout::all().filter(|layout| layout.suits(lattice));
        widgets::choice(ui, "Layout", CHOICE_WIDTH, &mut plan.layout, layouts, |layout| layout.name.into())
    });
    widgets::hint(ui, plan.layout.help);
}

/// The row keeps its room when the layout has no use for it, so that the buttons below stay where they are.
fn row_settings(ui: &mut Ui, plan: &mut SheetPlan) {
    if !plan.layout.has_free_rows() {
        ui.set_invisible();
    }
    widgets::row(ui, "Columns", "", |ui| {
        widgets::number(ui, "Columns", &mut plan.columns, 1..=MAX_COLUMNS);
        ui.checkbox(&mut plan.blank_first, "First tile is blank");
    });
}

fn cell_size_note(ui: &mut Ui, cx: &Context, plan: &SheetPlan) {
    let old = cx.level().cell_size;
    if let Some(sheet) = plan.tileset.layout().filter(|sheet| sheet.tile_size != old && plan.grid.is_none()) {
        widgets::hint(
            ui,
            format!("Cells change from {} to {} pixels.", size_text(old), size_text(sheet.tile_size)),
        );
    }
}

fn terrain_choice(ui: &mut Ui, rules: &RuleSet, plan: &mut SheetPlan, new_terrain: &mut NewTerrain) {
    let mut options = vec![vec![Value::Walkable]];
    for terrain in rules.terrains.iter().filter(|terrain| terrain.layer == MAIN_TERRAIN) {
        options.push(vec![Value::Terrain(terrain.id)]);
    }
    options.push(vec![Value::Nothing]);
    widgets::row(ui, "Draws", "The terrain that gets these tiles", |ui| {
        let mut chosen = (!new_terrain.is_wanted).then(|| plan.on.clone());
        let options = [None].into_iter().chain(options.into_iter().map(Some));
        widgets::choice(ui, "Draws", CHOICE_WIDTH, &mut chosen, options, |option| match option {
            Some(values) => describe(rules, values),
            None => "a new terrain".into(),
        });
        new_terrain.is_wanted = chosen.is_none();
        if let Some(values) = chosen {
            plan.on = values;
        } else {
            ui.checkbox(&mut new_terrain.is_walkable, "Walkable");
        }
    });
}
