//! Cells and sets of cells on the screen, in the shape that their grid gives them.

use std::collections::HashSet;

use eframe::egui::{Color32, Mesh, Shape, Stroke, StrokeKind, Ui};

use crate::editor::render::CellLens;
use crate::editor::ui::theme;
use crate::grid::{Cell, Outline, Rect};

/// With more cells than this along its edge, an area of a staggered or hexagonal grid is shown as its box.
const MAX_EDGE_CELLS: i32 = 4096;

pub fn add_cell(mesh: &mut Mesh, lens: CellLens, cell: Cell, colour: Color32) {
    let first = mesh.vertices.len() as u32;
    let corners = lens.corners(cell);
    for &corner in &corners {
        mesh.colored_vertex(corner, colour);
    }
    for index in 2..corners.len() as u32 {
        mesh.add_triangle(first, first + index - 1, first + index);
    }
}

/// Fills and outlines some columns and rows.
pub fn area(ui: &Ui, lens: CellLens, cells: Rect, fill: Color32, stroke: impl Into<Stroke>) {
    let stroke = stroke.into();
    let lattice = lens.projection.lattice;
    let size = cells.size();
    if lattice.is_orthogonal()
        || (lattice.stagger().is_some() && 4 * (size.width + size.height) > MAX_EDGE_CELLS)
    {
        ui.painter().rect(lens.rect(cells), 0, fill, stroke, StrokeKind::Outside);
    } else if lattice.stagger().is_none() {
        let corners = Outline::from(cells).edge().into_iter().skip(1).map(|corner| lens.point(corner));
        ui.painter().add(Shape::convex_polygon(corners.collect(), fill, stroke));
    } else {
        // The fill is faint, so a plain box will do for it. The outline follows the cells' zigzag edge.
        let inset = lens.cell(cells.min).size() / 4.0;
        ui.painter().rect_filled(lens.rect(cells).shrink2(inset), 0, fill);
        border(ui, lens, cells_along_edge(cells), |cell| cells.contains(cell), stroke);
    }
}

fn cells_along_edge(cells: Rect) -> impl Iterator<Item = Cell> {
    let columns =
        (cells.min.y..cells.max.y).flat_map(move |y| [cells.min.x, cells.max.x - 1].map(|x| Cell::new(x, y)));
    let rows =
        (cells.min.x..cells.max.x).flat_map(move |x| [cells.min.y, cells.max.y - 1].map(|y| Cell::new(x, y)));
    columns.chain(rows)
}

/// A line round some columns and rows, with a dark edge so that it shows on any art.
pub fn outline_area(ui: &Ui, lens: CellLens, cells: Rect, colour: Color32) {
    for stroke in outline_strokes(colour) {
        area(ui, lens, cells, Color32::TRANSPARENT, stroke);
    }
}

pub fn outline_cells(ui: &Ui, lens: CellLens, cells: &[Cell], colour: Color32) {
    let members: HashSet<_> = cells.iter().collect();
    for stroke in outline_strokes(colour) {
        border(ui, lens, cells.iter().copied(), |cell| members.contains(&cell), stroke);
    }
}

fn outline_strokes(colour: Color32) -> [Stroke; 2] {
    [Stroke::new(3.5, theme::WELL.gamma_multiply(0.6)), Stroke::new(1.5, colour)]
}

/// Draws each side of these cells beyond which lies a cell that is not inside.
pub fn border(
    ui: &Ui,
    lens: CellLens,
    cells: impl Iterator<Item = Cell>,
    is_inside: impl Fn(Cell) -> bool,
    stroke: Stroke,
) {
    sides(ui, lens, cells, |_, beyond| !is_inside(beyond), stroke);
}

/// Draws the sides of these cells that `is_drawn` picks by the cell and the one beyond the side.
pub fn sides(
    ui: &Ui,
    lens: CellLens,
    cells: impl Iterator<Item = Cell>,
    is_drawn: impl Fn(Cell, Cell) -> bool,
    stroke: Stroke,
) {
    let mut lines = Vec::new();
    for cell in cells.filter(|&cell| ui.clip_rect().intersects(lens.cell(cell))) {
        let corners = lens.corners(cell);
        for (side, beyond) in lens.projection.lattice.neighbours(cell).enumerate() {
            if is_drawn(cell, beyond) {
                lines.push(Shape::line_segment([corners[side], corners[(side + 1) % corners.len()]], stroke));
            }
        }
    }
    ui.painter().extend(lines);
}
