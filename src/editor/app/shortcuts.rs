//! From key presses to commands.

use eframe::egui::{self, Event, Key, KeyboardShortcut};

use crate::editor::model::{Command, Context, KeyPress, Keymap, SelectionCommand, is_game_key};
use crate::editor::panels::graph_canvas_id;
use crate::editor::viewport::map_id;

/// A text field has its own use for these, with or without Ctrl, whatever command they were given to.
const EDITING_KEYS: [Key; 12] = [
    Key::A,
    Key::C,
    Key::V,
    Key::X,
    Key::Y,
    Key::Z,
    Key::ArrowLeft,
    Key::ArrowRight,
    Key::Home,
    Key::End,
    Key::Backspace,
    Key::Delete,
];

/// What else may have a use for a key.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "any of these can hold along with any other")]
struct Rivals {
    text_field: bool,
    popup: bool,
    /// A widget other than the map has the focus.
    panel: bool,
    /// The room graph has the focus, and its own selection to delete.
    graph: bool,
    game: bool,
}

/// Takes this frame's shortcuts out of the input, and returns their commands in order. Whatever has the focus keeps the
/// keys that it uses itself.
pub fn take_commands(cx: &Context, context: &egui::Context) -> Vec<Command> {
    let rivals = Rivals {
        text_field: context.text_edit_focused(),
        popup: egui::Popup::is_any_open(context),
        panel: context.memory(egui::Memory::focused).is_some_and(|id| id != map_id()),
        graph: context.memory(|memory| memory.has_focus(graph_canvas_id())),
        game: cx.is_playing(),
    };
    let mut commands = Vec::new();
    context.input_mut(|input| {
        for event in std::mem::take(&mut input.events) {
            match command_of(&event, &cx.preferences.keymap, rivals) {
                Some(command) => commands.push(command),
                None => input.events.push(event),
            }
        }
    });
    commands
}

fn command_of(event: &Event, keymap: &Keymap, rivals: Rivals) -> Option<Command> {
    let KeyPress { key, physical_key, modifiers } = KeyPress::of(event)?;
    if rivals.game && !modifiers.command && is_game_key(physical_key.unwrap_or(key)) {
        return None;
    }
    // On AZERTY the digits' keys give signs.
    let digit = physical_key.filter(|place| (Key::Num0..=Key::Num9).contains(place));
    let (command, shortcut) = keymap.find(key, modifiers).or_else(|| keymap.find(digit?, modifiers))?;
    (!rivals.keep(command, shortcut)).then_some(command)
}

impl Rivals {
    /// Whether a widget keeps the shortcut's keys for itself.
    fn keep(self, command: Command, shortcut: KeyboardShortcut) -> bool {
        match command {
            Command::Cancel => self.popup || self.text_field,
            Command::Selection(SelectionCommand::Nudge(_)) => self.popup || self.panel,
            Command::Selection(SelectionCommand::Delete) => self.text_field || self.graph,
            Command::Undo | Command::Redo | Command::Selection(_) => self.text_field,
            _ => {
                let is_function_key = (Key::F1..=Key::F12).contains(&shortcut.logical_key);
                let is_typed = !shortcut.modifiers.command && !is_function_key;
                self.text_field && (is_typed || EDITING_KEYS.contains(&shortcut.logical_key))
            }
        }
    }
}
