//! Finds the places at which a rule matches.

use std::collections::HashMap;

use super::bits::Bits;
use super::canvas::Canvas;
use super::options::{Border, RuleOptions};
use super::patterns::{Condition, Wanted};
use super::rule_map::Rule;
use super::tilesets::SharedIds;
use crate::grid::{Cell, Rect};

/// The planes that are kept have at most this many bits in all.
const MAX_KEPT_BITS: usize = 1 << 31;

/// A test, with the canvas's numbers.
pub struct Probe {
    pub layer: usize,
    at: Cell,
    /// For each number, whether it passes.
    passes: Vec<bool>,
}

/// A rule's patterns as probes. Every tile that can be placed must have its number by then.
pub fn probes_of(rule: &Rule, ids: &SharedIds, canvas: &mut Canvas) -> Vec<Vec<Probe>> {
    let mut patterns = Vec::new();
    for tests in &rule.patterns {
        let mut probes = Vec::new();
        for test in tests {
            let layer = canvas.tile_layer(&test.layer);
            let shared = |wanted: &Wanted| Wanted { tile: wanted.tile.map(|tile| ids.tile(tile)), ..*wanted };
            let condition =
                Condition { tiles: test.condition.tiles.iter().map(shared).collect(), ..test.condition };
            probes.push(Probe {
                layer,
                at: test.at,
                passes: canvas.tiles.iter().map(|&tile| condition.holds_for(tile)).collect(),
            });
        }
        patterns.push(probes);
    }
    patterns
}

/// Whether any of the patterns matches at one place, with the tiles as they are now.
pub fn matches_at(patterns: &[Vec<Probe>], anchor: Cell, border: Border, canvas: &Canvas) -> bool {
    let passes = |probe: &Probe| {
        probe.passes[canvas.number_at(probe.layer, canvas.seen_at(anchor + probe.at, border)) as usize]
    };
    patterns.iter().any(|probes| probes.iter().all(passes))
}

/// Matches whole rows at once. Probes that ask the same of a layer share a plane of bits.
pub struct Matcher {
    border: Border,
    /// By the layer and what passes, with the layer's revision.
    planes: HashMap<(usize, Vec<bool>), (usize, Bits)>,
}

impl Matcher {
    pub fn new(border: Border) -> Self {
        Self { border, planes: HashMap::new() }
    }

    /// Those of the `anchors` at which any of the patterns matches.
    pub fn matches(&mut self, patterns: &[Vec<Probe>], anchors: &Bits, canvas: &Canvas) -> Bits {
        let mut all = Bits::new(canvas.area);
        for probes in patterns {
            let mut left = anchors.clone();
            for probe in probes {
                if left.is_empty() {
                    break;
                }
                left.keep(self.plane(probe, canvas), probe.at);
            }
            all.add(&left, Cell::ZERO);
        }
        all
    }

    fn plane(&mut self, probe: &Probe, canvas: &Canvas) -> &Bits {
        if self.planes.len() * canvas.area.size().area() > MAX_KEPT_BITS {
            self.planes.clear();
        }
        let revision = canvas.tile_layers[probe.layer].revision;
        let border = self.border;
        let read = || (revision, read_plane(probe, border, canvas));
        let entry = self.planes.entry((probe.layer, probe.passes.clone())).or_insert_with(read);
        if entry.0 != revision {
            *entry = read();
        }
        &entry.1
    }
}

fn read_plane(probe: &Probe, border: Border, canvas: &Canvas) -> Bits {
    let mut plane = Bits::of(canvas.area, &canvas.tile_layers[probe.layer].numbers, |number| {
        probe.passes[number as usize]
    });
    let Some(bounds) = canvas.bounds.filter(|_| matches!(border, Border::Overflow | Border::Wrap)) else {
        return plane;
    };
    plane.keep(&Bits::filled(canvas.area, bounds), Cell::ZERO);
    for cell in outside(canvas.area, bounds) {
        if probe.passes[canvas.number_at(probe.layer, canvas.seen_at(cell, border)) as usize] {
            plane.set(cell);
        }
    }
    plane
}

/// The cells of `area` that are not within `bounds`.
fn outside(area: Rect, bounds: Rect) -> impl Iterator<Item = Cell> {
    (area.min.y..area.max.y).flat_map(move |y| {
        let is_beside = (bounds.min.y..bounds.max.y).contains(&y);
        let gap = if is_beside { bounds.min.x..bounds.max.x } else { area.max.x..area.max.x };
        (area.min.x..gap.start).chain(gap.end..area.max.x).map(move |x| Cell::new(x, y))
    })
}

/// The places at which a rule's input touches `region`, and lies within the map if it must.
pub fn anchors_of(rule: &Rule, region: &Bits, border: Border, canvas: &Canvas) -> Bits {
    let mut anchors = region.spread(rule.input);
    if let Some(bounds) = canvas.bounds.filter(|_| border == Border::Closed) {
        let last = bounds.max - rule.input.max + Cell::new(1, 1);
        anchors.keep(&Bits::filled(canvas.area, Rect { min: bounds.min, max: last }), Cell::ZERO);
    }
    anchors
}

/// Whether a rule's period lets it be tried at an anchor. Both cells are as the map's file counts them.
///
/// Tiled steps from `first`, the first anchor of a run over the whole map, after a remainder that it takes of a number
/// without a sign. A run over a part of the map keeps in step with that.
pub fn is_in_period(options: RuleOptions, anchor: Cell, first: Cell) -> bool {
    let is_on_step = |anchor: i32, first: i32, offset: i32, period: i32| {
        let start = first + ((first + offset) as u32 % period as u32) as i32;
        (anchor - start) % period == 0
    };
    let RuleOptions { period, offset, .. } = options;
    is_on_step(anchor.x, first.x, offset.x, period.width)
        && is_on_step(anchor.y, first.y, offset.y, period.height)
}
