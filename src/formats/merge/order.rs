//! Merges the order of a list: ours, with the items that they added or moved put where they have them.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::sides::{Side, Sides};

/// Each list has only the items that stay. `choose` decides for an item that the two sides moved to different places.
pub fn merge_order<T: Copy + Eq + Hash>(lists: Sides<&[T]>, mut choose: impl FnMut(T) -> Side) -> Vec<T> {
    let sets = lists.map(|list| list.iter().copied().collect::<HashSet<_>>());
    let is_common = |item: &T| sets.as_ref().all().iter().all(|set| set.contains(item));
    let common = lists.map(|list| list.iter().copied().filter(is_common).collect::<Vec<_>>());
    let mut placed_by_them: HashSet<_> = sets.theirs.difference(&sets.ours).copied().collect();
    if common.theirs != common.base && common.theirs != common.ours {
        let moved_by_us = moved(&common.base, &common.ours);
        let predecessors = common.as_ref().map(|list| {
            list.iter().skip(1).zip(list).map(|(&item, &before)| (item, before)).collect::<HashMap<_, _>>()
        });
        let moved_by_them = moved(&common.base, &common.theirs);
        for item in common.theirs.iter().copied().filter(|item| moved_by_them.contains(item)) {
            let is_contested =
                moved_by_us.contains(&item) && predecessors.ours.get(&item) != predecessors.theirs.get(&item);
            if !is_contested || choose(item) == Side::Theirs {
                placed_by_them.insert(item);
            }
        }
    }

    let mut followers = HashMap::<Option<T>, Vec<T>>::new();
    let mut anchor = None;
    for &item in lists.theirs {
        if placed_by_them.contains(&item) {
            followers.entry(anchor).or_default().push(item);
        } else {
            anchor = Some(item);
        }
    }
    // What both have added after one item comes ours first.
    let mut order = Vec::new();
    let mut waiting = followers.remove(&None).unwrap_or_default();
    for &item in lists.ours.iter().filter(|item| !placed_by_them.contains(item)) {
        if sets.theirs.contains(&item) {
            order.append(&mut waiting);
            waiting = followers.remove(&Some(item)).unwrap_or_default();
        }
        order.push(item);
    }
    order.append(&mut waiting);
    order
}

/// The fewest items whose moving turns `base` into `side`: those outside a longest rising run of their old places.
fn moved<T: Copy + Eq + Hash>(base: &[T], side: &[T]) -> HashSet<T> {
    let old_places: HashMap<_, _> = base.iter().zip(0_usize..).collect();
    // For each length of run, the index in `side` at which the one that ends lowest does so.
    let mut ends = Vec::<usize>::new();
    let mut previous = Vec::new();
    for (index, item) in side.iter().enumerate() {
        let length = ends.partition_point(|&end| old_places[&side[end]] < old_places[item]);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        if length == ends.len() {
            ends.push(index);
        } else {
            ends[length] = index;
        }
    }
    let mut moved: HashSet<_> = side.iter().copied().collect();
    for index in std::iter::successors(ends.last().copied(), |&index| previous[index]) {
        moved.remove(&side[index]);
    }
    moved
}
