//! The pen that draws a rule's pattern: what a click on a cell asks for, and how the click changes the rule.

use crate::grid::{Cell, Lattice};
use crate::rules::{Rule, RuleList, Source, Test, Value};

#[derive(Clone)]
pub struct Pen {
    /// How far the grid that is drawn on reaches from its centre.
    pub reach: i32,
    pub source: Source,
    pub values: Vec<Value>,
}

impl Pen {
    /// A rule that has no use for mask and match, as those from LDtk have none, goes on with its first test's values.
    pub fn for_rule(list: &RuleList, rule: &Rule) -> Self {
        let values = match rule.tests.first() {
            Some(test) if rule.mask == 0 && test.source.is_none() => &test.values,
            _ => &list.on,
        };
        Self { reach: 1, source: list.source.clone(), values: values.clone() }
    }

    /// Takes a cell from "any" to "is", to "is not", and back to "any". What mask and match can express goes
    /// into them, and anything else becomes a test.
    pub fn cycle(&self, list: &RuleList, rule: &mut Rule, at: Cell) {
        let source = (self.source != list.source).then(|| self.source.clone());
        let is_same_place = |test: &Test| test.at == at && test.source == source;
        let pattern = rule.pattern(&list.on);
        let current = pattern.iter().find(|test| is_same_place(test) && test.values == self.values);

        let bit = if source.is_none() { Rule::bit_of(at) } else { None };
        rule.tests.retain(|test| !is_same_place(test));
        if let Some(bit) = bit {
            clear_bit(rule, bit);
        }

        let negated = match current {
            None => false,
            Some(test) if !test.negated => true,
            Some(_) => return,
        };
        match bit {
            Some(bit) if self.values == list.on => {
                rule.mask |= bit;
                if !negated {
                    rule.matches |= bit;
                }
            }
            _ => rule.tests.push(Test { at, values: self.values.clone(), negated, source }),
        }
    }
}

/// Takes every condition off a cell.
pub fn clear_cell(rule: &mut Rule, at: Cell) {
    if let Some(bit) = Rule::bit_of(at) {
        clear_bit(rule, bit);
    }
    rule.tests.retain(|test| test.at != at);
}

/// Takes every condition off the cells that are further than `reach` from the centre.
pub fn clear_beyond(rule: &mut Rule, lattice: Lattice, reach: i32) {
    for (at, bit) in Rule::neighbourhood() {
        if lattice.reach(at) > reach {
            clear_bit(rule, bit);
        }
    }
    rule.tests.retain(|test| lattice.reach(test.at) <= reach);
}

fn clear_bit(rule: &mut Rule, bit: u16) {
    rule.mask &= !bit;
    rule.matches &= !bit;
}
