//! Gives fields the form that LDtk has for the same thing, so that the difference makes no companion.

use crate::field::{Field, FieldDefs, Fields};
use crate::formats::companion::host::are_alike;
use crate::project::Project;

/// LDtk has null for a reference that leads nowhere, and leaves such an item out of a list.
pub fn clear_dead_references(fields: &mut Fields, project: &Project) {
    let is_dead =
        |field: &Field| matches!(field, &Field::Reference(Some(target)) if project.resolve(target).is_none());
    for field in fields.values_mut() {
        if let Field::List(_, items) = field {
            items.retain(|item| !is_dead(item));
        } else if is_dead(field) {
            *field = Field::Reference(None);
        }
    }
}

/// LDtk needs a definition for each value, so its saver has made one where the project has none.
pub fn take_made_definitions(own: &mut FieldDefs, held: &FieldDefs, as_read: Option<&FieldDefs>) {
    for def in held.iter() {
        let was_read = as_read.is_some_and(|as_read| as_read.named(&def.name).is_some());
        if !was_read && !own.iter().any(|own| are_alike(&own.name, &def.name)) {
            own.set_default(&def.name, def.default.clone());
        }
    }
}
