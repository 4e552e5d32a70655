//! Turns a Wang set into terrains and rules, which tile a new layer from terrain that is stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::error::{Result, ensure, error};
use crate::grid::{Cell, PixelOffset};
use crate::id::{RuleId, TerrainId};
use crate::names::unused;
use crate::project::{Edit, Layer, Level, LevelEdit, Project};
use crate::rules::{
    LayerSpec, MAX_WEIGHT, Output, Outside, Role, Rule, RuleEdit, RuleList, RuleSet, Source, Terrain, Test,
    Value, Variant,
};
use crate::tileset::{Tile, Tileset, WANG_SIDES, WangId, WangSet};

const TOP_LEFT: usize = 7;
/// Each corner of a [`WangId`], with the painted cell that stands for it.
const CORNERS: [(usize, [i32; 2]); 4] = [(TOP_LEFT, [0, 0]), (1, [1, 0]), (3, [1, 1]), (5, [0, 1])];

/// The weight of a tile whose probability is 1.
const WEIGHT_SCALE: f64 = 1000.0;

/// The edit that adds a terrain for each colour of a set, rules, and the layer `NAME (auto)` of `level` for them to tile.
pub fn rules_from_wang_set(
    project: &Project,
    level: &Level,
    tileset: &Tileset,
    set: &WangSet,
) -> Result<Edit> {
    let name = level.unused_layer_name(&format!("{} (auto)", set.name));
    let mut builder =
        Builder { rules: RuleSet::clone(&project.rules), edits: Vec::new(), layer: &name, tileset, set };
    let colours = builder.add_terrains()?;
    let variants = builder.add_slots()?;
    let list = builder.rule_list(variants, &colours);
    ensure!(!list.rules.is_empty(), "no tile is marked in Wang set \"{}\"", set.name);
    builder.apply(RuleEdit::AddList(list))?;

    let layer = level.new_layer(level.unused_layer_id(&name), &LayerSpec::new(&name, Role::Replace));
    let position = level.layers.iter().rposition(Layer::holds_tiles).map_or(0, |index| index + 1);
    let mut edits = vec![LevelEdit::AddLayer { layer: Box::new(layer), position }.in_level(level.id)];
    edits.append(&mut builder.edits);
    Ok(Edit::Named("make rules from a Wang set", edits))
}

struct Builder<'a> {
    /// The project's rules, with `edits` applied.
    rules: RuleSet,
    edits: Vec<Edit>,
    /// The name of both the terrain layer and the tile layer.
    layer: &'a str,
    tileset: &'a Tileset,
    set: &'a WangSet,
}

impl Builder<'_> {
    fn apply(&mut self, edit: RuleEdit) -> Result<()> {
        edit.apply(&mut self.rules)?;
        self.edits.push(edit.into());
        Ok(())
    }

    /// Returns the value that stands for each colour's number.
    fn add_terrains(&mut self) -> Result<Vec<Value>> {
        let mut values = vec![Value::Nothing];
        for colour in &self.set.colours {
            let code = self.rules.unused_terrain_code();
            let code = code.ok_or_else(|| error!("the project would have more terrains than the limit"))?;
            let wanted = if colour.name.is_empty() { self.layer } else { &colour.name };
            let name = unused(wanted, |name| self.rules.terrain_named(name).is_some());
            let id = TerrainId::unused(&name, |id| self.rules.terrain(id).is_some());
            values.push(Value::Terrain(id));
            self.apply(RuleEdit::AddTerrain(Terrain {
                id,
                code,
                name,
                color: colour.colour,
                walkable: true,
                groups: Vec::new(),
                layer: self.layer.into(),
            }))?;
        }
        Ok(values)
    }

    /// Declares a slot for each tile, and groups the tiles that have the same colours as variants.
    fn add_slots(&mut self) -> Result<BTreeMap<WangId, Vec<Variant>>> {
        let mut variants = BTreeMap::<WangId, Vec<Variant>>::new();
        for marked in &self.set.tiles {
            let weight = ((marked.probability * WEIGHT_SCALE).round() as u32).min(MAX_WEIGHT);
            if weight == 0 {
                continue;
            }
            let tile = Some(Tile::new(self.tileset.id, marked.at));
            // Two tilesets may have one name, so a slot of this name may be the other's.
            let is_taken = |name: &str| self.rules.slots.named(name).is_some_and(|slot| slot.tile() != tile);
            let name = unused(&format!("{} {}", self.tileset.name, marked.number), is_taken);
            let id = self.rules.slots.id_for(&name);
            if self.rules.slots.get(id).is_none() {
                self.apply(RuleEdit::AddSlot { id, name })?;
                self.apply(RuleEdit::BindSlot { id, tile })?;
            }
            variants.entry(marked.id).or_default().push(Variant { slot: Some(id), weight });
        }
        Ok(variants)
    }

    fn rule_list(&self, variants: BTreeMap<WangId, Vec<Variant>>, colours: &[Value]) -> RuleList {
        let has_edges = self.set.marks_edges();
        let mut list = RuleList::new(self.layer, Source::Terrain(self.layer.into()));
        list.outside = Outside::Extend;
        for (wang_id, variants) in variants {
            let patterns =
                if has_edges { edge_patterns(wang_id, colours) } else { corner_patterns(wang_id, colours) };
            let name = wang_id.map(|colour| colour.to_string()).join(" ");
            let output = Output {
                layer: self.layer.into(),
                at: Cell::ZERO,
                variants,
                offset: PixelOffset::zero(),
                jitter: PixelOffset::zero(),
                alpha: u8::MAX,
            };
            for tests in patterns {
                let id = RuleId::nth(self.tileset.id.0.into(), list.rules.len());
                list.rules.push(Arc::new(Rule {
                    tests,
                    outputs: vec![output.clone()],
                    ..Rule::new(id, &name)
                }));
            }
        }
        list
    }
}

fn cell_is(at: [i32; 2], value: &Value) -> Test {
    Test { at: at.into(), values: vec![value.clone()], negated: false, source: None }
}

/// Of several colours, the first is the background. `colours` also has the value for none.
fn has_background(colours: &[Value]) -> bool {
    colours.len() > 2
}

/// A painted cell is the top-left corner of its tile. Where nothing is painted beside it there is the background,
/// unless the set has tiles that fade into nothing.
fn corner_patterns(wang_id: WangId, colours: &[Value]) -> Vec<Vec<Test>> {
    if CORNERS.iter().all(|&(corner, _)| wang_id[corner] == 0) {
        return Vec::new();
    }
    let is_all_background = CORNERS.iter().all(|&(corner, _)| wang_id[corner] == 1);
    let mut tests = Vec::new();
    for (corner, at) in CORNERS {
        let mut test = cell_is(at, &colours[usize::from(wang_id[corner])]);
        let is_background = wang_id[corner] == 1 && has_background(colours);
        // Without this, the plain background tile would fill every unpainted cell.
        let must_be_painted = is_all_background && corner == TOP_LEFT;
        if is_background && !must_be_painted {
            test.values.push(Value::Nothing);
        }
        tests.push(test);
    }
    vec![tests]
}

/// A cell of a colour takes the tile whose edges have that colour just where its neighbours do.
fn edge_patterns(wang_id: WangId, colours: &[Value]) -> Vec<Vec<Test>> {
    let first_foreground: u8 = if has_background(colours) { 2 } else { 1 };
    let is_plain = wang_id.iter().all(|&colour| colour < first_foreground);
    let mut patterns = Vec::new();
    for (colour, value) in (0..=u8::MAX).zip(colours).skip(first_foreground.into()) {
        if is_plain || wang_id.contains(&colour) {
            patterns.push(edge_pattern(wang_id, colour, value));
        }
    }
    if is_plain && has_background(colours) {
        patterns.push(vec![cell_is([0, 0], &colours[1])]);
    }
    patterns
}

/// A corner counts only between two edges of the colour.
fn edge_pattern(wang_id: WangId, colour: u8, value: &Value) -> Vec<Test> {
    let has_corners = wang_id.iter().skip(1).step_by(2).any(|&colour| colour != 0);
    let is_between_edges =
        |corner: usize| wang_id[corner - 1] == colour && wang_id[(corner + 1) % 8] == colour;
    let mut tests = vec![cell_is([0, 0], value)];
    for (side, neighbour) in WANG_SIDES.into_iter().enumerate() {
        let is_edge = side % 2 == 0;
        if is_edge || (has_corners && is_between_edges(side)) {
            tests.push(Test { negated: wang_id[side] != colour, ..cell_is(neighbour, value) });
        }
    }
    tests
}
