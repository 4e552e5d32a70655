//! Slides positions along a line to lower a cost, while the least distances between them hold.

/// One position must be at least `least` beyond another.
#[derive(Clone, Copy)]
struct Limit {
    other: usize,
    least: i32,
}

#[derive(Default)]
pub struct Slider {
    positions: Vec<i32>,
    /// What it costs to move each position up by one.
    costs: Vec<i32>,
    /// For each position, those that it pushes as it moves up, and as it moves down.
    above: Vec<Vec<Limit>>,
    below: Vec<Vec<Limit>>,
    is_in_cluster: Vec<bool>,
}

/// Positions that can move only together, with what a step costs and how many steps are free.
pub struct Cluster {
    pub members: Vec<usize>,
    pub cost: i32,
    pub free_steps: i32,
}

impl Slider {
    /// Returns the position's number.
    pub fn add(&mut self, position: i32) -> usize {
        self.positions.push(position);
        self.costs.push(0);
        self.above.push(Vec::new());
        self.below.push(Vec::new());
        self.is_in_cluster.push(false);
        self.positions.len() - 1
    }

    pub fn position(&self, number: usize) -> i32 {
        self.positions[number]
    }

    /// Keeps `high` at least `least` beyond `low`, or if it is not that far now, as far as it is.
    pub fn keep_apart(&mut self, low: usize, high: usize, least: i32) {
        let least = least.min(self.positions[high] - self.positions[low]);
        self.above[low].push(Limit { other: high, least });
        self.below[high].push(Limit { other: low, least });
    }

    /// Keeps two positions as far apart as they are now.
    pub fn tie(&mut self, first: usize, second: usize) {
        self.keep_apart(first, second, i32::MAX);
        self.keep_apart(second, first, i32::MAX);
    }

    pub fn add_cost(&mut self, number: usize, cost: i32) {
        self.costs[number] += cost;
    }

    /// Makes each step of distance from `low` to `high` cost this much.
    pub fn pull_together(&mut self, low: usize, high: usize, cost: i32) {
        self.add_cost(low, -cost);
        self.add_cost(high, cost);
    }

    /// What moves if a position takes a step of 1 or -1. There is none if nothing would ever stop it.
    pub fn cluster_of(&mut self, first: usize, step: i32) -> Option<Cluster> {
        let limits = if step > 0 { &self.above } else { &self.below };
        let slack = |from: usize, limit: &Limit| {
            step * (self.positions[limit.other] - self.positions[from]) - limit.least
        };
        let mut members = vec![first];
        self.is_in_cluster[first] = true;
        let mut done = 0;
        while let Some(&member) = members.get(done) {
            done += 1;
            for limit in limits[member].iter().filter(|limit| slack(member, limit) == 0) {
                if !std::mem::replace(&mut self.is_in_cluster[limit.other], true) {
                    members.push(limit.other);
                }
            }
        }
        let all_limits =
            members.iter().flat_map(|&member| limits[member].iter().map(move |limit| (member, limit)));
        let outward = all_limits.filter(|(_, limit)| !self.is_in_cluster[limit.other]);
        let free_steps = outward.map(|(member, limit)| slack(member, limit)).min();
        for &member in &members {
            self.is_in_cluster[member] = false;
        }
        let cost = step * members.iter().map(|&member| self.costs[member]).sum::<i32>();
        Some(Cluster { members, cost, free_steps: free_steps? })
    }

    pub fn shift(&mut self, cluster: &Cluster, by: i32) {
        for &member in &cluster.members {
            self.positions[member] += by;
        }
    }

    /// Moves each position that gains by it, with whatever it pushes, as far as it gains.
    pub fn sweep(&mut self) {
        let mut order: Vec<_> = (0..self.positions.len()).collect();
        for step in [-1, 1] {
            // Those in front go first, and make space for the rest.
            order.sort_by_key(|&number| -step * self.positions[number]);
            for &number in &order {
                while step * self.costs[number] < 0
                    && let Some(cluster) = self.cluster_of(number, step).filter(|cluster| cluster.cost < 0)
                {
                    self.shift(&cluster, step * cluster.free_steps);
                }
            }
        }
    }
}
