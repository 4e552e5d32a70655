//! Scatters rectangles, pushes them apart, and links the large ones by hallways.

use super::Generator;
use super::canvas::{Canvas, MARGIN};
use super::dice::Dice;
use super::graph::{tree_and_loops, triangulate};
use super::populate::Layout;
use super::scatter::Packing;
use super::settings::{SettingSpec, Settings};
use crate::error::{Result, ensure, error};
use crate::grid::{Cell, MAX_SIDE, Rect, Size};
use crate::project::ROOM;

const ROOMS: SettingSpec =
    SettingSpec::whole("rooms", "Rooms", 8, [1, 60, 20_000], "How many main rooms there are");
const ROOM_MIN: SettingSpec =
    SettingSpec::whole("room_min", "Smallest", 6, [3, 20, 200], "The shortest side of a main room");
const ROOM_MAX: SettingSpec =
    SettingSpec::whole("room_max", "Largest", 12, [3, 30, 200], "The longest side of a main room");
const SPACING: SettingSpec =
    SettingSpec::whole("spacing", "Spacing", 4, [3, 12, 50], "The least rock between two rooms");
const HALLWAY_WIDTH: SettingSpec =
    SettingSpec::whole("hallway_width", "Hallway", 2, [1, 5, 20], "How wide hallways are");
const LOOPS: SettingSpec =
    SettingSpec::whole("loops", "Loops", 25, [0, 100, 100], "The percentage of spare links kept");
const WIDTH: SettingSpec =
    SettingSpec::whole("width", "Width", 0, [0, 256, MAX_SIDE], "In cells; 0 fits the rooms");
const HEIGHT: SettingSpec =
    SettingSpec::whole("height", "Height", 0, [0, 256, MAX_SIDE], "In cells; 0 fits the rooms");

pub const GENERATOR: Generator = Generator {
    name: "rooms",
    version: 1,
    settings: &[ROOMS, ROOM_MIN, ROOM_MAX, SPACING, HALLWAY_WIDTH, LOOPS, WIDTH, HEIGHT],
    run,
};

fn run(settings: &Settings, dice: &mut Dice) -> Result<Layout> {
    let (min, max) = (settings.get(&ROOM_MIN), settings.get(&ROOM_MAX));
    ensure!(min <= max, "setting `room_min` ({min}) is more than `room_max` ({max})");
    let size = level_size(settings)?;
    let mut canvas = Canvas::new(size);
    let inner = canvas.inner();
    let width = settings.get(&HALLWAY_WIDTH);
    for (key, side) in [("width", inner.size().width), ("height", inner.size().height)] {
        ensure!(
            side >= min.max(width),
            "setting `{key}` must be at least {} for `room_min` and `hallway_width`",
            min.max(width) + 2 * MARGIN
        );
    }
    // In a crowded level, try again with smaller rooms.
    let (mut packing, mains) = [max, (min + max) / 2, min, min, min]
        .into_iter()
        .find_map(|max| main_rooms(settings, max, inner, dice))
        .ok_or_else(|| error!("setting `rooms`: {} rooms do not fit in {size} cells; lower it, or raise `width` or `height`", settings.get(&ROOMS)))?;
    let small: Vec<_> =
        (0..mains.len()).filter_map(|_| packing.push_in(scattered(3, min - 1, inner, dice), 4)).collect();

    let centres: Vec<_> = mains.iter().map(|room| room.centre()).collect();
    let (tree, loops) = tree_and_loops(mains.len(), &triangulate(&centres), settings.get(&LOOPS), dice);
    for &[a, b] in tree.iter().chain(&loops) {
        hallway(mains[a], mains[b], width, inner, dice).into_iter().for_each(|leg| canvas.dig(leg));
    }
    let crossed: Vec<_> =
        small.into_iter().filter(|room| room.cells().any(|cell| canvas.is_ground(cell))).collect();
    crossed.into_iter().for_each(|room| canvas.dig(room));
    mains.iter().for_each(|&room| canvas.fill(room, ROOM));
    canvas.dig_slivers();
    Ok(Layout { canvas, rooms: mains })
}

fn level_size(settings: &Settings) -> Result<Size> {
    let side =
        i64::from(settings.get(&ROOM_MIN) + settings.get(&ROOM_MAX)) / 2 + i64::from(settings.get(&SPACING));
    let area = i64::from(settings.get(&ROOMS)) * side * side * 17 / 10;
    let least = i64::from(settings.get(&ROOM_MAX).max(settings.get(&HALLWAY_WIDTH)));
    let other = |given: i32| (area / i64::from(given - 2 * MARGIN).max(1)).max(least) + i64::from(2 * MARGIN);
    let (width, height) = match (settings.get(&WIDTH), settings.get(&HEIGHT)) {
        (0, 0) => {
            let width = (area * 5 / 4).isqrt().max(least) + i64::from(2 * MARGIN);
            (width, other(width as i32))
        }
        (0, height) => (other(height), height.into()),
        (width, 0) => (width.into(), other(width)),
        (width, height) => (width.into(), height.into()),
    };
    ensure!(
        width.max(height) <= MAX_SIDE.into(),
        "setting `rooms`: so many need a level over the limit of {MAX_SIDE} cells a side"
    );
    Ok(Size::new(width as i32, height as i32))
}

fn scattered(min: i32, max: i32, inner: Rect, dice: &mut Dice) -> Rect {
    let size = Size::new(
        dice.between(min, max.min(inner.size().width)),
        dice.between(min, max.min(inner.size().height)),
    );
    let corners = Rect { min: inner.min, max: inner.max - Cell::new(size.width - 1, size.height - 1) };
    Rect::at(dice.cell_in(corners), size)
}

fn main_rooms(settings: &Settings, max: i32, inner: Rect, dice: &mut Dice) -> Option<(Packing, Vec<Rect>)> {
    let mut rooms: Vec<_> =
        (0..settings.get(&ROOMS)).map(|_| scattered(settings.get(&ROOM_MIN), max, inner, dice)).collect();
    rooms.sort_by_key(|room| std::cmp::Reverse(room.size().area()));
    let mut packing = Packing::new(inner, settings.get(&SPACING));
    let reach = inner.size().width + inner.size().height;
    let placed = rooms.into_iter().map(|room| packing.push_in(room, reach)).collect::<Option<_>>()?;
    Some((packing, placed))
}

/// Straight where the rooms face each other, and otherwise with one bend.
fn hallway(a: Rect, b: Rect, width: i32, inner: Rect, dice: &mut Dice) -> [Rect; 2] {
    let shared = a.intersection(b);
    let (mut from, mut to) = (a.centre(), b.centre());
    if shared.size().width >= width {
        from.x = shared.centre().x;
        to.x = from.x;
    } else if shared.size().height >= width {
        from.y = shared.centre().y;
        to.y = from.y;
    }
    let bend = if dice.percent(50) { Cell::new(from.x, to.y) } else { Cell::new(to.x, from.y) };
    let pen = |at: Cell| {
        let x = (at.x - width / 2).clamp(inner.min.x, inner.max.x - width);
        let y = (at.y - width / 2).clamp(inner.min.y, inner.max.y - width);
        Rect::at(Cell::new(x, y), Size::square(width))
    };
    [pen(from).union(pen(bend)), pen(bend).union(pen(to))]
}
