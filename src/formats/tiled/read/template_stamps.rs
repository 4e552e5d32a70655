//! Reads the templates that can be placed: those that the maps use, and any others in the same folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::levels::Levels;
use super::objects::ObjectReader;
use super::resources::Resources;
use super::templates::read_template;
use super::tile_lookup::TileLookup;
use crate::formats::shared::{folder_of, has_extension, resolve};
use crate::formats::tiled::node::{node, text_of};
use crate::formats::tiled::numbering::{GlobalIds, UNKNOWN_TILESET};
use crate::formats::tiled::object_templates::{TEMPLATE_FOLDER, template_stamp};
use crate::formats::tiled::source::TemplateSource;
use crate::names::unused;
use crate::project::{Entity, Level, Stamp};
use crate::read;

/// No more files than this are looked at for templates that no map uses.
const MAX_UNUSED: usize = 2048;

/// What is amiss in a template has been warned of by now if a map uses it, and does not matter otherwise.
pub fn read_template_stamps(levels: &Levels, resources: &mut Resources) -> Vec<Arc<Stamp>> {
    let Some(level) = levels.list.first() else { return Vec::new() };
    let warning_count = resources.warnings.len();
    let missing_count = resources.missing.len();
    for file in unused_files(levels, resources) {
        if let Ok(template) = read_template(&file)
            && has_known_tileset(&template, resources)
        {
            resources.templates.insert(file, template);
        }
    }
    let readable = resources.templates.values().filter(|template| has_known_tileset(template, resources));
    let files: Vec<_> = readable.map(|template| template.file.path.clone()).collect();
    let mut stamps: Vec<Arc<Stamp>> = Vec::new();
    for file in files {
        if let Some(instance) = read_instance(&file, level, resources) {
            let file_name = file.file_name().unwrap_or_default().to_string_lossy();
            let name = unused(&file_name, |name| stamps.iter().any(|stamp| stamp.name == name));
            stamps.push(template_stamp(name, &instance, level));
        }
    }
    resources.warnings.truncate(warning_count);
    resources.missing.truncate(missing_count);
    stamps
}

fn unused_files(levels: &Levels, resources: &Resources) -> Vec<PathBuf> {
    let mut folders: BTreeSet<_> =
        resources.templates.keys().filter_map(|file| folder_of(file).ok()).collect();
    folders.extend(levels.maps.values().map(|map| map.file.path.with_file_name(TEMPLATE_FOLDER)));
    let mut files = Vec::new();
    for file in folders.iter().filter_map(|folder| read::files_in(folder).ok()).flatten() {
        let is_template = has_extension(&file, "tx") || has_extension(&file, "tj");
        if is_template && !resources.templates.contains_key(&file) {
            files.push(file);
        }
    }
    files.sort();
    files.truncate(MAX_UNUSED);
    files
}

/// Offering a template must not add a tileset to the project.
fn has_known_tileset(template: &TemplateSource, resources: &Resources) -> bool {
    let Some(entry) = &template.tileset else { return true };
    let file = folder_of(&template.file.path).and_then(|folder| resolve(text_of(entry, "source"), &folder));
    file.is_ok_and(|file| resources.external_tilesets.contains_key(&file))
}

fn read_instance(file: &Path, level: &Level, resources: &mut Resources) -> Option<Entity> {
    let no_ids = GlobalIds::default();
    let mut tiles = TileLookup::new(&no_ids);
    let mut reader = ObjectReader { level, file, map_ids: &no_ids, tiles: &mut tiles, resources };
    let instance = reader.read_entity(node(json!({"template": file.file_name()?.to_str()?}))).ok()?;
    instance.sprite.own().is_none_or(|tile| tile.tileset != UNKNOWN_TILESET).then_some(instance)
}
