//! Which tiles are variants of each other: those that stand in the same places, with nothing to tell them apart.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::Labels;
use super::facts::{Bits, Facts};

/// A G statistic that chance reaches about once in a thousand tries, over the hundred or so facts tried.
const TELLING: f64 = 20.0;
/// A tile seen fewer times among empty cells is more likely a rare rule, or a slip, than a sprinkling.
const LEAST_SPRINKLED: usize = 6;

/// For each label, the label that stands for its class.
pub fn classes(facts: &Facts, labels: &Labels) -> Vec<usize> {
    let count = labels.tiles.len();
    let mut contexts = vec![Vec::new(); count];
    labels.of_cell.iter().enumerate().for_each(|(cell, &label)| contexts[label].push(facts.context(cell, 1)));
    let mut order: Vec<_> = (0..count).collect();
    order.sort_by_key(|&label| (label != 0, Reverse(contexts[label].len())));
    let cells = |label: usize| Bits::from_fn(labels.of_cell.len(), |cell| labels.of_cell[cell] == label);
    let mut class_of: Vec<_> = (0..count).collect();
    // For each context, the classes seen in it so far.
    let mut seen = HashMap::<u64, HashSet<usize>>::new();
    for label in order {
        let mut shared = HashMap::<usize, usize>::new();
        let neighbours = contexts[label].iter().filter_map(|context| seen.get(context)).flatten();
        neighbours.for_each(|&class| *shared.entry(class).or_default() += 1);
        let own = contexts[label].len();
        let mut candidates: Vec<_> = shared
            .into_iter()
            .filter(|&(class, shared)| 3 * shared >= own && (class != 0 || own >= LEAST_SPRINKLED))
            .collect();
        candidates.sort_by_key(|&(class, shared)| (Reverse(shared), class));
        if let Some(&(class, _)) =
            candidates.iter().take(4).find(|(class, _)| !told_apart(facts, &cells(*class), &cells(label)))
        {
            class_of[label] = class;
        }
        contexts[label]
            .iter()
            .for_each(|&context| _ = seen.entry(context).or_default().insert(class_of[label]));
    }
    class_of
}

fn told_apart(facts: &Facts, a: &Bits, b: &Bits) -> bool {
    let totals = [a.count(), b.count()];
    facts.indices().any(|fact| {
        let with = [a, b].map(|cells| cells.count_shared(facts.cells(fact)));
        g_statistic(with, [totals[0] - with[0], totals[1] - with[1]]) > TELLING
    })
}

/// How far the two rows of a 2×2 table are from being in proportion.
pub fn g_statistic(first: [u32; 2], second: [u32; 2]) -> f64 {
    let surprise = |[a, b]: [u32; 2]| {
        [a, b]
            .iter()
            .filter(|&&it| it > 0)
            .map(|&it| -f64::from(it) * (f64::from(it) / f64::from(a + b)).ln())
            .sum::<f64>()
    };
    2.0 * (surprise([first[0] + second[0], first[1] + second[1]]) - surprise(first) - surprise(second))
}
