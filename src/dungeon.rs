//! The demo dungeon game, as far as generators, text terrain and Play must know it: the ids of its entity kinds.
//!
//! The kinds themselves are data, in `presets/entities.json`, and a new project starts with a copy of them.

use crate::id::KindId;

/// The ids of the kinds that Warren places itself. Each follows from the kind's name.
pub mod kinds {
    use crate::id::KindId;

    pub const START: KindId = KindId::from_name("start");
    pub const EXIT: KindId = KindId::from_name("exit");
    pub const KEY: KindId = KindId::from_name("key");
    pub const DOOR: KindId = KindId::from_name("door");
    pub const MONSTER: KindId = KindId::from_name("monster");
    pub const BALL: KindId = KindId::from_name("ball");
    pub const TREASURE: KindId = KindId::from_name("treasure");
    pub const PROP: KindId = KindId::from_name("prop");
    /// A project gets this kind only once a level needs it.
    pub const STAIRS: KindId = KindId::from_name("stairs");
    /// Play spawns the player at the start.
    pub const PLAYER: KindId = crate::project::PLAYER_KIND;
}

/// The names of those kinds. A reader sets `EntityKind::is_builtin` for a kind that has one of them.
pub const BUILTIN_KINDS: [&str; 9] =
    ["start", "exit", "key", "door", "monster", "ball", "treasure", "prop", "player"];

pub fn is_builtin_kind(name: &str) -> bool {
    BUILTIN_KINDS.contains(&name)
}

/// The name of one of the built-in kinds, for where there is no project to ask.
pub fn builtin_kind_name(id: KindId) -> Option<&'static str> {
    BUILTIN_KINDS.into_iter().find(|name| KindId::from_name(name) == id)
}
