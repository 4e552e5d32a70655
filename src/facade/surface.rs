//! What a cell is to a player, where it is not simply open or solid.

use crate::tileset;

/// What a terrain or a tile is to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Surface {
    /// It is open or solid, and nothing more.
    Plain,
    /// A platform that can be jumped through from below.
    OneWay,
    /// It can be climbed.
    Ladder,
    /// A slope that rises to the right.
    SlopeRight,
    /// A slope that rises to the left.
    SlopeLeft,
    /// Touching it kills.
    Deadly,
}

impl Surface {
    pub(super) fn of(surface: tileset::Surface) -> Self {
        match surface {
            tileset::Surface::Plain => Self::Plain,
            tileset::Surface::OneWay => Self::OneWay,
            tileset::Surface::Ladder => Self::Ladder,
            tileset::Surface::SlopeRight => Self::SlopeRight,
            tileset::Surface::SlopeLeft => Self::SlopeLeft,
            tileset::Surface::Deadly => Self::Deadly,
        }
    }
}
