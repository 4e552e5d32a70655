/// All that an export dropped or approximated, each said once.
#[derive(Debug, Default)]
pub struct Report(pub Vec<String>);

impl Report {
    pub fn note(&mut self, line: impl AsRef<str>) {
        if self.0.iter().all(|known| known != line.as_ref()) {
            self.0.push(line.as_ref().into());
        }
    }
}
