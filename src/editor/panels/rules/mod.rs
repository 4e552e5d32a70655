//! The Rules panel: the look, its lists and groups, and the rules of one list in order.

mod bind_popup;
mod gates;
mod groups;
mod lists;
mod look;
mod options;
mod outputs;
mod panel;
mod pattern;
mod pattern_picture;
mod pen;
mod rule_details;
mod values;

pub use self::panel::RulesPanel;
pub use self::pattern_picture::paint_small_pattern;
