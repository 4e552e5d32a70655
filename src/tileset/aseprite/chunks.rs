//! Goes over the chunks of an Aseprite file, as `docs/ase-file-specs.md` in Aseprite's repository lays them out.
//!
//! It notes what `asefile` overlooks, checks sizes before anything is allocated for them, and makes a copy of the file
//! that has only what `asefile` needs and accepts. `scripts/fuzz aseprite` fuzzes it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Read;

use flate2::read::ZlibDecoder;

use super::tilemap::Tilemap;
use crate::error::{Error, Result, ensure, error};
use crate::grid::{Pixel, Size};
use crate::tileset::limits::MAX_IMAGE_SIDE;

/// The limit on the cels and tilesets of one file together: one gibibyte.
const MAX_PIXELS: u64 = 1 << 28;

pub const HEADER_LENGTH: usize = 128;
const FRAME_HEADER_LENGTH: usize = 16;
const CHUNK_HEADER_LENGTH: usize = 6;
pub const FILE_MAGIC: u16 = 0xa5e0;
const FRAME_MAGIC: u16 = 0xf1fa;
/// Where the header has the width and the height of a pixel.
const PIXEL_RATIO_AT: usize = 34;

const PALETTE_CHUNKS: [u16; 3] = [0x0004, 0x0011, 0x2019];
pub const LAYER_CHUNK: u16 = 0x2004;
pub const CEL_CHUNK: u16 = 0x2005;
const TILESET_CHUNK: u16 = 0x2023;

/// The flags of the header.
const HAS_LAYER_OPACITY: u32 = 1;
const COMPOSES_GROUPS: u32 = 2;
/// The flags of a layer.
pub const VISIBLE: u16 = 1;
const REFERENCE: u16 = 64;

const LINKED_CEL: u16 = 1;
const TILEMAP_CEL: u16 = 3;

#[derive(Default)]
pub struct Scan {
    /// The file for `asefile`. Its reference layers are hidden.
    pub plain_file: Vec<u8>,
    /// Whether a group is drawn by itself first, and then laid down with its own opacity and blend mode.
    pub composes_groups: bool,
    /// By frame and layer.
    cels: BTreeMap<(u32, u32), CelExtras>,
    has_layer_opacity: bool,
    pixel_count: u64,
}

/// What `asefile` does not tell of a cel.
pub struct CelExtras {
    /// How many layers further up the cel is drawn.
    pub z_index: i16,
    pub opacity: u8,
    /// The tiles of a tilemap, if any of them is flipped.
    pub flipped_tilemap: Option<Tilemap>,
    is_tilemap: bool,
    /// The frame whose cel has the pixels, which is another one if the cel is linked.
    pub content_frame: u32,
}

pub fn unreadable(cause: impl Display) -> Error {
    error!("not a readable Aseprite file ({cause})")
}

pub fn scan(bytes: &[u8]) -> Result<Scan> {
    let mut file = Bytes(bytes);
    let header = file.take(HEADER_LENGTH)?;
    let mut scan = Scan { plain_file: header.into(), ..Scan::default() };
    let frame_count = scan.read_header(Bytes(header))?;
    scan.plain_file[PIXEL_RATIO_AT..][..2].fill(0);
    for frame in 0..frame_count {
        scan.read_frame(file.block()?, frame)?;
    }
    Ok(scan)
}

impl Scan {
    pub fn z_index(&self, frame: u32, layer: u32) -> i16 {
        self.cels.get(&(frame, layer)).map_or(0, |cel| cel.z_index)
    }

    /// The cel that holds the pixels, which is another frame's if this one is linked.
    pub fn content(&self, frame: u32, layer: u32) -> Option<&CelExtras> {
        self.cels.get(&(self.cels.get(&(frame, layer))?.content_frame, layer))
    }

    /// The library refuses such a link, so it is not in the library's file.
    pub fn is_link_to_tilemap(&self, frame: u32, layer: u32) -> bool {
        self.content(frame, layer).is_some_and(|cel| cel.is_tilemap && cel.content_frame != frame)
    }

    /// Returns the number of frames.
    fn read_header(&mut self, mut header: Bytes<'_>) -> Result<u32> {
        let _file_length = header.dword()?;
        if header.word()? != FILE_MAGIC {
            return Err(unreadable("it does not begin as one"));
        }
        let frame_count = u32::from(header.word()?);
        let width = u32::from(header.word()?);
        let height = u32::from(header.word()?) * frame_count;
        ensure!(
            width.max(height) <= MAX_IMAGE_SIDE,
            "with its frames one below another, a side is over the limit of {MAX_IMAGE_SIDE} pixels"
        );
        if width == 0 || height == 0 {
            return Err(unreadable("it has no pixels"));
        }
        let _colour_depth = header.word()?;
        let flags = header.dword()?;
        self.has_layer_opacity = flags & HAS_LAYER_OPACITY != 0;
        self.composes_groups = flags & COMPOSES_GROUPS != 0;
        Ok(frame_count)
    }

    fn read_frame(&mut self, mut bytes: Bytes<'_>, frame: u32) -> Result<()> {
        if bytes.word()? != FRAME_MAGIC {
            return Err(unreadable("a frame is damaged"));
        }
        let old_count = bytes.word()?;
        let _duration_and_padding = bytes.take(4)?;
        let new_count = bytes.dword()?;
        let mut kept = Vec::new();
        for _ in 0..if new_count == 0 { old_count.into() } else { new_count } {
            let mut chunk = bytes.block()?;
            let chunk_type = chunk.word()?;
            let mut data = chunk.0.to_vec();
            match chunk_type {
                LAYER_CHUNK => self.correct_layer(&mut data)?,
                CEL_CHUNK => {
                    let layer = self.read_cel(chunk, frame)?;
                    if self.is_link_to_tilemap(frame, layer) {
                        continue;
                    }
                }
                TILESET_CHUNK => self.read_tileset(chunk)?,
                _ if PALETTE_CHUNKS.contains(&chunk_type) => {}
                // Colour profiles, tags, slices and user data change no pixel of an export.
                _ => continue,
            }
            kept.push((chunk_type, data));
        }
        write_frame(&kept, &mut self.plain_file);
        Ok(())
    }

    fn correct_layer(&self, data: &mut [u8]) -> Result<()> {
        const OPACITY_AT: usize = 12;
        let flags = Bytes(Bytes(data).take(OPACITY_AT + 1)?).word()?;
        if flags & REFERENCE != 0 {
            data[..2].copy_from_slice(&(flags & !VISIBLE).to_le_bytes());
        }
        if !self.has_layer_opacity {
            data[OPACITY_AT] = u8::MAX;
        }
        Ok(())
    }

    /// Returns the cel's layer.
    fn read_cel(&mut self, mut chunk: Bytes<'_>, frame: u32) -> Result<u32> {
        let layer = u32::from(chunk.word()?);
        let position = Pixel::new(chunk.short()?.into(), chunk.short()?.into());
        let opacity = chunk.take(1)?[0];
        let cel_type = chunk.word()?;
        let z_index = chunk.short()?;
        let is_tilemap = cel_type == TILEMAP_CEL;
        let mut cel = CelExtras { z_index, opacity, flipped_tilemap: None, is_tilemap, content_frame: frame };
        let _padding = chunk.take(5)?;
        if cel_type == LINKED_CEL {
            cel.content_frame = chunk.word()?.into();
        } else {
            let size = Size::new(chunk.word()?.into(), chunk.word()?.into());
            self.count_pixels(size.width as u64 * size.height as u64)?;
            if is_tilemap {
                cel.flipped_tilemap = read_flipped_tilemap(chunk, position, size)?;
            }
        }
        self.cels.insert((frame, layer), cel);
        Ok(layer)
    }

    fn read_tileset(&mut self, mut chunk: Bytes<'_>) -> Result<()> {
        let _id_and_flags = chunk.take(8)?;
        let tile_count = u64::from(chunk.dword()?);
        let tile_area = u64::from(chunk.word()?) * u64::from(chunk.word()?);
        self.count_pixels(tile_count * tile_area)
    }

    fn count_pixels(&mut self, more: u64) -> Result<()> {
        self.pixel_count = self.pixel_count.saturating_add(more);
        ensure!(
            self.pixel_count <= MAX_PIXELS,
            "its cels have more pixels in all than the limit of 16384×16384"
        );
        Ok(())
    }
}

/// `chunk` is the rest of a tilemap's cel, after its size. The library can draw a tilemap that has no flipped tile.
fn read_flipped_tilemap(mut chunk: Bytes<'_>, position: Pixel, size: Size) -> Result<Option<Tilemap>> {
    if u32::from(chunk.word()?) != u32::BITS {
        return Err(unreadable("its tiles are not of 32 bits"));
    }
    let id_mask = chunk.dword()?;
    let flip_masks = [chunk.dword()?, chunk.dword()?, chunk.dword()?];
    let _padding = chunk.take(10)?;
    let mut bytes = Vec::new();
    let length = size.area() * size_of::<u32>();
    ZlibDecoder::new(chunk.0).take(length as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    let tiles = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let tilemap = Tilemap { position, size, tiles, id_mask, flip_masks };
    Ok(tilemap.has_flipped_tiles().then_some(tilemap))
}

/// Adds a frame to a file. Each chunk is its type and its data.
pub fn write_frame(chunks: &[(u16, Vec<u8>)], file: &mut Vec<u8>) {
    let length: usize = chunks.iter().map(|(_, data)| CHUNK_HEADER_LENGTH + data.len()).sum();
    file.extend(((FRAME_HEADER_LENGTH + length) as u32).to_le_bytes());
    file.extend(FRAME_MAGIC.to_le_bytes());
    // The old count of chunks, the duration and padding.
    file.extend([0; 6]);
    file.extend((chunks.len() as u32).to_le_bytes());
    for (chunk_type, data) in chunks {
        file.extend(((CHUNK_HEADER_LENGTH + data.len()) as u32).to_le_bytes());
        file.extend(chunk_type.to_le_bytes());
        file.extend(data);
    }
}

/// Bytes that are still to be read. Numbers are little-endian, and are named as in the specification.
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).ok_or_else(|| unreadable("it is cut short"))
    }

    fn word(&mut self) -> Result<u16> {
        let bytes = self.take(2)?;
        Ok(u16::from_le_bytes([bytes[0], bytes[1]]))
    }

    fn short(&mut self) -> Result<i16> {
        Ok(self.word()?.cast_signed())
    }

    fn dword(&mut self) -> Result<u32> {
        let bytes = self.take(4)?;
        Ok(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
    }

    /// The rest of a frame or a chunk, which begins with its own length.
    fn block(&mut self) -> Result<Self> {
        let length = self.dword()? as usize;
        Ok(Self(self.take(length.saturating_sub(size_of::<u32>()))?))
    }
}
