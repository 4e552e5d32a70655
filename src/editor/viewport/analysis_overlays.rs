//! The generator's stages, pins, the room graph, the critical path, keys and jumps, drawn over the map.

use eframe::egui::{Color32, Rect, vec2};
use lucide_icons::Icon;

use super::canvas::Canvas;
use super::{cell_shapes, shapes};
use crate::checks::FoundKey;
use crate::editor::model::{Context, Overlay, Reach, lock_colour};
use crate::editor::ui::theme;
use crate::generate::{Emphasis, Stage};
use crate::grid::{Cell, Point};

const MAX_DEAD_END_LABELS: usize = 12;

pub fn paint(canvas: &Canvas, cx: &Context) {
    let overlays = &cx.workspace.view.overlays;
    if let Some(stage) = cx.workspace.generator.stage.and_then(|index| cx.results.stages().get(index)) {
        paint_stage(canvas, stage);
    }
    paint_pins(canvas);
    if overlays.contains(&Overlay::Graph) {
        paint_room_graph(canvas);
    }
    let Some(analysis) = &cx.results.analysis else { return };
    if overlays.contains(&Overlay::Path)
        && let Some(path) = &analysis.path
    {
        paint_path(canvas, path);
    }
    if overlays.contains(&Overlay::Path)
        && let Some(run) = &analysis.run
    {
        paint_line(canvas, run, Color32::WHITE);
    }
    if let Some(reach) = analysis.reach.as_ref().filter(|_| overlays.contains(&Overlay::Reach)) {
        paint_reach(canvas, reach, cx.workspace.cursor.hovered);
    } else if overlays.contains(&Overlay::Reach) && canvas.level.is_side_view() && analysis.tints.is_empty() {
        paint_note(canvas, "What the player can reach shows once the level has a start");
    }
    if overlays.contains(&Overlay::Zones) {
        paint_keys(canvas, &analysis.keys);
    }
}

/// A stage all but hides the level.
fn paint_stage(canvas: &Canvas, stage: &Stage) {
    let painter = canvas.ui.painter();
    let lens = canvas.cells();
    painter.rect_filled(lens.rect(canvas.level.size.rect()), 0, theme::VOID.gamma_multiply(0.93));
    for &(cells, emphasis) in &stage.rects {
        let colour = colour_of(emphasis);
        cell_shapes::area(canvas.ui, lens, cells, colour.gamma_multiply(0.22), (1.5, colour));
    }
    for &(ends, emphasis) in &stage.lines {
        painter.line_segment(ends.map(|cell| lens.cell(cell).center()), (2.0, colour_of(emphasis)));
    }
}

fn colour_of(emphasis: Emphasis) -> Color32 {
    match emphasis {
        Emphasis::Faint => theme::DIM.gamma_multiply(0.5),
        Emphasis::Plain => theme::INFO,
        Emphasis::Strong => theme::ACCENT,
    }
}

fn paint_pins(canvas: &Canvas) {
    let painter = canvas.ui.painter();
    for &pin in &canvas.level.pins {
        cell_shapes::area(canvas.ui, canvas.cells(), pin, Color32::TRANSPARENT, (2.0, theme::ACCENT));
        let corner = canvas.cells().corners(pin.min)[0];
        painter.circle_filled(corner, 10.0, theme::ACCENT);
        shapes::badge_icon(canvas.ui, corner, Icon::Pin, 13.0);
    }
}

fn paint_room_graph(canvas: &Canvas) {
    let &Canvas { ui, lens, level, .. } = canvas;
    let centres: Vec<_> = level.plan.rooms.iter().map(|&room| canvas.cells().rect(room).center()).collect();
    for link in &level.plan.links {
        let [from, to] = link.map(|room| centres[room]);
        if lens.screen.intersects(Rect::from_two_pos(from, to)) {
            ui.painter().line_segment([from, to], (2.5, theme::INFO));
        }
    }
    let radius = (6.0 * lens.zoom).clamp(2.0, 7.0);
    for centre in centres {
        if lens.screen.contains(centre) {
            ui.painter().circle(centre, radius, theme::WELL, (2.0, theme::INFO));
        }
    }
}

fn paint_path(canvas: &Canvas, path: &[Cell]) {
    let lattice = canvas.level.lattice;
    let is_bend = |cells: &&[Cell]| {
        lattice.steps_between(cells[0], cells[1]) != lattice.steps_between(cells[1], cells[2])
    };
    let bends = path.windows(3).filter(is_bend).map(|cells| &cells[1]);
    let points: Vec<_> =
        path.first().into_iter().chain(bends).chain(path.last()).map(|cell| cell.centre()).collect();
    paint_line(canvas, &points, Color32::WHITE);
}

fn paint_line(canvas: &Canvas, points: &[Point], colour: Color32) {
    shapes::line(canvas.ui, canvas.cells(), points, (5.0, theme::WELL));
    shapes::line(canvas.ui, canvas.cells(), points, (2.5, colour));
}

/// Names each stretch of dead ends, and draws the jumps from the ground under the pointer.
fn paint_reach(canvas: &Canvas, reach: &Reach, hovered: Option<Cell>) {
    let lens = canvas.cells();
    let begins_stretch = |cell: &&Cell| reach.dead_ends.binary_search(&(**cell - Cell::new(1, 0))).is_err();
    let in_view = reach.dead_ends.iter().filter(|cell| lens.visible().contains(**cell));
    for cell in in_view.filter(begins_stretch).take(MAX_DEAD_END_LABELS) {
        shapes::tag(canvas.ui, lens.point(cell.point()), "No way out", theme::BAD);
    }
    for arc in hovered.into_iter().flat_map(|cell| reach.course.arcs_from(cell)) {
        paint_line(canvas, &arc, theme::ACCENT);
    }
    if reach.is_cut_short {
        paint_note(canvas, "The search was cut short, so more may be in reach");
    }
}

fn paint_note(canvas: &Canvas, text: &str) {
    shapes::tag(canvas.ui, canvas.lens.screen.left_top() + vec2(8.0, 28.0), text, theme::ACCENT);
}

fn paint_keys(canvas: &Canvas, keys: &[FoundKey]) {
    for key in keys {
        let centre = canvas.cells().cell(key.cell).center();
        canvas.ui.painter().circle(centre, 12.0, lock_colour(&key.lock), (2.0, theme::WELL));
        shapes::badge_icon(canvas.ui, centre, Icon::KeyRound, 14.0);
    }
}
