//! `warren convert`: reads a project, a map or a text terrain, and writes it in another format or saves it in place.

use std::path::PathBuf;

use super::level_choice::level_index;
use super::output::warn_about;
use super::side_view::PlayOptions;
use super::timings::Timings;
use super::writer::LevelWriter;
use super::{input, progress};
use crate::error::{Context, Result, error};
use crate::formats::exports::{files_of, mentions};
use crate::formats::{self, Format, Guard, Opened};
use crate::id::LevelId;
use crate::project::{Edit, Export, LEVEL_PATTERN, Project};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .warren project, a Tiled map, world or project, an LDtk project or a .txt terrain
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
    /// Refer to your own images and tileset files where they lie, in place of copying them
    #[arg(long)]
    link_files: bool,
    /// Whether a .warren project gets a file for each level, in a folder beside its own
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    file_per_level: Option<bool>,
    /// Whether rules see across the borders of levels
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    seamless: Option<bool>,
    #[command(flatten)]
    options: PlayOptions,
    /// The extension picks the format; {level} stands for each level's name. IN itself is saved in place
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    // A mistake in OUT is told before a large project is read.
    if !formats::is_same_file(&arguments.input, &arguments.output) {
        Format::of(&arguments.output)?;
    }
    let mut opened = timings.stage("read", || read(arguments))?;
    for warning in &opened.warnings {
        warn_about(&arguments.input, warning);
    }
    input::warn_of_mistakes(&opened, &arguments.input, arguments.rules.as_deref());
    if arguments.retile {
        opened.project.retile();
    }
    for edit in arguments
        .file_per_level
        .map(Edit::SetFilePerLevel)
        .into_iter()
        .chain(arguments.seamless.map(Edit::SetSeamless))
    {
        opened.project = opened.project.edited(&edit).in_file(&arguments.input)?;
    }
    if is_save_in_place(arguments, &opened) {
        save_in_place(arguments, &opened, timings)
    } else {
        // The text of the files that were read is needed only to save in them, and may be of gigabytes.
        opened.source = None;
        export(arguments, &opened, timings)
    }
}

fn is_save_in_place(arguments: &Arguments, opened: &Opened) -> bool {
    let Some(source) = &opened.source else {
        return !opened.level_files.is_empty() && formats::is_same_file(&arguments.input, &arguments.output);
    };
    match (opened.project.levels.as_slice(), arguments.output.to_str()) {
        ([level], Some(output)) => source
            .is_opened_file(output.replace(LEVEL_PATTERN, &formats::file_name_from(&level.name)).as_ref()),
        _ => source.is_opened_file(&arguments.output),
    }
}

fn save_in_place(arguments: &Arguments, opened: &Opened, timings: &Timings) -> Result<()> {
    let project = &opened.project;
    if let Some(name) = &arguments.level {
        level_index(project, Some(name)).in_file(&arguments.input)?;
        if project.levels.len() > 1 {
            let cause = "it is the file that was read, and its other levels would be lost";
            return Err(error!("{cause}")).in_file(&arguments.output);
        }
    }
    for warning in timings.stage("write", || opened.save(project))? {
        warn_about(&arguments.input, warning);
    }
    Ok(())
}

fn export(arguments: &Arguments, opened: &Opened, timings: &Timings) -> Result<()> {
    let project = &opened.project;
    let format = Format::of(&arguments.output)?;
    let level = chosen_level(arguments, project, format)?;
    let export = Export { links_files: arguments.link_files, ..Export::new(arguments.output.clone(), level) };
    let mut writer = LevelWriter::new(project, format, timings);
    let files = files_of(project, &export)?;
    let step = progress::count(files.len());
    for file in files {
        writer.add(file)?;
        step();
    }
    writer.write(&Guard::new(project, &opened.sources))
}

fn read(arguments: &Arguments) -> Result<Opened> {
    let look = arguments.rules.as_deref().map(input::load_rules).transpose()?;
    let mut opened = arguments.options.open(&arguments.input, look.as_ref())?;
    opened.sources.included.extend(arguments.rules.clone());
    Ok(opened)
}

/// The one level to write, or `None` for all of them.
fn chosen_level(arguments: &Arguments, project: &Project, format: Format) -> Result<Option<LevelId>> {
    let can_take_all = format.holds_all_levels() || mentions(&arguments.output, LEVEL_PATTERN);
    if can_take_all && arguments.level.is_none() {
        return Ok(None);
    }
    let index = level_index(project, arguments.level.as_deref()).in_file(&arguments.input)?;
    Ok(Some(project.levels[index].id))
}
