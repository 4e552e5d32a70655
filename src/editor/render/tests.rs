//! Uploads that take several frames, and Tiled's settings, on a real device: Mesa's software Vulkan where there is no card.

use std::path::Path;

use eframe::egui::{self, Color32, Rect, Ui};
use eframe::egui_wgpu::RendererOptions;
use egui_kittest::Harness;
use egui_kittest::wgpu::{WgpuTestRenderer, create_render_state, default_wgpu_setup};
use image::{Rgba, RgbaImage};

use super::{Camera, Frame, Target, install};
use crate::editor::model::Tint;
use crate::formats;
use crate::grid::{Cell, Grid, PixelSize, Rect as CellRect, Size};
use crate::id::TilesetId;
use crate::project::{Edit, LevelEdit, TiledLevel};
use crate::scene;
use crate::testing::classic;
use crate::tileset::{ImageSource, Sheets, Tile, Tileset};

const WINDOW_SIDE: u32 = 256;
/// Enough frames for any upload here.
const MAX_FRAMES: usize = 20;

struct Scene {
    tiles: TiledLevel,
    sheets: Sheets,
    tint: Option<Tint>,
    camera: Camera,
}

impl Scene {
    /// Looks at the middle of the first cell.
    fn new(tiles: &TiledLevel) -> Self {
        let sheets = Sheets::load(&tiles.project().tilesets);
        Self { tiles: tiles.clone(), sheets, tint: None, camera: camera_on(Cell::ZERO) }
    }

    fn show(ui: &mut Ui, scene: &mut Self) {
        let level = scene.tiles.level();
        let window = Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(WINDOW_SIDE as f32));
        let lens = scene.camera.lens(window, 1.0);
        let mut frame = Frame::new(ui, Target::Map, level.id, &scene.sheets, lens, None);
        for view in scene::layers(&scene.tiles) {
            frame.add_layer(&view);
        }
        if let Some(tint) = &scene.tint {
            frame.add_tint(egui::Id::unique("test"), tint, lens.onto(level, None));
        }
        frame.show(ui);
    }

    fn into_harness(self) -> Harness<'static, Self> {
        let state = create_render_state(default_wgpu_setup(), RendererOptions::default());
        install(&state);
        Harness::builder()
            .with_size([WINDOW_SIDE as f32; 2])
            .renderer(WgpuTestRenderer::from_render_state(state))
            .build_ui_state(Self::show, self)
    }
}

fn camera_on(cell: Cell) -> Camera {
    let centre = cell.centre().to_f32() * 16.0;
    Camera { centre: centre.to_array().into(), zoom: 1.0 }
}

/// Draws one more frame, and returns the colour in its middle.
fn next_colour(harness: &mut Harness<'_, Scene>) -> Color32 {
    harness.step();
    let [red, green, blue, _] = harness.render().unwrap()[(WINDOW_SIDE / 2, WINDOW_SIDE / 2)].0;
    Color32::from_rgb(red, green, blue)
}

/// Twelve megabytes, of which only the last row of tiles has the colour.
fn large_image(colour: Color32) -> RgbaImage {
    RgbaImage::from_fn(1024, 3072, |_, y| Rgba(if y < 3056 { [0; 4] } else { colour.to_array() }))
}

#[test]
fn a_large_sheet_shows_its_old_pixels_until_all_the_new_ones_are_uploaded() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.png");
    large_image(Color32::RED).save(&path).unwrap();
    let source = ImageSource::File(path);
    let id = TilesetId(1);
    let mut project = classic(".");
    project.step(&Edit::PutTileset(Box::new(Tileset::sheet(
        id,
        "large",
        source.clone(),
        PixelSize::splat(16),
    ))));
    let layer = project.level().layer_named("wall").unwrap().id;
    let paint = Tile::new(id, Cell::new(63, 191)).into();
    project.step_level(LevelEdit::PaintTiles { layer, cells: vec![Cell::ZERO], paint });
    let mut harness = Scene::new(&project).into_harness();
    assert!((0..MAX_FRAMES).any(|_| next_colour(&mut harness) == Color32::RED));

    harness.state_mut().sheets.replace_image(source, large_image(Color32::GREEN));
    let mut colours: Vec<_> = (0..MAX_FRAMES).map(|_| next_colour(&mut harness)).collect();
    assert_eq!(colours[..2], [Color32::RED; 2]);
    colours.dedup();
    assert_eq!(colours, [Color32::RED, Color32::GREEN]);
}

#[test]
fn a_large_grid_is_right_in_view_on_its_first_frame_wherever_the_camera_goes() {
    let size = Size::new(3000, 3000);
    let colours = vec![Color32::BLACK, Color32::RED, Color32::GREEN, Color32::BLUE];
    let shade_of = |cell: Cell| (1 + (cell.x + 2 * cell.y) % 3) as u8;
    let shades: Vec<_> = size.rect().cells().map(shade_of).collect();
    let tint = Tint { grid: Grid::from_rows(size, &shades), colours: colours.clone() };
    let mut harness = Scene { tint: Some(tint), ..Scene::new(&classic(".")) }.into_harness();
    // The last two cells are uploaded by then as part of long runs of chunks.
    for cell in [[2999, 2999], [1500, 2000], [70, 2900], [2998, 1], [1234, 100]].map(Cell::from) {
        harness.state_mut().camera = camera_on(cell);
        assert_eq!(next_colour(&mut harness), colours[usize::from(shade_of(cell))], "{cell}");
    }
}

/// A map of `tests/fixtures/drawing`, in the middle of the window at its own size.
fn scene_of(name: &str) -> Scene {
    let project = formats::open(Path::new(&format!("tests/fixtures/drawing/{name}.tmx")), None).unwrap();
    let mut scene = Scene::new(&TiledLevel::new(project, 0).unwrap());
    scene.camera.centre = scene.tiles.level().pixels().center().to_f32().to_array().into();
    scene
}

/// Compares the pixels for which `is_compared` holds with the picture that Tiled 1.12 drew of the map.
fn assert_shows_as_in_tiled(
    harness: &mut Harness<'_, Scene>,
    name: &str,
    is_compared: impl Fn(u32, u32) -> bool,
) {
    // Tiled smooths a tile that it enlarges, and the viewport does not.
    const TOLERANCE: f32 = 6.0;
    *harness.state_mut() = scene_of(name);
    harness.step();
    let shown = harness.render().unwrap();
    let background = shown[(WINDOW_SIDE / 2, 16)];
    let expected = image::open(format!("tests/fixtures/drawing/{name}.png")).unwrap().into_rgba8();
    let left = (WINDOW_SIDE - expected.width()) / 2;
    let top = (WINDOW_SIDE - expected.height()) / 2;
    for (x, y, theirs) in expected.enumerate_pixels().filter(|&(x, y, _)| is_compared(x, y)) {
        let ours = shown[(left + x, top + y)];
        let is_alike = (0..3).all(|channel| {
            let range = f32::from(background[channel])..=f32::from(theirs[channel]);
            (f32::from(ours[channel]) - egui::lerp(range, f32::from(theirs[3]) / 255.0)).abs() <= TOLERANCE
        });
        assert!(is_alike, "{name}: ({x}, {y}) is {ours:?}, not {theirs:?}");
    }
}

#[test]
fn the_viewport_shows_what_tiled_draws() {
    let mut harness = Scene::new(&classic(".")).into_harness();
    for name in [
        "order-right-down",
        "order-right-up",
        "order-left-down",
        "order-left-up",
        "grid-size",
        "grid-size-oblong",
        "fill-mode",
        "rotated-objects",
        "object-opacity",
        "top-down",
        "very-large-tiles",
        "far-objects",
        "parallax-origin",
        "missing-tiles",
    ] {
        assert_shows_as_in_tiled(&mut harness, name, |_, _| true);
    }
    // Tiled lightens the translucent tiles of a tinted layer, which are in every other column.
    assert_shows_as_in_tiled(&mut harness, "translucent-tints", |x, _| x / 16 % 2 == 0);
    // Each row has one mode. In the first column, both tiles are opaque.
    let rows_of_modes_that_show = [0, 1, 2, 4, 5, 11];
    assert_shows_as_in_tiled(&mut harness, "blend-modes", |x, y| {
        x < 16 && rows_of_modes_that_show.contains(&(y / 16))
    });
}

#[test]
fn a_very_large_tile_is_whole_among_more_small_ones_than_are_drawn_as_sprites() {
    let mut scene = scene_of("very-large-tiles");
    let level = scene.tiles.level().clone();
    let layer = level.layers[0].id;
    let small =
        scene.tiles.project().tilesets.iter().find(|tileset| tileset.longest_tile_side() == 16).unwrap();
    let paint = Tile::new(small.id, Cell::ZERO).into();
    let cells = CellRect::at(Cell::new(0, 60), Size::new(200, 140)).cells().collect();
    scene.tiles.apply(&LevelEdit::Resize(Size::square(200).rect()).in_level(level.id)).unwrap();
    scene.tiles.apply(&LevelEdit::PaintTiles { layer, cells, paint }.in_level(level.id)).unwrap();
    // The top-right corner of the large tile in cell (2, 17), which is yellow, is 28 cells to its right.
    scene.camera = Camera { centre: [60.0, 7.0].into(), zoom: 0.35 };
    let colour = next_colour(&mut scene.into_harness());
    assert!(colour.r() > 200 && colour.g() > 180 && colour.b() < 90, "{colour:?}");
}
