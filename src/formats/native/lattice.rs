//! The kind of a grid as it is stored.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::grid::{Lattice, Parity, Stagger, StaggerAxis};

/// The kind of grid, in Tiled's terms.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum LatticeFile {
    #[default]
    Orthogonal,
    Isometric,
    Staggered {
        axis: AxisFile,
        index: IndexFile,
    },
    Hexagonal {
        axis: AxisFile,
        index: IndexFile,
        /// The length in pixels of a hexagon's two upright or level sides.
        side: i32,
    },
}

/// With `x` every other column is shifted, and with `y` every other row.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AxisFile {
    X,
    Y,
}

/// Which columns or rows are shifted.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum IndexFile {
    Odd,
    Even,
}

impl LatticeFile {
    pub fn of(lattice: Lattice) -> Self {
        let stagger = lattice.stagger().unwrap_or_default();
        let axis = if stagger.axis == StaggerAxis::X { AxisFile::X } else { AxisFile::Y };
        let index = if stagger.index == Parity::Odd { IndexFile::Odd } else { IndexFile::Even };
        match lattice {
            Lattice::Orthogonal => Self::Orthogonal,
            Lattice::Isometric => Self::Isometric,
            Lattice::Staggered(_) => Self::Staggered { axis, index },
            Lattice::Hexagonal { side, .. } => Self::Hexagonal { axis, index, side },
        }
    }

    pub fn to_model(&self) -> Lattice {
        let stagger = |axis, index| Stagger {
            axis: if axis == AxisFile::X { StaggerAxis::X } else { StaggerAxis::Y },
            index: if index == IndexFile::Odd { Parity::Odd } else { Parity::Even },
        };
        match *self {
            Self::Orthogonal => Lattice::Orthogonal,
            Self::Isometric => Lattice::Isometric,
            Self::Staggered { axis, index } => Lattice::Staggered(stagger(axis, index)),
            Self::Hexagonal { axis, index, side } => {
                Lattice::Hexagonal { stagger: stagger(axis, index), side }
            }
        }
    }
}
