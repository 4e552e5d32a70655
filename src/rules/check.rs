//! Coverage and dead rules, found from the rules alone.
//!
//! A neighbourhood is nine bits, as in a mask. For rules that are only mask and match the answers are exact.
//! For others, a gap or a dead rule is reported only where it is proven.

use std::collections::{BTreeMap, BTreeSet};

use super::{Mark, Outside, Rule, RuleList, RuleSet, Source, Value};
use crate::grid::{Cell, Rect};
use crate::id::Id;
use crate::tileset::{Flips, Tile};

const NEIGHBOURHOODS: u16 = 512;

/// What a list does with one neighbourhood.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    /// The first rule that is sure to take it, or else the first that may.
    pub rule: Option<(usize, Flips)>,
    /// Whether a gate, a group or a cell beyond the nine may change that.
    pub depends: bool,
}

#[derive(Clone, Debug)]
pub struct ListCheck {
    /// By neighbourhood.
    pub outcomes: Vec<Outcome>,
    /// The enabled rules that can never fire, with the reason.
    pub dead: BTreeMap<usize, String>,
    /// For each rule, whether it can fire with the centre off and with it on.
    centres: Vec<[bool; 2]>,
}

impl ListCheck {
    /// Whether most of the list's rules are for cells that are on.
    pub fn usual_centre(&self) -> bool {
        usual_centre(self.centres.iter())
    }

    pub fn gaps(&self, centre: bool) -> impl Iterator<Item = u16> {
        neighbourhoods(centre).filter(|&bits| self.outcomes[usize::from(bits)].rule.is_none())
    }
}

fn usual_centre<'a>(rules: impl Iterator<Item = &'a [bool; 2]>) -> bool {
    rules.map(|[off, on]| i32::from(*on) - i32::from(*off)).sum::<i32>() >= 0
}

/// The 256 neighbourhoods of one kind of cell.
pub fn neighbourhoods(centre: bool) -> impl Iterator<Item = u16> {
    (0..NEIGHBOURHOODS).filter(move |bits| (bits & Rule::CENTRE_BIT != 0) == centre)
}

#[derive(Clone, Debug, PartialEq)]
pub struct LayerCheck {
    pub name: String,
    pub uncovered: usize,
    /// Each with its reason.
    pub dead_rules: Vec<(String, String)>,
}

impl RuleSet {
    /// One entry for each layer that rules write to, by name.
    pub fn check(&self) -> Vec<LayerCheck> {
        let checks: Vec<_> = self.lists.iter().map(|list| (list, self.check_list(list))).collect();
        let check_layer = |layer: &str| {
            let writes = |rule: &Rule| rule.outputs.iter().any(|output| output.layer == layer);
            let writers: Vec<_> =
                checks.iter().filter(|(list, _)| list.rules.iter().any(|rule| writes(rule))).collect();
            // Neighbourhoods of different sources cannot be compared, so the first list's source stands for the layer.
            let alike = || {
                writers
                    .iter()
                    .filter(|(list, _)| (&list.source, &list.on) == (&writers[0].0.source, &writers[0].0.on))
            };
            let rules = alike().flat_map(|(list, check)| list.rules.iter().zip(&check.centres));
            let centre = usual_centre(rules.filter(|(rule, _)| writes(rule)).map(|(_, centres)| centres));
            let uncovered =
                |&bits: &u16| alike().all(|(_, check)| check.outcomes[usize::from(bits)].rule.is_none());
            let dead = writers.iter().flat_map(|(list, check)| {
                check.dead.iter().map(|(&rule, reason)| (&list.rules[rule], reason))
            });
            let dead = dead.filter(|(rule, _)| writes(rule) || rule.outputs.is_empty());
            LayerCheck {
                name: layer.into(),
                uncovered: neighbourhoods(centre).filter(uncovered).count(),
                dead_rules: dead.map(|(rule, reason)| (rule.name.clone(), reason.clone())).collect(),
            }
        };
        self.written_layers().into_iter().map(check_layer).collect()
    }

    pub fn check_list(&self, list: &RuleList) -> ListCheck {
        let universe = Universe::of(self, list);
        let mut check = ListCheck {
            outcomes: vec![Outcome::default(); NEIGHBOURHOODS.into()],
            dead: BTreeMap::new(),
            centres: Vec::new(),
        };
        let mut settled = vec![false; NEIGHBOURHOODS.into()];
        let mut earlier: Vec<(&Rule, Needs)> = Vec::new();
        for (index, rule) in list.rules.iter().enumerate() {
            let (mut centres, mut alive, mut takers) = ([false; 2], false, BTreeSet::new());
            let possible = rule.enabled && rule.stray_bits() == 0 && rule.gates.chance > 0.0;
            for flips in rule.symmetry.orientations().into_iter().filter(|_| possible) {
                let needs = universe.needs(rule, flips);
                let may = universe.may_fire(&needs);
                let sure = universe
                    .sure_to_fire(&needs, &Needs::new())
                    .filter(|_| rule.gates.always_pass() && !rule.reserve);
                let takes = |(other, _): &&(&Rule, Needs)| other.group.is_none() || other.group == rule.group;
                let rivals = earlier
                    .iter()
                    .filter(takes)
                    .filter(|(_, other)| *list.outside_for(rule) != Outside::Fail || within(other, &needs));
                let rivals: Vec<_> = rivals
                    .filter_map(|(other, its)| Some((other, universe.sure_to_fire(its, &needs)?)))
                    .collect();
                for bits in may.into_iter().flat_map(Cube::members) {
                    centres[usize::from(bits & Rule::CENTRE_BIT != 0)] = true;
                    match rivals.iter().find(|(_, cube)| cube.holds(bits)) {
                        Some((other, _)) => _ = takers.insert(format!("\"{}\"", other.name)),
                        None => alive = true,
                    }
                    let outcome = &mut check.outcomes[usize::from(bits)];
                    let sure = sure.is_some_and(|cube| cube.holds(bits));
                    if !settled[usize::from(bits)] && (sure || outcome.rule.is_none()) {
                        *outcome = Outcome {
                            rule: Some((index, flips)),
                            depends: !sure || outcome.depends || rule.group.is_some(),
                        };
                        settled[usize::from(bits)] = sure;
                    }
                }
                if rule.stop && rule.gates.always_pass() && !rule.reserve {
                    earlier.push((rule, needs));
                }
            }
            if rule.enabled && !alive {
                check.dead.insert(index, cause_of_death(rule, &takers));
            }
            check.centres.push(centres);
        }
        check
    }
}

fn cause_of_death(rule: &Rule, takers: &BTreeSet<String>) -> String {
    if rule.stray_bits() != 0 {
        "it has match bits outside its mask".into()
    } else if rule.gates.chance == 0.0 {
        "its chance is 0".into()
    } else if takers.is_empty() {
        "its pattern asks for something that cannot be".into()
    } else {
        let more = if takers.len() > 3 { " and others" } else { "" };
        format!(
            "all its cells are taken first, by {}{more}",
            takers.iter().take(3).cloned().collect::<Vec<_>>().join(", ")
        )
    }
}

/// For each cell that a pattern looks at, which of the source's values pass.
type Needs<'a> = BTreeMap<(&'a Source, Cell), Vec<bool>>;

/// Whether `inner` stays on the map wherever `outer` does.
fn within(inner: &Needs, outer: &Needs) -> bool {
    inner.keys().all(|(source, at)| {
        let cells = outer.keys().filter(|other| other.0 == *source).map(|other| Rect::of(other.1));
        cells.reduce(Rect::union).is_some_and(|bounds| bounds.contains(*at))
    })
}

/// The neighbourhoods that a mask and a match pick.
#[derive(Clone, Copy, Default)]
struct Cube {
    mask: u16,
    matches: u16,
}

impl Cube {
    fn holds(self, bits: u16) -> bool {
        bits & self.mask == self.matches
    }

    fn members(self) -> impl Iterator<Item = u16> {
        (0..NEIGHBOURHOODS).filter(move |&bits| self.holds(bits))
    }

    /// Narrows one bit to the states that pass, off and on.
    fn narrowed(self, bit: u16, passes: [bool; 2]) -> Option<Self> {
        match passes {
            [true, true] => Some(self),
            [false, false] => None,
            [_, on] => Some(Self { mask: self.mask | bit, matches: self.matches | if on { bit } else { 0 } }),
        }
    }
}

/// Every value that a cell can have, as far as a list can tell them apart.
struct Universe<'a> {
    rules: &'a RuleSet,
    list: &'a RuleList,
    marks: Vec<Mark>,
    on: Vec<bool>,
}

impl<'a> Universe<'a> {
    fn of(rules: &'a RuleSet, list: &'a RuleList) -> Self {
        let values =
            list.rules.iter().flat_map(|rule| &rule.tests).flat_map(|test| &test.values).chain(&list.on);
        let names: BTreeSet<_> = values
            .filter_map(|value| if let Value::Named(name) = value { Some(name) } else { None })
            .collect();
        let mut marks =
            vec![Mark::Empty, Mark::Painted(Tile::new(Id(0), Cell::new(Tile::MAX_INDEX.into(), 0)))];
        for name in names {
            marks.push(Mark::Placed { slot: name.as_str().into(), flips: Flips::NONE, floating: false });
            marks.extend(rules.slot_tile(name).map(Mark::Painted));
        }
        let mut universe = Self { rules, list, marks, on: Vec::new() };
        universe.on = universe.members(&list.source, &list.on);
        universe
    }

    fn members(&self, source: &Source, values: &[Value]) -> Vec<bool> {
        match source {
            Source::Layer(_) => self.marks.iter().map(|mark| mark.is(values, self.rules)).collect(),
            Source::Terrain(_) => {
                let ids = self.rules.terrains.iter().map(|terrain| terrain.id).chain([0]);
                ids.map(|id| self.rules.terrain_is(id, values)).collect()
            }
        }
    }

    fn needs(&self, rule: &'a Rule, flips: Flips) -> Needs<'a> {
        let mut needs = Needs::new();
        let mut require = |source, at, members: Vec<bool>, negated: bool| {
            let passing = needs.entry((source, flips.turn(at))).or_insert_with(|| vec![true; members.len()]);
            passing.iter_mut().zip(members).for_each(|(passes, member)| *passes &= member != negated);
        };
        for (at, bit) in Rule::neighbourhood().filter(|(_, bit)| rule.mask & bit != 0) {
            require(&self.list.source, at, self.on.clone(), rule.matches & bit == 0);
        }
        for test in &rule.tests {
            let source = test.source.as_ref().unwrap_or(&self.list.source);
            require(source, test.at, self.members(source, &test.values), test.negated);
        }
        needs
    }

    fn bit_of(&self, (source, at): (&Source, Cell)) -> Option<u16> {
        Rule::bit_of(at).filter(|_| *source == self.list.source)
    }

    /// The neighbourhoods in which the pattern can match.
    fn may_fire(&self, needs: &Needs) -> Option<Cube> {
        needs.iter().try_fold(Cube::default(), |cube, (&cell, passing)| match self.bit_of(cell) {
            Some(bit) => cube.narrowed(
                bit,
                [false, true].map(|on| self.on.iter().zip(passing).any(|pair| pair == (&on, &true))),
            ),
            None => passing.contains(&true).then_some(cube),
        })
    }

    /// The neighbourhoods in which the pattern must match, wherever `given` does.
    fn sure_to_fire(&self, needs: &Needs, given: &Needs) -> Option<Cube> {
        needs.iter().try_fold(Cube::default(), |cube, (&cell, passing)| {
            let given = given.get(&cell);
            let mut failing =
                (0..passing.len()).filter(|&value| !passing[value] && given.is_none_or(|given| given[value]));
            match self.bit_of(cell) {
                Some(bit) => cube
                    .narrowed(bit, [false, true].map(|on| failing.clone().all(|value| self.on[value] != on))),
                None => failing.next().is_none().then_some(cube),
            }
        })
    }
}
