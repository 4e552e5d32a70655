//! Warren's own files: projects, rule sets, generator presets and runs.
//!
//! Each `...File` type is the JSON shape of one part of the model, and its doc comments become the descriptions in
//! `docs/schemas`. Files refer to terrains, slots and kinds by name, so that people can read and write them.

mod content;
mod convert;
mod entity;
mod field;
mod image;
mod kind;
mod lattice;
mod layer;
mod layer_spec;
mod level;
mod level_file;
mod level_files;
mod look;
mod lookup;
mod merging;
mod migrate;
pub(super) mod parts;
mod preset;
mod project;
mod reader;
mod recipe;
mod room_graph;
mod rule;
pub mod rule_json;
mod rule_list;
mod rule_names;
mod rule_set;
mod run;
mod sample;
mod shape;
mod stable_id;
mod stamp;
mod template;
mod terrain_rows;
#[cfg(test)]
mod tests;
mod tile;
mod tile_rows;
mod tileset;
mod wang;
mod word;

pub use kind::{builtin_kinds, kinds_named_in, stairs_kind};
pub use level::level_settings;
pub use level_file::folder_of_levels;
pub use level_files::LevelFiles;
pub use look::{default_look, is_rule_set, load_look, load_look_with_slips, look_for_grid, write_look};
pub use merging::{merge, open_level_file};
pub use preset::{Preset, catalogue_of, default_preset, is_preset, load_preset, write_preset};
pub use project::{
    ReadProject, parse_project, project_json, read_project, read_project_lazily, write_project,
    write_project_with,
};
pub use run::{RUN_EXTENSION, read_run, write_run};
pub use template::builtin_templates;
