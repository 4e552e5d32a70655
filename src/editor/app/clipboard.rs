//! The clipboard, and the other commands for what is selected.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::editor::Editor;
use crate::editor::model::{Ink, SelectionCommand, Tool};
use crate::editor::tools;
use crate::error::{Result, ensure, error};
use crate::grid::{Cell, Rect};
use crate::names::unused;
use crate::paint::{Selection, Surface};
use crate::project::{Edit, Entity, LevelEdit, Stamp, copies};

impl Editor {
    pub(super) fn run_on_selection(&mut self, command: SelectionCommand) -> Result<()> {
        let whole = self.surface().area(self.open.awaited_tiles()?);
        let workspace = &mut self.open.workspace;
        match command {
            SelectionCommand::Cut => {
                self.copy()?;
                self.delete("cut")?;
            }
            SelectionCommand::Copy => self.copy()?,
            SelectionCommand::Paste => {
                let stamp =
                    workspace.clipboard.clone().ok_or_else(|| error!("nothing has been copied yet"))?;
                let aimed = self.surface().aimed(self.open.level(), &stamp);
                self.put_on_brush(aimed.map_or(stamp, Arc::new));
            }
            SelectionCommand::Duplicate if workspace.selection.entity_ids.is_empty() => {
                self.put_on_brush(self.stamp_of_selection()?);
            }
            SelectionCommand::Duplicate => self.duplicate_entities()?,
            SelectionCommand::Delete => self.delete("delete")?,
            SelectionCommand::All if workspace.brush.tool == Tool::Objects => self.select_all_entities(),
            SelectionCommand::All => workspace.selection.select_only(Some(whole.into())),
            SelectionCommand::Invert => {
                let rest = match &workspace.selection.cells {
                    Some(old) => Selection::from(whole).without(old, whole.size()),
                    None => Some(whole.into()),
                };
                workspace.selection.select_only(rest);
            }
            SelectionCommand::Nudge(by) => self.nudge(by, whole)?,
            SelectionCommand::NudgeByPixel(by) => self.nudge_by_pixel(by)?,
        }
        Ok(())
    }

    pub(super) fn save_stamp(&mut self) -> Result<()> {
        let workspace = &self.open.workspace;
        let stamp = match &workspace.brush.ink {
            Ink::Stamp(stamp) if workspace.selection.cells.is_none() => stamp.clone(),
            _ => self.stamp_of_selection()?,
        };
        let mut stamps = self.open.project().stamps.clone();
        let name = unused("stamp", |name| stamps.iter().any(|stamp| stamp.name == name));
        let stamp = Arc::new(Stamp { name, is_template: false, ..Stamp::clone(&stamp) });
        stamps.push(stamp.clone());
        self.put_on_brush(stamp);
        self.apply(&Edit::SetStamps(stamps))
    }

    fn surface(&self) -> Surface {
        self.open.workspace.surface(self.open.project())
    }

    fn selected_entities(&self) -> impl Iterator<Item = &Entity> {
        self.open.workspace.selection.entities().iter().map(|(_, entity)| entity)
    }

    fn select_all_entities(&mut self) {
        let cx = self.context();
        let ids =
            tools::editable(&cx).flat_map(|layer| layer.entities().iter()).map(|entity| entity.id).collect();
        self.open.workspace.selection.entity_ids = ids;
    }

    /// The selected entities or, if there are none, what is on the selected cells.
    fn stamp_of_selection(&self) -> Result<Arc<Stamp>> {
        let stamp = if let Some(bounds) = self.selected_entities().map(Entity::extent).reduce(Rect::union) {
            Stamp {
                entities: self.selected_entities().map(|entity| entity.clone().moved(-bounds.min)).collect(),
                source: Some(self.open.workspace.level_id()),
                ..Stamp::empty(bounds.size())
            }
        } else {
            let cells = self.open.workspace.selection.cells.as_ref();
            let cells = cells.ok_or_else(|| error!("first select something"))?;
            self.surface().copy(self.open.awaited_tiles()?, cells)
        };
        ensure!(!stamp.is_empty(), "there is nothing in the selection");
        Ok(Arc::new(stamp))
    }

    fn copy(&mut self) -> Result<()> {
        let stamp = self.stamp_of_selection()?;
        // The window system reports Ctrl+V only while its own clipboard holds something.
        self.egui().copy_text(format!("A Warren stamp, {}", stamp.size));
        self.open.workspace.clipboard = Some(stamp);
        Ok(())
    }

    fn put_on_brush(&mut self, stamp: Arc<Stamp>) {
        let workspace = &mut self.open.workspace;
        workspace.selection.select_only(None);
        workspace.brush.tool = Tool::Brush;
        workspace.brush.tip.random = false;
        workspace.pick_ink(Ink::Stamp(stamp));
    }

    fn duplicate_entities(&mut self) -> Result<()> {
        let level = self.open.workspace.level_id();
        let moved: Vec<_> =
            self.selected_entities().map(|entity| entity.clone().moved(Cell::new(1, 1))).collect();
        let entities = copies(&moved, Some(level), level);
        let selection = &mut self.open.workspace.selection;
        selection.entity_ids = entities.iter().map(|entity| entity.id).collect();
        let mut by_layer = BTreeMap::<_, Vec<_>>::new();
        for (&(layer, _), copy) in selection.entities().iter().zip(entities) {
            by_layer.entry(layer).or_default().push(copy);
        }
        let put = |(layer, entities)| LevelEdit::PutEntities { layer: Some(layer), entities }.in_level(level);
        self.apply(&Edit::Several(by_layer.into_iter().map(put).collect()))
    }

    fn delete(&mut self, label: &'static str) -> Result<()> {
        let selection = &self.open.workspace.selection;
        let edits = match &selection.cells {
            Some(cells) if selection.entity_ids.is_empty() => {
                self.surface().clear(self.open.awaited_tiles()?, cells)
            }
            _ => {
                let remove = LevelEdit::RemoveEntities(selection.entity_ids.iter().copied().collect());
                vec![remove.in_level(self.open.workspace.level_id())]
            }
        };
        self.apply(&Edit::Named(label, edits))
    }

    /// Moves the selected entities or cells by one cell. With nothing selected, the view moves.
    fn nudge(&mut self, by: Cell, whole: Rect) -> Result<()> {
        let lattice = self.open.level().lattice;
        if !self.open.workspace.selection.entities().is_empty() {
            // All take the step that the first takes, so that they keep their shape.
            let first = self.selected_entities().next().map_or(Cell::ZERO, Entity::cell);
            let steps = lattice.steps_between(first, first + by);
            let nudged = |entity: &Entity| {
                let way = lattice.step(entity.cell(), steps) - entity.cell();
                Entity { position: entity.position + way.vector(), ..entity.clone() }
            };
            let entities = self.selected_entities().map(nudged).collect();
            let put =
                LevelEdit::PutEntities { layer: None, entities }.in_level(self.open.workspace.level_id());
            return self.apply(&Edit::Named("move entities", vec![put]));
        }
        let Some(cells) = self.open.workspace.selection.cells.clone() else {
            self.views.map.scroll(by);
            return Ok(());
        };
        // A nudge stops at the edge, where a drag would let part of the selection fall off.
        let steps = lattice.steps_between(cells.bounds.min, cells.bounds.min + by);
        let stays_inside = match lattice.stagger() {
            None => cells.bounds.moved(by).union(whole) == whole,
            Some(_) => cells.cells().all(|cell| whole.contains(lattice.step(cell, steps))),
        };
        if stays_inside {
            self.apply(&self.surface().shift(self.open.awaited_tiles()?, &cells, steps))?;
            self.open.workspace.selection.cells = cells.moved(lattice, steps, whole.size());
        }
        Ok(())
    }
}
