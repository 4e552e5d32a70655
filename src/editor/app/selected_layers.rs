//! The commands that work on all selected layers at once.

use super::editor::Editor;
use crate::editor::model::{LayerAction, LayerFlag};
use crate::error::{Result, ensure, error};
use crate::id::LayerId;
use crate::paint::merge;
use crate::project::{Direction, Edit, Layer, LevelEdit};

impl LayerFlag {
    fn is_set(self, layer: &Layer) -> bool {
        match self {
            Self::Hidden => !layer.style.visible,
            Self::Locked => layer.locked,
        }
    }

    fn edit(self, id: LayerId, is_set: bool) -> LevelEdit {
        match self {
            Self::Hidden => LevelEdit::ShowLayer { id, visible: !is_set },
            Self::Locked => LevelEdit::LockLayer { id, locked: is_set },
        }
    }
}

impl Editor {
    /// The selected layers that are in no selected group, from the bottom to the top.
    pub(super) fn outermost_layers(&self) -> Result<Vec<LayerId>> {
        let layers = self.open.workspace.layers.outermost(self.open.level());
        ensure!(!layers.is_empty(), "first select a layer");
        Ok(layers)
    }

    /// Makes edits to the shown level as one step, under the label of the first unless one is given.
    pub(super) fn edit_layers(&mut self, label: Option<&'static str>, edits: Vec<LevelEdit>) -> Result<()> {
        let Some(first) = edits.first() else { return Ok(()) };
        let level = self.open.workspace.level_id();
        let label = label.unwrap_or_else(|| first.clone().in_level(level).label());
        self.apply(&Edit::Named(label, edits.into_iter().map(|edit| edit.in_level(level)).collect()))
    }

    /// Selects the next layer of the list, and stops at its end.
    pub(super) fn select_next_layer(&mut self, direction: Direction) -> Result<()> {
        let level = self.open.level();
        let index = level.layer_index(self.selected_layer()?.id)?;
        let next = match direction {
            Direction::Up => (index + 1).min(level.layers.len() - 1),
            Direction::Down => index.saturating_sub(1),
        };
        self.on_layer(&LayerAction::Select(level.layers[next].id));
        Ok(())
    }

    pub(super) fn move_layers(&mut self, direction: Direction) -> Result<()> {
        let edits = self.open.level().steps(&self.outermost_layers()?, direction)?;
        self.edit_layers(None, edits)
    }

    pub(super) fn duplicate_layers(&mut self) -> Result<()> {
        let mut copies = Vec::new();
        let mut edits = Vec::new();
        for id in self.outermost_layers()? {
            let copy = LayerId::random();
            copies.push(copy);
            edits.push(LevelEdit::DuplicateLayer { id, copy });
        }
        self.edit_layers(None, edits)?;
        self.open.workspace.layers.select(&copies);
        Ok(())
    }

    pub(super) fn remove_layers(&mut self) -> Result<()> {
        let edits = self.outermost_layers()?.into_iter().map(LevelEdit::RemoveLayer).collect();
        self.edit_layers(None, edits)
    }

    /// Merges the selected layer into the one under it, or several into the lowest of them.
    pub(super) fn merge_down(&mut self) -> Result<()> {
        let tiles = self.open.awaited_tiles()?;
        let level = tiles.level();
        let mut uppers = self.open.workspace.layers.all(level);
        let lower = match uppers[..] {
            [] => return Err(error!("first select a layer")),
            [only] => merge::layer_below(level, only.id)?,
            _ => uppers.remove(0),
        };
        let mut edits = Vec::new();
        for upper in uppers {
            ensure!(!level.is_locked(upper), "layer \"{}\" is locked", upper.name);
            edits.push(LevelEdit::RemoveLayer(upper.id));
            edits.extend(merge::carried_down(tiles, upper, lower)?);
        }
        let merged = lower.id;
        self.edit_layers(Some("merge down"), edits)?;
        self.open.workspace.layers.select(&[merged]);
        Ok(())
    }

    pub(super) fn toggle_selected_layers(&mut self, flag: LayerFlag) -> Result<()> {
        let edits = toggled(flag, &self.open.workspace.layers.all(self.open.level()));
        self.edit_layers(None, edits)
    }

    /// The groups that hold a selected layer are left alone, since the flag would pass on to it.
    pub(super) fn toggle_other_layers(&mut self, flag: LayerFlag) -> Result<()> {
        let level = self.open.level();
        let selection = &self.open.workspace.layers;
        let selected = selection.all(level);
        let holds_selected = |id: LayerId| selected.iter().any(|layer| level.is_within(layer, id));
        let is_other = |layer: &&Layer| {
            !holds_selected(layer.id)
                && !selection.covers(level, layer)
                && layer.parent.is_none_or(holds_selected)
        };
        let others: Vec<_> = level.layers.iter().filter(is_other).collect();
        let edits = toggled(flag, &others);
        self.edit_layers(None, edits)
    }
}

/// Sets a flag on all the layers or, if they all have it, clears it.
fn toggled(flag: LayerFlag, layers: &[&Layer]) -> Vec<LevelEdit> {
    let sets = layers.iter().any(|layer| !flag.is_set(layer));
    layers.iter().map(|layer| flag.edit(layer.id, sets)).collect()
}
