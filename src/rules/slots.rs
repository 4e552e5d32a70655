//! Slots: the named things that rules place and read, each bound to a tile.

use std::collections::BTreeMap;

use crate::id::SlotId;
use crate::tileset::Tile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Tile(Tile),
    /// The slot is in the rule set's list, and has no tile yet.
    Empty,
    /// Rules use the name, but the rule set does not list it. It is an entity kind's name, or a slip.
    Undeclared,
}

impl From<Option<Tile>> for Binding {
    fn from(tile: Option<Tile>) -> Self {
        tile.map_or(Self::Empty, Self::Tile)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    pub id: SlotId,
    pub name: String,
    pub binding: Binding,
}

impl Slot {
    pub fn tile(&self) -> Option<Tile> {
        match self.binding {
            Binding::Tile(tile) => Some(tile),
            Binding::Empty | Binding::Undeclared => None,
        }
    }

    pub fn is_declared(&self) -> bool {
        self.binding != Binding::Undeclared
    }
}

/// The slots of a rule set. No two have the same id or the same name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Slots {
    by_name: BTreeMap<String, Slot>,
    names: BTreeMap<SlotId, String>,
}

impl Slots {
    pub fn get(&self, id: SlotId) -> Option<&Slot> {
        self.by_name.get(self.names.get(&id)?)
    }

    pub fn named(&self, name: &str) -> Option<&Slot> {
        self.by_name.get(name)
    }

    /// The name of a slot, or "" if there is no such slot.
    pub fn name_of(&self, id: SlotId) -> &str {
        self.names.get(&id).map_or("", String::as_str)
    }

    pub fn tile_of(&self, id: SlotId) -> Option<Tile> {
        self.get(id)?.tile()
    }

    /// Every slot, undeclared ones too, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = &Slot> + Clone {
        self.by_name.values()
    }

    /// The slots that a file lists and the Slots panel shows, in the order of their names.
    pub fn declared(&self) -> impl Iterator<Item = &Slot> + Clone {
        self.iter().filter(|slot| slot.is_declared())
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.named(name).is_some_and(Slot::is_declared)
    }

    /// The tiles that slots are bound to.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + Clone {
        self.iter().filter_map(Slot::tile)
    }

    /// The id that the slot of this name has, or would get if it were declared or mentioned next.
    pub fn id_for(&self, name: &str) -> SlotId {
        match self.named(name) {
            Some(slot) => slot.id,
            None => SlotId::unused(name, |id| self.names.contains_key(&id)),
        }
    }

    /// Binds the slot of this name, and adds it if it is new.
    pub fn declare(&mut self, name: &str, tile: Option<Tile>) -> SlotId {
        let id = self.id_for(name);
        self.put(Slot { id, name: name.into(), binding: tile.into() });
        id
    }

    /// The id for a name that a rule uses. A new name becomes an undeclared slot.
    pub fn mention(&mut self, name: &str) -> SlotId {
        let id = self.id_for(name);
        if self.named(name).is_none() {
            self.put(Slot { id, name: name.into(), binding: Binding::Undeclared });
        }
        id
    }

    /// Adds a slot in place of any that has its id or its name.
    pub fn put(&mut self, slot: Slot) {
        self.remove(slot.id);
        if let Some(namesake) = self.by_name.remove(&slot.name) {
            self.names.remove(&namesake.id);
        }
        self.names.insert(slot.id, slot.name.clone());
        self.by_name.insert(slot.name.clone(), slot);
    }

    pub fn remove(&mut self, id: SlotId) {
        if let Some(name) = self.names.remove(&id) {
            self.by_name.remove(&name);
        }
    }
}
