//! A level as plain planes, with one tile a cell and one opacity a plane: the most that map formats hold.

use rayon::prelude::*;

use super::layer_view::{LayerView, everywhere, layers};
use super::plane::{Content, Object, Plane};
use super::plane_stack::{Part, PlaneStack};
use crate::grid::{Grid, PixelOffset, PixelRect, PixelSize, Projection, Size};
use crate::names::unused;
use crate::project::{Layer, LayerContent, LayerGrid, Level, RenderOrder, Style, TiledLevel};
use crate::tileset::{Sheets, Tile};

#[derive(Clone, Debug)]
pub struct Flat {
    /// The columns and rows of the planes of tiles.
    pub size: Size,
    pub projection: Projection,
    pub render_order: RenderOrder,
    /// From the bottom plane to the top one.
    pub planes: Vec<Plane>,
    /// The pixels of the picture: the map, as much round it as any plane is shifted, and its image layers.
    /// A layer that overhangs is shifted only to cover the map, and adds none. A level that has an exact size is cut to that.
    pub canvas: PixelRect,
}

impl Flat {
    /// The planes have the level's size. The further row and column of a layer that overhangs are objects above it.
    pub fn of(tiled: &TiledLevel, sheets: &Sheets) -> Self {
        Self::of_size(tiled, sheets, tiled.level().size)
    }

    /// For a format whose layers need not have the level's size. They are large enough to hold any overhang.
    pub fn with_overhang(tiled: &TiledLevel, sheets: &Sheets) -> Self {
        let level = tiled.level();
        let overhang = level.layers.iter().any(Layer::overhangs);
        Self::of_size(tiled, sheets, level.size_of_grid(&LayerGrid { overhang, ..LayerGrid::default() }))
    }

    fn of_size(tiled: &TiledLevel, sheets: &Sheets, size: Size) -> Self {
        let level = tiled.level();
        let map = level.pixels();
        let mut flat = Self {
            size,
            projection: level.projection(),
            render_order: level.render_order,
            planes: Vec::new(),
            canvas: map,
        };
        for view in layers(tiled) {
            if !view.layer.is_group() && !view.layer.overhangs() {
                flat.canvas = flat.canvas.union(&canvas_of_layer(&view, map.size(), sheets));
            }
            flat.add_planes(level, &view, sheets);
        }
        flat.canvas = level.stated_pixels().unwrap_or(flat.canvas);
        flat
    }

    /// Each tile that is used, perhaps more than once.
    pub fn tiles(&self) -> Vec<Tile> {
        let tiles_of = |plane: &Plane| match &plane.content {
            Content::Tiles { grid, palette } => tiles_in_use(grid, palette).collect(),
            Content::Objects(objects) => objects.iter().filter_map(|object| object.tile).collect(),
            Content::Picture(picture) => picture.iter().copied().collect(),
            Content::Group => Vec::new(),
        };
        self.planes.par_iter().flat_map_iter(tiles_of).collect()
    }

    fn add_planes(&mut self, level: &Level, view: &LayerView<'_>, sheets: &Sheets) {
        let layer = view.layer;
        for (index, Part { alpha, content }) in self.split(view, sheets).into_iter().enumerate() {
            let name = if index == 0 { layer.name.clone() } else { self.unused_name(level, &layer.name) };
            self.planes.push(Plane {
                name,
                layer: layer.clone(),
                own_style: faded(layer.style, alpha),
                style: faded(view.style, alpha),
                content,
            });
        }
    }

    fn unused_name(&self, level: &Level, wanted: &str) -> String {
        unused(wanted, |name| {
            level.layer_named(name).is_some() || self.planes.iter().any(|plane| plane.name == name)
        })
    }

    fn split(&self, view: &LayerView<'_>, sheets: &Sheets) -> Vec<Part> {
        let content = match view.layer.content {
            LayerContent::Tiles(_) => return self.split_tiles(view, sheets),
            LayerContent::Entities(_) => {
                let entities = view.entities(everywhere()).into_iter();
                Content::Objects(entities.map(|entity| Object::of_entity(entity, view)).collect())
            }
            LayerContent::Image(_) => Content::Picture(view.picture()),
            LayerContent::Group => Content::Group,
        };
        vec![Part::opaque(content)]
    }

    fn split_tiles(&self, view: &LayerView<'_>, sheets: &Sheets) -> Vec<Part> {
        let grid = view.grid();
        let palette = view.palette();
        let is_on_map_grid =
            view.projection.cell_size == self.projection.cell_size && grid.size().fits_in(self.size);
        if is_on_map_grid && !view.has_tile_sprites() {
            return vec![Part::opaque(Content::Tiles { grid: grid.clone(), palette })];
        }
        let mut stack = PlaneStack::new(self.size, self.projection);
        if is_on_map_grid
            || (view.projection.cell_size == self.projection.cell_size && view.layer.overhangs())
        {
            for (cell, tile) in stack.add_grid(grid, &palette) {
                stack.add_sprite(&view.tile_sprite(tile, view.projection.foot_of(cell)), sheets);
            }
        } else {
            for cell in self.render_order.cells_of(grid.size().rect()) {
                if let Some(tile) = palette[usize::from(grid.get(cell))] {
                    stack.add_sprite(&view.tile_sprite(tile, view.projection.foot_of(cell)), sheets);
                }
            }
        }
        view.visit_tile_sprites(everywhere(), |sprite| stack.add_sprite(&sprite, sheets));
        stack.finish()
    }
}

fn faded(style: Style, alpha: u8) -> Style {
    Style { opacity: style.opacity * (f64::from(alpha) / 255.0), ..style }
}

fn tiles_in_use(grid: &Grid<u16>, palette: &[Option<Tile>]) -> impl Iterator<Item = Tile> {
    let mut is_used = vec![false; palette.len()];
    for index in grid.values_in_use() {
        is_used[usize::from(index)] = true;
    }
    palette.iter().zip(is_used).filter_map(|(&tile, is_used)| if is_used { tile } else { None })
}

/// The pixels that a layer adds to the picture of a map, as Tiled reckons them.
fn canvas_of_layer(view: &LayerView<'_>, map: PixelSize, sheets: &Sheets) -> PixelRect {
    let mut size = map;
    if let Some(image) = view.layer.image()
        && let Some((sheet, picture)) = view.picture().and_then(|tile| sheets.locate(tile))
        && sheet.problem.is_none()
    {
        let [repeats_across, repeats_down] = image.repeat;
        if !repeats_across {
            size.width = size.width.max(picture.width());
        }
        if !repeats_down {
            size.height = size.height.max(picture.height());
        }
    }
    PixelRect::from_size(size).translate(view.style.offset + rounding_outwards(view.layer))
}

/// Tiled gives a whole pixel to a fraction in an imported offset. This is what that adds to the rounded offset.
fn rounding_outwards(layer: &Layer) -> PixelOffset {
    let Some(exact) = layer.exact_offset else { return PixelOffset::zero() };
    let rounded = layer.style.offset;
    PixelOffset::new(step_outwards(exact.x, rounded.x), step_outwards(exact.y, rounded.y))
}

fn step_outwards(exact: f64, rounded: i32) -> i32 {
    let is_unchanged = exact.round() == f64::from(rounded);
    if is_unchanged { exact.abs().ceil().copysign(exact) as i32 - rounded } else { 0 }
}
