//! From version 1 to version 2, in which the built-in kinds gained their behaviour in Play.

use crate::project::EntityKind;
use crate::tileset::Tileset;

/// The components that version 1 gave to the built-in kinds that have more in version 2.
const FIRST_COMPONENTS: [(&str, &[&str]); 4] = [
    ("exit", &["Sprite", "Exit"]),
    ("monster", &["Sprite", "Animation"]),
    ("treasure", &["Sprite"]),
    ("player", &["Sprite", "Animation", "Collider", "Velocity", "Walker"]),
];

/// Whether `own` has each of the `wanted` tilesets, with the same image.
pub fn has_tilesets(own: &[Tileset], wanted: &[Tileset]) -> bool {
    wanted.iter().all(|wanted| own.iter().any(|own| own.id == wanted.id && own.sources() == wanted.sources()))
}

/// Gives the components and fields of `current` to the kinds that the designer has left as Warren made them, and
/// adds the kinds that version 1 did not have. The project must have the tilesets that `current` uses.
pub fn kinds_to_version_2(kinds: &mut Vec<EntityKind>, current: Vec<EntityKind>) {
    for new in current {
        match kinds.iter_mut().find(|own| own.name == new.name) {
            Some(own) if is_untouched(own, &new) => upgrade(own, new),
            // Version 1 had every kind that generators place, so a missing one was removed on purpose.
            None if !new.is_builtin => kinds.push(new),
            _ => {}
        }
    }
}

fn is_untouched(own: &EntityKind, current: &EntityKind) -> bool {
    let has_first_components =
        FIRST_COMPONENTS.iter().any(|&(name, components)| own.name == name && own.components == components);
    has_first_components && own.sprite == current.sprite
}

/// The designer's own fields and animations win over those of `current`.
fn upgrade(own: &mut EntityKind, current: EntityKind) {
    own.components = current.components;
    for def in current.fields.iter() {
        if own.fields.named(&def.name).is_none() {
            own.fields.set_default(&def.name, def.default.clone());
        }
    }
    for (name, frames) in current.animations {
        own.animations.entry(name).or_insert(frames);
    }
}
