//! Guesses a sheet's tile size and layout from its pixels. It tries each layout at each place on each way of cutting
//! the sheet, and takes the one whose edges fit best.

use std::cell::OnceCell;

use image::RgbaImage;

use super::edge_fit::{self, STRETCHES, TileEdges};
use super::layout::{Arrangement, LAYOUTS};
use super::scheme::Scheme;
use super::sheet_plan::{CORNER_SEARCH, SheetPlan, has_pixels};
use crate::grid::{Cell, CellSize, Pixel, PixelSize, Rect, Size};
use crate::tileset::{Images, SheetLayout, Tileset, quarters, size_of};

const SMALLEST_TILE: i32 = STRETCHES as i32;
const LARGEST_TILE: i32 = 512;
/// The widest margin and spacing that are tried.
const WIDEST_GAP: i32 = 2;
/// The fit that is asked of a layout of square tiles which takes up most of the sheet.
const FAIR_FIT: f64 = 0.7;
const MOST_OF_THE_SHEET: f64 = 0.75;
/// The fit that is asked of any other, since some small part of any picture fits fairly well by chance.
const CLOSE_FIT: f64 = 0.95;
/// A layout takes up at least this share of the sheet, as one block of a full RPG Maker sheet does.
const LEAST_SHARE: f64 = 1.0 / 32.0;
/// No layout takes up that share of a sheet of more tiles.
const MOST_TILES: usize = 2048;
/// Tiles that are cut a pixel too small fit nearly as well, so a fit counts less if the cut is an unusual one.
const UNUSUAL_CUT_WEIGHT: f64 = 0.9;
/// Fits that differ by less than this are as good as each other.
const TOLERANCE: f64 = 0.08;

/// A plan that the pixels bear out.
struct Candidate {
    plan: SheetPlan,
    score: f64,
}

/// One way of cutting the image into tiles.
struct Cut<'a> {
    image: &'a RgbaImage,
    sheet: SheetLayout,
    /// The columns and rows.
    size: Size,
}

impl SheetPlan {
    /// The plan for `tileset`, whose image this is, or `None` if it looks like no autotile sheet.
    pub fn guess(tileset: &Tileset, image: &RgbaImage) -> Option<Self> {
        let mut candidates = Vec::new();
        for cut in cuts(tileset, image) {
            let tileset = Tileset { images: Images::Sheet(cut.sheet.clone()), ..tileset.clone() };
            candidates.extend(cut.candidates(&tileset));
        }
        let best = candidates.iter().max_by(|first, second| first.score.total_cmp(&second.score))?;
        // A small layout can be part of a large one, as 16 tiles that join by their sides are of Godot's 47.
        let mut chosen: Option<&SheetPlan> = None;
        for Candidate { plan, score } in &candidates {
            let is_as_good = plan.tileset == best.plan.tileset && *score > best.score - TOLERANCE;
            if is_as_good && chosen.is_none_or(|chosen| plan.tiles().len() > chosen.tiles().len()) {
                chosen = Some(plan);
            }
        }
        chosen.cloned()
    }
}

/// Square tiles of every size; those with a margin or spacing, if they come out even; and oblong ones, if a layout
/// of them fills the image.
fn cuts<'a>(tileset: &Tileset, image: &'a RgbaImage) -> Vec<Cut<'a>> {
    let Some(original) = tileset.layout() else { return Vec::new() };
    let pixels = size_of(image);
    let cut_into = |tile_size, margin, spacing| {
        let sheet = SheetLayout { tile_size, margin, spacing, ..original.clone() };
        Cut { image, size: sheet.tiles_in(pixels), sheet }
    };
    let mut cuts = Vec::new();
    for side in SMALLEST_TILE..=LARGEST_TILE.min(pixels.width).min(pixels.height) {
        for gaps in Size::square(WIDEST_GAP + 1).rect().cells() {
            let cut = cut_into(PixelSize::splat(side), gaps.x, gaps.y);
            if gaps == Cell::ZERO || cut.comes_out_even() {
                cuts.push(cut);
            }
        }
    }
    for layout in LAYOUTS {
        let block = SheetPlan::new(layout, tileset.clone()).block().size();
        let tile_size = PixelSize::new(pixels.width / block.width, pixels.height / block.height);
        let shorter = tile_size.width.min(tile_size.height);
        let longer = tile_size.width.max(tile_size.height);
        if shorter >= SMALLEST_TILE && shorter < longer && longer <= LARGEST_TILE.min(2 * shorter) {
            cuts.extend(Some(cut_into(tile_size, 0, 0)).filter(Cut::comes_out_even));
        }
    }
    cuts.retain(|cut| (quarters::BLOCK.area()..=MOST_TILES).contains(&cut.size.area()));
    cuts
}

impl Cut<'_> {
    /// Whether no more than a margin or a spacing is left after the last tile.
    fn comes_out_even(&self) -> bool {
        let last_tile = self.sheet.pixels_of(self.size.rect().max - Cell::new(1, 1));
        let rest = size_of(self.image).to_vector() - last_tile.max.to_vector();
        rest.x == rest.y && [0, self.sheet.margin, self.sheet.spacing].contains(&rest.x)
    }

    fn has_square_tiles(&self) -> bool {
        self.sheet.tile_size.width == self.sheet.tile_size.height
    }

    fn is_usual(&self) -> bool {
        self.sheet.margin == 0 && self.sheet.spacing == 0 && self.has_square_tiles() && self.comes_out_even()
    }

    fn candidates(&self, tileset: &Tileset) -> Vec<Candidate> {
        let edges: Vec<_> = self.size.rect().cells().map(|_| OnceCell::new()).collect();
        let mut candidates = Vec::new();
        for plan in self.plans(tileset) {
            let block = plan.block().size();
            let share = block.area() as f64 / self.size.area() as f64;
            let least_share = if self.has_square_tiles() { LEAST_SHARE } else { MOST_OF_THE_SHEET };
            if !block.fits_in(self.size) || share < least_share {
                continue;
            }
            let least_fit =
                if share >= MOST_OF_THE_SHEET && self.has_square_tiles() { FAIR_FIT } else { CLOSE_FIT };
            let weight = if self.is_usual() { 1.0 } else { UNUSUAL_CUT_WEIGHT };
            for (corner, fit) in self.fits(&plan, &edges) {
                if fit < least_fit {
                    continue;
                }
                let plan = SheetPlan { corner, ..plan.clone() };
                if self.suits_scheme(&plan) {
                    candidates.push(Candidate { plan, score: fit * weight });
                }
            }
        }
        candidates
    }

    /// Each layout at the sheet's corner. One with free rows comes with its usual rows, and with rows as long as
    /// the sheet's.
    fn plans(&self, tileset: &Tileset) -> Vec<SheetPlan> {
        let mut plans = Vec::new();
        for layout in LAYOUTS {
            let plan = SheetPlan::new(layout, tileset.clone());
            if !layout.has_free_rows() {
                plans.push(plan);
                continue;
            }
            for columns in [quarters::COLUMNS, self.size.width] {
                plans.extend([false, true].map(|blank_first| SheetPlan {
                    columns,
                    blank_first,
                    ..plan.clone()
                }));
            }
        }
        plans
    }

    /// The fit of a layout at each corner that it may have, in reading order. `edges` keeps each tile's, once measured.
    fn fits(&self, plan: &SheetPlan, edges: &[OnceCell<TileEdges>]) -> Vec<(Cell, f64)> {
        if plan.layout.arrangement == Arrangement::Quarters {
            return self.fit_of_first_block(plan).map(|fit| (Cell::ZERO, fit)).into_iter().collect();
        }
        let spare = self.size.rect().max - plan.block().max;
        let last_corner = if self.comes_out_even() { spare } else { Cell::ZERO };
        let corners =
            Size::new(last_corner.x + 1, last_corner.y + 1).rect().intersection(CORNER_SEARCH.rect());
        let tiles = plan.tiles();
        let edges_at = |at: Cell| {
            let measured = &edges[(at.y * self.size.width + at.x) as usize];
            measured.get_or_init(|| TileEdges::of(self.image, self.sheet.pixels_of(at)))
        };
        let fit_at =
            |corner| edge_fit::fit(tiles.iter().map(|tile| (tile.shape, edges_at(corner + tile.at))));
        corners.cells().map(|corner| (corner, fit_at(corner))).collect()
    }

    /// An RPG Maker sheet is a whole number of blocks. The first is measured by the tiles that it assembles into.
    fn fit_of_first_block(&self, plan: &SheetPlan) -> Option<f64> {
        let is_whole_blocks =
            self.size.width % quarters::BLOCK.width == 0 && self.size.height % quarters::BLOCK.height == 0;
        if !is_whole_blocks || !self.is_usual() {
            return None;
        }
        let tile_size = self.sheet.tile_size;
        let assembled = quarters::assemble(self.image, Pixel::zero(), tile_size).ok()?;
        let tiles = plan.tiles();
        let edges_of = |at| TileEdges::of(&assembled, tile_size.pixels_of(Rect::of(at)));
        let edges: Vec<_> = tiles.iter().map(|tile| edges_of(tile.at)).collect();
        Some(edge_fit::fit(tiles.iter().map(|tile| tile.shape).zip(&edges)))
    }

    /// A corner set and a dual grid can have the same edges. A dual grid never draws its tile with no terrain, so that
    /// tile is blank on just such a sheet.
    fn suits_scheme(&self, plan: &SheetPlan) -> bool {
        let mut alike = LAYOUTS.iter().filter(|layout| layout.arrangement == plan.layout.arrangement);
        if !alike.any(|layout| layout.scheme == Scheme::Dual) {
            return true;
        }
        let mut bare_tiles = plan.tiles().into_iter().filter(|tile| tile.shape == 0);
        let is_blank = !bare_tiles.any(|tile| has_pixels(&self.sheet, self.image, plan.corner + tile.at));
        is_blank == (plan.layout.scheme == Scheme::Dual)
    }
}
