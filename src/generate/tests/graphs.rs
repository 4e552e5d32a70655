//! Tests of levels that follow a room graph.

use std::collections::BTreeSet;
use std::path::PathBuf;

use proptest::prelude::*;
use rayon::prelude::*;

use super::graph_judge::{hallway_share, links_without_hallways};
use super::judge::judge;
use super::{
    GENERATOR_NAMES, catalogue, default_level, generate_into, preset, problem_kinds, project_of, recipe,
    text_of,
};
use crate::dungeon::kinds;
use crate::formats::{self, Target, dot};
use crate::generate::dice::Dice;
use crate::generate::triangulation::{choose_links, triangulate};
use crate::generate::{fault_of, generate, generate_floors, graph_of};
use crate::grid::{Cell, Rect, Size};
use crate::project::{
    Entity, Generated, GraphLink, GraphRoom, LevelEdit, Link, Recipe, RoomGraph, TiledLevel,
};
use crate::testing::{TestProject, look, seeded};

fn parsed(text: &str) -> RoomGraph {
    dot::parse_graph(text).unwrap().graph
}

fn graph_with(room_count: usize, links: impl IntoIterator<Item = Link>) -> RoomGraph {
    RoomGraph {
        rooms: (0..room_count).map(|index| GraphRoom::new(format!("r{index}"))).collect(),
        links: links.into_iter().map(|rooms| GraphLink { rooms, lock: None }).collect(),
    }
}

fn complete_graph(room_count: usize) -> RoomGraph {
    graph_with(room_count, (0..room_count).flat_map(|to| (0..to).map(move |from| [from, to])))
}

/// A spanning tree of scattered points, with a share of the other sides of their triangles.
fn planar_graph(room_count: usize, loop_percent: i32, seed: u64) -> RoomGraph {
    let mut dice = Dice::new(seed);
    let mut points: Vec<_> = Size::square(60).rect().cells().collect();
    dice.shuffle(&mut points);
    let chosen = choose_links(room_count, &triangulate(&points[..room_count]), loop_percent, &mut dice);
    graph_with(room_count, chosen.tree.into_iter().chain(chosen.loops))
}

fn level_of(graph: &RoomGraph, seed: u64, settings: &[(&str, i32)]) -> Generated {
    generate(&recipe("graph", seed, settings).with_graph(graph.clone()), &catalogue()).unwrap()
}

#[track_caller]
fn assert_is_exact(graph: &RoomGraph, generated: &Generated) {
    let lacking = links_without_hallways(graph, &generated.plan, &generated.terrain);
    assert_eq!(lacking, Ok(vec![]), "{}\n{}", dot::write_graph(graph), text_of(&project_of(generated)));
}

#[track_caller]
fn assert_follows_its_graph(tiled: &TiledLevel) {
    let level = tiled.level();
    let graph = level.recipe.as_ref().unwrap().graph.as_ref().unwrap();
    let present = graph.filter_rooms(|room| {
        !graph.rooms[room].is_optional() || level.plan.room_named(&graph.rooms[room].name).is_some()
    });
    assert_eq!(
        links_without_hallways(&present, &level.plan, &level.ground()),
        Ok(vec![]),
        "\n{}",
        text_of(tiled)
    );
    assert_eq!(judge(&text_of(tiled)).err(), None, "\n{}", text_of(tiled));
}

fn bounds_of(generated: &Generated, room: &str) -> Rect {
    generated.plan.rooms[generated.plan.room_named(room).unwrap()]
}

fn room_with(generated: &Generated, is_wanted: impl Fn(&Entity) -> bool) -> String {
    let cell = generated.entities.iter().find(|entity| is_wanted(entity)).unwrap().cell();
    generated.plan.name_of(generated.plan.rooms.iter().position(|room| room.contains(cell)).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_planar_graph_is_laid_out_exactly_with_any_settings(
        rooms in 1..30_usize, loops in 0..=100, seed: u64, hallway in 1..=4, spacing in 3..=5, smallest in 3..=8, templates in 0..=100,
    ) {
        let graph = planar_graph(rooms, loops, seed);
        let settings = [("hallway_width", hallway), ("spacing", spacing), ("room_min", smallest), ("templates", templates)];
        let generated = level_of(&graph, seed, &settings);
        assert_is_exact(&graph, &generated);
        prop_assert_eq!(judge(&text_of(&project_of(&generated))).err(), None);
    }
}

#[test]
fn rooms_with_many_links_and_long_chains_are_laid_out() {
    let star = graph_with(25, (1..25).map(|leaf| [0, leaf]));
    let wheel = graph_with(12, (1..12).flat_map(|rim| [[0, rim], [rim, rim % 11 + 1]]));
    let two_hubs = graph_with(12, (2..12).flat_map(|between| [[0, between], [1, between]]));
    let chain = graph_with(1000, (1..1000).map(|room| [room - 1, room]));
    for graph in [star, wheel, two_hubs, complete_graph(4), chain, planar_graph(500, 10, 1)] {
        assert_is_exact(&graph, &level_of(&graph, 1, &[]));
    }
}

#[test]
fn a_graph_that_is_not_planar_gets_the_fewest_stairs_and_a_warning() {
    let two_sides = graph_with(6, (0..3).flat_map(|left| (3..6).map(move |right| [left, right])));
    let petersen =
        graph_with(10, (0..5).flat_map(|at| [[at, (at + 1) % 5], [at, at + 5], [at + 5, (at + 2) % 5 + 5]]));
    // These are the graphs' known skewness.
    for (graph, pairs) in [
        (complete_graph(5), 1),
        (two_sides, 1),
        (petersen, 2),
        (complete_graph(6), 3),
        (complete_graph(7), 6),
    ] {
        let dungeon =
            generate_floors(&recipe("graph", 1, &[]).with_graph(graph.clone()), &catalogue()).unwrap();
        let generated = &dungeon.floors[0];
        let lacking = links_without_hallways(&graph, &generated.plan, &generated.terrain).unwrap();
        assert_eq!(lacking.len(), pairs);
        assert!(dungeon.warnings[0].contains(&format!("not planar, so {pairs} pair")));

        let project =
            formats::project_from_preset(&dungeon.floors, &look("classic"), &preset("graph")).unwrap();
        let mut joined = BTreeSet::new();
        for stairs in generated.entities.iter().filter(|entity| entity.kind == kinds::STAIRS) {
            let (_, partner) =
                project.resolve(crate::field::references(&stairs.fields).next().unwrap()).unwrap();
            joined.insert(BTreeSet::from(
                [stairs.id, partner.id].map(|id| room_with(generated, |entity| entity.id == id)),
            ));
        }
        assert_eq!(Vec::from_iter(joined), lacking);
        assert_eq!(problem_kinds(&TiledLevel::new(project, 0).unwrap()), [""; 0]);
    }
}

#[test]
fn stairs_that_are_the_only_way_count_as_a_way() {
    let mut graph = complete_graph(5);
    graph.rooms[4].key = Some('a');
    for link in graph.links.iter_mut().filter(|link| link.rooms != [0, 4]) {
        link.lock = Some('a');
    }
    let dungeon = generate_floors(&recipe("graph", 1, &[]).with_graph(graph.clone()), &catalogue()).unwrap();
    let project = formats::project_from_preset(&dungeon.floors, &look("classic"), &preset("graph")).unwrap();
    let tiled = TiledLevel::new(project, 0).unwrap();
    assert_eq!(problem_kinds(&tiled), [""; 0]);
    assert!(super::reachability_of(&tiled).critical_path().is_some());

    graph.rooms[0].key = Some('a');
    graph.links[6].lock = Some('a');
    let refusal = generate(&recipe("graph", 1, &[]).with_graph(graph), &catalogue()).unwrap_err();
    assert!(refusal.to_string().contains("stairs cannot be locked"), "{refusal}");
}

#[test]
fn the_start_the_exit_keys_and_locks_are_where_the_graph_says() {
    let untagged = level_of(&parsed("graph { a -- b -- c -- d; b -- e }"), 1, &[]);
    assert_eq!(room_with(&untagged, |entity| entity.kind == kinds::START), "a");
    assert_eq!(room_with(&untagged, |entity| entity.kind == kinds::EXIT), "d");

    let graph =
        parsed("graph { x [key=c]; s [tag=start]; b [tag=boss]; s -- x -- far -- farther; s -- b [lock=c] }");
    for seed in 0..30 {
        let generated = level_of(&graph, seed, &[]);
        assert_is_exact(&graph, &generated);
        assert_eq!(room_with(&generated, |entity| entity.kind == kinds::START), "s");
        assert_eq!(room_with(&generated, |entity| entity.kind == kinds::EXIT), "b");
        assert_eq!(room_with(&generated, |entity| entity.kind == kinds::KEY && entity.lock() == "c"), "x");
        assert_eq!(judge(&text_of(&project_of(&generated))).unwrap().keys_needed, 1);
    }
}

#[test]
fn a_room_has_the_size_or_the_template_that_it_asks_for() {
    let graph = parsed(
        r#"graph { a [size="15x4"]; b [template="cloister"]; c [template="vault"]; a -- b -- d -- a; b -- e; e -- c }"#,
    );
    let catalogue = catalogue();
    for seed in 0..30 {
        let generated = level_of(&graph, seed, &[("templates", 0)]);
        assert_is_exact(&graph, &generated);
        assert_eq!(bounds_of(&generated, "a").size(), Size::new(15, 4));
        for (room, name) in [("b", "cloister"), ("c", "vault")] {
            let template = catalogue.builtin_templates.iter().find(|template| template.name == name).unwrap();
            let ground: Vec<_> =
                bounds_of(&generated, room).cells().map(|cell| generated.terrain.get(cell)).collect();
            assert!(template.orientations().into_iter().any(|flips| template.turned(flips).ground == ground));
        }
    }
    for (text, words) in [
        (r#"graph { a [template="nook"] }"#, r#"room "a" is to be template "nook", which is not there"#),
        (r#"graph { a [template="cloister"]; a -- {b c d e f} }"#, r#"room "a" has 5 links"#),
    ] {
        let refusal = generate(&recipe("graph", 1, &[]).with_graph(parsed(text)), &catalogue).unwrap_err();
        assert!(refusal.to_string().contains(words), "{refusal}");
    }
}

#[test]
fn an_optional_room_comes_by_its_chance_and_takes_what_is_behind_it_along() {
    let graph =
        parsed(r#"graph { a -- b; b -- side -- nook; side [optional="30%"]; nook [optional="99%"] }"#);
    let mut times_there = 0;
    for seed in 0..100 {
        let generated = level_of(&graph, seed, &[]);
        let has = |name: &str| generated.plan.room_named(name).is_some();
        assert!(has("side") || !has("nook"));
        assert_is_exact(&graph.filter_rooms(|room| has(&graph.rooms[room].name)), &generated);
        times_there += usize::from(has("side"));
    }
    assert!((18..=42).contains(&times_there), "{times_there}");
}

#[test]
fn a_graph_that_cannot_be_finished_is_explained_at_the_room_at_fault() {
    let cases = [
        ("a -- b; c -- d", "c", "has no links that lead to the start"),
        ("a -- b [lock=a]", "b", "no room has key a"),
        ("a -- b [lock=a]; b -- c; c [key=a]", "c", "behind its own lock"),
        ("a -- b [lock=a]; a -- c [lock=b]; b [key=b]; c [key=a]", "c", "behind another lock"),
        ("a [tag=start]; b [tag=start]; a -- b", "b", "a second start"),
        ("a [optional=true]; a -- b", "a", "cannot be optional"),
        (
            "a -- x; x [optional=true]; a -- b -- c; b [optional=true]",
            "b",
            r#""c" cannot be reached without it"#,
        ),
        ("a -- b; b [optional=true, key=a]; a -- c [lock=a]", "b", r#""c" cannot be reached without it"#),
    ];
    for (statements, room, words) in cases {
        let graph = parsed(&format!("graph {{ {statements} }}"));
        let fault = fault_of(&graph).unwrap();
        assert_eq!(fault.room, graph.room_named(room), "{statements}");
        assert!(fault.message.contains(words), "{}", fault.message);
        let refusal = generate(&recipe("graph", 1, &[]).with_graph(graph), &catalogue()).unwrap_err();
        assert_eq!(refusal.to_string(), fault.message);
    }
}

#[test]
fn the_level_of_any_generator_becomes_a_graph_with_the_same_rooms_links_and_keys() {
    for name in GENERATOR_NAMES.into_iter().chain(["example"]) {
        for seed in 0..8 {
            let project = default_level(name, seed);
            let graph = graph_of(project.project(), project.level()).unwrap();
            assert_eq!(graph.rooms.len(), project.level().plan.rooms.len());
            let generated = level_of(&graph, seed, &[]);
            assert_is_exact(&graph, &generated);
            let keys_needed = |tiled: &TiledLevel| judge(&text_of(tiled)).unwrap().keys_needed;
            assert_eq!(keys_needed(&project_of(&generated)), keys_needed(&project), "{name} {seed}");
        }
    }
}

fn recipe_of(project: &TestProject) -> Recipe {
    project.level().recipe.clone().unwrap()
}

fn symbols_in(tiled: &TiledLevel, is_wanted: impl Fn(Cell) -> bool) -> Vec<(Cell, u8)> {
    let text = text_of(tiled).replace('\n', "");
    tiled.level().size.rect().cells().zip(text.bytes()).filter(|&(cell, _)| is_wanted(cell)).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn pinned_rooms_stay_through_rerolls_and_changes_to_the_graph(seed in 0..1_000_000_u64, first in 0..9_usize, second in 0..9_usize) {
        let mut project = default_level("graph", seed);
        let old_rooms = project.level().plan.rooms.clone();
        let pins = vec![old_rooms[first], old_rooms[second]];
        project.step_level(LevelEdit::SetPins(pins.clone()));
        let is_pinned = |cell| pins.iter().any(|pin| pin.contains(cell));
        let before = symbols_in(&project, is_pinned);
        let target = Target::Level(project.level().id);

        let rerolled = Recipe { seed: seed + 1, ..recipe_of(&project) };
        generate_into(&mut project, &rerolled, target).unwrap();
        assert_follows_its_graph(&project);
        prop_assert_eq!(&symbols_in(&project, is_pinned), &before);
        prop_assert!(project.level().plan.rooms.iter().filter(|room| !old_rooms.contains(room)).count() >= 3);

        let mut graph = RoomGraph::clone(rerolled.graph.as_ref().unwrap());
        let guards = graph.room_named("guards").unwrap();
        graph.links.push(GraphLink { rooms: [guards, graph.rooms.len()], lock: None });
        graph.rooms.push(GraphRoom::new("cell"));
        generate_into(&mut project, &rerolled.with_graph(graph), target).unwrap();
        assert_follows_its_graph(&project);
        prop_assert_eq!(symbols_in(&project, is_pinned), before);
    }

    #[test]
    fn a_selection_is_laid_out_anew_and_nothing_outside_it_changes(seed in 0..1_000_000_u64, x in 0..25, y in 0..25) {
        let mut project = default_level("graph", seed);
        let area = Rect::at(Cell::new(x, y), Size::square(36)).intersection(project.level().size.rect());
        let before = symbols_in(&project, |cell| !area.contains(cell));
        let target = Target::Selection(project.level().id, area);
        let rerolled = Recipe { seed: seed + 1, ..recipe_of(&project) };
        generate_into(&mut project, &rerolled, target).unwrap();
        assert_follows_its_graph(&project);
        prop_assert_eq!(symbols_in(&project, |cell| !area.contains(cell)), before);
    }
}

#[test]
fn a_pinned_room_keeps_its_place_under_a_new_name() {
    let mut project = default_level("graph", 1);
    let pin = project.level().plan.rooms[1];
    project.step_level(LevelEdit::SetPins(vec![pin]));
    let mut graph = RoomGraph::clone(recipe_of(&project).graph.as_ref().unwrap());
    graph.rooms[1].name = "great hall".into();
    project.step_level(LevelEdit::SetGraph(graph.into()));
    let rerolled = Recipe { seed: 2, ..recipe_of(&project) };
    let target = Target::Level(project.level().id);
    generate_into(&mut project, &rerolled, target).unwrap();
    assert_follows_its_graph(&project);
    assert_eq!(project.level().plan.rooms[project.level().plan.room_named("great hall").unwrap()], pin);
}

/// `WARREN_SEEDS` sets how many seeds each graph gets.
#[test]
#[ignore = "needs WARREN_CORPUS"]
fn every_dungeon_of_the_corpus_is_laid_out_exactly_with_few_hallways() {
    let seeds = std::env::var("WARREN_SEEDS").map_or(10, |seeds| seeds.parse().unwrap());
    let folder = PathBuf::from(std::env::var_os("WARREN_CORPUS").unwrap()).join("vglc/graphs");
    let files: BTreeSet<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    for file in files {
        let graph = dot::read_graph(&file).unwrap().graph;
        let stairs = usize::from(file.ends_with("LoZ2_9.dot"));
        let shares = (1..=seeds).into_par_iter().map(|seed| {
            let generated = level_of(&graph, seed, &[]);
            let lacking = links_without_hallways(&graph, &generated.plan, &generated.terrain);
            assert_eq!(lacking.map(|links| links.len()), Ok(stairs), "{} {seed}", file.display());
            hallway_share(&generated.terrain)
        });
        let most = shares.reduce(|| 0.0, f64::max);
        println!("{}: hallways are at most {most:.3} of the ground", file.display());
        assert!(most <= 1.0 / 3.0);
    }
}
