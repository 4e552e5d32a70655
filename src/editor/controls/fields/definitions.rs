//! Defining fields: a card for each with its name, type, value and limits, and a button that adds one.

use eframe::egui::Ui;
use lucide_icons::Icon;

use super::header::{self, Redefinition};
use super::input::{FieldInput, MapPicking};
use crate::editor::model::{Action, Context};
use crate::editor::ui::widgets;
use crate::error::error;
use crate::field::classes::{self, name_within};
use crate::field::{Field, FieldDef, FieldDefs, Limits};
use crate::id::FieldId;
use crate::names::unused;
use crate::project::{Edit, EntityKind, Owner};

const LIMIT_WIDTH: f32 = 34.0;

/// Edits the definitions of an entity kind's fields, or of those that every level has.
pub fn definitions(ui: &mut Ui, cx: &Context, owner: Owner, defs: &FieldDefs) {
    cards(ui, cx, owner, defs, "field");
}

/// Folds out the class that a field is of, with its name and the definitions of its members.
pub fn class_of(ui: &mut Ui, cx: &Context, field: &Field) {
    let Field::Class(name) = field else { return };
    let Some(class) = cx.project().kind_named(name) else { return };
    widgets::folding(ui, &format!("Class ({name})"), |ui| {
        widgets::row(ui, "Name", "Every field of this class follows a change to it", |ui| {
            if let Some(name) = widgets::text_field(ui, "Class name", name, ui.available_width() - 8.0) {
                cx.emit(Edit::PutKind(Box::new(EntityKind { name, ..class.clone() })));
            }
        });
        cards(ui, cx, Owner::Kind(class.id), &class.fields, "member");
    });
}

/// `noun` is what the designer knows these fields as.
fn cards(ui: &mut Ui, cx: &Context, owner: Owner, defs: &FieldDefs, noun: &str) {
    let defaults = defs.defaults();
    for def in defs.iter().filter(|def| classes::class_holding(&defaults, &def.name).is_none()) {
        header::card(ui, &def.name, |ui| card(ui, cx, owner, def, defs));
    }
    if widgets::labelled_button(ui, Icon::Plus, &format!("Add {noun}")).clicked() {
        let name = unused(noun, |name| defs.named(name).is_some());
        let def = FieldDef { id: FieldId::random(), ..FieldDef::new(name, Field::Integer(0)) };
        cx.emit(Edit::PutField(owner, def));
    }
}

fn card(ui: &mut Ui, cx: &Context, owner: Owner, def: &FieldDef, defs: &FieldDefs) {
    let mut changed = def.clone();
    let redefinition = header::show(ui, cx, &def.name, &def.default);
    if matches!(def.default, Field::Class(_)) {
        member_rows(ui, cx, owner, &def.name, defs);
        class_of(ui, cx, &def.default);
    } else {
        value_rows(ui, cx, &mut changed);
    }
    match redefinition {
        Some(Redefinition::Removed) => return cx.emit(Edit::RemoveField(owner, def.id)),
        Some(Redefinition::Renamed(name)) => changed.name = name,
        Some(Redefinition::Retyped(default)) => {
            if !default.item_type().is_number() {
                changed.limits = Limits::NONE;
            }
            changed.default = default;
        }
        None => {}
    }
    if changed != *def {
        cx.edit_afresh(ui, Edit::PutField(owner, changed));
    }
}

/// The owner can give each member of a field a default other than the class's.
fn member_rows(ui: &mut Ui, cx: &Context, owner: Owner, field: &str, defs: &FieldDefs) {
    for def in defs.iter() {
        let Some(label) = name_within(field, &def.name) else { continue };
        let mut default = def.default.clone();
        let input = FieldInput { cx, picking: MapPicking::NotOffered, limits: def.limits };
        let name = format!("Value of {}", def.name);
        ui.push_id(&def.name, |ui| input.show(ui, label, &def.name, &name, &mut default));
        if default != def.default {
            cx.edit_afresh(ui, Edit::PutField(owner, FieldDef { default, ..def.clone() }));
        }
    }
}

fn value_rows(ui: &mut Ui, cx: &Context, def: &mut FieldDef) {
    let input = FieldInput { cx, picking: MapPicking::NotOffered, limits: def.limits };
    let name = format!("Value of {}", def.name);
    if def.default.number().is_some() {
        widgets::row(
            ui,
            "Value",
            "The default, and the least and the greatest value that it may have",
            |ui| {
                input.item(ui, &name, &mut def.default);
                limit_fields(ui, cx, def);
            },
        );
        return;
    }
    input.show(ui, "Value", &name, &name, &mut def.default);
    if def.default.item_type().is_number() {
        widgets::row(ui, "Limits", "Of each item", |ui| limit_fields(ui, cx, def));
    }
}

/// An empty field is no limit.
fn limit_fields(ui: &mut Ui, cx: &Context, def: &mut FieldDef) {
    ui.spacing_mut().item_spacing.x = 3.0;
    for (word, limit) in [("min", &mut def.limits.min), ("max", &mut def.limits.max)] {
        widgets::hint(ui, word);
        let name = format!("{} of {}", widgets::capitalised(word), def.name);
        let shown = limit.map(|limit| limit.to_string()).unwrap_or_default();
        let Some(typed) = widgets::text_field(ui, &name, &shown, LIMIT_WIDTH) else { continue };
        match typed.parse() {
            Ok(number) => *limit = Some(number),
            Err(_) if typed.is_empty() => *limit = None,
            Err(_) => cx.emit(Action::Refuse(error!("\"{typed}\" is no number"))),
        }
    }
}
