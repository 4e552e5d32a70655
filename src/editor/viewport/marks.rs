//! Marks the cells that the Search and Changes panels list.

use eframe::egui::{Color32, Mesh};

use super::canvas::Canvas;
use super::cell_shapes;
use crate::editor::model::{Context, Pane};
use crate::editor::ui::theme;
use crate::grid::{Cell, Rect};

/// With more of one mark's cells in view than this, the box round them stands for them.
const MAX_DRAWN_CELLS: usize = 20_000;
const FILL_OPACITY: f32 = 0.2;

pub fn paint(canvas: &Canvas, cx: &Context) {
    let level = canvas.level.id;
    let results = cx.results;
    if cx.preferences.dock.is_shown(Pane::Search) {
        let hits = results.found.iter().flat_map(|found| &found.hits);
        for hit in hits.filter(|hit| hit.level == level) {
            paint_cells(canvas, &hit.cells, theme::INFO);
        }
    }
    if cx.preferences.dock.is_shown(Pane::Changes) {
        let changes = results.comparison.iter().flat_map(|comparison| &comparison.changes);
        for change in changes.filter(|change| change.level == Some(level)) {
            paint_cells(canvas, &change.marks, theme::rgb(change.verb.colour()));
        }
        let spots = results.conflicts.iter().flat_map(|conflicts| &conflicts.spots).flatten().flatten();
        for spot in spots.filter(|spot| spot.level == level) {
            paint_cells(canvas, &spot.cells, theme::BAD);
        }
    }
}

fn paint_cells(canvas: &Canvas, cells: &[Cell], colour: Color32) {
    let lens = canvas.cells();
    let visible = lens.visible();
    let in_view: Vec<_> = cells.iter().copied().filter(|&cell| visible.contains(cell)).collect();
    let fill = colour.gamma_multiply(FILL_OPACITY);
    if in_view.len() > MAX_DRAWN_CELLS {
        let bounds = in_view.into_iter().map(Rect::of).reduce(Rect::union).unwrap_or_default();
        cell_shapes::area(canvas.ui, lens, bounds, fill, (1.5, colour));
        return;
    }
    let mut mesh = Mesh::default();
    for &cell in &in_view {
        cell_shapes::add_cell(&mut mesh, lens, cell, fill);
    }
    canvas.ui.painter().add(mesh);
    cell_shapes::outline_cells(canvas.ui, lens, &in_view, colour);
}
