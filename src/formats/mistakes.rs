//! The one search for mistakes that do not stop a file from opening. Loading, `check`, `rules check` and Problems share it.

use std::collections::HashSet;

use super::new_project::project_for_look;
use crate::checks::rule_mistakes;
use crate::error::Result;
use crate::play::field_mistakes;
use crate::project::Project;
use crate::rules::Look;
use crate::tileset::{Sheet, Sheets};

/// Each with its place. `sheets` need only have the tilesets of [`sheets_of_rules`].
pub fn mistakes(project: &Project, sheets: &Sheets) -> Vec<String> {
    let mut found = rule_mistakes(project, sheets);
    found.extend(field_mistakes(project));
    found
}

/// The sheets that the rules take their tiles from.
pub fn sheets_of_rules(project: &Project) -> Sheets {
    let bound: HashSet<_> = project.rules.slots.tiles().map(|tile| tile.tileset).collect();
    let tilesets: Vec<_> =
        project.tilesets.iter().filter(|tileset| bound.contains(&tileset.id)).cloned().collect();
    Sheets::load(&tilesets)
}

/// Like [`mistakes`] for the rules alone, with those of their images that cannot be read.
pub fn mistakes_in_rules(project: &Project) -> Vec<String> {
    let sheets = sheets_of_rules(project);
    let mut found = rule_mistakes(project, &sheets);
    found.extend(sheets.iter().filter_map(image_problem));
    found
}

/// The mistakes that a rule file has in a new project.
pub fn mistakes_in_look(look: &Look) -> Result<Vec<String>> {
    let project = project_for_look(look)?;
    let sheets = Sheets::load(&look.tilesets);
    let mut found = rule_mistakes(&project, &sheets);
    found.extend(sheets.iter().filter_map(image_problem));
    Ok(found)
}

fn image_problem(sheet: &Sheet) -> Option<String> {
    Some(format!("tileset \"{}\": {}", sheet.tileset.name, sheet.problem.as_ref()?))
}
