//! The one search for mistakes that do not stop a file from opening. Loading, `check`, `rules check` and Problems share it.

use std::collections::HashSet;

use super::new_project::project_for_look;
use crate::checks::rule_mistakes;
use crate::error::Result;
use crate::play::field_mistakes;
use crate::project::Project;
use crate::rules::Look;
use crate::tileset::Sheets;

/// Each with its place.
pub fn mistakes(project: &Project) -> Vec<String> {
    mistakes_with_sheets(project, &sheets_of_rules(project))
}

/// Like [`mistakes`], with images that are decoded already.
pub fn mistakes_with_sheets(project: &Project, sheets: &Sheets) -> Vec<String> {
    let mut found = rule_mistakes(project, sheets);
    found.extend(field_mistakes(project));
    found
}

/// The sheets that the rules take their tiles from.
fn sheets_of_rules(project: &Project) -> Sheets {
    let bound: HashSet<_> = project.rules.slots.tiles().map(|tile| tile.tileset).collect();
    let tilesets: Vec<_> =
        project.tilesets.iter().filter(|tileset| bound.contains(&tileset.id)).cloned().collect();
    Sheets::load(&tilesets)
}

/// Like [`mistakes`] for the rules alone, with those of their images that cannot be read.
pub fn mistakes_in_rules(project: &Project) -> Vec<String> {
    with_image_problems(project, &sheets_of_rules(project))
}

/// The mistakes that a rule file has in a new project.
pub fn mistakes_in_look(look: &Look) -> Result<Vec<String>> {
    Ok(with_image_problems(&project_for_look(look)?, &Sheets::load(&look.tilesets)))
}

fn with_image_problems(project: &Project, sheets: &Sheets) -> Vec<String> {
    let mut found = rule_mistakes(project, sheets);
    for sheet in sheets.iter() {
        if let Some(problem) = &sheet.problem {
            found.push(format!("tileset \"{}\": {problem}", sheet.tileset.name));
        }
    }
    found
}
