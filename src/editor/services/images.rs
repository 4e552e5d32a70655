//! Decodes tilesets' images on a worker and uploads them a little each frame, while the old ones show.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{ColorImage, TextureFilter, TextureOptions};
use image::{RgbaImage, imageops};

use super::job::{Job, Workers};
use crate::editor::model::{Art, Page, SheetPages};
use crate::error::Error;
use crate::grid::{Pixel, PixelRect, PixelSize};
use crate::tileset::{ImageSource, SheetId, Sheets, Tileset, size_of};

const PAGE_SIDE: i32 = 512;
/// One full page, which is one megabyte.
const PIXELS_PER_FRAME: i32 = PAGE_SIDE * PAGE_SIDE;
/// Each texture costs time of its own, however small it is.
const PAGES_PER_FRAME: usize = 32;
const TEXTURE_OPTIONS: TextureOptions =
    TextureOptions { minification: TextureFilter::Linear, ..TextureOptions::NEAREST };

/// Why an image does not show as its file has it.
pub enum ImageProblem {
    /// Stripes stand in for the image.
    Unreadable(Error),
    /// The file has changed and cannot be read, so the old pixels stay.
    NotReloaded(Error),
    /// The job itself failed.
    Failed(Error),
}

pub struct Images {
    workers: Workers,
    art: Art,
    wanted: Arc<Vec<Tileset>>,
    /// Whether `wanted` has changed since the last job started.
    tilesets_changed: bool,
    changed_files: HashSet<ImageSource>,
    /// Whether `art` is that of a project which has been closed, so that none of its pixels may be used again.
    is_leftover: bool,
    job: Job<Decoded>,
    upload: Option<Upload>,
}

/// What the worker makes.
struct Decoded {
    sheets: Sheets,
    new_pages: Vec<PagePixels>,
    problems: Vec<ImageProblem>,
}

struct PagePixels {
    sheet: SheetId,
    area: PixelRect,
    pixels: ColorImage,
}

/// Art that takes the old art's place once all its pages are textures.
struct Upload {
    art: Art,
    pages_left: Vec<PagePixels>,
    problems: Vec<ImageProblem>,
}

impl Images {
    pub fn new(workers: &Workers) -> Self {
        Self {
            workers: workers.clone(),
            art: Art::default(),
            wanted: Arc::default(),
            tilesets_changed: false,
            changed_files: HashSet::new(),
            is_leftover: false,
            job: Job::default(),
            upload: None,
        }
    }

    /// The latest art that is ready, which may lack a tileset or show it as it was.
    pub fn art(&self) -> &Art {
        &self.art
    }

    /// Whether the art is exactly that of the tilesets last followed.
    pub fn is_current(&self) -> bool {
        !self.tilesets_changed
            && self.changed_files.is_empty()
            && !self.job.is_running()
            && self.upload.is_none()
    }

    pub fn slow_work(&self) -> Option<&'static str> {
        self.job.slow_work()
    }

    /// The sheets for other work to start from. That work still has to follow its own project's tilesets.
    pub fn reusable_sheets(&self) -> Sheets {
        if self.is_leftover { Sheets::default() } else { self.art.sheets.clone() }
    }

    /// Reads every image again, for another project. The old art shows meanwhile.
    pub fn start_afresh(&mut self) {
        self.job.cancel();
        self.upload = None;
        self.changed_files.clear();
        self.tilesets_changed = true;
        self.is_leftover = true;
    }

    /// Blocks until the art is that of `tilesets`, so that the very first frame is whole.
    pub fn wait_for(&mut self, tilesets: &Arc<Vec<Tileset>>) -> Vec<ImageProblem> {
        let mut problems = self.follow(tilesets);
        while !self.is_current() {
            std::thread::sleep(Duration::from_millis(1));
            problems.extend(self.follow(tilesets));
        }
        problems
    }

    /// Reads an image's file again, at the next [`Self::follow`].
    pub fn reload(&mut self, source: ImageSource) {
        self.changed_files.insert(source);
    }

    /// Brings the art a step nearer to `tilesets`, and returns the problems that are new. Call it each frame.
    pub fn follow(&mut self, tilesets: &Arc<Vec<Tileset>>) -> Vec<ImageProblem> {
        let mut problems = Vec::new();
        match self.job.poll() {
            Some(Ok(decoded)) => self.upload = Some(Upload::new(decoded, &self.art)),
            Some(Err(failure)) => problems.push(ImageProblem::Failed(failure)),
            None => {}
        }
        if let Some(upload) = &mut self.upload {
            upload.advance(&self.workers);
        }
        if let Some(finished) = self.upload.take_if(|upload| upload.pages_left.is_empty()) {
            let old_art = std::mem::replace(&mut self.art, finished.art);
            Workers::discard(old_art.sheets);
            self.is_leftover = false;
            problems.extend(finished.problems);
        }
        self.start_on(tilesets);
        problems
    }

    /// Starts decoding whatever `tilesets` need, unless earlier work is still going on.
    pub fn start_on(&mut self, tilesets: &Arc<Vec<Tileset>>) {
        if !Arc::ptr_eq(&self.wanted, tilesets) {
            self.tilesets_changed |= self.wanted != *tilesets;
            self.wanted = tilesets.clone();
        }
        let has_work = self.tilesets_changed || !self.changed_files.is_empty();
        if !has_work || self.job.is_running() || self.upload.is_some() {
            return;
        }
        self.tilesets_changed = false;
        let old = self.reusable_sheets();
        let tilesets = self.wanted.clone();
        let changed_files = std::mem::take(&mut self.changed_files);
        self.job.start(&self.workers, "Reading images", move |_| Ok(decode(&old, &tilesets, changed_files)));
    }
}

fn decode(old: &Sheets, tilesets: &[Tileset], changed_files: HashSet<ImageSource>) -> Decoded {
    let mut sheets = old.clone();
    let mut problems = Vec::new();
    sheets.follow(tilesets);
    for source in changed_files {
        match source.load() {
            Ok(image) => sheets.replace_image(source, image),
            Err(failure) => problems.push(ImageProblem::NotReloaded(failure)),
        }
    }
    let mut new_pages = Vec::new();
    for sheet in sheets.iter() {
        let has_pages = old.get(sheet.id).is_some_and(|known| Arc::ptr_eq(&known.image, &sheet.image));
        if !has_pages {
            new_pages.extend(cut_into_pages(sheet.id, &sheet.image));
        }
        if let Some(problem) = &sheet.problem
            && old.iter().all(|known| known.problem.as_ref() != Some(problem))
        {
            problems.push(ImageProblem::Unreadable(problem.clone()));
        }
    }
    Decoded { sheets, new_pages, problems }
}

fn cut_into_pages(sheet: SheetId, image: &RgbaImage) -> Vec<PagePixels> {
    let whole = size_of(image);
    let mut pages = Vec::new();
    for top in (0..whole.height).step_by(PAGE_SIDE as usize) {
        for left in (0..whole.width).step_by(PAGE_SIDE as usize) {
            let size =
                PixelSize::new(whole.width - left, whole.height - top).min(PixelSize::splat(PAGE_SIDE));
            let part =
                imageops::crop_imm(image, left as u32, top as u32, size.width as u32, size.height as u32);
            pages.push(PagePixels {
                sheet,
                area: PixelRect::from_origin_and_size(Pixel::new(left, top), size),
                pixels: ColorImage::from_rgba_unmultiplied(size.to_usize().to_array(), &part.to_image()),
            });
        }
    }
    pages
}

impl Upload {
    /// Sheets whose pixels are unchanged keep the textures that they have in `old`.
    fn new(decoded: Decoded, old: &Art) -> Self {
        let mut textures = HashMap::new();
        for sheet in decoded.sheets.iter() {
            let known = old.textures.get(&sheet.id).filter(|known| Arc::ptr_eq(&known.image, &sheet.image));
            let pages = known.map(|known| known.pages.clone()).unwrap_or_default();
            textures.insert(sheet.id, SheetPages { image: sheet.image.clone(), pages });
        }
        Self {
            art: Art { sheets: decoded.sheets, textures },
            pages_left: decoded.new_pages,
            problems: decoded.problems,
        }
    }

    /// Makes one frame's share of the pages into textures.
    fn advance(&mut self, workers: &Workers) {
        let mut pixels = 0;
        for _ in 0..PAGES_PER_FRAME {
            let Some(page) = self.pages_left.pop() else { break };
            let texture = workers.context().load_texture("sheet", page.pixels, TEXTURE_OPTIONS);
            if let Some(textures) = self.art.textures.get_mut(&page.sheet) {
                textures.pages.push(Page { pixels: page.area, texture });
            }
            pixels += page.area.area();
            if pixels >= PIXELS_PER_FRAME {
                break;
            }
        }
        workers.context().request_repaint();
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui;

    use super::*;
    use crate::editor::services::testing::wait_for;
    use crate::id::TilesetId;

    #[test]
    fn a_large_image_is_uploaded_over_several_frames_while_the_old_art_shows() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("wide.png");
        RgbaImage::new(3000, 1024).save(&path).unwrap();
        let id = TilesetId(1);
        let tilesets =
            Arc::new(vec![Tileset::sheet(id, "wide", ImageSource::File(path), PixelSize::splat(16))]);
        let mut images = Images::new(&Workers::new(&egui::Context::default()));
        wait_for(|| {
            images.follow(&tilesets);
            images.upload.as_ref().map(|_| ())
        });
        assert!(!images.is_current() && images.art().sheets.first_of(id).is_none());
        wait_for(|| {
            images.follow(&tilesets);
            images.is_current().then_some(())
        });
        let sheet = images.art().sheets.first_of(id).unwrap();
        assert_eq!(images.art().textures[&sheet.id].pages.len(), 12);
    }
}
