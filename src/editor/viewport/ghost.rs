//! Draws what a click would do, and the outline of a gesture that is going on.

use eframe::egui::{self, Color32, CursorIcon, Mesh, Ui, vec2};

use super::canvas::Canvas;
use super::tints::terrain_colour;
use super::{cell_shapes, shapes};
use crate::editor::model::{Art, Context, Tool, kind_colour};
use crate::editor::render::{CellLens, mean_colour};
use crate::editor::tools::{self, Footprint, Grip, Pointer};
use crate::editor::ui::theme;
use crate::field::FieldType;
use crate::grid::{Cell, Outline, PixelPoint, Rect, Shape};
use crate::project::{Edit, Entity, LevelEdit, ONE_CELL};
use crate::scene::placed_on_cell;
use crate::tileset::{Flips, Sheet, Tile};

/// No more entities than this are drawn. Past this many cells of one tile, its mean colour stands in.
const MAX_DRAWN: usize = 2048;
const FADED: Color32 = Color32::from_rgba_premultiplied(200, 200, 200, 200);

pub fn paint(canvas: &Canvas, cx: &Context, pointer: Pointer) {
    let cell = pointer.cell(cx);
    let footprint = tools::footprint(cx, cell);
    match &cx.workspace.selection.pick {
        Some(pick) if pick.value.item_type() == FieldType::Point => {
            outline_cells(canvas, cx, &footprint.unwrap_or(Footprint::Area(Rect::of(cell))));
        }
        Some(_) => outline_entity_under(canvas, cx, pointer),
        None if cx.workspace.brush.tool == Tool::Objects => outline_entity_under(canvas, cx, pointer),
        None => {
            // With Alt, a click picks and does not paint.
            if cx.tiles_are_current && !pointer.alt {
                for edit in tools::ghost(cx, pointer) {
                    paint_edit(canvas, cx, &edit);
                }
            }
            if let Some(cells) = footprint {
                outline_cells(canvas, cx, &cells);
            }
        }
    }
}

/// Outlines a gesture, and tells its size beside the pointer.
pub fn paint_sketch(canvas: &Canvas, cx: &Context, outline: &Outline) {
    let ui = canvas.ui;
    shapes::outline(ui, canvas.working_cells(cx).for_shapes(), outline, theme::TEXT);
    if cx.workspace.brush.tool != Tool::Objects
        && let Some(pointer) = ui.ctx().pointer_latest_pos()
    {
        shapes::tag(ui, pointer + vec2(14.0, 34.0), &outline.cells().size().to_string(), theme::TEXT);
    }
}

fn outline_cells(canvas: &Canvas, cx: &Context, footprint: &Footprint) {
    let colour = if cx.workspace.brush.tool == Tool::Eraser { theme::BAD } else { theme::TEXT };
    let lens = canvas.working_cells(cx);
    match footprint {
        Footprint::Area(cells) => cell_shapes::outline_area(canvas.ui, lens, *cells, colour),
        Footprint::Cells(cells) => cell_shapes::outline_cells(canvas.ui, lens, cells, colour),
    }
}

fn outline_entity_under(canvas: &Canvas, cx: &Context, pointer: Pointer) {
    if cx.workspace.selection.pick.is_none()
        && let Some(held) = tools::handle_at(cx, pointer)
    {
        canvas.ui.ctx().set_cursor_icon(if held.grip == Grip::Knob {
            CursorIcon::Grab
        } else {
            CursorIcon::Crosshair
        });
    } else if let Some((layer, entity)) = tools::entity_at(cx, pointer) {
        let pose = cx.pose(layer.id, entity);
        shapes::edge(canvas.ui, canvas.cells_of(Some(layer)).for_pose(pose), &pose.edge(), theme::TEXT);
    }
}

fn paint_edit(canvas: &Canvas, cx: &Context, edit: &Edit) {
    let Edit::Level(_, edit) = edit else { return };
    let ui = canvas.ui;
    let erased = theme::BAD.gamma_multiply(0.35);
    match edit {
        LevelEdit::PaintTerrain { cells, terrain, .. } => {
            let colour = cx.rules().terrain_coded(*terrain).map_or(erased, terrain_colour);
            fill_cells(ui, canvas.cells(), cells, colour);
        }
        LevelEdit::PaintTiles { layer, cells, paint } => {
            let lens = canvas.cells_of(canvas.level.layer(*layer));
            match paint.tile() {
                Some(tile) => paint_tiles(ui, lens, cx.art, tile, cells),
                None => fill_cells(ui, lens, cells, erased),
            }
        }
        LevelEdit::PutEntities { entities, .. } => {
            let lens = canvas.working_cells(cx);
            for entity in entities.iter().take(MAX_DRAWN) {
                paint_entity(ui, lens, cx, entity);
            }
        }
        _ => {}
    }
}

fn paint_tiles(ui: &Ui, lens: CellLens, art: &Art, tile: Tile, cells: &[Cell]) {
    if cells.len() > MAX_DRAWN {
        let [red, green, blue, _] =
            art.sheets.locate(tile).map_or([128; 4], |(sheet, pixels)| mean_colour(sheet, pixels));
        fill_cells(ui, lens, cells, Color32::from_rgb(red, green, blue).gamma_multiply(0.8));
        return;
    }
    for &cell in cells {
        paint_standing(ui, lens, art, tile, lens.projection.foot_of(cell).to_f64());
    }
}

fn paint_entity(ui: &Ui, lens: CellLens, cx: &Context, entity: &Entity) {
    let project = cx.project();
    let pose = project.pose(entity, lens.projection);
    let lens = lens.for_pose(pose);
    match pose.sprite {
        Some(tile) if entity.size == ONE_CELL && entity.sprite.own().is_none() => {
            let size = cx.art.sheets.sheet_of(tile).map_or(lens.cell_size(), Sheet::tile_size);
            let foot = pose.footing.foot_of_sprite(entity.position, size) - pose.displacement();
            paint_standing(ui, lens, cx.art, tile, foot);
        }
        Some(tile) if entity.rotation.rem_euclid(90.0) == 0.0 => {
            let quarter_turns = (entity.rotation.rem_euclid(360.0) / 90.0) as usize;
            let turned = (0..quarter_turns).fold(tile, |tile, _| tile.flipped(Flips::CLOCKWISE));
            cx.art.stretch_tile(
                ui.painter(),
                turned,
                lens.bounds(&Outline::through(&pose.edge(), &Shape::Box)),
                FADED,
            );
        }
        _ => shapes::edge(ui, lens, &pose.edge(), kind_colour(project.kind_name(entity.kind))),
    }
}

/// Draws a tile as it would show on a cell whose box has its bottom-left corner at `foot`.
fn paint_standing(ui: &Ui, lens: CellLens, art: &Art, tile: Tile, foot: PixelPoint) {
    let Some(shown) = art.sheets.shown(tile) else { return };
    let placed = placed_on_cell(shown.sheet, shown.flips, lens.cell_size()).to_f32();
    let from_foot = egui::Rect::from_min_max(placed.min.to_array().into(), placed.max.to_array().into());
    let rect = (from_foot * lens.lens.zoom).translate(lens.lens.point_of(foot).to_vec2());
    art.stretch_tile(ui.painter(), tile, rect, FADED);
}

fn fill_cells(ui: &Ui, lens: CellLens, cells: &[Cell], colour: Color32) {
    let are_side_by_side =
        |first: &Cell, second: &Cell| first.y == second.y && (first.x - second.x).abs() == 1;
    let mut mesh = Mesh::default();
    if lens.projection.lattice.is_orthogonal() {
        for run in cells.chunk_by(are_side_by_side) {
            mesh.add_colored_rect(lens.rect(Rect::spanning(run[0], run[run.len() - 1])), colour);
        }
    } else {
        for &cell in cells.iter().filter(|&&cell| ui.clip_rect().intersects(lens.cell(cell))) {
            cell_shapes::add_cell(&mut mesh, lens, cell, colour);
        }
    }
    ui.painter().add(mesh);
}
