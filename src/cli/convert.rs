use std::path::{Path, PathBuf};

use super::output::{Timings, note};
use crate::error::{Context, Result, error};
use crate::formats::exports::{files_of, mentions};
use crate::formats::{self, Bundle, Format, native};
use crate::project::{self, Document, LEVEL_PATTERN, Project};
use crate::tileset::Sheets;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .warren project, a Tiled map, an LDtk project or a .txt terrain
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The level to write, of a project with several
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// A built-in rule set or a rule file, in place of the project's own
    #[arg(long, value_name = "R")]
    rules: Option<PathBuf>,
    /// Run the rules again in place of keeping the tiles that an imported file had saved
    #[arg(long)]
    retile: bool,
    /// The extension picks the format; {level} stands for each level's name
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let Arguments { input, output, .. } = arguments;
    let format = Format::of(output)?;
    let (mut project, report) = timings.stage("read", || {
        formats::open_with_report(
            input,
            arguments.rules.as_deref().map(native::load_look).transpose()?.as_ref(),
        )
    })?;
    report.iter().for_each(|warning| note(format_args!("warning: {}: {warning}", input.display())));
    if arguments.retile {
        project.retile();
    }
    let takes_all =
        arguments.level.is_none() && (format.holds_all_levels() || mentions(output, LEVEL_PATTERN));
    let level =
        (!takes_all).then(|| level_index(&project, arguments.level.as_deref()).in_file(input)).transpose()?;
    let wanted = project::Export {
        file: output.clone(),
        level: level.map(|index| project.levels[index].id),
        on_save: false,
    };
    let mut export = Export::new(&project, format, timings);
    files_of(&project, &wanted)?
        .into_iter()
        .try_for_each(|(path, project, level)| export.add(project, level, &path))?;
    export.write()
}

pub fn level_index(project: &Project, name: Option<&str>) -> Result<usize> {
    let names = || project.levels.iter().map(|level| level.name.as_str());
    let all = || names().collect::<Vec<_>>().join(", ");
    match name {
        Some(name) => names()
            .position(|own| own == name)
            .ok_or_else(|| error!("there is no level \"{name}\"; there are: {}", all())),
        None if project.levels.len() == 1 => Ok(0),
        None => Err(error!("it has several levels; pick one with --level: {}", all())),
    }
}

/// Levels on their way to files, which are written together or not at all.
pub struct Export<'a> {
    format: Format,
    sheets: Sheets,
    bundle: Bundle,
    timings: &'a Timings,
}

impl<'a> Export<'a> {
    pub fn new(project: &Project, format: Format, timings: &'a Timings) -> Self {
        let tilesets =
            if matches!(format, Format::Warren | Format::Text) { &[] } else { &project.tilesets[..] };
        Self {
            format,
            sheets: timings.stage("images", || Sheets::load(tilesets)),
            bundle: Bundle::default(),
            timings,
        }
    }

    /// Adds one level of the project or, in a format that holds them, all.
    pub fn add(&mut self, project: Project, level: usize, path: &Path) -> Result<()> {
        let document = self.timings.stage("tile", || Document::new(project, level)).in_file(path)?;
        let prepare = || formats::prepare(&document, &self.sheets, self.format, path, &mut self.bundle);
        for warning in self.timings.stage("export", prepare).in_file(path)? {
            note(format_args!("warning: {}: {warning}", path.display()));
        }
        Ok(())
    }

    pub fn write(self) -> Result<()> {
        self.timings.stage("write", || self.bundle.write())
    }
}
