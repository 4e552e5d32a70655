//! Which layers must be finished before which, because rules read the one to write the other.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use super::model::{RuleList, RuleSet, Source};
use crate::error::{Result, ensure};

/// For each layer that rules read or write, the length of the longest chain of layers that it depends on.
/// Refuses layers that depend on themselves.
pub fn layer_depths(rules: &RuleSet) -> Result<BTreeMap<&str, usize>> {
    let reads = graph_of_reads(rules);
    let mut depths = BTreeMap::new();
    // Tarjan's algorithm gives the layers that a layer reads before the layer itself.
    for mut cycle in tarjan_scc(&reads) {
        cycle.sort_unstable();
        let layer = cycle[0];
        ensure!(cycle.len() == 1, "layers \"{}\" read each other in a cycle", cycle.join("\" and \""));
        ensure!(!reads.contains_edge(layer, layer), "layer \"{layer}\" is read by a list that writes it");
        let depth = reads.neighbors(layer).map(|read| depths[read] + 1).max().unwrap_or(0);
        depths.insert(layer, depth);
    }
    Ok(depths)
}

/// An edge leads from a layer to each layer that is read in order to write it.
fn graph_of_reads(rules: &RuleSet) -> DiGraphMap<&str, ()> {
    let mut reads = DiGraphMap::<&str, ()>::new();
    for list in &rules.lists {
        let read_layers = layers_read_by(list);
        for output in list.enabled_rules().flat_map(|rule| &rule.outputs) {
            reads.add_node(&output.layer);
            for read_layer in &read_layers {
                reads.add_edge(&output.layer, read_layer, ());
            }
        }
    }
    reads
}

fn layers_read_by(list: &RuleList) -> BTreeSet<&str> {
    let tests = list.enabled_rules().flat_map(|rule| &rule.tests);
    let sources = tests.filter_map(|test| test.source.as_ref()).chain([&list.source]);
    sources.filter(|source| matches!(source, Source::Layer(_))).map(Source::name).collect()
}

impl RuleSet {
    /// No cell that is further than this from a level can decide any of its tiles.
    pub fn reach_across_borders(&self) -> i32 {
        let mut pattern_reach = 1;
        let mut output_reach = 0;
        for rule in self.lists.iter().filter(|list| list.ldtk.is_none()).flat_map(RuleList::enabled_rules) {
            pattern_reach = rule.tests.iter().map(|test| test.at.reach()).fold(pattern_reach, i32::max);
            let factor = if rule.reserve { 4 } else { 1 };
            output_reach =
                rule.outputs.iter().map(|output| factor * output.at.reach()).fold(output_reach, i32::max);
        }
        let depth = layer_depths(self).ok().and_then(|depths| depths.into_values().max()).unwrap_or(0);
        // A step can be two rows on a staggered grid, and a layer can overhang by one cell.
        (depth as i32 + 1) * (2 * (pattern_reach + output_reach) + 1)
    }
}
