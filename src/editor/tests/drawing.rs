//! What the GPU draws, through Mesa's software Vulkan where there is no card.

use eframe::egui::{self, vec2};
use image::RgbaImage;

use super::*;
use crate::editor::viewport::Camera;
use crate::editor::{art, theme};
use crate::formats::{self, native};
use crate::grid::Size;
use crate::project::Edit;
use crate::scene::{Flat, compose};
use crate::tileset::{Tile, Tileset};

fn rendering(pixels_per_point: f32) -> Window {
    Window::build(Harness::builder().with_pixels_per_point(pixels_per_point).wgpu())
}

/// The level's rectangle of a screenshot.
fn picture(window: &mut Window, zoom: f32, pan: egui::Vec2) -> RgbaImage {
    let pixels = art::rect_to_egui(window.document().level().pixels());
    window.harness.state_mut().viewport.navigator.camera =
        Some(Camera { centre: pixels.center() + pan, zoom });
    window.harness.remove_cursor();
    window.settle();
    let lens = window.lens();
    let area = lens.to_screen(pixels) * lens.pixels_per_point;
    let [x, y, width, height] =
        [area.left() + 0.5, area.top() + 0.5, area.width(), area.height()].map(|side| side as u32);
    image::imageops::crop_imm(&window.harness.render().unwrap(), x, y, width, height).to_image()
}

#[track_caller]
fn assert_shows_the_export(window: &mut Window) {
    let shown = picture(window, 1.0, egui::Vec2::ZERO);
    let flat = Flat::of(window.document(), &window.editor().art.sheets);
    let (exported, corner) = (compose(&flat, &window.editor().art.sheets).unwrap(), -flat.canvas.min);
    for (x, y, pixel) in shown.enumerate_pixels() {
        let over = exported.get_pixel(x + corner.x as u32, y + corner.y as u32);
        let expected = |channel: usize| {
            egui::lerp(f32::from(theme::VOID[channel])..=over[channel].into(), f32::from(over[3]) / 255.0)
        };
        assert!(
            (0..3).all(|channel| (f32::from(pixel[channel]) - expected(channel)).abs() < 4.0),
            "({x}, {y}) is {pixel:?}, not {over:?}"
        );
    }
}

#[test]
fn the_viewport_shows_what_the_png_export_does_as_it_is_edited() {
    let everything = native::read_project(Path::new("tests/fixtures/v1/everything.warren")).unwrap();
    let mut window = rendering(1.0).showing(Document::new(everything, 0).unwrap());
    // Neither pins nor the outline of the start, which has no sprite, are exported.
    let start = window.document().level().entities().find(|entity| entity.kind == "start").unwrap().id;
    window.apply(&Edit::Several(vec![Edit::SetPins(Vec::new()), Edit::RemoveEntities(vec![start])]));
    assert_shows_the_export(&mut window);
    window = window.showing(crate::testing::document(EXAMPLE, &crate::testing::look("keep")));
    assert_shows_the_export(&mut window);
    window.click("Terrain room");
    window.stroke(&[[14, 17], [24, 17]]);
    assert_shows_the_export(&mut window);
}

#[test]
fn no_neighbour_bleeds_in_and_no_seam_shows_at_any_zoom() {
    let mut window = rendering(1.25).showing(classic(&"........\n".repeat(8)));
    let is_middle = |at| (16..32).contains(&at);
    let sheet = RgbaImage::from_fn(48, 48, |x, y| {
        if is_middle(x) && is_middle(y) { [0, 255, 0, 255] } else { [255, 0, 255, 255] }.into()
    });
    sheet.save(window.path("sheet.png")).unwrap();
    let (tileset, _): (Tileset, _) =
        formats::tileset_for_image(&window.path("sheet.png"), Size::square(16)).unwrap();
    let (paint, level) = (Tile::new(tileset.id, Cell::new(1, 1)).into(), window.document().level());
    // On two layers by turns, where a seam would let the background through.
    let half = |layer, odd| Edit::PaintTiles {
        layer: level.layer_named(layer).unwrap().id,
        cells: level.size.rect().cells().filter(|cell| (cell.x + cell.y) % 2 == odd).collect(),
        paint,
    };
    let edits = vec![Edit::PutTileset(tileset), half("floor", 0), half("wall", 1)];
    window.harness.state_mut().document.step(&Edit::Several(edits));
    for zoom in [0.75, 1.37, 2.5] {
        let shown = picture(&mut window, zoom, vec2(0.5, 0.5));
        assert!(shown.pixels().all(|pixel| pixel.0 == [0, 255, 0, 255]), "zoom {zoom}");
    }
}

#[test]
fn the_viewport_shows_tints_groups_and_image_layers_as_the_export_does() {
    let mut window = rendering(1.0).showing(classic(EXAMPLE));
    numbered_sheet(160).save(window.path("sky.png")).unwrap();
    window.answer("sky.png");
    window.clicks(&["Layer", "Add image layer…"]);
    let sky = window.editor().state.layer.unwrap();
    window.click("Put in a new group");
    let group = window.document().level().layer(window.editor().state.layer.unwrap()).unwrap().clone();
    let spec = crate::rules::LayerSpec { opacity: 0.6, offset: Cell::new(21, 40), ..group.spec };
    let tint = |id, tint| Edit::StyleLayer { id, tint, parallax: [1.0; 2] };
    window.apply(&Edit::Several(vec![
        Edit::SetLayer { id: group.id, spec },
        tint(sky, [255, 128, 200]),
        tint(group.id, [90, 255, 128]),
    ]));
    assert_shows_the_export(&mut window);
}

#[test]
fn an_animated_tile_plays_in_the_viewport() {
    let mut window = rendering(1.0).showing(classic("####\n####"));
    window.load_sheet("water.png", 64);
    let sheet = window.node("Tile sheet").rect();
    window.drag(&[
        sheet.lerp_inside([0.1, 0.1]),
        sheet.lerp_inside([0.2, 0.1]),
        sheet.lerp_inside([0.6, 0.1]),
    ]);
    window.clicks(&["Tile properties", "Animate the first with these"]);
    window.stroke(&[[0, 0]]);
    let reds: std::collections::BTreeSet<_> = (0..6)
        .map(|_| {
            // With those of taking a picture, 36 steps: one frame on from a whole loop.
            window.harness.run_steps(21);
            picture(&mut window, 1.0, egui::Vec2::ZERO)[(8, 8)][0]
        })
        .collect();
    assert_eq!(reds, [0, 10, 20].into());
    window.clicks(&["View", "Animate tiles"]);
    assert!((0..3).all(|_| picture(&mut window, 1.0, egui::Vec2::ZERO)[(8, 8)][0] == 0));
}
