//! The settings of the selected room or link.

use eframe::egui::Ui;

use super::changes::Item;
use crate::editor::controls::{optional_choice, tag_input};
use crate::editor::model::{Action, Context};
use crate::editor::ui::widgets;
use crate::error::error;
use crate::formats::native;
use crate::grid::Size;
use crate::project::{ALWAYS, GraphRoom, LOCKS, ROOM_SIDES, RoomGraph};

/// What a room gets when it is first given a size of its own, or made optional.
const FIRST_SIZE: Size = Size::new(9, 7);
const FIRST_CHANCE: u8 = 50;

pub fn details(ui: &mut Ui, cx: &Context, graph: &mut RoomGraph, item: Item) {
    match item {
        Item::Room(index) => {
            name_row(ui, cx, graph, index);
            room_rows(ui, cx, &mut graph.rooms[index]);
        }
        Item::Link(index) => {
            let [from, to] = graph.links[index].rooms.map(|room| graph.rooms[room].name.clone());
            widgets::hint(ui, format!("From {from} to {to}"));
            widgets::row(ui, "Lock", "A door that opens to the key with this letter", |ui| {
                optional_choice(ui, "Lock", &mut graph.links[index].lock, LOCKS, "none");
            });
        }
    }
}

fn name_row(ui: &mut Ui, cx: &Context, graph: &mut RoomGraph, index: usize) {
    let typed = widgets::row(ui, "Name", "", |ui| {
        widgets::text_field(ui, "Room name", &graph.rooms[index].name, ui.available_width())
    });
    match typed {
        Some(name) if name.is_empty() || graph.room_named(&name).is_some() => {
            cx.emit(Action::Refuse(error!("each room needs a name of its own")));
        }
        Some(name) => graph.rooms[index].name = name,
        None => {}
    }
}

fn room_rows(ui: &mut Ui, cx: &Context, room: &mut GraphRoom) {
    let help = "The player begins in start, and boss has the exit. Templates, spawn tables and room terrains go by tags too";
    widgets::row(ui, "Tag", help, |ui| tag_input(ui, cx, "Room tag", &mut room.tag));
    widgets::row(ui, "Key", "The room holds the key with this letter", |ui| {
        optional_choice(ui, "Room key", &mut room.key, LOCKS, "none")
    });
    widgets::row(ui, "Template", "The room is always made from this template", |ui| {
        let own = cx.project().templates.iter().map(|template| template.name.clone());
        let builtin = std::iter::once_with(|| native::builtin_templates().unwrap_or_default()).flatten();
        optional_choice(
            ui,
            "Room template",
            &mut room.template,
            own.chain(builtin.map(|template| template.name)),
            "by its tag",
        );
    });
    widgets::row(ui, "Size", "Without one, the generator's settings bound the size", |ui| {
        let mut has_size = room.size.is_some();
        if ui.checkbox(&mut has_size, "").accessible_name("Own size").changed() {
            room.size = has_size.then_some(FIRST_SIZE);
        }
        if let Some(size) = &mut room.size {
            widgets::pair(ui, "Room size", [&mut size.width, &mut size.height], ROOM_SIDES);
        }
    });
    widgets::row(ui, "Optional", "Only this percentage of seeds have the room", |ui| {
        let mut is_optional = room.is_optional();
        if ui.checkbox(&mut is_optional, "").accessible_name("Optional room").changed() {
            room.chance = if is_optional { FIRST_CHANCE } else { ALWAYS };
        }
        if room.is_optional() {
            widgets::number(ui, "Chance of the room", &mut room.chance, 0..=ALWAYS - 1);
            ui.label("%");
        }
    });
}
