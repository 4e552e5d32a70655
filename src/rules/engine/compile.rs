//! Turns named rules into indices, look-up tables and an order of work.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::imported::{self, Presence};
use super::{Input, Mark, TiledLayer};
use crate::error::Result;
use crate::grid::{Cell, Rect, Size};
use crate::id::Id;
use crate::rules::gates::Dice;
use crate::rules::ldtk::LdtkDice;
use crate::rules::{
    BIOME_TERRAIN, Gates, Output, Outside, Role, Rule, RuleList, RuleSet, Source, TerrainId, Test, Value,
};
use crate::tileset::Flips;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SourceIndex {
    Terrain(usize),
    Layer(usize),
    /// The level has no such layer, so it reads as nothing.
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beyond {
    Value(TerrainId),
    Edge,
}

/// A source, as the lists with one outside policy read it.
#[derive(Clone, Debug)]
pub struct Classifier {
    pub source: SourceIndex,
    pub beyond: Beyond,
    /// How many bits its values have.
    pub bits: usize,
    pub sets: Vec<Set>,
}

/// The values whose membership differs from that of nothing. Empty cells are in no set, and so cost nothing.
#[derive(Clone, Debug, Default)]
pub struct Set {
    names: Vec<Value>,
    /// Those values or, if they are the greater part, all the others.
    pub listed: Vec<u16>,
    pub is_complement: bool,
}

/// One set's bits, shifted sideways so that they line up with the anchor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Plane {
    Set { classifier: usize, set: usize },
    Shifted { plane: usize, dx: i32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probe {
    pub plane: usize,
    pub dy: i32,
    pub inverted: bool,
}

/// One rule in one orientation.
#[derive(Clone, Debug)]
pub struct Case {
    /// An index into the model's list.
    pub rule: usize,
    pub flips: Flips,
    pub probes: Vec<Probe>,
    /// The anchors at which it may be tried.
    pub bounds: Rect,
    pub gates: Gates,
    pub dice: Dice,
    pub stop: bool,
    /// The cells that it reserves, its anchor among them; empty if it reserves none.
    pub footprint: Vec<Cell>,
    /// For each output that can place an opaque slot, 1 for the picks that do.
    pub opaque: Vec<Choices>,
    pub must_be_near: Vec<Presence>,
}

#[derive(Clone, Debug, Default)]
pub struct List {
    pub cases: Vec<Case>,
    /// As large as the largest layer that it writes.
    pub anchors: Rect,
    pub pattern_reach: i32,
    pub output_reach: i32,
    /// How far from an anchor other anchors can decide whether it fires.
    pub rivalry_reach: i32,
    /// How much further than its patterns it looks.
    pub presence_reach: i32,
    pub sources: Vec<SourceIndex>,
}

/// An output's marks, by weight.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub total: u32,
    /// A mark for each number below `total`, where that is small.
    pub tickets: Vec<u16>,
    /// Each mark, with the sum of the weights up to and including its own.
    sums: Vec<(u32, u16)>,
}

impl Choices {
    const MOST_TICKETS: u32 = 1024;

    pub fn add(&mut self, mark: u16, weight: u32) {
        self.total += weight;
        self.sums.push((self.total, mark));
        self.tickets.resize(if self.total <= Self::MOST_TICKETS { self.total as usize } else { 0 }, mark);
    }

    /// `pick` is below the total.
    #[inline]
    pub fn mark(&self, pick: u32) -> u16 {
        self.tickets
            .get(pick as usize)
            .copied()
            .unwrap_or_else(|| self.sums[self.sums.partition_point(|sum| sum.0 <= pick)].1)
    }
}

/// One output of one case.
#[derive(Clone, Debug)]
pub struct Write {
    pub list: usize,
    pub case: usize,
    /// Which of its rule's cases it is.
    pub orientation: u16,
    pub part: u16,
    pub at: Cell,
    pub choices: Choices,
    pub floating: bool,
    pub offset: Cell,
    pub jitter: Cell,
    pub alpha: u8,
}

#[derive(Clone, Debug)]
pub struct StageLayer {
    pub target: usize,
    /// Weakest first, so that on a replacing layer the last write wins.
    pub writes: Vec<Write>,
}

/// Layers that read only layers of earlier stages.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    pub layers: Vec<StageLayer>,
    pub lists: Vec<usize>,
    pub size: Size,
    /// Each source, with how far a change in it reaches.
    pub reads: Vec<(SourceIndex, i32)>,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub classifiers: Vec<Classifier>,
    pub planes: Vec<Plane>,
    pub lists: Vec<List>,
    pub stages: Vec<Stage>,
    /// Where each rule of a list from LDtk comes in the drawing order.
    pub ranks: HashMap<Id, u32>,
}

impl Program {
    pub fn compile(input: &Input, layers: &mut [TiledLayer]) -> Result<Self> {
        let mut compiler = Compiler {
            input,
            writes: vec![Vec::new(); layers.len()],
            layers,
            program: Self::default(),
            plane_indices: HashMap::new(),
        };
        for list in &input.rules.lists {
            compiler.add_list(list)?;
        }
        let Compiler { mut program, writes, .. } = compiler;
        program.plan_stages(input, writes)?;
        for classifier in &mut program.classifiers {
            if let SourceIndex::Terrain(_) | SourceIndex::Missing = classifier.source {
                let last = input.rules.terrains.iter().map(|terrain| terrain.id).max().unwrap_or(0);
                classifier
                    .fill(&(0..=last).collect::<Vec<_>>(), |&id, values| input.rules.terrain_is(id, values));
            }
        }
        for (index, layer) in layers.iter().enumerate() {
            program.classify_marks(index, layer, &input.rules);
        }
        Ok(program)
    }

    /// Brings the tables that read a layer up to date with its marks.
    pub fn classify_marks(&mut self, target: usize, layer: &TiledLayer, rules: &RuleSet) {
        for classifier in self.classifiers.iter_mut().filter(|it| it.source == SourceIndex::Layer(target)) {
            classifier.fill(&layer.marks, |mark, values| mark.is(values, rules));
        }
    }

    fn plan_stages(&mut self, input: &Input, writes: Vec<Vec<Write>>) -> Result<()> {
        let depths = input.rules.layer_depths()?;
        let mut stages = BTreeMap::<usize, Stage>::new();
        for (index, (target, mut writes)) in input.targets.iter().zip(writes).enumerate() {
            // The smaller the offset that reaches a cell, the greater the anchor.
            writes.sort_by_key(|write| (write.list, Reverse(write.at), Reverse(write.case), write.part));
            let stage = stages.entry(depths.get(target.name.as_str()).copied().unwrap_or(0)).or_default();
            stage.size = stage.size.max(target.painted.size());
            stage.lists.extend(writes.iter().map(|write| write.list));
            stage.layers.push(StageLayer { target: index, writes });
        }
        for mut stage in stages.into_values() {
            stage.lists.sort_unstable();
            stage.lists.dedup();
            let mut reads = BTreeMap::new();
            for list in stage.lists.iter().map(|&index| &self.lists[index]) {
                for &source in &list.sources {
                    let reach: &mut i32 = reads.entry(source).or_default();
                    *reach = (*reach).max(
                        list.pattern_reach + list.presence_reach + list.rivalry_reach + list.output_reach,
                    );
                }
            }
            stage.reads = reads.into_iter().collect();
            self.stages.push(stage);
        }
        Ok(())
    }
}

impl Classifier {
    /// `values` are all that the source can hold, from 0 up.
    fn fill<T>(&mut self, values: &[T], is: impl Fn(&T, &[Value]) -> bool) {
        self.bits = values.len().next_power_of_two().ilog2() as usize;
        for set in &mut self.sets {
            let has_nothing = set.names.contains(&Value::Nothing);
            let differs: Vec<_> = values.iter().map(|value| is(value, &set.names) != has_nothing).collect();
            set.is_complement = 2 * differs.iter().filter(|&&differs| differs).count() > differs.len();
            let listed = differs.iter().enumerate().filter(|(_, differs)| **differs != set.is_complement);
            set.listed = listed.map(|(value, _)| value as u16).collect();
        }
    }
}

impl Input {
    pub(super) fn index_of(&self, source: &Source) -> SourceIndex {
        let found = match source {
            Source::Terrain(name) => {
                self.terrains.iter().position(|it| it.0 == *name).map(SourceIndex::Terrain)
            }
            Source::Layer(name) => self.target_index(name).map(SourceIndex::Layer),
        };
        found.unwrap_or(SourceIndex::Missing)
    }

    fn target_index(&self, name: &str) -> Option<usize> {
        self.targets.iter().position(|target| target.name == name)
    }

    pub(super) fn size_of(&self, source: SourceIndex) -> Size {
        match source {
            SourceIndex::Terrain(index) => self.terrains[index].1.size(),
            SourceIndex::Layer(index) => self.targets[index].painted.size(),
            SourceIndex::Missing => self.size,
        }
    }

    pub(super) fn beyond(&self, outside: &Outside, source: SourceIndex) -> Beyond {
        match (outside, source) {
            (Outside::Extend, _) => Beyond::Edge,
            (Outside::Terrain(name), SourceIndex::Terrain(_)) => {
                Beyond::Value(self.rules.terrain_named(name).map_or(0, |terrain| terrain.id))
            }
            _ => Beyond::Value(0),
        }
    }

    /// A list from LDtk is seeded by the layer that it writes; the level's seed reshuffles it all the same.
    pub(in crate::rules) fn dice(&self, list: &RuleList, rule: &Rule, flips: Flips) -> Dice {
        let Some(version) = list.ldtk else { return Dice::new(self.seed, rule.id) };
        let target = rule.outputs.first().and_then(|output| self.target_index(&output.layer));
        let seed = LdtkDice::seed(target.map_or(0, |index| self.targets[index].seed), self.seed);
        let mut dice = Dice::new(seed.into(), rule.id);
        dice.ldtk = Some(LdtkDice::new(version, seed, rule.id, flips));
        dice
    }

    /// The test on the biome layer that decides where a rule's group runs; `None` if it runs everywhere.
    pub(in crate::rules) fn group_test(&self, rule: &Rule) -> Option<Test> {
        let group = self.rules.groups.iter().find(|group| Some(&group.name) == rule.group.as_ref())?;
        let on = self.switches.get(&group.name).copied().unwrap_or(group.on);
        let exceptions = if on { &group.off_in } else { &group.on_in };
        let values = exceptions.iter().cloned().map(Value::Named).collect();
        let source = Some(Source::Terrain(BIOME_TERRAIN.into()));
        (!on || !exceptions.is_empty()).then_some(Test { at: Cell::ZERO, values, negated: on, source })
    }
}

struct Compiler<'a> {
    input: &'a Input,
    layers: &'a mut [TiledLayer],
    program: Program,
    /// For each target.
    writes: Vec<Vec<Write>>,
    plane_indices: HashMap<Plane, usize>,
}

impl Compiler<'_> {
    fn add_list(&mut self, model: &RuleList) -> Result<()> {
        let input = self.input;
        let outputs = model.enabled_rules().flat_map(|rule| &rule.outputs);
        let written = outputs.filter_map(|output| input.target_index(&output.layer));
        let size = written.map(|index| input.targets[index].painted.size()).reduce(Size::max);
        let anchors = size.unwrap_or(input.size).rect();
        let mut list = List { anchors, ..List::default() };
        for (index, rule) in model.rules.iter().enumerate() {
            if model.ldtk.is_some() {
                self.program.ranks.insert(rule.id, super::emit::rank(self.program.lists.len(), index));
            }
            let mut tests = rule.pattern(&model.on);
            tests.extend(input.group_test(rule));
            let impossible = tests.iter().any(|test| test.values.is_empty() && !test.negated);
            // In LDtk a rule with no tiles does not even keep later ones off.
            let is_idle = !rule.enabled || model.ldtk.is_some() && rule.outputs.is_empty();
            if is_idle || rule.stray_bits() != 0 || impossible {
                continue;
            }
            let output_reach = rule.outputs.iter().map(|output| output.at.reach()).max().unwrap_or(0);
            list.output_reach = list.output_reach.max(output_reach);
            if rule.reserve {
                // A stamp covers an anchor from one reach away, and loses to candidates two further.
                list.rivalry_reach = list.rivalry_reach.max(3 * output_reach);
            }
            for (flips, orientation) in rule.symmetry.orientations().into_iter().zip(0..) {
                let mut case = self.case_of(model, index, flips, anchors);
                if !case.must_be_near.is_empty() {
                    list.presence_reach = imported::BLOCK;
                }
                for test in &tests {
                    self.add_probe(model, &mut list, &mut case, test, flips);
                }
                for (output, part) in rule.outputs.iter().zip(0..) {
                    self.add_write(list.cases.len(), orientation, part, output, flips)?;
                }
                list.cases.push(case);
            }
        }
        self.program.lists.push(list);
        Ok(())
    }

    fn case_of(&self, model: &RuleList, index: usize, flips: Flips, bounds: Rect) -> Case {
        let rule = &model.rules[index];
        let covered = rule.outputs.iter().map(|output| flips.turn(output.at)).chain([Cell::ZERO]);
        Case {
            rule: index,
            flips,
            probes: Vec::new(),
            bounds,
            gates: rule.gates,
            dice: self.input.dice(model, rule, flips),
            opaque: imported::opaque_picks(rule),
            must_be_near: imported::presences(self.input, model, rule),
            stop: rule.stop,
            footprint: if rule.reserve { covered.collect() } else { Vec::new() },
        }
    }

    fn add_probe(&mut self, model: &RuleList, list: &mut List, case: &mut Case, test: &Test, flips: Flips) {
        let at = flips.turn(test.at);
        let named_source = test.source.as_ref().unwrap_or(&model.source);
        let source = self.input.index_of(named_source);
        let outside = model.outside_for(&model.rules[case.rule]);
        let beyond = self.input.beyond(outside, source);
        // In LDtk the layer that holds tiles back may be smaller, and holds none back beyond its edge.
        if *outside == Outside::Fail && (model.ldtk.is_none() || matches!(named_source, Source::Terrain(_))) {
            case.bounds = case.bounds.intersection(self.input.size_of(source).rect().moved(-at));
        }
        let set = self.set_plane(source, beyond, &test.values);
        let plane = if at.x == 0 { set } else { self.plane_index(Plane::Shifted { plane: set, dx: at.x }) };
        let inverted = test.negated != test.values.contains(&Value::Nothing);
        // Probes that need something there come first: on empty rock they end the search at once.
        let position = if inverted { case.probes.len() } else { 0 };
        case.probes.insert(position, Probe { plane, dy: at.y, inverted });
        list.pattern_reach = list.pattern_reach.max(at.reach());
        if !list.sources.contains(&source) {
            list.sources.push(source);
        }
    }

    fn plane_index(&mut self, plane: Plane) -> usize {
        *self.plane_indices.entry(plane).or_insert_with(|| {
            self.program.planes.push(plane);
            self.program.planes.len() - 1
        })
    }

    fn set_plane(&mut self, source: SourceIndex, beyond: Beyond, values: &[Value]) -> usize {
        let mut names = values.to_vec();
        names.sort_unstable();
        let classifiers = &mut self.program.classifiers;
        let classifier = classifiers
            .iter()
            .position(|it| (it.source, it.beyond) == (source, beyond))
            .unwrap_or_else(|| {
                classifiers.push(Classifier { source, beyond, bits: 0, sets: Vec::new() });
                classifiers.len() - 1
            });
        let sets = &mut classifiers[classifier].sets;
        let set = sets.iter().position(|set| set.names == names).unwrap_or_else(|| {
            sets.push(Set { names, ..Set::default() });
            sets.len() - 1
        });
        self.plane_index(Plane::Set { classifier, set })
    }

    fn add_write(
        &mut self,
        case: usize,
        orientation: u16,
        part: u16,
        output: &Output,
        flips: Flips,
    ) -> Result<()> {
        let Some(target) = self.input.target_index(&output.layer) else { return Ok(()) };
        let floating = output.floats() || self.input.targets[target].role != Role::Replace;
        let mut choices = Choices::default();
        for variant in &output.variants {
            let placed = |slot: &str| Mark::Placed { slot: slot.into(), flips, floating };
            choices.add(
                self.layers[target].intern(variant.slot.as_deref().map_or(Mark::Empty, placed))?,
                variant.weight,
            );
        }
        let jitter = flips.turn(output.jitter);
        self.writes[target].push(Write {
            list: self.program.lists.len(),
            case,
            orientation,
            part,
            at: flips.turn(output.at),
            choices,
            floating,
            offset: flips.turn(output.offset),
            jitter: Cell::new(jitter.x.abs(), jitter.y.abs()),
            alpha: output.alpha,
        });
        Ok(())
    }
}
