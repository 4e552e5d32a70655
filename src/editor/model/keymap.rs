//! Which keys give which command: those of the command table, unless the designer has chosen others.

use std::collections::BTreeMap;

use eframe::egui::{self, Event, Key, KeyboardShortcut, Modifiers};
use serde::{Deserialize, Serialize};

use super::command::Command;
use super::command_table::{Entry, entries};

/// The keys that the designer chose, such as `Ctrl+Shift+K`, under the labels of their commands. A label or a key that
/// this version does not know is passed over.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keymap(BTreeMap<String, Vec<String>>);

impl Keymap {
    /// A key that was chosen for one command is no longer the usual key of another.
    pub fn keys(&self, entry: &Entry) -> Vec<KeyboardShortcut> {
        if let Some(chosen) = self.0.get(entry.label) {
            return chosen.iter().filter_map(|text| parse(text)).collect();
        }
        entry.keys.iter().copied().filter(|&shortcut| !self.is_chosen(shortcut)).collect()
    }

    fn is_chosen(&self, shortcut: KeyboardShortcut) -> bool {
        self.0.iter().any(|(label, keys)| {
            keys.iter().any(|text| parse(text) == Some(shortcut))
                && entries().any(|(_, entry)| entry.label == label)
        })
    }

    /// The other commands that would lose a shortcut if `entry` got these.
    pub fn rivals(&self, entry: &Entry, keys: &[KeyboardShortcut]) -> Vec<&'static Entry> {
        let others = entries().map(|(_, other)| other).filter(|other| other.command != entry.command);
        others.filter(|other| self.keys(other).iter().any(|shortcut| keys.contains(shortcut))).collect()
    }

    /// Gives a command these shortcuts and no others, and takes them from any command that has them.
    pub fn bind(&mut self, entry: &Entry, keys: &[KeyboardShortcut]) {
        for rival in self.rivals(entry, keys) {
            let mut remaining = self.keys(rival);
            remaining.retain(|shortcut| !keys.contains(shortcut));
            self.store(rival, &remaining);
        }
        self.store(entry, keys);
    }

    fn store(&mut self, entry: &Entry, keys: &[KeyboardShortcut]) {
        if keys == entry.keys {
            self.0.remove(entry.label);
        } else {
            self.0.insert(entry.label.into(), keys.iter().copied().map(stored_text).collect());
        }
    }

    /// An extra Shift or Alt is let pass, since some keyboards need it for the key, unless it makes another shortcut.
    pub fn find(&self, key: Key, modifiers: Modifiers) -> Option<(Command, KeyboardShortcut)> {
        let mut matches = Vec::new();
        for (_, entry) in entries() {
            for shortcut in self.keys(entry) {
                if shortcut.logical_key == key && modifiers.matches_logically(shortcut.modifiers) {
                    matches.push((entry.command, shortcut));
                }
            }
        }
        matches.into_iter().max_by_key(|(_, shortcut)| (shortcut.modifiers.alt, shortcut.modifiers.shift))
    }

    /// A command's first shortcut as text, or nothing.
    pub fn text(&self, context: &egui::Context, command: Command) -> String {
        let keys = self.keys(command.entry());
        keys.first().map(|&shortcut| shortcut_text(context, shortcut)).unwrap_or_default()
    }

    /// A command's label, with its first shortcut.
    pub fn tooltip(&self, context: &egui::Context, command: Command) -> String {
        let label = command.entry().label;
        let keys = self.text(context, command);
        if keys.is_empty() { label.into() } else { format!("{label} ({keys})") }
    }
}

/// A shortcut as this system writes it. A key such as Plus is written as its sign.
pub fn shortcut_text(context: &egui::Context, shortcut: KeyboardShortcut) -> String {
    let text = context.format_shortcut(&shortcut);
    let key = shortcut.logical_key;
    if key.symbol_or_name().is_ascii() { text.replace(key.name(), key.symbol_or_name()) } else { text }
}

/// What the window itself does with a shortcut, if that keeps it from any command.
pub fn fixed_use(shortcut: KeyboardShortcut) -> Option<&'static str> {
    match shortcut.logical_key {
        Key::Escape => Some("stops what is going on"),
        Key::Space => Some("pans the view"),
        Key::Tab => Some("goes to the next control"),
        Key::Enter => Some("confirms"),
        Key::Plus | Key::Equals | Key::Minus | Key::Num0 if shortcut.modifiers.command => {
            Some("scales the window")
        }
        _ => None,
    }
}

fn stored_text(shortcut: KeyboardShortcut) -> String {
    let Modifiers { command, alt, shift, .. } = shortcut.modifiers;
    let mut text = String::new();
    for (is_held, prefix) in [(command, "Ctrl+"), (alt, "Alt+"), (shift, "Shift+")] {
        if is_held {
            text.push_str(prefix);
        }
    }
    text + shortcut.logical_key.name()
}

fn parse(text: &str) -> Option<KeyboardShortcut> {
    let mut words = text.rsplit('+');
    let key = Key::from_name(words.next()?)?;
    let mut modifiers = Modifiers::NONE;
    for word in words {
        match word {
            "Ctrl" => modifiers.command = true,
            "Alt" => modifiers.alt = true,
            "Shift" => modifiers.shift = true,
            _ => return None,
        }
    }
    Some(KeyboardShortcut::new(modifiers, key))
}

#[derive(Clone, Copy)]
pub struct KeyPress {
    pub key: Key,
    pub physical_key: Option<Key>,
    pub modifiers: Modifiers,
}

impl KeyPress {
    pub fn of(event: &Event) -> Option<Self> {
        let control = |key| Some(Self { key, physical_key: None, modifiers: Modifiers::COMMAND });
        match *event {
            Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
                Some(Self { key, physical_key, modifiers })
            }
            // The window system sends these in place of their keys.
            Event::Cut => control(Key::X),
            Event::Copy => control(Key::C),
            Event::Paste(_) | Event::PasteImage(_) => control(Key::V),
            _ => None,
        }
    }

    /// The shortcut that these keys make, unless only a modifier was pressed.
    pub fn shortcut(self) -> Option<KeyboardShortcut> {
        let Modifiers { command, alt, shift, .. } = self.modifiers;
        let modifiers = Modifiers { alt, shift, command, ..Modifiers::NONE };
        let is_modifier =
            ["Shift", "Control", "Alt", "Super"].iter().any(|name| self.key.name().starts_with(name));
        (!is_modifier).then_some(KeyboardShortcut::new(modifiers, self.key))
    }
}
