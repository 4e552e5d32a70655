//! Lifts a map's objects to the level's stored entities.

use std::collections::HashMap;

use super::frame::Frame;
use crate::error::{Context, Result};
use crate::formats::companion::file::LevelEntry;
use crate::formats::companion::host::Host;
use crate::formats::companion::members::{digest_of_entity, patched_entity};
use crate::formats::shared::Report;
use crate::project::{Level, Project};

/// An object that a rule placed is left out, since the rule places it again. One that a colleague has changed
/// is hand work, and so is such a generated one.
pub fn take_entities(
    level: &mut Level,
    map: &Level,
    entry: &LevelEntry,
    frame: Frame,
    (baseline, host): (&Project, &Host),
    report: &mut Report,
) -> Result<()> {
    let entries: HashMap<_, _> = entry.entities.iter().map(|entry| (entry.id, entry)).collect();
    let mut missing_placed = entry.entities.iter().filter(|entry| entry.placed.is_some()).count();
    for layer in &mut level.layers {
        let Some(as_read) = map.layer(layer.id) else { continue };
        let Some(entities) = layer.entities_mut() else { continue };
        let mut lifted = Vec::new();
        for object in as_read.entities().iter() {
            let mut entity = object.clone();
            entity.position -= frame.bounds.min.vector();
            if let Some(entry) = entries.get(&host.entity_key(map.id, object.id).0) {
                let digest = Some(digest_of_entity(object, baseline, frame.origin));
                if entry.placed == digest {
                    missing_placed = missing_placed.saturating_sub(1);
                    continue;
                }
                // The patch has places as they were saved.
                let moved = (frame.origin - frame.bounds.min).vector();
                entity.position -= moved;
                entity = patched_entity(&entity, &entry.changes).within(|| format!("entity {}", entry.id))?;
                entity.position += moved;
                entity.by_hand = entry.generated != digest;
            }
            lifted.push(entity);
        }
        *entities = lifted.into_iter().chain(entities.iter().cloned()).collect();
    }
    if missing_placed > 0 {
        report.note(format!(
            "{missing_placed} object(s) that rules place in \"{}\" have been changed or deleted; the rules place them again",
            map.name
        ));
    }
    Ok(())
}
