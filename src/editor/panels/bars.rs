//! Menus and tools along the top, and the status along the bottom.

use eframe::egui::{self, Button, Frame, Margin, Panel, RichText, Ui, vec2};
use lucide_icons::Icon;

use crate::editor::commands::{Command, Entry, Menu, TABLE};
use crate::editor::state::{Ink, Tool};
use crate::editor::{View, theme, widgets};

pub fn top_bar(ui: &mut Ui, view: &mut View, playing: bool) {
    ui.horizontal(|ui| {
        ui.set_min_height(30.0);
        ui.scope(|ui| {
            egui::containers::menu::menu_style(ui.style_mut());
            ui.spacing_mut().button_padding = vec2(6.0, 3.0);
            for (menu, label) in [
                (Menu::File, "File"),
                (Menu::Edit, "Edit"),
                (Menu::Level, "Level"),
                (Menu::Tools, "Tools"),
                (Menu::View, "View"),
                (Menu::Export, "Export"),
            ] {
                let items = TABLE.iter().filter(|entry| entry.menu == menu);
                ui.menu_button(label, |ui| items.for_each(|entry| menu_item(ui, view, entry, playing)));
            }
        });
        ui.separator();
        ui.add_enabled_ui(!playing, |ui| tools(ui, view));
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
        });
    });
}

fn tools(ui: &mut Ui, view: &mut View) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for command in [Command::Undo, Command::Redo] {
        ui.add_enabled_ui(is_available(view, command), |ui| {
            widgets::command_button(ui, view, command, false)
        });
    }
    ui.separator();
    for tool in [Tool::Pan, Tool::Brush, Tool::Eraser, Tool::Select, Tool::Inspect] {
        widgets::command_button(ui, view, Command::Tool(tool), view.state.tool == tool);
    }
    ui.separator();
    widgets::command_button(ui, view, Command::Fit, false);
    widgets::command_button(ui, view, Command::Grid, view.state.show_grid);
    widgets::command_button(ui, view, Command::Terrain, view.state.show_terrain);
}

fn is_available(view: &View, command: Command) -> bool {
    match command {
        Command::Undo => view.document.history().undo_label().is_some(),
        Command::Redo => view.document.history().redo_label().is_some(),
        Command::Flip(_) => matches!(view.state.ink, Ink::Tile(_)),
        _ => true,
    }
}

fn menu_item(ui: &mut Ui, view: &mut View, entry: &Entry, playing: bool) {
    let step = match entry.command {
        Command::Undo => view.document.history().undo_label(),
        Command::Redo => view.document.history().redo_label(),
        _ => None,
    };
    let label = step.map_or_else(|| entry.label.into(), |step| format!("{} {step}", entry.label));
    let button =
        Button::new(format!("{}  {label}", entry.icon.unicode())).shortcut_text(entry.shortcut(ui.ctx()));
    let enabled = is_available(view, entry.command) && (!playing || entry.command.works_in_play());
    if ui.add_enabled(enabled, button).accessible_name(label).clicked() {
        view.command(entry.command);
    }
}

pub fn status_bar(ui: &mut Ui, view: &mut View, playing: bool, zoom: f32) {
    let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(10, 1));
    Panel::bottom("status").frame(frame).show(ui, |ui| {
        let small = |text: String| RichText::new(text).small().color(theme::DIM);
        let level = view.document.level();
        ui.horizontal(|ui| {
            widgets::from_right(ui, |ui| {
                ui.label(small(format!("{} cells    {:.0} %", level.size, zoom * 100.0)));
                if let Some(cell) = view.state.hovered_cell.filter(|_| !playing) {
                    let terrain = view
                        .rules()
                        .terrain(level.ground().get(cell))
                        .map_or("nothing", |terrain| &terrain.name);
                    ui.label(small(format!("{cell} {terrain}    ")));
                }
                widgets::clipped(
                    ui,
                    small(if playing {
                        "Arrows or WASD walk. Space swings. Esc stops.".into()
                    } else {
                        advice(view)
                    }),
                );
            });
        });
    });
}

fn advice(view: &View) -> String {
    let layer = view.state.layer.and_then(|id| view.document.level().layer(id));
    let on_layer = layer.map_or_else(String::new, |layer| {
        format!("\"{}\"{}", layer.name(), if layer.visible { "" } else { ", which is hidden" })
    });
    match (view.state.tool, &view.state.ink) {
        (Tool::Pan, _) => {
            "Drag to pan, scroll to zoom. Pick a terrain or a tile on the right to paint.".into()
        }
        (Tool::Select, _) => {
            "Click a room or drag a region, to pin it, regenerate it or make a template of it. Esc deselects."
                .into()
        }
        (Tool::Inspect, _) => {
            "Point at a cell to see why it has its tiles. Click to keep it in the panel.".into()
        }
        (Tool::Brush, Ink::Terrain(_)) => {
            "Drag to paint terrain, right-drag to erase. Space-drag pans.".into()
        }
        (Tool::Brush, Ink::Tile(_)) => {
            format!("Painting on {on_layer}. Right-drag erases; with Shift it brings back the rules' tiles.")
        }
        (Tool::Brush, Ink::Entity(_)) => "Click to place, drag one to move it, right-click to remove.".into(),
        (Tool::Eraser, Ink::Terrain(_)) => "Drag to erase terrain.".into(),
        (Tool::Eraser, Ink::Tile(_)) => {
            format!("Erasing tiles on {on_layer}. With Shift it brings back the rules' tiles.")
        }
        (Tool::Eraser, Ink::Entity(_)) => "Drag over entities to remove them.".into(),
    }
}
