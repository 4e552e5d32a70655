//! A shortcut of LDtk 1.5 that changes its results at the edge of a level.
//!
//! Before LDtk tries a pattern, it looks for a real cell nearby with each value that the pattern asks for. So the
//! outside of the level counts as a value only near a cell that has it.

use crate::grid::{Cell, Rect, Size};
use crate::rules::engine::input::{Input, SourceIndex};
use crate::rules::{LdtkVersion, Outside, Rule, RuleList, Value};

/// The side of the blocks of cells in which LDtk looks.
pub const BLOCK: i32 = 10;

/// The condition that one of `values` is near the anchor.
#[derive(Clone, Debug)]
pub struct Presence {
    /// An index into the input's terrains.
    terrain: usize,
    values: Vec<Value>,
    pattern_reach: i32,
}

impl Presence {
    /// The conditions of a rule. Only those that the outside could otherwise meet make a difference.
    pub(super) fn all_of(input: &Input, list: &RuleList, rule: &Rule) -> Vec<Self> {
        if list.ldtk != Some(LdtkVersion::V1_5) {
            return Vec::new();
        }
        let Outside::Terrain(outside) = *list.outside_for(rule) else { return Vec::new() };
        let SourceIndex::Terrain(terrain) = input.index_of(&list.source) else { return Vec::new() };
        let outside = input.rules.code_of(outside);

        let mut sets = Vec::new();
        for test in &rule.tests {
            let names_values = !test.negated && test.source.is_none() && !test.values.contains(&Value::Any);
            if names_values && input.rules.terrain_is(outside, &test.values) {
                sets.push(&test.values);
            }
        }
        sets.sort();
        sets.dedup();
        // A value that the anchor itself must have is certainly near.
        sets.retain(|values| !is_required_at_anchor(rule, values));

        let pattern_reach = rule.tests.iter().map(|test| test.at.reach()).max().unwrap_or(0);
        sets.into_iter().map(|values| Self { terrain, values: values.clone(), pattern_reach }).collect()
    }

    pub fn holds_at(&self, input: &Input, anchor: Cell) -> bool {
        let grid = input.terrain(self.terrain);
        let pattern = Rect::of(anchor).grown(self.pattern_reach);
        let is_inside_level = pattern.intersection(grid.size().rect()) == pattern;
        if is_inside_level {
            return true;
        }
        let blocks = block_of(pattern.min).union(block_of(pattern.max - Cell::new(1, 1)));
        let mut codes = blocks.cells().map(|cell| grid.get(cell));
        codes.any(|code| code != 0 && input.rules.terrain_is(code, &self.values))
    }
}

fn is_required_at_anchor(rule: &Rule, values: &[Value]) -> bool {
    rule.tests.iter().any(|test| test.at == Cell::ZERO && !test.negated && test.values == values)
}

fn block_of(cell: Cell) -> Rect {
    Rect::at(Cell::new(cell.x / BLOCK * BLOCK, cell.y / BLOCK * BLOCK), Size::square(BLOCK))
}
