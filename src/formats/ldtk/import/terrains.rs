//! The values of `IntGrid` layers as terrains.

use std::collections::HashMap;

use crate::error::{Result, error};
use crate::formats::ldtk::kept::Kept;
use crate::formats::ldtk::schema::{Definitions, LayerDef, LayerType, ValueDef};
use crate::formats::ldtk::{ANYTHING, GROUP_STEP, WALKABLE};
use crate::formats::native::parse_colour;
use crate::names::unused;
use crate::project::{HALLWAY, ROOM};
use crate::rules::{MAIN_TERRAIN, RuleSet, Terrain, TerrainId, Value};

/// The terrain of each layer's uid and value.
pub struct Values(HashMap<(u32, i32), TerrainId>);

/// Each with its number, which the oldest files leave to its position.
fn numbered(def: &LayerDef) -> impl Iterator<Item = (i32, &ValueDef)> {
    def.int_grid_values.iter().zip(1..).map(|(value, position)| (value.value.unwrap_or(position), value))
}

fn group_name(def: &LayerDef, uid: i32) -> Option<String> {
    let groups = &def.int_grid_values_groups;
    let name = groups.iter().find(|group| group.value == Some(uid))?.identifier.clone();
    let is_unique =
        |name: &String| groups.iter().filter(|it| it.identifier.as_ref() == Some(name)).count() == 1;
    Some(name.filter(is_unique).unwrap_or_else(|| format!("group {uid}")))
}

impl Values {
    pub fn of(defs: &Definitions, rules: &mut RuleSet, kept: &mut Kept) -> Result<Self> {
        let mut values = Self(HashMap::new());
        for def in defs.layers.iter().filter(|def| def.kind == LayerType::IntGrid) {
            numbered(def).try_for_each(|(value, _)| values.terrain(def, value, rules, kept).map(drop))?;
        }
        Ok(values)
    }

    /// Adds it if it is new. A value is solid, unless it is a ladder or Warren wrote it as walkable.
    pub fn terrain(
        &mut self,
        def: &LayerDef,
        value: i32,
        rules: &mut RuleSet,
        kept: &mut Kept,
    ) -> Result<TerrainId> {
        if let Some(id) = self.0.get(&(def.uid, value)).copied().or((value <= 0).then_some(0)) {
            return Ok(id);
        }
        let (layer, own) = (&def.identifier, numbered(def).find(|it| it.0 == value).map(|it| it.1));
        let identifier = own.and_then(|it| it.identifier.clone()).filter(|name| !name.is_empty());
        let ground = identifier.as_deref().and_then(|name| rules.terrain_named(name)).map(|it| it.id);
        let ground = ground.filter(|id| [ROOM, HALLWAY].contains(id) && layer == MAIN_TERRAIN);
        let id = ground.or(rules.unused_terrain_id()).ok_or_else(|| {
            error!("its IntGrids have more values than the limit of {}", TerrainId::MAX - 2)
        })?;
        rules.terrains.retain(|known| known.id != id);
        let is_taken = |name: &str| rules.terrain_named(name).is_some();
        let name = match &identifier {
            Some(name) if is_taken(name) => unused(&format!("{name} ({layer})"), is_taken),
            Some(name) => name.clone(),
            None => unused(&format!("{layer} {value}"), is_taken),
        };
        let groups: Vec<_> = own.and_then(|it| group_name(def, it.group_uid)).into_iter().collect();
        let [color @ .., _] = own.and_then(|it| parse_colour(&it.color).ok()).unwrap_or([128; 4]);
        let walkable = name.eq_ignore_ascii_case("ladder") || groups.iter().any(|group| group == WALKABLE);
        rules.terrains.push(Terrain { id, name, color, walkable, groups, layer: layer.clone() });
        kept.values.insert(id, (value, identifier));
        self.0.insert((def.uid, value), id);
        Ok(id)
    }

    /// What a positive entry of a pattern asks for.
    pub fn wanted(
        &mut self,
        def: &LayerDef,
        entry: i32,
        rules: &mut RuleSet,
        kept: &mut Kept,
    ) -> Result<Vec<Value>> {
        let uid = entry / GROUP_STEP - 1;
        let values = match group_name(def, uid) {
            _ if entry == ANYTHING => return Ok(vec![Value::Any]),
            _ if entry < GROUP_STEP => vec![entry],
            Some(name) => return Ok(vec![Value::Group(name)]),
            None => numbered(def).filter(|it| it.1.group_uid == uid).map(|it| it.0).collect(),
        };
        let ids = values
            .into_iter()
            .map(|value| self.terrain(def, value, rules, kept))
            .collect::<Result<Vec<_>>>()?;
        Ok(ids.into_iter().filter_map(|id| Some(Value::Named(rules.terrain(id)?.name.clone()))).collect())
    }
}
