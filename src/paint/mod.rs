//! Turns what a designer does on the map into edits: shapes, selections, brushes and the clipboard.

mod brush;
mod clipboard;
mod learning_plan;
pub mod merge;
mod painter;
mod read_back;
mod search;
mod selection;
pub mod shapes;
mod surface;
pub mod wang;

pub use brush::Brush;
pub use learning_plan::LearningPlan;
pub use painter::Painter;
pub use read_back::{ReadBack, read_back};
pub use search::{Hit, Query};
pub use selection::Selection;
pub use surface::Surface;
