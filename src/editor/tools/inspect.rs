//! The Inspect tool, which keeps the Why panel on a cell.

use super::pointer::Pointer;
use crate::editor::model::{Command, Context, Pane, ViewAction};

/// A second click on the pinned cell lets it go.
pub fn click(press: Pointer, cx: &Context) {
    let cell = press.cell(cx);
    let is_pinned = cx.workspace.view.pinned_cell == Some(cell);
    cx.emit(ViewAction::PinCell(if is_pinned { None } else { Some(cell) }));
    cx.emit(Command::Pane(Pane::Why));
}
