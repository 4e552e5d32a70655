//! Finds the tiles that are variants of each other: they stand in the same places, and no fact tells them apart.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::facts::{CellSet, Facts, cells_where};
use super::labels::{Labels, NO_TILE};

/// A G statistic that chance reaches about once in a thousand tries, over the hundred or so facts that are tried.
const SIGNIFICANT: f64 = 20.0;
/// A tile that is seen fewer times among empty cells is more likely a rare rule, or a slip, than a sprinkling.
const MIN_SPRINKLED: usize = 6;
/// How many classes a label is compared with.
const MAX_CANDIDATES: usize = 4;

/// The class of each label. A class has the number of its first label.
pub fn classes_of_labels(facts: &Facts, labels: &Labels) -> Vec<usize> {
    let label_count = labels.tiles.len();
    // For each label, the 3×3 context of each cell that has it.
    let mut contexts = vec![Vec::new(); label_count];
    for (cell, &label) in labels.of_cell.iter().enumerate() {
        contexts[label].push(facts.context(cell, 1));
    }
    let mut commonest_first: Vec<_> = (0..label_count).collect();
    commonest_first.sort_by_key(|&label| (label != NO_TILE, Reverse(contexts[label].len())));

    let mut class_of: Vec<_> = (0..label_count).collect();
    let mut classes_by_context = HashMap::<u64, HashSet<usize>>::new();
    for label in commonest_first {
        let candidates = candidate_classes(&contexts[label], &classes_by_context);
        let is_alike =
            |&class: &usize| !are_told_apart(facts, &cells_of(labels, class), &cells_of(labels, label));
        if let Some(class) = candidates.into_iter().find(is_alike) {
            class_of[label] = class;
        }
        for &context in &contexts[label] {
            classes_by_context.entry(context).or_default().insert(class_of[label]);
        }
    }
    class_of
}

fn cells_of(labels: &Labels, label: usize) -> CellSet {
    cells_where(labels.of_cell.len(), |cell| labels.of_cell[cell] == label)
}

/// The classes that were seen in at least a third of a label's contexts, with the closest first.
fn candidate_classes(contexts: &[u64], classes_by_context: &HashMap<u64, HashSet<usize>>) -> Vec<usize> {
    let mut shared_contexts = HashMap::<usize, usize>::new();
    for &class in contexts.iter().filter_map(|context| classes_by_context.get(context)).flatten() {
        *shared_contexts.entry(class).or_default() += 1;
    }
    if contexts.len() < MIN_SPRINKLED {
        shared_contexts.remove(&NO_TILE);
    }
    let mut candidates: Vec<_> =
        shared_contexts.into_iter().filter(|&(_, shared)| 3 * shared >= contexts.len()).collect();
    candidates.sort_by_key(|&(class, shared)| (Reverse(shared), class));
    candidates.into_iter().take(MAX_CANDIDATES).map(|(class, _)| class).collect()
}

/// Whether some fact is significantly more often true of one set of cells than of the other.
fn are_told_apart(facts: &Facts, first: &CellSet, second: &CellSet) -> bool {
    let first_total = first.count_ones(..);
    let second_total = second.count_ones(..);
    facts.indices().any(|fact| {
        let first_true = first.intersection_count(&facts.get(fact).cells);
        let second_true = second.intersection_count(&facts.get(fact).cells);
        g_statistic([first_true, second_true], [first_total - first_true, second_total - second_true])
            > SIGNIFICANT
    })
}

/// How far the two rows of a 2×2 table are from being in proportion.
fn g_statistic(top: [usize; 2], bottom: [usize; 2]) -> f64 {
    let totals = [top[0] + bottom[0], top[1] + bottom[1]];
    2.0 * (total_entropy(totals) - total_entropy(top) - total_entropy(bottom))
}

/// The entropy of a split into two counts, times their sum.
fn total_entropy(counts: [usize; 2]) -> f64 {
    let total = (counts[0] + counts[1]) as f64;
    let counts = counts.into_iter().filter(|&count| count > 0).map(|count| count as f64);
    counts.map(|count| -count * (count / total).ln()).sum()
}
