//! Tests of dungeons with several floors.

use std::collections::BTreeSet;

use super::{default_level, generate_into, preset, recipe};
use crate::checks::problems_of;
use crate::dungeon::kinds;
use crate::field;
use crate::formats::{self, Target};
use crate::generate::generate_floors;
use crate::grid::Cell;
use crate::project::{Entity, Level, LevelEdit, Project, ROOM, Recipe};
use crate::script::Run;
use crate::testing::{TestProject, look, paint};

fn only(level: &Level, kind: crate::id::KindId) -> &Entity {
    let [entity] = level.entities().filter(|entity| entity.kind == kind).collect::<Vec<_>>()[..] else {
        panic!("not just one")
    };
    entity
}

#[track_caller]
fn assert_floors_link_up(project: &Project, count: usize) {
    let leads_to = |entity: &Entity| {
        field::references(&entity.fields).next().map(|target| (target.level, target.entity))
    };
    let floors = &project.levels[..count];
    for pair in floors.windows(2) {
        let exit = only(&pair[0], kinds::EXIT);
        let stairs = only(&pair[1], kinds::STAIRS);
        assert_eq!(leads_to(exit), Some((pair[1].id, stairs.id)));
        assert_eq!(leads_to(stairs), Some((pair[0].id, exit.id)));
    }
    assert_eq!(leads_to(only(&floors[count - 1], kinds::EXIT)), None);
    for level in floors {
        assert_eq!(
            problems_of(project, level).iter().map(|problem| problem.kind).collect::<Vec<_>>(),
            [""; 0]
        );
    }
}

#[test]
fn floors_link_up_rise_with_depth_and_have_locks_of_their_own() {
    let preset = preset("floors");
    for seed in 0..20 {
        let dungeon =
            generate_floors(&Recipe { seed, ..preset.recipe.clone() }, &preset.catalogue().unwrap()).unwrap();
        let project = formats::project_from_preset(&dungeon.floors, &look("classic"), &preset).unwrap();
        assert_floors_link_up(&project, 3);
        assert_eq!(
            project.levels.iter().map(|level| level.plan.rooms.len()).collect::<Vec<_>>(),
            [7, 10, 13]
        );
        let keys = project
            .levels
            .iter()
            .flat_map(|level| level.entities())
            .filter(|entity| entity.kind == kinds::KEY);
        assert_eq!(
            keys.map(Entity::lock).collect::<BTreeSet<_>>(),
            ["a", "a2", "b2", "a3", "b3", "c3"].into()
        );
        assert!(project.levels.windows(2).all(|pair| pair[0].area().max.x < pair[1].area().min.x));
    }
}

fn set_floors(project: &mut TestProject, name: &str, seed: u64, floors: i32) -> Vec<String> {
    let target = Target::Level(project.level().id);
    generate_into(project, &recipe(name, seed, &[("floors", floors)]), target).unwrap()
}

#[test]
fn every_generator_makes_floors_and_rerolls_them_from_any_floor() {
    for name in ["rooms", "bsp", "caves", "keys", "graph", "example"] {
        let mut project = default_level(name, 1);
        set_floors(&mut project, name, 1, 3);
        assert_floors_link_up(project.project(), 3);
        let before = project.project().clone();
        assert_ne!(before.levels[1].ground(), before.levels[2].ground());

        project.show_level(before.levels[1].id);
        set_floors(&mut project, name, 2, 3);
        assert_eq!(project.project().levels.len(), 3);
        assert_floors_link_up(project.project(), 3);
        assert_ne!(project.project().levels[0].ground(), before.levels[0].ground());
    }
}

#[test]
fn an_exit_that_was_moved_by_hand_still_leads_down() {
    let mut project = default_level("rooms", 1);
    let exit = only(project.level(), kinds::EXIT).clone().moved(Cell::new(1, 0));
    project.step_level(LevelEdit::put_entity(exit.clone()));
    set_floors(&mut project, "rooms", 2, 2);
    assert_floors_link_up(project.project(), 2);
    assert_eq!(only(project.level(), kinds::EXIT).cell(), exit.cell());
}

#[test]
fn fewer_floors_remove_only_those_that_have_no_hand_work() {
    let mut project = default_level("rooms", 1);
    set_floors(&mut project, "rooms", 1, 4);
    let levels = project.project().levels.clone();
    project.step(&paint([Cell::new(1, 1)], ROOM).in_level(levels[3].id));
    let warnings = set_floors(&mut project, "rooms", 1, 2);
    assert_floors_link_up(project.project(), 2);
    assert_eq!(
        project.project().levels.iter().map(|level| level.id).collect::<Vec<_>>(),
        [0, 1, 3].map(|depth| levels[depth].id)
    );
    assert!(warnings[0].ends_with("is removed") && warnings[1].contains("It stays"), "{warnings:?}");
}

#[test]
fn a_floor_with_a_name_a_field_or_a_layer_of_its_own_is_not_removed() {
    for work in [r#"floor.name = "Throne""#, r#"floor["music"] = "boss""#, r#"floor.add_layer("sky")"#] {
        let mut project = default_level("rooms", 1);
        set_floors(&mut project, "rooms", 1, 3);
        let script =
            format!(r#"let floor = project.levels[2]; {work}; project.levels[0].generate("caves", 1);"#);
        let outcome = Run::new(&script, project.project()).run(drop, || false).unwrap();
        assert_eq!(outcome.project.levels.len(), 2, "{work}");
        assert_eq!(outcome.project.levels[1].id, project.project().levels[2].id);
        assert_eq!(outcome.warnings.len(), 2);
    }
}

#[test]
fn a_rise_must_be_of_a_setting_that_can_rise() {
    let mut recipe = recipe("rooms", 1, &[]);
    recipe.set("per_floor.monsters", "-5").unwrap();
    assert_eq!(recipe.per_floor["monsters"], -5);
    assert!(recipe.set("per_floor.floors", "1").unwrap_err().to_string().contains("cannot change"));
    assert!(recipe.set("per_floor.keys", "1").unwrap_err().to_string().contains("has no setting `keys`"));
}
