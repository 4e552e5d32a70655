//! Guessing a sheet's tile size and layout from its pixels.

use std::path::PathBuf;

use image::{RgbaImage, imageops};

use crate::grid::{Cell, Lattice, PixelSize};
use crate::hash;
use crate::id::TilesetId;
use crate::rules::{Layout, SheetPlan};
use crate::tileset::{ImageSource, Tileset};

fn tileset(tile_size: PixelSize) -> Tileset {
    Tileset::sheet(TilesetId(1), "sheet", ImageSource::File("sheet.png".into()), tile_size)
}

fn plan(layout: &str, side: i32) -> SheetPlan {
    SheetPlan::new(Layout::named(layout).unwrap(), tileset(PixelSize::splat(side)))
}

fn guess(image: &RgbaImage) -> Option<SheetPlan> {
    SheetPlan::guess(&tileset(PixelSize::splat(1)), image)
}

#[track_caller]
fn assert_is_guessed(plan: &SheetPlan) {
    assert_eq!(guess(&plan.sample_sheet()).as_ref(), Some(plan));
}

#[test]
fn every_layout_is_guessed_at_any_tile_size() {
    for layout in Layout::all().filter(|layout| layout.suits(Lattice::Orthogonal)) {
        for side in [8, 22, 50] {
            assert_is_guessed(&plan(layout.name, side));
        }
    }
    assert_is_guessed(&plan("dual-grid", 128));
    assert_is_guessed(&plan("blob-7x7", 13));
}

#[test]
fn gaps_oblong_tiles_spare_tiles_and_other_rows_are_guessed() {
    for (margin, spacing) in [(0, 1), (1, 1), (1, 2), (2, 0)] {
        let mut spaced = plan("blob-12x4", 18);
        let sheet = spaced.tileset.layout_mut().unwrap();
        sheet.margin = margin;
        sheet.spacing = spacing;
        assert_is_guessed(&spaced);
    }
    assert_is_guessed(&SheetPlan { tileset: tileset(PixelSize::new(24, 16)), ..plan("edge-4x4", 1) });
    assert_is_guessed(&SheetPlan { corner: Cell::new(3, 2), ..plan("corner-4x4", 20) });
    assert_is_guessed(&SheetPlan { columns: 12, blank_first: true, ..plan("blob-gamemaker", 10) });
}

#[test]
fn a_sheet_that_is_padded_to_a_power_of_two_is_guessed() {
    let plan = plan("blob-7x7", 18);
    let mut padded = RgbaImage::new(128, 128);
    imageops::replace(&mut padded, &plan.sample_sheet(), 0, 0);
    assert_eq!(guess(&padded), Some(plan));
}

#[test]
fn other_pictures_are_no_autotile_sheets() {
    let colour_of = |x: u32, y: u32| {
        let [red, green, blue, ..] = hash::combine(hash::combine(1, x.into()), y.into()).to_le_bytes();
        image::Rgba([red, green, blue, u8::MAX])
    };
    let blob = plan("blob-12x4", 16).sample_sheet();
    let shuffled =
        RgbaImage::from_fn(192, 64, |x, y| blob[(x / 16 * 5 % 12 * 16 + x % 16, (y + x / 16 * 16) % 64)]);
    let pictures = [
        ("empty", RgbaImage::new(64, 64)),
        ("tiny", RgbaImage::new(1, 1)),
        ("plain", RgbaImage::from_pixel(96, 48, colour_of(0, 0))),
        ("noise", RgbaImage::from_fn(64, 64, colour_of)),
        ("plain tiles", RgbaImage::from_fn(96, 96, |x, y| colour_of(x / 16, y / 16))),
        ("gradient", RgbaImage::from_fn(80, 48, |x, y| [3 * x as u8, 5 * y as u8, 0, u8::MAX].into())),
        ("shuffled", shuffled),
    ];
    for (name, picture) in pictures {
        assert_eq!(guess(&picture), None, "{name}");
    }
}

fn guess_in_corpus(name: &str) -> Option<SheetPlan> {
    let corpus = PathBuf::from(std::env::var_os("WARREN_CORPUS").unwrap());
    guess(&image::open(corpus.join(name)).unwrap().into_rgba8())
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn real_sheets_are_guessed() {
    for name in ["DemoDirtTiles", "DemoGrassTiles"] {
        assert_eq!(guess_in_corpus(&format!("autotile/dual-grid/{name}.png")), Some(plan("dual-grid", 16)));
    }
    for (name, expected) in [
        ("godot3_2x2", plan("corner-4x4", 16)),
        ("godot3_3x3_16_tiles", plan("edge-4x4", 16)),
        ("godot3_3x3_minimal", plan("blob-12x4", 16)),
        ("tilesetter_blob", SheetPlan { corner: Cell::new(1, 0), ..plan("blob-tilesetter", 16) }),
        ("tilesetter_wang", plan("corner-6x3", 16)),
    ] {
        assert_eq!(guess_in_corpus(&format!("autotile/tile_bit_tools/{name}/{name}.png")), Some(expected));
    }
    assert_eq!(guess_in_corpus("tiled/tiled-wangtiles/wangblob.png"), Some(plan("blob-7x7", 32)));
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn real_sprites_and_plain_tilesets_are_no_autotile_sheets() {
    for name in [
        "tiled/tiled-examples/tmw_desert_spacing.png",
        "tiled/tiled-examples/buch-outdoor.png",
        "tiled/tiled-examples/sticker-knight/map/pushBlock1.png",
        "tiled/tiled-examples/sticker-knight/map/exit.png",
        "tiled/sourceoftales/tiles/inside.png",
        "tiled/sourceoftales/tiles/grass.png",
        "ldtk/samples/atlas/TopDown_by_deepnight.png",
    ] {
        assert_eq!(guess_in_corpus(name), None, "{name}");
    }
}
