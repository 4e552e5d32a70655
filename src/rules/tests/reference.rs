//! A plain, slow interpreter of the rule model, one cell at a time: what the engine is held to.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::grid::{Cell, Size};
use crate::rules::gates::Dice;
use crate::rules::{BIOME_TERRAIN, Input, Outside, Role, Rule, RuleList, Source, Target, Test, Tiler, Value};
use crate::rules::{Mark, Output};
use crate::tileset::{Flips, Paint};

/// A cell, its mark, its pixel offset and its alpha.
type Floating = (Cell, Mark, Cell, u8);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Finished {
    pub cells: BTreeMap<Cell, Mark>,
    /// In drawing order.
    pub floating: Vec<Floating>,
}

pub fn of_engine(tiler: &Tiler, input: &Input) -> BTreeMap<String, Finished> {
    let finished = |target: &Target| {
        let layer = tiler.layer(&target.name).unwrap();
        let mark = |index: u16| layer.marks[usize::from(index)].clone();
        let extras = layer.extras_in(layer.cells.size().rect());
        Finished {
            cells: layer.cells.filled().map(|(cell, index)| (cell, mark(index))).collect(),
            floating: extras
                .iter()
                .map(|extra| (extra.cell, mark(extra.mark), extra.offset, extra.alpha))
                .collect(),
        }
    };
    input.targets.iter().map(|target| (target.name.clone(), finished(target))).collect()
}

pub fn interpret(input: &Input) -> BTreeMap<String, Finished> {
    let mut interpreter = Interpreter { input, done: BTreeMap::new() };
    input.targets.iter().for_each(|target| interpreter.finish(&target.name));
    interpreter.done
}

#[derive(Clone, Copy)]
struct Firing<'a> {
    index: usize,
    rule: &'a Rule,
    orientation: usize,
    flips: Flips,
    anchor: Cell,
}

impl Firing<'_> {
    fn footprint(&self) -> impl Iterator<Item = Cell> {
        self.rule.outputs.iter().map(|output| self.anchor + self.flips.turn(output.at)).chain([self.anchor])
    }
}

struct Interpreter<'a> {
    input: &'a Input,
    done: BTreeMap<String, Finished>,
}

impl<'a> Interpreter<'a> {
    fn target(&self, name: &str) -> Option<&'a Target> {
        self.input.targets.iter().find(|target| target.name == name)
    }

    fn finish(&mut self, name: &str) {
        let Some(target) = self.target(name).filter(|_| !self.done.contains_key(name)) else { return };
        let writes =
            |list: &&RuleList| list.enabled_rules().flat_map(|rule| &rule.outputs).any(|it| it.layer == name);
        let mut placed = Vec::new();
        for list in self.input.rules.lists.iter().filter(writes) {
            let sources =
                list.enabled_rules().flat_map(|rule| &rule.tests).filter_map(|test| test.source.as_ref());
            for source in sources.chain([&list.source]).filter(|source| matches!(source, Source::Layer(_))) {
                self.finish(source.name());
            }
            let mut firings = self.firings(list);
            if target.role == Role::Replace {
                firings.sort_by_key(|firing| (firing.anchor, Reverse((firing.index, firing.orientation))));
            } else {
                firings.sort_by_key(|firing| (Reverse(firing.index), firing.anchor, firing.orientation));
            }
            for firing in firings {
                let outputs = firing.rule.outputs.iter().filter(|output| output.layer == name);
                placed.extend(outputs.map(|output| self.place(&firing, output, target.role)));
            }
        }
        let by_rule = |cell: Cell| {
            target.painted.size().rect().contains(cell) && target.painted.get(cell) == Paint::UNTOUCHED
        };
        placed.retain(|placed| by_rule(placed.0));
        if target.role == Role::Replace {
            placed =
                placed.into_iter().map(|it| (it.0, it)).collect::<BTreeMap<_, _>>().into_values().collect();
        }
        placed.retain(|placed| placed.1 != Mark::Empty);
        let painted =
            target.painted.filled().filter_map(|(cell, paint)| Some((cell, Mark::Painted(paint.tile()?))));
        let cells = placed.iter().map(|placed| (placed.0, placed.1.clone())).chain(painted).collect();
        placed.retain(|placed| placed.1.floats());
        self.done.insert(name.into(), Finished { cells, floating: placed });
    }

    fn place(&self, firing: &Firing, output: &Output, role: Role) -> Floating {
        let Firing { rule, flips, anchor, .. } = *firing;
        let dice = Dice::new(self.input.seed, rule.id);
        let mut tickets = output.variants.iter().flat_map(|it| std::iter::repeat_n(it, it.weight as usize));
        let pick = dice.pick(output.variants.iter().map(|variant| variant.weight).sum(), anchor);
        let floating = output.floats() || role != Role::Replace;
        let mark = match &tickets.nth(pick as usize).unwrap().slot {
            Some(slot) => Mark::Placed { slot: slot.as_str().into(), flips, floating },
            None => Mark::Empty,
        };
        let jitter = flips.turn_size(Size::new(output.jitter.x, output.jitter.y)).rect().max;
        (
            anchor + flips.turn(output.at),
            mark,
            flips.turn(output.offset) + dice.jitter(jitter, anchor),
            output.alpha,
        )
    }

    fn firings(&self, list: &'a RuleList) -> Vec<Firing<'a>> {
        let written = list
            .enabled_rules()
            .flat_map(|rule| &rule.outputs)
            .filter_map(|output| self.target(&output.layer));
        let size = written.map(|target| target.painted.size()).reduce(Size::max).unwrap_or(self.input.size);
        let mut matched = Vec::new();
        for anchor in size.rect().cells() {
            'rules: for (index, rule) in list.rules.iter().enumerate().filter(|(_, rule)| rule.enabled) {
                for (orientation, flips) in rule.symmetry.orientations().into_iter().enumerate() {
                    if self.passes(list, rule, flips, anchor) {
                        matched.push(Firing { index, rule, orientation, flips, anchor });
                        if rule.stop && !rule.reserve {
                            break 'rules;
                        }
                    }
                }
            }
        }
        let rank = |it: &Firing| {
            (it.index, Dice::new(self.input.seed, it.rule.id).rank(it.anchor), it.anchor, it.orientation)
        };
        let mut rivals = BTreeMap::<Cell, BTreeSet<_>>::new();
        for candidate in matched.iter().filter(|firing| firing.rule.reserve) {
            candidate
                .footprint()
                .for_each(|cell| _ = rivals.entry(cell).or_default().insert(rank(candidate)));
        }
        matched.retain(|it| {
            !it.rule.reserve || it.footprint().all(|cell| rivals[&cell].first() == Some(&rank(it)))
        });
        let stamps = matched.iter().filter(|firing| firing.rule.reserve);
        let covered: BTreeMap<_, _> =
            stamps.flat_map(|stamp| stamp.footprint().map(|cell| (cell, stamp.index))).collect();
        matched.retain(|firing| covered.get(&firing.anchor).is_none_or(|&stamp| firing.index <= stamp));
        matched
    }

    fn passes(&self, list: &RuleList, rule: &Rule, flips: Flips, anchor: Cell) -> bool {
        let mut pattern = 0;
        for (at, bit) in Rule::neighbourhood().filter(|(_, bit)| rule.mask & bit != 0) {
            match self.is(&list.source, list.outside_for(rule), anchor + flips.turn(at), &list.on) {
                Some(on) => pattern |= if on { bit } else { 0 },
                None => return false,
            }
        }
        let holds = |test: &Test| {
            let source = test.source.as_ref().unwrap_or(&list.source);
            self.is(source, list.outside_for(rule), anchor + flips.turn(test.at), &test.values)
                == Some(!test.negated)
        };
        pattern & rule.mask == rule.matches
            && rule.tests.iter().all(holds)
            && self.group_runs(list, rule, anchor)
            && rule.gates.shut_at(&Dice::new(self.input.seed, rule.id), anchor).is_none()
    }

    fn group_runs(&self, list: &RuleList, rule: &Rule, anchor: Cell) -> bool {
        let Some(group) =
            self.input.rules.groups.iter().find(|group| rule.group.as_ref() == Some(&group.name))
        else {
            return true;
        };
        let on = *self.input.switches.get(&group.name).unwrap_or(&group.on);
        let exceptions: Vec<_> =
            if on { &group.off_in } else { &group.on_in }.iter().cloned().map(Value::Named).collect();
        let biome = Source::Terrain(BIOME_TERRAIN.into());
        if exceptions.is_empty() {
            on
        } else {
            self.is(&biome, list.outside_for(rule), anchor, &exceptions) == Some(!on)
        }
    }

    /// `None` where looking at the cell fails the rule.
    fn is(&self, source: &Source, outside: &Outside, cell: Cell, values: &[Value]) -> Option<bool> {
        let rules = &self.input.rules;
        let terrain =
            self.input.terrains.iter().find(|it| Source::Terrain(it.0.clone()) == *source).map(|it| &it.1);
        let layer = self.target(source.name()).filter(|_| matches!(source, Source::Layer(_)));
        let size = terrain
            .map(crate::grid::Grid::size)
            .or(layer.map(|it| it.painted.size()))
            .unwrap_or(self.input.size);
        let nearest = Cell::new(cell.x.clamp(0, size.width - 1), cell.y.clamp(0, size.height - 1));
        let cell = match outside {
            _ if cell == nearest => cell,
            Outside::Fail => return None,
            Outside::Extend => nearest,
            Outside::Terrain(name) if terrain.is_some() => {
                return Some(rules.terrain_is(rules.terrain_named(name)?.id, values));
            }
            _ => cell,
        };
        Some(match layer {
            Some(layer) => self.done[&layer.name].cells.get(&cell).unwrap_or(&Mark::Empty).is(values, rules),
            None => rules.terrain_is(terrain.map_or(0, |grid| grid.get(cell)), values),
        })
    }
}
