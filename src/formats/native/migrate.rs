//! Bringing projects of earlier format versions up to date. Nothing that they hold is changed or lost.

use std::sync::Arc;

use super::builtin_kinds;
use crate::error::Result;
use crate::field;
use crate::project::Project;

/// The components that version 1 gave the built-in kinds that have since come alive.
const FIRST_COMPONENTS: [(&str, &[&str]); 4] = [
    ("exit", &["Sprite", "Exit"]),
    ("monster", &["Sprite", "Animation"]),
    ("treasure", &["Sprite"]),
    ("player", &["Sprite", "Animation", "Collider", "Velocity", "Walker"]),
];

/// Built-in kinds that are as Warren made them get today's components and fields, and the newer kinds are added.
pub fn from_version_1(project: &mut Project) -> Result<()> {
    let (sheets, builtin) = builtin_kinds()?;
    if !sheets
        .iter()
        .all(|sheet| project.tilesets.iter().any(|own| (own.id, &own.image) == (sheet.id, &sheet.image)))
    {
        return Ok(());
    }
    let kinds = Arc::make_mut(&mut project.kinds);
    for new in builtin {
        let Some(own) = kinds.iter_mut().find(|own| own.name == new.name) else {
            kinds.extend((!crate::project::kinds::FIXED.contains(&new.name.as_str())).then_some(new));
            continue;
        };
        if own.sprite == new.sprite
            && FIRST_COMPONENTS.iter().any(|first| first.0 == own.name && own.components == first.1)
        {
            (own.fields, own.components) = (field::with_defaults(&own.fields, &new.fields), new.components);
            own.animations = new.animations.into_iter().chain(std::mem::take(&mut own.animations)).collect();
        }
    }
    Ok(())
}
