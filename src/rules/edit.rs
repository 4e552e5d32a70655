//! Every change that can be made to a rule set, as plain data.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Binding, Group, Outside, Rule, RuleList, RuleSet, Slot, Source, Terrain, Value};
use crate::error::{Result, ensure, error};
use crate::id::{SlotId, TerrainId};
use crate::tileset::{Surface, Tile};

/// Where a rule is: the index of its list, and its own index in that list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RulePlace {
    pub list: usize,
    pub rule: usize,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(test, derive(strum::EnumDiscriminants), strum_discriminants(derive(strum::VariantArray)))]
pub enum RuleEdit {
    AddTerrain(Terrain),
    RenameTerrain {
        id: TerrainId,
        name: String,
    },
    SetTerrain {
        id: TerrainId,
        color: [u8; 3],
        walkable: bool,
        surface: Surface,
        groups: Vec<String>,
    },
    /// It is refused while rules use the terrain.
    RemoveTerrain(TerrainId),

    AddSlot {
        id: SlotId,
        name: String,
    },
    /// Lets a rule in the same step use an entity kind's name as a slot. `Slots::id_for` gives the id.
    MentionSlot(String),
    BindSlot {
        id: SlotId,
        tile: Option<Tile>,
    },
    RenameSlot {
        id: SlotId,
        name: String,
    },
    /// Rules that use the slot keep its name, and place nothing.
    RemoveSlot(SlotId),

    AddGroup(Group),
    RenameGroup {
        old: String,
        new: String,
    },
    SetGroupBiomes {
        group: String,
        on_in: Vec<TerrainId>,
        off_in: Vec<TerrainId>,
    },
    /// The group's rules stay, in no group.
    RemoveGroup(String),

    AddList(RuleList),
    SetList {
        list: usize,
        name: String,
        source: Source,
        on: Vec<Value>,
        outside: Outside,
    },
    MoveList {
        from: usize,
        to: usize,
    },
    RemoveList(usize),

    InsertRule {
        at: RulePlace,
        rule: Arc<Rule>,
    },
    /// It does nothing unless the rule there has the same id: a text field is committed as it is left, which
    /// may be by the very click that removes its rule.
    ReplaceRule {
        at: RulePlace,
        rule: Arc<Rule>,
    },
    MoveRule {
        from: RulePlace,
        to: usize,
    },
    RemoveRule(RulePlace),
}

impl RuleEdit {
    /// After a failure the rules may be half changed, so apply it to a clone. The caller validates the result.
    pub fn apply(&self, rules: &mut RuleSet) -> Result<()> {
        match self {
            Self::AddTerrain(terrain) => rules.terrains.push(terrain.clone()),
            Self::RenameTerrain { id, name } => rules.terrain_mut(*id)?.name.clone_from(name),
            Self::SetTerrain { id, color, walkable, surface, groups } => {
                let terrain = rules.terrain_mut(*id)?;
                terrain.color = *color;
                terrain.walkable = *walkable;
                terrain.surface = *surface;
                terrain.groups.clone_from(groups);
            }
            Self::RemoveTerrain(id) => rules.remove_terrain(*id)?,
            Self::AddSlot { id, name } => {
                ensure!(rules.slots.get(*id).is_none(), "that slot is there already");
                rules.put_slot(Slot { id: *id, name: name.clone(), binding: Binding::Empty })?;
            }
            Self::MentionSlot(name) => {
                rules.slots.mention(name);
            }
            Self::BindSlot { id, tile } => {
                rules.put_slot(Slot { binding: (*tile).into(), ..rules.slot(*id)? })?
            }
            Self::RenameSlot { id, name } => {
                rules.put_slot(Slot { name: name.clone(), ..rules.slot(*id)? })?
            }
            Self::RemoveSlot(id) => {
                rules.put_slot(Slot { binding: Binding::Undeclared, ..rules.slot(*id)? })?
            }
            Self::AddGroup(group) => rules.groups.push(group.clone()),
            Self::RenameGroup { old, new } => {
                rules.group_mut(old)?.name.clone_from(new);
                rules.regroup_rules(old, Some(new));
            }
            Self::SetGroupBiomes { group, on_in, off_in } => {
                let group = rules.group_mut(group)?;
                group.on_in.clone_from(on_in);
                group.off_in.clone_from(off_in);
            }
            Self::RemoveGroup(name) => rules.remove_group(name),
            Self::AddList(list) => {
                rules.lists.push(list.clone());
                rules.fit_values_to_sources(rules.lists.len() - 1)?;
            }
            Self::SetList { list: index, name, source, on, outside } => {
                let list = rules.list_mut(*index)?;
                list.name.clone_from(name);
                list.source.clone_from(source);
                list.on.clone_from(on);
                list.outside.clone_from(outside);
                rules.fit_values_to_sources(*index)?;
            }
            Self::MoveList { from, to } => {
                let list = take(&mut rules.lists, *from, "list")?;
                insert(&mut rules.lists, *to, list);
            }
            Self::RemoveList(index) => {
                take(&mut rules.lists, *index, "list")?;
            }
            Self::InsertRule { at, rule } => {
                insert(&mut rules.list_mut(at.list)?.rules, at.rule, rule.clone());
                rules.fit_values_to_sources(at.list)?;
            }
            Self::ReplaceRule { at, rule } => rules.replace_rule(*at, rule)?,
            Self::MoveRule { from, to } => {
                let list = rules.list_mut(from.list)?;
                let rule = take(&mut list.rules, from.rule, "rule")?;
                insert(&mut list.rules, *to, rule);
            }
            Self::RemoveRule(at) => {
                take(&mut rules.list_mut(at.list)?.rules, at.rule, "rule")?;
            }
        }
        Ok(())
    }
}

/// `what` names the item in the message.
fn take<T>(items: &mut Vec<T>, index: usize, what: &str) -> Result<T> {
    ensure!(index < items.len(), "that {what} is gone");
    Ok(items.remove(index))
}

fn insert<T>(items: &mut Vec<T>, index: usize, item: T) {
    items.insert(index.min(items.len()), item);
}

impl RuleSet {
    fn terrain_mut(&mut self, id: TerrainId) -> Result<&mut Terrain> {
        self.terrains
            .iter_mut()
            .find(|terrain| terrain.id == id)
            .ok_or_else(|| error!("that terrain is gone"))
    }

    fn slot(&self, id: SlotId) -> Result<Slot> {
        self.slots.get(id).cloned().ok_or_else(|| error!("that slot is gone"))
    }

    fn group_mut(&mut self, name: &str) -> Result<&mut Group> {
        let group = self.groups.iter_mut().find(|group| group.name == name);
        group.ok_or_else(|| error!("there is no group \"{name}\""))
    }

    fn list_mut(&mut self, index: usize) -> Result<&mut RuleList> {
        self.lists.get_mut(index).ok_or_else(|| error!("that list is gone"))
    }

    fn remove_terrain(&mut self, id: TerrainId) -> Result<()> {
        let name = self.terrain_mut(id)?.name.clone();
        ensure!(!self.uses_terrain(id), "the rules still use \"{name}\"");
        self.terrains.retain(|terrain| terrain.id != id);
        Ok(())
    }

    fn remove_group(&mut self, name: &str) {
        self.groups.retain(|group| group.name != name);
        self.regroup_rules(name, None);
    }

    /// Rules that used the slot's name while it was undeclared use this slot from here on.
    pub fn put_slot(&mut self, slot: Slot) -> Result<()> {
        if let Some(namesake) = self.slots.named(&slot.name)
            && namesake.id != slot.id
        {
            ensure!(!namesake.is_declared(), "there is already a slot \"{}\"", slot.name);
            let new_ids = BTreeMap::from([(namesake.id, slot.id)]);
            for list in &mut self.lists {
                list.repoint_slots(&new_ids);
            }
        }
        self.slots.put(slot);
        Ok(())
    }

    fn replace_rule(&mut self, at: RulePlace, rule: &Arc<Rule>) -> Result<()> {
        let old = self.lists.get_mut(at.list).and_then(|list| list.rules.get_mut(at.rule));
        match old {
            Some(old) if old.id == rule.id => {
                *old = rule.clone();
                self.fit_values_to_sources(at.list)
            }
            _ => Ok(()),
        }
    }

    /// When a test's source changes between terrain and tiles, the test goes on asking for the same name.
    fn fit_values_to_sources(&mut self, list: usize) -> Result<()> {
        let Self { terrains, slots, lists, .. } = self;
        let mut unknown_terrain = None;
        lists[list].change_values(|source, value| match (source, &*value) {
            (Source::Layer(_), Value::Terrain(id)) => {
                if let Some(terrain) = terrains.iter().find(|terrain| terrain.id == *id) {
                    *value = Value::Slot(slots.mention(&terrain.name));
                }
            }
            (Source::Terrain(_), Value::Slot(id)) => {
                let name = slots.name_of(*id);
                match terrains.iter().find(|terrain| terrain.name == name) {
                    Some(terrain) => *value = Value::Terrain(terrain.id),
                    None => unknown_terrain = Some(name.to_owned()),
                }
            }
            _ => {}
        });
        match unknown_terrain {
            Some(name) => Err(error!("list \"{}\": there is no terrain \"{name}\"", lists[list].name)),
            None => Ok(()),
        }
    }
}
