//! The tool in hand, and what it paints with.

use std::sync::Arc;

use super::tool::Tool;
use crate::grid::Cell;
use crate::id::{KindId, TerrainId, TilesetId};
use crate::paint::Brush;
use crate::paint::wang::WangInk;
use crate::project::{Project, Stamp};
use crate::tileset::{Images, Tile, Tileset};

/// The widest tip, in cells.
pub const MAX_BRUSH: i32 = 32;

/// What the brush paints, and so also the kind of thing that the other tools erase, pick and select.
#[derive(Clone, Debug, PartialEq)]
pub enum Ink {
    Terrain(TerrainId),
    /// A terrain that is painted as tiles, straight onto the selected layer.
    Wang(WangInk),
    Stamp(Arc<Stamp>),
    Entity(KindId),
}

impl Ink {
    /// The first terrain that can be painted.
    pub fn usual(project: &Project) -> Self {
        let first = project.paintable_terrains().first().map(|terrain| terrain.id);
        Self::Terrain(first.unwrap_or(TerrainId::from_name("room")))
    }

    /// The stamp, if the ink is tiles for the selected layer.
    pub fn tiles(&self) -> Option<&Arc<Stamp>> {
        match self {
            Self::Stamp(stamp) if stamp.is_for_one_layer() => Some(stamp),
            _ => None,
        }
    }

    /// The tile, if the ink is just one.
    pub fn single_tile(&self) -> Option<Tile> {
        self.tiles().filter(|stamp| stamp.size.area() == 1)?.all_tiles().next()
    }

    pub fn is_template(&self) -> bool {
        matches!(self, Self::Stamp(stamp) if stamp.is_template)
    }

    /// Whether the ink goes on the selected tile layer.
    pub fn is_for_selected_layer(&self) -> bool {
        matches!(self, Self::Wang(_)) || self.tiles().is_some()
    }
}

/// How many tilesets and terrains a project has.
#[derive(Clone, Copy, PartialEq, Eq)]
struct DefinitionCounts {
    tilesets: usize,
    terrains: usize,
}

pub struct BrushSettings {
    pub tool: Tool,
    pub ink: Ink,
    /// The size, shape, randomness and symmetry of the brush.
    pub tip: Brush,
    /// Whether rectangles and ellipses are outlines.
    pub hollow: bool,
    /// Whether Tiled's Automapping runs round each stroke.
    pub automaps: bool,
    /// Whether a selection of terrain takes painted tiles and entities along.
    pub takes_everything: bool,
    /// Where the last stroke ended.
    pub last_painted: Option<Cell>,
    /// The tileset that the palette shows.
    pub tileset: Option<TilesetId>,
    /// The tiles that selecting a tile layer puts back on the brush.
    last_tiles: Option<Arc<Stamp>>,
    /// A large stamp is slow to check, so it is checked again only when these counts change.
    stamp_checked_against: Option<DefinitionCounts>,
}

impl BrushSettings {
    pub fn new(project: &Project) -> Self {
        Self {
            tool: Tool::Pan,
            ink: Ink::usual(project),
            tip: Brush::default(),
            hollow: false,
            automaps: false,
            takes_everything: true,
            last_painted: None,
            tileset: None,
            last_tiles: None,
            stamp_checked_against: None,
        }
    }

    pub fn set_ink(&mut self, ink: Ink) {
        if let Some(tiles) = ink.tiles() {
            self.last_tiles = Some(tiles.clone());
        }
        self.ink = ink;
        self.stamp_checked_against = None;
    }

    /// Puts tiles on the brush unless it has some: the last that it had, or else the palette's first.
    pub fn take_tiles(&mut self, project: &Project) {
        if self.ink.is_for_selected_layer() {
            return;
        }
        let palette = self.tileset.and_then(|id| project.tileset(id));
        let first_tile = palette.map(|tileset| Arc::new(Stamp::of_paint(first_tile_of(tileset).into())));
        if let Some(stamp) = self.last_tiles.clone().or(first_tile) {
            self.ink = Ink::Stamp(stamp);
            self.stamp_checked_against = None;
        }
    }

    /// Shows another tileset in the palette. A single tile on the brush gives way to that tileset's first.
    pub fn turn_to(&mut self, tileset: &Tileset) {
        self.tileset = Some(tileset.id);
        if self.ink.tiles().is_some_and(|stamp| stamp.size.area() == 1) {
            self.set_ink(Ink::Stamp(Arc::new(Stamp::of_paint(first_tile_of(tileset).into()))));
        }
    }

    /// Clears references to a tileset or an ink that the project no longer has.
    pub fn follow(&mut self, project: &Project) {
        if self.tileset.and_then(|id| project.tileset(id)).is_none() {
            let first = project.tilesets.iter().find(|tileset| tileset.is_paintable());
            self.tileset = first.map(|tileset| tileset.id);
        }
        let counts = Some(DefinitionCounts {
            tilesets: project.tilesets.len(),
            terrains: project.rules.terrains.len(),
        });
        let ink_exists = match &self.ink {
            Ink::Terrain(id) => project.rules.terrain(*id).is_some(),
            Ink::Wang(ink) => ink.wang_set(project).is_some_and(|set| set.colour(ink.colour).is_some()),
            Ink::Stamp(stamp) => self.stamp_checked_against == counts || has_all_of(project, stamp),
            Ink::Entity(kind) => project.kind(*kind).is_some(),
        };
        self.stamp_checked_against = counts;
        if !ink_exists {
            self.ink = Ink::usual(project);
        }
    }
}

fn first_tile_of(tileset: &Tileset) -> Tile {
    match &tileset.images {
        Images::Collection(pictures) => {
            Tile::of_picture(tileset.id, pictures.keys().next().copied().unwrap_or_default())
        }
        Images::Sheet(_) | Images::Picture(_) => Tile::new(tileset.id, Cell::ZERO),
    }
}

/// Whether the project has every tileset and terrain that the stamp uses.
fn has_all_of(project: &Project, stamp: &Stamp) -> bool {
    stamp.all_tiles().all(|tile| project.tileset(tile.tileset).is_some())
        && stamp.all_terrains().all(|code| project.rules.terrain_coded(code).is_some())
}
