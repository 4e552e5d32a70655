//! Turns layers, a game's figures and tints into the quads of one frame.

use std::collections::BTreeMap;
use std::time::Duration;

use eframe::egui::{self, Color32, Pos2, Rect, Ui, Vec2, vec2};

use super::camera::{CellLens, Lens};
use super::cells::Cells;
use super::draw_list::{DrawList, GridKey, GridSource, Instance, Material, Target};
use super::palette::{AnimationFrames, Swatch, numbered};
use crate::editor::model::Tint;
use crate::editor::model::screen::pixel_size_to_vec;
use crate::grid::{CellSize, Grid, PixelSize, Size};
use crate::id::LevelId;
use crate::play::Figure;
use crate::project::Style;
use crate::scene::{self, LayerView, Sprite};
use crate::tileset::{Paint, SheetId, Sheets, Tile};

/// The most cells that an oversize tile is drawn beyond its own. Each costs every fragment a look-up.
const MAX_OVERHANG: i32 = 15;
/// The most copies that are drawn of a repeating picture.
const MAX_REPEATS: usize = 16_384;
/// How much of the player shows through what hides them.
const HIDDEN_PLAYER_OPACITY: f32 = 0.5;
const FAINT_FIGURE_ALPHA: u8 = 90;
const UNTINTED: [f32; 4] = [1.0; 4];

/// How much of a layer is drawn, which goes by how large its cells are on the screen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    /// Each cell has its tile's mean colour, and entities are left out.
    MeanColours,
    /// The topmost tile of a stack stands for all of it.
    TopTiles,
    Everything,
}

impl Detail {
    fn for_cell_width(display_pixels: f32) -> Self {
        match display_pixels {
            6.0.. => Self::Everything,
            2.5.. => Self::TopTiles,
            _ => Self::MeanColours,
        }
    }
}

/// What differs from one [`Instance`] to the next, before it is put in the shader's terms.
struct Quad {
    on_screen: Rect,
    /// The same rectangle in the layer's pixels, or in the sprite's.
    area: Rect,
    /// For tiles, the size of a cell and of a tile. For a sprite, its rectangle on the sheet.
    sizes: [i32; 4],
    /// For tiles, the sheet's number, the overhang across and up, and whether floating tiles are drawn. For a
    /// sprite, its flips.
    details: [i32; 4],
    /// The tint and the opacity, premultiplied.
    colour: [f32; 4],
    /// In degrees, clockwise about the bottom-left corner.
    rotation: f32,
}

impl Quad {
    /// The part of a grid that is in view.
    fn over_grid(CellLens { lens, cell_size }: CellLens, size: Size, colour: [f32; 4]) -> Self {
        let on_screen = lens.pixels_to_screen(cell_size.pixels_of(size.rect())).intersect(lens.screen);
        let sizes = [cell_size.width, cell_size.height, 0, 0];
        Self { on_screen, area: lens.to_level(on_screen), sizes, details: [0; 4], colour, rotation: 0.0 }
    }
}

/// One picture of a level. Add to it from the bottom up, and then show it.
pub struct Frame {
    list: DrawList,
    level: LevelId,
    lens: Lens,
    /// The time in milliseconds, while tiles are animated.
    clock: Option<u64>,
    /// The milliseconds until an animated tile next changes.
    next_change: Option<u64>,
}

impl Frame {
    pub fn new(
        ui: &Ui,
        target: Target,
        level: LevelId,
        sheets: &Sheets,
        lens: Lens,
        clock: Option<u64>,
    ) -> Self {
        let list = DrawList {
            target,
            context: ui.ctx().clone(),
            sheets: sheets.clone(),
            grids: Vec::new(),
            instances: Vec::new(),
            batches: Vec::new(),
        };
        Self { list, level, lens, clock, next_change: None }
    }

    pub fn add_layer(&mut self, view: &LayerView<'_>) {
        self.add_layer_with(view, |lens| view.sprites(lens.visible()));
    }

    /// Adds layers with a game's figures in place of their entities. The player is then drawn again, faintly, so that
    /// nothing hides them wholly.
    pub fn add_game<'a>(&mut self, layers: impl Iterator<Item = LayerView<'a>>, figures: &[Figure]) {
        let mut player = None;
        for view in layers {
            let on_layer = || figures.iter().filter(|figure| figure.layer == view.layer.id);
            if view.layer.holds_entities() {
                self.add_layer_with(&view, |_| on_layer().map(|figure| sprite_of(figure, &view)).collect());
            } else {
                self.add_layer(&view);
            }
            if let Some(figure) = on_layer().find(|figure| figure.is_player) {
                player = Some((sprite_of(figure, &view), view));
            }
        }
        if let Some((sprite, view)) = player {
            self.add_sprite(&sprite, self.lens_for(&view), [HIDDEN_PLAYER_OPACITY; 4]);
        }
    }

    /// `id` names the tint from one frame to the next.
    pub fn add_tint(&mut self, id: egui::Id, tint: &Tint, lens: CellLens) {
        self.add_colours(id, Cells::Shades(tint.grid.clone()), &tint.colours, lens);
    }

    /// Colours the cells that were painted by hand, and those that were erased.
    pub fn add_hand_work(
        &mut self,
        id: egui::Id,
        paint: &Grid<Paint>,
        [painted, erased]: [Color32; 2],
        lens: CellLens,
    ) {
        self.add_colours(id, Cells::HandWork(paint.clone()), &[Color32::TRANSPARENT, painted, erased], lens);
    }

    pub fn show(self, ui: &Ui) {
        if let Some(milliseconds) = self.next_change {
            ui.ctx().request_repaint_after(Duration::from_millis(milliseconds));
        }
        ui.painter().add(eframe::egui_wgpu::Callback::new_paint_callback(self.lens.screen, self.list));
    }

    /// The minimap shows a layer where it lies, with no parallax.
    fn lens_for(&self, view: &LayerView<'_>) -> Lens {
        self.lens.shifted(match self.list.target {
            Target::Map => view.level.shift_of(view.layer, self.lens.focus()),
            Target::Minimap => view.style.offset.to_f64(),
        })
    }

    /// `sprites` is called only if the cells are large enough for sprites to be drawn.
    fn add_layer_with(&mut self, view: &LayerView<'_>, sprites: impl FnOnce(Lens) -> Vec<Sprite>) {
        let lens = self.lens_for(view);
        let cell_lens = CellLens { lens, cell_size: view.cell_size };
        let colour = colour_of(view.style);
        let detail = match self.list.target {
            Target::Map => Detail::for_cell_width(cell_lens.cell_points() * lens.pixels_per_point),
            Target::Minimap => Detail::MeanColours,
        };
        self.add_picture(view, lens, colour);
        if view.layer.holds_tiles() {
            self.add_tiles(view, cell_lens, detail, colour);
        }
        let detail_for_sprites =
            if view.layer.holds_entities() { Detail::TopTiles } else { Detail::Everything };
        if detail >= detail_for_sprites {
            for sprite in sprites(lens) {
                self.add_sprite(&sprite, lens, colour);
            }
        }
    }

    fn add_picture(&mut self, view: &LayerView<'_>, lens: Lens, colour: [f32; 4]) {
        let Some(tile) = view.picture() else { return };
        let Some((_, pixels)) = self.list.sheets.locate(tile) else { return };
        for corner in scene::repeats(view.layer, pixels.size(), lens.visible()).take(MAX_REPEATS) {
            let foot = [corner.x as f32, (corner.y + pixels.height()) as f32];
            self.add_sprite(
                &Sprite { tile, foot, stretch: None, rotation: 0.0, alpha: u8::MAX },
                lens,
                colour,
            );
        }
    }

    fn add_tiles(&mut self, view: &LayerView<'_>, lens: CellLens, detail: Detail, colour: [f32; 4]) {
        let key = GridKey::Layer(self.level, view.layer.id);
        if detail == Detail::MeanColours {
            self.add(Material::FlatColours { grid: key }, &Quad::over_grid(lens, view.grid().size(), colour));
        }
        if self.list.target == Target::Minimap {
            return;
        }
        let source = self.source_of(view, lens);
        if detail > Detail::MeanColours {
            self.add_quad_for_each_sheet(key, &source, lens, detail, colour);
        }
        self.list.grids.push((key, source));
    }

    fn source_of(&mut self, view: &LayerView<'_>, lens: CellLens) -> GridSource {
        let mut palette = Vec::with_capacity(view.tiled.marks.len());
        let mut animation = AnimationFrames::new();
        for (&tile, mark) in view.topmost_palette().iter().zip(view.tiled.marks.iter()) {
            let Some(tile) = tile else {
                palette.push(Swatch::Clear);
                continue;
            };
            palette.push(Swatch::Tile { tile, floats: mark.floats() });
            let shown = self.animated(tile);
            if shown != tile {
                animation.insert(tile, shown);
            }
        }
        let in_view = lens.visible().grown(MAX_OVERHANG);
        GridSource { cells: Cells::Marks(view.grid().clone()), palette, animation, in_view }
    }

    fn add_quad_for_each_sheet(
        &mut self,
        grid: GridKey,
        source: &GridSource,
        CellLens { lens, cell_size }: CellLens,
        detail: Detail,
        colour: [f32; 4],
    ) {
        let sheets = self.list.sheets.clone();
        let largest_tiles = largest_tiles(source, &sheets, detail);
        for (sheet, number) in numbered(&sheets) {
            let Some(largest) = largest_tiles.get(&sheet.id) else { continue };
            let overhang = |tile_side: i32, cell_side: i32| ((tile_side - 1) / cell_side).min(MAX_OVERHANG);
            let across = overhang(largest.width, cell_size.width);
            let up = overhang(largest.height, cell_size.height);
            let draws_floating_tiles = detail < Detail::Everything;
            let tile_size = sheet.tile_size();
            let lens = CellLens { lens: lens.shifted(sheet.tileset.offset.to_f64()), cell_size };
            let quad = Quad {
                sizes: [cell_size.width, cell_size.height, tile_size.width, tile_size.height],
                details: [number as i32, across, up, draws_floating_tiles.into()],
                ..Quad::over_grid(lens, source.cells.size(), colour)
            };
            self.add(Material::Tiles { grid, sheet: sheet.id }, &quad);
        }
    }

    fn add_colours(&mut self, id: egui::Id, cells: Cells, colours: &[Color32], lens: CellLens) {
        let key = GridKey::Tint(self.level, id);
        self.add(Material::FlatColours { grid: key }, &Quad::over_grid(lens, cells.size(), UNTINTED));
        let palette = colours.iter().copied().map(Swatch::Colour).collect();
        let source =
            GridSource { cells, palette, animation: AnimationFrames::new(), in_view: lens.visible() };
        self.list.grids.push((key, source));
    }

    fn add_sprite(&mut self, sprite: &Sprite, lens: Lens, colour: [f32; 4]) {
        let tile = self.animated(sprite.tile);
        let Some((sheet, source)) = self.list.sheets.locate(tile) else { return };
        let lens = lens.shifted(sheet.tileset.offset.to_f64());
        let own_size = pixel_size_to_vec(tile.flips.turn_pixel_size(source.size()));
        let shown_size = sprite.stretch.map_or(own_size, Vec2::from);
        let top_left = Pos2::from(sprite.foot) - vec2(0.0, shown_size.y);
        let alpha = f32::from(sprite.alpha) / 255.0;
        let quad = Quad {
            on_screen: lens.to_screen(Rect::from_min_size(top_left, shown_size)),
            area: Rect::from_min_size(Pos2::ZERO, own_size),
            sizes: [source.min.x, source.min.y, source.width(), source.height()],
            details: [tile.flips.bits().into(), 0, 0, 0],
            colour: colour.map(|channel| channel * alpha),
            rotation: sprite.rotation,
        };
        self.add(Material::Sprite { sheet: sheet.id }, &quad);
    }

    /// Adds a quad, unless it is out of view.
    fn add(&mut self, material: Material, quad: &Quad) {
        let Lens { screen, pixels_per_point, .. } = self.lens;
        let Quad { on_screen, area, sizes, details, colour, rotation } = *quad;
        let rotation_margin = if rotation == 0.0 { 0.0 } else { on_screen.size().length() };
        if !on_screen.expand(rotation_margin).intersect(screen).is_positive() {
            return;
        }
        let clip_x = |x| egui::remap(x, screen.x_range(), -1.0..=1.0);
        let clip_y = |y| egui::remap(y, screen.y_range(), 1.0..=-1.0);
        let (sin, cos) = rotation.to_radians().sin_cos();
        let aspect = screen.aspect_ratio();
        let instance = Instance {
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
        };
        self.list.push(material, instance);
    }

    /// The tile that shows in place of `tile` at the moment.
    fn animated(&mut self, tile: Tile) -> Tile {
        let Some(clock) = self.clock else { return tile };
        let (shown, time_left) = self.list.sheets.animated(tile, clock);
        if let Some(time_left) = time_left {
            self.next_change = Some(self.next_change.map_or(time_left, |soonest| soonest.min(time_left)));
        }
        shown
    }
}

/// What a layer's colours are multiplied by, premultiplied.
fn colour_of(style: Style) -> [f32; 4] {
    let [red, green, blue] = style.tint;
    [red, green, blue, u8::MAX].map(|channel| style.tinted_opacity() as f32 * f32::from(channel) / 255.0)
}

fn sprite_of(figure: &Figure, view: &LayerView<'_>) -> Sprite {
    let alpha = if figure.is_faint { FAINT_FIGURE_ALPHA } else { u8::MAX };
    Sprite { alpha, ..Sprite::in_box(figure.tile, figure.position, figure.size, view.cell_size) }
}

/// For each sheet that a grid draws tiles from, the box that holds any of them as it is turned.
fn largest_tiles(source: &GridSource, sheets: &Sheets, detail: Detail) -> BTreeMap<SheetId, PixelSize> {
    let mut largest = BTreeMap::<SheetId, PixelSize>::new();
    for &swatch in &source.palette {
        let Swatch::Tile { tile, floats } = swatch else { continue };
        let is_left_to_sprite = floats && detail == Detail::Everything;
        let shown = source.animation.get(&tile).copied().unwrap_or(tile);
        if !is_left_to_sprite && let Some(sheet) = sheets.sheet_of(shown) {
            let size = largest.entry(sheet.id).or_default();
            *size = size.max(tile.flips.turn_pixel_size(sheet.tile_size()));
        }
    }
    largest
}
