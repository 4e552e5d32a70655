//! Painting terrain with a Wang set. No terrain is stored: it is read back from the tiles that are on the layer.

mod brush;
mod patterns;
mod rules;
mod solver;
#[cfg(test)]
mod tests;

pub use brush::{WangBrush, WangInk, WangTip};
pub use rules::{colour_names, rules_for_colours, rules_from_wang_set, rules_on_layer};
