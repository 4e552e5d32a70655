//! A mission of keys and locked doors first, and then its rooms, one to a slot of a lattice.
//!
//! A slot's rooms and hallways keep away from its border except at the gates in the middle of its sides. Each
//! gate between zones is spanned by doors, so there is no way round a lock.

mod mission;

use self::mission::{Mission, zone_sizes};
use super::settings::{
    HALLWAY_WIDTH, HEIGHT, KEYS, LOOPS, MONSTERS, PROPS, ROOM_MAX, ROOM_MIN, ROOMS, SHAPES, SPACING,
    Settings, TEMPLATES, TREASURE, WIDTH,
};
use super::site::{Layout, Room, Site};
use super::stamp::{Deck, Doorway};
use super::{Emphasis, Generator, Stage};
use crate::error::{Result, ensure};
use crate::grid::{Cell, Rect, Size};
use crate::id::Id;
use crate::project::{Entity, Template, kinds, tags};

pub const GENERATOR: Generator = Generator {
    name: "keys",
    version: 1,
    settings: &[
        ROOMS.with_default(15),
        KEYS,
        LOOPS,
        TEMPLATES.with_default(40),
        MONSTERS,
        SHAPES,
        ROOM_MIN,
        ROOM_MAX.with_default(10),
        SPACING.with_default(3),
        HALLWAY_WIDTH,
        TREASURE.with_default(5),
        PROPS,
        WIDTH,
        HEIGHT,
    ],
    area_per_room: |settings, own| {
        let rooms = i64::from(settings.get(&ROOMS));
        // A few more slots than rooms leave the mission free to branch.
        i64::from(slot_side(settings, own) + settings.get(&SPACING)).pow(2) * (rooms * 5 / 4 + 2) / rooms
    },
    slot_pitch: |settings, own| Some(slot_side(settings, own) + settings.get(&SPACING)),
    run,
};

/// A mission is embedded this many times at most, until it has all its parts.
const EMBEDDINGS: usize = 200;

/// The longest side of a room: the designer's templates fit, whatever `room_max` says.
fn slot_side(settings: &Settings, own: &[&Template]) -> i32 {
    own.iter().map(|template| template.size.rect().max.reach()).fold(settings.get(&ROOM_MAX), i32::max)
}

#[derive(Clone, Copy)]
struct Lattice {
    origin: Cell,
    side: i32,
    pitch: i32,
    slots: Size,
    hallway: i32,
}

impl Lattice {
    fn new(site: &Site, side: i32) -> Self {
        let (inner, spacing) = (site.canvas.inner, site.get(&SPACING));
        let pitch = side + spacing;
        let slots =
            Size::new((inner.size().width + spacing) / pitch, (inner.size().height + spacing) / pitch);
        let spare =
            inner.max + Cell::new(spacing, spacing) - inner.min - Size::square(pitch).scale(slots.rect().max);
        Self {
            origin: inner.min + Cell::new(spare.x / 2, spare.y / 2),
            side,
            pitch,
            slots,
            hallway: site.get(&HALLWAY_WIDTH),
        }
    }

    /// Where a slot's room may be.
    fn space(self, slot: Cell) -> Rect {
        Rect::at(self.origin + Size::square(self.pitch).scale(slot), Size::square(self.side))
    }

    /// The square in the middle of a slot, at which its hallways aim.
    fn hub(self, slot: Cell) -> Rect {
        let inset = (self.side - self.hallway) / 2;
        Rect::at(self.space(slot).min + Cell::new(inset, inset), Size::square(self.hallway))
    }

    /// Those with nothing kept in or near them.
    fn usable(self, site: &Site) -> Vec<Cell> {
        let is_usable = |&slot: &Cell| {
            site.kept.cells.is_empty() || site.is_clear(self.space(slot).grown((self.pitch - self.side) / 2))
        };
        self.slots.rect().cells().filter(is_usable).collect()
    }
}

fn run(site: &mut Site) -> Result<Layout> {
    let (keys, min) = (site.get(&KEYS) as usize, site.get(&ROOM_MIN));
    ensure!(
        site.get(&ROOMS) as usize > keys,
        "setting `rooms` must be more than `keys` ({keys}), for a room before each door and one after the last"
    );
    ensure!(site.get(&HALLWAY_WIDTH) <= min, "setting `hallway_width` must be at most `room_min` ({min})");
    site.count = site.count.max(keys + 1);
    let own = site.job.stock.own_templates.len().min(site.templates.len());
    // In a crowded level the slots shrink, to a little more than the rooms need or at last to just that.
    let lattices: Vec<_> = (min..=slot_side(site.settings, &site.templates[..own]))
        .rev()
        .map(|side| Lattice::new(site, side))
        .collect();
    let fitting = |slots: usize| lattices.iter().copied().find(|lattice| lattice.usable(site).len() >= slots);
    let lattice = fitting(site.count + site.count / 6)
        .or_else(|| fitting(site.count))
        .ok_or_else(|| site.too_many_rooms())?;
    let mission = embed(site, lattice, keys)?;

    let mut sides = vec![Vec::new(); mission.nodes.len()];
    for &[a, b] in &mission.links {
        sides[a].push(mission.nodes[b].slot - mission.nodes[a].slot);
        sides[b].push(mission.nodes[a].slot - mission.nodes[b].slot);
    }
    let (mut deck, mut rooms, side_rooms) = (Deck::default(), Vec::new(), mission.side_rooms());
    for (index, node) in mission.nodes.iter().enumerate() {
        site.job.progress.report(20..60, index, mission.nodes.len())?;
        let tag = match index {
            0 => tags::START,
            _ if index + 1 == mission.nodes.len() => tags::BOSS,
            _ if side_rooms.binary_search(&index).is_ok()
                || mission.keys.contains(&index) && sides[index].len() == 1 =>
            {
                tags::TREASURE
            }
            _ => tags::ROOM,
        };
        rooms.push(Room {
            zone: node.zone as u8,
            ..build(site, &mut deck, lattice, node.slot, &sides[index], tag)
        });
    }
    for &[a, b] in &mission.links {
        join(site, lattice, [a, b].map(|node| (mission.nodes[node].slot, mission.nodes[node].zone)));
    }
    let bounds: Vec<_> = rooms.iter().map(|room| room.bounds).collect();
    let locked: Vec<_> =
        mission.links.iter().copied().filter(|&[a, b]| rooms[a].zone != rooms[b].zone).collect();
    let slots: Vec<_> = lattice.usable(site).into_iter().map(|slot| lattice.space(slot)).collect();
    site.stages = vec![
        Stage::new("Rooms in slots").rects(&slots, Emphasis::Faint).rects(&bounds, Emphasis::Plain),
        Stage::new("Links and locks")
            .rects(&bounds, Emphasis::Plain)
            .links(&bounds, &mission.links, Emphasis::Plain)
            .links(&bounds, &locked, Emphasis::Strong),
    ];
    Ok(Layout {
        start: Some(0),
        exit: Some(rooms.len() - 1),
        rooms,
        links: mission.links,
        keys: mission.keys,
        digs_slivers: false,
    })
}

/// The first embedding with a loop, a shortcut and a side room, or else the one with most of them.
fn embed(site: &mut Site, lattice: Lattice, keys: usize) -> Result<Mission> {
    let (slots, loop_percent) = (lattice.usable(site), site.get(&LOOPS));
    let parts = |mission: &Mission| {
        usize::from(mission.has_loop || loop_percent == 0)
            + usize::from(mission.has_shortcut)
            + usize::from(!mission.side_rooms().is_empty())
    };
    let mut best: Option<Mission> = None;
    let tries = (EMBEDDINGS * 30 / site.count.max(30)).max(10);
    for done in 0..tries {
        site.job.progress.report(0..20, done, tries)?;
        let near_start = site
            .kept
            .find(kinds::START)
            .and_then(|start| slots.iter().min_by_key(|&&slot| (lattice.hub(slot).min - start).reach()));
        let first = near_start.copied().unwrap_or_else(|| slots[site.dice.below(slots.len())]);
        let sizes = zone_sizes(site.count, keys, &mut site.dice);
        let mission = Mission::embed(&sizes, &slots, first, loop_percent, &mut site.dice);
        best = [mission, best].into_iter().flatten().max_by_key(parts);
        if best.as_ref().is_some_and(|best| parts(best) == 3) {
            break;
        }
    }
    best.ok_or_else(|| site.too_many_rooms())
}

fn build(site: &mut Site, deck: &mut Deck, lattice: Lattice, slot: Cell, sides: &[Cell], tag: &str) -> Room {
    let (space, hub) = (lattice.space(slot), lattice.hub(slot));
    // The designer's own are placed whatever the dice say, until each has been.
    let wanted = site.dice.percent(site.get(&TEMPLATES) * if tag == tags::ROOM { 1 } else { 2 })
        || deck.has_own_waiting(site, tag);
    let placed = wanted.then(|| {
        deck.deal(site, tag, |template| aligned(&template, space, hub, sides).map(|place| (template, place)))
    });
    if let Some((template, (corner, doorways))) = placed.flatten() {
        site.stamp(&template, corner);
        doorways.into_iter().for_each(|doorway| site.open(doorway));
        return Room { furnished: true, ..Room::plain(Rect::at(corner, template.size)) };
    }
    let (min, max) = (site.get(&ROOM_MIN), site.get(&ROOM_MAX).min(lattice.side));
    let min = if tag == tags::BOSS { max } else { min };
    let size = Size::new(site.dice.between(min, max), site.dice.between(min, max));
    let bounds = Rect::at(
        space.min + Cell::new((lattice.side - size.width) / 2, (lattice.side - size.height) / 2),
        size,
    );
    site.carve_room(bounds);
    Room::plain(bounds)
}

/// A corner for the template in its slot at which each side that is needed has a doorway on its hallway.
fn aligned(template: &Template, space: Rect, hub: Rect, sides: &[Cell]) -> Option<(Cell, Vec<Doorway>)> {
    let slack = space.max - space.min - template.size.rect().max;
    let mut shifts: Vec<_> = Rect { min: Cell::ZERO, max: slack + Cell::new(1, 1) }.cells().collect();
    shifts.sort_by_key(|shift| (2 * shift.x - slack.x).abs() + (2 * shift.y - slack.y).abs());
    let doorways = Doorway::all(template, space.min);
    let narrow = |length: i32| length.min(hub.size().width);
    let on_hallway = |shift: Cell, side: Cell| {
        doorways.iter().filter(|doorway| doorway.outwards == side).find_map(|doorway| {
            let cells = doorway.cells.moved(shift);
            let lane = if side.x == 0 {
                Rect::spanning(Cell::new(hub.min.x, cells.min.y), Cell::new(hub.max.x - 1, cells.min.y))
            } else {
                Rect::spanning(Cell::new(cells.min.x, hub.min.y), Cell::new(cells.min.x, hub.max.y - 1))
            };
            let open = cells.intersection(lane);
            (open.size().area() == narrow(cells.size().area() as i32) as usize)
                .then_some(Doorway { cells: open, outwards: side })
        })
    };
    shifts.into_iter().find_map(|shift| {
        Some((space.min + shift, sides.iter().map(|&side| on_hallway(shift, side)).collect::<Option<_>>()?))
    })
}

/// The hallway between two slots, with doors right across it if they are in different zones.
fn join(site: &mut Site, lattice: Lattice, ends: [(Cell, usize); 2]) {
    let [(first, _), (second, _)] = if ends[0].0 < ends[1].0 { ends } else { [ends[1], ends[0]] };
    let hallway = lattice.hub(first).union(lattice.hub(second));
    site.canvas.dig(hallway);
    if ends[0].1 != ends[1].1 {
        let (step, space) = (second - first, lattice.space(first));
        let gate =
            space.max + Cell::new((lattice.pitch - lattice.side) / 2, (lattice.pitch - lattice.side) / 2);
        let lock = lock_of(ends[0].1.max(ends[1].1) - 1);
        for cell in
            hallway.cells().filter(|cell| if step.x == 0 { cell.y == gate.y } else { cell.x == gate.x })
        {
            site.add(Entity::new(Id(0), kinds::DOOR, cell).with_lock(lock));
        }
    }
}

pub fn lock_of(key: usize) -> char {
    char::from(b'a' + key as u8)
}
