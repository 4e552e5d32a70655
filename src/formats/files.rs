//! Text in, files out, and the paths between them.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Context, Result, error};
use crate::grid::Size;
use crate::id::Id;
use crate::tileset::{ImageSource, Sheet};

/// UTF-8, or UTF-16 with a byte-order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = crate::read::bytes(path)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        return Err(error!("not UTF-8 text")).in_file(path);
    }
    Ok(text.into_owned())
}

/// Absolute, with `..` taken out by name alone, so that it also works for a file that is missing.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    let mut clean = PathBuf::new();
    for part in std::path::absolute(path).in_file(path)?.components() {
        if part == Component::ParentDir {
            clean.pop();
        } else {
            clean.push(part);
        }
    }
    Ok(clean)
}

pub fn folder_of(file: &Path) -> Result<PathBuf> {
    let mut folder = absolute(file)?;
    folder.pop();
    Ok(folder)
}

/// How a file in `folder` refers to `target`: relative where that is possible, and with forward slashes.
pub fn reference(target: &Path, folder: &Path) -> Result<String> {
    let relative = pathdiff::diff_paths(target, folder).unwrap_or_else(|| target.into());
    let text = relative.to_str().ok_or_else(|| error!("the path is not Unicode")).in_file(target)?;
    Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// The file that a stored path means. Windows programs store backslashes.
pub fn resolve(reference: &str, folder: &Path) -> Result<PathBuf> {
    absolute(&folder.join(reference.replace('\\', "/")))
}

/// A user's name for something, made safe as one part of a file name.
pub fn file_name_from(name: &str) -> String {
    name.chars()
        .take(48)
        .map(|letter| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' })
        .collect()
}

/// How an export in `folder` refers to a sheet's image. A PNG or JPEG that is already there is used where it lies. A copy
/// has the tileset's id in its name, which keeps it from overwriting anybody's file and stays the same.
pub fn bring_image(sheet: &Sheet, folder: &Path, bundle: &mut Bundle) -> Result<String> {
    let tileset = &sheet.tileset;
    if let ImageSource::File(path) = &tileset.image
        && path.starts_with(folder)
        && !tileset.is_derived()
        && path
            .extension()
            .is_some_and(|own| ["png", "jpg", "jpeg"].iter().any(|it| own.eq_ignore_ascii_case(it)))
    {
        return reference(path, folder);
    }
    // Many pictures can be cut from one image.
    if let (ImageSource::File(path), true, false) = (&tileset.image, tileset.is_picture, tileset.is_derived())
    {
        let tail = Id::named(&reference(path, folder)?);
        return add_image(
            &format!("{}-{tail}", file_name_from(&path.file_stem().unwrap_or_default().to_string_lossy())),
            &sheet.image,
            folder,
            bundle,
        );
    }
    let Size { width, height } = tileset.tile_size;
    let size = if tileset.is_derived() { format!("-{width}x{height}") } else { String::new() };
    add_image(
        &format!("{}-{}{size}", file_name_from(&tileset.name), tileset.id),
        &sheet.image,
        folder,
        bundle,
    )
}

/// Returns the name of the PNG that `folder` will have.
pub fn add_image(stem: &str, image: &image::RgbaImage, folder: &Path, bundle: &mut Bundle) -> Result<String> {
    let name = format!("{stem}.png");
    if !bundle.shared.contains(&folder.join(&name)) {
        bundle.add_shared(folder.join(&name), super::encode_png(image)?);
    }
    Ok(name)
}

/// Files that belong together. None is touched until all are safely on the disk, and each is then replaced whole.
#[derive(Default)]
pub struct Bundle {
    files: Vec<(PathBuf, Vec<u8>)>,
    /// The shared files that have been seen to, whether or not they need writing.
    shared: HashSet<PathBuf>,
}

impl Bundle {
    pub fn single(path: &Path, bytes: impl Into<Vec<u8>>) -> Self {
        Self { files: vec![(path.into(), bytes.into())], shared: HashSet::new() }
    }

    pub fn add(&mut self, path: PathBuf, bytes: Vec<u8>) {
        self.files.push((path, bytes));
    }

    /// For a file that several exports need. One that is already right is not touched, so engines do not import it again.
    pub fn add_shared(&mut self, path: PathBuf, bytes: Vec<u8>) {
        if self.shared.insert(path.clone()) && crate::read::bytes(&path).ok().as_ref() != Some(&bytes) {
            self.add(path, bytes);
        }
    }

    pub fn files(&self) -> &[(PathBuf, Vec<u8>)] {
        &self.files
    }

    pub fn write(self) -> Result<()> {
        // The main file is added last, and is the one to name if the folder cannot be written.
        let staged = self.files.iter().rev().map(|(path, bytes)| stage(path, bytes).in_file(path));
        for (temporary, target) in staged.collect::<Result<Vec<_>>>()?.into_iter().rev() {
            temporary.persist(&target).map_err(|failure| failure.error).in_file(&target)?;
        }
        Ok(())
    }
}

fn stage(path: &Path, bytes: &[u8]) -> std::io::Result<(NamedTempFile, PathBuf)> {
    // A link is written through, not replaced.
    let target = std::fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = std::fs::metadata(&target).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Err(std::io::Error::other("cannot write here: it is not an ordinary file"));
    }
    if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
        return Err(std::io::Error::other("cannot write here: the file is read-only"));
    }
    let create = |path: &Path| std::fs::File::create_new(path);
    let folder = target.parent().unwrap_or(&target);
    let mut temporary = tempfile::Builder::new()
        .make_in(folder, create)
        .map_err(|cause| std::io::Error::other(format!("cannot write in its folder: {}", cause.kind())))?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.write_all(bytes)?;
    temporary.as_file().sync_all()?;
    Ok((temporary, target))
}
