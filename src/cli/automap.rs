//! `warren automap`: applies Tiled's Automapping to a map, or to each map of a world or a project.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use super::input;
use super::level_choice::level_index;
use super::output::{warn, warn_about};
use super::timings::Timings;
use crate::automap::{Extent, Rules, automap, rules_file_for};
use crate::error::{Context, Result, error};
use crate::formats::{self, Bundle, Guard, Opened, SourceFile, has_extension, tiled};
use crate::hash;
use crate::project::{Project, TiledLevel};

#[derive(clap::Args)]
pub struct Arguments {
    /// A Tiled map, world or project
    map: PathBuf,
    /// A list of rule maps, or one rule map; without it, the rules.txt beside the map or the one that its project names
    #[arg(long, value_name = "RULES.txt")]
    rules: Option<PathBuf>,
    /// The only map of a world or a project to work on
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Makes the rules' chances come out the same each time
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A map of the same kind to write; without it, the map is saved in place
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let file = &arguments.map;
    let opened = timings.stage("read", || input::open(file, None))?;
    let mut project = opened.project.clone();
    let indices = match &arguments.level {
        Some(name) => vec![level_index(&project, Some(name)).in_file(file)?],
        None => (0..project.levels.len()).collect(),
    };
    let seed = arguments.seed.unwrap_or_else(hash::unpredictable);
    let mut rules_by_file = HashMap::new();
    for index in indices {
        let map = opened
            .source
            .as_ref()
            .and_then(|source| source.file_of(project.levels[index].id))
            .unwrap_or(file);
        let rules_file = arguments.rules.clone().map_or_else(|| rules_file_for(map), Ok)?;
        let rules = match rules_by_file.entry(rules_file) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let rules = Rules::read(new.key())?;
                new.insert(rules)
            }
        };
        // A project's folders hold its rule maps too.
        if project.levels.len() > 1 && rules.files().any(|listed| formats::is_same_file(listed, map)) {
            continue;
        }
        let tiled = timings.stage("read", || TiledLevel::new(project.clone(), index)).in_file(map)?;
        project = timings.stage("automap", || {
            match automap(&tiled, opened.source.as_ref(), rules, &Extent::Whole, seed)? {
                Some(edit) => tiled.project().edited(&edit).in_file(map),
                None => Ok(tiled.project().clone()),
            }
        })?;
        rules.warnings.drain(..).for_each(warn);
    }
    let mut guard = Guard::new(&project, &opened.sources);
    for listed in rules_by_file.values().flat_map(Rules::files) {
        guard.protect_input(listed);
    }
    let warnings = timings.stage("write", || match &arguments.output {
        Some(output) if !formats::is_same_file(output, file) => {
            write_copy(file, &opened, &project, output, &guard)
        }
        _ => opened.save(&project),
    })?;
    for warning in warnings {
        warn_about(file, warning);
    }
    Ok(())
}

/// Writes the map as saving it in place would, but to another file. Returns warnings.
fn write_copy(
    file: &Path,
    opened: &Opened,
    project: &Project,
    output: &Path,
    guard: &Guard,
) -> Result<Vec<String>> {
    let is_json = |path: &Path| has_extension(path, "tmj") || has_extension(path, "json");
    let is_same_kind =
        (is_json(file) && is_json(output)) || (has_extension(file, "tmx") && has_extension(output, "tmx"));
    let Some(source) = opened.source.as_ref().filter(|_| is_same_kind) else {
        return Err(error!(
            "only a .tmx or .tmj map can be written to another file, which must be of its kind"
        ))
        .in_file(output);
    };
    let preview = source.preview(project)?;
    let saved = SourceFile::decode(file, preview.bytes.clone())?;
    let mut bundle = Bundle::default();
    for (path, bytes) in preview.new_files {
        bundle.add_shared(path, bytes);
    }
    bundle.add(output.into(), saved.encode(&tiled::moved_map(&saved, output)?));
    bundle.write(guard)?;
    Ok(preview.warnings)
}
