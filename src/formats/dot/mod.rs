//! Room graphs in Graphviz's DOT language. A node is a room, and an edge a link.

mod attributes;
mod read;
mod spelling;
#[cfg(test)]
mod tests;
mod write;

pub use read::{ReadGraph, parse_graph, read_graph};
pub use write::write_graph;

pub const EXTENSIONS: [&str; 2] = ["dot", "gv"];
