//! A stored tile's member `d`, which says where the tile came from.

use std::fmt;

use serde::de::{IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// `cell` counts through the layer's rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Unknown,
    Hand {
        cell: u32,
    },
    Rule {
        uid: u32,
        cell: u32,
    },
}

/// It is read with no list in between, since a file may have millions.
impl<'de> Deserialize<'de> for Origin {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(OriginVisitor)
    }
}

struct OriginVisitor;

impl<'de> Visitor<'de> for OriginVisitor {
    type Value = Origin;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list of numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Origin, A::Error> {
        let Some(first) = numbers.next_element()? else { return Ok(Origin::Unknown) };
        let Some(second) = numbers.next_element()? else { return Ok(Origin::Hand { cell: first }) };
        let mut origin = Origin::Rule { uid: first, cell: second };
        while numbers.next_element::<IgnoredAny>()?.is_some() {
            origin = Origin::Unknown;
        }
        Ok(origin)
    }
}
