//! The images of tilesets: decoded as they are needed, and made into files where Tiled could not read them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::Result;
use crate::formats::shared::{Changes, encode_png, file_name_from, sheet_key};
use crate::grid::PixelSize;
use crate::id::TilesetId;
use crate::project::Project;
use crate::tileset::{ImageSource, Images, Picture, Sheet, SheetLayout, Sheets, Tile, Tileset};

/// The image files that the saves since the opening have made.
pub type CreatedImages = BTreeSet<PathBuf>;

pub struct Art<'a> {
    project: &'a Project,
    loaded: Vec<Tileset>,
    sheets: Sheets,
}

impl<'a> Art<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, loaded: Vec::new(), sheets: Sheets::default() }
    }

    /// Sheets that include those of this tileset.
    pub fn with(&mut self, id: TilesetId) -> &Sheets {
        if self.sheets.first_of(id).is_none()
            && let Some(tileset) = self.project.tileset(id)
        {
            self.loaded.push(tileset.clone());
            self.sheets.follow(&self.loaded);
        }
        &self.sheets
    }

    /// The size that a tile is drawn at, unless its tileset is gone.
    pub fn size_of(&mut self, tile: Tile) -> Option<PixelSize> {
        Some(tile.flips.turn_pixel_size(self.with(tile.tileset).sheet_of(tile)?.tile_size()))
    }

    /// A tileset's images as plain files. Built-in, assembled and stretched ones are written into `folder`.
    pub fn as_files(
        &mut self,
        tileset: &Tileset,
        folder: &Path,
        created: &mut CreatedImages,
        changes: &mut Changes,
    ) -> Result<Images> {
        let mut images = tileset.images.clone();
        let mut write = |number: u32| -> Result<Option<(ImageSource, PixelSize)>> {
            let sheets = self.with(tileset.id);
            match sheets
                .sheet_of(Tile::of_picture(tileset.id, number))
                .filter(|sheet| sheet.problem.is_none())
            {
                Some(sheet) => Ok(Some((write_image(sheet, folder, created, changes)?, sheet.image_size()))),
                None => Ok(None),
            }
        };
        let pictures: Vec<(u32, &mut Picture)> = match &mut images {
            Images::Sheet(layout) => {
                if (!is_file(&layout.image) || layout.a2_block.is_some())
                    && let Some((image, _)) = write(0)?
                {
                    *layout = SheetLayout { image, a2_block: None, key_colour: None, ..layout.clone() };
                }
                Vec::new()
            }
            Images::Picture(picture) => vec![(0, picture)],
            Images::Collection(pictures) => {
                Arc::make_mut(pictures).iter_mut().map(|(&number, picture)| (number, picture)).collect()
            }
        };
        for (number, picture) in pictures {
            if (!is_file(&picture.image) || picture.stretch.is_some())
                && let Some((image, size)) = write(number)?
            {
                let crop = picture.crop.filter(|_| picture.stretch.is_none());
                *picture = Picture { crop, ..Picture::new(image, size) };
            }
        }
        Ok(images)
    }
}

fn is_file(source: &ImageSource) -> bool {
    !matches!(source, ImageSource::Builtin(_) | ImageSource::Embedded(_))
}

/// The file has the tileset's id in its name, so it is nobody else's.
fn write_image(
    sheet: &Sheet,
    folder: &Path,
    created: &mut CreatedImages,
    changes: &mut Changes,
) -> Result<ImageSource> {
    let size = sheet.tile_size();
    let name = file_name_from(&sheet.tileset.name);
    let path = folder.join(format!("{name}-{}-{}x{}.png", sheet_key(sheet), size.width, size.height));
    let source = ImageSource::File(path.clone());
    let was_there = !created.contains(&path) && source.load().is_ok_and(|pixels| pixels == *sheet.image);
    if !was_there {
        changes.create(path.clone(), encode_png(&sheet.image)?);
        created.insert(path);
    }
    Ok(source)
}
