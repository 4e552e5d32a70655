//! What Learn is to make of a patch: which layer's rules each of its tiles is for.
//!
//! A designer paints on whatever layer is selected. Floor tiles are meant for the floor's rules all the same.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::error::{Result, error};
use crate::grid::{Cell, Grid, PixelOffset, Rect};
use crate::id::RuleId;
use crate::project::{Edit, Layer, Level, LevelEdit, TiledLevel};
use crate::rules::{
    Example, LearnedRules, Mark, Output, Rule, RuleList, Source, Unshown, Value, Variant, learn_patch,
};
use crate::tileset::Paint;

/// Tiles are for another layer if they lie at least this well where the rules put theirs. 1 is exactly there.
const MIN_LIKENESS: f64 = 0.7;
/// Old rules are stopped unasked if they draw over one in this many of a part's tiles.
const COVERS_ONE_IN: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct LearningPlan {
    pub area: Rect,
    /// Whether the designer chose the area, so that its bare cells are meant to be bare.
    pub is_selected: bool,
    pub parts: Vec<Part>,
    /// The other layers whose rules would draw over the new tiles, each with whether those rules are to stop.
    pub covering: Vec<(String, bool)>,
}

/// The tiles of one layer that lie on walkable ground, or those that lie off it.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub painted_on: String,
    pub is_on_ground: bool,
    /// The layer that the new rules write them to.
    pub target: String,
    cells: Vec<Cell>,
}

impl LearningPlan {
    /// With no `selection`, the patch is the box round all painted tiles.
    pub fn propose(tiles: &TiledLevel, selection: Option<Rect>) -> Result<Self> {
        let area = selection.or_else(|| painted_area(tiles.level()));
        let area =
            area.ok_or_else(|| error!("first tile a patch by hand, as you would have the rules do it"))?;
        tiles.painted_example(area).validate()?;
        let mut plan = Self {
            area,
            is_selected: selection.is_some(),
            parts: parts_in(tiles, area),
            covering: Vec::new(),
        };
        let by_rules = plan.without_patch(tiles)?;
        let painted_layers: BTreeSet<_> = plan.parts.iter().map(|part| part.painted_on.clone()).collect();
        for part in &mut plan.parts {
            part.aim(&by_rules, &painted_layers);
        }
        plan.covering = plan.covering_layers(&by_rules);
        Ok(plan)
    }

    fn without_patch(&self, tiles: &TiledLevel) -> Result<TiledLevel> {
        let mut project = tiles.project().clone();
        for layer in &mut Arc::make_mut(&mut project.levels[tiles.level_index()]).layers {
            for part in self.parts.iter().filter(|part| part.painted_on == layer.name).collect::<Vec<_>>() {
                if let Some(painted) = layer.tiles_mut() {
                    painted.strata.paint(&part.cells, Paint::UNTOUCHED);
                }
            }
        }
        let mut by_rules = tiles.clone();
        by_rules.follow(project, tiles.level_index())?;
        Ok(by_rules)
    }

    fn covering_layers(&self, by_rules: &TiledLevel) -> Vec<(String, bool)> {
        let mut covering = Vec::new();
        let mut parts_below = Vec::new();
        for layer in by_rules.level().layers.iter().filter(|layer| layer.holds_tiles()) {
            let is_target = self.parts.iter().any(|part| part.target == layer.name);
            parts_below.extend(self.parts.iter().filter(|part| part.target == layer.name));
            let covered = |part: &Part| placed_count(by_rules, &[&layer.name], &part.cells);
            if !is_target && parts_below.iter().any(|part| covered(part) > 0) {
                let hides_much =
                    parts_below.iter().any(|part| covered(part) * COVERS_ONE_IN >= part.cells.len());
                covering.push((layer.name.clone(), hides_much));
            }
        }
        covering
    }

    pub fn is_target(&self, layer: &str) -> bool {
        self.parts.iter().any(|part| part.target == layer)
    }

    pub fn learn(&self, tiles: &TiledLevel) -> Result<(LearnedRules, Vec<Unshown>)> {
        let (mut learned, unshown) = learn_patch(&self.example(tiles), self.is_selected)?;
        for (layer, _) in self.covering.iter().filter(|(layer, stops)| *stops && !self.is_target(layer)) {
            learned.look.rules.lists.push(blank_list(layer));
        }
        Ok((learned, unshown))
    }

    /// The patch, with each part on its target.
    fn example(&self, tiles: &TiledLevel) -> Example {
        let level = tiles.level();
        let mut example = tiles.painted_example(self.area);
        let painted = std::mem::take(&mut example.layers);
        let grid_of = |name: &str| painted.iter().find(|(spec, _)| spec.name == name).map(|(_, grid)| grid);
        for layer in level.layers.iter().filter(|layer| self.is_target(&layer.name)) {
            let mut grid = Grid::new(level.size_of(layer));
            for (cell, paint) in grid_of(&layer.name).into_iter().flat_map(Grid::filled) {
                if paint == Paint::ERASED {
                    grid.set(cell, paint);
                }
            }
            for part in self.parts.iter().filter(|part| part.target == layer.name) {
                let Some(source) = grid_of(&part.painted_on) else { continue };
                grid.update(&part.cells, |cell, _| source.get(cell));
            }
            example.layers.extend(layer.spec().map(|spec| (spec, grid)));
        }
        example
    }

    /// The edits that take away the painted tiles that the rules explain.
    pub fn clearing_edits(&self, level: &Level, learned: &LearnedRules) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (target, unexplained) in &learned.unexplained {
            let mut clear = |layer: &str, mut cells: Vec<Cell>| {
                cells.retain(|cell| unexplained.binary_search(cell).is_err());
                if let Some(layer) = level.layer_named(layer) {
                    let edit = LevelEdit::PaintTiles { layer: layer.id, cells, paint: Paint::UNTOUCHED };
                    edits.push(edit.in_level(level.id));
                }
            };
            for part in self.parts.iter().filter(|part| part.target == *target) {
                clear(&part.painted_on, part.cells.clone());
            }
            if let Some(tiles) = level.layer_named(target).and_then(Layer::tiles) {
                let is_erased = |&cell: &Cell| tiles.strata.painted().get(cell) == Paint::ERASED;
                clear(target, self.area.cells().filter(is_erased).collect());
            }
        }
        edits
    }
}

impl Part {
    /// Tiles stay on a layer that no rules write to, where they replace nothing.
    fn aim(&mut self, by_rules: &TiledLevel, painted_layers: &BTreeSet<String>) {
        let written = by_rules.tiler().rules().written_layers();
        if !written.contains(self.painted_on.as_str()) {
            return;
        }
        let is_on_ground = ground_test(by_rules);
        let near: BTreeSet<_> = self.cells.iter().flat_map(|&cell| Rect::of(cell).grown(1).cells()).collect();
        let (near, across): (Vec<_>, Vec<_>) =
            near.into_iter().partition(|&cell| is_on_ground(cell) == self.is_on_ground);
        let likeness = |layers: &[&str]| {
            let shared = placed_count(by_rules, layers, &self.cells);
            2.0 * shared as f64 / (self.cells.len() + placed_count(by_rules, layers, &near)) as f64
        };
        // A floor may run on under the walls, and is still no layer for them.
        let is_for_other_side =
            |layer: &str| !self.is_on_ground && 2 * placed_count(by_rules, &[layer], &across) > across.len();
        let mut best = self.painted_on.as_str();
        let under_entities = by_rules.level().layers.iter().take_while(|layer| !layer.holds_entities());
        for layer in under_entities.map(|layer| layer.name.as_str()) {
            if !painted_layers.contains(layer)
                && !is_for_other_side(layer)
                && likeness(&[layer]) > likeness(&[best])
            {
                best = layer;
            }
        }
        // A look may draw its walls on several layers.
        if likeness(&[best]).max(likeness(&Vec::from_iter(written))) >= MIN_LIKENESS {
            self.target = best.into();
        }
    }
}

fn painted_area(level: &Level) -> Option<Rect> {
    let painted = level.tile_layers().flat_map(|layer| layer.strata.painted().filled());
    painted.filter(|(_, paint)| paint.tile().is_some()).map(|(cell, _)| Rect::of(cell)).reduce(Rect::union)
}

fn ground_test(tiles: &TiledLevel) -> impl Fn(Cell) -> bool {
    let ground = tiles.level().ground();
    move |cell| tiles.project().rules.terrain_is(ground.get(cell), &[Value::Walkable])
}

fn parts_in(tiles: &TiledLevel, area: Rect) -> Vec<Part> {
    let is_walkable = ground_test(tiles);
    let mut parts = Vec::new();
    for (spec, painted) in tiles.painted_example(area).layers {
        let cells = area.cells().filter(|&cell| painted.get(cell).tile().is_some());
        let (on_ground, off_ground): (Vec<_>, Vec<_>) = cells.partition(|&cell| is_walkable(cell));
        for (is_on_ground, cells) in [(true, on_ground), (false, off_ground)] {
            if !cells.is_empty() {
                parts.push(Part {
                    painted_on: spec.name.clone(),
                    is_on_ground,
                    target: spec.name.clone(),
                    cells,
                });
            }
        }
    }
    parts
}

/// On how many of the cells the rules put a tile, on any of these layers.
fn placed_count(tiles: &TiledLevel, layers: &[&str], cells: &[Cell]) -> usize {
    let layers: Vec<_> = layers.iter().filter_map(|layer| tiles.tiler().layer(layer)).collect();
    let is_placed =
        |cell: Cell| layers.iter().any(|layer| matches!(layer.mark_at(cell), Mark::Placed { .. }));
    cells.iter().filter(|&&cell| is_placed(cell)).count()
}

/// A list that takes a layer over, and leaves it empty.
fn blank_list(layer: &str) -> RuleList {
    let name = format!("no {layer}");
    let mut rule = Rule::new(RuleId::named(&name), "no tile");
    rule.outputs.push(Output {
        layer: layer.into(),
        at: Cell::ZERO,
        variants: vec![Variant { slot: None, weight: 1 }],
        offset: PixelOffset::zero(),
        jitter: PixelOffset::zero(),
        alpha: u8::MAX,
    });
    RuleList { rules: vec![Arc::new(rule)], ..RuleList::new(name, Source::main()) }
}
