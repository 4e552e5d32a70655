//! The properties of an entity kind: its name, sprite, size, components and fields.

use eframe::egui::{Button, Popup, Ui};
use lucide_icons::Icon;

use crate::editor::controls::{fields, sheet, swatch};
use crate::editor::model::{Context, DialogRequest};
use crate::editor::ui::widgets;
use crate::grid::{CellSize, MAX_SIDE};
use crate::play::{COMPONENTS, NEW_SCRIPT};
use crate::project::{Edit, EntityKind, Owner, component};
use crate::tileset::Tile;

/// In cells. It is one pixel of the built-in art.
const SHORTEST_SIDE: f64 = 0.0625;

pub fn show(ui: &mut Ui, cx: &Context, kind: &EntityKind) {
    let mut changed = kind.clone();
    let is_removed = name_row(ui, &mut changed);
    sprite_row(ui, cx, &mut changed);
    widgets::row(ui, "Size", "Of a new one, in cells", |ui| {
        let sides = [&mut changed.size.width, &mut changed.size.height];
        widgets::point(ui, "Kind size", sides, SHORTEST_SIDE..=f64::from(MAX_SIDE), 0.05);
    });
    let title = format!("In Play ({})", kind.components.len());
    widgets::folding(ui, &title, |ui| component_buttons(ui, &mut changed));
    if kind.has(component::SCRIPT) && widgets::labelled_button(ui, Icon::Code, "Edit script…").clicked() {
        cx.emit(DialogRequest::EntityScript(kind.id));
    }
    scene_row(ui, &mut changed);
    if changed.name != kind.name {
        cx.emit(Edit::PutKind(Box::new(changed)));
    } else if changed != *kind {
        cx.edit_afresh(ui, Edit::PutKind(Box::new(changed)));
    }
    fields::definitions(ui, cx, Owner::Kind(kind.id), &kind.fields);
    // The click may also commit typed text, which would bring back a kind that had been removed before it.
    if is_removed {
        cx.emit(Edit::RemoveKind(kind.id));
    }
}

/// Returns whether the designer removed the kind.
fn name_row(ui: &mut Ui, kind: &mut EntityKind) -> bool {
    let mut is_removed = false;
    widgets::row(ui, "Kind", "Entities of this kind follow a new name", |ui| {
        ui.add_enabled_ui(!kind.is_builtin, |ui| {
            if let Some(name) = widgets::text_field(ui, "Kind name", &kind.name, ui.available_width() - 36.0)
            {
                kind.name = name;
            }
            is_removed = widgets::icon_button(ui, Icon::Trash, "Remove kind").clicked();
        });
    });
    is_removed
}

fn sprite_row(ui: &mut Ui, cx: &Context, kind: &mut EntityKind) {
    let old_sprite = kind.sprite;
    widgets::row(ui, "Sprite", "Without one it is drawn as an outline, and only in the editor", |ui| {
        let button = swatch(ui, cx.art, old_sprite, 26.0, "Choose a sprite", false);
        if let Some(tile) = sheet::picker(&button, cx.art, None, old_sprite) {
            set_sprite(cx, kind, tile);
            Popup::close_all(ui.ctx());
        }
        if old_sprite.is_some() && widgets::icon_button(ui, Icon::X, "No sprite").clicked() {
            kind.sprite = None;
            kind.sprite_by = None;
        }
        ui.checkbox(&mut kind.blocks, "Blocks the way");
    });
}

/// The first sprite also gives the kind its size, and makes it show in Play.
fn set_sprite(cx: &Context, kind: &mut EntityKind, tile: Tile) {
    if kind.sprite.is_none()
        && let Some((_, pixels)) = cx.art.sheets.locate(tile)
    {
        kind.size = cx.level().cell_size.extent_to_cells(pixels.size().to_f64());
        add_component(kind, component::SPRITE);
    }
    kind.sprite = Some(tile);
    kind.sprite_by = None;
    kind.animations.clear();
}

fn scene_row(ui: &mut Ui, kind: &mut EntityKind) {
    let help = "A res:// path. A Godot export then has instances of it in place of markers";
    widgets::row(ui, "Godot scene", help, |ui| {
        let scene = kind.scene.as_deref().unwrap_or_default();
        if let Some(text) = widgets::text_field(ui, "Godot scene", scene, ui.available_width()) {
            let path = text.trim().trim_start_matches("res://");
            kind.scene = if path.is_empty() { None } else { Some(format!("res://{path}")) };
        }
    });
}

fn component_buttons(ui: &mut Ui, kind: &mut EntityKind) {
    ui.horizontal_wrapped(|ui| {
        for component in COMPONENTS {
            let is_on = kind.has(component.name);
            let button = ui.add(Button::new(component.name).selected(is_on));
            let button = button.accessible_name(format!("Component {}", component.name));
            if button.on_hover_text(component.help).clicked() {
                if is_on {
                    remove_component(kind, component.name);
                } else {
                    add_component(kind, component.name);
                }
            }
        }
    });
}

/// A component comes with the fields that it reads and with the components that it needs.
fn add_component(kind: &mut EntityKind, name: &str) {
    kind.components.retain(|own| own != name);
    kind.components.push(name.into());
    if name == component::SCRIPT && kind.script.is_empty() {
        kind.script = NEW_SCRIPT.into();
    }
    let Some(component) = COMPONENTS.iter().find(|component| component.name == name) else { return };
    for setting in component.settings {
        if kind.fields.named(setting.name).is_none() {
            kind.fields.set_default(setting.name, setting.default.clone());
        }
    }
    for needed in component.needs {
        if !kind.has(needed) {
            add_component(kind, needed);
        }
    }
}

/// The components that need this one go with it. Its fields stay.
fn remove_component(kind: &mut EntityKind, name: &str) {
    kind.components.retain(|own| own != name);
    for other in COMPONENTS {
        if other.needs.contains(&name) && kind.has(other.name) {
            remove_component(kind, other.name);
        }
    }
}
