//! Turns layers, a game's figures and tints into the quads of one frame.

use std::time::Duration;

use eframe::egui::{self, Color32, Ui};

use super::camera::{CellLens, Lens};
use super::cells::Cells;
use super::cover::TallTiles;
use super::draw_list::{DrawList, GridKey, GridSource, Material, Target};
use super::layer_tiles::{LayerTiles, TilePlan};
use super::palette::{AnimationFrames, Swatch, numbered};
use super::quad::Quad;
use crate::editor::model::Tint;
use crate::grid::{Grid, PixelBox, PixelOffset, PixelSize, Projection};
use crate::id::LevelId;
use crate::play::Figure;
use crate::project::{BlendMode, Level, Style};
use crate::scene::{self, LayerView, Sprite};
use crate::tileset::{Paint, Sheets, Tile};

/// The most copies that are drawn of a repeating picture.
const MAX_REPEATS: usize = 16_384;
/// How much of the player shows through what hides them.
const HIDDEN_PLAYER_OPACITY: f32 = 0.5;
const FAINT_FIGURE_ALPHA: u8 = 90;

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

/// How a layer's pixels are laid over those under them.
#[derive(Clone, Copy)]
struct Colouring {
    /// The tint and the opacity, premultiplied.
    colour: [f32; 4],
    blend: BlendMode,
}

impl Colouring {
    const PLAIN: Self = Self { colour: [1.0; 4], blend: BlendMode::Normal };

    fn of(style: Style) -> Self {
        let [red, green, blue] = style.tint;
        let colour = [red, green, blue, u8::MAX].map(|channel| f32::from(channel) / 255.0);
        Self { colour, blend: style.blend }.faded(style.tinted_opacity() as f32)
    }

    fn faded(self, opacity: f32) -> Self {
        Self { colour: self.colour.map(|channel| channel * opacity), ..self }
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

    /// Makes the layers that are added from now on those of another level, which is seen through `lens`.
    pub fn turn_to(&mut self, level: LevelId, lens: Lens) {
        self.level = level;
        self.lens = lens;
    }

    /// Adds layers with a game's figures in place of their entities. The player is then drawn again, faintly, so that
    /// nothing hides them wholly. A player who is on no entity layer that shows is drawn over everything.
    pub fn add_game<'a>(
        &mut self,
        level: &Level,
        layers: impl Iterator<Item = LayerView<'a>>,
        figures: &[Figure],
    ) {
        let mut layers: Vec<_> = layers.collect();
        let tall: Vec<_> = layers.iter().filter_map(|&view| TallTiles::of(view, &self.list.sheets)).collect();
        // Figures stand among the tall tiles, whichever of the layers is higher in the list.
        if let Some(highest) = tall.last().and_then(|tall| level.layer_index(tall.view.layer.id).ok()) {
            let is_later =
                |view: &LayerView| level.layer_index(view.layer.id).is_ok_and(|index| index > highest);
            layers.sort_by_key(|view| view.layer.holds_entities() || is_later(view));
        }
        let mut player_lens = None;
        for view in layers {
            if !view.layer.holds_entities() {
                self.add_layer(&view);
                continue;
            }
            let lens = self.lens_for(&view);
            for figure in figures.iter().filter(|figure| figure.layer == view.layer.id) {
                if self.detail_for(lens) >= Detail::TopTiles {
                    self.add_figure(figure, lens, Colouring::of(view.style), &tall);
                }
                if figure.is_player {
                    player_lens = Some(lens);
                }
            }
        }
        let Some(player) = figures.iter().find(|figure| figure.is_player) else { return };
        let lens = player_lens.unwrap_or(self.lens.onto(level, None));
        if player_lens.is_none() {
            self.add_figure(player, lens, Colouring::PLAIN, &tall);
        }
        if player_lens.is_some() || !tall.is_empty() {
            self.add_figure(player, lens, Colouring::PLAIN.faded(HIDDEN_PLAYER_OPACITY), &[]);
        }
    }

    /// The tall tiles in front of the figure are drawn again, within its box.
    fn add_figure(&mut self, figure: &Figure, lens: CellLens, colouring: Colouring, tall: &[TallTiles<'_>]) {
        let sheets = self.list.sheets.clone();
        let Some(shown) = sheets.shown(figure.tile) else { return };
        let sprite = sprite_of(figure, shown.pixels.size(), lens.projection);
        self.add_sprite(&sprite, lens, colouring);
        let covered = Quad::of_sprite(&sprite, shown, lens).on_screen();
        if tall.is_empty() || !covered.intersects(self.lens.screen) {
            return;
        }
        let stand = lens.point(figure.position + figure.size / 2.0);
        let mut in_front = Vec::new();
        for tiles in tall {
            let view = self.lens_for(&tiles.view).lens;
            let bounds = PixelBox::new(view.pixel_at(covered.min), view.pixel_at(covered.max));
            in_front.extend(
                tiles.in_front_of(bounds, view.pixel_at(stand)).map(|(cell, tile)| (tiles.view, cell, tile)),
            );
        }
        for (view, cell, tile) in in_front {
            let Some(shown) = sheets.shown(self.animated(tile)) else { continue };
            let sprite = view.tile_sprite(tile, view.projection.foot_of(cell));
            if let Some(quad) = Quad::of_sprite(&sprite, shown, self.lens_for(&view)).cut_to(covered) {
                self.add(Material::Sprite { sheet: shown.sheet.id }, &quad, Colouring::of(view.style));
            }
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
    fn lens_for(&self, view: &LayerView<'_>) -> CellLens {
        let shift = match self.list.target {
            Target::Map => view.level.shift_of(view.layer, self.lens.focus()),
            Target::Minimap => view.style.offset.to_f64(),
        };
        CellLens { lens: self.lens.shifted(shift), projection: view.projection }
    }

    fn detail_for(&self, lens: CellLens) -> Detail {
        // A diamond is about as large as a square of half its width.
        let share = if lens.projection.lattice.has_diamonds() { 0.5 } else { 1.0 };
        match self.list.target {
            Target::Map => Detail::for_cell_width(share * lens.cell_points() * lens.lens.pixels_per_point),
            Target::Minimap => Detail::MeanColours,
        }
    }

    pub fn add_layer(&mut self, view: &LayerView<'_>) {
        let lens = self.lens_for(view);
        let colouring = Colouring::of(view.style);
        let detail = self.detail_for(lens);
        self.add_picture(view, lens, colouring);
        if view.layer.holds_tiles() {
            self.add_tiles(view, lens, detail, colouring);
        }
        let detail_for_sprites =
            if view.layer.holds_entities() { Detail::TopTiles } else { Detail::Everything };
        if detail >= detail_for_sprites {
            for sprite in view.sprites(lens.lens.visible()) {
                self.add_sprite(&sprite, lens, colouring);
            }
        }
    }

    fn add_picture(&mut self, view: &LayerView<'_>, lens: CellLens, colouring: Colouring) {
        let Some(tile) = view.picture() else { return };
        let Some((_, pixels)) = self.list.sheets.locate(tile) else { return };
        for corner in scene::repeats(view.layer, pixels.size(), lens.lens.visible()).take(MAX_REPEATS) {
            let foot = corner + PixelOffset::new(0, pixels.height());
            self.add_sprite(&Sprite::standing_on(foot, tile), lens, colouring);
        }
    }

    fn add_tiles(&mut self, view: &LayerView<'_>, lens: CellLens, detail: Detail, colouring: Colouring) {
        let grid = GridKey::Layer(self.level, view.layer.id);
        let size = view.grid().size();
        let mean_colours = Quad::over_cells(lens, size.rect());
        if self.list.target == Target::Minimap {
            self.add(Material::FlatColours { grid }, &mean_colours, colouring);
            return;
        }
        let mut source = self.source_of(view, lens);
        let sheets = self.list.sheets.clone();
        let draws_floating_tiles = detail < Detail::Everything;
        let tiles = LayerTiles::new(&source, &sheets, lens.projection, draws_floating_tiles);
        source.in_view = tiles.cells_reaching(lens.lens.visible());
        if detail == Detail::MeanColours && !tiles.has_very_large_tiles() {
            self.add(Material::FlatColours { grid }, &mean_colours, colouring);
            self.list.grids.push((grid, source));
            return;
        }

        let order = view.level.render_order;
        let TilePlan { quads, sprites } = tiles.plan(view.grid(), source.in_view, order);
        if detail > Detail::MeanColours {
            for (sheet, number) in numbered(&sheets) {
                let Some(&tiles) = quads.get(&sheet.id) else { continue };
                let quad = Quad::of_tiles(lens, size, tiles, number, order, draws_floating_tiles);
                self.add(Material::Tiles { grid, sheet: sheet.id }, &quad, colouring);
            }
        } else if !quads.is_empty() {
            self.add(Material::FlatColours { grid }, &mean_colours, colouring);
        }
        for (cell, tile) in sprites {
            self.add_sprite(&view.tile_sprite(tile, lens.projection.foot_of(cell)), lens, colouring);
        }
        self.list.grids.push((grid, source));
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
        GridSource { cells: Cells::Marks(view.grid().clone()), palette, animation, in_view: lens.visible() }
    }

    fn add_colours(&mut self, id: egui::Id, cells: Cells, colours: &[Color32], lens: CellLens) {
        let key = GridKey::Tint(self.level, id);
        self.add(
            Material::FlatColours { grid: key },
            &Quad::over_cells(lens, cells.size().rect()),
            Colouring::PLAIN,
        );
        let palette = colours.iter().copied().map(Swatch::Colour).collect();
        let source =
            GridSource { cells, palette, animation: AnimationFrames::new(), in_view: lens.visible() };
        self.list.grids.push((key, source));
    }

    fn add_sprite(&mut self, sprite: &Sprite, lens: CellLens, colouring: Colouring) {
        let tile = self.animated(sprite.tile);
        let Some(shown) = self.list.sheets.shown(tile) else { return };
        let material = Material::Sprite { sheet: shown.sheet.id };
        let quad = Quad::of_sprite(sprite, shown, lens);
        self.add(material, &quad, colouring.faded(f32::from(sprite.alpha) / 255.0));
    }

    fn add(&mut self, material: Material, quad: &Quad, Colouring { colour, blend }: Colouring) {
        if let Some(instance) = quad.instance(self.lens, colour) {
            self.list.push(material, blend, instance);
        }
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

fn sprite_of(figure: &Figure, own_size: PixelSize, projection: Projection) -> Sprite {
    let alpha = if figure.is_faint { FAINT_FIGURE_ALPHA } else { u8::MAX };
    let alpha = (f64::from(alpha) * figure.opacity).round() as u8;
    Sprite { alpha, ..Sprite::on_grid(figure.tile, figure.position, figure.size, Some(own_size), projection) }
}
