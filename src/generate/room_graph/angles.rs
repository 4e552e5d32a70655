//! Chooses the direction in which each link leaves its rooms, so that links bend as little as they can.
//!
//! This is Tamassia's flow of right angles: each room has four to share out among the faces round it, each face needs
//! as many as will close it, and one that passes from face to face is a bend in the link between them.

use super::darts::{Dart, Rotation, head, twin};
use super::faces::Faces;
use super::flow::{Network, UNLIMITED};
use crate::generate::dice::Dice;
use crate::project::Link;

/// A room with more links than this needs several on one side.
pub const SIDES: usize = 4;
const BEND_COST: i32 = 100;
/// Each right angle of a corner costs up to this much more than the last, by chance. So seeds differ.
const ANGLE_COST_SPREAD: i32 = 12;

/// An index into `Cell::STEPS`.
pub type Heading = usize;

/// The heading after so many quarter turns to the right.
pub fn turned(heading: Heading, quarters: i32) -> Heading {
    (heading as i32 + quarters).rem_euclid(4) as Heading
}

/// Each list has an entry for each dart.
pub struct Angles {
    /// The right angles from the dart to the next one clockwise at its room. With none, both leave by one side.
    pub corners: Vec<i32>,
    /// The dart's bends to the right, or if negative, to the left.
    pub bends: Vec<i32>,
    pub headings: Vec<Heading>,
}

impl Angles {
    /// The graph must be joined, and have a link.
    pub fn of(links: &[Link], rotation: &Rotation, dice: &mut Dice) -> Self {
        let dart_count = 2 * links.len();
        let faces = Faces::of(rotation.iter(), dart_count);
        let face_node = |dart: Dart| rotation.len() + faces.right_of[dart];
        let mut network = Network::new(rotation.len() + faces.lengths.len());
        let outer_face = faces.pick_outer(dice);
        for (face, &length) in faces.lengths.iter().enumerate() {
            let turns = if face == outer_face { -4 } else { 4 };
            network.supply(rotation.len() + face, turns - 2 * length as i32);
        }
        let mut corners = vec![0; dart_count];
        let mut corner_pipes = Vec::new();
        for (room, darts) in rotation.iter().enumerate() {
            let least = i32::from(darts.len() <= SIDES);
            let spare = 4 - least * darts.len() as i32;
            network.supply(room, spare);
            for &dart in darts {
                corners[dart] = least;
                network.supply(face_node(dart), least);
                let mut cost = 0;
                for _ in 0..spare {
                    cost += dice.between(0, ANGLE_COST_SPREAD) + (1 - least) * BEND_COST / 2;
                    corner_pipes.push((dart, network.add_pipe(room, face_node(dart), 1, cost)));
                }
            }
        }
        let mut bend_pipes = Vec::new();
        for dart in 0..dart_count {
            bend_pipes.push(network.add_pipe(face_node(dart), face_node(twin(dart)), UNLIMITED, BEND_COST));
        }
        network.solve();

        for (dart, pipe) in corner_pipes {
            corners[dart] += network.flow_in(pipe);
        }
        let bends_of = |dart| network.flow_in(bend_pipes[dart]) - network.flow_in(bend_pipes[twin(dart)]);
        let bends = (0..dart_count).map(bends_of).collect();
        let mut angles = Self { corners, bends, headings: vec![0; dart_count] };
        angles.spread_headings(links, rotation, dice.below(SIDES));
        angles
    }

    /// Works out every heading from that of the first room's first dart.
    fn spread_headings(&mut self, links: &[Link], rotation: &Rotation, first_heading: Heading) {
        let mut is_done = vec![false; rotation.len()];
        let mut pending = vec![(0, rotation[0][0], first_heading)];
        while let Some((room, known, mut heading)) = pending.pop() {
            if std::mem::replace(&mut is_done[room], true) {
                continue;
            }
            let from_known = rotation[room].iter().cycle().skip_while(|&&dart| dart != known);
            for &dart in from_known.take(rotation[room].len()) {
                self.headings[dart] = heading;
                pending.push((head(links, dart), twin(dart), turned(heading, self.bends[dart] + 2)));
                heading = turned(heading, self.corners[dart]);
            }
        }
    }
}
