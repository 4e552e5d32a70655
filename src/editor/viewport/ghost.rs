//! What a click would do, and the outline of a gesture that is going on.

use eframe::egui::{Align2, Color32, Ui, vec2};

use super::camera::CellLens;
use super::{Lens, entities};
use crate::editor::art::{Art, size_to_vec};
use crate::editor::state::State;
use crate::editor::tools::{self, Pointer, Tool};
use crate::editor::{theme, widgets};
use crate::grid::{Cell, Outline, Rect};
use crate::project::{Document, Edit};
use crate::tileset::Tile;

/// Past this many cells of one tile, or this many entities, a flat colour stands in.
const MOST_DRAWN: usize = 2048;
const FADED: Color32 = Color32::from_rgba_premultiplied(200, 200, 200, 200);

pub fn paint(ui: &Ui, lens: Lens, document: &Document, art: &Art, state: &State, pointer: Pointer) {
    let level = document.level();
    let working = lens.onto(level, tools::working_layer(document, state));
    let picks_point =
        state.picking.as_ref().map(|pick| pick.value.item_type() == crate::field::FieldType::Point);
    if picks_point == Some(false) || picks_point.is_none() && state.tool == Tool::Objects {
        if let Some((layer, entity)) = tools::entity_at(document, state, pointer) {
            entities::outline(ui, lens.onto(level, Some(layer)), &entity.outline(), (1.5, theme::TEXT));
        }
        return;
    }
    let edits = if picks_point.is_some() || pointer.alt {
        Vec::new()
    } else {
        tools::ghost(document, state, pointer)
    };
    edits.iter().for_each(|edit| show(ui, lens, working, document, art, edit));
    let cell = pointer.cell(document, state);
    if let Some(covered) = tools::footprint(state, cell).or(picks_point.map(|_| Rect::of(cell))) {
        let colour = if state.tool == Tool::Eraser { theme::BAD } else { theme::TEXT };
        widgets::outline(ui, working.rect(covered).expand(1.0), colour);
    }
}

fn show(ui: &Ui, lens: Lens, working: CellLens, document: &Document, art: &Art, edit: &Edit) {
    let (project, level, erasing) = (document.project(), document.level(), theme::BAD.gamma_multiply(0.35));
    match edit {
        Edit::PaintTerrain { cells, terrain, .. } => {
            let colour =
                project.rules.terrain(*terrain).map(|terrain| theme::rgb(terrain.color).gamma_multiply(0.55));
            wash(ui, lens.onto(level, None), cells, colour.unwrap_or(erasing));
        }
        Edit::PaintTiles { layer, cells, paint } => {
            let lens = lens.onto(level, level.layer(*layer));
            match paint.tile() {
                Some(tile) if cells.len() <= MOST_DRAWN => {
                    cells.iter().for_each(|&cell| standing(ui, lens, art, tile, cell))
                }
                Some(tile) => {
                    let [red, green, blue, _] =
                        art.sheets.locate(tile).map_or([128; 4], |(sheet, at)| sheet.mean_colour(at));
                    wash(ui, lens, cells, Color32::from_rgb(red, green, blue).gamma_multiply(0.8));
                }
                None => wash(ui, lens, cells, erasing),
            }
        }
        Edit::PutEntities { entities, .. } => {
            for entity in entities.iter().take(MOST_DRAWN) {
                match project.kind(&entity.kind).and_then(|kind| kind.sprite_of(entity)) {
                    Some(tile) if entity.size == crate::project::ONE_CELL => {
                        standing(ui, working, art, tile, entity.cell())
                    }
                    Some(tile) => {
                        art.stretch_tile(ui.painter(), tile, working.bounds(&entity.outline()), FADED)
                    }
                    None => entities::outline(
                        ui,
                        working,
                        &entity.outline(),
                        (1.5, theme::kind_colour(&entity.kind)),
                    ),
                }
            }
        }
        _ => {}
    }
}

/// A tile at its own size, on the bottom-left corner of a cell.
fn standing(ui: &Ui, lens: CellLens, art: &Art, tile: Tile, cell: Cell) {
    if let Some((_, pixels)) = art.sheets.locate(tile) {
        let size = size_to_vec(tile.flips.turn_size(pixels.size())) * lens.lens.zoom;
        art.stretch_tile(
            ui.painter(),
            tile,
            Align2::LEFT_BOTTOM.anchor_size(lens.rect(Rect::of(cell)).left_bottom(), size),
            FADED,
        );
    }
}

fn wash(ui: &Ui, lens: CellLens, cells: &[Cell], colour: Color32) {
    let mut mesh = eframe::egui::Mesh::default();
    for run in cells.chunk_by(|a, b| a.y == b.y && (a.x - b.x).abs() == 1) {
        mesh.add_colored_rect(lens.rect(Rect::spanning(run[0], run[run.len() - 1])), colour);
    }
    ui.painter().add(mesh);
}

pub fn sketch(ui: &Ui, lens: Lens, document: &Document, state: &State, outline: Option<Outline>) {
    let Some(outline) = outline else { return };
    let lens = lens.onto(document.level(), tools::working_layer(document, state));
    entities::outline(ui, lens, &outline, (1.5, theme::TEXT));
    if let Some(pointer) = ui.ctx().pointer_latest_pos().filter(|_| state.tool != Tool::Objects) {
        entities::tag(ui, pointer + vec2(14.0, 34.0), &outline.cells().size().to_string(), theme::TEXT);
    }
}
