//! A script for every kind of edit. No `match` here has a catch-all arm, so a new kind does not compile without one.

use strum::VariantArray;

use super::{dungeon, run_in};
use crate::project::{Edit, EditDiscriminants, LevelEditDiscriminants};
use crate::rules::RuleEditDiscriminants;

/// Gives the examples something to change or remove.
const SETUP: &str = r#"
    project.add_level("second");
    project.add_tileset("spare", "sheet.png", 8, 8);
    project.add_kind("spare").define_field("hp", 1);
    project.add_terrain("spare");
    project.rules.add_slot("spare", ());
    project.rules.add_group("spare", true);
    project.rules.add_list(#{ name: "spare", rules: [
        #{ name: "a", place: [#{ layer: "floor", slot: "spare" }] },
        #{ name: "b", place: [#{ layer: "floor", slot: "spare" }] },
    ] });"#;

/// `None` is for an edit that no designer asks for by itself.
fn project_example(kind: EditDiscriminants) -> Option<&'static str> {
    use EditDiscriminants as Kind;
    Some(match kind {
        Kind::Level | Kind::Rules | Kind::Several | Kind::Named | Kind::Reload => return None,
        Kind::Adopt => r#"project.use_rules("cave")"#,
        Kind::AddRules => r#"level.add_rules("cave"); project.add_rules("keep")"#,
        Kind::Retile => "project.retile()",
        Kind::RenameLayer => r#"let layer = level.layer("floor"); layer.name = "ground""#,
        Kind::PutTileset => r#"let tileset = project.tileset("spare"); tileset.spacing = 1"#,
        Kind::RemoveTileset => r#"project.tileset("spare").remove()"#,
        Kind::SetTile => r#"let tile = project.tile("spare", 1); tile.solid = true; tile["cost"] = 2"#,
        Kind::SetCellSize => "project.set_cell_size(32, 32)",
        Kind::PutKind => r#"let kind = project.kind("spare"); kind.blocks = true"#,
        Kind::RemoveKind => r#"project.kind("spare").remove()"#,
        Kind::PutField => {
            r#"project.kind("spare").rename_field("hp", "life"); project.define_field("music", "")"#
        }
        Kind::RemoveField => r#"project.kind("spare").remove_field("hp")"#,
        Kind::SetEnum => r#"project.set_enum("Mood", ["calm"])"#,
        Kind::AddLevel => r#"project.add_level("third", 5, 5); level.duplicate("fourth")"#,
        Kind::RemoveLevel => "level.remove()",
        Kind::MoveLevel => "level.move_to(1)",
        Kind::SetTemplates => r#"level.make_template("hall", #{ x: 0, y: 0, width: 4, height: 5 }, "boss")"#,
        Kind::SetStamps => {
            r#"level.make_stamp("hall", #{ x: 1, y: 1, width: 3, height: 3 }); level.place_stamp("hall", 4, 0)"#
        }
        Kind::SetSeamless => "project.seamless = true",
        Kind::SetFilePerLevel => "project.file_per_level = true",
        Kind::SetSound => r#"project.set_sound("win", "win.wav")"#,
        Kind::SetExports => r#"project.remember_export("out/{level}.png", true)"#,
    })
}

fn level_example(kind: LevelEditDiscriminants) -> Option<&'static str> {
    use LevelEditDiscriminants as Kind;
    Some(match kind {
        Kind::ReplaceLayer => return None,
        Kind::PaintTerrain => {
            r#"level.layer("terrain").fill_terrain(#{ x: 4, y: 1, width: 99, height: 1 }, "room")"#
        }
        Kind::PaintTiles => r#"level.layer("floor").set_tile(0, 0, project.tile("spare", 0))"#,
        Kind::PutEntities => {
            r#"let copy = level.add_entity("spare", 16, 16).duplicate(); copy.rotation = 90"#
        }
        Kind::RemoveEntities => "level.entities[0].remove()",
        Kind::OrderEntities => "level.entities[0].raise_to_top(); level.entities[0].raise_to_top()",
        Kind::Generate => r#"level.generate("rooms", 3, #{ rooms: 3 }); level.reroll(level.seed + 1)"#,
        Kind::SetGraph => r#"level.graph = "graph { a -- b }"; level.graph = "graph { a -- c }""#,
        Kind::SetPins => "level.pins.push(#{ x: 1, y: 1, width: 3, height: 3 })",
        Kind::SetTileSeed => "level.tile_seed += 1",
        Kind::SwitchGroup => r#"level.switch_group("spare", false)"#,
        Kind::AddLayer => r#"level.add_layer("more", "entities"); level.add_image_layer("sky", "sheet.png")"#,
        Kind::EnsureLayer => r#"level.ensure_layer("more")"#,
        Kind::DuplicateLayer => r#"level.layer("floor").duplicate()"#,
        Kind::RemoveLayer => r#"level.layer("floor").remove()"#,
        Kind::MoveLayer => r#"level.layers[-1].move_below(level.layer("floor"))"#,
        Kind::ShowLayer => r#"let layer = level.layer("floor"); layer.visible = false"#,
        Kind::LockLayer => r#"let layer = level.layer("floor"); layer.locked = true"#,
        Kind::SetSolid => r#"let layer = level.layer("floor"); layer.solid = true"#,
        Kind::StyleLayer => r##"let layer = level.layer("floor"); layer.tint = "#808080""##,
        Kind::SetOverlap => r#"let layer = level.layer("floor"); layer.stacks = true"#,
        Kind::Rename => r#"level.name = "first""#,
        Kind::Place => "level.y -= 64",
        Kind::SetFields => r#"level["music"] = "drums""#,
        Kind::SetOpenGround => "level.open_ground = true",
        Kind::SetSideView => "level.side_view = true",
        Kind::SetGrid => r#"level.grid = #{ orientation: "hexagonal", axis: "x", side: 4 }"#,
        Kind::Resize => "level.crop(#{ x: -1, y: 1, width: 6, height: 6 })",
    })
}

fn rule_example(kind: RuleEditDiscriminants) -> &'static str {
    use RuleEditDiscriminants as Kind;
    match kind {
        Kind::AddTerrain => r#"project.add_terrain("snow", "biome")"#,
        Kind::RenameTerrain => r#"let terrain = project.terrain("spare"); terrain.name = "lava""#,
        Kind::SetTerrain => r#"project.terrain("spare").groups.push("hot")"#,
        Kind::RemoveTerrain => r#"project.terrain("spare").remove()"#,
        Kind::AddSlot => r#"project.rules.add_slot("moss", ())"#,
        Kind::MentionSlot => {
            r#"project.rules.add_rule("spare", #{ name: "c", place: [#{ layer: "object", slot: "ball" }] })"#
        }
        Kind::BindSlot => r#"let slot = project.rules.slot("spare"); slot.tile = project.tile("spare", 0)"#,
        Kind::RenameSlot => r#"let slot = project.rules.slot("spare"); slot.name = "moss""#,
        Kind::RemoveSlot => r#"project.rules.slot("spare").remove()"#,
        Kind::AddGroup => r#"project.rules.add_group("winter", false)"#,
        Kind::RenameGroup => r#"project.rules.rename_group("spare", "winter")"#,
        Kind::SetGroupBiomes => {
            r#"project.add_terrain("snow", "biome"); project.rules.set_group_biomes("spare", [], ["snow"])"#
        }
        Kind::RemoveGroup => r#"project.rules.remove_group("spare")"#,
        Kind::AddList => r#"project.rules.add_list(#{ name: "more", reads: #{ layer: "floor" } })"#,
        Kind::SetList => r#"project.rules.change_list("spare", #{ outside: "extend" })"#,
        Kind::MoveList => r#"project.rules.move_list("spare", 0)"#,
        Kind::RemoveList => r#"project.rules.remove_list("spare")"#,
        Kind::InsertRule => r#"project.rules.insert_rule("spare", 0, project.rules.list("spare").rules[1])"#,
        Kind::ReplaceRule => {
            r#"let rule = project.rules.list("spare").rules[0]; rule.chance = 0.5; project.rules.replace_rule("spare", 0, rule)"#
        }
        Kind::MoveRule => r#"project.rules.move_rule("spare", 0, 1)"#,
        Kind::RemoveRule => r#"project.rules.remove_rule("spare", 0)"#,
    }
}

#[test]
fn a_script_can_make_every_edit() {
    let folder = tempfile::tempdir().unwrap();
    image::RgbaImage::new(16, 16).save(folder.path().join("sheet.png")).unwrap();
    let file = folder.path().join("dungeon.warren");
    let project = run_in(&dungeon(), SETUP, Some(&file)).0.project;
    let assert_makes = |text: &str, is_of_kind: &dyn Fn(&Edit) -> bool| {
        let (outcome, _) = run_in(&project, text, Some(&file));
        assert!(outcome.edits.iter().flat_map(Edit::parts).any(is_of_kind), "{text}");
        // Only an import has tiles to hand back to the rules.
        assert!(outcome.project != project || outcome.edits == [Edit::Retile], "{text}");
    };
    for &kind in EditDiscriminants::VARIANTS {
        if let Some(text) = project_example(kind) {
            assert_makes(text, &|edit| kind == edit.into());
        }
    }
    for &kind in LevelEditDiscriminants::VARIANTS {
        let Some(example) = level_example(kind) else { continue };
        assert_makes(example, &|edit| matches!(edit, Edit::Level(_, edit) if kind == edit.into()));
    }
    for &kind in RuleEditDiscriminants::VARIANTS {
        assert_makes(rule_example(kind), &|edit| matches!(edit, Edit::Rules(edit) if kind == edit.into()));
    }
}
