//! What particular edits do to a project's files.

use std::sync::Arc;

use serde_json::json;

use super::any_edits::assert_passes_the_schema;
use super::derived::faults;
use super::exporting::entity;
use super::json::{differences, list, named};
use super::random::{self, Sheets};
use super::summary::summary;
use super::workspace::{Workspace, game};
use crate::dungeon::kinds;
use crate::field::Field;
use crate::formats::native::builtin_kinds;
use crate::formats::text;
use crate::grid::{Cell, Size};
use crate::id::EntityId;
use crate::project::{Edit, Entity, EntityKind, LazyLevel, Level, LevelEdit, ROOM, Scope};
use crate::rules::{Rule, RuleEdit, RulePlace};
use crate::testing::look;
use crate::tileset::{Flips, Tile};

fn level(workspace: &Workspace, index: usize) -> Arc<LazyLevel> {
    workspace.project.levels[index].clone()
}

fn paint_rock(workspace: &Workspace, index: usize, cell: Cell) -> Edit {
    let terrain =
        workspace.project.rules.terrains.iter().find(|terrain| terrain.layer == "Walls").unwrap().code;
    LevelEdit::PaintTerrain { layer: "Walls".into(), cells: vec![cell], terrain }
        .in_level(level(workspace, index).id)
}

fn paint_tile(workspace: &Workspace, layer: &str, at: Cell, flips: Flips) -> Edit {
    let level = level(workspace, 0);
    let paint = Tile::new(workspace.project.tilesets[0].id, at).flipped(flips).into();
    LevelEdit::PaintTiles { layer: level.layer_named(layer).unwrap().id, cells: vec![Cell::new(4, 0)], paint }
        .in_level(level.id)
}

/// The lines of `text` that `other` does not have, without their indentation.
fn lines_only_in<'a>(text: &'a str, other: &str) -> Vec<&'a str> {
    let others: Vec<_> = other.lines().collect();
    text.lines().filter(|line| !others.contains(line)).map(str::trim).collect()
}

fn with_level_files() -> Workspace {
    let mut project = game();
    project["externalLevels"] = true.into();
    Workspace::complete(&project)
}

#[test]
fn an_imported_project_has_nothing_of_the_demo_and_saves_to_no_change() {
    let mut workspace = Workspace::complete(&game());
    assert_eq!(workspace.project.kinds.iter().map(|kind| &kind.name).collect::<Vec<_>>(), ["Hero", "Door"]);
    assert!(!workspace.project.tilesets.iter().any(crate::tileset::Tileset::is_builtin));
    assert_eq!(
        workspace.edit(LevelEdit::SetSideView(true).in_level(level(&workspace, 0).id)).iter().count(),
        0
    );
    assert_eq!(workspace.warnings, [""; 0]);
}

#[test]
fn one_cell_is_one_line_and_the_tiles_that_follow_from_it() {
    let mut workspace = Workspace::complete(&game());
    let old = workspace.text();
    workspace.edit(paint_rock(&workspace, 1, Cell::new(4, 4)));
    let new = workspace.text();
    let tile = |x: i32, id: i32, flips: i32, rule: i32, cell: i32| {
        format!(
            r#"{{ "px": [{x},20], "src": [{},0], "f": {flips}, "t": {id}, "d": [{rule},{cell}], "a": 1 }},"#,
            id * 5
        )
    };
    assert_eq!(lines_only_in(&old, &new), ["1,0,1,1,0,0,0,0,0,0,0,1,", &tile(15, 2, 1, 23, 51)]);
    assert_eq!(
        lines_only_in(&new, &old),
        ["1,0,1,1,1,0,0,0,0,0,0,1,", &tile(15, 0, 0, 24, 51), &tile(20, 2, 1, 23, 52)]
    );
}

#[test]
fn what_warren_does_not_know_stays_and_so_does_the_encoding() {
    let mut project = Workspace::complete(&game()).json();
    project["customCommands"] = json!([{"command": "make", "when": "AfterSave"}]);
    for pointer in ["", "/levels/0", "/levels/0/layerInstances/0/entityInstances/0", "/defs/entities/0"] {
        project.pointer_mut(pointer).unwrap()["future"] = json!({"x": 1.50});
    }
    let text = format!("\u{feff}{project:#}\n").replace('\n', "\r\n");
    let utf_16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let mut workspace = Workspace::with_text(utf_16(&text));
    let mut hero = level(&workspace, 0).entities().next().unwrap().clone();
    hero.size.height = 1.0;
    hero.position.y += 1.0;
    workspace.edit(LevelEdit::put_entity(hero).in_level(level(&workspace, 0).id));
    let (head, tail) = text.split_once("\"iid\": \"hero\"").unwrap();
    let expected = [
        head.replacen("\"heiPx\": 10", "\"heiPx\": 5", 1),
        tail.replacen("\"height\": 10", "\"height\": 5", 1),
    ];
    assert!(std::fs::read(&workspace.path).unwrap() == utf_16(&expected.join("\"iid\": \"hero\"")));
}

#[test]
fn only_the_file_of_the_edited_level_is_written_and_it_follows_the_levels_name() {
    let mut workspace = with_level_files();
    let changes = workspace.edit(paint_rock(&workspace, 1, Cell::new(4, 4)));
    assert_eq!(
        changes.iter().map(|(path, _)| path).collect::<Vec<_>>(),
        [workspace.path.with_file_name("a/Cave.ldtkl")]
    );
    let rename = |index, name: &str| LevelEdit::Rename(name.into()).in_level(level(&workspace, index).id);
    workspace.edit(Edit::Several(vec![rename(1, "Deep cave"), rename(2, "Cave")]));
    let project = workspace.json();
    assert_eq!(project["levels"][1]["externalRelPath"], "a/Deep_cave.ldtkl");
    assert_eq!(project["levels"][2]["externalRelPath"], "a/Cave.ldtkl");
    assert!(!workspace.path.with_file_name("a/Attic.ldtkl").exists());
}

#[test]
fn a_reference_follows_its_entity_to_another_layer_and_is_cleared_with_it() {
    let mut workspace = with_level_files();
    let cave = level(&workspace, 1);
    let door = cave.entities().next().unwrap().clone();
    let copy = cave.unused_layer_id("Upper");
    workspace.edit(
        LevelEdit::DuplicateLayer { id: cave.layer_named("Actors").unwrap().id, copy }.in_level(cave.id),
    );
    let remove = LevelEdit::RemoveEntities(vec![door.id]).in_level(cave.id);
    workspace.edit(remove.clone());
    let target = |workspace: &Workspace| {
        named(&entity(&workspace.json(), "door0")["fieldInstances"], "target").clone()
    };
    assert_eq!(
        json!([target(&workspace)["__value"], target(&workspace)["realEditorValues"]]),
        json!([null, []])
    );
    workspace.edit(LevelEdit::PutEntities { layer: Some(copy), entities: vec![door] }.in_level(cave.id));
    assert_eq!(
        target(&workspace)["__value"]["layerIid"],
        workspace.json()["levels"][1]["layerInstances"][0]["iid"]
    );
    assert_eq!(faults(&workspace.json()), [].into());
}

#[test]
fn new_levels_and_entities_keep_their_ids_and_later_saves_keep_their_uids() {
    let mut workspace = Workspace::complete(&game());
    let [first, second] = ["First", "Second"]
        .map(|name| Level { name: name.into(), ..workspace.project.copy_of_level(&level(&workspace, 0)) });
    workspace.edit(Edit::AddLevel(Box::new(first.clone())));
    workspace.edit(Edit::Several(vec![
        Edit::AddLevel(Box::new(second.clone())),
        Edit::MoveLevel { id: second.id, position: 0 },
    ]));
    let project = workspace.json();
    assert_eq!(
        [&project["levels"][4]["uid"], &project["levels"][0]["uid"], &project["nextUid"]],
        [60, 61, 62]
    );
    let ids = |level: &Level| level.entities().map(|entity| entity.id).collect::<Vec<EntityId>>();
    assert_eq!(ids(workspace.read_again().level(first.id).unwrap()), ids(&first));

    let changes = workspace.save();
    let (read, _) = workspace.source().read_back(&changes, &[first.id]).unwrap();
    assert_eq!(read.levels, [workspace.read_again().levels[4].clone()]);
}

#[test]
fn tiles_that_a_layer_cannot_hold_go_on_a_further_one_which_a_later_session_reuses() {
    let mut workspace = Workspace::complete(&game());
    let edits = [
        paint_tile(&workspace, "Walls", Cell::ZERO, Flips::NONE),
        paint_tile(&workspace, "Props", Cell::ZERO, Flips::CLOCKWISE),
    ];
    workspace.edit(Edit::Several(edits.into()));
    workspace.assert_warns("further layers");
    let project = workspace.json();
    let names: Vec<_> = list(&project["defs"]["layers"]).iter().map(|def| &def["identifier"]).collect();
    assert_eq!(names, ["Actors", "Props_2", "Props", "Walls_2", "Walls"]);
    assert_eq!(faults(&project), [].into());
    let files = workspace.files();
    workspace.save();
    assert!(workspace.files() == files, "the image of turned tiles stays");

    let mut later = workspace.reopened();
    for level in later.project.levels.clone() {
        let remove = LevelEdit::RemoveLayer(level.layer_named("Walls_2").unwrap().id).in_level(level.id);
        later.project = later.project.edited(&remove).unwrap();
    }
    later.edit(paint_tile(&later, "Walls", Cell::ZERO, Flips::NONE));
    assert_eq!(differences(&project, &later.json()), [""; 0]);
}

#[test]
fn a_rule_that_ldtk_cannot_run_is_inactive_and_its_tiles_are_on_a_further_layer() {
    let mut workspace = Workspace::complete(&game());
    let at = RulePlace { list: 0, rule: 1 };
    let mut rule = Rule::clone(&workspace.project.rules.lists[0].rules[1]);
    rule.reserve = true;
    workspace.edit(RuleEdit::ReplaceRule { at, rule: Arc::new(rule) });
    workspace.assert_warns("\"Rock 1\"");
    let project = workspace.json();
    assert_eq!(named(&project["defs"]["layers"], "Walls")["autoRuleGroups"][1]["rules"][0]["active"], false);
    assert!(!list(&named(&project["levels"][0]["layerInstances"], "Walls_2")["gridTiles"]).is_empty());
    assert_eq!(faults(&project), [].into());
}

#[test]
fn a_biome_field_switches_groups_and_another_tileset_stays_the_levels_own() {
    for seed in 0..6 {
        let project = random::project(seed, "1.5.3", Sheets::Both);
        let mut workspace = Workspace::with_text(project.to_string());
        for (index, biome) in ["ice", "moss"].into_iter().enumerate() {
            let biomes = vec![Field::Enum { of: "Biome".into(), value: biome.into() }];
            let fields = [("biome".to_owned(), Field::List(biomes[0].item_type(), biomes))].into();
            workspace.edit(LevelEdit::SetFields(fields).in_level(level(&workspace, index).id));
            workspace.edit(paint_rock(&workspace, index, Cell::new(2, 1)));
        }
        let saved = workspace.json();
        assert_eq!(saved["defs"], project["defs"]);
        assert!(faults(&saved).is_subset(&faults(&project)), "{seed}: {:?}", faults(&saved));
    }
}

#[test]
fn a_missing_image_loses_no_tile_and_a_grown_one_renumbers_them() {
    let mut workspace = Workspace::complete(&game());
    let image = workspace.path.with_file_name("a.png");
    std::fs::remove_file(&image).unwrap();
    workspace = workspace.reopened();
    let old = workspace.json();
    workspace.edit(paint_tile(&workspace, "Props", Cell::new(1, 1), Flips::NONE));
    assert_eq!(differences(&old, &workspace.json()), ["/levels/\"l0\"/layerInstances/2/gridTiles"]);

    image::RgbaImage::new(30, 20).save(&image).unwrap();
    workspace = workspace.reopened();
    workspace.edit(paint_tile(&workspace, "Props", Cell::new(5, 1), Flips::NONE));
    let project = workspace.json();
    assert_eq!(project["defs"]["tilesets"][0]["__cWid"], 6);
    assert_eq!(project["levels"][1]["layerInstances"][1]["gridTiles"][0]["t"], 3 * 6 + 2);
    assert_eq!(faults(&project), [].into());
    assert_eq!(summary(&workspace.project), summary(&workspace.read_again()));
}

#[test]
fn a_new_entity_in_an_old_file_has_that_versions_shape() {
    let mut workspace = Workspace::with_text(std::fs::read("tests/fixtures/foreign/old.ldtk").unwrap());
    let ledge = level(&workspace, 0);
    workspace.edit(
        LevelEdit::put_entity(Entity { id: EntityId(1), ..ledge.entities().next().unwrap().clone() })
            .in_level(ledge.id),
    );
    let written = &workspace.json()["levels"][0]["layerInstances"][0]["entityInstances"][1];
    let keys: Vec<_> = written.as_object().unwrap().keys().collect();
    assert_eq!(
        keys,
        ["__identifier", "__grid", "__pivot", "__tile", "width", "height", "defUid", "px", "fieldInstances"]
    );
    assert_eq!(written["__tile"], json!({"tilesetUid": 4, "srcRect": [16, 0, 8, 8]}));
}

fn with_dungeon() -> Workspace {
    let mut workspace = Workspace::complete(&game());
    let level = workspace.project.blank_level(&level(&workspace, 1), Size::square(4));
    let id = level.id;
    let (tilesets, kinds) = builtin_kinds().unwrap();
    let mut edits = vec![Edit::AddLevel(Box::new(level))];
    edits.extend(tilesets.into_iter().map(|tileset| Edit::PutTileset(Box::new(tileset))));
    edits.extend(kinds.into_iter().map(|kind| Edit::PutKind(Box::new(kind))));
    edits.push(LevelEdit::Generate(text::parse("@..,,..>\n...##...\n").unwrap().into()).in_level(id));
    edits.push(Edit::AddRules { look: Arc::new(look("keep")), level: id, scope: Scope::ThisLevel });
    workspace.edit(Edit::Several(edits));
    workspace
}

#[test]
fn a_generated_dungeon_joins_the_project_and_reads_back_as_one() {
    let old = Workspace::complete(&game()).json();
    let workspace = with_dungeon();
    let project = workspace.json();
    assert_eq!(faults(&project), [].into());
    let changed = differences(&old, &project);
    assert!(changed.iter().all(|path| path.ends_with('+') || path == "/nextUid"), "{changed:?}");
    let read = workspace.read_again();
    assert!(
        read.levels[3].ground() == workspace.project.levels[3].ground()
            && read.levels[3].ground().contains(ROOM)
    );
    assert!(read.levels[3].entities().any(|entity| entity.kind == kinds::START));
    assert!(!read.kind_named("Door").unwrap().is_builtin && read.kind(kinds::MONSTER).is_none());
}

#[test]
fn built_in_art_that_an_earlier_session_saved_is_not_saved_again() {
    let mut workspace = with_dungeon().reopened();
    let files = workspace.files();
    let (tilesets, builtin) = builtin_kinds().unwrap();
    let sprite = builtin.iter().find(|kind| kind.id == kinds::START).unwrap().sprite;
    let start = EntityKind { sprite, ..workspace.project.kind(kinds::START).unwrap().clone() };
    let mut edits: Vec<_> = tilesets.into_iter().map(|tileset| Edit::PutTileset(Box::new(tileset))).collect();
    edits.push(Edit::PutKind(Box::new(start)));
    workspace.edit(Edit::Several(edits));
    assert!(workspace.files() == files);
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn a_generated_dungeon_passes_the_schema() {
    assert_passes_the_schema(&with_dungeon().path);
}
