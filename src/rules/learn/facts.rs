//! Yes-or-no facts about the terrain round each cell of an example.

use std::collections::BTreeSet;
use std::ops::Range;

use fixedbitset::{Block, FixedBitSet};

use crate::grid::{Cell, Grid, Lattice};
use crate::hash;
use crate::rules::{RuleSet, TerrainCode, Value};

/// A 7×7 window reaches far enough for a wall's top, and for the cliff two cells under its foot.
pub const WINDOW_REACH: i32 = 3;

/// A fact costs 1, and more for naming a terrain and for each unit of its squared distance.
const NAMED_TERRAIN_COST: f64 = 0.6;
const DISTANCE_COST: f64 = 0.1;

/// A set of an example's cells, by their index.
pub type CellSet = FixedBitSet;

/// The cells, of the first `count`, that pass a test.
pub fn cells_where(count: usize, passes: impl Fn(usize) -> bool) -> CellSet {
    const BLOCK_BITS: usize = Block::BITS as usize;
    let block_from = |first: usize| {
        let cells = first..count.min(first + BLOCK_BITS);
        cells.fold(0, |block, cell| block | Block::from(passes(cell)) << (cell - first))
    };
    CellSet::with_capacity_and_blocks(count, (0..count).step_by(BLOCK_BITS).map(block_from))
}

/// A fact, or its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Literal {
    /// An index into the [`Facts`].
    pub fact: usize,
    pub holds: bool,
}

/// The fact that the terrain at an offset from a cell is `value`.
pub struct Fact {
    pub at: Cell,
    lattice: Lattice,
    pub value: Value,
    /// The cells of which it is true.
    pub cells: CellSet,
}

impl Fact {
    /// How unlikely it is that a designer meant this fact.
    pub fn cost(&self) -> f64 {
        let naming_cost = if self.value == Value::Walkable { 0.0 } else { NAMED_TERRAIN_COST };
        1.0 + naming_cost + DISTANCE_COST * self.lattice.on_ground(self.at).square_length().round()
    }
}

/// Cheapest first.
pub struct Facts(Vec<Fact>);

impl Facts {
    /// Whether each cell of the window is walkable.
    pub fn of_walkability(
        cells: &[Cell],
        lattice: Lattice,
        terrain: &Grid<TerrainCode>,
        rules: &RuleSet,
    ) -> Self {
        Self::about(&[Value::Walkable], cells, lattice, terrain, rules)
    }

    /// Whether each cell of the window is walkable, and which terrain it is.
    pub fn of_terrains(
        cells: &[Cell],
        lattice: Lattice,
        terrain: &Grid<TerrainCode>,
        rules: &RuleSet,
    ) -> Self {
        let codes: BTreeSet<_> = terrain.filled().map(|(_, code)| code).collect();
        let terrains = codes.into_iter().filter_map(|code| rules.terrain_coded(code));
        let mut values = vec![Value::Walkable];
        values.extend(terrains.map(|terrain| Value::Terrain(terrain.id)));
        Self::about(&values, cells, lattice, terrain, rules)
    }

    fn about(
        values: &[Value],
        cells: &[Cell],
        lattice: Lattice,
        terrain: &Grid<TerrainCode>,
        rules: &RuleSet,
    ) -> Self {
        let mut facts = Vec::new();
        for value in values {
            let codes = 0..=TerrainCode::MAX;
            let is_value: Vec<_> =
                codes.map(|code| rules.terrain_is(code, std::slice::from_ref(value))).collect();
            for at in lattice.within(WINDOW_REACH) {
                let cells = cells_where(cells.len(), |index| {
                    is_value[usize::from(terrain.get(lattice.step(cells[index], at)))]
                });
                facts.push(Fact { at, lattice, value: value.clone(), cells });
            }
        }
        facts.sort_by(|first, second| first.cost().total_cmp(&second.cost()));
        Self(facts)
    }

    /// The same facts about only some of the cells, which are numbered anew.
    pub fn restricted_to(&self, cells: &[usize]) -> Self {
        let mut facts = Vec::new();
        for fact in &self.0 {
            let cells = cells_where(cells.len(), |index| fact.cells.contains(cells[index]));
            facts.push(Fact { at: fact.at, lattice: fact.lattice, value: fact.value.clone(), cells });
        }
        Self(facts)
    }

    pub fn indices(&self) -> Range<usize> {
        0..self.0.len()
    }

    pub fn get(&self, index: usize) -> &Fact {
        &self.0[index]
    }

    pub fn cost(&self, literals: &[Literal]) -> f64 {
        literals.iter().map(|literal| self.get(literal.fact).cost()).sum()
    }

    /// A hash of all that is true within `reach` of a cell.
    pub fn context(&self, cell: usize, reach: i32) -> u64 {
        let mut context = 0;
        for (fact, number) in self.0.iter().filter(|fact| fact.lattice.reach(fact.at) <= reach).zip(1..) {
            if fact.cells.contains(cell) {
                context ^= hash::mix(number);
            }
        }
        context
    }

    /// Those of `cells` of which all the literals are true.
    pub fn matching(&self, literals: &[Literal], cells: &CellSet) -> CellSet {
        let mut matching = cells.clone();
        for literal in literals {
            let fact_cells = &self.get(literal.fact).cells;
            if literal.holds {
                matching.intersect_with(fact_cells);
            } else {
                matching.difference_with(fact_cells);
            }
        }
        matching
    }
}
