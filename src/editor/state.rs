//! What the window remembers that is not part of the project.

use super::insight::Insight;
use super::panels::{Browser, Dialog, Workbench};
use crate::error::Result;
use crate::formats::native;
use crate::generate::Generator;
use crate::grid::{Cell, Rect};
use crate::id::Id;
use crate::project::{Document, Layer, ROOM, Recipe};
use crate::rules::TerrainId;
use crate::tileset::Tile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Pan,
    Brush,
    Eraser,
    Select,
    Inspect,
}

/// What the brush paints, and so also the kind of thing that the eraser removes.
#[derive(Clone, Debug, PartialEq)]
pub enum Ink {
    Terrain(TerrainId),
    Tile(Tile),
    Entity(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Paint,
    Rules,
    Slots,
    Why,
}

/// A rule by its list's position and its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleRef {
    pub list: usize,
    pub rule: usize,
}

pub struct State {
    pub tool: Tool,
    pub ink: Ink,
    pub brush_size: i32,
    pub tab: Tab,
    pub layer: Option<Id>,
    /// The one in the palette.
    pub tileset: Option<Id>,
    pub list: usize,
    /// The one that is unfolded, within `list`.
    pub rule: Option<usize>,
    pub scroll_to_rule: bool,
    /// The one that the next click on the sheet binds.
    pub slot: Option<String>,
    /// As the generator panel has it, which may be ahead of the level.
    pub recipe: Recipe,
    level_recipe: Option<Recipe>,
    /// Why the last run made no level.
    pub refusal: Option<String>,
    /// The percentage done of a run that is taking a while.
    pub long_run: Option<u32>,
    /// The look of the last preset used.
    pub preset_rules: Option<String>,
    pub browser: Option<Browser>,
    pub insight: Insight,
    pub dialog: Option<Dialog>,
    pub hovered_cell: Option<Cell>,
    pub selection: Option<Rect>,
    pub show_grid: bool,
    pub show_terrain: bool,
    pub workbench: Workbench,
}

impl State {
    pub fn new(document: &Document) -> Result<Self> {
        let preset = native::default_preset()?;
        let mut state = Self {
            tool: Tool::Pan,
            ink: Ink::Terrain(ROOM),
            brush_size: 1,
            tab: Tab::Paint,
            layer: None,
            tileset: None,
            list: 0,
            rule: None,
            scroll_to_rule: false,
            slot: None,
            recipe: preset.recipe,
            refusal: None,
            long_run: None,
            preset_rules: preset.rules,
            browser: None,
            insight: Insight::default(),
            level_recipe: None,
            dialog: None,
            hovered_cell: None,
            selection: None,
            show_grid: false,
            show_terrain: false,
            workbench: Workbench::default(),
        };
        state.show_longest_list(document);
        state.follow(document);
        Ok(state)
    }

    pub fn show_longest_list(&mut self, document: &Document) {
        let lists = document.project().rules.lists.iter().enumerate();
        (self.list, self.rule) = (lists.max_by_key(|(_, list)| list.rules.len()).map_or(0, |it| it.0), None);
    }

    pub fn show_rule(&mut self, rule: RuleRef) {
        (self.tab, self.list, self.rule, self.scroll_to_rule) =
            (Tab::Rules, rule.list, Some(rule.rule), true);
    }

    pub fn pick_ink(&mut self, ink: Ink) {
        (self.ink, self.tool) = (ink, Tool::Brush);
    }

    /// Lets go of whatever an edit or an undo has taken away.
    pub fn follow(&mut self, document: &Document) {
        let (project, level) = (document.project(), document.level());
        if self.layer.and_then(|id| level.layer(id)).is_none() {
            // The one under the entities, where decoration goes.
            let below = level.layers.iter().take_while(|layer| !layer.holds_entities()).last();
            self.layer = below.or(level.layers.last()).map(|layer: &Layer| layer.id);
        }
        let has_tileset = |id: Id| project.tilesets.iter().any(|tileset| tileset.id == id);
        self.tileset =
            self.tileset.filter(|&id| has_tileset(id)).or(project.tilesets.first().map(|it| it.id));
        self.list = self.list.min(project.rules.lists.len().saturating_sub(1));
        self.rule = self
            .rule
            .filter(|&rule| project.rules.lists.get(self.list).is_some_and(|it| rule < it.rules.len()));
        self.slot.take_if(|slot| !project.rules.slots.contains_key(slot));
        self.selection =
            self.selection.map(|area| area.intersection(level.size.rect())).filter(|area| !area.is_empty());
        let ink_exists = match &self.ink {
            Ink::Terrain(id) => project.rules.terrain(*id).is_some(),
            Ink::Tile(tile) => has_tileset(tile.tileset),
            Ink::Entity(kind) => project.kind(kind).is_some(),
        };
        if !ink_exists {
            self.ink = Ink::Terrain(ROOM);
        }
        if level.recipe != self.level_recipe {
            self.level_recipe.clone_from(&level.recipe);
            if let Some(recipe) = level.recipe.as_ref().filter(|recipe| Generator::of(recipe).is_ok()) {
                (self.recipe, self.refusal) = (recipe.clone(), None);
            }
        }
    }

    /// Notes a recipe that the panel itself asked for, so that its arrival does not pull a slider back.
    pub fn expect_recipe(&mut self, recipe: Option<Recipe>) {
        (self.level_recipe, self.refusal) = (recipe, None);
    }
}
