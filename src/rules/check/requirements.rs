//! What a pattern requires of each cell, and in which neighbourhoods it therefore may or must match.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;

use super::neighbourhood::{NeighbourhoodSet, States};
use crate::grid::{Cell, Lattice, Rect};
use crate::id::TilesetId;
use crate::rules::{Mark, Rule, RuleList, RuleSet, Source, Value};
use crate::tileset::{Flips, Tile};

/// One cell of one source, measured from the anchor.
type Place<'a> = (&'a Source, Cell);

/// For each place that a pattern looks at, which of the contents of a [`Domain`] pass there.
#[derive(Default)]
pub struct Requirements<'a> {
    passing: BTreeMap<Place<'a>, FixedBitSet>,
}

impl<'a> Requirements<'a> {
    fn add(&mut self, place: Place<'a>, passing: FixedBitSet) {
        match self.passing.get_mut(&place) {
            Some(so_far) => so_far.intersect_with(&passing),
            None => {
                self.passing.insert(place, passing);
            }
        }
    }

    /// Whether this pattern stays on the map wherever `outer` does.
    pub fn lies_within(&self, outer: &Self) -> bool {
        self.passing
            .keys()
            .all(|&(source, at)| outer.bounds_on(source).is_some_and(|bounds| bounds.contains(at)))
    }

    fn bounds_on(&self, wanted: &Source) -> Option<Rect> {
        let places = self.passing.keys().filter(|(source, _)| *source == wanted);
        places.map(|&(_, at)| Rect::of(at)).reduce(Rect::union)
    }
}

/// All the contents that a cell can have, as far as one list can tell them apart. On a terrain layer they are
/// the terrains and then nothing; on a tile layer they are `marks`.
pub struct Domain<'a> {
    rules: &'a RuleSet,
    list: &'a RuleList,
    pub lattice: Lattice,
    marks: Vec<Mark>,
    /// The contents of the list's own source that set a bit of a neighbourhood.
    on: FixedBitSet,
}

impl<'a> Domain<'a> {
    pub fn of(rules: &'a RuleSet, list: &'a RuleList, lattice: Lattice) -> Self {
        let mut domain =
            Self { rules, list, lattice, marks: distinct_marks(rules, list), on: FixedBitSet::new() };
        domain.on = domain.contents_among(&list.source, &list.on);
        domain
    }

    fn contents_among(&self, source: &Source, values: &[Value]) -> FixedBitSet {
        let answers: Vec<bool> = match source {
            Source::Layer(_) => self.marks.iter().map(|mark| mark.is(values, self.rules)).collect(),
            Source::Terrain(_) => {
                let codes = self.rules.terrains.iter().map(|terrain| terrain.code).chain([0]);
                codes.map(|code| self.rules.terrain_is(code, values)).collect()
            }
        };
        let mut contents = FixedBitSet::with_capacity(answers.len());
        for (index, is_among) in answers.into_iter().enumerate() {
            contents.set(index, is_among);
        }
        contents
    }

    pub fn requirements(&self, rule: &'a Rule, flips: Flips) -> Requirements<'a> {
        let mut requirements = Requirements::default();
        for (at, bit) in Rule::neighbourhood().filter(|(_, bit)| rule.mask & bit != 0) {
            let mut passing = self.on.clone();
            if rule.matches & bit == 0 {
                passing.toggle_range(..);
            }
            requirements.add((&self.list.source, flips.turn_steps(self.lattice, at)), passing);
        }
        for test in &rule.tests {
            let source = test.source.as_ref().unwrap_or(&self.list.source);
            let mut passing = self.contents_among(source, &test.values);
            if test.negated {
                passing.toggle_range(..);
            }
            requirements.add((source, flips.turn_steps(self.lattice, test.at)), passing);
        }
        requirements
    }

    /// The neighbourhoods in which a pattern can match.
    pub fn where_possible(&self, requirements: &Requirements) -> Option<NeighbourhoodSet> {
        let mut possible = NeighbourhoodSet::default();
        for (&place, passing) in &requirements.passing {
            match self.bit_of(place) {
                Some(bit) => possible = possible.narrowed(bit, self.states_of(passing.ones()))?,
                None if passing.is_clear() => return None,
                None => {}
            }
        }
        Some(possible)
    }

    /// The neighbourhoods in which a pattern must match, at any anchor that meets `given`.
    pub fn where_certain(
        &self,
        requirements: &Requirements,
        given: &Requirements,
    ) -> Option<NeighbourhoodSet> {
        let mut certain = NeighbourhoodSet::default();
        for (&place, passing) in &requirements.passing {
            let can_be_there = given.passing.get(&place);
            let mut failing =
                passing.zeroes().filter(|&content| can_be_there.is_none_or(|set| set.contains(content)));
            match self.bit_of(place) {
                Some(bit) => {
                    let may_fail = self.states_of(failing);
                    certain = certain.narrowed(bit, States { off: !may_fail.off, on: !may_fail.on })?;
                }
                None if failing.next().is_some() => return None,
                None => {}
            }
        }
        Some(certain)
    }

    /// The bit of a place, if it is part of the neighbourhood.
    fn bit_of(&self, (source, at): Place) -> Option<u16> {
        if *source == self.list.source { Rule::bit_of(at) } else { None }
    }

    /// The states that some contents of the list's own source give a bit.
    fn states_of(&self, contents: impl Iterator<Item = usize>) -> States {
        let mut states = States::default();
        for content in contents {
            states.insert(self.on.contains(content));
        }
        states
    }
}

/// Nothing, a tile that no slot names, and each slot that the list asks for, both placed and painted.
fn distinct_marks(rules: &RuleSet, list: &RuleList) -> Vec<Mark> {
    let tests = list.rules.iter().flat_map(|rule| &rule.tests);
    let mut slots = BTreeSet::new();
    for value in tests.flat_map(|test| &test.values).chain(&list.on) {
        if let Value::Slot(slot) = *value {
            slots.insert(slot);
        }
    }
    let unnamed_tile = Tile::new(TilesetId(0), Cell::new(Tile::MAX_INDEX.into(), 0));
    let mut marks = vec![Mark::Empty, Mark::Painted(unnamed_tile)];
    for slot in slots {
        marks.push(Mark::Placed { slot, flips: Flips::NONE, floating: false });
        marks.extend(rules.slots.tile_of(slot).map(Mark::Painted));
    }
    marks
}
