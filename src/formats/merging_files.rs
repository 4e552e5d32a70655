//! Merges the files of any format that Warren edits, and opens them for comparing.

use std::path::Path;
use std::sync::Arc;

use super::open::open_read_only;
use super::shared::{SourceFile, absolute, has_extension, line_end_of};
use super::{companion, ldtk, native, tiled};
use crate::error::{Context, Result, error};
use crate::formats::merge::{Choices, Conflict, Merger, Sides};
use crate::project::Project;
use crate::read::{self, Storage};

/// The extensions of the files that can be merged. Tiled's maps that are called `.json` can be too.
pub const MERGED: [&str; 7] = ["warren", "tmx", "tmj", "tsx", "tsj", "ldtk", "ldtkl"];

pub struct Merged {
    /// The whole file, in the style and the encoding of ours.
    pub bytes: Vec<u8>,
    pub conflicts: Vec<Conflict>,
    pub warnings: Vec<String>,
}

type MergeTexts = fn(&Path, Sides<&SourceFile>, &mut Merger) -> Result<String>;

/// `name` is the file's real path, which gives its format and its folder. Any conflict that is not among `choices`
/// gets our side.
pub fn merge_files(name: &Path, files: Sides<&SourceFile>, choices: &Choices) -> Result<Merged> {
    let merge_texts = merge_for(name)?;
    let name = absolute(name)?;
    let ours = files.ours;
    let line_end = line_end_of(&ours.text);
    let files = files.map(|file| {
        let has_other_ends = line_end_of(&file.text) != line_end;
        let text = has_other_ends.then(|| file.text.replace("\r\n", "\n").replace('\n', line_end));
        text.map_or_else(|| file.clone(), |text| SourceFile::new(&file.path, &text))
    });
    let texts = files.as_ref().map(|file| file.text.as_str());
    let mut merger = Merger::new(choices);
    // Git gives an empty base where both branches have added the file.
    let merged = if texts.base.trim().is_empty() && texts.ours != texts.theirs {
        texts.of(merger.choose("each side added it, differently")).into()
    } else if texts.base.trim().is_empty() {
        texts.ours.into()
    } else {
        merge_texts(&name, files.as_ref(), &mut merger)?
    };
    let text = texts.agreed().map_or(&*merged, |side| texts.of(side));
    let conflicts = if texts.agreed().is_some() { Vec::new() } else { merger.conflicts };
    Ok(Merged { bytes: ours.encode(text), conflicts, warnings: merger.warnings })
}

fn merge_for(name: &Path) -> Result<MergeTexts> {
    let is_any = |extensions: &[&str]| extensions.iter().any(|extension| has_extension(name, extension));
    if is_any(&["warren"]) {
        Ok(native::merge)
    } else if is_any(&["tmx", "tmj", "json", "tsx", "tsj"]) {
        Ok(tiled::merge)
    } else if is_any(&["ldtk", "ldtkl"]) {
        Ok(ldtk::merge)
    } else {
        Err(error!("the extension must be one of .{}; --name gives a file's real one", MERGED.join(", .")))
            .in_file(name)
    }
}

/// Opens a project or a level's own file. `other` is the file that it will be compared with, whose
/// project may lend it the definitions.
pub fn open_for_comparing(path: &Path, other: &Path) -> Result<Project> {
    if has_extension(path, "ldtkl") {
        return ldtk::open_level_file(path, other);
    }
    if let Some(project) = native::open_level_file(path, other)? {
        return Ok(project);
    }
    if super::in_place::is_saved_in_place(path) {
        // A copy of a map is seldom made with its companion, and then only what the maps hold is compared.
        let is_alone = read::exists(other) && !read::exists(&companion::path_beside(other));
        let left_out = absolute(&companion::path_beside(path))?;
        let hide = move |file: &Path| {
            (is_alone && absolute(file).is_ok_and(|file| file == left_out)).then_some(None)
        };
        return Storage::Overlaid(Arc::new(hide)).run(|| super::in_place::import_as_it_is(path));
    }
    Ok(open_read_only(path)?.0)
}
