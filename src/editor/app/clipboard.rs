//! The clipboard, and the other commands for what is selected.

use std::sync::Arc;

use super::Editor;
use super::commands::SelectionCommand;
use super::state::Ink;
use super::tools::Tool;
use crate::error::{Result, error};
use crate::grid::{Cell, Rect, plus};
use crate::names::unused;
use crate::paint::Selection;
use crate::project::{Edit, Entity, Stamp, copies};

impl Editor {
    pub(super) fn run_on_selection(&mut self, command: SelectionCommand) -> Result<()> {
        let whole = self.state.surface(&self.document).area(&self.document);
        match command {
            SelectionCommand::Cut => {
                self.copy()?;
                self.delete("cut")?;
            }
            SelectionCommand::Copy => self.copy()?,
            SelectionCommand::Paste => {
                let stamp =
                    self.state.clipboard.clone().ok_or_else(|| error!("nothing has been copied yet"))?;
                self.put_on_brush(stamp);
            }
            SelectionCommand::Duplicate if self.state.chosen.is_empty() => self.put_on_brush(self.lift()?),
            SelectionCommand::Duplicate => {
                let moved: Vec<_> = self.chosen().map(|entity| entity.moved(Cell::new(1, 1))).collect();
                let entities = copies(&moved, Some(self.state.level), self.state.level);
                self.state.chosen = entities.iter().map(|entity| entity.id).collect();
                let layer = self.state.roster.chosen().first().map(|chosen| chosen.0);
                self.document.apply(&Edit::PutEntities { layer, entities })?;
            }
            SelectionCommand::Delete => self.delete("delete")?,
            SelectionCommand::All if self.state.tool == Tool::Objects => {
                let layers = super::tools::editable(&self.document, &self.state);
                self.state.chosen =
                    layers.flat_map(|layer| layer.entities.iter()).map(|entity| entity.id).collect();
            }
            SelectionCommand::All => self.state.select(Some(whole.into())),
            SelectionCommand::Invert => {
                let rest = self
                    .state
                    .selection
                    .as_ref()
                    .map(|old| Selection::from(whole).without(old, whole.size()));
                self.state.select(rest.unwrap_or(Some(whole.into())));
            }
            SelectionCommand::Nudge(by) => self.nudge(by, whole)?,
        }
        Ok(())
    }

    fn chosen(&self) -> impl Iterator<Item = Entity> {
        self.state.roster.chosen().iter().map(|chosen| chosen.1.clone())
    }

    /// The chosen entities, or else what is on the selected cells.
    fn lift(&self) -> Result<Arc<Stamp>> {
        let stamp = if let Some(bounds) = self.chosen().map(|entity| entity.extent()).reduce(Rect::union) {
            Stamp {
                entities: self.chosen().map(|it| it.moved(-bounds.min)).collect(),
                source: Some(self.state.level),
                ..Stamp::empty(bounds.size())
            }
        } else {
            let selection = self.state.selection.as_ref().ok_or_else(|| error!("first select something"))?;
            self.state.surface(&self.document).copy(&self.document, selection)
        };
        Some(Arc::new(stamp))
            .filter(|stamp| !stamp.is_empty())
            .ok_or_else(|| error!("there is nothing in the selection"))
    }

    fn copy(&mut self) -> Result<()> {
        let stamp = self.state.clipboard.insert(self.lift()?);
        // The window system reports Ctrl+V only while its own clipboard holds something.
        self.context.copy_text(format!("A Warren stamp, {}", stamp.size));
        Ok(())
    }

    fn put_on_brush(&mut self, stamp: Arc<Stamp>) {
        self.state.select(None);
        (self.state.tool, self.state.brush.random) = (Tool::Brush, false);
        self.state.pick_ink(Ink::Stamp(stamp));
    }

    fn delete(&mut self, label: &'static str) -> Result<()> {
        let edits = match &self.state.selection {
            Some(selection) if self.state.chosen.is_empty() => {
                self.state.surface(&self.document).clear(&self.document, selection)
            }
            _ => vec![Edit::RemoveEntities(self.state.chosen.iter().copied().collect())],
        };
        self.document.apply(&Edit::Named(label, edits))
    }

    /// With nothing selected, the view moves.
    fn nudge(&mut self, by: Cell, whole: Rect) -> Result<()> {
        if !self.state.roster.chosen().is_empty() {
            let entities =
                self.chosen().map(|it| Entity { position: plus(it.position, by.point()), ..it }).collect();
            return self
                .document
                .apply(&Edit::Named("move entities", vec![Edit::PutEntities { layer: None, entities }]));
        }
        match self.state.selection.clone() {
            // At the edge it stops, where a drag would let part of it fall off.
            Some(selection) if selection.bounds.moved(by).union(whole) != whole => {}
            Some(selection) => {
                self.document.apply(&self.state.surface(&self.document).shift(
                    &self.document,
                    &selection,
                    by,
                ))?;
                self.state.selection = selection.moved(by, whole.size());
            }
            None => self.viewport.scroll(by),
        }
        Ok(())
    }

    pub(super) fn save_stamp(&mut self) -> Result<()> {
        let stamp = match &self.state.ink {
            Ink::Stamp(stamp) if self.state.selection.is_none() => stamp.clone(),
            _ => self.lift()?,
        };
        let mut stamps = self.document.project().stamps.clone();
        let name = unused("stamp", |name| stamps.iter().any(|stamp| stamp.name == name));
        let stamp = Arc::new(Stamp { name, ..Stamp::clone(&stamp) });
        stamps.push(stamp.clone());
        self.put_on_brush(stamp);
        self.document.apply(&Edit::SetStamps(stamps))
    }
}
