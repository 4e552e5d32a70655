//! Leads a game from a reference into another level to that level's file. Beside a field `to`, an export that has a
//! file for each level gets the field `to_file`.

use std::path::PathBuf;

use super::format::Format;
use super::shared::{absolute, file_name_from};
use crate::error::Result;
use crate::field::{self, Field, FieldType, Fields};
use crate::id::LevelId;
use crate::project::{Entity, Export, LEVEL_PATTERN, Layer, Level, Project};

const SUFFIX: &str = "_file";

/// The project, with those fields added throughout one level.
pub fn with_level_files(project: &Project, level_index: usize, export: &Export) -> Result<Project> {
    let own = &project.levels[level_index];
    let export = &Export { file: absolute(&export.file)?, ..export.clone() };
    let leaves_level = |fields: &Fields| field::references(fields).any(|target| target.level != own.id);
    let file_of = |id: LevelId| level_file(project, own, export, project.level(id)?);

    let mut level = Level::clone(own);
    add_files(&mut level.fields, &project.level_fields.fill_in(&own.fields), own.id, &file_of);
    for entities in level.layers.iter_mut().filter_map(Layer::entities_mut) {
        let with_files = |mut entity: Entity| {
            let all = project.fields_of(&entity);
            add_files(&mut entity.fields, &all, own.id, &file_of);
            Some(entity)
        };
        entities.rewrite(|entity| leaves_level(&project.fields_of(entity)), with_files);
    }
    let mut project = project.clone();
    project.levels[level_index] = level.shared();
    Ok(project)
}

/// `all` are the owner's fields, with those that it inherits. In a list, an item with no other file is empty.
fn add_files(own: &mut Fields, all: &Fields, level: LevelId, file_of: &dyn Fn(LevelId) -> Option<PathBuf>) {
    let path_of = |item: &Field| match item {
        Field::Reference(Some(target)) if target.level != level => {
            Some(file_of(target.level)?.to_str()?.to_owned())
        }
        _ => None,
    };
    for (name, field) in all {
        let paths: Vec<_> = field.items().iter().map(path_of).collect();
        let file_name = format!("{name}{SUFFIX}");
        if paths.iter().all(Option::is_none) || all.contains_key(&file_name) {
            continue;
        }
        let mut files: Vec<_> = paths.into_iter().map(|path| Field::File(path.unwrap_or_default())).collect();
        own.insert(
            file_name,
            if field.is_list() { Field::List(FieldType::File, files) } else { files.remove(0) },
        );
    }
}

/// Where `target` is exported: by the pattern of this export, by one of the same format that the project remembers,
/// or else beside this file under its own name, if this one is named after its level.
fn level_file(project: &Project, own: &Level, export: &Export, target: &Level) -> Option<PathBuf> {
    let name = file_name_from(&target.name);
    let by_pattern = |export: &Export| {
        let path = export.file.to_str().filter(|path| path.contains(LEVEL_PATTERN))?;
        Some(PathBuf::from(path.replace(LEVEL_PATTERN, &name)))
    };
    let remembered = || {
        let has_format = |other: &&Export| Format::of(&other.file) == Format::of(&export.file);
        let mut others: Vec<_> = project.exports.iter().filter(has_format).collect();
        others.sort_by_key(|other| other.file.parent() != export.file.parent());
        others.into_iter().find_map(|other| match other.level {
            Some(level) if level != target.id => None,
            Some(_) => by_pattern(other).or_else(|| Some(other.file.clone())),
            None => by_pattern(other),
        })
    };
    let beside = || {
        let prefix = export.file.file_stem()?.to_str()?.strip_suffix(&file_name_from(&own.name))?;
        Some(
            export
                .file
                .with_file_name(format!("{prefix}{name}"))
                .with_added_extension(export.file.extension()?),
        )
    };
    by_pattern(export).or_else(remembered).or_else(beside)
}
