//! The cells that the painting tools cover, in reading order.

use fixedbitset::FixedBitSet;

use crate::grid::{Cell, Lattice, Rect};

/// A test of whether a cell lies in the ellipse that fills `area`.
pub fn in_ellipse(area: Rect) -> impl Fn(Cell) -> bool + Copy {
    // The radii are in half cells. They fall a little short of the box, or a 3×3 ellipse would be a square.
    let radius_x = f64::from(area.size().width) - 0.5;
    let radius_y = f64::from(area.size().height) - 0.5;
    move |cell| {
        let from_centre = (cell + cell + Cell::new(1, 1) - area.min - area.max).vector();
        let is_on_axis = from_centre.x.abs() <= 1.0 || from_centre.y.abs() <= 1.0;
        let is_within_radii = (from_centre.x / radius_x).powi(2) + (from_centre.y / radius_y).powi(2) <= 1.0;
        area.contains(cell) && (is_on_axis || is_within_radii)
    }
}

/// The cells of a shape within `bounds`: all of them, or those within `edge` cells of the outside.
pub fn figure(
    lattice: Lattice,
    bounds: Rect,
    is_inside: impl Fn(Cell) -> bool,
    edge: Option<i32>,
) -> Vec<Cell> {
    let filled = bounds.cells().filter(|&cell| is_inside(cell));
    let Some(edge) = edge else { return filled.collect() };
    // Diagonals count, so that an outline has no corner to slip through.
    let steps: Vec<_> =
        lattice.ring().iter().map(|direction| Cell::new(direction.x * edge, direction.y * edge)).collect();
    filled.filter(|&cell| steps.iter().any(|&step| !is_inside(lattice.step(cell, step)))).collect()
}

/// The cells of `bounds` that match, and that matching cells join to `start` by their sides.
pub fn flood(lattice: Lattice, start: Cell, bounds: Rect, matches: impl Fn(Cell) -> bool) -> Vec<Cell> {
    let mut fill = Flood { bounds, matches, taken: FixedBitSet::with_capacity(bounds.size().area()) };
    if lattice.stagger().is_some() {
        return fill.spread(lattice, start);
    }
    let mut spans = Vec::new();
    let mut seeds = vec![start];
    while let Some(seed) = seeds.pop() {
        let Some(span) = fill.take_span(seed) else { continue };
        fill.add_seeds(span.moved(Cell::new(0, -1)), &mut seeds);
        fill.add_seeds(span.moved(Cell::new(0, 1)), &mut seeds);
        spans.push(span);
    }
    spans.sort_unstable_by_key(|span| span.min);
    spans.into_iter().flat_map(Rect::cells).collect()
}

/// A scanline flood fill. A span is a run of cells in one row.
struct Flood<F> {
    bounds: Rect,
    matches: F,
    /// A bit for each cell of `bounds`, in reading order.
    taken: FixedBitSet,
}

impl<F: Fn(Cell) -> bool> Flood<F> {
    fn index_of(&self, cell: Cell) -> usize {
        let within = cell - self.bounds.min;
        within.y as usize * self.bounds.size().width as usize + within.x as usize
    }

    fn is_open(&self, cell: Cell) -> bool {
        self.bounds.contains(cell) && !self.taken.contains(self.index_of(cell)) && (self.matches)(cell)
    }

    /// Fills cell by cell, for a grid on which the cells of a row need not touch.
    fn spread(mut self, lattice: Lattice, start: Cell) -> Vec<Cell> {
        let mut waiting = vec![start];
        while let Some(cell) = waiting.pop() {
            if self.is_open(cell) {
                self.taken.insert(self.index_of(cell));
                waiting.extend(lattice.neighbours(cell));
            }
        }
        self.bounds.cells().filter(|&cell| self.taken.contains(self.index_of(cell))).collect()
    }

    /// Takes the longest open span through `seed`, if that cell is open.
    fn take_span(&mut self, seed: Cell) -> Option<Rect> {
        const EAST: Cell = Cell::new(1, 0);
        if !self.is_open(seed) {
            return None;
        }
        let mut first = seed;
        while self.is_open(first - EAST) {
            first = first - EAST;
        }
        let mut last = seed;
        while self.is_open(last + EAST) {
            last = last + EAST;
        }
        let start = self.index_of(first);
        let end = self.index_of(last) + 1;
        self.taken.insert_range(start..end);
        Some(Rect::spanning(first, last))
    }

    /// Adds the first cell of each open run within a span.
    fn add_seeds(&self, span: Rect, seeds: &mut Vec<Cell>) {
        let mut was_open = false;
        for x in span.min.x..span.max.x {
            let cell = Cell::new(x, span.min.y);
            let is_open = self.is_open(cell);
            if is_open && !was_open {
                seeds.push(cell);
            }
            was_open = is_open;
        }
    }
}
