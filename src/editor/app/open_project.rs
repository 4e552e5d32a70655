//! The open project, with all that is thrown away when another one is opened.

use std::path::{Path, PathBuf};

use crate::editor::model::{PlayState, Results, Workspace};
use crate::editor::services::{
    Analyser, DiskCheck, Generation, Learner, Loader, RuleStatistics, SeedSearch, SoundThread, Thumbnails,
    Tiling, Workers,
};
use crate::error::{Result, error};
use crate::formats::{self, Guard, Sources};
use crate::project::{Document, Level, Project, TiledLevel};

#[derive(Default)]
pub struct ProjectFile {
    /// The `.warren` file that Save writes.
    pub path: Option<PathBuf>,
    /// The file that was opened, which may be another editor's.
    pub opened_from: Option<PathBuf>,
    /// The fingerprint of `path` when it was last read or written.
    pub fingerprint: Option<u64>,
    pub sources: Sources,
}

impl ProjectFile {
    /// Another editor's file or a text terrain is not saved over, since it cannot hold a project.
    pub fn opened(file: Option<PathBuf>, fingerprint: Option<u64>, sources: Sources) -> Self {
        let path = file.clone().filter(|file| formats::ensure_extension(file, "warren").is_ok());
        Self { path, opened_from: file, fingerprint, sources }
    }

    fn nearest(&self) -> Option<&Path> {
        self.path.as_deref().or(self.opened_from.as_deref())
    }

    /// The project's name in the title, in questions and in the names offered for its files.
    pub fn stem(&self) -> String {
        self.nearest()
            .and_then(Path::file_stem)
            .map_or("Untitled".into(), |stem| stem.to_string_lossy().into())
    }

    pub fn folder(&self) -> Option<&Path> {
        self.nearest()?.parent()
    }
}

/// The services whose work is of no use once the project is closed.
#[derive(Default)]
pub struct ProjectServices {
    pub analyser: Analyser,
    pub disk_check: DiskCheck,
    pub generation: Generation,
    pub learner: Learner,
    pub loader: Loader,
    pub rule_statistics: RuleStatistics,
    pub seeds: SeedSearch,
    pub thumbnails: Thumbnails,
}

/// What goes with a running game, besides the session that panels see.
pub struct Playback {
    pub sound: SoundThread,
    /// The revision of the project that the game has.
    pub revision: u64,
}

pub struct OpenProject {
    /// Tells this project from those that were open in the window before.
    pub opening: u64,
    pub document: Document,
    pub file: ProjectFile,
    pub workspace: Workspace,
    pub tiling: Tiling,
    pub results: Results,
    pub play: PlayState,
    pub playback: Option<Playback>,
    pub services: ProjectServices,
    /// The warnings of the last export, which are not shown again at each repeat.
    pub export_warnings: Vec<String>,
    /// Whether an import's report names the missing images, so that no toast needs to.
    pub report_covers_images: bool,
}

impl OpenProject {
    /// `tiles` are those of the project's first level.
    pub fn new(workers: &Workers, opening: u64, tiles: TiledLevel, file: ProjectFile) -> Result<Self> {
        let document = Document::new(tiles.project().clone());
        Ok(Self {
            opening,
            workspace: Workspace::new(document.project())?,
            tiling: Tiling::new(workers, &document, tiles),
            document,
            file,
            results: Results::default(),
            play: PlayState::default(),
            playback: None,
            services: ProjectServices::default(),
            export_warnings: Vec::new(),
            report_covers_images: false,
        })
    }

    pub fn project(&self) -> &Project {
        self.document.project()
    }

    /// The level that is shown.
    pub fn level(&self) -> &Level {
        self.workspace.level(self.project())
    }

    /// The shown level's tiles exactly as the project has it, unless they are still to be made.
    pub fn current_tiles(&self) -> Option<&TiledLevel> {
        self.tiling.current(&self.document, self.workspace.level_index())
    }

    /// The tiles for an action that has waited for them in the queue.
    pub fn awaited_tiles(&self) -> Result<&TiledLevel> {
        self.current_tiles().ok_or_else(|| error!("the level is still being tiled; try again in a moment"))
    }

    /// Protects the files that the project was read from, and its images and sounds.
    pub fn guard(&self) -> Guard {
        Guard::new(self.project(), &self.file.sources)
    }

    /// Frees the large parts on another thread.
    pub fn close(self) {
        Workers::discard((self.document, self.tiling, self.results, self.services));
    }
}
