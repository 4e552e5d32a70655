//! Yes-or-no facts about the terrain round each cell of an example, one bit a cell.

use std::collections::BTreeSet;

use crate::grid::{Cell, Grid, Rect};
use crate::rules::{RuleSet, TerrainId, Value};

/// A 7×7 window: far enough for a wall's top, and for the cliff two cells under its foot.
const REACH: i32 = 3;

/// A set of cells, by their index.
#[derive(Clone, Debug, PartialEq)]
pub struct Bits(Vec<u64>);

impl Bits {
    pub fn from_fn(length: usize, is: impl Fn(usize) -> bool) -> Self {
        let word = |first: usize| {
            (first..length.min(first + 64))
                .fold(0, |word, index| word | u64::from(is(index)) << (index - first))
        };
        Self((0..length).step_by(64).map(word).collect())
    }

    pub fn full(length: usize) -> Self {
        Self::from_fn(length, |_| true)
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn count_shared(&self, other: &Self) -> u32 {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones()).sum()
    }

    pub fn with(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a & b).collect())
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a & !b).collect())
    }

    pub fn has(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    pub fn ones(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().filter(|word| *word.1 != 0).flat_map(|(index, &word)| {
            std::iter::successors(Some(word), |word| Some(word & (word - 1)).filter(|&rest| rest != 0))
                .map(move |word| index * 64 + word.trailing_zeros() as usize)
        })
    }
}

/// A fact, or its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Literal {
    pub fact: usize,
    pub holds: bool,
}

struct Fact {
    at: Cell,
    value: Value,
    cells: Bits,
}

/// Nearest first, and at one distance the general before the particular.
pub struct Facts(Vec<Fact>);

impl Facts {
    /// Whether each cell of the window is walkable and, `by_name`, which terrain it is.
    pub fn of(cells: &[Cell], terrain: &Grid<TerrainId>, rules: &RuleSet, by_name: bool) -> Self {
        let present: BTreeSet<_> = terrain.filled().map(|(_, id)| id).collect();
        let named = present.iter().filter_map(|&id| rules.terrain(id)).filter(|_| by_name);
        let mut facts = Vec::new();
        for value in
            [Value::Walkable].into_iter().chain(named.map(|terrain| Value::Named(terrain.name.clone())))
        {
            let members: Vec<_> =
                (0..=TerrainId::MAX).map(|id| rules.terrain_is(id, std::slice::from_ref(&value))).collect();
            for at in Rect::of(Cell::ZERO).grown(REACH).cells() {
                let cells =
                    Bits::from_fn(cells.len(), |index| members[usize::from(terrain.get(cells[index] + at))]);
                facts.push(Fact { at, value: value.clone(), cells });
            }
        }
        facts.sort_by(|a, b| cost_of(a).total_cmp(&cost_of(b)));
        Self(facts)
    }

    /// Only some of the cells, numbered anew.
    pub fn among(&self, cells: &[usize]) -> Self {
        let among = |fact: &Fact| Fact {
            at: fact.at,
            value: fact.value.clone(),
            cells: Bits::from_fn(cells.len(), |index| fact.cells.has(cells[index])),
        };
        Self(self.0.iter().map(among).collect())
    }

    pub fn indices(&self) -> std::ops::Range<usize> {
        0..self.0.len()
    }

    pub fn cells(&self, fact: usize) -> &Bits {
        &self.0[fact].cells
    }

    pub fn meaning(&self, fact: usize) -> (Cell, &Value) {
        (self.0[fact].at, &self.0[fact].value)
    }

    /// How unlikely a designer is to have meant it.
    pub fn cost(&self, fact: usize) -> f64 {
        cost_of(&self.0[fact])
    }

    /// A hash of all that is known about a cell within `reach`.
    pub fn context(&self, cell: usize, reach: i32) -> u64 {
        let near = self.0.iter().filter(|fact| fact.at.reach() <= reach);
        near.zip(0..)
            .filter(|(fact, _)| fact.cells.has(cell))
            .fold(0, |hash, (_, index)| hash ^ crate::hash::mix(index + 1))
    }

    pub fn whole_context(&self, cell: usize) -> u64 {
        self.context(cell, REACH)
    }

    pub fn narrow(&self, cells: &Bits, literal: Literal) -> Bits {
        if literal.holds {
            cells.with(self.cells(literal.fact))
        } else {
            cells.without(self.cells(literal.fact))
        }
    }

    pub fn matching(&self, literals: &[Literal], cells: &Bits) -> Bits {
        literals.iter().fold(cells.clone(), |cells, &literal| self.narrow(&cells, literal))
    }
}

fn cost_of(fact: &Fact) -> f64 {
    let particular = if fact.value == Value::Walkable { 0.0 } else { 0.6 };
    1.0 + particular + 0.1 * f64::from(fact.at.x.pow(2) + fact.at.y.pow(2))
}
