//! What the window remembers that is not part of the project.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::dock::Pane;
use super::insight::Insight;
use super::panels::{Browser, Dialog, Workbench};
use super::playing::Playing;
use super::preferences::Preferences;
use super::roster::Roster;
use super::tools::{Pick, Tool};
use crate::error::Result;
use crate::formats::native;
use crate::generate::Generator;
use crate::grid::Cell;
use crate::id::Id;
use crate::paint::{Brush, Selection, Surface};
use crate::project::{Document, Layer, Level, ROOM, Recipe, Stamp};
use crate::rules::{MAIN_TERRAIN, TerrainId};

pub const MAX_BRUSH: i32 = 32;

/// What the brush paints, and so also the kind of thing that the other tools erase, pick and select.
#[derive(Clone, Debug, PartialEq)]
pub enum Ink {
    Terrain(TerrainId),
    Stamp(Arc<Stamp>),
    Entity(String),
}

impl Ink {
    /// The stamp, if it is tiles for the selected layer.
    pub fn tiles(&self) -> Option<&Arc<Stamp>> {
        if let Self::Stamp(stamp) = self {
            Some(stamp).filter(|stamp| stamp.is_for_one_layer())
        } else {
            None
        }
    }
}

/// What a command turns on and off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    World,
    Grid,
    Terrain,
    HandWork,
    Minimap,
    Animation,
    Random,
    MirrorX,
    MirrorY,
    Mute,
}

/// A rule by its list's position and its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleRef {
    pub list: usize,
    pub rule: usize,
}

#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct State {
    pub preferences: Preferences,
    /// The one that the rest is about.
    pub level: Id,
    pub tool: Tool,
    pub ink: Ink,
    /// What selecting a tile layer puts back on the brush.
    last_tiles: Option<Arc<Stamp>>,
    /// How many tilesets and terrains there were when the stamp on the brush was last checked against them.
    checked: [usize; 2],
    pub brush: Brush,
    /// Rectangles and ellipses are outlines.
    pub hollow: bool,
    /// A selection of terrain takes painted tiles and entities along.
    pub takes_everything: bool,
    /// Where the last stroke ended.
    pub last_painted: Option<Cell>,
    pub clipboard: Option<Arc<Stamp>>,
    pub layer: Option<Id>,
    /// The one layer or group that shows.
    pub solo: Option<Id>,
    pub folded_groups: BTreeSet<Id>,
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
    /// Those of the last export.
    pub export_warnings: Vec<String>,
    pub hovered_cell: Option<Cell>,
    pub selection: Option<Selection>,
    /// The entities that are selected.
    pub chosen: BTreeSet<Id>,
    /// Those to choose once the level that they are in is shown.
    chosen_next: BTreeSet<Id>,
    pub roster: Roster,
    pub play: Playing,
    pub picking: Option<Pick>,
    /// The cell of the problem that was clicked.
    pub spotlight: Option<Cell>,
    pub world: bool,
    pub minimap: bool,
    pub animation: bool,
    pub show_hand_work: bool,
    pub show_grid: bool,
    pub show_terrain: bool,
    pub workbench: Workbench,
}

impl State {
    pub fn new(document: &Document, preferences: Preferences) -> Result<Self> {
        let preset = native::default_preset()?;
        let mut state = Self {
            tool: Tool::Pan,
            ink: Ink::Terrain(document.project().paintable_terrains().first().map_or(ROOM, |it| it.id)),
            export_warnings: Vec::new(),
            preferences,
            level: document.level().id,
            last_tiles: None,
            checked: [0; 2],
            brush: Brush::default(),
            hollow: false,
            takes_everything: true,
            last_painted: None,
            clipboard: None,
            solo: None,
            folded_groups: BTreeSet::new(),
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
            chosen: BTreeSet::new(),
            chosen_next: BTreeSet::new(),
            roster: Roster::default(),
            play: Playing::default(),
            picking: None,
            spotlight: None,
            world: false,
            minimap: true,
            animation: true,
            show_hand_work: false,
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
        (self.list, self.rule, self.scroll_to_rule) = (rule.list, Some(rule.rule), true);
        self.preferences.dock.reveal(Pane::Rules);
    }

    pub fn switch(&mut self, switch: Switch) -> &mut bool {
        match switch {
            Switch::World => &mut self.world,
            Switch::Grid => &mut self.show_grid,
            Switch::Terrain => &mut self.show_terrain,
            Switch::HandWork => &mut self.show_hand_work,
            Switch::Minimap => &mut self.minimap,
            Switch::Animation => &mut self.animation,
            Switch::Mute => &mut self.preferences.volume.is_muted,
            Switch::Random => &mut self.brush.random,
            Switch::MirrorX => &mut self.brush.mirror[0],
            Switch::MirrorY => &mut self.brush.mirror[1],
        }
    }

    pub fn pick_ink(&mut self, ink: Ink) {
        self.last_tiles = ink.tiles().cloned().or(self.last_tiles.take());
        (self.ink, self.world, self.checked) = (ink, false, [0; 2]);
        self.chosen.clear();
        if !self.tool.inks() {
            self.tool = Tool::Brush;
        }
    }

    /// The tools follow to a tile layer, as they do in other editors.
    pub fn select_layer(&mut self, document: &Document, layer: &Layer) {
        self.layer = Some(layer.id);
        if layer.holds_tiles() && self.ink.tiles().is_none() {
            let first = self
                .tileset
                .map(|id| Arc::new(Stamp::of_paint(crate::tileset::Tile::new(id, Cell::ZERO).into())));
            self.ink = self.last_tiles.clone().or(first).map_or(self.ink.clone(), Ink::Stamp);
            self.checked = [0; 2];
        }
        self.follow(document);
    }

    pub fn surface(&self, document: &Document) -> Surface {
        match (&self.ink, self.layer) {
            (&Ink::Terrain(id), _) => {
                let layer = document.project().rules.terrain(id).map_or(MAIN_TERRAIN, |it| &it.layer).into();
                if self.takes_everything { Surface::Everything(layer) } else { Surface::Terrain(layer) }
            }
            (ink, Some(layer)) if ink.tiles().is_some() => Surface::Tiles(layer),
            _ => Surface::Everything(MAIN_TERRAIN.into()),
        }
    }

    /// What the map shows: a replay has a project of its own.
    pub fn shown<'a>(&'a self, edited: &'a Document) -> &'a Document {
        self.play
            .session
            .as_ref()
            .filter(|session| session.is_replay())
            .map_or(edited, |session| session.game.document())
    }

    /// A soloed layer shows even if it is hidden.
    pub fn shows(&self, level: &Level, layer: &Layer) -> bool {
        let Some(solo) = self.solo else { return level.style_of(layer).visible };
        level.is_within(layer, solo)
            && level.lineage(layer).take_while(|it| it.id != solo).all(|it| it.visible)
    }

    /// The box round the selection, within the level.
    pub fn selected_area(&self, document: &Document) -> Option<crate::grid::Rect> {
        Some(self.selection.as_ref()?.bounds.intersection(document.level().size.rect()))
            .filter(|area| !area.is_empty())
    }

    pub fn select(&mut self, selection: Option<Selection>) {
        self.selection = selection;
        self.chosen.clear();
    }

    /// What Esc does.
    pub fn let_go(&mut self) {
        if self.picking.take().is_none() {
            self.select(None);
            (self.slot, self.workbench.pinned, self.spotlight, self.play.shown) = (None, None, None, None);
        }
    }

    pub fn choose_in(&mut self, level: Id, entities: BTreeSet<Id>) {
        *if level == self.level { &mut self.chosen } else { &mut self.chosen_next } = entities;
    }

    pub fn leave_level(&mut self) {
        (self.selection, self.chosen) = (None, std::mem::take(&mut self.chosen_next));
        (self.workbench.pinned, self.spotlight, self.last_painted, self.insight.findings) =
            (None, None, None, None);
    }

    /// Lets go of whatever an edit or an undo has taken away.
    pub fn follow(&mut self, document: &Document) {
        let (project, level) = (document.project(), document.level());
        if self.layer.and_then(|id| level.layer(id)).is_none() {
            // The one under the entities, where decoration goes.
            let below = level
                .layers
                .iter()
                .take_while(|layer| !layer.holds_entities())
                .filter(|layer| layer.holds_tiles())
                .last();
            self.layer = below.or(level.layers.last()).map(|layer: &Layer| layer.id);
        }
        self.solo.take_if(|&mut id| level.layer(id).is_none());
        let has_tileset = |id: Id| project.tilesets.iter().any(|tileset| tileset.id == id);
        self.tileset = self.tileset.filter(|&id| has_tileset(id)).or(project
            .tilesets
            .iter()
            .find(|it| !it.is_picture || it.member.is_some())
            .map(|it| it.id));
        self.list = self.list.min(project.rules.lists.len().saturating_sub(1));
        self.rule = self
            .rule
            .filter(|&rule| project.rules.lists.get(self.list).is_some_and(|it| rule < it.rules.len()));
        self.slot.take_if(|slot| !project.rules.slots.contains_key(slot));
        let area = self.surface(document).area(document);
        if self.selection.as_ref().is_some_and(|selection| selection.bounds.union(area) != area) {
            self.selection =
                self.selection.take().and_then(|selection| selection.moved(Cell::ZERO, area.size()));
        }
        self.roster.follow(level, &self.chosen);
        let definitions = [project.tilesets.len(), project.rules.terrains.len()];
        let ink_exists = match &self.ink {
            Ink::Terrain(id) => project.rules.terrain(*id).is_some(),
            Ink::Stamp(stamp) => {
                let terrains =
                    stamp.terrains.iter().flat_map(|(_, grid)| grid.filled()).filter_map(|(_, id)| id);
                // Only what an edit has taken away can be missing, and a large stamp is slow to go through.
                std::mem::replace(&mut self.checked, definitions) == definitions
                    || stamp.all_tiles().all(|tile| has_tileset(tile.tileset))
                        && terrains.into_iter().all(|id| project.rules.terrain(id).is_some())
            }
            Ink::Entity(kind) => project.kind(kind).is_some(),
        };
        if !ink_exists {
            self.ink = Ink::Terrain(project.paintable_terrains().first().map_or(ROOM, |it| it.id));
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
