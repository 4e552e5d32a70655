//! The level's layers, top to bottom, and the settings of the selected one.

use eframe::egui::{self, RichText, Ui};
use lucide_icons::Icon;

use super::{Dialog, TilesetDialog, menus};
use crate::editor::commands::{Command, LayerCommand, Menu};
use crate::editor::widgets::{self, Reorder};
use crate::editor::{View, theme};
use crate::project::{Edit, Form, Layer, Level, MAX_PARALLAX};
use crate::rules::{MAX_LAYER_OFFSET, Role};

pub fn show(ui: &mut Ui, view: &mut View) {
    let level = view.document.level();
    if level.layers.is_empty() {
        widgets::hint(ui, "There are no layers. Add one to paint tiles on, or pick a look in the Rules tab.");
    }
    let is_listed =
        |layer: &&Layer| level.lineage(layer).skip(1).all(|it| !view.state.folded_groups.contains(&it.id));
    let (rows, mut reorder): (Vec<_>, _) =
        (level.layers.iter().rev().filter(is_listed).collect(), Reorder::new("layers"));
    let list = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, layer) in rows.iter().enumerate() {
            let is_selected = view.state.layer == Some(layer.id);
            let response = widgets::list_row(ui, &format!("Layer {}", layer.name()), is_selected, |ui| {
                reorder.handle(ui, index, &format!("layer {}", layer.name()));
                row(ui, view, layer);
            });
            reorder.target(ui, index, response.rect);
            if response.clicked() || response.secondary_clicked() {
                view.state.select_layer(view.document, layer);
            }
            response.context_menu(|ui| menus::items(ui, view, Menu::Layer));
        }
    };
    ui.scope(list);
    if let Some((from, onto, below)) =
        reorder.dropped.filter(|it| !level.is_within(rows[it.1], rows[it.0].id))
    {
        let enters =
            below && rows[onto].form == Form::Group && !view.state.folded_groups.contains(&rows[onto].id);
        view.edit(dropped(level, rows[from], rows[onto], below, enters));
    }
    if let Some(layer) = view.state.layer.and_then(|id| level.layer(id)) {
        ui.add_space(4.0);
        settings(ui, view, layer);
    }
}

fn dropped(level: &Level, layer: &Layer, onto: &Layer, below: bool, enters: bool) -> Edit {
    let under = level.layers.iter().filter(|it| it.id != layer.id).take_while(|it| it.id != onto.id).count();
    Edit::MoveLayer {
        id: layer.id,
        position: under + usize::from(!below),
        parent: if enters { Some(onto.id) } else { onto.parent },
    }
}

fn row(ui: &mut Ui, view: &mut View, layer: &Layer) {
    let (level, id, name) = (view.document.level(), layer.id, layer.name());
    ui.spacing_mut().item_spacing.x = 1.0;
    let (icon, verb) = if layer.visible { (Icon::Eye, "Hide") } else { (Icon::EyeOff, "Show") };
    if widgets::icon_button(ui, icon, &format!("{verb} {name}")).clicked() {
        view.edit(Edit::ShowLayer { id, visible: !layer.visible });
    }
    ui.add_space(3.0 + 12.0 * (level.lineage(layer).count() - 1) as f32);
    if layer.form == Form::Group {
        let is_folded = view.state.folded_groups.contains(&id);
        let (icon, verb) = if is_folded { (Icon::Folder, "Open") } else { (Icon::FolderOpen, "Close") };
        if widgets::icon_button(ui, icon, &format!("{verb} {name}")).clicked() {
            view.state.folded_groups = &view.state.folded_groups ^ &[id].into();
        }
    }
    widgets::from_right(ui, |ui| {
        let is_active = view.state.layer == Some(id)
            || ui.rect_contains_pointer(ui.max_rect().with_min_x(ui.clip_rect().left()));
        let (icon, verb) = if layer.locked { (Icon::Lock, "Unlock") } else { (Icon::LockOpen, "Lock") };
        if (is_active || layer.locked) && widgets::icon_button(ui, icon, &format!("{verb} {name}")).clicked()
        {
            view.edit(Edit::LockLayer { id, locked: !layer.locked });
        }
        let is_solo = view.state.solo == Some(id);
        if (is_active || is_solo)
            && widgets::icon_toggle(ui, Icon::Focus, &format!("Solo {name}"), is_solo).clicked()
        {
            view.state.solo = (!is_solo).then_some(id);
        }
        let opacity = (layer.spec.opacity < 1.0).then(|| format!("{:.0} % ", layer.spec.opacity * 100.0));
        let form = if matches!(layer.form, Form::Image(_)) {
            "image "
        } else if layer.holds_entities() {
            "entities "
        } else {
            ""
        };
        ui.label(RichText::new(format!("{form}{}", opacity.unwrap_or_default())).small().color(theme::DIM));
        widgets::clipped(
            ui,
            RichText::new(name).color(if view.state.shows(level, layer) { theme::TEXT } else { theme::DIM }),
        );
    });
}

fn settings(ui: &mut Ui, view: &mut View, layer: &Layer) {
    let (mut spec, mut tint, mut parallax) = (layer.spec.clone(), layer.tint, layer.parallax);
    widgets::row(ui, "Name", "Rules that read or write it follow a new name", |ui| {
        spec.name = widgets::text_field(ui, "Layer name", layer.name(), ui.available_width() - 8.0)
            .unwrap_or(layer.name().into());
    });
    widgets::row(ui, "Opacity", "Exports keep it", |ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 62.0;
        let mut percent = (spec.opacity * 100.0).round();
        let slider = egui::Slider::new(&mut percent, 0.0..=100.0).step_by(1.0).show_value(false);
        if ui.add(slider).accessible_name("Opacity slider").changed() {
            spec.opacity = percent / 100.0;
        }
        widgets::percent(ui, "Opacity", &mut spec.opacity);
    });
    widgets::row(ui, "Tint", "Multiplies its colours; white leaves them", |ui| {
        ui.color_edit_button_srgb(&mut tint)
    });
    widgets::row(ui, "Offset", "In pixels", |ui| {
        widgets::pair(ui, "Layer offset", &mut spec.offset, -MAX_LAYER_OFFSET..=MAX_LAYER_OFFSET)
    });
    widgets::row(
        ui,
        "Parallax",
        "How fast it moves with the camera: 1 as the level does, 0 not at all",
        |ui| widgets::point(ui, "Parallax", &mut parallax, -MAX_PARALLAX..=MAX_PARALLAX, 0.01),
    );
    if layer.holds_tiles() {
        let mut stacks = spec.role == Role::Stack;
        let help = "Where rules put several tiles on one cell, keep them all in place of only the nearest";
        widgets::row(ui, "Stack", help, |ui| {
            ui.checkbox(&mut stacks, "overlapping tiles").on_hover_text(help)
        });
        spec.role = if stacks { Role::Stack } else { Role::Replace };
        if layer.tiles.painted().chunks().iter().next().is_some() {
            widgets::labelled_command(ui, view, Command::Layer(LayerCommand::ClearHandWork));
        }
    }
    let picture =
        view.document.project().tilesets.iter().find(|tileset| layer.form == Form::Image(tileset.id));
    if let Some(picture) =
        picture.filter(|_| widgets::labelled_button(ui, Icon::Image, "Image settings…").clicked())
    {
        view.state.dialog = Some(Dialog::Tileset(TilesetDialog::for_tileset(picture)));
    }
    if spec != layer.spec {
        view.edit(Edit::SetLayer { id: layer.id, spec });
    }
    if (tint, parallax) != (layer.tint, layer.parallax) {
        view.edit(Edit::StyleLayer { id: layer.id, tint, parallax });
    }
}
