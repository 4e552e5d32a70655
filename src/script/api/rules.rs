//! `project.rules`: built-in rule sets, slots and groups. `rule_lists` has the rules themselves.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::terrain::{add_like, find_terrain};
use crate::assets;
use crate::error::{Result, error};
use crate::formats::native;
use crate::id::{LevelId, SlotId};
use crate::project::{Edit, LevelEdit, Scope};
use crate::rules::{Group, Look, RuleEdit, Slot};
use crate::script::handles::{ProjectHandle, RulesHandle};
use crate::script::registry::Registry;
use crate::script::session::{Session, find_named};
use crate::tileset::Tile;

pub fn register(registry: &mut Registry) {
    let mut project = registry.members::<ProjectHandle>();
    project.read_only("rules", |_, _| Ok(RulesHandle));
    project.method("use_rules", use_rules);
    project.method("add_rules", add_rules_to_all);
    project.method("retile", |session: &mut Session, _: ProjectHandle| session.apply(Edit::Retile));

    let mut level = registry.members::<LevelId>();
    level.method("add_rules", add_rules_to_level);
    level.method("switch_group", switch_group);

    let mut rules =
        registry.add_type(|session, RulesHandle| Ok(format!("rules \"{}\"", session.project().rules.name)));
    rules.read_only("slots", |session, _| {
        Ok(session.project().rules.slots.declared().map(|slot| slot.id).collect::<Vec<_>>())
    });
    rules.method("slot", slot_named);
    rules.method("add_slot", add_slot);
    rules.read_only("group_names", |session, _| {
        Ok(session.project().rules.groups.iter().map(|group| group.name.clone()).collect::<Vec<_>>())
    });
    rules.method("add_group", add_group);
    rules.method("rename_group", rename_group);
    rules.method("set_group_biomes", set_group_biomes);
    rules.method("remove_group", remove_group);

    let mut slot = registry.add_type(|session, id| Ok(slot_of(session, id)?.name.clone()));
    slot.property(
        "name",
        |session, id| Ok(slot_of(session, id)?.name.clone()),
        |session, id, name| session.apply(RuleEdit::RenameSlot { id, name }),
    );
    slot.property(
        "tile",
        |session, id| Ok(slot_of(session, id)?.tile()),
        |session, id, tile| session.apply(RuleEdit::BindSlot { id, tile }),
    );
    slot.method("remove", |session: &mut Session, id: SlotId| session.apply(RuleEdit::RemoveSlot(id)));
}

/// A script reads no file, so only a built-in name will do.
fn builtin_look(name: &str) -> Result<Look> {
    find_named("built-in rule set", name, assets::RULE_SETS.iter().copied())?;
    native::load_look(Path::new(name))
}

fn use_rules(session: &mut Session, _: ProjectHandle, name: String) -> Result<()> {
    session.apply(Edit::Adopt(Arc::new(builtin_look(&name)?)))
}

fn add_rules_to_all(session: &mut Session, _: ProjectHandle, name: String) -> Result<()> {
    let first = session.project().levels[0].id;
    add_rules(session, first, &name, Scope::AllLevels)
}

fn add_rules_to_level(session: &mut Session, level: LevelId, name: String) -> Result<()> {
    add_rules(session, level, &name, Scope::ThisLevel)
}

/// The added lists read the project's own terrains, so any terrain or group that it lacks is added first.
fn add_rules(session: &mut Session, level: LevelId, name: &str, scope: Scope) -> Result<()> {
    let mut look = builtin_look(name)?;
    look.cell_size = session.level(level)?.cell_size;
    for tileset in &mut look.tilesets {
        tileset.fit_builtin_art(look.lattice.square_art_size(look.cell_size));
    }
    let mut own_ids = BTreeMap::new();
    for terrain in &look.rules.terrains {
        let own_id = match session.project().rules.terrain_named(&terrain.name) {
            Some(own) => own.id,
            None => add_like(session, terrain.clone())?,
        };
        own_ids.insert(terrain.id, own_id);
    }
    look.rules.repoint_terrains(&own_ids);
    match scope {
        Scope::AllLevels => {
            for group in &look.rules.groups {
                if find_group(session, &group.name).is_err() {
                    session.apply(RuleEdit::AddGroup(group.clone()))?;
                }
            }
        }
        // All of a level's own rules go into one group that is on, so those that were off are left out.
        Scope::ThisLevel => {
            let is_off =
                |name: &String| look.rules.groups.iter().any(|group| group.name == *name && !group.on);
            for list in &mut look.rules.lists {
                list.rules.retain(|rule| !rule.group.as_ref().is_some_and(is_off));
            }
        }
    }
    session.apply(Edit::AddRules { look: Arc::new(look), level, scope })
}

fn slot_of(session: &Session, id: SlotId) -> Result<&Slot> {
    let slot = session.project().rules.slots.get(id).filter(|slot| slot.is_declared());
    slot.ok_or_else(|| error!("that slot has been removed"))
}

fn slot_named(session: &mut Session, _: RulesHandle, name: String) -> Result<Option<SlotId>> {
    let slots = session.project().rules.slots.declared().map(|slot| (slot.name.as_str(), slot.id));
    let search = find_named("slot", &name, slots);
    Ok(session.found(search))
}

fn add_slot(session: &mut Session, _: RulesHandle, name: String, tile: Option<Tile>) -> Result<SlotId> {
    let slots = &session.project().rules.slots;
    let id = SlotId::unused(&name, |id| slots.get(id).is_some());
    let edits = [RuleEdit::AddSlot { id, name }, RuleEdit::BindSlot { id, tile }];
    session.apply(Edit::Several(edits.map(Edit::from).into()))?;
    Ok(id)
}

fn find_group(session: &Session, name: &str) -> Result<()> {
    find_named("group", name, session.project().rules.groups.iter().map(|group| (group.name.as_str(), ())))
}

fn switch_group(session: &mut Session, level: LevelId, group: String, on: bool) -> Result<()> {
    find_group(session, &group)?;
    session.edit_level(level, LevelEdit::SwitchGroup { group, on })
}

fn add_group(session: &mut Session, _: RulesHandle, name: String, on: bool) -> Result<()> {
    session.apply(RuleEdit::AddGroup(Group { on, ..Group::new(name) }))
}

fn rename_group(session: &mut Session, _: RulesHandle, old: String, new: String) -> Result<()> {
    session.apply(RuleEdit::RenameGroup { old, new })
}

fn set_group_biomes(
    session: &mut Session,
    _: RulesHandle,
    group: String,
    on_in: Vec<String>,
    off_in: Vec<String>,
) -> Result<()> {
    let ids_of =
        |names: Vec<String>| names.iter().map(|name| find_terrain(session, name)).collect::<Result<_>>();
    let edit = RuleEdit::SetGroupBiomes { group, on_in: ids_of(on_in)?, off_in: ids_of(off_in)? };
    session.apply(edit)
}

fn remove_group(session: &mut Session, _: RulesHandle, name: String) -> Result<()> {
    find_group(session, &name)?;
    session.apply(RuleEdit::RemoveGroup(name))
}
