//! Reading what a save is about to write, as opening it will.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::source::{Source, import_with};
use crate::error::Result;
use crate::formats::ldtk::version::Version;
use crate::formats::shared::{Changes, Container, FileChange, JsonText, SourceFile};
use crate::id::LevelId;
use crate::project::Project;

impl Source {
    /// The project that the files hold after the `changes` of the save which returned this source, with all
    /// definitions but only these levels. A level's position is right only in the first world, if that is not linear.
    ///
    /// In a file with no iids a level's id follows from its name, so such a file gives all of its levels.
    pub fn read_back(&self, changes: &Changes, levels: &[LevelId]) -> Result<(Project, Source)> {
        let own_path = &self.opening.file.path;
        let wanted: HashSet<_> = levels.iter().copied().collect();
        let has_iids = self.has_iids();
        let opened: HashMap<_, _> =
            self.files().into_iter().map(|file| (file.path.as_path(), file)).collect();
        let read = |path: &Path| {
            let mut file = opened.get(path).copied().unwrap_or(&self.opening.file).clone();
            file.path = path.into();
            if path == own_path && has_iids {
                file.text = self.with_only(&wanted)?.into();
                return Ok(file);
            }
            let text = match changes.get(path) {
                Some(FileChange::Edited(bytes) | FileChange::Created(bytes)) => {
                    encoding_rs::UTF_8.decode(bytes).0
                }
                _ if opened.contains_key(path) => Cow::Borrowed(opened[path].text.as_str()),
                _ => return SourceFile::read(path),
            };
            file.text = text.into_owned().into();
            Ok(file)
        };
        let (mut imported, source) = import_with(own_path, read)?;
        let first = self.saved_levels()[0];
        if has_iids && !wanted.contains(&first) {
            imported.project.levels.remove(0);
        }
        Ok((imported.project, source))
    }

    fn has_iids(&self) -> bool {
        let opening = &self.opening;
        let mut levels = opening.baseline.levels.iter().filter_map(|level| opening.metadata.level(level.id));
        opening.version >= Version::IIDS && levels.all(|level| level.settings.contains_key("iid"))
    }

    /// The ids of the levels, in the order of the file.
    fn saved_levels(&self) -> Vec<LevelId> {
        if self.memory.levels.is_empty() {
            return self.opening.baseline.levels.iter().map(|level| level.id).collect();
        }
        self.memory.levels.clone()
    }

    /// The saved text without the levels that are not wanted. The first stays, since rules are read with a level.
    fn with_only(&self, wanted: &HashSet<LevelId>) -> Result<String> {
        let outline = self.opening.outline()?;
        let text = self.memory.outline.as_ref().unwrap_or(&outline.text);
        let numbered = self.saved_levels().into_iter().enumerate();
        let mut stays = numbered.map(|(position, id)| position == 0 || wanted.contains(&id));
        let mut root = JsonText::root(text).open()?;
        filter_levels(&mut root, &mut stays)?;
        if let Some(worlds) = root.get("worlds") {
            let mut worlds = worlds.open()?;
            for entry in &mut worlds.entries {
                let Some(source) = entry.original else { continue };
                let mut world = source.open()?;
                filter_levels(&mut world, &mut stays)?;
                entry.text = world.finish().into();
            }
            root.set("worlds", worlds.finish());
        }
        outline.filled(&root.finish(), &self.opening.file.text)
    }
}

/// `stays` says of each level in turn whether it stays.
fn filter_levels(world: &mut Container, stays: &mut impl Iterator<Item = bool>) -> Result<()> {
    let Some(source) = world.get("levels") else { return Ok(()) };
    let mut levels = source.open()?;
    levels.entries.retain(|_| stays.next().unwrap_or(true));
    world.set("levels", levels.finish());
    Ok(())
}
