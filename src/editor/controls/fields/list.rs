//! The fields of one holder: a row for each that it inherits, a card for each property of its own, and a button that
//! adds one.

use eframe::egui::Ui;
use lucide_icons::Icon;

use super::definitions::class_of;
use super::header::{self, Redefinition};
use super::input::{FieldInput, MapPicking};
use crate::editor::model::Context;
use crate::editor::ui::widgets;
use crate::error::{Result, ensure};
use crate::field::classes::{self, name_within};
use crate::field::{Field, FieldDefs, Fields, Limits};
use crate::names::unused;
use crate::project::Project;

/// What the designer has done to the field of a name.
pub enum FieldChange {
    Set(String, Field),
    /// The item with this index is to be picked on the map.
    Pick(String, Field, usize),
    Redefine(String, Redefinition),
}

pub struct FieldList<'a> {
    pub cx: &'a Context<'a>,
    pub picking: MapPicking,
    pub fields: &'a Fields,
    /// The fields that cannot be renamed or removed here.
    pub inherited: &'a Fields,
    pub defs: Option<&'a FieldDefs>,
    /// The names of the fields in which several holders differ.
    pub mixed: &'a [&'a str],
}

impl FieldList<'_> {
    pub fn show(&self, ui: &mut Ui) -> Vec<FieldChange> {
        let mut changes = Vec::new();
        let (inherited, own): (Vec<_>, Vec<_>) =
            classes::outermost(self.fields).partition(|(name, _)| self.inherited.contains_key(*name));
        for (name, _) in inherited {
            changes.extend(self.row(ui, name, name));
            self.member_rows(ui, name, "· ", &mut changes);
        }
        for (name, value) in own {
            header::card(ui, name, |ui| self.card(ui, name, value, &mut changes));
        }
        let button = widgets::labelled_button(ui, Icon::Plus, "Add property");
        if button.on_hover_text("A field that only this has").clicked() {
            let name = unused("property", |name| self.fields.contains_key(name));
            changes.push(FieldChange::Redefine(name, Redefinition::Retyped(Field::Text(String::new()))));
        }
        changes
    }

    fn card(&self, ui: &mut Ui, name: &str, value: &Field, changes: &mut Vec<FieldChange>) {
        let redefinition = header::show(ui, self.cx, name, value);
        if matches!(value, Field::Class(_)) {
            self.member_rows(ui, name, "", changes);
            class_of(ui, self.cx, value);
        } else {
            changes.extend(self.row(ui, "Value", name));
        }
        changes.extend(redefinition.map(|redefinition| FieldChange::Redefine(name.into(), redefinition)));
    }

    fn member_rows(&self, ui: &mut Ui, field: &str, bullet: &str, changes: &mut Vec<FieldChange>) {
        if !matches!(self.fields[field], Field::Class(_)) {
            return;
        }
        for name in self.fields.keys() {
            if let Some(member) = name_within(field, name) {
                changes.extend(self.row(ui, &format!("{bullet}{member}"), name));
            }
        }
    }

    fn row(&self, ui: &mut Ui, label: &str, name: &str) -> Option<FieldChange> {
        let input = FieldInput { cx: self.cx, picking: self.picking, limits: self.limits_of(name) };
        let mut value = self.fields[name].clone();
        let shown = ui.push_id(name, |ui| {
            if self.mixed.contains(&name) {
                let help = "They differ; this is the first one's. A change sets them all";
                input.show(ui, &format!("≠ {label}"), help, name, &mut value)
            } else {
                input.show(ui, label, name, name, &mut value)
            }
        });
        match shown.inner {
            Some(index) => Some(FieldChange::Pick(name.into(), value, index)),
            None => (value != self.fields[name]).then(|| FieldChange::Set(name.into(), value)),
        }
    }

    /// A member of a property has the limits that its class gives it.
    fn limits_of(&self, name: &str) -> Limits {
        if let Some(def) = self.defs.and_then(|defs| defs.named(name)) {
            return def.limits;
        }
        let of_member = || {
            let outer = classes::class_holding(self.fields, name)?;
            let class = self.cx.project().kind_named(self.fields[outer].item_type().name())?;
            Some(class.fields.limits_of(name_within(outer, name)?))
        };
        of_member().unwrap_or_default()
    }
}

/// Renames, retypes or removes one of a holder's own fields. `inherited` are the others that it has.
pub fn redefine(
    project: &Project,
    own: &mut Fields,
    inherited: &Fields,
    name: &str,
    redefinition: &Redefinition,
) -> Result<()> {
    match redefinition {
        Redefinition::Renamed(new) => {
            ensure!(
                !own.contains_key(new) && !inherited.contains_key(new),
                "there is already a field \"{new}\""
            );
            classes::rename(own, name, new);
        }
        Redefinition::Retyped(value) => {
            classes::put(own, name, value.clone(), project.default_members(&value.item_type()));
        }
        Redefinition::Removed => {
            classes::remove(own, name);
        }
    }
    Ok(())
}
