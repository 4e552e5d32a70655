//! Tests of recipes with the game's own terrains, kinds and spawn tables.

use std::collections::BTreeMap;

use super::{default_level, generate_into, problem_kinds, reachability_of, recipe};
use crate::dungeon::kinds;
use crate::field::Field;
use crate::formats::Target;
use crate::grid::{Cell, Extent, Rect};
use crate::id::{KindId, TerrainId};
use crate::project::{
    Content, Edit, Entity, EntityKind, GroundTerrains, LevelEdit, Part, Recipe, RoomTerrain, Spawn,
    SpawnPlace, SpawnTable, tags,
};
use crate::rules::{BIOME_TERRAIN, MAIN_TERRAIN, RuleEdit, Terrain};
use crate::script::Run;
use crate::testing::TestProject;
use crate::tileset::Surface;

/// A level of a project that has the terrains and kinds of another game too.
fn other_game() -> TestProject {
    let mut project = default_level("rooms", 1);
    for (name, layer, walkable) in [
        ("stone", "walls", false),
        ("grass", MAIN_TERRAIN, true),
        ("marble", MAIN_TERRAIN, true),
        ("crypt", BIOME_TERRAIN, false),
    ] {
        let code = project.project().rules.unused_terrain_code().unwrap();
        let terrain = Terrain {
            id: TerrainId::from_name(name),
            code,
            name: name.into(),
            color: [0; 3],
            walkable,
            surface: Surface::Plain,
            groups: Vec::new(),
            layer: layer.into(),
        };
        project.step(&RuleEdit::AddTerrain(terrain).into());
    }
    for name in ["hero", "portal", "gem", "gate", "bat", "rat"] {
        project.step(&Edit::PutKind(Box::new(EntityKind::new(name))));
    }
    project.step(&Edit::PutKind(Box::new(EntityKind {
        blocks: true,
        size: Extent::new(2.0, 2.0),
        ..EntityKind::new("statue")
    })));
    project
}

fn generated_with(name: &str, seed: u64, content: Content) -> TestProject {
    let mut project = other_game();
    let target = Target::Level(project.level().id);
    generate_into(&mut project, &Recipe { content, ..recipe(name, seed, &[]) }, target).unwrap();
    project
}

fn own_game() -> Content {
    let parts = [(Part::Start, "hero"), (Part::Exit, "portal"), (Part::Key, "gem"), (Part::Door, "gate")];
    Content {
        terrains: Some(GroundTerrains {
            room: Some("grass".into()),
            hallway: None,
            rock: Some("stone".into()),
        }),
        parts: parts.map(|(part, kind)| (part, Some(kind.into()))).into(),
        spawns: Some(Vec::new()),
        room_terrains: Vec::new(),
    }
}

fn of_kind(project: &TestProject, name: &str) -> Vec<Entity> {
    project.level().entities().filter(|entity| entity.kind == KindId::from_name(name)).cloned().collect()
}

fn terrains_at(project: &TestProject, cell: Cell) -> Vec<&str> {
    let codes = project.level().terrains.iter().map(|layer| layer.cells().get(cell));
    codes.filter_map(|code| Some(project.project().rules.terrain_coded(code)?.name.as_str())).collect()
}

fn spawning(table: SpawnTable) -> Content {
    Content { spawns: Some(vec![table]), ..Content::default() }
}

#[test]
fn a_level_has_only_the_games_own_terrains_and_kinds_and_can_be_finished() {
    for name in ["rooms", "bsp", "caves", "keys", "graph"] {
        let project = generated_with(name, 3, own_game());
        assert_eq!(terrains_at(&project, Cell::ZERO), ["stone"]);
        assert_eq!(terrains_at(&project, of_kind(&project, "hero")[0].cell()), ["grass"]);
        let mut kinds = project.level().entities().map(|entity| project.project().kind_name(entity.kind));
        assert!(kinds.all(|kind| ["hero", "portal", "gem", "gate"].contains(&kind)));
        assert_eq!(problem_kinds(&project), [""; 0], "{name}");
        assert_eq!(reachability_of(&project).keys.len(), of_kind(&project, "gem").len());
        assert!(reachability_of(&project).critical_path().is_some());
    }
}

#[test]
fn pins_and_a_moved_start_hold_with_the_games_own_terrains_and_kinds() {
    let mut project = generated_with("rooms", 3, own_game());
    let pin = project.level().plan.rooms[2];
    project.step_level(LevelEdit::SetPins(vec![pin]));
    let hero = of_kind(&project, "hero").remove(0).moved(Cell::new(1, 0));
    project.step_level(LevelEdit::put_entity(hero.clone()));
    let in_pin = |project: &TestProject| {
        pin.cells().map(|cell| terrains_at(project, cell).join("+")).collect::<Vec<_>>()
    };
    let before = in_pin(&project);
    let target = Target::Level(project.level().id);
    generate_into(&mut project, &Recipe { content: own_game(), ..recipe("rooms", 4, &[]) }, target).unwrap();
    assert_eq!(in_pin(&project), before);
    assert_eq!(of_kind(&project, "hero"), [hero.into_hand_work()]);
    assert_eq!(problem_kinds(&project), [""; 0]);

    project.step_level(LevelEdit::SetPins(Vec::new()));
    generate_into(&mut project, &recipe("rooms", 4, &[]), target).unwrap();
    assert!(project.level().terrain("walls").unwrap().cells().is_blank());
    assert!(!project.level().open_ground);
}

#[test]
fn a_spawn_table_follows_its_weights_counts_and_fields() {
    let fields = BTreeMap::from([("wings".to_owned(), Field::Integer(4))]);
    let entries = vec![
        Spawn { weight: 3, fields, ..Spawn::of("bat") },
        Spawn::of("rat"),
        Spawn { weight: 0, ..Spawn::of("gem") },
    ];
    let (mut bats, mut rats) = (0, 0);
    for seed in 0..12 {
        let project = generated_with(
            "bsp",
            seed,
            spawning(SpawnTable { entries: entries.clone(), count: 2..=4, ..SpawnTable::default() }),
        );
        let spawned = [of_kind(&project, "bat"), of_kind(&project, "rat")];
        for room in &project.level().plan.rooms {
            assert!(
                (2..=4).contains(
                    &spawned.iter().flatten().filter(|entity| room.contains(entity.cell())).count()
                )
            );
        }
        assert!(spawned[0].iter().all(|bat| bat.fields["wings"] == Field::Integer(4)));
        assert_eq!(project.level().entities().count(), spawned[0].len() + spawned[1].len() + 2);
        bats += spawned[0].len();
        rats += spawned[1].len();
    }
    assert!((2.3..3.9).contains(&(bats as f64 / rats as f64)), "{bats} to {rats}");
}

#[test]
fn a_spawn_table_keeps_to_its_tags_distance_and_place() {
    let bats = |table: SpawnTable| {
        let project = generated_with(
            "rooms",
            5,
            spawning(SpawnTable { entries: vec![Spawn::of("bat")], count: 3..=3, ..table }),
        );
        let cells: Vec<_> = of_kind(&project, "bat").iter().map(Entity::cell).collect();
        assert!(!cells.is_empty());
        (project, cells)
    };
    let (project, cells) = bats(SpawnTable { tags: vec![tags::BOSS.into()], ..SpawnTable::default() });
    let boss_room = project.level().plan.room_at(of_kind(&project, "exit")[0].cell()).unwrap();
    assert!(cells.iter().all(|&cell| boss_room.contains(cell)));

    let (project, cells) = bats(SpawnTable { distance: 60..=100, ..SpawnTable::default() });
    let walk = reachability_of(&project);
    let farthest = walk.size().rect().cells().filter_map(|cell| walk.distance(cell)).max().unwrap();
    assert!(cells.iter().all(|&cell| walk.distance(cell).unwrap() * 100 >= farthest * 60));

    let is_rock = |project: &TestProject, cell| project.level().ground().get(cell) == 0;
    let (project, cells) = bats(SpawnTable { place: SpawnPlace::AgainstWall, ..SpawnTable::default() });
    assert!(cells.iter().all(|cell| cell.neighbours().iter().any(|&next| is_rock(&project, next))));
    let (project, cells) = bats(SpawnTable { place: SpawnPlace::InTheOpen, ..SpawnTable::default() });
    assert!(cells.iter().all(|&cell| Rect::of(cell).grown(1).cells().all(|next| !is_rock(&project, next))));
}

#[test]
fn large_things_that_block_never_close_a_way() {
    for (name, seed) in [("rooms", 1), ("caves", 2), ("keys", 3), ("graph", 4), ("example", 5)] {
        let project = generated_with(
            name,
            seed,
            spawning(SpawnTable {
                entries: vec![Spawn::of("statue")],
                count: 50..=50,
                ..SpawnTable::default()
            }),
        );
        assert!(of_kind(&project, "statue").len() > project.level().plan.rooms.len(), "{name}");
        assert_eq!(problem_kinds(&project), [""; 0], "{name}");
    }
}

#[test]
fn rooms_get_terrains_and_biomes_by_tag_and_by_zone() {
    let room_terrains = vec![
        RoomTerrain { terrain: "marble".into(), tag: Some(tags::START.into()), zone: None },
        RoomTerrain { terrain: "crypt".into(), tag: None, zone: Some(1) },
    ];
    let project = generated_with("graph", 1, Content { room_terrains, ..Content::default() });
    let plan = &project.level().plan;
    for (name, expected) in [
        ("gate", vec!["marble"]),
        ("hall", vec!["room"]),
        ("library", vec!["room", "crypt"]),
        ("throne", vec!["room"]),
    ] {
        let room = plan.rooms[plan.room_named(name).unwrap()];
        let floor = room.grown(-2).cells().find(|&cell| project.level().ground().get(cell) != 0).unwrap();
        assert_eq!(terrains_at(&project, floor), expected, "{name}");
    }
}

#[test]
fn a_recipe_follows_renamed_terrains_and_kinds() {
    let mut project = generated_with("rooms", 1, own_game());
    project
        .step(&RuleEdit::RenameTerrain { id: TerrainId::from_name("stone"), name: "granite".into() }.into());
    let hero = project.project().kind_named("hero").unwrap().clone();
    project.step(&Edit::PutKind(Box::new(EntityKind { name: "heroine".into(), ..hero })));
    let content = &project.level().recipe.as_ref().unwrap().content;
    assert_eq!(content.terrains.as_ref().unwrap().rock.as_deref(), Some("granite"));
    assert_eq!(content.kind_of(Part::Start), Some("heroine"));
}

#[test]
fn a_recipe_with_no_keys_places_no_doors() {
    let project =
        generated_with("keys", 1, Content { parts: [(Part::Key, None)].into(), ..Content::default() });
    assert!(project.level().entities().all(|entity| entity.kind != kinds::DOOR));
    assert_eq!(problem_kinds(&project), [""; 0]);
}

#[test]
fn a_script_that_changes_the_preset_keeps_the_games_own_things() {
    let project = generated_with("keys", 1, own_game());
    let run = Run::new(r#"project.levels[0].generate("caves", 2);"#, project.project());
    let outcome = run.run(drop, || false).unwrap();
    assert_eq!(outcome.project.levels[0].recipe.as_ref().unwrap().content, own_game());
}

#[test]
fn content_that_does_not_suit_the_project_is_refused_or_warned_of() {
    let outcome = |content: Content| {
        let mut project = other_game();
        let target = Target::Level(project.level().id);
        let outcome = generate_into(&mut project, &Recipe { content, ..recipe("rooms", 1, &[]) }, target);
        (outcome.map_or_else(|refusal| refusal.to_string(), |warnings| warnings.concat()), project)
    };
    let with_ground = |room: &str, rock: &str| {
        let terrains = GroundTerrains { room: Some(room.into()), hallway: None, rock: Some(rock.into()) };
        outcome(Content { terrains: Some(terrains), ..Content::default() }).0
    };
    assert!(
        with_ground("gras", "stone")
            .contains(r#"needs a terrain "gras", and there are only: room, hallway, stone"#)
    );
    assert!(with_ground("grass", "marble").contains("must not be walkable"));
    assert!(with_ground("stone", "stone").contains("another terrain"));
    assert!(
        outcome(spawning(SpawnTable { entries: vec![Spawn::of("cat")], ..SpawnTable::default() }))
            .0
            .contains(r#"no kind "cat""#)
    );

    let with_parts = |parts: &[(Part, &str)]| {
        let parts = parts.iter().map(|&(part, kind)| (part, Some(kind.into()))).collect();
        outcome(Content { parts, ..Content::default() }).0
    };
    assert!(with_parts(&[(Part::Exit, "statue")]).contains("blocks the way, so it cannot be the exit"));
    assert!(with_parts(&[(Part::Start, "gem"), (Part::Key, "gem")]).contains("both the start and the key"));
    assert!(with_parts(&[(Part::Key, "exit")]).contains("both the key and the exit"));
    assert!(with_parts(&[(Part::Exit, "treasure")]).contains("the ones that were there"));

    let (warning, project) = outcome(Content { parts: [(Part::Exit, None)].into(), ..Content::default() });
    assert!(warning.starts_with("the level has no exit,"), "{warning}");
    assert!(project.level().entities().all(|entity| entity.kind != kinds::EXIT));
    assert_eq!(problem_kinds(&project), [""; 0]);
}
