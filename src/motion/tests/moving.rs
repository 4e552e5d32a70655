//! Tests of the step.

use proptest::prelude::*;

use super::{course, dies, end_of, play, under_sky};
use crate::grid::{Extent, Point, Vector};
use crate::motion::{Course, Keys, Lift, Route, Stance, Surroundings, Way};
use crate::testing::seeded;

/// How far the player got above where they were after the first ten ticks.
fn height_of(way: &Way) -> f64 {
    way.bodies[9].centre.y - way.bodies.iter().skip(9).map(|body| body.centre.y).fold(f64::MAX, f64::min)
}

fn flat(settings: &[(&str, f64)]) -> Course {
    course(&under_sky(14, &["@...................", "####################"]), settings)
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, slack: f64) {
    assert!((found - wanted).abs() <= slack, "{found} is not {wanted}");
}

#[test]
fn a_held_jump_has_the_height_and_the_time_that_are_set_and_a_tap_is_lower() {
    for (jump, seconds) in [(1.0, 0.2), (3.3, 0.4), (4.5, 0.4), (9.0, 0.8)] {
        let course = flat(&[("jump", jump), ("jump_time", seconds)]);
        let held = play(&course, "none:10,up:120");
        assert_near(height_of(&held), jump + 0.025, 0.01);
        let rising = held.bodies.iter().filter(|body| body.velocity.y < 0.0).count();
        assert_near(rising as f64, seconds * 60.0, 1.0);
        assert!(height_of(&play(&course, "none:10,up:1,none:60")) < jump / 2.0);
    }
}

#[test]
fn the_player_gathers_speed_over_the_run_up_and_comes_to_rest() {
    let way = play(&flat(&[("speed", 12.0), ("run_up", 0.5)]), "none:10,right:40,none:40");
    assert_near(way.bodies[24].velocity.x, 0.1, 1e-9);
    assert_near(way.bodies[49].velocity.x, 0.2, 1e-9);
    assert_near(way.bodies[89].velocity.x, 0.0, 1e-9);
}

#[test]
fn a_jump_works_a_moment_after_an_edge_and_a_moment_before_landing() {
    let ledge = course(&under_sky(5, &["@.........", "##........", "##........", "##........"]), &[]);
    let walk = play(&ledge, "none:10,right:60");
    let off_edge = walk.bodies.iter().rposition(|body| body.stance == Stance::Standing).unwrap() - 9;
    let jumps_after =
        |ticks| height_of(&play(&ledge, &format!("none:10,right:{},up:30", off_edge + ticks))) > 2.0;
    assert!(jumps_after(4));
    assert!(!jumps_after(8));

    let flat = flat(&[]);
    let in_air = play(&flat, "none:10,up:100")
        .bodies
        .iter()
        .skip(10)
        .filter(|body| body.stance == Stance::InAir)
        .count();
    let jumps_again = |early: usize| {
        end_of(&play(&flat, &format!("none:10,up:30,none:{},up:{}", in_air - 30 - early, early + 15))).y
            < 13.0
    };
    assert!(jumps_again(3));
    assert!(!jumps_again(9));
}

#[test]
fn a_platform_is_jumped_through_stood_on_and_dropped_through() {
    let course = course(&under_sky(4, &["===", "...", ".@.", "###"]), &[]);
    assert_near(end_of(&play(&course, "none:10,up:80")).y, 3.6, 1e-6);
    assert_near(end_of(&play(&course, "none:10,up:80,down:5,none:60")).y, 6.6, 1e-6);
}

#[test]
fn a_walker_keeps_to_the_ground_over_a_hill() {
    for speed in [2.0, 6.0, 25.0] {
        let hill =
            course(&under_sky(2, &["..../#\\....", "@../###\\...", "###########"]), &[("speed", speed)]);
        let way = play(&hill, "none:10,right:400");
        assert!(way.bodies.iter().skip(10).all(|body| body.stance == Stance::Standing), "{speed}");
        assert_near(height_of(&way), 2.0, 1e-6);
        assert_near(end_of(&way).x, 10.6, 1e-6);
    }
}

#[test]
fn a_ladder_is_climbed_through_its_shaft_and_its_top_is_stood_on() {
    let course = course(&["....", "....", "#|##", "#|##", "@|..", "####"], &[]);
    let hanging = play(&course, "right:8,up:25,none:60");
    assert_eq!(hanging.bodies.last().unwrap().stance, Stance::Climbing);
    let on_top = play(&course, "right:8,up:90,none:10");
    assert_near(end_of(&on_top).y, 1.6, 1e-6);
    assert_near(end_of(&play(&course, "right:8,up:90,down:90")).y, 4.6, 1e-6);
}

#[test]
fn spikes_and_the_bottom_edge_kill() {
    let spikes = course(&under_sky(5, &["@..^....", "########"]), &[]);
    assert!(dies(&play(&spikes, "right:60")));
    assert!(!dies(&play(&spikes, "right:10,right+up:50")));
    assert!(dies(&play(&course(&["@...", "#..#"], &[]), "right:90")));
}

#[test]
fn air_jumps_and_wall_jumps_are_there_only_if_they_are_set() {
    let twice = "none:10,up:24,none:1,up:24,none:1,up:40";
    assert_near(height_of(&play(&flat(&[]), twice)), 3.3, 0.1);
    assert_near(height_of(&play(&flat(&[("air_jumps", 1.0)]), twice)), 6.6, 0.1);
    let off_wall = "left:10,up:24,none:1,up:40";
    assert_near(height_of(&play(&flat(&[]), off_wall)), 3.3, 0.1);
    let kicked = play(&flat(&[("wall_jump", 1.0)]), off_wall);
    assert_near(height_of(&kicked), 6.6, 0.1);
    assert!(end_of(&kicked).x > 1.0);
}

#[test]
fn a_lift_carries_its_rider_every_way() {
    let mut course = course(&under_sky(6, &[".@........", "..........", ".........."]), &[]);
    let points = [(1.5, 7.5), (6.5, 7.5), (6.5, 2.5)].map(Point::from).into();
    course.lifts.push(Lift { route: Route { points, speed: 0.05 }, size: Extent::new(2.0, 1.0), age: 0 });
    let way = play(&course, "none:400");
    assert!(way.bodies.iter().skip(10).all(|body| body.stance == Stance::Standing));
    assert_near(way.bodies[199].centre.y, 1.6, 1e-6);
    assert_near(way.bodies[199].centre.x, 6.5, 0.3);
    assert_near(end_of(&way).y, 6.6, 1e-6);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn no_keys_and_no_abilities_take_a_body_into_a_wall(
        cells in prop::collection::vec(prop::sample::select(&b"......##=|/\\"[..]), 100),
        presses in prop::collection::vec((0..16_u8, 1..20_usize), 40),
        speed in 0.0..200.0, jump in 0.0..30.0, jump_time in 0.0..1.0, wall_jump in 0..2_u8,
    ) {
        let mut rows: Vec<_> = cells.chunks(10).map(|row| String::from_utf8(row.into()).unwrap()).collect();
        rows[4].replace_range(4..5, "@");
        rows.push("#".repeat(10));
        let settings = [("speed", speed), ("jump", jump), ("jump_time", jump_time), ("wall_jump", wall_jump.into())];
        let course = course(&rows, &settings);
        let input = presses.into_iter().flat_map(|(bits, ticks)| std::iter::repeat_n(keys_of(bits), ticks));
        let way = course.play(input.collect());
        prop_assert!(!dies(&way));
        for body in way.bodies {
            let near = Surroundings::of(&course.stage, body.centre, course.abilities.half, Vector::zero());
            prop_assert!(!near.is_blocked(body.centre), "{body:?}");
        }
    }
}

pub fn keys_of(bits: u8) -> Keys {
    Keys { left: bits & 1 > 0, right: bits & 2 > 0, up: bits & 4 > 0, down: bits & 8 > 0, space: false }
}
