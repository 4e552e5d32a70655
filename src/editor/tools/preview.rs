//! What a click would do, for the viewport to show under the pointer.

use super::inking::{Inking, painter};
use super::pointer::Pointer;
use super::tile_object;
use crate::editor::model::{Context, Ink, Tool};
use crate::grid::{Cell, Rect};
use crate::project::Edit;

/// How far from the pointer the ghost of a fill or a stamp goes, in cells.
const GHOST_REACH: i32 = 96;

/// What a click covers.
pub enum Footprint {
    Area(Rect),
    /// On a staggered or hexagonal grid, a brush's tip is no rectangle of columns and rows.
    Cells(Vec<Cell>),
}

pub fn footprint(cx: &Context, cell: Cell) -> Option<Footprint> {
    let brush = &cx.workspace.brush;
    let lattice = cx.level().lattice;
    let area = match (brush.tool, &brush.ink) {
        (Tool::Pan | Tool::Objects | Tool::Polygon | Tool::Path, _) => return None,
        (Tool::Brush | Tool::Eraser, _) if tile_object::is_on_brush(cx) => Rect::of(cell),
        (Tool::Brush, Ink::Stamp(stamp)) if stamp.size.area() > 1 && !brush.tip.random => {
            match lattice.stagger() {
                Some(_) => Rect::of(cell),
                None => Rect::at(cell - stamp.grip(), stamp.size),
            }
        }
        (Tool::Eraser, _) | (Tool::Brush | Tool::Line, Ink::Terrain(_) | Ink::Wang(_) | Ink::Stamp(_)) => {
            if lattice.stagger().is_some() {
                return Some(Footprint::Cells(brush.tip.trace([cell], lattice)));
            }
            brush.tip.tip().moved(cell)
        }
        _ => Rect::of(cell),
    };
    Some(Footprint::Area(area))
}

/// The edits that a click would make near the pointer. The tiles must be current.
pub fn ghost(cx: &Context, pointer: Pointer) -> Vec<Edit> {
    let brush = &cx.workspace.brush;
    if brush.tool == Tool::Brush
        && tile_object::is_on_brush(cx)
        && let Some((edits, _)) = tile_object::placing(pointer, cx)
    {
        return edits;
    }
    let inking = Inking::new(cx, pointer);
    let cell = pointer.cell(cx);
    let lattice = cx.level().lattice;
    let near = Rect::of(cell).grown(GHOST_REACH);
    match (brush.tool, inking.whole_stamp()) {
        (Tool::Fill, _) => inking.flood(cell, near),
        (Tool::Brush, Some(stamp)) if stamp.size.fits_in(near.size()) => {
            painter(cx).place(stamp, stamp.origin_under(cell, lattice))
        }
        (Tool::Brush, Some(stamp)) => {
            let origin = stamp.origin_under(cell, lattice);
            let cells: Vec<_> = Rect::at(origin, stamp.size).intersection(near).cells().collect();
            inking.cover(&cells, origin)
        }
        (Tool::Brush | Tool::Line, _) if matches!(brush.ink, Ink::Entity(_)) => inking.cover(&[cell], cell),
        (Tool::Brush | Tool::Eraser | Tool::Line, _) => inking.cover(&brush.tip.trace([cell], lattice), cell),
        (Tool::Rectangle | Tool::Ellipse, _) => inking.cover(&[cell], cell),
        _ => Vec::new(),
    }
}
