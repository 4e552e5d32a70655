//! What a script can see during one call of a handler, and what it asks the game to do.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::field::Fields;
use crate::grid::{Cell, Point, Vector};
use crate::id::KindId;
use crate::play::components::Blueprint;
use crate::project::{Collision, TiledLevel};
use crate::rules::TerrainCode;

pub enum Command {
    MoveTo(Point),
    SetVelocity(Vector),
    SetBlocking(bool),
    SetVisible(bool),
    /// Plays one of the kind's animations.
    Animate(String),
    Remove,
    Spawn {
        kind: KindId,
        centre: Point,
        fields: Fields,
    },
    /// With no layer, the cell is erased on every terrain layer.
    Paint {
        layer: Option<String>,
        cell: Cell,
        code: TerrainCode,
    },
    Sound(&'static str),
    Say {
        text: String,
        ticks: u32,
    },
    Print(String),
    Signal(String),
    HurtPlayer(f64),
    MovePlayer(Point),
    Win,
}

/// The level as it was when the scripts of this part of the tick began.
pub struct Scene {
    pub tiled: TiledLevel,
    pub collision: Collision,
}

#[derive(Default)]
pub struct Call {
    pub scene: Option<Scene>,
    pub blueprint: Option<Rc<Blueprint>>,
    pub keys: BTreeSet<String>,
    /// It follows the script's own moves.
    pub centre: Point,
    pub player: Point,
    pub tick: u32,
    /// The key of the call's random numbers, and how many it has had.
    pub seed: u64,
    pub rolls: i32,
    pub commands: Vec<Command>,
}
