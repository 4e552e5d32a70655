use std::path::{Path, PathBuf};

use super::output::{Timings, note};
use crate::error::{Context, Result, ensure, error};
use crate::formats::{self, Bundle, Format, native};
use crate::project::{Document, Project};
use crate::tileset::Sheets;

const LEVEL_PATTERN: &str = "{level}";

#[derive(clap::Args)]
pub struct Arguments {
    /// A .warren project or a .txt terrain
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The level to write, of a project with several
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// A built-in rule set or a rule file, in place of the project's own
    #[arg(long, value_name = "R")]
    rules: Option<PathBuf>,
    /// Run the rules again in place of keeping saved tiles (.warren and .txt files save none)
    #[arg(long)]
    retile: bool,
    /// The extension picks the format; {level} stands for each level's name
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let Arguments { input, output, .. } = arguments;
    let format = Format::of(output)?;
    let project = timings.stage("read", || {
        formats::open(input, arguments.rules.as_deref().map(native::load_look).transpose()?.as_ref())
    })?;
    let mut export = Export::new(&project, format, timings);
    let each_level = mentions(output, LEVEL_PATTERN);
    if format == Format::Warren && !each_level && arguments.level.is_none() {
        export.add(project, 0, output)?;
        return export.write();
    }
    let levels = match &arguments.level {
        None if each_level => (0..project.levels.len()).collect(),
        name => vec![level_index(&project, name.as_deref()).in_file(input)?],
    };
    let mut paths = Vec::new();
    for index in levels {
        let level = &project.levels[index];
        let path = fill_in(output, LEVEL_PATTERN, &formats::file_name_from(&level.name))?;
        ensure!(!paths.contains(&path), "{}: two levels' names give this one file name", path.display());
        if format == Format::Warren {
            export.add(Project { levels: vec![level.clone()], ..project.clone() }, 0, &path)?;
        } else {
            export.add(project.clone(), index, &path)?;
        }
        paths.push(path);
    }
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

pub fn mentions(path: &Path, pattern: &str) -> bool {
    path.to_str().is_some_and(|path| path.contains(pattern))
}

/// Puts `value` in place of `pattern`. A folder named by the pattern is made, since nobody else could have.
pub fn fill_in(path: &Path, pattern: &str, value: &str) -> Result<PathBuf> {
    let filled =
        path.to_str().map_or_else(|| path.into(), |path| PathBuf::from(path.replace(pattern, value)));
    if let Some(folder) = filled.parent().filter(|&folder| Some(folder) != path.parent()) {
        std::fs::create_dir_all(folder).in_file(folder)?;
    }
    Ok(filled)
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

    /// Adds one level of the project or, as a `.warren` file, all of it.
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
