//! The levels round the shown one: drawn dimmed, and entered by a click.

use eframe::egui::{CursorIcon, Pos2, Response, Ui, vec2};

use super::canvas::Canvas;
use super::shapes;
use crate::editor::model::{Context, Session, ViewAction};
use crate::editor::render::{Frame, Lens};
use crate::editor::ui::theme;
use crate::grid::PixelPoint;
use crate::project::{Level, TiledLevel};
use crate::scene;

/// How bright a neighbour is while the level is edited.
const BRIGHTNESS: f32 = 0.5;

/// The neighbours that are drawn. A replay has a project of its own, and so none.
fn shown<'a>(cx: &Context<'a>) -> impl Iterator<Item = &'a TiledLevel> {
    let is_replay = cx.play.session.as_ref().is_some_and(Session::is_replay);
    let are_shown = cx.workspace.view.neighbours && !is_replay;
    let own = cx.level().id;
    cx.results.neighbours.iter().filter(move |tiles| are_shown && tiles.level().id != own)
}

fn lens_on(other: &Level, level: &Level, lens: Lens) -> Lens {
    lens.shifted((other.position - level.position).to_f64())
}

/// The neighbour that has a pixel of the shown level's, which that level itself does not have.
pub fn neighbour_at<'a>(cx: &Context<'a>, pixel: PixelPoint) -> Option<&'a Level> {
    let own = cx.level();
    let has_it = |level: &Level| {
        let pixel = pixel - (level.position - own.position).to_f64();
        level.size.rect().contains(level.projection().cell_at(pixel))
    };
    shown(cx).map(TiledLevel::level).find(|other| has_it(other) && !has_it(own))
}

pub fn enter_clicked(ui: &Ui, response: &Response, lens: Lens, cx: &Context) {
    let Some(other) = response.hover_pos().and_then(|point| neighbour_at(cx, lens.pixel_at(point))) else {
        return;
    };
    ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
    if response.clicked() {
        cx.emit(ViewAction::EnterNeighbour(other.id));
    }
}

/// Calls `paint` with each neighbour that is in view, on a canvas of its own.
pub fn for_each_in_view<'a>(
    canvas: &Canvas<'a>,
    cx: &Context<'a>,
    mut paint: impl FnMut(&Canvas<'a>, &'a TiledLevel),
) {
    for tiles in shown(cx) {
        let level = tiles.level();
        let lens = lens_on(level, canvas.level, canvas.lens);
        if lens.pixels_to_screen(level.pixels()).intersects(lens.screen) {
            paint(&Canvas { ui: canvas.ui, lens, project: tiles.project(), level }, tiles);
        }
    }
}

pub fn brightness(cx: &Context) -> f32 {
    if cx.is_playing() { 1.0 } else { BRIGHTNESS }
}

pub fn add_layers<'a>(frame: &mut Frame, canvas: &Canvas<'a>, cx: &Context<'a>) {
    for_each_in_view(canvas, cx, |other, tiles| {
        frame.turn_to(other.level.id, other.lens);
        for mut view in scene::layers(tiles).filter(|view| cx.shows(other.level, view.layer)) {
            // A picture that repeats would cover the shown level too.
            let repeats = view.layer.image().is_some_and(|image| image.repeat != [false; 2]);
            // A game has a level's entities only once that level is entered.
            let awaits_entry = cx.is_playing() && view.layer.holds_entities();
            if !repeats && !awaits_entry {
                view.style.tint = view.style.tint.map(|channel| (f32::from(channel) * brightness(cx)) as u8);
                frame.add_layer(&view);
            }
        }
    });
    frame.turn_to(canvas.level.id, canvas.lens);
}

/// Names the neighbour that a click at `point` would enter. Returns whether there is one.
pub fn paint_name_at(canvas: &Canvas, cx: &Context, point: Pos2) -> bool {
    let Some(other) = neighbour_at(cx, canvas.lens.pixel_at(point)) else { return false };
    shapes::tag(canvas.ui, point + vec2(12.0, -4.0), &format!("Enter {}", other.name), theme::TEXT);
    true
}
