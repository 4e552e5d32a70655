//! Random inputs that use every feature of the model, across chunk borders.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::grid::{Cell, Grid, Rect, Size};
use crate::id::Id;
use crate::rules::*;
use crate::tileset::{Paint, Tile};

const TERRAINS: [&str; 4] = ["room", "hallway", "water", "lava"];
const SLOTS: [&str; 4] = ["a", "b", "c", "d"];
/// A list reads only layers before those that it writes. The level lacks "absent".
const LAYERS: [&str; 5] = ["first", "absent", "second", "third", "fourth"];

pub struct Random(Pcg32);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.0.random_ratio(1, count)
    }

    fn pick<T: Clone>(&mut self, from: &[T]) -> T {
        from.choose(&mut self.0).unwrap().clone()
    }

    fn some<T>(
        &mut self,
        counts: std::ops::RangeInclusive<usize>,
        mut make: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        (0..self.0.random_range(counts)).map(|_| make(self)).collect()
    }

    fn offset(&mut self, reach: i32) -> Cell {
        Cell::new(self.0.random_range(-reach..=reach), self.0.random_range(-reach..=reach))
    }

    pub fn input(&mut self) -> Input {
        let long = self.pick(&[1, 7, 63, 64, 65, 70, 130]);
        let short = if long > 70 { 5 } else { self.pick(&[1, 9, 9, 20, 66]) };
        let size = if self.one_in(2) { Size::new(long, short) } else { Size::new(short, long) };
        let mut target = |name: &&str| {
            let overhang = i32::from(self.one_in(4));
            let painted = Grid::new(Size::new(size.width + overhang, size.height + overhang));
            Target {
                name: (*name).into(),
                role: self.pick(&[Role::Replace, Role::Replace, Role::Stack]),
                painted,
                cell_size: Size::square(16),
                seed: 0,
                saved: Saved::default(),
            }
        };
        let targets = LAYERS.iter().filter(|&&name| name != "absent").map(&mut target).collect();
        let mut input = Input {
            rules: Arc::new(self.rules()),
            seed: self.0.random(),
            size,
            switches: self.some(0..=1, |random| ("group".into(), random.one_in(2))).into_iter().collect(),
            terrains: [MAIN_TERRAIN, BIOME_TERRAIN].map(|name| (name.into(), Grid::new(size))).into(),
            targets,
        };
        (0..size.area() / 12 + 2).for_each(|_| self.edit(&mut input));
        input
    }

    /// Paints a small patch of terrain, or one tile.
    pub fn edit(&mut self, input: &mut Input) {
        let cell =
            Cell::new(self.0.random_range(0..input.size.width), self.0.random_range(0..input.size.height));
        if self.one_in(4) {
            let tile = Tile::new(Id(1), Cell::new(self.0.random_range(0..6), 0));
            let paint = self.pick(&[tile.into(), tile.into(), Paint::ERASED, Paint::UNTOUCHED]);
            input.targets[self.0.random_range(0..4)].painted.set(cell, paint);
        } else {
            let (layer, terrain) = (usize::from(self.one_in(4)), self.0.random_range(0..=4));
            Rect::spanning(cell, cell + self.offset(4))
                .cells()
                .for_each(|cell| input.terrains[layer].1.set(cell, terrain));
        }
    }

    fn rules(&mut self) -> RuleSet {
        let terrain = |(name, id): (&&str, u8)| Terrain {
            id,
            name: (*name).into(),
            color: [0; 3],
            walkable: id < 3,
            groups: vec![if id % 2 == 0 { "even" } else { "odd" }.into()],
            layer: MAIN_TERRAIN.into(),
        };
        let biomes = |random: &mut Self| random.some(0..=2, |random| random.pick(&TERRAINS).into());
        let mut lists = self.some(1..=4, Self::list);
        lists.iter_mut().enumerate().for_each(|(index, list)| list.name = index.to_string());
        RuleSet {
            name: "random".into(),
            terrains: TERRAINS.iter().zip(1..).map(terrain).collect(),
            slots: SLOTS
                .iter()
                .zip([0, 1, 1, 2])
                .map(|(&name, x)| (name.into(), Some(Tile::new(Id(1), Cell::new(x, 0)))))
                .collect(),
            groups: vec![Group {
                name: "group".into(),
                on: self.one_in(2),
                on_in: biomes(self),
                off_in: biomes(self),
            }],
            lists,
        }
    }

    fn source(&mut self, readable: &[&str]) -> Source {
        match readable.choose(&mut self.0).filter(|_| self.0.random_ratio(2, 3)) {
            Some(&layer) => Source::Layer(layer.into()),
            None => Source::Terrain(self.pick(&[MAIN_TERRAIN, MAIN_TERRAIN, BIOME_TERRAIN, "absent"]).into()),
        }
    }

    fn values(&mut self, source: &Source) -> Vec<Value> {
        let names = if matches!(source, Source::Layer(_)) { SLOTS } else { TERRAINS };
        let keywords = [Value::Nothing, Value::Any, Value::Walkable, Value::Group("even".into())];
        self.some(1..=3, |random| {
            if random.one_in(3) { random.pick(&keywords) } else { Value::Named(random.pick(&names).into()) }
        })
    }

    fn list(&mut self) -> RuleList {
        let (readable, writable) = LAYERS.split_at(self.pick(&[0, 0, 1, 2, 3, 4]));
        let source = self.source(readable);
        let outside =
            self.pick(&[Outside::Nothing, Outside::Extend, Outside::Fail, Outside::Terrain("room".into())]);
        let rules = self.some(1..=6, |random| Arc::new(random.rule(&source, readable, writable)));
        RuleList { name: String::new(), on: self.values(&source), source, outside, rules, ldtk: None }
    }

    fn rule(&mut self, source: &Source, readable: &[&str], writable: &[&str]) -> Rule {
        let mask = self.0.random::<u16>() & self.0.random::<u16>() & self.pick(&[0, 16, 186, 511]);
        let (pattern_reach, output_reach) =
            (self.pick(&[1, 2, MAX_PATTERN_REACH]), self.pick(&[0, 1, 1, 2, MAX_OUTPUT_REACH]));
        let test = |random: &mut Self| {
            let own = random.one_in(4).then(|| random.source(readable));
            let values = random.values(own.as_ref().unwrap_or(source));
            Test { at: random.offset(pattern_reach), values, negated: random.one_in(2), source: own }
        };
        Rule {
            enabled: !self.one_in(12),
            group: self.one_in(5).then(|| "group".into()),
            mask,
            matches: self.0.random::<u16>() & if self.one_in(20) { 511 } else { mask },
            tests: self.some(0..=3, test),
            symmetry: Symmetry { mirror_x: self.one_in(5), mirror_y: self.one_in(5), rotate: self.one_in(6) },
            gates: self.gates(),
            outputs: self.some(0..=3, |random| random.output(writable, output_reach)),
            stop: !self.one_in(3),
            reserve: self.one_in(5),
            outside: self
                .one_in(6)
                .then(|| self.pick(&[Outside::Fail, Outside::Extend, Outside::Terrain("lava".into())])),
            ..Rule::new(Id(self.0.random()), "rule")
        }
    }

    fn gates(&mut self) -> Gates {
        let every = Size::new(self.0.random_range(1..5), self.0.random_range(1..4));
        let checker = self.pick(&[Checker::None, Checker::Rows, Checker::Columns]);
        Gates {
            chance: self.pick(&[1.0, 1.0, 1.0, 0.5, 0.05]),
            noise: self.one_in(6).then(|| Noise { scale: self.0.random_range(1..9), seed: 1, above: 0.5 }),
            modulo: self.one_in(6).then(|| Modulo { every, offset: self.offset(3), checker }),
        }
    }

    fn output(&mut self, writable: &[&str], reach: i32) -> Output {
        let variant = |random: &mut Self| Variant {
            slot: (!random.one_in(8)).then(|| random.pick(&SLOTS).into()),
            weight: random.pick(&[1, 1, 2, 3, 4, 1, 2, 600]),
        };
        Output {
            layer: self.pick(writable).into(),
            at: self.offset(reach),
            variants: self.some(1..=3, variant),
            offset: if self.one_in(8) { self.offset(9) } else { Cell::ZERO },
            jitter: if self.one_in(8) { Cell::new(3, 1) } else { Cell::ZERO },
            alpha: if self.one_in(8) { 128 } else { 255 },
        }
    }
}
