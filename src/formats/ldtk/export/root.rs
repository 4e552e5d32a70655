//! The root object of a project's file, apart from its levels.

use serde_json::{Value, json};

use super::defaults::into_members;
use super::description::Description;
use super::places::imported_iid;
use crate::formats::shared::Members;

/// The flag without which LDtk reads the root's levels, and not its worlds.
const WORLDS_FLAG: &str = "MultiWorlds";
/// In a project with several worlds, each world has these settings, and the root has null.
const WORLD_SETTINGS: [&str; 5] =
    ["worldLayout", "worldGridWidth", "worldGridHeight", "defaultLevelWidth", "defaultLevelHeight"];

impl Description<'_> {
    /// Describing an entity can add a tileset, so the definitions are complete only after the levels.
    pub fn defs(&mut self) -> Members {
        let enums_where = |is_external: bool| {
            let chosen = self.enums.values().filter(move |exported| exported.is_external == is_external);
            chosen.map(|exported| &exported.def).collect::<Vec<_>>()
        };
        let mut defs = into_members(json!({
            "layers": self.layer_defs,
            "entities": self.kinds.values().map(|kind| &kind.def).collect::<Vec<_>>(),
            "tilesets": self.exporter.tileset_defs(&self.enums),
            "enums": enums_where(false),
            "externalEnums": enums_where(true),
            "levelFields": self.level_fields.iter().map(|field| &field.def).collect::<Vec<_>>(),
        }));
        self.exporter.version.reshape("defs", &mut defs);
        defs
    }

    /// The members of the root that edits can change.
    pub fn contents_and_defs(&mut self) -> Members {
        let mut members = Members::new();
        members.insert("nextUid".into(), Value::Null);
        members.insert("toc".into(), self.table_of_contents().into());
        self.exporter.version.reshape("", &mut members);
        members.insert("defs".into(), self.defs().into());
        members.insert("nextUid".into(), self.exporter.uids.next().into());
        members
    }

    pub(super) fn header(&self) -> Value {
        json!({
            "fileType": "LDtk Project JSON",
            "app": "LDtk",
            "doc": "https://ldtk.io/json",
            "schema": "https://ldtk.io/files/JSON_SCHEMA.json",
            "appVersion": self.exporter.version.text(),
            "url": "https://ldtk.io",
        })
    }

    pub(super) fn root(&mut self) -> Members {
        let metadata = self.exporter.metadata;
        let settings = &metadata.settings;
        let first_level = &self.project().levels[0];
        let default_grid = settings.get("defaultGridSize").and_then(Value::as_i64);
        let mut own = self.contents_and_defs();
        own.extend(into_members(json!({
            "__header__": self.header(),
            "iid": imported_iid(settings.get("iid"), &format!("project {}", first_level.id)),
            "dummyWorldIid": self.places.worlds[0].iid,
            "jsonVersion": self.exporter.version.text(),
            "identifierStyle": metadata.identifier_style(),
            "defaultGridSize": default_grid.unwrap_or(first_level.cell_size.width.into()),
        })));
        let has_worlds = !metadata.worlds.is_empty();
        if has_worlds {
            own.extend(WORLD_SETTINGS.map(|key| (key.to_owned(), Value::Null)));
        }
        let mut root = self.exporter.defaults.complete("root", Some(settings), own.into());
        if let Some(Value::Array(flags)) = root.get_mut("flags") {
            flags.retain(|flag| has_worlds || flag != WORLDS_FLAG);
        }
        root
    }
}
