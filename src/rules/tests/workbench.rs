//! Explanations, counts and checks, held to what the engine really does.

use std::sync::Arc;

use proptest::prelude::*;

use super::random::Random;
use crate::assets;
use crate::grid::Cell;
use crate::id::Id;
use crate::rules::*;
use crate::testing::{document, look, seeded};

/// Each of the 512 neighbourhoods once, with its centre at `(3 * bits + 1, 1)`.
pub fn all_neighbourhoods() -> String {
    let row = |y: u16| {
        (0..512 * 3)
            .map(|x: u16| if (x / 3) & (256 >> (y * 3 + x % 3)) != 0 { '.' } else { '#' })
            .collect::<String>()
    };
    [0, 1, 2].map(row).join("\n")
}

#[test]
fn classic_leaves_only_solid_rock_and_no_built_in_rule_is_dead() {
    let uncovered: Vec<_> =
        look("classic").rules.check().into_iter().map(|layer| (layer.name, layer.uncovered)).collect();
    assert_eq!(
        uncovered,
        [("cliff", 1), ("floor", 0), ("shadow", 128), ("wall", 1)]
            .map(|(name, count)| (name.to_owned(), count))
    );
    for (name, _) in assets::RULE_SETS {
        assert_eq!(
            look(name).rules.check().into_iter().flat_map(|layer| layer.dead_rules).collect::<Vec<_>>(),
            []
        );
    }
}

#[test]
fn a_wide_rule_is_dead_only_where_that_is_proven() {
    let far = |names: &[&str]| Test {
        at: Cell::new(3, 0),
        values: names.iter().map(|&name| Value::Named(name.into())).collect(),
        negated: false,
        source: None,
    };
    let rule = |names: &[&str], chance| {
        Arc::new(Rule {
            tests: vec![far(names)],
            gates: Gates { chance, ..Gates::default() },
            ..Rule::new(Id(0), names.join("+"))
        })
    };
    let dead = |rules: Vec<Arc<Rule>>| {
        look("classic").rules.check_list(&RuleList { rules, ..RuleList::new("list", Source::main()) }).dead
    };
    assert_eq!(
        dead(vec![rule(&["room", "hallway"], 1.0), rule(&["room"], 1.0)])[&1],
        "all its cells are taken first, by \"room+hallway\""
    );
    assert!(dead(vec![rule(&["room"], 1.0), rule(&["room", "hallway"], 1.0)]).is_empty());
    assert!(dead(vec![rule(&["room", "hallway"], 0.5), rule(&["room"], 1.0)]).is_empty());
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_check_is_exact_for_mask_and_match(patterns in prop::collection::vec((0..512_u16, 0..512_u16, 0..512_u16, any::<bool>()), 1..14)) {
        let rule = |&(a, b, matches, rotate): &(u16, u16, u16, bool)| {
            Arc::new(Rule { mask: a & b, matches: matches & a & b, symmetry: Symmetry { rotate, ..Symmetry::default() }, ..Rule::new(Id(0), "rule") })
        };
        let mut look = look("classic");
        look.rules.lists = vec![RuleList { rules: patterns.iter().map(rule).collect(), ..RuleList::new("list", Source::main()) }];
        let (check, document) = (look.rules.check_list(&look.rules.lists[0]), document(&all_neighbourhoods(), &look));
        let mut winners = vec![None; 512];
        document.tiler().for_each_firing(0, document.tiler().area(), |rule, cell| {
            if cell.y == 1 && cell.x % 3 == 1 {
                winners[cell.x as usize / 3] = Some(rule);
            }
        });
        prop_assert_eq!(&check.outcomes.iter().map(|outcome| outcome.rule.map(|rule| rule.0)).collect::<Vec<_>>(), &winners);
        prop_assert!(check.dead.into_keys().eq((0..patterns.len()).filter(|&rule| !winners.contains(&Some(rule)))));
    }

    #[test]
    fn a_rule_called_dead_never_fires_and_kept_counts_equal_fresh_ones(seed: u64) {
        let mut random = Random::new(seed);
        let mut input = random.input();
        let mut tiler = Tiler::new(input.clone()).unwrap();
        for (index, list) in input.rules.clone().lists.iter().enumerate() {
            let mut census = Census::default();
            census.counts(&tiler, index);
            (0..3).for_each(|_| random.edit(&mut input));
            tiler.update(input.clone()).unwrap();
            let counts = tiler.count_firings(index, tiler.area());
            prop_assert_eq!(census.counts(&tiler, index), &counts);
            prop_assert!(input.rules.check_list(list).dead.keys().all(|&rule| counts[rule] == 0));
        }
    }

    #[test]
    fn the_author_of_a_tile_fired_and_places_it_and_every_loser_has_a_reason(seed: u64) {
        let input = Random::new(seed).input();
        let tiler = Tiler::new(input.clone()).unwrap();
        for (target, cell) in input.targets.iter().flat_map(|target| input.size.rect().cells().step_by(17).map(move |cell| (target, cell))) {
            let mark = tiler.layer(&target.name).unwrap().mark_at(cell);
            let Some(author) = tiler.author(&target.name, cell) else {
                prop_assert!(!matches!(mark, Mark::Placed { .. }), "a placed tile has no author");
                continue;
            };
            let (rules, verdicts) = (&input.rules.lists[author.list].rules, tiler.explain(author.list, author.anchor));
            prop_assert!(matches!(verdicts[author.rule], Verdict::Fired(_)));
            let mut variants = rules[author.rule].outputs.iter().filter(|output| output.layer == target.name).flat_map(|output| &output.variants);
            prop_assert!(variants.any(|variant| variant.slot.as_deref() == mark.name(&input.rules)));
            let outranked = verdicts.iter().position(|verdict| *verdict == Verdict::Outranked);
            prop_assert!(outranked.is_none_or(|rule| rules[..=rule].iter().any(|rule| rule.reserve)));
        }
    }
}
