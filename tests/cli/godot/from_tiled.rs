//! What a Tiled map's settings and collision shapes become in a scene. `scripts/judges` has Godot draw the same.

use image::{Rgba, RgbaImage};

use super::decoder::{Cell, Section, node, nodes, numbers, read_sections, resource, tile_layer};
use crate::Folder;

/// A map of 2×1 cells of 16 pixels, whose one tile is in both cells.
#[derive(Default)]
struct Map<'a> {
    settings: &'a str,
    tile_size: [u32; 2],
    tileset_settings: &'a str,
    shapes: &'a str,
    layer_settings: &'a str,
    /// The bits that flip the second tile.
    flips: u32,
    objects: &'a str,
}

struct Export {
    folder: Folder,
    scene: Vec<Section>,
    cells: Vec<Cell>,
    warnings: String,
}

impl Map<'_> {
    fn export(&self) -> Export {
        let Self {
            settings,
            tile_size: [width, height],
            tileset_settings,
            shapes,
            layer_settings,
            flips,
            objects,
        } = self;
        let folder = Folder::new();
        folder.write_image("s.png", &RgbaImage::from_pixel(*width, *height, Rgba([9, 9, 9, 255])));
        let second = flips | 1;
        let text = format!(
            r#"<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16" {settings}>
            <tileset firstgid="1" name="s" tilewidth="{width}" tileheight="{height}" {tileset_settings}>
              <image source="s.png"/><tile id="0"><objectgroup>{shapes}</objectgroup></tile></tileset>
            <layer name="l" width="2" height="1" {layer_settings}><data encoding="csv">1,{second}</data></layer>
            <objectgroup name="o">{objects}</objectgroup></map>"#
        );
        folder.write("a.tmx", text);
        let run = folder.run("convert a.tmx -o a.tscn");
        assert_eq!(run.status, 0, "{}", run.errors);
        let scene = read_sections(&folder.path("a.tscn"));
        let cells = tile_layer(&scene, node(&scene, "l"), &folder.path("")).cells;
        Export { folder, scene, cells, warnings: run.errors }
    }
}

#[test]
fn overlapping_tiles_are_sorted_in_the_order_of_the_map_or_there_is_a_warning() {
    for (order, is_reversed, is_warned_of) in [
        ("right-down", false, false),
        ("left-down", true, false),
        ("right-up", false, true),
        ("left-up", true, true),
    ] {
        let settings = &format!("renderorder=\"{order}\"");
        let export = Map { settings, tile_size: [32, 32], ..Map::default() }.export();
        let layer = node(&export.scene, "l");
        assert_eq!(layer["y_sort_enabled"], "true");
        assert_eq!(layer.contains_key("x_draw_order_reversed"), is_reversed, "{order}");
        assert_eq!(export.warnings.contains("bottom up"), is_warned_of, "{order}");
    }
    let export = Map { settings: "renderorder=\"left-up\"", tile_size: [16, 16], ..Map::default() }.export();
    assert!(!node(&export.scene, "l").contains_key("y_sort_enabled"));
    assert_eq!(export.warnings, "");
}

fn polygon(cell: &Cell, index: usize) -> Vec<f64> {
    let points = &cell.properties[&format!("physics_layer_1/polygon_{index}/points")];
    points.split(['(', ')']).nth(1).unwrap().split(", ").map(|number| number.parse().unwrap()).collect()
}

#[test]
fn collision_shapes_with_a_class_a_turn_or_round_ends_are_polygons() {
    let shapes = r#"<object id="1" type="wall" x="0" y="0" width="16" height="4"/>
        <object id="2" x="8" y="8" width="6" height="2" rotation="90"/>
        <object id="3" x="0" y="4" width="16" height="8"><capsule/></object>
        <object id="4" x="0" y="0"><polyline points="0,0 5,5"/></object>"#;
    let export = Map { tile_size: [16, 16], shapes, ..Map::default() }.export();
    let cell = &export.cells[0];
    assert_eq!(polygon(cell, 0), [-8.0, -8.0, 8.0, -8.0, 8.0, -4.0, -8.0, -4.0]);
    assert_eq!(polygon(cell, 1), [0.0, 0.0, 0.0, 6.0, -2.0, 6.0, -2.0, 0.0]);
    let capsule = polygon(cell, 2);
    for corner in capsule.chunks(2) {
        let distance_from_spine = (corner[0].abs() - 4.0).hypot(corner[1]);
        assert!((distance_from_spine - 4.0).abs() < 1e-5, "{corner:?}");
    }
    assert!(capsule.contains(&-8.0) && capsule.contains(&8.0));
    assert!(!cell.properties.contains_key("physics_layer_1/polygon_3/points"));
    assert!(export.warnings.contains("points or lines"));
}

#[test]
fn a_flipped_tile_that_is_larger_than_its_cell_stays_on_its_corner_with_its_shapes() {
    let shapes = r#"<object id="1" x="0" y="0" width="4" height="2"/>"#;
    let export = Map { tile_size: [32, 24], shapes, flips: 1 << 31, ..Map::default() }.export();
    let flipped = &export.cells[1];
    assert!(!flipped.flip_x);
    assert_eq!(flipped.properties["flip_h"], "true");
    assert_eq!(numbers(&flipped.properties, "texture_origin"), Some([-8.0, 4.0]));
    assert_eq!(polygon(flipped, 0), [24.0, -16.0, 20.0, -16.0, 20.0, -14.0, 24.0, -14.0]);
}

#[test]
fn a_tile_that_would_lie_between_pixels_is_padded() {
    let export = Map { tile_size: [19, 16], ..Map::default() }.export();
    let cell = &export.cells[0];
    assert_eq!(numbers(&cell.properties, "texture_region_size"), Some([20.0, 16.0]));
    assert_eq!(numbers(&cell.properties, "texture_origin"), Some([-2.0, 0.0]));
    let texture = export.folder.image(&cell.texture);
    assert_eq!([18, 19].map(|x| texture[(x, 0)][3]), [255, 0]);
}

#[test]
fn tiles_that_are_drawn_at_the_size_of_the_grid_are_resampled() {
    let tileset_settings = r#"tilerendersize="grid" fillmode="preserve-aspect-fit""#;
    let shapes = r#"<object id="1" x="0" y="0" width="32" height="16"/>"#;
    let export = Map { tile_size: [32, 16], tileset_settings, shapes, ..Map::default() }.export();
    let cell = &export.cells[0];
    let texture = export.folder.image(&cell.texture);
    assert_eq!(texture.dimensions(), (16, 16));
    assert_eq!([3, 4, 11, 12].map(|y| texture[(0, y)][3]), [0, 255, 255, 0]);
    assert_eq!(polygon(cell, 0), [-8.0, -4.0, 8.0, -4.0, 8.0, 4.0, -8.0, 4.0]);
    assert!(export.warnings.contains("resampled"));
}

#[test]
fn opacity_and_adding_are_set_and_another_blend_mode_is_warned_of() {
    let objects = r#"<object id="1" gid="1" x="0" y="16" opacity="0.25"/>"#;
    let layer_settings = r##"mode="add" tintcolor="#33ffffff""##;
    let settings = r#"parallaxoriginx="3""#;
    let Export { scene, .. } =
        Map { settings, tile_size: [16, 16], layer_settings, objects, ..Map::default() }.export();
    let layer = node(&scene, "l");
    assert_eq!(resource(&scene, &layer["material"])["blend_mode"], "1");
    assert_eq!(numbers(layer, "modulate"), Some([1.0, 1.0, 1.0, 0.2]));
    assert_eq!(numbers(node(&scene, "object_00000001"), "modulate"), Some([1.0, 1.0, 1.0, 0.25]));
    assert_eq!(numbers(nodes(&scene).next().unwrap(), "metadata/parallax_origin"), Some([3.0, 0.0]));

    let export = Map { tile_size: [16, 16], layer_settings: r#"mode="screen""#, ..Map::default() }.export();
    assert!(export.warnings.contains("blend mode screen"));
}
