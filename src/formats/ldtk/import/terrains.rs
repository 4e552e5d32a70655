//! The values of `IntGrid` layers as terrains.

use std::collections::HashMap;

use crate::error::{Result, error};
use crate::formats::ldtk::conventions::{ANYTHING, GROUP_STEP, WALKABLE, is_main_terrain};
use crate::formats::ldtk::metadata::{IntGridValue, Metadata};
use crate::formats::ldtk::schema::{Definitions, LayerDef, LayerType};
use crate::formats::shared::parse_colour;
use crate::id::TerrainId;
use crate::names::unused;
use crate::project::{HALLWAY, ROOM};
use crate::rules::{MAIN_TERRAIN, RuleSet, Terrain, TerrainCode, Value};
use crate::tileset::Surface;

const GROUND_CODES: [TerrainCode; 2] = [ROOM, HALLWAY];
/// The colour of a value that has no readable one.
const GREY: [u8; 4] = [128; 4];

pub struct TerrainCodes {
    /// The terrain that each value has become, by the uid of its layer and its number.
    codes: HashMap<(u32, i32), TerrainCode>,
    /// The uid of the layer that is the main terrain, if Warren wrote a dungeon into the file.
    pub main_layer: Option<u32>,
}

impl TerrainCodes {
    pub fn new(defs: &Definitions) -> Self {
        let namesake =
            defs.layers.iter().find(|def| def.identifier == MAIN_TERRAIN && def.kind == LayerType::IntGrid);
        let main = namesake.or_else(|| defs.layers.iter().find(|def| is_main_terrain(def)));
        Self { codes: HashMap::new(), main_layer: main.filter(|def| is_main_terrain(def)).map(|def| def.uid) }
    }

    /// The name of the terrain layer that an `IntGrid` becomes.
    pub fn layer_name<'a>(&self, def: &'a LayerDef) -> &'a str {
        if self.main_layer == Some(def.uid) { MAIN_TERRAIN } else { &def.identifier }
    }

    /// Adds a terrain for every value that the file defines.
    pub fn add_defined(
        &mut self,
        defs: &Definitions,
        rules: &mut RuleSet,
        metadata: &mut Metadata,
    ) -> Result<()> {
        for def in defs.layers.iter().filter(|def| def.kind == LayerType::IntGrid) {
            for (number, _) in def.numbered_values() {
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
        if let Some(&code) = self.codes.get(&(def.uid, number)) {
            return Ok(code);
        }
        let code = add_terrain(def, self.layer_name(def), number, rules, metadata)?;
        self.codes.insert((def.uid, number), code);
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
            if let Some(name) = def.value_group_name(group_uid) {
                return Ok(vec![Value::Group(name)]);
            }
            let members = def.numbered_values().filter(|(_, value)| value.group_uid == group_uid);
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
    layer: &str,
    number: i32,
    rules: &mut RuleSet,
    metadata: &mut Metadata,
) -> Result<TerrainCode> {
    let value = def.numbered_values().find(|&(own, _)| own == number).map(|(_, value)| value);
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
    let groups: Vec<_> = value.and_then(|value| def.value_group_name(value.group_uid)).into_iter().collect();
    let [color @ .., _alpha] = value.and_then(|value| parse_colour(&value.color).ok()).unwrap_or(GREY);
    let walkable = name.eq_ignore_ascii_case("ladder") || groups.iter().any(|group| group == WALKABLE);
    rules.terrains.push(Terrain {
        id,
        code,
        name,
        color,
        walkable,
        surface: Surface::Plain,
        groups,
        layer: layer.into(),
    });
    metadata.set_value(id, IntGridValue { number, name: identifier });
    Ok(code)
}

/// In a file that Warren wrote, the rooms and hallways of the main terrain layer are the project's own.
fn ground_code(layer: &str, identifier: Option<&str>, rules: &RuleSet) -> Option<TerrainCode> {
    let code = rules.terrain_named(identifier?)?.code;
    (layer == MAIN_TERRAIN && GROUND_CODES.contains(&code)).then_some(code)
}
