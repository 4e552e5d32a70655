//! Grows caves with a cellular automaton, round chambers and the tunnels between them.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::generate::canvas::ROCK;
use crate::generate::draft::Draft;
use crate::generate::generator::Generator;
use crate::generate::geometry::{centres, corners_within};
use crate::generate::layout::{Layout, Room};
use crate::generate::settings::{
    FLOORS, HALLWAY_WIDTH, HEIGHT, LOOPS, MONSTERS, OPENNESS, POCKETS, PROPS, ROOMS, SMOOTHING, TREASURE,
    WIDTH,
};
use crate::generate::sizing::Footprint;
use crate::generate::triangulation::{choose_links, triangulate};
use crate::grid::{Cell, Rect, Size};
use crate::project::{Link, ROOM};

pub const GENERATOR: Generator = Generator {
    name: "caves",
    version: 1,
    settings: &[
        ROOMS,
        LOOPS,
        OPENNESS,
        SMOOTHING,
        MONSTERS.with_default(20),
        POCKETS,
        HALLWAY_WIDTH,
        TREASURE,
        PROPS.with_default(1),
        WIDTH,
        HEIGHT,
        FLOORS,
    ],
    footprint: Some(|_, _| Footprint { area: AREA_PER_CHAMBER, plot_pitch: None }),
    carve,
};

const AREA_PER_CHAMBER: i64 = 310;
const CHAMBER_SIDE: i32 = 7;
/// The rock between two chambers, unless the level is too crowded for any.
const CHAMBER_GAP: i32 = 5;
/// A cell becomes hollow if at least this many of the nine cells centred on it are.
const MAJORITY: u8 = 5;

fn carve(draft: &mut Draft) -> Result<Layout> {
    let chambers = place_chambers(draft, CHAMBER_GAP)
        .or_else(|| place_chambers(draft, 0))
        .ok_or_else(|| draft.too_many_rooms())?;
    let centres = centres(&chambers);
    let chosen = choose_links(centres.len(), &triangulate(&centres), draft.setting(&LOOPS), &mut draft.dice);
    let links = [chosen.tree, chosen.loops].concat();

    let mut automaton = Automaton::random(draft);
    // The skeleton is ground whatever the automaton makes of it.
    let mut skeleton: Vec<_> = chambers.iter().flat_map(|chamber| chamber.grown(-1).cells()).collect();
    skeleton.extend(&centres);
    skeleton.extend(tunnels(draft, &centres, &links));
    // It is hollowed only before the first round, so that the later rounds smooth its edges.
    for &cell in &skeleton {
        automaton.set_hollow(cell, true);
    }
    let rounds = draft.setting(&SMOOTHING) as usize;
    for round in 0..rounds {
        draft.job.progress.report(0..60, round, rounds)?;
        automaton.smooth();
    }
    for cell in draft.canvas.inner.cells() {
        if automaton.is_hollow(cell) {
            draft.canvas.set(cell, ROOM);
        }
    }
    for cell in skeleton {
        draft.canvas.set(cell, ROOM);
    }
    fill_pockets(draft, &centres);
    Ok(Layout { rooms: chambers.into_iter().map(Room::plain).collect(), links, ..Layout::default() })
}

/// Returns `None` if the chambers do not all fit. A selection takes as many as do.
fn place_chambers(draft: &mut Draft, gap: i32) -> Option<Vec<Rect>> {
    let inner = draft.canvas.inner;
    let size = Size::new(CHAMBER_SIDE.min(inner.size().width), CHAMBER_SIDE.min(inner.size().height));
    let mut packing = draft.packing(gap);
    let mut chambers = Vec::new();
    for _ in 0..draft.room_count {
        let corner = draft.dice.cell_in(corners_within(inner, size));
        match packing.push_in_anywhere(Rect::at(corner, size)) {
            Some(chamber) => chambers.push(chamber),
            None if draft.is_selection() => break,
            None => return None,
        }
    }
    Some(chambers)
}

/// The cells of a tunnel for each link. A tunnel has one bend, at a random place.
fn tunnels(draft: &mut Draft, centres: &[Cell], links: &[Link]) -> Vec<Cell> {
    let width = draft.setting(&HALLWAY_WIDTH);
    let mut cells = Vec::new();
    for link in links {
        let [from, to] = link.map(|chamber| centres[chamber]);
        let bend = draft.dice.cell_in(Rect::spanning(from, to));
        for cell in from.line_to(bend).chain(bend.line_to(to)) {
            cells.extend(draft.canvas.pen(cell, width).cells());
        }
    }
    cells
}

/// Fills each small piece of ground that holds no chamber.
fn fill_pockets(draft: &mut Draft, centres: &[Cell]) {
    let least_cells = draft.setting(&POCKETS) as usize;
    let pieces = draft.canvas.pieces();
    let with_chambers: BTreeSet<_> =
        centres.iter().map(|&centre| pieces.labels[draft.canvas.index(centre)]).collect();
    for (label, piece) in (0..).zip(pieces.cells) {
        if piece.len() < least_cells && !with_chambers.contains(&label) {
            for cell in piece {
                draft.canvas.set(cell, ROCK);
            }
        }
    }
}

struct Automaton {
    /// This has a border of rock round the ground, so that every cell of ground has eight neighbours.
    area: Rect,
    /// 1 for each hollow cell and 0 for rock, in reading order. Numbers are quicker to add up than flags.
    hollow: Vec<u8>,
}

impl Automaton {
    fn random(draft: &mut Draft) -> Self {
        let openness = draft.setting(&OPENNESS);
        let area = draft.canvas.inner.grown(1);
        let mut automaton = Self { area, hollow: vec![0; area.size().area()] };
        for cell in draft.canvas.inner.cells() {
            automaton.set_hollow(cell, draft.dice.percent(openness));
        }
        automaton
    }

    fn width(&self) -> usize {
        self.area.size().width as usize
    }

    fn index(&self, cell: Cell) -> usize {
        let within = cell - self.area.min;
        within.y as usize * self.width() + within.x as usize
    }

    fn is_hollow(&self, cell: Cell) -> bool {
        self.hollow[self.index(cell)] == 1
    }

    fn set_hollow(&mut self, cell: Cell, is_hollow: bool) {
        let index = self.index(cell);
        self.hollow[index] = is_hollow.into();
    }

    /// Runs one round.
    fn smooth(&mut self) {
        let width = self.width();
        let mut smoothed = vec![0; self.hollow.len()];
        let rows: Vec<_> = self.hollow.chunks(width).collect();
        for (three_rows, new_row) in rows.windows(3).zip(smoothed.chunks_mut(width).skip(1)) {
            let column_sums: Vec<_> =
                (0..width).map(|x| three_rows[0][x] + three_rows[1][x] + three_rows[2][x]).collect();
            for (new_cell, sums) in new_row[1..].iter_mut().zip(column_sums.windows(3)) {
                *new_cell = u8::from(sums[0] + sums[1] + sums[2] >= MAJORITY);
            }
        }
        self.hollow = smoothed;
    }
}
