//! A type of id for each thing that can be referred to.
//!
//! Ids are random or hashed, never counted, so that two people can each add something on their own branch.

use std::fmt;

use crate::hash;

/// Defines a 32-bit id, which files write as eight hex digits or as a word.
macro_rules! short_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        #[allow(dead_code, reason = "not every type of id is made in every way")]
        impl $name {
            /// An id for something that a person makes.
            pub fn random() -> Self {
                Self(hash::fresh() as u32)
            }

            /// Eight hex digits are the id itself. Any other text is hashed, so hand-written files can use words.
            pub fn named(text: &str) -> Self {
                match u32::from_str_radix(text, 16) {
                    Ok(value) if text.len() == 8 => Self(value),
                    _ => Self(hash::text(text) as u32),
                }
            }

            /// The `index`th id of a series. Ids of one series never collide.
            pub fn nth(series: u64, index: usize) -> Self {
                let first = hash::mix(series) as u32;
                Self(first.wrapping_add((index as u32).wrapping_mul(0x9e37_79b1)))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{:08x}", self.0)
            }
        }
    };
}

/// Defines the id of something that has a unique name. The id starts as the hash of the name, so a file
/// stores it only after a rename. It has 64 bits, since a project can have tens of thousands of slots.
macro_rules! definition_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u64);

        #[allow(dead_code, reason = "not every type of id is made in every way")]
        impl $name {
            /// An id for something that a person makes.
            pub fn random() -> Self {
                Self(hash::fresh())
            }

            /// The id of something that a file names and gives no id.
            pub const fn from_name(name: &str) -> Self {
                Self(hash::text(name))
            }

            /// Like [`Self::from_name`], but avoids ids that renamed things still have.
            pub fn unused(name: &str, is_taken: impl Fn(Self) -> bool) -> Self {
                let mut id = Self::from_name(name);
                while is_taken(id) {
                    id = Self(hash::combine(id.0, 1));
                }
                id
            }

            /// Reads the sixteen hex digits that `Display` writes.
            pub fn parse(text: &str) -> Option<Self> {
                if text.len() != 16 || text.starts_with('+') {
                    return None;
                }
                u64::from_str_radix(text, 16).ok().map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{:016x}", self.0)
            }
        }
    };
}

short_id!(LevelId);
short_id!(
    /// Unique within a level. A level's copy has the same layer ids.
    LayerId
);
short_id!(
    /// Unique within a level.
    EntityId
);
short_id!(TilesetId);
short_id!(
    /// It also seeds the rule's randomness.
    RuleId
);

definition_id!(TerrainId);
definition_id!(SlotId);
definition_id!(
    /// The id of an entity kind.
    KindId
);
definition_id!(
    /// Unique among the fields of one entity kind, or among those of levels.
    FieldId
);
