//! Reads a map as rules. Each patch of it is a rule, and the names of its layers say what is input and what is output.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::objects::cells_of_object;
use super::options::{MapOptions, RuleOptions, Setting, properties_of};
use super::patterns::{Condition, InputLayer, Inputs, Meaning};
use crate::error::{Result, ensure, error};
use crate::formats::merge::patches;
use crate::formats::tiled::stated_name;
use crate::grid::{Cell, Grid, Rect, Shape};
use crate::project::{Entity, Layer, Level, Project};
use crate::tileset::{Paint, Tile};

/// The properties of input layers that make a flip not count, in the order of the flips' bits.
const IGNORED_FLIPS: [&str; 4] =
    ["ignorehorizontalflip", "ignoreverticalflip", "ignorediagonalflip", "ignorehexrotate120"];

pub struct RuleMap {
    /// The map itself, with its tilesets and its kinds.
    pub project: Project,
    pub options: MapOptions,
    pub matches_in_order: bool,
    pub rules: Vec<Rule>,
    /// The names of the map's layers that the rules look at, and of the tile and object layers that they write.
    pub read: IndexSet<String>,
    pub written: IndexSet<String>,
    pub filled: IndexSet<String>,
}

/// Its cells count from the top-left corner of its input.
pub struct Rule {
    /// Where that corner is on the rule map.
    pub corner: Cell,
    pub input: Rect,
    /// The cells of its output.
    pub output: Vec<Cell>,
    /// It matches where all the tests of any of these hold.
    pub patterns: Vec<Vec<Test>>,
    /// What every match places.
    pub always: Option<Output>,
    /// Of these a match places one, by weight.
    pub choices: Vec<(Output, f64)>,
    pub options: RuleOptions,
}

pub struct Test {
    pub layer: String,
    pub at: Cell,
    pub condition: Condition,
}

#[derive(Default)]
pub struct Output {
    pub parts: Vec<OutputPart>,
}

/// What goes on one layer.
pub struct OutputPart {
    pub layer: String,
    /// `None` erases.
    pub tiles: Vec<(Cell, Option<Tile>)>,
    pub objects: Vec<Entity>,
    /// The cells that it takes up, as far as overlapping goes.
    pub footprint: Vec<Cell>,
    /// The properties that the layer gets once anything is placed on it.
    pub properties: Vec<Value>,
}

/// A rule map's layers by what they are for. Inputs and outputs are by their index, and inputs then by their layer.
#[derive(Default)]
struct Layers<'a> {
    input_regions: Option<BTreeSet<Cell>>,
    output_regions: Option<BTreeSet<Cell>>,
    inputs: IndexMap<&'a str, IndexMap<&'a str, Vec<InputLayer<'a>>>>,
    outputs: IndexMap<&'a str, Vec<(&'a str, &'a Layer)>>,
    option_areas: Vec<&'a Entity>,
}

fn tiles_of(layer: &Layer) -> Result<&Grid<Paint>> {
    let tiles =
        layer.tiles().ok_or_else(|| error!("layer \"{}\" must be a tile layer", stated_name(layer)))?;
    Ok(tiles.strata.merged())
}

fn filled_cells(tiles: &Grid<Paint>) -> impl Iterator<Item = Cell> {
    tiles.filled().map(|(cell, _)| cell)
}

/// What follows `prefix` in a name, whatever the case.
fn after<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    name.split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
        .map(|(_, rest)| rest)
}

impl<'a> Layers<'a> {
    fn sort(level: &'a Level, warnings: &mut Vec<String>) -> Result<Self> {
        let mut layers = Self::default();
        for layer in level.cell_layers().filter(|layer| !stated_name(layer).starts_with("//")) {
            if !layers.add(layer, warnings)? {
                warnings.push(format!("layer \"{}\" means nothing to Automapping", stated_name(layer)));
            }
        }
        ensure!(!layers.inputs.is_empty(), "it has no layer input_NAME or inputnot_NAME");
        ensure!(!layers.outputs.is_empty(), "it has no layer output_NAME");
        Ok(layers)
    }

    /// Returns whether the layer's name means anything.
    fn add(&mut self, layer: &'a Layer, warnings: &mut Vec<String>) -> Result<bool> {
        let name = stated_name(layer);
        if let Some(rest) = after(name, "regions").map(str::to_lowercase) {
            let marks =
                [rest.is_empty() || rest.ends_with("input"), rest.is_empty() || rest.ends_with("output")];
            for (regions, _) in [&mut self.input_regions, &mut self.output_regions]
                .into_iter()
                .zip(marks)
                .filter(|pair| pair.1)
            {
                regions.get_or_insert_default().extend(filled_cells(tiles_of(layer)?));
            }
            return Ok(marks.contains(&true));
        }
        if name.eq_ignore_ascii_case("rule_options") {
            ensure!(layer.holds_entities(), "layer \"{name}\" must be an object layer");
            for area in layer.entities().iter() {
                if area.shape == Shape::Box && area.sprite.own().is_none() && area.rotation == 0.0 {
                    self.option_areas.push(area);
                } else {
                    warnings.push(format!(
                        "object {} on \"{name}\" is passed over, since it is no upright rectangle",
                        area.id.0
                    ));
                }
            }
            return Ok(true);
        }
        let (role, target) =
            name.split_once('_').ok_or_else(|| error!("the name of layer \"{name}\" lacks an underscore"))?;
        if let Some(index) = after(role, "input") {
            let negated_index = after(index, "not");
            let input = input_layer(layer, negated_index.is_some(), warnings)?;
            self.inputs
                .entry(negated_index.unwrap_or(index))
                .or_default()
                .entry(target)
                .or_default()
                .push(input);
        } else if let Some(index) = after(role, "output") {
            self.outputs.entry(index).or_default().push((target, layer));
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

fn input_layer<'a>(layer: &'a Layer, is_negated: bool, warnings: &mut Vec<String>) -> Result<InputLayer<'a>> {
    let mut input =
        InputLayer { tiles: tiles_of(layer)?, is_negated, blank_is_empty: false, ignored_flips: 0 };
    for property in properties_of(layer) {
        let name = property["name"].as_str().unwrap_or_default();
        let is_on = Setting::of_json(&property["value"]).is_on();
        if let Some(bit) = IGNORED_FLIPS.iter().position(|known| name.eq_ignore_ascii_case(known)) {
            input.ignored_flips |= u8::from(is_on) << bit;
        } else if ["autoempty", "strictempty"].iter().any(|known| name.eq_ignore_ascii_case(known)) {
            input.blank_is_empty = is_on;
        } else {
            warnings.push(format!(
                "the property \"{name}\" of layer \"{}\" means nothing to Automapping",
                stated_name(layer)
            ));
        }
    }
    Ok(input)
}

fn is_probability(property: &Value) -> bool {
    property["name"].as_str().is_some_and(|name| name.eq_ignore_ascii_case("probability"))
}

impl RuleMap {
    /// `project` is a Tiled map, as it was read.
    pub fn read(project: &Project, warnings: &mut Vec<String>) -> Result<Self> {
        let level = &*project.levels[0];
        let (options, unknown) = MapOptions::read(&level.fields);
        warnings.extend(
            unknown.iter().map(|name| format!("the property \"{name}\" means nothing to Automapping")),
        );
        let layers = Layers::sort(level, warnings)?;
        for area in &layers.option_areas {
            let unknown = RuleOptions::default().take(&area.fields);
            warnings.extend(unknown.iter().map(|name| {
                format!("the property \"{name}\" of object {} is no option of rules", area.id.0)
            }));
        }
        let reader = RuleReader { project, level, layers: &layers };
        let rules = reader.rules(options.rules);
        let outputs = || layers.outputs.values().flatten();
        let names = |is_wanted: fn(&Layer) -> bool| {
            outputs().filter(|(_, layer)| is_wanted(layer)).map(|(name, _)| (*name).into()).collect()
        };
        Ok(Self {
            matches_in_order: options.matches_in_order.unwrap_or(layers.input_regions.is_some()),
            read: layers.inputs.values().flat_map(IndexMap::keys).map(|&name| name.into()).collect(),
            written: names(Layer::holds_tiles),
            filled: names(Layer::holds_entities),
            options,
            rules,
            project: project.clone(),
        })
    }

    /// How many cells apart any two cells of one rule can be.
    pub fn reach(&self) -> i32 {
        let bounds_of = |rule: &Rule| {
            rule.output
                .iter()
                .copied()
                .map(Rect::of)
                .fold(rule.input.union(Rect::of(Cell::ZERO)), Rect::union)
        };
        self.rules
            .iter()
            .map(|rule| bounds_of(rule).size())
            .map(|size| size.width.max(size.height))
            .max()
            .unwrap_or(0)
    }
}

struct RuleReader<'a> {
    project: &'a Project,
    level: &'a Level,
    layers: &'a Layers<'a>,
}

impl RuleReader<'_> {
    fn cells_of(&self, object: &Entity) -> Rect {
        cells_of_object(self.project, self.level, object)
    }

    /// The rules from the top of the map down, and then from the left.
    fn rules(&self, usual_options: RuleOptions) -> Vec<Rule> {
        let input_cells = self.layers.input_regions.clone().unwrap_or_else(|| {
            let inputs = self.layers.inputs.values().flat_map(IndexMap::values).flatten();
            inputs.flat_map(|input| filled_cells(input.tiles)).collect()
        });
        let output_cells = self.layers.output_regions.clone().unwrap_or_else(|| {
            let outputs = || self.layers.outputs.values().flatten().map(|(_, layer)| layer);
            let tiles = outputs().filter_map(|layer| tiles_of(layer).ok()).flat_map(filled_cells);
            let objects = outputs().flat_map(|layer| layer.entities().iter());
            let near = self.level.size.rect().grown(self.level.size.width.max(self.level.size.height));
            tiles.chain(objects.flat_map(|object| self.cells_of(object).intersection(near).cells())).collect()
        });
        let mut patches = patches(&input_cells | &output_cells);
        patches.sort_by_key(|patch| bounds_of(patch).min);

        let mut rules = Vec::new();
        for patch in patches {
            let mut options = usual_options;
            for area in self
                .layers
                .option_areas
                .iter()
                .filter(|area| self.cells_of(area).union(bounds_of(&patch)) == self.cells_of(area))
            {
                options.take(&area.fields);
            }
            let among = |cells: &BTreeSet<Cell>| {
                patch.iter().copied().filter(|cell| cells.contains(cell)).collect::<Vec<_>>()
            };
            rules.push(self.rule(&among(&input_cells), &among(&output_cells), options));
        }
        // A patch that has no input is no rule.
        rules.retain(|rule| {
            !rule.options.is_disabled
                && !rule.input.is_empty()
                && (rule.always.is_some() || !rule.choices.is_empty())
        });
        rules
    }

    fn rule(&self, input: &[Cell], output: &[Cell], options: RuleOptions) -> Rule {
        let has_regions = self.layers.input_regions.is_some();
        let corner = bounds_of(input).min;
        let mut patterns = Vec::new();
        for by_layer in self.layers.inputs.values() {
            let mut tests = Vec::new();
            let mut ignores_a_cell = false;
            for (&layer, layers) in by_layer {
                let inputs = Inputs { rule_map: self.project, layers, has_regions };
                ignores_a_cell |= inputs.ignores_any(input);
                let conditions = inputs.conditions(input);
                tests.extend(conditions.into_iter().map(|(cell, condition)| Test {
                    layer: layer.into(),
                    at: cell - corner,
                    condition,
                }));
            }
            // An index that this rule leaves blank matches nowhere. With only "Ignore" tiles, it matches everywhere.
            if ignores_a_cell || !tests.is_empty() {
                patterns.push(tests);
            }
        }
        let mut always = None;
        let mut choices = Vec::new();
        for (index, layers) in &self.layers.outputs {
            let parts: Vec<_> = layers
                .iter()
                .filter_map(|&(target, layer)| self.part(target, layer, output, corner))
                .collect();
            let stated = layers
                .iter()
                .flat_map(|(_, layer)| properties_of(layer))
                .rfind(|property| is_probability(property));
            let weight = stated.map_or(1.0, |property| Setting::of_json(&property["value"]).number());
            // With regions, an index that places nothing is a choice too, and so is the one with no name.
            if index.is_empty() && !has_regions {
                always = Some(Output { parts }).filter(|output| !output.parts.is_empty());
            } else if (has_regions || !parts.is_empty()) && weight > 0.0 {
                choices.push((Output { parts }, weight));
            }
        }
        let output = output.iter().map(|&cell| cell - corner).collect();
        Rule { corner, input: bounds_of(input).moved(-corner), output, patterns, always, choices, options }
    }

    fn part(&self, target: &str, layer: &Layer, cells: &[Cell], corner: Cell) -> Option<OutputPart> {
        let mut part = OutputPart {
            layer: target.into(),
            tiles: Vec::new(),
            objects: Vec::new(),
            footprint: Vec::new(),
            properties: properties_of(layer)
                .iter()
                .filter(|property| !is_probability(property))
                .cloned()
                .collect(),
        };
        for &cell in cells {
            match tiles_of(layer).map_or(Meaning::Blank, |tiles| Meaning::of(tiles.get(cell), self.project)) {
                Meaning::Blank => continue,
                Meaning::Tile(tile) => part.tiles.push((cell - corner, Some(tile))),
                Meaning::Empty => part.tiles.push((cell - corner, None)),
                _ => {}
            }
            part.footprint.push(cell - corner);
        }
        for object in layer.entities().iter() {
            let covered = self.cells_of(object);
            if cells.iter().any(|&cell| covered.contains(cell)) {
                part.objects.push(object.clone());
                part.footprint.extend(covered.intersection(bounds_of(cells)).moved(-corner).cells());
            }
        }
        (!part.footprint.is_empty()).then_some(part)
    }
}

fn bounds_of(cells: &[Cell]) -> Rect {
    cells.iter().copied().map(Rect::of).reduce(Rect::union).unwrap_or_default()
}
