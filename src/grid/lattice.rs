//! The kinds of grid, and which cells are neighbours on each.
//!
//! Cells are stored by column and row, as Tiled stores them. On a staggered or hexagonal grid, the way from a cell to
//! its neighbour then depends on the row or column. *Steps* do not: on every grid but the orthogonal one, a step in x
//! goes down to the right and a step in y down to the left. Patterns, brushes and moves are all measured in steps.

use std::f64::consts::FRAC_1_SQRT_2;
use std::fmt;

use super::cell::{Cell, Rect};
use super::units::{PixelSize, Point, Vector};

/// The distance between the rows of regular hexagons whose middles are 1 apart.
const HEXAGON_PITCH: f64 = 0.866_025_403_784_438_6;

/// The steps to a hexagon's neighbours, clockwise from the top.
const POINTY_SIDES: [Cell; 6] = [
    Cell::new(0, -1),
    Cell::new(1, -1),
    Cell::new(1, 0),
    Cell::new(0, 1),
    Cell::new(-1, 1),
    Cell::new(-1, 0),
];
const FLAT_SIDES: [Cell; 6] = [
    Cell::new(-1, -1),
    Cell::new(0, -1),
    Cell::new(1, 0),
    Cell::new(1, 1),
    Cell::new(0, 1),
    Cell::new(-1, 0),
];
const SIDES_AND_CORNERS: [Cell; 8] = [
    Cell::new(0, -1),
    Cell::new(1, -1),
    Cell::new(1, 0),
    Cell::new(1, 1),
    Cell::new(0, 1),
    Cell::new(-1, 1),
    Cell::new(-1, 0),
    Cell::new(-1, -1),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Lattice {
    #[default]
    Orthogonal,
    /// Diamonds, in a level that is a diamond itself.
    Isometric,
    /// Diamonds, in a level that is a rectangle.
    Staggered(Stagger),
    /// `side` is the length in pixels of a hexagon's two upright or level sides.
    Hexagonal { stagger: Stagger, side: i32 },
}

/// Which rows or columns are shifted by half a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stagger {
    pub axis: StaggerAxis,
    pub index: Parity,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum StaggerAxis {
    /// Every other column is shifted down. Hexagons have flat tops.
    X,
    /// Every other row is shifted to the right. Hexagons have pointy tops.
    #[default]
    Y,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Parity {
    #[default]
    Odd,
    Even,
}

impl StaggerAxis {
    /// A cell's width for `X`, and its height for `Y`. No side of a hexagon can be longer.
    pub fn length_of(self, cell_size: PixelSize) -> i32 {
        if self == Self::X { cell_size.width } else { cell_size.height }
    }
}

impl Stagger {
    pub fn shifts(self, cell: Cell) -> bool {
        let along = if self.axis == StaggerAxis::X { cell.x } else { cell.y };
        (along & 1 == 1) == (self.index == Parity::Odd)
    }
}

impl Lattice {
    /// Hexagons of the usual shape in cells of this size: their straight sides are half as long as the cells.
    pub fn usual_hexagons(axis: StaggerAxis, cell_size: PixelSize) -> Self {
        Self::hexagons(axis, axis.length_of(cell_size) / 2)
    }

    /// Hexagons whose odd rows or columns are shifted.
    pub fn hexagons(axis: StaggerAxis, side: i32) -> Self {
        Self::Hexagonal { stagger: Stagger { axis, index: Parity::Odd }, side }
    }

    pub fn is_orthogonal(self) -> bool {
        self == Self::Orthogonal
    }

    pub fn is_hexagonal(self) -> bool {
        matches!(self, Self::Hexagonal { .. })
    }

    pub fn has_diamonds(self) -> bool {
        matches!(self, Self::Isometric | Self::Staggered(_))
    }

    pub fn stagger(self) -> Option<Stagger> {
        match self {
            Self::Orthogonal | Self::Isometric => None,
            Self::Staggered(stagger) | Self::Hexagonal { stagger, .. } => Some(stagger),
        }
    }

    pub fn stagger_mut(&mut self) -> Option<&mut Stagger> {
        match self {
            Self::Orthogonal | Self::Isometric => None,
            Self::Staggered(stagger) | Self::Hexagonal { stagger, .. } => Some(stagger),
        }
    }

    /// The axis of a hexagonal grid's stagger.
    pub fn hexagon_axis(self) -> Option<StaggerAxis> {
        self.stagger().filter(|_| self.is_hexagonal()).map(|stagger| stagger.axis)
    }

    /// Whether a cell is in a shifted row or column.
    pub fn shifts(self, cell: Cell) -> bool {
        self.stagger().is_some_and(|stagger| stagger.shifts(cell))
    }

    /// The same grid, with its first row or column shifted or not.
    pub fn starting_shifted(mut self, is_shifted: bool) -> Self {
        if let Some(stagger) = self.stagger_mut() {
            stagger.index = if is_shifted { Parity::Even } else { Parity::Odd };
        }
        self
    }

    /// The same grid, for cells that are counted from `origin`.
    pub fn seen_from(self, origin: Cell) -> Self {
        self.starting_shifted(self.shifts(origin))
    }

    /// Whether the tiles and rules that are made for one grid suit the other.
    pub fn has_cells_of(self, other: Self) -> bool {
        self.has_diamonds() == other.has_diamonds() && self.hexagon_axis() == other.hexagon_axis()
    }

    /// A cell's place on the screen, counted in the half steps across and down that lie between two neighbours.
    /// Cells are drawn in the reading order of these places. An orthogonal cell's place is the cell itself.
    pub fn place_of(self, cell: Cell) -> Cell {
        let shift = i32::from(self.shifts(cell));
        match self.stagger().map(|stagger| stagger.axis) {
            None if self.is_orthogonal() => cell,
            None => Cell::new(cell.x - cell.y, cell.x + cell.y),
            Some(StaggerAxis::X) => Cell::new(cell.x, 2 * cell.y + shift),
            Some(StaggerAxis::Y) => Cell::new(2 * cell.x + shift, cell.y),
        }
    }

    /// The cell at a place. Except on an orthogonal grid, every other place lies between cells and has none.
    pub fn cell_in_place(self, place: Cell) -> Option<Cell> {
        let cell = self.cell_near_place(place);
        (self.place_of(cell) == place).then_some(cell)
    }

    fn cell_near_place(self, place: Cell) -> Cell {
        match self.stagger().map(|stagger| stagger.axis) {
            None if self.is_orthogonal() => place,
            None => steps_of_places(place),
            Some(StaggerAxis::X) => Cell::new(place.x, place.y >> 1),
            Some(StaggerAxis::Y) => Cell::new(place.x >> 1, place.y),
        }
    }

    /// The cell that lies these steps from `from`.
    #[inline]
    pub fn step(self, from: Cell, steps: Cell) -> Cell {
        if self.stagger().is_none() {
            return from + steps;
        }
        self.cell_near_place(self.place_of(from) + Self::Isometric.place_of(steps))
    }

    pub fn steps_between(self, from: Cell, to: Cell) -> Cell {
        if self.stagger().is_none() {
            return to - from;
        }
        steps_of_places(self.place_of(to) - self.place_of(from))
    }

    /// The steps to the cells that share a side with a cell, clockwise from the top.
    pub fn sides(self) -> &'static [Cell] {
        match self.hexagon_axis() {
            None => &Cell::STEPS,
            Some(StaggerAxis::X) => &FLAT_SIDES,
            Some(StaggerAxis::Y) => &POINTY_SIDES,
        }
    }

    /// The steps to the cells that share a side or a corner with a cell, clockwise from the top.
    pub fn ring(self) -> &'static [Cell] {
        if self.is_hexagonal() { self.sides() } else { &SIDES_AND_CORNERS }
    }

    /// The cells that share a side with a cell.
    #[inline]
    pub fn neighbours(self, cell: Cell) -> impl Iterator<Item = Cell> + Clone {
        self.sides().iter().map(move |&steps| self.step(cell, steps))
    }

    /// How many rings of neighbours these steps cross. It is 1 for each of [`Self::ring`].
    pub fn reach(self, steps: Cell) -> i32 {
        match self.hexagon_axis() {
            None => steps.reach(),
            Some(StaggerAxis::X) => steps.reach().max((steps.x - steps.y).abs()),
            Some(StaggerAxis::Y) => steps.reach().max((steps.x + steps.y).abs()),
        }
    }

    /// The steps to all cells within this many rings, zero included.
    pub fn within(self, reach: i32) -> impl Iterator<Item = Cell> + Clone {
        Rect::of(Cell::ZERO).grown(reach).cells().filter(move |&steps| self.reach(steps) <= reach)
    }

    /// The cells from `start` to `end`, each sharing a side with the last.
    pub fn line(self, start: Cell, end: Cell) -> impl Iterator<Item = Cell> {
        let span = self.steps_between(start, end);
        let of_squares = (!self.is_hexagonal()).then(|| Cell::ZERO.line_to(span));
        let of_hexagons = self.is_hexagonal().then(|| self.line_of_hexagons(span));
        let all_steps = of_squares.into_iter().flatten().chain(of_hexagons.into_iter().flatten());
        all_steps.map(move |steps| self.step(start, steps))
    }

    fn line_of_hexagons(self, span: Cell) -> impl Iterator<Item = Cell> {
        let count = self.reach(span);
        // A line along the border between two cells takes the same side of it throughout.
        let nudge = Vector::new(1e-6, 2e-6);
        let stride = self.on_ground(span) / f64::from(count.max(1));
        (0..=count).map(move |index| self.steps_on_ground(stride * f64::from(index) + nudge))
    }

    /// Converts steps to a vector on the *ground*, the plane on which Play moves. There, cells are squares or regular
    /// hexagons, and the middles of two neighbours are 1 apart.
    pub fn on_ground(self, steps: Cell) -> Vector {
        if self.is_hexagonal() {
            Self::Isometric.place_of(steps).vector().component_mul(self.ground_pitch())
        } else {
            steps.vector()
        }
    }

    /// The steps to the cell in which a way over the ground ends, when it starts in the middle of a cell.
    pub fn steps_on_ground(self, way: Vector) -> Cell {
        if !self.is_hexagonal() {
            return Cell::under((way + Vector::splat(0.5)).to_point());
        }
        let corner = Cell::under(way.component_div(self.ground_pitch()).to_point());
        let [first, second] = Self::Isometric.cells_round_place(corner);
        let distance = |steps: Cell| (self.on_ground(steps) - way).square_length();
        if distance(first) <= distance(second) { first } else { second }
    }

    /// The middle of a cell on the ground. On an orthogonal or isometric grid, the ground's points are the cells' own.
    #[inline]
    pub fn ground_centre(self, cell: Cell) -> Point {
        Cell::ZERO.centre() + self.on_ground(self.steps_between(Cell::ZERO, cell))
    }

    #[inline]
    pub fn cell_on_ground(self, point: Point) -> Cell {
        let steps = if self.is_hexagonal() {
            self.steps_on_ground(point - Cell::ZERO.centre())
        } else {
            Cell::under(point)
        };
        self.step(Cell::ZERO, steps)
    }

    /// The way over the ground that goes in a direction on the screen, and is as long.
    pub fn ground_direction(self, on_screen: Vector) -> Vector {
        let Vector { x, y, .. } = on_screen;
        if self.has_diamonds() { Vector::new(y + x, y - x) * FRAC_1_SQRT_2 } else { on_screen }
    }

    pub fn screen_direction(self, on_ground: Vector) -> Vector {
        let Vector { x, y, .. } = on_ground;
        if self.has_diamonds() { Vector::new(x - y, x + y) * FRAC_1_SQRT_2 } else { on_ground }
    }

    /// How many cells a walk from side to side takes, if nothing is in its way.
    pub fn distance(self, from: Cell, to: Cell) -> i32 {
        let steps = self.steps_between(from, to);
        if self.is_hexagonal() { self.reach(steps) } else { steps.x.abs() + steps.y.abs() }
    }

    /// The distance on the ground between two places of a hexagonal grid, across and down.
    pub fn ground_pitch(self) -> Vector {
        match self.hexagon_axis() {
            Some(StaggerAxis::X) => Vector::new(HEXAGON_PITCH, 0.5),
            _ => Vector::new(0.5, HEXAGON_PITCH),
        }
    }

    /// The two cells among the four places from `corner` to the right and down, the upper one first.
    pub(super) fn cells_round_place(self, corner: Cell) -> [Cell; 2] {
        let starts_left = self.cell_in_place(corner).is_some();
        let upper = corner + Cell::new(i32::from(!starts_left), 0);
        let lower = corner + Cell::new(i32::from(starts_left), 1);
        [upper, lower].map(|place| self.cell_near_place(place))
    }

    /// The size for a picture that fills a square cell, so that it stands well on this grid's cells.
    pub fn square_art_size(self, cell_size: PixelSize) -> PixelSize {
        match self {
            Self::Orthogonal => cell_size,
            // Whole multiples of a power of two keep pixel art crisp.
            _ => PixelSize::splat(1 << (cell_size.width * 3 / 4).max(1).ilog2()),
        }
    }

    /// Tiled's word for the grid.
    pub fn name(self) -> &'static str {
        match self {
            Self::Orthogonal => "orthogonal",
            Self::Isometric => "isometric",
            Self::Staggered(_) => "staggered",
            Self::Hexagonal { .. } => "hexagonal",
        }
    }
}

/// The steps that cover a distance between two places.
fn steps_of_places(places: Cell) -> Cell {
    Cell::new((places.y + places.x) >> 1, (places.y - places.x) >> 1)
}

impl fmt::Display for Lattice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
