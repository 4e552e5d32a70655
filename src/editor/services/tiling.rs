//! Keeps the shown level's tiles in step with the project.
//!
//! A small change is tiled within the frame. A large one goes to workers: first a preview of the cells in view, and
//! then the whole level. The old tiles show meanwhile.

use super::job::{Job, Workers};
use crate::error::Result;
use crate::grid::Rect;
use crate::id::LevelId;
use crate::project::{Document, Project, TileCache, TiledLevel};

/// Up to this many cells are tiled within a frame, which takes a few milliseconds.
const MAX_CELLS_IN_FRAME: usize = 1 << 17;
/// The preview reaches this many cells beyond the view.
const PREVIEW_MARGIN: i32 = 8;

/// One level of one revision of the project.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    revision: u64,
    level: LevelId,
}

impl Key {
    fn of(document: &Document, index: usize) -> Self {
        Self { revision: document.revision(), level: document.project().levels[index].id }
    }
}

/// The last state that was shown with all its tiles. The editor goes back to it if a later one cannot be tiled.
pub struct Checkpoint {
    pub tiles: TiledLevel,
    pub revision: u64,
    /// How many steps of the history were done.
    pub steps_done: usize,
}

pub struct Tiling {
    workers: Workers,
    cache: TileCache,
    checkpoint: Checkpoint,
    /// Tiles that are newer than the checkpoint's, and are a preview or already out of date.
    interim: Option<TiledLevel>,
    preview: Job<TiledLevel>,
    /// What the latest preview was started for.
    previewed: Option<Key>,
    whole: Job<TiledLevel>,
    /// What the latest tiling of the whole level was started for.
    started: Key,
}

impl Tiling {
    /// `tiles` are those of the document as it is.
    pub fn new(workers: &Workers, document: &Document, tiles: TiledLevel) -> Self {
        let mut cache = TileCache::default();
        cache.insert(tiles.clone());
        Self {
            workers: workers.clone(),
            cache,
            checkpoint: Checkpoint {
                tiles,
                revision: document.revision(),
                steps_done: document.history().done(),
            },
            interim: None,
            preview: Job::default(),
            previewed: None,
            whole: Job::default(),
            started: Key::of(document, 0),
        }
    }

    /// The latest tiles to draw.
    pub fn shown(&self) -> &TiledLevel {
        self.interim.as_ref().unwrap_or(&self.checkpoint.tiles)
    }

    pub fn checkpoint(&self) -> &Checkpoint {
        &self.checkpoint
    }

    /// The tiles of the level at `index` exactly as the document has it, unless they are still to be made.
    pub fn current(&self, document: &Document, index: usize) -> Option<&TiledLevel> {
        let is_current = self.checkpoint_key() == Key::of(document, index) && self.interim.is_none();
        is_current.then_some(&self.checkpoint.tiles)
    }

    pub fn slow_work(&self) -> Option<&'static str> {
        self.whole.slow_work()
    }

    /// Tiles a level at once if that is quick, and otherwise does nothing.
    pub fn tile_if_quick(&self, project: &Project, index: usize) -> Result<Option<TiledLevel>> {
        let (base, cells) = self.best_base(project, index);
        if cells > MAX_CELLS_IN_FRAME {
            return Ok(None);
        }
        let mut tiles = base.clone();
        tiles.follow(project.clone(), index)?;
        Ok(Some(tiles))
    }

    /// Takes tiles that are exactly the document's.
    pub fn accept(&mut self, document: &Document, tiles: TiledLevel) {
        self.preview.cancel();
        self.previewed = None;
        self.show_interim(None);
        self.cache.insert(tiles.clone());
        self.checkpoint =
            Checkpoint { tiles, revision: document.revision(), steps_done: document.history().done() };
    }

    /// Takes tiles that were made elsewhere, and that the project may soon have.
    pub fn keep_in_cache(&mut self, tiles: TiledLevel) {
        self.cache.insert(tiles);
    }

    /// Makes the tiles current if that is quick. It fails if the level cannot be tiled.
    pub fn catch_up(&mut self, document: &Document, index: usize) -> Result<()> {
        if self.current(document, index).is_some() {
            return Ok(());
        }
        if self.checkpoint_key() == Key::of(document, index) {
            // An undo has come back to the checkpoint before the workers were done.
            self.accept(document, self.checkpoint.tiles.clone());
        } else if let Some(tiles) = self.tile_if_quick(document.project(), index)? {
            self.accept(document, tiles);
        }
        Ok(())
    }

    /// Takes what the workers have made. It fails if the level, as the document has it, cannot be tiled.
    pub fn poll(&mut self, document: &Document, index: usize) -> Result<()> {
        let wanted = Key::of(document, index);
        let is_behind = self.current(document, index).is_none();
        match self.preview.poll() {
            Some(Ok(tiles)) if is_behind && tiles.level().id == wanted.level => {
                self.show_interim(Some(tiles))
            }
            // Tiling the whole level meets the same failure, and reports it.
            Some(Err(failure)) => log::debug!("no preview: {failure}"),
            Some(Ok(_)) | None => {}
        }
        match self.whole.poll() {
            None => {}
            Some(tiles) if self.started == wanted && is_behind => {
                let old = self.checkpoint.tiles.clone();
                self.accept(document, tiles?);
                Workers::discard(old);
            }
            Some(Ok(tiles)) => {
                if is_behind && self.started.level == wanted.level && self.previewed.is_none() {
                    self.show_interim(Some(tiles.clone()));
                }
                let old = self.cache.get(self.started.level).cloned();
                self.cache.insert(tiles);
                Workers::discard(old);
            }
            Some(Err(failure)) => log::debug!("a state that has been left could not be tiled: {failure}"),
        }
        Ok(())
    }

    /// Starts the next job that the level needs, if any. `visible` is the level's cells that are in view.
    ///
    /// Tiling cannot be stopped halfway, so only one job of each kind runs at a time however fast edits come.
    pub fn start_jobs(&mut self, document: &Document, index: usize, visible: Rect) {
        if self.current(document, index).is_some() || self.preview.is_running() {
            return;
        }
        let key = Key::of(document, index);
        let project = document.project().clone();
        let level_size = project.levels[index].size;
        let area = visible.grown(PREVIEW_MARGIN).intersection(level_size.rect());
        let is_worth_preview = 4 * area.size().area() < level_size.area();
        if is_worth_preview && self.previewed != Some(key) {
            self.previewed = Some(key);
            let shown = self.shown();
            let old =
                if shown.level().id == key.level { Some(shown) } else { self.cache.get(key.level) }.cloned();
            self.preview.start(&self.workers, "Tiling", move |_| {
                TiledLevel::preview(project, index, area, old.as_ref())
            });
        } else if !self.whole.is_running() {
            self.started = key;
            let (base, _) = self.best_base(&project, index);
            let mut tiles = base.clone();
            self.whole.start(&self.workers, "Tiling", move |_| {
                tiles.follow(project, index)?;
                Ok(tiles)
            });
        }
    }

    fn checkpoint_key(&self) -> Key {
        Key { revision: self.checkpoint.revision, level: self.checkpoint.tiles.level().id }
    }

    /// The finished tiles from which there is least to do, with the number of cells that are then left to tile.
    fn best_base(&self, project: &Project, index: usize) -> (&TiledLevel, usize) {
        let shown = &self.checkpoint.tiles;
        let from_shown = shown.cells_to_retile(project, index);
        if from_shown > MAX_CELLS_IN_FRAME
            && let Some(cached) = self.cache.get(project.levels[index].id)
        {
            let from_cached = cached.cells_to_retile(project, index);
            if from_cached < from_shown {
                return (cached, from_cached);
            }
        }
        (shown, from_shown)
    }

    fn show_interim(&mut self, tiles: Option<TiledLevel>) {
        if let Some(old) = std::mem::replace(&mut self.interim, tiles) {
            Workers::discard(old);
        }
    }
}
