//! The open project, with all that is thrown away when another one is opened.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::automap::Rules;
use crate::editor::model::{Found, PlayState, Results, Workspace};
use crate::editor::services::{
    Analyser, Comparer, DiskCheck, FileVersion, Generation, Job, Learner, Loader, Neighbours, Proposer,
    RuleStatistics, Scripts, SeedSearch, SoundThread, Thumbnails, Tiling, Workers,
};
use crate::error::{Result, error};
use crate::formats::in_place::Source;
use crate::formats::{self, Guard, Sources};
use crate::id::LevelId;
use crate::project::{Document, Level, Project, TiledLevel};

#[derive(Default)]
pub struct ProjectFile {
    /// The file that Save writes: a `.warren` file, or the one that another editor's project was opened by.
    pub path: Option<PathBuf>,
    /// The file that was opened, which may be a text terrain.
    pub opened_from: Option<PathBuf>,
    pub version: FileVersion,
    /// `path`, and the other files of a project that is saved in place.
    pub own_files: Arc<BTreeSet<PathBuf>>,
    pub sources: Sources,
}

impl ProjectFile {
    /// A text terrain is not saved over, since it cannot hold a project.
    pub fn opened(file: Option<PathBuf>, version: FileVersion, sources: Sources) -> Self {
        let path =
            file.clone().filter(|file| version.source.is_some() || formats::has_extension(file, "warren"));
        let mut opened = Self { path, opened_from: file, sources, ..Self::default() };
        opened.set_version(version);
        opened
    }

    /// Notes what the files hold now.
    pub fn set_version(&mut self, version: FileVersion) {
        let mut in_place_files: BTreeSet<_> = version.source.iter().flat_map(Source::paths).collect();
        // A file that has once been the project's stays safe from exports, even after Save As.
        self.sources.included.retain(|file| !in_place_files.contains(file));
        self.sources.included.extend(in_place_files.iter().cloned());
        in_place_files.extend(version.level_files.paths().cloned());
        self.own_files = Arc::new(in_place_files.into_iter().chain(self.path.clone()).collect());
        self.version = version;
    }

    /// The files of a project that is saved in place.
    pub fn source(&self) -> Option<&Source> {
        self.version.source.as_ref()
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
    pub comparer: Comparer,
    pub disk_check: DiskCheck,
    pub generation: Generation,
    pub learner: Learner,
    pub loader: Loader,
    pub neighbours: Neighbours,
    pub proposer: Proposer,
    pub rule_statistics: RuleStatistics,
    pub scripts: Scripts,
    pub search: Job<Found>,
    pub seeds: SeedSearch,
    pub thumbnails: Thumbnails,
}

/// What goes with a running game, besides the session that panels see.
pub struct Playback {
    pub sound: SoundThread,
    /// The revision of the project that the game has.
    pub revision: u64,
    /// The level that was shown when the game began.
    pub level_before: LevelId,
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
    /// The rules that Automapping last ran while drawing, with their file.
    pub automap_rules: Option<(PathBuf, Rules)>,
    /// The warnings of the last export, which are not shown again at each repeat.
    pub export_warnings: Vec<String>,
    /// The warnings of opening and saving that have been shown. A reload or another save does not repeat them.
    pub shown_warnings: HashSet<String>,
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
            automap_rules: None,
            export_warnings: Vec::new(),
            shown_warnings: HashSet::new(),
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

    /// Turns the palette to a tileset of the shown map, since painting with another would add that to the map.
    pub fn show_own_tileset(&mut self) {
        let Some(source) = self.file.source() else { return };
        let own = source.tilesets_of(self.workspace.level_id());
        let brush = &mut self.workspace.brush;
        if brush.tileset.is_some_and(|id| own.contains(&id)) {
            return;
        }
        let mut tilesets = own.iter().filter_map(|&id| self.document.project().tileset(id));
        if let Some(first) = tilesets.find(|tileset| tileset.is_paintable()) {
            brush.turn_to(first);
        }
    }

    /// Once another level is shown, keeps the tiles of those that lie beside it too, the one that was left included.
    pub fn carry_neighbours_over(&mut self) {
        let project = self.document.project();
        let beside = project.levels_beside(self.workspace.level(project));
        let mut known = std::mem::take(&mut self.results.neighbours);
        known.push(self.tiling.checkpoint().tiles.clone());
        for tiles in known {
            let id = tiles.level().id;
            if id == self.workspace.level_id() {
                self.tiling.keep_in_cache(tiles);
            } else if beside.iter().any(|&index| project.levels[index].outline().id == id) {
                self.results.neighbours.retain(|old| old.level().id != id);
                self.results.neighbours.push(tiles);
            }
        }
        self.services.neighbours.cancel();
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
