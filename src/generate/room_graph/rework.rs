//! Changes the layout that a level has, round the rooms that are pinned, painted on or outside the selection.
//!
//! It takes a few rooms out and builds them anew beside their neighbours. If they do not fit, it puts them back. So the
//! level matches its graph at every step.

use std::rc::Rc;

use super::arrangement::{Arrangement, Making, PlacedRoom, mouth_at, square_at_doorway, square_at_wall};
use super::blueprint::Gauge;
use super::board::steps_between;
use super::carving::is_at_door;
use super::darts::{Dart, darts_by_room, head, link_of};
use super::forms::{Form, templates_for};
use super::old_layout::OldLayout;
use super::routing::{End, Port, Site};
use crate::error::{Result, ensure};
use crate::generate::canvas::MARGIN;
use crate::generate::draft::Draft;
use crate::generate::geometry::scaled;
use crate::generate::settings::{HEIGHT, ROOM_MAX, WIDTH};
use crate::generate::templates::Doorway;
use crate::grid::{Cell, Grid, MAX_SIDE, Rect, Size};
use crate::project::{Link, RoomGraph};

/// The spots that are drawn for a room, and how many of the best are tried with hallways.
const SPOTS_DRAWN: usize = 60;
const SPOTS_TRIED: usize = 4;
/// To make way for something new, up to this many of the rooms round it are built anew, each number a few times.
const MOST_CLEARED: usize = 12;
const TRIES: usize = 6;
/// A room that has no space beside its neighbours may lie this many cells farther off, at the end of a longer hallway.
const FARTHEST_STRAY: i32 = 24;
/// A reroll builds this many linked rooms anew together.
const REROLLED_TOGETHER: usize = 4;
/// The level may grow to the right and downwards by this many rooms.
const GROWTH: i32 = 3;

/// Cloning is cheap, and is how a change is taken back.
#[derive(Clone)]
struct State {
    rooms: Vec<Option<Rc<PlacedRoom>>>,
    hallways: Vec<Option<Rc<Vec<Cell>>>>,
}

pub struct Rework<'a, 'b> {
    draft: &'a mut Draft<'b>,
    graph: &'a RoomGraph,
    links: &'a [Link],
    darts: Vec<Vec<Dart>>,
    site: Site,
    state: State,
    /// The rooms and the hallways that cannot change.
    holds_room: Vec<bool>,
    holds_hallway: Vec<bool>,
    /// How far from the usual places the rooms that are being built may lie.
    stray: i32,
}

impl<'a, 'b> Rework<'a, 'b> {
    pub fn new(
        draft: &'a mut Draft<'b>,
        graph: &'a RoomGraph,
        links: &'a [Link],
        mut old: OldLayout,
        gauge: Gauge,
    ) -> Result<Self> {
        let mut rework = Self {
            site: site_of(draft, gauge),
            draft,
            graph,
            links,
            darts: darts_by_room(graph.rooms.len(), links),
            state: State { rooms: vec![None; graph.rooms.len()], hallways: vec![None; links.len()] },
            holds_room: vec![false; graph.rooms.len()],
            holds_hallway: vec![false; links.len()],
            stray: 0,
        };
        for (room, &bounds) in old.rooms.iter().enumerate() {
            let Some(bounds) = bounds else { continue };
            rework.holds_room[room] = bounds.cells().any(|cell| rework.site.locked.get(cell));
            rework.set_room(room, Some(Rc::new(PlacedRoom { bounds, making: Making::AsBefore })));
        }
        for (link, &[from, to]) in links.iter().enumerate() {
            let Some(cells) = old.hallways.remove(&[from.min(to), from.max(to)]) else { continue };
            if cells.iter().any(|&cell| rework.site.locked.get(cell)) {
                rework.holds_hallway[link] = true;
                rework.holds_room[from] = true;
                rework.holds_room[to] = true;
            }
            rework.set_hallway(link, Some(Rc::new(cells)));
        }
        for room in 0..graph.rooms.len() {
            rework.refit(room)?;
        }
        Ok(rework)
    }

    /// Gives a room a template that fits its place, and takes it out if it is no longer what the graph asks for.
    fn refit(&mut self, room: usize) -> Result<()> {
        let Some(bounds) = self.bounds_of(room).filter(|_| !self.holds_room[room]) else { return Ok(()) };
        let wanted = &self.graph.rooms[room];
        let templates = templates_for(self.draft, wanted)?;
        let hallways: Vec<_> =
            self.darts[room].iter().filter_map(|&dart| self.state.hallways[link_of(dart)].clone()).collect();
        let fitting = templates.into_iter().find(|template| {
            let meets_a_door = |cells: &Rc<Vec<Cell>>| {
                mouth_at(cells, bounds).any(|mouth| is_at_door(template, bounds, mouth))
            };
            template.size == bounds.size() && hallways.iter().all(meets_a_door)
        });
        if fitting.is_some() {
            self.set_room(room, Some(Rc::new(PlacedRoom { bounds, making: Making::of(fitting) })));
        } else if wanted.template.is_some() || wanted.size.is_some_and(|size| size != bounds.size()) {
            self.take_out(room);
        }
        Ok(())
    }

    fn bounds_of(&self, room: usize) -> Option<Rect> {
        self.state.rooms[room].as_ref().map(|placed| placed.bounds)
    }

    fn set_room(&mut self, room: usize, placed: Option<Rc<PlacedRoom>>) {
        let old = std::mem::replace(&mut self.state.rooms[room], placed.clone());
        for (change, placed) in [(-1, old), (1, placed)] {
            self.count_taken(placed.iter().flat_map(|placed| placed.bounds.cells()), change);
        }
    }

    fn set_hallway(&mut self, link: usize, cells: Option<Rc<Vec<Cell>>>) {
        let old = std::mem::replace(&mut self.state.hallways[link], cells.clone());
        for (change, cells) in [(-1, old), (1, cells)] {
            self.count_taken(cells.iter().flat_map(|cells| cells.iter().copied()), change);
        }
    }

    fn count_taken(&mut self, cells: impl Iterator<Item = Cell>, change: i8) {
        for cell in cells {
            self.site.taken.set(cell, self.site.taken.get(cell).saturating_add_signed(change));
        }
    }

    /// Takes out a room and its hallways, as far as they are not held.
    fn take_out(&mut self, room: usize) {
        for link in self.darts[room].clone().into_iter().map(link_of) {
            if !self.holds_hallway[link] && !self.holds_room[room] {
                self.set_hallway(link, None);
            }
        }
        if !self.holds_room[room] {
            self.set_room(room, None);
        }
    }

    fn restore(&mut self, state: State, taken: Grid<u8>) {
        self.state = state;
        self.site.taken = taken;
    }

    /// Adds the rooms and hallways that the level lacks.
    pub fn complete(&mut self) -> Result<()> {
        while let Some(room) = self.build_all()? {
            let is_mended = self.make_way_for(room, 0)? || self.make_way_for(room, FARTHEST_STRAY)?;
            ensure!(
                is_mended,
                "room \"{}\" or one of its links finds no space among what is pinned or painted; unpin a room near it",
                self.graph.rooms[room].name
            );
        }
        Ok(())
    }

    /// Builds more and more of the rooms round `room` anew. Returns whether fewer rooms and hallways are then missing.
    fn make_way_for(&mut self, room: usize, stray: i32) -> Result<bool> {
        let lacking = self.count_lacking();
        let mut is_mended = false;
        self.stray = stray;
        for count in (1..=MOST_CLEARED).flat_map(|count| [count; TRIES]) {
            is_mended = self.try_anew(room, count, |rework| rework.count_lacking() < lacking)?;
            if is_mended {
                break;
            }
        }
        self.stray = 0;
        Ok(is_mended)
    }

    /// Builds every room anew that can be, unless that makes the hallways much longer.
    pub fn reroll(&mut self) -> Result<()> {
        let mut rooms: Vec<_> = (0..self.graph.rooms.len()).filter(|&room| !self.holds_room[room]).collect();
        self.draft.dice.shuffle(&mut rooms);
        let Gauge { hallway_width, spacing } = self.site.gauge;
        let usual = self.links.len() * (hallway_width * 2 * spacing) as usize;
        let most_cells = (self.count_hallway_cells() * 9 / 8).max(usual);
        let is_sound =
            |rework: &Self| rework.count_lacking() == 0 && rework.count_hallway_cells() <= most_cells;
        for (done, &room) in rooms.iter().enumerate() {
            self.draft.job.progress.report(10..60, done, rooms.len())?;
            if !self.try_anew(room, REROLLED_TOGETHER, is_sound)? {
                self.try_anew(room, 1, is_sound)?;
            }
        }
        Ok(())
    }

    fn count_lacking(&self) -> usize {
        self.state.rooms.iter().filter(|room| room.is_none()).count()
            + self.state.hallways.iter().filter(|cells| cells.is_none()).count()
    }

    fn count_hallway_cells(&self) -> usize {
        self.state.hallways.iter().flatten().map(|cells| cells.len()).sum()
    }

    /// Takes out `count` rooms from `first` on and builds them again. Returns whether the result `is_better`, and so stays.
    fn try_anew(&mut self, first: usize, count: usize, is_better: impl Fn(&Self) -> bool) -> Result<bool> {
        self.draft.job.progress.ensure_not_cancelled()?;
        let (state, taken) = (self.state.clone(), self.site.taken.clone());
        let mut cleared = vec![first];
        let mut done = 0;
        while let Some(&room) = cleared.get(done) {
            done += 1;
            let mut neighbours: Vec<_> =
                self.darts[room].iter().map(|&dart| head(self.links, dart)).collect();
            self.draft.dice.shuffle(&mut neighbours);
            for next in neighbours {
                if cleared.len() < count && !cleared.contains(&next) {
                    cleared.push(next);
                }
            }
        }
        for room in cleared {
            self.take_out(room);
        }
        self.build_all()?;
        let stays = is_better(self);
        if !stays {
            self.restore(state, taken);
        }
        Ok(stays)
    }

    /// Builds what is lacking, the rooms with the most placed neighbours first. Returns a room at which that failed.
    fn build_all(&mut self) -> Result<Option<usize>> {
        let mut failed = Vec::new();
        for link in 0..self.links.len() {
            if !self.build_hallway(link) {
                failed.extend(self.links[link].into_iter().min_by_key(|&room| self.holds_room[room]));
            }
        }
        loop {
            let lacking = (0..self.darts.len())
                .filter(|room| self.state.rooms[*room].is_none() && !failed.contains(room));
            let Some(room) = lacking.max_by_key(|&room| self.placed_neighbours(room).len()) else { break };
            if !self.build_room(room)? {
                failed.push(room);
            }
        }
        Ok(failed.first().copied())
    }

    fn placed_neighbours(&self, room: usize) -> Vec<Rect> {
        self.darts[room].iter().filter_map(|&dart| self.bounds_of(head(self.links, dart))).collect()
    }

    /// Returns false only if both rooms are there, and no hallway can join them.
    fn build_hallway(&mut self, link: usize) -> bool {
        let ends = self.links[link].map(|room| self.state.rooms[room].clone());
        let ([Some(from), Some(to)], None) = (ends, &self.state.hallways[link]) else { return true };
        let cells = self.site.find_hallway(&self.end_at(&from), &self.end_at(&to));
        self.set_hallway(link, cells.map(Rc::new));
        self.state.hallways[link].is_some()
    }

    fn build_room(&mut self, room: usize) -> Result<bool> {
        let neighbours = self.placed_neighbours(room);
        if neighbours.is_empty() {
            return Ok(false);
        }
        let wanted = &self.graph.rooms[room];
        let mut forms: Vec<_> =
            templates_for(self.draft, wanted)?.into_iter().map(Form::of_template).collect();
        if wanted.template.is_none() {
            forms.truncate(1);
            forms.push(Form::plain(self.draft, wanted));
        }
        for form in forms {
            for bounds in self.spots_for(form.size, &neighbours) {
                self.set_room(
                    room,
                    Some(Rc::new(PlacedRoom { bounds, making: Making::of(form.template.clone()) })),
                );
                if self.darts[room].clone().into_iter().all(|dart| self.build_hallway(link_of(dart))) {
                    return Ok(true);
                }
                self.take_out(room);
            }
        }
        Ok(false)
    }

    /// Free places that face one of the neighbours, the nearest to them all first.
    fn spots_for(&mut self, size: Size, neighbours: &[Rect]) -> Vec<Rect> {
        let dice = &mut self.draft.dice;
        let spacing = self.site.gauge.spacing;
        let mut spots = Vec::new();
        for _ in 0..SPOTS_DRAWN {
            let neighbour = neighbours[dice.below(neighbours.len())];
            let outwards = Cell::STEPS[dice.below(Cell::STEPS.len())];
            let in_line = dice.cell_in(Rect::of(neighbour.centre()).grown(2))
                - Cell::new(size.width / 2, size.height / 2);
            let touching = Rect {
                min: neighbour.min - Cell::new(size.width, size.height),
                max: neighbour.max + Cell::new(1, 1),
            };
            let gap = spacing + dice.between(0, 3) * dice.between(0, spacing);
            let corner = square_at_wall(touching, outwards, in_line, 1) + scaled(outwards, gap);
            spots.push(Rect::at(dice.cell_in(Rect::of(corner).grown(self.stray)), size));
        }
        spots.sort_by_key(|&spot| {
            neighbours.iter().map(|&neighbour| steps_between(spot, neighbour)).sum::<i32>()
        });
        spots.into_iter().filter(|&spot| self.site.has_space_for(spot)).take(SPOTS_TRIED).collect()
    }

    fn end_at(&self, room: &PlacedRoom) -> End {
        let bounds = room.bounds;
        let width = self.site.gauge.hallway_width;
        let mut ports = Vec::new();
        if let Making::Template(template) = &room.making {
            for doorway in Doorway::all(template, bounds.min) {
                ports.push(Port {
                    square: square_at_doorway(bounds, doorway, width),
                    outwards: doorway.outwards,
                });
            }
            return End { bounds, ports };
        }
        let short_of_corners =
            Rect { min: bounds.min, max: bounds.max - Cell::new(width - 1, width - 1) }.grown(-1);
        for outwards in Cell::STEPS {
            for aim in short_of_corners.cells() {
                let port = Port { square: square_at_wall(bounds, outwards, aim, width), outwards };
                if !ports.contains(&port) && self.is_open(room, port) {
                    ports.push(port);
                }
            }
        }
        End { bounds, ports }
    }

    /// A room that stays as it was may have rock or a prop just inside its wall.
    fn is_open(&self, room: &PlacedRoom, port: Port) -> bool {
        let preserved = self.draft.preserved;
        let (Making::AsBefore, Some(terrain)) = (&room.making, &preserved.terrain) else { return true };
        let is_hidden = |cell| preserved.hidden.iter().any(|&(hidden, _)| hidden == cell);
        Rect::at(port.square, Size::square(self.site.gauge.hallway_width))
            .cells()
            .all(|cell| terrain.at(cell) != 0 && !is_hidden(cell))
    }

    /// The layout must be complete.
    pub fn into_arrangement(self) -> Arrangement {
        Arrangement {
            rooms: self.state.rooms.into_iter().flatten().map(Rc::unwrap_or_clone).collect(),
            hallways: self.state.hallways.into_iter().flatten().map(Rc::unwrap_or_clone).collect(),
        }
    }
}

fn site_of(draft: &Draft, gauge: Gauge) -> Site {
    let preserved = draft.preserved;
    let growth = if draft.is_selection() { 0 } else { GROWTH * (draft.setting(&ROOM_MAX) + gauge.spacing) };
    let side = |asked: i32, present: i32| {
        if asked > 0 && !draft.is_selection() { asked } else { (present + growth).min(MAX_SIDE) }
    };
    let present = preserved.present_size;
    let allowed =
        Size::new(side(draft.setting(&WIDTH), present.width), side(draft.setting(&HEIGHT), present.height));
    let size = allowed.max(present);
    let mut site = Site {
        gauge,
        free_area: allowed.rect().grown(-MARGIN),
        locked: Grid::new(size),
        taken: Grid::new(size),
    };
    for &(cell, terrain) in &preserved.cells {
        site.locked.set(cell, true);
        site.taken.set(cell, u8::from(terrain != 0));
    }
    site
}
