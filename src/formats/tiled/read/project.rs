//! Imports a Tiled map as a project of one level.

use std::path::Path;

use super::map::read_map;
use super::resources::Resources;
use super::wang;
use crate::error::{Context, Result};
use crate::formats::native::builtin_kinds;
use crate::formats::shared::{Imported, imported_kind};
use crate::project::Project;

pub fn import(path: &Path) -> Result<Imported> {
    let (level, resources) = read_map(path)?;
    let included = resources.included_files();
    let Resources { mut tilesets, mut kind_names, mut warnings, .. } = resources;

    let (builtin_tilesets, mut kinds) = builtin_kinds()?;
    for mut tileset in builtin_tilesets {
        tileset.fit_builtin_art(level.cell_size);
        tilesets.push(tileset);
    }
    kind_names.retain(|name| kinds.iter().all(|builtin| builtin.name != *name));
    kinds.extend(kind_names.iter().map(|name| imported_kind(name)));

    let mut project = Project::bare(level, tilesets, kinds);
    wang::add_rules(&mut project, &mut warnings).in_file(path)?;
    project.validate().in_file(path)?;
    Ok(Imported { project, warnings, included })
}
