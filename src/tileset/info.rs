//! What a designer says about single tiles.

use crate::error::{Result, ensure};
use crate::field::{self, Fields};
use crate::grid::{Cell, Outline};

/// One picture of an animation: a tile of the same sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnimationFrame {
    pub at: Cell,
    pub milliseconds: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TileInfo {
    pub name: String,
    pub fields: Fields,
    /// Nothing walks through a cell that it is on.
    pub solid: bool,
    /// Shown in its place, in a loop.
    pub animation: Vec<AnimationFrame>,
    /// For the game's own physics, in the tile's pixels.
    pub shapes: Vec<Outline>,
    pub foreign: crate::foreign::Foreign,
}

impl TileInfo {
    /// The frame that shows at a time, and for how many more milliseconds.
    pub fn frame_at(&self, milliseconds: u64) -> Option<(Cell, u64)> {
        let length = |frame: &AnimationFrame| u64::from(frame.milliseconds);
        let mut into = milliseconds.checked_rem(self.animation.iter().map(length).sum())?;
        self.animation.iter().find_map(|frame| {
            let left = length(frame).checked_sub(into).filter(|&left| left > 0);
            into = into.saturating_sub(length(frame));
            left.map(|left| (frame.at, left))
        })
    }

    pub fn validate(&self) -> Result<()> {
        ensure!(
            self.animation.iter().all(|frame| super::Tile::is_place(frame.at)),
            "a frame lies beyond any sheet"
        );
        self.shapes.iter().try_for_each(Outline::validate)?;
        field::validate(&self.fields)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_frame_shows_for_its_own_time_in_a_loop() {
        let frame = |x, milliseconds| AnimationFrame { at: Cell::new(x, 0), milliseconds };
        let info =
            TileInfo { animation: vec![frame(1, 100), frame(2, 0), frame(3, 50)], ..TileInfo::default() };
        let shown = [0, 99, 100, 149, 150].map(|time| info.frame_at(time).map(|(at, left)| (at.x, left)));
        assert_eq!(shown, [(1, 100), (1, 1), (3, 50), (3, 1), (1, 100)].map(Some));
        assert_eq!(TileInfo::default().frame_at(5), None);
    }
}
