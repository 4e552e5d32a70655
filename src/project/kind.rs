//! An entity kind: the sprite, size, components and fields that entities of that kind share.

use std::collections::BTreeMap;

use super::entity::{Entity, EntitySprite, ONE_CELL, without_floor};
use crate::error::{Context, Result, ensure};
use crate::field::FieldDefs;
use crate::grid::{Cell, Extent, MAX_SIDE, Shape};
use crate::id::{EntityId, KindId};
use crate::tileset::Tile;

/// The components that have a meaning outside Play too. Any game's kinds can have them.
pub mod component {
    pub const SPRITE: &str = "Sprite";
    pub const START: &str = "Start";
    pub const EXIT: &str = "Exit";
    pub const KEY: &str = "Key";
    pub const DOOR: &str = "Door";
    pub const WALKER: &str = "Walker";
    pub const LADDER: &str = "Ladder";
    pub const PLATFORM: &str = "Platform";
    pub const SCRIPT: &str = "Script";
}

/// Sprites chosen by the text of a field, as a key's colour is by its lock.
#[derive(Clone, Debug, PartialEq)]
pub struct SpriteChoice {
    pub field: String,
    pub sprites: BTreeMap<String, Tile>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EntityKind {
    pub id: KindId,
    pub name: String,
    /// A built-in kind is one that generators and text terrain place. It cannot be renamed or removed.
    pub is_builtin: bool,
    /// A class is only the type of fields, and is not offered for placing.
    pub is_class: bool,
    pub sprite: Option<Tile>,
    pub sprite_by: Option<SpriteChoice>,
    pub animations: BTreeMap<String, Vec<Tile>>,
    /// The size of a new entity.
    pub size: Extent,
    /// Nothing walks through the cells that an entity of this kind stands on.
    pub blocks: bool,
    /// What an entity of this kind does in Play.
    pub components: Vec<String>,
    /// The Rhai source that the component `Script` runs.
    pub script: String,
    /// The `res://` scene that a Godot export makes an instance of.
    pub scene: Option<String>,
    pub fields: FieldDefs,
}

// Validation keeps NaN out, and `Eq` lets an `Arc` compare by address first.
impl Eq for EntityKind {}

impl EntityKind {
    /// A plain kind, whose id follows from its name.
    pub fn new(name: impl Into<String>) -> Self {
        let name = name.into();
        Self {
            id: KindId::from_name(&name),
            name,
            is_builtin: false,
            is_class: false,
            sprite: None,
            sprite_by: None,
            animations: BTreeMap::new(),
            size: ONE_CELL,
            blocks: false,
            components: Vec::new(),
            script: String::new(),
            scene: None,
            fields: FieldDefs::default(),
        }
    }

    /// A new entity, whose top-left corner is on `cell`.
    pub fn instance(&self, id: EntityId, cell: Cell) -> Entity {
        Entity { size: self.size, fields: self.fields.defaults(), ..Entity::new(id, self.id, cell) }
    }

    /// The tile that an entity of this kind is drawn with.
    pub fn sprite_of(&self, entity: &Entity) -> Option<Tile> {
        if !entity.visible || entity.shape != Shape::Box {
            return None;
        }
        match entity.sprite {
            EntitySprite::Own(tile) => Some(tile),
            EntitySprite::OfKind => self.usual_sprite(entity),
            EntitySprite::None => None,
        }
    }

    /// The sprite of an entity that has none of its own.
    pub fn usual_sprite(&self, entity: &Entity) -> Option<Tile> {
        self.chosen_sprite(entity).or(self.sprite)
    }

    fn chosen_sprite(&self, entity: &Entity) -> Option<Tile> {
        let choice = self.sprite_by.as_ref()?;
        let text = entity.text(&choice.field)?;
        // The locks of deeper floors, such as `a2`, look like those of the first.
        choice.sprites.get(text).or_else(|| choice.sprites.get(without_floor(text))).copied()
    }

    /// Every tile that the kind may be drawn with.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        let chosen = self.sprite_by.iter().flat_map(|choice| choice.sprites.values());
        self.sprite.iter().chain(chosen).chain(self.animations.values().flatten()).copied()
    }

    pub fn has(&self, component: &str) -> bool {
        self.components.iter().any(|own| own == component)
    }

    /// Whether the player is made from an entity of this kind itself.
    pub fn is_walking_start(&self) -> bool {
        self.has(component::START) && self.has(component::WALKER)
    }

    /// Whether it is the start or the exit that generators place. They carry the id and the fields of such an
    /// entity over to their next layout.
    pub fn is_generated_start_or_exit(&self) -> bool {
        self.is_builtin && (self.has(component::START) || self.has(component::EXIT))
    }

    pub fn validate(&self) -> Result<()> {
        let place = || format!("entity kind \"{}\"", self.name);
        let fits = self.size.to_array().iter().all(|&side| side > 0.0 && side <= MAX_SIDE.into());
        ensure!(fits, "{}: each side must be more than 0 and at most {MAX_SIDE} cells", place());
        self.fields.validate().within(place)
    }
}
