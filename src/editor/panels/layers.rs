use eframe::egui::{self, RichText, Ui};
use lucide_icons::Icon;

use crate::editor::widgets::{self, Reorder};
use crate::editor::{View, theme};
use crate::id::Id;
use crate::project::{Edit, Layer};
use crate::rules::{LayerSpec, Role};

pub fn show(ui: &mut Ui, view: &mut View) {
    let level = view.document.level();
    let selected = view.state.layer.and_then(|id| level.layer(id));
    widgets::section(ui, "Layers", |ui| {
        if let Some(layer) =
            selected.filter(|_| widgets::icon_button(ui, Icon::Trash, "Remove layer").clicked())
        {
            view.edit(Edit::RemoveLayer(layer.id));
        }
        if widgets::icon_button(ui, Icon::Plus, "Add layer").clicked() {
            let position = selected
                .and_then(|layer| level.layer_index(layer.id).ok())
                .map_or(usize::MAX, |index| index + 1);
            let (id, spec) = (Id::random(), LayerSpec::new(level.unused_layer_name("layer"), Role::Replace));
            view.edit(Edit::AddLayer { id, spec, position });
            view.state.layer = Some(id);
        }
    });
    if level.layers.is_empty() {
        widgets::hint(ui, "There are no layers. Add one to paint tiles on, or pick a look in the Rules tab.");
    }
    let mut reorder = Reorder::new("layers");
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, layer) in level.layers.iter().rev().enumerate() {
            let content = |ui: &mut Ui| {
                reorder.handle(ui, index, &format!("layer {}", layer.name()));
                row(ui, view, layer);
            };
            let is_selected = selected.is_some_and(|selected| selected.id == layer.id);
            let response = widgets::list_row(ui, &format!("Layer {}", layer.name()), is_selected, content);
            reorder.target(ui, index, response.rect);
            if response.clicked() {
                view.state.layer = Some(layer.id);
            }
        }
    });
    if let Some((from, to)) = reorder.moved {
        let top = level.layers.len() - 1;
        view.edit(Edit::MoveLayer { id: level.layers[top - from].id, position: top - to });
    }
    if let Some(layer) = selected {
        settings(ui, view, layer);
    }
}

fn row(ui: &mut Ui, view: &mut View, layer: &Layer) {
    let (icon, verb) = if layer.visible { (Icon::Eye, "Hide") } else { (Icon::EyeOff, "Show") };
    if widgets::icon_button(ui, icon, &format!("{verb} {}", layer.name())).clicked() {
        view.edit(Edit::ShowLayer { id: layer.id, visible: !layer.visible });
    }
    widgets::from_right(ui, |ui| {
        if layer.spec.opacity < 1.0 {
            ui.label(RichText::new(format!("{:.0} %", layer.spec.opacity * 100.0)).small().color(theme::DIM));
        }
        if layer.holds_entities() {
            ui.label(RichText::new("entities").small().color(theme::DIM));
        }
        widgets::clipped(
            ui,
            RichText::new(layer.name()).color(if layer.visible { theme::TEXT } else { theme::DIM }),
        );
    });
}

fn settings(ui: &mut Ui, view: &mut View, layer: &Layer) {
    ui.add_space(4.0);
    let mut spec = layer.spec.clone();
    widgets::row(ui, "Name", "Rules that read or write it follow a new name", |ui| {
        spec.name = widgets::text_field(ui, "Layer name", layer.name(), ui.available_width() - 8.0)
            .unwrap_or(layer.name().into());
    });
    widgets::row(ui, "Opacity", "Exports keep it", |ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 62.0;
        let mut percent = (spec.opacity * 100.0).round();
        if ui
            .add(egui::Slider::new(&mut percent, 0.0..=100.0).step_by(1.0).show_value(false))
            .accessible_name("Opacity slider")
            .changed()
        {
            spec.opacity = percent / 100.0;
        }
        widgets::percent(ui, "Opacity", &mut spec.opacity);
    });
    if !layer.holds_entities() {
        let mut stacks = spec.role == Role::Stack;
        let help = "Where rules put several tiles on one cell, keep them all in place of only the nearest";
        widgets::row(ui, "Stack", help, |ui| {
            ui.checkbox(&mut stacks, "overlapping tiles").on_hover_text(help)
        });
        spec.role = if stacks { Role::Stack } else { Role::Replace };
    }
    if spec != layer.spec {
        view.edit(Edit::SetLayer { id: layer.id, spec });
    }
}
