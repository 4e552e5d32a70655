//! The levels of a map's project, and where a level's cells lie among its pixels.

use super::fields::{FieldReader, Fields};
use super::geometry::pair;
use super::map::Map;
use crate::error::{Error, error};
use crate::formats;
use crate::grid::{self, Cell, Lattice, Parity, PixelPoint, StaggerAxis};
use crate::project::Owner;

/// No level reaches this many cells or pixels from its corner, and sums of such numbers cannot overflow.
const FAR_AWAY: i32 = 1 << 28;

/// What can be known of a level without tiling it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// Its index for [`Map::level`].
    pub index: usize,
    /// The designer's name for it.
    pub name: String,
    /// Where its top-left corner is in the world, in pixels.
    pub position: [i32; 2],
    /// Its columns and rows.
    pub size: [i32; 2],
    /// The width and height of a cell, in pixels.
    pub cell_size: [i32; 2],
    /// The width and height of the whole level, in pixels.
    pub pixel_size: [i32; 2],
    /// The shape of its cells.
    pub grid: Grid,
    /// The column and row that Tiled gives its top-left cell. They are 0 unless it is an infinite map.
    pub origin: [i32; 2],
    /// It is played from the side, with gravity.
    pub side_view: bool,
    /// The red, green and blue behind it, if it has a colour from Tiled or LDtk.
    pub background: Option<[u8; 3]>,
    /// Parallax moves no layer while the middle of the view is at this pixel.
    pub parallax_origin: [f32; 2],
    /// Its own values, over the project's defaults.
    pub fields: Fields,
}

/// The shape of a level's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grid {
    /// Rectangles.
    Orthogonal,
    /// Diamonds, in a level that is a diamond itself.
    Isometric,
    /// Diamonds, in a level that is a rectangle.
    Staggered(Stagger),
    /// Hexagons.
    Hexagonal {
        /// Which of them are shifted.
        stagger: Stagger,
        /// The length in pixels of a hexagon's two upright or level sides.
        side: i32,
    },
}

/// The rows that are shifted to the right by half a cell, or the columns that are shifted down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stagger {
    /// Rows 1, 3, 5 and so on.
    OddRows,
    /// Rows 0, 2, 4 and so on.
    EvenRows,
    /// Columns 1, 3, 5 and so on.
    OddColumns,
    /// Columns 0, 2, 4 and so on.
    EvenColumns,
}

impl Grid {
    fn of(lattice: Lattice) -> Self {
        match lattice {
            Lattice::Orthogonal => Self::Orthogonal,
            Lattice::Isometric => Self::Isometric,
            Lattice::Staggered(stagger) => Self::Staggered(Stagger::of(stagger)),
            Lattice::Hexagonal { stagger, side } => Self::Hexagonal { stagger: Stagger::of(stagger), side },
        }
    }
}

impl Stagger {
    fn of(stagger: grid::Stagger) -> Self {
        match (stagger.index, stagger.axis) {
            (Parity::Odd, StaggerAxis::Y) => Self::OddRows,
            (Parity::Even, StaggerAxis::Y) => Self::EvenRows,
            (Parity::Odd, StaggerAxis::X) => Self::OddColumns,
            (Parity::Even, StaggerAxis::X) => Self::EvenColumns,
        }
    }
}

impl Map {
    /// Every level of the map's project. A game starts in the first.
    pub fn levels(&self) -> Vec<Level> {
        let mut reader = FieldReader::new(self);
        (0..self.level_count()).map(|index| self.describe_level(index, &mut reader)).collect()
    }

    /// The level that this map is.
    pub fn this_level(&self) -> Level {
        self.describe_level(self.tiled.level_index(), &mut FieldReader::new(self))
    }

    /// Like [`Map::level`], by name.
    ///
    /// # Errors
    /// If there is no such level.
    pub fn level_named(&self, name: &str) -> Result<Self, Error> {
        let index = self.tiled.project().levels.iter().position(|level| level.name == name);
        self.level(index.ok_or_else(|| error!("there is no level \"{name}\""))?)
    }

    /// The indices of the levels that touch this one in the world, so that a player can walk into them.
    pub fn neighbours(&self) -> Vec<usize> {
        let project = self.tiled.project();
        let neighbours = project.neighbours_of(self.tiled.level());
        neighbours.filter_map(|level| project.level_index(level.id).ok()).collect()
    }

    fn describe_level(&self, index: usize, reader: &mut FieldReader<'_>) -> Level {
        let project = self.tiled.project();
        let level = &project.levels[index];
        reader.projection = level.projection();
        let origin = reader.file_view.origin(level.id);
        let fields = project.level_fields.fill_in(&level.fields);
        Level {
            index,
            name: level.name.clone(),
            position: level.position.to_array(),
            size: [level.size.width, level.size.height],
            cell_size: level.cell_size.to_array(),
            pixel_size: level.stated_pixels().unwrap_or(level.pixels()).size().to_array(),
            grid: Grid::of(level.lattice),
            origin: [origin.x, origin.y],
            side_view: level.is_side_view(),
            background: formats::backdrop(project, level),
            parallax_origin: pair(level.parallax_origin),
            fields: reader.read_defined(&fields, &level.fields, Owner::Levels, &project.level_fields),
        }
    }

    /// The pixel in the middle of a cell, on any kind of grid.
    pub fn centre_of(&self, x: i32, y: i32) -> [f32; 2] {
        let cell = Cell::new(x.clamp(-FAR_AWAY, FAR_AWAY), y.clamp(-FAR_AWAY, FAR_AWAY));
        pair(self.tiled.level().projection().centre_of(cell))
    }

    /// The column and row of the cell that a pixel is in, if that cell is in the level.
    pub fn cell_at(&self, pixel: [f32; 2]) -> Option<[i32; 2]> {
        if !pixel.iter().all(|along| along.abs() < FAR_AWAY as f32) {
            return None;
        }
        let level = self.tiled.level();
        let cell = level.projection().cell_at(PixelPoint::from(pixel.map(f64::from)));
        level.size.rect().contains(cell).then_some([cell.x, cell.y])
    }
}
