//! Imports a Tiled map, world or project, with the source that saving in place needs.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;

use super::images::ImageFiles;
use super::levels::{Levels, WantedMap};
use super::objects::kind_id;
use super::project_file::{PROJECT_EXTENSION, ProjectFile};
use super::resources::Resources;
use super::template_stamps::read_template_stamps;
use crate::error::{Context, Result};
use crate::formats::shared::{
    FileRole, Imported, SourceFile, absolute, encode_png, has_extension, imported_kind,
};
use crate::formats::tiled::source::{Root, Source};
use crate::formats::tiled::world::World;
use crate::project::{EntityKind, Level, Project, TiledLevel};
use crate::read;
use crate::scene::{Flat, compose};
use crate::tileset::Sheets;

/// Imports a map as one level, or the maps of a `.world` or a `.tiled-project` as a level each.
pub fn import(path: &Path) -> Result<(Imported, Source)> {
    if has_extension(path, "world") {
        with_absolute_path(path, import_world)
    } else if has_extension(path, PROJECT_EXTENSION) {
        with_absolute_path(path, import_project)
    } else {
        import_map(path)
    }
}

pub fn import_map(path: &Path) -> Result<(Imported, Source)> {
    with_absolute_path(path, |path| {
        let mut opening = Opening::under_project(path);
        let levels = Levels::of_one_map(path, &mut opening.resources)?;
        opening.finish(path, Root::Map, levels)
    })
}

/// A source has absolute paths, and an error names the file as it was given.
fn with_absolute_path<T>(path: &Path, read: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    let absolute = absolute(path)?;
    match read(&absolute) {
        Err(problem) if problem.file() == Some(&absolute) => Err(problem.cause()).in_file(path),
        outcome => outcome,
    }
}

fn import_world(path: &Path) -> Result<(Imported, Source)> {
    let mut opening = Opening::under_project(path);
    let resources = &mut opening.resources;
    let world = World::read(path, &mut resources.warnings)?;
    let mut wanted = Vec::new();
    for map in &world.maps {
        if !read::exists(&map.path) {
            resources.note_missing(&map.path, FileRole::Map, path);
        }
        wanted.push(WantedMap {
            path: map.path.clone(),
            position: Some(map.position),
            is_guess: !map.is_listed,
        });
    }
    let levels = Levels::read(&wanted, resources).in_file(path)?;
    opening.finish(path, Root::World(Arc::new(world)), levels)
}

fn import_project(path: &Path) -> Result<(Imported, Source)> {
    let project = ProjectFile::read(path)?;
    let mut warnings = Vec::new();
    let paths = project.possible_maps(&mut warnings).in_file(path)?;
    let wanted: Vec<_> =
        paths.into_iter().map(|path| WantedMap { path, position: None, is_guess: true }).collect();
    let mut opening = Opening::new(Some(project), warnings);
    let mut levels = Levels::read(&wanted, &mut opening.resources).in_file(path)?;
    levels.lay_out_in_rows();
    opening.finish(path, Root::Project, levels)
}

/// The picture of a map that is an image of another. What is amiss in it shows when it is opened itself.
fn draw_map(path: &Path, images: &mut ImageFiles) -> Result<Vec<u8>> {
    let mut opening = Opening::new(None, Vec::new());
    std::mem::swap(images, &mut opening.resources.images);
    let levels = Levels::of_one_map(path, &mut opening.resources);
    std::mem::swap(images, &mut opening.resources.images);
    let (Imported { project, .. }, source) = opening.finish(path, Root::Map, levels?)?;
    images.drawn_files.extend(source.files().into_iter().cloned());
    let sheets = Sheets::load(&project.tilesets);
    let flat = Flat::of(&TiledLevel::new(project, 0)?, &sheets);
    encode_png(&compose(&flat, &sheets).in_file(path)?)
}

/// Each warning once, with its paths counted from the folder of the file that was opened.
fn shortened(warnings: &[String], opened: &Path) -> Vec<String> {
    let folder = opened.parent().filter(|folder| folder.parent().is_some()).map(|folder| folder.join(""));
    let mut shortened = IndexSet::new();
    for warning in warnings {
        shortened.insert(match &folder {
            Some(folder) => warning.replace(folder.to_string_lossy().as_ref(), ""),
            None => warning.clone(),
        });
    }
    shortened.into_iter().collect()
}

/// What has been read so far.
struct Opening {
    project_file: Option<SourceFile>,
    resources: Resources,
}

impl Opening {
    fn new(project: Option<ProjectFile>, mut warnings: Vec<String>) -> Self {
        let mut project_file = None;
        let mut types = Arc::default();
        if let Some(project) = project {
            project_file = Some(project.file);
            types = Arc::new(project.types);
            warnings.extend(project.warnings);
        }
        let mut resources = Resources::new(types, ImageFiles::new(draw_map));
        resources.warnings = warnings;
        Self { project_file, resources }
    }

    /// Starts with the classes and enums of the project that lies above `path`, if one does.
    fn under_project(path: &Path) -> Self {
        let mut warnings = Vec::new();
        let project = ProjectFile::above(path, &mut warnings);
        Self::new(project, warnings)
    }

    /// The project's classes of objects, tiles and properties, then those that only objects name.
    fn kinds(&mut self) -> Result<Vec<EntityKind>> {
        let classes = self.resources.types.classes.iter().filter(|class| class.is_kind());
        let names: IndexSet<_> =
            classes.map(|class| &class.name).chain(&self.resources.kind_names).cloned().collect();
        let mut kinds = Vec::new();
        for name in &names {
            let fields = self.resources.defaults_of_kind(name)?.fields.clone().into();
            let class = self.resources.types.class_of_kind(name);
            let is_class = class.is_some_and(|class| !class.is_placeable());
            kinds.push(EntityKind { id: kind_id(name), is_class, fields, ..imported_kind(name) });
        }
        Ok(kinds)
    }

    fn finish(mut self, path: &Path, root: Root, read: Levels) -> Result<(Imported, Source)> {
        let stamps = read_template_stamps(&read, &mut self.resources);
        let kinds = self.kinds().in_file(path)?;
        let Self { project_file, resources } = self;
        let tilesets = resources.tilesets.into_values().collect();
        let project = Project {
            enums: Arc::new(resources.types.options()),
            stamps,
            ..Project::bare(read.list[0].clone(), tilesets, kinds)
        };
        let project = Project { levels: read.list.into_iter().map(Level::shared).collect(), ..project };
        project.validate().in_file(path)?;

        let source = Source {
            path: path.into(),
            root,
            baseline: project.clone(),
            maps: Arc::new(read.maps),
            tilesets: Arc::new(resources.tileset_sources),
            templates: Arc::new(resources.templates),
            project_file,
            types: resources.types,
            read_only: resources.read_only.into_iter().chain(resources.images.drawn_files).collect(),
            missing: resources.missing.into_values().collect(),
            skipped: read.skipped.into(),
            damaged: read.damaged.into(),
            handed_out: Arc::default(),
        };
        let read_files = source.files().into_iter().map(|file| &file.path).chain(source.skipped.iter());
        let included = read_files.filter(|&file| file != path).cloned().collect();
        let warnings = shortened(&resources.warnings, path);
        Ok((Imported { project, warnings, included }, source))
    }
}
