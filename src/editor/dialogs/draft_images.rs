//! The images of a tileset that a dialog is working on, and that the project may not have yet.

use std::sync::Arc;

use crate::editor::model::{Action, Art, Context};
use crate::editor::services::{ImageProblem, Images, Workers};
use crate::tileset::Tileset;

/// What a dialog shows in an image's place until it is decoded.
pub const READING_IMAGE: &str = "Reading the image…";

pub struct DraftImages(Images);

impl DraftImages {
    pub fn new(workers: &Workers) -> Self {
        Self(Images::new(workers))
    }

    /// The art may lack the tileset, or have it as it was a few frames ago.
    pub fn art(&self) -> &Art {
        self.0.art()
    }

    #[cfg(test)]
    pub fn is_current(&self) -> bool {
        self.0.is_current()
    }

    /// Brings the art a step nearer to `tileset`. Call it each frame.
    pub fn follow(&mut self, tileset: &Tileset, cx: &Context) {
        for problem in self.0.follow(&Arc::new(vec![tileset.clone()])) {
            // An unreadable image needs no toast, since the dialog shows its sheet's problem.
            if let ImageProblem::Failed(failure) = problem {
                cx.emit(Action::Refuse(failure));
            }
        }
    }
}
