//! The edits that move several layers at once, to a place in the list or one step along it.

use super::edit::LevelEdit;
use super::layer::Layer;
use super::level::Level;
use crate::error::Result;
use crate::id::LayerId;

/// A place in a level's list of layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerPlace {
    Above(LayerId),
    Below(LayerId),
    /// In a group, over its other members.
    TopOf(LayerId),
    BottomOf(LayerId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

impl Level {
    /// Brings layers together at a place. They are given from the bottom to the top, and keep that order.
    pub fn moves_to(&self, layers: &[LayerId], mut place: LayerPlace) -> Result<Vec<LevelEdit>> {
        let mut level = self.clone();
        let mut edits = Vec::new();
        for &id in layers {
            edits.push(level.move_to(id, place)?);
            place = LayerPlace::Above(id);
        }
        Ok(edits)
    }

    /// Moves each layer past its neighbour, or into or out of a group. They are given from the bottom to the top. If
    /// one is at the end of the list already, none moves.
    pub fn steps(&self, layers: &[LayerId], direction: Direction) -> Result<Vec<LevelEdit>> {
        let mut leading_first = layers.to_vec();
        if direction == Direction::Up {
            leading_first.reverse();
        }
        let mut level = self.clone();
        let mut edits = Vec::new();
        let mut last_moved = None;
        for id in leading_first {
            let neighbour = self.sibling(self.layer_index(id)?, direction).map(|sibling| sibling.id);
            let leader = last_moved.filter(|_| last_moved == neighbour);
            // A layer that lay next to the last one stays next to it, wherever that went.
            let place = match (leader, direction) {
                (Some(leader), Direction::Up) => Some(LayerPlace::Below(leader)),
                (Some(leader), Direction::Down) => Some(LayerPlace::Above(leader)),
                (None, _) => level.next_place(level.layer_index(id)?, direction),
            };
            let Some(place) = place else { return Ok(Vec::new()) };
            edits.push(level.move_to(id, place)?);
            last_moved = Some(id);
        }
        Ok(edits)
    }

    /// The next layer in the same group as the one at `index`.
    pub fn sibling(&self, index: usize, direction: Direction) -> Option<&Layer> {
        let is_sibling = |layer: &&Layer| layer.parent == self.layers[index].parent;
        match direction {
            Direction::Up => self.layers[index + 1..].iter().find(is_sibling),
            Direction::Down => self.layers[..index].iter().rfind(is_sibling),
        }
    }

    fn next_place(&self, index: usize, direction: Direction) -> Option<LayerPlace> {
        let sibling = self.sibling(index, direction);
        let passed = sibling.map(|sibling| sibling.id).or(self.layers[index].parent)?;
        Some(match (direction, sibling.is_some_and(Layer::is_group)) {
            (Direction::Up, true) => LayerPlace::BottomOf(passed),
            (Direction::Up, false) => LayerPlace::Above(passed),
            (Direction::Down, true) => LayerPlace::TopOf(passed),
            (Direction::Down, false) => LayerPlace::Below(passed),
        })
    }

    /// Moves a layer, and returns the edit that does the same.
    fn move_to(&mut self, id: LayerId, place: LayerPlace) -> Result<LevelEdit> {
        let others = || self.layers.iter().filter(|layer| layer.id != id);
        let index_of = |target: LayerId| others().take_while(|layer| layer.id != target).count();
        let parent_of = |target: LayerId| self.layer(target).and_then(|layer| layer.parent);
        let (position, parent) = match place {
            LayerPlace::Above(target) => (index_of(target) + 1, parent_of(target)),
            LayerPlace::Below(target) => (index_of(target), parent_of(target)),
            LayerPlace::TopOf(group) => (index_of(group), Some(group)),
            LayerPlace::BottomOf(group) => (0, Some(group)),
        };
        self.move_layer(id, position, parent)?;
        Ok(LevelEdit::MoveLayer { id, position, parent })
    }
}
