//! Walking on the grids that are not orthogonal.

use super::{press, start};
use crate::grid::{Cell, Lattice, PixelVector};
use crate::rules::Look;
use crate::testing::{TestProject, look, other_grids, project};

const START: Cell = Cell::new(6, 6);

/// A level with the start in its middle, and ground wherever `is_ground` says so.
fn level(lattice: Lattice, is_ground: impl Fn(Cell) -> bool) -> TestProject {
    let mut text = String::new();
    for y in 0..13 {
        for x in 0..13 {
            text.push(match Cell::new(x, y) {
                START => '@',
                cell if is_ground(cell) => '.',
                _ => '#',
            });
        }
        text.push('\n');
    }
    project(&text, &Look { lattice, ..look("classic") })
}

/// How far the player has moved on the screen after holding some keys.
fn way_after(level: &TestProject, script: &str) -> PixelVector {
    let projection = level.level().projection();
    let mut game = start(level);
    press(&mut game, script);
    projection.ground_to_pixels(game.player(1.0)) - projection.centre_of(START)
}

#[test]
fn keys_move_in_the_directions_of_the_screen() {
    for lattice in other_grids() {
        let open_ground = level(lattice, |_| true);
        for (key, direction) in
            [("up", [0.0, -1.0]), ("left", [-1.0, 0.0]), ("down", [0.0, 1.0]), ("right", [1.0, 0.0])]
        {
            let way = way_after(&open_ground, &format!("{key}:15")).normalize();
            assert!((way - direction.into()).length() < 1e-6, "{key} on {lattice:?} goes {way:?}");
        }
    }
}

#[test]
fn the_player_stays_within_the_shape_of_a_lone_cell() {
    for lattice in other_grids() {
        let lone_cell = level(lattice, |_| false);
        let projection = lone_cell.level().projection();
        for keys in ["up", "left", "down", "right", "up+left", "up+right", "down+left", "down+right"] {
            let way = way_after(&lone_cell, &format!("{keys}:60"));
            assert!(way.length() > 0.5, "{keys} on {lattice:?} goes nowhere");
            assert_eq!(
                projection.cell_at(projection.centre_of(START) + way * 1.5),
                START,
                "{keys} on {lattice:?}"
            );
        }
    }
}
