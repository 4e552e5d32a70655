//! Sums up the checks of all lists for each layer, as `warren rules check` reports them.

use super::list::{ListCheck, is_mostly_on};
use super::neighbourhood::neighbourhoods;
use crate::grid::Lattice;
use crate::rules::{RuleList, RuleSet};

#[derive(Clone, Debug, PartialEq)]
pub struct LayerCheck {
    pub name: String,
    /// How many neighbourhoods no rule takes, of those whose centre is the layer's usual one.
    pub uncovered: usize,
    /// The name of each dead rule, with the reason.
    pub dead_rules: Vec<(String, String)>,
}

struct CheckedList<'a> {
    list: &'a RuleList,
    check: ListCheck,
}

impl RuleSet {
    /// One entry for each layer that rules write to, in the order of their names.
    pub fn check(&self, lattice: Lattice) -> Vec<LayerCheck> {
        let lists: Vec<_> = self
            .lists
            .iter()
            .map(|list| CheckedList { list, check: self.check_list(list, lattice) })
            .collect();
        self.written_layers().into_iter().map(|layer| check_layer(layer, &lists)).collect()
    }
}

fn check_layer(layer: &str, lists: &[CheckedList]) -> LayerCheck {
    let writers: Vec<_> =
        lists.iter().filter(|checked| checked.list.rules.iter().any(|rule| rule.writes_to(layer))).collect();
    let mut dead_rules = Vec::new();
    for CheckedList { list, check } in &writers {
        for (&index, reason) in &check.dead {
            let rule = &list.rules[index];
            if rule.writes_to(layer) || rule.outputs.is_empty() {
                dead_rules.push((rule.name.clone(), reason.clone()));
            }
        }
    }
    LayerCheck { name: layer.into(), uncovered: count_uncovered(layer, writers), dead_rules }
}

/// Neighbourhoods of different sources cannot be compared, so only the lists that read as the first does count.
fn count_uncovered(layer: &str, mut writers: Vec<&CheckedList>) -> usize {
    let first = writers[0].list;
    writers.retain(|checked| checked.list.source == first.source && checked.list.on == first.on);
    let mut centres = Vec::new();
    for CheckedList { list, check } in &writers {
        for (rule, &centre) in list.rules.iter().zip(&check.centres) {
            if rule.writes_to(layer) {
                centres.push(centre);
            }
        }
    }
    let is_gap = |&neighbourhood: &u16| writers.iter().all(|checked| checked.check.is_gap(neighbourhood));
    neighbourhoods(writers[0].check.lattice, is_mostly_on(centres)).filter(is_gap).count()
}
