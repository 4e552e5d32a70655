//! Runs the generator on a worker, with progress and cancel.

use super::job::{Job, PATIENCE, Workers};
use crate::error::Result;
use crate::formats::{self, Request, Target};
use crate::generate::Base;
use crate::grid::Rect;
use crate::project::{Document, Edit, Project, Recipe};

/// The level at `index`, for a generator to keep pins and hand work from.
pub fn base_of(project: &Project, index: usize, selection: Option<Rect>) -> Base {
    Base { project: project.clone(), level: project.levels[index].clone(), selection }
}

/// What the designer has asked the generator for.
pub struct Order {
    pub recipe: Recipe,
    pub target: Target,
    pub may_drop_rooms: bool,
    /// An edit that comes first, if the project has no look yet.
    pub look: Option<Edit>,
}

pub struct GenerationOutcome {
    /// The edits, or why the settings allow no level.
    pub generation: Result<formats::Generation>,
    /// The project's revision when the run started.
    pub revision: u64,
    pub target: Target,
}

#[derive(Default)]
pub struct Generation {
    job: Job<GenerationOutcome>,
}

impl Generation {
    /// Starts in place of any run that is still going.
    pub fn start(&mut self, workers: &Workers, document: &Document, order: Order) {
        let project = document.project().clone();
        let revision = document.revision();
        self.job.start(workers, "Generating", move |progress| {
            let Order { recipe, target, may_drop_rooms, look } = order;
            let project = look.as_ref().map_or(Ok(project.clone()), |look| project.edited(look))?;
            let mut generation = formats::generate_in(
                &project,
                &Request { recipe: &recipe, target, may_drop_rooms, progress },
            );
            if let Ok(generation) = &mut generation {
                generation.edits.splice(..0, look);
            }
            Ok(GenerationOutcome { generation, revision, target })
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
