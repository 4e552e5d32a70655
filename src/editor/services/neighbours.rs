//! Tiles the levels that lie round the shown one, on a worker.

use super::job::{Job, Workers};
use crate::error::Result;
use crate::id::LevelId;
use crate::project::{Document, TiledLevel};

/// A very large level among small ones shows only this many of them.
const MAX_SHOWN: usize = 32;

#[derive(Default)]
pub struct Neighbours {
    /// The revision and the shown level that the latest job was started for.
    started: Option<(u64, LevelId)>,
    job: Job<Vec<TiledLevel>>,
}

impl Neighbours {
    /// `index` is that of the shown level. `old` are the tiles that show now, of which only what has changed is redone.
    pub fn follow(&mut self, workers: &Workers, document: &Document, index: usize, old: &[TiledLevel]) {
        let level = &document.project().levels[index];
        let wanted = Some((document.revision(), level.id));
        if self.job.is_running() || self.started == wanted {
            return;
        }
        self.started = wanted;
        let beside = document.project().levels_beside(level);
        if beside.is_empty() && old.is_empty() {
            return;
        }
        let project = document.project().clone();
        let old = old.to_vec();
        self.job.start(workers, "Tiling the neighbours", move |_| {
            let tile = |index: usize| {
                let id = project.levels[index].id;
                let Some(mut tiles) = old.iter().find(|tiles| tiles.level().id == id).cloned() else {
                    return TiledLevel::new(project.clone(), index);
                };
                tiles.follow(project.clone(), index)?;
                Ok(tiles)
            };
            // Why a level cannot be tiled is said when it is entered.
            Ok(beside.into_iter().take(MAX_SHOWN).filter_map(|index| tile(index).ok()).collect())
        });
    }

    /// Gives up the neighbours of a level that is no longer shown.
    pub fn cancel(&mut self) {
        self.job.cancel();
        self.started = None;
    }

    pub fn poll(&mut self, shown: &mut Vec<TiledLevel>) -> Result<()> {
        if let Some(tiled) = self.job.poll() {
            *shown = tiled?;
        }
        Ok(())
    }
}
