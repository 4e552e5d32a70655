//! Works out an edit that may take long, on a worker: Automapping a level, or replacing something everywhere.

use std::path::PathBuf;

use super::job::{Job, Workers};
use crate::automap::{Extent, Rules, automap, rules_file_for};
use crate::error::Result;
use crate::formats::in_place::Source;
use crate::grid::Cell;
use crate::hash;
use crate::paint::Query;
use crate::project::{Document, Edit, TiledLevel};

pub struct Proposal {
    /// The project's revision that the edit is for.
    pub revision: u64,
    pub edit: Option<Edit>,
    /// What to tell the designer once it is made.
    pub message: String,
    pub warnings: Vec<String>,
}

pub struct AutomapRequest {
    pub tiles: TiledLevel,
    pub revision: u64,
    pub source: Option<Source>,
    /// The file that the rules are looked for beside.
    pub map: PathBuf,
    /// Without any, the whole level is worked on.
    pub cells: Option<Vec<Cell>>,
}

#[derive(Default)]
pub struct Proposer {
    job: Job<Proposal>,
}

impl Proposer {
    pub fn automap(&mut self, workers: &Workers, request: AutomapRequest) {
        self.job.start(workers, "Automapping", move |_| {
            let AutomapRequest { tiles, revision, source, map, cells } = request;
            let mut rules = Rules::read(&rules_file_for(&map)?)?;
            let extent = cells.as_deref().map_or(Extent::Whole, Extent::Cells);
            let edit = automap(&tiles, source.as_ref(), &mut rules, &extent, hash::unpredictable())?;
            let message = if edit.is_some() { "Automapped." } else { "Automapping found nothing to change." };
            Ok(Proposal { revision, edit, message: message.into(), warnings: rules.warnings })
        });
    }

    pub fn replace(&mut self, workers: &Workers, document: &Document, old: Query, new: Query) {
        let project = document.project().clone();
        let revision = document.revision();
        self.job.start(workers, "Replacing", move |_| {
            let (edit, locked_count) = old.replacing(&new, &project)?;
            let edit = (!edit.parts().is_empty()).then_some(edit);
            let done = if edit.is_some() { "Replaced everywhere" } else { "Nothing was replaced" };
            let message = match locked_count {
                0 => format!("{done}."),
                count => format!("{done}, but {count} locked layer(s) still have it."),
            };
            Ok(Proposal { revision, edit, message, warnings: Vec::new() })
        });
    }

    pub fn poll(&mut self) -> Option<Result<Proposal>> {
        self.job.poll()
    }

    pub fn slow_work(&self) -> Option<&'static str> {
        self.job.slow_work()
    }
}
