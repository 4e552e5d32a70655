//! LDtk projects. Warren reads those of version 0.9.3 and later, saves them in place, and exports version 1.5.3.

mod conventions;
mod export;
mod identifier;
mod iid;
mod import;
mod layout;
mod merge;
mod metadata;
mod origin;
mod pixel_data;
mod save;
mod schema;
#[cfg(test)]
mod tests;
mod version;
mod view;

pub use export::write;
pub use merge::{merge, open_level_file, repaired_level_files};
pub use metadata::{backdrop, world_grid};
pub use save::{Source, import};
pub use view::View;
