//! The trait that each tool's state machine implements.

use super::pointer::Pointer;
use crate::editor::model::Context;
use crate::grid::Outline;

/// Up to this many cells, a figure or a moved selection is edited and tiled as it is dragged. A larger one is only
/// outlined until the button is let go.
pub const LIVE_AREA: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Continues,
    Ended,
}

/// What follows a press on the map. All the edits that a gesture emits are one undo step.
///
/// The actions that a method emits take effect after it returns, and before the next method is called.
pub trait Gesture {
    fn move_to(&mut self, pointer: Pointer, cx: &Context);

    /// Ends the gesture with what it has so far.
    fn finish(&mut self, _cx: &Context) {}

    /// The button is let go, which finishes most gestures. Drawing a polygon continues.
    fn release(&mut self, cx: &Context) -> Progress {
        self.finish(cx);
        Progress::Ended
    }

    /// A button is pressed again, in a gesture that outlives its first press.
    fn press(&mut self, _pointer: Pointer, _cx: &Context) -> Progress {
        Progress::Continues
    }

    /// Restores the selection. The caller undoes the gesture's edits.
    fn abandon(&mut self, _cx: &Context) {}

    /// What to outline while the gesture lasts, in the cells of the working layer.
    fn sketch(&self) -> Option<Outline> {
        None
    }
}
