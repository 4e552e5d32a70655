//! The shapes that older versions of LDtk wrote. New values in an old file are given its version's shape.

use serde_json::{Value, json};

use crate::formats::shared::Members;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32, pub u32);

type Additions = &'static [(Version, &'static str, &'static [&'static str])];

/// The members that each version added, by the key that their object is under.
const ADDITIONS: Additions = &[
    (Version::IIDS, "levels", &["iid", "worldDepth", "__smartColor"]),
    (Version::IIDS, "layerInstances", &["iid"]),
    (Version::IIDS, "entityInstances", &["iid", "__tags", "__smartColor"]),
    (Version::IIDS, "fieldInstances", &["__tile"]),
    (Version::IIDS, "__neighbours", &["levelIid"]),
    (Version(1, 2, 4), "", &["toc"]),
    (Version(1, 2, 4), "entities", &["exportToToc"]),
    (Version(1, 2, 5), "entities", &["doc"]),
    (Version(1, 2, 5), "layers", &["doc"]),
    (Version(1, 3, 1), "layers", &["uiColor", "renderInWorldView"]),
    (Version(1, 3, 3), "entities", &["minWidth", "maxWidth", "minHeight", "maxHeight"]),
    (Version(1, 3, 3), "intGridValues", &["tile"]),
    (Version(1, 3, 4), "entityInstances", &["__worldX", "__worldY"]),
    (Version(1, 4, 0), "autoRuleGroups", &["color", "icon"]),
    (Version(1, 4, 0), "entities", &["uiTileRect"]),
    (Version(1, 5, 0), "entities", &["allowOutOfBounds"]),
    (Version(1, 5, 0), "fieldDefs", &["exportToToc", "searchable"]),
    (Version(1, 5, 0), "levelFields", &["exportToToc", "searchable"]),
    (Version(1, 5, 0), "layers", &["uiFilterTags", "useAsyncRender"]),
    (Version(1, 5, 0), "toc", &["instancesData"]),
    (Version(1, 5, 2), "rules", &["invalidated"]),
];

/// Like [`ADDITIONS`], for members that hold what a designer chose. An old file gets one where it has an effect.
const ADDED_SETTINGS: Additions = &[
    (Version::IIDS, "layers", &["parallaxFactorX", "parallaxFactorY"]),
    (Version::TILE_SHIFTS, "rules", &["tileXOffset", "tileRandomXMin", "tileRandomXMax"]),
    (Version::TILE_SHIFTS, "rules", &["tileYOffset", "tileRandomYMin", "tileRandomYMax"]),
    (Version::TILE_OPACITY, "rules", &["alpha"]),
    (Version::VALUE_GROUPS, "intGridValues", &["groupUid"]),
    (Version::VALUE_GROUPS, "layers", &["intGridValuesGroups"]),
    (Version(1, 5, 0), "autoRuleGroups", &["requiredBiomeValues", "biomeRequirementMode"]),
    (Version(1, 5, 0), "layers", &["biomeFieldUid", "autoTilesKilledByOtherLayerUid"]),
];

impl Version {
    /// The version that exports have.
    pub const CURRENT: Self = Self(1, 5, 3);
    pub const IIDS: Self = Self(1, 0, 0);
    pub const TILE_SHIFTS: Self = Self(1, 3, 0);
    pub const TILE_OPACITY: Self = Self(1, 3, 1);
    pub const VALUE_GROUPS: Self = Self(1, 4, 0);
    /// From here on, a rule can choose among several stamps.
    pub const STAMP_CHOICES: Self = Self(1, 5, 0);

    /// A number that is missing or unreadable counts as 0.
    pub fn parse(text: &str) -> Self {
        let mut numbers = text.split(['.', '-']).map(|part| part.parse().unwrap_or(0));
        let mut next = || numbers.next().unwrap_or(0);
        Self(next(), next(), next())
    }

    pub fn text(self) -> String {
        format!("{}.{}.{}", self.0, self.1, self.2)
    }

    /// Gives an object of the current version, and all within it, this version's shape. It is under `key`.
    pub fn reshape(self, key: &str, members: &mut Members) {
        if self >= Self::CURRENT {
            return;
        }
        let is_newer = |additions: Additions, member: &str| {
            additions
                .iter()
                .any(|&(since, owner, added)| self < since && owner == key && added.contains(&member))
        };
        members.retain(|member, value| {
            !is_newer(ADDITIONS, member) && (!is_newer(ADDED_SETTINGS, member) || has_effect(member, value))
        });
        self.restore_old_members(key, members);
        for (key, value) in members {
            self.reshape_value(key, value);
        }
    }

    fn reshape_value(self, key: &str, value: &mut Value) {
        match value {
            Value::Object(members) => self.reshape(key, members),
            Value::Array(items) => {
                for item in items {
                    self.reshape_value(key, item);
                }
            }
            _ => {}
        }
    }

    fn restore_old_members(self, key: &str, members: &mut Members) {
        match key {
            "rules" if self < Self::STAMP_CHOICES => {
                let position = members.keys().position(|member| member == "tileRectsIds");
                if let (Some(position), Some(Value::Array(choices))) =
                    (position, members.shift_remove("tileRectsIds"))
                {
                    let ids = choices.iter().filter_map(Value::as_array).flatten().cloned().collect();
                    members.shift_insert(position, "tileIds".into(), ids);
                }
            }
            "layers" if self < Self::IIDS && members.get("type").is_some_and(|kind| kind != "Tiles") => {
                let tileset = members.insert("tilesetDefUid".into(), Value::Null);
                members.insert("autoTilesetDefUid".into(), tileset.unwrap_or_default());
            }
            "__tile" if self < Self::IIDS => {
                let rect = ["x", "y", "w", "h"].map(|side| members.shift_remove(side));
                members.insert("srcRect".into(), json!(rect));
            }
            "fieldDefs" | "levelFields" if self < Self::IIDS => {
                if let Some(uid) = members.get("type").and_then(enum_uid_in) {
                    members.insert("type".into(), json!({"id": "F_Enum", "params": [uid]}));
                }
            }
            _ => {}
        }
    }
}

fn has_effect(member: &str, value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Array(items) => !items.is_empty(),
        _ => value.as_f64() != Some(if member == "alpha" { 1.0 } else { 0.0 }),
    }
}

fn enum_uid_in(type_name: &Value) -> Option<u32> {
    type_name.as_str()?.strip_prefix("F_Enum(")?.strip_suffix(')')?.parse().ok()
}
