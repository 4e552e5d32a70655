//! The rectangles that a frame is made of, and how they are put in the shader's terms.

use eframe::egui::emath::RectTransform;
use eframe::egui::{self, Pos2, Rect, Vec2, emath::Rot2};

use super::camera::{CellLens, Lens};
use super::draw_list::Instance;
use super::layer_tiles::SheetUse;
use crate::editor::model::screen::pixel_size_to_vec;
use crate::grid::{
    self, Cell, Lattice, Parity, PixelExtent, PixelPoint, PixelRect, PixelSize, Projection, Size, StaggerAxis,
};
use crate::project::RenderOrder;
use crate::scene::{Sprite, placed_in};
use crate::tileset::ShownTile;

/// The flags of a grid's quad, as `tiles.wgsl` has them.
const DRAWS_FLOATING_TILES: i32 = 1;
const GOES_LEFT: i32 = 2;
const GOES_UP: i32 = 4;
const ISOMETRIC: i32 = 8;
const SHIFTS_COLUMNS: i32 = 16;
const SHIFTS_ROWS: i32 = 32;
const SHIFTS_EVEN: i32 = 64;
/// Above the flags is how many pixels a spun tile may reach beyond its box.
const SPIN_MARGIN_SHIFT: i32 = 8;

/// What differs from one [`Instance`] to the next. `tiles.wgsl` explains the fields that they share.
pub struct Quad {
    on_screen: Rect,
    /// The same rectangle in the layer's pixels, or in the sprite's.
    area: Rect,
    sizes: [i32; 4],
    details: [i32; 4],
    boxes: [f32; 4],
    lattice: [f32; 4],
    /// In degrees, clockwise about the bottom-left corner.
    rotation: f32,
}

impl Quad {
    /// The part of an area of cells that is in view.
    pub fn over_cells(lens: CellLens, cells: grid::Rect) -> Self {
        Self::over_pixels(lens, lens.projection.pixels_of(cells))
    }

    /// The shader counts pixels from the box of the cell whose place is zero.
    fn over_pixels(CellLens { lens, projection }: CellLens, pixels: PixelRect) -> Self {
        let on_screen = lens.pixels_to_screen(pixels).intersect(lens.screen);
        let origin = Vec2::from(projection.origin().to_f32().to_array());
        let Projection { cell_size, lattice, .. } = projection;
        let pitch = projection.pitch();
        let slant = projection.slant();
        Self {
            on_screen,
            area: lens.to_level(on_screen).translate(-origin),
            sizes: [cell_size.width, cell_size.height, 0, 0],
            details: [0, 0, 0, lattice_flags(lattice)],
            boxes: [0.0; 4],
            lattice: [pitch.x, pitch.y, slant.x, slant.y].map(|pixels| pixels as f32),
            rotation: 0.0,
        }
    }

    /// Those tiles of a grid of `size` that are on one sheet, which the shader knows by `number`.
    pub fn of_tiles(
        CellLens { lens, projection }: CellLens,
        size: Size,
        tiles: SheetUse<'_>,
        number: u32,
        order: RenderOrder,
        draws_floating_tiles: bool,
    ) -> Self {
        let cell_size = projection.cell_size;
        let tileset = &tiles.sheet.tileset;
        let own = tiles.sheet.tile_size();
        let room = tiles.room(cell_size).to_f64();
        let scale = tileset.fill_mode.scale(own.to_f64(), room);
        let shown = own.to_f64().to_vector().component_mul(scale);
        let lens = CellLens { lens: lens.shifted(tileset.offset.to_f64().component_mul(scale)), projection };
        let mut covered = projection.pixels_of(size.rect());
        let reach = if projection.lattice.is_orthogonal() {
            let overhang = tiles.drawn_overhang(cell_size);
            covered.min.y -= overhang.y * cell_size.height;
            covered.max.x += overhang.x * cell_size.width;
            overhang
        } else {
            let drawn = tiles.drawn_size(cell_size);
            covered = covered.inflate(drawn.width, drawn.height);
            Cell::new(drawn.width, drawn.height)
        };
        let spin_margin = tiles.spin_margin(cell_size).ceil() as i32;
        let flags = i32::from(draws_floating_tiles) * DRAWS_FLOATING_TILES
            + i32::from(order.goes_left()) * GOES_LEFT
            + i32::from(order.goes_up()) * GOES_UP
            + lattice_flags(projection.lattice)
            + (spin_margin << SPIN_MARGIN_SHIFT);
        Self {
            sizes: [cell_size.width, cell_size.height, own.width, own.height],
            details: [number as i32, reach.x, reach.y, flags],
            boxes: [room.width, room.height, shown.x, shown.y].map(|pixels| pixels as f32),
            ..Self::over_pixels(lens, covered)
        }
    }

    /// `tile` is what shows for the sprite's tile. The marker has no size of its own, and takes `cell_size`.
    pub fn of_sprite(sprite: &Sprite, tile: ShownTile<'_>, CellLens { lens, projection }: CellLens) -> Self {
        let ShownTile { sheet, pixels, flips } = tile;
        let own_size: PixelSize = flips.turn_pixel_size(pixels.size());
        let room = match sprite.stretch {
            Some(size) => PixelExtent::from(size.map(f64::from)),
            None if sheet.is_marker() => projection.cell_size.to_f64(),
            None => own_size.to_f64(),
        };
        let placed = placed_in(room, sheet, flips);
        let to_vec = |point: PixelPoint| Vec2::from(point.to_f32().to_array());
        let size = to_vec(placed.max) - to_vec(placed.min);
        // A sprite turns about its foot, and a quad about its own bottom-left corner.
        let mut from_foot = to_vec(PixelPoint::new(placed.min.x, placed.max.y));
        let spin = flips.degrees() as f32;
        if spin != 0.0 {
            let to_middle = Vec2::new(size.x, -size.y) / 2.0;
            from_foot += to_middle - Rot2::from_angle(spin.to_radians()) * to_middle;
        }
        if sprite.rotation != 0.0 {
            from_foot = Rot2::from_angle(sprite.rotation.to_radians()) * from_foot;
        }
        let top_left = Pos2::from(sprite.foot) + from_foot - size.y * Vec2::Y;
        Self {
            on_screen: lens.to_screen(Rect::from_min_size(top_left, size)),
            area: Rect::from_min_size(Pos2::ZERO, pixel_size_to_vec(own_size)),
            sizes: [pixels.min.x, pixels.min.y, pixels.width(), pixels.height()],
            details: [flips.without_sixths().bits().into(), 0, 0, 0],
            boxes: [0.0; 4],
            lattice: [0.0; 4],
            rotation: sprite.rotation + spin,
        }
    }

    pub fn on_screen(&self) -> Rect {
        self.on_screen
    }

    /// The part of the quad that lies within `screen`, unless there is none. A rotated quad cannot be cut.
    pub fn cut_to(self, screen: Rect) -> Option<Self> {
        let on_screen = self.on_screen.intersect(screen);
        let area = RectTransform::from_to(self.on_screen, self.area).transform_rect(on_screen);
        (on_screen.is_positive() && self.rotation == 0.0).then_some(Self { on_screen, area, ..self })
    }

    /// `colour` is the tint and the opacity, premultiplied. A quad that is out of view has no instance.
    pub fn instance(&self, lens: Lens, colour: [f32; 4]) -> Option<Instance> {
        let Lens { screen, pixels_per_point, .. } = lens;
        let Self { on_screen, area, sizes, details, boxes, lattice, rotation } = *self;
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
            lattice,
        })
    }
}

fn lattice_flags(lattice: Lattice) -> i32 {
    let Some(stagger) = lattice.stagger() else { return if lattice.is_orthogonal() { 0 } else { ISOMETRIC } };
    let axis = if stagger.axis == StaggerAxis::X { SHIFTS_COLUMNS } else { SHIFTS_ROWS };
    axis + i32::from(stagger.index == Parity::Even) * SHIFTS_EVEN
}
