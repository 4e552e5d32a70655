//! Turns Tiled's Wang sets into terrains with rules. Each set gets a terrain layer to paint on, and a tile layer.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::error::{Context, Result};
use crate::formats::shared::{members_of, parse_colour};
use crate::formats::tiled::node::{Node, Take};
use crate::formats::tiled::schema::wang_id_list;
use crate::grid::{Cell, PixelOffset};
use crate::id::{RuleId, TerrainId};
use crate::names::unused;
use crate::project::{Layer, LevelEdit, Project};
use crate::rules::{
    LayerSpec, MAX_WEIGHT, Output, Outside, Role, Rule, RuleList, RuleSet, Slot, Source, Terrain, Test,
    Value, Variant,
};
use crate::tileset::{Sheets, Tile, Tileset};

/// A tile's colour on each side, clockwise from the top edge: edges at even indices, and corners at odd ones.
/// Colours count from 1, and 0 is none.
type WangId = [usize; 8];

/// The neighbour on each side of a [`WangId`].
const NEIGHBOURS: [[i32; 2]; 8] = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];
const TOP_LEFT: usize = 7;
/// Each corner of a [`WangId`], with the painted cell that stands for it.
const CORNERS: [(usize, [i32; 2]); 4] = [(TOP_LEFT, [0, 0]), (1, [1, 0]), (3, [1, 1]), (5, [0, 1])];

/// The weight of a tile whose probability is 1.
const WEIGHT_SCALE: f64 = 1000.0;
const GREY: [u8; 4] = [128; 4];

/// Adds rules for every Wang set of a project that has one level.
pub fn add_rules(project: &mut Project, warnings: &mut Vec<String>) -> Result<()> {
    for tileset in project.tilesets.clone().iter() {
        let Some(members) = members_of(&tileset.foreign) else { continue };
        if !members.contains_key("wangsets") {
            continue;
        }
        let columns = columns_of(tileset);
        for mut set in members.clone().take_or_default::<Vec<Node>>("wangsets")? {
            let wanted = format!("{} (auto)", set.take_or_default::<String>("name")?);
            let layer = project.levels[0].unused_layer_name(&wanted);
            let builder =
                SetBuilder { rules: RuleSet::clone(&project.rules), layer: &layer, tileset, columns };
            match builder.build(set).within(|| format!("Wang set \"{wanted}\""))? {
                Some(rules) => {
                    project.rules = Arc::new(rules);
                    add_layer_above_tiles(project, &layer)?;
                }
                None => warnings.push(format!(
                    "\"{wanted}\" is kept, but has no rules: it is empty, from before Tiled 1.5, not on a sheet, or past the limit of terrains"
                )),
            }
        }
    }
    Ok(())
}

/// The number of columns, if the tileset is a sheet whose image can be read.
fn columns_of(tileset: &Tileset) -> Option<i32> {
    tileset.layout()?;
    let sheets = Sheets::load(std::slice::from_ref(tileset));
    let sheet = sheets.first_of(tileset.id)?;
    let columns = sheet.size_in_tiles().width;
    (sheet.problem.is_none() && columns > 0).then_some(columns)
}

fn add_layer_above_tiles(project: &mut Project, name: &str) -> Result<()> {
    let level = &project.levels[0];
    let layer = level.new_layer(level.unused_layer_id(name), &LayerSpec::new(name, Role::Replace));
    let position = level.layers.iter().rposition(Layer::holds_tiles).map_or(0, |index| index + 1);
    *project =
        project.edited(&LevelEdit::AddLayer { layer: Box::new(layer), position }.in_level(level.id))?;
    Ok(())
}

/// Adds one Wang set to a copy of the rules.
struct SetBuilder<'a> {
    rules: RuleSet,
    /// The name of both the terrain layer and the tile layer.
    layer: &'a str,
    tileset: &'a Tileset,
    columns: Option<i32>,
}

impl SetBuilder<'_> {
    /// Returns the rules with the set added, unless Warren cannot make rules from it.
    fn build(mut self, mut set: Node) -> Result<Option<RuleSet>> {
        let Some(colours) = self.add_terrains(set.take_or_default("colors")?)? else { return Ok(None) };
        let tiles = set.take_or_default("wangtiles")?;
        let Some(variants) = self.add_slots(tiles, colours.len())? else { return Ok(None) };
        let list = self.rule_list(variants, &colours);
        if list.rules.is_empty() {
            return Ok(None);
        }
        self.rules.lists.push(list);
        Ok(Some(self.rules))
    }

    /// Adds a terrain for each colour, if there is room. Returns the value that stands for each colour's number.
    fn add_terrains(&mut self, colours: Vec<Node>) -> Result<Option<Vec<Value>>> {
        let mut values = vec![Value::Nothing];
        for mut colour in colours {
            let stated_name: String = colour.take_or_default("name")?;
            let Some(code) = self.rules.unused_terrain_code() else { return Ok(None) };
            let wanted = if stated_name.is_empty() { self.layer } else { &stated_name };
            let name = unused(wanted, |name| self.rules.terrain_named(name).is_some());
            let [color @ .., _] = parse_colour(&colour.take_or_default::<String>("color")?).unwrap_or(GREY);
            let id = TerrainId::from_name(&name);
            values.push(Value::Terrain(id));
            let layer = self.layer.into();
            self.rules.terrains.push(Terrain {
                id,
                code,
                name,
                color,
                walkable: true,
                groups: Vec::new(),
                layer,
            });
        }
        Ok(Some(values))
    }

    /// Declares a slot for each tile, and groups the tiles that have the same colours as variants.
    fn add_slots(
        &mut self,
        tiles: Vec<Node>,
        colour_count: usize,
    ) -> Result<Option<BTreeMap<WangId, Vec<Variant>>>> {
        let mut variants = BTreeMap::<WangId, Vec<Variant>>::new();
        for mut tile in tiles {
            let wang_id = parse_wang_id(&tile.take_or_default("wangid")?, colour_count);
            let (Some(columns), Some(wang_id)) = (self.columns, wang_id) else { return Ok(None) };
            let id = i32::from(tile.take_required::<u16>("tileid")?);
            let at = Cell::new(id % columns, id / columns);
            let weight = self.weight_of(at);
            if weight > 0 && Tile::is_place(at) {
                let name = unused(&format!("{} {id}", self.tileset.name), |name| self.is_slot_taken(name));
                let slot = self.rules.slots.declare(&name, Some(Tile::new(self.tileset.id, at)));
                variants.entry(wang_id).or_default().push(Variant { slot: Some(slot), weight });
            }
        }
        Ok(Some(variants))
    }

    /// Two tilesets may have one name, so a slot of this name may be the other's.
    fn is_slot_taken(&self, name: &str) -> bool {
        let bound = self.rules.slots.named(name).and_then(Slot::tile);
        bound.is_some_and(|tile| tile.tileset != self.tileset.id)
    }

    fn weight_of(&self, at: Cell) -> u32 {
        let members = self.tileset.tiles.get(&at).and_then(|info| members_of(&info.foreign));
        let probability = members.and_then(|members| members.get("probability")?.as_f64()).unwrap_or(1.0);
        ((probability * WEIGHT_SCALE).round() as u32).min(MAX_WEIGHT)
    }

    fn rule_list(&self, variants: BTreeMap<WangId, Vec<Variant>>, colours: &[Value]) -> RuleList {
        let has_edges = variants.keys().any(|wang_id| wang_id.iter().step_by(2).any(|&colour| colour != 0));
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

fn parse_wang_id(value: &serde_json::Value, colour_count: usize) -> Option<WangId> {
    let wang_id: WangId = serde_json::from_value(wang_id_list(value)?).ok()?;
    wang_id.iter().all(|&colour| colour < colour_count).then_some(wang_id)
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
        let mut test = cell_is(at, &colours[wang_id[corner]]);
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
    let first_foreground = if has_background(colours) { 2 } else { 1 };
    let is_plain = wang_id.iter().all(|&colour| colour < first_foreground);
    let mut patterns = Vec::new();
    for (colour, value) in colours.iter().enumerate().skip(first_foreground) {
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
fn edge_pattern(wang_id: WangId, colour: usize, value: &Value) -> Vec<Test> {
    let has_corners = wang_id.iter().skip(1).step_by(2).any(|&colour| colour != 0);
    let is_between_edges =
        |corner: usize| wang_id[corner - 1] == colour && wang_id[(corner + 1) % 8] == colour;
    let mut tests = vec![cell_is([0, 0], value)];
    for (side, neighbour) in NEIGHBOURS.into_iter().enumerate() {
        let is_edge = side % 2 == 0;
        if is_edge || (has_corners && is_between_edges(side)) {
            tests.push(Test { negated: wang_id[side] != colour, ..cell_is(neighbour, value) });
        }
    }
    tests
}
