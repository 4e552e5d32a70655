//! What one save produces: changes to files, warnings, and the names of new files.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::formats::shared::{Changes, FileChange, Report, encode_png, file_name_from, reference};
use crate::formats::tiled::handed_out::{HandedOut, NewFile};
use crate::tileset::{Cut, ImageSource, Sheet, Sheets, Tileset};

pub struct Output<'a> {
    pub changes: &'a mut Changes,
    pub report: &'a mut Report,
    pub handed_out: HandedOut,
}

impl Output<'_> {
    /// The path that an earlier save chose for a file, or else one like `wanted` that is free.
    pub fn path_for(&mut self, file: NewFile, wanted: &Path) -> PathBuf {
        if let Some(path) = self.handed_out.files.get(&file) {
            return path.clone();
        }
        let stem = wanted.file_stem().unwrap_or_default().to_string_lossy();
        let extension = wanted.extension().unwrap_or_default().to_string_lossy();
        let mut path = wanted.to_owned();
        let mut number = 1;
        while self.is_taken(&path) {
            number += 1;
            path = wanted.with_file_name(format!("{stem}-{number}.{extension}"));
        }
        self.handed_out.files.insert(file, path.clone());
        path
    }

    /// Names that differ only in letter case are one file on some systems.
    fn is_taken(&self, path: &Path) -> bool {
        let is_alike = |other: &PathBuf| other.as_os_str().eq_ignore_ascii_case(path);
        path.symlink_metadata().is_ok()
            || self.changes.get(path).is_some()
            || self.handed_out.files.values().any(is_alike)
    }

    /// Decodes a tileset's images, among them those that this save has yet to write.
    pub fn sheets_of(&self, tileset: &Tileset) -> Vec<Sheet> {
        let mut sheets = Sheets::default();
        for source in tileset.sources() {
            if let ImageSource::File(path) = source
                && let Some(FileChange::Created(bytes)) = self.changes.get(path)
                && let Ok(image) = ImageSource::Embedded(bytes.as_slice().into()).load()
            {
                sheets.replace_image(source.clone(), image);
            }
        }
        sheets.follow(std::slice::from_ref(tileset));
        sheets.iter().cloned().collect()
    }

    /// How a file in `folder` refers to a sheet's image. Only pixels that are in no file yet are written beside it.
    pub fn image_reference(&mut self, sheet: &Sheet, folder: &Path) -> Result<String> {
        let is_remade = match &sheet.cut {
            Cut::Grid(layout) => layout.a2_block.is_some(),
            Cut::Picture(picture) => picture.stretch.is_some(),
        };
        if let ImageSource::File(path) | ImageSource::Map { path, .. } = sheet.source()
            && (!is_remade || sheet.problem.is_some())
        {
            return reference(path, folder);
        }
        let wanted = folder.join(format!("{}.png", file_name_from(&sheet.tileset.name)));
        let path = self.path_for(NewFile::Image(sheet.id), &wanted);
        self.changes.create(path.clone(), encode_png(&sheet.image)?);
        reference(&path, folder)
    }
}
