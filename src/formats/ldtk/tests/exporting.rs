//! What an export derives and keeps, with the values that LDtk's own source gives.

use std::path::Path;
use std::sync::Arc;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use super::derived::faults;
use super::json::{assert_is_within, differences, find, levels, list, named};
use super::workspace::{Workspace, game};
use crate::formats::ldtk::pixel_data::PixelData;
use crate::grid::{Cell, PixelSize, Shape, Size, Vector};
use crate::id::{EntityId, RuleId};
use crate::project::{Edit, Entity, EntityKind, LevelEdit, TiledLevel};
use crate::rules::{
    LayerSpec, Output, Outside, Role, Rule, RuleEdit, RuleList, Source, Test, Value as Asked,
};
use crate::tileset::{ImageSource, SheetLayout};

pub fn entity<'a>(project: &'a Value, iid: &str) -> &'a Value {
    let layers = levels(project).flat_map(|level| list(&level["layerInstances"]));
    layers.flat_map(|layer| list(&layer["entityInstances"])).find(|entity| entity["iid"] == iid).unwrap()
}

fn rect(x: i32, y: i32, side: i32) -> Value {
    json!({"tilesetUid": 10, "x": x, "y": y, "w": side, "h": side})
}

#[test]
fn an_entity_on_the_far_edge_of_a_cell_is_in_it_and_its_world_pixel_has_no_layer_offset() {
    let project = Workspace::complete(&game()).json();
    let archer = entity(&project, "archer");
    assert_eq!(
        json!([archer["px"], archer["__grid"], archer["__worldX"], archer["__worldY"]]),
        json!([[25, 20], [5, 3], 55, 25])
    );
}

#[test]
fn a_linear_world_has_no_places_and_no_neighbours() {
    let mut project = game();
    project["worldLayout"] = "LinearHorizontal".into();
    let project = Workspace::complete(&project).json();
    assert_eq!(project["worldLayout"], "LinearHorizontal");
    assert!(entity(&project, "archer").get("__worldX").is_none());
    assert!(levels(&project).all(|level| level["worldX"] == -1 && level["__neighbours"] == json!([])));
    assert_eq!(project["toc"][0]["instancesData"][1]["worldX"], 30 + 48 + 25);
}

#[test]
fn marked_fields_give_the_tile_and_the_colour() {
    let project = Workspace::complete(&game()).json();
    let looks = |iid: &str| json!([entity(&project, iid)["__tile"], entity(&project, iid)["__smartColor"]]);
    assert_eq!(looks("hero"), json!([rect(0, 10, 10), "#00A5FF"]));
    assert_eq!(looks("archer"), json!([rect(10, 0, 5), "#0000FF"]));
    assert_eq!(looks("door1"), json!([rect(15, 5, 5), "#B86F50"]));
    assert_eq!(named(&entity(&project, "archer")["fieldInstances"], "item")["__tile"], rect(10, 0, 5));
    let colours: Vec<_> = levels(&project).map(|level| &level["__smartColor"]).collect();
    assert_eq!(colours, ["#92BCAB", "#C5A0AC", "#92BCAB"]);
}

#[test]
fn levels_touch_at_one_depth_and_overlap_across_two() {
    let project = Workspace::complete(&game()).json();
    let neighbours: Vec<_> = levels(&project).map(|level| level["__neighbours"].clone()).collect();
    let towards = |iid: &str, direction: &str| json!({"levelIid": iid, "dir": direction});
    assert_eq!(
        json!(neighbours),
        json!([[towards("l2", ">"), towards("l1", "e")], [towards("l0", "w")], [towards("l0", "<")]])
    );
}

#[test]
fn names_become_identifiers_that_stay_apart() {
    let mut workspace = Workspace::complete(&game());
    let level = workspace.project.levels[1].id;
    let edits = vec![
        LevelEdit::Rename("level 0".into()).in_level(level),
        Edit::PutKind(Box::new(EntityKind::new("2nd door!"))),
        Edit::SetEnum("time of day".into(), vec!["high noon".into(), "high-noon".into()]),
    ];
    workspace.project = workspace.project.edited(&Edit::Several(edits)).unwrap();
    let workspace = workspace.exported();
    let project = workspace.json();
    assert_eq!(project["levels"][1]["identifier"], "Level_0_2");
    assert_eq!(project["defs"]["entities"][2]["identifier"], "_2nd_door_");
    assert_eq!(workspace.project.enums["Time_of_day"], ["High_noon", "High_noon_2"]);
    workspace.assert_warns("identifiers");
}

#[test]
fn a_tile_has_its_average_colour_and_one_that_is_cut_short_counts_as_opaque() {
    let pixels = [[255, 0, 0, 255], [0, 0, 255, 255], [0, 255, 0, 255], [9, 9, 9, 0], [0, 0, 0, 0]];
    let image = RgbaImage::from_fn(5, 2, |x, _| Rgba(pixels[x as usize]));
    let layout = SheetLayout::new(ImageSource::File("a.png".into()), PixelSize::splat(2));
    let data = PixelData::of(&image, &layout, Size::new(3, 1));
    assert_eq!([data.opaque_tiles, data.average_colors], ["101", "fb0b70f00000"]);
}

#[test]
fn the_corners_of_a_polygon_lie_within_the_level() {
    let mut workspace = Workspace::complete(&game());
    let corners = [Vector::new(-3.0, 0.0), Vector::new(6.0, 0.0), Vector::new(6.0, 9.0)];
    let door = workspace.project.kind_named("Door").unwrap().instance(EntityId(1), Cell::ZERO);
    let polygon = Entity { shape: Shape::Polygon(corners.into()), ..door };
    workspace.edit(LevelEdit::put_entity(polygon).in_level(workspace.project.levels[0].id));
    let project = workspace.json();
    let written = &project["levels"][0]["layerInstances"][0]["entityInstances"][2];
    let points = &named(&written["fieldInstances"], "points")["__value"];
    assert_eq!(*points, json!([{"cx": 0, "cy": 0}, {"cx": 5, "cy": 0}, {"cx": 5, "cy": 3}]));
    workspace.assert_warns("outside their level");
}

#[test]
fn settings_definitions_and_unset_fields_stay() {
    let mut original = game();
    original["externalLevels"] = true.into();
    let workspace = Workspace::complete(&original);
    let project = workspace.json();
    assert!(workspace.path.with_file_name("a/Cave.ldtkl").exists());
    for key in ["externalLevels", "flags", "identifierStyle", "worldLayout", "nextUid"] {
        assert_eq!(project[key], original[key], "{key}");
    }
    let walls = [&original, &project].map(|project| &project["defs"]["layers"][2]);
    assert_eq!(walls[1]["intGridValuesGroups"], walls[0]["intGridValuesGroups"]);
    assert_eq!(walls[1]["intGridValues"][0], walls[0]["intGridValues"][0]);
    assert_is_within(&original["defs"]["layers"], &project["defs"]["layers"]);
    assert_is_within(&original["defs"]["entities"], &project["defs"]["entities"]);
    assert_is_within(&original["levels"][0]["__bgPos"], &project["levels"][0]["__bgPos"]);
    let item = named(&entity(&project, "hero")["fieldInstances"], "item");
    assert_eq!(json!([item["__value"], item["realEditorValues"]]), json!([null, []]));
}

#[test]
fn each_row_of_a_grid_has_a_line() {
    let text = Workspace::complete(&game()).text();
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    assert!(
        lines.windows(4).any(|rows| rows == ["0,0,0,0,0,1,", "0,3,0,0,0,1,", "0,0,1,1,0,1,", "1,1,1,1,1,1"])
    );
}

/// The cells of the first level that have a tile on a layer.
fn tiled_cells(workspace: &Workspace, layer: &str) -> Vec<Cell> {
    let tiled = TiledLevel::new(workspace.project.clone(), 0).unwrap();
    let view = crate::scene::layers(&tiled).find(|view| view.layer.name == layer).unwrap();
    view.grid().filled().map(|(cell, _)| cell).collect()
}

#[test]
fn warrens_own_rules_tile_the_edge_alike_whatever_lies_outside() {
    let mut as_rules = 0;
    for (policy, asked, negated) in (0..5_usize).flat_map(|policy| {
        (0..4_usize).flat_map(move |asked| [(policy, asked, false), (policy, asked, true)])
    }) {
        let mut workspace = Workspace::with_text(game().to_string());
        let rules = workspace.project.rules.clone();
        let [rock, water] = ["rock", "Walls 3"].map(|name| rules.terrain_named(name).unwrap().id);
        let outside = [
            Outside::Nothing,
            Outside::Extend,
            Outside::Fail,
            Outside::Terrain(rock),
            Outside::Terrain(water),
        ];
        let values = [
            vec![Asked::Terrain(water)],
            vec![Asked::Terrain(rock)],
            vec![Asked::Any],
            vec![Asked::Any, Asked::Nothing],
        ];
        let rule = Rule {
            tests: vec![Test { at: Cell::new(-1, 0), values: values[asked].clone(), negated, source: None }],
            outputs: vec![Output::new("Edge", Cell::ZERO, rules.slots.named("Sheet 0").unwrap().id)],
            ..Rule::new(RuleId(900), "edge")
        };
        let own = RuleList {
            outside: outside[policy].clone(),
            rules: vec![Arc::new(rule)],
            ..RuleList::new("own", Source::Terrain("Walls".into()))
        };
        let mut edits = vec![
            Edit::MoveLevel { id: workspace.project.levels[2].id, position: 0 },
            RuleEdit::AddList(own).into(),
        ];
        for level in &workspace.project.levels {
            let layer = Box::new(
                level.new_layer(level.unused_layer_id("Edge"), &LayerSpec::new("Edge", Role::Replace)),
            );
            edits.push(LevelEdit::AddLayer { layer, position: 9 }.in_level(level.id));
        }
        workspace.project = workspace.project.edited(&Edit::Several(edits)).unwrap();
        let shown: Vec<_> =
            tiled_cells(&workspace, "Edge").iter().map(|cell| json!([cell.x * 5, cell.y * 5])).collect();

        let project = workspace.exported().json();
        assert_eq!(faults(&project), [].into(), "{policy} {asked} {negated}");
        let layer = named(&project["levels"][0]["layerInstances"], "Edge");
        let tiles = list(&layer["autoLayerTiles"]).iter().chain(list(&layer["gridTiles"]));
        assert_eq!(
            tiles.map(|tile| tile["px"].clone()).collect::<Vec<_>>(),
            shown,
            "{policy} {asked} {negated}"
        );
        as_rules += usize::from(layer["__type"] == "AutoLayer");
    }
    assert!(as_rules >= 20, "{as_rules}");
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn an_export_of_each_sample_has_the_values_that_ldtk_wrote() {
    let samples = Path::new(&std::env::var("WARREN_CORPUS").unwrap()).join("ldtk/samples");
    for entry in std::fs::read_dir(&samples).unwrap() {
        let name = entry.unwrap().file_name();
        if Path::new(&name).extension().is_none_or(|extension| extension != "ldtk") {
            continue;
        }
        let workspace = Workspace::copy_of(&samples, Path::new(&name));
        let original = workspace.json();
        // An export has no external enums. It stores a default as no value, and no override by the usual tileset.
        let lost = ["__header__", "nums", "__type", "realEditorValues", "overrideTilesetUid"];
        let mut changed = differences(&original, &workspace.exported().json());
        changed.retain(|path| lost.iter().all(|member| !path.contains(member)));
        let icons = find(&original["defs"]["tilesets"], "embedAtlas", &"LdtkIcons".into());
        changed.retain(|path| *path != format!("/defs/tilesets/{}/cachedPixelData", icons["uid"]));
        assert_eq!(changed, [""; 0], "{name:?}");
    }
}
