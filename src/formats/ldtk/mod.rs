//! LDtk projects. Warren reads those of version 0.9.3 and later, and writes version 1.5.3.

mod conventions;
mod export;
mod import;
mod metadata;
mod schema;
#[cfg(test)]
mod tests;
mod view;

pub use export::write;
pub use import::import;
pub use metadata::backdrop;
pub use view::View;
