//! Works out again what LDtk derives: the tiles of rules, the table of contents, and the members that start with `__`.
//!
//! Warren derives them for the merged project and for each side. Where a side's come out the same as the merged
//! project's, what that side has stored is right, and stays. So what Warren cannot derive exactly, such as the tiles of
//! Perlin rules, changes only where the merge changes it.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::cells::{AUTO_TILES, RuleOrder, in_order_of_rules, size_of, stacks};
use super::parts::{change_levels, has_level_files, levels, update};
use super::schema::LdtkSchema;
use crate::error::Result;
use crate::formats::ldtk::save::import_with;
use crate::formats::merge::{Schema, is_same, items, items_mut};
use crate::formats::shared::SourceFile;

/// A part of one side, as it is stored and as Warren derives it.
#[derive(Clone, Copy)]
struct Witness<'a> {
    stored: &'a Value,
    fresh: &'a Value,
}

pub struct Deriver<'a> {
    pub schema: &'a LdtkSchema,
    /// The path of the project's file.
    pub path: &'a Path,
    /// That of the merged project.
    pub rules: RuleOrder,
    /// Whether the definitions are only lent to a level's own file, so that nothing but tiles can follow them.
    pub has_lent_definitions: bool,
}

impl Deriver<'_> {
    /// `sides` are those whose stored tiles can be trusted.
    pub fn refresh(&self, merged: &mut Value, sides: &[&Value]) -> Result<()> {
        let has_same_defs: Vec<_> =
            sides.iter().map(|side| is_same(self.schema, "", &side["defs"], &merged["defs"])).collect();
        let is_stale = |level: &&Value| {
            let mut alike = sides.iter().zip(&has_same_defs).filter(|(_, is_alike)| **is_alike);
            !alike.any(|(side, _)| levels(side).any(|own| own == *level))
        };
        let stale: BTreeSet<_> = levels(merged)
            .filter(is_stale)
            .filter_map(|level| self.schema.identity("levels", level))
            .collect();
        let fresh = self.derive(merged, &stale)?;
        let fresh_sides = sides.iter().map(|side| self.derive(side, &stale)).collect::<Result<Vec<_>>>()?;
        let stored_sides: Vec<_> = sides
            .iter()
            .map(|side| json!({"toc": side["toc"], "levels": levels(side).collect::<Vec<_>>()}))
            .collect();
        let witnesses: Vec<_> =
            stored_sides.iter().zip(&fresh_sides).map(|(stored, fresh)| Witness { stored, fresh }).collect();

        if !has_level_files(merged) {
            update(merged, "toc", settled("toc", &fresh, &witnesses).clone());
        }
        let mut fresh_levels = items(&fresh["levels"]).iter();
        change_levels(merged, |level| {
            if let Some(fresh) = fresh_levels.next() {
                let witnesses = self.within("levels", level, &witnesses);
                self.refresh_part(level, fresh, &witnesses);
            }
        });
        Ok(())
    }

    /// The table of contents and the levels. Only the `stale` ones have their layers.
    fn derive(&self, project: &Value, stale: &BTreeSet<String>) -> Result<Value> {
        let mut project = project.clone();
        let mut to_tile = Vec::new();
        let mut index = 0;
        change_levels(&mut project, |level| {
            if level["layerInstances"].is_null() {
                update(level, "layerInstances", json!([]));
            } else if self.schema.identity("levels", level).is_some_and(|id| stale.contains(&id)) {
                to_tile.push(index);
            }
            index += 1;
        });
        let text = project.to_string();
        let (_, source) = import_with(self.path, |path| Ok(SourceFile::new(path, &text)))?;
        let mut fresh = source.derive(&to_tile)?;
        for (fresh, stored) in items_mut(&mut fresh, "levels").iter_mut().zip(levels(&project)) {
            update(fresh, "iid", stored["iid"].clone());
        }
        Ok(fresh)
    }

    fn find<'a>(&self, key: &str, wanted: &Value, owner: &'a Value) -> Option<&'a Value> {
        let id = self.schema.identity(key, wanted);
        items(&owner[key]).iter().find(|item| self.schema.identity(key, item) == id)
    }

    /// The same item of a list in each side that has it.
    fn within<'a>(&self, key: &str, item: &Value, owners: &[Witness<'a>]) -> Vec<Witness<'a>> {
        let find = |owner: &Witness<'a>| {
            Some(Witness {
                stored: self.find(key, item, owner.stored)?,
                fresh: self.find(key, item, owner.fresh)?,
            })
        };
        owners.iter().filter_map(find).collect()
    }

    fn refresh_part(&self, part: &mut Value, fresh: &Value, witnesses: &[Witness]) {
        for key in fresh.as_object().into_iter().flatten().map(|(key, _)| key.as_str()) {
            let follows_default = key == "__value" && items(&part["realEditorValues"]).is_empty();
            match key {
                "layerInstances" | "entityInstances" | "fieldInstances" => {
                    self.refresh_list(key, part, fresh, witnesses)
                }
                AUTO_TILES => update(part, key, rule_tiles(fresh, witnesses, &self.rules)),
                "__value" if !follows_default => {}
                _ if key.starts_with("__") && !self.has_lent_definitions => {
                    let is_right =
                        |side: &Witness| side.fresh[key] == fresh[key] && side.stored[key] == part[key];
                    if !witnesses.iter().any(is_right) {
                        update(part, key, settled(key, fresh, witnesses).clone());
                    }
                }
                _ => {}
            }
        }
    }

    /// A layer or a field that one side has defined gets an instance in what the other side has added.
    fn refresh_list(&self, key: &str, owner: &mut Value, fresh: &Value, witnesses: &[Witness]) {
        let Some(Value::Array(list)) = owner.get_mut(key) else { return };
        let place_of = |item: &Value| {
            let id = self.schema.identity(key, item);
            items(&fresh[key]).iter().position(|own| self.schema.identity(key, own) == id)
        };
        for item in list.iter_mut() {
            if let Some(place) = place_of(item) {
                let witnesses = self.within(key, item, witnesses);
                self.refresh_part(item, &fresh[key][place], &witnesses);
            }
        }
        if key == "entityInstances" || self.has_lent_definitions {
            return;
        }
        let present: BTreeSet<_> = list.iter().filter_map(place_of).collect();
        let was_left_out = |item: &Value| {
            witnesses.iter().any(|side| {
                self.find(key, item, side.fresh).is_some() && self.find(key, item, side.stored).is_none()
            })
        };
        let missing = items(&fresh[key])
            .iter()
            .enumerate()
            .filter(|(place, item)| !present.contains(place) && !was_left_out(item));
        list.extend(missing.map(|(_, item)| item.clone()));
        if list.len() > present.len() {
            list.sort_by_key(place_of);
        }
    }
}

/// What a side has stored, if Warren derives the same for that side as for the merged part.
fn settled<'a>(key: &str, fresh: &'a Value, witnesses: &[Witness<'a>]) -> &'a Value {
    let alike = witnesses.iter().find(|side| side.fresh[key] == fresh[key] && side.stored.get(key).is_some());
    alike.map_or(&fresh[key], |side| &side.stored[key])
}

fn rule_tiles(fresh: &Value, witnesses: &[Witness], rules: &RuleOrder) -> Value {
    let comparable = || witnesses.iter().filter(|side| size_of(side.stored) == size_of(fresh));
    if let Some(side) = comparable().find(|side| side.fresh[AUTO_TILES] == fresh[AUTO_TILES]) {
        return side.stored[AUTO_TILES].clone();
    }
    let derived = stacks(fresh, AUTO_TILES);
    let sides: Vec<_> =
        comparable().map(|side| (stacks(side.stored, AUTO_TILES), stacks(side.fresh, AUTO_TILES))).collect();
    let anchors: BTreeSet<_> =
        derived.keys().chain(sides.iter().flat_map(|(stored, _)| stored.keys())).collect();
    let mut tiles = Vec::new();
    for anchor in anchors {
        let alike = sides.iter().find(|(_, fresh)| fresh.get(anchor) == derived.get(anchor));
        tiles.extend(alike.map_or(&derived, |(stored, _)| stored).get(anchor).into_iter().flatten());
    }
    in_order_of_rules(tiles, rules)
}
