//! Reads the many maps of a world or a project as levels. One that cannot be read is passed over with a warning.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::file::parse;
use super::images::file_name;
use super::map::{CellCount, DecodedMap};
use super::resources::Resources;
use crate::error::{Context, Error, Result, ensure, error};
use crate::formats::shared::{SourceFile, has_extension};
use crate::formats::tiled::notes::place_in_world;
use crate::formats::tiled::source::MapSource;
use crate::grid::{Pixel, PixelOffset};
use crate::id::LevelId;
use crate::names::unused;
use crate::project::{Level, MAX_WORLD_REACH};

const MAX_MAPS: usize = 16_384;
/// This many maps are decoded at once, which bounds the memory that they take before they are levels.
const BATCH_LENGTH: usize = 32;
/// The pixels between the levels of a project, which are laid out in rows.
const GAP: i32 = 64;

/// A file that is to be a level, with its place in the world if it has one.
pub struct WantedMap {
    pub path: PathBuf,
    pub position: Option<Pixel>,
    /// Whether it was only found by its name, so that it may be a file of any other kind.
    pub is_guess: bool,
}

#[derive(Default)]
pub struct Levels {
    pub list: Vec<Level>,
    pub maps: BTreeMap<LevelId, MapSource>,
    pub skipped: Vec<PathBuf>,
    names: HashSet<String>,
    first_problem: Option<Error>,
}

impl Levels {
    pub fn of_one_map(path: &Path, resources: &mut Resources) -> Result<Self> {
        let mut levels = Self::default();
        levels.add(path, DecodedMap::read(path, &CellCount::default())?, None, resources)?;
        Ok(levels)
    }

    pub fn read(wanted: &[WantedMap], resources: &mut Resources) -> Result<Self> {
        let mut levels = Self::default();
        let count = CellCount::default();
        for batch in wanted.chunks(BATCH_LENGTH) {
            let decoded: Vec<_> = batch.par_iter().map(|map| decode(map, &count)).collect();
            count.ensure_within_limit()?;
            for (map, decoded) in batch.iter().zip(decoded) {
                levels.add_or_skip(map, decoded, resources);
            }
            ensure!(levels.list.len() <= MAX_MAPS, "it has more maps than the limit of {MAX_MAPS}");
        }
        if levels.list.is_empty() {
            return Err(levels
                .first_problem
                .map_or(error!("it has no maps"), |first| error!("none of its maps opens: {first}")));
        }
        Ok(levels)
    }

    fn add_or_skip(
        &mut self,
        map: &WantedMap,
        decoded: Result<Option<DecodedMap>>,
        resources: &mut Resources,
    ) {
        let Some(decoded) = decoded.transpose() else { return };
        let known_warnings = resources.warnings.len();
        let added = decoded.and_then(|decoded| self.add(&map.path, decoded, map.position, resources));
        for warning in &mut resources.warnings[known_warnings..] {
            *warning = format!("{}: {warning}", file_name(&map.path));
        }
        if let Err(problem) = added {
            resources.warnings.push(format!("{problem}; it is left out, and is not changed"));
            self.first_problem.get_or_insert(problem);
            self.skipped.push(map.path.clone());
        }
    }

    fn add(
        &mut self,
        path: &Path,
        decoded: DecodedMap,
        position: Option<Pixel>,
        resources: &mut Resources,
    ) -> Result<()> {
        let name = self.name_for(path);
        let id = LevelId::named(&unused(&name, |name| self.maps.contains_key(&LevelId::named(name))));
        let (mut level, source) = decoded.into_level(id, &name, resources)?;
        if let Some(position) = position {
            place_in_world(&mut level, position);
            level.validate_measures().in_file(path)?;
        }
        self.names.insert(name);
        self.maps.insert(id, source);
        self.list.push(level);
        Ok(())
    }

    /// A level is named by its file's stem. A later one of that stem gets its folder's name too.
    fn name_for(&self, path: &Path) -> String {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        if !self.names.contains(stem.as_ref()) {
            return stem.into();
        }
        let folder = file_name(path.parent().unwrap_or(path));
        unused(&format!("{stem} ({folder})"), |name| self.names.contains(name))
    }

    /// Gives each level a place of its own, in about as many rows as columns.
    pub fn lay_out_in_rows(&mut self) {
        let columns = self.list.len().isqrt() + 1;
        let mut top = 0;
        for row in self.list.chunks_mut(columns) {
            let mut corner = Pixel::new(0, top);
            for level in row {
                let size = level.pixels().size();
                place_in_world(level, corner - level.position.to_vector());
                top = top.max(corner.y + size.height + GAP).min(MAX_WORLD_REACH);
                corner += PixelOffset::new(size.width + GAP, 0);
                corner.x = corner.x.min(MAX_WORLD_REACH);
            }
        }
    }
}

/// Returns nothing for a file that was guessed to be a map and is none.
fn decode(map: &WantedMap, count: &CellCount) -> Result<Option<DecodedMap>> {
    let path = &map.path;
    let is_named_as_map = ["tmx", "tmj"].iter().any(|extension| has_extension(path, extension));
    if is_named_as_map || !map.is_guess {
        return DecodedMap::read(path, count).map(Some);
    }
    let Ok(file) = SourceFile::read(path) else { return Ok(None) };
    // Looking for the words spares parsing a game's other data, and still tells of a map that is damaged.
    let map_keys = ["orientation", "tilewidth"];
    if !map_keys.iter().all(|key| file.text.contains(key)) || !file.text.contains("layer") {
        return Ok(None);
    }
    let node = parse(&file)?;
    if !map_keys.iter().all(|key| node.contains_key(*key)) {
        return Ok(None);
    }
    DecodedMap::decode(file, node, count).in_file(path).map(Some)
}
