//! The list of Problems in full: those of `checks`, and those that only compiling scripts and playing a side view show.

mod side_view;

pub use self::side_view::Trial;
use crate::checks::{Problem, is_dungeon, problems_of};
use crate::play::check_script;
use crate::project::{Project, component};

/// The problems of the level with this index.
pub fn level_problems(project: &Project, index: usize) -> Vec<Problem> {
    let level = &project.levels[index];
    if let Some(damage) = level.damage() {
        return vec![Problem::error("unreadable", damage.to_string(), None)];
    }
    let mut problems = problems_of(project, level);
    if is_dungeon(project, level) && level.is_side_view() {
        match Trial::of(project, index) {
            Ok(mut trial) => problems.extend(trial.prove().problems),
            Err(failure) => problems.extend(Trial::undecided(&failure, &problems)),
        }
    }
    problems
}

/// The scripts that cannot be compiled.
pub fn script_problems(project: &Project) -> Vec<Problem> {
    let mut problems = Vec::new();
    for kind in project.kinds.iter().filter(|kind| kind.has(component::SCRIPT)) {
        if let Err(failure) = check_script(&kind.script) {
            problems.push(Problem::error(
                "script-error",
                format!("the script of \"{}\": {failure}", kind.name),
                None,
            ));
        }
    }
    problems
}
