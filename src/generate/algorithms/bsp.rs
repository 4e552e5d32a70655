//! Binary space partition: cuts the level in two, and each part again, until each part holds one room.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::error::Result;
use crate::generate::dice::Dice;
use crate::generate::draft::{Draft, RoomSides};
use crate::generate::generator::Generator;
use crate::generate::geometry::{centres, corners_within, manhattan_distance};
use crate::generate::hallways::{End, Need};
use crate::generate::layout::{Layout, Room};
use crate::generate::settings::{
    FLOORS, HALLWAY_WIDTH, HEIGHT, LOOPS, MONSTERS, PROPS, ROOM_MAX, ROOM_MIN, ROOMS, SHAPES, SPACING,
    TREASURE, WIDTH,
};
use crate::generate::sizing::Footprint;
use crate::generate::stage::{Emphasis, Stage};
use crate::generate::triangulation::{choose_links, triangulate};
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
        FLOORS,
    ],
    footprint: Some(|settings, _| Footprint {
        area: settings.mean_pitch().pow(2) * 11 / 10,
        plot_pitch: None,
    }),
    carve,
};

fn carve(draft: &mut Draft) -> Result<Layout> {
    let Partition { parts, rooms, mut links, .. } = Partition::of(draft)?;
    let required_count = links.len();
    links.extend(choose_loops(draft, &rooms, &links));
    for &room in &rooms {
        draft.carve_room(room);
    }
    for (index, link) in links.iter().enumerate() {
        draft.job.progress.report(30..60, index, links.len())?;
        let [from, to] = link.map(|room| End { bounds: rooms[room], doorways: &[] });
        let need = if index < required_count { Need::Required } else { Need::Optional };
        draft.dig_hallway(from, to, need);
    }
    draft.stages = vec![
        Stage::new("Partition").with_rects(&parts, Emphasis::Plain),
        Stage::new("Rooms").with_rects(&parts, Emphasis::Faint).with_rects(&rooms, Emphasis::Strong),
        Stage::new("Links").with_rects(&rooms, Emphasis::Plain).with_links(&rooms, &links, Emphasis::Strong),
    ];
    let rooms = rooms.into_iter().map(Room::plain).collect();
    Ok(Layout { rooms, links, digs_slivers: true, ..Layout::default() })
}

/// Chooses more links for rooms that `tree` already joins.
fn choose_loops(draft: &mut Draft, rooms: &[Rect], tree: &[Link]) -> Vec<Link> {
    let in_tree: BTreeSet<_> = tree.iter().collect();
    let mut links = tree.to_vec();
    links.extend(triangulate(&centres(rooms)).into_iter().filter(|link| !in_tree.contains(link)));
    choose_links(rooms.len(), &links, draft.setting(&LOOPS), &mut draft.dice).loops
}

/// The direction of the line that cuts a part in two.
#[derive(Clone, Copy)]
enum Cut {
    Vertical,
    Horizontal,
}

impl Cut {
    /// The length of the side that this cut divides.
    fn side_of(self, part: Rect) -> i32 {
        match self {
            Self::Vertical => part.size().width,
            Self::Horizontal => part.size().height,
        }
    }

    fn halves(self, part: Rect, first_length: i32) -> [Rect; 2] {
        let mut first = part;
        let mut second = part;
        match self {
            Self::Vertical => {
                first.max.x = part.min.x + first_length;
                second.min.x = first.max.x;
            }
            Self::Horizontal => {
                first.max.y = part.min.y + first_length;
                second.min.y = first.max.y;
            }
        }
        [first, second]
    }
}

#[derive(Default)]
struct Partition {
    /// The side of the smallest part: the smallest room, with the rock to its right and below it.
    least_side: i32,
    parts: Vec<Rect>,
    rooms: Vec<Rect>,
    /// There is one link across each cut.
    links: Vec<Link>,
}

impl Partition {
    fn of(draft: &mut Draft) -> Result<Self> {
        let spacing = draft.setting(&SPACING);
        let inner = draft.canvas.inner;
        let whole = Rect { min: inner.min, max: inner.max + Cell::new(spacing, spacing) };
        let mut partition = Self { least_side: draft.room_sides().min + spacing, ..Self::default() };
        let capacity = partition.capacity(whole);
        if capacity < draft.room_count && !draft.is_selection() {
            return Err(draft.too_many_rooms());
        }
        partition.split(draft, whole, draft.room_count.min(capacity))?;
        Ok(partition)
    }

    /// The most rooms that a part can hold.
    fn capacity(&self, part: Rect) -> usize {
        Size::new(part.size().width / self.least_side, part.size().height / self.least_side).area()
    }

    /// Puts `count` rooms into a part, which must have the capacity for them. Each half is left able to hold its
    /// share.
    fn split(&mut self, draft: &mut Draft, part: Rect, count: usize) -> Result<()> {
        draft.job.progress.report(0..30, self.rooms.len(), draft.room_count)?;
        if count == 1 {
            self.place_room(draft, part);
            return Ok(());
        }
        let cut = self.choose_cut(part, &mut draft.dice);
        let side = cut.side_of(part);
        let wanted_share = (count * draft.dice.between(38, 62) as usize / 100).clamp(1, count - 1);
        let fair_length = (i64::from(side) * wanted_share as i64 / count as i64) as i32;
        let mut length =
            (fair_length + draft.dice.between(-2, 2)).clamp(self.least_side, side - self.least_side);
        let capacity_left: usize = cut.halves(part, length).map(|half| self.capacity(half)).iter().sum();
        if capacity_left < count {
            // A cut at a whole number of the smallest parts loses no capacity.
            length -= length % self.least_side;
        }
        let [first, second] = cut.halves(part, length);
        let least_share = count.saturating_sub(self.capacity(second)).max(1);
        let share = wanted_share.clamp(least_share, self.capacity(first));

        let start = self.rooms.len();
        self.split(draft, first, share)?;
        self.split(draft, second, count - share)?;
        // The link between the halves joins rooms near a random point on the cut.
        let on_cut = draft.dice.cell_in(second.intersection(first.grown(1)));
        let from = self.nearest_room(start..start + share, on_cut);
        let to = self.nearest_room(start + share..start + count, self.rooms[from].centre());
        self.links.push([from, to]);
        Ok(())
    }

    /// The cut mostly divides the longer side, and never one that is too short for two parts.
    fn choose_cut(&self, part: Rect, dice: &mut Dice) -> Cut {
        let Size { width, height } = part.size();
        if height < 2 * self.least_side {
            return Cut::Vertical;
        }
        if width < 2 * self.least_side {
            return Cut::Horizontal;
        }
        if width * dice.between(80, 125) > height * 100 { Cut::Vertical } else { Cut::Horizontal }
    }

    fn nearest_room(&self, among: Range<usize>, to: Cell) -> usize {
        let first = among.start;
        among.min_by_key(|&room| manhattan_distance(self.rooms[room].centre(), to)).unwrap_or(first)
    }

    fn place_room(&mut self, draft: &mut Draft, part: Rect) {
        let sides = draft.room_sides();
        let spacing = draft.setting(&SPACING);
        let space = Rect { min: part.min, max: part.max - Cell::new(spacing, spacing) };
        let width = random_side(space.size().width, sides, &mut draft.dice);
        let height = random_side(space.size().height, sides, &mut draft.dice);
        let size = Size::new(width, height);
        let corner = draft.dice.cell_in(corners_within(space, size));
        // The stages show a part with its rock spread evenly round it.
        self.parts.push(part.moved(Cell::new(-spacing / 2, -spacing / 2)));
        self.rooms.push(Rect::at(corner, size));
    }
}

/// A room's side is at least three quarters of the longest that it could be.
fn random_side(space: i32, sides: RoomSides, dice: &mut Dice) -> i32 {
    let longest = space.min(sides.max);
    dice.between((longest * 3 / 4).max(sides.min), longest)
}
