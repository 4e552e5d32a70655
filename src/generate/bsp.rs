//! Cuts the level in two, and each part again, until each part holds one room.

use super::graph::{tree_and_loops, triangulate};
use super::hallways::End;
use super::settings::{
    HALLWAY_WIDTH, HEIGHT, LOOPS, MONSTERS, PROPS, ROOM_MAX, ROOM_MIN, ROOMS, SHAPES, SPACING, TREASURE,
    WIDTH,
};
use super::site::{Layout, Room, Site};
use super::{Emphasis, Generator, Stage};
use crate::error::Result;
use crate::grid::{Cell, Rect, Size};
use crate::project::Link;

pub const GENERATOR: Generator = Generator {
    name: "bsp",
    version: 1,
    settings: &[
        ROOMS.with_default(12),
        LOOPS.with_default(15),
        SHAPES.with_default(20),
        MONSTERS,
        ROOM_MIN.with_default(5),
        ROOM_MAX.with_default(14),
        SPACING.with_default(3),
        HALLWAY_WIDTH,
        TREASURE,
        PROPS,
        WIDTH,
        HEIGHT,
    ],
    area_per_room: |settings, _| settings.mean_pitch().pow(2) * 11 / 10,
    slot_pitch: |_, _| None,
    run,
};

#[derive(Default)]
struct Partition {
    /// The side of the least part: a smallest room, and the rock to its right and below it.
    least: i32,
    parts: Vec<Rect>,
    rooms: Vec<Rect>,
    links: Vec<Link>,
}

fn run(site: &mut Site) -> Result<Layout> {
    let spacing = site.get(&SPACING);
    let mut partition = Partition { least: site.room_sides().0 + spacing, ..Partition::default() };
    let whole = Rect { max: site.canvas.inner.max + Cell::new(spacing, spacing), ..site.canvas.inner };
    let capacity = partition.capacity(whole.size());
    if capacity < site.count && site.kept.selection.is_none() {
        return Err(site.too_many_rooms());
    }
    partition.split(site, whole, site.count.min(capacity))?;
    let Partition { parts, rooms, mut links, .. } = partition;
    let spare: Vec<_> = triangulate(&rooms.iter().map(|room| room.centre()).collect::<Vec<_>>());
    let known: std::collections::BTreeSet<_> = links.iter().copied().collect();
    let all: Vec<_> =
        links.iter().copied().chain(spare.into_iter().filter(|link| !known.contains(link))).collect();
    let (loop_percent, needed) = (site.get(&LOOPS), links.len());
    links.extend(tree_and_loops(rooms.len(), &all, loop_percent, &mut site.dice).1);
    rooms.iter().for_each(|&room| site.carve_room(room));
    for (done, link) in links.iter().enumerate() {
        site.job.progress.report(30..60, done, links.len())?;
        let [a, b] = link.map(|room| End { bounds: rooms[room], doorways: &[] });
        site.link(a, b, done < needed);
    }
    site.stages = vec![
        Stage::new("Partition").rects(&parts, Emphasis::Plain),
        Stage::new("Rooms").rects(&parts, Emphasis::Faint).rects(&rooms, Emphasis::Strong),
        Stage::new("Links").rects(&rooms, Emphasis::Plain).links(&rooms, &links, Emphasis::Strong),
    ];
    Ok(Layout {
        rooms: rooms.into_iter().map(Room::plain).collect(),
        links,
        digs_slivers: true,
        ..Layout::default()
    })
}

impl Partition {
    fn capacity(&self, size: Size) -> usize {
        Size::new(size.width / self.least, size.height / self.least).area()
    }

    /// `count` is at most the part's capacity, and each half is left able to hold its share.
    fn split(&mut self, site: &mut Site, part: Rect, count: usize) -> Result<()> {
        site.job.progress.report(0..30, self.rooms.len(), site.count)?;
        if count == 1 {
            self.place_room(site, part);
            return Ok(());
        }
        let size = part.size();
        let across = size.height < 2 * self.least
            || size.width >= 2 * self.least && size.width * site.dice.between(80, 125) > size.height * 100;
        let length = if across { size.width } else { size.height };
        let halves = |cut: i32| {
            let step = if across { Cell::new(cut, 0) } else { Cell::new(0, cut) };
            let end = if across {
                Cell::new(part.min.x + cut, part.max.y)
            } else {
                Cell::new(part.max.x, part.min.y + cut)
            };
            [Rect { max: end, ..part }, Rect { min: part.min + step, ..part }]
        };
        let share = (count * site.dice.between(38, 62) as usize / 100).clamp(1, count - 1);
        let even = (i64::from(length) * share as i64 / count as i64) as i32;
        let mut cut = (even + site.dice.between(-2, 2)).clamp(self.least, length - self.least);
        if halves(cut).iter().map(|half| self.capacity(half.size())).sum::<usize>() < count {
            cut -= cut % self.least;
        }
        let [first, second] = halves(cut);
        let share = share
            .clamp(count.saturating_sub(self.capacity(second.size())).max(1), self.capacity(first.size()));
        let before = self.rooms.len();
        self.split(site, first, share)?;
        self.split(site, second, count - share)?;
        // The halves are linked between their rooms nearest to a point on the cut.
        let gate = site.dice.cell_in(second.intersection(first.grown(1)));
        let nearest = |rooms: std::ops::Range<usize>, to: Cell| {
            rooms
                .min_by_key(|&room| {
                    (self.rooms[room].centre().x - to.x).abs() + (self.rooms[room].centre().y - to.y).abs()
                })
                .unwrap_or(before)
        };
        let a = nearest(before..before + share, gate);
        self.links.push([a, nearest(before + share..before + count, self.rooms[a].centre())]);
        Ok(())
    }

    fn place_room(&mut self, site: &mut Site, part: Rect) {
        let ((min, max), spacing) = (site.room_sides(), site.get(&SPACING));
        let space = Size::new(part.size().width - spacing, part.size().height - spacing);
        let mut side = |space: i32| site.dice.between((space.min(max) * 3 / 4).max(min), space.min(max));
        let size = Size::new(side(space.width), side(space.height));
        let corner = site.dice.cell_in(Rect::at(
            part.min,
            Size::new(space.width - size.width + 1, space.height - size.height + 1),
        ));
        self.parts.push(part.moved(Cell::new(-spacing / 2, -spacing / 2)));
        self.rooms.push(Rect::at(corner, size));
    }
}
