//! What each system takes of a tick, and the lifecycle's log with its timings.

use std::time::Duration;

use eframe::egui::{self, RichText, Ui};

use crate::editor::{View, theme, widgets};

const LINE: f32 = 17.0;

pub fn show(ui: &mut Ui, view: &mut View) {
    let game = view.state.play.session.as_ref().map(|session| &session.game);
    let log = game.map_or(&view.state.play.log[..], |game| game.lifecycle());
    if log.is_empty() {
        return widgets::hint(
            ui,
            "Play, and the phases of start-up are listed here with their times, after those of the systems.",
        );
    }
    let systems: Vec<_> = game.iter().flat_map(|game| game.system_times()).collect();
    let tick = game.map(|_| ("A tick".to_owned(), systems.iter().map(|system| system.1).sum()));
    let timed: Vec<_> = tick
        .into_iter()
        .chain(systems.into_iter().map(|(name, time)| (format!("    {name}"), time)))
        .collect();
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, LINE);
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        LINE,
        timed.len() + log.len(),
        |ui, rows| {
            timed
                .iter()
                .chain(log)
                .skip(rows.start)
                .take(rows.len())
                .for_each(|(text, time)| line(ui, text, *time))
        },
    );
}

fn line(ui: &mut Ui, text: &str, time: Duration) {
    ui.horizontal(|ui| {
        widgets::from_right(ui, |ui| {
            ui.label(RichText::new(format!("{:.1} µs", time.as_secs_f64() * 1e6)).small().color(theme::DIM));
            widgets::clipped(ui, RichText::new(text).small());
        })
    });
}
