//! Chooses the stretches that fill a span of columns, so that they end at its end and at the right height.

use std::ops::Range;

use super::builder::{Builder, Stretch, Thing};
use super::gate::{GATE_COLUMNS, gate};
use super::obstacles::{cliff, crossing, hill_height, hills, meadow, pits, spike_beds, terraces, tunnel};
use super::side_routes::{choose, side_route, wayside};
use super::style::Style;
use crate::generate::dice::Dice;

/// The columns of the stretch with the start, and of that with the exit.
pub const END_COLUMNS: i32 = 7;
/// The columns of a key and its door: at the least, and with a side route and an obstacle between them.
pub const LEAST_LOCK_COLUMNS: i32 = GATE_COLUMNS + 3;
pub const USUAL_LOCK_COLUMNS: i32 = 44;
/// How many stretches are drawn in search of one that fits.
const TRIES: usize = 16;
/// The index of a side route with treasure among the obstacles.
const SIDE_ROUTE: usize = 0;

type Obstacle = fn(&mut Builder);

/// Columns that are to be filled.
pub struct Span {
    pub columns: Range<i32>,
    /// The row of the ground in the column before, and in the one after. There is none at the level's edge.
    pub floor_before: Option<i32>,
    pub floor_after: Option<i32>,
    pub locks: Vec<char>,
}

impl Span {
    /// The columns that neither the start nor the exit takes.
    pub fn free_columns(&self) -> i32 {
        let ends = i32::from(self.floor_before.is_none()) + i32::from(self.floor_after.is_none());
        self.columns.len() as i32 - ends * END_COLUMNS
    }
}

struct Router<'a> {
    style: &'a Style,
    dice: &'a mut Dice,
    span: &'a Span,
    x: i32,
    floor: i32,
    /// The index of the last obstacle, which does not come twice in a row.
    last_obstacle: Option<usize>,
    stretches: Vec<Stretch>,
}

pub fn fill(span: &Span, style: &Style, dice: &mut Dice) -> Vec<Stretch> {
    let middle = style.floors.start().midpoint(*style.floors.end());
    let first_floor = dice.between(middle, *style.floors.end());
    let floor = span.floor_before.or(span.floor_after).unwrap_or(first_floor);
    let x = span.columns.start;
    let mut router = Router { style, dice, span, x, floor, last_obstacle: None, stretches: Vec::new() };
    if span.floor_before.is_none() {
        router.add(start);
    }
    let first = router.x;
    let count = span.locks.len() as i32;
    for (&lock, index) in span.locks.iter().zip(1..) {
        let share_end = first + span.free_columns() * index / count;
        let spare = (share_end - router.x - USUAL_LOCK_COLUMNS).max(0);
        let lead_in = router.dice.between(spare / 3, spare);
        router.add_obstacles_up_to(router.x + lead_in);
        router.add_lock(lock, share_end);
    }
    router.add_obstacles_up_to(first + span.free_columns());
    router.add(|builder| close(builder, span));
    router.stretches
}

impl Router<'_> {
    fn draw(&mut self, build: impl FnOnce(&mut Builder)) -> Stretch {
        let mut builder = Builder::new(self.style, self.dice, self.x, self.floor);
        build(&mut builder);
        builder.finish()
    }

    fn take(&mut self, stretch: Stretch) {
        self.x = stretch.columns.end;
        self.floor = stretch.floor;
        if !stretch.columns.is_empty() {
            self.stretches.push(stretch);
        }
    }

    fn add(&mut self, build: impl FnOnce(&mut Builder)) {
        let stretch = self.draw(build);
        self.take(stretch);
    }

    /// Whether a stretch ends by the column `end`, and leaves space to meet the ground after the span.
    fn fits(&self, stretch: &Stretch, end: i32) -> bool {
        let rows_to_go = self.span.floor_after.map_or(0, |floor| (floor - stretch.floor).abs());
        stretch.columns.end <= end
            && stretch.columns.end + columns_to_join(self.style, rows_to_go) <= self.span.columns.end
    }

    fn add_obstacles_up_to(&mut self, end: i32) {
        let mut misses = 0;
        while misses < TRIES {
            let last = self.last_obstacle;
            let mut chosen = None;
            let stretch = self.draw(|builder| chosen = obstacle(builder, last));
            if self.fits(&stretch, end) {
                self.last_obstacle = chosen;
                self.take(stretch);
                misses = 0;
            } else {
                misses += 1;
            }
        }
    }

    /// A key and its door are one stretch, so that a pin keeps both or neither.
    fn add_lock(&mut self, lock: char, end: i32) {
        for attempt in 0..2 * TRIES {
            let stretch = self.draw(|builder| {
                side_route(builder, Thing::Key(lock));
                if attempt < TRIES {
                    obstacle(builder, Some(SIDE_ROUTE));
                }
                gate(builder, lock);
            });
            if self.fits(&stretch, end) {
                self.take(stretch);
                return;
            }
        }
        self.add(|builder| {
            wayside(builder, Thing::Key(lock));
            gate(builder, lock);
        });
    }
}

/// Builds any obstacle but the one with the index `last`, and returns its own.
fn obstacle(builder: &mut Builder, last: Option<usize>) -> Option<usize> {
    let style = builder.style;
    let has_relief = style.relief > 0;
    let danger = 15 + style.difficulty / 2;
    let mut choices: [(bool, i32, Obstacle); 8] = [
        (true, style.treasure * 3 / 2, |builder| side_route(builder, Thing::Treasure)),
        (has_relief && style.has_inclines(), 45, hills),
        (has_relief && style.has_steps(), 20, terraces),
        (style.has_ascents(), style.relief * 3 / 4, cliff),
        (style.has_gaps(), danger, pits),
        (style.has_gaps(), danger, crossing),
        (style.has_spikes(), danger / 2, spike_beds),
        (builder.rows_of_sky() >= hill_height(builder), style.caves * 2 / 5, |builder| {
            let has_treasure = builder.dice.percent(builder.style.treasure);
            tunnel(builder, has_treasure.then_some(Thing::Treasure));
        }),
    ];
    if let Some(last) = last {
        choices[last].0 = false;
    }
    let chosen = choose(builder.dice, &choices);
    let build = chosen.map_or(meadow as Obstacle, |index| choices[index].2);
    build(builder);
    chosen
}

fn start(builder: &mut Builder) {
    builder.stand(Thing::Stairs, builder.x + 1, builder.floor);
    builder.stand(Thing::Start, builder.x + 3, builder.floor);
    builder.columns(END_COLUMNS, builder.floor);
}

fn columns_to_join(style: &Style, rows: i32) -> i32 {
    let columns_a_row = if style.has_slopes() { 1 } else { 1 + style.strides.width };
    if rows == 0 { 0 } else { 2 + rows * columns_a_row }
}

/// Fills the span's last columns: with the exit, or with a way to the ground after it.
fn close(builder: &mut Builder, span: &Span) {
    let end = span.columns.end;
    let rows = span.floor_after.map_or(0, |floor| floor - builder.floor);
    if rows != 0 {
        if builder.style.has_inclines() && builder.x + columns_to_join(builder.style, rows.abs()) <= end {
            builder.flat(1);
            builder.incline(rows);
        } else {
            builder.cliff(rows);
        }
    }
    builder.flat(end - builder.x);
    if span.floor_after.is_none() {
        builder.stand(Thing::Exit, end - 3, builder.floor);
    }
}
