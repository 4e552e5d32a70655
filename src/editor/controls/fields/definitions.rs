//! Defining fields: a card for each with its name, type and value, and a button that adds one.

use eframe::egui::{Frame, Ui};
use lucide_icons::Icon;

use super::input::{FieldInput, MapPicking};
use crate::editor::model::{Action, Context};
use crate::editor::ui::{theme, widgets};
use crate::field::{Enums, Field, FieldDef, FieldDefs, FieldType, Fields};
use crate::id::FieldId;
use crate::names::unused;
use crate::project::{Edit, Owner};

const NEW_ENUM_OPTIONS: [&str; 2] = ["first", "second"];

enum Change {
    Put(FieldDef),
    Remove(FieldId),
}

/// What the top row of a card holds.
struct Header {
    name: String,
    item_type: FieldType,
    is_list: bool,
    is_removed: bool,
}

/// Edits the definitions of an entity kind's fields, or of those that every level has.
pub fn definitions(ui: &mut Ui, cx: &Context, owner: Owner, defs: &FieldDefs) {
    match cards(ui, cx, defs) {
        Some(Change::Put(def)) => cx.edit_afresh(ui, Edit::PutField(owner, def)),
        Some(Change::Remove(id)) => cx.edit_afresh(ui, Edit::RemoveField(owner, id)),
        None => {}
    }
}

/// Edits fields that have no definitions apart from their values, as those of a tile.
pub fn own_fields(ui: &mut Ui, cx: &Context, fields: &mut Fields) {
    let mut defs = FieldDefs::from(fields.clone());
    match cards(ui, cx, &defs) {
        Some(Change::Put(def)) => match defs.put(def) {
            Ok(()) => *fields = defs.defaults(),
            Err(refusal) => cx.emit(Action::Refuse(refusal)),
        },
        Some(Change::Remove(id)) => {
            defs.remove(id);
            *fields = defs.defaults();
        }
        None => {}
    }
}

fn cards(ui: &mut Ui, cx: &Context, defs: &FieldDefs) -> Option<Change> {
    let frame = Frame::new().fill(theme::RAISED).corner_radius(4).inner_margin(4);
    let mut change = None;
    for def in defs.iter() {
        let card_change = ui.push_id(&def.name, |ui| frame.show(ui, |ui| card(ui, cx, def)).inner).inner;
        if card_change.is_some() {
            change = card_change;
        }
    }
    if widgets::labelled_button(ui, Icon::Plus, "Add field").clicked() {
        let name = unused("field", |name| defs.named(name).is_some());
        change = Some(Change::Put(FieldDef { id: FieldId::random(), name, default: Field::Integer(0) }));
    }
    change
}

fn card(ui: &mut Ui, cx: &Context, def: &FieldDef) -> Option<Change> {
    let enums = &cx.project().enums;
    let header = ui.horizontal(|ui| header_row(ui, enums, def)).inner;
    let has_new_item_type = header.item_type != def.default.item_type();
    if let FieldType::Enum(enum_name) = &header.item_type {
        options_row(ui, cx, enum_name);
        if has_new_item_type && !enums.contains_key(enum_name) {
            cx.emit(Edit::SetEnum(enum_name.clone(), NEW_ENUM_OPTIONS.map(String::from).into()));
        }
    }

    let mut default = def.default.clone();
    let value_name = format!("Value of {}", def.name);
    FieldInput { cx, picking: MapPicking::NotOffered }.show(
        ui,
        "Value",
        &value_name,
        &value_name,
        &mut default,
    );

    if header.is_removed {
        return Some(Change::Remove(def.id));
    }
    if has_new_item_type || header.is_list != def.default.is_list() {
        default = retyped(&def.default, &header, enums);
    }
    let changed = FieldDef { id: def.id, name: header.name, default };
    (changed != *def).then_some(Change::Put(changed))
}

fn header_row(ui: &mut Ui, enums: &Enums, def: &FieldDef) -> Header {
    let name = &def.name;
    ui.spacing_mut().item_spacing.x = 3.0;
    let new_name = widgets::text_field(ui, &format!("Name of {name}"), name, ui.available_width() - 152.0);

    let mut item_type = def.default.item_type();
    let new_enum = FieldType::Enum(unused(name, |name| enums.contains_key(name)));
    let enum_types = enums.keys().cloned().map(FieldType::Enum);
    let types = FieldType::PLAIN.into_iter().chain(enum_types).chain([new_enum.clone()]);
    widgets::choice(ui, &format!("Type of {name}"), 86.0, &mut item_type, types, |option| {
        if *option == new_enum { "new enum".into() } else { option.name().into() }
    });

    let mut is_list = def.default.is_list();
    if widgets::icon_toggle(ui, Icon::List, &format!("Make {name} a list"), is_list).clicked() {
        is_list = !is_list;
    }
    let is_removed = widgets::icon_button(ui, Icon::Trash, &format!("Remove field {name}")).clicked();
    Header { name: new_name.unwrap_or_else(|| name.clone()), item_type, is_list, is_removed }
}

fn options_row(ui: &mut Ui, cx: &Context, enum_name: &str) {
    let options = cx.project().enums.get(enum_name).map(|options| options.join(", ")).unwrap_or_default();
    let help = "Separate them with commas. One that you retype in place is renamed everywhere";
    widgets::row(ui, "Options", help, |ui| {
        let name = format!("Options of {enum_name}");
        if let Some(text) = widgets::text_field(ui, &name, &options, ui.available_width() - 8.0) {
            cx.emit(Edit::SetEnum(enum_name.into(), widgets::comma_separated(&text)));
        }
    });
}

/// The default of a field whose type has changed. A single plain value is converted if that loses nothing.
fn retyped(old: &Field, header: &Header, enums: &Enums) -> Field {
    if header.is_list {
        return Field::List(header.item_type.clone(), Vec::new());
    }
    match &header.item_type {
        FieldType::Enum(of) if !enums.contains_key(of) => {
            Field::Enum { of: of.clone(), value: NEW_ENUM_OPTIONS[0].into() }
        }
        FieldType::Enum(_) => header.item_type.blank(enums),
        plain_type => {
            let blank = plain_type.blank(enums);
            old.converted_like(&blank).unwrap_or(blank)
        }
    }
}
