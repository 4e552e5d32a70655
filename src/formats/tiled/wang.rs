//! Tiled's Wang sets as terrains with rules. Each set gets a terrain layer to paint on, and a tile layer.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::Node;
use super::load::Take;
use crate::error::{Context, Result};
use crate::formats::native::parse_colour;
use crate::grid::Cell;
use crate::id::Id;
use crate::names::unused;
use crate::project::{Edit, Project};
use crate::rules::{self, Output, Outside, Rule, RuleList, RuleSet, Source, Terrain, Test, Variant};
use crate::tileset::{Sheets, Tile, Tileset};

/// Colours count from 1, clockwise from the top edge; 0 is none.
type WangId = [usize; 8];

const AROUND: [[i32; 2]; 8] = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];

pub fn add_rules(project: &mut Project, report: &mut Vec<String>) -> Result<()> {
    let with_sets = project
        .tilesets
        .iter()
        .filter(|it| it.foreign.as_ref().is_some_and(|it| it.contains_key("wangsets")));
    let with_sets: Vec<_> =
        with_sets.filter(|it| it.member.is_none_or(|member| member.collection == it.id)).cloned().collect();
    for sheet in Sheets::load(&with_sets).iter() {
        let mut foreign = sheet.tileset.foreign.as_deref().cloned().unwrap_or_default();
        for mut set in foreign.take::<Vec<Node>>("wangsets")? {
            let wanted = format!("{} (auto)", set.take::<String>("name")?);
            let name = project.levels[0].unused_layer_name(&wanted);
            let columns = Some(sheet.tiles().width)
                .filter(|&it| it > 0 && sheet.problem.is_none() && !sheet.tileset.is_picture);
            let mut rules = RuleSet::clone(&project.rules);
            if add_set(&mut rules, set, &name, &sheet.tileset, columns)
                .within(|| format!("Wang set \"{wanted}\""))?
                .is_some()
            {
                project.rules = Arc::new(rules);
                let layer = project.levels[0].new_layer(
                    project.levels[0].unused_layer_id(&name),
                    rules::LayerSpec::new(&name, rules::Role::Replace),
                );
                let above_tiles = project.levels[0]
                    .layers
                    .iter()
                    .rposition(crate::project::Layer::holds_tiles)
                    .map_or(0, |index| index + 1);
                Edit::AddLayer { layer: Box::new(layer), position: above_tiles }.apply(project, 0)?;
            } else {
                report.push(format!("\"{wanted}\" is kept, but has no rules: it is empty, from before Tiled 1.5, not on a sheet, or past the limit of terrains"));
            }
        }
    }
    Ok(())
}

fn add_set(
    rules: &mut RuleSet,
    mut set: Node,
    layer: &str,
    tileset: &Tileset,
    columns: Option<i32>,
) -> Result<Option<()>> {
    let mut terrains = vec![rules::Value::Nothing];
    for mut colour in set.take::<Vec<Node>>("colors")? {
        let (Some(id), wanted) = (rules.unused_terrain_id(), colour.take::<String>("name")?) else {
            return Ok(None);
        };
        let name = unused(if wanted.is_empty() { layer } else { &wanted }, |name| {
            rules.terrain_named(name).is_some()
        });
        let [color @ .., _] = parse_colour(&colour.take::<String>("color")?).unwrap_or([128; 4]);
        terrains.push(rules::Value::Named(name.clone()));
        rules.terrains.push(Terrain {
            id,
            name,
            color,
            walkable: true,
            groups: Vec::new(),
            layer: layer.into(),
        });
    }
    let mut alike = BTreeMap::<WangId, Vec<Variant>>::new();
    for mut tile in set.take::<Vec<Node>>("wangtiles")? {
        let (Some(columns), Some(wang)) = (columns, wang_id(&tile.take("wangid")?, terrains.len())) else {
            return Ok(None);
        };
        let id = i32::from(tile.need::<u16>("tileid")?);
        let at = Cell::new(id % columns, id / columns);
        // Two tilesets may have one name.
        let is_taken = |slot: &str| {
            rules.slots.get(slot).is_some_and(|it| it.is_some_and(|it| it.tileset != tileset.id))
        };
        let slot = unused(&format!("{} {id}", tileset.name), is_taken);
        let probability = tileset
            .tiles
            .get(&at)
            .and_then(|info| info.foreign.as_ref()?.get("probability")?.as_f64())
            .unwrap_or(1.0);
        let weight = ((probability * 1000.0).round() as u32).min(rules::MAX_WEIGHT);
        if weight > 0 && Tile::is_place(at) {
            rules.slots.insert(slot.clone(), Some(Tile::new(tileset.id, at)));
            alike.entry(wang).or_default().push(Variant { slot: Some(slot), weight });
        }
    }
    let has_edges = alike.keys().any(|wang| wang.iter().step_by(2).any(|&colour| colour != 0));
    let mut list =
        RuleList { outside: Outside::Extend, ..RuleList::new(layer, Source::Terrain(layer.into())) };
    for (wang, variants) in alike {
        for tests in if has_edges { edge_patterns(wang, &terrains) } else { corner_patterns(wang, &terrains) }
        {
            let (name, output) = (
                wang.map(|colour| colour.to_string()).join(" "),
                Output { variants: variants.clone(), ..Output::new(layer, Cell::ZERO, "") },
            );
            list.rules.push(Arc::new(Rule {
                tests,
                outputs: vec![output],
                ..Rule::new(Id::nth(tileset.id.0.into(), list.rules.len()), name)
            }));
        }
    }
    Ok((!list.rules.is_empty()).then(|| rules.lists.push(list)))
}

fn wang_id(value: &Value, colours: usize) -> Option<WangId> {
    let list = value
        .as_str()
        .map_or_else(|| Some(value.clone()), |text| serde_json::from_str(&format!("[{text}]")).ok())?;
    serde_json::from_value::<WangId>(list).ok().filter(|wang| wang.iter().all(|&colour| colour < colours))
}

fn test(at: [i32; 2], values: Vec<rules::Value>, negated: bool) -> Test {
    Test { at: at.into(), values, negated, source: None }
}

/// A painted cell is the top-left corner of its tile. Where nothing is painted beside it is the first colour,
/// unless the set has tiles that fade into nothing.
fn corner_patterns(wang: WangId, terrains: &[rules::Value]) -> Vec<Vec<Test>> {
    let corners = [(7, [0, 0]), (1, [1, 0]), (3, [1, 1]), (5, [0, 1])];
    let is_plain = corners.iter().all(|corner| wang[corner.0] == 1);
    let corner = |(index, at): (usize, [i32; 2])| {
        let or_nothing = (wang[index] == 1 && terrains.len() > 2 && !(is_plain && index == 7))
            .then_some(rules::Value::Nothing);
        test(at, [terrains[wang[index]].clone()].into_iter().chain(or_nothing).collect(), false)
    };
    corners.iter().any(|corner| wang[corner.0] != 0).then(|| corners.map(corner).into()).into_iter().collect()
}

/// A cell of a colour takes the tile whose edges have that colour just where its neighbours do. A corner counts
/// only between two such edges. Of several colours, the first is the background.
fn edge_patterns(wang: WangId, terrains: &[rules::Value]) -> Vec<Vec<Test>> {
    let (first, has_corners) =
        (if terrains.len() > 2 { 2 } else { 1 }, wang.iter().skip(1).step_by(2).any(|&it| it != 0));
    let pattern = |colour: usize| {
        let counts = |&side: &usize| {
            side % 2 == 0 || has_corners && wang[side - 1] == colour && wang[(side + 1) % 8] == colour
        };
        let around = (0..8)
            .filter(counts)
            .map(|side| test(AROUND[side], vec![terrains[colour].clone()], wang[side] != colour));
        [test([0, 0], vec![terrains[colour].clone()], false)].into_iter().chain(around).collect()
    };
    let is_plain = wang.iter().all(|&colour| colour < first);
    let mut patterns: Vec<_> =
        (first..terrains.len()).filter(|colour| wang.contains(colour) || is_plain).map(pattern).collect();
    patterns.extend((is_plain && first == 2).then(|| vec![test([0, 0], vec![terrains[1].clone()], false)]));
    patterns
}
