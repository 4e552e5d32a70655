//! Commands: the actions that need no more than a name, and so can have a menu item and a shortcut.

use super::pane::Pane;
use super::play::PlayOverlay;
use super::tool::Tool;
use super::view::Overlay;
use crate::formats::Format;
use crate::grid::Cell;
use crate::project::Direction;
use crate::project::Restack;
use crate::tileset::Flips;

/// Each has one row in the command table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    New,
    NewEmpty,
    Open,
    Recover,
    Save,
    SaveAs,
    Export(Format),
    ExportAgain,
    Exports,
    Relink,
    Retile,
    Automap,
    Changes(ChangesCommand),
    LoadTileset,
    LoadRules,
    SaveRules,
    Quit,
    Undo,
    Redo,
    Selection(SelectionCommand),
    Object(ObjectCommand),
    Cancel,
    Generate,
    GenerateNewLevel,
    ShowContent,
    EditAsGraph,
    LoadGraph,
    SaveGraph,
    UseAsExample,
    MoreLikeThis,
    LoadPreset,
    SavePreset,
    BrowseSeeds,
    Stages,
    Pin,
    Unpin,
    RegenerateSelection,
    MakeTemplate,
    Play,
    Game(PlayCommand),
    PlayOverlay(PlayOverlay),
    Level(LevelCommand),
    Layer(LayerCommand),
    Tool(Tool),
    Flip(Flips),
    GrowBrush(i32),
    SaveStamp,
    Switch(Switch),
    Overlay(Overlay),
    Fit,
    ZoomIn,
    ZoomOut,
    Pane(Pane),
    ResetLayout,
    Palette,
    Shortcuts,
    Hints,
}

/// A command for the selected entities or, if there are none, for the selected cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SelectionCommand {
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    All,
    Invert,
    Nudge(Cell),
    NudgeByPixel(Cell),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangesCommand {
    CompareWithFile,
    CompareWithCommit,
    FindConflicts,
    MarkResolved,
    SetUpRepository,
}

/// A command for the selected entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectCommand {
    Restack(Restack),
    NaturalSize,
    TakeBrushTile,
    MakeTemplate,
    UpdateTemplate,
    ResetToTemplate,
    Detach,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayCommand {
    FromPointer,
    Bot,
    Replay,
    OpenRun,
    SetUp,
    Pause,
    Step,
    Speed(isize),
    NoClip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LevelCommand {
    Add,
    Duplicate,
    Remove,
    Resize,
    Crop,
    Cut,
    Step(isize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerCommand {
    Add,
    AddForEntities,
    AddImage,
    Group,
    Ungroup,
    Duplicate,
    Remove,
    Solo,
    ClearHandWork,
    /// Adds a layer with a copy of the selected tiles or entities.
    ViaCopy,
    ViaCut,
    SelectNext(Direction),
    SelectAll,
    Move(Direction),
    MergeDown,
    Toggle(LayerFlag),
    ToggleOthers(LayerFlag),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerFlag {
    Hidden,
    Locked,
}

/// A setting that a command turns on and off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    World,
    Grid,
    PaletteGrid,
    OwnFileDialog,
    DimOthers,
    Terrain,
    HandWork,
    Minimap,
    Neighbours,
    Animation,
    Random,
    MirrorX,
    MirrorY,
    Automap,
    Mute,
    LinkFiles,
}
