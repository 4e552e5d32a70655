//! Puts the start, the exit, keys, treasure, monsters and props into a joined-up layout.

use super::canvas::UNREACHED;
use super::keys::lock_of;
use super::settings::{MONSTERS, PROPS, TREASURE};
use super::site::{Layout, Site};
use crate::grid::{Cell, Rect};
use crate::id::Id;
use crate::project::{Entity, Plan, ROOM, kinds};

/// No monster is nearer to the start than this many steps.
const SAFE_STEPS: u32 = 10;

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Free,
    Taken,
    Blocked,
}

struct Populator<'a, 'b> {
    site: &'a mut Site<'b>,
    uses: Vec<Use>,
}

pub fn populate(site: &mut Site, layout: &Layout) {
    let mut uses = vec![Use::Free; site.canvas.size().area()];
    for entity in site.entities.iter().filter(|entity| site.canvas.size().rect().contains(entity.cell())) {
        let blocks = site.job.stock.kinds.iter().any(|kind| kind.name == entity.kind && kind.blocks);
        uses[site.canvas.index(entity.cell())] = if blocks { Use::Blocked } else { Use::Taken };
    }
    let mut populator = Populator { site, uses };
    let ends = populator.essentials(layout);
    populator.treasure(layout, &ends);
    populator.monsters_and_props();
}

impl Populator<'_, '_> {
    fn find(&self, kind: &str) -> Option<Cell> {
        self.site.entities.iter().find(|entity| entity.kind == kind).map(Entity::cell)
    }

    fn is_empty_floor(&self, cell: Cell) -> bool {
        self.site.canvas.get(cell) == ROOM && self.uses[self.site.canvas.index(cell)] == Use::Free
    }

    fn put(&mut self, entity: Entity) {
        self.uses[self.site.canvas.index(entity.cell())] =
            if entity.kind == kinds::PROP { Use::Blocked } else { Use::Taken };
        self.site.add(entity);
    }

    /// The empty floor of `area` that is nearest to `aim`, and is not part of something kept.
    fn spot(&self, area: Rect, aim: Cell, furnished: bool) -> Option<Cell> {
        let cells = area
            .cells()
            .filter(|&cell| self.is_empty_floor(cell) && (furnished || self.site.canvas.is_free(cell)));
        cells.min_by_key(|&cell| (cell.x - aim.x).pow(2) + (cell.y - aim.y).pow(2))
    }

    fn put_in(&mut self, layout: &Layout, room: usize, aim: Cell, make: impl FnOnce(Cell) -> Entity) {
        if let Some(cell) = self.spot(layout.rooms[room].bounds, aim, layout.rooms[room].furnished) {
            self.put(make(cell));
        }
    }

    /// Returns the rooms that hold them.
    fn essentials(&mut self, layout: &Layout) -> Vec<usize> {
        if let Some(selection) = self.site.kept.selection {
            self.site.kept.displaced.iter().for_each(|entity| self.rehouse(entity, selection));
            return Vec::new();
        }
        let centre = |room: usize| layout.rooms[room].bounds.centre();
        let any = self.site.dice.below(layout.rooms.len());
        let other_end = self
            .find(kinds::EXIT)
            .or_else(|| self.spot(layout.rooms[layout.exit.unwrap_or(any)].bounds, Cell::ZERO, true));
        let start = layout.start.unwrap_or_else(|| self.farthest(layout, other_end));
        if self.find(kinds::START).is_none() {
            self.put_in(layout, start, centre(start), |cell| Entity::new(Id(0), kinds::START, cell));
        }
        let exit = layout.exit.unwrap_or_else(|| self.farthest(layout, self.find(kinds::START)));
        if self.find(kinds::EXIT).is_none() {
            let aim = if exit == start { layout.rooms[exit].bounds.min } else { centre(exit) };
            self.put_in(layout, exit, aim, |cell| Entity::new(Id(0), kinds::EXIT, cell));
        }
        for (key, &room) in layout.keys.iter().enumerate() {
            self.put_in(layout, room, centre(room), |cell| {
                Entity::new(Id(0), kinds::KEY, cell).with_lock(lock_of(key))
            });
        }
        if self.find(kinds::BALL).is_none() {
            self.put_in(layout, start, centre(start) + Cell::new(2, -1), |cell| {
                Entity::new(Id(0), kinds::BALL, cell)
            });
        }
        self.site.kept.displaced.iter().for_each(|old| self.succeed(old));
        [start, exit].into_iter().chain(layout.keys.iter().copied()).collect()
    }

    /// The new start or exit becomes the old one, so that links between levels hold.
    fn succeed(&mut self, old: &Entity) {
        let kept = self.site.kept;
        let is_new =
            |entity: &Entity| kept.entities.iter().chain(&kept.displaced).all(|it| it.id != entity.id);
        match self.site.entities.iter_mut().find(|entity| entity.kind == old.kind && is_new(entity)) {
            Some(new) => *new = old.clone().moved(new.cell() - old.cell()),
            None if old.kind == kinds::EXIT => self.rehouse(old, self.site.canvas.inner),
            // A start put down by hand has taken its place.
            None => {}
        }
    }

    /// Gives it the nearest new floor, or failing that new ground.
    fn rehouse(&mut self, entity: &Entity, within: Rect) {
        let canvas = &self.site.canvas;
        let any_ground = || within.cells().find(|&cell| canvas.is_free(cell) && canvas.is_ground(cell));
        let cell = self.spot(within, entity.cell(), false).or_else(any_ground).unwrap_or(entity.cell());
        self.uses[canvas.index(cell)] = Use::Taken;
        self.site.entities.push(entity.clone().moved(cell - entity.cell()));
    }

    fn farthest(&self, layout: &Layout, from: Option<Cell>) -> usize {
        let canvas = &self.site.canvas;
        let distances = canvas.distances(from.unwrap_or_default());
        let steps = |&room: &usize| {
            let room = &layout.rooms[room];
            let spot = self.spot(room.bounds, room.bounds.centre(), room.furnished)?;
            Some(distances[canvas.index(spot)]).filter(|&steps| steps != UNREACHED)
        };
        (0..layout.rooms.len()).max_by_key(steps).unwrap_or(0)
    }

    /// In every dead end that holds nothing else, and by chance in other rooms.
    fn treasure(&mut self, layout: &Layout, essential: &[usize]) {
        let degrees = Plan {
            rooms: layout.rooms.iter().map(|room| room.bounds).collect(),
            links: layout.links.clone(),
        }
        .degrees();
        let percent = self.site.get(&TREASURE);
        for (index, room) in layout
            .rooms
            .iter()
            .enumerate()
            .filter(|(index, room)| !room.furnished && !essential.contains(index))
        {
            if self.site.dice.percent(percent) || degrees[index] == 1 && percent > 0 {
                let aim = self.site.dice.cell_in(room.bounds.grown(-1));
                self.put_in(layout, index, aim, |cell| Entity::new(Id(0), kinds::TREASURE, cell));
            }
        }
    }

    fn monsters_and_props(&mut self) {
        let distances = self.site.canvas.distances(self.find(kinds::START).unwrap_or_default());
        let farthest =
            distances.iter().copied().filter(|&steps| steps != UNREACHED).max().unwrap_or(0).max(1);
        let (monsters, props) = (self.site.get(&MONSTERS) as u64, self.site.get(&PROPS));
        for cell in self.site.canvas.inner.cells() {
            let steps = distances[self.site.canvas.index(cell)];
            if !self.is_empty_floor(cell) || !self.site.canvas.is_free(cell) || steps == UNREACHED {
                continue;
            }
            let in_a_million = 1000 * monsters * u64::from(steps) / u64::from(farthest);
            if steps >= SAFE_STEPS && (self.site.dice.below(1_000_000) as u64) < in_a_million {
                self.put(Entity::new(Id(0), kinds::MONSTER, cell));
            } else if self.suits_prop(cell) && self.site.dice.percent(props) {
                self.put(Entity::new(Id(0), kinds::PROP, cell));
            }
        }
    }

    /// Against a wall, away from hallways, and with the open cells round it all in one run, so that any way
    /// through the cell also goes round it.
    fn suits_prop(&self, cell: Cell) -> bool {
        const RING: [[i32; 2]; 8] = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];
        let canvas = &self.site.canvas;
        if cell.neighbours().into_iter().all(|next| canvas.is_ground(next)) {
            return false;
        }
        let ring = RING.map(|step| cell + step.into());
        let open = ring.map(|next| canvas.is_ground(next) && self.uses[canvas.index(next)] != Use::Blocked);
        let runs = (0..8).filter(|&index| open[index] && !open[(index + 1) % 8]).count();
        runs == 1 && ring.into_iter().all(|next| !canvas.is_ground(next) || canvas.get(next) == ROOM)
    }
}
