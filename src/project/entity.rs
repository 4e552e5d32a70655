use std::collections::BTreeMap;

use crate::grid::Cell;
use crate::id::Id;
use crate::tileset::Tile;

/// The built-in kinds that generators and text terrain place.
pub mod kinds {
    pub const START: &str = "start";
    pub const EXIT: &str = "exit";
    pub const KEY: &str = "key";
    pub const DOOR: &str = "door";
    pub const MONSTER: &str = "monster";
    pub const BALL: &str = "ball";
    pub const TREASURE: &str = "treasure";
    pub const PROP: &str = "prop";
    /// Spawned by Play at the start.
    pub const PLAYER: &str = "player";
    /// The text field that a key shares with the doors that it opens.
    pub const LOCK_FIELD: &str = "lock";
}

#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
}

/// Sprites chosen by the text of a field, as a key's colour is by its lock.
#[derive(Clone, Debug, PartialEq)]
pub struct SpriteChoice {
    pub field: String,
    pub sprites: BTreeMap<String, Tile>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EntityKind {
    pub name: String,
    pub sprite: Option<Tile>,
    pub sprite_by: Option<SpriteChoice>,
    pub animations: BTreeMap<String, Vec<Tile>>,
    pub blocks: bool,
    /// What it does in Play.
    pub components: Vec<String>,
    /// What a new one starts with.
    pub fields: BTreeMap<String, Field>,
}

impl EntityKind {
    pub fn sprite_of(&self, entity: &Entity) -> Option<Tile> {
        let chosen =
            self.sprite_by.as_ref().and_then(|choice| choice.sprites.get(entity.text(&choice.field)?));
        chosen.copied().or(self.sprite)
    }

    pub fn has(&self, component: &str) -> bool {
        self.components.iter().any(|own| own == component)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    pub id: Id,
    pub kind: String,
    /// The top-left corner, in cells.
    pub position: [f64; 2],
    pub fields: BTreeMap<String, Field>,
    /// Hand work survives generating again.
    pub by_hand: bool,
}

impl Entity {
    pub fn new(id: Id, kind: &str, cell: Cell) -> Self {
        let position = [cell.x.into(), cell.y.into()];
        Self { id, kind: kind.into(), position, fields: BTreeMap::new(), by_hand: false }
    }

    pub fn with_lock(mut self, lock: char) -> Self {
        self.fields.insert(kinds::LOCK_FIELD.into(), Field::Text(lock.into()));
        self
    }

    pub fn moved(mut self, by: Cell) -> Self {
        self.position = [self.position[0] + f64::from(by.x), self.position[1] + f64::from(by.y)];
        self
    }

    /// The cell under its centre.
    pub fn cell(&self) -> Cell {
        self.position.map(|at| (at + 0.5).floor() as i32).into()
    }

    pub fn text(&self, field: &str) -> Option<&str> {
        match self.fields.get(field)? {
            Field::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn lock(&self) -> &str {
        self.text(kinds::LOCK_FIELD).unwrap_or_default()
    }
}
