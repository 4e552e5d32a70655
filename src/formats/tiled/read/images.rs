//! Reads the images of tilesets and image layers: files, embedded ones, and the pictures of other maps.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use base64::Engine;

use crate::error::{Context, Error, Result, ensure, error};
use crate::formats::shared::{SourceFile, has_extension, parse_colour, pixel_digest, resolve};
use crate::formats::tiled::node::{Node, Take};
use crate::grid::PixelSize;
use crate::id::TilesetId;
use crate::tileset::{ImageSource, MAX_TILE_SIDE, Picture, size_of};

const MAX_MAPS_WITHIN_MAPS: usize = 8;

/// Returns a map's picture as a PNG. The map's own images go through the same [`ImageFiles`].
pub type DrawMap = fn(&Path, &mut ImageFiles) -> Result<Vec<u8>>;

/// The image of a sheet, of a collection's tile or of an image layer.
pub struct Image {
    /// A hash of the pixels, from which the id of a tileset is made.
    pub digest: u32,
    /// Its file name, without the extension.
    pub name: String,
    pub source: ImageSource,
    pub is_readable: bool,
    /// The image's own size or, if it cannot be read, the stated one.
    pub size: PixelSize,
    /// The size that it had when Tiled last saved the file, or zero.
    pub stated_size: PixelSize,
    pub key_colour: Option<[u8; 3]>,
}

impl Image {
    /// The whole image as one picture.
    pub fn into_picture(self) -> Picture {
        let placeholder_size = self.size.clamp(PixelSize::splat(1), PixelSize::splat(MAX_TILE_SIDE));
        Picture { key_colour: self.key_colour, ..Picture::new(self.source, placeholder_size) }
    }
}

#[derive(Clone)]
struct Decoded {
    source: ImageSource,
    size: PixelSize,
    digest: u32,
}

impl Decoded {
    fn of(source: ImageSource) -> Result<Self> {
        let pixels = source.load()?;
        Ok(Self { source, size: size_of(&pixels), digest: pixel_digest(&pixels) })
    }
}

/// The image files that have been tried, so that each is decoded once.
#[derive(Clone)]
pub struct ImageFiles {
    draw_map: DrawMap,
    /// `None` is one that could not be read.
    known: HashMap<PathBuf, Option<Decoded>>,
    /// The maps that are being read, each for an image of the one before.
    pub open_maps: Vec<PathBuf>,
    /// The files that were read to draw maps.
    pub drawn_files: Vec<SourceFile>,
    /// Why drawing went round in a circle, once it has.
    cycle: Option<Error>,
}

impl ImageFiles {
    pub fn new(draw_map: DrawMap) -> Self {
        Self { draw_map, known: HashMap::new(), open_maps: Vec::new(), drawn_files: Vec::new(), cycle: None }
    }

    /// Takes the members that describe an image, from a node of a file in `folder`.
    pub fn take(
        &mut self,
        node: &mut Node,
        folder: &Path,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Image>> {
        let stated_size =
            PixelSize::new(node.take_or_default("imagewidth")?, node.take_or_default("imageheight")?);
        let key_text: Option<String> = node.take_optional("transparentcolor")?;
        let reference: String = node.take_or_default("image")?;
        let embedded: Option<String> = node.take_optional("imagedata")?;
        let (source, decoded) = if !reference.is_empty() {
            let path = resolve(&reference, folder)?;
            let decoded = self.read(&path, warnings)?;
            (ImageSource::File(path), decoded)
        } else if let Some(text) = embedded {
            let source = embedded_source(&text)?;
            (source.clone(), or_warning(Decoded::of(source), warnings))
        } else {
            return Ok(None);
        };
        let name = match &source {
            ImageSource::File(path) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            _ => "image".into(),
        };
        let is_readable = decoded.is_some();
        let stated = Decoded { source, size: stated_size, digest: TilesetId::named(&reference).0 };
        let Decoded { source, size, digest } = decoded.unwrap_or(stated);
        let key_colour = key_text.as_deref().and_then(parse_key_colour);
        Ok(Some(Image { digest, name, source, is_readable, size, stated_size, key_colour }))
    }

    /// Reads an image file once, and warns once if it cannot be read. A map that shows itself is an error.
    fn read(&mut self, path: &Path, warnings: &mut Vec<String>) -> Result<Option<Decoded>> {
        if let Some(known) = self.known.get(path) {
            return Ok(known.clone());
        }
        let is_map = ["tmx", "tmj"].iter().any(|extension| has_extension(path, extension));
        let source = if is_map { self.picture_of(path) } else { Ok(ImageSource::File(path.into())) };
        if let Some(cycle) = self.cycle.clone() {
            // The map that was asked for has been left now, so the next one starts afresh.
            if self.open_maps.len() <= 1 {
                self.cycle = None;
            }
            return Err(cycle);
        }
        let decoded = or_warning(source.and_then(Decoded::of), warnings);
        self.known.insert(path.into(), decoded.clone());
        Ok(decoded)
    }

    fn picture_of(&mut self, map: &Path) -> Result<ImageSource> {
        if let Some(first) = self.open_maps.iter().position(|open| open == map) {
            let names: Vec<_> = self.open_maps[first..].iter().map(|path| file_name(path)).collect();
            let cycle = error!(
                "a cycle of maps that are each other's image: {} → {}",
                names.join(" → "),
                file_name(map)
            );
            self.cycle = Some(cycle.clone());
            return Err(cycle);
        }
        ensure!(
            self.open_maps.len() <= MAX_MAPS_WITHIN_MAPS,
            "{}: maps lie within maps deeper than the limit of {MAX_MAPS_WITHIN_MAPS}",
            map.display()
        );
        let png = (self.draw_map)(map, self)?;
        Ok(ImageSource::Map { path: map.into(), png: png.into() })
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn or_warning(decoded: Result<Decoded>, warnings: &mut Vec<String>) -> Option<Decoded> {
    if let Err(problem) = &decoded {
        warnings.push(format!("{problem}; it shows as stripes until it is relinked"));
    }
    decoded.ok()
}

fn embedded_source(text: &str) -> Result<ImageSource> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(text.split_whitespace().collect::<String>());
    Ok(ImageSource::Embedded(bytes.within(|| "its image is not base64".into())?.into()))
}

/// Tiled writes this colour with or without `#`, and passes over one that it cannot read.
fn parse_key_colour(text: &str) -> Option<[u8; 3]> {
    let [colour @ .., _] = parse_colour(&format!("#{}", text.trim_start_matches('#'))).ok()?;
    Some(colour)
}
