//! Tests of levels that are generated from nothing.

use std::collections::BTreeSet;

use proptest::prelude::*;
use rayon::prelude::*;

use super::judge::{Cells, Verdict, judge, judge_as};
use super::{GENERATOR_NAMES, catalogue, default_level, project_of, reachability_of, recipe, text_of};
use crate::dungeon::kinds;
use crate::generate::algorithms::GENERATORS;
use crate::generate::triangulation::triangulate;
use crate::generate::{Catalogue, Job, Progress, SettingSpec, generate, generate_floors};
use crate::grid::Cell;
use crate::project::Generated;
use crate::rules::TerrainCode;
use crate::testing::seeded;
use crate::{assets, hash};

/// `WARREN_SEEDS=50000` runs the whole guarantee.
#[test]
fn every_level_of_every_preset_can_be_finished_on_every_grid() {
    let seeds = std::env::var("WARREN_SEEDS").map_or(250, |seeds| seeds.parse().unwrap());
    let catalogue = catalogue();
    // This judge walks from above. Side views have tests of their own.
    for &(name, _) in assets::GENERATORS.iter().filter(|(name, _)| !recipe(name, 1, &[]).is_side_view()) {
        (1..=seeds).into_par_iter().for_each(|seed| assert_can_be_finished(name, seed, &catalogue));
        println!("{name}: {seeds} seeds, all sound");
    }
}

fn assert_can_be_finished(name: &str, seed: u64, catalogue: &Catalogue) {
    let generated = generate(&recipe(name, seed, &[]), catalogue)
        .unwrap_or_else(|error| panic!("{name} {seed}: {error}"));
    let text = text_of(&project_of(&generated));
    let [Verdict { keys_needed, shortcuts }, on_hexagons] = [Cells::Squares, Cells::Hexagons].map(|cells| {
        judge_as(&text, cells).unwrap_or_else(|fault| panic!("{name} {seed} on {cells:?}: {fault}\n{text}"))
    });
    if name == "keys" {
        assert_eq!([keys_needed, on_hexagons.keys_needed], [3, 3], "seed {seed}\n{text}");
        assert!(shortcuts > 0, "seed {seed} has no shortcut\n{text}");
        assert!(generated.plan.loops() > shortcuts, "seed {seed} has no loop\n{text}");
        assert!(generated.plan.dead_ends() > 1, "seed {seed} has no side room\n{text}");
        assert!(text.contains('$'), "seed {seed} has no treasure\n{text}");
    }
}

/// A released version's output never changes: a change here needs a new algorithm version.
#[test]
fn a_seed_gives_the_same_level_in_every_release_on_any_thread_count() {
    const GOLDEN: [&str; 4] =
        ["rooms bb2df0f618b9ee20", "bsp 2ec46009c54e366b", "caves 04a2746f9f515a06", "keys e083775527028d32"];
    let catalogue = catalogue();
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(|| GENERATOR_NAMES.map(|name| fingerprint(name, &catalogue))), GOLDEN);
    }
}

/// The same promise, for the presets that follow a graph or an example, or have floors or spawn tables.
#[test]
fn a_seed_of_a_directed_preset_gives_the_same_levels_in_every_release() {
    const GOLDEN: [&str; 4] = [
        "graph b3a4df781a743b6f",
        "example b6d29e54574f80c8",
        "floors abeb9560b3e232b9",
        "lair a155fb3849a8b3d6",
    ];
    let fingerprint = |name: &str| {
        let dungeons = (0..6).map(|seed| generate_floors(&recipe(name, seed, &[]), &catalogue()).unwrap());
        let floors = dungeons.flat_map(|dungeon| dungeon.floors);
        let without_stairs = floors.map(|mut floor| {
            floor.entities.retain(|entity| entity.kind != kinds::STAIRS);
            text_of(&project_of(&floor))
        });
        format!("{name} {:016x}", hash::text(&without_stairs.collect::<String>()))
    };
    assert_eq!(["graph", "example", "floors", "lair"].map(fingerprint), GOLDEN);
}

/// A hash of twelve levels of growing size.
fn fingerprint(name: &str, catalogue: &Catalogue) -> String {
    let level_text = |seed: u64| {
        let recipe = recipe(name, seed, &[("rooms", 5 + 3 * seed as i32)]);
        text_of(&project_of(&generate(&recipe, catalogue).unwrap()))
    };
    let all_levels: String = (0..12).into_par_iter().map(level_text).collect();
    format!("{name} {:016x}", hash::text(&all_levels))
}

#[test]
fn rooms_in_a_line_are_linked() {
    let links = triangulate(&[Cell::new(0, 5), Cell::new(10, 5), Cell::new(20, 5)]);
    assert!(links.contains(&[0, 1]));
    assert!(links.contains(&[1, 2]));
}

#[test]
fn tiny_and_cramped_levels_are_made() {
    let catalogue = catalogue();
    for name in ["rooms", "bsp", "caves"] {
        for (rooms, height) in [(1, 0), (2, 0), (3, 13)] {
            let generated =
                generate(&recipe(name, 1, &[("rooms", rooms), ("height", height)]), &catalogue).unwrap();
            assert_eq!(generated.plan.rooms.len(), rooms as usize);
            judge(&text_of(&project_of(&generated))).unwrap();
        }
    }
    for seed in 0..20 {
        generate(&recipe("rooms", seed, &[("width", 40), ("height", 40)]), &catalogue).unwrap();
    }
}

#[test]
fn an_impossible_level_is_refused_with_the_name_of_a_setting() {
    let catalogue = catalogue();
    let refusal =
        |name, settings: &[_]| generate(&recipe(name, 1, settings), &catalogue).unwrap_err().to_string();
    for name in ["rooms", "bsp", "caves"] {
        assert!(refusal(name, &[("rooms", 0)]).contains("`rooms`"));
    }
    assert!(refusal("keys", &[("rooms", 2)]).contains("`rooms`"));
    assert!(refusal("rooms", &[("room_min", 40), ("room_max", 50), ("width", 30)]).contains("`width`"));
    assert!(refusal("bsp", &[("room_min", 15)]).contains("`room_min`"));
}

#[test]
fn monsters_grow_denser_away_from_the_start() {
    #[derive(Debug, Default)]
    struct Tally {
        cells: usize,
        monsters: usize,
    }
    let mut near = Tally::default();
    let mut far = Tally::default();
    for seed in 0..60 {
        let project = default_level("bsp", seed);
        let reachability = reachability_of(&project);
        let cells = reachability.size().rect().cells();
        let distances: Vec<_> = cells.filter_map(|cell| reachability.distance(cell)).collect();
        let halfway = distances.iter().max().unwrap() / 2;
        for distance in distances {
            let half = if distance > halfway { &mut far } else { &mut near };
            half.cells += 1;
        }
        for monster in project.level().entities().filter(|entity| entity.kind == kinds::MONSTER) {
            let distance = reachability.distance(monster.cell()).unwrap();
            let half = if distance > halfway { &mut far } else { &mut near };
            half.monsters += 1;
        }
    }
    let is_twice_as_dense = far.monsters * near.cells > 2 * near.monsters * far.cells;
    assert!(is_twice_as_dense, "near: {near:?}, far: {far:?}");
}

#[test]
fn the_designers_template_is_always_placed_and_turned_every_way() {
    let mut catalogue = catalogue();
    let vault = catalogue.builtin_templates.iter().find(|template| template.name == "vault").unwrap().clone();
    let turned: Vec<_> = vault.orientations().into_iter().map(|flips| vault.turned(flips).ground).collect();
    catalogue.own_templates = vec![vault];
    for name in ["rooms", "keys"] {
        let mut orientations = BTreeSet::new();
        for seed in 0..40 {
            let generated = generate(&recipe(name, seed, &[]), &catalogue).unwrap();
            orientations.insert(first_ground_found(&generated, &turned).unwrap());
        }
        assert_eq!(orientations.len(), 4, "{name}");
    }
}

/// The index of the first of `grounds` that one of the level's rooms has.
fn first_ground_found(generated: &Generated, grounds: &[Vec<TerrainCode>]) -> Option<usize> {
    generated.plan.rooms.iter().find_map(|room| {
        let ground: Vec<_> = room.cells().map(|cell| generated.terrain.get(cell)).collect();
        grounds.iter().position(|known| *known == ground)
    })
}

#[test]
fn a_cancelled_run_stops() {
    let progress = Progress::default();
    progress.cancel();
    for generator in GENERATORS {
        let recipe = recipe(generator.name, 1, &[]);
        let job = Job { recipe: &recipe, catalogue: &catalogue(), base: None, progress: &progress };
        assert_eq!(job.run().err().unwrap().to_string(), "generating was cancelled");
    }
}

/// A dial from 0 to 100 sets a value in its slider's range, mostly a low one. A higher dial leaves the default.
fn settings_from_dials(specs: &[SettingSpec], dials: &[i32]) -> Vec<(&'static str, i32)> {
    let mut settings = Vec::new();
    for (spec, &dial) in specs.iter().zip(dials) {
        if dial <= 100 {
            settings.push((spec.key, spec.min + (spec.usual_max - spec.min) * dial * dial / 10_000));
        }
    }
    settings
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_settings_give_a_sound_level_or_name_a_setting(
        generator in 0..4_usize, seed: u64, dials in prop::collection::vec(0..=130, 14),
    ) {
        let generator = &GENERATORS[generator];
        let settings = settings_from_dials(generator.settings, &dials);
        match generate(&recipe(generator.name, seed, &settings), &catalogue()) {
            Ok(generated) => {
                let fault = judge(&text_of(&project_of(&generated))).err();
                prop_assert!(fault.is_none(), "{fault:?} with {settings:?}");
            }
            Err(refusal) => {
                let refusal = refusal.to_string();
                prop_assert!(refusal.starts_with("setting `"), "{refusal} with {settings:?}");
                let fixes_a_side = |&(key, value): &(&str, i32)| ["width", "height"].contains(&key) && value > 0;
                let is_cramped = settings.iter().any(fixes_a_side);
                prop_assert!(is_cramped || !refusal.contains("do not fit"), "{refusal} with {settings:?}");
            }
        }
    }
}
