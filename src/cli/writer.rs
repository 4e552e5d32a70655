//! Writes levels for `convert` and `generate`, with timings and warnings on the way.

use super::output::warn_about;
use super::timings::Timings;
use crate::error::{Context, Result};
use crate::formats::exports::ExportFile;
use crate::formats::{self, Bundle, Format, Guard};
use crate::project::{Project, TiledLevel};
use crate::tileset::Sheets;

/// Levels of one project on their way to files, which are written together or not at all.
pub struct LevelWriter<'a> {
    format: Format,
    sheets: Sheets,
    bundle: Bundle,
    timings: &'a Timings,
}

impl<'a> LevelWriter<'a> {
    pub fn new(project: &Project, format: Format, timings: &'a Timings) -> Self {
        let tilesets = if format.needs_images() { project.tilesets.as_slice() } else { &[] };
        let sheets = timings.stage("images", || Sheets::load(tilesets));
        Self { format, sheets, bundle: Bundle::default(), timings }
    }

    pub fn add(&mut self, file: ExportFile) -> Result<()> {
        let ExportFile { path, project, level_index, links_files, name_warning } = file;
        self.bundle.links_files = links_files;
        let level = self.timings.stage("tile", || TiledLevel::new(project, level_index)).in_file(&path)?;
        let prepare = || formats::prepare(&level, &self.sheets, self.format, &path, &mut self.bundle);
        let warnings = self.timings.stage("export", prepare).in_file(&path)?;
        for warning in name_warning.into_iter().chain(warnings) {
            warn_about(&path, warning);
        }
        Ok(())
    }

    pub fn write(self, guard: &Guard) -> Result<()> {
        self.timings.stage("write", || self.bundle.write(guard))
    }
}
