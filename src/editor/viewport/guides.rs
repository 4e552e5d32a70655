//! The lines that the editor draws over the map: the grid, the selection, marked cells and the axes of symmetry.

use eframe::egui::{Color32, Shape, Stroke, Ui, pos2};

use super::canvas::Canvas;
use super::{analysis_overlays, cell_shapes};
use crate::editor::model::{Context, Pane};
use crate::editor::render::CellLens;
use crate::editor::tools;
use crate::editor::ui::theme;
use crate::grid::{Cell, Rect, Size};
use crate::paint::Selection;

/// With cells narrower than this many points, a grid would be a grey wash.
const SMALLEST_GRID_CELL: f32 = 5.0;
/// A staggered or hexagonal grid is drawn cell by cell, and so only up to this many.
const MAX_GRID_CELLS: usize = 8192;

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
        cell_shapes::outline_area(ui, canvas.cells(), Rect::of(cell), theme::ACCENT);
    }
    paint_mirror_axes(ui, working_cells, cx);
}

fn paint_grid(ui: &Ui, lens: CellLens, size: Size) {
    let cells = lens.visible().intersection(size.rect());
    if cells.is_empty() {
        return;
    }
    // Grey shows on light art as well as on dark.
    let stroke = Stroke::new(1.0 / ui.pixels_per_point(), Color32::from_rgba_unmultiplied(128, 128, 128, 72));
    if lens.projection.lattice.stagger().is_some() {
        if cells.size().area() <= MAX_GRID_CELLS {
            let is_drawn = |cell, beyond| cell < beyond || !cells.contains(beyond);
            cell_shapes::sides(ui, lens, cells.cells(), is_drawn, stroke);
        }
        return;
    }
    let corner = |x, y| lens.point(Cell::new(x, y).point());
    for x in cells.min.x..=cells.max.x {
        ui.painter().line_segment([corner(x, cells.min.y), corner(x, cells.max.y)], stroke);
    }
    for y in cells.min.y..=cells.max.y {
        ui.painter().line_segment([corner(cells.min.x, y), corner(cells.max.x, y)], stroke);
    }
}

fn paint_selection(ui: &Ui, lens: CellLens, selection: &Selection) {
    // A selection with a mask is tinted cell by cell, so its box is only a thin line.
    let (opacity, line_width) = if selection.mask.is_some() { (0.0, 0.5) } else { (0.12, 1.5) };
    let fill = theme::INFO.gamma_multiply(opacity);
    cell_shapes::area(ui, lens, selection.bounds, fill, (line_width, theme::INFO));
}

fn paint_mirror_axes(ui: &Ui, lens: CellLens, cx: &Context) {
    let cells = tools::painter(cx).mirrored_area();
    let area = lens.rect(cells);
    let in_view = area.intersect(lens.lens.screen);
    if !in_view.is_positive() {
        return;
    }
    let centre = if lens.projection.lattice.is_orthogonal() {
        area.center()
    } else {
        lens.cell(cells.centre()).center()
    };
    let vertical = [pos2(centre.x, in_view.top()), pos2(centre.x, in_view.bottom())];
    let horizontal = [pos2(in_view.left(), centre.y), pos2(in_view.right(), centre.y)];
    for (axis, is_on) in [vertical, horizontal].into_iter().zip(cx.workspace.brush.tip.mirror) {
        if is_on {
            ui.painter().extend(Shape::dashed_line(&axis, (1.5, theme::ACCENT), 8.0, 6.0));
        }
    }
}
