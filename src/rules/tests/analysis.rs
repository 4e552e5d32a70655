//! Checks, counts and explanations, held to what the engine really does.

use std::collections::BTreeMap;
use std::sync::Arc;

use proptest::prelude::*;

use super::random::Random;
use crate::assets;
use crate::grid::{Cell, Lattice};
use crate::id::{RuleId, TerrainId};
use crate::rules::*;
use crate::testing::{look, project, seeded};

/// Text terrain with each of the 512 neighbourhoods once. That with the bits `n` has its centre at `(3 * n + 1, 1)`.
fn all_neighbourhoods() -> String {
    let mut rows = [const { String::new() }; 3];
    for neighbourhood in 0..=Rule::ALL_BITS {
        for (at, bit) in Rule::neighbourhood() {
            rows[(at.y + 1) as usize].push(if neighbourhood & bit == 0 { '#' } else { '.' });
        }
    }
    rows.join("\n")
}

fn list_of(rules: Vec<Rule>) -> RuleList {
    RuleList { rules: rules.into_iter().map(Arc::new).collect(), ..RuleList::new("list", Source::main()) }
}

#[test]
fn classic_leaves_only_solid_rock_and_no_built_in_rule_is_dead() {
    let layers = look("classic").rules.check(Lattice::Orthogonal);
    let uncovered: Vec<_> = layers.iter().map(|layer| (layer.name.as_str(), layer.uncovered)).collect();
    assert_eq!(uncovered, [("cliff", 1), ("floor", 0), ("shadow", 128), ("wall", 1)]);
    for (name, _) in assets::RULE_SETS {
        for layer in look(name).rules.check(look(name).lattice) {
            assert_eq!(layer.dead_rules, [], "{name}");
        }
    }
}

/// A rule that asks for one of some terrains on a cell beyond its neighbourhood.
fn wide_rule(terrains: &[&str], chance: f64) -> Rule {
    let values = terrains.iter().map(|name| Value::Terrain(TerrainId::from_name(name))).collect();
    Rule {
        tests: vec![Test { at: Cell::new(3, 0), values, negated: false, source: None }],
        gates: Gates { chance, ..Gates::default() },
        ..Rule::new(RuleId(0), terrains.join("+"))
    }
}

fn dead_among(rules: Vec<Rule>) -> BTreeMap<usize, String> {
    look("classic").rules.check_list(&list_of(rules), Lattice::Orthogonal).dead
}

#[test]
fn a_wide_rule_is_dead_only_where_that_is_proven() {
    let room = wide_rule(&["room"], 1.0);
    let either = wide_rule(&["room", "hallway"], 1.0);
    let either_by_chance = wide_rule(&["room", "hallway"], 0.5);
    let dead = dead_among(vec![either.clone(), room.clone()]);
    assert_eq!(dead[&1], "all its cells are taken first, by \"room+hallway\"");
    assert!(dead_among(vec![room.clone(), either]).is_empty());
    assert!(dead_among(vec![either_by_chance, room]).is_empty());
}

prop_compose! {
    /// The mask is the AND of two numbers, so that it is sparse enough for rules to overlap.
    fn mask_rule()(first in 0..512_u16, second in 0..512_u16, matches in 0..512_u16, rotate: bool) -> Rule {
        let mask = first & second;
        let symmetry = Symmetry { rotate, ..Symmetry::default() };
        Rule { mask, matches: matches & mask, symmetry, ..Rule::new(RuleId(0), "rule") }
    }
}

/// For each neighbourhood, the index of the rule of the first list that the engine fires there.
fn winners(look: &Look) -> Vec<Option<usize>> {
    let tiled = project(&all_neighbourhoods(), look);
    let mut winners = vec![None; 512];
    tiled.tiler().for_each_firing(0, tiled.tiler().area(), |rule, cell| {
        if cell.y == 1 && cell.x % 3 == 1 {
            winners[cell.x as usize / 3] = Some(rule);
        }
    });
    winners
}

fn assert_explained(tiler: &Tiler, layer: &str, cell: Cell) {
    let mark = tiler.layer(layer).unwrap().mark_at(cell);
    let Some(author) = tiler.author(layer, cell) else {
        assert!(!matches!(mark, Mark::Placed { .. }), "a placed tile has no author");
        return;
    };
    let rules = &tiler.rules().lists[author.list].rules;
    let verdicts = tiler.explain(author.list, author.anchor);
    assert!(matches!(verdicts[author.rule], Verdict::Fired(_)));

    let Mark::Placed { slot, .. } = *mark else { panic!("a tile that no rule placed has an author") };
    let outputs = rules[author.rule].outputs.iter().filter(|output| output.layer == layer);
    assert!(outputs.flat_map(|output| &output.variants).any(|variant| variant.slot == Some(slot)));

    if let Some(outranked) = verdicts.iter().position(|verdict| *verdict == Verdict::Outranked) {
        assert!(rules[..=outranked].iter().any(|rule| rule.reserve));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_check_is_exact_for_mask_and_match(rules in prop::collection::vec(mask_rule(), 1..14)) {
        let rule_count = rules.len();
        let mut look = look("classic");
        look.rules.lists = vec![list_of(rules)];
        let check = look.rules.check_list(&look.rules.lists[0], look.lattice);
        let winners = winners(&look);

        let outcomes = check.outcomes.iter().map(|outcome| outcome.rule.map(|(index, _)| index));
        prop_assert_eq!(&outcomes.collect::<Vec<_>>(), &winners);
        let never_winning = (0..rule_count).filter(|&rule| !winners.contains(&Some(rule)));
        prop_assert!(check.dead.into_keys().eq(never_winning));
    }

    #[test]
    fn a_rule_called_dead_never_fires_and_updated_counts_equal_fresh_ones(seed: u64) {
        let mut random = Random::new(seed);
        let mut input = random.input();
        let mut tiler = Tiler::new(input.clone()).unwrap();
        let rules = input.rules.clone();
        for (index, list) in rules.lists.iter().enumerate() {
            let mut firings = FiringCounts::default();
            firings.counts(&tiler, index);
            random.edit(&mut input, 3);
            tiler.update(input.clone()).unwrap();
            let fresh = tiler.count_firings(index, tiler.area());
            prop_assert_eq!(firings.counts(&tiler, index), &fresh);
            prop_assert!(rules.check_list(list, Lattice::Orthogonal).dead.keys().all(|&rule| fresh[rule] == 0));
        }
    }

    #[test]
    fn the_author_of_a_tile_fired_and_places_it_and_every_loser_has_a_reason(seed: u64) {
        let input = Random::new(seed).input();
        let tiler = Tiler::new(input.clone()).unwrap();
        for target in &input.targets {
            for cell in input.size.rect().cells().step_by(17) {
                assert_explained(&tiler, &target.name, cell);
            }
        }
    }
}
