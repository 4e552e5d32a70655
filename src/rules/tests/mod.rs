mod behaviour;
mod random;
mod reference;
mod workbench;

use proptest::prelude::*;

use self::random::Random;
use self::reference::{interpret, of_engine};
use super::Tiler;
use crate::assets;
use crate::testing::{EXAMPLE, classic, document, look, seeded};

#[test]
fn classic_gives_the_worked_example() {
    let plain = |name: String| name.split("_v").next().unwrap().to_owned();
    let line = |(layer, cell, name): (String, crate::grid::Cell, String)| {
        format!("{layer}\t{}\t{}\t{}", cell.x, cell.y, plain(name))
    };
    let mut found: Vec<_> = classic(EXAMPLE).names().into_iter().map(line).collect();
    let mut expected: Vec<_> =
        include_str!("../../../tests/fixtures/classic/expected.tsv").lines().skip(1).collect();
    found.sort();
    expected.sort_unstable();
    assert_eq!(found, expected);
}

#[test]
fn the_built_in_looks_tile_as_the_interpreter_does() {
    for (name, _) in assets::RULE_SETS {
        let document = document(EXAMPLE, &look(name));
        let input = document.level().rule_input(&document.project().rules);
        assert_eq!(of_engine(document.tiler(), &input), interpret(&input), "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn a_full_run_equals_the_interpreter(seed: u64) {
        let input = Random::new(seed).input();
        input.rules.validate().unwrap();
        prop_assert!(of_engine(&Tiler::new(input.clone()).unwrap(), &input) == interpret(&input));
    }

    #[test]
    fn updates_equal_the_interpreter(seed: u64) {
        let mut random = Random::new(!seed);
        let mut input = random.input();
        let mut tiler = Tiler::new(input.clone()).unwrap();
        for edits in [1, 1, 3, 1, 1, 8] {
            (0..edits).for_each(|_| random.edit(&mut input));
            tiler.update(input.clone()).unwrap();
        }
        prop_assert!(of_engine(&tiler, &input) == interpret(&input));
    }
}
