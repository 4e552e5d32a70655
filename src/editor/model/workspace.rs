//! What the window remembers about the open project that is no part of the project.

use std::sync::Arc;

use super::brush::{BrushSettings, Ink};
use super::generator::GeneratorSettings;
use super::layer_selection::LayerSelection;
use super::rule_selection::RuleSelection;
use super::selection::MapSelection;
use super::tool::Tool;
use super::view::{MapCursor, ViewOptions};
use crate::error::Result;
use crate::formats::native;
use crate::id::LevelId;
use crate::paint::Surface;
use crate::project::{Level, Project, Stamp};
use crate::rules::MAIN_TERRAIN;

pub struct Workspace {
    /// The level that is shown.
    level_id: LevelId,
    level_index: usize,
    pub brush: BrushSettings,
    pub layers: LayerSelection,
    pub selection: MapSelection,
    pub clipboard: Option<Arc<Stamp>>,
    pub rules: RuleSelection,
    pub generator: GeneratorSettings,
    pub view: ViewOptions,
    pub cursor: MapCursor,
}

impl Workspace {
    /// Shows the project's first level.
    pub fn new(project: &Project) -> Result<Self> {
        let mut workspace = Self {
            level_id: project.levels[0].id,
            level_index: 0,
            brush: BrushSettings::new(project),
            layers: LayerSelection::default(),
            selection: MapSelection::default(),
            clipboard: None,
            rules: RuleSelection::default(),
            generator: GeneratorSettings::new(native::default_preset()?),
            view: ViewOptions { minimap: true, neighbours: true, animation: true, ..ViewOptions::default() },
            cursor: MapCursor::default(),
        };
        workspace.rules.select_longest_list(&project.rules);
        workspace.show_level(project, workspace.level_id);
        if project.paintable_terrains().is_empty() {
            workspace.brush.take_tiles(project);
        }
        Ok(workspace)
    }

    pub fn level_id(&self) -> LevelId {
        self.level_id
    }

    pub fn level_index(&self) -> usize {
        self.level_index
    }

    /// The level that is shown. `project` is the one that was last followed.
    pub fn level<'a>(&self, project: &'a Project) -> &'a Level {
        &project.levels[self.level_index]
    }

    /// The index that the shown level has in another state of the project or, if it is gone, that of the level which
    /// took its place.
    pub fn index_in(&self, project: &Project) -> usize {
        project.level_index(self.level_id).unwrap_or(self.level_index.min(project.levels.len() - 1))
    }

    /// Shows a level or, if the project does not have it, the one that took the shown level's place. It also lets
    /// go of whatever an edit or an undo has taken away.
    pub fn show_level(&mut self, project: &Project, id: LevelId) {
        self.level_index = project.level_index(id).unwrap_or_else(|_| self.index_in(project));
        let level = self.level(project);
        if level.id != self.level_id {
            self.level_id = level.id;
            self.selection.select_only(None);
            self.view.pinned_cell = None;
            self.view.spotlight = None;
            self.brush.last_painted = None;
        }
        self.layers.follow(level);
        self.selection.follow(level);
        self.generator.follow(project, level);
        self.brush.follow(project);
        self.rules.follow(&project.rules);
    }

    /// Puts ink on the brush, and gets ready to paint with it.
    pub fn pick_ink(&mut self, ink: Ink) {
        self.brush.set_ink(ink);
        self.view.world = false;
        self.selection.entity_ids.clear();
        if !self.brush.tool.inks() {
            self.brush.tool = Tool::Brush;
        }
    }

    /// Turns the tools from terrain or entities to the selected layers, unless the brush holds a stamp for several.
    pub fn work_on_layers(&mut self, project: &Project) {
        if !matches!(self.brush.ink, Ink::Stamp(_)) {
            self.brush.take_tiles(project);
        }
    }

    /// What the tools read and clear, which goes by the ink.
    pub fn surface(&self, project: &Project) -> Surface {
        if let Ink::Terrain(id) = self.brush.ink {
            let layer = project.rules.terrain(id).map_or(MAIN_TERRAIN, |terrain| &terrain.layer).into();
            return if self.brush.takes_everything {
                Surface::Everything(layer)
            } else {
                Surface::Terrain(layer)
            };
        }
        if !matches!(self.brush.ink, Ink::Entity(_))
            && let Some(several) = self.layers.surface(self.level(project))
        {
            return several;
        }
        match self.layers.selected {
            Some(layer) if self.brush.ink.is_for_selected_layer() => Surface::Tiles(layer),
            _ => Surface::Everything(MAIN_TERRAIN.into()),
        }
    }
}
