//! The bar along the bottom: what the tool does, where the pointer is, and the view's switches.

use eframe::egui::{Frame, Margin, Panel, Ui};

use super::layout::detail;
use super::terrain_names;
use crate::editor::controls::small_command;
use crate::editor::model::{Command, Context, Ink, Session, Switch, Tool};
use crate::editor::tools;
use crate::editor::ui::{theme, widgets};
use crate::field::FieldType;
use crate::paint::Surface;

/// How many letters of the level's name show.
const MAX_LETTERS: usize = 32;

pub fn show(ui: &mut Ui, cx: &Context) {
    let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(10, 1));
    Panel::bottom("status").frame(frame).show(ui, |ui| {
        ui.horizontal(|ui| widgets::from_right(ui, |ui| contents_from_right(ui, cx)));
    });
}

fn contents_from_right(ui: &mut Ui, cx: &Context) {
    let workspace = cx.workspace;
    let level = cx.level();
    ui.spacing_mut().item_spacing.x = 0.0;
    for switch in [Switch::Minimap, Switch::HandWork, Switch::Terrain, Switch::Grid] {
        small_command(ui, cx, Command::Switch(switch));
    }
    small_command(ui, cx, Command::Fit);

    ui.spacing_mut().item_spacing.x = 14.0;
    ui.add_space(10.0);
    ui.label(detail(format!("{} cells    {}", level.size, zoom_text(workspace.cursor.zoom))));
    ui.label(detail(level.name.chars().take(MAX_LETTERS).collect::<String>()));
    let is_editing_level = !cx.is_playing() && !workspace.view.world;
    if is_editing_level && let Some(cell) = workspace.cursor.hovered {
        let terrain =
            if cx.source.is_none() || level.has_ground() { terrain_names::name_at(cx, cell) } else { "" };
        ui.label(detail(format!("{cell} {terrain}")));
    }

    let colour = if workspace.selection.pick.is_some() { theme::ACCENT } else { theme::DIM };
    widgets::clipped(ui, detail(advice(cx)).color(colour));
}

/// Under one percent, it has as many decimals as it takes not to read as 0.
fn zoom_text(zoom: f32) -> String {
    let percent = zoom * 100.0;
    let decimals = (-percent.log10()).ceil().clamp(0.0, 4.0) as usize;
    format!("{percent:.decimals$} %")
}

fn advice(cx: &Context) -> String {
    let tool = cx.workspace.brush.tool;
    if tool == Tool::Pan
        && let Some(session) = &cx.play.session
    {
        return play_advice(cx, session).into();
    }
    let mut text = String::new();
    if tool.inks() || tool == Tool::Eraser {
        text += &layer_note(cx).unwrap_or_default();
        if cx.workspace.selection.cells.is_some() {
            text += "Within the selection only; Esc deselects. ";
        }
    }
    text + pointer_advice(cx)
}

/// Says which layer the brush's tiles go on, or what keeps them from showing there.
fn layer_note(cx: &Context) -> Option<String> {
    if let (Surface::Layers { all, .. }, Tool::Eraser) = (cx.surface(), cx.workspace.brush.tool)
        && all.len() > 1
    {
        return Some(format!("On {} layers. ", all.len()));
    }
    if cx.workspace.view.world || !cx.workspace.brush.ink.is_for_selected_layer() {
        return None;
    }
    let layer = cx.selected_layer()?;
    let note = if cx.level().is_locked(layer) {
        format!("\"{}\" is locked. ", layer.name)
    } else if cx.shows(cx.level(), layer) {
        format!("On \"{}\". ", layer.name)
    } else {
        format!("\"{}\" is hidden. ", layer.name)
    };
    Some(note)
}

fn pointer_advice(cx: &Context) -> &'static str {
    let workspace = cx.workspace;
    match &workspace.selection.pick {
        Some(pick) if pick.value.item_type() == FieldType::Point => {
            "Click the cell for the point. Esc cancels."
        }
        Some(_) => "Click the entity to refer to; it may be in another level. Esc cancels.",
        None if workspace.view.world => {
            "Drag a level to move it, or an edge to resize it. Double-click opens it."
        }
        None if matches!(workspace.brush.tool, Tool::Brush | Tool::Eraser) && tools::places_objects(cx) => {
            "The Brush places an object, off the grid with Ctrl. A right click or the Eraser removes one."
        }
        None => tool_advice(workspace.brush.tool, &workspace.brush.ink),
    }
}

fn tool_advice(tool: Tool, ink: &Ink) -> &'static str {
    match tool {
        Tool::Pan => "Drag to pan, scroll to zoom. Pick a terrain or a tile in Paint.",
        Tool::Select => {
            "Click a room or drag a region; drag a selection to move it. Shift adds, Ctrl takes away."
        }
        Tool::Wand => "Click to select a joined area. Shift adds, Ctrl takes away.",
        Tool::Same => "Click to select every cell like that one. Shift adds, Ctrl takes away.",
        Tool::Picker => "Click to put what is there on the brush, or drag out a stamp.",
        Tool::Objects => {
            "Click or drag a box to choose; drag them or their handles. Ctrl leaves the grid. Right-click for more."
        }
        Tool::Text => "Click or drag out a box for a text, or click one to edit it.",
        Tool::Trigger => "Drag out a trigger.",
        Tool::Polygon | Tool::Path => "Click each point. Enter, a double click or a right click ends it.",
        Tool::Inspect => "Point at a cell to see why it has its tiles. Click to keep it in the panel.",
        Tool::Eraser if ink.is_for_selected_layer() => {
            "Drag to erase tiles. With Shift, the rules' tiles come back."
        }
        Tool::Eraser => "Drag to erase the kind of thing that is on the brush.",
        Tool::Fill => "Click to fill a joined area, or right-click to erase it.",
        Tool::Brush if matches!(ink, Ink::Entity(_)) => {
            "Click to place, drag one to move it, right-click to remove."
        }
        Tool::Brush | Tool::Line | Tool::Rectangle | Tool::Ellipse => {
            "Drag to paint, right-drag to erase. Alt picks, Shift draws straight, Space pans."
        }
    }
}

fn play_advice(cx: &Context, session: &Session) -> &'static str {
    if session.is_replay() {
        "Drag the slider to scrub. Click an entity to inspect it. Esc stops."
    } else if cx.level().side_view {
        "Left and right walk, up jumps or climbs, down drops, Space swings. Every tool still works. Esc stops."
    } else {
        "Arrows or WASD walk, Space swings. Click an entity to inspect it. Every tool still works. Esc stops."
    }
}
