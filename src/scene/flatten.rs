//! A level as plain planes, with one tile a cell and one opacity a plane: the most that map formats hold.

use std::sync::Arc;

use super::{LayerView, Sprite, everywhere};
use crate::grid::{Cell, Grid, Outline, Rect, Size};
use crate::names::unused;
use crate::project::{Document, Entity, Form, Layer, ONE_CELL, Style};
use crate::tileset::{Sheets, Tile};

#[derive(Clone, Debug)]
pub struct Object {
    pub tile: Option<Tile>,
    /// The bottom-left corner, in pixels.
    pub foot: Cell,
    /// The size that its tile is stretched to.
    pub stretch: Option<Size>,
    /// In degrees, clockwise.
    pub rotation: f64,
    pub entity: Option<Entity>,
    /// The entity's, in pixels.
    pub outline: Option<Outline>,
}

impl Object {
    fn of(entity: Entity, view: &LayerView<'_>) -> Self {
        let cell = view.cell_size.rect().max.point();
        let outline = entity.outline().mapped(|point| [point[0] * cell[0], point[1] * cell[1]]);
        Self {
            tile: view.sprite_of(&entity).map(|sprite| sprite.tile),
            foot: [outline.position[0], outline.end()[1]].map(|at| at.round() as i32).into(),
            rotation: entity.rotation,
            stretch: (entity.size != ONE_CELL || entity.sprite.is_some())
                .then(|| outline.size.map(|side| (side.round() as i32).max(1)).into()),
            entity: Some(entity),
            outline: Some(outline),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Content {
    Tiles {
        grid: Grid<u16>,
        palette: Arc<[Option<Tile>]>,
    },
    /// In drawing order.
    Objects(Vec<Object>),
    /// With its top-left at the plane's.
    Picture(Tile),
    /// Its members are the planes before it whose layers name it as their parent.
    Group,
}

#[derive(Clone, Debug)]
pub struct Plane {
    pub name: String,
    /// The one that it is made from, perhaps with others.
    pub layer: Layer,
    /// Within its group.
    pub own_style: Style,
    /// With its groups taken into account.
    pub style: Style,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub struct Flat {
    /// In cells, overhang included.
    pub size: Size,
    pub cell_size: Size,
    /// Bottom to top.
    pub planes: Vec<Plane>,
    /// The pixels of the picture: the map, as much round it as any plane is shifted, and its image layers.
    pub canvas: Rect,
}

impl Flat {
    pub fn of(document: &Document, sheets: &Sheets) -> Self {
        let level = document.level();
        let size = level.layer_size(level.layers.iter().any(|layer| layer.spec.overhang), None);
        let map = Rect { min: Cell::ZERO, max: level.cell_size.scale(size.rect().max) };
        let mut flat = Self { size, cell_size: level.cell_size, planes: Vec::new(), canvas: map };
        for view in super::layers(document) {
            if view.layer.form != Form::Group {
                flat.canvas = flat.canvas.union(extent(&view, map, sheets));
            }
            for (index, (alpha, content)) in flat.split(&view, sheets).into_iter().enumerate() {
                let (layer, planes) = (view.layer, &flat.planes);
                let taken =
                    |name: &str| level.layer_named(name).is_some() || planes.iter().any(|it| it.name == name);
                let faded =
                    |style: Style| Style { opacity: style.opacity * (f64::from(alpha) / 255.0), ..style };
                flat.planes.push(Plane {
                    name: if index == 0 { layer.name().into() } else { unused(layer.name(), taken) },
                    layer: layer.clone(),
                    own_style: faded(layer.style()),
                    style: faded(view.style),
                    content,
                });
            }
        }
        flat
    }

    /// Each tile that is used, perhaps more than once.
    pub fn tiles(&self) -> Vec<Tile> {
        let mut tiles = Vec::new();
        for plane in &self.planes {
            match &plane.content {
                Content::Tiles { grid, palette } => {
                    let mut used = vec![false; palette.len()];
                    grid.chunks()
                        .iter()
                        .flat_map(|chunk| chunk.1)
                        .for_each(|&index| used[usize::from(index)] = true);
                    tiles.extend(palette.iter().zip(used).filter_map(|(tile, used)| tile.filter(|_| used)));
                }
                Content::Objects(objects) => tiles.extend(objects.iter().filter_map(|object| object.tile)),
                Content::Picture(tile) => {
                    tiles.extend(Some(*tile).filter(|tile| tile.tileset != plane.layer.id))
                }
                Content::Group => {}
            }
        }
        tiles
    }

    fn split(&self, view: &LayerView<'_>, sheets: &Sheets) -> Vec<(u8, Content)> {
        if view.layer.form != Form::Cells {
            return vec![(u8::MAX, view.picture().map_or(Content::Group, Content::Picture))];
        }
        if view.layer.holds_entities() {
            let objects = view.entities(everywhere()).into_iter().map(|entity| Object::of(entity, view));
            return vec![(u8::MAX, Content::Objects(objects.collect()))];
        }
        let palette = view.palette();
        let mut stack = Stack::new(self);
        let mut sprites = view.sprites(everywhere());
        if view.cell_size != self.cell_size || !view.grid().size().fits_in(self.size) {
            let on_grid = view.grid().size().rect().cells().filter_map(|cell| {
                let tile = palette[usize::from(view.grid().get(cell))]?;
                Some(Sprite::in_box(tile, cell.point(), ONE_CELL, view.cell_size))
            });
            sprites.splice(0..0, on_grid.collect::<Vec<_>>());
        } else if sprites.is_empty() {
            return vec![(u8::MAX, Content::Tiles { grid: view.grid().clone(), palette })];
        } else {
            for (cell, index) in view.grid().filled() {
                if let Some(tile) = palette[usize::from(index)] {
                    stack.put_tile(0, cell, tile);
                    stack.heights.set(cell, 1);
                }
            }
        }
        sprites.iter().for_each(|sprite| stack.add(sprite, sheets));
        stack.finish()
    }
}

/// What a layer adds to the picture of a map, as Tiled reckons it.
fn extent(view: &LayerView<'_>, map: Rect, sheets: &Sheets) -> Rect {
    let mut picture =
        view.picture().and_then(|tile| sheets.locate(tile)).map_or(map, |it| it.1.size().rect());
    let [across, down] = view.layer.repeat;
    picture.max = Cell::new(if across { 0 } else { picture.max.x }, if down { 0 } else { picture.max.y });
    // A fraction of a pixel in an imported offset takes a whole one.
    let exact = |key: &str, own: i32| {
        let kept = view.layer.foreign.as_ref().and_then(|it| it.get(key)?.as_f64());
        kept.filter(|it| it.round() == f64::from(own))
            .map_or(0, |it| (it.abs().ceil().copysign(it)) as i32 - own)
    };
    let own = view.layer.spec.offset;
    picture.union(map).moved(view.style.offset + Cell::new(exact("offsetx", own.x), exact("offsety", own.y)))
}

enum Storey {
    Tiles(Grid<u16>),
    Objects(Vec<Object>),
}

/// Deals sprites onto as few planes as keep them above all that they overlap.
struct Stack {
    cell_size: Size,
    storeys: Vec<(u8, Storey)>,
    /// For each cell, how many storeys up the last thing drawn over it is.
    heights: Grid<u16>,
    palette: indexmap::IndexSet<Option<Tile>>,
}

impl Stack {
    fn new(flat: &Flat) -> Self {
        let storeys = vec![(u8::MAX, Storey::Tiles(Grid::new(flat.size)))];
        Self { cell_size: flat.cell_size, storeys, heights: Grid::new(flat.size), palette: [None].into() }
    }

    fn add(&mut self, sprite: &Sprite, sheets: &Sheets) {
        let foot = Cell::from(sprite.foot.map(|at| at as i32));
        let size = sheets.get(sprite.tile.tileset).map_or(self.cell_size, |sheet| sheet.tileset.tile_size);
        let size = sprite.tile.flips.turn_size(size);
        let cells = self.cell_size.cells_under(Rect::at(foot - Cell::new(0, size.height), size));
        let cell = Cell::new(cells.min.x, cells.max.y - 1);
        let on_grid =
            self.cell_size.scale(cell + Cell::new(0, 1)) == foot && self.heights.size().rect().contains(cell);
        // What lies beyond the map counts as on its edge.
        let area = self.heights.size().rect();
        let cells = Rect::spanning(area.nearest(cells.min), area.nearest(cells.max - Cell::new(1, 1)));
        let height = cells.cells().map(|cell| usize::from(self.heights.get(cell))).max().unwrap_or(0);
        // Objects are ordered within their plane, so they can share it with what they cover.
        let lowest = if on_grid { height } else { height.saturating_sub(1) };
        let fits = |(alpha, storey): &(u8, Storey)| {
            *alpha == sprite.alpha && matches!(storey, Storey::Tiles(_)) == on_grid
        };
        let index =
            (lowest..self.storeys.len()).find(|&index| fits(&self.storeys[index])).unwrap_or_else(|| {
                let storey = if on_grid {
                    Storey::Tiles(Grid::new(self.heights.size()))
                } else {
                    Storey::Objects(Vec::new())
                };
                self.storeys.push((sprite.alpha, storey));
                self.storeys.len() - 1
            });
        match &mut self.storeys[index].1 {
            Storey::Tiles(_) => self.put_tile(index, cell, sprite.tile),
            Storey::Objects(objects) => objects.push(Object {
                tile: Some(sprite.tile),
                foot,
                stretch: None,
                rotation: 0.0,
                entity: None,
                outline: None,
            }),
        }
        cells.cells().for_each(|cell| self.heights.set(cell, index as u16 + 1));
    }

    fn put_tile(&mut self, storey: usize, cell: Cell, tile: Tile) {
        let index = self.palette.insert_full(Some(tile)).0;
        if let Storey::Tiles(grid) = &mut self.storeys[storey].1 {
            grid.set(cell, index as u16);
        }
    }

    fn finish(self) -> Vec<(u8, Content)> {
        let palette: Arc<[_]> = self.palette.into_iter().collect();
        let content = |storey| match storey {
            Storey::Tiles(grid) => Content::Tiles { grid, palette: palette.clone() },
            Storey::Objects(objects) => Content::Objects(objects),
        };
        self.storeys.into_iter().map(|(alpha, storey)| (alpha, content(storey))).collect()
    }
}
