//! A plain, slow interpreter of the rule model, which works one cell at a time. The engine is held to it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::grid::{Cell, Grid, Lattice, PixelOffset, PixelSize, Rect, Size};
use crate::rules::dice::Dice;
use crate::rules::{
    BIOME_TERRAIN, Input, Mark, Output, Outside, Role, Rule, RuleList, Source, Target, TerrainCode,
    TiledLayer, Tiler, Value,
};
use crate::tileset::{Flips, Paint};

#[derive(Clone, Debug, PartialEq)]
pub struct PlacedMark {
    pub cell: Cell,
    pub mark: Mark,
    pub offset: PixelOffset,
    pub alpha: u8,
}

/// A finished layer, in a form that does not depend on how its marks are numbered.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlainLayer {
    pub cells: BTreeMap<Cell, Mark>,
    /// In drawing order.
    pub floating: Vec<PlacedMark>,
}

impl PlainLayer {
    /// The part of one of the engine's layers that is within `area`.
    pub fn of(layer: &TiledLayer, area: Rect) -> Self {
        let mark_of = |index: u16| layer.marks[usize::from(index)].clone();
        let mut plain = Self::default();
        for (cell, index) in layer.cells.filled().filter(|&(cell, _)| area.contains(cell)) {
            plain.cells.insert(cell, mark_of(index));
        }
        for extra in layer.extras_in(area) {
            let mark = mark_of(extra.mark);
            plain.floating.push(PlacedMark {
                cell: extra.cell,
                mark,
                offset: extra.offset,
                alpha: extra.alpha,
            });
        }
        plain
    }
}

pub type PlainLayers = BTreeMap<String, PlainLayer>;

/// All of the engine's layers.
pub fn layers_of(tiler: &Tiler, input: &Input) -> PlainLayers {
    // The margin would show any mark that strays beyond its layer.
    layers_within(tiler, input, tiler.area().grown(128))
}

pub fn layers_within(tiler: &Tiler, input: &Input, area: Rect) -> PlainLayers {
    let names = input.targets.iter().map(|target| &target.name);
    names.map(|name| (name.clone(), PlainLayer::of(tiler.layer(name).unwrap(), area))).collect()
}

pub fn interpret(input: &Input) -> PlainLayers {
    let mut interpreter = Interpreter { input, finished: BTreeMap::new() };
    for target in &input.targets {
        interpreter.finish(&target.name);
    }
    interpreter.finished
}

#[derive(Clone, Copy)]
struct Firing<'a> {
    /// The rule's index in its list.
    index: usize,
    rule: &'a Rule,
    orientation: usize,
    flips: Flips,
    anchor: Cell,
    lattice: Lattice,
}

impl Firing<'_> {
    fn footprint(&self) -> impl Iterator<Item = Cell> {
        self.rule
            .outputs
            .iter()
            .map(|output| reached(self.lattice, self.anchor, self.flips, output.at))
            .chain([self.anchor])
    }
}

fn reached(lattice: Lattice, anchor: Cell, flips: Flips, steps: Cell) -> Cell {
    lattice.step(anchor, flips.turn_steps(lattice, steps))
}

struct Interpreter<'a> {
    input: &'a Input,
    finished: PlainLayers,
}

impl<'a> Interpreter<'a> {
    fn target(&self, name: &str) -> Option<&'a Target> {
        self.input.targets.iter().find(|target| target.name == name)
    }

    fn terrain(&self, wanted: &str) -> Option<&'a Grid<TerrainCode>> {
        self.input.terrains.iter().find(|(name, _)| name == wanted).map(|(_, grid)| grid)
    }

    fn dice(&self, rule: &Rule) -> Dice {
        Dice::new(self.input.seed, rule.id, None)
    }

    /// Works out a layer, after the layers that it depends on.
    fn finish(&mut self, name: &str) {
        let Some(target) = self.target(name) else { return };
        if self.finished.contains_key(name) {
            return;
        }
        let mut placed = Vec::new();
        for list in &self.input.rules.lists {
            if list.enabled_rules().any(|rule| rule.writes_to(name)) {
                self.finish_sources(list);
                placed.extend(self.placed_by(list, target));
            }
        }
        self.finished.insert(name.into(), settle(placed, target));
    }

    fn finish_sources(&mut self, list: &RuleList) {
        let tests = list.enabled_rules().flat_map(|rule| &rule.tests);
        for source in tests.filter_map(|test| test.source.as_ref()).chain([&list.source]) {
            if let Source::Layer(name) = source {
                self.finish(name);
            }
        }
    }

    /// What a list places on a layer, weakest first.
    fn placed_by(&self, list: &'a RuleList, target: &Target) -> Vec<PlacedMark> {
        let mut firings = self.firings(list);
        if target.role == Role::Replace {
            firings.sort_by_key(|firing| (firing.anchor, Reverse((firing.index, firing.orientation))));
        } else {
            firings.sort_by_key(|firing| (Reverse(firing.index), firing.anchor, firing.orientation));
        }
        let mut placed = Vec::new();
        for firing in firings {
            for output in firing.rule.outputs.iter().filter(|output| output.layer == target.name) {
                placed.push(self.place(&firing, output, target.role));
            }
        }
        placed
    }

    fn place(&self, firing: &Firing, output: &Output, role: Role) -> PlacedMark {
        let Firing { rule, flips, anchor, .. } = *firing;
        let dice = self.dice(rule);
        let pick = dice.pick(output.variants.iter().map(|variant| variant.weight).sum(), anchor);
        let mut tickets =
            output.variants.iter().flat_map(|variant| std::iter::repeat_n(variant, variant.weight as usize));
        let floating = output.floats() || role != Role::Replace;
        let mark = match tickets.nth(pick as usize).unwrap().slot {
            Some(slot) => Mark::Placed { slot, flips, floating },
            None => Mark::Empty,
        };
        let jitter = flips.turn_pixel_size(PixelSize::from(output.jitter)).to_vector();
        PlacedMark {
            cell: reached(self.input.lattice, anchor, flips, output.at),
            mark,
            offset: flips.turn_offset(output.offset) + dice.jitter(jitter, anchor),
            alpha: output.alpha,
        }
    }

    fn firings(&self, list: &'a RuleList) -> Vec<Firing<'a>> {
        let outputs = list.enabled_rules().flat_map(|rule| &rule.outputs);
        let targets = outputs.filter_map(|output| self.target(&output.layer));
        let size = targets.map(|target| target.painted.size()).reduce(Size::max).unwrap_or(self.input.size);
        let mut firings: Vec<_> =
            size.rect().cells().flat_map(|anchor| self.matches_at(list, anchor)).collect();
        self.drop_outbid_stamps(&mut firings);

        let mut stamp_rule_at = BTreeMap::new();
        for stamp in firings.iter().filter(|firing| firing.rule.reserve) {
            stamp_rule_at.extend(stamp.footprint().map(|cell| (cell, stamp.index)));
        }
        firings.retain(|firing| stamp_rule_at.get(&firing.anchor).is_none_or(|&stamp| firing.index <= stamp));
        firings
    }

    fn matches_at(&self, list: &'a RuleList, anchor: Cell) -> Vec<Firing<'a>> {
        let mut matches = Vec::new();
        for (index, rule) in list.rules.iter().enumerate().filter(|(_, rule)| rule.enabled) {
            for (orientation, flips) in rule.symmetry.orientations(self.input.lattice).into_iter().enumerate()
            {
                if self.passes(list, rule, flips, anchor) {
                    matches.push(Firing {
                        index,
                        rule,
                        orientation,
                        flips,
                        anchor,
                        lattice: self.input.lattice,
                    });
                    if rule.stop && !rule.reserve {
                        return matches;
                    }
                }
            }
        }
        matches
    }

    /// A stamp fires only if its bid is the lowest on every cell that it wants.
    fn drop_outbid_stamps(&self, firings: &mut Vec<Firing>) {
        let bid = |stamp: &Firing| {
            (stamp.index, self.dice(stamp.rule).priority(stamp.anchor), stamp.anchor, stamp.orientation)
        };
        let mut bids = BTreeMap::<Cell, BTreeSet<_>>::new();
        for stamp in firings.iter().filter(|firing| firing.rule.reserve) {
            for cell in stamp.footprint() {
                bids.entry(cell).or_default().insert(bid(stamp));
            }
        }
        let wins = |stamp: &Firing| stamp.footprint().all(|cell| bids[&cell].first() == Some(&bid(stamp)));
        firings.retain(|firing| !firing.rule.reserve || wins(firing));
    }

    fn passes(&self, list: &RuleList, rule: &Rule, flips: Flips, anchor: Cell) -> bool {
        let outside = list.outside_for(rule);
        let mut neighbourhood = 0;
        for (at, bit) in Rule::neighbourhood().filter(|(_, bit)| rule.mask & bit != 0) {
            match self.is(&list.source, outside, reached(self.input.lattice, anchor, flips, at), &list.on) {
                Some(true) => neighbourhood |= bit,
                Some(false) => {}
                None => return false,
            }
        }
        if neighbourhood != rule.matches {
            return false;
        }
        for test in &rule.tests {
            let source = test.source.as_ref().unwrap_or(&list.source);
            if self.is(source, outside, reached(self.input.lattice, anchor, flips, test.at), &test.values)
                != Some(!test.negated)
            {
                return false;
            }
        }
        self.group_runs(list, rule, anchor) && rule.gates.shut_at(&self.dice(rule), anchor).is_none()
    }

    fn group_runs(&self, list: &RuleList, rule: &Rule, anchor: Cell) -> bool {
        let mut groups = self.input.rules.groups.iter();
        let Some(group) = groups.find(|group| rule.group.as_ref() == Some(&group.name)) else { return true };
        let is_on = *self.input.switches.get(&group.name).unwrap_or(&group.on);
        let exceptions = if is_on { &group.off_in } else { &group.on_in };
        if exceptions.is_empty() {
            return is_on;
        }
        let exceptions: Vec<_> = exceptions.iter().copied().map(Value::Terrain).collect();
        let biome = Source::Terrain(BIOME_TERRAIN.into());
        self.is(&biome, list.outside_for(rule), anchor, &exceptions) == Some(!is_on)
    }

    /// Whether a cell is one of `values`. `None` where looking at the cell fails the rule.
    fn is(&self, source: &Source, outside: &Outside, mut cell: Cell, values: &[Value]) -> Option<bool> {
        let rules = &self.input.rules;
        let (terrain, layer) = match source {
            Source::Terrain(name) => (self.terrain(name), None),
            Source::Layer(name) => (None, self.target(name)),
        };
        let size =
            terrain.map(Grid::size).or(layer.map(|layer| layer.painted.size())).unwrap_or(self.input.size);
        let nearest = Cell::new(cell.x.clamp(0, size.width - 1), cell.y.clamp(0, size.height - 1));
        if cell != nearest {
            match outside {
                Outside::Fail => return None,
                Outside::Extend => cell = nearest,
                Outside::Terrain(id) if terrain.is_some() => {
                    return Some(rules.terrain_is(rules.terrain(*id)?.code, values));
                }
                Outside::Terrain(_) | Outside::Nothing => {}
            }
        }
        Some(match layer {
            Some(layer) => {
                self.finished[&layer.name].cells.get(&cell).unwrap_or(&Mark::Empty).is(values, rules)
            }
            None => rules.terrain_is(terrain.map_or(0, |grid| grid.get(cell)), values),
        })
    }
}

/// The layer that comes of all that rules placed on it, weakest first, and of its hand work.
fn settle(mut placed: Vec<PlacedMark>, target: &Target) -> PlainLayer {
    let area = target.painted.size().rect();
    placed.retain(|placed| area.contains(placed.cell) && target.painted.get(placed.cell) == Paint::UNTOUCHED);
    if target.role == Role::Replace {
        let last_by_cell: BTreeMap<_, _> = placed.into_iter().map(|placed| (placed.cell, placed)).collect();
        placed = last_by_cell.into_values().collect();
    }
    placed.retain(|placed| placed.mark != Mark::Empty);

    let mut cells: BTreeMap<_, _> = placed.iter().map(|placed| (placed.cell, placed.mark.clone())).collect();
    for (cell, paint) in target.painted.filled() {
        if let Some(tile) = paint.tile() {
            cells.insert(cell, Mark::Painted(tile));
        }
    }
    placed.retain(|placed| placed.mark.floats());
    PlainLayer { cells, floating: placed }
}
