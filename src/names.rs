//! Making and checking names that must differ from one another, and finding the one that was meant.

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

/// The known name that `misspelt` is nearest to, if a slip or another case of letters explains the difference.
pub fn nearest<'a>(misspelt: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const MAX_SLIPS: usize = 3;
    const MAX_LENGTH: usize = 100;
    let misspelt = misspelt.to_lowercase();
    let allowed_slips = (misspelt.chars().count() / 3).clamp(1, MAX_SLIPS);
    let comparable = known
        .into_iter()
        .filter(|name| name.len() <= MAX_LENGTH && name.len().abs_diff(misspelt.len()) <= MAX_SLIPS);
    let with_slips = comparable.map(|name| (strsim::osa_distance(&misspelt, &name.to_lowercase()), name));
    with_slips.filter(|&(slips, _)| slips <= allowed_slips).min().map(|(_, name)| name)
}

/// Says that there is no such thing, and suggests a known one. `kind` is what the names are of, such as `layer`.
pub fn no_such<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(name, known) {
        Some(meant) => format!("there is no {kind} \"{name}\"; did you mean \"{meant}\"?"),
        None => format!("there is no {kind} \"{name}\""),
    }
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
