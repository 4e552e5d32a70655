//! Finds a way to draw a graph without crossings, by the left-right test of de Fraysseix and Rosenstiehl.
//!
//! A depth-first search splits the links into tree darts, and back darts that return to an ancestor. The graph is
//! planar if each back dart can be given a side of the tree, left or right, so that no two cross. The terms are those
//! of Brandes, "The Left-Right Planarity Test" (2009).

use super::darts::{Dart, Rotation, darts_by_room, head, link_of, tail, twin};
use crate::project::Link;

/// Returns `None` if the graph is not planar. No two links may join the same rooms.
pub fn embed(room_count: usize, links: &[Link]) -> Option<Rotation> {
    let tree = SearchTree::of(room_count, links);
    let sides = Sides::of(&tree)?;
    Some(rotation_of(&tree, &sides.resolved()))
}

pub fn is_planar(room_count: usize, links: &[Link]) -> bool {
    Sides::of(&SearchTree::of(room_count, links)).is_some()
}

/// The graph with each link directed as a depth-first search met it.
struct SearchTree<'a> {
    links: &'a [Link],
    roots: Vec<usize>,
    /// These three have an entry for each room. `outgoing` is in the order of nesting.
    height: Vec<usize>,
    parent: Vec<Option<Dart>>,
    outgoing: Vec<Vec<Dart>>,
    /// The lowest and the second lowest height that a path through each dart returns to.
    lowpoint: Vec<usize>,
    second_lowpoint: Vec<usize>,
}

const UNVISITED: usize = usize::MAX;

impl<'a> SearchTree<'a> {
    fn of(room_count: usize, links: &'a [Link]) -> Self {
        let mut tree = Self {
            links,
            roots: Vec::new(),
            height: vec![UNVISITED; room_count],
            parent: vec![None; room_count],
            outgoing: vec![Vec::new(); room_count],
            lowpoint: vec![0; 2 * links.len()],
            second_lowpoint: vec![0; 2 * links.len()],
        };
        let darts = darts_by_room(room_count, links);
        let mut is_directed = vec![false; links.len()];
        for room in 0..room_count {
            if tree.height[room] == UNVISITED {
                tree.height[room] = 0;
                tree.roots.push(room);
                tree.direct_from(room, &darts, &mut is_directed);
            }
        }
        let mut outgoing = std::mem::take(&mut tree.outgoing);
        for darts in &mut outgoing {
            darts.sort_by_key(|&dart| tree.nesting_depth(dart));
        }
        Self { outgoing, ..tree }
    }

    fn direct_from(&mut self, room: usize, darts: &[Vec<Dart>], is_directed: &mut [bool]) {
        for &dart in &darts[room] {
            if std::mem::replace(&mut is_directed[link_of(dart)], true) {
                continue;
            }
            self.outgoing[room].push(dart);
            self.lowpoint[dart] = self.height[room];
            self.second_lowpoint[dart] = self.height[room];
            let next = head(self.links, dart);
            if self.height[next] == UNVISITED {
                self.parent[next] = Some(dart);
                self.height[next] = self.height[room] + 1;
                self.direct_from(next, darts, is_directed);
            } else {
                self.lowpoint[dart] = self.height[next];
            }
            if let Some(parent) = self.parent[room] {
                self.pass_lowpoints_up(dart, parent);
            }
        }
    }

    fn pass_lowpoints_up(&mut self, child: Dart, parent: Dart) {
        let lowest = self.lowpoint[child].min(self.lowpoint[parent]);
        let next_above = |dart: Dart| {
            if self.lowpoint[dart] == lowest { self.second_lowpoint[dart] } else { self.lowpoint[dart] }
        };
        self.second_lowpoint[parent] = next_above(child).min(next_above(parent));
        self.lowpoint[parent] = lowest;
    }

    /// A dart with a greater depth must lie inside one with a lesser, if both are on the same side.
    fn nesting_depth(&self, dart: Dart) -> usize {
        let has_chord = self.second_lowpoint[dart] < self.height[tail(self.links, dart)];
        2 * self.lowpoint[dart] + usize::from(has_chord)
    }

    fn is_tree_dart(&self, dart: Dart) -> bool {
        self.parent[head(self.links, dart)] == Some(dart)
    }

    fn returns_below_its_tail(&self, dart: Dart) -> bool {
        self.lowpoint[dart] < self.height[tail(self.links, dart)]
    }
}

/// Back darts that must share a side. Each refers to the next lower one.
#[derive(Clone, Copy)]
struct Interval {
    low: Dart,
    high: Dart,
}

/// Two intervals that must be on opposite sides.
#[derive(Clone, Copy, Default)]
struct ConflictPair {
    left: Option<Interval>,
    right: Option<Interval>,
}

impl ConflictPair {
    fn swapped(self) -> Self {
        Self { left: self.right, right: self.left }
    }
}

/// The side of each dart, as the same as another's or the opposite.
struct Sides<'a> {
    tree: &'a SearchTree<'a>,
    reference: Vec<Option<Dart>>,
    is_opposite: Vec<bool>,
    /// The back dart by which each dart returns lowest.
    lowest_return: Vec<Dart>,
    conflicts: Vec<ConflictPair>,
}

impl<'a> Sides<'a> {
    fn of(tree: &'a SearchTree<'a>) -> Option<Self> {
        let dart_count = tree.lowpoint.len();
        let mut sides = Self {
            tree,
            reference: vec![None; dart_count],
            is_opposite: vec![false; dart_count],
            lowest_return: (0..dart_count).collect(),
            conflicts: Vec::new(),
        };
        for &root in &tree.roots {
            sides.constrain_below(root)?;
        }
        Some(sides)
    }

    fn constrain_below(&mut self, room: usize) -> Option<()> {
        let tree = self.tree;
        for (index, &dart) in tree.outgoing[room].iter().enumerate() {
            let earlier_pairs = self.conflicts.len();
            if tree.is_tree_dart(dart) {
                self.constrain_below(head(tree.links, dart))?;
                self.leave(dart);
            } else {
                self.conflicts
                    .push(ConflictPair { left: None, right: Some(Interval { low: dart, high: dart }) });
            }
            let Some(parent) = tree.parent[room].filter(|_| tree.returns_below_its_tail(dart)) else {
                continue;
            };
            if index == 0 {
                self.lowest_return[parent] = self.lowest_return[dart];
            } else {
                self.add_constraints(dart, parent, earlier_pairs)?;
            }
        }
        Some(())
    }

    /// Puts all the returns of `dart` on one side, and on the other those of its earlier siblings that they would cross.
    fn add_constraints(&mut self, dart: Dart, parent: Dart, earlier_pairs: usize) -> Option<()> {
        let lowpoint = &self.tree.lowpoint;
        let mut merged = ConflictPair::default();
        while self.conflicts.len() > earlier_pairs {
            let pair = self.conflicts.pop()?;
            let returns = pair.left.xor(pair.right)?;
            if lowpoint[returns.low] > lowpoint[parent] {
                merged.right = self.chain(merged.right, Some(returns));
            } else {
                self.reference[returns.low] = Some(self.lowest_return[parent]);
            }
        }
        let would_cross =
            |side: Option<Interval>| side.is_some_and(|side| lowpoint[side.high] > lowpoint[dart]);
        while let Some(mut pair) =
            self.conflicts.pop_if(|pair| would_cross(pair.left) || would_cross(pair.right))
        {
            if would_cross(pair.right) {
                pair = pair.swapped();
            }
            if would_cross(pair.right) {
                return None;
            }
            merged.right = self.chain(merged.right, pair.right);
            merged.left = self.chain(merged.left, pair.left);
        }
        if merged.left.is_some() || merged.right.is_some() {
            self.conflicts.push(merged);
        }
        Some(())
    }

    fn chain(&mut self, upper: Option<Interval>, lower: Option<Interval>) -> Option<Interval> {
        let (Some(upper), Some(lower)) = (upper, lower) else { return upper.or(lower) };
        self.reference[upper.low] = Some(lower.high);
        Some(Interval { low: lower.low, high: upper.high })
    }

    /// Drops the back darts that end at a tree dart's tail, and gives the tree dart the side of its highest return.
    fn leave(&mut self, dart: Dart) {
        let tree = self.tree;
        let room = tail(tree.links, dart);
        let ends_here = |pair: &mut ConflictPair| {
            [pair.left, pair.right].iter().flatten().all(|side| tree.lowpoint[side.low] == tree.height[room])
        };
        while let Some(pair) = self.conflicts.pop_if(ends_here) {
            if let Some(left) = pair.left {
                self.is_opposite[left.low] = true;
            }
        }
        let Some(mut pair) = self.conflicts.pop() else { return };
        pair.left = self.trimmed(pair.left, pair.right, room);
        pair.right = self.trimmed(pair.right, pair.left, room);
        self.conflicts.push(pair);
        if tree.returns_below_its_tail(dart) {
            let highest = [pair.left, pair.right].into_iter().flatten().map(|side| side.high);
            self.reference[dart] = highest.max_by_key(|&high| tree.lowpoint[high]);
        }
    }

    fn trimmed(&mut self, side: Option<Interval>, other: Option<Interval>, room: usize) -> Option<Interval> {
        let Interval { low, high } = side?;
        let mut downwards = std::iter::successors(Some(high), |&dart| self.reference[dart]);
        let high = downwards.find(|&dart| head(self.tree.links, dart) != room);
        if high.is_none() {
            self.reference[low] = other.map(|other| other.low);
            self.is_opposite[low] = true;
        }
        Some(Interval { low, high: high? })
    }

    /// Whether each dart is on the left.
    fn resolved(&self) -> Vec<bool> {
        let is_left = |dart: Dart| {
            let chain = std::iter::successors(Some(dart), |&dart| self.reference[dart]);
            chain.filter(|&dart| self.is_opposite[dart]).count() % 2 == 1
        };
        (0..self.reference.len()).map(is_left).collect()
    }
}

fn rotation_of(tree: &SearchTree, is_left: &[bool]) -> Rotation {
    let mut outgoing = tree.outgoing.clone();
    for darts in &mut outgoing {
        darts.sort_by_key(|&dart| {
            let depth = tree.nesting_depth(dart) as isize;
            if is_left[dart] { -depth } else { depth }
        });
    }
    let mut rotation = vec![Vec::new(); outgoing.len()];
    let mut returns = vec![Returns::default(); outgoing.len()];
    for &root in &tree.roots {
        arrange_below(tree, &outgoing, is_left, root, &mut returns, &mut rotation);
    }
    rotation
}

/// The back darts that have come to a room from the subtree that is being visited, as they leave that room.
#[derive(Clone, Default)]
struct Returns {
    left: Vec<Dart>,
    right: Vec<Dart>,
}

fn arrange_below(
    tree: &SearchTree,
    outgoing: &[Vec<Dart>],
    is_left: &[bool],
    room: usize,
    returns: &mut [Returns],
    rotation: &mut Rotation,
) {
    rotation[room].extend(tree.parent[room].map(twin));
    for &dart in &outgoing[room] {
        let next = head(tree.links, dart);
        if tree.is_tree_dart(dart) {
            arrange_below(tree, outgoing, is_left, next, returns, rotation);
        } else if is_left[dart] {
            returns[next].left.push(twin(dart));
        } else {
            returns[next].right.push(twin(dart));
        }
        let Returns { left, right } = std::mem::take(&mut returns[room]);
        rotation[room].extend(left.into_iter().rev());
        rotation[room].push(dart);
        rotation[room].extend(right.into_iter().rev());
    }
}
