//! Making and checking names that must differ from one another.

use std::collections::HashSet;

use crate::error::{Result, ensure};

/// The first of `wanted`, `wanted 2`, `wanted 3`… that is not taken.
pub fn unused(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    let mut number = 1;
    while is_taken(&name) {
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
        let is_new = seen.insert(name.to_owned());
        ensure!(is_new, "there is more than one {kind} \"{name}\"");
    }
    Ok(())
}
