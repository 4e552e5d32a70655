//! From key presses to commands.

use eframe::egui::{self, Event, Key, KeyboardShortcut};

use super::commands::{Command, Entry, SelectionCommand, entries};

/// The commands whose shortcuts were pressed in this frame, in order. Whatever has the focus keeps the keys that
/// it uses itself.
pub fn pressed(context: &egui::Context, playing: bool) -> Vec<Command> {
    let (typing, popup) = (context.text_edit_focused(), egui::Popup::is_any_open(context));
    let in_panel = context.memory(egui::Memory::focused).is_some_and(|id| id != super::viewport::map_id());
    let offered = |entry: &Entry, keys: &KeyboardShortcut| {
        let is_taken = match entry.command {
            Command::Cancel => popup || typing,
            Command::Selection(SelectionCommand::Nudge(_)) => popup || in_panel,
            Command::Undo | Command::Redo | Command::Selection(_) => typing,
            _ => typing && !keys.modifiers.command && !(Key::F1..=Key::F12).contains(&keys.logical_key),
        };
        !is_taken
    };
    let command_of = |event: &Event| {
        let (key, place, modifiers) = match *event {
            Event::Key { key, physical_key, modifiers, .. }
                if playing
                    && !modifiers.command
                    && super::playing::is_game_key(physical_key.unwrap_or(key)) =>
            {
                return None;
            }
            Event::Key { key, physical_key, pressed: true, modifiers, .. } => (key, physical_key, modifiers),
            // The window system sends these in place of their keys.
            Event::Cut => (Key::X, None, egui::Modifiers::COMMAND),
            Event::Copy => (Key::C, None, egui::Modifiers::COMMAND),
            Event::Paste(_) | Event::PasteImage(_) => (Key::V, None, egui::Modifiers::COMMAND),
            _ => return None,
        };
        let matching = |key: Key| {
            let all = entries().flat_map(|(_, entry)| entry.keys.iter().map(move |keys| (entry, keys)));
            let found = all
                .filter(|(_, keys)| keys.logical_key == key && modifiers.matches_logically(keys.modifiers));
            // An extra Shift is let pass, since some keyboards need it for the key, unless it makes another shortcut.
            found.max_by_key(|(_, keys)| keys.modifiers.shift)
        };
        // On AZERTY the digits' keys give signs.
        let digit = place.filter(|place| (Key::Num0..=Key::Num9).contains(place));
        let (entry, keys) = matching(key).or_else(|| matching(digit?))?;
        offered(entry, keys).then_some(entry.command)
    };
    let mut commands = Vec::new();
    context.input_mut(|input| {
        input.events.retain(|event| command_of(event).inspect(|&command| commands.push(command)).is_none())
    });
    commands
}
