//! The faces of a planar graph, and a choice among its drawings that gives each branch the most space.

use petgraph::unionfind::UnionFind;

use super::darts::{Dart, Rotation, head, link_of, tail, twin};
use crate::generate::dice::Dice;
use crate::project::Link;

/// The areas that the links enclose, and the one round them all.
pub struct Faces {
    /// The face on the right of each dart.
    pub right_of: Vec<usize>,
    /// How many darts run round each face.
    pub lengths: Vec<usize>,
}

impl Faces {
    /// Each of `fans` is the darts of one room, clockwise.
    pub fn of<'a>(fans: impl Iterator<Item = &'a Vec<Dart>>, dart_count: usize) -> Self {
        let mut next_in_face = vec![0; dart_count];
        for fan in fans {
            for (index, &dart) in fan.iter().enumerate() {
                next_in_face[twin(fan[(index + 1) % fan.len()])] = dart;
            }
        }
        let mut right_of = vec![usize::MAX; dart_count];
        let mut lengths = Vec::new();
        for first in 0..dart_count {
            let mut length = 0;
            let mut dart = first;
            while right_of[dart] == usize::MAX {
                right_of[dart] = lengths.len();
                length += 1;
                dart = next_in_face[dart];
            }
            if length > 0 {
                lengths.push(length);
            }
        }
        Self { right_of, lengths }
    }

    /// The lengths, each scaled by chance. The longest face is mostly the best choice, but not always.
    fn lengths_by_chance(&self, dice: &mut Dice) -> Vec<i32> {
        self.lengths.iter().map(|&length| length as i32 * dice.between(50, 100)).collect()
    }

    /// A long face, to be the outside.
    pub fn pick_outer(&self, dice: &mut Dice) -> usize {
        let lengths = self.lengths_by_chance(dice);
        (0..lengths.len()).max_by_key(|&face| lengths[face]).unwrap_or(0)
    }
}

/// Moves whatever hangs on a single room into a long face at that room. A small face has no space for it.
pub fn with_branches_in_long_faces(links: &[Link], rotation: &Rotation, dice: &mut Dice) -> Rotation {
    let blocks = blocks_of(links, rotation);
    let fans: Vec<_> = rotation.iter().map(|darts| fans_by_block(darts, &blocks)).collect();
    let faces = Faces::of(fans.iter().flatten(), 2 * links.len());
    let space = faces.lengths_by_chance(dice);
    let mut opened = Vec::new();
    for room_fans in fans {
        let mut darts = Vec::new();
        for mut fan in room_fans {
            let widest = (0..fan.len()).max_by_key(|&index| space[faces.right_of[fan[index]]]);
            fan.rotate_left(widest.map_or(0, |index| index + 1));
            darts.extend(fan);
        }
        opened.push(darts);
    }
    opened
}

fn fans_by_block(darts: &[Dart], blocks: &[usize]) -> Vec<Vec<Dart>> {
    let block_of = |dart: Dart| blocks[link_of(dart)];
    let mut sorted = darts.to_vec();
    sorted.sort_by_key(|&dart| block_of(dart));
    sorted.chunk_by(|&first, &second| block_of(first) == block_of(second)).map(<[Dart]>::to_vec).collect()
}

/// A number for each link of a joined graph. Two links have the same number if one loop leads through both.
pub fn blocks_of(links: &[Link], darts: &[Vec<Dart>]) -> Vec<usize> {
    let mut depth = vec![usize::MAX; darts.len()];
    let mut entered_by = vec![usize::MAX; darts.len()];
    let mut order = vec![0];
    depth[0] = 0;
    let mut visited = 0;
    while let Some(&room) = order.get(visited) {
        visited += 1;
        for &dart in &darts[room] {
            let next = head(links, dart);
            if depth[next] == usize::MAX {
                depth[next] = depth[room] + 1;
                entered_by[next] = dart;
                order.push(next);
            }
        }
    }
    let mut blocks = UnionFind::new(links.len());
    for (link, &[mut deeper, mut other]) in links.iter().enumerate() {
        // The link and the tree's paths from its two rooms to where they meet are one loop.
        while deeper != other {
            if depth[deeper] < depth[other] {
                std::mem::swap(&mut deeper, &mut other);
            }
            blocks.union(link, link_of(entered_by[deeper]));
            deeper = tail(links, entered_by[deeper]);
        }
    }
    blocks.into_labeling()
}
