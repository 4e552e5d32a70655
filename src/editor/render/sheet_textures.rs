//! The textures of sheets. A large image is uploaded over several frames, while the sheet's old texture shows.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use image::RgbaImage;

use super::texture::{Gpu, Texture};
use crate::editor::services::Workers;
use crate::tileset::{Sheet, SheetId, Sheets};

/// One frame uploads at most this many bytes of images.
const BYTES_PER_FRAME: usize = 1 << 20;
/// However small an image is, making and filling its texture takes about as long as this many bytes more would.
const BYTES_PER_UPLOAD: usize = 16 << 10;
const BYTES_PER_PIXEL: usize = 4;

#[derive(Default)]
pub struct SheetTextures {
    /// The sheets that were last followed.
    sheets: Sheets,
    whole: HashMap<SheetId, SheetTexture>,
    queue: VecDeque<Upload>,
}

struct SheetTexture {
    image: Arc<RgbaImage>,
    texture: Texture,
}

/// An image on its way to the GPU.
struct Upload {
    sheet: SheetId,
    image: Arc<RgbaImage>,
    /// The texture is made in the frame that uploads the first rows.
    texture: Option<Texture>,
    rows_done: u32,
}

impl SheetTextures {
    /// Brings the textures one frame's share nearer to `sheets`.
    pub fn follow(&mut self, gpu: Gpu<'_>, sheets: &Sheets) {
        if !self.sheets.is_same(sheets) {
            self.queue_changes(sheets);
        }
        let mut bytes_left = BYTES_PER_FRAME;
        while let Some(upload) = self.queue.front_mut() {
            let rows = take_rows(upload.image.dimensions(), upload.rows_done, &mut bytes_left);
            upload.write(gpu, rows);
            let Some(done) = self.queue.pop_front_if(|upload| upload.rows_done == upload.image.height())
            else {
                break;
            };
            self.finish(done);
        }
    }

    pub fn is_up_to_date(&self) -> bool {
        self.queue.is_empty()
    }

    /// A new sheet has no texture until all of its image is uploaded.
    pub fn get(&self, sheet: SheetId) -> Option<&Texture> {
        Some(&self.whole.get(&sheet)?.texture)
    }

    fn queue_changes(&mut self, sheets: &Sheets) {
        self.whole.retain(|&id, _| sheets.get(id).is_some() || id == Sheet::marker().id);
        let mut under_way = self.queue.pop_front();
        self.queue.clear();
        for sheet in sheets.with_marker() {
            let is_its_image = |image: &Arc<RgbaImage>| Arc::ptr_eq(image, &sheet.image);
            if self.whole.get(&sheet.id).is_some_and(|known| is_its_image(&known.image)) {
                continue;
            }
            let is_its_upload = |upload: &mut Upload| upload.sheet == sheet.id && is_its_image(&upload.image);
            if let Some(upload) = under_way.take_if(is_its_upload) {
                self.queue.push_front(upload);
            } else {
                let image = sheet.image.clone();
                self.queue.push_back(Upload { sheet: sheet.id, image, texture: None, rows_done: 0 });
            }
        }
        self.sheets = sheets.clone();
    }

    fn finish(&mut self, Upload { sheet, image, texture, .. }: Upload) {
        let Some(texture) = texture else { return };
        if let Some(old) = self.whole.insert(sheet, SheetTexture { image, texture })
            && old.image.len() > BYTES_PER_FRAME
        {
            Workers::discard(old.image);
        }
    }
}

impl Upload {
    fn write(&mut self, gpu: Gpu<'_>, rows: Range<u32>) {
        if rows.is_empty() {
            return;
        }
        let (width, height) = self.image.dimensions();
        let texture = self.texture.get_or_insert_with(|| Texture::for_image(gpu, [width, height]));
        let row_bytes = width as usize * BYTES_PER_PIXEL;
        let bytes = &self.image.as_raw()[rows.start as usize * row_bytes..rows.end as usize * row_bytes];
        texture.write(gpu, [0, rows.start], [width, rows.end - rows.start], bytes, row_bytes);
        self.rows_done = rows.end;
    }
}

/// The next rows of an image that `bytes_left` pays for, which may be none. Their cost is taken from it.
fn take_rows((width, height): (u32, u32), rows_done: u32, bytes_left: &mut usize) -> Range<u32> {
    let row_bytes = width as usize * BYTES_PER_PIXEL;
    *bytes_left = bytes_left.saturating_sub(BYTES_PER_UPLOAD);
    let row_count = (*bytes_left / row_bytes.max(1)).min((height - rows_done) as usize);
    *bytes_left -= row_count * row_bytes;
    rows_done..rows_done + row_count as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tileset::MAX_IMAGE_SIDE;

    #[test]
    fn the_largest_image_is_uploaded_in_bounded_bands_that_cover_it() {
        let mut rows_done = 0;
        while rows_done < MAX_IMAGE_SIDE {
            let mut bytes_left = BYTES_PER_FRAME;
            let rows = take_rows((MAX_IMAGE_SIDE, MAX_IMAGE_SIDE), rows_done, &mut bytes_left);
            assert_eq!(rows.start, rows_done);
            assert!(
                (1..=BYTES_PER_FRAME).contains(&(rows.len() * MAX_IMAGE_SIDE as usize * BYTES_PER_PIXEL))
            );
            rows_done = rows.end;
        }
        assert_eq!(rows_done, MAX_IMAGE_SIDE);
    }

    #[test]
    fn one_frame_takes_many_small_pictures_but_not_all_of_a_large_collection() {
        let mut bytes_left = BYTES_PER_FRAME;
        let mut whole_pictures = 0;
        while take_rows((16, 16), 0, &mut bytes_left) == (0..16) {
            whole_pictures += 1;
        }
        assert!((32..=BYTES_PER_FRAME / BYTES_PER_UPLOAD).contains(&whole_pictures));
    }
}
