//! The stretches that have a prize off the way to the exit: a key, or treasure.

use super::builder::{Block, Builder, Thing};
use super::obstacles::{hill_height, tunnel};
use crate::generate::dice::Dice;
use crate::tileset::Surface;

type SideRoute = fn(&mut Builder, Thing);

/// Builds one of the side routes that the player, the terrains and the space here allow.
pub fn side_route(builder: &mut Builder, prize: Thing) {
    let style = builder.style;
    let has_sky = style.has_ascents() && builder.rows_of_sky() >= least_altitude(builder);
    let has_hill = style.has_ascents() && builder.rows_of_sky() >= hill_height(builder);
    // A wider player does not fit through the hole that a ladder makes.
    let has_shaft = style.has_ladders() && style.strides.width == 1;
    let has_depth = has_shaft && builder.floor + cellar_depth(builder) + 2 <= style.height;
    let hilltop: SideRoute = |builder, prize| tunnel(builder, Some(prize));
    let choices: [(bool, i32, SideRoute); 5] = [
        (has_sky, 30, lookout),
        (has_sky && style.strides.gap(0) > 0, 60, skyway),
        (has_hill, style.caves / 3, hilltop),
        (has_depth, style.caves * 3 / 4, cellar),
        (has_depth && style.has_planks(), 30, gully),
    ];
    let route = choose(builder.dice, &choices).map_or(wayside as SideRoute, |index| choices[index].2);
    route(builder, prize);
}

/// Draws by weight among the choices that are possible, and returns its index.
pub fn choose<T>(dice: &mut Dice, choices: &[(bool, i32, T)]) -> Option<usize> {
    let weights: Vec<_> = choices
        .iter()
        .map(|&(is_possible, weight, _)| if is_possible { weight as usize } else { 0 })
        .collect();
    dice.by_weight(&weights)
}

/// The prize lies on the way itself.
pub fn wayside(builder: &mut Builder, prize: Thing) {
    builder.stand(prize, builder.x + 1, builder.floor);
    builder.flat(3);
}

/// An island at this height is out of reach of a jump, and can be walked under.
fn least_altitude(builder: &Builder) -> i32 {
    builder.style.strides.headroom() + 1
}

/// Builds a way up from the ground, and returns the row that it leads to.
fn way_up(builder: &mut Builder) -> i32 {
    let least = least_altitude(builder);
    let altitude =
        builder.dice.between(least, least + 2 + builder.style.relief / 20).min(builder.rows_of_sky());
    builder.flat(5 + builder.style.strides.width);
    builder.ascent(builder.x, -1, builder.floor - altitude..builder.floor);
    builder.floor - altitude
}

fn lookout(builder: &mut Builder, prize: Thing) {
    let y = way_up(builder);
    let width = builder.dice.between(4, 6);
    builder.perch(builder.x..builder.x + width, y, false);
    builder.stand(prize, builder.x + width - 2, y);
    builder.flat(width + 1);
}

/// Jumps from perch to perch, over ground that is safe to fall on.
fn skyway(builder: &mut Builder, prize: Thing) {
    let mut y = way_up(builder);
    let lowest = builder.floor - least_altitude(builder);
    let highest = builder.floor - builder.rows_of_sky();
    let most = builder.style.strides.rise_over_a_gap();
    let mut x = builder.x;
    for _ in 0..builder.dice.between(2, 3) {
        let width = builder.roll_landing();
        builder.perch(x..x + width, y, true);
        let shift = builder.dice.between(-most, most / 2).clamp(highest - y, lowest - y);
        x += width + builder.roll_gap(shift);
        y += shift;
    }
    let width = builder.style.strides.landing + 3;
    builder.perch(x..x + width, y, false);
    builder.stand(prize, x + width / 2, y);

    let end = x + width + 1;
    if builder.style.has_slopes() && builder.style.relief > 0 {
        let dip = builder.dice.between(1, 3).min(builder.rows_below());
        let length = builder.dice.between(2, 4);
        builder.flat(2);
        builder.incline(dip);
        builder.flat(length);
        let rise = builder.dice.between(0, dip);
        builder.incline(-rise);
    }
    builder.flat((end - builder.x).max(1));
}

fn cellar_depth(builder: &Builder) -> i32 {
    builder.style.strides.height + 5
}

/// A ladder leads down to a cave under the way. A long cave has one at each end.
fn cellar(builder: &mut Builder, prize: Thing) {
    let top = builder.floor;
    let deepest = builder.style.height - 2;
    let bottom = (top + cellar_depth(builder) + builder.dice.between(0, 3)).min(deepest);
    let left = builder.x + 2;
    let mut right = left + 2 + builder.roll_landing();
    let mut spikes = Vec::new();
    for _ in 0..builder.dice.between(0, 2) {
        let gap = builder.roll_cave_gap();
        spikes.push(right..right + gap);
        right += gap + builder.roll_landing();
    }
    right += 2;
    for x in left..right {
        let from_wall = (x - left).min(right - 1 - x);
        let roof = top + 2 + (2 - from_wall).max(builder.dice.between(-1, 1)).max(0);
        builder.hollow(x, roof..bottom);
    }
    let (shafts, prize_column) = match (spikes.len(), builder.dice.percent(50)) {
        (2, _) => (vec![left, right - 1], spikes[0].end + 1),
        (_, true) => (vec![left], right - 2),
        (_, false) => (vec![right - 1], left + 1),
    };
    for columns in spikes {
        builder.fill_row(columns, bottom, Block::Fixture(Surface::Deadly));
    }
    for &x in &shafts {
        builder.fill_column(x, top..bottom, Block::Fixture(Surface::Ladder));
    }
    builder.stand(prize, prize_column, bottom);

    builder.flat(4);
    if builder.style.has_slopes() && builder.style.relief > 0 {
        let columns = right - 2 - builder.x;
        let mound = builder.dice.between(0, 2).min(builder.rows_above()).min((columns - 2) / 2).max(0);
        builder.incline(-mound);
        builder.flat(columns - 2 * mound);
        builder.incline(mound);
    }
    builder.flat(right + 2 - builder.x);
}

/// A bridge, with a ladder down through it.
fn gully(builder: &mut Builder, prize: Thing) {
    builder.flat(2);
    let left = builder.x;
    let right = left + builder.dice.between(7, 10);
    let bottom = builder.floor + cellar_depth(builder) - builder.dice.between(0, 2);
    builder.columns(1, bottom - 1);
    builder.columns(right - left - 1, bottom);
    builder.fill_row(left..right, builder.floor, Block::Fixture(Surface::OneWay));
    builder.fill_column(left + 2, builder.floor..bottom, Block::Fixture(Surface::Ladder));
    builder.stand(prize, right - 2, bottom);
    builder.flat(2);
}
