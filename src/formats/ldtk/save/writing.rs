//! One save from start to end.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::losses::{note_level, note_other_outputs};
use super::patcher::Patcher;
use super::retiling::levels_to_tile;
use super::saver::{Differences, Saver};
use super::source::{Memory, Source};
use crate::error::{Context, Result};
use crate::formats::ldtk::export::{Atlas, Description, Exporter, Uids};
use crate::formats::ldtk::layout::Layout;
use crate::formats::shared::{Bundle, Changes, JsonText, Report, folder_of};
use crate::id::TilesetId;
use crate::project::Project;

/// How an attempt at a save ended.
enum Attempt {
    Saved(Memory),
    /// Tiles are in use that lie beyond the stated size of these tilesets, whose images have grown.
    Outgrown(BTreeSet<TilesetId>),
}

impl Source {
    /// Adds to `changes` how the files must differ from their state at the opening. It writes nothing. Returns the
    /// source for the next save.
    pub fn save(&self, project: &Project, changes: &mut Changes, report: &mut Report) -> Result<Self> {
        if self.memory.uids.is_none() && *project == self.opening.baseline {
            return Ok(self.clone());
        }
        let mut outgrown = BTreeSet::new();
        loop {
            match self.attempt(project, &outgrown, changes, report).in_file(&self.opening.file.path)? {
                Attempt::Saved(memory) => {
                    return Ok(Self { opening: self.opening.clone(), memory: Arc::new(memory) });
                }
                Attempt::Outgrown(tilesets) => outgrown = tilesets,
            }
        }
    }

    /// The opened project's `toc` and `levels` as the rules and the definitions give them, whatever the file has stored.
    /// Only the levels at the indices `to_tile` have their layers.
    pub fn derive(&self, to_tile: &[usize]) -> Result<Value> {
        let opening = &*self.opening;
        let mut project = opening.baseline.clone();
        project.retile();
        let folder = folder_of(&opening.file.path)?;
        let mut unused_images = Bundle::default();
        let atlas = Atlas::in_place(&project.tilesets, &opening.metadata, &folder, &mut unused_images);
        let mut description = self.describe(&project, Uids::new(&opening.metadata), atlas, to_tile)?;
        let mut levels = Vec::new();
        for index in 0..project.levels.len() {
            levels.push(if to_tile.contains(&index) {
                JsonText::root(&description.level_text(index, None, &Layout::for_export(true), "")?.text()?)
                    .parse()?
            } else {
                Value::Object(description.level_head(index)?)
            });
        }
        Ok(json!({"toc": description.contents_and_defs().get("toc"), "levels": levels}))
    }

    fn describe<'a>(
        &'a self,
        project: &'a Project,
        uids: Uids,
        atlas: Atlas<'a>,
        to_tile: &[usize],
    ) -> Result<Description<'a>> {
        let exporter = Exporter::new(project, &self.opening.metadata, self.opening.version, uids, atlas)?;
        Description::new(exporter, to_tile)
    }

    fn attempt(
        &self,
        project: &Project,
        outgrown: &BTreeSet<TilesetId>,
        changes: &mut Changes,
        report: &mut Report,
    ) -> Result<Attempt> {
        let opening = &*self.opening;
        let folder = folder_of(&opening.file.path)?;
        let mut unused_images = Bundle::default();
        let atlas =
            Atlas::in_place(&opening.baseline.tilesets, &opening.metadata, &folder, &mut unused_images);
        let mut before = self.describe(&opening.baseline, Uids::new(&opening.metadata), atlas, &[])?;

        let every_level = || (0..project.levels.len()).collect();
        let to_tile = if outgrown.is_empty() { levels_to_tile(project, opening) } else { every_level() };
        let uids = self.memory.uids.as_ref().unwrap_or(&before.exporter().uids).clone();
        let mut images = Bundle::default();
        let mut atlas = Atlas::in_place(&project.tilesets, &opening.metadata, &folder, &mut images);
        atlas.outgrown.clone_from(outgrown);
        let mut after = self.describe(project, uids, atlas, &to_tile)?;
        if after.exporter().atlas.outgrown != *outgrown {
            return Ok(Attempt::Outgrown(after.exporter().atlas.outgrown.clone()));
        }

        let differences = Differences::between(&mut before, &mut after, &to_tile);
        let outline =
            Saver { opening, before: &mut before, after: &mut after, differences }.save(changes, report)?;

        let layer_uids =
            to_tile.iter().map(|&index| (project.levels[index].id, after.layer_uids(index))).collect();
        let levels = after.levels_in_file_order().into_iter().map(|index| project.levels[index].id).collect();
        let (_, old_warnings) = before.finish();
        let (uids, warnings) = after.finish();
        let old_warnings: HashSet<_> = old_warnings.into_lines().into_iter().collect();
        for line in warnings.into_lines().into_iter().filter(|line| !old_warnings.contains(line)) {
            report.note(line);
        }
        let mut memory = Memory {
            uids: Some(uids),
            outline: Some(outline),
            levels,
            images: self.memory.images.clone(),
            layer_uids,
        };
        add_images(&images, &mut memory, changes)?;
        Ok(Attempt::Saved(memory))
    }
}

impl Saver<'_, '_> {
    /// Returns the edited outline.
    fn save(mut self, changes: &mut Changes, report: &mut Report) -> Result<String> {
        let file = &self.opening.file;
        let patcher = Patcher::for_file(file, self.opening);
        let outline = self.opening.outline()?;
        let source = JsonText::root(&outline.text);
        let mut root = source.open()?;
        self.save_worlds(&mut root, &patcher, changes)?;
        patcher.members(&mut root, &self.before.contents_and_defs(), &self.after.contents_and_defs())?;
        let edited = source.file_with(&root.finish());
        changes.edit(file, &outline.filled(&edited, &file.text)?);

        for (index, level) in self.after.project().levels.iter().enumerate() {
            if self.differences.has_changed(level) {
                let old = self.before.level_index(level.id).map(|old| &**self.opening.baseline.levels[old]);
                note_level(self.after, index, old, report);
                note_other_outputs(&self.opening.metadata, report);
            }
        }
        Ok(edited)
    }
}

/// Creates the images that are needed and were not there at the opening.
fn add_images(images: &Bundle, memory: &mut Memory, changes: &mut Changes) -> Result<()> {
    for (path, contents) in images.files() {
        memory.images.insert(path.into(), contents.bytes()?.into());
    }
    let is_needed = |path: &Path| images.has_shared(path);
    for (path, bytes) in memory.images.iter().filter(|(path, _)| is_needed(path)) {
        changes.create(path.clone(), bytes.clone());
    }
    Ok(())
}
