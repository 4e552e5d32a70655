/// All that an export dropped or approximated, each said once.
#[derive(Debug, Default)]
pub struct Report(pub indexmap::IndexSet<String>);

impl Report {
    pub fn note(&mut self, line: impl AsRef<str>) {
        self.0.insert(line.as_ref().into());
    }
}
