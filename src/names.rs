//! Names that must differ from one another.

use std::collections::HashSet;

use crate::error::{Result, ensure};

/// `wanted`, or else `wanted 2`, `wanted 3`…, whichever is first not taken.
pub fn unused(wanted: &str, taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    let mut number = 1;
    while taken(&name) {
        number += 1;
        name = format!("{wanted} {number}");
    }
    name
}

/// Refuses an empty or repeated name. `kind` is what they name, such as `layer`.
pub fn ensure_distinct(kind: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        let name = name.as_ref();
        ensure!(!name.is_empty(), "every {kind} needs a name");
        ensure!(seen.insert(name.to_owned()), "there is more than one {kind} \"{name}\"");
    }
    Ok(())
}
