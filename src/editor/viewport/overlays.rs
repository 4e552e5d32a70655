//! Pins, the room graph, the critical path, keys, and the generator's stages, drawn over the map.

use eframe::egui::{Align2, Color32, FontId, Pos2, Shape, StrokeKind, Ui};
use lucide_icons::Icon;

use super::Lens;
use crate::editor::insight::{Insight, Overlay};
use crate::editor::theme;
use crate::generate::{Emphasis, Stage};
use crate::grid::{Cell, Rect};
use crate::project::Level;

pub fn paint(ui: &Ui, lens: Lens, level: &Level, insight: &Insight) {
    let (painter, place) = (ui.painter(), |cells: Rect| lens.cells_to_screen(cells, level.cell_size));
    let centre = |cell: Cell| place(Rect::of(cell)).center();
    if let Some(stage) = insight.stage.and_then(|stage| insight.stages().get(stage)) {
        painter.rect_filled(place(level.size.rect()), 0, theme::VOID.gamma_multiply(0.93));
        paint_stage(ui, stage, place);
    }
    for &pin in &level.pins {
        painter.rect_stroke(place(pin), 2, (2.0, theme::ACCENT), StrokeKind::Outside);
        painter.circle_filled(place(pin).left_top(), 10.0, theme::ACCENT);
        painter.text(
            place(pin).left_top(),
            Align2::CENTER_CENTER,
            Icon::Pin.unicode(),
            FontId::proportional(13.0),
            theme::WELL,
        );
    }
    if insight.overlays.contains(&Overlay::Graph) {
        let node = |room: usize| place(level.plan.rooms[room]).center();
        let links = level.plan.links.iter().map(|link| link.map(node));
        links
            .filter(|&[a, b]| lens.screen.intersects(eframe::egui::Rect::from_two_pos(a, b)))
            .for_each(|link| _ = painter.line_segment(link, (2.5, theme::INFO)));
        let nodes = (0..level.plan.rooms.len()).map(node).filter(|&node| lens.screen.contains(node));
        nodes.for_each(|node| {
            _ = painter.circle(node, (6.0 * lens.zoom).clamp(2.0, 7.0), theme::WELL, (2.0, theme::INFO))
        });
    }
    let Some(findings) = &insight.findings else { return };
    if let Some(path) = findings.path.as_ref().filter(|_| insight.overlays.contains(&Overlay::Path)) {
        let bends =
            path.windows(3).filter(|cells| cells[1] - cells[0] != cells[2] - cells[1]).map(|cells| &cells[1]);
        let points: Vec<Pos2> =
            path.first().into_iter().chain(bends).chain(path.last()).map(|&cell| centre(cell)).collect();
        for stroke in [(5.0, theme::WELL), (2.5, Color32::WHITE)] {
            painter.extend(points.windows(2).map(|pair| Shape::line_segment([pair[0], pair[1]], stroke)));
        }
    }
    for (lock, cell) in findings.keys.iter().filter(|_| insight.overlays.contains(&Overlay::Zones)) {
        painter.circle(centre(*cell), 12.0, theme::lock_colour(lock), (2.0, theme::WELL));
        painter.text(
            centre(*cell),
            Align2::CENTER_CENTER,
            Icon::KeyRound.unicode(),
            FontId::proportional(14.0),
            theme::WELL,
        );
    }
}

fn paint_stage(ui: &Ui, stage: &Stage, place: impl Fn(Rect) -> eframe::egui::Rect) {
    let colour = |emphasis| match emphasis {
        Emphasis::Faint => theme::DIM.gamma_multiply(0.5),
        Emphasis::Plain => theme::INFO,
        Emphasis::Strong => theme::ACCENT,
    };
    for &(rect, emphasis) in &stage.rects {
        ui.painter().rect(
            place(rect),
            0,
            colour(emphasis).gamma_multiply(0.22),
            (1.5, colour(emphasis)),
            StrokeKind::Inside,
        );
    }
    for &(ends, emphasis) in &stage.lines {
        ui.painter().line_segment(ends.map(|cell| place(Rect::of(cell)).center()), (2.0, colour(emphasis)));
    }
}
