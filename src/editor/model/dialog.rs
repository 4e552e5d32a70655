//! Requests to open a dialog, each with what the dialog starts from.

use eframe::egui::TextureHandle;

use super::command::Command;
use crate::id::{KindId, LevelId, TilesetId};
use crate::paint::{LearningPlan, ReadBack};
use crate::project::Template;
use crate::rules::{LearnedRules, SheetPlan, Unshown};
use crate::tileset::Tileset;

pub enum DialogRequest {
    Tileset(Box<TilesetDraft>),
    /// Rules from an autotile sheet. With no tileset, the dialog starts from the palette's.
    FromSheet(Option<Box<Tileset>>),
    /// The same dialog, on what was guessed of a sheet, and ready to make a terrain of it.
    GuessedSheet(Box<SheetPlan>),
    NewProject,
    LearnedRules(Box<LearnedOffer>),
    ReadBack(Box<ReadBack>),
    Template {
        template: Box<Template>,
        /// The index of the project's template that is being edited, or none for a new one.
        replaces: Option<usize>,
    },
    /// The Wang sets of a tileset. It starts at the set with this key, if there is one.
    WangSets(TilesetId, u32),
    /// The command is run once the dialog is accepted.
    PlaySetup(Command),
    EntityScript(KindId),
    Resize,
    Palette,
    Shortcuts,
    Report(Report),
    Exports,
    Relink,
}

/// A tileset as the tileset dialog starts with it.
pub struct TilesetDraft {
    pub tileset: Tileset,
    /// Whether the project does not have the tileset yet.
    pub is_new: bool,
    /// Whether the level's cells are to take the tile size.
    pub sets_cell_size: bool,
}

impl DialogRequest {
    /// The settings of a tileset that the project has.
    pub fn tileset_settings(tileset: &Tileset) -> Self {
        Self::Tileset(Box::new(TilesetDraft {
            tileset: tileset.clone(),
            is_new: false,
            sets_cell_size: false,
        }))
    }
}

/// Rules that were learned, for the designer to look over before they are used.
pub struct LearnedOffer {
    pub rules: LearnedRules,
    /// The level and the patch of it that the rules were learned from.
    pub level: LevelId,
    pub plan: LearningPlan,
    pub unshown: Vec<Unshown>,
    /// The level as the rules would tile it.
    pub preview: TextureHandle,
    /// The project's revision at the time. On any other, clearing the patch could wipe newer work.
    pub revision: u64,
}

/// What an import or an export approximated.
pub struct Report {
    pub title: &'static str,
    pub lines: Vec<String>,
}
