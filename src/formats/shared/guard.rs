//! The one guard against overwriting. The command line, the library and the editor all write through it.
//!
//! Paths are compared after symbolic links are followed, so no other spelling of a path gets past it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::paths::{folder_of, has_extension, have_same_extension, real_path};
use crate::error::{Context, Result, error};
use crate::project::Project;
use crate::tileset::{ImageSource, Tileset};

/// The files that a project was read from. The default is none, as for a generated project.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources {
    /// The file that was opened. The whole project may be written back over it, in the same format, unless it is
    /// among the `included` too.
    pub origin: Option<PathBuf>,
    /// The files that no export may replace, such as a rule file, or all those of another editor's project.
    pub included: Vec<PathBuf>,
}

impl Sources {
    /// The sources of a project that is all in one file.
    pub fn of_file(file: &Path) -> Self {
        Self { origin: Some(file.into()), included: Vec::new() }
    }
}

/// Decides which files may be written. The default guard allows any, which suits a file such as the preferences.
#[derive(Clone, Debug, Default)]
pub struct Guard {
    protected: Vec<(PathBuf, Protection)>,
    confinement: Option<Confinement>,
}

/// Why a file must not be written over.
#[derive(Clone, Copy, Debug)]
enum Protection {
    Image,
    Sound,
    Input,
    /// The file that was opened, of a project that has this many levels.
    Origin {
        level_count: usize,
    },
}

#[derive(Clone, Debug)]
struct Confinement {
    project_file: PathBuf,
    chosen: Vec<PathBuf>,
    remedy: &'static str,
}

/// A file that is about to be written.
pub(super) struct Target<'a> {
    pub path: &'a Path,
    /// How many levels it has, if its format can hold several.
    pub level_count: Option<usize>,
}

impl Guard {
    /// Protects a project's images and sounds, and the files that it was read from.
    pub fn new(project: &Project, sources: &Sources) -> Self {
        let mut guard = Self::default();
        guard.protect_images(&project.tilesets);
        for sound in project.sounds.values() {
            guard.protected.push((sound.clone(), Protection::Sound));
        }
        for file in &sources.included {
            guard.protect_input(file);
        }
        if let Some(origin) = &sources.origin {
            let level_count = project.levels.len();
            guard.protected.push((origin.clone(), Protection::Origin { level_count }));
        }
        guard
    }

    pub fn protect_images(&mut self, tilesets: &[Tileset]) {
        for image in image_files(tilesets) {
            self.protected.push((image.clone(), Protection::Image));
        }
    }

    /// Protects a file that was read, even from a file of its own format.
    pub fn protect_input(&mut self, file: &Path) {
        self.protected.push((file.into(), Protection::Input));
    }

    /// A project may come from anybody, so the exports that it remembers must stay in the folder of `project_file`,
    /// with every file that they bring along. The exports to the `chosen` files are exempt, since the designer
    /// picked them on this machine. `remedy` ends the error message, and tells how to allow an export.
    pub fn confine_exports(&mut self, project_file: &Path, chosen: Vec<PathBuf>, remedy: &'static str) {
        self.confinement = Some(Confinement { project_file: project_file.into(), chosen, remedy });
    }

    /// Fails if the export to `export_file` is confined, and `file`, which it writes, lies outside.
    pub fn ensure_confined(&self, export_file: &Path, file: &Path) -> Result<()> {
        let Some(Confinement { project_file, chosen, remedy }) = &self.confinement else { return Ok(()) };
        let is_chosen = chosen.iter().any(|chosen| chosen == export_file);
        if is_chosen || stays_in(file, &folder_of(project_file)?) {
            return Ok(());
        }
        Err(error!("it would write {}, outside its folder; {remedy}", file.display())).in_file(project_file)
    }

    /// Fails, and names the file, if writing any of `targets` would lose a protected file.
    pub(super) fn check<'a>(&self, targets: impl Iterator<Item = Target<'a>>) -> Result<()> {
        let mut by_real_path: HashMap<_, Vec<_>> = HashMap::new();
        for (file, protection) in &self.protected {
            // A path that cannot even be made absolute, such as an empty one, names no file.
            if let Ok(real) = real_path(file) {
                by_real_path.entry(real).or_default().push((file, *protection));
            }
        }
        for target in targets {
            for (file, protection) in by_real_path.get(&real_path(target.path)?).into_iter().flatten() {
                if let Some(objection) = protection.objection(file, &target) {
                    return Err(error!("{objection}")).in_file(target.path);
                }
            }
        }
        Ok(())
    }
}

impl Protection {
    /// Why `target` must not replace the protected `file`, unless it may.
    fn objection(self, file: &Path, target: &Target) -> Option<&'static str> {
        const IS_INPUT: &str = "it is one of the files that were read, and would be lost";
        match self {
            Self::Image => Some("it is the image of one of the tilesets, and would be lost"),
            Self::Sound => Some("it is one of the project's sounds, and would be lost"),
            Self::Input => Some(IS_INPUT),
            Self::Origin { .. } if !have_same_extension(file, target.path) => Some(IS_INPUT),
            Self::Origin { level_count } if target.level_count.is_some_and(|count| count < level_count) => {
                Some("it is the file that was read, and its other levels would be lost")
            }
            Self::Origin { .. } => None,
        }
    }
}

pub fn image_files(tilesets: &[Tileset]) -> impl Iterator<Item = &PathBuf> {
    tilesets.iter().flat_map(Tileset::sources).filter_map(|source| match source {
        ImageSource::File(path) | ImageSource::Map { path, .. } => Some(path),
        ImageSource::Builtin(_) | ImageSource::Embedded(_) | ImageSource::Missing(_) => None,
    })
}

/// Whether an export that a project remembers may write `file` unasked: it is within `folder`, and is no project.
pub fn stays_in(file: &Path, folder: &Path) -> bool {
    let Ok(real_file) = real_path(file) else { return false };
    let Ok(real_folder) = folder.canonicalize() else { return false };
    let is_project = has_extension(file, "warren") || has_extension(&real_file, "warren");
    !is_project && real_file.starts_with(real_folder)
}
