//! The dialog that says what reading terrain back comes to, before it is done.

use eframe::egui::{self, Checkbox, Ui};

use super::frame::{self, Next};
use crate::editor::model::Context;
use crate::editor::ui::widgets;
use crate::paint::ReadBack;
use crate::project::Edit;

const WIDTH: f32 = 380.0;

pub struct ReadBackDialog {
    read: ReadBack,
    /// The project's revision that it was read from. On any other, the edits could wipe newer work.
    revision: u64,
    releases_variants: bool,
}

impl ReadBackDialog {
    pub fn new(read: ReadBack, cx: &Context) -> Self {
        Self { read, revision: cx.document.revision(), releases_variants: false }
    }

    pub fn show(&mut self, context: &egui::Context, cx: &Context) -> Next {
        if cx.document.revision() != self.revision {
            return Next::Close;
        }
        frame::modal(context, "Read terrain back", |ui| {
            ui.set_width(WIDTH);
            self.summary(ui);
            let count = self.read.variant_count;
            let label = format!("Let the rules choose the {count} that are only another variant");
            ui.add_enabled(count > 0, Checkbox::new(&mut self.releases_variants, label));
            widgets::hint(
                ui,
                "Hand work lies over the rules' tiles, and does not follow the terrain that you paint.",
            );
            frame::button_row(ui, |ui| {
                let is_accepted = frame::accept_button(ui, "Take on the rules", true).clicked();
                if is_accepted {
                    self.apply(cx);
                }
                let is_cancelled = ui.button("Cancel").clicked();
                Next::close_if(is_accepted || is_cancelled)
            })
        })
    }

    fn summary(&self, ui: &mut Ui) {
        let read = &self.read;
        ui.label(format!("{} cell(s) get terrain.", read.terrain_count));
        ui.label(format!("The rules take over {} painted tile(s).", read.released_count));
        if !read.switched_off.is_empty() {
            ui.label(format!("Switched off in this level: {}.", read.switched_off.join(", ")));
        }
        if read.changed_count > 0 {
            let count = read.changed_count;
            widgets::warning(
                ui,
                &format!("{count} cell(s) change, where rules place entities or stack tiles."),
            );
        }
        ui.label(format!("{} cell(s) stay as hand work, to keep the picture as it is.", read.kept_count));
    }

    fn apply(&self, cx: &Context) {
        let mut edits = self.read.edits.clone();
        if self.releases_variants {
            edits.extend_from_slice(&self.read.variant_edits);
        }
        cx.emit(Edit::Named("read terrain back", edits));
    }
}
