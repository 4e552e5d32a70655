//! Tests of the generator `platforms`.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{default_level, generate_into, preset, recipe};
use crate::dungeon::kinds;
use crate::error::Result;
use crate::field::Field;
use crate::formats::{self, Target, native};
use crate::generate::{generate, generate_floors};
use crate::grid::{Cell, Extent, Lattice, Rect, Size};
use crate::hash;
use crate::id::KindId;
use crate::motion::{Course, Ending, Verdict};
use crate::project::{
    Collision, Content, Edit, Entity, EntityKind, HALLWAY, LevelEdit, Recipe, Spawn, SpawnTable, component,
    tags,
};
use crate::rules::Look;
use crate::testing::{TestProject, look, paint};
use crate::tileset::Surface;

const PLATFORMS: &str = "platforms";
/// A level that is quick to search, and still has space for a key and a few stretches.
const SHORT: (&str, i32) = ("width", 90);

type PlayerFields = &'static [(&'static str, f64)];

/// A look's terrains alone, so that it is quick to tile.
fn bare(name: &str) -> Look {
    let mut bare = look(name);
    bare.rules.lists.clear();
    bare
}

fn blank_project(look_name: &str) -> TestProject {
    crate::testing::project("..", &bare(look_name))
}

fn run(project: &mut TestProject, seed: u64, settings: &[(&str, i32)]) -> Result<Vec<String>> {
    let target = Target::Level(project.level().id);
    generate_into(project, &recipe(PLATFORMS, seed, settings), target)
}

fn side_view(seed: u64, settings: &[(&str, i32)]) -> TestProject {
    let mut project = blank_project("cliffs");
    assert_eq!(run(&mut project, seed, settings).unwrap(), [""; 0]);
    project
}

fn set_player(project: &mut TestProject, fields: PlayerFields, size: Extent) {
    let mut player = EntityKind { size, ..project.project().kind(kinds::PLAYER).unwrap().clone() };
    for &(name, value) in fields {
        player.fields.set_default(name, Field::Float(value));
    }
    project.step(&Edit::PutKind(Box::new(player)));
}

fn of_kind(project: &TestProject, kind: KindId) -> Vec<Entity> {
    project.level().entities().filter(|entity| entity.kind == kind).cloned().collect()
}

/// The course of the level as the project holds it, with only some of its entities.
fn course_with(project: &TestProject, is_wanted: impl Fn(&Entity) -> bool) -> Course {
    let collision = Collision::of(project.project(), project.level());
    let surface_at = |cell| collision.is_ground(cell).then(|| collision.surface(cell));
    let entities: Vec<_> = project.level().entities().filter(|entity| is_wanted(entity)).cloned().collect();
    let player = native::catalogue_of(project.project()).unwrap().player;
    Course::of_layout(project.level().size, surface_at, &entities, &project.project().kinds, player).unwrap()
}

fn assert_can_be_won(project: &TestProject, case: &str) {
    assert!(project.level().is_side_view(), "{case}");
    let verdict = course_with(project, |_| true).find_exit();
    let is_won = matches!(verdict, Verdict::Reached(way) if way.ending == Some(Ending::Exit(0)));
    assert!(is_won, "{case}\n{}", picture(project, project.level().size.rect()));
}

/// The terrain codes of an area, and the entities in it.
fn picture(project: &TestProject, area: Rect) -> String {
    let ground = project.level().ground();
    let row = |y| (area.min.x..area.max.x).map(|x| ground.get(Cell::new(x, y)).to_string()).collect();
    let mut lines: Vec<String> = (area.min.y..area.max.y).map(row).collect();
    for entity in project.level().entities().filter(|entity| area.contains(entity.cell())) {
        let Cell { x, y } = entity.cell();
        lines.push(format!("{} {} {x} {y}", project.project().kind_name(entity.kind), entity.lock()));
    }
    lines.join("\n")
}

fn surfaces_in(project: &TestProject) -> BTreeSet<&'static str> {
    let collision = Collision::of(project.project(), project.level());
    project.level().size.rect().cells().map(|cell| collision.surface(cell).word()).collect()
}

/// `WARREN_SEEDS=2000` runs more.
#[test]
fn every_side_view_can_be_won_and_together_they_have_every_surface() {
    let seeds = std::env::var("WARREN_SEEDS").map_or(12, |seeds| seeds.parse().unwrap());
    let surfaces = (1..=seeds).into_par_iter().flat_map(|seed| {
        let project = side_view(seed, &[]);
        assert_can_be_won(&project, &format!("seed {seed}"));
        assert_eq!(of_kind(&project, kinds::KEY).len(), 1);
        assert_eq!(of_kind(&project, kinds::MONSTER), []);
        surfaces_in(&project)
    });
    assert_eq!(surfaces.collect::<BTreeSet<_>>().len(), Surface::WORDS.len());
}

/// A released version's output never changes: a change here needs a new algorithm version.
#[test]
fn a_seed_gives_the_same_side_view_in_every_release() {
    let picture_of = |seed: u64| {
        let dial = 25 * seed as i32;
        let project = side_view(seed, &[("difficulty", dial), ("relief", 100 - dial), ("monsters", 20)]);
        picture(&project, project.level().size.rect())
    };
    let pictures: String = (0..4).into_par_iter().map(picture_of).collect();
    assert_eq!(format!("{:016x}", hash::text(&pictures)), "a2f7332080fb248e");
}

#[test]
fn weak_strong_and_large_players_each_get_levels_that_they_can_win() {
    let players: [(PlayerFields, [f64; 2]); 8] = [
        (&[("jump", 0.0)], [1.0, 1.0]),
        (&[("jump", 1.4), ("speed", 3.0)], [1.0, 1.0]),
        (&[("jump", 3.0), ("speed", 1.0)], [1.0, 1.0]),
        (&[("jump", 4.5), ("speed", 10.0)], [1.0, 1.0]),
        (&[("jump", 9.0), ("speed", 16.0)], [1.0, 1.0]),
        (&[("jump_time", 0.2), ("run_up", 0.5)], [1.0, 1.0]),
        (&[], [1.5, 2.0]),
        (&[], [4.0, 3.0]),
    ];
    players.into_par_iter().for_each(|(fields, size)| {
        let mut project = blank_project("cliffs");
        set_player(&mut project, fields, size.into());
        for seed in 1..=2 {
            let case = format!("{fields:?} {size:?}, seed {seed}");
            let warnings = run(&mut project, seed, &[SHORT, ("difficulty", 100)]);
            assert_eq!(warnings.map_err(|error| error.to_string()), Ok(Vec::new()), "{case}");
            assert_can_be_won(&project, &case);
        }
    });
}

#[test]
fn a_strong_players_level_is_too_hard_for_a_weak_one() {
    let mut project = blank_project("cliffs");
    set_player(&mut project, &[("jump", 5.0), ("speed", 12.0)], Extent::new(1.0, 1.0));
    run(&mut project, 1, &[SHORT, ("difficulty", 100), ("keys", 0), ("treasure", 0)]).unwrap();
    set_player(&mut project, &[("jump", 1.4), ("speed", 3.0)], Extent::new(1.0, 1.0));
    assert!(matches!(course_with(&project, |_| true).find_exit(), Verdict::Unreachable { .. }));
}

#[test]
fn a_start_that_walks_is_the_player() {
    let mut project = blank_project("cliffs");
    let mut hero = EntityKind::new("hero");
    hero.components = vec![component::START.into(), component::WALKER.into()];
    hero.fields.set_default("speed", Field::Float(0.0));
    project.step(&Edit::PutKind(Box::new(hero)));
    let refusal = run(&mut project, 1, &[]).unwrap_err().to_string();
    assert!(refusal.contains("too slow"), "{refusal}");
}

#[test]
fn no_jump_leads_round_a_door() {
    let mut project = blank_project("cliffs");
    set_player(&mut project, &[("jump", 30.0), ("speed", 2.0)], Extent::new(1.0, 1.0));
    run(&mut project, 1, &[("width", 40), ("height", 14), ("keys", 2)]).unwrap();
    assert_can_be_won(&project, "with both keys");
    for lock in ["a", "b"] {
        let course = course_with(&project, |entity| entity.kind != kinds::KEY || entity.lock() != lock);
        assert!(matches!(course.find_exit(), Verdict::Unreachable { .. }), "without {lock}");
    }
}

#[test]
fn at_difficulty_0_nothing_kills() {
    for seed in 1..=3 {
        let project = side_view(seed, &[SHORT, ("difficulty", 0)]);
        assert!(!surfaces_in(&project).contains(Surface::Deadly.word()));
        let Size { width, height } = project.level().size;
        let ground = project.level().ground();
        assert!((0..width).all(|x| ground.get(Cell::new(x, height - 1)) == 0));
    }
}

#[test]
fn a_size_that_is_too_small_is_refused_with_the_least_that_will_do() {
    let mut project = blank_project("cliffs");
    let mut refusal = |settings: &[_]| run(&mut project, 1, settings).unwrap_err().to_string();
    assert!(refusal(&[("width", 37), ("keys", 2)]).starts_with("setting `width` must be at least 38"));
    assert!(refusal(&[("height", 8)]).starts_with("setting `height` must be at least 9"));
    for (width, height, keys) in [(38, 9, 2), (14, 9, 0), (90, 9, 1), (14, 200, 0), (110, 12, 8)] {
        let project = side_view(1, &[("width", width), ("height", height), ("keys", keys)]);
        assert_eq!(project.level().size, Size::new(width, height));
        assert_eq!(of_kind(&project, kinds::KEY).len(), keys as usize);
        assert_can_be_won(&project, &format!("{width}×{height}"));
    }
}

#[test]
fn a_project_with_no_surfaces_gets_a_level_that_does_without() {
    let mut project = blank_project("keep");
    let warnings = run(&mut project, 1, &[SHORT]).unwrap();
    assert!(warnings[0].contains("one_way, ladder, slope_right, slope_left, deadly"), "{warnings:?}");
    assert_eq!(surfaces_in(&project), ["plain"].into());
    assert_can_be_won(&project, "keep");
}

#[test]
fn a_finished_side_view_is_not_put_in_a_look_that_would_break_it() {
    let preset = preset(PLATFORMS);
    let floors = [generate(&recipe(PLATFORMS, 1, &[SHORT]), &preset.catalogue().unwrap()).unwrap()];
    let refusal = |look: Look| formats::project_from_preset(&floors, &look, &preset).unwrap_err().to_string();
    assert!(refusal(bare("keep")).contains("which the rule set \"keep\" lacks"));
    assert!(refusal(Look { lattice: Lattice::Isometric, ..bare("cliffs") }).contains("orthogonal"));
}

#[test]
fn a_reroll_keeps_each_stretch_that_has_a_pin_or_hand_work() {
    (1..=4).into_par_iter().for_each(|seed| {
        let mut project = side_view(seed, &[("width", 120)]);
        let stretches = project.level().plan.rooms.clone();
        let pinned = stretches[1 + seed as usize % 2];
        let painted = stretches[stretches.len() - 2];
        project.step_level(LevelEdit::SetPins(vec![Rect::of(pinned.centre())]));
        project.step_level(paint([Cell::new(painted.min.x, 0)], HALLWAY));
        let pictures = |project: &TestProject| [pinned, painted].map(|area| picture(project, area));
        let before = pictures(&project);
        let whole = picture(&project, project.level().size.rect());

        run(&mut project, seed + 100, &[("width", 120)]).unwrap();
        assert_eq!(pictures(&project), before, "seed {seed}");
        assert_ne!(picture(&project, project.level().size.rect()), whole);
        assert_eq!(of_kind(&project, kinds::KEY).len(), 1, "seed {seed}");
        assert_can_be_won(&project, &format!("seed {seed}"));
    });
}

#[test]
fn a_selection_is_made_anew_between_the_stretches_beside_it() {
    let mut project = side_view(1, &[SHORT, ("keys", 0)]);
    let stretches = project.level().plan.rooms.clone();
    let selection = stretches[1].union(stretches[2]);
    let parts = [stretches[0], selection, stretches[3].union(stretches[stretches.len() - 1])];
    let before = parts.map(|area| picture(&project, area));
    let id = project.level().id;
    let another = recipe(PLATFORMS, 2, &[("keys", 0)]);
    generate_into(&mut project, &another, Target::Selection(id, selection)).unwrap();
    let are_alike = [0, 1, 2].map(|part| picture(&project, parts[part]) == before[part]);
    assert_eq!(are_alike, [true, false, true]);
    assert_can_be_won(&project, "after the selection");

    let sliver = Target::Selection(id, Rect::of(Cell::new(3, 3)));
    let refusal = generate_into(&mut project, &another, sliver).unwrap_err().to_string();
    assert!(refusal.contains("a whole stretch"), "{refusal}");
}

#[test]
fn hand_work_that_blocks_the_way_stays_and_is_warned_of() {
    let settings = [("width", 30), ("height", 10), ("keys", 0)];
    let mut project = side_view(1, &settings);
    project.step_level(paint((0..10).map(|y| Cell::new(5, y)), 0));
    let warnings = run(&mut project, 2, &settings).unwrap();
    assert_eq!(warnings, ["with its pins and hand work, the player cannot reach the exit"]);
    assert_eq!(project.level().ground().get(Cell::new(5, 0)), 0);
}

#[test]
fn a_dungeon_becomes_a_side_view_and_back_but_not_round_its_pins() {
    let mut project = default_level("rooms", 1);
    let id = project.level().id;
    let room = project.level().plan.rooms[0];
    let short = recipe(PLATFORMS, 1, &[SHORT]);
    let refusal = generate_into(&mut project, &short, Target::Selection(id, room)).unwrap_err().to_string();
    assert!(refusal.contains("only in a level that it made"), "{refusal}");
    project.step_level(LevelEdit::SetPins(vec![room]));
    assert!(run(&mut project, 1, &[SHORT]).unwrap_err().to_string().contains("unpin"));

    project.step_level(LevelEdit::SetPins(Vec::new()));
    run(&mut project, 1, &[SHORT]).unwrap();
    assert!(project.level().side_view);
    let dungeon = recipe("rooms", 1, &[]);
    generate_into(&mut project, &dungeon, Target::NewLevelLike(id)).unwrap();
    generate_into(&mut project, &dungeon, Target::Level(id)).unwrap();
    assert!(project.project().levels.iter().all(|level| !level.side_view));
}

#[test]
fn floors_are_linked_and_have_locks_of_their_own() {
    let preset = preset(PLATFORMS);
    let recipe = recipe(PLATFORMS, 1, &[("width", 40), ("floors", 2)]);
    let dungeon = generate_floors(&recipe, &preset.catalogue().unwrap()).unwrap();
    let project = formats::project_from_preset(&dungeon.floors, &bare("cliffs"), &preset).unwrap();
    let second = TestProject::new(project, 1);
    assert!(second.level().side_view);
    assert_eq!(of_kind(&second, kinds::KEY)[0].lock(), "a2");
    assert!(second.project().leads_back(second.level(), &of_kind(&second, kinds::STAIRS)[0]));
}

#[test]
fn spawn_tables_stand_their_entities_on_the_ground_in_place_of_the_demos() {
    let mut project = blank_project("cliffs");
    let table = |kind: &str, tag: &str| SpawnTable {
        entries: vec![Spawn::of(kind)],
        tags: vec![tag.into()],
        ..SpawnTable::default()
    };
    let spawns = Some(vec![table("gem", tags::TREASURE), table("bat", tags::ROOM)]);
    let content = Content { spawns, ..Content::default() };
    let recipe =
        Recipe { content, ..recipe(PLATFORMS, 1, &[("width", 120), ("keys", 0), ("treasure", 100)]) };
    let target = Target::Level(project.level().id);
    generate_into(&mut project, &recipe, target).unwrap();
    assert_eq!(of_kind(&project, kinds::TREASURE), []);
    let ground = project.level().ground();
    for name in ["gem", "bat"] {
        let spawned = of_kind(&project, KindId::from_name(name));
        assert_ne!(spawned, [], "{name}");
        for cell in spawned.iter().map(Entity::cell) {
            assert_ne!(ground.get(cell), 0);
            assert_eq!(ground.get(cell + Cell::new(0, 1)), 0);
        }
    }
}
