//! Compares projects but for their ids, and for what another editor's file adds.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::field::Reference;
use crate::formats::companion::describe::{clear_dead_references, take_made_definitions};
use crate::formats::companion::members::change_references_within;
use crate::formats::companion::tiles::is_bare;
use crate::formats::native;
use crate::grid::{CellSize, Grid};
use crate::id::{EntityId, LayerId, LevelId};
use crate::project::{
    DrawOrder, EntitySprite, Layer, LayerContent, Level, Project, Style, TileStrata, TiledLevel,
};
use crate::scene::{self, everywhere};
use crate::tileset::Tile;

/// Members that are ids, or another editor's own data.
const LEFT_OUT: [&str; 7] =
    ["exact_size", "tiled", "ldtk", "stable_id", "field_ids", "level_field_ids", "slot_ids"];

/// Panics at the first difference between a project and what opening its files gave.
#[track_caller]
pub fn assert_same(saved: &Project, opened: &Project) {
    let mut expected = comparable(saved);
    let found = comparable(opened);
    // A class goes with its last object, and a picture with its layer.
    for (key, is_plain) in [("kinds", ["name", "components"].as_slice()), ("tilesets", &["picture"])] {
        expected[key].as_object_mut().unwrap().retain(|name, item| {
            let keys = item.as_object().unwrap();
            let may_go =
                keys.contains_key("picture") || keys.keys().all(|key| is_plain.contains(&key.as_str()));
            !may_go || found[key].get(name).is_some()
        });
    }
    if let Some(difference) = first_difference("", &expected, &found) {
        panic!("{difference}");
    }
    assert_same_tiles(saved, opened);
}

/// Like [`assert_same`], but for what is LDtk's way. Its names are identifiers, and it names its own rules and their
/// slots. Every level has every layer, with one order and style, so only the edited levels are compared in full.
#[track_caller]
pub fn assert_same_in_ldtk(before_edits: &Project, saved: &Project, opened: &Project) {
    assert_same_tiles(saved, opened);
    let mut projects =
        [with_made_definitions(&without_dead_references(saved), opened), without_dead_references(opened)];
    for (index, level) in saved.levels.iter().enumerate() {
        let terrain_of = |project: &Project| {
            let cells = project.levels[index].terrains.iter().flat_map(|terrain| terrain.cells().filled());
            let name_of = |code| simplified(&project.rules.terrain_coded(code).unwrap().name);
            cells.map(|(cell, code)| (cell, name_of(code))).collect::<BTreeSet<_>>()
        };
        assert_eq!(terrain_of(saved), terrain_of(opened));
        let is_edited = before_edits.level(level.id) != Some(level);
        let is_in_saved =
            |layer: &Layer| level.layers.iter().any(|own| simplified(&own.name) == simplified(&layer.name));
        for project in &mut projects {
            let level = Arc::make_mut(&mut project.levels[index]);
            level.terrains.clear();
            level.layers.retain(|layer| {
                (is_edited && is_in_saved(layer)) || !is_bare(layer) && layer.holds_entities()
            });
            for layer in level.layers.iter_mut().filter(|_| !is_edited) {
                layer.parent = None;
                layer.style = Style::PLAIN;
            }
        }
    }
    let [expected, found] = projects.map(|project| {
        let mut file = comparable(&project);
        file["rules"]["lists"].as_array_mut().unwrap().retain(|list| list.get("ldtk").is_none());
        file["rules"].as_object_mut().unwrap().retain(|key, _| key == "lists");
        for stamp in file.get_mut("stamps").and_then(Value::as_array_mut).into_iter().flatten() {
            stamp.as_object_mut().unwrap().shift_remove("terrains");
        }
        for layer in file["levels"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .flat_map(|level| level["layers"].as_array_mut().unwrap())
        {
            layer.as_object_mut().unwrap().retain(|key, _| key != "seed" && key != "saved");
            layer["settings"].as_object_mut().unwrap().shift_remove("stack");
        }
        let mut text = file.to_string();
        for layer in project.levels.iter().flat_map(|level| &level.layers) {
            text = text.replace(&json!(layer.name).to_string(), &json!(simplified(&layer.name)).to_string());
        }
        serde_json::from_str::<Value>(&text.to_lowercase().replace([' ', '!'], "_")).unwrap()
    });
    let mut found = found;
    // LDtk's saver may add a sheet of turned tiles.
    found["tilesets"].as_object_mut().unwrap().retain(|name, _| expected["tilesets"].get(name).is_some());
    if let Some(difference) = first_difference("", &expected, &found) {
        panic!("{difference}");
    }
}

fn without_dead_references(project: &Project) -> Project {
    let mut cleared = project.clone();
    for level in cleared.levels.iter_mut().map(Arc::make_mut) {
        clear_dead_references(&mut level.fields, project);
        for entities in level.entity_lists_mut() {
            entities.rewrite(
                |_| true,
                |mut entity| {
                    clear_dead_references(&mut entity.fields, project);
                    Some(entity)
                },
            );
        }
    }
    cleared
}

/// LDtk defines each field that has a value.
fn with_made_definitions(saved: &Project, opened: &Project) -> Project {
    let mut project = saved.clone();
    take_made_definitions(Arc::make_mut(&mut project.level_fields), &opened.level_fields, None);
    for kind in Arc::make_mut(&mut project.kinds) {
        if let Some(other) =
            opened.kinds.iter().find(|other| simplified(&other.name) == simplified(&kind.name))
        {
            take_made_definitions(&mut kind.fields, &other.fields, None);
        }
    }
    project
}

fn simplified(name: &str) -> String {
    name.to_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "")
}

#[track_caller]
pub fn assert_same_tiles(saved: &Project, opened: &Project) {
    assert_eq!(saved.levels.len(), opened.levels.len());
    for index in 0..saved.levels.len() {
        let expected = tiles_of(saved, index);
        let found = tiles_of(opened, index);
        assert_eq!(
            expected.len(),
            found.len(),
            "{:?} and {:?} in level {index}",
            expected.keys(),
            found.keys()
        );
        for (name, expected) in expected {
            let (_, found) = found.iter().find(|(other, _)| simplified(other) == simplified(&name)).unwrap();
            let difference = expected.iter().zip(found).find(|(first, second)| first != second);
            assert_eq!(difference, None, "layer {name} of level {index}");
            assert_eq!(expected.len(), found.len(), "layer {name} of level {index}");
        }
    }
}

/// All that each tile layer of a level draws.
fn tiles_of(project: &Project, index: usize) -> BTreeMap<String, Vec<String>> {
    let tiled = TiledLevel::new(project.clone(), index).unwrap();
    let text = |tile: Tile| {
        let name = project.tileset(tile.tileset).map(|tileset| tileset.name.to_lowercase());
        format!("{name:?} {} {:?}", tile.at(), tile.flips)
    };
    let mut layers = BTreeMap::new();
    for view in scene::layers(&tiled).filter(|view| view.layer.holds_tiles()) {
        let palette = view.palette();
        let on_grid =
            view.grid().filled().filter_map(|(cell, index)| Some((cell, palette[usize::from(index)]?)));
        let mut tiles: Vec<_> = on_grid.map(|(cell, tile)| format!("{cell} {}", text(tile))).collect();
        for sprite in view.sprites_on(everywhere()) {
            tiles.push(format!("{:?} {} {}", sprite.foot, text(sprite.tile), sprite.alpha));
        }
        if !tiles.is_empty() {
            layers.insert(view.layer.name.clone(), tiles);
        }
    }
    layers
}

/// The project's file, with ids that follow from names and places.
pub fn comparable(project: &Project) -> Value {
    let mut new_references = HashMap::new();
    let mut relabelled = project.clone();
    for (level, index) in relabelled.levels.iter_mut().zip(1..) {
        for (entity, number) in level.entities().zip(1..) {
            new_references
                .insert((level.id, entity.id), Reference { level: LevelId(index), entity: EntityId(number) });
        }
        *level = relabel(level, LevelId(index), project).shared();
    }
    let place_of = |level| project.level_index(level).map_or(LevelId(0), |index| LevelId(index as u32 + 1));
    for export in &mut relabelled.exports {
        export.level = export.level.map(place_of);
    }
    // A save never removes a template's file, so its stamp comes back.
    relabelled.stamps.retain(|stamp| !stamp.is_template);
    for stamp in &mut relabelled.stamps {
        Arc::make_mut(stamp).source = stamp.source.map(place_of);
    }
    let mut text = native::write_project(&relabelled, Path::new("/a.warren")).unwrap();
    for tileset in project.tilesets.iter() {
        let label = format!("<{} {}>", tileset.name, tileset.longest_tile_side());
        text = text.replace(&format!("\"{}:", tileset.id), &format!("\"{label}:"));
        text = text.replace(&format!("={}", tileset.id), &format!("={label}"));
    }
    let mut file: Value = serde_json::from_str(&text).unwrap();
    let nowhere = Reference { level: LevelId(0), entity: EntityId(0) };
    change_references_within(&mut file, &|old| {
        new_references.get(&(old.level, old.entity)).copied().unwrap_or(nowhere)
    });
    leave_out_ids(&mut file);
    for key in ["kinds", "tilesets"] {
        let mut by_name = serde_json::Map::new();
        for mut item in file[key].as_array().unwrap().clone() {
            item.as_object_mut().unwrap().shift_remove("id");
            by_name.insert(item["name"].as_str().unwrap().into(), item);
        }
        file[key] = by_name.into();
    }
    file
}

fn relabel(level: &Level, id: LevelId, project: &Project) -> Level {
    let new_id = |id: LayerId| LayerId(level.layer_index(id).unwrap() as u32);
    let mut relabelled = Level { id, fields: project.level_fields.fill_in(&level.fields), ..level.clone() };
    let mut count = 0;
    for layer in &mut relabelled.layers {
        layer.id = new_id(layer.id);
        layer.parent = layer.parent.map(new_id);
        match &mut layer.content {
            // An erased cell means nothing where nothing would place a tile.
            LayerContent::Tiles(tiles)
                if tiles.strata.generated().is_blank()
                    && !project.rules.written_layers().contains(layer.name.as_str()) =>
            {
                let mut painted = Grid::new(tiles.strata.size());
                for (cell, paint) in
                    tiles.strata.painted().filled().filter(|(_, paint)| paint.tile().is_some())
                {
                    painted.set(cell, paint);
                }
                tiles.strata = TileStrata::new(tiles.strata.generated().clone(), painted);
            }
            LayerContent::Entities(content) => {
                if content.order == DrawOrder::FarToNear {
                    content.order = DrawOrder::TopDown;
                }
                content.entities.rewrite(
                    |_| true,
                    |mut entity| {
                        count += 1;
                        entity.id = EntityId(count);
                        entity.fields = project.fields_of(&entity);
                        if level.lattice.stagger().is_some() {
                            // The boxes round staggered cells overlap, so two positions can mean one place.
                            let middle = level.projection().to_pixels(entity.position + entity.size / 2.0);
                            entity.position = level.cell_size.to_cells(middle);
                        }
                        let kind_has_no_sprite = project.kind(entity.kind).unwrap().tiles().next().is_none();
                        if entity.sprite == EntitySprite::OfKind && kind_has_no_sprite {
                            entity.sprite = EntitySprite::None;
                        }
                        Some(entity)
                    },
                );
            }
            _ => {}
        }
    }
    for terrain in &mut relabelled.terrains {
        terrain.grid_of = terrain.grid_of.map(new_id);
    }
    relabelled
}

fn leave_out_ids(value: &mut Value) {
    if let Some(members) = value.as_object_mut() {
        members
            .retain(|key, member| !LEFT_OUT.contains(&key.as_str()) || (key == "ldtk" && member.is_string()));
    }
    match value {
        Value::Object(members) => {
            for member in members.values_mut() {
                leave_out_ids(member);
            }
        }
        Value::Array(items) => {
            for item in items {
                leave_out_ids(item);
            }
        }
        _ => {}
    }
}

pub fn first_difference(path: &str, expected: &Value, found: &Value) -> Option<String> {
    match (expected, found) {
        (Value::Object(first), Value::Object(second)) => first
            .keys()
            .chain(second.keys())
            .find_map(|key| first_difference(&format!("{path}/{key}"), &expected[key], &found[key])),
        (Value::Array(first), Value::Array(second)) if first.len() == second.len() => (0..first.len())
            .find_map(|index| first_difference(&format!("{path}/{index}"), &first[index], &second[index])),
        (Value::Number(first), Value::Number(second))
            if (first.as_f64()? - second.as_f64()?).abs() < 1e-3 =>
        {
            None
        }
        _ if expected == found => None,
        _ => Some(format!(
            "{path} was saved as {:.600} and opened as {:.600}",
            expected.to_string(),
            found.to_string()
        )),
    }
}
