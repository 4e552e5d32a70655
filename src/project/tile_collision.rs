//! How the tiles of one layer are in the way: as solid cells, as surfaces or by their shapes.

use std::collections::HashMap;
use std::sync::Arc;

use super::layer::Layer;
use super::level::Level;
use super::model::Project;
use super::obstacles::{Obstacle, placed_edges};
use crate::grid::{Bounds, Cell, Extent, Grid, Pixel, PixelBox, PixelOffset, PixelVector, Point, Projection};
use crate::rules::TiledLayer;
use crate::tileset::{Flips, Surface, Tile};

/// Where the cells of a layer lie among the level's pixels.
#[derive(Clone, Copy, Debug)]
pub struct LayerCells {
    offset: PixelOffset,
    projection: Projection,
}

impl LayerCells {
    pub fn of(level: &Level, layer: &Layer) -> Self {
        Self { offset: level.style_of(layer).offset, projection: level.projection_of(layer) }
    }

    pub fn cell_at(self, pixel: Pixel) -> Cell {
        self.projection.cell_at((pixel - self.offset).to_f64())
    }

    /// Whether each cell of the layer is sure to lie on the level's cell of the same column and row.
    pub fn line_up_with(self, level: Projection) -> bool {
        level.lattice.is_orthogonal()
            && self.projection.cell_size == level.cell_size
            && self.offset == PixelOffset::zero()
    }
}

#[derive(Clone, Debug, PartialEq)]
enum TileCollision {
    Solid,
    Fills(Surface),
    /// The edges count in pixels from the bottom-left corner of the cell.
    Shapes(Surface, Vec<Vec<PixelVector>>),
}

impl TileCollision {
    const NONE: Self = Self::Fills(Surface::Plain);

    fn of(project: &Project, level: &Level, layer: &Layer, tile: Tile) -> Self {
        let plain = if layer.solid { Self::Solid } else { Self::NONE };
        let (Some(info), Some(tileset)) = (project.tile_info(tile), project.tileset(tile.tileset)) else {
            return plain;
        };
        let edges = placed_edges(&info.shapes, tile, tileset, level.cell_size_of(layer));
        match info.surface() {
            _ if info.solid => Self::Solid,
            Surface::Ladder => Self::Fills(Surface::Ladder),
            surface @ (Surface::OneWay | Surface::Deadly) if !edges.is_empty() => {
                Self::Shapes(surface, edges)
            }
            _ if !edges.is_empty() => Self::Shapes(Surface::Plain, edges),
            Surface::Plain => plain,
            Surface::SlopeRight => Self::slope(Point::new(1.0, 1.0), tile.flips),
            Surface::SlopeLeft => Self::slope(Point::new(0.0, 1.0), tile.flips),
            surface => Self::Fills(surface),
        }
    }

    /// `corner` is the slope's right angle before the tile is flipped. A slope that hangs from above is solid.
    fn slope(corner: Point, flips: Flips) -> Self {
        match flips.turn_within(corner, Extent::splat(1.0)) {
            corner if corner.y < 0.5 => Self::Solid,
            corner if corner.x < 0.5 => Self::Fills(Surface::SlopeLeft),
            _ => Self::Fills(Surface::SlopeRight),
        }
    }
}

#[derive(Clone, Debug)]
pub struct LayerCollision {
    /// The index of the topmost mark on each cell.
    cells: Grid<u16>,
    by_mark: Arc<[TileCollision]>,
    /// The marks that lie under another tile of a stack, if they are in the way.
    buried: Arc<HashMap<Cell, Vec<u16>>>,
    /// How far any shape reaches from its cell, in pixels.
    reach: f64,
    layer_cells: LayerCells,
}

impl LayerCollision {
    /// Returns `None` if no tile of the layer is in the way.
    pub fn of(project: &Project, level: &Level, layer: &Layer, tiled: &TiledLayer) -> Option<Self> {
        let mut by_mark = Vec::new();
        let mut reach: f64 = 0.0;
        for mark in tiled.marks.iter() {
            let tile = mark.tile(&project.rules);
            let collision =
                tile.map_or(TileCollision::NONE, |tile| TileCollision::of(project, level, layer, tile));
            if let TileCollision::Shapes(_, edges) = &collision {
                reach = edges.iter().flatten().map(|point| point.length()).fold(reach, f64::max);
            }
            by_mark.push(collision);
        }
        if by_mark.iter().all(|collision| *collision == TileCollision::NONE) {
            return None;
        }
        let mut buried: HashMap<_, Vec<_>> = HashMap::new();
        for extra in tiled.extras.iter().flat_map(|(_, extras)| extras) {
            if by_mark[usize::from(extra.mark)] != TileCollision::NONE {
                buried.entry(extra.cell).or_default().push(extra.mark);
            }
        }
        Some(Self {
            cells: tiled.cells.clone(),
            by_mark: by_mark.into(),
            buried: Arc::new(buried),
            reach,
            layer_cells: LayerCells::of(level, layer),
        })
    }

    fn on(&self, cell: Cell) -> impl Iterator<Item = &TileCollision> {
        let buried = self.buried.get(&cell).into_iter().flatten().copied();
        std::iter::once(self.cells.get(cell)).chain(buried).map(|mark| &self.by_mark[usize::from(mark)])
    }

    pub fn covers(&self, pixel: Pixel) -> bool {
        self.on(self.layer_cells.cell_at(pixel)).any(|collision| matches!(collision, TileCollision::Solid))
    }

    pub fn surface_at(&self, pixel: Pixel) -> Surface {
        let mut surfaces = self.on(self.layer_cells.cell_at(pixel)).filter_map(|collision| match collision {
            &TileCollision::Fills(surface) if surface != Surface::Plain => Some(surface),
            _ => None,
        });
        surfaces.next().unwrap_or_default()
    }

    /// Whether [`Self::lay_over_row`] can stand in for asking about each cell.
    pub fn can_be_read_by_rows(&self, level: Projection) -> bool {
        self.buried.is_empty() && self.layer_cells.line_up_with(level)
    }

    /// Adds the layer's solid tiles and surfaces to a row, in which `None` is a cell that is not ground.
    pub fn lay_over_row(&self, y: i32, row: &mut [Option<Surface>]) {
        let mut marks = vec![0; row.len()];
        self.cells.copy_row(Cell::new(0, y), &mut marks);
        for (cell, mark) in row.iter_mut().zip(marks) {
            match self.by_mark[usize::from(mark)] {
                TileCollision::Solid => *cell = None,
                TileCollision::Fills(surface) if surface != Surface::Plain => *cell = cell.and(Some(surface)),
                _ => {}
            }
        }
    }

    pub fn has_solid_tiles(&self) -> bool {
        self.by_mark.contains(&TileCollision::Solid)
    }

    pub fn has_deadly_tiles(&self) -> bool {
        self.by_mark.contains(&TileCollision::Fills(Surface::Deadly))
    }

    pub fn has_shapes(&self) -> bool {
        self.reach > 0.0
    }

    /// `level` is the projection of the level, whose ground this is.
    pub fn add_obstacles_in(&self, ground: Bounds, level: Projection, obstacles: &mut Vec<Obstacle>) {
        if !self.has_shapes() {
            return;
        }
        let LayerCells { offset, projection } = self.layer_cells;
        let Bounds { min, max } = ground;
        let corners = [min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)];
        let pixels = PixelBox::from_points(corners.map(|corner| level.ground_to_pixels(corner)));
        let pixels = pixels.translate(-offset.to_f64()).inflate(self.reach, self.reach);
        for cell in projection.cells_in_view(pixels, self.cells.size().rect()) {
            let foot = (projection.foot_of(cell) + offset).to_f64();
            for collision in self.on(cell) {
                let TileCollision::Shapes(surface, edges) = collision else { continue };
                for edge in edges {
                    let edge =
                        edge.iter().map(|&point| level.to_ground(level.to_cells(foot + point))).collect();
                    obstacles.push(Obstacle { edge, surface: *surface });
                }
            }
        }
    }
}
