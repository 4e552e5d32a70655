//! Searches for the one pattern that best picks out the cells of a class.

use super::facts::{CellSet, Facts, Literal};

/// How many patterns are tried side by side while one is grown.
const BEAM_WIDTH: usize = 6;
/// How many cells a pattern is also grown round, one pattern each.
const SEED_CELLS: usize = 6;
const MAX_LITERALS: usize = 14;
/// One wrong cell for this many right ones is a slip of the hand, and not something to write a rule round.
const RIGHT_CELLS_PER_SLIP: usize = 60;
/// In a pattern's worth, a wrong cell cancels this many right ones.
const WRONG_CELL_PENALTY: f64 = 8.0;
/// How much the cost of its facts counts against a pattern.
const COST_WEIGHT: f64 = 0.02;

pub struct Pattern {
    pub literals: Vec<Literal>,
    /// The cells that it takes.
    pub cells: CellSet,
    /// The cells that it gets right, less a little for being long or far-fetched.
    pub worth: f64,
}

/// How many cells a pattern takes, and how many of those are of the wanted class.
#[derive(Clone, Copy)]
struct Tally {
    all: usize,
    right: usize,
}

impl Tally {
    fn wrong(self) -> usize {
        self.all - self.right
    }

    fn is_clean(self) -> bool {
        self.wrong() <= self.right / RIGHT_CELLS_PER_SLIP
    }

    fn is_purer_than(self, other: Self) -> bool {
        self.right as u64 * other.all as u64 > other.right as u64 * self.all as u64
    }

    fn is_as_good_as(self, other: Self) -> bool {
        self.right >= other.right && self.wrong() <= other.wrong()
    }
}

/// The cells that some literals take.
struct Coverage {
    cells: CellSet,
    right_cells: CellSet,
    tally: Tally,
}

impl Coverage {
    /// The tallies after adding a fact, and after adding its opposite.
    fn split_by(&self, facts: &Facts, fact: usize) -> [(Literal, Tally); 2] {
        let fact_cells = &facts.get(fact).cells;
        let all = self.cells.intersection_count(fact_cells);
        let right = self.right_cells.intersection_count(fact_cells);
        [
            (Literal { fact, holds: true }, Tally { all, right }),
            (
                Literal { fact, holds: false },
                Tally { all: self.tally.all - all, right: self.tally.right - right },
            ),
        ]
    }
}

/// Sorted literals that the beam search may go on from.
struct Candidate {
    literals: Vec<Literal>,
    gain: f64,
}

pub struct Search<'a> {
    pub facts: &'a Facts,
    /// The cells that no earlier pattern has taken.
    pub remaining: &'a CellSet,
    /// Those of them that are of the class. There is at least one.
    pub wanted: &'a CellSet,
}

impl Search<'_> {
    /// The best pattern that takes only wanted cells, apart from slips.
    pub fn best_pattern(&self) -> Option<Pattern> {
        let mut best = self.grow_in_beam();
        let step = self.wanted.count_ones(..).div_ceil(SEED_CELLS);
        for seed in self.wanted.ones().step_by(step) {
            if let Some(pattern) = self.grow_round(seed) {
                keep_better(&mut best, pattern);
            }
        }
        best
    }

    fn coverage(&self, literals: &[Literal]) -> Coverage {
        let cells = self.facts.matching(literals, self.remaining);
        let right_cells = &cells & self.wanted;
        let tally = Tally { all: cells.count_ones(..), right: right_cells.count_ones(..) };
        Coverage { cells, right_cells, tally }
    }

    /// Lowers a score by the cost of the literals that earn it.
    fn discounted(&self, score: f64, literals: &[Literal]) -> f64 {
        score / (1.0 + COST_WEIGHT * self.facts.cost(literals))
    }

    /// Adds one literal at a time to each of the few most promising patterns.
    fn grow_in_beam(&self) -> Option<Pattern> {
        let mut beam = vec![Vec::new()];
        let mut best = None;
        for _ in 0..=MAX_LITERALS {
            let mut candidates = Vec::new();
            for literals in &beam {
                let coverage = self.coverage(literals);
                if coverage.tally.is_clean() {
                    keep_better(&mut best, self.pruned(literals.clone()));
                }
                if coverage.tally.wrong() > 0 {
                    candidates.extend(self.extensions(literals, &coverage, best.as_ref()));
                }
            }
            candidates.sort_by(|first, second| {
                second.gain.total_cmp(&first.gain).then_with(|| first.literals.cmp(&second.literals))
            });
            candidates.dedup_by(|first, second| first.literals == second.literals);
            beam = candidates.into_iter().take(BEAM_WIDTH).map(|candidate| candidate.literals).collect();
        }
        best
    }

    /// The patterns with one more literal that are purer, and that could still beat the best.
    fn extensions(
        &self,
        literals: &[Literal],
        coverage: &Coverage,
        best: Option<&Pattern>,
    ) -> Vec<Candidate> {
        let remaining = self.remaining.count_ones(..) as f64;
        let wanted = self.wanted.count_ones(..) as f64;
        let mut candidates = Vec::new();
        for (literal, tally) in self.facts.indices().flat_map(|fact| coverage.split_by(self.facts, fact)) {
            let right = tally.right as f64;
            if !tally.is_purer_than(coverage.tally) || best.is_some_and(|best| right <= best.worth) {
                continue;
            }
            let mut literals = [literals, &[literal]].concat();
            literals.sort_unstable();
            let purity = right / tally.all as f64;
            let gain = self.discounted(right * (purity * remaining / wanted).ln(), &literals);
            candidates.push(Candidate { literals, gain });
        }
        candidates
    }

    /// Narrows a pattern by what is true of one wanted cell. Unlike the beam, this cannot wander off and fail.
    fn grow_round(&self, seed: usize) -> Option<Pattern> {
        let mut literals = Vec::new();
        loop {
            let coverage = self.coverage(&literals);
            if coverage.tally.is_clean() {
                literals.sort_unstable();
                return Some(self.pruned(literals));
            }
            literals.push(self.best_literal_of(seed, &coverage)?);
        }
    }

    /// Of the literals that are true of `seed` and rule out a wrong cell, the one with the most gain.
    /// The cheapest wins a tie.
    fn best_literal_of(&self, seed: usize, coverage: &Coverage) -> Option<Literal> {
        let before = coverage.tally;
        let mut best: Option<(f64, Literal)> = None;
        for fact in self.facts.indices() {
            let [if_true, if_false] = coverage.split_by(self.facts, fact);
            let (literal, after) = if self.facts.get(fact).cells.contains(seed) { if_true } else { if_false };
            if after.wrong() >= before.wrong() {
                continue;
            }
            let right = after.right as f64;
            let purity_ratio = right * before.all as f64 / (after.all as f64 * before.right as f64);
            let gain = self.discounted(right * purity_ratio.ln(), &[literal]);
            if best.is_none_or(|(best_gain, _)| gain.total_cmp(&best_gain).is_gt()) {
                best = Some((gain, literal));
            }
        }
        best.map(|(_, literal)| literal)
    }

    /// Drops each literal that the pattern does as well without, dearest first, and swaps others for cheaper ones.
    fn pruned(&self, mut literals: Vec<Literal>) -> Pattern {
        let mut tally = self.coverage(&literals).tally;
        for index in (0..literals.len()).rev() {
            let removed = literals.remove(index);
            let without = self.coverage(&literals);
            if without.tally.is_as_good_as(tally) {
                tally = without.tally;
                continue;
            }
            let mut cheaper = (0..removed.fact).flat_map(|fact| without.split_by(self.facts, fact));
            if let Some((literal, new_tally)) = cheaper.find(|(_, new_tally)| new_tally.is_as_good_as(tally))
            {
                literals.insert(index, literal);
                tally = new_tally;
            } else {
                literals.insert(index, removed);
            }
        }
        let worth =
            self.discounted(tally.right as f64 - WRONG_CELL_PENALTY * tally.wrong() as f64, &literals);
        Pattern { cells: self.facts.matching(&literals, self.remaining), literals, worth }
    }
}

/// The earlier pattern wins a tie.
fn keep_better(best: &mut Option<Pattern>, pattern: Pattern) {
    if best.as_ref().is_none_or(|best| pattern.worth > best.worth) {
        *best = Some(pattern);
    }
}
