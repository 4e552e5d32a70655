//! Looking into a running game: its entities, their values, and what overlays draw.

use hecs::{Entity, World};

use super::components::{
    Attack, Chase, Collider, Door, Health, Hurts, Origin, Patrol, Position, Trap, Treasure, Velocity, Walker,
};
use super::{Game, TICKS_PER_SECOND};
use crate::grid::{Cell, Point};

/// One number of one component, in the units of the fields: cells and seconds.
pub struct Property {
    pub component: &'static str,
    pub name: &'static str,
    pub get: fn(&World, Entity) -> Option<f64>,
    pub set: fn(&World, Entity, f64),
}

/// Stored values times `scale` are what is shown.
macro_rules! property {
    ($component:ident, $name:literal, |$it:ident| $place:expr, $scale:expr, $range:expr) => {
        Property {
            component: stringify!($component),
            name: $name,
            get: |world, entity| world.get::<&$component>(entity).ok().map(|$it| $place as f64 * $scale),
            set: |world, entity, value| {
                let (least, most): (f64, f64) = $range;
                if let Ok(mut $it) = world.get::<&mut $component>(entity) {
                    $place = (value.clamp(least, most) / $scale) as _;
                }
            },
        }
    };
}

const PER_SECOND: f64 = TICKS_PER_SECOND as f64;
const SECONDS: f64 = 1.0 / PER_SECOND;
const ANY: (f64, f64) = (-1e4, 1e4);
const POSITIVE: (f64, f64) = (0.0, 1e6);

pub const PROPERTIES: &[Property] = &[
    property!(Position, "x", |it| it.now[0], 1.0, ANY),
    property!(Position, "y", |it| it.now[1], 1.0, ANY),
    property!(Velocity, "x", |it| it.0[0], PER_SECOND, ANY),
    property!(Velocity, "y", |it| it.0[1], PER_SECOND, ANY),
    property!(Collider, "half", |it| it.half, 1.0, (0.05, 8.0)),
    property!(Walker, "speed", |it| it.speed, PER_SECOND, POSITIVE),
    property!(Walker, "jump", |it| it.jump, 1.0, POSITIVE),
    property!(Health, "now", |it| it.now, 1.0, POSITIVE),
    property!(Health, "most", |it| it.most, 1.0, POSITIVE),
    property!(Attack, "damage", |it| it.0, 1.0, POSITIVE),
    property!(Hurts, "damage", |it| it.0, 1.0, POSITIVE),
    property!(Trap, "period", |it| it.period, SECONDS, POSITIVE),
    property!(Patrol, "speed", |it| it.speed, PER_SECOND, POSITIVE),
    property!(Chase, "sight", |it| it.sight, 1.0, POSITIVE),
    property!(Chase, "patience", |it| it.patience, SECONDS, POSITIVE),
    property!(Chase, "interest", |it| it.interest, SECONDS, POSITIVE),
    property!(Treasure, "value", |it| it.0, 1.0, POSITIVE),
];

/// Each after its index in [`PROPERTIES`].
pub type Values = Vec<(usize, f64)>;

/// Something for an overlay to draw, in cells.
pub enum Sketch {
    Collider {
        centre: Point,
        half: f64,
    },
    Path(Vec<Point>),
    /// From a door to its key.
    Link([Point; 2]),
    Sight {
        centre: Point,
        range: f64,
        is_chasing: bool,
    },
}

impl Game {
    /// Each entity's serial, kind and centre, the player first.
    pub fn entities(&self) -> Vec<(u32, String, Point)> {
        let (mut query, pawn) = (self.world.query::<(Entity, &Origin, &Position)>(), self.pawn());
        let mut all: Vec<_> = query.iter().collect();
        all.sort_by_key(|(entity, origin, _)| (Some(*entity) != pawn, origin.serial));
        all.into_iter()
            .map(|(_, origin, position)| (origin.serial, origin.kind.name.clone(), position.now))
            .collect()
    }

    /// An entity's components, and their values.
    pub fn inspect(&self, serial: u32) -> Option<(Vec<String>, Values)> {
        let entity = self.find(serial)?;
        let components = ["Position".into()]
            .into_iter()
            .chain(self.world.get::<&Origin>(entity).ok()?.kind.components.clone());
        let values = PROPERTIES
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((index, (it.get)(&self.world, entity)?)));
        Some((components.collect(), values.collect()))
    }

    pub fn sketches(&self, blend: f64) -> Vec<Sketch> {
        type Parts<'a> =
            (&'a Position, Option<&'a Collider>, Option<&'a Patrol>, Option<&'a Chase>, Option<&'a Door>);
        let mut sketches = Vec::new();
        for (position, collider, patrol, chase, door) in &mut self.world.query::<Parts>() {
            let (centre, is_chasing) =
                (position.between(blend), chase.is_some_and(|chase| chase.interest > 0.0));
            let chased = self.resources.scent.path(Cell::under(position.now));
            let cells = patrol
                .iter()
                .flat_map(|patrol| patrol.path.iter().rev().copied())
                .chain(chased.take_while(|_| is_chasing));
            let key = door.and_then(|door| self.world.get::<&Position>(door.key?).ok());
            sketches.extend(collider.map(|collider| Sketch::Collider { centre, half: collider.half }));
            sketches.extend(
                patrol.map(|_| Sketch::Path([centre].into_iter().chain(cells.map(Cell::centre)).collect())),
            );
            sketches.extend(chase.map(|chase| Sketch::Sight { centre, range: chase.sight, is_chasing }));
            sketches.extend(key.map(|key| Sketch::Link([centre, key.now])));
        }
        sketches
    }
}
