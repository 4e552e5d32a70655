//! An entity: anything on a level that is not a tile, such as a monster, a trigger or a path.

use std::collections::BTreeMap;

use super::room_graph::LOCKS;
use crate::error::{Context, Result, ensure};
use crate::field::{self, Field, Fields, Reference};
use crate::foreign::Foreign;
use crate::grid::{Cell, Extent, Lattice, Outline, Point, Rect, Shape, Size, Vector};
use crate::id::{EntityId, KindId, LevelId};
use crate::tileset::{Flips, Tile};

pub const ONE_CELL: Extent = Extent::new(1.0, 1.0);
const HALF_A_CELL: Vector = Vector::new(0.5, 0.5);

/// The text field that a key shares with the doors that it opens.
pub const LOCK_FIELD: &str = "lock";

/// The letter from a to h that a lock is written as, on any floor.
pub fn lock_letter(lock: &str) -> Option<char> {
    without_floor(lock).parse().ok().filter(|letter| LOCKS.contains(letter))
}

/// A lock without the number that it has on a dungeon's deeper floors.
pub fn without_floor(lock: &str) -> &str {
    lock.trim_end_matches(|symbol: char| symbol.is_ascii_digit())
}

/// Which sprite an entity is drawn with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EntitySprite {
    #[default]
    OfKind,
    /// A tile of its own, which is always stretched to the entity's size.
    Own(Tile),
    /// None, whatever its kind has. An object from Tiled looks as it did there, whatever its class is called.
    None,
}

impl EntitySprite {
    pub fn own(self) -> Option<Tile> {
        match self {
            Self::Own(tile) => Some(tile),
            Self::OfKind | Self::None => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    pub id: EntityId,
    pub kind: KindId,
    /// The top-left corner.
    pub position: Point,
    /// At any size but one cell, the sprite is stretched to fit.
    pub size: Extent,
    pub shape: Shape,
    /// In degrees, clockwise: about the bottom-left corner with a sprite, and else about the top-left one.
    pub rotation: f64,
    pub sprite: EntitySprite,
    /// An entity that is not visible has no sprite drawn.
    pub visible: bool,
    /// From 0 to 1.
    pub opacity: f64,
    pub foreign: Foreign,
    pub fields: Fields,
    /// An entity that was placed or changed by hand survives generating again.
    pub by_hand: bool,
}

impl Entity {
    pub fn new(id: EntityId, kind: KindId, cell: Cell) -> Self {
        Self {
            id,
            kind,
            position: cell.point(),
            size: ONE_CELL,
            shape: Shape::Box,
            rotation: 0.0,
            sprite: EntitySprite::OfKind,
            visible: true,
            opacity: 1.0,
            foreign: Foreign::default(),
            fields: Fields::new(),
            by_hand: false,
        }
    }

    pub fn into_hand_work(self) -> Self {
        Self { by_hand: true, ..self }
    }

    pub fn with_lock(mut self, lock: impl Into<String>) -> Self {
        self.fields.insert(LOCK_FIELD.into(), Field::Text(lock.into()));
        self
    }

    pub fn outline(&self) -> Outline {
        Outline { position: self.position, size: self.size, shape: self.shape.clone() }
    }

    pub fn with_outline(self, Outline { position, size, shape }: Outline) -> Self {
        Self { position, size, shape, ..self }
    }

    /// Moves the entity, and the points in its fields with it.
    pub fn moved(mut self, by: Cell) -> Self {
        self.position += by.vector();
        field::change_points(&mut self.fields, |point| point + by.vector());
        self
    }

    /// Moves the entity along with its cell, and each point in its fields along with that point's.
    pub fn carried(mut self, target: impl Fn(Cell) -> Cell) -> Self {
        let way_of = |cell: Cell| (target(cell) - cell).vector();
        self.position += way_of(self.cell());
        field::change_points(&mut self.fields, |point| point + way_of(Cell::under(point)));
        self
    }

    /// Moves the entity by some steps on a grid.
    pub fn stepped(self, lattice: Lattice, steps: Cell) -> Self {
        self.carried(|cell| lattice.step(cell, steps))
    }

    pub fn with_flipped_sprite(mut self, flips: Flips) -> Self {
        if let EntitySprite::Own(tile) = &mut self.sprite {
            *tile = tile.flipped(flips.without_sixths());
        }
        self
    }

    /// Where the entity goes when the box of `area` cells at the origin is turned.
    pub fn turned(mut self, flips: Flips, area: Size) -> Self {
        let area = Extent::new(area.width.into(), area.height.into());
        // A point in a field names a cell, so it is the cell's centre that turns.
        field::change_points(&mut self.fields, |point| {
            flips.turn_within(point + HALF_A_CELL, area) - HALF_A_CELL
        });
        let outline = self.outline().mapped(|point| flips.turn_within(point, area));
        self.with_outline(outline)
    }

    pub fn centre(&self) -> Point {
        self.position + self.size / 2.0
    }

    /// The cell under the entity's centre.
    pub fn cell(&self) -> Cell {
        Cell::under(self.centre())
    }

    /// The cells that the entity stands on: those with their centres in its box, and at least its own.
    pub fn cells(&self) -> Rect {
        let min = Cell::under(self.position + HALF_A_CELL);
        let max = Cell::under(self.position + self.size + HALF_A_CELL);
        let covered = Rect { min, max };
        if covered.is_empty() { Rect::of(self.cell()) } else { covered }
    }

    /// Every cell that the entity's box may touch, however it is rotated.
    pub fn extent(&self) -> Rect {
        let swing = if self.rotation == 0.0 { 0 } else { (self.size.width + self.size.height).ceil() as i32 };
        Outline { position: self.position, size: self.size, shape: Shape::Box }.cells().grown(swing)
    }

    /// The value of a text or enum field.
    pub fn text(&self, field: &str) -> Option<&str> {
        match self.fields.get(field)? {
            Field::Text(text) | Field::Multiline(text) | Field::Enum { value: text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn lock(&self) -> &str {
        self.text(LOCK_FIELD).unwrap_or_default()
    }

    pub fn validate(&self) -> Result<()> {
        let place = || format!("entity {}", self.id);
        ensure!(self.rotation.is_finite(), "{}: its rotation must be a number", place());
        ensure!((0.0..=1.0).contains(&self.opacity), "{}: its opacity must be from 0 to 1", place());
        self.outline().validate().within(place)?;
        field::validate(&self.fields).within(place)
    }
}

/// Copies entities of the level `source` for `level`, with new ids. Where one original refers to another,
/// its copy refers to the other's copy.
pub fn copies(originals: &[Entity], source: Option<LevelId>, level: LevelId) -> Vec<Entity> {
    let new_ids: BTreeMap<_, _> = originals.iter().map(|entity| (entity.id, EntityId::random())).collect();
    let mut copies = Vec::new();
    for original in originals {
        let mut copy = Entity { id: new_ids[&original.id], ..original.clone() };
        field::change_references(&mut copy.fields, |old| match new_ids.get(&old.entity) {
            Some(&entity) if source == Some(old.level) => Reference { level, entity },
            _ => old,
        });
        copies.push(copy);
    }
    copies
}
