//! The engine, held to the worked example and to the plain interpreter.

use proptest::prelude::*;
use proptest::sample::select;

use super::interpreter::{interpret, layers_of};
use super::random::Random;
use crate::assets;
use crate::rules::{Input, Tiler};
use crate::testing::{EXAMPLE, classic, look, other_grids, project, seeded};

#[test]
fn classic_gives_the_worked_example() {
    let mut found = Vec::new();
    for (layer, cell, name) in classic(EXAMPLE).names() {
        let without_variant = name.split("_v").next().unwrap();
        found.push(format!("{layer}\t{}\t{}\t{without_variant}", cell.x, cell.y));
    }
    found.sort();
    let table = include_str!("../../../tests/fixtures/classic/expected.tsv");
    let mut expected: Vec<_> = table.lines().skip(1).collect();
    expected.sort_unstable();
    assert_eq!(found, expected);
}

#[test]
fn the_built_in_looks_tile_as_the_interpreter_does() {
    for (name, _) in assets::RULE_SETS {
        let tiled = project(EXAMPLE, &look(name));
        let input = tiled.level().rule_input(&tiled.project().rules);
        assert_eq!(layers_of(tiled.tiler(), &input), interpret(&input), "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn a_full_run_equals_the_interpreter(seed: u64) {
        let input = Random::new(seed).input();
        input.rules.validate().unwrap();
        let tiler = Tiler::new(input.clone()).unwrap();
        prop_assert!(layers_of(&tiler, &input) == interpret(&input));
    }

    #[test]
    fn every_grid_tiles_and_updates_as_the_interpreter_does(seed: u64, lattice in select(other_grids())) {
        let mut random = Random::new(seed);
        let mut input = Input { lattice, ..random.input() };
        let tiler = Tiler::new(input.clone());
        // A diagonal step crosses two staggered rows, so the very largest stamps are past the limit there.
        prop_assume!(!tiler.as_ref().is_err_and(|refusal| refusal.to_string().contains("reach too far")));
        let mut tiler = tiler.unwrap();
        prop_assert!(layers_of(&tiler, &input) == interpret(&input));
        for edits in [1, 1, 3] {
            random.edit(&mut input, edits);
            tiler.update(input.clone()).unwrap();
        }
        prop_assert!(layers_of(&tiler, &input) == interpret(&input));
    }

    #[test]
    fn updates_equal_the_interpreter(seed: u64) {
        let mut random = Random::new(!seed);
        let mut input = random.input();
        let mut tiler = Tiler::new(input.clone()).unwrap();
        for edits in [1, 1, 3, 1, 1, 8] {
            random.edit(&mut input, edits);
            tiler.update(input.clone()).unwrap();
        }
        prop_assert!(layers_of(&tiler, &input) == interpret(&input));
    }
}
