mod judge;
mod steering;

use std::path::Path;

use proptest::prelude::*;
use rayon::prelude::*;

use self::judge::{Verdict, judge};
use super::*;
use crate::assets;
use crate::formats::{self, native, text};
use crate::grid::Cell;
use crate::project::{Document, Problem, kinds, problems};
use crate::testing::{look, seeded};

fn preset(name: &str) -> native::Preset {
    native::load_preset(Path::new(name)).unwrap()
}

fn recipe(name: &str, seed: u64, settings: &[(&str, i32)]) -> Recipe {
    Recipe {
        seed,
        settings: settings.iter().map(|&(key, value)| (key.into(), value)).collect(),
        ..preset(name).recipe
    }
}

fn stock() -> Stock {
    preset("rooms").stock().unwrap()
}

fn document_of(generated: &Generated) -> Document {
    let mut bare = look("classic");
    bare.rules.lists.clear();
    Document::new(formats::new_project(generated, &bare).unwrap(), 0).unwrap()
}

fn text_of(document: &Document) -> String {
    text::write(document, &mut Vec::new())
}

fn problems_of(document: &Document) -> Vec<Problem> {
    problems(document.project(), document.level(), &Survey::of(document.project(), document.level()))
}

/// `WARREN_SEEDS=50000` runs the whole guarantee.
#[test]
fn every_level_of_every_preset_can_be_finished() {
    let (seeds, stock) = (std::env::var("WARREN_SEEDS").map_or(250, |seeds| seeds.parse().unwrap()), stock());
    for &(name, _) in assets::GENERATORS {
        (1..=seeds).into_par_iter().for_each(|seed| {
            let generated = generate(&recipe(name, seed, &[]), &stock)
                .unwrap_or_else(|error| panic!("{name} {seed}: {error}"));
            let text = text_of(&document_of(&generated));
            let Verdict { keys_needed, shortcuts } =
                judge(&text).unwrap_or_else(|fault| panic!("{name} {seed}: {fault}\n{text}"));
            let plan = &generated.plan;
            if name == "keys" {
                let has_all = keys_needed == 3
                    && shortcuts > 0
                    && plan.loops() > shortcuts
                    && plan.dead_ends() > 1
                    && text.contains('$');
                assert!(has_all, "seed {seed} lacks a part of the mission\n{text}");
            }
        });
        println!("{name}: {seeds} seeds, all sound");
    }
}

/// A released version's output never changes: a change here needs a new algorithm version.
#[test]
fn a_seed_gives_the_same_level_in_every_release_on_any_thread_count() {
    const GOLDEN: [&str; 4] =
        ["rooms bb2df0f618b9ee20", "bsp 2ec46009c54e366b", "caves 04a2746f9f515a06", "keys e083775527028d32"];
    let stock = stock();
    let fingerprint = |name| {
        let level = |seed: u64| {
            text_of(&document_of(
                &generate(&recipe(name, seed, &[("rooms", 5 + 3 * seed as i32)]), &stock).unwrap(),
            ))
        };
        format!("{name} {:016x}", crate::hash::text(&(0..12).into_par_iter().map(level).collect::<String>()))
    };
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(|| ["rooms", "bsp", "caves", "keys"].map(fingerprint)), GOLDEN);
    }
}

#[test]
fn rooms_in_a_line_are_linked_and_tiny_or_impossible_levels_are_made_or_named() {
    let line = [0, 1, 2].map(|step| Cell::new(10 * step, 5));
    assert!([[0, 1], [1, 2]].iter().all(|link| graph::triangulate(&line).contains(link)));
    let stock = stock();
    let refusal = |name, settings: &[_]| {
        generate(&recipe(name, 1, settings), &stock).map(|_| ()).unwrap_err().to_string()
    };
    for name in ["rooms", "bsp", "caves"] {
        assert!(refusal(name, &[("rooms", 0)]).contains("`rooms`"));
        for (rooms, height) in [(1, 0), (2, 0), (3, 13)] {
            let generated =
                generate(&recipe(name, 1, &[("rooms", rooms), ("height", height)]), &stock).unwrap();
            assert_eq!(generated.plan.rooms.len(), rooms as usize);
            judge(&text_of(&document_of(&generated))).unwrap();
        }
    }
    (0..20).for_each(|seed| {
        _ = generate(&recipe("rooms", seed, &[("width", 40), ("height", 40)]), &stock).unwrap()
    });
    assert!(refusal("keys", &[("rooms", 2)]).contains("`rooms`"));
    assert!(refusal("rooms", &[("room_min", 40), ("room_max", 50), ("width", 30)]).contains("`width`"));
    assert!(refusal("bsp", &[("room_min", 15)]).contains("`room_min`"));
}

#[test]
fn monsters_grow_denser_away_from_the_start() {
    let (stock, mut counts) = (stock(), [[0; 2]; 2]);
    for seed in 0..60 {
        let document = document_of(&generate(&recipe("bsp", seed, &[]), &stock).unwrap());
        let survey = Survey::of(document.project(), document.level());
        let steps: Vec<_> = survey.size().rect().cells().filter_map(|cell| survey.distance(cell)).collect();
        let middle = steps.iter().max().unwrap() / 2;
        steps.iter().for_each(|&steps| counts[usize::from(steps > middle)][0] += 1);
        let monsters = document.level().entities().filter(|entity| entity.kind == kinds::MONSTER);
        monsters.for_each(|monster| {
            counts[usize::from(survey.distance(monster.cell()).unwrap() > middle)][1] += 1
        });
    }
    assert!(counts[1][1] * counts[0][0] > 2 * counts[0][1] * counts[1][0], "{counts:?}");
}

#[test]
fn the_designers_template_is_always_placed_and_turned_every_way() {
    let mut stock = stock();
    stock.own_templates =
        stock.builtin_templates.iter().filter(|template| template.name == "vault").cloned().collect();
    let vault = &stock.own_templates[0];
    let turned: Vec<_> = vault.orientations().into_iter().map(|flips| vault.turned(flips).ground).collect();
    for name in ["rooms", "keys"] {
        let orientation = |seed| {
            let generated = generate(&recipe(name, seed, &[]), &stock).unwrap();
            let shape = |room: &crate::grid::Rect| {
                room.cells().map(|cell| generated.terrain.get(cell)).collect::<Vec<_>>()
            };
            generated
                .plan
                .rooms
                .iter()
                .find_map(|room| turned.iter().position(|ground| *ground == shape(room)))
                .unwrap()
        };
        assert_eq!((0..40).map(orientation).collect::<std::collections::BTreeSet<_>>().len(), 4, "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_settings_give_a_sound_level_or_name_a_setting(
        generator in 0..4_usize, seed: u64, dials in prop::collection::vec(0..=130, 14),
    ) {
        let generator = &GENERATORS[generator];
        let value = |spec: &SettingSpec, dial: i32| spec.min + (spec.usual_max - spec.min) * dial * dial / 10_000;
        let dial = |(spec, dial): (&SettingSpec, i32)| (dial <= 100).then(|| (spec.key, value(spec, dial)));
        let settings: Vec<_> = generator.settings.iter().zip(dials).filter_map(dial).collect();
        match generate(&recipe(generator.name, seed, &settings), &stock()) {
            Ok(generated) => {
                let fault = judge(&text_of(&document_of(&generated))).err();
                prop_assert!(fault.is_none(), "{fault:?} with {settings:?}");
            }
            Err(refusal) => {
                let refusal = refusal.to_string();
                prop_assert!(refusal.starts_with("setting `"), "{refusal} with {settings:?}");
                let is_cramped = settings.iter().any(|&(key, value)| ["width", "height"].contains(&key) && value > 0);
                prop_assert!(is_cramped || !refusal.contains("do not fit"), "{refusal} with {settings:?}");
            }
        }
    }
}
