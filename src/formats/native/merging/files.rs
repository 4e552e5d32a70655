//! The merge of each kind of `.warren` file, from text to text.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::definitions::{put_back_removed, share_renames, share_terrain_codes, tell_levels_apart};
use super::schema::WarrenSchema;
use crate::error::{Context, Error, Result, ensure};
use crate::formats::merge::{Merger, References, Sides, items};
use crate::formats::native::level_file::{LEVEL_FORMAT, OwnLevelFile, level_text, project_of_level};
use crate::formats::native::project::{
    ReadProject, json_naming_files, parse_project, parse_with_level_files, project_json, read_project_lazily,
};
use crate::formats::shared::{SourceFile, absolute, folder_of, has_extension, json, line_end_of, read_text};
use crate::grid::Size;
use crate::project::{Level, Project};

const COMPANION_FORMAT: &str = "warren-companion";
const REFERENCES: References =
    References { entities: ["entities", "id"], target: |field| field.get("reference")?.get(1) };

/// Returns the merged text of the file at `name`.
pub fn merge(name: &Path, files: Sides<&SourceFile>, merger: &mut Merger) -> Result<String> {
    let formats = files.try_map(|file| Ok(json::header(&file.text).in_file(&file.path)?.format))?;
    let outcome = match formats.ours.as_deref() {
        Some(LEVEL_FORMAT) => merge_level_files(name, files, merger)?,
        Some(COMPANION_FORMAT) => merge_companions(files, merger)?,
        _ => merge_project_files(name, files, merger)?,
    };
    Ok(match outcome {
        Ok(text) => text.replace('\n', line_end_of(&files.ours.text)),
        Err(misfit) => files.of(merger.give_up(&misfit)).text.to_string(),
    })
}

/// The merged text, or why the merged file would not open.
type Outcome = std::result::Result<String, Error>;

fn merge_project_files(name: &Path, files: Sides<&SourceFile>, merger: &mut Merger) -> Result<Outcome> {
    let folder = folder_of(name)?;
    let mut paths = HashMap::<_, PathBuf>::new();
    let projects = files.try_map(|file| {
        let ReadProject { mut project, level_files, .. } =
            parse_with_level_files(&file.text, &folder).in_file(&file.path)?;
        // Git merges each level's own file by itself.
        for level in &mut project.levels {
            if let Some(path) = level_files.path_of(level.outline().id) {
                paths.insert(level.outline().id, path.into());
                *level = level.outline().clone().shared();
            }
        }
        Ok((project, level_files.is_empty()))
    })?;
    if projects.ours.1 != projects.base.1 || projects.theirs.1 != projects.base.1 {
        return Ok(Err(Error::new("one side has changed whether its levels have files of their own")));
    }
    let merged = merge_projects(name, projects.map(|(project, _)| project), merger);
    Ok(merged.and_then(|merged| {
        Ok(json::lay_out(&json_naming_files(&merged, name, &|id| paths.get(&id).cloned())?))
    }))
}

fn merge_level_files(name: &Path, files: Sides<&SourceFile>, merger: &mut Merger) -> Result<Outcome> {
    let folder = folder_of(name)?;
    let parsed = files.try_map(|file| OwnLevelFile::parse(&file.text, &folder).in_file(&file.path))?;
    let mut definitions = bare_project();
    for file in parsed.as_ref().all() {
        file.add_definitions_to(&mut definitions).in_file(name)?;
    }
    let projects =
        parsed.zip(files).try_map(|(parsed, file)| with_level(&definitions, parsed).in_file(&file.path))?;
    Ok(merge_projects(name, projects, merger).and_then(|merged| {
        ensure!(merged.levels.len() == 1, "they are different levels");
        level_text(&merged.levels[0], &merged, &folder)
    }))
}

fn bare_project() -> Project {
    Project::bare(Level::new("level", Size::square(1)), Vec::new(), Vec::new())
}

fn with_level(definitions: &Project, file: OwnLevelFile) -> Result<Project> {
    Ok(Project { levels: vec![file.into_model(definitions)?.shared()], ..definitions.clone() })
}

fn merge_projects(name: &Path, mut projects: Sides<Project>, merger: &mut Merger) -> Result<Project> {
    share_renames(&mut projects, merger);
    tell_levels_apart(&mut projects, merger);
    share_terrain_codes(&mut projects);
    let removed = put_back_removed(&mut projects);

    let mut definitions = projects.ours.clone();
    for side in [&projects.theirs, &projects.base] {
        Arc::make_mut(&mut definitions.kinds).extend(side.kinds.iter().cloned());
        Arc::make_mut(&mut definitions.rules).terrains.extend(side.rules.terrains.iter().cloned());
    }
    let trees = projects.as_ref().try_map(|project| project_json(project, name))?;
    let tree = merger.object(&WarrenSchema { definitions: Some(definitions) }, "project", trees.as_ref())?;
    REFERENCES.note_lost(trees.as_ref(), &tree, merger);
    let mut merged = parse_project(&tree.to_string(), &folder_of(name)?)?;
    for definition in removed {
        definition.remove_from(&mut merged, &projects.base, merger);
    }
    Ok(merged)
}

fn merge_companions(files: Sides<&SourceFile>, merger: &mut Merger) -> Result<Outcome> {
    let trees = files.try_map(|file| json::from_text::<Value>(&file.text).in_file(&file.path))?;
    let merged = merger.object(&WarrenSchema { definitions: None }, "companion", trees.as_ref());
    Ok(merged.and_then(|merged| {
        let mut codes = HashSet::new();
        let terrains = items(&merged["definitions"]["rules"]["terrains"]);
        ensure!(
            terrains.iter().all(|terrain| codes.insert(terrain["id"].to_string())),
            "each has added a terrain"
        );
        Ok(json::lay_out(&merged))
    }))
}

/// If `path` is a level's own file, a project of that one level. It has the definitions of the level's project, or of
/// `other`'s, if either is found.
pub fn open_level_file(path: &Path, other: &Path) -> Result<Option<Project>> {
    if !has_extension(path, "warren") {
        return Ok(None);
    }
    let text = read_text(path)?;
    if json::header(&text).in_file(path)?.format.as_deref() != Some(LEVEL_FORMAT) {
        return Ok(None);
    }
    let owner_of = |level: &Path| read_project_lazily(&project_of_level(&absolute(level).ok()?)?).ok();
    let mut definitions =
        owner_of(path).or_else(|| owner_of(other)).map_or_else(bare_project, |read| read.project);
    let file = OwnLevelFile::parse(&text, &folder_of(path)?).in_file(path)?;
    file.add_definitions_to(&mut definitions).in_file(path)?;
    with_level(&definitions, file).map(Some).in_file(path)
}
