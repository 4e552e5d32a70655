//! A `.world` file: which maps it has, listed or by a pattern of file names, and where each lies.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use serde::Deserialize;

use crate::error::{Context, Result, ensure, error};
use crate::formats::shared::{SourceFile, folder_of, has_extension, json, resolve};
use crate::grid::{Pixel, PixelSize};
use crate::project::MAX_WORLD_REACH;
use crate::read;

#[derive(Debug)]
pub struct World {
    pub file: SourceFile,
    /// The listed maps, then those of each pattern. A map that comes twice has its first place, as in Tiled.
    pub maps: Vec<WorldMap>,
}

#[derive(Clone, Debug)]
pub struct WorldMap {
    pub path: PathBuf,
    /// Where the map's pixel (0, 0) lies.
    pub position: Pixel,
    /// The size that the world states.
    pub size: PixelSize,
    /// The indices of the patterns that match the map's name.
    pub patterns: Vec<usize>,
    /// Whether the world lists the map by name.
    pub is_listed: bool,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct WorldFile {
    maps: Option<Vec<ListedMap>>,
    patterns: Option<Vec<Pattern>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ListedMap {
    file_name: String,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Pattern {
    regexp: String,
    multiplier_x: Option<f64>,
    multiplier_y: Option<f64>,
    offset_x: f64,
    offset_y: f64,
    map_width: Option<f64>,
    map_height: Option<f64>,
}

impl World {
    /// A pattern that cannot be used is passed over with a warning, as it is in Tiled.
    pub fn read(path: &Path, warnings: &mut Vec<String>) -> Result<Self> {
        let file = SourceFile::read(path)?;
        let maps = find_maps(&file.text, &folder_of(path)?, warnings).in_file(path)?;
        Ok(Self { file, maps })
    }
}

fn find_maps(text: &str, folder: &Path, warnings: &mut Vec<String>) -> Result<Vec<WorldMap>> {
    ensure!(!text.trim().is_empty(), "the file is empty");
    let world: WorldFile = json::from_text_as("a Tiled world", text)?;
    let mut maps = Vec::new();
    let mut listed = HashSet::new();
    for map in world.maps.unwrap_or_default() {
        let path = resolve(&map.file_name, folder)?;
        if !map.file_name.is_empty() && listed.insert(path.clone()) {
            let position = position_of(&map.file_name, map.x, map.y)?;
            let size = PixelSize::new(map.width as i32, map.height as i32);
            maps.push(WorldMap { path, position, size, patterns: Vec::new(), is_listed: true });
        }
    }
    let patterns = world.patterns.unwrap_or_default();
    let names = if patterns.is_empty() { Vec::new() } else { file_names_in(folder)? };
    for (index, pattern) in patterns.iter().enumerate() {
        match pattern.compile() {
            Ok(regex) => pattern.add_maps(index, &regex, &names, folder, &mut maps)?,
            Err(problem) => {
                warnings.push(format!("the pattern \"{}\" is passed over: {problem}", pattern.regexp))
            }
        }
    }
    Ok(maps)
}

impl Pattern {
    fn step(&self) -> [f64; 2] {
        [self.multiplier_x.unwrap_or(1.0), self.multiplier_y.unwrap_or(1.0)]
    }

    fn map_size(&self) -> PixelSize {
        let [across, down] = self.step();
        PixelSize::new(
            self.map_width.unwrap_or(across.abs()) as i32,
            self.map_height.unwrap_or(down.abs()) as i32,
        )
    }

    fn compile(&self) -> Result<Regex> {
        let regex = Regex::new(&self.regexp).map_err(|cause| error!("{cause}"))?;
        ensure!(regex.captures_len() == 3, "it must capture two numbers");
        ensure!(!self.step().contains(&0.0), "a multiplier is 0");
        ensure!(!self.map_size().is_empty(), "its maps have no size");
        Ok(regex)
    }

    fn add_maps(
        &self,
        index: usize,
        regex: &Regex,
        names: &[String],
        folder: &Path,
        maps: &mut Vec<WorldMap>,
    ) -> Result<()> {
        let [across, down] = self.step();
        let earlier = maps.len();
        for name in names {
            let Some(captures) = regex.captures(name) else { continue };
            let path = folder.join(name);
            if let Some(known) = maps[..earlier].iter_mut().find(|map| map.path == path) {
                known.patterns.push(index);
                continue;
            }
            // Tiled counts a capture that is no whole number as 0.
            let number = |group| {
                f64::from(captures.get(group).and_then(|text| text.as_str().parse::<i32>().ok()).unwrap_or(0))
            };
            let position =
                position_of(name, number(1) * across + self.offset_x, number(2) * down + self.offset_y)?;
            maps.push(WorldMap {
                path,
                position,
                size: self.map_size(),
                patterns: vec![index],
                is_listed: false,
            });
        }
        Ok(())
    }
}

fn position_of(map: &str, x: f64, y: f64) -> Result<Pixel> {
    let limit = f64::from(MAX_WORLD_REACH);
    ensure!(
        x.abs() <= limit && y.abs() <= limit,
        "\"{map}\" lies beyond the world's limit of {MAX_WORLD_REACH} pixels"
    );
    Ok(Pixel::new(x as i32, y as i32))
}

/// The files of a folder, in order. Hidden ones are left out, and so are Warren's own beside the maps, since a
/// pattern need match only a part of a name.
fn file_names_in(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for file in read::files_in(folder)? {
        if let Some(name) = file.file_name().and_then(|name| name.to_str())
            && !name.starts_with('.')
            && !has_extension(&file, "warren")
        {
            names.push(name.to_owned());
        }
    }
    names.sort_by_cached_key(|name| (name.to_lowercase(), name.clone()));
    Ok(names)
}
