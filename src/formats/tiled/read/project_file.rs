//! Reads a `.tiled-project`, finds the one that lies above a map, and lists the maps in its folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use walkdir::WalkDir;

use crate::error::{Context, Result, ensure};
use crate::formats::shared::{SourceFile, folder_of, has_extension, json, resolve};
use crate::formats::tiled::node::{Node, Take};
use crate::formats::tiled::properties::{PropertyReader, PropertyTypes};
use crate::read::{self, Storage};

pub const PROJECT_EXTENSION: &str = "tiled-project";
/// Files with the last two may be anything else too.
const MAP_EXTENSIONS: [&str; 4] = ["tmx", "tmj", "json", "xml"];
const MAX_FILES_IN_FOLDERS: usize = 1 << 20;

pub struct ProjectFile {
    pub file: SourceFile,
    pub folders: Vec<PathBuf>,
    pub types: PropertyTypes,
    pub warnings: Vec<String>,
}

impl ProjectFile {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(SourceFile::read(path)?).in_file(path)
    }

    fn parse(file: SourceFile) -> Result<Self> {
        ensure!(!file.text.trim().is_empty(), "the file is empty");
        let mut node: Node = json::from_text_as("a Tiled project", &file.text)?;
        let own_folder = folder_of(&file.path)?;
        let mut folders = Vec::new();
        for folder in node.take_or_default::<Vec<String>>("folders")? {
            folders.push(resolve(&folder, &own_folder)?);
        }
        let mut warnings = Vec::new();
        let types = PropertyTypes::read(node.take_or_default("propertyTypes")?, &file.path, &mut warnings)?;
        for class in &types.classes {
            let reader = PropertyReader { types: &types, level: None, file: &file.path };
            reader.defaults(Some(class)).within(|| format!("class \"{}\"", class.name))?;
        }
        Ok(Self { file, folders, types, warnings })
    }

    /// The nearest project in a folder above `path`. Of several in one folder, one that lists `path` comes first.
    pub fn above(path: &Path, warnings: &mut Vec<String>) -> Option<Self> {
        let candidates = path.ancestors().skip(1).map(projects_in).find(|found| !found.is_empty())?;
        let mut projects = Vec::new();
        for candidate in candidates {
            match Self::read(&candidate) {
                Ok(project) => projects.push(project),
                Err(problem) => warnings.push(format!("{problem}; its classes are not known")),
            }
        }
        let lists_it = |project: &Self| project.folders.iter().any(|folder| path.starts_with(folder));
        let index = projects.iter().position(lists_it).unwrap_or(0);
        projects.into_iter().nth(index)
    }

    /// The files that may be maps, each once. Within a folder they come by name, and hidden ones are left out.
    pub fn possible_maps(&self, warnings: &mut Vec<String>) -> Result<Vec<PathBuf>> {
        match Storage::current() {
            Storage::Disk | Storage::Overlaid(_) => self.possible_maps_on_disk(warnings),
            Storage::Supplied(files) => {
                let mut maps = IndexSet::new();
                for folder in &self.folders {
                    maps.extend(files.visible_files_under(folder)?);
                }
                Ok(maps.into_iter().filter(|path| has_map_extension(path)).collect())
            }
        }
    }

    fn possible_maps_on_disk(&self, warnings: &mut Vec<String>) -> Result<Vec<PathBuf>> {
        let mut maps = Vec::new();
        let mut seen = HashSet::new();
        let mut count = 0;
        for folder in &self.folders {
            if !folder.is_dir() {
                warnings.push(format!("{}: the project's folder is missing", folder.display()));
                continue;
            }
            let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
            // A link that leads nowhere, or round in a circle, is an error that holds no map.
            for entry in
                walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")).flatten()
            {
                count += 1;
                ensure!(
                    count <= MAX_FILES_IN_FOLDERS,
                    "its folders have more files than the limit of {MAX_FILES_IN_FOLDERS}"
                );
                let path = entry.path();
                let may_be_map = entry.file_type().is_file() && has_map_extension(path);
                if may_be_map && seen.insert(path.canonicalize().in_file(path)?) {
                    maps.push(path.into());
                }
            }
        }
        Ok(maps)
    }
}

/// The Automapping rules that the project above a map names, if it names any.
pub fn rules_file_above(map: &Path) -> Option<PathBuf> {
    let project = ProjectFile::above(map, &mut Vec::new())?.file;
    let mut node: Node = serde_json::from_str(&project.text).ok()?;
    let rules =
        node.take_or_default::<String>("automappingRulesFile").ok().filter(|rules| !rules.is_empty())?;
    resolve(&rules, &folder_of(&project.path).ok()?).ok()
}

fn has_map_extension(path: &Path) -> bool {
    MAP_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

fn projects_in(folder: &Path) -> Vec<PathBuf> {
    let mut projects = read::files_in(folder).unwrap_or_default();
    projects.retain(|path| has_extension(path, PROJECT_EXTENSION));
    projects.sort();
    projects
}
