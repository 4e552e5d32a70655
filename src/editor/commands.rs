//! The one table of commands. Menus, buttons, tooltips and shortcuts all come from it.

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers};
use lucide_icons::Icon;

use super::insight::Overlay;
use super::state::Tool;
use crate::formats::Format;
use crate::tileset::Flips;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    New,
    Open,
    Save,
    SaveAs,
    Export(Format),
    LoadTileset,
    LoadRules,
    SaveRules,
    Quit,
    Undo,
    Redo,
    Generate,
    LoadPreset,
    SavePreset,
    BrowseSeeds,
    Stages,
    Pin,
    Unpin,
    RegenerateSelection,
    MakeTemplate,
    Overlay(Overlay),
    Play,
    Cancel,
    Tool(Tool),
    Flip(Flips),
    Fit,
    ZoomIn,
    ZoomOut,
    Grid,
    Terrain,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Menu {
    File,
    Export,
    Edit,
    Level,
    Tools,
    View,
}

pub struct Entry {
    pub command: Command,
    pub menu: Menu,
    pub icon: Icon,
    pub label: &'static str,
    /// The first is the one shown.
    pub keys: &'static [KeyboardShortcut],
}

const fn entry(
    command: Command,
    menu: Menu,
    icon: Icon,
    label: &'static str,
    keys: &'static [KeyboardShortcut],
) -> Entry {
    Entry { command, menu, icon, label, keys }
}

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn control(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn shifted(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

#[rustfmt::skip]
pub const TABLE: &[Entry] = &[
    entry(Command::New, Menu::File, Icon::FilePlus, "New", &[control(Key::N)]),
    entry(Command::Open, Menu::File, Icon::FolderOpen, "Open…", &[control(Key::O)]),
    entry(Command::Save, Menu::File, Icon::Save, "Save", &[control(Key::S)]),
    entry(Command::SaveAs, Menu::File, Icon::SaveAll, "Save as…", &[shifted(Key::S)]),
    entry(Command::LoadTileset, Menu::File, Icon::ImagePlus, "Load tileset…", &[]),
    entry(Command::LoadRules, Menu::File, Icon::FileInput, "Load rules…", &[]),
    entry(Command::SaveRules, Menu::File, Icon::FileOutput, "Save rules…", &[]),
    entry(Command::Quit, Menu::File, Icon::LogOut, "Quit", &[control(Key::Q)]),
    entry(Command::Export(Format::Tmx), Menu::Export, Icon::Map, "Tiled map (.tmx)…", &[control(Key::E)]),
    entry(Command::Export(Format::Tmj), Menu::Export, Icon::Braces, "Tiled JSON (.tmj)…", &[]),
    entry(Command::Export(Format::Png), Menu::Export, Icon::Image, "Picture (.png)…", &[]),
    entry(Command::Export(Format::Csv), Menu::Export, Icon::Table, "Numbers (.csv)…", &[]),
    entry(Command::Export(Format::Text), Menu::Export, Icon::FileText, "Text terrain (.txt)…", &[]),
    entry(Command::Undo, Menu::Edit, Icon::Undo2, "Undo", &[control(Key::Z)]),
    entry(Command::Redo, Menu::Edit, Icon::Redo2, "Redo", &[shifted(Key::Z), control(Key::Y)]),
    entry(Command::Generate, Menu::Level, Icon::Dices, "Generate", &[control(Key::G)]),
    entry(Command::Play, Menu::Level, Icon::Play, "Play", &[plain(Key::F5)]),
    entry(Command::BrowseSeeds, Menu::Level, Icon::Images, "Browse seeds", &[control(Key::B)]),
    entry(Command::Stages, Menu::Level, Icon::Footprints, "Step through stages", &[]),
    entry(Command::Pin, Menu::Level, Icon::Pin, "Pin", &[plain(Key::P)]),
    entry(Command::Unpin, Menu::Level, Icon::PinOff, "Unpin", &[plain(Key::U)]),
    entry(Command::RegenerateSelection, Menu::Level, Icon::RefreshCw, "Regenerate selection", &[shifted(Key::G)]),
    entry(Command::MakeTemplate, Menu::Level, Icon::Stamp, "Make template…", &[]),
    entry(Command::LoadPreset, Menu::Level, Icon::FileInput, "Load preset…", &[]),
    entry(Command::SavePreset, Menu::Level, Icon::FileOutput, "Save preset…", &[]),
    entry(Command::Cancel, Menu::Edit, Icon::X, "Stop or deselect", &[plain(Key::Escape)]),
    entry(Command::Tool(Tool::Pan), Menu::Tools, Icon::Hand, "Pan", &[plain(Key::H)]),
    entry(Command::Tool(Tool::Brush), Menu::Tools, Icon::Paintbrush, "Brush", &[plain(Key::B)]),
    entry(Command::Tool(Tool::Eraser), Menu::Tools, Icon::Eraser, "Eraser", &[plain(Key::E)]),
    entry(Command::Tool(Tool::Select), Menu::Tools, Icon::SquareDashed, "Select", &[plain(Key::R)]),
    entry(Command::Tool(Tool::Inspect), Menu::Tools, Icon::ScanSearch, "Why this tile?", &[plain(Key::I)]),
    entry(Command::Flip(Flips::HORIZONTAL), Menu::Tools, Icon::FlipHorizontal2, "Mirror tile", &[plain(Key::X)]),
    entry(Command::Flip(Flips::VERTICAL), Menu::Tools, Icon::FlipVertical2, "Flip tile", &[plain(Key::Y)]),
    entry(Command::Flip(Flips::CLOCKWISE), Menu::Tools, Icon::RotateCw, "Turn tile", &[plain(Key::Z)]),
    entry(Command::Fit, Menu::View, Icon::Maximize, "Fit to view", &[plain(Key::F)]),
    entry(Command::ZoomIn, Menu::View, Icon::ZoomIn, "Zoom in", &[plain(Key::Plus), plain(Key::Equals)]),
    entry(Command::ZoomOut, Menu::View, Icon::ZoomOut, "Zoom out", &[plain(Key::Minus)]),
    entry(Command::Grid, Menu::View, Icon::Grid3x3, "Grid", &[plain(Key::G)]),
    entry(Command::Terrain, Menu::View, Icon::Mountain, "Terrain colours", &[plain(Key::T)]),
    entry(Command::Overlay(Overlay::Graph), Menu::View, Icon::Waypoints, "Room graph", &[plain(Key::Num1)]),
    entry(Command::Overlay(Overlay::Path), Menu::View, Icon::Route, "Critical path", &[plain(Key::Num2)]),
    entry(Command::Overlay(Overlay::Distance), Menu::View, Icon::Thermometer, "Distance from the start", &[plain(Key::Num3)]),
    entry(Command::Overlay(Overlay::Zones), Menu::View, Icon::KeyRound, "Zones and their keys", &[plain(Key::Num4)]),
];

impl Command {
    pub fn entry(self) -> &'static Entry {
        TABLE.iter().find(|entry| entry.command == self).unwrap_or(&TABLE[0])
    }

    pub fn works_in_play(self) -> bool {
        matches!(self, Self::Play | Self::Cancel | Self::Save | Self::Quit)
    }
}

impl Entry {
    pub fn shortcut(&self, context: &egui::Context) -> String {
        self.keys.first().map(|keys| context.format_shortcut(keys)).unwrap_or_default()
    }

    pub fn tooltip(&self, context: &egui::Context) -> String {
        if self.keys.is_empty() {
            self.label.into()
        } else {
            format!("{} ({})", self.label, self.shortcut(context))
        }
    }
}

/// The commands whose shortcuts were pressed in this frame, in order. A text field keeps the keys that it uses itself.
pub fn pressed(context: &egui::Context, playing: bool) -> Vec<Command> {
    let typing = context.text_edit_focused();
    let popup = context.any_popup_open();
    let offered = |entry: &Entry, keys: &KeyboardShortcut| {
        let for_text = keys.modifiers.is_none() && keys.logical_key != Key::F5
            || matches!(entry.command, Command::Undo | Command::Redo);
        !(typing && for_text || popup && entry.command == Command::Cancel)
            && (!playing || entry.command.works_in_play())
    };
    let all = TABLE.iter().flat_map(|entry| entry.keys.iter().map(move |keys| (entry, keys)));
    let mut shortcuts: Vec<_> = all.filter(|(entry, keys)| offered(entry, keys)).collect();
    // An extra Shift is let pass, since some keyboards need it for the key; so Ctrl+Shift+Z is asked before Ctrl+Z.
    shortcuts.sort_by_key(|(_, keys)| !keys.modifiers.shift);
    let command_of = |event: &egui::Event| {
        let &egui::Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
        let is_it =
            |keys: &KeyboardShortcut| keys.logical_key == key && modifiers.matches_logically(keys.modifiers);
        shortcuts.iter().find(|(_, keys)| is_it(keys)).map(|(entry, _)| entry.command)
    };
    let mut commands = Vec::new();
    context.input_mut(|input| {
        input.events.retain(|event| command_of(event).inspect(|&command| commands.push(command)).is_none())
    });
    commands
}
