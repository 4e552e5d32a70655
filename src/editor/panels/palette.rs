//! The palette, which the Paint and Slots panels share: a choice of tileset, and its sheet or its pictures.

use std::sync::Arc;

use eframe::egui::{Color32, Sense, Ui, Vec2, vec2};
use lucide_icons::Icon;

use crate::editor::controls::sheet::{self, Scaling, SheetResponse};
use crate::editor::controls::{scaled_pictures, small_command};
use crate::editor::model::{
    BrushAction, Command, Context, DialogRequest, FileAction, FileToLoad, Ink, Switch,
};
use crate::editor::ui::widgets::{self, Zoomable};
use crate::grid::Cell;
use crate::project::Stamp;
use crate::tileset::{ImageSource, Images, Sheet, Tile, Tileset};

const MARKER_SIZE: Vec2 = Vec2::splat(32.0);
/// The room for the palette's two rows of buttons, which stay in sight over a sheet that fills the panel.
const BUTTONS_HEIGHT: f32 = 66.0;
const LOWEST_VIEW: f32 = 64.0;

/// The sheet scrolls once it is taller than `height`, or than the panel. Returns its response, if a sheet shows.
pub fn show(ui: &mut Ui, cx: &Context, height: f32, selected: &[Tile]) -> Option<SheetResponse> {
    let tileset = cx.workspace.brush.tileset.and_then(|id| cx.project().tileset(id));
    ui.horizontal(|ui| widgets::from_right(ui, |ui| header_from_right(ui, cx, tileset)));
    let tileset = tileset?;
    let view_height = height.min(ui.clip_rect().height() - BUTTONS_HEIGHT).max(LOWEST_VIEW);
    if matches!(tileset.images, Images::Collection(_)) {
        collection(ui, cx, tileset, view_height, selected);
        return None;
    }
    let sheet = cx.art.sheets.first_of(tileset.id)?;
    if sheet.problem.is_some() {
        offer_relink(ui, cx, tileset, sheet);
        return None;
    }
    let mut view = sheet::zoomable(
        ui,
        sheet,
        vec2(ui.available_width() - ui.spacing().scroll.allocated_width(), height),
    );
    ui.horizontal(|ui| {
        view.buttons(ui);
        small_command(ui, cx, Command::Switch(Switch::PaletteGrid));
    });
    let has_grid = cx.preferences.palette_grid;
    let shown = view.show(ui, view_height, |ui, scale| {
        sheet::show_scaled(ui, cx.art, sheet, Scaling { scale, has_grid }, selected)
    });
    if let Some(name) = shown.hovered.and_then(|tile| cx.project().tile_name(tile)) {
        shown.response.clone().on_hover_text_at_pointer(name);
    }
    Some(shown)
}

fn header_from_right(ui: &mut Ui, cx: &Context, tileset: Option<&Tileset>) {
    let help = "A PNG, JPEG, GIF, BMP or Aseprite sheet of your own. Dropping it on the window works too";
    if widgets::labelled_button(ui, Icon::ImagePlus, "Load sheet…").on_hover_text(help).clicked() {
        cx.emit(Command::LoadTileset);
    }
    if let Some(tileset) = tileset
        && widgets::icon_button(ui, Icon::Settings2, "Tileset settings").clicked()
    {
        cx.emit(DialogRequest::tileset_settings(tileset));
    }
    tileset_choice(ui, cx);
}

fn tileset_choice(ui: &mut Ui, cx: &Context) {
    let project = cx.project();
    let mut chosen = cx.workspace.brush.tileset;
    let mut paintable: Vec<_> = project.tilesets.iter().filter(|tileset| tileset.is_paintable()).collect();
    // In a project of many maps, those of the shown map come first.
    let own = cx.source.map(|source| source.tilesets_of(cx.level().id)).unwrap_or_default();
    paintable.sort_by_key(|tileset| !own.contains(&tileset.id));
    let options = paintable.into_iter().map(|tileset| Some(tileset.id));
    let has_changed = widgets::choice(ui, "Tileset", ui.available_width(), &mut chosen, options, |option| {
        let tileset = option.and_then(|id| project.tileset(id));
        tileset.map_or_else(String::new, |tileset| tileset.name.clone())
    });
    if has_changed && let Some(id) = chosen {
        cx.emit(BrushAction::ShowTileset(id));
    }
}

/// A collection's pictures. The one that is clicked goes on the brush.
fn collection(ui: &mut Ui, cx: &Context, tileset: &Tileset, height: f32, selected: &[Tile]) {
    let mut view = Zoomable::new(ui, ui.make_persistent_id(tileset.id), 1.0);
    ui.horizontal(|ui| view.buttons(ui));
    if let Some(tile) =
        view.show(ui, height, |ui, scale| scaled_pictures(ui, cx.art, tileset, scale, selected))
    {
        cx.emit(BrushAction::PickInk(Ink::Stamp(Arc::new(Stamp::of_paint(tile.into())))));
    }
    if let Some(picture) = current_picture(cx, tileset) {
        offer_relink(ui, cx, tileset, picture);
    }
}

/// If the image of a sheet could not be read, says why, and offers to choose another.
fn offer_relink(ui: &mut Ui, cx: &Context, tileset: &Tileset, sheet: &Sheet) {
    let Some(problem) = &sheet.problem else { return };
    widgets::warning(ui, &problem.to_string());
    // Another image would not bring back the file that says how to cut it.
    if matches!(sheet.source(), ImageSource::Missing(_)) {
        let (rect, response) = ui.allocate_exact_size(MARKER_SIZE, Sense::hover());
        cx.art.paint_tile(ui.painter(), sheet.tile_at(Cell::ZERO), rect, Color32::WHITE);
        response.on_hover_text("Its tiles show like this, and are saved as they were");
        return;
    }
    if ui.button("Relink…").clicked() {
        let file =
            FileToLoad::ReplacementImage { tileset: Box::new(tileset.clone()), picture: sheet.id.picture };
        cx.emit(FileAction::Choose(file));
    }
}

/// The picture of a collection that is on the brush, or else its first.
fn current_picture<'a>(cx: &Context<'a>, collection: &Tileset) -> Option<&'a Sheet> {
    let on_brush = cx.workspace.brush.ink.tiles().and_then(|stamp| stamp.all_tiles().next());
    match on_brush {
        Some(tile) if tile.tileset == collection.id => cx.art.sheets.sheet_of(tile),
        _ => cx.art.sheets.first_of(collection.id),
    }
}
