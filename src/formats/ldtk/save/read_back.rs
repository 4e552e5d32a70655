//! Reading what a save is about to write, as opening it will.

use std::collections::HashSet;
use std::path::Path;

use super::source::{Source, import_with};
use crate::error::Result;
use crate::formats::ldtk::iid::level_id;
use crate::formats::shared::{Changes, Container, FileChange, JsonText, SourceFile};
use crate::id::LevelId;
use crate::project::Project;

impl Source {
    /// The project that the files hold after `changes`, with all definitions but only these levels. It has no levels
    /// if none are wanted. A level's position is right only if the level states it, in the first world.
    pub fn read_back(&self, changes: &Changes, levels: &[LevelId]) -> Result<(Project, Source)> {
        let own_path = &self.opening.file.path;
        let wanted: HashSet<_> = levels.iter().copied().collect();
        let read = |path: &Path| {
            let mut file = match (changes.get(path), self.files().into_iter().find(|file| file.path == path))
            {
                (Some(FileChange::Edited(bytes) | FileChange::Created(bytes)), _) => {
                    let mut file = self.opening.file.clone();
                    file.text = encoding_rs::UTF_8.decode(bytes).0.into();
                    file.path = path.into();
                    file
                }
                (_, Some(file)) => file.clone(),
                (_, None) => SourceFile::read(path)?,
            };
            if path == own_path {
                file.text = with_only(&file.text, &wanted)?.into();
            }
            Ok(file)
        };
        let (mut imported, source) = import_with(own_path, read)?;
        imported.project.levels.retain(|level| wanted.contains(&level.id) || !has_iids(&source));
        Ok((imported.project, source))
    }
}

/// Without iids, a level's id follows from its name, and so tells nothing about a level that was renamed.
fn has_iids(source: &Source) -> bool {
    let opening = &source.opening;
    let mut levels = opening.baseline.levels.iter().filter_map(|level| opening.metadata.level(level.id));
    levels.all(|level| level.settings.contains_key("iid"))
}

/// A project's text without the levels that are not wanted. The first stays, since the rules are read with a level.
fn with_only(text: &str, wanted: &HashSet<LevelId>) -> Result<String> {
    let mut root = JsonText::root(text).open()?;
    let mut is_first = true;
    filter_levels(&mut root, wanted, &mut is_first)?;
    if let Some(worlds) = root.get("worlds") {
        let mut worlds = worlds.open()?;
        for entry in &mut worlds.entries {
            let Some(source) = entry.original else { continue };
            let mut world = source.open()?;
            filter_levels(&mut world, wanted, &mut is_first)?;
            entry.text = world.finish().into();
        }
        root.set("worlds", worlds.finish());
    }
    Ok(root.finish())
}

fn filter_levels(world: &mut Container, wanted: &HashSet<LevelId>, is_first: &mut bool) -> Result<()> {
    let Some(source) = world.get("levels") else { return Ok(()) };
    let mut levels = source.open()?;
    for entry in std::mem::take(&mut levels.entries) {
        let Some(level) = entry.original else { continue };
        let iid: Option<String> = level.open()?.get("iid").and_then(|iid| iid.parse().ok());
        if std::mem::take(is_first) || iid.is_none_or(|iid| wanted.contains(&level_id(&iid))) {
            levels.entries.push(entry);
        }
    }
    world.set("levels", levels.finish());
    Ok(())
}
