//! A picture of what has changed: for each level a row, with the old version on the left and the new one on the right.

use image::{Rgba, RgbaImage, imageops};

use super::change::Change;
use super::levels::corner_of;
use super::pairing;
use crate::error::{Result, ensure};
use crate::grid::{Cell, Grid, PixelOffset, PixelVector, Rect};
use crate::project::{Level, Project, TiledLevel};
use crate::scene::{Flat, compose};
use crate::tileset::Sheets;

const GAP: u32 = 16;
const BACKDROP: Rgba<u8> = Rgba([15, 16, 21, 255]);
const MAX_PIXELS: u64 = 1 << 28;
/// How much of its brightness a cell keeps that has not changed, of 256.
const UNCHANGED_BRIGHTNESS: u16 = 110;
/// How much a changed cell is tinted, of 256.
const TINT: u16 = 56;

/// It shows the levels that have changed, or the first one if none has.
pub fn picture(old: &Project, new: &Project, changes: &[Change]) -> Result<RgbaImage> {
    let levels = pairing::levels(old, new);
    let mut rows: Vec<_> = levels.kept.iter().map(|&(old, new)| (Some(old), Some(new))).collect();
    rows.extend(levels.added.iter().map(|&level| (None, Some(level))));
    rows.extend(levels.removed.iter().map(|&level| (Some(level), None)));
    let first = rows[0];
    let changes_in = |level: &Level| -> Vec<_> {
        changes.iter().filter(|change| change.level == Some(level.id)).collect()
    };
    rows.retain(|(old, new)| new.or(*old).is_some_and(|level| !changes_in(level).is_empty()));
    if rows.is_empty() {
        rows.push(first);
    }

    let sheets = [old, new].map(|project| Sheets::load(&project.tilesets));
    let mut pictures = Vec::new();
    let mut pixel_count = 0;
    for (old_level, new_level) in rows {
        let changes = new_level.map(changes_in).unwrap_or_default();
        let corner = old_level.zip(new_level).map_or(Cell::ZERO, |(old, new)| corner_of(old, new));
        let before = old_level.map(|level| marked(old, level, &sheets[0], &changes, corner)).transpose()?;
        let after =
            new_level.map(|level| marked(new, level, &sheets[1], &changes, Cell::ZERO)).transpose()?;
        let row = [before, after].map(Option::unwrap_or_default);
        pixel_count += row.iter().map(|picture| picture.len() as u64 / 4).sum::<u64>();
        ensure!(
            pixel_count <= MAX_PIXELS,
            "the picture would have more pixels than the limit of {MAX_PIXELS}"
        );
        pictures.push(row);
    }
    side_by_side(&pictures)
}

fn side_by_side(rows: &[[RgbaImage; 2]]) -> Result<RgbaImage> {
    let [left, right] = [0, 1].map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let height_of = |row: &[RgbaImage; 2]| row[0].height().max(row[1].height()) + GAP;
    let (width, height) = (left + right + 3 * GAP, rows.iter().map(height_of).sum::<u32>() + GAP);
    ensure!(
        u64::from(width) * u64::from(height) <= MAX_PIXELS,
        "the picture would have more pixels than the limit of {MAX_PIXELS}"
    );
    let mut whole = RgbaImage::from_pixel(width, height, BACKDROP);
    let mut top = GAP;
    for row in rows {
        imageops::overlay(&mut whole, &row[0], GAP.into(), top.into());
        imageops::overlay(&mut whole, &row[1], (left + 2 * GAP).into(), top.into());
        top += height_of(row);
    }
    Ok(whole)
}

/// A level with the changed cells tinted and outlined, and the others dimmed. `corner` is added to the marks.
fn marked(
    project: &Project,
    level: &Level,
    sheets: &Sheets,
    changes: &[&Change],
    corner: Cell,
) -> Result<RgbaImage> {
    let flat = Flat::of(&TiledLevel::new(project.clone(), project.level_index(level.id)?)?, sheets);
    let mut picture = compose(&flat, sheets)?;
    let mut verbs = Grid::new(level.size);
    for change in changes {
        for &cell in &change.marks {
            verbs.set(cell + corner, Some(change.verb));
        }
    }
    if verbs.is_blank() {
        return Ok(picture);
    }
    let projection = level.projection();
    let verb_at = |pixel: Cell| {
        let centre =
            (flat.canvas.min + PixelOffset::new(pixel.x, pixel.y)).to_f64() + PixelVector::splat(0.5);
        verbs.get(projection.cell_at(centre))
    };
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let at = Cell::new(x as i32, y as i32);
        let Some(verb) = verb_at(at) else {
            *pixel = Rgba(std::array::from_fn(|channel| {
                if channel == 3 {
                    pixel[3]
                } else {
                    (u16::from(pixel[channel]) * UNCHANGED_BRIGHTNESS / 256) as u8
                }
            }));
            continue;
        };
        let is_on_edge = Rect::of(at).grown(1).cells().any(|near| verb_at(near) != Some(verb));
        let strength = if is_on_edge { 256 } else { TINT };
        let opacity = u16::from(pixel[3]);
        for (channel, tint) in pixel.0.iter_mut().zip(verb.colour()) {
            *channel = ((u16::from(*channel) * opacity / 255 * (256 - strength) + u16::from(tint) * strength)
                / 256) as u8;
        }
        pixel[3] = u8::MAX;
    }
    Ok(picture)
}
