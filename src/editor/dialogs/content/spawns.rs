//! The spawn tables of a recipe.

use std::ops::RangeInclusive;

use eframe::egui::{Frame, Ui};
use lucide_icons::Icon;

use crate::editor::controls::fields::own_fields;
use crate::editor::model::Context;
use crate::editor::ui::{theme, widgets};
use crate::project::{MAX_SPAWN_COUNT, MAX_SPAWN_WEIGHT, Spawn, SpawnPlace, SpawnTable, component};

/// The room for a weight and a button, beside an entry's kind.
const ENTRY_CONTROLS_WIDTH: f32 = 84.0;

pub fn kind_names<'a>(cx: &Context<'a>) -> impl Iterator<Item = String> + use<'a> {
    cx.project().kinds.iter().filter(|kind| !kind.is_class).map(|kind| kind.name.clone())
}

/// A new entry is of the first kind that is no start or exit, since a level wants only one of those.
fn new_entry(cx: &Context) -> Option<Spawn> {
    let kinds = cx.project().kinds.iter().filter(|kind| !kind.is_class);
    let kind = kinds.min_by_key(|kind| kind.has(component::START) || kind.has(component::EXIT))?;
    Some(Spawn::of(&kind.name))
}

pub fn tables(ui: &mut Ui, cx: &Context, tables: &mut Option<Vec<SpawnTable>>) {
    widgets::section(ui, "Spawn tables", |ui| {
        if widgets::icon_button(ui, Icon::Plus, "Add a spawn table").clicked() {
            tables
                .get_or_insert_default()
                .push(SpawnTable { entries: Vec::from_iter(new_entry(cx)), ..SpawnTable::default() });
        }
    });
    if tables.as_ref().is_none_or(Vec::is_empty) {
        let mut has_demo_things = tables.is_none();
        ui.checkbox(&mut has_demo_things, "Warren's monsters, treasure and props");
        *tables = (!has_demo_things).then(Vec::new);
        widgets::hint(ui, "A table puts your own kinds in each room, drawn by weight.");
    }
    let Some(tables) = tables else { return };
    let mut removed = None;
    for (index, table) in tables.iter_mut().enumerate() {
        let name = format!("Table {}", index + 1);
        let frame = Frame::new().fill(theme::RAISED).corner_radius(4).inner_margin(6);
        frame.show(ui, |ui| {
            widgets::section(ui, &name, |ui| {
                if widgets::icon_button(ui, Icon::Trash, &format!("Remove {name}")).clicked() {
                    removed = Some(index);
                }
                if widgets::icon_button(ui, Icon::Plus, &format!("Add a kind to {name}")).clicked() {
                    table.entries.extend(new_entry(cx));
                }
            });
            ui.push_id(&name, |ui| table_rows(ui, cx, &name, table));
        });
    }
    if let Some(index) = removed {
        tables.remove(index);
    }
}

fn table_rows(ui: &mut Ui, cx: &Context, name: &str, table: &mut SpawnTable) {
    let mut removed = None;
    for (index, entry) in table.entries.iter_mut().enumerate() {
        let entry_name = format!("{name} kind {}", index + 1);
        if ui.push_id(index, |ui| entry_rows(ui, cx, &entry_name, entry)).inner {
            removed = Some(index);
        }
    }
    if let Some(index) = removed {
        table.entries.remove(index);
    }
    widgets::row(ui, "Count", "How many each room gets", |ui| {
        range(ui, &format!("{name} count"), &mut table.count, MAX_SPAWN_COUNT)
    });
    widgets::row(ui, "Distance", "The walk from the start, as a percentage of the longest", |ui| {
        range(ui, &format!("{name} distance"), &mut table.distance, 100);
        ui.label("%");
    });
    widgets::row(
        ui,
        "Tags",
        "Rooms with any of these, such as: boss, treasure. With none, all rooms",
        |ui| {
            if let Some(typed) =
                widgets::text_field(ui, &format!("{name} tags"), &table.tags.join(", "), ui.available_width())
            {
                table.tags = widgets::comma_separated(&typed);
            }
        },
    );
    widgets::row(ui, "Place", "", |ui| {
        let places = [SpawnPlace::Anywhere, SpawnPlace::AgainstWall, SpawnPlace::InTheOpen];
        let label = |place: &SpawnPlace| match place {
            SpawnPlace::Anywhere => "anywhere".into(),
            SpawnPlace::AgainstWall => "against a wall".into(),
            SpawnPlace::InTheOpen => "in the open".into(),
        };
        widgets::choice(ui, &format!("{name} place"), ui.available_width(), &mut table.place, places, label);
    });
}

/// Returns whether the entry is to be removed.
fn entry_rows(ui: &mut Ui, cx: &Context, name: &str, entry: &mut Spawn) -> bool {
    let row = ui.horizontal(|ui| {
        let old_kind = entry.kind.clone();
        widgets::choice(
            ui,
            name,
            ui.available_width() - ENTRY_CONTROLS_WIDTH,
            &mut entry.kind,
            kind_names(cx),
            String::clone,
        );
        if entry.kind != old_kind {
            entry.fields.clear();
        }
        widgets::number(ui, &format!("{name} weight"), &mut entry.weight, 0..=MAX_SPAWN_WEIGHT);
        widgets::icon_button(ui, Icon::X, &format!("Remove {name}")).clicked()
    });
    let defaults =
        cx.project().kind_named(&entry.kind).map(|kind| kind.fields.defaults()).unwrap_or_default();
    widgets::folding(ui, &format!("Fields ({})", entry.fields.len()), |ui| {
        own_fields(ui, cx, &mut entry.fields, &defaults)
    });
    row.inner
}

/// Moving one end past the other takes that along.
fn range(ui: &mut Ui, name: &str, range: &mut RangeInclusive<u32>, limit: u32) {
    let (mut least, mut most) = range.clone().into_inner();
    widgets::number(ui, &format!("{name} from"), &mut least, 0..=limit);
    most = most.max(least);
    ui.label("to");
    widgets::number(ui, &format!("{name} to"), &mut most, 0..=limit);
    *range = least.min(most)..=most;
}
