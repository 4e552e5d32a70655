//! Scatters rectangles, pushes them apart, and links the large ones by hallways.

use std::cmp::Reverse;

use crate::dungeon::kinds;
use crate::error::Result;
use crate::generate::draft::{Draft, RoomSides};
use crate::generate::generator::Generator;
use crate::generate::geometry::{centres, corners_within, scaled, squares_under};
use crate::generate::hallways::{End, Need};
use crate::generate::layout::{Layout, Room};
use crate::generate::packing::Packing;
use crate::generate::settings::{
    FLOORS, HALLWAY_WIDTH, HEIGHT, LOOPS, MONSTERS, PROPS, ROOM_MAX, ROOM_MIN, ROOMS, SHAPES, SPACING,
    Settings, TEMPLATES, TREASURE, WIDTH,
};
use crate::generate::sizing::{Footprint, SMALLEST_ROOM};
use crate::generate::stage::{Emphasis, Stage};
use crate::generate::templates::{Deck, Doorway, Purpose};
use crate::generate::triangulation::{ChosenLinks, choose_links, triangulate};
use crate::grid::{Cell, Rect, Size};
use crate::project::Template;

pub const GENERATOR: Generator = Generator {
    name: "rooms",
    version: 1,
    settings: &[
        ROOMS,
        LOOPS,
        SHAPES,
        TEMPLATES,
        MONSTERS,
        ROOM_MIN,
        ROOM_MAX,
        SPACING,
        HALLWAY_WIDTH,
        TREASURE,
        PROPS,
        WIDTH,
        HEIGHT,
        FLOORS,
    ],
    footprint: Some(footprint),
    carve,
};

/// The space that a level allows round each of the designer's own templates, in cells.
const TEMPLATE_ALLOWANCE: i32 = 4;
/// A small room that would have to be pushed further than this is dropped.
const SMALL_ROOM_REACH: i32 = 4;

fn footprint(settings: &Settings, own_templates: &[&Template]) -> Footprint {
    let area_of = |template: &&Template| template.size.rect().grown(TEMPLATE_ALLOWANCE).size().area() as i64;
    let template_area: i64 = own_templates.iter().map(area_of).sum();
    let room_count = i64::from(settings.get(&ROOMS).max(1));
    Footprint { area: settings.mean_pitch().pow(2) * 3 / 2 + template_area / room_count, plot_pitch: None }
}

struct MainRoom {
    /// Where the room was before it was pushed off the others.
    scattered: Rect,
    bounds: Rect,
    template: Option<Template>,
}

impl MainRoom {
    fn new(bounds: Rect, template: Option<Template>) -> Self {
        Self { scattered: bounds, bounds, template }
    }
}

/// The main rooms in their places, and the packing that keeps further rooms off them.
struct Placement {
    rooms: Vec<MainRoom>,
    packing: Packing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Furnishing {
    Templates,
    PlainOnly,
}

fn carve(draft: &mut Draft) -> Result<Layout> {
    let Placement { rooms, mut packing } = place_main_rooms(draft)?;
    if has_sealed_template(draft, &rooms) {
        return Ok(Layout { is_given_up: true, ..Layout::default() });
    }
    let mains: Vec<_> = rooms.iter().map(|room| room.bounds).collect();
    let mut scattered: Vec<_> = rooms.iter().map(|room| room.scattered).collect();
    // There is one small room for each main one. Only those that a hallway crosses are dug.
    let small_sides = RoomSides { min: SMALLEST_ROOM, max: draft.room_sides().min - 1 };
    let mut small = Vec::new();
    for _ in 0..rooms.len() {
        let room = random_room(draft, small_sides);
        scattered.push(room);
        if let Some(placed) = packing.push_in(room, SMALL_ROOM_REACH) {
            small.push(placed);
        }
    }
    let triangles = triangulate(&centres(&mains));
    let mut links = choose_links(mains.len(), &triangles, draft.setting(&LOOPS), &mut draft.dice);

    let mut layout = Layout { digs_slivers: true, ..Layout::default() };
    let mut doorways = Vec::new();
    for room in &rooms {
        doorways.push(build_room(draft, room, &mut layout));
    }
    let ends: Vec<_> =
        mains.iter().zip(&doorways).map(|(&bounds, doorways)| End { bounds, doorways }).collect();
    let legs = dig_hallways(draft, &ends, &mut links)?;
    let is_crossed = |room: &Rect| room.cells().any(|cell| draft.canvas.is_ground(cell));
    let crossed: Vec<_> = small.iter().copied().filter(is_crossed).collect();
    for &room in &crossed {
        draft.canvas.dig(room);
    }

    let stage_with_mains = |name| Stage::new(name).with_rects(&mains, Emphasis::Plain);
    draft.stages = vec![
        Stage::new("Scatter").with_rects(&scattered, Emphasis::Plain),
        stage_with_mains("Separate").with_rects(&small, Emphasis::Plain),
        Stage::new("Main rooms").with_rects(&small, Emphasis::Faint).with_rects(&mains, Emphasis::Strong),
        stage_with_mains("Triangulation").with_links(&mains, &triangles, Emphasis::Strong),
        stage_with_mains("Tree and loops")
            .with_links(&mains, &triangles, Emphasis::Faint)
            .with_links(&mains, &links.tree, Emphasis::Strong)
            .with_links(&mains, &links.loops, Emphasis::Plain),
        Stage::new("Hallways")
            .with_rects(&legs, Emphasis::Strong)
            .with_rects(&crossed, Emphasis::Strong)
            .with_rects(&mains, Emphasis::Plain),
    ];
    layout.links = [links.tree, links.loops].concat();
    Ok(layout)
}

/// Whether a template has all its doorways against the margin, so that the attempt is sure to be thrown away. That
/// happens in most attempts at a very large level. With anything preserved, even a faulty attempt may be the one kept.
fn has_sealed_template(draft: &Draft, rooms: &[MainRoom]) -> bool {
    let is_sealed = |room: &MainRoom| {
        let Some(template) = &room.template else { return false };
        !Doorway::all(template, room.bounds.min).into_iter().any(|doorway| draft.has_space_outside(doorway))
    };
    let is_all_new = draft.preserved.is_empty() && !draft.is_selection();
    is_all_new && draft.job.catalogue.own_templates.is_empty() && rooms.iter().any(is_sealed)
}

/// Carves or stamps a room, adds it to the layout, and returns its doorways.
fn build_room(draft: &mut Draft, room: &MainRoom, layout: &mut Layout) -> Vec<Doorway> {
    match &room.template {
        Some(template) if draft.is_clear(room.bounds) => {
            match Purpose::of(template) {
                Purpose::Start => layout.start = Some(layout.rooms.len()),
                Purpose::Boss => layout.exit = Some(layout.rooms.len()),
                Purpose::Treasure | Purpose::Ordinary => {}
            }
            layout.rooms.push(Room::furnished(room.bounds));
            draft.stamp(template, room.bounds.min);
            Doorway::all(template, room.bounds.min)
        }
        _ => {
            layout.rooms.push(Room::plain(room.bounds));
            draft.carve_room(room.bounds);
            Vec::new()
        }
    }
}

/// Returns the legs of the hallways. A loop that cannot be dug is dropped from `links`.
fn dig_hallways(draft: &mut Draft, ends: &[End], links: &mut ChosenLinks) -> Result<Vec<Rect>> {
    let mut all_legs = Vec::new();
    for (done, &[from, to]) in links.tree.iter().enumerate() {
        draft.job.progress.report(30..60, done, links.tree.len())?;
        if let Some(legs) = draft.dig_hallway(ends[from], ends[to], Need::Required) {
            all_legs.extend(legs);
        }
    }
    for [from, to] in std::mem::take(&mut links.loops) {
        if let Some(legs) = draft.dig_hallway(ends[from], ends[to], Need::Optional) {
            all_legs.extend(legs);
            links.loops.push([from, to]);
        }
    }
    Ok(all_legs)
}

/// In a crowded level this tries again with smaller rooms, then with no templates, and at last in rows.
fn place_main_rooms(draft: &mut Draft) -> Result<Placement> {
    let RoomSides { min, max } = draft.room_sides();
    let tries = [
        (max, Furnishing::Templates),
        (max, Furnishing::Templates),
        (min.midpoint(max), Furnishing::Templates),
        (min, Furnishing::Templates),
        (min, Furnishing::PlainOnly),
        (min, Furnishing::PlainOnly),
    ];
    for (longest_side, furnishing) in tries {
        let rooms = scatter(draft, RoomSides { min, max: longest_side }, furnishing);
        if let Some(placement) = push_apart(draft, rooms)? {
            return Ok(placement);
        }
    }
    place_in_rows(draft, min)
}

/// The extra space that a template keeps round it, for its wall and the hallways that go round the wall.
fn template_apron(draft: &Draft) -> i32 {
    (draft.setting(&HALLWAY_WIDTH) + 3 - draft.setting(&SPACING)).max(1)
}

/// Drops the main rooms at random places, where they may overlap.
fn scatter(draft: &mut Draft, sides: RoomSides, furnishing: Furnishing) -> Vec<MainRoom> {
    let area = draft.canvas.inner.grown(-template_apron(draft));
    // The start and the boss go to opposite ends.
    let leftmost = if draft.dice.percent(50) { Purpose::Boss } else { Purpose::Start };
    let mut rooms = Vec::new();
    if furnishing == Furnishing::Templates {
        let mut deck = Deck::default();
        for purpose in template_purposes(draft) {
            let if_it_fits = |template: Template| template.size.fits_in(area.size()).then_some(template);
            let Some(template) = deck.deal(draft, purpose, if_it_fits) else { continue };
            let mut corner = draft.dice.cell_in(corners_within(area, template.size));
            if matches!(purpose, Purpose::Start | Purpose::Boss) {
                corner.x = if purpose == leftmost { area.min.x } else { area.max.x - template.size.width };
            }
            rooms.push(MainRoom::new(Rect::at(corner, template.size), Some(template)));
        }
    }
    while rooms.len() < draft.room_count {
        rooms.push(MainRoom::new(random_room(draft, sides), None));
    }
    rooms
}

fn random_room(draft: &mut Draft, sides: RoomSides) -> Rect {
    let inner = draft.canvas.inner;
    let width = draft.dice.between(sides.min, sides.max.min(inner.size().width));
    let height = draft.dice.between(sides.min, sides.max.min(inner.size().height));
    let size = Size::new(width, height);
    Rect::at(draft.dice.cell_in(corners_within(inner, size)), size)
}

/// The purpose of each room that is to be a template. Those that the designer has a template for come first.
fn template_purposes(draft: &mut Draft) -> Vec<Purpose> {
    let percent = draft.setting(&TEMPLATES) as usize;
    let count = (draft.room_count * percent).div_ceil(100).min(draft.room_count - 1);
    let own = draft.job.catalogue.own_templates.iter().map(Purpose::of);
    let mut one_of_each = [Purpose::Start, Purpose::Boss, Purpose::Treasure, Purpose::Ordinary];
    draft.dice.shuffle(&mut one_of_each);
    let filler = [Purpose::Ordinary, Purpose::Treasure, Purpose::Ordinary].into_iter().cycle();
    // A level has one start and one exit, and either may be a preserved one.
    let mut has_start = draft.is_selection() || draft.preserved.cell_of(kinds::START).is_some();
    let mut has_exit = draft.is_selection() || draft.preserved.cell_of(kinds::EXIT).is_some();
    let mut purposes = Vec::new();
    for purpose in own.chain(one_of_each).chain(filler) {
        if purposes.len() == count {
            break;
        }
        match purpose {
            Purpose::Start if has_start => continue,
            Purpose::Boss if has_exit => continue,
            Purpose::Start => has_start = true,
            Purpose::Boss => has_exit = true,
            Purpose::Treasure | Purpose::Ordinary => {}
        }
        purposes.push(purpose);
    }
    purposes
}

/// Templates and large rooms take their places first. Returns `None` if the rooms do not all fit.
fn push_apart(draft: &Draft, mut rooms: Vec<MainRoom>) -> Result<Option<Placement>> {
    let template_apron = template_apron(draft);
    let mut packing = draft.packing(draft.setting(&SPACING));
    rooms.sort_by_key(|room| Reverse((room.template.is_some(), room.bounds.size().area())));
    for (done, room) in rooms.iter_mut().enumerate() {
        draft.job.progress.report(0..30, done, draft.room_count)?;
        let apron = if room.template.is_some() { template_apron } else { 0 };
        let Some(placed) = packing.push_in_anywhere(room.bounds.grown(apron)) else { return Ok(None) };
        room.bounds = placed.grown(-apron);
    }
    Ok(Some(Placement { rooms, packing }))
}

/// Sets square rooms side by side. With this last resort, whether the rooms fit does not depend on the seed.
fn place_in_rows(draft: &mut Draft, side: i32) -> Result<Placement> {
    let inner = draft.canvas.inner;
    let spacing = draft.setting(&SPACING);
    let pitch = side + spacing;
    let mut plots: Vec<Cell> = squares_under(inner.size().rect(), pitch).cells().collect();
    draft.dice.shuffle(&mut plots);
    let mut packing = draft.packing(spacing);
    let mut rooms = Vec::new();
    for plot in plots {
        if rooms.len() == draft.room_count {
            break;
        }
        let room = Rect::at(inner.min + scaled(plot, pitch), Size::square(side));
        if let Some(bounds) = packing.push_in(room, 0) {
            rooms.push(MainRoom::new(bounds, None));
        }
    }
    if rooms.len() < draft.room_count && !draft.is_selection() {
        return Err(draft.too_many_rooms());
    }
    Ok(Placement { rooms, packing })
}
