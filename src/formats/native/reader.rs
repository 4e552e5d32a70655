//! What is needed to read the tiles and entities of one file.

use std::collections::HashMap;

use super::kind::plain_kind;
use super::tile::TileReader;
use crate::id::KindId;
use crate::project::EntityKind;

#[derive(Default)]
pub struct Reader {
    pub tiles: TileReader,
    kinds: Vec<EntityKind>,
    kind_ids: HashMap<String, KindId>,
}

impl Reader {
    /// `kinds` are those that the file defines.
    pub fn new(tiles: TileReader, kinds: Vec<EntityKind>) -> Self {
        let kind_ids = kinds.iter().map(|kind| (kind.name.clone(), kind.id)).collect();
        Self { tiles, kinds, kind_ids }
    }

    /// The id of the kind that an entity names. A name that the file does not define becomes a plain kind.
    pub fn mention_kind(&mut self, name: &str) -> KindId {
        if let Some(&id) = self.kind_ids.get(name) {
            return id;
        }
        let kind = plain_kind(name, &self.kinds);
        let id = kind.id;
        self.kind_ids.insert(name.into(), id);
        self.kinds.push(kind);
        id
    }

    /// The kinds that the file defines, and then those that it only mentions.
    pub fn into_kinds(self) -> Vec<EntityKind> {
        self.kinds
    }
}
