//! Where the camera looks while a game runs: ahead of the player, and in side view not past the level.

use eframe::egui::{self, Pos2, Vec2};

use crate::editor::model::Session;
use crate::editor::model::screen::pixels_to_rect;
use crate::grid::{Point, Vector};

/// How far the camera leads a moving player, as a share of the view.
const LEAD_FROM_SIDE: f32 = 0.14;
const LEAD_FROM_ABOVE: f32 = 0.07;
/// In this many ticks the lead, and the height that a side view looks at, close about two thirds of a gap.
const LEAD_TICKS: f32 = 30.0;
const HEIGHT_TICKS: f32 = 12.0;
/// The camera is never further from the player's height than this share of the view.
const LOOSEST_HEIGHT: f32 = 0.25;
/// A player who moves less than this many cells in a tick stands still, and one who moves more has been put elsewhere.
const STILL: f64 = 0.01;
const LEAP: f64 = 3.0;

#[derive(Default)]
pub struct PlayCamera {
    /// The lead that is wanted and the one that there is, each from -1 to 1 on both axes.
    heading: Vec2,
    lead: Vec2,
    /// In the level's pixels.
    height: f32,
    /// The game's time in ticks, and the player's place, when the camera last looked.
    last: Option<(f64, Point)>,
}

impl PlayCamera {
    pub fn is_following(&self) -> bool {
        self.last.is_some()
    }

    /// Whether the player is where the camera last saw them.
    pub fn has_seen(&self, player: Point) -> bool {
        self.last.is_some_and(|(_, place)| place == player)
    }

    /// The middle of the view, in the level's pixels. `view` is its size in those.
    pub fn look(&mut self, session: &Session, view: Vec2) -> Pos2 {
        let game = &session.game;
        let level = game.tiled().level();
        let to_pixels = |point| Pos2::from(level.projection().ground_to_pixels(point).to_f32().to_array());
        let player = game.player(session.blend());
        let place = to_pixels(player);
        let now = f64::from(game.ticks()) + session.blend();
        let last = self.last.replace((now, player)).filter(|(_, before)| before.distance_to(player) < LEAP);
        let ticks = last.map_or(0.0, |(then, _)| (now - then).max(0.0) as f32);
        if last.is_none() {
            self.height = place.y;
        }

        let mut step = game.player(1.0) - game.player(0.0);
        if level.is_side_view() {
            step = Vector::new(step.x, 0.0);
        }
        if step.length() > STILL {
            self.heading = (to_pixels(player + step) - place).normalized();
        }
        self.lead += (self.heading - self.lead) * eased(ticks, LEAD_TICKS);
        if !level.is_side_view() {
            return place + self.lead * view * LEAD_FROM_ABOVE;
        }

        let slack = view.y * LOOSEST_HEIGHT;
        self.height += (place.y - self.height) * eased(ticks, HEIGHT_TICKS);
        self.height = self.height.clamp(place.y - slack, place.y + slack);
        let wanted = Pos2::new(place.x + self.lead.x * view.x * LEAD_FROM_SIDE, self.height);
        let pixels = pixels_to_rect(level.pixels());
        egui::Rect::from_center_size(pixels.center(), (pixels.size() - view).max(Vec2::ZERO)).clamp(wanted)
    }
}

fn eased(ticks: f32, time_constant: f32) -> f32 {
    1.0 - (-ticks / time_constant).exp()
}
