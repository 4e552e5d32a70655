//! Loading images as tilesets, and pointing rules at another sheet.

use eframe::egui::Key;
use image::RgbaImage;

use super::driver::Window;
use crate::grid::{Cell, Pixel, PixelSize, Size};
use crate::testing::aseprite;

#[test]
fn a_png_becomes_a_tileset_with_its_size_margin_and_spacing() {
    let mut window = Window::with_example();
    let first = window.project().clone();
    RgbaImage::from_pixel(103, 78, [9, 200, 9, 255].into()).save(window.path("own.png")).unwrap();
    window.choose_file("own.png");
    window.click("Load sheet…");
    window.type_into("Tile width", "24");
    window.type_into("Margin", "2");
    window.type_into("Tile spacing", "1");
    assert!(window.shows("103×78 pixels, 4×3 tiles"));

    window.click("Add tileset");
    assert_eq!(window.level().cell_size, PixelSize::splat(24));

    window.click_tile(Cell::new(1, 1), 4);
    window.click_cell(4, 4);
    let floor = window.level().layer_named("floor").unwrap().tiles().unwrap();
    let tile = floor.strata.painted().get(Cell::new(4, 4)).tile().unwrap();
    let (_, pixels) = window.sheets().locate(tile).unwrap();
    assert_eq!(pixels.min, Pixel::new(27, 27));

    window.undo(2);
    assert_eq!(*window.project(), first);
}

#[test]
fn rules_go_to_a_file_and_come_back_pointed_at_another_sheet() {
    let mut window = Window::with_example();
    let first_tiles = window.tiles().names();
    RgbaImage::new(256, 96).save(window.path("other.png")).unwrap();
    window.choose_file("other.png");
    window.clicks(&["Tileset settings", "Replace image…", "Apply"]);
    window.choose_file("mine.json");
    window.clicks(&["Rules", "Save rules…", "Look", "cave"]);
    assert_ne!(window.tiles().names(), first_tiles);

    window.choose_file("mine.json");
    window.click("Load rules…");
    assert_eq!(window.tiles().names(), first_tiles);
    let floor = window.project().rules.slot_tile("floor").unwrap();
    let (sheet, _) = window.sheets().locate(floor).unwrap();
    assert_eq!(sheet.size_in_tiles(), Size::new(16, 6));
}

#[test]
fn a_dropped_aseprite_file_becomes_a_tileset_that_exports_as_png() {
    const GREY: [u8; 4] = [9, 9, 9, 255];
    const RED: [u8; 4] = [200, 0, 0, 255];
    let mut window = Window::with_example();
    window.write_file("hero.ASEPRITE", aseprite(32, 16, &[GREY, RED]));
    window.drop_file("hero.ASEPRITE");
    assert!(window.shows("32×32 pixels, 2×2 tiles"));

    window.click("Add tileset");
    window.click_tile(Cell::new(1, 1), 2);
    window.click_cell(0, 0);
    assert_eq!(window.picture()[(8, 8)].0, RED);

    window.choose_file("a.tmx");
    window.control(Key::E);
    let map = tiled::Loader::new().load_tmx_map(window.path("a.tmx")).unwrap();
    let exported_sheet = &map.tilesets()[2].image.as_ref().unwrap().source;
    assert_eq!(image::open(exported_sheet).unwrap().height(), 32);
}
