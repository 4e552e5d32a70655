//! The Log panel: what each system takes of a tick, and the lifecycle's log with its timings.

use std::time::Duration;

use eframe::egui::{RichText, ScrollArea, Ui};

use crate::editor::model::Context;
use crate::editor::panels::layout::detail;
use crate::editor::ui::widgets;
use crate::play::Game;

const LINE_HEIGHT: f32 = 17.0;

pub fn show(ui: &mut Ui, cx: &Context) {
    let game = cx.play.session.as_ref().map(|session| &session.game);
    let lifecycle = game.map_or(cx.play.log.as_slice(), Game::lifecycle);
    if lifecycle.is_empty() {
        let hint =
            "Play, and the phases of start-up are listed here with their times, after those of the systems.";
        widgets::hint(ui, hint);
        return;
    }
    let tick_lines = game.map(tick_lines).unwrap_or_default();
    let line_count = tick_lines.len() + lifecycle.len();
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = LINE_HEIGHT;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, LINE_HEIGHT, line_count, |ui, rows| {
        for (text, time) in tick_lines.iter().chain(lifecycle).skip(rows.start).take(rows.len()) {
            timed_line(ui, text, *time);
        }
    });
}

/// The time of a whole tick, and under it that of each system.
fn tick_lines(game: &Game) -> Vec<(String, Duration)> {
    let total = game.system_times().map(|(_, time)| time).sum();
    let mut lines = vec![("A tick".to_owned(), total)];
    for (system, time) in game.system_times() {
        lines.push((format!("    {system}"), time));
    }
    lines
}

fn timed_line(ui: &mut Ui, text: &str, time: Duration) {
    ui.horizontal(|ui| {
        widgets::from_right(ui, |ui| {
            ui.label(detail(format!("{:.1} µs", time.as_secs_f64() * 1e6)));
            widgets::clipped(ui, RichText::new(text).small());
        });
    });
}
