//! A script's own copy of the project, with the edits that led to it, and its tiles where they are asked for.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::error::{Result, error};
use crate::id::{LayerId, LevelId};
use crate::project::{Edit, Layer, Level, LevelEdit, Project, TileCache, TiledLevel};
use crate::rules::Source;
use crate::tileset::Paint;

pub struct Draft {
    project: Project,
    edits: Vec<Edit>,
    level_indices: HashMap<LevelId, usize>,
    layers_that_rules_write: HashSet<String>,
    sources_that_rules_read: HashSet<Source>,
    tiles: TileCache,
}

impl Draft {
    pub fn new(project: Project) -> Self {
        let mut draft = Self {
            project,
            edits: Vec::new(),
            level_indices: HashMap::new(),
            layers_that_rules_write: HashSet::new(),
            sources_that_rules_read: HashSet::new(),
            tiles: TileCache::default(),
        };
        draft.index_levels();
        draft.index_rules();
        draft
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn take_edits(&mut self) -> Vec<Edit> {
        std::mem::take(&mut self.edits)
    }

    pub fn level_index(&self, id: LevelId) -> Result<usize> {
        self.level_indices.get(&id).copied().ok_or_else(|| error!("that level has been removed"))
    }

    pub fn level(&self, id: LevelId) -> Result<&Level> {
        Ok(&self.project.levels[self.level_index(id)?])
    }

    pub fn layer(&self, level: LevelId, id: LayerId) -> Result<&Layer> {
        self.level(level)?.layer(id).ok_or_else(|| error!("that layer has been removed"))
    }

    /// An edit that fails changes nothing.
    pub fn apply(&mut self, edit: Edit) -> Result<()> {
        let edited = self.project.edited(&edit)?;
        let before = std::mem::replace(&mut self.project, edited);
        if !edit.parts().iter().all(|part| matches!(part, Edit::Level(..))) {
            self.index_levels();
        }
        if !Arc::ptr_eq(&before.rules, &self.project.rules) {
            self.index_rules();
        }
        self.edits.push(edit);
        Ok(())
    }

    /// Applies strokes that reach these layers. A lock guards a layer against a slip of the hand, and not against
    /// a script, so it is lifted for the while.
    pub fn apply_past_locks(
        &mut self,
        level: LevelId,
        layers: &[LayerId],
        strokes: Vec<LevelEdit>,
    ) -> Result<()> {
        let lock = |&id: &LayerId, locked| LevelEdit::LockLayer { id, locked };
        let locks = self.locks_over(level, layers)?;
        let mut edits: Vec<_> = locks.iter().map(|id| lock(id, false)).collect();
        edits.extend(strokes);
        edits.extend(locks.iter().map(|id| lock(id, true)));
        let mut edit = Edit::Several(edits.into_iter().map(|edit| edit.in_level(level)).collect());
        if edit.parts().iter().any(|part| is_erasure(part)) {
            edit = self.tiled(level)?.with_minimal_erasing(&edit)?.into_owned();
        }
        self.apply(edit)
    }

    fn locks_over(&self, level: LevelId, layers: &[LayerId]) -> Result<Vec<LayerId>> {
        let level = self.level(level)?;
        let reached = layers.iter().filter_map(|&id| level.layer(id));
        let locked = reached.flat_map(|layer| level.lineage(layer)).filter(|layer| layer.locked);
        Ok(locked.map(|layer| layer.id).collect())
    }

    /// Whether a layer's stored tiles are all that shows on it, so that it needs no tiling.
    pub fn shows_only_stored_tiles(&self, layer: &Layer) -> bool {
        let has_imported_tiles = layer.tiles().is_some_and(|tiles| !tiles.imported.is_empty());
        !has_imported_tiles && !self.layers_that_rules_write.contains(&layer.name)
    }

    pub fn do_rules_read(&self, source: &Source) -> bool {
        self.sources_that_rules_read.contains(source)
    }

    /// A level with its tiles. Only what has changed since the last call is tiled again.
    pub fn tiled(&mut self, id: LevelId) -> Result<&TiledLevel> {
        let index = self.level_index(id)?;
        let is_current = |tiled: &TiledLevel| {
            let earlier = tiled.project();
            Arc::ptr_eq(&earlier.levels[tiled.level_index()], &self.project.levels[index])
                && Arc::ptr_eq(&earlier.rules, &self.project.rules)
                && Arc::ptr_eq(&earlier.kinds, &self.project.kinds)
        };
        match self.tiles.get(id) {
            Some(tiled) if is_current(tiled) => {}
            Some(tiled) => {
                let mut tiled = tiled.clone();
                tiled.follow(self.project.clone(), index)?;
                self.tiles.insert(tiled);
            }
            None => self.tiles.insert(TiledLevel::new(self.project.clone(), index)?),
        }
        self.tiles.get(id).ok_or_else(|| error!("that level has been removed"))
    }

    fn index_levels(&mut self) {
        self.level_indices =
            self.project.levels.iter().enumerate().map(|(index, level)| (level.id, index)).collect();
    }

    fn index_rules(&mut self) {
        let rules = &self.project.rules;
        self.layers_that_rules_write = rules.written_layers().into_iter().map(String::from).collect();
        self.sources_that_rules_read = rules.read_sources().into_iter().cloned().collect();
    }
}

fn is_erasure(edit: &Edit) -> bool {
    matches!(edit, Edit::Level(_, LevelEdit::PaintTiles { paint: Paint::ERASED, .. }))
}
