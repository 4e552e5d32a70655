//! Random inputs that use every feature of the model, and that cross chunk borders.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::grid::{Cell, Grid, Lattice, PixelOffset, PixelSize, Rect, Size};
use crate::id::{RuleId, SlotId, TerrainId, TilesetId};
use crate::rules::*;
use crate::tileset::{Paint, Surface, Tile};

const TERRAINS: [&str; 4] = ["room", "hallway", "water", "lava"];
const SLOTS: [&str; 4] = ["a", "b", "c", "d"];
/// The column of each slot's tile. Two slots share a tile.
const SLOT_COLUMNS: [i32; 4] = [0, 1, 1, 2];
/// A list reads only layers before those that it writes. The level lacks "absent".
const LAYERS: [&str; 5] = ["first", "absent", "second", "third", "fourth"];
const GROUP: &str = "group";

fn tile_in(column: i32) -> Tile {
    Tile::new(TilesetId(1), Cell::new(column, 0))
}

fn outside_of(terrain: &str) -> Outside {
    Outside::Terrain(TerrainId::from_name(terrain))
}

fn terrain(name: &str, code: TerrainCode) -> Terrain {
    let group = if code.is_multiple_of(2) { "even" } else { "odd" };
    Terrain {
        id: TerrainId::from_name(name),
        code,
        name: name.into(),
        color: [0; 3],
        walkable: code < 3,
        surface: Surface::Plain,
        groups: vec![group.into()],
        layer: MAIN_TERRAIN.into(),
    }
}

pub struct Random(Pcg32);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.0.random_ratio(1, count)
    }

    fn pick<T: Clone>(&mut self, from: &[T]) -> T {
        from.choose(&mut self.0).unwrap().clone()
    }

    fn several<T>(&mut self, counts: RangeInclusive<usize>, make: impl Fn(&mut Self) -> T) -> Vec<T> {
        let mut made = Vec::new();
        for _ in 0..self.0.random_range(counts) {
            made.push(make(self));
        }
        made
    }

    fn offset(&mut self, reach: i32) -> Cell {
        Cell::new(self.0.random_range(-reach..=reach), self.0.random_range(-reach..=reach))
    }

    fn pixel_offset(&mut self, reach: i32) -> PixelOffset {
        let Cell { x, y } = self.offset(reach);
        PixelOffset::new(x, y)
    }

    fn cell_in(&mut self, size: Size) -> Cell {
        Cell::new(self.0.random_range(0..size.width), self.0.random_range(0..size.height))
    }

    /// A small rectangle that may reach beyond a grid of `size`.
    pub fn area_near(&mut self, size: Size) -> Rect {
        let corner = self.cell_in(size);
        Rect::spanning(corner, corner + self.offset(12))
    }

    pub fn input(&mut self) -> Input {
        let long = self.pick(&[1, 7, 63, 64, 65, 70, 130]);
        let short = if long > 70 { 5 } else { self.pick(&[1, 9, 9, 20, 66]) };
        let size = if self.one_in(2) { Size::new(long, short) } else { Size::new(short, long) };
        self.input_of(size)
    }

    pub fn input_of(&mut self, size: Size) -> Input {
        let mut targets = Vec::new();
        for name in LAYERS.into_iter().filter(|&name| name != "absent") {
            targets.push(self.target(name, size));
        }
        let mut input = Input {
            surroundings: None,
            rules: Arc::new(self.rules()),
            seed: self.0.random(),
            lattice: Lattice::Orthogonal,
            size,
            switches: self.several(0..=1, |random| (GROUP.into(), random.one_in(2))).into_iter().collect(),
            terrains: [MAIN_TERRAIN, BIOME_TERRAIN].map(|name| (name.into(), Grid::new(size))).into(),
            targets,
        };
        self.edit(&mut input, size.area() / 12 + 2);
        input
    }

    fn target(&mut self, name: &str, level_size: Size) -> Target {
        let overhang = i32::from(self.one_in(4));
        Target {
            name: name.into(),
            role: self.pick(&[Role::Replace, Role::Replace, Role::Stack]),
            painted: Grid::new(Size::new(level_size.width + overhang, level_size.height + overhang)),
            cell_size: PixelSize::splat(16),
            seed: 0,
            imported: ImportedTiles::default(),
        }
    }

    /// Adds what only an import from LDtk has, and the interpreter does not know: lists that run as LDtk's do,
    /// opaque slots, imported tiles and layers of other sizes.
    pub fn add_ldtk_features(&mut self, input: &mut Input) {
        let versions = [LdtkVersion::Oldest, LdtkVersion::V1_3, LdtkVersion::V1_3_4, LdtkVersion::V1_5];
        for list in &mut Arc::make_mut(&mut input.rules).lists {
            list.ldtk = Some(self.pick(&versions));
            for rule in &mut list.rules {
                Arc::make_mut(rule).opaque.insert(self.slot());
            }
        }
        for target in &mut input.targets {
            if self.one_in(3) {
                let last = self.cell_in(input.size);
                target.painted = target.painted.resized(Size::new(last.x + 1, last.y + 1), Cell::ZERO);
            }
            let size = target.painted.size();
            let stacks = self.several(0..=size.area() / 20, |random| {
                (random.cell_in(size), random.several(0..=2, Self::placement))
            });
            target.imported = stacks.into_iter().collect();
        }
    }

    fn placement(&mut self) -> Placement {
        let tile = tile_in(self.0.random_range(0..6));
        Placement { rule: None, tile, shift: self.pixel_offset(130), alpha: u8::MAX }
    }

    /// Makes `count` edits, each of which paints one tile or a small patch of terrain.
    pub fn edit(&mut self, input: &mut Input, count: usize) {
        for _ in 0..count {
            let cell = self.cell_in(input.size);
            if self.one_in(4) {
                let tile = tile_in(self.0.random_range(0..6));
                let paint = self.pick(&[tile.into(), tile.into(), Paint::ERASED, Paint::UNTOUCHED]);
                input.targets[self.0.random_range(0..4)].painted.set(cell, paint);
            } else {
                let (_, grid) = &mut input.terrains[usize::from(self.one_in(4))];
                let code = self.0.random_range(0..=4);
                for cell in Rect::spanning(cell, cell + self.offset(4)).cells() {
                    grid.set(cell, code);
                }
            }
        }
    }

    pub fn rules(&mut self) -> RuleSet {
        let mut lists = self.several(1..=4, Self::list);
        for (index, list) in lists.iter_mut().enumerate() {
            list.name = index.to_string();
        }
        let mut slots = Slots::default();
        for (name, column) in SLOTS.into_iter().zip(SLOT_COLUMNS) {
            slots.declare(name, Some(tile_in(column)));
        }
        let group = Group {
            on: self.one_in(2),
            on_in: self.several(0..=2, Self::terrain),
            off_in: self.several(0..=2, Self::terrain),
            ..Group::new(GROUP)
        };
        let terrains = TERRAINS.into_iter().zip(1..).map(|(name, code)| terrain(name, code)).collect();
        RuleSet { name: "random".into(), terrains, slots, groups: vec![group], lists }
    }

    fn terrain(&mut self) -> TerrainId {
        TerrainId::from_name(self.pick(&TERRAINS))
    }

    fn slot(&mut self) -> SlotId {
        SlotId::from_name(self.pick(&SLOTS))
    }

    fn source(&mut self, readable: &[&str]) -> Source {
        match readable.choose(&mut self.0) {
            Some(&layer) if self.0.random_ratio(2, 3) => Source::Layer(layer.into()),
            _ => Source::Terrain(self.pick(&[MAIN_TERRAIN, MAIN_TERRAIN, BIOME_TERRAIN, "absent"]).into()),
        }
    }

    fn values(&mut self, source: &Source) -> Vec<Value> {
        self.several(1..=3, |random| random.value(source))
    }

    fn value(&mut self, source: &Source) -> Value {
        if self.one_in(3) {
            return self.pick(&[Value::Nothing, Value::Any, Value::Walkable, Value::Group("even".into())]);
        }
        match source {
            Source::Layer(_) => Value::Slot(self.slot()),
            Source::Terrain(_) => Value::Terrain(self.terrain()),
        }
    }

    fn list(&mut self) -> RuleList {
        let (readable, writable) = LAYERS.split_at(self.pick(&[0, 0, 1, 2, 3, 4]));
        let source = self.source(readable);
        let outside = self.pick(&[Outside::Nothing, Outside::Extend, Outside::Fail, outside_of("room")]);
        let rules = self.several(1..=6, |random| Arc::new(random.rule(&source, readable, writable)));
        RuleList { name: String::new(), on: self.values(&source), source, outside, rules, ldtk: None }
    }

    fn rule(&mut self, source: &Source, readable: &[&str], writable: &[&str]) -> Rule {
        let mask = self.0.random::<u16>() & self.0.random::<u16>() & self.pick(&[0, 16, 186, Rule::ALL_BITS]);
        let pattern_reach = self.pick(&[1, 2, MAX_PATTERN_REACH]);
        let output_reach = self.pick(&[0, 1, 1, 2, MAX_OUTPUT_REACH]);
        let own_outsides = [Outside::Fail, Outside::Extend, outside_of("lava")];
        Rule {
            enabled: !self.one_in(12),
            group: self.one_in(5).then(|| GROUP.into()),
            mask,
            matches: self.0.random::<u16>() & if self.one_in(20) { Rule::ALL_BITS } else { mask },
            tests: self.several(0..=3, |random| random.test(source, readable, pattern_reach)),
            symmetry: Symmetry { mirror_x: self.one_in(5), mirror_y: self.one_in(5), rotate: self.one_in(6) },
            gates: self.gates(),
            outputs: self.several(0..=3, |random| random.output(writable, output_reach)),
            stop: !self.one_in(3),
            reserve: self.one_in(5),
            outside: self.one_in(6).then(|| self.pick(&own_outsides)),
            ..Rule::new(RuleId(self.0.random()), "rule")
        }
    }

    fn test(&mut self, list_source: &Source, readable: &[&str], reach: i32) -> Test {
        let source = self.one_in(4).then(|| self.source(readable));
        let values = self.values(source.as_ref().unwrap_or(list_source));
        Test { at: self.offset(reach), values, negated: self.one_in(2), source }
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
        Output {
            layer: self.pick(writable).into(),
            at: self.offset(reach),
            variants: self.several(1..=3, Self::variant),
            offset: if self.one_in(8) { self.pixel_offset(9) } else { PixelOffset::zero() },
            jitter: if self.one_in(8) { PixelOffset::new(3, 1) } else { PixelOffset::zero() },
            alpha: if self.one_in(8) { 128 } else { u8::MAX },
        }
    }

    fn variant(&mut self) -> Variant {
        let slot = if self.one_in(8) { None } else { Some(self.slot()) };
        Variant { slot, weight: self.pick(&[1, 1, 2, 3, 4, 1, 2, 600]) }
    }
}
