//! Keeps track of which chunks of a grid the GPU lacks, and chooses those to upload in one frame. No GPU is used here.

use fixedbitset::FixedBitSet;

use super::cells::Cells;
use super::draw_list::GridSource;
use super::palette::{StablePalette, Swatch};
use crate::editor::services::Workers;
use crate::grid::{CHUNK, Cell, Rect, Size, chunks_over};

/// One frame uploads at most this many bytes of cells, which takes a few milliseconds.
const BYTES_PER_FRAME: usize = 2 << 20;
/// However small an upload is, it takes about as long as this many bytes more would.
const BYTES_PER_UPLOAD: usize = 16 << 10;
const BYTES_PER_CHUNK: usize = (CHUNK * CHUNK) as usize * size_of::<u16>();
/// When more chunks than this are replaced, the old ones are freed on another thread.
const MAX_CHUNKS_FREED_IN_FRAME: usize = 1024;

/// What the CPU knows about the texture of one grid.
pub struct GridMirror {
    cells: Cells,
    source_palette: Vec<Swatch>,
    palette: StablePalette,
    /// For each index of `source_palette`, its index in `palette`.
    translation: Vec<u16>,
    /// The grid's columns and rows of chunks.
    chunk_counts: Size,
    /// The chunks in which the texture may differ from `cells`, in reading order.
    stale: FixedBitSet,
    chunks_in_view: Rect,
}

/// Texels for a part of a grid's texture.
pub struct Upload {
    pub area: Rect,
    pub texels: Vec<u16>,
    /// The number of texels from one row to the next, which may be more than the area is wide.
    pub row_length: usize,
}

impl GridMirror {
    /// The mirror of a new texture, which holds only zeros.
    pub fn new(source: &GridSource) -> Self {
        let chunk_counts = chunks_over(source.cells.size().rect()).size();
        let mut palette = StablePalette::default();
        let mut mirror = Self {
            cells: source.cells.clone(),
            source_palette: source.palette.clone(),
            // An empty palette has room for any grid's swatches, since grids count them in 16 bits too.
            translation: palette.translate(&source.palette).unwrap_or_default(),
            palette,
            chunk_counts,
            stale: FixedBitSet::with_capacity(chunk_counts.area()),
            chunks_in_view: chunks_over(source.in_view),
        };
        mirror.mark_stale(&source.cells.filled_chunks());
        mirror
    }

    /// Notes what has changed. Returns false if the texture cannot hold the grid any more, and must be made anew.
    #[must_use]
    pub fn follow(&mut self, source: &GridSource) -> bool {
        let Some(changed) = source.cells.chunks_changed_since(&self.cells) else { return false };
        if source.palette != self.source_palette {
            let Some(translation) = self.palette.translate(&source.palette) else { return false };
            let is_renumbered = translation.iter().zip(&self.translation).any(|(new, old)| new != old);
            if is_renumbered {
                self.mark_stale(&source.cells.filled_chunks());
            }
            self.translation = translation;
            self.source_palette.clone_from(&source.palette);
        }
        self.mark_stale(&changed);
        self.chunks_in_view = chunks_over(source.in_view);
        let old_cells = std::mem::replace(&mut self.cells, source.cells.clone());
        if changed.len() > MAX_CHUNKS_FREED_IN_FRAME {
            Workers::discard(old_cells);
        }
        true
    }

    /// What the texels of the texture stand for.
    pub fn swatches(&self) -> &[Swatch] {
        self.palette.swatches()
    }

    pub fn is_up_to_date(&self) -> bool {
        self.stale.is_clear()
    }

    fn bit_of(&self, chunk: Cell) -> usize {
        (chunk.y * self.chunk_counts.width + chunk.x) as usize
    }

    fn mark_stale(&mut self, chunks: &[Cell]) {
        for &chunk in chunks {
            self.stale.insert(self.bit_of(chunk));
        }
    }

    /// The stale chunks, as runs within one row that are wholly in view or wholly out of it.
    fn stale_runs(&self) -> Vec<Rect> {
        let width = self.chunk_counts.width;
        let mut runs: Vec<Rect> = Vec::new();
        for bit in self.stale.ones() {
            let chunk = Cell::new(bit as i32 % width, bit as i32 / width);
            match runs.last_mut() {
                Some(run) if self.continues(*run, chunk) => run.max.x += 1,
                _ => runs.push(Rect::of(chunk)),
            }
        }
        runs
    }

    fn continues(&self, run: Rect, chunk: Cell) -> bool {
        let is_next = chunk == Cell::new(run.max.x, run.min.y);
        is_next && self.chunks_in_view.contains(chunk) == self.chunks_in_view.contains(run.min)
    }

    fn take_upload(&mut self, run: Rect) -> Upload {
        let first_bit = self.bit_of(run.min);
        self.stale.remove_range(first_bit..first_bit + run.size().area());
        let first_cell = |chunk: Cell| Cell::new(chunk.x * CHUNK, chunk.y * CHUNK);
        let whole_chunks = Rect { min: first_cell(run.min), max: first_cell(run.max) };
        Upload {
            area: whole_chunks.intersection(self.cells.size().rect()),
            texels: self.cells.read(run, &self.translation),
            row_length: whole_chunks.size().width as usize,
        }
    }
}

/// Hands one frame's share of the stale chunks to `upload`, each with the index of its mirror.
///
/// Chunks in view come first. The layers advance together, row by row, so that a cell shows all its old tiles or all
/// its new ones.
pub fn upload_share(mirrors: &mut [&mut GridMirror], mut upload: impl FnMut(usize, Upload)) {
    let mut runs = Vec::new();
    for (index, mirror) in mirrors.iter().enumerate() {
        runs.extend(mirror.stale_runs().into_iter().map(|run| (index, run)));
    }
    runs.sort_by_key(|&(index, run)| {
        let is_out_of_view = !mirrors[index].chunks_in_view.contains(run.min);
        (is_out_of_view, run.min.y)
    });
    let mut bytes = 0;
    for (index, run) in runs {
        bytes += BYTES_PER_UPLOAD + run.size().area() * BYTES_PER_CHUNK;
        if bytes > BYTES_PER_FRAME {
            break;
        }
        upload(index, mirrors[index].take_upload(run));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use eframe::egui::Color32;

    use super::*;
    use crate::grid::{Grid, MAX_SIDE, chunk_area};

    const RED: Swatch = Swatch::Colour(Color32::RED);
    const GREEN: Swatch = Swatch::Colour(Color32::GREEN);
    const BLUE: Swatch = Swatch::Colour(Color32::BLUE);
    const HUGE: Size = Size::square(4096);
    const VIEW: Rect = Rect { min: Cell::new(3000, 3500), max: Cell::new(3560, 3850) };

    /// A grid with a mark on every cell. `size` is a whole number of chunks.
    fn filled(size: Size, mark: u16) -> Grid<u16> {
        let mut grid = Grid::new(size);
        let values = Arc::new(crate::grid::Chunk::packed(&[mark; _]));
        for chunk in chunks_over(size.rect()).cells() {
            grid.put_chunk(chunk, Some(values.clone()));
        }
        grid
    }

    fn source(grid: &Grid<u16>, swatches: &[Swatch]) -> GridSource {
        GridSource {
            cells: Cells::Marks(grid.clone()),
            palette: [&[Swatch::Clear], swatches].concat(),
            animation: [].into(),
            in_view: VIEW,
        }
    }

    /// A mirror with a stand-in for its texture.
    struct FakeLayer {
        mirror: GridMirror,
        texture: Vec<Vec<u16>>,
    }

    impl FakeLayer {
        fn new(source: &GridSource) -> Self {
            let Size { width, height } = source.cells.size();
            Self { mirror: GridMirror::new(source), texture: vec![vec![0; width as usize]; height as usize] }
        }

        fn shown_at(&self, cell: Cell) -> Swatch {
            self.mirror.swatches()[usize::from(self.texture[cell.y as usize][cell.x as usize])]
        }

        /// What the first cell of each chunk under `area` shows.
        fn shown_in(&self, area: Rect) -> impl Iterator<Item = Swatch> {
            chunks_over(area).cells().map(|chunk| self.shown_at(chunk_area(chunk).min))
        }
    }

    /// Runs one frame, and returns how many bytes it uploaded.
    fn frame(layers: &mut [FakeLayer]) -> usize {
        let (mut mirrors, mut textures): (Vec<_>, Vec<_>) =
            layers.iter_mut().map(|layer| (&mut layer.mirror, &mut layer.texture)).unzip();
        let mut bytes = 0;
        upload_share(&mut mirrors, |index, Upload { area, texels, row_length }| {
            bytes += size_of_val(texels.as_slice());
            let columns = area.min.x as usize..area.max.x as usize;
            for (y, row) in (area.min.y..area.max.y).zip(texels.chunks(row_length)) {
                textures[index][y as usize][columns.clone()].copy_from_slice(&row[..columns.len()]);
            }
        });
        bytes
    }

    fn uploaded(source: &GridSource) -> [FakeLayer; 1] {
        let mut layers = [FakeLayer::new(source)];
        while frame(&mut layers) > 0 {}
        layers
    }

    #[test]
    fn a_huge_level_is_uploaded_a_bounded_share_each_frame_with_every_layer_in_view_first() {
        let source = source(&filled(HUGE, 1), &[RED]);
        let mut layers = (0..6).map(|_| FakeLayer::new(&source)).collect::<Vec<_>>();
        // Six layers of this view, which is the widest that shows tiles, are two frames' shares.
        for _ in 0..2 {
            assert!(frame(&mut layers) <= BYTES_PER_FRAME);
        }
        assert!(layers.iter().all(|layer| layer.shown_in(VIEW).all(|swatch| swatch == RED)));
        while !layers.iter().all(|layer| layer.mirror.is_up_to_date()) {
            assert!((1..=BYTES_PER_FRAME).contains(&frame(&mut layers)));
        }
        assert!(layers.iter().all(|layer| layer.shown_in(HUGE.rect()).all(|swatch| swatch == RED)));
    }

    #[test]
    fn while_a_new_tiling_is_uploaded_each_cell_shows_its_old_tile_or_its_new_one() {
        let mut layers = uploaded(&source(&filled(HUGE, 1), &[RED]));
        // The old tiling's index 1 would be blue in the new palette.
        assert!(layers[0].mirror.follow(&source(&filled(HUGE, 2), &[BLUE, GREEN])));
        frame(&mut layers);
        assert!(layers[0].shown_in(VIEW).all(|swatch| swatch == GREEN));
        assert!(layers[0].shown_in(HUGE.rect()).any(|swatch| swatch == RED));
        while frame(&mut layers) > 0 {
            assert!(layers[0].shown_in(HUGE.rect()).all(|swatch| swatch == RED || swatch == GREEN));
        }
        assert!(layers[0].shown_in(HUGE.rect()).all(|swatch| swatch == GREEN));
    }

    #[test]
    fn a_stroke_uploads_only_its_chunk_even_with_a_new_tile_and_an_idle_frame_nothing() {
        let mut grid = filled(Size::square(512), 1);
        let mut layers = uploaded(&source(&grid, &[RED]));
        let cell = Cell::new(200, 300);
        grid.set(cell, 2);
        for expected_bytes in [BYTES_PER_CHUNK, 0] {
            assert!(layers[0].mirror.follow(&source(&grid, &[RED, GREEN])));
            assert_eq!(frame(&mut layers), expected_bytes);
        }
        assert_eq!(layers[0].shown_at(cell), GREEN);
    }

    #[test]
    fn the_same_cells_with_another_palette_are_uploaded_again() {
        let mut grid = Grid::new(Size::new(100, 70));
        let corner = Cell::new(99, 69);
        grid.set(corner, 1);
        let mut layers = uploaded(&source(&grid, &[RED]));
        assert!(layers[0].mirror.follow(&source(&grid, &[GREEN])));
        frame(&mut layers);
        assert_eq!([corner, Cell::ZERO].map(|cell| layers[0].shown_at(cell)), [GREEN, Swatch::Clear]);
    }

    #[test]
    fn another_size_or_a_full_palette_needs_a_new_texture() {
        let grid = filled(Size::square(CHUNK), 1);
        let mut mirror = GridMirror::new(&source(&grid, &[RED]));
        assert!(!mirror.follow(&source(&Grid::new(Size::square(8)), &[RED])));
        let colour = |[red, green]: [u8; 2]| Swatch::Colour(Color32::from_rgb(red, green, 1));
        let most_swatches: Vec<_> = (0..u16::MAX).map(|number| colour(number.to_le_bytes())).collect();
        let crowded = source(&grid, &most_swatches);
        assert!(!mirror.follow(&crowded));
        assert_eq!(uploaded(&crowded)[0].shown_at(Cell::ZERO), most_swatches[0]);
    }

    #[test]
    fn the_longest_run_fits_in_a_frame() {
        let widest = chunks_over(Size::square(MAX_SIDE + 1).rect()).size().width as usize;
        assert!(BYTES_PER_UPLOAD + widest * BYTES_PER_CHUNK <= BYTES_PER_FRAME);
    }
}
