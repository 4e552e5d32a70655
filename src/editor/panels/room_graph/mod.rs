//! The Graph editor: a node for each room, and the settings of the selected room or link.

mod canvas;
mod changes;
mod details;
mod panel;

pub use self::canvas::graph_canvas_id;
pub use self::panel::RoomGraphPanel;
