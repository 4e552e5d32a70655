//! Colliders, paths and sight over a running game; the trail, heat and deaths of one that is over.

use std::sync::Arc;

use eframe::egui::{self, Align2, Color32, FontId, Shape, StrokeKind, Ui, Vec2};
use lucide_icons::Icon;

use super::{Playing, Session};
use crate::editor::gpu::Tint;
use crate::editor::viewport::CellLens;
use crate::editor::{theme, widgets};
use crate::grid::{Cell, Grid, Point, Rect};
use crate::play::{Driver, Sketch, sees};
use crate::project::Level;

/// Zoomed out further than this many cells in view, none is marked.
const MOST_MARKED: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PlayOverlay {
    Colliders,
    Paths,
    Sight,
}

fn line(ui: &Ui, lens: CellLens, points: &[Point], stroke: (f32, Color32)) {
    let sides = points.windows(2).map(|side| [lens.point(side[0]), lens.point(side[1])]);
    let seen = sides.filter(|&[from, to]| ui.clip_rect().intersects(egui::Rect::from_two_pos(from, to)));
    ui.painter().extend(seen.map(|side| Shape::line_segment(side, stroke)));
}

pub fn paint(ui: &Ui, lens: CellLens, session: &Session, play: &Playing) {
    let (game, shows) = (&session.game, |overlay| play.overlays.contains(&overlay));
    let visible = Some(lens.visible()).filter(|cells| cells.size().area() <= MOST_MARKED).unwrap_or_default();
    let (collision, mut wash) = (game.collision(), egui::Mesh::default());
    for cell in
        visible.cells().take_while(|_| shows(PlayOverlay::Colliders)).filter(|&cell| collision.is_solid(cell))
    {
        if cell.neighbours().into_iter().any(|next| !collision.is_solid(next)) {
            wash.add_colored_rect(lens.rect(Rect::of(cell)).shrink(1.0), theme::BAD.gamma_multiply(0.3));
        }
    }
    for sketch in if play.overlays.is_empty() { Vec::new() } else { game.sketches(session.blend()) } {
        match sketch {
            Sketch::Collider { centre, half }
                if shows(PlayOverlay::Colliders) && visible.contains(Cell::under(centre)) =>
            {
                let corners = [-half, half].map(|by| lens.point(centre.map(|at| at + by)));
                ui.painter().rect_stroke(
                    egui::Rect::from_two_pos(corners[0], corners[1]),
                    0,
                    (1.5, theme::GOOD),
                    StrokeKind::Inside,
                );
            }
            Sketch::Path(points) if shows(PlayOverlay::Paths) => {
                line(ui, lens, &points, (2.0, theme::ACCENT))
            }
            Sketch::Link(ends) if shows(PlayOverlay::Paths) => line(ui, lens, &ends, (1.0, theme::DIM)),
            Sketch::Sight { centre, range, is_chasing } if shows(PlayOverlay::Sight) => {
                let near = Rect::of(Cell::under(centre)).grown(range.ceil() as i32).intersection(visible);
                let is_seen =
                    |cell: &Cell| !collision.is_solid(*cell) && sees(collision, centre, cell.centre(), range);
                let colour = if is_chasing { theme::BAD } else { theme::INFO }.gamma_multiply(0.2);
                near.cells()
                    .filter(is_seen)
                    .for_each(|cell| wash.add_colored_rect(lens.rect(Rect::of(cell)), colour));
            }
            _ => {}
        }
    }
    ui.painter().add(wash);
    if let (Driver::Bot(bot), true) = (&session.driver, shows(PlayOverlay::Paths)) {
        line(ui, lens, &bot.path().iter().map(|cell| cell.centre()).collect::<Vec<_>>(), (2.0, theme::INFO));
    }
    if let Some((_, _, centre)) =
        play.inspected.and_then(|serial| game.entities().into_iter().find(|it| it.0 == serial))
    {
        widgets::outline(
            ui,
            egui::Rect::from_center_size(lens.point(centre), Vec2::splat(lens.cell_points() * 1.2)),
            theme::ACCENT,
        );
    }
}

/// Warmer where the player stayed longer.
pub fn tint_heat(play: &mut Playing, level: &Level) -> Option<Tint> {
    let run = play.shown_run()?.clone();
    play.heat.take_if(|((known, id), tint)| {
        !Arc::ptr_eq(known, &run) || *id != level.id || tint.grid.size() != level.size
    });
    let make = || {
        let cells = || run.trace.heat.iter().filter(|it| it.0.0 == level.id);
        let (hottest, mut grid) =
            (f64::from(cells().map(|it| *it.1).max().unwrap_or(1).max(60)), Grid::new(level.size));
        cells().for_each(|(&(_, cell), &ticks)| {
            grid.set(cell, 1 + ((f64::from(ticks) / hottest).sqrt() * 254.0) as u8)
        });
        let colour = |shade: u8| {
            Color32::from(egui::ecolor::Hsva::new(0.62 * (1.0 - f32::from(shade) / 255.0), 0.95, 0.9, 1.0))
        };
        let colours =
            (0..=255).map(|shade| colour(shade).gamma_multiply(if shade == 0 { 0.0 } else { 0.6 })).collect();
        ((run.clone(), level.id), Tint { grid, colours })
    };
    Some(play.heat.get_or_insert_with(make).1.clone())
}

pub fn paint_trace(ui: &Ui, lens: CellLens, level: &Level, play: &Playing) {
    let Some(trace) = play.shown_run().map(|run| &run.trace) else { return };
    for stroke in [(3.5, theme::WELL), (1.5, Color32::WHITE)] {
        trace
            .trails
            .iter()
            .filter(|trail| trail.0 == level.id)
            .for_each(|trail| line(ui, lens, &trail.1, stroke));
    }
    for at in trace.deaths.iter().filter(|death| death.0 == level.id).map(|death| lens.point(death.1)) {
        ui.painter().circle(at, 10.0, theme::BAD, (1.5, theme::WELL));
        ui.painter().text(
            at,
            Align2::CENTER_CENTER,
            Icon::Skull.unicode(),
            FontId::proportional(13.0),
            theme::WELL,
        );
    }
}
