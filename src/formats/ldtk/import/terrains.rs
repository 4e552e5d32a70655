//! The values of `IntGrid` layers as terrains.

use std::collections::HashMap;

use crate::error::{Result, error};
use crate::formats::ldtk::conventions::{ANYTHING, GROUP_STEP, WALKABLE};
use crate::formats::ldtk::metadata::{IntGridValue, Metadata};
use crate::formats::ldtk::schema::{Definitions, LayerDef, LayerType, ValueDef};
use crate::formats::shared::parse_colour;
use crate::id::TerrainId;
use crate::names::unused;
use crate::project::{HALLWAY, ROOM};
use crate::rules::{MAIN_TERRAIN, RuleSet, Terrain, TerrainCode, Value};

const GROUND_CODES: [TerrainCode; 2] = [ROOM, HALLWAY];
/// The colour of a value that has no readable one.
const GREY: [u8; 4] = [128; 4];

/// The terrain that each value has become, by the uid of its layer and its number.
#[derive(Default)]
pub struct TerrainCodes(HashMap<(u32, i32), TerrainCode>);

impl TerrainCodes {
    /// Adds a terrain for every value that the file defines.
    pub fn add_defined(
        &mut self,
        defs: &Definitions,
        rules: &mut RuleSet,
        metadata: &mut Metadata,
    ) -> Result<()> {
        for def in defs.layers.iter().filter(|def| def.kind == LayerType::IntGrid) {
            for (number, _) in numbered_values(def) {
                self.code_of(def, number, rules, metadata)?;
            }
        }
        Ok(())
    }

    /// The code of a value's terrain, which is added if it is new.
    pub fn code_of(
        &mut self,
        def: &LayerDef,
        number: i32,
        rules: &mut RuleSet,
        metadata: &mut Metadata,
    ) -> Result<TerrainCode> {
        if number <= 0 {
            return Ok(0);
        }
        if let Some(&code) = self.0.get(&(def.uid, number)) {
            return Ok(code);
        }
        let code = add_terrain(def, number, rules, metadata)?;
        self.0.insert((def.uid, number), code);
        Ok(code)
    }

    /// What a positive entry of a pattern asks for.
    pub fn values_of(
        &mut self,
        def: &LayerDef,
        entry: i32,
        rules: &mut RuleSet,
        metadata: &mut Metadata,
    ) -> Result<Vec<Value>> {
        if entry == ANYTHING {
            return Ok(vec![Value::Any]);
        }
        let mut numbers = vec![entry];
        if entry >= GROUP_STEP {
            let group_uid = entry / GROUP_STEP - 1;
            if let Some(name) = group_name(def, group_uid) {
                return Ok(vec![Value::Group(name)]);
            }
            let members = numbered_values(def).filter(|(_, value)| value.group_uid == group_uid);
            numbers = members.map(|(number, _)| number).collect();
        }
        let mut values = Vec::new();
        for number in numbers {
            let code = self.code_of(def, number, rules, metadata)?;
            if let Some(terrain) = rules.terrain_coded(code) {
                values.push(Value::Terrain(terrain.id));
            }
        }
        Ok(values)
    }
}

/// A value is solid, unless it is a ladder or Warren wrote it as walkable.
fn add_terrain(
    def: &LayerDef,
    number: i32,
    rules: &mut RuleSet,
    metadata: &mut Metadata,
) -> Result<TerrainCode> {
    let layer = &def.identifier;
    let value = numbered_values(def).find(|&(own, _)| own == number).map(|(_, value)| value);
    let identifier = value.and_then(|value| value.identifier.as_deref()).filter(|name| !name.is_empty());
    let code = ground_code(layer, identifier, rules).or(rules.unused_terrain_code()).ok_or_else(|| {
        let limit = usize::from(TerrainCode::MAX) - GROUND_CODES.len();
        error!("its IntGrids have more values than the limit of {limit}")
    })?;
    rules.terrains.retain(|known| known.code != code);

    let is_taken = |name: &str| rules.terrain_named(name).is_some();
    let name = match identifier {
        Some(name) if is_taken(name) => unused(&format!("{name} ({layer})"), is_taken),
        Some(name) => name.into(),
        None => unused(&format!("{layer} {number}"), is_taken),
    };
    let id = TerrainId::from_name(&name);
    let groups: Vec<_> = value.and_then(|value| group_name(def, value.group_uid)).into_iter().collect();
    let [color @ .., _alpha] = value.and_then(|value| parse_colour(&value.color).ok()).unwrap_or(GREY);
    let walkable = name.eq_ignore_ascii_case("ladder") || groups.iter().any(|group| group == WALKABLE);
    rules.terrains.push(Terrain { id, code, name, color, walkable, groups, layer: layer.clone() });
    metadata.set_value(id, IntGridValue { number, name: identifier });
    Ok(code)
}

/// In a file that Warren wrote, the rooms and hallways of the main terrain layer are the project's own.
fn ground_code(layer: &str, identifier: Option<&str>, rules: &RuleSet) -> Option<TerrainCode> {
    let code = rules.terrain_named(identifier?)?.code;
    (layer == MAIN_TERRAIN && GROUND_CODES.contains(&code)).then_some(code)
}

/// Each value with its number, which the oldest files leave to its position.
fn numbered_values(def: &LayerDef) -> impl Iterator<Item = (i32, &ValueDef)> {
    def.int_grid_values.iter().zip(1..).map(|(value, position)| (value.value.unwrap_or(position), value))
}

/// The name of a group of values, if the layer defines it. One that has no name of its own is given one.
fn group_name(def: &LayerDef, uid: i32) -> Option<String> {
    let groups = &def.int_grid_values_groups;
    let group = groups.iter().find(|group| group.value == Some(uid))?;
    let namesakes = groups.iter().filter(|other| other.identifier == group.identifier).count();
    Some(match &group.identifier {
        Some(name) if namesakes == 1 => name.clone(),
        _ => format!("group {uid}"),
    })
}
