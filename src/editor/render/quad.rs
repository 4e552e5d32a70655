//! The rectangles that a frame is made of, and how they are put in the shader's terms.

use eframe::egui::{self, Pos2, Rect, Vec2, emath::Rot2};

use super::camera::{CellLens, Lens};
use super::draw_list::Instance;
use super::layer_tiles::SheetUse;
use crate::editor::model::screen::pixel_size_to_vec;
use crate::grid::{self, Cell, CellSize, PixelExtent, PixelPoint, PixelSize, Size};
use crate::project::RenderOrder;
use crate::scene::{Sprite, placed_in};
use crate::tileset::ShownTile;

/// The flags of a grid's quad, as `tiles.wgsl` has them.
const DRAWS_FLOATING_TILES: i32 = 1;
const GOES_LEFT: i32 = 2;
const GOES_UP: i32 = 4;

/// What differs from one [`Instance`] to the next. `tiles.wgsl` explains the fields that they share.
pub struct Quad {
    on_screen: Rect,
    /// The same rectangle in the layer's pixels, or in the sprite's.
    area: Rect,
    sizes: [i32; 4],
    details: [i32; 4],
    boxes: [f32; 4],
    /// In degrees, clockwise about the bottom-left corner.
    rotation: f32,
}

impl Quad {
    /// The part of an area of cells that is in view.
    pub fn over_cells(CellLens { lens, cell_size }: CellLens, cells: grid::Rect) -> Self {
        let on_screen = lens.pixels_to_screen(cell_size.pixels_of(cells)).intersect(lens.screen);
        let sizes = [cell_size.width, cell_size.height, 0, 0];
        Self {
            on_screen,
            area: lens.to_level(on_screen),
            sizes,
            details: [0; 4],
            boxes: [0.0; 4],
            rotation: 0.0,
        }
    }

    /// Those tiles of a grid of `size` that are on one sheet, which the shader knows by `number`.
    pub fn of_tiles(
        CellLens { lens, cell_size }: CellLens,
        size: Size,
        tiles: SheetUse<'_>,
        number: u32,
        order: RenderOrder,
        draws_floating_tiles: bool,
    ) -> Self {
        let tileset = &tiles.sheet.tileset;
        let own = tiles.sheet.tile_size();
        let room = tiles.room(cell_size).to_f64();
        let scale = tileset.fill_mode.scale(own.to_f64(), room);
        let shown = own.to_f64().to_vector().component_mul(scale);
        let lens = CellLens { lens: lens.shifted(tileset.offset.to_f64().component_mul(scale)), cell_size };
        let overhang = tiles.drawn_overhang(cell_size);
        let covered = grid::Rect {
            min: Cell::new(0, -overhang.y),
            max: Cell::new(size.width + overhang.x, size.height),
        };
        let flags = i32::from(draws_floating_tiles) * DRAWS_FLOATING_TILES
            + i32::from(order.goes_left()) * GOES_LEFT
            + i32::from(order.goes_up()) * GOES_UP;
        Self {
            sizes: [cell_size.width, cell_size.height, own.width, own.height],
            details: [number as i32, overhang.x, overhang.y, flags],
            boxes: [room.width, room.height, shown.x, shown.y].map(|pixels| pixels as f32),
            ..Self::over_cells(lens, covered)
        }
    }

    /// `tile` is what shows for the sprite's tile. The marker has no size of its own, and takes `cell_size`.
    pub fn of_sprite(sprite: &Sprite, tile: ShownTile<'_>, CellLens { lens, cell_size }: CellLens) -> Self {
        let ShownTile { sheet, pixels, flips } = tile;
        let own_size: PixelSize = flips.turn_pixel_size(pixels.size());
        let room = match sprite.stretch {
            Some(size) => PixelExtent::from(size.map(f64::from)),
            None if sheet.is_marker() => cell_size.to_f64(),
            None => own_size.to_f64(),
        };
        let placed = placed_in(room, sheet, flips);
        let to_vec = |point: PixelPoint| Vec2::from(point.to_f32().to_array());
        let size = to_vec(placed.max) - to_vec(placed.min);
        // A sprite turns about its foot, and a quad about its own bottom-left corner.
        let mut from_foot = to_vec(PixelPoint::new(placed.min.x, placed.max.y));
        if sprite.rotation != 0.0 {
            from_foot = Rot2::from_angle(sprite.rotation.to_radians()) * from_foot;
        }
        let top_left = Pos2::from(sprite.foot) + from_foot - size.y * Vec2::Y;
        Self {
            on_screen: lens.to_screen(Rect::from_min_size(top_left, size)),
            area: Rect::from_min_size(Pos2::ZERO, pixel_size_to_vec(own_size)),
            sizes: [pixels.min.x, pixels.min.y, pixels.width(), pixels.height()],
            details: [flips.bits().into(), 0, 0, 0],
            boxes: [0.0; 4],
            rotation: sprite.rotation,
        }
    }

    /// `colour` is the tint and the opacity, premultiplied. A quad that is out of view has no instance.
    pub fn instance(&self, lens: Lens, colour: [f32; 4]) -> Option<Instance> {
        let Lens { screen, pixels_per_point, .. } = lens;
        let Self { on_screen, area, sizes, details, boxes, rotation } = *self;
        let rotation_margin = if rotation == 0.0 { 0.0 } else { on_screen.size().length() };
        if !on_screen.expand(rotation_margin).intersect(screen).is_positive() {
            return None;
        }
        let clip_x = |x| egui::remap(x, screen.x_range(), -1.0..=1.0);
        let clip_y = |y| egui::remap(y, screen.y_range(), 1.0..=-1.0);
        let (sin, cos) = rotation.to_radians().sin_cos();
        let aspect = screen.aspect_ratio();
        Some(Instance {
            clip: [
                clip_x(on_screen.min.x),
                clip_y(on_screen.min.y),
                clip_x(on_screen.max.x),
                clip_y(on_screen.max.y),
            ],
            area: [area.min.x, area.min.y, area.max.x, area.max.y],
            sizes,
            details,
            colour,
            // The factor 0.999 keeps rounding at 1:1 zoom from selecting the minification filter.
            footprint: 0.999 * (area.size() / on_screen.size()).min_elem() / pixels_per_point,
            turn: [cos, -sin * aspect, sin / aspect, cos],
            boxes,
        })
    }
}
