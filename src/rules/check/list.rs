//! Checks one list: which rule takes each neighbourhood, and which rules can never fire.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;

use super::neighbourhood::{NEIGHBOURHOOD_COUNT, NeighbourhoodSet, States, has_centre_on, neighbourhoods};
use super::requirements::{Domain, Requirements};
use crate::grid::Lattice;
use crate::rules::{Outside, Rule, RuleList, RuleSet};
use crate::tileset::Flips;

/// The message about a dead rule names this many of the rules that take its cells.
const MAX_NAMED_RIVALS: usize = 3;

/// What a list does with one neighbourhood.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    /// The index and orientation of the first rule that is sure to take it, or else of the first that may.
    pub rule: Option<(usize, Flips)>,
    /// Whether a gate, a group or a cell beyond the nine may change that.
    pub depends: bool,
}

#[derive(Clone, Debug)]
pub struct ListCheck {
    pub lattice: Lattice,
    /// One for each neighbourhood.
    pub outcomes: Vec<Outcome>,
    /// The index of each enabled rule that can never fire, with the reason.
    pub dead: BTreeMap<usize, String>,
    /// For each rule, the states of the centre in which it can fire.
    pub(super) centres: Vec<States>,
}

impl ListCheck {
    /// Whether most of the list's rules are for cells that are on.
    pub fn usual_centre(&self) -> bool {
        is_mostly_on(self.centres.iter().copied())
    }

    /// The neighbourhoods with this centre that no rule takes.
    pub fn gaps(&self, centre_is_on: bool) -> impl Iterator<Item = u16> {
        neighbourhoods(self.lattice, centre_is_on).filter(|&neighbourhood| self.is_gap(neighbourhood))
    }

    pub(super) fn is_gap(&self, neighbourhood: u16) -> bool {
        self.outcomes[usize::from(neighbourhood)].rule.is_none()
    }
}

/// A tie counts as on.
pub fn is_mostly_on(centres: impl IntoIterator<Item = States>) -> bool {
    let lead: i32 = centres.into_iter().map(|centre| i32::from(centre.on) - i32::from(centre.off)).sum();
    lead >= 0
}

impl RuleSet {
    pub fn check_list(&self, list: &RuleList, lattice: Lattice) -> ListCheck {
        let count = usize::from(NEIGHBOURHOOD_COUNT);
        let mut checker = ListChecker {
            list,
            domain: Domain::of(self, list, lattice),
            check: ListCheck {
                lattice,
                outcomes: vec![Outcome::default(); count],
                dead: BTreeMap::new(),
                centres: Vec::new(),
            },
            settled: FixedBitSet::with_capacity(count),
            stoppers: Vec::new(),
        };
        for index in 0..list.rules.len() {
            checker.check_rule(index);
        }
        checker.check
    }
}

/// One orientation of a rule that ends the search wherever its pattern matches.
struct Stopper<'a> {
    rule: &'a Rule,
    requirements: Requirements<'a>,
}

/// What is known about one rule, from the orientations that were checked so far.
#[derive(Default)]
struct Findings {
    centres: States,
    can_fire: bool,
    /// The quoted names of the earlier rules that take some of its cells.
    rivals: BTreeSet<String>,
}

struct ListChecker<'a> {
    list: &'a RuleList,
    domain: Domain<'a>,
    check: ListCheck,
    /// The neighbourhoods that some rule is sure to take.
    settled: FixedBitSet,
    stoppers: Vec<Stopper<'a>>,
}

impl<'a> ListChecker<'a> {
    fn check_rule(&mut self, index: usize) {
        let rule = &self.list.rules[index];
        let mut findings = Findings::default();
        if rule.enabled && rule.stray_bits() == 0 && rule.gates.chance > 0.0 {
            for flips in rule.symmetry.orientations(self.domain.lattice) {
                self.check_orientation(index, flips, &mut findings);
            }
        }
        if rule.enabled && !findings.can_fire {
            self.check.dead.insert(index, why_dead(rule, &findings.rivals));
        }
        self.check.centres.push(findings.centres);
    }

    fn check_orientation(&mut self, index: usize, flips: Flips, findings: &mut Findings) {
        let rule: &'a Rule = &self.list.rules[index];
        let requirements = self.domain.requirements(rule, flips);
        let fires_on_every_match = rule.gates.always_pass() && !rule.reserve;
        if let Some(possible) = self.domain.where_possible(&requirements) {
            let certain = self.domain.where_certain(&requirements, &Requirements::default());
            let rivals = self.rivals_of(rule, &requirements);
            for neighbourhood in possible.members() {
                findings.centres.insert(has_centre_on(neighbourhood));
                match rivals.iter().find(|(_, taken)| taken.contains(neighbourhood)) {
                    Some((rival, _)) => {
                        findings.rivals.insert(format!("\"{}\"", rival.name));
                    }
                    None => findings.can_fire = true,
                }
                if fires_on_every_match && certain.is_some_and(|certain| certain.contains(neighbourhood)) {
                    self.record_certain(neighbourhood, index, flips);
                } else {
                    self.record_possible(neighbourhood, index, flips);
                }
            }
        }
        if rule.stop && fires_on_every_match {
            self.stoppers.push(Stopper { rule, requirements });
        }
    }

    /// The earlier rules that are sure to take cells from a pattern, each with the neighbourhoods in which it does.
    fn rivals_of(&self, rule: &Rule, requirements: &Requirements<'a>) -> Vec<(&'a Rule, NeighbourhoodSet)> {
        let fails_outside = *self.list.outside_for(rule) == Outside::Fail;
        let mut rivals = Vec::new();
        for stopper in &self.stoppers {
            let runs_wherever_rule_does = stopper.rule.group.is_none() || stopper.rule.group == rule.group;
            if runs_wherever_rule_does
                && (!fails_outside || stopper.requirements.lies_within(requirements))
                && let Some(taken) = self.domain.where_certain(&stopper.requirements, requirements)
            {
                rivals.push((stopper.rule, taken));
            }
        }
        rivals
    }

    fn record_certain(&mut self, neighbourhood: u16, index: usize, flips: Flips) {
        let was_settled = self.settled.put(neighbourhood.into());
        if !was_settled {
            let outcome = &mut self.check.outcomes[usize::from(neighbourhood)];
            outcome.rule = Some((index, flips));
            outcome.depends |= self.list.rules[index].group.is_some();
        }
    }

    fn record_possible(&mut self, neighbourhood: u16, index: usize, flips: Flips) {
        let outcome = &mut self.check.outcomes[usize::from(neighbourhood)];
        if outcome.rule.is_none() {
            *outcome = Outcome { rule: Some((index, flips)), depends: true };
        }
    }
}

fn why_dead(rule: &Rule, rivals: &BTreeSet<String>) -> String {
    if rule.stray_bits() != 0 {
        "it has match bits outside its mask".into()
    } else if rule.gates.chance == 0.0 {
        "its chance is 0".into()
    } else if rivals.is_empty() {
        "its pattern asks for something that cannot be".into()
    } else {
        let named: Vec<_> = rivals.iter().take(MAX_NAMED_RIVALS).map(String::as_str).collect();
        let more = if rivals.len() > MAX_NAMED_RIVALS { " and others" } else { "" };
        format!("all its cells are taken first, by {}{more}", named.join(", "))
    }
}
