//! From what a designer does on the map to edits: shapes, selections, brushes and the clipboard.

mod brush;
mod clipboard;
mod selection;
pub mod shapes;

pub use brush::{Brush, Painter};
pub use selection::Selection;

use crate::grid::{Cell, Rect};
use crate::id::Id;
use crate::project::{Document, Layer};
use crate::tileset::Paint;

/// What a tool reads and clears.
#[derive(Clone, Debug, PartialEq)]
pub enum Surface {
    Terrain(String),
    /// The tiles that show on a layer, whether painted or placed by rules.
    Tiles(Id),
    /// This terrain layer to look at; to copy and to clear, all terrain, hand-painted tiles and entities.
    Everything(String),
}

impl Surface {
    pub fn area(&self, document: &Document) -> Rect {
        let size = match self {
            Self::Tiles(_) => self.layer(document).map(|layer| layer.tiles.painted().size()),
            Self::Terrain(name) | Self::Everything(name) => {
                document.level().terrain(name).map(|it| it.cells().size())
            }
        };
        size.unwrap_or(document.level().size).rect()
    }

    fn layer<'a>(&self, document: &'a Document) -> Option<&'a Layer> {
        if let Self::Tiles(id) = self { document.level().layer(*id) } else { None }
    }

    /// Whether a cell holds the same as `model` does. Flips make no difference.
    pub fn likeness<'a>(&self, document: &'a Document, model: Cell) -> Box<dyn Fn(Cell) -> bool + 'a> {
        match self {
            Self::Terrain(name) | Self::Everything(name) => {
                let Some(terrain) = document.level().terrain(name) else { return Box::new(|_| true) };
                let wanted = terrain.cells().get(model);
                Box::new(move |cell| terrain.cells().get(cell) == wanted)
            }
            Self::Tiles(_) => {
                let tiled = self.layer(document).and_then(|layer| document.tiler().layer(layer.name()));
                let Some(tiled) = tiled else { return Box::new(|_| false) };
                let shown = |mark: &crate::rules::Mark| {
                    mark.tile(&document.project().rules)
                        .map_or(Paint::UNTOUCHED, |tile| tile.unflipped().into())
                };
                let wanted = shown(tiled.mark_at(model));
                let alike: Vec<_> = tiled.marks.iter().map(|mark| shown(mark) == wanted).collect();
                Box::new(move |cell| alike[usize::from(tiled.cells.get(cell))])
            }
        }
    }
}
