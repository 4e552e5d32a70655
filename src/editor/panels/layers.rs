//! The Layers panel: the level's layers from top to bottom, and the settings of the selected ones.

use std::collections::BTreeSet;

use eframe::egui::{Response, RichText, Slider, Ui};
use lucide_icons::Icon;

use super::layout::detail;
use super::menus;
use crate::editor::controls::labelled_command;
use crate::editor::model::{Action, Command, Context, DialogRequest, LayerAction, LayerCommand, Menu};
use crate::editor::ui::theme;
use crate::editor::ui::widgets::{self, Reorder, RowDrop};
use crate::id::LayerId;
use crate::project::{
    Edit, Layer, LayerContent, LayerPlace, Level, LevelEdit, MAX_PARALLAX, Overlap, Style, TileLayer,
};
use crate::rules::MAX_LAYER_OFFSET;

/// How far a layer's row is set in for each group that it is in.
const INDENT: f32 = 12.0;

#[derive(Default)]
pub struct LayersPanel {
    /// The groups whose members are not listed.
    folded_groups: BTreeSet<LayerId>,
    /// The current layer of the last frame. One that became current elsewhere is brought into view.
    last_current: Option<LayerId>,
}

impl LayersPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &Context) {
        if cx.level().layers.is_empty() {
            widgets::hint(
                ui,
                "There are no layers. Add one to paint tiles on, or pick a look in the Rules tab.",
            );
        }
        ui.scope(|ui| self.list(ui, cx));
        if let Some(layer) = cx.selected_layer() {
            ui.add_space(4.0);
            settings(ui, cx, layer);
        }
    }

    fn is_listed(&self, level: &Level, layer: &Layer) -> bool {
        let mut groups = level.lineage(layer).skip(1);
        groups.all(|group| !self.folded_groups.contains(&group.id))
    }

    fn list(&mut self, ui: &mut Ui, cx: &Context) {
        let level = cx.level();
        let current = cx.selected_layer();
        let last_current = std::mem::replace(&mut self.last_current, current.map(|layer| layer.id));
        let revealed = current.filter(|layer| last_current.is_some_and(|id| id != layer.id));
        for group in revealed.into_iter().flat_map(|layer| level.lineage(layer).skip(1)) {
            self.folded_groups.remove(&group.id);
        }
        let listed: Vec<_> = level.layers.iter().rev().filter(|layer| self.is_listed(level, layer)).collect();
        let mut reorder = Reorder::new("layers");
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, layer) in listed.iter().enumerate() {
            let is_selected = cx.workspace.layers.contains(layer.id);
            let row = widgets::list_row(ui, &format!("Layer {}", layer.name), is_selected, |ui| {
                reorder.handle(ui, index, &format!("layer {}", layer.name));
                self.row(ui, cx, layer);
            });
            reorder.target(ui, index, row.rect);
            if row.clicked() || row.secondary_clicked() {
                select(ui, cx, &row, layer.id);
            }
            if revealed.is_some_and(|revealed| revealed.id == layer.id) && !row.contains_pointer() {
                row.scroll_to_me(None);
            }
            row.context_menu(|ui| menus::scrolling_items(ui, cx, Menu::Layer));
        }
        if let Some(RowDrop { from, onto, is_below }) = reorder.dropped
            && let Some(dragged) = listed.get(from)
        {
            drop_layers(cx, dragged, listed[onto], self.place_by(listed[onto], is_below));
        }
    }

    /// A layer that is dropped just below the row of an open group joins that group.
    fn place_by(&self, target: &Layer, is_below: bool) -> LayerPlace {
        if !is_below {
            LayerPlace::Above(target.id)
        } else if target.is_group() && !self.folded_groups.contains(&target.id) {
            LayerPlace::TopOf(target.id)
        } else {
            LayerPlace::Below(target.id)
        }
    }

    fn row(&mut self, ui: &mut Ui, cx: &Context, layer: &Layer) {
        ui.spacing_mut().item_spacing.x = 1.0;
        visibility_button(ui, cx, layer);
        let depth = cx.level().lineage(layer).count() - 1;
        ui.add_space(3.0 + INDENT * depth as f32);
        if layer.is_group() {
            self.fold_button(ui, layer);
        }
        widgets::from_right(ui, |ui| {
            lock_and_solo_buttons(ui, cx, layer);
            ui.label(detail(summary(layer)));
            let colour = if cx.shows(cx.level(), layer) { theme::TEXT } else { theme::DIM };
            widgets::clipped(ui, RichText::new(&layer.name).color(colour));
        });
    }

    fn fold_button(&mut self, ui: &mut Ui, group: &Layer) {
        if self.folded_groups.contains(&group.id) {
            if widgets::icon_button(ui, Icon::Folder, &format!("Open {}", group.name)).clicked() {
                self.folded_groups.remove(&group.id);
            }
        } else if widgets::icon_button(ui, Icon::FolderOpen, &format!("Close {}", group.name)).clicked() {
            self.folded_groups.insert(group.id);
        }
    }
}

/// Ctrl adds a layer or takes it out, and Shift selects all up to it. A right click keeps the layers that it is on.
fn select(ui: &Ui, cx: &Context, row: &Response, id: LayerId) {
    let modifiers = ui.input(|input| input.modifiers);
    if row.secondary_clicked() && cx.workspace.layers.contains(id) {
        cx.emit(LayerAction::SelectOnly(id));
    } else if modifiers.command {
        cx.emit(LayerAction::Toggle(id));
    } else if modifiers.shift {
        cx.emit(LayerAction::ExtendTo(id));
    } else {
        cx.emit(LayerAction::Select(id));
    }
}

/// A selected layer takes the other selected ones along.
fn drop_layers(cx: &Context, dragged: &Layer, target: &Layer, place: LayerPlace) {
    let level = cx.level();
    let selection = &cx.workspace.layers;
    let moved = if selection.contains(dragged.id) { selection.outermost(level) } else { vec![dragged.id] };
    if moved.iter().any(|&id| level.is_within(target, id)) {
        return;
    }
    match level.moves_to(&moved, place) {
        Ok(edits) => cx.emit(Edit::Several(edits.into_iter().map(|edit| edit.in_level(level.id)).collect())),
        Err(cause) => cx.emit(Action::Refuse(cause)),
    }
}

/// Gives each selected layer what differs between two styles of the current one.
fn restyle(cx: &Context, old: Style, new: Style) {
    let mut edits = Vec::new();
    for layer in cx.workspace.layers.all(cx.level()) {
        let mut style = layer.style;
        if new.opacity != old.opacity {
            style.opacity = new.opacity;
        }
        if new.tint != old.tint {
            style.tint = new.tint;
        }
        if new.parallax != old.parallax {
            style.parallax = new.parallax;
        }
        // Layers that are moved together keep their distance.
        style.offset += new.offset - old.offset;
        edits.push(LevelEdit::StyleLayer { id: layer.id, style }.in_level(cx.level().id));
    }
    cx.emit(Edit::Several(edits));
}

fn visibility_button(ui: &mut Ui, cx: &Context, layer: &Layer) {
    let is_visible = layer.style.visible;
    let (icon, verb) = if is_visible { (Icon::Eye, "Hide") } else { (Icon::EyeOff, "Show") };
    if widgets::icon_button(ui, icon, &format!("{verb} {}", layer.name)).clicked() {
        cx.edit_level(LevelEdit::ShowLayer { id: layer.id, visible: !is_visible });
    }
}

/// Each button shows while it is on, and while its row is selected or under the pointer.
fn lock_and_solo_buttons(ui: &mut Ui, cx: &Context, layer: &Layer) {
    let whole_row = ui.max_rect().with_min_x(ui.clip_rect().left());
    let is_active = cx.workspace.layers.selected == Some(layer.id) || ui.rect_contains_pointer(whole_row);
    if is_active || layer.locked {
        let (icon, verb) = if layer.locked { (Icon::Lock, "Unlock") } else { (Icon::LockOpen, "Lock") };
        if widgets::icon_button(ui, icon, &format!("{verb} {}", layer.name)).clicked() {
            cx.edit_level(LevelEdit::LockLayer { id: layer.id, locked: !layer.locked });
        }
    }
    let is_solo = cx.workspace.layers.solo == Some(layer.id);
    if is_active || is_solo {
        let button = widgets::icon_toggle(ui, Icon::Focus, &format!("Solo {}", layer.name), is_solo);
        if button.clicked() {
            cx.emit(LayerAction::Solo(if is_solo { None } else { Some(layer.id) }));
        }
    }
}

/// What a layer holds unless that is tiles, and its opacity unless that is full.
fn summary(layer: &Layer) -> String {
    let content = match layer.content {
        LayerContent::Image(_) => "image ",
        LayerContent::Entities(_) => "entities ",
        LayerContent::Tiles(_) | LayerContent::Group => "",
    };
    let opacity = layer.style.opacity;
    if opacity < 1.0 { format!("{content}{:.0} % ", opacity * 100.0) } else { content.into() }
}

fn settings(ui: &mut Ui, cx: &Context, layer: &Layer) {
    widgets::row(ui, "Name", "Rules that read or write it follow a new name", |ui| {
        if let Some(name) = widgets::text_field(ui, "Layer name", &layer.name, ui.available_width() - 8.0) {
            cx.emit(Edit::RenameLayer { level: cx.level().id, id: layer.id, name });
        }
    });
    let mut style = layer.style;
    style_rows(ui, &mut style);
    if style != layer.style {
        restyle(cx, layer.style, style);
    }
    if let Some(tiles) = layer.tiles() {
        tile_layer_rows(ui, cx, layer.id, tiles);
    }
    if layer.grid().is_some() {
        let help = "Every tile or plain object on it is in the way, in Play and in checks";
        widgets::row(ui, "In Play", help, |ui| {
            let mut solid = layer.solid;
            if ui.checkbox(&mut solid, "Solid").accessible_name("Solid layer").on_hover_text(help).changed() {
                cx.edit_level(LevelEdit::SetSolid { id: layer.id, solid });
            }
        });
    }
    let picture = layer.image().and_then(|image| cx.project().tileset(image.picture?));
    if let Some(picture) = picture
        && widgets::labelled_button(ui, Icon::Image, "Image settings…").clicked()
    {
        cx.emit(DialogRequest::tileset_settings(picture));
    }
}

fn style_rows(ui: &mut Ui, style: &mut Style) {
    widgets::row(ui, "Opacity", "Exports keep it", |ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 62.0;
        let mut percent = (style.opacity * 100.0).round();
        let slider = Slider::new(&mut percent, 0.0..=100.0).step_by(1.0).show_value(false);
        if ui.add(slider).accessible_name("Opacity slider").changed() {
            style.opacity = percent / 100.0;
        }
        widgets::percent(ui, "Opacity", &mut style.opacity);
    });
    widgets::row(ui, "Tint", "Multiplies its colours; white leaves them", |ui| {
        ui.color_edit_button_srgb(&mut style.tint);
    });
    widgets::row(ui, "Offset", "In pixels", |ui| {
        let offset = [&mut style.offset.x, &mut style.offset.y];
        widgets::pair(ui, "Layer offset", offset, -MAX_LAYER_OFFSET..=MAX_LAYER_OFFSET);
    });
    let help = "How fast it moves with the camera: 1 as the level does, 0 not at all";
    widgets::row(ui, "Parallax", help, |ui| {
        widgets::point(ui, "Parallax", style.parallax.each_mut(), -MAX_PARALLAX..=MAX_PARALLAX, 0.01);
    });
}

fn tile_layer_rows(ui: &mut Ui, cx: &Context, id: LayerId, tiles: &TileLayer) {
    let help = "Where rules put several tiles on one cell, keep them all in place of only the nearest";
    widgets::row(ui, "Stack", help, |ui| {
        let mut stacks = tiles.overlap == Overlap::Stack;
        if ui.checkbox(&mut stacks, "overlapping tiles").on_hover_text(help).changed() {
            let overlap = if stacks { Overlap::Stack } else { Overlap::Replace };
            cx.edit_level(LevelEdit::SetOverlap { id, overlap });
        }
    });
    let has_painted_chunks = tiles.strata.painted().chunks().iter().next().is_some();
    if has_painted_chunks {
        labelled_command(ui, cx, Command::Layer(LayerCommand::ClearHandWork));
    }
}
