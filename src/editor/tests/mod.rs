//! Tests of the real editor with no display, driven by clicks and keys through [`driver::Window`].

mod changed_files;
mod clipboard;
mod commands;
mod definitions;
mod driver;
mod exports;
mod generator;
mod imports;
mod layers;
mod layout;
mod levels;
mod monkey;
mod navigation;
mod new_rules;
mod notices;
mod painting;
mod playing;
mod properties;
mod recovery;
mod rendering;
mod rule_editing;
mod rule_inspection;
mod saving;
mod sound;
mod templates;
mod tilesets;
