//! Turns a Wang set into terrains and rules, which tile a layer from terrain that is stored.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::error::{Result, ensure, error};
use crate::grid::{Cell, PixelOffset};
use crate::id::{LevelId, RuleId, SlotId, TerrainId};
use crate::names::unused;
use crate::project::{Edit, Layer, Level, LevelEdit, Project};
use crate::rules::{
    LayerSpec, MAX_WEIGHT, Output, Outside, Role, Rule, RuleEdit, RuleList, RuleSet, Source, Terrain, Test,
    Value, Variant,
};
use crate::tileset::{Flips, Surface, Tile, Tileset, WANG_SIDES, WangId, WangSet, WangTile, flipped_wang_id};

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
    let mut rule_edits = Builder::new(project, &name, tileset, set).build(&name)?;
    let layer = level.new_layer(level.unused_layer_id(&name), &LayerSpec::new(&name, Role::Replace));
    let position = level.layers.iter().rposition(Layer::holds_tiles).map_or(0, |index| index + 1);
    let mut edits = vec![LevelEdit::AddLayer { layer: Box::new(layer), position }.in_level(level.id)];
    edits.append(&mut rule_edits);
    Ok(Edit::Named("make rules from a Wang set", edits))
}

/// The names of the colours of all of a project's Wang sets.
pub fn colour_names(project: &Project) -> impl Iterator<Item = &str> {
    let sets = project.tilesets.iter().flat_map(|tileset| tileset.wang_sets.iter());
    sets.flat_map(|set| &set.colours).map(|colour| colour.name.as_str()).filter(|name| !name.is_empty())
}

/// The edits of [`rules_from_wang_set`] for the first set that has each of these colours.
pub fn rules_for_colours(project: &Project, level: LevelId, names: &[&String]) -> Result<Vec<Edit>> {
    let mut edited = project.clone();
    let mut edits = Vec::new();
    for tileset in project.tilesets.iter() {
        for set in tileset.wang_sets.iter() {
            let is_wanted =
                |name: &String| names.contains(&name) && edited.rules.terrain_named(name).is_none();
            if set.colours.iter().any(|colour| is_wanted(&colour.name)) {
                let edit =
                    rules_from_wang_set(&edited, &edited.levels[edited.level_index(level)?], tileset, set)?;
                edited = edited.edited(&edit)?;
                edits.push(edit);
            }
        }
    }
    Ok(edits)
}

/// Like [`rules_from_wang_set`], for a layer that is there. It does nothing if the set has rules for that layer.
pub fn rules_on_layer(project: &Project, layer: &Layer, tileset: &Tileset, set: &WangSet) -> Result<Edit> {
    ensure!(layer.holds_tiles(), "\"{}\" holds no tiles; pick a tile layer", layer.name);
    let list_name = format!("{} on {}", set.name, layer.name);
    let mut edits = Vec::new();
    if project.rules.lists.iter().all(|list| list.name != list_name) {
        edits = Builder::new(project, &layer.name, tileset, set).build(&list_name)?;
    }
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

impl<'a> Builder<'a> {
    fn new(project: &Project, layer: &'a str, tileset: &'a Tileset, set: &'a WangSet) -> Self {
        Self { rules: RuleSet::clone(&project.rules), edits: Vec::new(), layer, tileset, set }
    }

    fn build(mut self, list_name: &str) -> Result<Vec<Edit>> {
        let colours = self.add_terrains()?;
        let variants = self.add_slots()?;
        let list = RuleList { name: list_name.into(), ..self.rule_list(variants, &colours) };
        ensure!(!list.rules.is_empty(), "no tile is marked in Wang set \"{}\"", self.set.name);
        self.apply(RuleEdit::AddList(list))?;
        Ok(self.edits)
    }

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
                surface: Surface::Plain,
                groups: Vec::new(),
                layer: self.layer.into(),
            }))?;
        }
        Ok(values)
    }

    /// Declares a slot for each tile, and groups the tiles that have the same colours as variants.
    fn add_slots(&mut self) -> Result<BTreeMap<WangId, Vec<Variant>>> {
        let mut variants = BTreeMap::<WangId, Vec<Variant>>::new();
        let set = self.set;
        let unflipped_ids: BTreeSet<_> = set.tiles.iter().map(|marked| marked.id).collect();
        for &flips in [Flips::NONE].iter().chain(&set.allowed_flips) {
            for marked in &set.tiles {
                let weight = ((marked.probability * WEIGHT_SCALE).round() as u32).min(MAX_WEIGHT);
                let wang_id = flipped_wang_id(marked.id, flips);
                let gives_way =
                    flips != Flips::NONE && set.prefers_unflipped && unflipped_ids.contains(&wang_id);
                if weight > 0 && !gives_way {
                    let slot = Some(self.add_slot(marked, flips)?);
                    variants.entry(wang_id).or_default().push(Variant { slot, weight });
                }
            }
        }
        Ok(variants)
    }

    fn add_slot(&mut self, marked: &WangTile, flips: Flips) -> Result<SlotId> {
        let tile = Some(Tile::new(self.tileset.id, marked.at).flipped(flips));
        let turn = if flips == Flips::NONE { String::new() } else { format!(" turned {}", flips.bits()) };
        // Two tilesets may have one name, so a slot of this name may be the other's.
        let is_taken = |name: &str| self.rules.slots.named(name).is_some_and(|slot| slot.tile() != tile);
        let name = unused(&format!("{} {}{turn}", self.tileset.name, marked.number), is_taken);
        let id = self.rules.slots.id_for(&name);
        if self.rules.slots.get(id).is_none() {
            self.apply(RuleEdit::AddSlot { id, name })?;
            self.apply(RuleEdit::BindSlot { id, tile })?;
        }
        Ok(id)
    }

    fn rule_list(&self, variants: BTreeMap<WangId, Vec<Variant>>, colours: &[Value]) -> RuleList {
        let has_edges = self.set.marks_edges();
        let background = background_of(self.set);
        let mut list = RuleList::new(self.layer, Source::Terrain(self.layer.into()));
        list.outside = Outside::Extend;
        for (wang_id, variants) in variants {
            let patterns = if has_edges {
                edge_patterns(wang_id, colours, background)
            } else {
                corner_patterns(wang_id, colours)
            };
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
    // A tile on which the background fades out would otherwise fill every unpainted cell too.
    let fades_out = CORNERS.iter().any(|&(corner, _)| wang_id[corner] == 0);
    let mut tests = Vec::new();
    for (corner, at) in CORNERS {
        let mut test = cell_is(at, &colours[usize::from(wang_id[corner])]);
        let is_background = wang_id[corner] == 1 && has_background(colours) && !fades_out;
        // Without this, the plain background tile would fill every unpainted cell.
        let must_be_painted = is_all_background && corner == TOP_LEFT;
        if is_background && !must_be_painted {
            test.values.push(Value::Nothing);
        }
        tests.push(test);
    }
    vec![tests]
}

/// The colour round the others in a set that marks edges, or 0 if there is just one. In a blob, it is the one that can be
/// at a corner alone.
fn background_of(set: &WangSet) -> u8 {
    let lone_corner = |id: WangId| {
        let mut corners = CORNERS.into_iter().map(|(corner, _)| corner);
        let is_alone = |&corner: &usize| id[corner] != id[corner - 1] && id[corner] != id[(corner + 1) % 8];
        corners.find(is_alone).map(|corner| id[corner]).filter(|&colour| colour != 0)
    };
    if set.colours.len() < 2 {
        0
    } else {
        set.tiles.iter().find_map(|tile| lone_corner(tile.id)).unwrap_or(1)
    }
}

/// A cell of a colour takes the tile whose edges have that colour just where its neighbours do.
fn edge_patterns(wang_id: WangId, colours: &[Value], background: u8) -> Vec<Vec<Test>> {
    let is_foreground = |colour: u8| colour != 0 && colour != background;
    let is_plain = !wang_id.into_iter().any(is_foreground);
    let mut patterns = Vec::new();
    for (colour, value) in (0..=u8::MAX).zip(colours) {
        if is_foreground(colour) && (is_plain || wang_id.contains(&colour)) {
            patterns.push(edge_pattern(wang_id, colour, value));
        }
    }
    if is_plain && background != 0 {
        patterns.push(vec![cell_is([0, 0], &colours[usize::from(background)])]);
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
