//! What to draw for a level: shared by the viewport, the PNG compositor and the exports.

mod compose;
mod flatten;
mod thumbnail;

use std::sync::Arc;

pub use compose::compose;
pub use flatten::{Content, Flat, Object, Plane};
pub use thumbnail::thumbnail;

use crate::grid::{Cell, Grid, Point, Rect, Size};
use crate::id::Id;
use crate::project::{Document, Entity, Form, Layer, ONE_CELL, Project, Style};
use crate::rules::{Extra, Mark, TiledLayer};
use crate::tileset::Tile;

/// A tile that is not on a grid. Like a tile that is, it stands on its bottom-left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    pub tile: Tile,
    /// In the layer's pixels.
    pub foot: [f32; 2],
    /// The size that it is stretched to, in pixels.
    pub stretch: Option<[f32; 2]>,
    /// In degrees, clockwise about its foot.
    pub rotation: f32,
    pub alpha: u8,
}

impl Sprite {
    /// For a box with its top-left at `position`, in cells.
    pub fn in_box(tile: Tile, position: Point, size: Point, cell_size: Size) -> Self {
        let pixels = |[x, y]: Point| {
            [x * f64::from(cell_size.width), y * f64::from(cell_size.height)].map(|it| it as f32)
        };
        let foot = pixels([position[0], position[1] + size[1]]);
        Self { tile, foot, stretch: (size != ONE_CELL).then(|| pixels(size)), rotation: 0.0, alpha: u8::MAX }
    }
}

/// One layer as it is drawn: a grid and then sprites, or a picture.
#[derive(Clone, Copy)]
pub struct LayerView<'a> {
    project: &'a Project,
    pub layer: &'a Layer,
    /// With its groups taken into account.
    pub style: Style,
    pub tiled: &'a TiledLayer,
    pub cell_size: Size,
    /// How far beyond its cell a sprite may show, in pixels.
    reach: i32,
}

/// The level's layers, bottom to top, hidden ones and groups included.
pub fn layers(document: &Document) -> impl DoubleEndedIterator<Item = LayerView<'_>> {
    let (project, level) = (document.project(), document.level());
    let outputs = project.rules.lists.iter().flat_map(|list| &list.rules).flat_map(|rule| &rule.outputs);
    let shift = outputs.map(|output| output.offset.reach() + output.jitter.reach()).max().unwrap_or(0);
    let tile = project
        .tilesets
        .iter()
        .map(|tileset| tileset.tile_size.rect().max.reach() + tileset.offset.reach())
        .max()
        .unwrap_or(0);
    level.layers.iter().map(move |layer| LayerView {
        project,
        layer,
        style: level.style_of(layer),
        tiled: document.tiler().layer(layer.name()).unwrap_or(TiledLayer::blank()),
        cell_size: layer.cell_size.unwrap_or(level.cell_size),
        reach: shift + tile,
    })
}

impl LayerView<'_> {
    pub fn grid(&self) -> &Grid<u16> {
        &self.tiled.cells
    }

    /// That of an image layer, whose top-left is the layer's.
    pub fn picture(&self) -> Option<Tile> {
        if let Form::Image(tileset) = self.layer.form { Some(Tile::new(tileset, Cell::ZERO)) } else { None }
    }

    /// The tile that each value of the grid draws.
    pub fn palette(&self) -> Arc<[Option<Tile>]> {
        self.tiled
            .marks
            .iter()
            .map(|mark| mark.tile(&self.project.rules).filter(|_| !mark.floats()))
            .collect()
    }

    /// The same, with the topmost of a cell's sprites in place of none.
    pub fn topmost_palette(&self) -> Arc<[Option<Tile>]> {
        self.tiled.marks.iter().map(|mark| mark.tile(&self.project.rules)).collect()
    }

    /// The sprites that may show within `pixels` of the layer, in drawing order.
    pub fn sprites(&self, pixels: Rect) -> Vec<Sprite> {
        let cells = self.cell_size.cells_under(pixels.grown(self.reach));
        if self.layer.holds_entities() {
            let derived: Vec<_> = self.derived_entities(cells).collect();
            let mut entities: Vec<_> = self.layer.entities.within(cells).chain(&derived).collect();
            entities.sort_by(|a, b| self.order(a, b));
            return entities.into_iter().filter_map(|entity| self.sprite_of(entity)).collect();
        }
        let extras = self.tiled.extras_in(cells);
        let tiles = if extras.is_empty() { Arc::default() } else { self.topmost_palette() };
        let sprite = |extra: Extra| {
            let foot = self.cell_size.scale(extra.cell + Cell::new(0, 1)) + extra.offset;
            let tile = tiles[usize::from(extra.mark)]?;
            Some(Sprite {
                tile,
                foot: [foot.x as f32, foot.y as f32],
                stretch: None,
                rotation: 0.0,
                alpha: extra.alpha,
            })
        };
        extras.into_iter().filter_map(sprite).collect()
    }

    pub fn sprite_of(&self, entity: &Entity) -> Option<Sprite> {
        let tile = self.project.kind(&entity.kind)?.sprite_of(entity)?;
        let sprite = Sprite::in_box(tile, entity.position, entity.size, self.cell_size);
        let one_cell = entity.sprite.map(|_| self.cell_size.rect().max.point().map(|side| side as f32));
        Some(Sprite { stretch: sprite.stretch.or(one_cell), rotation: entity.rotation as f32, ..sprite })
    }

    /// Stored entities and those that rules place, far to near.
    pub fn entities(&self, cells: Rect) -> Vec<Entity> {
        let stored = self.layer.entities.within(cells).cloned();
        let mut entities: Vec<_> = stored.chain(self.derived_entities(cells)).collect();
        entities.sort_by(|a, b| self.order(a, b));
        entities
    }

    /// Far to near; but a layer from Tiled keeps the order that it came in.
    fn order(&self, a: &Entity, b: &Entity) -> std::cmp::Ordering {
        let depth = |entity: &Entity| {
            if self.layer.foreign.is_some() { 0.0 } else { entity.position[1] + entity.size[1] }
        };
        depth(a).total_cmp(&depth(b))
    }

    /// The entities that rules place. They never block.
    pub fn derived_entities(&self, cells: Rect) -> impl Iterator<Item = Entity> {
        let extras = if self.layer.holds_entities() { self.tiled.extras_in(cells) } else { Vec::new() };
        extras.into_iter().filter_map(|extra| {
            let Mark::Placed { slot: kind, .. } = &self.tiled.marks[usize::from(extra.mark)] else {
                return None;
            };
            let mut entity = Entity::new(Id::named(&format!("{kind} at {}", extra.cell)), kind, extra.cell);
            entity.position[0] += f64::from(extra.offset.x) / f64::from(self.cell_size.width);
            entity.position[1] += f64::from(extra.offset.y) / f64::from(self.cell_size.height);
            entity.fields = self.project.kind(kind).map(|kind| kind.fields.clone()).unwrap_or_default();
            Some(entity)
        })
    }
}

/// Large enough to hold anything on any layer.
pub fn everywhere() -> Rect {
    Rect::of(Cell::ZERO).grown(1 << 28)
}

/// Where the top-left corners of an image layer's pictures of `size` are, for those that touch `area`.
pub fn repeats(layer: &Layer, size: Size, area: Rect) -> impl Iterator<Item = Cell> + use<> {
    let all = size.cells_under(area);
    let range = |repeats: bool, min: i32, max: i32| if repeats { (min, max) } else { (0, 1) };
    let ((left, right), (top, bottom)) =
        (range(layer.repeat[0], all.min.x, all.max.x), range(layer.repeat[1], all.min.y, all.max.y));
    Rect { min: Cell::new(left, top), max: Cell::new(right, bottom) }.cells().map(move |it| size.scale(it))
}
