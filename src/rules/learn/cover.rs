//! Finds an ordered list of patterns that gives each cell its class.

use std::collections::{BTreeMap, HashMap};

use super::facts::{Bits, Facts, Literal};

/// Patterns tried side by side while one is grown.
const BEAM: usize = 6;
/// Cells that a pattern is also grown round, one each.
const SEEDS: u32 = 6;
const MOST_LITERALS: usize = 14;
const MOST_RULES: usize = 400;
/// One place repeated says little more than a few times, and costs time.
const MOST_REPEATS: usize = 8;
/// Classes tried for each rule, largest first.
const MOST_CLASSES: usize = 24;

/// Each class with a pattern for it, in order. `is_default` is the class that needs no rule.
pub fn cover(
    all_facts: &Facts,
    all_classes: &[usize],
    is_default: impl Fn(usize) -> bool,
) -> Vec<(usize, Vec<Literal>)> {
    let cells = telling_cells(all_facts, all_classes);
    let facts = all_facts.among(&cells);
    let mut members = BTreeMap::new();
    for class in cells.iter().map(|&cell| all_classes[cell]).filter(|&class| !is_default(class)) {
        members
            .entry(class)
            .or_insert_with(|| Bits::from_fn(cells.len(), |index| all_classes[cells[index]] == class));
    }
    let mut left = Bits::full(cells.len());
    let mut found = Vec::new();
    while found.len() < MOST_RULES {
        members.values_mut().for_each(|cells| *cells = cells.with(&left));
        members.retain(|_, cells| cells.count() > 0);
        let mut largest: Vec<_> = members.iter().map(|(&class, cells)| (class, cells.clone())).collect();
        largest.sort_by_key(|(_, cells)| std::cmp::Reverse(cells.count()));
        let mut best: Option<(usize, Pattern)> = None;
        for (class, wanted) in largest.into_iter().take(MOST_CLASSES) {
            if best.as_ref().is_some_and(|best| best.1.worth >= f64::from(wanted.count())) {
                break;
            }
            let seeds = wanted.ones().step_by(wanted.count().div_ceil(SEEDS) as usize);
            let seeded = seeds.filter_map(|seed| grow_round(&facts, seed, &wanted, &left));
            match grow(&facts, &wanted, &left).into_iter().chain(seeded).reduce(better) {
                Some(pattern) if best.as_ref().is_none_or(|best| pattern.worth > best.1.worth) => {
                    best = Some((class, pattern))
                }
                Some(_) => {}
                None => _ = members.remove(&class),
            }
        }
        match best {
            Some((class, pattern)) => {
                left = left.without(&pattern.cells);
                found.push((class, pattern.literals));
            }
            None if members.is_empty() => break,
            None => {}
        }
    }
    found
}

/// Where cells look wholly alike but differ in class, no rule can part them: these are each place's majority.
fn majorities(facts: &Facts, classes: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    let mut places = HashMap::<u64, BTreeMap<usize, Vec<usize>>>::new();
    for (cell, &class) in classes.iter().enumerate() {
        places.entry(facts.whole_context(cell)).or_default().entry(class).or_default().push(cell);
    }
    places.into_values().filter_map(|classes| classes.into_values().rev().max_by_key(Vec::len))
}

fn telling_cells(facts: &Facts, classes: &[usize]) -> Vec<usize> {
    let mut cells: Vec<_> =
        majorities(facts, classes).flat_map(|cells| cells.into_iter().take(MOST_REPEATS)).collect();
    cells.sort_unstable();
    cells
}

#[derive(Clone)]
struct Pattern {
    literals: Vec<Literal>,
    cells: Bits,
    /// The cells that it gets right, less a little for being long or far-fetched.
    worth: f64,
}

/// A few wrong cells among many right ones are slips of the hand, not something to write a rule round.
fn is_clean(right: u32, wrong: u32) -> bool {
    wrong <= right / 60
}

fn cost(facts: &Facts, literals: &[Literal]) -> f64 {
    literals.iter().map(|literal| facts.cost(literal.fact)).sum()
}

fn better(a: Pattern, b: Pattern) -> Pattern {
    if b.worth > a.worth { b } else { a }
}

/// Narrows a pattern by what is true of one wanted cell. Unlike [`grow`] it cannot wander off and fail.
fn grow_round(facts: &Facts, seed: usize, wanted: &Bits, left: &Bits) -> Option<Pattern> {
    let (mut literals, mut cells) = (Vec::new(), left.clone());
    loop {
        let hits = cells.with(wanted);
        let (right, all) = (hits.count(), cells.count());
        if is_clean(right, all - right) {
            literals.sort_unstable();
            return Some(pruned(facts, literals, wanted, left));
        }
        let gain = |literal: Literal| {
            let count = |cells: &Bits, total: u32| {
                let with = cells.count_shared(facts.cells(literal.fact));
                if literal.holds { with } else { total - with }
            };
            let (right_then, all_then) = (count(&hits, right), count(&cells, all));
            let purer = f64::from(right_then) * f64::from(all) / (f64::from(all_then) * f64::from(right));
            let gain = f64::from(right_then) * purer.ln() / (1.0 + 0.02 * facts.cost(literal.fact));
            (all_then - right_then < all - right).then_some((gain, literal))
        };
        let true_of_seed =
            facts.indices().rev().map(|fact| Literal { fact, holds: facts.cells(fact).has(seed) });
        let (_, literal) = true_of_seed.filter_map(gain).max_by(|a, b| a.0.total_cmp(&b.0))?;
        cells = facts.narrow(&cells, literal);
        literals.push(literal);
    }
}

/// The best pattern that, of the cells `left`, takes only `wanted` ones.
fn grow(facts: &Facts, wanted: &Bits, left: &Bits) -> Option<Pattern> {
    let mut beam = vec![(Vec::new(), left.clone())];
    let mut best: Option<Pattern> = None;
    for _ in 0..=MOST_LITERALS {
        let mut next = Vec::new();
        for (literals, cells) in &beam {
            let hits = cells.with(wanted);
            let (right, all) = (hits.count(), cells.count());
            if is_clean(right, all - right) {
                let pattern = pruned(facts, literals.clone(), wanted, left);
                best = best.into_iter().chain([pattern]).reduce(better);
            }
            for fact in facts.indices().filter(|_| right < all) {
                let (right_with, all_with) =
                    (hits.count_shared(facts.cells(fact)), cells.count_shared(facts.cells(fact)));
                for (holds, right_then, all_then) in
                    [(true, right_with, all_with), (false, right - right_with, all - all_with)]
                {
                    let purer =
                        u64::from(right_then) * u64::from(all) > u64::from(right) * u64::from(all_then);
                    if purer && best.as_ref().is_none_or(|best| f64::from(right_then) > best.worth) {
                        let mut literals = [&literals[..], &[Literal { fact, holds }]].concat();
                        literals.sort_unstable();
                        let purity = f64::from(right_then) / f64::from(all_then);
                        let gain = f64::from(right_then)
                            * (purity * f64::from(left.count()) / f64::from(wanted.count())).ln();
                        next.push((gain / (1.0 + 0.02 * cost(facts, &literals)), literals));
                    }
                }
            }
        }
        next.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        next.dedup_by(|a, b| a.1 == b.1);
        beam = next
            .into_iter()
            .take(BEAM)
            .map(|(_, literals)| (literals.clone(), facts.matching(&literals, left)))
            .collect();
    }
    best
}

/// Drops each literal that the pattern does as well without, dearest first, and swaps others for cheaper ones.
fn pruned(facts: &Facts, mut literals: Vec<Literal>, wanted: &Bits, left: &Bits) -> Pattern {
    let score = |cells: &Bits| {
        let right = cells.count_shared(wanted);
        (right, cells.count() - right)
    };
    let mut current = score(&facts.matching(&literals, left));
    for index in (0..literals.len()).rev() {
        let dropped = literals.remove(index);
        let others = facts.matching(&literals, left);
        let as_good = |(right, wrong): (u32, u32)| right >= current.0 && wrong <= current.1;
        if as_good(score(&others)) {
            current = score(&others);
            continue;
        }
        let cheaper = (0..dropped.fact).flat_map(|fact| [true, false].map(|holds| Literal { fact, holds }));
        let kept = cheaper
            .into_iter()
            .find(|&literal| as_good(score(&facts.narrow(&others, literal))))
            .unwrap_or(dropped);
        current = score(&facts.narrow(&others, kept));
        literals.insert(index, kept);
    }
    let worth = (f64::from(current.0) - 8.0 * f64::from(current.1)) / (1.0 + 0.02 * cost(facts, &literals));
    Pattern { cells: facts.matching(&literals, left), literals, worth }
}
