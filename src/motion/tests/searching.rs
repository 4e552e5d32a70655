//! Tests of the search and the survey.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::moving::keys_of;
use super::{course, play, under_sky};
use crate::dungeon::kinds::KEY;
use crate::grid::{Cell, Extent, Point};
use crate::id::EntityId;
use crate::motion::frontier::Grain;
use crate::motion::{Course, Ending, Lift, Route, Stance, Verdict};
use crate::project::Entity;

fn is_won(course: &Course) -> bool {
    match course.find_exit() {
        Verdict::Reached(way) => {
            assert!(matches!(way.ending, Some(Ending::Exit(_))));
            true
        }
        Verdict::Unreachable { .. } => false,
        Verdict::CutShort { .. } => panic!("the search was cut short"),
    }
}

fn wall(height: usize) -> Vec<String> {
    let mut rows = vec![".....#...."; height];
    rows[height - 1] = "@....#...>";
    rows.push("##########");
    under_sky(6, &rows)
}

fn gap(width: usize) -> Vec<String> {
    under_sky(8, &[&format!("@.....{}...>", ".".repeat(width)), &format!("######{}####", ".".repeat(width))])
}

#[test]
fn a_wall_is_passed_if_it_is_no_higher_than_the_jump() {
    for (jump, highest) in [(0.9, 0), (1.0, 1), (2.9, 2), (3.0, 3), (4.5, 4)] {
        for speed in [1.0, 6.0, 20.0] {
            let settings = [("jump", jump), ("speed", speed)];
            assert!(highest == 0 || is_won(&course(&wall(highest), &settings)), "{jump} {speed}");
            assert!(!is_won(&course(&wall(highest + 1), &settings)), "{jump} {speed}");
        }
    }
}

#[test]
fn a_gap_is_crossed_exactly_if_some_running_jump_crosses_it() {
    for speed in [4.0, 6.0, 7.3, 10.0] {
        for width in 3..12 {
            let course = course(&gap(width), &[("speed", speed)]);
            let jumps_over =
                |ticks| play(&course, &format!("right:{ticks},right+up:200")).ending == Some(Ending::Exit(0));
            assert_eq!(is_won(&course), (1..120).any(jumps_over), "{width} cells at {speed}");
        }
    }
}

#[test]
fn an_exit_out_of_reach_names_the_nearest_place() {
    let Verdict::Unreachable { nearest, .. } = course(&wall(5), &[]).find_exit() else { panic!() };
    assert_eq!(Cell::under(nearest), Cell::new(4, 10));
}

#[test]
fn a_door_needs_a_key_that_can_be_reached() {
    let with_key_at = |row: usize| {
        let mut rows = [
            ".......#..",
            ".......#..",
            ".......#..",
            ".......#..",
            ".......#..",
            "...@...A.>",
            "##########",
        ]
        .map(String::from);
        rows[row].replace_range(0..1, "a");
        course(&rows, &[])
    };
    assert!(is_won(&with_key_at(2)));
    assert!(!is_won(&with_key_at(0)));
}

#[test]
fn ladders_air_jumps_wall_jumps_and_lifts_open_ways() {
    assert!(!is_won(&course(&wall(6), &[])));
    assert!(is_won(&course(&wall(6), &[("air_jumps", 1.0)])));
    assert!(is_won(&course(&wall(6), &[("wall_jump", 1.0)])));
    let with_ladder: Vec<_> = wall(6).iter().map(|row| row.replace(".#.", "|#.")).collect();
    assert!(is_won(&course(&with_ladder, &[])));

    let mut ferry = course(&gap(24), &[]);
    assert!(!is_won(&ferry));
    let points = vec![Point::new(27.0, 9.5), Point::new(8.0, 9.5)];
    ferry.lifts.push(Lift { route: Route { points, speed: 0.05 }, size: Extent::new(2.0, 1.0), age: 0 });
    assert!(is_won(&ferry));
}

#[test]
fn a_search_that_cannot_keep_track_of_all_locks_claims_nothing() {
    let mut course = course(&wall(5), &[]);
    for lock in 0..=64 {
        course.add_key(Entity::new(EntityId(lock), KEY, Cell::new(9, 0)).with_lock(lock.to_string()));
    }
    assert!(matches!(course.find_exit(), Verdict::CutShort { .. }));
}

#[test]
fn a_deep_pit_is_a_dead_end_and_a_shallow_one_is_not() {
    let mut rows = vec!["@..........>", "##..###..###", "##..###..###"];
    rows.extend(["#######..###"; 3]);
    rows.push("############");
    let survey = course(&under_sky(6, &rows), &[]).survey();
    assert_eq!(survey.dead_ends, [Cell::new(7, 11), Cell::new(8, 11)]);
    assert!(survey.reaches_exit);
    assert!(survey.reached.get(Cell::new(4, 3)) && !survey.reached.get(Cell::new(4, 2)));
}

#[test]
fn a_drop_without_the_key_is_a_dead_end() {
    let mut rows = vec!["a.@....#..", "#####..#.."];
    rows.extend(["#####..#.."; 4]);
    rows.extend(["#####..A.>", "##########"]);
    let survey = course(&rows, &[]).survey();
    assert!(survey.reaches_exit);
    assert_eq!(survey.dead_ends, [Cell::new(5, 6), Cell::new(6, 6)]);
}

/// The search merges moments that are alike. This holds it to a player who presses keys at random, on any tick.
/// With `WARREN_SEEDS` it measures how often the search misses a way, and fails with those seeds.
#[test]
fn random_play_comes_to_stand_nowhere_that_the_search_misses() {
    let levels = std::env::var("WARREN_SEEDS").map_or(12, |seeds| seeds.parse().unwrap());
    let mut missed = Vec::new();
    for seed in 0..levels {
        let mut dice = Pcg32::seed_from_u64(seed);
        let mut rows = Vec::new();
        for _ in 0..12 {
            let symbols = b"....................................######^=/\\|";
            rows.push(
                (0..20).map(|_| char::from(symbols[dice.random_range(0..symbols.len())])).collect::<String>(),
            );
        }
        rows[11].replace_range(9..10, "@");
        rows.push("#".repeat(20));
        let course =
            course(&rows, &[("speed", dice.random_range(4.0..11.0)), ("jump", dice.random_range(1.2..3.5))]);
        let survey = course.survey_at(Grain::FINE);
        for _ in 0..100 {
            let mut input = Vec::new();
            while input.len() < 600 {
                input.extend(std::iter::repeat_n(keys_of(dice.random_range(0..8)), dice.random_range(1..25)));
            }
            let way = course.play(input);
            let lived = &way.bodies[..way.bodies.len() - 1];
            let mut stood = lived.iter().filter(|body| body.stance == Stance::Standing);
            if let Some(body) = stood.find(|body| !survey.reached.get(Cell::under(body.centre))) {
                missed.push((seed, body.centre));
                break;
            }
        }
    }
    assert!(missed.is_empty(), "{missed:?}");
}
