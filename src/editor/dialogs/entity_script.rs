//! The window in which a kind's script is written. It floats beside the map, so that the game can go on.

use eframe::egui::{self, Label, RichText, Ui, UiBuilder};

use crate::editor::controls::code::{self, Mark};
use crate::editor::model::Context;
use crate::editor::ui::{theme, widgets};
use crate::id::KindId;
use crate::language::Failure;
use crate::play::check_script;
use crate::project::{Edit, EntityKind};

const SIZE: [f32; 2] = [470.0, 340.0];
const FOOT_HEIGHT: f32 = 54.0;
const HINT: &str = "fn on_touch() {\n    say(\"Hello\");\n}";

#[derive(Default)]
pub struct ScriptWindow {
    pub kind: Option<KindId>,
    /// The text that was last compiled, and what is wrong with it.
    checked: (String, Option<Failure>),
}

impl ScriptWindow {
    pub fn show(&mut self, context: &egui::Context, cx: &Context) {
        let Some(kind) = self.kind.and_then(|id| cx.project().kind(id)) else { return };
        if self.checked.0 != kind.script {
            self.checked = (kind.script.clone(), check_script(&kind.script).err());
        }
        let mut is_open = true;
        let window = widgets::window(context, &format!("Script of {}", kind.name))
            .id(egui::Id::unique("entity script"));
        window.open(&mut is_open).default_size(SIZE).show(context, |ui| self.content(ui, cx, kind));
        if !is_open {
            self.kind = None;
        }
    }

    fn content(&self, ui: &mut Ui, cx: &Context, kind: &EntityKind) {
        let game = cx.play.session.as_ref().map(|session| &session.game);
        let stopped =
            game.and_then(|game| game.script_failures().iter().find(|stopped| stopped.kind == kind.id));
        let failure = self.checked.1.as_ref().or(stopped.map(|stopped| &stopped.failure));
        let mark = failure
            .and_then(|failure| failure.place)
            .map(|place| Mark { line: place.line, scrolls_into_view: false });

        let area = ui.available_rect_before_wrap();
        let (code_area, foot) = area.split_top_bottom_at_y(area.bottom() - FOOT_HEIGHT);
        let mut script = kind.script.clone();
        ui.scope_builder(UiBuilder::new().max_rect(code_area), |ui| {
            code::show(ui, "Entity script", HINT, &mut script, mark)
        });
        if script != kind.script {
            cx.emit(Edit::PutKind(Box::new(EntityKind { script, ..kind.clone() })));
        }
        let (text, colour) = match (failure, game.and_then(|game| game.script_lines().next_back())) {
            (Some(failure), _) => (widgets::capitalised(&failure.to_string()), theme::BAD),
            (None, Some(line)) => (format!("Last said or printed: {line}"), theme::DIM),
            (None, None) => ("While you play, each change holds from the next tick.".into(), theme::DIM),
        };
        let mut foot_ui = ui.new_child(UiBuilder::new().max_rect(foot.shrink(4.0)));
        foot_ui.shrink_clip_rect(foot);
        foot_ui.add(Label::new(RichText::new(text).small().color(colour)).wrap());
        ui.advance_cursor_after_rect(area);
    }
}
