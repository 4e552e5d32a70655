//! Draws a planar graph on a lattice of plots, with short links.

use super::angles::Angles;
use super::annealing::{Annealer, Doors};
use super::blueprint::{Blueprint, Gauge};
use super::darts::Rotation;
use super::faces::{Faces, with_branches_in_long_faces};
use super::planarity::embed;
use super::skeleton::first_sketch;
use super::sketch::Sketch;
use super::squeeze::{Leeway, squeeze};
use crate::error::{Result, error};
use crate::generate::dice::Dice;
use crate::generate::progress::Progress;
use crate::grid::{Cell, Rect, Size};
use crate::project::Link;

/// A round anneals the sketches that are left, and keeps the best for the next.
struct Round {
    first_temperature: i64,
    last_temperature: i64,
    /// The sketches share this work.
    work_per_room: usize,
    kept: usize,
}

const ROUNDS: [Round; 4] = [
    Round { first_temperature: 40, last_temperature: 20, work_per_room: 1200, kept: 4 },
    Round { first_temperature: 90, last_temperature: 25, work_per_room: 1000, kept: 2 },
    Round { first_temperature: 110, last_temperature: 20, work_per_room: 900, kept: 1 },
    Round { first_temperature: 90, last_temperature: 2, work_per_room: 1200, kept: 1 },
];
const TEMPERATURE_STEPS: usize = 8;
/// Annealing cannot undo a poor choice of faces, so there are several first sketches. They have this many rooms in all.
const ROOMS_SKETCHED: usize = 1200;
const MOST_SKETCHES: usize = 20;
const MOST_DRAWINGS: usize = 10;
/// Annealing alone makes a sketch of this many rooms compact.
const MOST_ROOMS_UNSQUEEZED: usize = 80;

/// The graph must be joined and planar. `doors` has an entry for each room.
pub fn sketch(links: &[Link], doors: &[Doors], dice: &mut Dice, progress: &Progress) -> Result<Sketch> {
    if links.is_empty() {
        return Ok(Sketch { rooms: vec![Rect::of(Cell::ZERO)], routes: Vec::new() });
    }
    let room_count = doors.len();
    let mut rivals = Vec::new();
    let sketch_count = (ROOMS_SKETCHED / room_count).clamp(1, MOST_SKETCHES);
    for done in 0..sketch_count {
        progress.report(10..15, done, sketch_count)?;
        let rotation = open_rotation(room_count, links, dice)?;
        rivals.push(first_sketch(&rotation, &Angles::of(links, &rotation, dice)));
    }
    for (done, round) in ROUNDS.iter().enumerate() {
        let work = round.work_per_room * room_count / rivals.len() / TEMPERATURE_STEPS;
        let mut annealed = Vec::new();
        for sketch in rivals {
            let sketch = if room_count > MOST_ROOMS_UNSQUEEZED { squeezed(sketch, links) } else { sketch };
            let mut annealer = Annealer::new(sketch, links, doors);
            for step in 0..TEMPERATURE_STEPS {
                progress.report(15..50, done, ROUNDS.len())?;
                let cooling = (round.first_temperature - round.last_temperature) * step as i64
                    / (TEMPERATURE_STEPS as i64 - 1);
                annealer.run(round.first_temperature - cooling, work as u64, dice);
            }
            annealed.push((annealer.cost(), annealer.into_sketch()));
        }
        annealed.sort_by_key(|&(cost, _)| cost);
        annealed.truncate(round.kept);
        rivals = annealed.into_iter().map(|(_, sketch)| sketch).collect();
    }
    Ok(rivals.swap_remove(0))
}

/// Annealing moves only a few rooms at a time. This closes the wide gaps between whole parts of a sketch.
fn squeezed(sketch: Sketch, links: &[Link]) -> Sketch {
    let one_plot = Leeway { smallest: Size::square(1), largest: Size::square(1), has_fixed_doors: false };
    let leeways = vec![one_plot; sketch.rooms.len()];
    let mut blueprint = Blueprint::from(sketch);
    squeeze(&mut blueprint, links, &leeways, Gauge { hallway_width: 1, spacing: 0 }, 1);
    blueprint.into()
}

/// Of a few drawings, the one with the longest face. That can be the outside, and the rest are small loops.
fn open_rotation(room_count: usize, links: &[Link], dice: &mut Dice) -> Result<Rotation> {
    let longest_face =
        |rotation: &Rotation| Faces::of(rotation.iter(), 2 * links.len()).lengths.into_iter().max();
    let mut best = random_rotation(room_count, links, dice)?;
    for _ in 0..dice.below(MOST_DRAWINGS) {
        let drawing = random_rotation(room_count, links, dice)?;
        best = std::cmp::max_by_key(best, drawing, longest_face);
    }
    Ok(best)
}

/// The order of the links decides which drawing the planarity test finds.
fn random_rotation(room_count: usize, links: &[Link], dice: &mut Dice) -> Result<Rotation> {
    let mut order: Vec<_> = (0..links.len()).collect();
    dice.shuffle(&mut order);
    let shuffled: Vec<_> = order.iter().map(|&link| links[link]).collect();
    let mut rotation = embed(room_count, &shuffled).ok_or_else(|| error!("the room graph is not planar"))?;
    for dart in rotation.iter_mut().flatten() {
        *dart = 2 * order[*dart / 2] + *dart % 2;
    }
    Ok(with_branches_in_long_faces(links, &rotation, dice))
}
