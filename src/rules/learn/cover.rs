//! Finds an ordered list of patterns that gives each cell its class.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::facts::{CellSet, Facts, Literal, WINDOW_REACH, cells_where};
use super::patterns::{Pattern, Search};

const MAX_PATTERNS: usize = 400;
/// More cells than this with the same surroundings say little more, and cost time.
const MAX_REPEATS: usize = 8;
/// How many classes are tried for each pattern, largest first.
const MAX_CLASSES_TRIED: usize = 24;

/// A pattern, and the class of the cells that it takes.
pub struct ClassPattern {
    pub class: usize,
    pub literals: Vec<Literal>,
}

/// `classes` has the class of each cell. Cells of `default_class` need no pattern.
pub fn cover(facts: &Facts, classes: &[usize], default_class: Option<usize>) -> Vec<ClassPattern> {
    let sample = representative_cells(facts, classes);
    let facts = facts.restricted_to(&sample);
    let mut remaining = cells_where(sample.len(), |_| true);
    // The remaining cells of each class that still needs a pattern.
    let mut wanted = BTreeMap::<usize, CellSet>::new();
    for (index, &cell) in sample.iter().enumerate() {
        if Some(classes[cell]) != default_class {
            wanted.entry(classes[cell]).or_insert_with(|| CellSet::with_capacity(sample.len())).insert(index);
        }
    }

    let mut found = Vec::new();
    while found.len() < MAX_PATTERNS && !wanted.is_empty() {
        let Some((class, pattern)) = next_pattern(&facts, &remaining, &mut wanted) else { continue };
        remaining.difference_with(&pattern.cells);
        for cells in wanted.values_mut() {
            cells.difference_with(&pattern.cells);
        }
        wanted.retain(|_, cells| !cells.is_clear());
        found.push(ClassPattern { class, literals: pattern.literals });
    }
    found
}

/// The best pattern for any of the largest classes, with that class. A class for which there is no pattern
/// is taken out of `wanted`.
fn next_pattern(
    facts: &Facts,
    remaining: &CellSet,
    wanted: &mut BTreeMap<usize, CellSet>,
) -> Option<(usize, Pattern)> {
    let mut sizes: Vec<_> = wanted.iter().map(|(&class, cells)| (class, cells.count_ones(..))).collect();
    sizes.sort_by_key(|&(_, size)| Reverse(size));
    let mut best = None;
    let mut best_worth = f64::NEG_INFINITY;
    for (class, size) in sizes.into_iter().take(MAX_CLASSES_TRIED) {
        // No pattern is worth more than the size of its class.
        if best_worth >= size as f64 {
            break;
        }
        let Some(pattern) = (Search { facts, remaining, wanted: &wanted[&class] }).best_pattern() else {
            wanted.remove(&class);
            continue;
        };
        if pattern.worth > best_worth {
            best_worth = pattern.worth;
            best = Some((class, pattern));
        }
    }
    best
}

/// A few cells for each distinct surrounding, in order. No rule can part cells whose surroundings are wholly
/// alike, so only those of the commonest class there count.
fn representative_cells(facts: &Facts, classes: &[usize]) -> Vec<usize> {
    let mut by_context = HashMap::<u64, BTreeMap<usize, Vec<usize>>>::new();
    for (cell, &class) in classes.iter().enumerate() {
        let by_class = by_context.entry(facts.context(cell, WINDOW_REACH)).or_default();
        by_class.entry(class).or_default().push(cell);
    }
    let mut sample = Vec::new();
    for by_class in by_context.into_values() {
        // The lowest class wins a tie.
        let majority = by_class.into_values().rev().max_by_key(Vec::len).unwrap_or_default();
        sample.extend(majority.into_iter().take(MAX_REPEATS));
    }
    sample.sort_unstable();
    sample
}
