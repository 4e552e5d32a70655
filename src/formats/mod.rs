//! Reading and writing files. Each format has its own types.

mod collision;
mod csv;
pub mod exports;
mod files;
mod godot;
mod json;
mod ldtk;
pub mod native;
mod report;
pub mod text;
pub mod tiled;

use std::path::Path;

pub use files::{Bundle, absolute, file_name_from, folder_of, read_text};
use image::RgbaImage;
use report::Report;

use crate::error::{Context, Error, Result, ensure, error};
use crate::project::{Document, Generated, Level, Project};
use crate::rules::Look;
use crate::scene::{Flat, compose};
use crate::tileset::{ImageSource, Sheets, Tileset};
use crate::{grid::Size, hash, id::Id};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Warren,
    Tmx,
    Tmj,
    Ldtk,
    Godot,
    Png,
    Csv,
    Text,
}

impl Format {
    pub const ALL: [Self; 8] =
        [Self::Warren, Self::Tmx, Self::Tmj, Self::Ldtk, Self::Godot, Self::Png, Self::Csv, Self::Text];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Warren => "warren",
            Self::Tmx => "tmx",
            Self::Tmj => "tmj",
            Self::Ldtk => "ldtk",
            Self::Godot => "tscn",
            Self::Png => "png",
            Self::Csv => "csv",
            Self::Text => "txt",
        }
    }

    pub fn holds_all_levels(self) -> bool {
        matches!(self, Self::Warren | Self::Ldtk)
    }

    /// By the extension, in any letter case.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let format = Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()));
        let known = || Self::ALL.map(|format| format!(".{}", format.extension())).join(", ");
        format.ok_or_else(|| error!("the extension must be one of {}", known())).in_file(path)
    }
}

/// Guards against a slip that would write over a file of another kind, such as the input.
pub fn ensure_extension(path: &Path, extension: &str) -> Result<()> {
    let has_it = path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    has_it.then_some(()).ok_or_else(|| error!("the extension must be .{extension}")).in_file(path)
}

/// A tileset for an image file, with its pixels. Its id follows from them, so it is the same on every run.
pub fn tileset_for_image(path: &Path, tile_size: Size) -> Result<(Tileset, RgbaImage)> {
    let source = ImageSource::File(absolute(path)?);
    let image = source.load()?;
    let id = Id(image
        .as_chunks()
        .0
        .iter()
        .fold(0, |id, &pixel| hash::combine(id, u32::from_le_bytes(pixel).into())) as u32);
    Ok((Tileset::new(id, path.file_stem().unwrap_or_default().to_string_lossy(), source, tile_size), image))
}

/// A project of one level, from generated or typed terrain.
pub fn new_project(generated: &Generated, look: &Look) -> Result<Project> {
    let (tilesets, kinds) = native::builtin_kinds()?;
    let mut project = Project::bare(Level::new("Level 1", generated.terrain.size()), tilesets, kinds);
    project.adopt(look)?;
    std::sync::Arc::make_mut(&mut project.levels[0]).regenerate(generated, &project.rules);
    project.validate()?;
    Ok(project)
}

/// The same for a level that a preset made, whose templates come along with their tilesets.
pub fn project_from_preset(generated: &Generated, look: &Look, preset: &native::Preset) -> Result<Project> {
    let mut project = new_project(generated, look)?;
    preset.additions_to(&project).apply(&mut project, 0).map(|()| project)
}

/// Those that [`open`] takes. Tiled's JSON maps are often called `.json`.
pub const OPENED: &[&str] = &["warren", "tmx", "tmj", "json", "ldtk", "txt"];

/// Opens a project, a Tiled map, an LDtk project or a text terrain. `look` replaces its own, or for text the default one.
pub fn open(path: &Path, look: Option<&Look>) -> Result<Project> {
    open_with_report(path, look).map(|opened| opened.0)
}

/// The same, with all that an import approximated.
pub fn open_with_report(path: &Path, look: Option<&Look>) -> Result<(Project, Vec<String>)> {
    let (mut project, report) =
        match ensure_extension(path, "json").map_or_else(|_| Format::of(path), |()| Ok(Format::Tmj))? {
            Format::Warren => (native::read_project(path)?, Vec::new()),
            Format::Tmx | Format::Tmj => tiled::import(path)?,
            Format::Ldtk => ldtk::import(path)?,
            Format::Text => {
                let generated = text::parse(&read_text(path)?).in_file(path)?;
                let look = look.map_or_else(native::default_look, |look| Ok(look.clone()))?;
                return new_project(&generated, &look).map(|project| (project, Vec::new())).in_file(path);
            }
            format => {
                return Err(error!(
                    "Warren only writes .{}; it opens .{}",
                    format.extension(),
                    OPENED.join(", .")
                ))
                .in_file(path);
            }
        };
    if let Some(look) = look {
        project.adopt(look).and_then(|()| project.validate()).in_file(path)?;
    }
    Ok((project, report))
}

/// The colour behind an imported level in the editor that it came from.
pub fn backdrop(project: &Project, level: &Level) -> Option<[u8; 3]> {
    let tiled = || level.foreign.as_ref()?.get("backgroundcolor");
    let text = tiled().or_else(|| ldtk::backdrop(project, level))?.as_str()?;
    let [colour @ .., _] = tiled::parse_colour(text).ok()?;
    Some(colour)
}

/// Writes the document in the format that `path` names, and returns what had to be left out.
pub fn save(document: &Document, sheets: &Sheets, path: &Path) -> Result<Vec<String>> {
    let mut bundle = Bundle::default();
    let warnings = prepare(document, sheets, Format::of(path)?, path, &mut bundle).in_file(path)?;
    bundle.write()?;
    Ok(warnings)
}

/// Adds the files of one export to `bundle`.
pub fn prepare(
    document: &Document,
    sheets: &Sheets,
    format: Format,
    path: &Path,
    bundle: &mut Bundle,
) -> Result<Vec<String>> {
    let target = ImageSource::File(absolute(path)?);
    let is_art = document.project().tilesets.iter().any(|tileset| tileset.image == target);
    ensure!(!is_art, "it is the image of one of the tilesets, and would be lost");
    let (mut warnings, mut report) = (Vec::new(), Report::default());
    let mut flatten = || {
        let flat = Flat::of(document, sheets);
        let missing = document
            .project()
            .rules
            .written_layers()
            .into_iter()
            .filter(|name| document.level().layer_named(name).is_none());
        warnings.extend(
            missing.map(|name| format!("rules write to layer \"{name}\", which the level does not have")),
        );
        check_tiles(&flat, sheets, &mut warnings).map(|()| flat)
    };
    let bytes = match format {
        Format::Warren => native::write_project(document.project(), path)?.into_bytes(),
        Format::Text => text::write(document, &mut warnings).into_bytes(),
        Format::Png => encode_png(&compose(&flatten()?, sheets)?)?,
        Format::Csv => {
            let flat = flatten()?;
            csv::write(document, &flat, sheets, path, bundle, &mut warnings)?
        }
        Format::Tmx | Format::Tmj => tiled::write(format, document, &flatten()?, sheets, path, bundle)?,
        Format::Godot => godot::write(document, &flatten()?, sheets, path, bundle, &mut report)?,
        Format::Ldtk => ldtk::write(document.project(), sheets, path, bundle, &mut report)?,
    };
    bundle.add(path.into(), bytes);
    Ok(warnings.into_iter().chain(report.0).collect())
}

/// A missing image fails the export; a tile that its sheet lacks is left out, with a warning.
fn check_tiles(flat: &Flat, sheets: &Sheets, warnings: &mut Vec<String>) -> Result<()> {
    let mut lost = std::collections::BTreeSet::new();
    for tile in flat.tiles() {
        if let Some(problem) = sheets.get(tile.tileset).and_then(|sheet| sheet.problem.clone()) {
            return Err(problem);
        }
        if sheets.locate(tile).is_none() {
            lost.insert(tile.unflipped());
        }
    }
    if let Some(first) = lost.first() {
        let sheet = sheets.get(first.tileset).map_or("a missing tileset", |sheet| &sheet.tileset.name);
        warnings.push(format!(
            "left out {} tile(s) that lie beyond their sheet, such as {} of {sheet}",
            lost.len(),
            first.at()
        ));
    }
    Ok(())
}

fn encode_png(image: &RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).map_err(Error::new)?;
    Ok(bytes.into_inner())
}
