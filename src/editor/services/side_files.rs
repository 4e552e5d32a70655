//! Writes rule sets, presets, room graphs and runs to files of their own, on a worker.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::job::{Jobs, Workers};
use crate::error::Result;
use crate::formats::native::{self, Preset};
use crate::formats::{Bundle, Guard, dot};
use crate::play::Run;
use crate::project::RoomGraph;
use crate::rules::Look;

pub enum SideFile {
    Rules(Box<Look>),
    Preset(Box<Preset>),
    RoomGraph(RoomGraph),
    Run(Arc<Run>),
}

impl SideFile {
    fn write(&self, path: &Path, guard: &Guard) -> Result<()> {
        let text = match self {
            Self::Rules(look) => native::write_look(look, path)?,
            Self::Preset(preset) => native::write_preset(preset, path)?,
            Self::RoomGraph(graph) => dot::write_graph(graph),
            Self::Run(run) => native::write_run(run, path)?,
        };
        Bundle::single(path, text).write(guard)
    }
}

#[derive(Default)]
pub struct SideFiles {
    jobs: Jobs<PathBuf>,
}

impl SideFiles {
    pub fn write(&mut self, workers: &Workers, contents: SideFile, path: PathBuf, guard: Guard) {
        self.jobs.start(workers, "Saving", move |_| {
            contents.write(&path, &guard)?;
            Ok(path)
        });
    }

    /// The paths that have been written since the last call.
    pub fn poll(&mut self) -> Vec<Result<PathBuf>> {
        self.jobs.poll()
    }

    pub fn is_running(&self) -> bool {
        self.jobs.is_running()
    }

    pub fn slow_work(&self) -> Option<&'static str> {
        self.jobs.slow_work()
    }
}
