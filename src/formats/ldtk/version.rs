//! The shapes that older versions of LDtk wrote. New values in an old file are given its version's shape.

use serde_json::{Value, json};

use crate::formats::shared::Members;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32, pub u32);

/// The members that each version added, by the key that their object is under.
const ADDITIONS: &[(Version, &str, &[&str])] = &[
    (Version(1, 0, 0), "levels", &["iid", "worldDepth", "__smartColor"]),
    (Version(1, 0, 0), "layerInstances", &["iid"]),
    (Version(1, 0, 0), "entityInstances", &["iid", "__tags", "__smartColor"]),
    (Version(1, 0, 0), "fieldInstances", &["__tile"]),
    (Version(1, 0, 0), "__neighbours", &["levelIid"]),
    (Version(1, 2, 4), "", &["toc"]),
    (Version::TILE_SHIFTS, "rules", &["tileXOffset", "tileRandomXMin", "tileRandomXMax"]),
    (Version::TILE_SHIFTS, "rules", &["tileYOffset", "tileRandomYMin", "tileRandomYMax"]),
    (Version::TILE_OPACITY, "rules", &["alpha"]),
    (Version(1, 3, 3), "intGridValues", &["tile"]),
    (Version(1, 3, 4), "entityInstances", &["__worldX", "__worldY"]),
    (Version::VALUE_GROUPS, "intGridValues", &["groupUid"]),
    (Version::VALUE_GROUPS, "layers", &["intGridValuesGroups"]),
    (Version(1, 4, 0), "autoRuleGroups", &["color", "icon"]),
    (Version(1, 4, 0), "entities", &["uiTileRect"]),
    (Version(1, 5, 0), "autoRuleGroups", &["requiredBiomeValues", "biomeRequirementMode"]),
    (Version(1, 5, 0), "layers", &["biomeFieldUid", "autoTilesKilledByOtherLayerUid"]),
    (Version(1, 5, 0), "layers", &["uiFilterTags", "useAsyncRender"]),
    (Version(1, 5, 0), "entities", &["allowOutOfBounds"]),
    (Version(1, 5, 0), "fieldDefs", &["exportToToc", "searchable"]),
    (Version(1, 5, 0), "levelFields", &["exportToToc", "searchable"]),
    (Version(1, 5, 0), "rules", &["invalidated"]),
    (Version(1, 5, 0), "toc", &["instancesData"]),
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
        if self >= Self::STAMP_CHOICES {
            return;
        }
        for (since, owner, added) in ADDITIONS {
            if self < *since && *owner == key {
                members.retain(|member, _| !added.contains(&member.as_str()));
            }
        }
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
            "rules" => {
                let position = members.keys().position(|member| member == "tileRectsIds");
                if let (Some(position), Some(Value::Array(choices))) =
                    (position, members.shift_remove("tileRectsIds"))
                {
                    let ids = choices.iter().filter_map(Value::as_array).flatten().cloned().collect();
                    members.shift_insert(position, "tileIds".into(), ids);
                }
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

fn enum_uid_in(type_name: &Value) -> Option<u32> {
    type_name.as_str()?.strip_prefix("F_Enum(")?.strip_suffix(')')?.parse().ok()
}
