//! Gives every 3×3 shape the tiles of the most similar one in a small example.
//!
//! The simplest patterns that explain a few cells fit them by accident, and put a rare tile, such as a corner,
//! along walls that the example did not have.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::facts::{CellSet, Facts, Literal, cells_where};
use super::labels::{Labels, NO_TILE};
use super::layer_fit::{FittedPattern, LabelCount, LayerFit};
use super::shapes::{Shape, distance, is_on_ground};
use super::variants::classes_of_labels;
use crate::rules::{Rule, Value};

const SHAPE_COUNT: usize = Rule::ALL_BITS as usize + 1;
const DEEP_ROCK: Shape = 0;
/// The four 2×2 parts of a shape. Tiles that join by their corners depend on only one.
const QUARTERS: [Shape; 4] = [432, 216, 54, 27];

#[derive(Clone, Copy)]
struct Mask {
    bits: Shape,
    matches: Shape,
}

/// `facts` are those of walkability, and `shapes` has the shape of each cell. There is no table for a layer whose tiles
/// are sprinkled among empty cells.
pub fn fit_table<'a>(facts: &'a Facts, labels: &Labels, shapes: &[Shape]) -> Option<LayerFit<'a>> {
    let class_of_label = classes_of_labels(facts, labels);
    if class_of_label.iter().filter(|&&class| class == NO_TILE).count() > 1 {
        return None;
    }
    let classes: Vec<_> = labels.of_cell.iter().map(|&label| class_of_label[label]).collect();
    let table = table_of(shapes, &classes);
    let mut patterns = Vec::new();
    for on_ground in [true, false] {
        for (mask, class) in masks_for(&table, on_ground) {
            let literals = literals_of(facts, mask);
            patterns.push(FittedPattern { literals, labels: labels_of(class, labels, &class_of_label) });
        }
    }
    let unexplained =
        (0..shapes.len()).filter(|&cell| table[usize::from(shapes[cell])] != classes[cell]).collect();
    Some(LayerFit { facts, patterns, unexplained })
}

/// The class of every shape.
fn table_of(shapes: &[Shape], classes: &[usize]) -> Vec<usize> {
    let is_decided_by = |&bits: &Shape| {
        let mut known = BTreeMap::new();
        let agrees = shapes
            .iter()
            .zip(classes)
            .all(|(shape, class)| *known.entry(shape & bits).or_insert(class) == class);
        agrees && known.len() > 1 << (bits.count_ones() - 1)
    };
    let bits = QUARTERS.into_iter().find(is_decided_by).unwrap_or(Rule::ALL_BITS);
    let mut counts = BTreeMap::<Shape, BTreeMap<usize, usize>>::new();
    for (&shape, &class) in shapes.iter().zip(classes) {
        *counts.entry(shape & bits).or_default().entry(class).or_default() += 1;
    }
    // The box round a room's walls has no deep rock in it.
    counts.entry(DEEP_ROCK).or_insert_with(|| BTreeMap::from([(NO_TILE, 1)]));
    let mut seen = Vec::new();
    for (shape, by_class) in counts {
        seen.extend(
            by_class.into_iter().max_by_key(|&(_, count)| count).map(|(class, count)| (shape, class, count)),
        );
    }
    let class_of = |shape: Shape| {
        let on_same_side = seen.iter().filter(|&&(other, ..)| is_on_ground(other) == is_on_ground(shape));
        let nearest =
            on_same_side.min_by_key(|&&(other, _, count)| (distance(shape & bits, other), Reverse(count)));
        nearest.map_or(NO_TILE, |&(_, class, _)| class)
    };
    (0..=Rule::ALL_BITS).map(class_of).collect()
}

/// Masks that give each shape on one side its class, when they are tried in order.
fn masks_for(table: &[usize], on_ground: bool) -> Vec<(Mask, usize)> {
    let mut candidates = Vec::new();
    for bits in (0..=Rule::ALL_BITS).filter(|&bits| is_on_ground(bits)) {
        for matches in
            (0..=bits).filter(|&matches| matches & bits == matches && is_on_ground(matches) == on_ground)
        {
            let shapes = cells_where(SHAPE_COUNT, |shape| shape as Shape & bits == matches);
            candidates.push((Mask { bits, matches }, shapes));
        }
    }
    candidates.sort_by_key(|(mask, _)| mask.bits.count_ones());

    let mut remaining = cells_where(SHAPE_COUNT, |shape| is_on_ground(shape as Shape) == on_ground);
    let mut masks = Vec::new();
    while remaining.ones().any(|shape| table[shape] != NO_TILE) {
        let Some((mask, class, shapes)) = widest_pure_mask(&candidates, &remaining, table) else { break };
        remaining.difference_with(shapes);
        masks.push((mask, class));
    }
    masks
}

/// The first of the masks that take the most remaining shapes, all of one class.
fn widest_pure_mask<'a>(
    candidates: &'a [(Mask, CellSet)],
    remaining: &CellSet,
    table: &[usize],
) -> Option<(Mask, usize, &'a CellSet)> {
    let mut best = None;
    let mut best_count = 0;
    for (mask, shapes) in candidates {
        let count = shapes.intersection_count(remaining);
        if count <= best_count {
            continue;
        }
        let mut classes = shapes.intersection(remaining).map(|shape| table[shape]);
        let class = classes.next()?;
        if classes.all(|other| other == class) {
            best_count = count;
            best = Some((*mask, class, shapes));
        }
    }
    best
}

fn literals_of(facts: &Facts, mask: Mask) -> Vec<Literal> {
    let mut literals = Vec::new();
    for fact in facts.indices().filter(|&fact| facts.get(fact).value == Value::Walkable) {
        if let Some(bit) = Rule::bit_of(facts.get(fact).at).filter(|bit| mask.bits & bit != 0) {
            literals.push(Literal { fact, holds: mask.matches & bit != 0 });
        }
    }
    literals
}

/// The variants of a class, commonest first.
fn labels_of(class: usize, labels: &Labels, class_of_label: &[usize]) -> Vec<LabelCount> {
    let mut counts = Vec::new();
    for label in (0..class_of_label.len()).filter(|&label| class_of_label[label] == class) {
        counts.push(LabelCount { label, count: labels.of_cell.iter().filter(|&&own| own == label).count() });
    }
    counts.sort_by_key(|entry| Reverse(entry.count));
    counts
}
