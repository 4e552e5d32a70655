//! Turns fitted patterns into rules, and their tiles into named slots.

use std::sync::Arc;

use super::facts::{Facts, Literal};
use super::labels::Labels;
use super::layer_fit::{FittedPattern, LabelCount, LayerFit};
use crate::grid::Cell;
use crate::id::{RuleId, SlotId};
use crate::names::unused;
use crate::rules::{MAX_WEIGHT, Output, Rule, RuleList, RuleSet, Source, Test, Value, Variant};
use crate::tileset::{Flips, Tile};

pub struct RuleWriter<'a> {
    /// The rules that the example came with, whose slots name its tiles.
    known: &'a RuleSet,
    rules: RuleSet,
}

impl<'a> RuleWriter<'a> {
    pub fn new(known: &'a RuleSet) -> Self {
        let rules =
            RuleSet { name: "learned".into(), terrains: known.terrains.clone(), ..RuleSet::default() };
        Self { known, rules }
    }

    pub fn finish(self) -> RuleSet {
        self.rules
    }

    /// Adds a list that has the layer's name and writes to it.
    pub fn add_list(&mut self, layer: &str, fit: &LayerFit<'_>, labels: &Labels) {
        let mut list = RuleList::new(layer, Source::main());
        for pattern in &fit.patterns {
            let variants = self.variants_of(pattern, labels);
            let mut rule = self.rule_placing(variants, &list);
            add_conditions(&mut rule, fit.facts, &pattern.literals);
            list.rules.push(Arc::new(rule));
        }
        self.rules.lists.push(list);
    }

    fn variants_of(&mut self, pattern: &FittedPattern, labels: &Labels) -> Vec<Variant> {
        let mut variants = Vec::new();
        for &LabelCount { label, count } in &pattern.labels {
            let slot = labels.tiles[label].map(|tile| self.slot_for(tile));
            let weight = if pattern.labels.len() == 1 { 1 } else { MAX_WEIGHT.min(count as u32) };
            variants.push(Variant { slot, weight });
        }
        variants
    }

    /// A rule with no conditions yet, which is named after its commonest tile.
    fn rule_placing(&self, variants: Vec<Variant>, list: &RuleList) -> Rule {
        let main_slot = variants.iter().find_map(|variant| variant.slot);
        let wanted_name = main_slot.map_or("no tile", |slot| self.rules.slots.name_of(slot));
        let name = unused(wanted_name, |name| list.rules.iter().any(|rule| rule.name == name));
        let mut rule = Rule::new(RuleId::named(&format!("{}/{name}", list.name)), name);
        if let Some(slot) = main_slot {
            rule.outputs.push(Output { variants, ..Output::new(&list.name, Cell::ZERO, slot) });
        }
        rule
    }

    /// The slot that is bound to a tile. It is added if there is none.
    fn slot_for(&mut self, tile: Tile) -> SlotId {
        if let Some(slot) = self.rules.slots.iter().find(|slot| slot.tile() == Some(tile)) {
            return slot.id;
        }
        let name = unused(&self.name_for(tile), |name| {
            self.rules.slots.is_declared(name)
                || self.known.slot_tile(name).is_some_and(|other| other != tile)
        });
        self.rules.slots.declare(&name, Some(tile))
    }

    /// The name that the tile has in the known rules, or else one made from its place on the sheet.
    fn name_for(&self, tile: Tile) -> String {
        let name = match self.known.tile_name(tile) {
            Some(name) => name.to_owned(),
            None => format!("tile_{}_{}", tile.column, tile.row),
        };
        let named_flips = self.known.slot_tile(&name).map_or(Flips::NONE, |named| named.flips);
        if tile.flips == named_flips { name } else { format!("{name} turned {}", tile.flips.bits()) }
    }
}

/// A literal goes into the mask and the match where they can express it, and becomes a test otherwise.
fn add_conditions(rule: &mut Rule, facts: &Facts, literals: &[Literal]) {
    for literal in literals {
        let fact = facts.get(literal.fact);
        match Rule::bit_of(fact.at) {
            Some(bit) if fact.value == Value::Walkable => {
                rule.mask |= bit;
                if literal.holds {
                    rule.matches |= bit;
                }
            }
            _ => {
                let values = vec![fact.value.clone()];
                rule.tests.push(Test { at: fact.at, values, negated: !literal.holds, source: None });
            }
        }
    }
    rule.tests.sort_by_key(|test| test.at);
}
