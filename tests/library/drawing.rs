//! A game that draws the sprites that it is given shows what Warren's own picture does.

use std::path::Path;

use image::{Pixel, Rgba, RgbaImage};
use warren::{Blend, Files, Layer, LayerKind, Map, Preset, Rules, Sprite};

use crate::{FIXTURES, contents_of, corpus_folders, fixture, levels_of, projects_in};

const BACKDROP: Rgba<u8> = Rgba([90, 90, 90, 255]);
/// Each translucent layer may be rounded another way.
const TOLERANCE: u8 = 6;
/// The maps of worlds and projects are drawn on their own. Tiled whitens pixels under a tint that is only translucent.
const PASSED_OVER: [&str; 3] = [".world", ".tiled-project", "translucent-tints.tmx"];
const MAX_PIXELS: i64 = 1 << 22;

/// Fills the sprite's quad with the nearest pixels of its source rectangle, as a GPU would.
fn draw_sprite(canvas: &mut RgbaImage, origin: [i32; 2], map: &Map, layer: &Layer, sprite: &Sprite) {
    let image = &map.images()[sprite.picture.image];
    let pixels = image.rgba().unwrap().as_chunks().0;
    let corners = sprite
        .corners()
        .map(|[x, y]| euclid::default::Point2D::new(x - origin[0] as f32, y - origin[1] as f32));
    let [start, right, _, bottom] = corners;
    let [across, down] = [right - start, bottom - start];
    let whole_canvas = euclid::Box2D::from_size(euclid::size2(canvas.width(), canvas.height())).to_f32();
    let Some(bounds) = euclid::Box2D::from_points(corners).round_out().intersection(&whole_canvas) else {
        return;
    };
    let bounds = bounds.to_u32();
    let source = sprite.picture.source;
    for (x, y) in bounds.y_range().flat_map(|y| bounds.x_range().map(move |x| (x, y))) {
        let way = euclid::point2(x as f32 + 0.499, y as f32 + 0.499) - start;
        let [u, v] = [across, down].map(|side| way.dot(side) / side.square_length());
        if !(0.0..1.0).contains(&u) || !(0.0..1.0).contains(&v) {
            continue;
        }
        let column = source.x + (u * source.width as f32) as u32;
        let row = source.y + (v * source.height as f32) as u32;
        let mut colour = Rgba(pixels[(row * image.size()[0] + column) as usize]);
        if layer.tint != [255; 3] {
            colour = tinted(colour, layer.tint);
        }
        colour[3] = (f32::from(colour[3]) * sprite.opacity).round() as u8;
        canvas[(x, y)].blend(&colour);
    }
}

/// As in Tiled, a translucent pixel is put on white first.
fn tinted(mut colour: Rgba<u8>, tint: [u8; 3]) -> Rgba<u8> {
    let alpha = u32::from(colour[3]);
    for (channel, tint) in colour.0.iter_mut().zip(tint) {
        let on_white = u32::from(*channel) * alpha / 255 + 255 - alpha;
        *channel = (on_white * u32::from(tint) / 255) as u8;
    }
    colour
}

/// The share of pixels that differ from the PNG export's. There is none for a level that this simple painter cannot draw.
fn share_of_wrong_pixels(map: &Map, exported: impl FnOnce() -> Map) -> Option<f32> {
    let level = map.this_level();
    let layers = map.all_layers();
    let is_plain = layers.iter().all(|layer| layer.blend == Blend::Normal && layer.repeat == [false; 2]);
    let is_small = i64::from(level.pixel_size[0]) * i64::from(level.pixel_size[1]) <= MAX_PIXELS;
    if !is_plain || !is_small || map.images().iter().any(|image| image.rgba().is_err()) {
        return None;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let warnings = exported().save(&path).ok()?;
    if warnings.iter().any(|warning| warning.contains("placeholders")) {
        return None;
    }
    let expected = image::open(path).unwrap().into_rgba8();

    // The picture grows to hold the layers that are moved.
    let mut origin = [0; 2];
    if expected.dimensions() != level.pixel_size.map(|side| side as u32).into() {
        for layer in layers.iter().filter(|layer| layer.kind != LayerKind::Group && layer.size == level.size)
        {
            origin = [origin[0].min(layer.offset[0]), origin[1].min(layer.offset[1])];
        }
    }
    let mut canvas = RgbaImage::from_pixel(expected.width(), expected.height(), BACKDROP);
    for layer in layers.iter().filter(|layer| layer.visible) {
        for sprite in map.sprites(&layer.name).unwrap() {
            draw_sprite(&mut canvas, origin, map, layer, &sprite);
        }
    }
    let is_wrong = |(ours, theirs): &(&Rgba<u8>, &Rgba<u8>)| {
        let mut shown = BACKDROP;
        shown.blend(theirs);
        (0..3).any(|channel| ours[channel].abs_diff(shown[channel]) > TOLERANCE)
    };
    Some(
        canvas.pixels().zip(expected.pixels()).filter(is_wrong).count() as f32 / canvas.pixels().len() as f32,
    )
}

/// Whether the export smooths any of the level's sprites, where this painter takes the nearest pixel.
fn is_smoothed(map: &Map) -> bool {
    let mut sprites = map.all_layers().into_iter().flat_map(|layer| map.sprites(&layer.name).unwrap());
    sprites.any(|Sprite { picture, target, rotation, .. }| {
        let mut own_size = [picture.source.width as f32, picture.source.height as f32];
        if picture.transpose {
            own_size.reverse();
        }
        rotation != 0.0
            || own_size != [target.width, target.height]
            || target.x.fract() != 0.0
            || target.y.fract() != 0.0
    })
}

/// Returns how many levels were drawn.
fn assert_drawn_like_exports(folder: &Path) -> usize {
    let contents = contents_of(folder);
    let files = Files::from_bytes(contents.clone());
    let mut drawn_count = 0;
    let mut wrong = Vec::new();
    for path in projects_in(&contents).filter(|path| !PASSED_OVER.iter().any(|end| path.ends_with(end))) {
        let Ok(project) = Map::open_in(&files, path) else { continue };
        for (index, map) in levels_of(&project).enumerate().take(3) {
            let exported = || Map::open(folder.join(path)).unwrap().level(index).unwrap();
            let Some(share) = share_of_wrong_pixels(&map, exported) else { continue };
            drawn_count += 1;
            if share > if is_smoothed(&map) { 0.1 } else { 0.0 } {
                wrong.push(format!("{path} level {index}: {share}"));
            }
        }
    }
    assert_eq!(wrong, Vec::<String>::new());
    drawn_count
}

#[test]
fn every_fixture_is_drawn_as_its_export() {
    let drawn_count = assert_drawn_like_exports(Path::new(FIXTURES));
    assert!(drawn_count > 50, "{drawn_count}");
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn every_real_project_is_drawn_as_its_export() {
    for folder in corpus_folders() {
        let drawn_count = assert_drawn_like_exports(&folder);
        println!("{drawn_count} levels were drawn");
        assert!(drawn_count > 10);
    }
}

#[test]
fn every_built_in_look_is_drawn_as_its_export() {
    let layout = Preset::load("rooms").unwrap().with("rooms", 5).unwrap().generate(2).unwrap();
    for name in ["keep", "classic", "cave", "crypt", "isles"] {
        let tile = || layout.tile(&Rules::load(name).unwrap()).unwrap();
        assert_eq!(share_of_wrong_pixels(&tile(), tile), Some(0.0), "{name}");
    }
}

#[test]
fn an_animated_tile_shows_each_frame_in_its_time() {
    let map = fixture("team/village.tmx");
    let sprite = map.tiles_in("ground", 2..3, 1..2).unwrap()[0].sprite;
    let shown = [0, 99, 100, 150].map(|time| map.animated(&sprite, time));
    assert_eq!(shown.map(|frame| frame.picture.source.x), [16, 16, 32, 16]);
    assert!(shown.iter().all(|frame| frame.target == sprite.target));
}

#[test]
fn a_sprite_can_show_a_frame_of_its_kind() {
    let map =
        Preset::load("rooms").unwrap().generate(1).unwrap().tile(&Rules::load("keep").unwrap()).unwrap();
    let sprite = map.objects().into_iter().find(|object| object.kind == "start").unwrap().sprite.unwrap();
    let player = map.kinds().into_iter().find(|kind| kind.name == "player").unwrap();
    let mut frame = player.animations["walk_side"][1];
    assert_eq!([frame.source.x, frame.source.y], [48, 32]);
    frame.flip_x = true;
    let walking = map.with_picture(&sprite, frame);
    assert_eq!((walking.picture, walking.target), (frame, sprite.target));
    assert_eq!(walking.corners()[0], sprite.corners()[1]);
}
