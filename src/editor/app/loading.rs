//! Puts what the loader has read into the project, or into a dialog.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::editor::Editor;
use super::file_tasks::Leaving;
use crate::checks::rule_mistakes;
use crate::editor::model::{DialogRequest, TilesetDraft};
use crate::editor::services::{Loaded, RelinkedImage};
use crate::error::Result;
use crate::formats;
use crate::id::TilesetId;
use crate::project::Edit;
use crate::tileset::Sheets;
use crate::tileset::{ImageSource, Sheet, Tileset};

impl Editor {
    pub(super) fn use_loaded_as_own_step(&mut self, loaded: Loaded) -> Result<()> {
        self.open.document.end_gesture();
        self.use_loaded(loaded)?;
        // The level that a preset generates belongs to the preset's step.
        if !self.open.services.generation.is_running() {
            self.open.document.end_gesture();
        }
        Ok(())
    }

    fn use_loaded(&mut self, loaded: Loaded) -> Result<()> {
        // On the other grids, a tile is seldom the size of its cell.
        let is_orthogonal = self.open.level().lattice.is_orthogonal();
        match loaded {
            Loaded::Tileset(tileset) => {
                let tileset = Tileset { id: TilesetId::random(), ..tileset };
                self.open_tileset_dialog(TilesetDraft {
                    tileset,
                    is_new: true,
                    sets_cell_size: is_orthogonal,
                });
            }
            Loaded::ReplacedImage(tileset) => {
                let cell_size = self.open.level().cell_size;
                let sets_cell_size = tileset.layout().is_some_and(|layout| layout.tile_size == cell_size);
                self.open_tileset_dialog(TilesetDraft { tileset, is_new: false, sets_cell_size });
            }
            Loaded::Relinked(image) => self.relink(&image)?,
            Loaded::ImageLayer { name, image } => self.add_image_layer(&name, image)?,
            Loaded::AutotileSheet(tileset) => {
                self.open_dialog(DialogRequest::FromSheet(Some(Box::new(tileset))))
            }
            Loaded::GuessedSheet(plan) if !is_orthogonal => self.use_loaded(Loaded::Tileset(plan.tileset))?,
            Loaded::GuessedSheet(plan) => self.open_dialog(DialogRequest::GuessedSheet(plan)),
            Loaded::Rules { look, file, mut slips } => {
                self.adopt(*look, &file)?;
                // The images are still being read, so Problems will tell of any tile beyond its sheet.
                slips.extend(rule_mistakes(self.open.project(), &Sheets::default()));
                self.report_new_warnings("Loaded, with warnings", slips);
            }
            Loaded::Preset(preset) => self.use_preset(*preset)?,
            Loaded::RoomGraph(read) => self.use_loaded_graph(read)?,
            Loaded::Run(recording) => self.replay_opened(recording)?,
            Loaded::Sound { name, file } => self.apply(&Edit::SetSound(name.into(), Some(file)))?,
            Loaded::Project(path) => self.confirm(Leaving::Open(Some(path))),
        }
        Ok(())
    }

    fn open_tileset_dialog(&mut self, draft: TilesetDraft) {
        self.open_dialog(DialogRequest::Tileset(Box::new(draft)));
    }

    /// Points the tilesets at an image that has been found, and at the missing ones that moved along with it.
    fn relink(&mut self, found: &RelinkedImage) -> Result<()> {
        let missing = self.missing_images();
        let mut edits = Vec::new();
        for old in self.open.project().tilesets.iter() {
            let mut tileset = old.clone();
            for source in tileset.sources_mut() {
                if missing.contains(source)
                    && let ImageSource::File(path) = source
                    && let Some(new) = new_place(path, found)
                {
                    *path = new;
                }
            }
            if tileset != *old {
                edits.push(Edit::PutTileset(Box::new(tileset)));
            }
        }
        self.apply(&Edit::Named("relink images", edits))
    }

    /// The images that stripes stand in for.
    pub(super) fn missing_images(&self) -> HashSet<ImageSource> {
        let sheets = self.images.art().sheets.iter();
        sheets.filter(|sheet| sheet.problem.is_some()).map(Sheet::source).cloned().collect()
    }
}

/// Where a missing image is, if it is the one that was found or lies in the same way relative to it.
fn new_place(missing: &Path, found: &RelinkedImage) -> Option<PathBuf> {
    if missing == found.old {
        return Some(found.new.clone());
    }
    let relative = pathdiff::diff_paths(missing, found.old.parent()?)?;
    let path = formats::absolute(&found.new.parent()?.join(relative)).ok()?;
    path.is_file().then_some(path)
}
