//! What every painter of the map needs: the level on show, and where it is on the screen.

use eframe::egui::Ui;

use crate::editor::model::Context;
use crate::editor::render::{CellLens, Lens};
use crate::editor::tools;
use crate::project::{Layer, Level, Project};

pub struct Canvas<'a> {
    pub ui: &'a Ui,
    pub lens: Lens,
    /// The project that is edited or, in a replay, the replay's own.
    pub project: &'a Project,
    pub level: &'a Level,
}

impl<'a> Canvas<'a> {
    /// The lens on the level's own cells.
    pub fn cells(&self) -> CellLens {
        self.cells_of(None)
    }

    pub fn cells_of(&self, layer: Option<&Layer>) -> CellLens {
        self.lens.onto(self.level, layer)
    }

    /// The layer whose grid the tool in hand works on.
    pub fn working_layer(&self, cx: &Context) -> Option<&'a Layer> {
        self.level.layer(tools::working_layer(cx)?.id)
    }

    pub fn working_cells(&self, cx: &Context) -> CellLens {
        self.cells_of(self.working_layer(cx))
    }
}
