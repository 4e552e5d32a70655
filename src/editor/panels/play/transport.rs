//! The bar over the map while a game runs: pause, speed, scrubbing and the overlays.

use eframe::egui::{self, Label, Rect, RichText, Slider, Ui};

use crate::editor::controls::command_button;
use crate::editor::model::{Command, Context, PlayAction, PlayCommand, PlayOverlay, Session, Switch};
use crate::editor::panels::layout::bar_over_map;
use crate::editor::ui::theme;
use crate::play::{Driver, TICKS_PER_SECOND};

/// The room that the bar needs besides the slider of a replay.
const BUTTONS_WIDTH: f32 = 440.0;

pub fn transport(context: &egui::Context, cx: &Context, map: Rect) {
    if let Some(session) = &cx.play.session {
        bar_over_map(context, "transport", map, |ui| controls(ui, cx, session, map.width()));
    }
}

fn controls(ui: &mut Ui, cx: &Context, session: &Session, map_width: f32) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for command in [PlayCommand::Pause, PlayCommand::Step, PlayCommand::Speed(-1)] {
        command_button(ui, cx, Command::Game(command));
    }
    ui.add_sized([38.0, 22.0], Label::new(format!("{}×", session.speed())));
    command_button(ui, cx, Command::Game(PlayCommand::Speed(1)));
    ui.separator();

    let mut tick = session.game.ticks();
    if let Driver::Replay(replay) = &session.driver {
        ui.spacing_mut().slider_width = (map_width - BUTTONS_WIDTH).clamp(110.0, 400.0);
        let slider = Slider::new(&mut tick, 0..=replay.run.ticks()).show_value(false);
        if ui.add(slider).accessible_name("Scrub").changed() {
            cx.emit(PlayAction::Seek(tick));
        }
    } else {
        command_button(ui, cx, Command::Game(PlayCommand::NoClip));
    }

    for overlay in [PlayOverlay::Colliders, PlayOverlay::Paths, PlayOverlay::Sight] {
        command_button(ui, cx, Command::PlayOverlay(overlay));
    }
    command_button(ui, cx, Command::Switch(Switch::Mute));
    let seconds = f64::from(tick) / f64::from(TICKS_PER_SECOND);
    ui.add_sized([60.0, 22.0], Label::new(RichText::new(format!("{seconds:.2} s")).color(theme::DIM)));
}
