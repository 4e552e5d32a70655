//! The one table of commands. Menus, buttons, tooltips, the palette and the shortcut sheet all come from it.

use eframe::egui::{Key, KeyboardShortcut, Modifiers};
use lucide_icons::Icon;

use super::command::{
    ChangesCommand, Command, LayerCommand, LayerFlag, LevelCommand, ObjectCommand, PlayCommand,
    SelectionCommand, Switch,
};
use super::pane::Pane;
use super::play::PlayOverlay;
use super::tool::Tool;
use super::view::Overlay;
use crate::formats::Format;
use crate::grid::Cell;
use crate::project::Direction;
use crate::project::Restack;
use crate::tileset::Flips;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    File,
    Edit,
    Level,
    Layer,
    Tools,
    Game,
    View,
    Window,
    Export,
}

/// A command with its icon, label and shortcuts.
pub struct Entry {
    pub command: Command,
    pub icon: Icon,
    pub label: &'static str,
    /// The usual shortcuts. Those in force come from the `Keymap`.
    pub keys: &'static [KeyboardShortcut],
}

const fn entry(
    command: Command,
    icon: Icon,
    label: &'static str,
    keys: &'static [KeyboardShortcut],
) -> Entry {
    Entry { command, icon, label, keys }
}

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::SHIFT, key)
}

const fn control(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn control_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

/// Each menu with its sections. The tools' keys are Tiled's, where it has the tool.
#[rustfmt::skip]
pub const TABLE: &[(Menu, &[&[Entry]])] = &[
    (Menu::File, &[&[
        entry(Command::New, Icon::FilePlus, "New dungeon", &[control(Key::N)]),
        entry(Command::NewEmpty, Icon::File, "New project…", &[control_shift(Key::N)]),
        entry(Command::Open, Icon::FolderOpen, "Open…", &[control(Key::O)]),
        entry(Command::Recover, Icon::LifeBuoy, "Recover work…", &[]),
    ], &[
        entry(Command::Save, Icon::Save, "Save", &[control(Key::S)]),
        entry(Command::SaveAs, Icon::SaveAll, "Save as…", &[control_shift(Key::S)]),
    ], &[
        entry(Command::LoadTileset, Icon::ImagePlus, "Load tileset…", &[]),
        entry(Command::Relink, Icon::Link, "Missing images…", &[]),
        entry(Command::LoadRules, Icon::FileInput, "Load rules…", &[]),
        entry(Command::SaveRules, Icon::FileOutput, "Save rules…", &[]),
        entry(Command::LoadPreset, Icon::FileInput, "Load preset…", &[]),
        entry(Command::SavePreset, Icon::FileOutput, "Save preset…", &[]),
        entry(Command::LoadGraph, Icon::FileInput, "Load room graph…", &[]),
        entry(Command::SaveGraph, Icon::FileOutput, "Save room graph…", &[]),
    ], &[
        entry(Command::Changes(ChangesCommand::CompareWithCommit), Icon::GitCommitHorizontal, "Compare with the last commit", &[]),
        entry(Command::Changes(ChangesCommand::CompareWithFile), Icon::GitCompare, "Compare with a file…", &[]),
        entry(Command::Changes(ChangesCommand::FindConflicts), Icon::GitMerge, "Show merge conflicts", &[]),
        entry(Command::Changes(ChangesCommand::MarkResolved), Icon::Check, "Mark conflicts as resolved", &[]),
        entry(Command::Changes(ChangesCommand::SetUpRepository), Icon::GitBranch, "Make git merge with Warren", &[]),
    ], &[
        entry(Command::Switch(Switch::OwnFileDialog), Icon::FolderOpen, "Use Warren's own file dialog", &[]),
        entry(Command::Quit, Icon::LogOut, "Quit", &[control(Key::Q)]),
    ]]),
    (Menu::Edit, &[&[
        entry(Command::Undo, Icon::Undo2, "Undo", &[control(Key::Z)]),
        entry(Command::Redo, Icon::Redo2, "Redo", &[control_shift(Key::Z), control(Key::Y)]),
    ], &[
        entry(Command::Selection(SelectionCommand::Cut), Icon::Scissors, "Cut", &[control(Key::X)]),
        entry(Command::Selection(SelectionCommand::Copy), Icon::Copy, "Copy", &[control(Key::C)]),
        entry(Command::Selection(SelectionCommand::Paste), Icon::ClipboardPaste, "Paste", &[control(Key::V)]),
        entry(Command::Selection(SelectionCommand::Duplicate), Icon::CopyPlus, "Duplicate", &[control(Key::D)]),
        entry(Command::Selection(SelectionCommand::Delete), Icon::Trash, "Delete", &[plain(Key::Delete), plain(Key::Backspace)]),
    ], &[
        entry(Command::Selection(SelectionCommand::All), Icon::Scan, "Select all", &[control(Key::A)]),
        entry(Command::Selection(SelectionCommand::Invert), Icon::Contrast, "Invert selection", &[control(Key::I)]),
        entry(Command::Cancel, Icon::X, "Stop or deselect", &[plain(Key::Escape)]),
    ], &[
        entry(Command::Selection(SelectionCommand::Nudge(Cell::STEPS[3])), Icon::ArrowLeft, "Nudge left", &[plain(Key::ArrowLeft)]),
        entry(Command::Selection(SelectionCommand::Nudge(Cell::STEPS[1])), Icon::ArrowRight, "Nudge right", &[plain(Key::ArrowRight)]),
        entry(Command::Selection(SelectionCommand::Nudge(Cell::STEPS[0])), Icon::ArrowUp, "Nudge up", &[plain(Key::ArrowUp)]),
        entry(Command::Selection(SelectionCommand::Nudge(Cell::STEPS[2])), Icon::ArrowDown, "Nudge down", &[plain(Key::ArrowDown)]),
        entry(Command::Selection(SelectionCommand::NudgeByPixel(Cell::STEPS[3])), Icon::MoveLeft, "Nudge left a pixel", &[control(Key::ArrowLeft)]),
        entry(Command::Selection(SelectionCommand::NudgeByPixel(Cell::STEPS[1])), Icon::MoveRight, "Nudge right a pixel", &[control(Key::ArrowRight)]),
        entry(Command::Selection(SelectionCommand::NudgeByPixel(Cell::STEPS[0])), Icon::MoveUp, "Nudge up a pixel", &[control(Key::ArrowUp)]),
        entry(Command::Selection(SelectionCommand::NudgeByPixel(Cell::STEPS[2])), Icon::MoveDown, "Nudge down a pixel", &[control(Key::ArrowDown)]),
    ], &[
        entry(Command::Object(ObjectCommand::Restack(Restack::ToTop)), Icon::ChevronsUp, "Raise to top", &[shift(Key::Home)]),
        entry(Command::Object(ObjectCommand::Restack(Restack::Raise)), Icon::ChevronUp, "Raise", &[shift(Key::PageUp)]),
        entry(Command::Object(ObjectCommand::Restack(Restack::Lower)), Icon::ChevronDown, "Lower", &[shift(Key::PageDown)]),
        entry(Command::Object(ObjectCommand::Restack(Restack::ToBottom)), Icon::ChevronsDown, "Lower to bottom", &[shift(Key::End)]),
        entry(Command::Object(ObjectCommand::NaturalSize), Icon::Scaling, "Reset to its tile's size", &[]),
        entry(Command::Object(ObjectCommand::TakeBrushTile), Icon::Replace, "Replace its tile with the brush's", &[]),
    ], &[
        entry(Command::Object(ObjectCommand::MakeTemplate), Icon::FilePlus, "Make object template", &[]),
        entry(Command::Object(ObjectCommand::UpdateTemplate), Icon::FileUp, "Update its template from it", &[]),
        entry(Command::Object(ObjectCommand::ResetToTemplate), Icon::RotateCcw, "Reset to its template", &[]),
        entry(Command::Object(ObjectCommand::Detach), Icon::Unlink, "Detach from its template", &[]),
    ]]),
    (Menu::Level, &[&[
        entry(Command::Level(LevelCommand::Add), Icon::Plus, "Add level", &[]),
        entry(Command::Level(LevelCommand::Duplicate), Icon::Copy, "Duplicate level", &[]),
        entry(Command::Level(LevelCommand::Remove), Icon::Trash, "Remove level", &[]),
        entry(Command::Retile, Icon::RefreshCcw, "Re-tile what an import had saved", &[]),
        entry(Command::Level(LevelCommand::Resize), Icon::Scaling, "Resize level…", &[]),
        entry(Command::Level(LevelCommand::Crop), Icon::Crop, "Crop to selection", &[]),
        entry(Command::Level(LevelCommand::Cut), Icon::Grid2x2, "Cut level at the selection", &[]),
        entry(Command::Level(LevelCommand::Step(-1)), Icon::ChevronLeft, "Previous level", &[plain(Key::PageUp)]),
        entry(Command::Level(LevelCommand::Step(1)), Icon::ChevronRight, "Next level", &[plain(Key::PageDown)]),
    ], &[
        entry(Command::Automap, Icon::WandSparkles, "Automap", &[control_shift(Key::M)]),
        entry(Command::Switch(Switch::Automap), Icon::PencilLine, "Automap while drawing", &[]),
    ], &[
        entry(Command::Generate, Icon::Dices, "Generate", &[control(Key::G)]),
        entry(Command::BrowseSeeds, Icon::Images, "Browse seeds", &[control(Key::B)]),
        entry(Command::Stages, Icon::Footprints, "Step through stages", &[]),
        entry(Command::Pin, Icon::Pin, "Pin", &[plain(Key::P)]),
        entry(Command::Unpin, Icon::PinOff, "Unpin", &[plain(Key::U)]),
        entry(Command::RegenerateSelection, Icon::RefreshCw, "Regenerate selection", &[control_shift(Key::G)]),
        entry(Command::MakeTemplate, Icon::LayoutTemplate, "Make template…", &[]),
    ], &[
        entry(Command::GenerateNewLevel, Icon::CopyPlus, "Generate a new level", &[]),
        entry(Command::ShowContent, Icon::Shapes, "Your game's things", &[]),
        entry(Command::EditAsGraph, Icon::Workflow, "Edit as a room graph", &[]),
        entry(Command::MoreLikeThis, Icon::Sparkles, "More like this", &[]),
        entry(Command::UseAsExample, Icon::Pipette, "Use as the example", &[]),
    ]]),
    (Menu::Layer, &[&[
        entry(Command::Layer(LayerCommand::Add), Icon::Plus, "Add layer", &[]),
        entry(Command::Layer(LayerCommand::AddForEntities), Icon::Shapes, "Add entity layer", &[]),
        entry(Command::Layer(LayerCommand::AddImage), Icon::Image, "Add image layer…", &[]),
        entry(Command::Layer(LayerCommand::ViaCopy), Icon::CopyPlus, "Copy to a new layer", &[control(Key::J)]),
        entry(Command::Layer(LayerCommand::ViaCut), Icon::Scissors, "Move to a new layer", &[control_shift(Key::J)]),
    ], &[
        entry(Command::Layer(LayerCommand::SelectNext(Direction::Up)), Icon::ChevronUp, "Previous layer", &[control(Key::PageUp)]),
        entry(Command::Layer(LayerCommand::SelectNext(Direction::Down)), Icon::ChevronDown, "Next layer", &[control(Key::PageDown)]),
        entry(Command::Layer(LayerCommand::SelectAll), Icon::Layers, "Select all layers", &[]),
        entry(Command::Layer(LayerCommand::Move(Direction::Up)), Icon::ArrowUp, "Raise layer", &[control_shift(Key::ArrowUp)]),
        entry(Command::Layer(LayerCommand::Move(Direction::Down)), Icon::ArrowDown, "Lower layer", &[control_shift(Key::ArrowDown)]),
    ], &[
        entry(Command::Layer(LayerCommand::Group), Icon::FolderPlus, "Put in a new group", &[]),
        entry(Command::Layer(LayerCommand::Ungroup), Icon::FolderMinus, "Ungroup", &[]),
        entry(Command::Layer(LayerCommand::Duplicate), Icon::Copy, "Duplicate layer", &[control_shift(Key::D)]),
        entry(Command::Layer(LayerCommand::MergeDown), Icon::ArrowDownToLine, "Merge down", &[]),
        entry(Command::Layer(LayerCommand::Remove), Icon::Trash, "Remove layer", &[]),
    ], &[
        entry(Command::Layer(LayerCommand::Toggle(LayerFlag::Hidden)), Icon::Eye, "Hide or show layer", &[control(Key::H)]),
        entry(Command::Layer(LayerCommand::Toggle(LayerFlag::Locked)), Icon::Lock, "Lock or unlock layer", &[control(Key::L)]),
        entry(Command::Layer(LayerCommand::ToggleOthers(LayerFlag::Hidden)), Icon::Eye, "Hide or show the others", &[control_shift(Key::H)]),
        entry(Command::Layer(LayerCommand::ToggleOthers(LayerFlag::Locked)), Icon::Lock, "Lock or unlock the others", &[control_shift(Key::L)]),
        entry(Command::Switch(Switch::DimOthers), Icon::SunDim, "Dim the other layers", &[shift(Key::D)]),
        entry(Command::Layer(LayerCommand::Solo), Icon::Focus, "Solo layer", &[shift(Key::S)]),
        entry(Command::Switch(Switch::HandWork), Icon::Highlighter, "Show painted tiles", &[shift(Key::H)]),
        entry(Command::Layer(LayerCommand::ClearHandWork), Icon::BrushCleaning, "Clear painted tiles", &[]),
    ]]),
    (Menu::Tools, &[&[
        entry(Command::Tool(Tool::Pan), Icon::Hand, "Pan", &[plain(Key::H)]),
        entry(Command::Tool(Tool::Brush), Icon::Paintbrush, "Brush", &[plain(Key::B)]),
        entry(Command::Tool(Tool::Eraser), Icon::Eraser, "Eraser", &[plain(Key::E)]),
        entry(Command::Tool(Tool::Line), Icon::Slash, "Line", &[plain(Key::L)]),
        entry(Command::Tool(Tool::Rectangle), Icon::Square, "Rectangle", &[shift(Key::R)]),
        entry(Command::Tool(Tool::Ellipse), Icon::Circle, "Ellipse", &[plain(Key::O)]),
        entry(Command::Tool(Tool::Fill), Icon::PaintBucket, "Fill", &[plain(Key::F)]),
        entry(Command::Tool(Tool::Picker), Icon::Pipette, "Picker", &[plain(Key::K)]),
    ], &[
        entry(Command::Tool(Tool::Select), Icon::SquareDashed, "Select", &[plain(Key::R)]),
        entry(Command::Tool(Tool::Wand), Icon::Wand, "Wand", &[plain(Key::W)]),
        entry(Command::Tool(Tool::Same), Icon::Equal, "Select same", &[plain(Key::S)]),
    ], &[
        entry(Command::Tool(Tool::Objects), Icon::MousePointer2, "Choose entities", &[plain(Key::V)]),
        entry(Command::Tool(Tool::Trigger), Icon::Zap, "Draw trigger", &[shift(Key::T)]),
        entry(Command::Tool(Tool::Polygon), Icon::Pentagon, "Draw polygon", &[shift(Key::P)]),
        entry(Command::Tool(Tool::Path), Icon::Spline, "Draw path", &[shift(Key::L)]),
        entry(Command::Tool(Tool::Text), Icon::Type, "Place text", &[control(Key::T)]),
        entry(Command::Tool(Tool::Inspect), Icon::ScanSearch, "Why this tile?", &[plain(Key::I)]),
    ], &[
        entry(Command::Flip(Flips::HORIZONTAL), Icon::FlipVertical2, "Mirror", &[plain(Key::X)]),
        entry(Command::Flip(Flips::VERTICAL), Icon::FlipHorizontal2, "Flip", &[plain(Key::Y)]),
        entry(Command::Flip(Flips::CLOCKWISE), Icon::RotateCw, "Turn", &[plain(Key::Z)]),
        entry(Command::SaveStamp, Icon::Stamp, "Save stamp", &[]),
        entry(Command::GrowBrush(1), Icon::CirclePlus, "Larger brush", &[plain(Key::CloseBracket)]),
        entry(Command::GrowBrush(-1), Icon::CircleMinus, "Smaller brush", &[plain(Key::OpenBracket)]),
        entry(Command::Switch(Switch::Random), Icon::Shuffle, "Random brush", &[plain(Key::D)]),
        entry(Command::Switch(Switch::MirrorX), Icon::SeparatorVertical, "Symmetry, left to right", &[shift(Key::X)]),
        entry(Command::Switch(Switch::MirrorY), Icon::SeparatorHorizontal, "Symmetry, top to bottom", &[shift(Key::Y)]),
    ]]),
    (Menu::Game, &[&[
        entry(Command::Play, Icon::Play, "Play", &[plain(Key::F5)]),
        entry(Command::Game(PlayCommand::FromPointer), Icon::MapPin, "Play from the pointer", &[plain(Key::F6)]),
        entry(Command::Game(PlayCommand::Bot), Icon::Bot, "Watch the bot", &[plain(Key::F7)]),
        entry(Command::Game(PlayCommand::Replay), Icon::Repeat, "Replay", &[shift(Key::F5)]),
        entry(Command::Game(PlayCommand::OpenRun), Icon::FolderOpen, "Open run…", &[]),
        entry(Command::Game(PlayCommand::SetUp), Icon::Gamepad2, "Set up Play…", &[]),
    ], &[
        entry(Command::Game(PlayCommand::Pause), Icon::Pause, "Pause", &[plain(Key::F8)]),
        entry(Command::Game(PlayCommand::Step), Icon::StepForward, "Step a tick", &[plain(Key::F9)]),
        entry(Command::Game(PlayCommand::Speed(-1)), Icon::Turtle, "Slower", &[plain(Key::Comma)]),
        entry(Command::Game(PlayCommand::Speed(1)), Icon::Rabbit, "Faster", &[plain(Key::Period)]),
        entry(Command::Game(PlayCommand::NoClip), Icon::Ghost, "No-clip", &[plain(Key::N)]),
    ], &[
        entry(Command::PlayOverlay(PlayOverlay::Colliders), Icon::Box, "Show colliders", &[plain(Key::Num5)]),
        entry(Command::PlayOverlay(PlayOverlay::Paths), Icon::Route, "Show paths", &[plain(Key::Num6)]),
        entry(Command::PlayOverlay(PlayOverlay::Sight), Icon::Eye, "Show sight", &[plain(Key::Num7)]),
        entry(Command::Switch(Switch::Mute), Icon::VolumeX, "Mute", &[control(Key::M)]),
    ]]),
    (Menu::View, &[&[
        entry(Command::Fit, Icon::Maximize, "Fit to view", &[plain(Key::Home), plain(Key::Num0)]),
        entry(Command::ZoomIn, Icon::ZoomIn, "Zoom in", &[plain(Key::Plus), plain(Key::Equals)]),
        entry(Command::ZoomOut, Icon::ZoomOut, "Zoom out", &[plain(Key::Minus)]),
    ], &[
        entry(Command::Switch(Switch::World), Icon::Globe, "World view", &[shift(Key::W)]),
        entry(Command::Switch(Switch::Neighbours), Icon::LayoutGrid, "Neighbouring levels", &[shift(Key::N)]),
        entry(Command::Switch(Switch::Grid), Icon::Grid3x3, "Grid", &[plain(Key::G)]),
        entry(Command::Switch(Switch::PaletteGrid), Icon::Grid2x2, "Palette grid", &[]),
        entry(Command::Switch(Switch::Terrain), Icon::Mountain, "Terrain colours", &[plain(Key::T)]),
        entry(Command::Switch(Switch::Minimap), Icon::Map, "Minimap", &[plain(Key::M)]),
        entry(Command::Switch(Switch::Animation), Icon::Film, "Animate tiles", &[]),
    ], &[
        entry(Command::Overlay(Overlay::Graph), Icon::Waypoints, "Room graph", &[plain(Key::Num1)]),
        entry(Command::Overlay(Overlay::Path), Icon::Route, "Critical path", &[plain(Key::Num2)]),
        entry(Command::Overlay(Overlay::Distance), Icon::Thermometer, "Distance from the start", &[plain(Key::Num3)]),
        entry(Command::Overlay(Overlay::Zones), Icon::KeyRound, "Zones and their keys", &[plain(Key::Num4)]),
        entry(Command::Overlay(Overlay::Reach), Icon::Footprints, "What the player can reach", &[plain(Key::Num8)]),
    ]]),
    (Menu::Window, &[&[
        entry(Command::Palette, Icon::Search, "Find a command…", &[control(Key::P), control(Key::K)]),
        entry(Command::Shortcuts, Icon::Keyboard, "Shortcuts", &[plain(Key::F1)]),
        entry(Command::Hints, Icon::Lightbulb, "Show the hints again", &[]),
    ], &[
        entry(Command::Pane(Pane::Generator), Icon::Dices, "Generator", &[]),
        entry(Command::Pane(Pane::Levels), Icon::Globe, "Levels", &[]),
        entry(Command::Pane(Pane::Layers), Icon::Layers, "Layers", &[]),
        entry(Command::Pane(Pane::History), Icon::Clock, "History", &[]),
        entry(Command::Pane(Pane::Problems), Icon::TriangleAlert, "Problems", &[]),
        entry(Command::Pane(Pane::Search), Icon::Search, "Search", &[control(Key::F)]),
        entry(Command::Pane(Pane::Changes), Icon::GitCompare, "Changes", &[]),
        entry(Command::Pane(Pane::Paint), Icon::Palette, "Paint", &[]),
        entry(Command::Pane(Pane::Objects), Icon::Shapes, "Objects", &[]),
        entry(Command::Pane(Pane::Rules), Icon::ListChecks, "Rules", &[]),
        entry(Command::Pane(Pane::Slots), Icon::LayoutGrid, "Slots", &[]),
        entry(Command::Pane(Pane::Why), Icon::ScanSearch, "Why", &[]),
        entry(Command::Pane(Pane::Properties), Icon::SlidersHorizontal, "Properties", &[]),
        entry(Command::Pane(Pane::Inspector), Icon::Bug, "Inspector", &[]),
        entry(Command::Pane(Pane::Runs), Icon::Footprints, "Runs", &[]),
        entry(Command::Pane(Pane::Log), Icon::ScrollText, "Log", &[]),
        entry(Command::Pane(Pane::Sound), Icon::Volume2, "Sound", &[]),
        entry(Command::Pane(Pane::RoomGraph), Icon::Workflow, "Graph editor", &[]),
        entry(Command::Pane(Pane::Console), Icon::SquareTerminal, "Script console", &[control(Key::Backtick)]),
    ], &[
        entry(Command::ResetLayout, Icon::PanelsTopLeft, "Reset layout", &[]),
    ]]),
    (Menu::Export, &[&[
        entry(Command::Export(Format::Tmx), Icon::Map, "Tiled map (.tmx)…", &[control(Key::E)]),
        entry(Command::Export(Format::Tmj), Icon::Braces, "Tiled JSON (.tmj)…", &[]),
        entry(Command::Export(Format::Ldtk), Icon::Boxes, "LDtk project (.ldtk)…", &[]),
        entry(Command::Export(Format::Godot), Icon::Gamepad2, "Godot scene (.tscn)…", &[]),
        entry(Command::Export(Format::Png), Icon::Image, "Picture (.png)…", &[]),
        entry(Command::Export(Format::Csv), Icon::Table, "Numbers (.csv)…", &[]),
        entry(Command::Export(Format::Text), Icon::FileText, "Text terrain (.txt)…", &[]),
    ], &[
        entry(Command::Switch(Switch::LinkFiles), Icon::Link, "Link to my images and tilesets", &[]),
    ], &[
        entry(Command::ExportAgain, Icon::RefreshCw, "Export again", &[control_shift(Key::E)]),
        entry(Command::Exports, Icon::List, "Remembered exports…", &[]),
    ]]),
];

/// Every row of the table, with the menu that it is in.
pub fn entries() -> impl Iterator<Item = (Menu, &'static Entry)> {
    TABLE
        .iter()
        .flat_map(|&(menu, sections)| sections.iter().copied().flatten().map(move |entry| (menu, entry)))
}

/// Stands in for a command whose row is missing from the table.
const UNLISTED: Entry = entry(Command::Cancel, Icon::X, "Unlisted command", &[]);

impl Command {
    pub fn entry(self) -> &'static Entry {
        entries().map(|(_, entry)| entry).find(|entry| entry.command == self).unwrap_or(&UNLISTED)
    }
}
