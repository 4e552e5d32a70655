//! The name, fields, animation and collision shapes that a designer gives to one tile.

use super::surface::{SURFACE_FIELD, Surface};
use super::tile::Tile;
use crate::error::{Result, ensure};
use crate::field::{self, Field, Fields};
use crate::foreign::Foreign;
use crate::grid::{Cell, Outline, PixelUnit};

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
    /// Nothing walks through a cell that the tile is on.
    pub solid: bool,
    /// These frames show in place of the tile, in a loop.
    pub animation: Vec<AnimationFrame>,
    /// Collision shapes, for Play and for the game's own physics.
    pub shapes: Vec<Outline<PixelUnit>>,
    pub foreign: Foreign,
}

impl TileInfo {
    /// It is a field, so that it reaches every engine. Any other text there is the game's own business.
    pub fn surface(&self) -> Surface {
        match self.fields.get(SURFACE_FIELD) {
            Some(Field::Text(word) | Field::Enum { value: word, .. }) => {
                Surface::from_word(word).unwrap_or_default()
            }
            _ => Surface::Plain,
        }
    }

    pub fn set_surface(&mut self, surface: Surface) {
        if surface != Surface::Plain {
            self.fields.insert(SURFACE_FIELD.into(), Field::Text(surface.word().into()));
        } else if self.surface() != Surface::Plain {
            self.fields.remove(SURFACE_FIELD);
        }
    }

    /// The frame that shows at a time, and for how many more milliseconds.
    pub fn frame_at(&self, milliseconds: u64) -> Option<(Cell, u64)> {
        let loop_length = self.animation.iter().map(|frame| u64::from(frame.milliseconds)).sum();
        let time_in_loop = milliseconds.checked_rem(loop_length)?;
        let mut frame_end = 0;
        for frame in &self.animation {
            frame_end += u64::from(frame.milliseconds);
            if time_in_loop < frame_end {
                return Some((frame.at, frame_end - time_in_loop));
            }
        }
        None
    }

    pub fn validate(&self) -> Result<()> {
        ensure!(self.animation.iter().all(|frame| Tile::is_place(frame.at)), "a frame lies beyond any sheet");
        for shape in &self.shapes {
            shape.validate()?;
        }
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
