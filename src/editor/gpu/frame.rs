//! One frame of the map as a list of draws. Everything in it is a cheap clone.

use std::sync::Arc;

use eframe::egui::{self, Color32, Pos2, Rect, Ui, vec2};

use crate::editor::art::{rect_to_egui, size_to_vec};
use crate::editor::viewport::Lens;
use crate::grid::{self, Cell, Grid, Size};
use crate::id::Id;
use crate::play::Figure;
use crate::project::Document;
use crate::scene::{self, LayerView, Sprite};
use crate::tileset::{Sheet, Sheets, Tile};

/// A cell narrower than this, in pixels of the screen, is drawn in its tile's mean colour, and sprites not at all.
const SMALLEST_DETAILED_CELL: f32 = 2.5;
/// The most cells that an oversize tile is drawn beyond its own; each costs every fragment a look-up.
const MAX_OVERHANG: i32 = 15;

/// As `Instance` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Instance {
    clip: [f32; 4],
    area: [f32; 4],
    sizes: [i32; 4],
    details: [i32; 4],
    view: [f32; 2],
}

/// Cells in flat colours, by their value.
#[derive(Clone)]
pub struct Tint {
    pub grid: Grid<u8>,
    pub colours: Vec<Color32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum GridKey {
    Layer(Id),
    Tint(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Draw {
    Tiles { grid: GridKey, sheet: Id },
    Means { grid: GridKey },
    Sprites { sheet: Id },
}

pub struct TileGrid {
    pub layer: Id,
    pub cells: Grid<u16>,
    pub palette: Arc<[Option<Tile>]>,
}

pub struct Frame {
    lens: Lens,
    pub sheets: Sheets,
    pub grids: Vec<TileGrid>,
    pub tints: Vec<Tint>,
    pub instances: Vec<Instance>,
    /// Each with the number of instances that it takes.
    pub draws: Vec<(Draw, u32)>,
}

impl Frame {
    /// In Play, `figures` stand in for the level's entities.
    pub fn of(document: &Document, sheets: &Sheets, lens: Lens, figures: Option<&[Figure]>) -> Self {
        let mut frame = Self {
            lens,
            sheets: sheets.clone(),
            grids: Vec::new(),
            tints: Vec::new(),
            instances: Vec::new(),
            draws: Vec::new(),
        };
        for view in scene::layers(document).filter(|view| view.layer.visible) {
            let lens = lens.shifted(view.layer.spec.offset);
            let detailed =
                view.cell_size.width as f32 * lens.zoom * lens.pixels_per_point >= SMALLEST_DETAILED_CELL;
            if !view.layer.holds_entities() {
                frame.add_grid(&view, sheets, lens, detailed);
            }
            let sprites = match figures.filter(|_| view.layer.holds_entities()) {
                _ if !detailed => Vec::new(),
                Some(figures) => {
                    let own = figures.iter().filter(|figure| figure.layer == view.layer.id);
                    own.map(|figure| Sprite::in_cell(figure.tile, figure.position, view.cell_size)).collect()
                }
                None => view.sprites(lens.visible()),
            };
            sprites.iter().for_each(|sprite| frame.add_sprite(sprite, lens, view.layer.spec.opacity as f32));
        }
        frame
    }

    pub fn tint(&mut self, tint: Tint, cell_size: Size) {
        let area = grid::Rect { min: Cell::ZERO, max: cell_size.scale(tint.grid.size().rect().max) };
        let sizes = [cell_size.width, cell_size.height, 0, 0];
        self.add_quad(
            Draw::Means { grid: GridKey::Tint(self.tints.len()) },
            self.lens,
            area,
            sizes,
            [0; 4],
            1.0,
        );
        self.tints.push(tint);
    }

    pub fn show(self, ui: &Ui) {
        ui.painter().add(eframe::egui_wgpu::Callback::new_paint_callback(self.lens.screen, self));
    }

    fn add_grid(&mut self, view: &LayerView<'_>, sheets: &Sheets, lens: Lens, detailed: bool) {
        let (grid, cell, opacity) =
            (GridKey::Layer(view.layer.id), view.cell_size, view.layer.spec.opacity as f32);
        let area = grid::Rect { min: Cell::ZERO, max: cell.scale(view.grid().size().rect().max) };
        // From afar, the topmost tile of a stack stands for all of it.
        let palette = if detailed { view.palette() } else { view.topmost_palette() };
        if !detailed {
            self.add_quad(Draw::Means { grid }, lens, area, [cell.width, cell.height, 0, 0], [0; 4], opacity);
        }
        for (Sheet { tileset, .. }, number) in sheets.iter().zip(1..).filter(|_| detailed) {
            let own = palette.iter().flatten().filter(|tile| tile.tileset == tileset.id);
            if let Some(largest) = own.map(|tile| tile.flips.turn_size(tileset.tile_size)).reduce(Size::max) {
                let overhang = |tile: i32, cell: i32| ((tile - 1) / cell).min(MAX_OVERHANG);
                let details =
                    [number, overhang(largest.width, cell.width), overhang(largest.height, cell.height), 0];
                let sizes = [cell.width, cell.height, tileset.tile_size.width, tileset.tile_size.height];
                self.add_quad(Draw::Tiles { grid, sheet: tileset.id }, lens, area, sizes, details, opacity);
            }
        }
        self.grids.push(TileGrid { layer: view.layer.id, cells: view.grid().clone(), palette });
    }

    fn add_quad(
        &mut self,
        draw: Draw,
        lens: Lens,
        area: grid::Rect,
        sizes: [i32; 4],
        details: [i32; 4],
        opacity: f32,
    ) {
        let on_screen = lens.to_screen(rect_to_egui(area)).intersect(lens.screen);
        self.add(draw, on_screen, lens.to_level(on_screen), sizes, details, opacity);
    }

    fn add_sprite(&mut self, sprite: &Sprite, lens: Lens, opacity: f32) {
        let Some((_, source)) = self.sheets.locate(sprite.tile) else { return };
        let size = size_to_vec(sprite.tile.flips.turn_size(source.size()));
        let on_screen =
            lens.to_screen(Rect::from_min_size(Pos2::from(sprite.foot) - vec2(0.0, size.y), size));
        let sizes = [source.min.x, source.min.y, source.size().width, source.size().height];
        let (draw, flips) = (Draw::Sprites { sheet: sprite.tile.tileset }, sprite.tile.flips.bits().into());
        let opacity = opacity * f32::from(sprite.alpha) / 255.0;
        self.add(draw, on_screen, Rect::from_min_size(Pos2::ZERO, size), sizes, [flips, 0, 0, 0], opacity);
    }

    fn add(
        &mut self,
        draw: Draw,
        on_screen: Rect,
        area: Rect,
        sizes: [i32; 4],
        details: [i32; 4],
        opacity: f32,
    ) {
        let Lens { screen, zoom, pixels_per_point, .. } = self.lens;
        if !on_screen.intersect(screen).is_positive() {
            return;
        }
        let x = |x| egui::remap(x, screen.x_range(), -1.0..=1.0);
        let y = |y| egui::remap(y, screen.y_range(), 1.0..=-1.0);
        self.instances.push(Instance {
            clip: [x(on_screen.min.x), y(on_screen.min.y), x(on_screen.max.x), y(on_screen.max.y)],
            area: [area.min.x, area.min.y, area.max.x, area.max.y],
            sizes,
            details,
            view: [opacity, 1.0 / (zoom * pixels_per_point)],
        });
        match self.draws.last_mut() {
            Some((last, count)) if *last == draw => *count += 1,
            _ => self.draws.push((draw, 1)),
        }
    }
}
