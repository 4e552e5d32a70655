//! The terrains of one terrain layer as the values of an `IntGrid`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};

use crate::formats::ldtk::kept::Kept;
use crate::formats::ldtk::{ANYTHING, GROUP_STEP, WALKABLE};
use crate::formats::native::colour_text;
use crate::project::Project;
use crate::rules::{RuleSet, Terrain, TerrainId, Value};

/// What may be on a cell; 0 is nothing.
pub type Set = BTreeSet<TerrainId>;

pub struct Values<'a> {
    rules: &'a RuleSet,
    /// Each with its number and its name in LDtk.
    terrains: BTreeMap<TerrainId, (&'a Terrain, i32, Option<&'a str>)>,
    /// A value is in one at most. Their uids count from 1.
    groups: Vec<(&'a str, Set)>,
}

impl<'a> Values<'a> {
    pub fn of(project: &'a Project, layer: &str, kept: &'a Kept) -> Self {
        let mut is_used = [false; 256];
        let chunks = project
            .levels
            .iter()
            .filter_map(|level| level.terrain(layer))
            .flat_map(|it| it.cells().chunks().iter());
        chunks.flat_map(|chunk| chunk.1).for_each(|&id| is_used[usize::from(id)] = true);
        let mut values = Self { rules: &project.rules, terrains: BTreeMap::new(), groups: Vec::new() };
        let mut own: Vec<_> = project
            .rules
            .terrains
            .iter()
            .filter(|it| it.layer == layer || is_used[usize::from(it.id)])
            .collect();
        own.sort_by_key(|terrain| !kept.values.contains_key(&terrain.id));
        let is_imported = own.iter().any(|terrain| kept.values.contains_key(&terrain.id));
        for terrain in own {
            let (old, is_free) = (kept.values.get(&terrain.id), |number: &i32| {
                values.terrains.values().all(|it| it.1 != *number)
            });
            let wanted = old
                .map(|it| it.0)
                .filter(|&number| number > 0)
                .or((!is_imported).then_some(terrain.id.into()));
            let number = wanted.into_iter().chain(1..GROUP_STEP).find(is_free).unwrap_or(1);
            // The import made some names up, and set others apart.
            let name = match old {
                Some((_, None)) if terrain.name == format!("{layer} {number}") => None,
                Some((_, Some(name))) if terrain.name == format!("{name} ({layer})") => Some(name.as_str()),
                _ => Some(terrain.name.as_str()),
            };
            values.terrains.insert(terrain.id, (terrain, number, name));
            let walkable = (terrain.walkable && !is_imported).then_some(WALKABLE);
            if let Some(group) = walkable.or(terrain.groups.first().map(String::as_str)) {
                let index = values.groups.iter().position(|it| it.0 == group).unwrap_or(values.groups.len());
                values.groups.extend((index == values.groups.len()).then(|| (group, Set::new())));
                values.groups[index].1.insert(terrain.id);
            }
        }
        values
    }

    pub fn number(&self, id: TerrainId) -> i32 {
        self.terrains.get(&id).map_or(0, |it| it.1)
    }

    pub fn everything(&self) -> Set {
        self.terrains.keys().copied().chain([0]).collect()
    }

    pub fn set(&self, values: &[Value], negated: bool) -> Set {
        self.everything().into_iter().filter(|&id| self.rules.terrain_is(id, values) != negated).collect()
    }

    pub fn names(&self, set: &Set) -> Vec<Value> {
        set.iter()
            .map(|id| self.terrains.get(id).map_or(Value::Nothing, |it| Value::Named(it.0.name.clone())))
            .collect()
    }

    /// The entry of a pattern that holds for just this set. Of several, it is one of the kind that `like` is.
    pub fn entry(&self, set: &Set, like: Option<&Value>) -> Option<i32> {
        let (all, grouped) =
            (self.everything(), self.groups.iter().flat_map(|it| &it.1).copied().chain([0]).collect());
        let singles = self.terrains.iter().map(|(&id, it)| (Set::from([id]), it.1));
        let groups = self.groups.iter().map(|it| it.1.clone()).zip(1..).chain([(&all - &grouped, 0)]);
        let mut positive: Vec<_> =
            singles.chain(groups.map(|(set, uid)| (set, GROUP_STEP * (uid + 1)))).collect();
        positive.push((&all - &Set::from([0]), ANYTHING));
        match like {
            Some(Value::Any | Value::Nothing) => positive.reverse(),
            Some(Value::Group(_)) => positive.rotate_left(self.terrains.len()),
            _ => {}
        }
        let entry = |(own, entry): (Set, i32)| {
            if own == *set { Some(entry) } else { (&all - &own == *set).then_some(-entry) }
        };
        positive.into_iter().find_map(entry)
    }

    /// The `intGridValues` and the `intGridValuesGroups`.
    pub fn defs(&self) -> [Vec<Json>; 2] {
        let value = |(id, (terrain, number, name)): (&TerrainId, &(&Terrain, i32, Option<&str>))| {
            let group = self.groups.iter().position(|it| it.1.contains(id)).map_or(0, |index| index + 1);
            json!({"value": number, "identifier": name, "color": colour_text(&terrain.color), "tile": null, "groupUid": group})
        };
        let group =
            |((name, _), uid): (&(&str, Set), i32)| json!({"uid": uid, "identifier": name, "color": null});
        [self.terrains.iter().map(value).collect(), self.groups.iter().zip(1..).map(group).collect()]
    }
}
