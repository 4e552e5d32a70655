//! What Play must know of a project that has no player, with a guess at each part.

use std::collections::BTreeMap;

use super::shared::is_start_name;
use crate::dungeon::kinds::PLAYER;
use crate::grid::{Cell, Point};
use crate::id::{KindId, TerrainId};
use crate::names::unused;
use crate::project::{Collision, Edit, Entity, EntityKind, Layer, Level, LevelEdit, Project, component};
use crate::rules::{BIOME_TERRAIN, RuleEdit, Terrain};
use crate::tileset::Surface;

const PLAYER_COMPONENTS: [&str; 8] = [
    component::START,
    component::SPRITE,
    "Animation",
    "Collider",
    "Velocity",
    component::WALKER,
    "Health",
    "Attack",
];
const NEW_KIND_NAME: &str = "Hero";

const PLAYER_WORDS: [&str; 4] = ["player", "hero", "spawn", "start"];
const SIDE_VIEW_WORDS: [&str; 5] = ["ladder", "platform", "slope", "parallax", "sky"];
const OPEN_WORDS: [&str; 5] = ["background", "backdrop", "decor", "sky", "air"];
const OPEN_FROM_ABOVE_WORDS: [&str; 8] =
    ["floor", "grass", "ground", "path", "road", "sand", "carpet", "bridge"];
const SOLID_LAYER_WORDS: [&str; 5] = ["colli", "solid", "wall", "block", "obstacle"];
const SOLID_FROM_SIDE_WORDS: [&str; 3] = ["ground", "platform", "terrain"];
/// How many levels are looked at to guess the view.
const LEVELS_SAMPLED: usize = 4;
/// How far past its edge an entity feels for something solid, in cells.
const FEELER: f64 = 0.3;

/// What a terrain or a tile is to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Solid,
    Open(Surface),
}

impl Ground {
    pub fn of(terrain: &Terrain) -> Self {
        if terrain.walkable { Self::Open(terrain.surface) } else { Self::Solid }
    }

    pub fn surface(self) -> Surface {
        match self {
            Self::Solid => Surface::Plain,
            Self::Open(surface) => surface,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlaySetup {
    pub side_view: bool,
    /// With none, a kind is added.
    pub player: Option<KindId>,
    pub terrains: Vec<(TerrainId, Ground)>,
    /// Whether each tile or entity layer is solid, by its name in any level.
    pub layers: BTreeMap<String, bool>,
}

impl PlaySetup {
    pub fn guess(project: &Project) -> Self {
        let side_view = project.levels.iter().any(|level| level.side_view) || seems_side_view(project);
        Self::guess_for_view(project, side_view)
    }

    /// What the designer has set in Warren is kept.
    pub fn guess_for_view(project: &Project, side_view: bool) -> Self {
        let is_set_up = project.player_kind().is_some() || !project.is_imported();
        let ground_of = |terrain: &Terrain| {
            if is_set_up { Ground::of(terrain) } else { guess_ground(terrain, side_view) }
        };
        let terrains: Vec<_> =
            painted_terrains(project).map(|terrain| (terrain.id, ground_of(terrain))).collect();
        let has_walls = is_set_up
            || terrains.iter().any(|&(_, ground)| ground == Ground::Solid)
            || project.levels.iter().any(|level| !level.open_ground);
        let mut layers = BTreeMap::new();
        for layer in project.levels.iter().flat_map(|level| layers_on_offer(level)) {
            let is_solid = layer.solid || (!has_walls && seems_solid(&layer.name, side_view));
            *layers.entry(layer.name.clone()).or_default() |= is_solid;
        }
        Self { side_view, player: guess_player(project), terrains, layers }
    }

    /// It changes nothing that Tiled or LDtk store, unless it adds a kind.
    pub fn edit(&self, project: &Project) -> Edit {
        let mut edits = self.player_edits(project);
        for &(id, ground) in &self.terrains {
            if let Some(terrain) = project.rules.terrain(id).filter(|terrain| Ground::of(terrain) != ground) {
                let Terrain { color, groups, .. } = terrain.clone();
                let walkable = ground != Ground::Solid;
                edits.push(
                    RuleEdit::SetTerrain { id, color, walkable, surface: ground.surface(), groups }.into(),
                );
            }
        }
        for level in &project.levels {
            if level.side_view != self.side_view && level.lattice.is_orthogonal() {
                edits.push(LevelEdit::SetSideView(self.side_view).in_level(level.id));
            }
            for layer in &level.layers {
                if let Some(&solid) = self.layers.get(&layer.name).filter(|&&solid| solid != layer.solid) {
                    edits.push(LevelEdit::SetSolid { id: layer.id, solid }.in_level(level.id));
                }
            }
        }
        Edit::Named("set up Play", edits)
    }

    fn player_edits(&self, project: &Project) -> Vec<Edit> {
        let old = project.player_kind();
        if self.player.is_some() && old.map(|kind| kind.id) == self.player {
            return Vec::new();
        }
        let mut edits = Vec::new();
        if let Some(old) = old.filter(|kind| kind.has(component::START)) {
            edits.push(Edit::PutKind(Box::new(EntityKind {
                components: vec![component::SPRITE.into()],
                ..old.clone()
            })));
        }
        let mut kind = self.player.and_then(|id| project.kind(id)).cloned().unwrap_or_else(|| {
            let name = unused(NEW_KIND_NAME, |name| project.kind_named(name).is_some());
            EntityKind {
                id: KindId::unused(&name, |id| id == PLAYER || project.kind(id).is_some()),
                ..EntityKind::new(name)
            }
        });
        for name in PLAYER_COMPONENTS {
            if !kind.has(name) {
                kind.components.push(name.into());
            }
        }
        edits.push(Edit::PutKind(Box::new(kind)));
        edits
    }
}

fn has_any(name: &str, words: &[&str]) -> bool {
    let name = name.to_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// The terrains of the layers that some level has anything on.
fn painted_terrains(project: &Project) -> impl Iterator<Item = &Terrain> {
    let is_painted = |layer: &str| {
        project
            .levels
            .iter()
            .any(|level| level.terrain(layer).is_some_and(|terrain| !terrain.cells().is_blank()))
    };
    project
        .rules
        .terrains
        .iter()
        .filter(move |terrain| terrain.layer != BIOME_TERRAIN && is_painted(&terrain.layer))
}

/// A layer that holds terrain is solid by its terrains.
fn layers_on_offer(level: &Level) -> impl Iterator<Item = &Layer> {
    level.cell_layers().filter(|layer| level.terrains.iter().all(|terrain| terrain.grid_of != Some(layer.id)))
}

fn guess_player(project: &Project) -> Option<KindId> {
    let kinds = || project.kinds.iter().filter(|kind| !kind.is_class && !kind.is_builtin);
    let found = project
        .player_kind()
        .or_else(|| kinds().find(|kind| kind.has(component::START) || is_start_name(&kind.name)))
        .or_else(|| PLAYER_WORDS.iter().find_map(|word| kinds().find(|kind| has_any(&kind.name, &[word]))));
    found.map(|kind| kind.id)
}

fn guess_ground(terrain: &Terrain, side_view: bool) -> Ground {
    let name = &terrain.name;
    let is_open = has_any(name, &OPEN_WORDS) && !has_any(name, &["stair"])
        || if side_view { has_any(name, &["water"]) } else { has_any(name, &OPEN_FROM_ABOVE_WORDS) };
    match Surface::suggested_by(name) {
        Surface::Plain if !is_open => Ground::of(terrain),
        surface => Ground::Open(surface),
    }
}

fn seems_solid(layer: &str, side_view: bool) -> bool {
    let is_scenery = has_any(layer, &["back", "fore", "top", "shadow", "decor"]);
    !is_scenery
        && (has_any(layer, &SOLID_LAYER_WORDS) || (side_view && has_any(layer, &SOLID_FROM_SIDE_WORDS)))
}

/// Names give a side view away, and so do entities that stand on something solid far more often than they hang under it.
fn seems_side_view(project: &Project) -> bool {
    if !project.levels.iter().all(|level| level.lattice.is_orthogonal()) {
        return false;
    }
    let levels = || project.levels.iter().take(LEVELS_SAMPLED);
    let layers = levels().flat_map(|level| &level.layers).map(|layer| &layer.name);
    let terrains = project.rules.terrains.iter().map(|terrain| &terrain.name);
    let mut names = layers.chain(terrains).chain(project.kinds.iter().map(|kind| &kind.name));
    if names.any(|name| has_any(name, &SIDE_VIEW_WORDS)) {
        return true;
    }
    let (mut entities, mut lean) = (0, 0);
    for level in levels() {
        let collision = Collision::of(project, level);
        let is_solid = |entity: &Entity, y: f64| {
            i32::from(!collision.is_ground(Cell::under(Point::new(entity.centre().x, y))))
        };
        for entity in level.entities() {
            entities += 1;
            lean += is_solid(entity, entity.position.y + entity.size.height + FEELER)
                - is_solid(entity, entity.position.y - FEELER);
        }
    }
    2 * lean > entities
}
