//! Finds the level that `--level` names.

use crate::error::{Result, error};
use crate::project::Project;

/// With no name, the project must have just one level.
pub fn level_index(project: &Project, name: Option<&str>) -> Result<usize> {
    let names: Vec<_> = project.outlines().map(|level| level.name.as_str()).collect();
    match name {
        Some(name) => {
            let index = names.iter().position(|&own| own == name);
            index.ok_or_else(|| error!("there is no level \"{name}\"; there are: {}", names.join(", ")))
        }
        None if names.len() == 1 => Ok(0),
        None => Err(error!("it has several levels; pick one with --level: {}", names.join(", "))),
    }
}
