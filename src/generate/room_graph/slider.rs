//! Slides positions along a line to the lowest cost at which the least distances between them hold.
//!
//! This is the network simplex method. Positions that have run into each other form trees. A branch that would gain by
//! moving, and that its joint does not hold back, slides until it meets another limit, and hangs from there.

/// Steps that move nothing could go round in a circle, so there are at most this many for each position.
const MOST_STEPS_EACH: usize = 30;

/// One position must be at least `least` beyond another.
#[derive(Clone, Copy)]
struct Limit {
    other: usize,
    least: i32,
}

/// How a position hangs from another, which is at its least distance.
#[derive(Clone, Copy)]
struct Joint {
    parent: usize,
    /// The direction in which the parent is in the way: 1 or -1.
    blocks: i32,
}

#[derive(Default)]
struct Position {
    value: i32,
    /// What it costs to move up by one: the position alone, and with all that hangs from it.
    cost: i32,
    branch_cost: i32,
    /// What it runs into as it moves up, and as it moves down.
    above: Vec<Limit>,
    below: Vec<Limit>,
    joint: Option<Joint>,
    children: Vec<usize>,
    is_moving: bool,
}

#[derive(Default)]
pub struct Slider {
    positions: Vec<Position>,
}

impl Slider {
    /// Returns the position's number.
    pub fn add(&mut self, value: i32) -> usize {
        self.positions.push(Position { value, ..Position::default() });
        self.positions.len() - 1
    }

    pub fn position(&self, number: usize) -> i32 {
        self.positions[number].value
    }

    /// Keeps `high` at least `least` beyond `low`, or if it is not that far now, as far as it is.
    pub fn keep_apart(&mut self, low: usize, high: usize, least: i32) {
        let least = least.min(self.position(high) - self.position(low));
        self.positions[low].above.push(Limit { other: high, least });
        self.positions[high].below.push(Limit { other: low, least });
    }

    /// Keeps two positions as far apart as they are now.
    pub fn tie(&mut self, first: usize, second: usize) {
        self.keep_apart(first, second, i32::MAX);
        self.keep_apart(second, first, i32::MAX);
    }

    /// Makes each step of distance from `low` to `high` cost this much.
    pub fn pull_together(&mut self, low: usize, high: usize, cost: i32) {
        self.positions[low].cost -= cost;
        self.positions[high].cost += cost;
    }

    /// The positions that one would run into in a direction, each with the steps that are free until then.
    fn ahead_of(&self, number: usize, direction: i32) -> impl Iterator<Item = (i32, usize)> {
        let position = &self.positions[number];
        let limits = if direction > 0 { &position.above } else { &position.below };
        limits.iter().map(move |limit| {
            (direction * (self.position(limit.other) - position.value) - limit.least, limit.other)
        })
    }

    /// Moves one position alone, as far as it is free to and that costs nothing.
    pub fn slide_towards(&mut self, number: usize, aim: i32) {
        let way = aim - self.position(number);
        if way.signum() * self.positions[number].cost <= 0 {
            let steps = self.ahead_of(number, way.signum()).map(|(free, _)| free).fold(way.abs(), i32::min);
            self.positions[number].value += way.signum() * steps;
        }
    }

    pub fn minimise(&mut self) {
        let count = self.positions.len();
        for position in &mut self.positions {
            position.branch_cost = position.cost;
        }
        let mut steps_left = MOST_STEPS_EACH * count;
        let mut settled_in_a_row = 0;
        let mut number = 0;
        while settled_in_a_row < count && steps_left > 0 {
            if self.move_branch(number) {
                steps_left -= 1;
                settled_in_a_row = 0;
            } else {
                settled_in_a_row += 1;
            }
            number = (number + 1) % count;
        }
    }

    /// Returns whether the branch at `root` wanted to move.
    fn move_branch(&mut self, root: usize) -> bool {
        let direction = -self.positions[root].branch_cost.signum();
        if direction == 0 || self.positions[root].joint.is_some_and(|joint| joint.blocks == direction) {
            return false;
        }
        let mut branch = vec![root];
        let mut visited = 0;
        while let Some(&member) = branch.get(visited) {
            visited += 1;
            self.positions[member].is_moving = true;
            branch.extend(&self.positions[member].children);
        }
        let meetings = branch.iter().flat_map(|&member| {
            self.ahead_of(member, direction).map(move |(free, other)| (free, member, other))
        });
        let first_meeting = meetings.filter(|&(_, _, other)| !self.positions[other].is_moving).min();
        for &member in &branch {
            self.positions[member].is_moving = false;
            self.positions[member].value += direction * first_meeting.map_or(0, |(free, ..)| free);
        }
        let Some((_, member, parent)) = first_meeting else { return false };
        self.unhang(root);
        self.make_root(member);
        self.hang(member, Joint { parent, blocks: direction });
        true
    }

    fn hang(&mut self, number: usize, joint: Joint) {
        self.positions[number].joint = Some(joint);
        self.positions[joint.parent].children.push(number);
        self.add_to_ancestors(number, self.positions[number].branch_cost);
    }

    fn unhang(&mut self, number: usize) -> Option<Joint> {
        self.add_to_ancestors(number, -self.positions[number].branch_cost);
        let joint = self.positions[number].joint.take()?;
        self.positions[joint.parent].children.retain(|&child| child != number);
        Some(joint)
    }

    fn add_to_ancestors(&mut self, mut number: usize, cost: i32) {
        while let Some(joint) = self.positions[number].joint {
            number = joint.parent;
            self.positions[number].branch_cost += cost;
        }
    }

    /// Turns round the joints from a position up to the root of its tree, the topmost first.
    fn make_root(&mut self, number: usize) {
        let parent_of = |&number: &usize| self.positions[number].joint.map(|joint| joint.parent);
        let path: Vec<_> = std::iter::successors(Some(number), parent_of).collect();
        for &child in path.iter().rev().skip(1) {
            if let Some(joint) = self.unhang(child) {
                self.hang(joint.parent, Joint { parent: child, blocks: -joint.blocks });
            }
        }
    }
}
