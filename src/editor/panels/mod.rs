//! Everything round the map: the bars, the docked panels, and the small bars that float over the map.
//!
//! A panel reads the context and emits actions. It changes nothing but its own state.

mod changes;
mod console;
mod generator;
mod hints;
mod history;
mod layers;
mod layout;
mod level_list;
mod levels;
mod menus;
mod objects;
mod paint;
mod palette;
mod play;
mod problems;
mod properties;
mod room_graph;
mod rules;
mod search;
mod selection_bar;
mod slots;
mod status;
mod terrain_names;
mod toolbar;
mod why;
mod window;

#[cfg(test)]
pub use self::hints::HINT_COUNT;
pub use self::hints::hints;
pub use self::play::transport;
pub use self::room_graph::graph_canvas_id;
pub use self::selection_bar::selection_bar;
pub use self::window::Panels;
