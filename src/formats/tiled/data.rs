//! The global tile ids of a tile layer, in any encoding, whole or in chunks.

use std::io::Read;

use base64::Engine;

use super::Node;
use super::load::Take;
use crate::error::{Context, Error, Result, ensure, error};
use crate::grid::{Cell, MAX_SIDE, Rect, Size};

/// How far from the origin an infinite map may lie, in cells.
const MAX_REACH: i32 = 1 << 18;

pub struct Block {
    pub area: Rect,
    /// In reading order.
    pub gids: Vec<u32>,
}

impl Block {
    pub fn filled(&self) -> impl Iterator<Item = (Cell, u32)> {
        self.area.cells().zip(self.gids.iter().copied()).filter(|(_, gid)| *gid != 0)
    }
}

pub fn take_blocks(layer: &mut Node, is_infinite: bool) -> Result<Vec<Block>> {
    let (encoding, compression): (String, String) = (layer.take("encoding")?, layer.take("compression")?);
    let block = |node: &mut Node| {
        let (corner, size) = (
            Cell::new(node.take("x")?, node.take("y")?),
            Size::new(node.need("width")?, node.need("height")?),
        );
        ensure!(corner.reach() <= MAX_REACH, "it lies further out than the limit of {MAX_REACH} cells");
        let fits = |side| (0..=MAX_SIDE).contains(&side);
        ensure!(fits(size.width) && fits(size.height), "it is {size} cells; the limit is {MAX_SIDE} a side");
        let gids = gids_of(&node.take::<String>("data")?, &encoding, &compression, size.area())?;
        ensure!(
            gids.len() == size.area() || is_infinite && gids.is_empty(),
            "its data does not fill its {size} cells"
        );
        Ok(Block { area: Rect::at(corner, size), gids })
    };
    let blocks = match layer.maybe::<Vec<Node>>("chunks")? {
        Some(mut chunks) => chunks.iter_mut().map(block).collect(),
        None => block(layer).map(|block| vec![block]),
    };
    ["width", "height", "startx", "starty"].into_iter().for_each(|key| _ = layer.shift_remove(key));
    blocks
}

fn gids_of(text: &str, encoding: &str, compression: &str, cells: usize) -> Result<Vec<u32>> {
    let gid = |word: &str| {
        word.trim_ascii().parse().map_err(|_| error!("\"{:.20}\" is not a tile id", word.trim()))
    };
    match encoding {
        _ if text.trim_ascii().is_empty() => Ok(Vec::new()),
        "csv" => text.trim_ascii_end().trim_end_matches(',').split(',').map(gid).collect(),
        _ => unpack(text, compression, cells),
    }
}

fn unpack(text: &str, compression: &str, cells: usize) -> Result<Vec<u32>> {
    let packed = base64::engine::general_purpose::STANDARD
        .decode(text.split_whitespace().collect::<String>())
        .within(|| "its data is not base64".into())?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(Error::new)?),
        other => return Err(error!("there is no compression \"{other}\"")),
    };
    let mut bytes = Vec::new();
    reader
        .take(4 * (cells as u64 + 1))
        .read_to_end(&mut bytes)
        .within(|| format!("its data is not {compression}"))?;
    Ok(bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect())
}
