//! The bar along the top with the menus and the tool's options, and the strip of tools beside the map.

use eframe::egui::{Button, Color32, Frame, Margin, Panel, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use super::menus;
use crate::editor::controls::command_button;
use crate::editor::model::{BrushAction, Command, Context, Ink, MAX_BRUSH, Menu, Switch, Tool};
use crate::editor::ui::{theme, widgets};
use crate::paint::{Brush, Surface};
use crate::project::ROOM;
use crate::tileset::Flips;

pub fn top_bar(ui: &mut Ui, cx: &Context) {
    let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(10, 6));
    Panel::top("top").frame(frame).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.set_min_height(30.0);
            ui.scope(|ui| menus::menu_bar(ui, cx));
            widgets::from_right(ui, |ui| {
                play_button(ui, cx);
                generate_button(ui, cx);
                widgets::from_left(ui, |ui| undo_and_options(ui, cx));
            });
        });
    });
}

fn big_button(icon: Icon, label: &str, fill: Color32) -> Button<'static> {
    widgets::filled(format!("{}  {label}", icon.unicode()), fill).min_size(vec2(92.0, 28.0))
}

fn play_button(ui: &mut Ui, cx: &Context) {
    let button = if cx.is_playing() {
        ui.add(big_button(Icon::Square, "Stop", theme::BAD))
            .accessible_name("Stop")
            .on_hover_text("Stop (Esc)")
    } else {
        let tooltip = cx.preferences.keymap.tooltip(ui.ctx(), Command::Play);
        ui.add(big_button(Icon::Play, "Play", theme::GOOD)).accessible_name("Play").on_hover_text(tooltip)
    };
    if button.clicked() {
        cx.emit(Command::Play);
    }
}

fn generate_button(ui: &mut Ui, cx: &Context) {
    let tooltip = cx.preferences.keymap.tooltip(ui.ctx(), Command::Generate);
    let button = ui.add_enabled(!cx.is_playing(), big_button(Icon::Dices, "Generate", theme::ACCENT));
    if button.accessible_name("Generate").on_hover_text(tooltip).clicked() {
        cx.emit(Command::Generate);
    }
}

fn undo_and_options(ui: &mut Ui, cx: &Context) {
    // In a narrow window the options are cut off, so that they do not cover the big buttons.
    ui.set_clip_rect(ui.max_rect());
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.separator();
    command_button(ui, cx, Command::Undo);
    command_button(ui, cx, Command::Redo);
    ui.separator();
    tool_options(ui, cx);
}

fn tool_options(ui: &mut Ui, cx: &Context) {
    let brush = &cx.workspace.brush;
    let mut tip = brush.tip;
    match brush.tool {
        Tool::Rectangle | Tool::Ellipse => figure_options(ui, cx, &mut tip),
        Tool::Brush | Tool::Eraser | Tool::Line => {
            size_option(ui, &mut tip);
            ui.checkbox(&mut tip.round, "Round");
        }
        _ => {}
    }
    if brush.tool.inks() || brush.tool == Tool::Eraser {
        ui.separator();
        command_button(ui, cx, Command::Switch(Switch::MirrorX));
        command_button(ui, cx, Command::Switch(Switch::MirrorY));
    }
    if brush.tool.inks() {
        ink_options(ui, cx, &mut tip);
    }
    if brush.tool.selects() || brush.tool == Tool::Picker {
        surface_options(ui, cx);
    }
    if tip != brush.tip {
        cx.emit(BrushAction::SetTip(tip));
    }
}

fn figure_options(ui: &mut Ui, cx: &Context, tip: &mut Brush) {
    let mut is_hollow = cx.workspace.brush.hollow;
    if ui.checkbox(&mut is_hollow, "Outline").changed() {
        cx.emit(BrushAction::SetHollow(is_hollow));
    }
    ui.add_space(6.0);
    if is_hollow {
        size_option(ui, tip);
    }
}

fn size_option(ui: &mut Ui, tip: &mut Brush) {
    ui.colored_label(theme::DIM, "Size ");
    widgets::number(ui, "Brush size", &mut tip.size, 1..=MAX_BRUSH);
    ui.add_space(4.0);
}

fn ink_options(ui: &mut Ui, cx: &Context, tip: &mut Brush) {
    command_button(ui, cx, Command::Switch(Switch::Random));
    if tip.random {
        widgets::percent(ui, "Density", &mut tip.density);
    }
    if matches!(cx.workspace.brush.ink, Ink::Stamp(_)) {
        ui.separator();
        for flips in [Flips::HORIZONTAL, Flips::VERTICAL, Flips::CLOCKWISE] {
            command_button(ui, cx, Command::Flip(flips));
        }
        command_button(ui, cx, Command::SaveStamp);
    }
}

/// Says whether selecting and picking work on a layer's tiles or on terrain, which goes by the ink.
fn surface_options(ui: &mut Ui, cx: &Context) {
    let brush = &cx.workspace.brush;
    let reached = match cx.surface() {
        Surface::Tiles(_) => cx.selected_layer().map(|layer| format!("the tiles of \"{}\"", layer.name)),
        Surface::Layers { all, .. } if all.len() == 1 => Some("1 layer".into()),
        Surface::Layers { all, .. } => Some(format!("{} layers", all.len())),
        Surface::Terrain(_) | Surface::Everything(_) => None,
    };
    if let Some(reached) = reached {
        ui.colored_label(theme::DIM, format!("On {reached}  "));
        if ui.button("Use terrain").clicked()
            && let Some(room) = cx.rules().terrain_coded(ROOM)
        {
            cx.emit(BrushAction::SetInk(Ink::Terrain(room.id)));
        }
    } else {
        ui.colored_label(theme::DIM, "On terrain  ");
        let mut takes_everything = brush.takes_everything;
        if ui.checkbox(&mut takes_everything, "with painted tiles and entities").changed() {
            cx.emit(BrushAction::SetTakesEverything(takes_everything));
        }
    }
}

pub fn tool_strip(ui: &mut Ui, cx: &Context) {
    let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(3, 5));
    Panel::left("tools").frame(frame).resizable(false).exact_size(37.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ScrollArea::vertical().show(ui, |ui| tool_buttons(ui, cx));
    });
}

fn tool_buttons(ui: &mut Ui, cx: &Context) {
    for section in menus::sections_of(Menu::Tools) {
        let lists_tools = matches!(section[0].command, Command::Tool(_));
        if lists_tools {
            for entry in *section {
                command_button(ui, cx, entry.command);
            }
            ui.separator();
        }
    }
    command_button(ui, cx, Command::Switch(Switch::World));
}
