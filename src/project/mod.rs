//! What a designer stores (levels, layers, entities, templates), the edits that change it, and their history.
//!
//! [`Project`] is plain data. [`Edit`] is every change to it. [`Document`] adds undo, and [`TiledLevel`] adds
//! the tiles that the rules make for one level.

mod add_rules;
mod adopt;
mod apply;
mod classes;
mod collision;
mod content;
mod definitions;
mod document;
mod drawing;
mod edit;
mod entity;
mod entity_list;
mod example;
mod export;
mod footing;
mod history;
mod imported_tiles;
mod kind;
mod layer;
mod layer_moves;
mod layer_order;
mod lazy_level;
mod level;
mod memory;
mod model;
mod neighbours;
mod obstacles;
mod painting;
mod plan;
mod pose;
mod recipe;
mod recipe_names;
mod regenerate;
mod resize;
mod room_graph;
mod sample;
mod sample_cutting;
mod seams;
mod sheet_terrain;
mod stacking;
mod stamp;
mod strata;
mod template;
mod template_cutting;
#[cfg(test)]
pub mod tests;
mod tile_cache;
mod tile_collision;
mod tiled_level;
mod usage;
mod world;

pub use collision::{BORDER_CELLS, Collision, surface_of};
pub use content::{
    Content, GroundTerrains, MAX_SPAWN_COUNT, MAX_SPAWN_WEIGHT, Part, RoomTerrain, Spawn, SpawnPlace,
    SpawnTable,
};
pub use document::Document;
pub use drawing::{BlendMode, RenderOrder};
pub use edit::{Edit, LevelEdit, Owner, Scope};
#[cfg(test)]
pub use edit::{EditDiscriminants, LevelEditDiscriminants};
pub use entity::{Entity, EntitySprite, LOCK_FIELD, ONE_CELL, copies, lock_letter};
pub use entity_list::Entities;
pub use export::{Export, LEVEL_PATTERN};
pub use footing::Footing;
pub use kind::{EntityKind, SpriteChoice, component};
pub use layer::{
    DrawOrder, EntityLayer, ImageLayer, Layer, LayerContent, LayerGrid, MAX_PARALLAX, Overlap, Style,
    TileLayer,
};
pub use layer_moves::{Direction, LayerPlace};
pub use lazy_level::LazyLevel;
pub use level::{Level, MAX_WORLD_REACH};
pub use model::{HALLWAY, PLAYER_KIND, Project, ROOM, Seamless, Sounds, ground_terrains};
pub use obstacles::Obstacle;
pub use plan::{Link, Plan, degrees};
pub use pose::{Pose, centre_of, flipped_together};
pub use recipe::{Floor, Recipe, SIDE_VIEW_GENERATOR};
pub use regenerate::Generated;
pub use room_graph::{
    ALWAYS, GraphLink, GraphRoom, LOCKS, MAX_GRAPH_LINKS, MAX_GRAPH_ROOMS, ROOM_SIDES, RoomGraph,
};
pub use sample::{Sample, Swatch};
pub use sample_cutting::SwatchReader;
pub use sheet_terrain::SheetTerrain;
pub use stacking::Restack;
pub use stamp::Stamp;
pub use strata::{TerrainLayer, TileStrata};
pub use template::{Template, TemplateTile, TerrainRef, tags};
pub use template_cutting::plain_terrain;
pub use tile_cache::TileCache;
pub use tiled_level::TiledLevel;
