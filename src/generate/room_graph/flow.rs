//! The cheapest flow through a network, by one shortest path after another.

use std::collections::VecDeque;

pub const UNLIMITED: i32 = i32::MAX / 2;

/// Each pipe has a partner that runs the other way, at the next odd index. Flow in that takes flow in the pipe back.
struct Pipe {
    to: usize,
    spare: i32,
    cost: i32,
}

pub struct Network {
    pipes: Vec<Pipe>,
    pipes_from: Vec<Vec<usize>>,
    /// What each node has still to send, or if it is negative, to receive.
    surplus: Vec<i32>,
}

impl Network {
    pub fn new(node_count: usize) -> Self {
        Self { pipes: Vec::new(), pipes_from: vec![Vec::new(); node_count], surplus: vec![0; node_count] }
    }

    pub fn supply(&mut self, node: usize, amount: i32) {
        self.surplus[node] += amount;
    }

    /// Returns the pipe's number, for [`Self::flow_in`]. The cost must not be negative.
    pub fn add_pipe(&mut self, from: usize, to: usize, capacity: i32, cost: i32) -> usize {
        let number = self.pipes.len();
        self.pipes_from[from].push(number);
        self.pipes.push(Pipe { to, spare: capacity, cost });
        self.pipes_from[to].push(number + 1);
        self.pipes.push(Pipe { to: from, spare: 0, cost: -cost });
        number
    }

    pub fn flow_in(&self, pipe: usize) -> i32 {
        self.pipes[pipe + 1].spare
    }

    /// Sends every surplus to the nodes that lack it, as far as pipes lead there.
    pub fn solve(&mut self) {
        for source in 0..self.surplus.len() {
            while self.surplus[source] > 0 {
                let Some(path) = self.cheapest_path(source) else { break };
                self.surplus[source] -= 1;
                self.surplus[self.pipes[path[0]].to] += 1;
                for pipe in path {
                    self.pipes[pipe].spare -= 1;
                    self.pipes[pipe ^ 1].spare += 1;
                }
            }
        }
    }

    /// The pipes from `source` to the nearest node that lacks flow, the last one first.
    fn cheapest_path(&self, source: usize) -> Option<Vec<usize>> {
        let mut costs = vec![i32::MAX; self.surplus.len()];
        let mut entered_by = vec![0; self.surplus.len()];
        let mut is_queued = vec![false; self.surplus.len()];
        let mut queue = VecDeque::from([source]);
        costs[source] = 0;
        while let Some(node) = queue.pop_front() {
            is_queued[node] = false;
            for &number in &self.pipes_from[node] {
                let Pipe { to, spare, cost } = self.pipes[number];
                if spare > 0 && costs[node] + cost < costs[to] {
                    costs[to] = costs[node] + cost;
                    entered_by[to] = number;
                    if !std::mem::replace(&mut is_queued[to], true) {
                        queue.push_back(to);
                    }
                }
            }
        }
        let lacking = (0..costs.len()).filter(|&node| self.surplus[node] < 0 && costs[node] != i32::MAX);
        let mut node = lacking.min_by_key(|&node| costs[node])?;
        let mut path = Vec::new();
        while node != source {
            path.push(entered_by[node]);
            node = self.pipes[entered_by[node] ^ 1].to;
        }
        Some(path)
    }
}
