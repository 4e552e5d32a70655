//! One layer as it is drawn: a grid of tiles with sprites over it, or a picture.

use std::sync::Arc;

use super::sprite::Sprite;
use crate::grid::{
    Cell, CellSize, Grid, Outline, Pixel, PixelRect, PixelSize, PixelUnit, Projection, Reach, Rect,
};
use crate::id::EntityId;
use crate::project::{Entity, Layer, Level, Project, Style, TiledLevel};
use crate::rules::{Extra, Mark, TiledLayer};
use crate::tileset::{RenderSize, Tile, Tileset};

#[derive(Clone, Copy)]
pub struct LayerView<'a> {
    project: &'a Project,
    pub level: &'a Level,
    pub layer: &'a Layer,
    /// The layer's style, with its groups taken into account.
    pub style: Style,
    pub tiled: &'a TiledLayer,
    pub projection: Projection,
    /// How far beyond its cell a sprite may show, in pixels.
    sprite_reach: i32,
    /// Few projects have such a tileset, which saves looking for each sprite's.
    has_grid_sized_tiles: bool,
}

/// The level's layers from the bottom to the top, hidden ones and groups included.
pub fn layers(tiled: &TiledLevel) -> impl DoubleEndedIterator<Item = LayerView<'_>> {
    let project = tiled.project();
    let level = tiled.level();
    let sprite_reach = sprite_reach(project);
    let has_grid_sized_tiles = project.tilesets.iter().any(is_grid_sized);
    level.layers.iter().map(move |layer| LayerView {
        project,
        level,
        layer,
        style: level.style_of(layer),
        tiled: tiled.tiler().layer(&layer.name).unwrap_or(TiledLayer::blank()),
        projection: level.projection_of(layer),
        sprite_reach,
        has_grid_sized_tiles,
    })
}

fn is_grid_sized(tileset: &Tileset) -> bool {
    tileset.render_size == RenderSize::Grid
}

fn sprite_reach(project: &Project) -> i32 {
    let outputs = project.rules.rules().flat_map(|rule| &rule.outputs);
    let shifts = outputs.map(|output| output.offset.reach() + output.jitter.reach());
    let tiles = project.tilesets.iter().map(|tileset| tileset.longest_tile_side() + tileset.offset.reach());
    shifts.max().unwrap_or(0) + tiles.max().unwrap_or(0)
}

impl LayerView<'_> {
    /// Indices into [`Self::palette`].
    pub fn grid(&self) -> &Grid<u16> {
        &self.tiled.cells
    }

    /// The picture of an image layer. Its top-left corner is the layer's.
    pub fn picture(&self) -> Option<Tile> {
        let tileset = self.layer.image()?.picture?;
        Some(Tile::new(tileset, Cell::ZERO))
    }

    /// The tile that each value of the grid draws. There is none where a sprite draws it.
    pub fn palette(&self) -> Arc<[Option<Tile>]> {
        let drawn = |mark: &Mark| if mark.floats() { None } else { mark.tile(&self.project.rules) };
        self.tiled.marks.iter().map(drawn).collect()
    }

    /// Like [`Self::palette`], but a cell with sprites has the tile of the topmost.
    pub fn topmost_palette(&self) -> Arc<[Option<Tile>]> {
        self.tiled.marks.iter().map(|mark| mark.tile(&self.project.rules)).collect()
    }

    /// The sprites that may show within `pixels` of the layer, in drawing order.
    pub fn sprites(&self, pixels: PixelRect) -> Vec<Sprite> {
        let reached = pixels.inflate(self.sprite_reach, self.sprite_reach);
        self.sprites_on(self.projection.cells_under(reached))
    }

    /// The sprites that belong to `cells`, in drawing order.
    pub fn sprites_on(&self, cells: Rect) -> Vec<Sprite> {
        if self.layer.holds_entities() {
            return self.entity_sprites(cells);
        }
        let mut sprites = Vec::new();
        self.visit_tile_sprites(cells, |sprite| sprites.push(sprite));
        sprites
    }

    fn entity_sprites(&self, cells: Rect) -> Vec<Sprite> {
        let derived: Vec<_> = self.derived_entities(cells).collect();
        let mut entities: Vec<_> = self.layer.entities().within(cells).chain(&derived).collect();
        self.project.sort_for_drawing(self.layer, self.projection, &mut entities);
        entities.into_iter().filter_map(|entity| self.sprite_of(entity)).collect()
    }

    /// Like [`Self::sprites_on`] for a layer of tiles, which may have millions.
    pub fn visit_tile_sprites(&self, cells: Rect, mut visit: impl FnMut(Sprite)) {
        let mut extras = self.tiled.each_extra_in(cells).peekable();
        if extras.peek().is_none() {
            return;
        }
        let tiles = self.topmost_palette();
        let visit_extra = |extra: Extra| {
            if let Some(tile) = tiles[usize::from(extra.mark)] {
                visit(self.extra_sprite(tile, &extra));
            }
        };
        let lattice = self.projection.lattice;
        if lattice.is_orthogonal() {
            return extras.for_each(visit_extra);
        }
        // Tiles stand behind each other on such a grid, whichever rules placed them.
        let mut extras: Vec<_> = extras.collect();
        extras.sort_by_key(|extra| lattice.place_of(extra.cell));
        extras.into_iter().for_each(visit_extra);
    }

    /// Whether a layer of tiles has any that is stacked, shifted or faded.
    pub fn has_tile_sprites(&self) -> bool {
        let mut extras = self.tiled.extras.iter().flat_map(|(_, extras)| extras);
        extras.any(|extra| self.tiled.marks[usize::from(extra.mark)].tile(&self.project.rules).is_some())
    }

    /// A stacked, shifted or faded tile as it shows. `tile` is that of the extra's mark.
    pub fn extra_sprite(&self, tile: Tile, extra: &Extra) -> Sprite {
        let foot = self.projection.foot_of(extra.cell) + extra.offset;
        Sprite { alpha: extra.alpha, ..self.tile_sprite(tile, foot) }
    }

    /// A tile as it would show on a cell whose bottom-left corner is `foot`.
    pub fn tile_sprite(&self, tile: Tile, foot: Pixel) -> Sprite {
        let fills_cell =
            self.has_grid_sized_tiles && self.project.tileset(tile.tileset).is_some_and(is_grid_sized);
        let stretch =
            fills_cell.then(|| tile.flips.turn_pixel_size(self.projection.cell_size).to_f32().to_array());
        Sprite { stretch, ..Sprite::standing_on(foot, tile) }
    }

    pub fn sprite_of(&self, entity: &Entity) -> Option<Sprite> {
        let tile = self.project.kind(entity.kind)?.sprite_of(entity)?;
        let keeps_size = !self.projection.lattice.is_orthogonal() && entity.sprite.own().is_none();
        let own_size = keeps_size.then(|| self.project.tileset(tile.tileset)?.size_of_tile(tile)).flatten();
        let mut sprite = Sprite::on_grid(tile, entity.position, entity.size, own_size, self.projection);
        sprite.rotation = entity.rotation as f32;
        sprite.alpha = (entity.opacity * 255.0).round() as u8;
        // An entity's own tile is stretched even to a box of one cell.
        if sprite.stretch.is_none() && entity.sprite.own().is_some() {
            sprite.stretch = Some(self.projection.cell_size.to_f32().to_array());
        }
        Some(sprite)
    }

    pub fn outline_of(&self, entity: &Entity) -> Outline<PixelUnit> {
        self.project.pose(entity, self.projection).pixel_outline()
    }

    /// The stored entities and those that rules place, in drawing order.
    pub fn entities(&self, cells: Rect) -> Vec<Entity> {
        let stored = self.layer.entities().within(cells).cloned();
        let mut entities: Vec<_> = stored.chain(self.derived_entities(cells)).collect();
        self.project.sort_for_drawing(self.layer, self.projection, &mut entities);
        entities
    }

    /// The entities that rules place. They never block.
    pub fn derived_entities(&self, cells: Rect) -> impl Iterator<Item = Entity> {
        let extras = if self.layer.holds_entities() { self.tiled.extras_in(cells) } else { Vec::new() };
        extras.into_iter().filter_map(|extra| self.derived_entity(&extra))
    }

    fn derived_entity(&self, extra: &Extra) -> Option<Entity> {
        let Mark::Placed { slot, .. } = self.tiled.marks[usize::from(extra.mark)] else { return None };
        let name = self.project.rules.slots.name_of(slot);
        let id = EntityId::named(&format!("{name} at {}", extra.cell));
        let mut entity = Entity::new(id, self.project.kind_of_slot(slot), extra.cell);
        entity = self.project.pose(&entity, self.projection).moved(extra.offset.to_f64());
        if let Some(kind) = self.project.kind(entity.kind) {
            entity.fields = kind.fields.defaults();
        }
        Some(entity)
    }
}

/// Enough cells to hold anything on any layer.
pub fn everywhere() -> Rect {
    Rect::of(Cell::ZERO).grown(1 << 28)
}

/// The top-left corners at which an image layer draws its picture of `size`, to cover `area`.
pub fn repeats(layer: &Layer, size: PixelSize, area: PixelRect) -> impl Iterator<Item = Pixel> + use<> {
    let [repeats_across, repeats_down] = layer.image().map_or([false; 2], |image| image.repeat);
    let mut copies = size.cells_under(area);
    if !repeats_across {
        copies.min.x = 0;
        copies.max.x = 1;
    }
    if !repeats_down {
        copies.min.y = 0;
        copies.max.y = 1;
    }
    copies.cells().map(move |copy| size.corner_of(copy))
}
