//! Reads the files that a command is given, and warns of what is wrong in them.

use std::path::Path;

use super::output::warn_about;
use crate::error::Result;
use crate::formats::{self, Opened, native};
use crate::play::field_mistakes;
use crate::project::Project;
use crate::rules::Look;

pub fn open(file: &Path, look: Option<&Look>) -> Result<Opened> {
    let opened = formats::open_with_report(file, look)?;
    for warning in &opened.warnings {
        warn_about(file, warning);
    }
    warn_of_mistakes(&opened, file, None);
    Ok(opened)
}

/// The mistakes in the rules are told once the rules are in a project, whose kinds and layers they may name.
pub fn load_rules(name: &Path) -> Result<Look> {
    let (look, slips) = native::load_look_with_slips(name)?;
    for slip in slips {
        warn_about(name, slip);
    }
    Ok(look)
}

/// `rule_file` is where the rules came from, if that is not `file`.
pub fn warn_of_mistakes(opened: &Opened, file: &Path, rule_file: Option<&Path>) {
    for mistake in opened.slips.iter().chain(&field_mistakes(&opened.project)) {
        warn_about(file, mistake);
    }
    // The import of another editor's project has warned of its images already.
    if opened.source.is_none() || rule_file.is_some() {
        warn_of_mistakes_in_rules(&opened.project, rule_file.unwrap_or(file));
    }
}

pub fn warn_of_mistakes_in_rules(project: &Project, file: &Path) {
    for mistake in formats::mistakes_in_rules(project) {
        warn_about(file, mistake);
    }
}
