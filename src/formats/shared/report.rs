//! The warnings of one import or export.

use indexmap::IndexSet;

/// Everything that was dropped or approximated, in order, each said once.
#[derive(Debug, Default)]
pub struct Report(IndexSet<String>);

impl Report {
    pub fn note(&mut self, line: impl AsRef<str>) {
        self.0.insert(line.as_ref().into());
    }

    pub fn into_lines(self) -> Vec<String> {
        self.0.into_iter().collect()
    }
}
