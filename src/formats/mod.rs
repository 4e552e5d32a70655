//! Reading and writing files.
//!
//! Each format has a module, and what they have in common is in [`shared`]. A new format also gets a variant in
//! `format.rs`, and an arm in `save.rs` and, if it can be read, in `open.rs`.

mod collision;
mod companion;
mod csv;
mod demo_kinds;
pub mod dot;
pub mod exports;
mod file_view;
mod format;
mod generating;
mod godot;
pub mod in_place;
mod ldtk;
mod level_files;
pub mod merge;
mod merging_files;
mod missing;
mod mistakes;
pub mod native;
mod new_project;
mod open;
mod own_things;
mod picture;
mod play_setup;
mod project_files;
mod save;
mod shared;
pub mod text;
pub mod tiled;

pub use companion::without_diagonal_flip;
pub use demo_kinds::{demo_kinds_for, playable};
pub use file_view::FileView;
pub use format::Format;
pub use generating::{Added, Generation, Request, Staged, Target, add_level, generate_in, run_preset};
pub use ldtk::repaired_level_files;
pub use merging_files::{MERGED, merge_files, open_for_comparing};
pub use missing::{missing_files, project_problems};
pub use mistakes::{mistakes, mistakes_in_look, mistakes_in_rules, mistakes_with_sheets};
pub use new_project::{empty_project, new_project, project_from_preset, project_like};
pub use open::{OPENED, Opened, backdrop, open, open_read_only, open_with_report};
pub use own_things::{guess_content, outlasting_content};
pub use play_setup::{Ground, PlaySetup};
#[cfg(test)]
pub use project_files::save_project;
pub use project_files::{ProjectSave, save_project_over};
pub use save::{prepare, save};
pub use shared::{
    Bundle, Contents, Guard, Named, SourceFile, Sources, absolute, colour_text, encode_png, ensure_extension,
    file_name_from, folder_of, has_extension, imported_kind, is_same_file, line_end_of, members_of,
    parse_colour, read_text, related_path, resolved_path, tileset_for_image, time_of_change,
};
