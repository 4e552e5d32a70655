//! All that reading a map gathers besides the level: tilesets, images, templates, entity kinds and warnings.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;

use super::numbering::TilesetUse;
use super::templates::Templates;
use crate::error::Result;
use crate::formats::shared::{parse_colour, resolve, tileset_for_image};
use crate::formats::tiled::node::{Node, Take};
use crate::grid::PixelSize;
use crate::id::TilesetId;
use crate::tileset::{ImageSource, MAX_TILE_SIDE, Picture, Tileset, size_of};

#[derive(Default)]
pub struct Resources {
    pub tilesets: Vec<Tileset>,
    /// The tileset files that have been read.
    pub external_tilesets: HashMap<PathBuf, Arc<TilesetUse>>,
    pub templates: Templates,
    /// The classes of the map's objects, in the order in which they first appear.
    pub kind_names: IndexSet<String>,
    pub warnings: Vec<String>,
    /// Each image file that has been tried. `None` is one that could not be read.
    image_files: HashMap<PathBuf, Option<ImageFacts>>,
    /// How many sheets and pictures have been given an id.
    image_count: usize,
}

#[derive(Clone, Copy)]
struct ImageFacts {
    size: PixelSize,
    /// A hash of the pixels.
    digest: u32,
}

/// The image of a sheet, of a collection's tile or of an image layer.
pub struct Image {
    /// An id for the tileset that is made from it.
    pub id: TilesetId,
    /// Its file name, without the extension.
    pub name: String,
    pub source: ImageSource,
    /// The file's own size or, if it cannot be read, the size that Tiled stated.
    pub size: PixelSize,
    pub key_colour: Option<[u8; 3]>,
}

impl Image {
    /// The whole image as one picture.
    pub fn into_picture(self) -> Picture {
        let placeholder_size = self.size.clamp(PixelSize::splat(1), PixelSize::splat(MAX_TILE_SIDE));
        Picture { key_colour: self.key_colour, ..Picture::new(self.source, placeholder_size) }
    }
}

impl Resources {
    /// The tileset and template files that were read.
    pub fn included_files(&self) -> Vec<PathBuf> {
        let mut files: Vec<_> =
            self.external_tilesets.keys().chain(self.templates.files()).cloned().collect();
        files.sort();
        files
    }

    /// Takes the members that describe an image, from a node of a file in `folder`.
    pub fn take_image(&mut self, node: &mut Node, folder: &Path) -> Result<Option<Image>> {
        let stated_size =
            PixelSize::new(node.take_or_default("imagewidth")?, node.take_or_default("imageheight")?);
        let key_text: Option<String> = node.take_optional("transparentcolor")?;
        let reference: String = node.take_or_default("image")?;
        if reference.is_empty() {
            return Ok(None);
        }
        let path = resolve(&reference, folder)?;
        let stated = ImageFacts { size: stated_size, digest: TilesetId::named(&reference).0 };
        let ImageFacts { size, digest } = self.read_image(&path).unwrap_or(stated);
        let id = TilesetId::nth(digest.into(), self.image_count);
        self.image_count += 1;
        Ok(Some(Image {
            id,
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            source: ImageSource::File(path),
            size,
            key_colour: key_text.as_deref().map(parse_key_colour).transpose()?,
        }))
    }

    /// Reads an image file once, and warns once if it cannot be read.
    fn read_image(&mut self, path: &Path) -> Option<ImageFacts> {
        if let Some(&known) = self.image_files.get(path) {
            return known;
        }
        let facts = match tileset_for_image(path, PixelSize::zero()) {
            Ok((tileset, pixels)) => Some(ImageFacts { size: size_of(&pixels), digest: tileset.id.0 }),
            Err(problem) => {
                self.warnings.push(format!("{problem}; it shows as stripes until it is relinked"));
                None
            }
        };
        self.image_files.insert(path.into(), facts);
        facts
    }
}

/// Tiled writes this colour with or without `#`.
fn parse_key_colour(text: &str) -> Result<[u8; 3]> {
    let [colour @ .., _] = parse_colour(&format!("#{}", text.trim_start_matches('#')))?;
    Ok(colour)
}
