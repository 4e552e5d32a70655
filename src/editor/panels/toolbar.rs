//! The bar along the top with the tool's options, and the strip of tools beside the map.

use eframe::egui::{self, Frame, Margin, Panel, Ui, vec2};
use lucide_icons::Icon;

use super::menus;
use crate::editor::commands::{Command, Menu, TABLE};
use crate::editor::state::{Ink, MAX_BRUSH, Switch};
use crate::editor::tools::Tool;
use crate::editor::{View, theme, widgets};
use crate::tileset::Flips;

pub fn top_bar(ui: &mut Ui, view: &mut View, playing: bool) {
    ui.horizontal(|ui| {
        ui.set_min_height(30.0);
        ui.scope(|ui| menus::show(ui, view));
        widgets::from_right(ui, |ui| {
            let (icon, label, fill) =
                if playing { (Icon::Square, "Stop", theme::BAD) } else { (Icon::Play, "Play", theme::GOOD) };
            let tooltip = if playing { "Stop (Esc)".into() } else { Command::Play.entry().tooltip(ui.ctx()) };
            let big = |icon: Icon, label, fill| {
                widgets::filled(format!("{}  {label}", icon.unicode()), fill).min_size(vec2(92.0, 28.0))
            };
            if ui.add(big(icon, label, fill)).accessible_name(label).on_hover_text(tooltip).clicked() {
                view.command(Command::Play);
            }
            let generate = ui
                .add_enabled(!playing, big(Icon::Dices, "Generate", theme::ACCENT))
                .accessible_name("Generate");
            if generate.on_hover_text(Command::Generate.entry().tooltip(ui.ctx())).clicked() {
                view.command(Command::Generate);
            }
            widgets::from_left(ui, |ui| {
                ui.set_clip_rect(ui.max_rect());
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.separator();
                for command in [Command::Undo, Command::Redo] {
                    widgets::command_button(ui, view, command);
                }
                ui.separator();
                options(ui, view);
            });
        });
    });
}

fn options(ui: &mut Ui, view: &mut View) {
    let tool = view.state.tool;
    let is_figure = matches!(tool, Tool::Rectangle | Tool::Ellipse);
    if is_figure {
        ui.checkbox(&mut view.state.hollow, "Outline");
        ui.add_space(6.0);
    }
    if matches!(tool, Tool::Brush | Tool::Eraser | Tool::Line) || is_figure && view.state.hollow {
        ui.colored_label(theme::DIM, "Size ");
        widgets::number(ui, "Brush size", &mut view.state.brush.size, 1..=MAX_BRUSH);
        ui.add_space(4.0);
        if !is_figure {
            ui.checkbox(&mut view.state.brush.round, "Round");
        }
    }
    if tool.inks() || tool == Tool::Eraser {
        ui.separator();
        [Switch::MirrorX, Switch::MirrorY]
            .into_iter()
            .for_each(|it| widgets::command_button(ui, view, Command::Switch(it)));
    }
    if tool.inks() {
        widgets::command_button(ui, view, Command::Switch(Switch::Random));
        if view.state.brush.random {
            widgets::percent(ui, "Density", &mut view.state.brush.density);
        }
    }
    if tool.inks() && matches!(view.state.ink, Ink::Stamp(_)) {
        ui.separator();
        let flips = [Flips::HORIZONTAL, Flips::VERTICAL, Flips::CLOCKWISE].map(Command::Flip);
        flips
            .into_iter()
            .chain([Command::SaveStamp])
            .for_each(|command| widgets::command_button(ui, view, command));
    }
    if tool.selects() || tool == Tool::Picker {
        let layer = view.state.layer.and_then(|id| view.document.level().layer(id));
        if let Some(layer) = layer.filter(|_| view.state.ink.tiles().is_some()) {
            ui.colored_label(theme::DIM, format!("On the tiles of \"{}\"  ", layer.name()));
            if ui.button("Use terrain").clicked() {
                view.state.ink = Ink::Terrain(crate::project::ROOM);
            }
        } else {
            ui.colored_label(theme::DIM, "On terrain  ");
            ui.checkbox(&mut view.state.takes_everything, "with painted tiles and entities");
        }
    }
}

pub fn tool_strip(ui: &mut Ui, view: &mut View) {
    let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(3, 5));
    Panel::left("tools").frame(frame).resizable(false).exact_size(37.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let sections = TABLE.iter().filter(|menu| menu.0 == Menu::Tools).flat_map(|menu| menu.1);
        egui::ScrollArea::vertical().show(ui, |ui| {
            for section in sections.filter(|section| matches!(section[0].command, Command::Tool(_))) {
                section.iter().for_each(|entry| widgets::command_button(ui, view, entry.command));
                ui.separator();
            }
            widgets::command_button(ui, view, Command::Switch(Switch::World));
        });
    });
}
