//! The dialog that asks what Play must know of a project: the view, the player, and what is solid.

use eframe::egui::{self, ScrollArea, Ui};

use super::frame::{self, Next};
use crate::editor::controls::ground_choice;
use crate::editor::model::{Command, Context};
use crate::editor::ui::widgets;
use crate::formats::PlaySetup;
use crate::project::Project;

const WIDTH: f32 = 380.0;
const LIST_HEIGHT: f32 = 300.0;

pub struct PlaySetupDialog {
    setup: PlaySetup,
    /// What the designer had asked for when the dialog came up.
    then: Command,
}

impl PlaySetupDialog {
    pub fn new(then: Command, cx: &Context) -> Self {
        Self { setup: PlaySetup::guess(cx.project()), then }
    }

    pub fn show(&mut self, context: &egui::Context, cx: &Context) -> Next {
        let project = cx.project();
        frame::modal(context, "Set up Play", |ui| {
            ui.set_width(WIDTH);
            self.view_row(ui, cx);
            self.player_row(ui, project);
            let height = LIST_HEIGHT.min(context.content_rect().height() / 3.0);
            ScrollArea::vertical().max_height(height).show(ui, |ui| {
                self.terrain_rows(ui, project);
                self.layer_rows(ui);
            });
            let mut hint = "You can change all this later, under Game → Set up Play.".to_owned();
            if project.is_imported() && self.setup.player.is_some() {
                hint.push_str(" Warren keeps it in a file beside yours.");
            }
            widgets::hint(ui, hint);
            frame::button_row(ui, |ui| {
                let is_accepted = frame::accept_button(ui, "Play it", true).clicked();
                if is_accepted {
                    cx.emit(self.setup.edit(project));
                    cx.emit(self.then);
                }
                let is_cancelled = ui.button("Cancel").clicked();
                Next::close_if(is_accepted || is_cancelled)
            })
        })
    }

    /// The guesses at what is solid depend on the view, so they follow it.
    fn view_row(&mut self, ui: &mut Ui, cx: &Context) {
        widgets::row(ui, "Seen from", "A side view has gravity and jumps", |ui| {
            let mut side_view = self.setup.side_view;
            ui.selectable_value(&mut side_view, false, "Above");
            ui.add_enabled_ui(cx.level().lattice.is_orthogonal(), |ui| {
                ui.selectable_value(&mut side_view, true, "The side")
            });
            if side_view != self.setup.side_view {
                self.setup = PlaySetup {
                    player: self.setup.player,
                    ..PlaySetup::guess_for_view(cx.project(), side_view)
                };
            }
        });
    }

    fn player_row(&mut self, ui: &mut Ui, project: &Project) {
        widgets::row(ui, "Player", "The game starts where one of this kind stands", |ui| {
            let kinds = project.kinds.iter().filter(|kind| !kind.is_class).map(|kind| Some(kind.id));
            let label = |id: &Option<_>| {
                id.map_or("A new kind, with Warren's hero", |id| project.kind_name(id)).to_owned()
            };
            widgets::choice(ui, "Player's kind", 230.0, &mut self.setup.player, kinds.chain([None]), label);
        });
    }

    fn terrain_rows(&mut self, ui: &mut Ui, project: &Project) {
        if !self.setup.terrains.is_empty() {
            widgets::section(ui, "Terrains", |_| {});
        }
        for (id, ground) in &mut self.setup.terrains {
            let Some(terrain) = project.rules.terrain(*id) else { continue };
            widgets::row(ui, &terrain.name, &terrain.name, |ui| {
                ground_choice(ui, &format!("What {} is", terrain.name), ground)
            });
        }
    }

    fn layer_rows(&mut self, ui: &mut Ui) {
        widgets::section(ui, "Solid layers", |_| {});
        ui.horizontal_wrapped(|ui| {
            for (name, is_solid) in &mut self.setup.layers {
                ui.checkbox(is_solid, name.as_str()).accessible_name(format!("Solid layer {name}"));
            }
        });
        widgets::hint(ui, "Tiles' own collision shapes count on every layer.");
    }
}
