//! One attempt at a level, while it is being made.

use std::collections::{BTreeSet, HashMap};

use super::canvas::Canvas;
use super::dice::Dice;
use super::geometry::shorter_side;
use super::job::Job;
use super::packing::Packing;
use super::preserve::Preserved;
use super::settings::{ROOM_MAX, ROOM_MIN, SettingSpec, Settings, TEMPLATES};
use super::sizing::{Dimensions, FootprintFn};
use super::stage::Stage;
use crate::error::{Error, Result, error};
use crate::grid::{Cell, Rect};
use crate::hash;
use crate::id::{EntityId, KindId};
use crate::project::{Entity, Template, TemplateTile, TerrainRef};

/// The bounds on the side of a room.
#[derive(Clone, Copy)]
pub struct RoomSides {
    pub min: i32,
    pub max: i32,
}

pub struct Draft<'a> {
    pub job: Job<'a>,
    pub settings: &'a Settings,
    pub preserved: &'a Preserved,
    /// The templates that may be placed, the designer's own first.
    pub templates: Vec<&'a Template>,
    /// How many rooms to make.
    pub room_count: usize,
    pub canvas: Canvas,
    pub dice: Dice,
    pub entities: Vec<Entity>,
    pub tiles: Vec<TemplateTile>,
    /// The terrains other than room and hallway.
    pub other_terrains: Vec<(TerrainRef, Vec<Cell>)>,
    /// The tags that rooms have from a template or a room graph, by the room's bounds.
    pub tags: HashMap<Rect, String>,
    pub stages: Vec<Stage>,
    pub warnings: Vec<String>,
    taken_ids: BTreeSet<EntityId>,
}

impl<'a> Draft<'a> {
    pub fn new(
        job: Job<'a>,
        footprint: Option<FootprintFn>,
        settings: &'a Settings,
        preserved: &'a Preserved,
        attempt: u64,
    ) -> Result<Self> {
        let mut templates = Vec::new();
        if settings.get(&TEMPLATES) > 0 {
            templates.extend(&job.catalogue.own_templates);
            templates.extend(&job.catalogue.builtin_templates);
        }
        let Dimensions { size, inner, room_count } = match footprint {
            Some(footprint) => {
                Dimensions::new(settings, footprint(settings, own_among(&templates, job)), preserved)?
            }
            None => Dimensions::default(),
        };
        Ok(Self {
            job,
            settings,
            preserved,
            templates,
            room_count,
            canvas: preserved.canvas(size, inner),
            dice: Dice::new(hash::combine(job.recipe.seed, attempt)),
            entities: preserved.entities.clone(),
            tiles: preserved.tiles.clone(),
            other_terrains: Vec::new(),
            tags: HashMap::new(),
            stages: Vec::new(),
            warnings: Vec::new(),
            taken_ids: preserved.entity_ids().collect(),
        })
    }

    pub fn setting(&self, spec: &SettingSpec) -> i32 {
        self.settings.get(spec)
    }

    /// The designer's own among the templates that may be placed.
    pub fn own_templates(&self) -> &[&'a Template] {
        own_among(&self.templates, self.job)
    }

    /// In a small selection, rooms may be smaller than the settings say.
    pub fn room_sides(&self) -> RoomSides {
        let min = self.setting(&ROOM_MIN).min(shorter_side(self.canvas.inner));
        RoomSides { min, max: self.setting(&ROOM_MAX) }
    }

    /// Whether only a selection is being generated again, and not the whole level.
    pub fn is_selection(&self) -> bool {
        self.preserved.selection.is_some()
    }

    /// A packing for new rooms, which keeps them `gap` cells from each other and from the pins.
    pub fn packing(&self, gap: i32) -> Packing {
        let mut packing = Packing::new(self.canvas.inner, gap);
        for &pin in &self.preserved.pins {
            packing.insert(pin);
        }
        packing
    }

    pub fn too_many_rooms(&self) -> Error {
        error!(
            "setting `rooms`: {} rooms do not fit in {} cells; lower it, or raise `width` or `height`",
            self.room_count,
            self.canvas.size()
        )
    }

    /// The lock for a letter. Keys are carried from floor to floor, so each floor has locks of its own.
    pub fn lock(&self, letter: char) -> String {
        match self.job.recipe.depth() {
            0 => letter.into(),
            depth => format!("{letter}{}", depth + 1),
        }
    }

    /// Whether the level gets the demo's monsters, treasure, props and ball.
    pub fn has_demo_things(&self) -> bool {
        self.job.recipe.content.spawns.is_none()
    }

    /// The cell of the first entity of a kind.
    pub fn cell_of(&self, kind: KindId) -> Option<Cell> {
        self.entities.iter().find(|entity| entity.kind == kind).map(Entity::cell)
    }

    /// Adds an entity under a new id, which follows from the seed.
    pub fn add_entity(&mut self, entity: Entity) {
        for index in self.entities.len().. {
            let id = EntityId::nth(self.job.recipe.seed, index);
            if self.taken_ids.insert(id) {
                self.entities.push(Entity { id, ..entity });
                return;
            }
        }
    }
}

fn own_among<'a, 'b>(templates: &'b [&'a Template], job: Job) -> &'b [&'a Template] {
    &templates[..templates.len().min(job.catalogue.own_templates.len())]
}

/// An entity for [`Draft::add_entity`], which gives it its id.
pub fn new_entity(kind: KindId, cell: Cell) -> Entity {
    Entity::new(EntityId(0), kind, cell)
}
