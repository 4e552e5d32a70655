//! What the editor draws over the map: never part of an export.

use eframe::egui::{Color32, Pos2, StrokeKind, Ui};

use super::{Lens, tools};
use crate::editor::art::Art;
use crate::editor::gpu::Tint;
use crate::editor::state::{Ink, State, Tab, Tool};
use crate::editor::{theme, widgets};
use crate::grid::{Cell, Rect};
use crate::project::Document;
use crate::rules::MAIN_TERRAIN;

/// Below this many points a cell, a grid would be a grey wash.
const GRID_FROM: f32 = 5.0;

/// Terrain shows in its colours on request, and while painting a layer that has no tiles of its own.
pub fn tints(document: &Document, state: &State) -> Vec<Tint> {
    let rules = &document.project().rules;
    let painting = match state.ink {
        Ink::Terrain(id) if matches!(state.tool, Tool::Brush | Tool::Eraser) => {
            rules.terrain(id).map(|it| it.layer.as_str())
        }
        _ => None,
    };
    let mut colours = vec![Color32::TRANSPARENT; 256];
    rules
        .terrains
        .iter()
        .for_each(|it| colours[usize::from(it.id)] = theme::rgb(it.color).gamma_multiply(0.55));
    let shown = |name: &str| state.show_terrain || name != MAIN_TERRAIN && painting == Some(name);
    let terrains = document.level().terrains.iter().filter(|terrain| shown(&terrain.name));
    let terrains = terrains.map(|terrain| Tint { grid: terrain.cells().clone(), colours: colours.clone() });
    let overlays = state.insight.findings.iter().flat_map(|findings| findings.tints.iter().cloned());
    terrains.chain(overlays).chain(state.workbench.tints()).collect()
}

pub fn paint(ui: &Ui, lens: Lens, document: &Document, art: &Art, state: &State, pointer: Option<Pos2>) {
    let level = document.level();
    if state.show_grid && lens.zoom * level.cell_size.width as f32 >= GRID_FROM {
        grid(ui, lens, document);
    }
    super::overlays::paint(ui, lens, level, &state.insight);
    if let Some(selection) = state.selection {
        let rect = lens.cells_to_screen(selection, level.cell_size);
        ui.painter().rect(rect, 0, theme::INFO.gamma_multiply(0.12), (1.5, theme::INFO), StrokeKind::Outside);
    }
    if let Some(cell) = state.workbench.pinned.filter(|_| state.tab == Tab::Why) {
        widgets::outline(
            ui,
            lens.cells_to_screen(Rect::of(cell), level.cell_size).expand(1.5),
            theme::ACCENT,
        );
    }
    if let Some(pointer) = pointer.filter(|_| state.tool != Tool::Pan) {
        ghost(ui, lens, document, art, state, pointer);
    }
}

fn grid(ui: &Ui, lens: Lens, document: &Document) {
    let level = document.level();
    let cells = level.cell_size.cells_under(lens.visible()).intersection(level.size.rect());
    if cells.is_empty() {
        return;
    }
    let area = lens.cells_to_screen(cells, level.cell_size);
    let corner = |x, y| lens.cells_to_screen(Rect::of(Cell::new(x, y)), level.cell_size).min;
    let stroke = (1.0 / lens.pixels_per_point, Color32::from_white_alpha(36));
    (cells.min.x..=cells.max.x).for_each(|x| _ = ui.painter().vline(corner(x, 0).x, area.y_range(), stroke));
    (cells.min.y..=cells.max.y).for_each(|y| _ = ui.painter().hline(area.x_range(), corner(0, y).y, stroke));
}

/// What a click would do.
fn ghost(ui: &Ui, lens: Lens, document: &Document, art: &Art, state: &State, pointer: Pos2) {
    let (offset, cell_size) = tools::grid_of(document, state);
    let lens = lens.shifted(offset);
    let cell = lens.cell_at(pointer, cell_size);
    let paints = matches!(state.tool, Tool::Brush | Tool::Eraser);
    let cells = if paints { tools::footprint(cell, state) } else { Rect::of(cell) };
    let rect = lens.cells_to_screen(cells, cell_size);
    let project = document.project();
    let tile = match &state.ink {
        _ if state.tool != Tool::Brush => None,
        Ink::Terrain(id) => {
            let colour = project.rules.terrain(*id).map(|terrain| theme::rgb(terrain.color));
            ui.painter().rect_filled(rect, 0, colour.unwrap_or_default().gamma_multiply(0.5));
            None
        }
        Ink::Tile(tile) => Some(*tile),
        Ink::Entity(kind) => project.kind(kind).and_then(|kind| kind.sprite),
    };
    for (tile, cell) in tile.into_iter().flat_map(|tile| cells.cells().map(move |cell| (tile, cell))) {
        art.paint_tile(
            ui.painter(),
            tile,
            lens.cells_to_screen(Rect::of(cell), cell_size),
            Color32::from_white_alpha(200),
        );
    }
    widgets::outline(ui, rect.expand(1.0), if state.tool == Tool::Eraser { theme::BAD } else { theme::TEXT });
}
