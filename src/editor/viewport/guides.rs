//! The lines that the editor draws over the map: the grid, the selection, marked cells and the axes of symmetry.

use eframe::egui::{Color32, Shape, StrokeKind, Ui, pos2};

use super::analysis_overlays;
use super::canvas::Canvas;
use crate::editor::model::{Context, Pane};
use crate::editor::render::CellLens;
use crate::editor::tools;
use crate::editor::ui::{theme, widgets};
use crate::grid::{Cell, Size};
use crate::paint::Selection;

/// With cells narrower than this many points, a grid would be a grey wash.
const SMALLEST_GRID_CELL: f32 = 5.0;

pub fn paint(canvas: &Canvas, cx: &Context) {
    let &Canvas { ui, level, .. } = canvas;
    let view = &cx.workspace.view;
    let working_cells = canvas.working_cells(cx);
    if view.grid && working_cells.cell_points() >= SMALLEST_GRID_CELL {
        let size = canvas.working_layer(cx).map_or(level.size, |layer| level.size_of(layer));
        paint_grid(ui, working_cells, size);
    }
    analysis_overlays::paint(canvas, cx);
    if let Some(selection) = &cx.workspace.selection.cells {
        paint_selection(ui, working_cells, selection);
    }
    let pinned_cell = if cx.preferences.dock.is_shown(Pane::Why) { view.pinned_cell } else { None };
    for cell in pinned_cell.into_iter().chain(view.spotlight) {
        widgets::outline(ui, canvas.cells().cell(cell).expand(1.5), theme::ACCENT);
    }
    paint_mirror_axes(ui, working_cells, cx);
}

fn paint_grid(ui: &Ui, lens: CellLens, size: Size) {
    let cells = lens.visible().intersection(size.rect());
    if cells.is_empty() {
        return;
    }
    let area = lens.rect(cells);
    let corner = |x, y| lens.point(Cell::new(x, y).point());
    // Grey shows on light art as well as on dark.
    let stroke = (1.0 / ui.pixels_per_point(), Color32::from_rgba_unmultiplied(128, 128, 128, 72));
    for x in cells.min.x..=cells.max.x {
        ui.painter().vline(corner(x, 0).x, area.y_range(), stroke);
    }
    for y in cells.min.y..=cells.max.y {
        ui.painter().hline(area.x_range(), corner(0, y).y, stroke);
    }
}

fn paint_selection(ui: &Ui, lens: CellLens, selection: &Selection) {
    // A selection with a mask is tinted cell by cell, so its box is only a thin line.
    let (opacity, line_width) = if selection.mask.is_some() { (0.0, 0.5) } else { (0.12, 1.5) };
    let fill = theme::INFO.gamma_multiply(opacity);
    ui.painter().rect(lens.rect(selection.bounds), 0, fill, (line_width, theme::INFO), StrokeKind::Outside);
}

fn paint_mirror_axes(ui: &Ui, lens: CellLens, cx: &Context) {
    let area = lens.rect(tools::painter(cx).mirrored_area());
    let in_view = area.intersect(lens.lens.screen);
    if !in_view.is_positive() {
        return;
    }
    let centre = area.center();
    let vertical = [pos2(centre.x, in_view.top()), pos2(centre.x, in_view.bottom())];
    let horizontal = [pos2(in_view.left(), centre.y), pos2(in_view.right(), centre.y)];
    for (axis, is_on) in [vertical, horizontal].into_iter().zip(cx.workspace.brush.tip.mirror) {
        if is_on {
            ui.painter().extend(Shape::dashed_line(&axis, (1.5, theme::ACCENT), 8.0, 6.0));
        }
    }
}
