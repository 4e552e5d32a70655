//! One frame of the map as a list of draws. Everything in it is a cheap clone.

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{self, Color32, Pos2, Rect, Ui, Vec2, vec2};

use crate::editor::art::{rect_to_egui, size_to_vec};
use crate::editor::viewport::{CellLens, Lens};
use crate::grid::{self, Cell, Grid, Size};
use crate::id::Id;
use crate::play::Figure;
use crate::project::Style;
use crate::scene::{LayerView, Sprite};
use crate::tileset::{Sheet, Sheets, Tile};

/// A cell narrower than this, in pixels of the screen, is drawn in its tile's mean colour, and entities not at all.
const SMALLEST_DETAILED_CELL: f32 = 2.5;
/// In one narrower than this, the topmost tile of a stack stands for all of it.
const SMALLEST_STACKED_CELL: f32 = 6.0;
/// The most cells that an oversize tile is drawn beyond its own; each costs every fragment a look-up.
const MAX_OVERHANG: i32 = 15;
const MOST_REPEATS: usize = 16_384;
/// How much of the player shows through what hides them.
const THROUGH_WALLS: f32 = 0.5;

/// As `Instance` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Instance {
    clip: [f32; 4],
    area: [f32; 4],
    sizes: [i32; 4],
    details: [i32; 4],
    colour: [f32; 4],
    footprint: f32,
    /// Turns the quad about its bottom-left corner, in clip space.
    turn: [f32; 4],
}

/// Cells in flat colours, by their value.
#[derive(Clone)]
pub struct Tint {
    pub grid: Grid<u8>,
    pub colours: Vec<Color32>,
}

/// The frames that can be on the screen together. They share the layers' textures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Map,
    Minimap,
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

/// For each value of a grid, its tile, and whether a sprite draws that when seen from near.
pub type TilePalette = Arc<[Option<(Tile, bool)>]>;

pub struct TileGrid {
    pub layer: Id,
    pub cells: Grid<u16>,
    pub palette: TilePalette,
}

pub struct Frame {
    pub slot: Slot,
    lens: Lens,
    /// In milliseconds, while tiles are animated.
    clock: Option<u64>,
    next_change: Option<u64>,
    /// What the layer that is being added is multiplied by, premultiplied.
    colour: [f32; 4],
    pub sheets: Sheets,
    pub grids: Vec<TileGrid>,
    pub tints: Vec<Tint>,
    pub instances: Vec<Instance>,
    /// Each with the number of instances that it takes.
    pub draws: Vec<(Draw, u32)>,
}

impl Frame {
    pub fn new(slot: Slot, sheets: &Sheets, lens: Lens, clock: Option<u64>) -> Self {
        Self {
            slot,
            lens,
            clock,
            next_change: None,
            colour: [1.0; 4],
            sheets: sheets.clone(),
            grids: Vec::new(),
            tints: Vec::new(),
            instances: Vec::new(),
            draws: Vec::new(),
        }
    }

    /// In Play, `figures` stand in for the layer's entities.
    pub fn add_layer(&mut self, view: &LayerView<'_>, figures: Option<Vec<Sprite>>) {
        let Style { opacity, tint: [red, green, blue], .. } = view.style;
        self.colour = [red, green, blue, u8::MAX].map(|channel| opacity as f32 * f32::from(channel) / 255.0);
        let is_map = self.slot == Slot::Map;
        let lens = self.lens.shifted(if is_map {
            view.style.shift(self.lens.focus())
        } else {
            view.style.offset.point()
        });
        let cell = if is_map { view.cell_size.width as f32 * lens.zoom * lens.pixels_per_point } else { 0.0 };
        if let Some((tile, (_, pixels))) =
            view.picture().and_then(|tile| Some((tile, self.sheets.locate(tile)?)))
        {
            for corner in crate::scene::repeats(view.layer, pixels.size(), lens.visible()).take(MOST_REPEATS)
            {
                let foot = [corner.x, corner.y + pixels.size().height].map(|at| at as f32);
                self.add_sprite(&Sprite { tile, foot, stretch: None, rotation: 0.0, alpha: u8::MAX }, lens);
            }
        }
        if view.layer.holds_tiles() {
            self.add_grid(view, lens, cell);
        }
        if cell >= if view.layer.holds_entities() { SMALLEST_DETAILED_CELL } else { SMALLEST_STACKED_CELL } {
            let sprites = figures.unwrap_or_else(|| view.sprites(lens.visible()));
            sprites.iter().for_each(|sprite| self.add_sprite(sprite, lens));
        }
    }

    /// The layers with a game's figures, and then the player again, faintly, so that nothing hides them wholly.
    pub fn add_game<'a>(&mut self, layers: impl Iterator<Item = LayerView<'a>>, figures: &[Figure]) {
        let mut player = None;
        for view in layers {
            let sprite = |figure: &Figure| Sprite {
                alpha: if figure.is_faint { 90 } else { u8::MAX },
                ..Sprite::in_box(figure.tile, figure.position, figure.size, view.cell_size)
            };
            let own = || figures.iter().filter(|figure| figure.layer == view.layer.id);
            self.add_layer(&view, view.layer.holds_entities().then(|| own().map(sprite).collect()));
            player = own().find(|figure| figure.is_player).map(|it| (sprite(it), view.style)).or(player);
        }
        if let Some((sprite, style)) = player {
            self.colour = [THROUGH_WALLS; 4];
            self.add_sprite(&sprite, self.lens.shifted(style.shift(self.lens.focus())));
        }
    }

    pub fn tint(&mut self, tint: Tint, CellLens { lens, cell_size }: CellLens) {
        let area = grid::Rect { min: Cell::ZERO, max: cell_size.scale(tint.grid.size().rect().max) };
        let draw = Draw::Means { grid: GridKey::Tint(self.tints.len()) };
        self.colour = [1.0; 4];
        self.add_quad(draw, lens, area, [cell_size.width, cell_size.height, 0, 0], [0; 4]);
        self.tints.push(tint);
    }

    pub fn show(self, ui: &Ui) {
        self.next_change.inspect(|&wait| ui.ctx().request_repaint_after(Duration::from_millis(wait)));
        ui.painter().add(eframe::egui_wgpu::Callback::new_paint_callback(self.lens.screen, self));
    }

    fn animated(&mut self, tile: Tile) -> Tile {
        let (tile, left) = self.clock.map_or((tile, None), |clock| self.sheets.animated(tile, clock));
        self.next_change = self.next_change.into_iter().chain(left).min();
        tile
    }

    /// `on_screen` is a cell's width in the screen's pixels.
    fn add_grid(&mut self, view: &LayerView<'_>, lens: Lens, on_screen: f32) {
        let (grid, cell) = (GridKey::Layer(view.layer.id), view.cell_size);
        let area = grid::Rect { min: Cell::ZERO, max: cell.scale(view.grid().size().rect().max) };
        let tiles = view.topmost_palette();
        let entries = tiles.iter().zip(view.tiled.marks.iter());
        let palette: TilePalette =
            entries.map(|(tile, mark)| Some((self.animated((*tile)?), mark.floats()))).collect();
        let (is_detailed, shows_floating) =
            (on_screen >= SMALLEST_DETAILED_CELL, on_screen < SMALLEST_STACKED_CELL);
        if !is_detailed {
            self.add_quad(Draw::Means { grid }, lens, area, [cell.width, cell.height, 0, 0], [0; 4]);
        }
        for (Sheet { tileset, .. }, number) in self.sheets.clone().iter().zip(1..).filter(|_| is_detailed) {
            let own =
                palette.iter().flatten().filter(|it| it.0.tileset == tileset.id && (shows_floating || !it.1));
            if let Some(largest) = own.map(|it| it.0.flips.turn_size(tileset.tile_size)).reduce(Size::max) {
                let overhang = |tile: i32, cell: i32| ((tile - 1) / cell).min(MAX_OVERHANG);
                let (across, up) =
                    (overhang(largest.width, cell.width), overhang(largest.height, cell.height));
                let sizes = [cell.width, cell.height, tileset.tile_size.width, tileset.tile_size.height];
                let details = [number, across, up, shows_floating.into()];
                self.add_quad(
                    Draw::Tiles { grid, sheet: tileset.id },
                    lens.shifted(tileset.offset.point()),
                    area,
                    sizes,
                    details,
                );
            }
        }
        self.grids.push(TileGrid { layer: view.layer.id, cells: view.grid().clone(), palette });
    }

    fn add_quad(&mut self, draw: Draw, lens: Lens, area: grid::Rect, sizes: [i32; 4], details: [i32; 4]) {
        let on_screen = lens.to_screen(rect_to_egui(area)).intersect(lens.screen);
        self.add(draw, [on_screen, lens.to_level(on_screen)], sizes, details, [1.0, 0.0]);
    }

    fn add_sprite(&mut self, sprite: &Sprite, lens: Lens) {
        let tile = self.animated(sprite.tile);
        let Some((sheet, source)) = self.sheets.locate(tile) else { return };
        let lens = lens.shifted(sheet.tileset.offset.point());
        let size = size_to_vec(tile.flips.turn_size(source.size()));
        let shown = sprite.stretch.map_or(size, Vec2::from);
        let on_screen =
            lens.to_screen(Rect::from_min_size(Pos2::from(sprite.foot) - vec2(0.0, shown.y), shown));
        let sizes = [source.min.x, source.min.y, source.size().width, source.size().height];
        let (draw, details) = (Draw::Sprites { sheet: tile.tileset }, [tile.flips.bits().into(), 0, 0, 0]);
        self.add(
            draw,
            [on_screen, Rect::from_min_size(Pos2::ZERO, size)],
            sizes,
            details,
            [f32::from(sprite.alpha) / 255.0, sprite.rotation],
        );
    }

    fn add(
        &mut self,
        draw: Draw,
        [on_screen, area]: [Rect; 2],
        sizes: [i32; 4],
        details: [i32; 4],
        [alpha, rotation]: [f32; 2],
    ) {
        let Lens { screen, pixels_per_point, .. } = self.lens;
        let ((sin, cos), aspect) = (rotation.to_radians().sin_cos(), screen.aspect_ratio());
        let swing = if rotation == 0.0 { 0.0 } else { on_screen.size().length() };
        if !on_screen.expand(swing).intersect(screen).is_positive() {
            return;
        }
        let x = |x| egui::remap(x, screen.x_range(), -1.0..=1.0);
        let y = |y| egui::remap(y, screen.y_range(), 1.0..=-1.0);
        self.instances.push(Instance {
            clip: [x(on_screen.min.x), y(on_screen.min.y), x(on_screen.max.x), y(on_screen.max.y)],
            area: [area.min.x, area.min.y, area.max.x, area.max.y],
            turn: [cos, -sin * aspect, sin / aspect, cos],
            sizes,
            details,
            colour: self.colour.map(|channel| channel * alpha),
            // A hair less, so that rounding does not tip one to one over into the filter for shrinking.
            footprint: 0.999 * (area.size() / on_screen.size()).min_elem() / pixels_per_point,
        });
        match self.draws.last_mut() {
            Some((last, count)) if *last == draw => *count += 1,
            _ => self.draws.push((draw, 1)),
        }
    }
}
