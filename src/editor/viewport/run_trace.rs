//! What a finished run leaves on the map: the player's trail, where they lingered and where they died.

use std::sync::Arc;

use eframe::egui::Color32;
use eframe::egui::ecolor::Hsva;
use lucide_icons::Icon;

use super::canvas::Canvas;
use super::shapes;
use crate::editor::model::{Context, Tint};
use crate::editor::ui::theme;
use crate::grid::Grid;
use crate::id::LevelId;
use crate::play::Run;
use crate::project::Level;

/// A cell needs at least this many ticks to have the hottest colour, even in a run where the player never stopped.
const FEWEST_HOTTEST_TICKS: u32 = 60;
const COLDEST_HUE: f32 = 0.62;

pub fn paint(canvas: &Canvas, cx: &Context) {
    let Some(run) = cx.play.shown_run() else { return };
    let &Canvas { ui, level, .. } = canvas;
    let lens = canvas.cells();
    for stroke in [(3.5, theme::WELL), (1.5, Color32::WHITE)] {
        for (trail_level, points) in &run.trace.trails {
            if *trail_level == level.id {
                shapes::ground_line(ui, lens, points, stroke);
            }
        }
    }
    for &(death_level, point) in &run.trace.deaths {
        if death_level == level.id {
            let centre = lens.ground(point);
            ui.painter().circle(centre, 10.0, theme::BAD, (1.5, theme::WELL));
            shapes::badge_icon(ui, centre, Icon::Skull, 13.0);
        }
    }
}

/// The heat map that was last shown.
#[derive(Default)]
pub struct HeatCache(Option<HeatMap>);

struct HeatMap {
    run: Arc<Run>,
    level: LevelId,
    tint: Tint,
}

impl HeatCache {
    /// A tint that is warmer where the player stayed longer.
    pub fn tint(&mut self, run: &Arc<Run>, level: &Level) -> &Tint {
        let is_current = |map: &HeatMap| {
            Arc::ptr_eq(&map.run, run) && map.level == level.id && map.tint.grid.size() == level.size
        };
        if !self.0.as_ref().is_some_and(is_current) {
            self.0 = None;
        }
        let map = self.0.get_or_insert_with(|| HeatMap {
            run: run.clone(),
            level: level.id,
            tint: heat_of(run, level),
        });
        &map.tint
    }
}

fn heat_of(run: &Run, level: &Level) -> Tint {
    let in_level = run.trace.heat.iter().filter(|((id, _), _)| *id == level.id);
    let hottest = in_level.clone().map(|(_, &ticks)| ticks).fold(FEWEST_HOTTEST_TICKS, u32::max);
    let mut grid = Grid::new(level.size);
    for (&(_, cell), &ticks) in in_level {
        let warmth = (f64::from(ticks) / f64::from(hottest)).sqrt();
        grid.set(cell, 1 + (warmth * 254.0) as u8);
    }
    Tint { grid, colours: (0..=u8::MAX).map(heat_colour).collect() }
}

/// Shade 0 is a cell that the player never entered.
fn heat_colour(shade: u8) -> Color32 {
    if shade == 0 {
        return Color32::TRANSPARENT;
    }
    let hue = COLDEST_HUE * (1.0 - f32::from(shade) / 255.0);
    Color32::from(Hsva::new(hue, 0.95, 0.9, 1.0)).gamma_multiply(0.6)
}
