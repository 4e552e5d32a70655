//! Reads the files that go into a project, on a worker: images, rule sets, presets, room graphs, runs and sounds.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::job::{Jobs, Workers};
use crate::audio::read_sound;
use crate::editor::model::{FileToLoad, Recording};
use crate::error::{Context, Result, error};
use crate::formats;
use crate::formats::dot::{self, ReadGraph};
use crate::formats::native::{self, Preset};
use crate::grid::PixelSize;
use crate::play::Replay;
use crate::rules::{Look, SheetPlan};
use crate::tileset::{IMAGE_EXTENSIONS, ImageSource, Images, Picture, SheetLayout, Tileset};

pub enum Loaded {
    Tileset(Tileset),
    /// One of the project's tilesets, with another image.
    ReplacedImage(Tileset),
    Relinked(RelinkedImage),
    ImageLayer {
        name: String,
        image: ImageSource,
    },
    AutotileSheet(Tileset),
    /// A sheet whose pixels show its layout.
    GuessedSheet(Box<SheetPlan>),
    Rules {
        look: Box<Look>,
        file: PathBuf,
        /// The mistakes that only the file's text shows.
        slips: Vec<String>,
    },
    Preset(Box<Preset>),
    RoomGraph(ReadGraph),
    Run(Recording),
    Sound {
        name: &'static str,
        file: PathBuf,
    },
    /// A dropped file that is none of the above. It has not been read.
    Project(PathBuf),
}

/// Where a missing image has been found.
pub struct RelinkedImage {
    pub old: PathBuf,
    pub new: PathBuf,
}

#[derive(Default)]
pub struct Loader {
    jobs: Jobs<Loaded>,
}

impl Loader {
    /// An image is cut into tiles of `cell_size` to begin with.
    pub fn load(&mut self, workers: &Workers, purpose: FileToLoad, path: PathBuf, cell_size: PixelSize) {
        let name = if matches!(purpose, FileToLoad::Sound(_)) { "Reading the sound" } else { "Opening" };
        self.jobs.start(workers, name, move |_| load(purpose, path, cell_size));
    }

    /// Loads a file as whatever its extension and its contents say that it is.
    pub fn load_dropped(&mut self, workers: &Workers, path: PathBuf, cell_size: PixelSize) {
        self.jobs.start(workers, "Opening", move |_| match purpose_of(&path) {
            Some(purpose) => load(purpose, formats::absolute(&path)?, cell_size),
            None => Ok(Loaded::Project(path)),
        });
    }

    pub fn poll(&mut self) -> Vec<Result<Loaded>> {
        self.jobs.poll()
    }

    pub fn slow_work(&self) -> Option<&'static str> {
        self.jobs.slow_work()
    }
}

fn purpose_of(path: &Path) -> Option<FileToLoad> {
    let has_extension = |extension: &str| formats::ensure_extension(path, extension).is_ok();
    if IMAGE_EXTENSIONS.iter().copied().any(has_extension) {
        Some(FileToLoad::Tileset)
    } else if has_extension(native::RUN_EXTENSION) {
        Some(FileToLoad::Run)
    } else if dot::EXTENSIONS.into_iter().any(has_extension) {
        Some(FileToLoad::RoomGraph)
    } else if native::is_rule_set(path) {
        Some(FileToLoad::Rules)
    } else if native::is_preset(path) {
        Some(FileToLoad::Preset)
    } else {
        None
    }
}

fn load(purpose: FileToLoad, path: PathBuf, cell_size: PixelSize) -> Result<Loaded> {
    Ok(match purpose {
        FileToLoad::Tileset => read_sheet(&path, cell_size, Loaded::Tileset)?,
        FileToLoad::AutotileSheet => read_sheet(&path, cell_size, Loaded::AutotileSheet)?,
        FileToLoad::ReplacementImage { mut tileset, picture } => {
            replace_image(&mut tileset, picture, &path)?;
            Loaded::ReplacedImage(*tileset)
        }
        FileToLoad::MissingImage(old) => {
            read_image(&path)?;
            Loaded::Relinked(RelinkedImage { old, new: path })
        }
        FileToLoad::ImageLayer => Loaded::ImageLayer { name: stem_of(&path), image: read_image(&path)? },
        FileToLoad::Rules => {
            let (look, slips) = native::load_look_with_slips(&path)?;
            Loaded::Rules { look: Box::new(look), file: path, slips }
        }
        FileToLoad::Preset => Loaded::Preset(Box::new(native::load_preset(&path)?)),
        FileToLoad::RoomGraph => Loaded::RoomGraph(dot::read_graph(&path)?),
        FileToLoad::Run => Loaded::Run(play_through(&path)?),
        FileToLoad::Sound(name) => {
            read_sound(&path)?;
            Loaded::Sound { name, file: path }
        }
    })
}

fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// `otherwise` takes a sheet whose layout cannot be guessed.
fn read_sheet(path: &Path, tile_size: PixelSize, otherwise: fn(Tileset) -> Loaded) -> Result<Loaded> {
    let (tileset, pixels) = formats::tileset_for_image(path, tile_size)?;
    Ok(match SheetPlan::guess(&tileset, &pixels) {
        Some(plan) => Loaded::GuessedSheet(Box::new(plan)),
        None => otherwise(tileset),
    })
}

/// Decodes an image only to see that it can be.
fn read_image(path: &Path) -> Result<ImageSource> {
    let source = ImageSource::File(path.into());
    source.load()?;
    Ok(source)
}

/// A tileset of one image takes that image's name too.
fn replace_image(tileset: &mut Tileset, picture: Option<u32>, path: &Path) -> Result<()> {
    let image = read_image(path)?;
    match &mut tileset.images {
        Images::Sheet(SheetLayout { image: old, .. }) | Images::Picture(Picture { image: old, .. }) => {
            *old = image;
            tileset.name = stem_of(path);
        }
        Images::Collection(pictures) => {
            let pictures = Arc::make_mut(pictures);
            let number = picture.or(pictures.keys().next().copied());
            let old = number.and_then(|number| pictures.get_mut(&number));
            old.ok_or_else(|| error!("that picture is gone"))?.image = image;
        }
    }
    Ok(())
}

/// Plays a run to its end, which checks it and gives its title.
fn play_through(path: &Path) -> Result<Recording> {
    let replay = Replay::new(native::read_run(path)?.into()).in_file(path)?;
    let mut game = replay.start().in_file(path)?;
    replay.seek(&mut game, u32::MAX).in_file(path)?;
    Ok(Recording::of(&game, &stem_of(path), "stopped"))
}
