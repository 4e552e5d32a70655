//! Compiles each rule into a case for each orientation, with its probes and its writes.

use std::collections::HashMap;

use super::choices::Choices;
use super::classifier::Classifier;
use super::model::{Case, List, Plane, Probe, Program, Write};
use super::presence::{self, Presence};
use super::stages::plan_stages;
use crate::error::{Result, ensure};
use crate::grid::{Cell, Lattice, Parity, PixelOffset, Rect, Size, Stagger};
use crate::rules::engine::bits::{HALO, Polarity};
use crate::rules::engine::input::{Beyond, Input, SourceIndex};
use crate::rules::engine::output::{Mark, Rank, TiledLayer};
use crate::rules::{Output, Outside, Role, Rule, RuleList, RulePlace, Source, Test, Value};
use crate::tileset::Flips;

/// In a write's `part`, the output's index takes this many bits, and the orientation's index the rest.
const OUTPUT_BITS: u32 = 12;

/// `layers` has one layer for each target. Every mark that the rules can place is added to them.
pub fn compile(input: &Input, layers: &mut [TiledLayer]) -> Result<Program> {
    let mut compiler = Compiler {
        input,
        writes: vec![Vec::new(); layers.len()],
        layers,
        program: Program::default(),
        plane_indices: HashMap::new(),
    };
    for (index, list) in input.rules.lists.iter().enumerate() {
        compiler.add_list(index, list)?;
    }
    let Compiler { mut program, writes, .. } = compiler;
    program.stages = plan_stages(input, &program.lists, writes)?;
    classify_terrains(&mut program, input);
    for (target, layer) in layers.iter().enumerate() {
        program.classify_marks(target, layer, &input.rules);
    }
    Ok(program)
}

fn classify_terrains(program: &mut Program, input: &Input) {
    let last_code = input.rules.terrains.iter().map(|terrain| terrain.code).max().unwrap_or(0);
    let codes: Vec<_> = (0..=last_code).collect();
    for classifier in &mut program.classifiers {
        if matches!(classifier.source, SourceIndex::Terrain(_) | SourceIndex::Missing) {
            classifier.classify(&codes, |&code, values| input.rules.terrain_is(code, values));
        }
    }
}

struct Compiler<'a> {
    input: &'a Input,
    layers: &'a mut [TiledLayer],
    program: Program,
    /// The writes to each target.
    writes: Vec<Vec<Write>>,
    plane_indices: HashMap<Plane, usize>,
}

impl Compiler<'_> {
    fn add_list(&mut self, index: usize, list: &RuleList) -> Result<()> {
        self.program.lists.push(List { anchors: anchors_of(self.input, list), ..List::default() });
        for (rule_index, rule) in list.rules.iter().enumerate() {
            let place = RulePlace { list: index, rule: rule_index };
            if list.ldtk.is_some() {
                self.program.ranks.insert(rule.id, Rank::of(place));
            }
            let tests = self.input.tests_of(list, rule);
            if can_fire(list, rule, &tests) {
                self.add_rule(place, &tests)?;
            }
        }
        Ok(())
    }

    fn add_rule(&mut self, place: RulePlace, tests: &[Test]) -> Result<()> {
        let input = self.input;
        let list = &input.rules.lists[place.list];
        let rule = &list.rules[place.rule];
        for (orientation, flips) in rule.symmetry.orientations(input.lattice).into_iter().enumerate() {
            for anchors in anchor_kinds(input.lattice, rule, tests, flips) {
                let offset_of = |steps| anchors.offset_of(flips.turn_steps(input.lattice, steps));
                let mut case = Case {
                    rule: place.rule,
                    flips,
                    rows_or_columns: anchors.rows_or_columns,
                    probes: Vec::new(),
                    bounds: self.program.lists[place.list].anchors,
                    within: Vec::new(),
                    gates: rule.gates,
                    dice: input.dice(list, rule, flips),
                    stop: rule.stop,
                    footprint: footprint_of(rule).into_iter().map(offset_of).collect(),
                    opaque_variants: opaque_variants_of(rule),
                    presences: Presence::all_of(input, list, rule),
                };
                if input.sees_neighbours(list) {
                    case.within.push(input.areas_like(case.bounds).collect());
                    case.bounds = input.areas_like(case.bounds).fold(case.bounds, Rect::union);
                }
                for test in tests {
                    self.add_probe(place, &mut case, test, offset_of(test.at));
                }
                let mut output_reach = 0;
                for (index, output) in rule.outputs.iter().enumerate() {
                    let at = offset_of(output.at);
                    self.add_write(place, (orientation << OUTPUT_BITS | index) as u16, output, flips, at)?;
                    output_reach = output_reach.max(at.reach());
                }
                add_case(&mut self.program.lists[place.list], case, output_reach);
            }
        }
        let compiled = &self.program.lists[place.list];
        ensure!(
            compiled.anchor_reach() + compiled.pattern_reach <= HALO,
            "rule \"{}\" makes the list \"{}\" reach too far for a grid that is {}; make its stamps smaller",
            rule.name,
            list.name,
            input.lattice
        );
        Ok(())
    }

    /// `at` is in columns and rows from the anchor.
    fn add_probe(&mut self, place: RulePlace, case: &mut Case, test: &Test, at: Cell) {
        let input = self.input;
        let list = &input.rules.lists[place.list];
        let named_source = test.source.as_ref().unwrap_or(&list.source);
        let source = input.index_of(named_source);
        let outside = list.outside_for(&list.rules[place.rule]);

        // In LDtk, the layer that holds tiles back may be smaller, and it holds none back beyond its edge.
        let is_ldtk_layer = list.ldtk.is_some() && matches!(named_source, Source::Layer(_));
        let sees_neighbours = input.sees_neighbours(list);
        if *outside == Outside::Fail && sees_neighbours {
            case.within
                .push(input.areas_like(input.size_of(source).rect()).map(|area| area.moved(-at)).collect());
        } else if *outside == Outside::Fail && !is_ldtk_layer {
            case.bounds = case.bounds.intersection(input.size_of(source).rect().moved(-at));
        }

        let classifier = self.classifier_index(source, input.beyond(outside, source), sees_neighbours);
        let mut plane = self.set_plane(classifier, &test.values);
        if at.x != 0 {
            plane = self.plane_index(Plane::Shifted { plane, dx: at.x });
        }
        let holds_on_empty = test.negated != test.values.contains(&Value::Nothing);
        if holds_on_empty {
            case.probes.push(Probe { plane, dy: at.y, polarity: Polarity::Clear });
        } else {
            // A probe that needs something there comes first: on empty rock it ends the search at once.
            case.probes.insert(0, Probe { plane, dy: at.y, polarity: Polarity::Set });
        }

        let compiled = &mut self.program.lists[place.list];
        compiled.pattern_reach = compiled.pattern_reach.max(at.reach());
        if !compiled.sources.contains(&source) {
            compiled.sources.push(source);
        }
    }

    /// The index of the plane for a test's values.
    fn set_plane(&mut self, classifier: usize, values: &[Value]) -> usize {
        let set = self.program.classifiers[classifier].set_index(values);
        self.plane_index(Plane::Set { classifier, set })
    }

    fn classifier_index(&mut self, source: SourceIndex, beyond: Beyond, sees_neighbours: bool) -> usize {
        let classifiers = &mut self.program.classifiers;
        let found = classifiers.iter().position(|known| {
            (known.source, known.beyond, known.sees_neighbours) == (source, beyond, sees_neighbours)
        });
        if let Some(index) = found {
            return index;
        }
        classifiers.push(Classifier::new(source, beyond, sees_neighbours));
        classifiers.len() - 1
    }

    fn plane_index(&mut self, plane: Plane) -> usize {
        let next_index = self.program.planes.len();
        let index = *self.plane_indices.entry(plane).or_insert(next_index);
        if index == next_index {
            self.program.planes.push(plane);
        }
        index
    }

    /// Adds a write for the case that the list gets next. An output to a layer that the level lacks is dropped.
    fn add_write(
        &mut self,
        place: RulePlace,
        part: u16,
        output: &Output,
        flips: Flips,
        at: Cell,
    ) -> Result<()> {
        let Some(target) = self.input.target_index(&output.layer) else { return Ok(()) };
        let floating = output.floats() || self.input.targets[target].role != Role::Replace;
        let mut marks = Choices::default();
        for variant in &output.variants {
            let mark = variant.slot.map_or(Mark::Empty, |slot| Mark::Placed { slot, flips, floating });
            marks.add(self.layers[target].intern(mark)?, variant.weight);
        }
        self.writes[target].push(Write {
            list: place.list,
            case: self.program.lists[place.list].cases.len(),
            rank: Rank::of(place),
            part,
            at,
            marks,
            floating,
            offset: flips.turn_offset(output.offset),
            jitter: flips.without_sixths().turn_offset(output.jitter).abs(),
            alpha: output.alpha,
        });
        Ok(())
    }
}

/// The anchors from which the same steps lead to the same columns and rows.
#[derive(Clone, Copy)]
struct AnchorKind {
    /// The grid as it is seen from one of them.
    lattice: Lattice,
    rows_or_columns: Option<Stagger>,
}

impl AnchorKind {
    fn offset_of(self, steps: Cell) -> Cell {
        self.lattice.step(Cell::ZERO, steps)
    }
}

/// One kind is enough for a rule whose steps all end on rows or columns that are shifted as the anchor's is.
fn anchor_kinds(lattice: Lattice, rule: &Rule, tests: &[Test], flips: Flips) -> Vec<AnchorKind> {
    let mut all_steps = tests.iter().map(|test| test.at).chain(rule.outputs.iter().map(|output| output.at));
    let changes_shift = |steps| {
        lattice.shifts(lattice.step(Cell::ZERO, flips.turn_steps(lattice, steps)))
            != lattice.shifts(Cell::ZERO)
    };
    let Some(stagger) = lattice.stagger().filter(|_| all_steps.any(changes_shift)) else {
        return vec![AnchorKind { lattice, rows_or_columns: None }];
    };
    let kind = |index, anchor| AnchorKind {
        lattice: lattice.seen_from(anchor),
        rows_or_columns: Some(Stagger { index, ..stagger }),
    };
    vec![kind(Parity::Even, Cell::ZERO), kind(Parity::Odd, Cell::new(1, 1))]
}

fn anchors_of(input: &Input, list: &RuleList) -> Rect {
    let outputs = list.enabled_rules().flat_map(|rule| &rule.outputs);
    let targets = outputs.filter_map(|output| input.target_index(&output.layer));
    let largest = targets.map(|index| input.targets[index].size()).reduce(Size::max);
    largest.unwrap_or(input.size).rect()
}

fn can_fire(list: &RuleList, rule: &Rule, tests: &[Test]) -> bool {
    // In LDtk, a rule with no tiles does not even keep later rules off.
    let is_skipped = list.ldtk.is_some() && rule.outputs.is_empty();
    let has_impossible_test = tests.iter().any(|test| test.values.is_empty() && !test.negated);
    rule.enabled && !is_skipped && rule.stray_bits() == 0 && !has_impossible_test
}

/// Adds a case to a list, and widens the list's reaches to cover it.
fn add_case(list: &mut List, case: Case, output_reach: i32) {
    list.output_reach = list.output_reach.max(output_reach);
    if case.reserves() {
        // A stamp covers an anchor from one reach away, and loses to candidates two reaches further.
        list.rivalry_reach = list.rivalry_reach.max(3 * output_reach);
    }
    if !case.presences.is_empty() {
        list.presence_reach = presence::BLOCK;
    }
    list.cases.push(case);
}

fn footprint_of(rule: &Rule) -> Vec<Cell> {
    if !rule.reserve {
        return Vec::new();
    }
    rule.outputs.iter().map(|output| output.at).chain([Cell::ZERO]).collect()
}

fn opaque_variants_of(rule: &Rule) -> Vec<Choices<bool>> {
    if rule.opaque.is_empty() {
        return Vec::new();
    }
    let mut by_output = Vec::new();
    for output in &rule.outputs {
        // A tile that is faded or moved at random hides nothing for certain.
        if output.alpha != u8::MAX || output.jitter != PixelOffset::zero() {
            continue;
        }
        let mut is_opaque = Choices::default();
        for variant in &output.variants {
            is_opaque.add(variant.slot.is_some_and(|slot| rule.opaque.contains(&slot)), variant.weight);
        }
        by_output.push(is_opaque);
    }
    by_output
}
