//! One of Warren's own lists as LDtk would have to have it, for one layer: each rule a plain pattern that puts one
//! tile on its own cell, the first match winning.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::values::{Set, Values};
use crate::grid::Cell;
use crate::rules::{LdtkVersion, Output, Outside, Rule, RuleList, RuleSet, Symmetry, Test};

/// Why LDtk cannot have the rules of a layer.
pub type Reason = &'static str;

/// What each cell that matters may be.
pub type Pattern = BTreeMap<Cell, Set>;

const MOST_RULES: usize = 2000;

/// `None` if it can never hold.
pub fn pattern_of<'a>(tests: impl Iterator<Item = &'a Test>, values: &Values) -> Option<Pattern> {
    let mut pattern = Pattern::new();
    for test in tests {
        let set = values.set(&test.values, test.negated);
        pattern.entry(test.at).and_modify(|known| *known = &*known & &set).or_insert(set);
    }
    pattern.values().all(|set| !set.is_empty()).then_some(pattern)
}

/// Patterns that together hold just where `pattern` does and `other` does not.
fn subtract(mut pattern: Pattern, other: &Pattern, all: &Set) -> Vec<Pattern> {
    if other.iter().any(|(cell, set)| pattern.get(cell).is_some_and(|own| own.is_disjoint(set))) {
        return vec![pattern];
    }
    let mut rest = Vec::new();
    for (&cell, set) in other {
        let own = pattern.get(&cell).unwrap_or(all).clone();
        if !own.is_subset(set) {
            rest.push(pattern.clone().into_iter().chain([(cell, &own - set)]).collect());
            pattern.insert(cell, &own & set);
        }
    }
    rest
}

pub fn translate(list: &RuleList, layer: &str, values: &Values, rules: &RuleSet) -> Result<RuleList, Reason> {
    let all: Vec<_> = list.enabled_rules().filter(|rule| rule.stray_bits() == 0).collect();
    let own = |rule: &Rule| rule.outputs.iter().filter(|it| it.layer == layer).cloned().collect::<Vec<_>>();
    let all = &all[..all.iter().rposition(|rule| !own(rule).is_empty()).map_or(0, |last| last + 1)];
    let is_random = |rule: &&Rule| {
        rule.gates.chance < 1.0
            || rule.gates.noise.is_some()
            || rule.reserve
            || own(rule).iter().any(|it| it.variants.len() > 1 || it.jitter != Cell::ZERO)
    };
    if all.iter().any(is_random) {
        return Err("they choose at random, and LDtk would choose otherwise");
    }
    let plain = |rule: &Rule| Rule {
        mask: 0,
        matches: 0,
        tests: rule.pattern(&list.on),
        outputs: own(rule),
        ..rule.clone()
    };
    let is_direct = |rule: &&Rule| {
        rule.stop
            && matches!(&own(rule)[..], [only] if only.at == Cell::ZERO)
            && rule.gates.modulo.is_none_or(|it| it.checker == crate::rules::Checker::None)
    };
    let translated = if all.iter().all(is_direct) {
        all.iter().map(|rule| plain(rule)).collect()
    } else {
        unravel(list, &all.iter().map(|rule| plain(rule)).collect::<Vec<_>>(), values, rules)?
    };
    Ok(RuleList {
        ldtk: Some(LdtkVersion::V1_3_4),
        rules: translated.into_iter().map(Arc::new).collect(),
        ..list.clone()
    })
}

/// Each output becomes rules of its own, whose patterns are moved to the cell that gets the tile.
fn unravel(list: &RuleList, all: &[Rule], values: &Values, rules: &RuleSet) -> Result<Vec<Rule>, Reason> {
    let is_plain = |rule: &Rule| {
        rule.symmetry == Symmetry::default()
            && rule.gates.always_pass()
            && rule.group.is_none()
            && rule.outside.is_none()
            && rule.tests.iter().all(|it| it.source.is_none())
    };
    let outside = match &list.outside {
        Outside::Nothing => Some(0),
        Outside::Terrain(name) => rules.terrain_named(name).map(|terrain| terrain.id),
        Outside::Extend | Outside::Fail => None,
    };
    let (Some(outside), true) = (outside, all.iter().all(is_plain)) else {
        return Err("they depend on each other in ways that LDtk's cannot");
    };
    let (mut earlier, mut found) = (Vec::<Pattern>::new(), Vec::new());
    for (index, rule) in all.iter().enumerate() {
        let Some(pattern) = pattern_of(rule.tests.iter(), values) else { continue };
        let mut pieces = if rule.outputs.is_empty() { Vec::new() } else { vec![pattern.clone()] };
        for other in &earlier {
            pieces =
                pieces.into_iter().flat_map(|piece| subtract(piece, other, &values.everything())).collect();
            if found.len() + pieces.len() > MOST_RULES {
                return Err("LDtk would need too many rules for them");
            }
        }
        for (part, output) in rule.outputs.iter().enumerate() {
            for piece in &pieces {
                if fires_from_outside(piece, output.at, outside) {
                    return Err("LDtk would place more of their tiles along the level's edge");
                }
                let test = |(&cell, set): (&Cell, &Set)| Test {
                    at: cell - output.at,
                    values: values.names(set),
                    negated: false,
                    source: None,
                };
                let outputs = vec![Output { at: Cell::ZERO, ..output.clone() }];
                // As on a layer that replaces: the greater anchor wins, then the earlier rule, then its later output.
                found.push((
                    (output.at, index, Reverse(part)),
                    Rule { tests: piece.iter().map(test).collect(), outputs, stop: true, ..rule.clone() },
                ));
            }
        }
        earlier.extend(rule.stop.then_some(pattern));
    }
    found.sort_by_key(|it| it.0);
    Ok(found.into_iter().map(|it| it.1).collect())
}

/// Warren tries no anchor outside the level, which a moved pattern would stand for.
fn fires_from_outside(pattern: &Pattern, at: Cell, outside: u8) -> bool {
    let may_lie_beyond = |along: fn(Cell) -> i32| {
        along(at) != 0
            && pattern.iter().all(|(&cell, set)| along(cell) * along(at) > 0 || set.contains(&outside))
    };
    may_lie_beyond(|cell| cell.x) || may_lie_beyond(|cell| cell.y)
}
