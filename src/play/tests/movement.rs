//! Tests of walking, walls, balls and the side view.

use proptest::prelude::*;

use super::{assert_player_at, centre_of, effects, play, press, put, start};
use crate::grid::{Cell, Point, Rect, Vector};
use crate::play::axis::Axis;
use crate::play::components::{Collider, Position};
use crate::play::physics::sweep;
use crate::play::{Edition, Event, Game, Keys, PROPERTIES};
use crate::project::{Collision, LevelEdit};
use crate::testing::{EXAMPLE, classic, paint, seeded};
use crate::tileset::Flips;

#[test]
fn the_player_stops_at_walls_and_slides_along_them() {
    let room = "######\n#@...#\n#....#\n######";
    assert_player_at(&play(room, "right:10"), 2.5, 1.5);
    assert_player_at(&play(room, "right:200"), 4.6, 1.5);
    assert_player_at(&play(room, "right+up:200"), 4.6, 1.4);
}

#[test]
fn a_one_cell_gap_needs_no_exact_aim() {
    assert_player_at(&play("@...\n##.#\n##.#", "right:17,down:60"), 2.4, 2.6);
}

#[test]
fn walking_animates_and_each_press_of_space_sounds_once() {
    let tile_after = |script| play("@.......", script).figures(1.0)[0].tile;
    assert_ne!(tile_after("right:1"), tile_after("right:9"));
    assert_eq!(tile_after("right:1").flipped(Flips::HORIZONTAL), tile_after("left:1"));
    assert_eq!(effects(&mut play("@", "space:30,none:1,space:1")), ["swing"; 2]);
}

#[test]
fn a_ball_keeps_bouncing_inside_its_room() {
    let mut game = play("@#####\n##...#\n##.o.#\n##...#", "");
    let room = Rect::of(Cell::new(3, 2)).grown(1);
    for _ in 0..600 {
        press(&mut game, "none:1");
        assert!(room.contains(Cell::under(centre_of(&game, "ball").unwrap())));
    }
    let bounces = effects(&mut game).into_iter().filter(|&name| name == "bounce").count();
    assert!(bounces > 20, "{bounces}");
}

#[test]
fn balls_bounce_off_each_other() {
    let mut game = play("@#o..o.o..o", "");
    for _ in 0..2000 {
        press(&mut game, "none:1");
        let balls = game.entities().into_iter().filter(|entity| entity.kind == "ball");
        let columns: Vec<_> = balls.map(|ball| ball.centre.x).collect();
        assert_eq!(columns.len(), 4);
        let keep_their_order_and_distance = columns.windows(2).all(|pair| pair[1] - pair[0] >= 0.3);
        assert!(keep_their_order_and_distance, "{columns:?}");
    }
}

#[test]
fn in_the_first_edition_s_side_view_the_player_falls_jumps_and_climbs() {
    let rows = ["..........", "........#.", "........#.", "@.......#.", "........#.", "...##...#."];
    let mut project = classic(&rows.join("\n"));
    project.step_level(LevelEdit::SetSideView(true));
    for y in 1..6 {
        put(&mut project, "ladder", [7, y]);
    }
    let mut game = Game::start_by(Edition::First, &project, None).unwrap();
    press(&mut game, "right:60");
    assert_player_at(&game, 2.6, 5.6);
    press(&mut game, "right+up:1,right:80");
    assert_player_at(&game, 7.6, 5.6);
    press(&mut game, "up:30,none:60");
    assert!((game.player(1.0).y - 3.35).abs() < 0.01, "a climber hangs on");
    press(&mut game, "up:60,right:80");
    assert_player_at(&game, 9.6, 5.6);
}

/// The cells under a square that is just smaller than the player.
fn cells_under_player(centre: Point) -> Rect {
    let half = Vector::splat(0.399);
    Rect::spanning(Cell::under(centre - half), Cell::under(centre + half))
}

/// Sets an entity's own speed, if it has one, and its velocity on the axis with this index.
fn kick(game: &mut Game, serial: u32, axis: usize, value: f64) {
    let (_, values) = game.inspect(serial).unwrap();
    for (property, _) in values {
        if PROPERTIES[property].name == "speed" {
            game.apply(Event::Set { serial, property, value }).unwrap();
        }
    }
    let velocity_x = PROPERTIES.iter().position(|property| property.component == "Velocity").unwrap();
    game.apply(Event::Set { serial, property: velocity_x + axis, value }).unwrap();
}

fn arrow_keys(bits: u8) -> Keys {
    Keys { left: bits & 1 > 0, right: bits & 2 > 0, up: bits & 4 > 0, down: bits & 8 > 0, space: false }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn nothing_passes_through_a_wall_at_any_speed(moves in prop::collection::vec((0..2_usize, -40.0..40.0), 200)) {
        let project = classic(EXAMPLE);
        let collision = Collision::of(project.project(), project.level());
        let mut centre = Point::new(4.5, 4.5);
        for (axis, distance) in moves {
            let before = centre;
            sweep(&collision, &mut centre, 0.4, Axis::BOTH[axis], distance);
            let swept = cells_under_player(before).union(cells_under_player(centre));
            prop_assert!(swept.cells().all(|cell| !collision.is_solid(cell)));
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn nothing_in_a_game_gets_through_a_wall_or_a_corner_at_any_speed(
        kicks in prop::collection::vec((0..12_usize, 0..2_usize, -9000.0..9000.0, 0..16_u8), 60),
        side_view: bool,
    ) {
        // Every entity starts in a room of three by three cells, which meets the next only at a corner.
        let mut project = classic("@om##...\n.oo##...\nmoo##...\n###.....\n###.....");
        project.step_level(paint([[3, 0], [3, 1], [3, 2], [4, 2]].map(Cell::from), 0));
        project.step_level(LevelEdit::SetSideView(side_view));
        let mut game = start(&project);
        for (index, axis, value, key_bits) in kicks {
            let entities = game.entities();
            kick(&mut game, entities[index % entities.len()].serial, axis, value);
            for _ in 0..4 {
                game.tick(arrow_keys(key_bits)).unwrap();
                for (position, collider) in game.world.query_mut::<(&Position, &Collider)>() {
                    let inside = collider.half - 1e-5..3.0 - collider.half + 1e-5;
                    let centre = position.now;
                    prop_assert!(inside.contains(&centre.x) && inside.contains(&centre.y), "{centre:?}");
                }
            }
        }
    }
}
