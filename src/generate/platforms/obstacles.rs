//! The stretches that the way to the exit leads over.

use super::builder::{Block, Builder, Thing};
use crate::tileset::Surface;

pub fn meadow(builder: &mut Builder) {
    let length = builder.dice.between(4, 7);
    builder.flat(length);
}

pub fn hills(builder: &mut Builder) {
    let mut direction = builder.roll_direction();
    builder.flat(1);
    for _ in 0..builder.dice.between(2, 3) {
        let rows =
            builder.dice.between(1, 2 + builder.style.relief / 20).min(builder.rows_towards(direction));
        builder.incline(rows * direction);
        builder.landing();
        if builder.dice.percent(70) {
            direction = -direction;
        }
    }
}

pub fn terraces(builder: &mut Builder) {
    let direction = builder.roll_direction();
    builder.flat(1);
    for _ in 0..builder.dice.between(2, 3) {
        let rows = builder.dice.between(1, builder.style.strides.rise).min(builder.rows_towards(direction));
        builder.floor += rows * direction;
        builder.landing();
    }
}

pub fn cliff(builder: &mut Builder) {
    let direction = builder.roll_direction();
    let space = builder.rows_towards(direction);
    let least = builder.style.strides.rise + 2;
    let rows = builder.dice.between(least, least + space * builder.style.relief / 100).min(space);
    builder.flat(1);
    if rows >= least {
        builder.cliff(rows * direction);
    }
    builder.flat(1);
}

/// Gaps, with pillars between them.
pub fn pits(builder: &mut Builder) {
    let has_spikes = builder.dice.percent(50) && builder.style.has_spikes();
    builder.flat(builder.style.strides.landing);
    for _ in 0..builder.dice.between(1, 2 + builder.style.difficulty / 40) {
        let shift = roll_leap(builder);
        let gap = builder.roll_gap(shift);
        if has_spikes {
            builder.spike_pit(gap, builder.floor.max(builder.floor + shift) + 2);
        } else {
            builder.columns(gap, builder.style.height);
        }
        builder.floor += shift;
        builder.landing();
    }
}

/// A chasm, with planks and islands to cross it by.
pub fn crossing(builder: &mut Builder) {
    let has_spikes = builder.dice.percent(35) && builder.style.has_spikes();
    let planks_percent = builder.dice.between(0, 2) * 50;
    builder.flat(builder.style.strides.landing);
    let mut width = 0;
    for _ in 0..builder.dice.between(2, 3 + builder.style.difficulty / 50) {
        let shift = roll_leap(builder);
        width += builder.roll_gap(shift);
        builder.floor += shift;
        let left = builder.x + width;
        width += builder.roll_landing();
        let wants_planks = builder.dice.percent(planks_percent);
        builder.perch(left..builder.x + width, builder.floor, wants_planks);
    }
    width += builder.roll_gap(0);
    if has_spikes {
        builder.spike_pit(width, builder.style.height - 2);
    } else {
        builder.columns(width, builder.style.height);
    }
    builder.landing();
}

/// How many rows lower the far side of a gap is.
fn roll_leap(builder: &mut Builder) -> i32 {
    let most = if builder.style.relief > 0 { builder.style.strides.rise_over_a_gap() } else { 0 };
    builder.roll_shift(most)
}

pub fn spike_beds(builder: &mut Builder) {
    builder.flat(builder.style.strides.landing);
    for _ in 0..builder.dice.between(1, 2 + builder.style.difficulty / 50) {
        let gap = builder.roll_gap(0);
        builder.spike_pit(gap, builder.floor);
        builder.landing();
    }
}

/// The rows from the floor of a tunnel's mouth to the top of its hill.
pub fn hill_height(builder: &Builder) -> i32 {
    builder.style.strides.height + 6
}

/// A cave through a hill. The prize is on top of the hill.
pub fn tunnel(builder: &mut Builder, prize: Option<Thing>) {
    let entrance = builder.floor;
    let spare_rows = (builder.rows_of_sky() - hill_height(builder)).min(2);
    let shoulder = if builder.style.has_inclines() { builder.dice.between(2, 3 + spare_rows) } else { 0 };
    builder.flat(5 + builder.style.strides.width);
    let left = builder.x;
    tunnel_floor(builder);

    let ceiling = entrance - builder.style.strides.height - 1;
    let mut summit = ceiling;
    for x in left..builder.x {
        let from_mouth = (x - left).min(builder.x - 1 - x);
        let rise = from_mouth.min(shoulder).min((builder.x - left - 3) / 2);
        let top = ceiling - 2 - rise;
        let roof = ceiling - (from_mouth / 2).min(rise - builder.dice.between(1, 2)).max(0);
        builder.fill_column(x, top..roof, Block::Rock);
        builder.hollow(x, roof..builder.ground_at(x));
        if builder.style.has_slopes() && from_mouth == rise && rise > 0 {
            let slope = if x - left == from_mouth { Surface::SlopeRight } else { Surface::SlopeLeft };
            builder.fill_column(x, top..top + 1, Block::Fixture(slope));
        }
        summit = summit.min(top);
    }
    if let Some(prize) = prize.filter(|_| builder.style.has_ascents()) {
        builder.ascent(left, -1, ceiling - 2..entrance);
        builder.stand(prize, left.midpoint(builder.x), summit);
    }
    builder.flat(2);
}

/// It dips, and has spikes only where that leaves the space to jump them.
fn tunnel_floor(builder: &mut Builder) {
    let deepest = if builder.style.has_inclines() { builder.rows_below().min(4) } else { 0 };
    let dip = builder.dice.between(0, deepest);
    let mouth = builder.dice.between(2, 4);
    builder.flat(mouth);
    builder.incline(dip);
    builder.landing();
    for _ in 0..builder.dice.between(1, 2) {
        if dip >= 2 {
            let gap = builder.roll_cave_gap();
            builder.spike_pit(gap, builder.floor);
        }
        builder.landing();
    }
    let rise = builder.dice.between(dip - 1, dip).max(0);
    builder.incline(-rise);
    builder.flat(2);
}
