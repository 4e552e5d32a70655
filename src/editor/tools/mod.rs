//! What pressing and dragging on the map does. A gesture is a state machine, with no window in sight.

mod drawing;
mod objects;
mod painting;
mod picking;
mod selecting;
#[cfg(test)]
mod tests;

pub use self::objects::{editable, entity_at, handles};
pub use self::painting::{footprint, ghost, painter};
pub use self::picking::{Holder, Pick};
use super::dock::Pane;
use super::state::{Ink, State};
use super::{Change, View};
use crate::grid::{Cell, Outline, Point};
use crate::paint::Surface;
use crate::project::{Document, Layer, Level, Style};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Pan,
    Brush,
    Eraser,
    Line,
    Rectangle,
    Ellipse,
    Fill,
    Picker,
    Select,
    Wand,
    Same,
    Objects,
    Trigger,
    Polygon,
    Path,
    Inspect,
}

impl Tool {
    /// Whether it puts down what is on the brush.
    pub fn inks(self) -> bool {
        matches!(self, Self::Brush | Self::Line | Self::Rectangle | Self::Ellipse | Self::Fill)
    }

    pub fn selects(self) -> bool {
        matches!(self, Self::Select | Self::Wand | Self::Same)
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a key or a button")]
pub struct Pointer {
    /// In the level's pixels.
    pub at: Point,
    /// The middle of the view, which parallax goes by.
    pub focus: Point,
    /// How many pixels a click may miss by.
    pub slack: f64,
    /// The right button, which erases.
    pub secondary: bool,
    pub shift: bool,
    pub command: bool,
    pub alt: bool,
}

impl Pointer {
    /// In the cells of a layer or, with none, of the level.
    pub fn on(&self, level: &Level, layer: Option<&Layer>) -> Point {
        let shift = layer.map_or(Style::PLAIN, |layer| level.style_of(layer)).shift(self.focus);
        let cell = layer.and_then(|layer| layer.cell_size).unwrap_or(level.cell_size).rect().max.point();
        [0, 1].map(|axis| (self.at[axis] - shift[axis]) / cell[axis])
    }

    /// On the grid that the tool works on. It stays near the level, so that no stroke is endless.
    pub fn cell(&self, document: &Document, state: &State) -> Cell {
        let reach = f64::from(crate::grid::MAX_SIDE);
        Cell::under(
            self.on(document.level(), working_layer(document, state)).map(|at| at.clamp(-reach, 2.0 * reach)),
        )
    }
}

/// The layer whose grid the tool works on; with none, it is the level's own.
pub fn working_layer<'a>(document: &'a Document, state: &State) -> Option<&'a Layer> {
    let level = document.level();
    let selected = state.layer.and_then(|id| level.layer(id));
    let places = matches!(state.tool, Tool::Trigger | Tool::Polygon | Tool::Path)
        || matches!(state.ink, Ink::Entity(_)) && !state.tool.selects();
    match state.surface(document) {
        _ if state.tool == Tool::Inspect => None,
        _ if places => selected
            .filter(|it| it.holds_entities())
            .or_else(|| level.layers.iter().find(|it| it.holds_entities())),
        Surface::Tiles(_) => selected,
        Surface::Terrain(name) | Surface::Everything(name) => level.grid_under(level.terrain(&name)?),
    }
}

pub trait Gesture {
    fn move_to(&mut self, pointer: Pointer, view: &mut View);

    /// The button is let go. Returns whether the gesture goes on all the same, as drawing a polygon does.
    fn release(&mut self, _view: &mut View) -> bool {
        false
    }

    /// Another press, in a gesture that outlives its first. Returns whether it goes on.
    fn press(&mut self, _pointer: Pointer, _view: &mut View) -> bool {
        true
    }

    /// Ends it with what there is so far.
    fn finish(&mut self, view: &mut View) {
        self.release(view);
    }

    /// Puts back what it changed outside the project; its edits are abandoned for it.
    fn abandon(&mut self, _state: &mut State) {}

    /// What to outline while it goes on, in the cells of the working layer.
    fn sketch(&self) -> Option<Outline> {
        None
    }
}

pub fn begin(pointer: Pointer, view: &mut View) -> Option<Box<dyn Gesture>> {
    view.change(Change::EndGesture);
    view.state.spotlight = None;
    if let Some(pick) = view.state.picking.take() {
        pick.answer(pointer, view);
        return None;
    }
    match view.state.tool {
        Tool::Pan => None,
        Tool::Inspect => {
            let cell = pointer.cell(view.document, view.state);
            view.state.workbench.pinned =
                Some(cell).filter(|&cell| view.state.workbench.pinned != Some(cell));
            view.state.preferences.dock.reveal(Pane::Why);
            None
        }
        tool if tool == Tool::Picker || tool.inks() && pointer.alt => Some(picking::begin(pointer, view)),
        Tool::Select | Tool::Wand | Tool::Same => Some(selecting::begin(pointer, view)),
        Tool::Objects => Some(objects::begin(pointer, view)),
        Tool::Trigger | Tool::Polygon | Tool::Path => drawing::begin(pointer, view),
        _ => painting::begin(pointer, view),
    }
}
