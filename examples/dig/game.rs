//! The rules of the game. They know nothing of the screen.

use std::fmt;

use macroquad::math::{IVec2, ivec2};
use warren::{Changes, Collision, Error, Map, Object, Value};

/// Just enough for the shortest way.
const SWINGS: u32 = 8;

pub struct Game {
    pub map: Map,
    collision: Collision,
    /// Chests leave this list when they are taken.
    pub objects: Vec<Object>,
    pub player: IVec2,
    pub facing: IVec2,
    pub swings_left: u32,
    pub gold: i64,
    pub has_won: bool,
}

pub enum Turn {
    Walked,
    Dug(Changes),
    Blocked,
    Won { gold: i64 },
}

impl Game {
    pub fn new(map: Map) -> Self {
        let objects = map.objects();
        let start = objects.iter().find(|object| object.kind == "start").expect("the level has a start");
        Self {
            collision: map.collision(),
            player: cell_of(start),
            facing: IVec2::Y,
            swings_left: SWINGS,
            gold: 0,
            has_won: false,
            objects,
            map,
        }
    }

    pub fn chests_left(&self) -> usize {
        self.objects.iter().filter(|object| object.kind == "treasure").count()
    }

    pub fn take_turn(&mut self, direction: IVec2) -> Result<Turn, Error> {
        if self.has_won {
            return Ok(Turn::Blocked);
        }
        self.facing = direction;
        let cell = self.player + direction;
        if self.collision.is_wall(cell.x, cell.y) { self.dig(cell) } else { Ok(self.walk(cell)) }
    }

    fn dig(&mut self, cell: IVec2) -> Result<Turn, Error> {
        let is_inside =
            (1..self.map.width() - 1).contains(&cell.x) && (1..self.map.height() - 1).contains(&cell.y);
        if self.swings_left == 0 || !is_inside {
            return Ok(Turn::Blocked);
        }
        self.swings_left -= 1;
        let changes = self.map.change_terrain([(cell.x, cell.y)], Some("hallway"))?;
        self.collision = self.map.collision();
        // Rules may place entities as well as tiles.
        self.objects.retain(|object| !changes.removed.contains(object));
        self.objects.extend(changes.added.iter().cloned());
        Ok(Turn::Dug(changes))
    }

    fn walk(&mut self, cell: IVec2) -> Turn {
        self.player = cell;
        if let Some(index) = self.index_here("treasure") {
            let chest = self.objects.remove(index);
            self.gold += chest.fields.get("value").and_then(Value::as_integer).unwrap_or(0);
        }
        self.has_won = self.chests_left() == 0 && self.index_here("exit").is_some();
        if self.has_won { Turn::Won { gold: self.gold } } else { Turn::Walked }
    }

    fn index_here(&self, kind: &str) -> Option<usize> {
        self.objects.iter().position(|object| object.kind == kind && cell_of(object) == self.player)
    }
}

fn cell_of(object: &Object) -> IVec2 {
    ivec2(object.x, object.y)
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Walked => write!(f, "walked"),
            Self::Dug(changes) => write!(f, "dug, and {} cells changed", changes.tiles.len()),
            Self::Blocked => write!(f, "blocked"),
            Self::Won { gold } => write!(f, "won with {gold} gold"),
        }
    }
}
