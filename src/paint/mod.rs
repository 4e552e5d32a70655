//! Turns what a designer does on the map into edits: shapes, selections, brushes and the clipboard.

mod brush;
mod clipboard;
pub mod merge;
mod painter;
mod selection;
pub mod shapes;
mod surface;
pub mod wang;

pub use brush::Brush;
pub use painter::Painter;
pub use selection::Selection;
pub use surface::Surface;
