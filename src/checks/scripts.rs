//! Finds the scripts that may change the way through a level. No check follows them.

use crate::project::{EntityKind, Level, Project, component};

/// The functions with which any script may open or shut a way.
const WAY_CHANGERS: [&str; 5] = ["set_terrain", "set_blocking", "spawn_entity", "move_player", "win"];
/// An entity with one of these changes the way by moving or going.
const PARTS_OF_THE_WAY: [&str; 5] =
    [component::PLATFORM, component::KEY, component::DOOR, component::EXIT, component::LADDER];

/// The level's kinds whose scripts may change the way.
pub fn way_changing_kinds<'a>(project: &'a Project, level: &Level) -> Vec<&'a EntityKind> {
    let is_placed = |kind: &&EntityKind| {
        level.entities().any(|entity| entity.kind == kind.id)
            || project.rules.slots.named(&kind.name).is_some()
    };
    project.kinds.iter().filter(|kind| may_change_way(kind)).filter(is_placed).collect()
}

fn may_change_way(kind: &EntityKind) -> bool {
    let mut words = kind.script.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_');
    let is_part_of_way = kind.blocks || PARTS_OF_THE_WAY.iter().any(|part| kind.has(part));
    kind.has(component::SCRIPT) && (is_part_of_way || words.any(|word| WAY_CHANGERS.contains(&word)))
}
