//! Tests of movement and of the search, on levels that are typed as text terrain.

mod moving;
mod searching;

use super::{Abilities, Course, Ending, Way};
use crate::field::{Field, Fields};
use crate::formats::native::builtin_kinds;
use crate::formats::text;
use crate::grid::{Cell, Point};
use crate::play::parse_script;
use crate::project::ONE_CELL;
use crate::tileset::Surface;

fn abilities(settings: &[(&str, f64)]) -> Abilities {
    let fields: Fields = settings.iter().map(|&(name, value)| (name.into(), Field::Float(value))).collect();
    Abilities::of(&fields, ONE_CELL)
}

fn course(rows: &[impl AsRef<str>], settings: &[(&str, f64)]) -> Course {
    let rows: Vec<_> = rows.iter().map(AsRef::as_ref).collect();
    let plain = rows.join("\n").replace(['=', '|', '/', '\\', '^'], ".");
    let layout = text::parse(&plain).unwrap();
    let surface_at = |cell: Cell| match rows[cell.y as usize].as_bytes().get(cell.x as usize)? {
        b'#' => None,
        b'=' => Some(Surface::OneWay),
        b'|' => Some(Surface::Ladder),
        b'/' => Some(Surface::SlopeRight),
        b'\\' => Some(Surface::SlopeLeft),
        b'^' => Some(Surface::Deadly),
        _ => Some(Surface::Plain),
    };
    let (_, kinds) = builtin_kinds().unwrap();
    Course::of_layout(layout.terrain.size(), surface_at, &layout.entities, &kinds, abilities(settings))
        .unwrap()
}

fn play(course: &Course, script: &str) -> Way {
    let script = parse_script(script).unwrap();
    course.play(
        script.into_iter().flat_map(|(keys, ticks)| std::iter::repeat_n(keys, ticks as usize)).collect(),
    )
}

fn end_of(way: &Way) -> Point {
    way.bodies.last().unwrap().centre
}

fn dies(way: &Way) -> bool {
    way.ending == Some(Ending::Death)
}

/// `height` rows of sky over these rows.
fn under_sky(height: usize, rows: &[&str]) -> Vec<String> {
    let sky = std::iter::repeat_n(".".repeat(rows[0].len()), height);
    sky.chain(rows.iter().map(|&row| row.to_owned())).collect()
}
