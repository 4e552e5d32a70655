//! A generator's stages, as shapes for the editor to step through.

use crate::grid::{Cell, Rect};
use crate::project::Link;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emphasis {
    Faint,
    Plain,
    Strong,
}

#[derive(Clone, Debug, Default)]
pub struct Stage {
    pub name: &'static str,
    pub rects: Vec<(Rect, Emphasis)>,
    pub lines: Vec<([Cell; 2], Emphasis)>,
}

impl Stage {
    pub fn new(name: &'static str) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn with_rects(mut self, rects: &[Rect], emphasis: Emphasis) -> Self {
        self.rects.extend(rects.iter().map(|&rect| (rect, emphasis)));
        self
    }

    /// Adds a line between the centres of each link's two rooms.
    pub fn with_links(mut self, rooms: &[Rect], links: &[Link], emphasis: Emphasis) -> Self {
        for &[from, to] in links {
            self.lines.push(([rooms[from].centre(), rooms[to].centre()], emphasis));
        }
        self
    }
}
