//! Lays the window out, and turns what has changed in a frame into one edit.

use eframe::egui::{self, Align, Layout, Pos2, ScrollArea, Slider, Ui, Vec2, vec2};

use super::pen::{Choices, Pen};
use super::settings;
use super::sheet::{MarkedSheet, TileGrid};
use crate::editor::dialogs::frame::Next;
use crate::editor::model::{Action, Context};
use crate::editor::ui::widgets;
use crate::error::Result;
use crate::id::TilesetId;
use crate::project::Edit;
use crate::tileset::Tileset;

const SETTINGS_SIZE: Vec2 = vec2(268.0, 470.0);
const SHEET_SIZE: Vec2 = vec2(470.0, 410.0);
/// The least and the most that a tile's side measures on the screen, in points.
const SMALLEST_TILE: f32 = 24.0;
const LARGEST_TILE: f32 = 96.0;
const SCROLL_BAR_ROOM: f32 = 14.0;

pub struct WangSetsWindow {
    tileset: TilesetId,
    choices: Choices,
    /// Until the designer zooms, the sheet fills the window's width.
    tile_side: Option<f32>,
    /// Where the pen was in the frame before, while it is down.
    last_point: Option<Pos2>,
}

impl WangSetsWindow {
    /// Shows the set with this key, or else the tileset's first.
    pub fn new(tileset: TilesetId, set: u32) -> Self {
        let choices = Choices { set, pen: Pen::Colour(1), probability: 0.1 };
        Self { tileset, choices, tile_side: None, last_point: None }
    }

    /// The window is not modal, and each change is made at once, so that Undo takes back one stroke.
    pub fn show(&mut self, context: &egui::Context, cx: &Context) -> Next {
        let Some(tileset) = cx.project().tileset(self.tileset) else { return Next::Close };
        self.follow(tileset);
        let mut changed = tileset.clone();
        let window = widgets::window(context, "Wang sets").resizable(false);
        let shown =
            window.show(context, |ui| ui.horizontal_top(|ui| self.content(ui, cx, &mut changed)).inner);
        let outcome = shown.and_then(|shown| shown.inner).unwrap_or(Ok(Next::StayOpen));
        if changed.wang_sets != tileset.wang_sets {
            cx.emit(Edit::Named("change Wang set", vec![Edit::PutTileset(Box::new(changed))]));
        }
        outcome.unwrap_or_else(|failure| {
            cx.emit(Action::Refuse(failure));
            Next::StayOpen
        })
    }

    /// Lets go of a set or a colour that is gone.
    fn follow(&mut self, tileset: &Tileset) {
        let Some(set) = tileset.wang_set(self.choices.set).or(tileset.wang_sets.first()) else { return };
        self.choices.set = set.key;
        if let Pen::Colour(number) = &mut self.choices.pen {
            *number = (*number).min(set.colours.len() as u8);
        }
    }

    fn content(&mut self, ui: &mut Ui, cx: &Context, tileset: &mut Tileset) -> Result<Next> {
        let column = ui.allocate_ui_with_layout(SETTINGS_SIZE, Layout::top_down(Align::Min), |ui| {
            ui.set_min_size(SETTINGS_SIZE);
            settings::sets_row(ui, tileset, &mut self.choices)?;
            if tileset.wang_set(self.choices.set).is_none() {
                widgets::hint(
                    ui,
                    "A Wang set says which terrain is at each corner or edge of a tile. Add one with +.",
                );
                return Ok(());
            }
            settings::show(ui, tileset, &mut self.choices)
        });
        column.inner?;
        let shown = ui.vertical(|ui| {
            ui.set_width(SHEET_SIZE.x);
            let sheet = ui.allocate_ui(SHEET_SIZE, |ui| {
                ui.set_min_size(SHEET_SIZE);
                self.sheet(ui, cx, tileset)
            });
            sheet.inner?;
            widgets::hint(
                ui,
                "Click or drag to mark. Shift marks a whole tile, and the right button erases.",
            );
            Ok(ui.horizontal(|ui| self.foot(ui)).inner)
        });
        shown.inner
    }

    fn sheet(&mut self, ui: &mut Ui, cx: &Context, tileset: &mut Tileset) -> Result<()> {
        let shown = tileset.clone();
        let Some(set) = shown.wang_set(self.choices.set) else { return Ok(()) };
        let Some(grid) = TileGrid::of(cx, &shown) else {
            widgets::hint(ui, "The tileset's image cannot be shown.");
            return Ok(());
        };
        let filling = (SHEET_SIZE.x - SCROLL_BAR_ROOM) / grid.size.width.max(1) as f32;
        let tile_side = *self.tile_side.get_or_insert(filling.clamp(SMALLEST_TILE, LARGEST_TILE).floor());
        let scroll_area = ScrollArea::both().id_salt("sheet").max_height(SHEET_SIZE.y).auto_shrink(false);
        let output = scroll_area.show(ui, |ui| {
            let sheet = MarkedSheet::allocate(ui, &grid, set, tile_side);
            sheet.paint(ui, cx, self.choices.pen);
            sheet.use_pen(ui, &self.choices, &mut self.last_point, tileset)
        });
        output.inner
    }

    fn foot(&mut self, ui: &mut Ui) -> Next {
        if let Some(side) = &mut self.tile_side {
            ui.add(Slider::new(side, SMALLEST_TILE..=LARGEST_TILE).integer().show_value(false).text("Zoom"));
        }
        Next::close_if(widgets::from_right(ui, |ui| widgets::primary(ui, "Done").clicked()))
    }
}
