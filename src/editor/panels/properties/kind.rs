use eframe::egui::{self, Ui};
use lucide_icons::Icon;

use crate::editor::panels::fields;
use crate::editor::state::Ink;
use crate::editor::{View, sheet, widgets};
use crate::grid::MAX_SIDE;
use crate::play::COMPONENTS;
use crate::project::{Edit, EntityKind, Owner, kinds};

pub fn show(ui: &mut Ui, view: &mut View, kind: &EntityKind) {
    let (mut changed, is_fixed) = (kind.clone(), kinds::FIXED.contains(&kind.name.as_str()));
    widgets::row(ui, "Kind", "Entities of this kind follow a new name", |ui| {
        ui.add_enabled_ui(!is_fixed, |ui| {
            changed.name = widgets::text_field(ui, "Kind name", &kind.name, ui.available_width() - 36.0)
                .unwrap_or(kind.name.clone());
            if widgets::icon_button(ui, Icon::Trash, "Remove kind").clicked() {
                view.edit(Edit::RemoveKind(kind.name.clone()));
            }
        })
    });
    widgets::row(ui, "Sprite", "Without one it is drawn as an outline, and only in the editor", |ui| {
        let button = widgets::swatch(ui, view.art, kind.sprite, 26.0, "Choose a sprite", false);
        if let Some(tile) = sheet::picker(&button, view.art, None, kind.sprite) {
            set_sprite(&mut changed, view, tile);
            egui::Popup::close_all(ui.ctx());
        }
        if kind.sprite.is_some() && widgets::icon_button(ui, Icon::X, "No sprite").clicked() {
            (changed.sprite, changed.sprite_by) = (None, None);
        }
        ui.checkbox(&mut changed.blocks, "Blocks the way");
    });
    widgets::row(ui, "Size", "Of a new one, in cells", |ui| {
        widgets::point(ui, "Kind size", &mut changed.size, 0.0625..=f64::from(MAX_SIDE), 0.05)
    });
    widgets::folding(ui, &format!("In Play ({})", kind.components.len()), |ui| components(ui, &mut changed));
    widgets::row(
        ui,
        "Godot scene",
        "A res:// path. A Godot export then has instances of it in place of markers",
        |ui| {
            if let Some(text) = widgets::text_field(
                ui,
                "Godot scene",
                kind.scene.as_deref().unwrap_or_default(),
                ui.available_width(),
            ) {
                let path = text.trim().trim_start_matches("res://");
                changed.scene = (!path.is_empty()).then(|| format!("res://{path}"));
            }
        },
    );
    if changed != *kind {
        let name = changed.name.clone();
        let edit = Edit::PutKind(kind.name.clone(), Box::new(changed));
        if name == kind.name {
            view.edit_afresh(ui, edit);
        } else {
            view.later(move |editor| {
                editor.document.apply(&edit).map(|()| editor.state.ink = Ink::Entity(name))
            });
        }
    }
    if let Some(change) = fields::definitions(ui, view, &kind.fields) {
        view.edit_afresh(ui, Edit::DefineField(Owner::Kind(kind.name.clone()), change));
    }
}

/// The first sprite also gives the kind its size, and makes it show in Play.
fn set_sprite(kind: &mut EntityKind, view: &View, tile: crate::tileset::Tile) {
    if let Some((_, pixels)) = view.art.sheets.locate(tile).filter(|_| kind.sprite.is_none()) {
        let (sprite, cell) =
            (pixels.size().rect().max.point(), view.document.level().cell_size.rect().max.point());
        kind.size = [0, 1].map(|axis| sprite[axis] / cell[axis]);
        switch_component(kind, "Sprite", true);
    }
    (kind.sprite, kind.sprite_by) = (Some(tile), None);
    kind.animations.clear();
}

fn components(ui: &mut Ui, kind: &mut EntityKind) {
    ui.horizontal_wrapped(|ui| {
        for component in COMPONENTS {
            let is_on = kind.has(component.name);
            let chip = ui.add(egui::Button::new(component.name).selected(is_on));
            if chip
                .accessible_name(format!("Component {}", component.name))
                .on_hover_text(component.help)
                .clicked()
            {
                switch_component(kind, component.name, !is_on);
            }
        }
    });
}

/// A component comes with its fields and those that it needs, and goes with those that need it.
fn switch_component(kind: &mut EntityKind, name: &str, on: bool) {
    kind.components.retain(|own| own != name);
    kind.components.extend(on.then(|| name.into()));
    let own = COMPONENTS.iter().filter(|component| component.name == name);
    for setting in own.clone().flat_map(|component| component.settings).filter(|_| on) {
        kind.fields.entry(setting.0.into()).or_insert_with(|| setting.1.clone());
    }
    let needed = own.flat_map(|component| component.needs).copied().filter(|_| on);
    let needing = COMPONENTS
        .iter()
        .filter(|component| !on && component.needs.contains(&name))
        .map(|component| component.name);
    for other in needed.chain(needing) {
        if kind.has(other) != on {
            switch_component(kind, other, on);
        }
    }
}
