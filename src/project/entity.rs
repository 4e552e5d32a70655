use std::collections::BTreeMap;

use crate::error::{Context, Result, ensure};
use crate::field::{self, Field, Fields};
use crate::grid::{Cell, MAX_SIDE, Outline, Point, Rect, Shape, Size, plus};
use crate::id::Id;
use crate::tileset::{Flips, Tile};

/// The built-in kinds that generators, text terrain and the drawing tools place.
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
    /// Warren finds these by name, so they are neither renamed nor removed.
    pub const FIXED: [&str; 9] = [START, EXIT, KEY, DOOR, MONSTER, BALL, TREASURE, PROP, PLAYER];
    /// Added to a project when the first is drawn.
    pub const TRIGGER: &str = "trigger";
    pub const PATH: &str = "path";
    /// The text field that a key shares with the doors that it opens.
    pub const LOCK_FIELD: &str = "lock";
}

pub const ONE_CELL: Point = [1.0; 2];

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
    /// That of a new one, in cells.
    pub size: Point,
    pub blocks: bool,
    /// What it does in Play.
    pub components: Vec<String>,
    /// The `res://` scene that Godot gets an instance of.
    pub scene: Option<String>,
    /// What a new one starts with.
    pub fields: Fields,
}

impl Eq for EntityKind {}

impl EntityKind {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            sprite: None,
            sprite_by: None,
            animations: BTreeMap::new(),
            size: ONE_CELL,
            blocks: false,
            components: Vec::new(),
            scene: None,
            fields: Fields::new(),
        }
    }

    /// For a class of another editor's. Play begins at what is called a player, a start or a spawn.
    pub fn imported(name: &str) -> Self {
        let word: String =
            name.chars().filter(|letter| letter.is_alphabetic()).collect::<String>().to_lowercase();
        let is_start = ["player", "hero", "start", "spawn", "playerstart", "playerspawn", "spawnpoint"]
            .contains(&word.as_str());
        let scene = name.starts_with("res://").then(|| name.into());
        Self { components: vec![if is_start { "Start" } else { "Sprite" }.into()], scene, ..Self::new(name) }
    }

    /// A new one, whose top-left is on `cell`.
    pub fn instance(&self, id: Id, cell: Cell) -> Entity {
        Entity { size: self.size, fields: self.fields.clone(), ..Entity::new(id, &self.name, cell) }
    }

    pub fn sprite_of(&self, entity: &Entity) -> Option<Tile> {
        let chosen =
            self.sprite_by.as_ref().and_then(|choice| choice.sprites.get(entity.text(&choice.field)?));
        // What came from Tiled looks as it did there, whatever its class is called.
        let is_hidden = entity.foreign.as_ref().is_some_and(|it| it.get("visible") == Some(&false.into()));
        let own = entity.sprite.or(chosen.copied().or(self.sprite).filter(|_| entity.foreign.is_none()));
        own.filter(|_| entity.shape == Shape::Box && !is_hidden)
    }

    pub fn has(&self, component: &str) -> bool {
        self.components.iter().any(|own| own == component)
    }

    pub fn validate(&self) -> Result<()> {
        let place = || format!("entity kind \"{}\"", self.name);
        let fits = self.size.iter().all(|&side| side > 0.0 && side <= MAX_SIDE.into());
        ensure!(fits, "{}: each side must be more than 0 and at most {MAX_SIDE} cells", place());
        field::validate(&self.fields).within(place)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    pub id: Id,
    pub kind: String,
    /// The top-left corner, in cells.
    pub position: Point,
    /// In cells. At any size but one cell, its sprite is stretched to fit.
    pub size: Point,
    pub shape: Shape,
    /// In degrees, clockwise: about the bottom-left corner with a sprite, and else about the top-left one.
    pub rotation: f64,
    /// In place of its kind's, and always stretched to its size.
    pub sprite: Option<Tile>,
    pub foreign: crate::foreign::Foreign,
    pub fields: Fields,
    /// Hand work survives generating again.
    pub by_hand: bool,
}

impl Entity {
    pub fn new(id: Id, kind: &str, cell: Cell) -> Self {
        let (size, shape) = (ONE_CELL, Shape::Box);
        Self {
            id,
            kind: kind.into(),
            position: cell.point(),
            size,
            shape,
            rotation: 0.0,
            sprite: None,
            foreign: None,
            fields: Fields::new(),
            by_hand: false,
        }
    }

    pub fn with_lock(mut self, lock: char) -> Self {
        self.fields.insert(kinds::LOCK_FIELD.into(), Field::Text(lock.into()));
        self
    }

    pub fn outline(&self) -> Outline {
        Outline { position: self.position, size: self.size, shape: self.shape.clone() }
    }

    pub fn with_outline(self, Outline { position, size, shape }: Outline) -> Self {
        Self { position, size, shape, ..self }
    }

    /// The points in its fields go along.
    pub fn moved(mut self, by: Cell) -> Self {
        self.position = plus(self.position, by.point());
        field::change_points(&mut self.fields, |point| plus(point, by.point()));
        self
    }

    /// Where it goes when the box of `area` cells at the origin is turned.
    pub fn turned(mut self, flips: Flips, area: Size) -> Self {
        let turn = |point| flips.turn_within(point, area.rect().max.point());
        field::change_points(&mut self.fields, |cell| plus(turn(plus(cell, [0.5; 2])), [-0.5; 2]));
        let outline = self.outline().mapped(turn);
        self.with_outline(outline)
    }

    pub fn centre(&self) -> Point {
        plus(self.position, self.size.map(|side| side / 2.0))
    }

    /// The cell under its centre.
    pub fn cell(&self) -> Cell {
        Cell::under(self.centre())
    }

    /// The cells that it stands on: those with their centres in its box, and at least its own.
    pub fn cells(&self) -> Rect {
        let corner = |point| Cell::under(plus(point, [0.5; 2]));
        let covered = Rect { min: corner(self.position), max: corner(plus(self.position, self.size)) };
        if covered.is_empty() { Rect::of(self.cell()) } else { covered }
    }

    /// Every cell that its box may touch.
    pub fn extent(&self) -> Rect {
        let swing = if self.rotation == 0.0 { 0 } else { (self.size[0] + self.size[1]).ceil() as i32 };
        Outline { position: self.position, size: self.size, shape: Shape::Box }.cells().grown(swing)
    }

    pub fn text(&self, field: &str) -> Option<&str> {
        match self.fields.get(field)? {
            Field::Text(text) | Field::Enum { value: text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn lock(&self) -> &str {
        self.text(kinds::LOCK_FIELD).unwrap_or_default()
    }

    pub fn validate(&self) -> Result<()> {
        ensure!(self.rotation.is_finite(), "entity {}: its rotation must be a number", self.id);
        let valid = self.outline().validate().and_then(|()| field::validate(&self.fields));
        valid.within(|| format!("entity {}", self.id))
    }
}

/// Copies for `level`, with ids of their own. References among the originals, which are of `source`, lead to the copies.
pub fn copies(originals: &[Entity], source: Option<Id>, level: Id) -> Vec<Entity> {
    let ids: BTreeMap<_, _> = originals.iter().map(|entity| (entity.id, Id::random())).collect();
    let copy = |original: &Entity| {
        let mut copy = Entity { id: ids[&original.id], ..original.clone() };
        field::change_references(&mut copy.fields, |old| {
            ids.get(&old.entity)
                .filter(|_| source == Some(old.level))
                .map_or(old, |&entity| field::Reference { level, entity })
        });
        copy
    };
    originals.iter().map(copy).collect()
}
