//! The window. Each folder imports only those above it in this list; `viewport`, `panels` and `dialogs` do not import
//! each other.
//!
//! | Folder | Holds |
//! |---|---|
//! | `ui` | Widgets, the theme, the dock and toasts, which know nothing of Warren |
//! | `model` | What is selected and shown, the `Action` enum, and the read-only `Context` |
//! | `services` | Work on other threads: files, tiling, images, generating, analysis, exports and sound |
//! | `tools` | State machines from the pointer to edits |
//! | `render` | The camera and the GPU |
//! | `controls` | Widgets that know Warren, which panels and dialogs share |
//! | `viewport`, `panels`, `dialogs` | Read the context and emit actions |
//! | `app` | Owns the open project and dispatches actions |

mod app;
mod controls;
mod dialogs;
mod model;
mod panels;
mod render;
mod services;
#[cfg(test)]
mod tests;
mod tools;
mod ui;
mod viewport;

pub use self::app::{run, windowless_editor};
