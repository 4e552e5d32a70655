//! The bar along the bottom: what the tool does, where the pointer is, and the view's switches.

use eframe::egui::{Frame, Margin, Panel, RichText, Ui};

use crate::editor::commands::Command;
use crate::editor::state::{Ink, Switch};
use crate::editor::tools::Tool;
use crate::editor::{View, theme, widgets};
use crate::field::FieldType;

pub fn show(ui: &mut Ui, view: &mut View, playing: bool, zoom: f32) {
    let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(10, 1));
    Panel::bottom("status").frame(frame).show(ui, |ui| {
        let small = |text: String| RichText::new(text).small().color(theme::DIM);
        let level = view.document.level();
        ui.horizontal(|ui| {
            widgets::from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                let switches =
                    [Switch::Minimap, Switch::HandWork, Switch::Terrain, Switch::Grid].map(Command::Switch);
                switches
                    .into_iter()
                    .chain([Command::Fit])
                    .for_each(|command| widgets::small_command(ui, view, command));
                ui.spacing_mut().item_spacing.x = 14.0;
                ui.add_space(10.0);
                ui.label(small(format!("{} cells    {:.0} %", level.size, zoom * 100.0)));
                ui.label(small(level.name.chars().take(32).collect()));
                if let Some(cell) = view.state.hovered_cell.filter(|_| !playing && !view.state.world) {
                    let terrain = view
                        .rules()
                        .terrain(level.ground().get(cell))
                        .map_or("nothing", |terrain| &terrain.name);
                    ui.label(small(format!("{cell} {terrain}")));
                }
                let session = view.state.play.session.as_ref().filter(|_| view.state.tool == Tool::Pan);
                let advice = session
                    .map_or_else(|| advice(view), |it| play_advice(it.is_replay(), level.side_view).into());
                widgets::clipped(
                    ui,
                    small(advice).color(if view.state.picking.is_some() {
                        theme::ACCENT
                    } else {
                        theme::DIM
                    }),
                );
            });
        });
    });
}

fn advice(view: &View) -> String {
    let (state, level) = (&view.state, view.document.level());
    let text = match (state.tool, &state.picking) {
        (_, Some(pick)) if pick.value.item_type() == FieldType::Point => {
            "Click the cell for the point. Esc cancels."
        }
        (_, Some(_)) => "Click the entity to refer to; it may be in another level. Esc cancels.",
        _ if state.world => "Drag a level to move it, or an edge to resize it. Double-click opens it.",
        (Tool::Pan, _) => "Drag to pan, scroll to zoom. Pick a terrain or a tile in Paint.",
        (Tool::Select, _) => {
            "Click a room or drag a region; drag a selection to move it. Shift adds, Ctrl takes away."
        }
        (Tool::Wand, _) => "Click to select a joined area. Shift adds, Ctrl takes away.",
        (Tool::Same, _) => "Click to select every cell like that one. Shift adds, Ctrl takes away.",
        (Tool::Picker, _) => "Click to put what is there on the brush, or drag out a stamp.",
        (Tool::Objects, _) => {
            "Click or drag a box to choose entities; drag them, or their handles. Ctrl leaves the grid."
        }
        (Tool::Trigger, _) => "Drag out a trigger.",
        (Tool::Polygon | Tool::Path, _) => {
            "Click each point. Enter, a double click or a right click ends it."
        }
        (Tool::Inspect, _) => "Point at a cell to see why it has its tiles. Click to keep it in the panel.",
        (Tool::Eraser, _) if state.ink.tiles().is_some() => {
            "Drag to erase tiles. With Shift, the rules' tiles come back."
        }
        (Tool::Eraser, _) => "Drag to erase the kind of thing that is on the brush.",
        (Tool::Brush, _) if matches!(state.ink, Ink::Entity(_)) => {
            "Click to place, drag one to move it, right-click to remove."
        }
        (Tool::Fill, _) => "Click to fill a joined area, or right-click to erase it.",
        _ => "Drag to paint, right-drag to erase. Alt picks, Shift draws straight, Space pans.",
    };
    let paints = state.tool.inks() || state.tool == Tool::Eraser;
    let layer = state.layer.and_then(|id| level.layer(id)).filter(|_| paints && state.ink.tiles().is_some());
    let place = layer.map(|layer| match () {
        () if level.is_locked(layer) => format!("\"{}\" is locked. ", layer.name()),
        () if !state.shows(level, layer) => format!("\"{}\" is hidden. ", layer.name()),
        () => format!("On \"{}\". ", layer.name()),
    });
    let limit =
        if paints && state.selection.is_some() { "Within the selection only; Esc deselects. " } else { "" };
    format!("{}{limit}{text}", place.filter(|_| !state.world).unwrap_or_default())
}

fn play_advice(is_replay: bool, side_view: bool) -> &'static str {
    match (is_replay, side_view) {
        (true, _) => "Drag the slider to scrub. Click an entity to inspect it. Esc stops.",
        (_, true) => {
            "Left and right walk, up jumps or climbs, Space swings. Every tool still works. Esc stops."
        }
        _ => {
            "Arrows or WASD walk, Space swings. Click an entity to inspect it. Every tool still works. Esc stops."
        }
    }
}
