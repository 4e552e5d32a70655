//! Everything that a running script works on.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::batches::{CellBatch, EntityBatch};
use super::brushes::Brushes;
use super::draft::Draft;
use super::exports::ExportRequest;
use super::limits::Stop;
use crate::error::{Result, ensure, error};
use crate::formats::exports::stays_in;
use crate::formats::{FileView, absolute, folder_of};
use crate::grid::Size;
use crate::id::{LevelId, TilesetId};
use crate::project::{Edit, EntityKind, Level, LevelEdit, Project};
use crate::tileset::SheetLayout;

/// How many names a message lists.
const MAX_LISTED_NAMES: usize = 12;

/// A sheet whose image cannot be read has no size, and has columns only if its file states them.
#[derive(Clone, Copy)]
pub struct SheetMeasures {
    pub size: Option<Size>,
    pub id_columns: Option<i32>,
}

pub struct Session {
    pub draft: Draft,
    pub view: FileView,
    pub stop: Arc<Stop>,
    folder: Option<PathBuf>,

    pub cell_batches: BTreeMap<LevelId, CellBatch>,
    /// How many cells were painted since the batches were last all applied.
    pub batched_cells: usize,
    pub entity_batches: BTreeMap<LevelId, EntityBatch>,

    /// By file, so that a later export to a file replaces an earlier one.
    pub exports: IndexMap<PathBuf, ExportRequest>,
    /// What generating has warned of, each once.
    pub warnings: IndexSet<String>,
    pub added_levels: usize,
    /// The kinds that were added only because an entity was given their names, as they were then.
    pub implied_kinds: Vec<EntityKind>,
    /// The levels that `--level` leaves out of `project.levels`.
    pub unlisted_levels: HashSet<LevelId>,
    /// The names that handles of terrain layers stand for.
    pub terrain_layer_names: IndexSet<String>,
    /// The sheets whose images were read, each with the layout that it had then.
    pub sheet_measures: HashMap<TilesetId, (SheetLayout, SheetMeasures)>,
    pub brushes: Brushes,
    /// What the latest search by name did not find.
    pub last_miss: Option<String>,
}

impl Session {
    pub fn new(project: Project, file: Option<&Path>, stop: Arc<Stop>) -> Result<Self> {
        Ok(Self {
            view: FileView::of(&project),
            draft: Draft::new(project),
            stop,
            folder: file.map(folder_of).transpose()?,
            cell_batches: BTreeMap::new(),
            batched_cells: 0,
            entity_batches: BTreeMap::new(),
            exports: IndexMap::new(),
            warnings: IndexSet::new(),
            added_levels: 0,
            implied_kinds: Vec::new(),
            unlisted_levels: HashSet::new(),
            terrain_layer_names: IndexSet::new(),
            sheet_measures: HashMap::new(),
            brushes: Brushes::default(),
            last_miss: None,
        })
    }

    /// The project without the batches: its cells and entities may be behind, and all else is current.
    pub fn project(&self) -> &Project {
        self.draft.project()
    }

    /// The folder of the opened file, if there is one.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// A level of [`Self::project`].
    pub fn level(&self, id: LevelId) -> Result<&Level> {
        self.draft.level(id)
    }

    /// The project with all that the script has done so far.
    pub fn settled(&mut self) -> Result<&Project> {
        self.apply_cell_batches()?;
        while let Some((level, mut batch)) = self.entity_batches.pop_first() {
            batch.apply(level, &mut self.draft)?;
        }
        Ok(self.project())
    }

    pub fn apply_cell_batches(&mut self) -> Result<()> {
        self.batched_cells = 0;
        while let Some((level, batch)) = self.cell_batches.pop_first() {
            self.stop.check()?;
            batch.apply(level, &mut self.draft)?;
        }
        Ok(())
    }

    pub fn apply(&mut self, edit: impl Into<Edit>) -> Result<()> {
        self.settled()?;
        let edit = edit.into();
        let only_level = if let Edit::Level(level, _) = edit { Some(level) } else { None };
        self.draft.apply(edit)?;
        for level in &self.draft.project().levels {
            if only_level.is_none_or(|id| id == level.id) {
                self.view.follow(level);
            }
        }
        Ok(())
    }

    pub fn edit_level(&mut self, level: LevelId, edit: LevelEdit) -> Result<()> {
        self.level(level)?;
        self.apply(edit.in_level(level))
    }

    /// Removes the implied kinds that are unchanged and that nothing uses. A companion would have to hold them.
    pub fn remove_unused_implied_kinds(&mut self) -> Result<()> {
        let implied = std::mem::take(&mut self.implied_kinds);
        if implied.is_empty() {
            return Ok(());
        }
        let project = self.settled()?;
        let in_levels = project.levels.iter().flat_map(|level| level.entities());
        let in_templates = project.templates.iter().flat_map(|template| template.entities.iter());
        let in_stamps = project.stamps.iter().flat_map(|stamp| stamp.entities.iter());
        let in_use: HashSet<_> =
            in_levels.chain(in_templates).chain(in_stamps).map(|entity| entity.kind).collect();
        let mut removals = Vec::new();
        for kind in &implied {
            let is_used = in_use.contains(&kind.id) || project.rules.slots.named(&kind.name).is_some();
            if !is_used && project.kind(kind.id) == Some(kind) {
                removals.push(Edit::RemoveKind(kind.id));
            }
        }
        if removals.is_empty() { Ok(()) } else { self.apply(Edit::Several(removals)) }
    }

    /// Passes on the result of a search by name, and keeps the reason why it found nothing.
    pub fn found<T>(&mut self, search: Result<T>) -> Option<T> {
        search.inspect_err(|miss| self.last_miss = Some(miss.to_string())).ok()
    }

    /// The file that a path in a script means. It must be within the project's folder.
    pub fn file(&self, path: &str) -> Result<PathBuf> {
        let folder =
            self.folder.as_ref().ok_or_else(|| error!("the project has no folder yet; save it first"))?;
        let file = absolute(&folder.join(path.replace('\\', "/")))?;
        ensure!(
            stays_in(&file, folder),
            "a script may name only files within the project's folder, and no .warren file; \"{path}\" is not one"
        );
        Ok(file)
    }
}

/// The value of the first of `named` that has this name. `what` is what they are, such as `layer`.
pub fn find_named<'a, T>(what: &str, name: &str, named: impl IntoIterator<Item = (&'a str, T)>) -> Result<T> {
    let mut others = Vec::new();
    for (own_name, value) in named {
        if own_name == name {
            return Ok(value);
        }
        others.push(own_name);
    }
    if others.len() > MAX_LISTED_NAMES {
        others.truncate(MAX_LISTED_NAMES);
        others.push("…");
    }
    let known = if others.is_empty() { " none".into() } else { format!(": {}", others.join(", ")) };
    Err(error!("there is no {what} \"{name}\"; there are{known}"))
}

/// The first value from `make` that is not taken. A script can add so many things that random ids do collide.
pub fn first_unused<T>(make: impl Fn() -> T, is_taken: impl Fn(&T) -> bool) -> T {
    loop {
        let candidate = make();
        if !is_taken(&candidate) {
            return candidate;
        }
    }
}
