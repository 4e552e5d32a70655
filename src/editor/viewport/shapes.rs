//! Outlines, arrows, tags and badges, each with a dark edge so that it shows on any art.

use eframe::egui::emath::Rot2;
use eframe::egui::{Align2, Color32, FontId, Pos2, Rect, Shape, Stroke, Ui, vec2};
use lucide_icons::Icon;

use crate::editor::render::CellLens;
use crate::editor::ui::theme;
use crate::grid::{Outline, Point};

const OUTLINE_WIDTH: f32 = 1.5;
/// An arrow between points nearer than this is left out.
const SHORTEST_ARROW: f32 = 8.0;

/// Draws the segments of a line that are in view. They are drawn apart, since egui would draw a sharp joint as a spike.
pub fn line(ui: &Ui, lens: CellLens, points: &[Point], stroke: impl Into<Stroke>) {
    segments(ui, points, |point| lens.point(point), stroke.into());
}

/// Like [`line`], through points of the ground that a game is played on.
pub fn ground_line(ui: &Ui, lens: CellLens, points: &[Point], stroke: impl Into<Stroke>) {
    segments(ui, points, |point| lens.ground(point), stroke.into());
}

fn segments(ui: &Ui, points: &[Point], on_screen: impl Fn(Point) -> Pos2, stroke: Stroke) {
    let clip = ui.clip_rect().expand(stroke.width);
    let segments = points.windows(2).map(|ends| [on_screen(ends[0]), on_screen(ends[1])]);
    let in_view = segments.filter(|&[from, to]| clip.intersects(Rect::from_two_pos(from, to)));
    ui.painter().extend(in_view.map(|ends| Shape::line_segment(ends, stroke)));
}

pub fn outline(ui: &Ui, lens: CellLens, outline: &Outline, colour: Color32) {
    edge(ui, lens, &outline.edge(), colour);
}

pub fn edge(ui: &Ui, lens: CellLens, edge: &[Point], colour: Color32) {
    line(ui, lens, edge, (OUTLINE_WIDTH + 2.0, theme::WELL.gamma_multiply(0.6)));
    line(ui, lens, edge, (OUTLINE_WIDTH, colour));
}

pub fn arrow(ui: &Ui, from: Pos2, to: Pos2, colour: Color32) {
    let is_in_view = ui.clip_rect().intersects(Rect::from_two_pos(from, to).expand(8.0));
    if !is_in_view || from.distance(to) <= SHORTEST_ARROW {
        return;
    }
    let backwards = (from - to).normalized();
    let tip = to + backwards * 5.0;
    let barb = |angle| tip + Rot2::from_angle(angle) * backwards * 11.0;
    let starts = [from, barb(0.4), barb(-0.4)];
    for stroke in [(4.0, theme::WELL.gamma_multiply(0.7)), (2.0, colour)] {
        ui.painter().extend(starts.map(|start| Shape::line_segment([start, tip], stroke)));
    }
}

/// A label with its bottom-left corner at `corner`.
pub fn tag(ui: &Ui, corner: Pos2, text: &str, colour: Color32) {
    let padding = vec2(4.0, 1.5);
    let galley = ui.painter().layout_no_wrap(text.into(), FontId::proportional(12.0), colour);
    let rect = Align2::LEFT_BOTTOM.anchor_size(corner, galley.size() + 2.0 * padding);
    ui.painter().rect_filled(rect, 3, theme::WELL.gamma_multiply(0.85));
    ui.painter().galley(rect.min + padding, galley, colour);
}

/// The dark icon of a badge, whose disc the caller has drawn.
pub fn badge_icon(ui: &Ui, centre: Pos2, icon: Icon, size: f32) {
    ui.painter().text(centre, Align2::CENTER_CENTER, icon.unicode(), FontId::proportional(size), theme::WELL);
}
