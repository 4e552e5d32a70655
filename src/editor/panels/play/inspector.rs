//! The running game's entities, and the values of one, which can be changed live.

use eframe::egui::{self, RichText, Ui};
use lucide_icons::Icon;

use crate::editor::commands::Command;
use crate::editor::dock::Pane;
use crate::editor::state::Ink;
use crate::editor::tools::Tool;
use crate::editor::{View, theme, widgets};
use crate::play::{Event, PROPERTIES};
use crate::project::kinds;

pub fn show(ui: &mut Ui, view: &mut View) {
    let Some(session) = &view.state.play.session else {
        widgets::hint(
            ui,
            "While the game runs, its entities are listed here, and their values can be changed.",
        );
        if widgets::labelled_button(ui, Icon::User, "Edit the player")
            .on_hover_text("Its sprite, health, speed and jump")
            .clicked()
        {
            view.state.pick_ink(Ink::Entity(kinds::PLAYER.into()));
            view.state.tool = Tool::Pan;
            view.command(Command::Pane(Pane::Properties));
        }
        return;
    };
    let (entities, is_replay) = (session.game.entities(), session.is_replay());
    let serial = view
        .state
        .play
        .inspected
        .filter(|&it| entities.iter().any(|entity| entity.0 == it))
        .or(entities.first().map(|it| it.0));
    let details = serial.and_then(|serial| Some((serial, session.game.inspect(serial)?)));
    ui.horizontal_top(|ui| {
        let list = |ui: &mut Ui, rows: std::ops::Range<usize>| {
            for (own, kind, _) in &entities[rows] {
                if widgets::list_row(ui, &format!("Entity {own}: {kind}"), Some(*own) == serial, |ui| {
                    widgets::clipped(ui, format!("{kind} {own}"))
                })
                .clicked()
                {
                    view.state.play.inspected = Some(*own);
                }
            }
        };
        ui.allocate_ui_with_layout(
            egui::vec2(104.0, ui.available_height()),
            egui::Layout::top_down(egui::Align::Min),
            |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                egui::ScrollArea::vertical().id_salt("entities").auto_shrink(false).show_rows(
                    ui,
                    widgets::ROW_HEIGHT,
                    entities.len(),
                    list,
                );
            },
        );
        let Some((serial, (components, values))) = details else { return };
        ui.vertical(|ui| {
            super::super::scrolling(ui, "values", |ui| {
                ui.add_enabled_ui(!is_replay, |ui| {
                    components
                        .iter()
                        .for_each(|component| self::component(ui, view, serial, component, &values))
                });
            })
        });
    });
}

fn component(ui: &mut Ui, view: &mut View, serial: u32, name: &str, values: &[(usize, f64)]) {
    ui.label(RichText::new(name).small().color(theme::ACCENT));
    for &(property, mut value) in values.iter().filter(|it| PROPERTIES[it.0].component == name) {
        let label = PROPERTIES[property].name;
        let field = egui::DragValue::new(&mut value).speed(0.05).max_decimals(2).update_while_editing(false);
        if widgets::row(ui, label, "", |ui| ui.add(field).accessible_name(format!("{name} {label}")))
            .changed()
        {
            let event = Event::Set { serial, property, value };
            view.later(|editor| {
                editor.state.play.session.as_mut().map_or(Ok(()), |session| session.intervene(event))
            });
        }
    }
}
