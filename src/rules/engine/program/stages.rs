//! Puts the layers into stages, so that each layer is finished before any rule reads it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::model::{List, Stage, StageLayer, Write};
use crate::error::Result;
use crate::rules::Role;
use crate::rules::dependencies::layer_depths;
use crate::rules::engine::input::{Input, SourceIndex};

/// `writes` has the writes to each target.
pub fn plan_stages(input: &Input, lists: &[List], writes: Vec<Vec<Write>>) -> Result<Vec<Stage>> {
    let depths = layer_depths(&input.rules)?;
    let mut by_depth = BTreeMap::<usize, Stage>::new();
    for (index, (target, mut writes)) in input.targets.iter().zip(writes).enumerate() {
        if target.role == Role::Replace {
            // The greater anchor wins a cell, and it is the one that reaches the cell by the smaller offset.
            writes.sort_by_key(|write| (write.list, Reverse(write.at), Reverse(write.case), write.part));
        } else {
            // All that is written stays, and is quickest to sort if it comes in this order.
            writes.sort_by_key(|write| (write.rank, write.part));
        }
        let depth = depths.get(target.name.as_str()).copied().unwrap_or(0);
        let stage = by_depth.entry(depth).or_default();
        stage.size = stage.size.max(target.size());
        stage.lists.extend(writes.iter().map(|write| write.list));
        stage.layers.push(StageLayer { target: index, writes });
    }
    let mut stages: Vec<_> = by_depth.into_values().collect();
    for stage in &mut stages {
        stage.lists.sort_unstable();
        stage.lists.dedup();
        stage.reads = reads_of(stage.lists.iter().map(|&index| &lists[index]));
    }
    if !input.neighbours().is_empty() {
        set_margins(&mut stages, input.targets.len());
    }
    Ok(stages)
}

fn set_margins(stages: &mut [Stage], target_count: usize) {
    let mut read_beyond = vec![0; target_count];
    for stage in stages.iter_mut().rev() {
        stage.margin = stage.layers.iter().map(|layer| read_beyond[layer.target]).max().unwrap_or(0);
        for &(source, reach) in &stage.reads {
            if let SourceIndex::Layer(target) = source {
                read_beyond[target] = read_beyond[target].max(stage.margin + reach + 1);
            }
        }
    }
}

fn reads_of<'a>(lists: impl Iterator<Item = &'a List>) -> Vec<(SourceIndex, i32)> {
    let mut reaches = BTreeMap::<SourceIndex, i32>::new();
    for list in lists {
        for &source in &list.sources {
            let reach = reaches.entry(source).or_default();
            *reach = list.total_reach().max(*reach);
        }
    }
    reaches.into_iter().collect()
}
