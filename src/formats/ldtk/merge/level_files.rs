//! LDtk's files as plain JSON, and a level's own file together with its project.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::parts::{levels, update};
use super::uids::follow_identifiers;
use crate::error::{Context, Error, Result, ensure, error};
use crate::formats::ldtk::save::{Patcher, import_with};
use crate::formats::shared::{
    JsonText, SourceFile, absolute, folder_of, has_extension, json, read_text, resolve,
};
use crate::project::Project;
use crate::read;

/// `key` is a member that such a file must have.
pub fn parse(text: &str, key: &str) -> Result<Value> {
    ensure!(!text.trim().is_empty(), "the file is empty");
    let tree: Value = json::from_text(text)?;
    ensure!(tree.get(key).is_some(), "not as LDtk writes it: it has no \"{key}\"");
    Ok(tree)
}

/// `text`, which holds `before`, changed to hold `after`.
pub fn patched(text: &str, before: &Value, after: &Value) -> Result<String> {
    let root = JsonText::root(text);
    let mut members = root.open()?;
    let (Some(old), Some(new)) = (before.as_object(), after.as_object()) else { return Ok(text.into()) };
    Patcher::new(text, false).members(&mut members, old, new)?;
    let text = root.file_with(&members.finish());
    ensure!(
        serde_json::from_str::<Value>(&text).is_ok_and(|written| written == *after),
        "the result could not be written"
    );
    Ok(text)
}

/// The project that a level's file belongs to: the one that its folder is named after, or else one beside that folder.
pub fn owner_of(level_file: &Path) -> Result<(PathBuf, Value)> {
    let folder = folder_of(&absolute(level_file)?)?;
    let mut candidates = read::files_in(&folder_of(&folder)?).unwrap_or_default();
    candidates.retain(|path| has_extension(path, "ldtk"));
    candidates.sort_by_key(|path| (path.file_stem() != folder.file_name(), path.clone()));
    let path =
        candidates.into_iter().next().ok_or_else(|| error!("there is no .ldtk project beside its folder"))?;
    let project = parse(&read_text(&path)?, "defs").in_file(&path)?;
    Ok((path, project))
}

/// A project with the definitions of `owner`, and one level within it.
pub fn with_only_level(owner: &Value, level: &Value) -> Value {
    let mut project = owner.clone();
    project["levels"] = json!([level]);
    update(&mut project, "worlds", json!([]));
    update(&mut project, "externalLevels", false);
    project
}

/// A project of the one level in a file. It has the definitions of that level's project, or else of `other`'s.
pub fn open_level_file(path: &Path, other: &Path) -> Result<Project> {
    let level = parse(&read_text(path)?, "layerInstances").in_file(path)?;
    let (owner_path, owner) =
        owner_of(path).or_else(|cause| owner_of(other).map_err(|_| cause)).in_file(path)?;
    let text = with_only_level(&owner, &level).to_string();
    let imported = import_with(&owner_path, |path| Ok(SourceFile::new(path, &text)));
    Ok(imported.map_err(|problem| Error::new(problem.cause())).in_file(path)?.0.project)
}

/// The new bytes of each level file of a project whose uids are not those that the project has for the same names.
pub fn repaired_level_files(path: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let project = parse(&read_text(path)?, "defs").in_file(path)?;
    let mut repaired = Vec::new();
    for reference in levels(&project).filter_map(|stub| stub["externalRelPath"].as_str()) {
        let file = SourceFile::read(&resolve(reference, &folder_of(path)?)?)?;
        let before = parse(&file.text, "layerInstances").in_file(&file.path)?;
        let mut after = before.clone();
        follow_identifiers(&mut after, &project);
        if after != before {
            repaired.push((
                file.path.clone(),
                file.encode(&patched(&file.text, &before, &after).in_file(&file.path)?),
            ));
        }
    }
    Ok(repaired)
}
