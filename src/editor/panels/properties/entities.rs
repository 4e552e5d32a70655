use eframe::egui::Ui;
use lucide_icons::Icon;

use crate::editor::commands::{Command, SelectionCommand};
use crate::editor::panels::fields;
use crate::editor::state::Ink;
use crate::editor::tools::Holder;
use crate::editor::{View, widgets};
use crate::grid::{MAX_SIDE, minus, plus};
use crate::id::Id;
use crate::project::{Edit, Entity};

pub fn show(ui: &mut Ui, view: &mut View) {
    let project = view.document.project();
    let (layers, chosen): (Vec<Id>, Vec<Entity>) = view.state.roster.chosen().iter().cloned().unzip();
    let first = &chosen[0];
    let is_one_kind = chosen.iter().all(|entity| entity.kind == first.kind);
    let title = match chosen.len() {
        1 => first.kind.clone(),
        count if is_one_kind => format!("{count} × {}", first.kind),
        count => format!("{count} entities"),
    };
    widgets::section(ui, &title, |ui| {
        for command in [SelectionCommand::Delete, SelectionCommand::Duplicate] {
            widgets::small_command(ui, view, Command::Selection(command));
        }
        if is_one_kind && widgets::icon_button(ui, Icon::Settings2, "Edit its kind").clicked() {
            view.state.pick_ink(Ink::Entity(first.kind.clone()));
        }
    });
    let (mut position, mut size, reach) = (first.position, first.size, f64::from(MAX_SIDE));
    widgets::row(ui, "Position", "Of the top-left corner, in cells. The others move along", |ui| {
        widgets::point(ui, "Position", &mut position, -reach..=reach, 0.1)
    });
    widgets::row(ui, "Size", "In cells", |ui| widgets::point(ui, "Size", &mut size, 0.0..=reach, 0.1));
    if (position, size) != (first.position, first.size) {
        let changed = |entity: &Entity| {
            let own_size = [0, 1]
                .map(|axis| if size[axis] == first.size[axis] { entity.size[axis] } else { size[axis] });
            let outline =
                entity.outline().stretched(plus(position, minus(entity.position, first.position)), own_size);
            entity.clone().with_outline(outline)
        };
        view.edit(Edit::PutEntities { layer: None, entities: chosen.iter().map(changed).collect() });
    }
    let mut rotation = first.rotation;
    if chosen.iter().all(|it| it.foreign.is_some())
        && widgets::row(ui, "Rotation", "In degrees, clockwise", |ui| {
            widgets::number(ui, "Rotation", &mut rotation, -360.0..=360.0)
        })
        .changed()
    {
        view.edit(Edit::PutEntities {
            layer: None,
            entities: chosen.iter().map(|it| Entity { rotation, ..it.clone() }).collect(),
        });
    }
    layer_row(ui, view, layers[0], &chosen);
    let each: Vec<_> = chosen.iter().map(|entity| project.fields_of(entity)).collect();
    let holder = Holder::Entities(chosen.iter().map(|entity| entity.id).collect());
    ui.push_id(first.id.0, |ui| fields::values(ui, view, &holder, &each));
    if is_one_kind && each[0].is_empty() {
        widgets::hint(ui, "It has no fields. Edit its kind to add some.");
    }
}

fn layer_row(ui: &mut Ui, view: &mut View, mut layer: Id, chosen: &[Entity]) {
    let level = view.document.level();
    let all: Vec<_> =
        level.layers.iter().rev().filter(|layer| layer.holds_entities()).map(|layer| layer.id).collect();
    let name = |id: &Id| level.layer(*id).map_or_else(String::new, |layer| layer.name().into());
    if all.len() > 1
        && widgets::row(ui, "Layer", "", |ui| {
            widgets::choice(ui, "Entity layer", ui.available_width(), &mut layer, all, name)
        })
    {
        let remove = Edit::RemoveEntities(chosen.iter().map(|entity| entity.id).collect());
        view.edit(Edit::Named(
            "move to layer",
            vec![remove, Edit::PutEntities { layer: Some(layer), entities: chosen.into() }],
        ));
    }
}
