//! Everything that a user can ask for, as plain data. `app` carries actions out in the order in which they were emitted.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::brush::Ink;
use super::command::Command;
use super::dialog::DialogRequest;
use super::field_pick::FieldPick;
use super::keymap::Keymap;
use super::pane::Pane;
use super::script::ScriptAction;
use super::team::{ChangesAction, SearchAction};
use super::tool::Tool;
use crate::editor::ui::dock::DockChange;
use crate::error::Error;
use crate::grid::{Cell, Lattice, Projection};
use crate::id::{EntityId, LayerId, LevelId, SlotId, TilesetId};
use crate::paint::{Brush, LearningPlan, Selection};
use crate::play::Event;
use crate::project::{Edit, Recipe, RoomGraph};
use crate::rules::RulePlace;
use crate::tileset::Tileset;

pub enum Action {
    /// Changes the project. The edits of one gesture are one undo step.
    Edit(Box<Edit>),
    /// Tells the user why something was not done.
    Refuse(Error),
    Command(Command),
    History(HistoryAction),
    Brush(BrushAction),
    Layer(LayerAction),
    Selection(SelectionAction),
    Rules(RuleAction),
    Generator(GeneratorAction),
    View(ViewAction),
    Play(PlayAction),
    Script(ScriptAction),
    Search(SearchAction),
    Changes(ChangesAction),
    File(FileAction),
    Preference(PreferenceAction),
    OpenDialog(DialogRequest),
}

pub enum HistoryAction {
    /// Takes back what the gesture has done so far, and makes this edit in its place.
    EditInstead(Box<Edit>),
    EndGesture,
    AbandonGesture,
    /// Undoes or redoes until this many steps are done.
    Travel(usize),
}

pub enum BrushAction {
    /// Puts ink on the brush and gets ready to paint: takes a painting tool, deselects entities and leaves the world view.
    PickInk(Ink),
    /// Changes the ink and nothing else.
    SetInk(Ink),
    /// Changes the tool and nothing else.
    SetTool(Tool),
    SetTip(Brush),
    SetHollow(bool),
    SetTakesEverything(bool),
    /// Chooses the tileset that the palette shows.
    ShowTileset(TilesetId),
    /// Gives the random brush a new seed for the next gesture.
    Reseed,
    /// Notes where a stroke ended, for Shift-click to join up with.
    EndStrokeAt(Option<Cell>),
}

pub enum LayerAction {
    /// Selects a layer. For a tile layer, tiles go on the brush too.
    Select(LayerId),
    /// Makes a layer the current one, and leaves the brush alone. If it is one of several selected, they stay so.
    SelectOnly(LayerId),
    /// Adds a layer to the selected ones, or takes it out.
    Toggle(LayerId),
    /// Selects the layers from the current one to this.
    ExtendTo(LayerId),
    Solo(Option<LayerId>),
}

/// Each changes only what it names.
#[expect(clippy::enum_variant_names, reason = "the variants of every action are verbs")]
pub enum SelectionAction {
    SetCells(Option<Selection>),
    SetEntities(BTreeSet<EntityId>),
    /// Starts or ends picking a field's value on the map.
    SetPick(Option<Box<FieldPick>>),
}

pub enum RuleAction {
    /// Shows a list, with one of its rules unfolded or none.
    Select {
        list: usize,
        rule: Option<usize>,
    },
    /// Shows the last list that the project has by then.
    SelectLastList,
    /// Unfolds a rule, scrolls to it and brings the Rules panel to the front.
    Reveal(RulePlace),
    SelectSlot(Option<SlotId>),
    /// Adopts the built-in look of this name.
    UseLook(String),
    /// Learns rules from the painted tiles, and offers them in a dialog.
    Learn,
    /// Learns again, after the designer has changed what the tiles are for.
    Relearn(Box<LearningPlan>),
    /// Reads terrain back from the tiles, and offers it in a dialog. The edit comes first, and may add rules.
    ReadBack(Option<Box<Edit>>),
    ShowCoverage(bool),
}

pub enum GeneratorAction {
    /// Changes the seed or the settings, and generates the level again.
    SetRecipe(Box<Recipe>),
    /// Changes the room graph, and generates the level again if that can be finished.
    SetGraph(RoomGraph),
    /// Uses the built-in preset of this name.
    UsePreset(String),
    /// Changes the grid, and with it a built-in look that the designer has not changed.
    UseGrid(Lattice),
    ShowStage(Option<usize>),
    /// Makes another page of samples for the Seeds window.
    MoreSeeds,
}

pub enum ViewAction {
    /// The level is shown as soon as this is carried out, so later actions apply to it.
    ShowLevel(LevelId),
    /// Shows a level that lies beside this one, and leaves everything where it is on the screen.
    EnterNeighbour(LevelId),
    ShowWorld(bool),
    /// Leaves the world view, moves the camera to a cell and puts the spotlight on it.
    GoTo(Cell),
    ClearSpotlight,
    /// Keeps the Why panel on a cell, or lets it follow the pointer.
    PinCell(Option<Cell>),
}

/// A run is named by its index among the recordings.
pub enum PlayAction {
    /// Puts the entity with this serial in the inspector.
    Inspect(u32),
    Intervene(Box<Event>),
    /// Moves a replay to this tick.
    Seek(u32),
    ShowRun(Option<usize>),
    Replay(usize),
    SaveRun(usize),
}

pub enum FileAction {
    Open(PathBuf),
    /// Starts an empty project, whose level has this grid and size.
    NewProject(Projection),
    /// Opens the built-in project with this text.
    OpenExample(&'static str),
    /// Does what suits the kind of file that was dropped on the window.
    Dropped(PathBuf),
    /// Asks for a file in the system's dialog, and then loads it.
    Choose(FileToLoad),
    /// Asks for any file, and leaves its path in egui's memory under the id of the control that asked.
    ChooseFor(eframe::egui::Id),
    AddImageLayer(PathBuf),
}

/// What a file that is read is for.
pub enum FileToLoad {
    Tileset,
    /// Another image for this tileset, which the tileset dialog then shows.
    ReplacementImage {
        tileset: Box<Tileset>,
        /// The number of the picture, if the tileset is a collection.
        picture: Option<u32>,
    },
    /// The new place of the image that is missing from this path.
    MissingImage(PathBuf),
    ImageLayer,
    /// A sheet for the dialog "Rules from a sheet".
    AutotileSheet,
    Rules,
    Preset,
    RoomGraph,
    Run,
    /// The designer's own file for the sound of this name.
    Sound(&'static str),
}

pub enum PreferenceAction {
    Dock(DockChange<Pane>),
    SetHintsRead(usize),
    SetVolume(f32),
    SetKeymap(Keymap),
    /// Lets projects export to this file, wherever it lies.
    AllowExport(PathBuf),
}

impl From<Edit> for Action {
    fn from(edit: Edit) -> Self {
        Self::Edit(Box::new(edit))
    }
}

/// Lets the action of one topic be emitted without its wrapper.
macro_rules! wrap_in_action {
    ($($variant:ident($topic:ty)),+ $(,)?) => {$(
        impl From<$topic> for Action {
            fn from(action: $topic) -> Self {
                Self::$variant(action)
            }
        }
    )+};
}

wrap_in_action!(
    Command(Command),
    History(HistoryAction),
    Brush(BrushAction),
    Layer(LayerAction),
    Selection(SelectionAction),
    Rules(RuleAction),
    Generator(GeneratorAction),
    View(ViewAction),
    Play(PlayAction),
    Script(ScriptAction),
    Search(SearchAction),
    Changes(ChangesAction),
    File(FileAction),
    Preference(PreferenceAction),
    OpenDialog(DialogRequest),
);
