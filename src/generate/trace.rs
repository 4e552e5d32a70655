//! A generator's stages, as shapes for the stepper to show.

use crate::grid::{Cell, Rect};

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

    pub fn rects(mut self, rects: &[Rect], emphasis: Emphasis) -> Self {
        self.rects.extend(rects.iter().map(|&rect| (rect, emphasis)));
        self
    }

    pub fn links(mut self, rooms: &[Rect], links: &[[usize; 2]], emphasis: Emphasis) -> Self {
        self.lines.extend(links.iter().map(|link| (link.map(|room| rooms[room].centre()), emphasis)));
        self
    }
}
