//! Builds the room in one plot: a template whose doorways meet the plot's hallways, or else a plain room.

use super::lattice::Lattice;
use crate::generate::draft::Draft;
use crate::generate::layout::Room;
use crate::generate::settings::{ROOM_MAX, ROOM_MIN, TEMPLATES};
use crate::generate::templates::{Deck, Doorway, Purpose};
use crate::grid::{Cell, Rect, Size};
use crate::project::Template;

/// What the mission asks of the room in one plot.
pub struct RoomRequest<'a> {
    pub plot: Cell,
    pub purpose: Purpose,
    /// The step towards each plot that the room is linked to.
    pub linked_sides: &'a [Cell],
}

/// A template with its place in a plot.
struct Fitted {
    template: Template,
    corner: Cell,
    /// The part of a doorway that each hallway meets.
    doorways: Vec<Doorway>,
}

pub fn build_room(draft: &mut Draft, deck: &mut Deck, lattice: Lattice, request: &RoomRequest) -> Room {
    let mut chance = draft.setting(&TEMPLATES);
    if request.purpose != Purpose::Ordinary {
        chance *= 2;
    }
    // The designer's own templates are placed whatever the dice say, until each has been used.
    let wants_template = draft.dice.percent(chance) || deck.has_own_waiting(draft, request.purpose);
    if wants_template
        && let Some(fitted) = deck.deal(draft, request.purpose, |template| fit(template, lattice, request))
    {
        draft.stamp(&fitted.template, fitted.corner);
        for doorway in fitted.doorways {
            draft.open_doorway(doorway);
        }
        return Room::furnished(Rect::at(fitted.corner, fitted.template.size));
    }
    let max = draft.setting(&ROOM_MAX).min(lattice.side);
    let min = if request.purpose == Purpose::Boss { max } else { draft.setting(&ROOM_MIN) };
    let width = draft.dice.between(min, max);
    let height = draft.dice.between(min, max);
    let inset = Cell::new((lattice.side - width) / 2, (lattice.side - height) / 2);
    let bounds = Rect::at(lattice.space(request.plot).min + inset, Size::new(width, height));
    draft.carve_room(bounds);
    Room::plain(bounds)
}

/// Finds the most central place in the plot at which each linked side has a doorway on its hallway.
fn fit(template: Template, lattice: Lattice, request: &RoomRequest) -> Option<Fitted> {
    let space = lattice.space(request.plot);
    let hub = lattice.hub(request.plot);
    let slack = space.max - space.min - template.size.rect().max;
    let mut shifts: Vec<_> = Size::new(slack.x + 1, slack.y + 1).rect().cells().collect();
    shifts.sort_by_key(|shift| (2 * shift.x - slack.x).abs() + (2 * shift.y - slack.y).abs());
    let unshifted = Doorway::all(&template, space.min);
    for shift in shifts {
        let doorway_on = |&side: &Cell| {
            let mut facing = unshifted.iter().filter(|doorway| doorway.outwards == side);
            facing.find_map(|&doorway| {
                part_on_hallway(Doorway { cells: doorway.cells.moved(shift), ..doorway }, hub)
            })
        };
        if let Some(doorways) = request.linked_sides.iter().map(doorway_on).collect() {
            return Some(Fitted { template, corner: space.min + shift, doorways });
        }
    }
    None
}

/// The part of a doorway that the hallway from `hub` meets, if the narrower of the two lies wholly in the other.
fn part_on_hallway(doorway: Doorway, hub: Rect) -> Option<Doorway> {
    let mut lane = doorway.cells;
    if doorway.outwards.x == 0 {
        lane.min.x = hub.min.x;
        lane.max.x = hub.max.x;
    } else {
        lane.min.y = hub.min.y;
        lane.max.y = hub.max.y;
    }
    let shared = doorway.cells.intersection(lane);
    let narrower = doorway.cells.size().area().min(hub.size().width as usize);
    (shared.size().area() == narrower).then_some(Doorway { cells: shared, ..doorway })
}
