//! Rewriting one of Warren's own lists as LDtk needs it, for one layer: each rule is a plain pattern that puts one
//! tile on its own cell, and the first match wins.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::int_grid::{CodeSet, IntGrid};
use crate::formats::ldtk::conventions::ANYTHING;
use crate::grid::{Cell, PixelOffset};
use crate::rules::{
    Checker, Gates, LdtkVersion, Output, Outside, Rule, RuleList, RuleSet, Symmetry, TerrainCode, Test, Value,
};

/// Why LDtk cannot have the rules of a layer.
pub type Reason = &'static str;

/// The terrains that each cell which matters may hold.
pub type Pattern = BTreeMap<Cell, CodeSet>;

const MAX_RULES: usize = 2000;

/// Returns `None` if the tests can never all hold.
pub fn pattern_of(tests: &[Test], grid: &IntGrid) -> Option<Pattern> {
    let mut pattern = Pattern::new();
    for test in tests {
        let asked = grid.codes_of(&test.values);
        let allowed = pattern.entry(test.at).or_insert_with(|| grid.everything());
        *allowed = if test.negated { &*allowed - &asked } else { &*allowed & &asked };
    }
    pattern.values().all(|set| !set.is_empty()).then_some(pattern)
}

pub fn translate(
    list: &RuleList,
    layer: &str,
    grid: &IntGrid,
    rule_set: &RuleSet,
) -> Result<RuleList, Reason> {
    let live_rules = list.enabled_rules().filter(|rule| rule.stray_bits() == 0);
    let mut rules: Vec<_> = live_rules.map(|rule| for_one_layer(rule, list, layer)).collect();
    // The rules after the last that writes the layer cannot affect it.
    let last_writer = rules.iter().rposition(|rule| !rule.outputs.is_empty());
    rules.truncate(last_writer.map_or(0, |index| index + 1));
    if rules.iter().any(is_random) {
        return Err("they choose at random, and LDtk would choose otherwise");
    }
    if !rules.iter().all(is_direct) {
        rules = split_outputs(&rules, &list.outside, grid, rule_set)?;
    }
    if !rules.iter().all(|rule| sees_outside_alike(rule, list, grid, rule_set)) {
        return Err("LDtk would tile the level's edge otherwise");
    }
    Ok(RuleList {
        ldtk: Some(LdtkVersion::V1_3_4),
        rules: rules.into_iter().map(Arc::new).collect(),
        ..list.clone()
    })
}

/// The rule with its whole pattern as tests, and with only its outputs to `layer`.
fn for_one_layer(rule: &Rule, list: &RuleList, layer: &str) -> Rule {
    let outputs = rule.outputs.iter().filter(|output| output.layer == layer).cloned().collect();
    Rule { mask: 0, matches: 0, tests: rule.pattern(&list.on), outputs, ..rule.clone() }
}

pub fn is_random(rule: &Rule) -> bool {
    let has_random_output =
        rule.outputs.iter().any(|output| output.variants.len() > 1 || output.jitter != PixelOffset::zero());
    // Every gate is named here, so that a new one cannot be overlooked.
    let Gates { chance, noise, modulo: _ } = rule.gates;
    chance < 1.0 || noise.is_some() || rule.reserve || has_random_output
}

/// Whether LDtk comes to the same result where a rule's pattern reaches beyond the level.
fn sees_outside_alike(rule: &Rule, list: &RuleList, grid: &IntGrid, rule_set: &RuleSet) -> bool {
    let Some(pattern) = pattern_of(&rule.tests, grid) else { return true };
    let everything = grid.everything();
    let centre = pattern.get(&Cell::ZERO).unwrap_or(&everything);
    let mut round_centre = pattern.iter().filter(|(cell, _)| **cell != Cell::ZERO).map(|(_, set)| set);
    match *list.outside_for(rule) {
        Outside::Nothing | Outside::Extend => true,
        // LDtk does not look at a cell that may hold anything, so that cell cannot fail.
        Outside::Fail => round_centre.all(|set| *set != everything),
        Outside::Terrain(id) => {
            // LDtk tries a rule only near real cells that have each value or group which it asks for. Only the
            // anchor's own cell is sure to be one.
            let code = rule_set.code_of(id);
            let needs_real_cell = |set: &CodeSet| {
                *set != everything
                    && grid
                        .pattern_entry(set, Some(&Value::Any))
                        .is_some_and(|entry| (1..ANYTHING).contains(&entry))
            };
            everything.contains(&code)
                && round_centre
                    .all(|set| !set.contains(&code) || centre.is_subset(set) || !needs_real_cell(set))
        }
    }
}

/// Whether LDtk can run the rule as it is.
fn is_direct(rule: &Rule) -> bool {
    let writes_own_cell = matches!(&rule.outputs[..], [only] if only.at == Cell::ZERO);
    rule.stop && writes_own_cell && rule.gates.modulo.is_none_or(|modulo| modulo.checker == Checker::None)
}

/// Whether a rule fires wherever its pattern holds on the list's own source, and nowhere else.
fn is_pattern_only(rule: &Rule) -> bool {
    rule.symmetry == Symmetry::default()
        && rule.gates.always_pass()
        && rule.group.is_none()
        && rule.outside.is_none()
        && rule.tests.iter().all(|test| test.source.is_none())
}

/// The order in which tiles win on a layer that replaces.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Precedence {
    /// The later anchor in reading order wins. For one cell, that is the output with the smaller offset.
    output_at: Cell,
    rule_index: usize,
    output_index: Reverse<usize>,
}

/// Makes each output into rules of its own, whose patterns are moved to the cell that gets the tile.
fn split_outputs(
    rules: &[Rule],
    outside: &Outside,
    grid: &IntGrid,
    rule_set: &RuleSet,
) -> Result<Vec<Rule>, Reason> {
    const ENTANGLED: Reason = "they depend on each other in ways that LDtk's cannot";
    let outside_code = match *outside {
        Outside::Nothing => 0,
        Outside::Terrain(id) => rule_set.code_of(id),
        Outside::Extend | Outside::Fail => return Err(ENTANGLED),
    };
    if !rules.iter().all(is_pattern_only) {
        return Err(ENTANGLED);
    }
    let everything = grid.everything();
    let mut stopping_patterns = Vec::new();
    let mut split = Vec::new();
    for (rule_index, rule) in rules.iter().enumerate() {
        let Some(pattern) = pattern_of(&rule.tests, grid) else { continue };
        let mut pieces = if rule.outputs.is_empty() { Vec::new() } else { vec![pattern.clone()] };
        for earlier in &stopping_patterns {
            pieces = pieces.into_iter().flat_map(|piece| subtract(piece, earlier, &everything)).collect();
            if split.len() + pieces.len() > MAX_RULES {
                return Err("LDtk would need too many rules for them");
            }
        }
        for (output_index, output) in rule.outputs.iter().enumerate() {
            let precedence =
                Precedence { output_at: output.at, rule_index, output_index: Reverse(output_index) };
            for piece in &pieces {
                if fires_from_outside(piece, output.at, outside_code) {
                    return Err("LDtk would place more of their tiles along the level's edge");
                }
                split.push((precedence, moved_to_output(rule, piece, output, grid)));
            }
        }
        if rule.stop {
            stopping_patterns.push(pattern);
        }
    }
    split.sort_by_key(|&(precedence, _)| precedence);
    Ok(split.into_iter().map(|(_, rule)| rule).collect())
}

fn moved_to_output(rule: &Rule, pattern: &Pattern, output: &Output, grid: &IntGrid) -> Rule {
    let tests = pattern.iter().map(|(&cell, set)| Test {
        at: cell - output.at,
        values: grid.values_of(set),
        negated: false,
        source: None,
    });
    let outputs = vec![Output { at: Cell::ZERO, ..output.clone() }];
    Rule { tests: tests.collect(), outputs, stop: true, ..rule.clone() }
}

/// Patterns that together hold just where `pattern` does and `other` does not.
fn subtract(mut pattern: Pattern, other: &Pattern, everything: &CodeSet) -> Vec<Pattern> {
    let never_both =
        other.iter().any(|(cell, set)| pattern.get(cell).is_some_and(|own| own.is_disjoint(set)));
    if never_both {
        return vec![pattern];
    }
    let mut pieces = Vec::new();
    for (&cell, set) in other {
        let own = pattern.get(&cell).unwrap_or(everything).clone();
        if !own.is_subset(set) {
            let mut piece = pattern.clone();
            piece.insert(cell, &own - set);
            pieces.push(piece);
            pattern.insert(cell, &own & set);
        }
    }
    pieces
}

/// Whether a pattern that is moved to its output could match for an anchor outside the level, where Warren tries none.
fn fires_from_outside(pattern: &Pattern, output_at: Cell, outside: TerrainCode) -> bool {
    let axes: [fn(Cell) -> i32; 2] = [|cell| cell.x, |cell| cell.y];
    axes.into_iter().any(|along| {
        let may_be_inside = |cell: Cell| along(cell) * along(output_at) > 0;
        along(output_at) != 0
            && pattern.iter().all(|(&cell, set)| may_be_inside(cell) || set.contains(&outside))
    })
}
