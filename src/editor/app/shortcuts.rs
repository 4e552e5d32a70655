//! From key presses to commands.

use eframe::egui::{self, Event, Key, KeyboardShortcut, Modifiers};

use crate::editor::model::{Command, Context, SelectionCommand, entries, is_game_key};
use crate::editor::viewport::map_id;

/// What else may have a use for a key.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "any of these can hold along with any other")]
struct Rivals {
    text_field: bool,
    popup: bool,
    /// A widget other than the map has the focus.
    panel: bool,
    game: bool,
}

#[derive(Clone, Copy)]
struct KeyPress {
    key: Key,
    physical_key: Option<Key>,
    modifiers: Modifiers,
}

/// Takes this frame's shortcuts out of the input, and returns their commands in order. Whatever has the focus keeps the
/// keys that it uses itself.
pub fn take_commands(cx: &Context, context: &egui::Context) -> Vec<Command> {
    let rivals = Rivals {
        text_field: context.text_edit_focused(),
        popup: egui::Popup::is_any_open(context),
        panel: context.memory(egui::Memory::focused).is_some_and(|id| id != map_id()),
        game: cx.is_playing(),
    };
    let mut commands = Vec::new();
    context.input_mut(|input| {
        for event in std::mem::take(&mut input.events) {
            match command_of(&event, rivals) {
                Some(command) => commands.push(command),
                None => input.events.push(event),
            }
        }
    });
    commands
}

fn command_of(event: &Event, rivals: Rivals) -> Option<Command> {
    let KeyPress { key, physical_key, modifiers } = key_press_of(event)?;
    if rivals.game && !modifiers.command && is_game_key(physical_key.unwrap_or(key)) {
        return None;
    }
    // On AZERTY the digits' keys give signs.
    let digit = physical_key.filter(|place| (Key::Num0..=Key::Num9).contains(place));
    let (command, shortcut) = find_shortcut(key, modifiers).or_else(|| find_shortcut(digit?, modifiers))?;
    (!rivals.keep(command, shortcut)).then_some(command)
}

fn key_press_of(event: &Event) -> Option<KeyPress> {
    let control = |key| Some(KeyPress { key, physical_key: None, modifiers: Modifiers::COMMAND });
    match *event {
        Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
            Some(KeyPress { key, physical_key, modifiers })
        }
        // The window system sends these in place of their keys.
        Event::Cut => control(Key::X),
        Event::Copy => control(Key::C),
        Event::Paste(_) | Event::PasteImage(_) => control(Key::V),
        _ => None,
    }
}

/// An extra Shift is let pass, since some keyboards need it for the key, unless it makes another shortcut.
fn find_shortcut(key: Key, modifiers: Modifiers) -> Option<(Command, KeyboardShortcut)> {
    entries()
        .flat_map(|(_, entry)| entry.keys.iter().map(|&shortcut| (entry.command, shortcut)))
        .filter(|(_, shortcut)| {
            shortcut.logical_key == key && modifiers.matches_logically(shortcut.modifiers)
        })
        .max_by_key(|(_, shortcut)| shortcut.modifiers.shift)
}

impl Rivals {
    /// Whether a widget keeps the shortcut's keys for itself.
    fn keep(self, command: Command, shortcut: KeyboardShortcut) -> bool {
        match command {
            Command::Cancel => self.popup || self.text_field,
            Command::Selection(SelectionCommand::Nudge(_)) => self.popup || self.panel,
            Command::Undo | Command::Redo | Command::Selection(_) => self.text_field,
            _ => {
                let is_function_key = (Key::F1..=Key::F12).contains(&shortcut.logical_key);
                self.text_field && !shortcut.modifiers.command && !is_function_key
            }
        }
    }
}
