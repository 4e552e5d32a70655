//! Fits patterns to one layer of an example, and works out which tiles each of them places.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::cover::{ClassPattern, cover};
use super::facts::{CellSet, Facts, Literal, cells_where};
use super::labels::{Labels, NO_TILE};
use super::variants::classes_of_labels;
use crate::grid::Cell;
use crate::rules::Value;

/// A tile of another class is a variant too if a pattern takes it this often, and on one in this many of its
/// cells. Otherwise it is a slip of the hand.
const MIN_STRAY_COUNT: usize = 3;
const STRAY_ONE_IN: usize = 20;

/// How often a label occurs on the cells that a pattern takes.
pub struct LabelCount {
    pub label: usize,
    pub count: usize,
}

pub struct FittedPattern {
    pub literals: Vec<Literal>,
    /// The labels that it places, commonest first.
    pub labels: Vec<LabelCount>,
}

pub struct LayerFit<'a> {
    /// The facts that the literals refer to.
    pub facts: &'a Facts,
    /// In the order in which they are tried.
    pub patterns: Vec<FittedPattern>,
    /// The indices of the cells whose tile the patterns would not give, in order.
    pub unexplained: Vec<usize>,
}

impl<'a> LayerFit<'a> {
    /// Rooms and hallways also differ in shape, so their names fit many a pattern by accident. The facts that name
    /// terrains are therefore used only if they make the description shorter by a third.
    pub fn best(walkability: &'a Facts, terrains: &'a Facts, labels: &Labels) -> Self {
        let (plain, named) = rayon::join(|| Self::new(walkability, labels), || Self::new(terrains, labels));
        let is_much_shorter = 3 * named.description_length() < 2 * plain.description_length();
        let mut best = if is_much_shorter { named } else { plain };
        best.confine_to_side(labels);
        best
    }

    fn new(facts: &'a Facts, labels: &Labels) -> Self {
        let class_of_label = classes_of_labels(facts, labels);
        let classes: Vec<_> = labels.of_cell.iter().map(|&label| class_of_label[label]).collect();
        // Empty cells need no rule, unless tiles are sprinkled among them.
        let is_sprinkled = class_of_label.iter().filter(|&&class| class == NO_TILE).count() > 1;
        let default_class = if is_sprinkled { None } else { Some(NO_TILE) };

        let mut fit = Self { facts, patterns: Vec::new(), unexplained: Vec::new() };
        let mut remaining = cells_where(classes.len(), |_| true);
        for ClassPattern { class, literals } in cover(facts, &classes, default_class) {
            let taken = facts.matching(&literals, &remaining);
            remaining.difference_with(&taken);
            let counts = variant_counts(&taken, labels, |label| class_of_label[label] == class);
            fit.unexplained.extend(taken.ones().filter(|&cell| !counts.contains_key(&labels.of_cell[cell])));
            let mut labels: Vec<_> =
                counts.into_iter().map(|(label, count)| LabelCount { label, count }).collect();
            labels.sort_by_key(|entry| (Reverse(entry.count), entry.label));
            fit.patterns.push(FittedPattern { literals, labels });
        }
        // Where no rule fires there is no tile anyway.
        while fit.patterns.last().is_some_and(FittedPattern::places_nothing) {
            fit.patterns.pop();
        }
        fit.unexplained.extend(remaining.ones().filter(|&cell| labels.of_cell[cell] != NO_TILE));
        fit.unexplained.sort_unstable();
        fit
    }

    fn description_length(&self) -> usize {
        let patterns: usize = self.patterns.iter().map(|pattern| 1 + pattern.literals.len()).sum();
        patterns + 2 * self.unexplained.len()
    }

    /// Tiles that lie only on walkable ground, or only off it, are to stay there. The patterns need not have said
    /// so, since a small example may show no other ground.
    fn confine_to_side(&mut self, labels: &Labels) {
        let Some(side) = common_side(self.facts, labels) else { return };
        for pattern in &mut self.patterns {
            if pattern.literals.iter().all(|literal| literal.fact != side.fact) {
                pattern.literals.push(side);
            }
        }
    }
}

impl FittedPattern {
    fn places_nothing(&self) -> bool {
        self.labels.iter().all(|entry| entry.label == NO_TILE)
    }
}

/// How often each label occurs among the cells that a pattern takes, slips left out.
fn variant_counts(
    taken: &CellSet,
    labels: &Labels,
    is_of_class: impl Fn(usize) -> bool,
) -> BTreeMap<usize, usize> {
    let mut counts = BTreeMap::<usize, usize>::new();
    for cell in taken.ones() {
        *counts.entry(labels.of_cell[cell]).or_default() += 1;
    }
    let total = taken.count_ones(..);
    let is_frequent = |count: usize| count >= MIN_STRAY_COUNT && count * STRAY_ONE_IN >= total;
    counts.retain(|&label, &mut count| is_of_class(label) || is_frequent(count));
    counts
}

/// The literal that the anchor is walkable, or that it is not, if that is true of every cell with a tile.
fn common_side(facts: &Facts, labels: &Labels) -> Option<Literal> {
    let is_about_anchor =
        |&fact: &usize| facts.get(fact).at == Cell::ZERO && facts.get(fact).value == Value::Walkable;
    let fact = facts.indices().find(is_about_anchor)?;
    let tiled_cells = (0..labels.of_cell.len()).filter(|&cell| labels.of_cell[cell] != NO_TILE);
    let mut sides = tiled_cells.map(|cell| facts.get(fact).cells.contains(cell));
    let holds = sides.next()?;
    sides.all(|side| side == holds).then_some(Literal { fact, holds })
}
