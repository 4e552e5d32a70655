//! Caves by a cellular automaton, grown round chambers and the tunnels between them.

use super::Generator;
use super::graph::{tree_and_loops, triangulate};
use super::scatter::Packing;
use super::settings::{
    HALLWAY_WIDTH, HEIGHT, LOOPS, MONSTERS, OPENNESS, POCKETS, PROPS, ROOMS, SMOOTHING, TREASURE, WIDTH,
};
use super::site::{Layout, Room, Site};
use crate::error::Result;
use crate::grid::{Cell, Rect, Size};
use crate::project::ROOM;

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
    ],
    area_per_room: |_, _| 310,
    slot_pitch: |_, _| None,
    run,
};

const CHAMBER: i32 = 7;

fn run(site: &mut Site) -> Result<Layout> {
    let inner = site.canvas.inner;
    let chambers =
        [5, 0].into_iter().find_map(|gap| chambers(site, gap)).ok_or_else(|| site.too_many_rooms())?;
    let centres: Vec<_> = chambers.iter().map(|chamber| chamber.centre()).collect();
    let loop_percent = site.get(&LOOPS);
    let links =
        <[_; 2]>::from(tree_and_loops(centres.len(), &triangulate(&centres), loop_percent, &mut site.dice))
            .concat();

    // One cell of rock all round, so that every cell has eight neighbours.
    let area = inner.grown(1);
    let width = area.size().width as usize;
    let index = |cell: Cell| (cell.y - area.min.y) as usize * width + (cell.x - area.min.x) as usize;
    let mut hollow = vec![0_u8; area.size().area()];
    let openness = site.get(&OPENNESS);
    inner.cells().for_each(|cell| hollow[index(cell)] = site.dice.percent(openness).into());
    let mut seeded: Vec<_> = chambers
        .iter()
        .flat_map(|chamber| chamber.grown(-1).cells())
        .chain(centres.iter().copied())
        .collect();
    for &[a, b] in &links {
        let bend = site.dice.cell_in(Rect::spanning(centres[a], centres[b]));
        let tunnel = centres[a].line_to(bend).chain(bend.line_to(centres[b]));
        seeded.extend(tunnel.flat_map(|cell| site.canvas.pen(cell, site.get(&HALLWAY_WIDTH)).cells()));
    }
    let rounds = site.get(&SMOOTHING) as usize;
    for round in 0..rounds {
        site.job.progress.report(0..60, round, rounds)?;
        // In the first round only, so that the rest have their own edges to smooth.
        seeded.iter().filter(|_| round == 0).for_each(|&cell| hollow[index(cell)] = 1);
        hollow = smoothed(&hollow, width);
    }
    let open = inner.cells().filter(|&cell| hollow[index(cell)] == 1);
    open.chain(seeded).for_each(|cell| site.canvas.set(cell, ROOM));

    let (labels, pieces) = site.canvas.pieces();
    let with_chambers: std::collections::BTreeSet<_> =
        centres.iter().map(|&centre| labels[site.canvas.index(centre)]).collect();
    let least = site.get(&POCKETS) as usize;
    let small =
        pieces.iter().zip(0..).filter(|(piece, label)| piece.len() < least && !with_chambers.contains(label));
    small.flat_map(|(piece, _)| piece).for_each(|&cell| site.canvas.set(cell, 0));
    Ok(Layout { rooms: chambers.into_iter().map(Room::plain).collect(), links, ..Layout::default() })
}

fn chambers(site: &mut Site, gap: i32) -> Option<Vec<Rect>> {
    let inner = site.canvas.inner;
    let size = Size::new(CHAMBER.min(inner.size().width), CHAMBER.min(inner.size().height));
    let corners = Rect { max: inner.max - Cell::new(size.width - 1, size.height - 1), ..inner };
    let mut packing = Packing::new(inner, gap);
    site.kept.obstacles.iter().for_each(|&pin| packing.insert(pin));
    let reach = inner.size().width + inner.size().height;
    let placed: Vec<_> = (0..site.count)
        .map_while(|_| packing.push_in(Rect::at(site.dice.cell_in(corners), size), reach))
        .collect();
    (placed.len() == site.count || site.kept.selection.is_some()).then_some(placed)
}

/// A cell is hollow if most of the nine round it are.
fn smoothed(hollow: &[u8], width: usize) -> Vec<u8> {
    let mut next = vec![0; hollow.len()];
    let rows: Vec<_> = hollow.chunks(width).collect();
    for (rows, next) in rows.windows(3).zip(next.chunks_mut(width).skip(1)) {
        let columns: Vec<_> = (0..width).map(|x| rows[0][x] + rows[1][x] + rows[2][x]).collect();
        next[1..]
            .iter_mut()
            .zip(columns.windows(3))
            .for_each(|(next, three)| *next = u8::from(three[0] + three[1] + three[2] >= 5));
    }
    next
}
