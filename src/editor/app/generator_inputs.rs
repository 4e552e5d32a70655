//! Giving the generator a room graph or an example to follow.

use std::sync::Arc;

use super::editor::Editor;
use crate::editor::model::Pane;
use crate::editor::ui::widgets::capitalised;
use crate::error::{Result, error};
use crate::formats::dot::ReadGraph;
use crate::generate::{fault_of, graph_of};
use crate::project::{LevelEdit, RoomGraph, Sample};

impl Editor {
    /// The level stores the graph even while it has a fault, so that a half-drawn one is saved and can be undone.
    pub(super) fn set_graph(&mut self, graph: RoomGraph) -> Result<()> {
        graph.validate()?;
        let mut recipe = self.open.workspace.generator.recipe.clone();
        let is_only_moved = recipe.graph.as_ref().is_some_and(|old| old.is_alike(&graph));
        let has_fault = fault_of(&graph).is_some();
        if recipe.graph.is_none() {
            recipe.set_size(None);
        }
        let level_has_graph = self.open.level().recipe.as_ref().is_some_and(|own| own.graph.is_some());
        if level_has_graph {
            self.edit_level(LevelEdit::SetGraph(Arc::new(graph.clone())))?;
        }
        let generator = &mut self.open.workspace.generator;
        generator.recipe = recipe.with_graph(graph);
        generator.may_drop_rooms = false;
        if has_fault {
            self.open.services.generation.cancel();
        } else if !is_only_moved {
            self.regenerate()?;
        }
        Ok(())
    }

    pub(super) fn use_loaded_graph(&mut self, ReadGraph { graph, warnings }: ReadGraph) -> Result<()> {
        for warning in warnings {
            self.notices.toasts.info(capitalised(&warning));
        }
        self.preferences.reveal(Pane::RoomGraph);
        self.set_graph(graph)
    }

    /// The level stays as it is until the graph is changed.
    pub(super) fn edit_as_graph(&mut self) -> Result<()> {
        let graph = graph_of(self.open.project(), self.open.level())?;
        let recipe = &mut self.open.workspace.generator.recipe;
        if recipe.graph.is_none() {
            *recipe = recipe.clone().with_graph(graph);
            recipe.set_size(None);
        }
        self.preferences.reveal(Pane::RoomGraph);
        Ok(())
    }

    pub(super) fn graph_to_save(&self) -> Result<RoomGraph> {
        match &self.open.workspace.generator.recipe.graph {
            Some(graph) => Ok(RoomGraph::clone(graph)),
            None => graph_of(self.open.project(), self.open.level()),
        }
    }

    /// The example is the selection or, with none, the whole level.
    pub(super) fn use_as_example(&mut self) -> Result<()> {
        let area = self.context().selected_area().unwrap_or(self.open.level().size.rect());
        let tiles = self
            .open
            .current_tiles()
            .ok_or_else(|| error!("the level is still being tiled; try again in a moment"))?;
        let sample = Sample::cut(tiles, area)?;
        let project = self.open.document.project();
        let level = self.open.workspace.level(project);
        let generator = &mut self.open.workspace.generator;
        generator.recipe = generator.recipe.clone().with_example(sample);
        generator.refusal = None;
        generator.guess_content(project, level);
        self.preferences.reveal(Pane::Generator);
        Ok(())
    }

    pub(super) fn make_more_like_this(&mut self) -> Result<()> {
        self.use_as_example()?;
        self.generate_new_level()
    }
}
