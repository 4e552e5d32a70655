//! The top of a field's card: its name, its type, and a button that removes it.

use std::path::Path;

use eframe::egui::{Frame, Ui};
use lucide_icons::Icon;

use crate::editor::model::Context;
use crate::editor::ui::{theme, widgets};
use crate::field::{Enums, Field, FieldType};
use crate::formats::{imported_kind, resolved_path};
use crate::id::KindId;
use crate::names::unused;
use crate::project::{Edit, EntityKind, Project};

const NEW_ENUM_OPTIONS: [&str; 2] = ["first", "second"];

pub enum Redefinition {
    Renamed(String),
    /// The value, of its new type.
    Retyped(Field),
    Removed,
}

pub fn card<R>(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(theme::RAISED).corner_radius(4).inner_margin(4);
    let filling_width = |ui: &mut Ui| {
        ui.set_min_width(ui.available_width());
        content(ui)
    };
    ui.push_id(name, |ui| frame.show(ui, filling_width).inner).inner
}

/// An enum or a class that the designer asks for is added to the project at once.
pub fn show(ui: &mut Ui, cx: &Context, name: &str, value: &Field) -> Option<Redefinition> {
    let redefinition = ui.horizontal(|ui| top_row(ui, cx, name, value)).inner;
    if let FieldType::Enum(enum_name) = value.item_type() {
        options_row(ui, cx, &enum_name);
    }
    redefinition
}

fn top_row(ui: &mut Ui, cx: &Context, name: &str, value: &Field) -> Option<Redefinition> {
    ui.spacing_mut().item_spacing.x = 3.0;
    let new_name = widgets::text_field(ui, &format!("Name of {name}"), name, ui.available_width() - 152.0);
    let item_type = type_choice(ui, cx.project(), name, &value.item_type());
    let can_be_list = !matches!(item_type, FieldType::Class(_));
    let label = format!("Make {name} a list");
    let toggle =
        ui.add_enabled_ui(can_be_list, |ui| widgets::icon_toggle(ui, Icon::List, &label, value.is_list()));
    let is_list = can_be_list && value.is_list() != toggle.inner.clicked();

    if widgets::icon_button(ui, Icon::Trash, &format!("Remove field {name}")).clicked() {
        return Some(Redefinition::Removed);
    }
    if item_type == value.item_type() && is_list == value.is_list() {
        return new_name.map(Redefinition::Renamed);
    }
    add_if_new(cx, &item_type);
    let mut retyped = retyped(value, item_type, is_list, &cx.project().enums);
    if let (Field::File(path), Some(folder)) = (&mut retyped, cx.file.and_then(Path::parent)) {
        *path = resolved_path(path, folder);
    }
    Some(Redefinition::Retyped(retyped))
}

fn type_choice(ui: &mut Ui, project: &Project, name: &str, current: &FieldType) -> FieldType {
    let is_taken = |name: &str| {
        project.enums.contains_key(name) || project.kind_named(name).is_some() || name == current.name()
    };
    let new_enum = FieldType::Enum(unused(name, is_taken));
    let new_class = FieldType::Class(unused(&widgets::capitalised(name), is_taken));
    let enums = project.enums.keys().cloned().map(FieldType::Enum);
    let classes = project.classes().map(|class| FieldType::Class(class.name.clone()));
    let types =
        FieldType::PLAIN.into_iter().chain([new_enum.clone(), new_class.clone()]).chain(enums).chain(classes);
    let mut chosen = current.clone();
    widgets::choice(ui, &format!("Type of {name}"), 86.0, &mut chosen, types, |option| match option {
        _ if *option == new_enum => "new enum".into(),
        _ if *option == new_class => "new class".into(),
        _ => option.name().into(),
    });
    chosen
}

fn add_if_new(cx: &Context, item_type: &FieldType) {
    match item_type {
        FieldType::Enum(name) if !cx.project().enums.contains_key(name) => {
            cx.emit(Edit::SetEnum(name.clone(), NEW_ENUM_OPTIONS.map(String::from).into()));
        }
        FieldType::Class(name) if cx.project().kind_named(name).is_none() => {
            let class = EntityKind { id: KindId::random(), is_class: true, ..imported_kind(name) };
            cx.emit(Edit::PutKind(Box::new(class)));
        }
        _ => {}
    }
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

/// The value of a field whose type has changed. A single plain value is converted if that loses nothing.
fn retyped(old: &Field, item_type: FieldType, is_list: bool, enums: &Enums) -> Field {
    match item_type {
        _ if is_list => Field::List(item_type, Vec::new()),
        FieldType::Enum(of) if !enums.contains_key(&of) => {
            Field::Enum { of, value: NEW_ENUM_OPTIONS[0].into() }
        }
        FieldType::Enum(_) => item_type.blank(enums),
        _ => {
            let blank = item_type.blank(enums);
            old.converted_like(&blank).unwrap_or(blank)
        }
    }
}
