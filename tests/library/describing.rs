//! What the library says of levels, layers, tilesets, collision and entities.

use serde_json::Value as Json;
use warren::{
    Blend, Files, Grid, LayerKind, Layout, Map, Object, Rect, Rules, Shape, Stagger, Surface, TileId, Value,
};

use crate::{contents_of, corpus_folders, fixture, levels_of, tiled_map};

fn sides<T>(Rect { x, y, width, height, .. }: Rect<T>) -> [T; 4] {
    [x, y, width, height]
}

fn object_named(map: &Map, name: &str) -> Object {
    map.objects().into_iter().find(|object| object.name == name).unwrap()
}

fn rounded(points: &[[f32; 2]]) -> Vec<[i32; 2]> {
    points.iter().map(|point| point.map(|along| along.round() as i32)).collect()
}

#[test]
fn levels_have_their_names_places_and_grids() {
    let world = fixture("cases/two-maps.world");
    let second = world.level_named("objects").unwrap().this_level();
    assert_eq!(second, world.levels()[1]);
    assert_eq!(
        (second.index, second.position, second.size, second.pixel_size),
        (1, [64, 0], [4, 3], [64, 48])
    );
    assert_eq!(world.level_named("cellar").unwrap_err().to_string(), "there is no level \"cellar\"");
    assert_eq!(fixture("cases/isometric.tmx").this_level().grid, Grid::Isometric);
    let columns = fixture("drawing/staggered-columns.tmx").this_level().grid;
    assert!(matches!(columns, Grid::Staggered(Stagger::OddColumns | Stagger::EvenColumns)));
}

#[test]
fn a_layer_has_its_groups_style_counted_in() {
    let map = tiled_map(
        r##"<group name="far" offsetx="3" opacity="0.5" parallaxx="0.5" tintcolor="#ff8000">
            <layer name="hills" width="4" height="2" offsetx="1" offsety="-2" opacity="0.5" visible="0" mode="add">
                <data encoding="csv">0,1,0,0,0,0,0,0</data>
            </layer>
        </group>"##,
    );
    let [hills, far] = map.all_layers().try_into().unwrap();
    assert_eq!(
        (hills.kind, far.kind, hills.group.as_deref()),
        (LayerKind::Tiles, LayerKind::Group, Some("far"))
    );
    assert_eq!((hills.offset, hills.opacity, hills.parallax), ([4, -2], 0.25, [0.5, 1.0]));
    assert_eq!((hills.visible, hills.tint, hills.blend), (false, [255, 128, 0], Blend::Add));
    let sprite = map.sprites("hills").unwrap()[0];
    assert_eq!((sides(sprite.target), sprite.opacity), ([20.0, -2.0, 16.0, 16.0], 0.25));
    assert_eq!(map.tiles("sky").unwrap_err().to_string(), "level \"a\" has no layer \"sky\"");
}

#[test]
fn tilesets_have_source_rectangles_fields_animations_and_shapes() {
    let map = fixture("team/village.tmx");
    let tilesets = map.tilesets();
    let named = |name| tilesets.iter().find(|tileset| tileset.name == name).unwrap();
    let sheet = named("sheet");
    assert_eq!((sheet.size, sheet.tile_size), ([4, 2], [16, 16]));
    assert_eq!(map.images()[sheet.image.unwrap()].size(), [64, 32]);
    let chest = sheet.tiles.iter().find(|tile| tile.name.as_deref() == Some("chest")).unwrap();
    assert_eq!((sides(chest.picture.source), &chest.fields["gold"]), ([32, 0, 16, 16], &Value::Integer(5)));

    let on_sheet = |column, row| map.tile_info(TileId::new(chest.picture.tile.tileset, column, row));
    let torch = on_sheet(1, 1).unwrap();
    let frames: Vec<_> =
        torch.animation.iter().map(|frame| (frame.picture.tile.column, frame.milliseconds)).collect();
    assert_eq!(frames, [(1, 100), (2, 50)]);
    assert!(matches!(torch.shapes[..], [Shape::Box(area)] if sides(area) == [1.0, 2.0, 8.0, 4.0]));
    assert_eq!(
        [on_sheet(4, 0), on_sheet(u32::MAX, u32::MAX), map.tile_info(TileId::new(99, 0, 0))],
        [None, None, None]
    );

    let [prop] = named("props").tiles.clone().try_into().unwrap();
    assert_eq!((prop.picture.tile.column, sides(prop.picture.source)), (3, [0, 0, 64, 32]));
    assert_eq!(map.tile_info(prop.picture.tile), Some(prop));
}

#[test]
fn collision_shapes_are_flipped_and_rotated_with_their_tiles() {
    let [mirrored, transposed] = [1_u32 << 31 | 6, 1 << 29 | 6];
    let map = tiled_map(&format!(
        r#"<layer name="ground" width="4" height="2"><data encoding="csv">6,{mirrored},{transposed},1,0,0,0,0</data></layer>
        <objectgroup name="things"><object id="1" name="big" gid="6" x="0" y="0" width="32" height="32" rotation="90"/></objectgroup>"#
    ));
    let mut boxes = Vec::new();
    for sprite in map.sprites("ground").unwrap() {
        for shape in map.shapes_of(&sprite) {
            let Shape::Box(area) = shape else { panic!("{shape:?}") };
            boxes.push(sides(area));
        }
    }
    assert_eq!(boxes, [[1.0, 2.0, 8.0, 4.0], [23.0, 2.0, 8.0, 4.0], [34.0, 1.0, 4.0, 8.0]]);

    let big = object_named(&map, "big");
    let shapes = map.shapes_of(&big.sprite.unwrap());
    let [Shape::Polygon(points)] = &shapes[..] else { panic!("{shapes:?}") };
    assert_eq!(rounded(points), [[28, 2], [28, 18], [20, 18], [20, 2]]);
    assert_eq!(sides(big.bounds).map(f32::round), [0.0, 0.0, 32.0, 32.0]);
}

#[test]
fn a_cell_is_solid_by_its_terrain_or_by_what_stands_on_it() {
    let map = Layout::from_text("#.A.").unwrap().tile(&Rules::load("classic").unwrap()).unwrap();
    let collision = map.collision();
    assert_eq!([-1, 0, 1, 2].map(|x| collision.is_solid(x, 0)), [true, true, false, true]);
    assert_eq!([-1, 0, 1, 2].map(|x| collision.is_wall(x, 0)), [true, true, false, false]);
}

#[test]
fn a_cell_has_the_surface_of_its_tile() {
    let map = tiled_map(
        r#"<tileset firstgid="9" name="steps" tilewidth="16" tileheight="16">
            <image source="cases/sheet.png"/>
            <tile id="0"><properties><property name="surface" value="ladder"/></properties></tile>
            <tile id="1"><properties><property name="surface" value="slope_left"/></properties></tile>
        </tileset>
        <layer name="ground" width="4" height="2"><data encoding="csv">9,10,11,0,0,0,0,0</data></layer>"#,
    );
    let surfaces = [Surface::Ladder, Surface::SlopeLeft, Surface::Plain];
    assert_eq!([0, 1, 2].map(|x| map.collision().surface(x, 0)), surfaces);
    assert_eq!([0, 1, 2].map(|column| map.tile_info(TileId::new(1, column, 0)).unwrap().surface), surfaces);
}

#[test]
fn objects_have_their_shapes_and_what_their_templates_and_tiles_give() {
    let map = fixture("team/village.tmx");
    let route = object_named(&map, "route");
    assert_eq!(route.shape, Shape::Path(vec![[12.0, 28.0], [32.0, 28.0], [32.0, 14.0]]));
    let sign = object_named(&map, "sign");
    assert_eq!((sign.kind.as_str(), sign.layer.as_str(), sign.rotation), ("Sign", "things", 30.0));
    assert!(
        matches!(&sign.shape, Shape::Polygon(points) if rounded(points) == [[46, 8], [53, 12], [49, 19], [42, 15]])
    );
    assert_eq!(sign.fields["target"], Value::Reference { level: 0, id: route.id });
    assert_eq!(sign.fields["words"].as_text(), Some("Keep\nout & away"));
    let torch = object_named(&map, "torch");
    assert_eq!((torch.x, torch.y, torch.fields["radius"].as_float()), (2, 2, Some(3.0)));
    assert_eq!(sides(torch.sprite.unwrap().target), [32.0, 32.0, 16.0, 16.0]);
    assert!(map.objects().iter().any(|object| object.fields.get("gold") == Some(&Value::Integer(5))));
}

#[test]
fn points_ellipses_and_text_are_objects_too() {
    let map = tiled_map(
        r#"<objectgroup name="things" offsetx="100">
            <object id="1" name="spot" x="5" y="6"><point/></object>
            <object id="2" name="pond" x="8" y="0" width="16" height="8"><ellipse/></object>
            <object id="3" name="title" x="0" y="0" width="64" height="16"><text>Hello</text></object>
        </objectgroup>"#,
    );
    assert_eq!(object_named(&map, "spot").shape, Shape::Point([105.0, 6.0]));
    assert!(
        matches!(object_named(&map, "pond").shape, Shape::Ellipse(area) if sides(area) == [108.0, 0.0, 16.0, 8.0])
    );
    assert_eq!(object_named(&map, "title").text.as_deref(), Some("Hello"));
}

#[test]
fn fields_keep_their_types() {
    let fields = fixture("v3/fields.warren").this_level().fields;
    assert_eq!(fields.keys().collect::<Vec<_>>(), ["depth", "file", "multiline", "stats", "tile"]);
    assert_eq!(fields["depth"], Value::Float(1.5));
    assert_eq!(fields["file"], Value::File("v1/art/sheet.png".into()));
    assert_eq!(
        fields["stats"],
        Value::Class { of: "Stats".into(), members: [("hp".into(), Value::Integer(3))].into() }
    );
    assert!(matches!(fields["tile"], Value::Tile(picture) if sides(picture.source) == [8, 0, 8, 16]));

    let objects = fixture("v3/everything.warren").objects();
    let fields_with = |name| &objects.iter().find(|object| object.fields.contains_key(name)).unwrap().fields;
    let fields = fields_with("glow");
    assert_eq!(fields["glow"], Value::Colour([0x10, 0x20, 0x30, 0x80]));
    assert_eq!(fields_with("lit")["lit"].as_bool(), Some(true));
    assert_eq!(fields["none"], Value::Nothing);
    assert!(matches!(fields["goal"], Value::Point { cell: [4, 5], .. }));
    assert!(matches!(fields["route"].as_list().unwrap()[0], Value::Point { .. }));
}

#[test]
fn an_ldtk_field_with_no_value_has_its_default_or_is_nothing() {
    let project = fixture("foreign/game.ldtk");
    let objects: Vec<_> = levels_of(&project).flat_map(|level| level.objects()).collect();
    let bow = Value::Enum { of: "Item".into(), value: "Bow".into() };
    let archer = objects.iter().rfind(|object| object.fields.get("item") == Some(&bow)).unwrap();
    assert_eq!(archer.fields["life"], Value::Integer(7));
    let hero = project.kinds().into_iter().find(|kind| kind.name == "Hero").unwrap();
    assert_eq!(hero.fields["item"], Value::Nothing);
}

/// Whether a value is what LDtk wrote as `__value`, as far as the two can be compared.
fn is_stated_as(value: &Value, stated: &Json) -> bool {
    match value {
        Value::Nothing => stated.is_null(),
        Value::Bool(value) => stated == value,
        Value::Integer(value) => stated == value,
        Value::Float(value) => stated == value,
        Value::Text(value) | Value::Enum { value, .. } => stated == value,
        Value::Colour([red, green, blue, _]) => *stated == format!("#{red:02X}{green:02X}{blue:02X}"),
        Value::Point { cell: [x, y], .. } => stated["cx"] == *x && stated["cy"] == *y,
        Value::Tile(picture) => {
            ["x", "y", "w", "h"].map(|key| &stated[key]) == sides(picture.source).map(Json::from).each_ref()
        }
        Value::List(items) => {
            let stated = stated.as_array().unwrap();
            items.len() == stated.len()
                && items.iter().zip(stated).all(|(item, stated)| is_stated_as(item, stated))
        }
        _ => !stated.is_null(),
    }
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn the_entities_of_ldtks_samples_have_the_places_and_values_that_ldtk_states() {
    let [ldtk, _] = corpus_folders();
    let contents = contents_of(ldtk);
    let list = |value: &Json| value.as_array().cloned().unwrap_or_default();
    let mut value_count = 0;
    let mut wrong = Vec::new();
    for path in
        ["samples/Test_file_for_API_showing_all_features.ldtk", "samples/Typical_TopDown_example.ldtk"]
    {
        let project = Map::open_in(&Files::from_bytes(contents.clone()), path).unwrap();
        let file: Json = serde_json::from_slice(&contents[path]).unwrap();
        for (map, level) in levels_of(&project).zip(list(&file["levels"])) {
            let objects = map.objects();
            for entity in
                list(&level["layerInstances"]).iter().flat_map(|layer| list(&layer["entityInstances"]))
            {
                let number = |value: &Json| value.as_f64().unwrap() as f32;
                let [width, height] = ["width", "height"].map(|key| number(&entity[key]));
                let left = number(&entity["px"][0]) - number(&entity["__pivot"][0]) * width;
                let top = number(&entity["px"][1]) - number(&entity["__pivot"][1]) * height;
                let is_it = |object: &&Object| {
                    entity["__identifier"] == object.kind
                        && sides(object.bounds) == [left, top, width, height]
                };
                let object = objects.iter().find(is_it).unwrap();
                for field in list(&entity["fieldInstances"]) {
                    let value = &object.fields[field["__identifier"].as_str().unwrap()];
                    if !is_stated_as(value, &field["__value"]) {
                        wrong.push(format!("{value:?} is {}", field["__value"]));
                    }
                    value_count += 1;
                }
            }
        }
    }
    assert_eq!(wrong, Vec::<String>::new());
    assert!(value_count > 50, "{value_count}");
}

#[test]
fn cells_and_pixels_convert_on_every_grid_and_far_numbers_are_harmless() {
    for name in ["plain", "isometric", "staggered", "hexagonal"] {
        let map = fixture(&format!("cases/{name}.tmx"));
        assert_eq!(map.cell_at(map.centre_of(2, 1)), Some([2, 1]), "{name}");
        for far in [i32::MIN, i32::MAX] {
            assert_eq!(map.cell_at(map.centre_of(far, far)), None);
            assert_eq!(map.cell_at([2e8_f32.copysign(far as f32); 2]), None);
            assert!(map.collision().is_solid(far, far));
            assert_eq!(map.collision().surface(far, far), Surface::Plain);
        }
        assert_eq!(map.cell_at([f32::NAN, f32::INFINITY]), None);
        let layer = map.layers().next().unwrap();
        assert_eq!(map.tiles_in(layer, i32::MIN..i32::MAX, i32::MIN..i32::MAX), map.tiles(layer));
        let [low, high] = [i32::MIN, i32::MAX];
        assert_eq!(map.tiles_in(layer, high..low, high..low), Ok(Vec::new()));
    }
}
