//! Sizes a side view, has the columns between its kept stretches filled, and carves the result into the draft.

use std::ops::Range;

use super::builder::{Block, Stretch, Thing};
use super::furnishing::furnish;
use super::route::{END_COLUMNS, LEAST_LOCK_COLUMNS, Span, USUAL_LOCK_COLUMNS, fill};
use super::settings::{HEIGHT, KEYS, WIDTH};
use super::strides::Strides;
use super::style::Style;
use crate::dungeon::kinds;
use crate::error::{Result, ensure};
use crate::generate::canvas::ROCK;
use crate::generate::draft::Draft;
use crate::generate::layout::{Layout, Room, lock_of};
use crate::generate::stage::{Emphasis, Stage};
use crate::grid::{Cell, Grid, Rect, Size};
use crate::project::{HALLWAY, ROOM};
use crate::tileset::Surface;

/// The size of a level with no keys, for the demo's player.
const USUAL_SIZE: Size = Size::new(120, 28);

pub fn lay_out(draft: &mut Draft) -> Result<Layout> {
    draft.job.progress.ensure_not_cancelled()?;
    let strides = Strides::of(&draft.job.catalogue.player)?;
    let size = size_of(draft, strides)?;
    draft.canvas = draft.preserved.canvas(size, size.rect());
    let style = Style::new(draft, strides, size.height);
    let mut spans = spans_between_pins(draft, &style);
    deal_locks(draft, &mut spans);
    let mut stretches = Vec::new();
    for span in &spans {
        stretches.extend(fill(span, &style, &mut draft.dice));
    }
    let mut surfaces = Grid::new(size);
    for stretch in &stretches {
        carve(draft, stretch, &mut surfaces);
    }
    furnish(draft, &stretches);

    let area_of = |stretch: &Stretch| area_of(&stretch.columns, size).intersection(size.rect());
    let with_prize =
        stretches.iter().filter(|stretch| stretch.things.iter().any(|(_, thing)| is_prize(*thing)));
    let mut rooms: Vec<_> = stretches.iter().map(area_of).filter(|area| !area.is_empty()).collect();
    let stage = Stage::new("Stretches, and those with a key or treasure")
        .with_rects(&rooms, Emphasis::Plain)
        .with_rects(&with_prize.map(area_of).collect::<Vec<_>>(), Emphasis::Strong);
    draft.stages.push(stage);
    rooms.extend(&draft.preserved.pins);
    rooms.sort_by_key(|room| room.min.x);
    Ok(Layout {
        links: (1..rooms.len()).map(|room| [room - 1, room]).collect(),
        rooms: rooms.into_iter().map(Room::plain).collect(),
        surfaces: Some(surfaces),
        ..Layout::default()
    })
}

fn is_prize(thing: Thing) -> bool {
    matches!(thing, Thing::Treasure | Thing::Key(_))
}

fn area_of(columns: &Range<i32>, size: Size) -> Rect {
    Rect { min: Cell::new(columns.start, 0), max: Cell::new(columns.end, size.height) }
}

fn size_of(draft: &mut Draft, strides: Strides) -> Result<Size> {
    let preserved = draft.preserved;
    let present = preserved.present_size;
    if draft.job.base.is_some_and(|base| base.selection.is_some()) {
        return Ok(present);
    }
    let keys = draft.setting(&KEYS);
    let least = Size::new(2 * END_COLUMNS + keys * LEAST_LOCK_COLUMNS, Style::least_height(strides));
    let usual =
        Size::new(USUAL_SIZE.width + keys * USUAL_LOCK_COLUMNS, USUAL_SIZE.height.max(least.height + 18));
    let side = |asked: i32, usual: i32| if asked == 0 { usual } else { asked };
    let size =
        Size::new(side(draft.setting(&WIDTH), usual.width), side(draft.setting(&HEIGHT), usual.height));
    ensure!(
        size.width >= least.width,
        "setting `width` must be at least {}, with `keys` at {keys}",
        least.width
    );
    ensure!(
        size.height >= least.height,
        "setting `height` must be at least {}, for this player's jump",
        least.height
    );
    let Some(last_pin) = preserved.pins.last() else {
        return Ok(if size == present { size } else { size.max(preserved.size) });
    };
    // The stretch at the right edge has the exit. After any other there must be space for one.
    let width = if last_pin.max.x == present.width {
        present.width
    } else {
        size.width.max(last_pin.max.x + END_COLUMNS)
    };
    let kept_size = Size::new(width, present.height);
    let is_asked_otherwise = |asked: i32, side: i32| asked != 0 && asked != side;
    if is_asked_otherwise(draft.setting(&WIDTH), width)
        || is_asked_otherwise(draft.setting(&HEIGHT), present.height)
    {
        draft.warnings.push(format!("the level is {kept_size} cells, to hold its pins and hand work"));
    }
    Ok(kept_size)
}

fn spans_between_pins(draft: &Draft, style: &Style) -> Vec<Span> {
    let size = draft.canvas.size();
    let floor_at = |x: i32| {
        let top = (0..size.height).find(|&y| !draft.canvas.is_ground(Cell::new(x, y)));
        let floor = top.filter(|&y| y >= style.strides.headroom()).unwrap_or(*style.floors.end());
        (0..size.width).contains(&x).then_some(floor)
    };
    let pins = &draft.preserved.pins;
    let starts = [0].into_iter().chain(pins.iter().map(|pin| pin.max.x));
    let ends = pins.iter().map(|pin| pin.min.x).chain([size.width]);
    let span = |(start, end): (i32, i32)| Span {
        columns: start..end,
        floor_before: floor_at(start - 1),
        floor_after: floor_at(end),
        locks: Vec::new(),
    };
    starts.zip(ends).filter(|(start, end)| start < end).map(span).collect()
}

/// Each lock that no kept stretch has goes to the span with the most space for it.
fn deal_locks(draft: &mut Draft, spans: &mut [Span]) {
    let is_kept = |&letter: &char| {
        let lock = draft.lock(letter);
        draft.entities.iter().any(|entity| entity.kind == kinds::DOOR && entity.lock() == lock)
    };
    let lacking: Vec<_> =
        (0..draft.setting(&KEYS) as usize).map(lock_of).filter(|letter| !is_kept(letter)).collect();
    let share = |span: &Span| span.free_columns() / (span.locks.len() as i32 + 1);
    for letter in lacking {
        match spans.iter_mut().filter(|span| share(span) >= LEAST_LOCK_COLUMNS).max_by_key(|span| share(span))
        {
            Some(span) => span.locks.push(letter),
            None => {
                draft.warnings.push(format!("what stays of the level leaves no space for the key {letter}"))
            }
        }
    }
}

fn carve(draft: &mut Draft, stretch: &Stretch, surfaces: &mut Grid<Surface>) {
    for (x, &top) in stretch.columns.clone().zip(&stretch.ground) {
        for y in 0..top {
            draft.canvas.set(Cell::new(x, y), ROOM);
        }
    }
    for &(cell, block) in &stretch.blocks {
        let (terrain, surface) = match block {
            Block::Rock => (ROCK, Surface::Plain),
            Block::Cave => (HALLWAY, Surface::Plain),
            Block::Fixture(surface) => (ROOM, surface),
        };
        if draft.canvas.is_free(cell) {
            draft.canvas.set(cell, terrain);
            surfaces.set(cell, surface);
        }
    }
}
