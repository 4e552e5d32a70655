//! Tiled's Automapping, as a command and while drawing.

use std::path::PathBuf;

use super::editor::Editor;
use crate::automap::{Extent, Rules, automap, rules_file_for};
use crate::editor::services::AutomapRequest;
use crate::error::{Result, error};
use crate::hash;
use crate::project::{Edit, LevelEdit};

impl Editor {
    /// Works on the selected cells or, without any, on the whole level.
    pub(super) fn automap(&mut self) -> Result<()> {
        let open = &self.open;
        let request = AutomapRequest {
            tiles: open.awaited_tiles()?.clone(),
            revision: open.document.revision(),
            source: open.file.source().cloned(),
            map: self.file_of_shown_level()?,
            cells: open.workspace.selection.cells.as_ref().map(|selection| selection.cells().collect()),
        };
        self.open.services.proposer.automap(&self.workers, request);
        Ok(())
    }

    fn file_of_shown_level(&self) -> Result<PathBuf> {
        let file = &self.open.file;
        let map = file.source().and_then(|source| source.file_of(self.open.workspace.level_id()));
        let found = map.or(file.path.as_deref()).map(PathBuf::from);
        found.ok_or_else(|| error!("save the project first, since Automapping looks for rules.txt beside it"))
    }

    /// Runs the rules round the tiles that an edit has just painted, as part of its step. A failure turns that off.
    pub(super) fn automap_while_drawing(&mut self, edit: &Edit) -> Result<()> {
        if !self.open.workspace.brush.automaps {
            return Ok(());
        }
        self.automap_stroke(edit).inspect_err(|_| self.open.workspace.brush.automaps = false)
    }

    fn automap_stroke(&mut self, edit: &Edit) -> Result<()> {
        let level = self.open.level();
        let mut painted = Vec::new();
        let mut layer_ids = Vec::new();
        for part in edit.parts() {
            if let Edit::Level(id, LevelEdit::PaintTiles { layer, cells, .. }) = part
                && *id == level.id
            {
                painted.extend(cells.iter().filter(|&&cell| level.size.rect().contains(cell)));
                layer_ids.push(*layer);
            }
        }
        if painted.is_empty() {
            return Ok(());
        }
        let rules_file = rules_file_for(&self.file_of_shown_level()?)?;
        let open = &mut self.open;
        let known =
            open.automap_rules.take().filter(|(path, rules)| *path == rules_file && !rules.is_stale());
        let mut rules = known.map_or_else(|| Rules::read(&rules_file), |(_, rules)| Ok(rules))?;
        let mut tiles = open.tiling.checkpoint().tiles.clone();
        tiles.follow(open.project().clone(), open.workspace.level_index())?;
        let layers: Vec<_> = layer_ids.into_iter().filter_map(|id| tiles.level().layer(id)).collect();
        let extent = Extent::Stroke { cells: &painted, layers: &layers };
        let outcome = automap(&tiles, open.file.source(), &mut rules, &extent, hash::unpredictable())?;
        let warnings = std::mem::take(&mut rules.warnings);
        open.automap_rules = Some((rules_file, rules));
        // A dialog would end the stroke.
        for warning in warnings.into_iter().filter(|line| open.shown_warnings.insert(line.clone())) {
            self.notices.toasts.error(warning);
        }
        if let Some(edit) = outcome {
            self.apply(&edit)?;
        }
        // An infinite map has grown, and the stroke's cells are no longer where it has them.
        if self.open.level().size != tiles.level().size {
            self.views.gesture.cancel();
        }
        Ok(())
    }
}
