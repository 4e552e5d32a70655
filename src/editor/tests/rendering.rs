//! What the GPU draws.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use eframe::egui::{self, Vec2, vec2};
use image::{Rgba, RgbaImage, imageops};

use super::driver::{Window, numbered_sheet};
use crate::dungeon::kinds;
use crate::editor::model::screen::pixels_to_rect;
use crate::editor::model::{Command, PlayCommand};
use crate::editor::render::Camera;
use crate::editor::ui::theme;
use crate::formats::{self, native};
use crate::grid::{Cell, PixelOffset, PixelSize};
use crate::project::{Edit, Layer, Level, LevelEdit, Style};
use crate::rules::Look;
use crate::scene::Flat;
use crate::testing::{self, EXAMPLE, classic, look};
use crate::tileset::Tile;

/// How far a channel on the screen may be from the export's, out of 255.
const TOLERANCE: f32 = 4.0;

/// The part of a screenshot that shows the level, with the camera `pan` pixels from the level's centre.
fn level_screenshot(window: &mut Window, zoom: f32, pan: Vec2) -> RgbaImage {
    let level_pixels = pixels_to_rect(window.level().pixels());
    window.set_camera(Camera { centre: level_pixels.center() + pan, zoom });
    window.remove_pointer();
    window.settle();
    let lens = window.lens();
    let area = lens.to_screen(level_pixels) * lens.pixels_per_point;
    let left = area.left().round() as u32;
    let top = area.top().round() as u32;
    imageops::crop_imm(&window.screenshot(), left, top, area.width() as u32, area.height() as u32).to_image()
}

/// Whether a pixel of the screen is the exported pixel, laid over the map's background.
fn shows_pixel(on_screen: Rgba<u8>, exported: Rgba<u8>) -> bool {
    let opacity = f32::from(exported[3]) / 255.0;
    (0..3).all(|channel| {
        let expected = egui::lerp(f32::from(theme::VOID[channel])..=exported[channel].into(), opacity);
        (f32::from(on_screen[channel]) - expected).abs() < TOLERANCE
    })
}

#[track_caller]
fn assert_shows_the_export(window: &mut Window) {
    let screenshot = level_screenshot(window, 1.0, Vec2::ZERO);
    let export = window.picture();
    let level_corner = -Flat::of(window.tiles(), window.sheets()).canvas.min;
    for (x, y, &on_screen) in screenshot.enumerate_pixels() {
        let exported = export[(x + level_corner.x as u32, y + level_corner.y as u32)];
        // The box round diamonds or hexagons also holds the level's edge, and what lies beyond that.
        if !window.level().lattice.is_orthogonal() && exported[3] < u8::MAX {
            continue;
        }
        assert!(shows_pixel(on_screen, exported), "({x}, {y}) is {on_screen:?}, not {exported:?}");
    }
}

#[test]
fn the_viewport_shows_what_the_png_export_does_as_it_is_edited() {
    let everything = native::read_project(Path::new("tests/fixtures/v1/everything.warren")).unwrap();
    let mut window = Window::with_gpu(1.0).showing(&everything);
    // Neither pins nor the outline of the start, which has no sprite, are exported.
    let start = window.level().entities().find(|entity| entity.kind == kinds::START).unwrap().id;
    window.apply_to_level(LevelEdit::SetPins(Vec::new()));
    window.apply_to_level(LevelEdit::RemoveEntities(vec![start]));
    assert_shows_the_export(&mut window);

    let mut window = window.showing(testing::project(EXAMPLE, &look("keep")).project());
    assert_shows_the_export(&mut window);

    window.click("Terrain room");
    window.stroke(&[[14, 17], [24, 17]]);
    assert_shows_the_export(&mut window);
}

#[test]
fn the_viewport_shows_what_the_png_export_does_on_every_grid() {
    let mut looks = vec![look("crypt"), look("isles")];
    looks.extend(testing::other_grids().into_iter().map(|lattice| Look { lattice, ..look("classic") }));
    let mut window = Window::with_gpu(1.0);
    for look in looks {
        window = window.showing(
            testing::project("#######\n#...,,#\n#.#.#.#\n#...m.#\n#######\n#######", &look).project(),
        );
        assert_shows_the_export(&mut window);
    }
}

/// Paints every other cell of a layer. `parity` is 0 or 1, and says which.
fn paint_chequers(level: &Level, layer: &str, parity: i32, tile: Tile) -> Edit {
    let layer = level.layer_named(layer).unwrap().id;
    let cells = level.size.rect().cells().filter(|cell| (cell.x + cell.y) % 2 == parity).collect();
    LevelEdit::PaintTiles { layer, cells, paint: tile.into() }.in_level(level.id)
}

#[test]
fn no_neighbour_bleeds_in_and_no_seam_shows_at_any_zoom() {
    const GREEN: Rgba<u8> = Rgba([0, 255, 0, 255]);
    const MAGENTA: Rgba<u8> = Rgba([255, 0, 255, 255]);
    let mut window = Window::with_gpu(1.25).showing(classic(&"........\n".repeat(8)).project());
    let middle = 16..32;
    let sheet =
        RgbaImage::from_fn(
            48,
            48,
            |x, y| if middle.contains(&x) && middle.contains(&y) { GREEN } else { MAGENTA },
        );
    sheet.save(window.path("sheet.png")).unwrap();
    let (tileset, _) = formats::tileset_for_image(&window.path("sheet.png"), PixelSize::splat(16)).unwrap();
    let green_tile = Tile::new(tileset.id, Cell::new(1, 1));
    // The tile goes on two layers by turns, where a seam would let the background through.
    window.apply(Edit::Several(vec![
        Edit::PutTileset(Box::new(tileset)),
        paint_chequers(window.level(), "floor", 0, green_tile),
        paint_chequers(window.level(), "wall", 1, green_tile),
    ]));
    for zoom in [0.75, 1.37, 2.5] {
        let screenshot = level_screenshot(&mut window, zoom, vec2(0.5, 0.5));
        assert!(screenshot.pixels().all(|&pixel| pixel == GREEN), "zoom {zoom}");
    }
}

fn selected_layer(window: &Window) -> Layer {
    window.level().layer(window.workspace().layers.selected.unwrap()).unwrap().clone()
}

#[test]
fn the_viewport_shows_tints_groups_and_image_layers_as_the_export_does() {
    let mut window = Window::with_gpu(1.0).showing(classic(EXAMPLE).project());
    numbered_sheet(160).save(window.path("sky.png")).unwrap();
    window.choose_file("sky.png");
    window.clicks(&["Layer", "Add image layer…"]);
    let sky = selected_layer(&window);
    window.click("Put in a new group");
    let group = selected_layer(&window);

    let sky_style = Style { tint: [255, 128, 200], ..sky.style };
    let group_style =
        Style { opacity: 0.6, offset: PixelOffset::new(21, 40), tint: [90, 255, 128], ..group.style };
    window.apply_to_level(LevelEdit::StyleLayer { id: sky.id, style: sky_style });
    window.apply_to_level(LevelEdit::StyleLayer { id: group.id, style: group_style });
    assert_shows_the_export(&mut window);
}

/// The red of the first cell, which tells the column of a [`numbered_sheet`] that it shows.
fn first_cell_red(window: &mut Window) -> u8 {
    level_screenshot(window, 1.0, Vec2::ZERO)[(8, 8)][0]
}

#[test]
fn an_animated_tile_plays_in_the_viewport() {
    let mut window = Window::with_gpu(1.0).showing(classic("####\n####").project());
    window.load_sheet("water.png", 64);
    let sheet = window.rect_of("Tile sheet");
    window.drag(&[0.1, 0.2, 0.6].map(|across| sheet.lerp_inside([across, 0.1])));
    window.clicks(&["Tile properties", "Animate the first with these"]);
    window.click_cell(0, 0);
    let mut reds = BTreeSet::new();
    for _ in 0..6 {
        // With the frames of the screenshot these are 36, which is a whole loop and one more tile.
        window.run_frames(21);
        reds.insert(first_cell_red(&mut window));
    }
    assert_eq!(reds, [0, 10, 20].into());

    window.clicks(&["View", "Animate tiles"]);
    for _ in 0..3 {
        assert_eq!(first_cell_red(&mut window), 0);
    }
}

/// The middle of the player, at the start of a game on the example with only the layers that stay.
fn player_pixels(stays: impl Fn(&Layer) -> bool) -> RgbaImage {
    let mut project = classic(EXAMPLE).project().clone();
    let level = Arc::make_mut(&mut project.levels[0]);
    level.retain_entities(|_| false);
    level.layers.retain(stays);
    let mut window = Window::with_gpu(1.0).showing(&project);
    window.hover(window.cell(4, 4));
    window.dispatch(Command::Game(PlayCommand::FromPointer));
    window.run_frames(3);
    let centre = window.rect_of("Map").center();
    imageops::crop_imm(&window.screenshot(), centre.x as u32 - 2, centre.y as u32 - 2, 4, 4).to_image()
}

#[test]
fn the_player_is_as_solid_on_a_level_with_no_entity_layer_or_no_layer_at_all() {
    let usual = player_pixels(|_| true);
    for pixels in [player_pixels(|layer| !layer.holds_entities()), player_pixels(|_| false)] {
        assert!(pixels.pixels().zip(usual.pixels()).all(|(&pixel, &usual)| shows_pixel(pixel, usual)));
    }
}

/// How much more red than blue the middle of the map has, at the start of a game in the crypt. The crypt's stone is
/// cold and the player is warm.
fn warmth_at_the_player(terrain: &str) -> i32 {
    let mut window = Window::with_gpu(1.0).showing(testing::project(terrain, &look("crypt")).project());
    window.click("Play");
    window.run_frames(3);
    let centre = window.rect_of("Map").center();
    let screenshot = window.screenshot();
    let middle =
        imageops::crop_imm(&screenshot, centre.x as u32 - 8, centre.y as u32 - 24, 16, 24).to_image();
    let warmths = middle.pixels().map(|pixel| i32::from(pixel[0]) - i32::from(pixel[2]));
    warmths.max().unwrap()
}

#[test]
fn a_tall_tile_in_front_of_the_player_covers_the_player_who_still_shows() {
    let in_the_open = warmth_at_the_player(".....\n.....\n..@..\n.....\n.....");
    let behind_a_wall = warmth_at_the_player(".....\n.....\n..@#.\n..##.\n.....");
    assert!(behind_a_wall < in_the_open * 3 / 4, "{behind_a_wall} against {in_the_open}");
    assert!(behind_a_wall > in_the_open / 8, "{behind_a_wall} against {in_the_open}");
}
