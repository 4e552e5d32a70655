//! The two axes, as an index into points and vectors. Physics treats one axis at a time.

use std::ops::{Index, IndexMut};

use crate::grid::{Cell, Point, Vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::X, Self::Y];

    pub fn other(self) -> Self {
        match self {
            Self::X => Self::Y,
            Self::Y => Self::X,
        }
    }

    /// The cell that is at `along` on this axis, and at `across` on the other.
    pub fn cell(self, along: i32, across: i32) -> Cell {
        match self {
            Self::X => Cell::new(along, across),
            Self::Y => Cell::new(across, along),
        }
    }
}

/// A yes or a no for each axis.
#[derive(Clone, Copy, Debug, Default)]
pub struct AxisFlags {
    pub x: bool,
    pub y: bool,
}

impl AxisFlags {
    pub fn any(self) -> bool {
        self.x || self.y
    }
}

macro_rules! index_by_axis {
    ($container:ty, $item:ty) => {
        impl Index<Axis> for $container {
            type Output = $item;

            fn index(&self, axis: Axis) -> &$item {
                match axis {
                    Axis::X => &self.x,
                    Axis::Y => &self.y,
                }
            }
        }

        impl IndexMut<Axis> for $container {
            fn index_mut(&mut self, axis: Axis) -> &mut $item {
                match axis {
                    Axis::X => &mut self.x,
                    Axis::Y => &mut self.y,
                }
            }
        }
    };
}

index_by_axis!(Point, f64);
index_by_axis!(Vector, f64);
index_by_axis!(AxisFlags, bool);
