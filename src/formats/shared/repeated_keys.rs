//! Finds the keys that a JSON object has twice. A reader keeps only the last, and says nothing.

use std::collections::HashSet;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

/// More would be no more help.
const MAX_LISTED: usize = 100;

/// A warning for each. The text must be JSON.
pub fn repeated_keys(text: &str) -> Vec<String> {
    let mut warnings = Vec::new();
    let search = Search { parent_key: "the file", warnings: &mut warnings };
    if let Err(cause) = search.deserialize(&mut serde_json::Deserializer::from_str(text)) {
        log::debug!("the search for repeated keys ended early: {cause}");
    }
    warnings
}

struct Search<'a> {
    parent_key: &'a str,
    warnings: &'a mut Vec<String>,
}

impl<'de> DeserializeSeed<'de> for Search<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Search<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let mut seen = HashSet::new();
        while let Some(key) = members.next_key::<String>()? {
            if seen.contains(&key) && self.warnings.len() < MAX_LISTED {
                self.warnings.push(format!(
                    "\"{key}\" is defined twice in {}, and only the last counts",
                    self.parent_key
                ));
            }
            members.next_value_seed(Search { parent_key: &key, warnings: self.warnings })?;
            seen.insert(key);
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items
            .next_element_seed(Search { parent_key: self.parent_key, warnings: self.warnings })?
            .is_some()
        {}
        Ok(())
    }

    fn visit_str<E>(self, _: &str) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}
