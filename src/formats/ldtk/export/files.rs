//! The files of an export: the project's own and, if its settings ask for that, one for each level.

use std::collections::HashSet;
use std::path::Path;

use serde_json::json;

use super::atlas::Atlas;
use super::description::Description;
use super::exporter::Exporter;
use super::uids::Uids;
use crate::error::Result;
use crate::formats::ldtk::layout::Layout;
use crate::formats::ldtk::metadata::Metadata;
use crate::formats::ldtk::version::Version;
use crate::formats::shared::{Bundle, Contents, Report, folder_of};
use crate::project::TiledLevel;
use crate::tileset::Sheets;

/// The names that LDtk gives the files of levels.
pub struct LevelFileNames {
    has_indices: bool,
    /// In small letters, since many file systems do not tell the cases apart.
    taken: HashSet<String>,
}

impl LevelFileNames {
    pub fn new(metadata: &Metadata, version: Version) -> Self {
        let has_indices = metadata.has_flag("PrependIndexToLevelFileNames") || version < Version::IIDS;
        Self { has_indices, taken: HashSet::new() }
    }

    /// The folder that LDtk puts a project's levels in, from the project's own folder.
    pub fn folder_for(project_file: &Path) -> String {
        project_file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn usual(&self, index: usize, identifier: &str) -> String {
        if self.has_indices {
            format!("{index:04}-{identifier}.ldtkl")
        } else {
            format!("{identifier}.ldtkl")
        }
    }

    /// Notes that a level has this path, and says whether it was free.
    pub fn take(&mut self, path: &str) -> bool {
        self.taken.insert(path.to_lowercase())
    }

    /// The usual path of a level within `folder`, or one like it that no other level has.
    pub fn unused(&mut self, folder: &str, index: usize, identifier: &str) -> String {
        let mut identifier = identifier.to_owned();
        loop {
            let name = self.usual(index, &identifier);
            let path = if folder.is_empty() { name } else { format!("{folder}/{name}") };
            if self.take(&path) {
                return path;
            }
            identifier.push('_');
        }
    }
}

/// Returns the contents of the file that will lie at `path`, and adds the other files that it needs to `bundle`.
/// It has all levels of the project that `tiled` is one of.
pub fn write(
    tiled: &TiledLevel,
    sheets: &Sheets,
    path: &Path,
    bundle: &mut Bundle,
    report: &mut Report,
) -> Result<Contents> {
    let project = tiled.project();
    let metadata = Metadata::of(project);
    let folder = folder_of(path)?;
    let atlas = Atlas::for_export(sheets, &folder, bundle);
    let mut exporter = Exporter::new(project, &metadata, Version::CURRENT, Uids::new(&metadata), atlas)?;
    exporter.tiled = Some(tiled);
    let every_level: Vec<_> = (0..project.levels.len()).collect();
    let mut writer = FileWriter {
        description: Description::new(exporter, &every_level)?,
        layout: Layout::for_export(metadata.is_set("minifyJson")),
        names: LevelFileNames::new(&metadata, Version::CURRENT),
        level_folder: metadata.is_set("externalLevels").then(|| LevelFileNames::folder_for(path)),
        level_files: Vec::new(),
    };
    let text = writer.project_text()?;
    let FileWriter { description, level_files, level_folder, .. } = writer;
    for line in description.finish().1.into_lines() {
        report.note(line);
    }
    if let Some(name) = level_folder {
        bundle.add_folder(folder.join(name));
    }
    for (reference, level_text) in level_files {
        bundle.add(folder.join(reference), level_text);
    }
    Ok(text)
}

struct FileWriter<'a> {
    description: Description<'a>,
    layout: Layout,
    names: LevelFileNames,
    /// The folder for the levels, if they have files of their own.
    level_folder: Option<String>,
    /// The path of each such file, from the project's folder, with its text.
    level_files: Vec<(String, Contents)>,
}

impl FileWriter<'_> {
    fn project_text(&mut self) -> Result<Contents> {
        let member_indentation = self.layout.deeper("");
        let world_indentation = self.layout.deeper(&member_indentation);
        let levels = self.levels_text(0, &member_indentation)?;
        let mut worlds = Vec::new();
        for (world, number) in self.description.exporter.metadata.worlds.iter().zip(1..) {
            let own = json!({"iid": self.description.places.worlds[number].iid});
            let members = self.description.exporter.defaults.complete("world", Some(&world.settings), own);
            let levels = self.levels_text(number, &self.layout.deeper(&world_indentation))?;
            worlds.push(self.layout.object(&members, vec![("levels", levels)], &world_indentation));
        }
        let written = vec![("levels", levels), ("worlds", self.layout.list(worlds, &member_indentation))];
        Ok(self.layout.object(&self.description.root(), written, ""))
    }

    fn levels_text(&mut self, world: usize, indentation: &str) -> Result<Contents> {
        let inner = self.layout.deeper(indentation);
        let mut texts = Vec::new();
        for index in self.description.levels_of_world(world) {
            let Some(folder) = &self.level_folder else {
                texts.push(self.description.level_text(index, None, &self.layout, &inner)?);
                continue;
            };
            let reference = self.names.unused(folder, index, self.description.level_identifier(index));
            texts.push(self.description.stub_text(index, &reference, &self.layout, &inner)?.into());
            let header = self.description.header();
            self.level_files
                .push((reference, self.description.level_text(index, Some(header), &self.layout, "")?));
        }
        Ok(self.layout.list(texts, indentation))
    }
}
