//! Runs one rule map on the canvas.

use std::collections::HashMap;

use rand::RngExt;
use rand_pcg::Pcg64;
use serde_json::Value;

use super::bits::Bits;
use super::canvas::{Canvas, EMPTY, Number};
use super::matching::{Matcher, Probe, anchors_of, is_in_period, matches_at, probes_of};
use super::objects::{Map, cells_that_delete, placed};
use super::options::Border;
use super::rule_map::{Output, OutputPart, Rule, RuleMap};
use super::tilesets::SharedIds;
use crate::error::{Result, ensure};
use crate::formats::tiled::map_origin;
use crate::grid::{Cell, Rect};
use crate::project::{Project, copies};

const MAX_PLACED_OBJECTS: usize = 1 << 20;

/// An output's part, with the canvas's numbers.
struct Part<'r> {
    source: &'r OutputPart,
    /// The index of its tile layer, unless it has objects.
    layer: Option<usize>,
    tiles: Vec<(Cell, Number)>,
    is_locked: bool,
}

struct ReadyRule<'r> {
    rule: &'r Rule,
    patterns: Vec<Vec<Probe>>,
    always: Vec<Part<'r>>,
    choices: Vec<Vec<Part<'r>>>,
}

pub struct Pass<'p, 'a> {
    pub map: &'p RuleMap,
    pub ids: &'p SharedIds,
    /// The project with the tilesets and kinds of all the rule maps.
    pub project: &'p Project,
    pub canvas: &'p mut Canvas<'a>,
    pub dice: &'p mut Pcg64,
    /// The cells that rules have placed anything on, if later rule maps need to know.
    pub placed: Option<&'p mut Bits>,
}

impl<'p> Pass<'p, '_> {
    pub fn run(&mut self, region: &Bits) -> Result<()> {
        let map = self.map;
        let region = region.spread(Rect::of(Cell::ZERO).grown(map.options.radius));
        for name in map.read.iter().chain(&map.written) {
            self.canvas.tile_layer(name);
        }
        let mut rules: Vec<_> = map.rules.iter().map(|rule| self.with_outputs(rule)).collect();
        for ready in &mut rules {
            ready.patterns = probes_of(ready.rule, self.ids, self.canvas);
        }
        if map.options.deletes_tiles {
            self.delete_outputs(&region);
        }

        let border = map.options.border;
        let mut matcher = Matcher::new(border);
        let mut anchors_by_input = HashMap::new();
        let mut waiting = Vec::new();
        for ready in &rules {
            let anchors = anchors_by_input
                .entry(ready.rule.input)
                .or_insert_with(|| anchors_of(ready.rule, &region, border, self.canvas));
            if !map.matches_in_order {
                waiting.push((ready, matcher.matches(&ready.patterns, anchors, self.canvas)));
            } else if ready.writes_what_it_reads() {
                self.apply(ready, anchors, |anchor, canvas| {
                    matches_at(&ready.patterns, anchor, border, canvas)
                })?;
            } else {
                let matches = matcher.matches(&ready.patterns, anchors, self.canvas);
                self.apply(ready, &matches, |_, _| true)?;
            }
        }
        for (ready, matches) in waiting {
            self.apply(ready, &matches, |_, _| true)?;
        }
        Ok(())
    }

    fn with_outputs(&mut self, rule: &'p Rule) -> ReadyRule<'p> {
        let mut parts = |output: &'p Output| -> Vec<_> {
            output.parts.iter().map(|part| self.part(rule, part)).collect()
        };
        let always = rule.always.as_ref().map(&mut parts).unwrap_or_default();
        ReadyRule {
            rule,
            patterns: Vec::new(),
            always,
            choices: rule.choices.iter().map(|(output, _)| parts(output)).collect(),
        }
    }

    fn part(&mut self, rule: &Rule, source: &'p OutputPart) -> Part<'p> {
        let canvas = &mut *self.canvas;
        let layer = source.objects.is_empty().then(|| canvas.tile_layer(&source.layer));
        let existing = match layer {
            Some(index) => canvas.tile_layers[index].layer,
            None => canvas.object_layer(&source.layer).layer,
        };
        let is_locked = !rule.options.ignores_lock && canvas.is_locked(existing);
        let tiles = source
            .tiles
            .iter()
            .map(|&(at, tile)| (at, canvas.number_of(tile.map(|tile| self.ids.tile(tile)))));
        Part { source, layer, tiles: tiles.collect(), is_locked }
    }

    /// Clears the output layers wherever an input layer has a tile.
    fn delete_outputs(&mut self, region: &Bits) {
        let canvas = &mut *self.canvas;
        let mut cleared = Bits::new(canvas.area);
        for name in &self.map.read {
            cleared.add(
                &Bits::of(canvas.area, &canvas.tile_layers[name].numbers, |number| number != EMPTY),
                Cell::ZERO,
            );
        }
        cleared.keep(region, Cell::ZERO);
        for name in &self.map.written {
            let layer = canvas.tile_layer(name);
            for cell in cleared.cells() {
                canvas.write(layer, cell, EMPTY);
            }
        }
        let (area, level) = (canvas.area, canvas.tiled.level());
        for name in &self.map.filled {
            let cells_of =
                |object: &_| cells_that_delete(self.project, level, object).intersection(area).cells();
            canvas.object_layer(name).kept.retain(|object| !cells_of(object).any(|cell| cleared.get(cell)));
        }
    }

    /// Places the rule's output at each of the anchors at which it is tried and `matches`.
    fn apply(
        &mut self,
        ready: &ReadyRule,
        anchors: &Bits,
        matches: impl Fn(Cell, &Canvas) -> bool,
    ) -> Result<()> {
        let options = ready.rule.options;
        let origin = map_origin(self.canvas.tiled.level());
        let looks_outside = self.canvas.bounds.is_none() || self.map.options.border != Border::Closed;
        let radius = self.map.options.radius;
        let lead = ready.rule.input.max + Cell::new(radius - 1, radius - 1);
        let first = if looks_outside { origin - lead } else { origin };
        let has_period = options.period.area() > 1;
        let mut taken = HashMap::<Option<usize>, Bits>::new();
        let mut is_used = vec![false; ready.choices.len() + 1];
        for anchor in anchors.cells() {
            let is_tried = (!has_period || is_in_period(options, anchor + origin, first))
                && (options.probability >= 1.0 || self.dice.random::<f64>() < options.probability);
            if !is_tried || !matches(anchor, self.canvas) {
                continue;
            }
            let choice = self.choose(ready.rule);
            let parts = || ready.always.iter().chain(ready.choices.get(choice).into_iter().flatten());
            if options.avoids_overlap && !take_cells(&mut taken, parts(), anchor, self.canvas.area) {
                continue;
            }
            for part in parts().filter(|part| !part.is_locked) {
                self.place(ready.rule, part, anchor)?;
            }
            is_used[choice] = true;
            if let Some(placed) = &mut self.placed {
                for &at in &ready.rule.output {
                    placed.set(anchor + at);
                }
            }
        }
        for (choice, _) in is_used.iter().enumerate().filter(|(_, is_used)| **is_used) {
            for part in ready.always.iter().chain(ready.choices.get(choice).into_iter().flatten()) {
                self.pass_on_properties(part);
            }
        }
        Ok(())
    }

    /// The index of one of the rule's choices, by weight.
    fn choose(&mut self, rule: &Rule) -> usize {
        if rule.choices.len() < 2 {
            return 0;
        }
        let mut left = self.dice.random::<f64>() * rule.choices.iter().map(|(_, weight)| weight).sum::<f64>();
        let chosen = rule.choices.iter().position(|(_, weight)| {
            left -= weight;
            left < 0.0
        });
        chosen.unwrap_or(0)
    }

    fn place(&mut self, rule: &Rule, part: &Part, anchor: Cell) -> Result<()> {
        let canvas = &mut *self.canvas;
        if let Some(layer) = part.layer {
            let wraps = self.map.options.border == Border::Wrap;
            for &(at, number) in &part.tiles {
                let cell = if wraps { canvas.seen_at(anchor + at, Border::Wrap) } else { anchor + at };
                canvas.write(layer, cell, number);
            }
            return Ok(());
        }
        let rule_map = Map { project: &self.map.project, level: &self.map.project.levels[0] };
        let target = Map { project: self.project, level: canvas.tiled.level() };
        let first = rule.output.iter().copied().map(Rect::of).reduce(Rect::union).unwrap_or_default().min;
        let objects = &part.source.objects;
        let added = &mut canvas.object_layer(&part.source.layer).added;
        for (object, copy) in objects.iter().zip(copies(objects, Some(rule_map.level.id), target.level.id)) {
            added.push(placed(
                object,
                self.ids.entity(copy),
                rule_map,
                target,
                [rule.corner + first, anchor + first],
            ));
        }
        ensure!(
            added.len() <= MAX_PLACED_OBJECTS,
            "its rules place more objects than the limit of {MAX_PLACED_OBJECTS}"
        );
        Ok(())
    }

    fn pass_on_properties(&mut self, part: &Part) {
        let properties: &mut Vec<Value> = match part.layer {
            Some(layer) => &mut self.canvas.tile_layers[layer].properties,
            None => &mut self.canvas.object_layer(&part.source.layer).properties,
        };
        if !part.is_locked {
            properties.extend(part.source.properties.iter().cloned());
        }
    }
}

impl ReadyRule<'_> {
    /// Each of its matches can then change whether it matches at the next place.
    fn writes_what_it_reads(&self) -> bool {
        let mut written =
            self.always.iter().chain(self.choices.iter().flatten()).filter_map(|part| part.layer);
        written.any(|layer| self.patterns.iter().flatten().any(|probe| probe.layer == layer))
    }
}

/// Notes the cells that some parts take up on their layers, unless any of them is taken already.
fn take_cells<'p>(
    taken: &mut HashMap<Option<usize>, Bits>,
    parts: impl Iterator<Item = &'p Part<'p>> + Clone,
    anchor: Cell,
    area: Rect,
) -> bool {
    let cells = parts.flat_map(|part| part.source.footprint.iter().map(move |&at| (part.layer, anchor + at)));
    if cells.clone().any(|(layer, cell)| taken.get(&layer).is_some_and(|taken| taken.get(cell))) {
        return false;
    }
    for (layer, cell) in cells {
        taken.entry(layer).or_insert_with(|| Bits::new(area)).set(cell);
    }
    true
}
