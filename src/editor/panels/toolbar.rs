//! The bar along the top with the menus and the tool's options, and the strip of tools beside the map.

use eframe::egui::{Button, Color32, Frame, Margin, Panel, ScrollArea, Separator, Ui, Vec2, vec2};
use lucide_icons::Icon;

use super::menus;
use crate::editor::controls::command_button;
use crate::editor::model::{BrushAction, Command, Context, Ink, MAX_BRUSH, Menu, Switch, Tool};
use crate::editor::ui::{theme, widgets};
use crate::paint::{Brush, Surface};
use crate::project::ROOM;
use crate::tileset::Flips;

/// In a narrower window the tool's options have a row of their own, whatever the tool, so that the map stays put.
const ONE_ROW_WIDTH: f32 = 1240.0;
const TOOL_SIZE: Vec2 = vec2(31.0, 26.0);
const STRIP_MARGIN: Margin = Margin::symmetric(3, 5);
const SEPARATOR_HEIGHT: f32 = 8.0;
const MAX_TOOL_COLUMNS: usize = 3;

pub fn top_bar(ui: &mut Ui, cx: &Context) {
    let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(10, 6));
    let has_one_row = ui.available_width() >= ONE_ROW_WIDTH;
    Panel::top("top").frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.horizontal(|ui| {
            ui.set_min_height(30.0);
            ui.scope(|ui| menus::menu_bar(ui, cx));
            widgets::from_right(ui, |ui| {
                play_button(ui, cx);
                generate_button(ui, cx);
                widgets::from_left(ui, |ui| {
                    undo_buttons(ui, cx);
                    if has_one_row {
                        ui.separator();
                        scrolling_options(ui, cx);
                    }
                });
            });
        });
        if !has_one_row {
            ui.horizontal(|ui| {
                ui.set_min_height(TOOL_SIZE.y);
                ui.colored_label(theme::DIM, Command::Tool(cx.workspace.brush.tool).entry().label);
                scrolling_options(ui, cx);
            });
        }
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

fn undo_buttons(ui: &mut Ui, cx: &Context) {
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.separator();
    command_button(ui, cx, Command::Undo);
    command_button(ui, cx, Command::Redo);
}

fn scrolling_options(ui: &mut Ui, cx: &Context) {
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.style_mut().always_scroll_the_only_direction = true;
    ScrollArea::horizontal().id_salt("options").show(ui, |ui| tool_options(ui, cx));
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

/// The strip has as few columns as show all tools at once.
pub fn tool_strip(ui: &mut Ui, cx: &Context) {
    let sections = tool_sections();
    let height_with = |columns: usize| {
        let rows: usize = sections.iter().map(|section| section.len().div_ceil(columns)).sum();
        rows as f32 * TOOL_SIZE.y + (sections.len() - 1) as f32 * SEPARATOR_HEIGHT + STRIP_MARGIN.sum().y
    };
    let fewest = (1..MAX_TOOL_COLUMNS).find(|&columns| height_with(columns) <= ui.available_height());
    let columns = fewest.unwrap_or(MAX_TOOL_COLUMNS);
    let width = columns as f32 * TOOL_SIZE.x + STRIP_MARGIN.sum().x;
    let frame = Frame::new().fill(theme::PANEL).inner_margin(STRIP_MARGIN);
    Panel::left("tools").frame(frame).resizable(false).exact_size(width).show(ui, |ui| {
        ui.spacing_mut().item_spacing = Vec2::ZERO;
        ScrollArea::vertical().show(ui, |ui| tool_buttons(ui, cx, &sections, columns));
    });
}

fn tool_sections() -> Vec<Vec<Command>> {
    let mut sections = Vec::new();
    for section in menus::sections_of(Menu::Tools) {
        if matches!(section[0].command, Command::Tool(_)) {
            sections.push(section.iter().map(|entry| entry.command).collect());
        }
    }
    sections.push(vec![Command::Switch(Switch::World)]);
    sections
}

fn tool_buttons(ui: &mut Ui, cx: &Context, sections: &[Vec<Command>], columns: usize) {
    for (index, section) in sections.iter().enumerate() {
        if index > 0 {
            ui.add(Separator::default().spacing(SEPARATOR_HEIGHT));
        }
        for row in section.chunks(columns) {
            ui.horizontal(|ui| {
                ui.set_min_height(TOOL_SIZE.y);
                for &command in row {
                    command_button(ui, cx, command);
                }
            });
        }
    }
}
