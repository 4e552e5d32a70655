//! A setting that is stored as one of a few words.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::formats::shared::Named;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Word<T>(pub T);

fn words<T: Named>() -> Vec<&'static str> {
    T::NAMES.iter().map(|&(_, name)| name).collect()
}

impl<T: Named> Serialize for Word<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.name())
    }
}

impl<'de, T: Named> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = String::deserialize(deserializer)?;
        match T::from_name(&word) {
            Some(value) => Ok(Self(value)),
            None => Err(D::Error::custom(format!("\"{word}\" is none of {}", words::<T>().join(", ")))),
        }
    }
}

impl<T: Named> JsonSchema for Word<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        words::<T>().join("_").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "enum": words::<T>()})
    }
}
