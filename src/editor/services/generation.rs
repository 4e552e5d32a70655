//! Runs the generator on a worker, with progress and cancel.

use super::job::{Job, PATIENCE, Workers};
use crate::error::Result;
use crate::formats::native;
use crate::generate::{self, Base};
use crate::grid::Rect;
use crate::project::{Document, Generated, Project, Recipe};

/// The level at `index`, for a generator to keep pins and hand work from.
pub fn base_of(project: &Project, index: usize, selection: Option<Rect>) -> Base {
    Base { project: project.clone(), level: project.levels[index].clone(), selection }
}

pub struct GenerationOutcome {
    /// The level, or why the settings allow none.
    pub generated: Result<Generated>,
    /// The project's revision when the run started.
    pub revision: u64,
    /// The part of the level that was made anew, if it was not all of it.
    pub selection: Option<Rect>,
}

#[derive(Default)]
pub struct Generation {
    job: Job<GenerationOutcome>,
}

impl Generation {
    /// Generates the level at `index`, in place of any run that is still going.
    pub fn start(
        &mut self,
        workers: &Workers,
        document: &Document,
        index: usize,
        recipe: Recipe,
        selection: Option<Rect>,
        may_drop_rooms: bool,
    ) {
        let base = base_of(document.project(), index, selection);
        let revision = document.revision();
        self.job.start(workers, "Generating", move |progress| {
            let catalogue = native::catalogue_of(&base.project)?;
            let job = generate::Job { recipe: &recipe, catalogue: &catalogue, base: Some(&base), progress };
            let outcome = if may_drop_rooms { job.run_with_rooms_that_fit() } else { job.run() };
            Ok(GenerationOutcome { generated: outcome.map(|outcome| outcome.generated), revision, selection })
        });
    }

    pub fn cancel(&mut self) {
        self.job.cancel();
    }

    pub fn is_running(&self) -> bool {
        self.job.is_running()
    }

    pub fn poll(&mut self) -> Option<Result<GenerationOutcome>> {
        self.job.poll()
    }

    /// The percentage done, once the run has taken long enough to show it. It asks for frames to show it in.
    pub fn progress(&self, workers: &Workers) -> Option<u32> {
        self.job.slow_work()?;
        workers.context().request_repaint_after(PATIENCE / 4);
        self.job.percent()
    }
}
