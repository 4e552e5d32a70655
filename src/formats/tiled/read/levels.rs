//! Reads the many maps of a world or a project as levels. One that cannot be read is passed over with a warning.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::file::parse_map;
use super::images::file_name;
use super::map::{CellCount, DecodedMap};
use super::resources::Resources;
use crate::error::{Context, Error, Result, ensure, error};
use crate::formats::shared::{SourceFile, has_extension};
use crate::formats::tiled::node::text_of;
use crate::formats::tiled::notes::place_in_world;
use crate::formats::tiled::source::MapSource;
use crate::grid::{Pixel, PixelOffset};
use crate::id::LevelId;
use crate::names::unused;
use crate::project::{Level, MAX_WORLD_REACH};
use crate::read::{self, Storage};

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
    pub damaged: Vec<Error>,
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
        let storage = Storage::current();
        for batch in wanted.chunks(BATCH_LENGTH) {
            let decoded: Vec<_> = batch.par_iter().map(|map| storage.run(|| decode(map, &count))).collect();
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

    fn add_or_skip(&mut self, map: &WantedMap, found: Result<Found>, resources: &mut Resources) {
        let known_warnings = resources.warnings.len();
        let may_be_damaged = !matches!(found, Ok(Found::OtherOrientation(_))) && read::exists(&map.path);
        let added = match found {
            Ok(Found::NoMap) => return,
            Ok(Found::Map(decoded)) => self.add(&map.path, *decoded, map.position, resources),
            Ok(Found::OtherOrientation(problem)) | Err(problem) => Err(problem),
        };
        for warning in &mut resources.warnings[known_warnings..] {
            *warning = format!("{}: {warning}", file_name(&map.path));
        }
        let Err(problem) = added else { return };
        resources.warnings.push(format!("{problem}; it is left out, and is not changed"));
        self.skipped.push(map.path.clone());
        if may_be_damaged {
            self.damaged.push(problem.clone());
        }
        self.first_problem.get_or_insert(problem);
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

/// What a wanted file turns out to be.
enum Found {
    Map(Box<DecodedMap>),
    /// A sound map that is not orthogonal.
    OtherOrientation(Error),
    /// It was guessed to be a map, and is none.
    NoMap,
}

fn decode(map: &WantedMap, count: &CellCount) -> Result<Found> {
    let path = &map.path;
    let may_be_no_map =
        map.is_guess && !["tmx", "tmj"].iter().any(|extension| has_extension(path, extension));
    let file = SourceFile::read(path);
    // Looking for the words spares parsing a game's other data, and still tells of a map that is damaged.
    let has_words =
        |file: &SourceFile| ["orientation", "tilewidth", "layer"].iter().all(|word| file.text.contains(word));
    if may_be_no_map && !file.as_ref().is_ok_and(has_words) {
        return Ok(Found::NoMap);
    }
    let file = file?;
    let node = parse_map(&file)?;
    if may_be_no_map && !["orientation", "tilewidth"].iter().all(|&key| node.contains_key(key)) {
        return Ok(Found::NoMap);
    }
    let has_other_orientation = !["", "orthogonal"].contains(&text_of(&node, "orientation"));
    match DecodedMap::decode(file, node, count).in_file(path) {
        Err(problem) if has_other_orientation => Ok(Found::OtherOrientation(problem)),
        decoded => Ok(Found::Map(Box::new(decoded?))),
    }
}
