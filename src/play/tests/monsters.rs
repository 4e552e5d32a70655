//! Tests of monsters, fights and death.

use super::{FULL_HEALTH, centre_of, effects, play, press, set_field, start};
use crate::dungeon::kinds;
use crate::field::{Field, FieldType};
use crate::grid::{Cell, Point};
use crate::play::{Game, Sketch};
use crate::project::LevelEdit;
use crate::testing::classic;

fn is_chasing(game: &Game) -> bool {
    game.sketches(1.0).iter().any(|sketch| matches!(sketch, Sketch::Sight { is_chasing: true, .. }))
}

fn monster_centre(game: &Game) -> Point {
    centre_of(game, "monster").unwrap()
}

/// The first and the last column that the monster's centre reaches while nobody touches a key.
fn columns_walked(game: &mut Game, ticks: u32) -> [i32; 2] {
    let mut first = i32::MAX;
    let mut last = i32::MIN;
    for _ in 0..ticks {
        press(game, "none:1");
        let column = Cell::under(monster_centre(game)).x;
        first = first.min(column);
        last = last.max(column);
    }
    [first, last]
}

#[test]
fn a_monster_sees_chases_round_a_corner_and_gives_up() {
    let mut game = play(
        ".....@....m\n.##########\n...........\n##########.\n...........\n.##########\n...........",
        "none:5",
    );
    assert!(is_chasing(&game));
    press(&mut game, "left:50,down:20,right:100,down:20");
    assert!(is_chasing(&game));
    assert!(monster_centre(&game).x < 2.0, "it goes the long way round");
    press(&mut game, "left:100,down:20,right:100");
    assert!(!is_chasing(&game));
    press(&mut game, "none:1200");
    let centre = monster_centre(&game);
    assert!(centre.x > 6.0 && centre.y < 1.0, "it goes home");
}

#[test]
fn a_monster_behind_a_wall_sees_nothing_and_walks_its_route() {
    let mut project = classic("@#m.........");
    let [_, last_column] = columns_walked(&mut start(&project), 3000);
    assert!(last_column < 6, "with no route it stays near home");

    let stops = vec![Field::Point(Point::new(11.0, 0.0)), Field::Point(Point::new(4.0, 0.0))];
    set_field(&mut project, 0, kinds::MONSTER, "patrol", Field::List(FieldType::Point, stops));
    let mut game = start(&project);
    press(&mut game, "none:300");
    assert_eq!(columns_walked(&mut game, 1500), [4, 11]);
    assert_eq!(game.health(), FULL_HEALTH);
}

#[test]
fn in_side_view_a_monster_keeps_to_its_platform() {
    let mut project = classic("@#..m...\n##.###..\n##......");
    project.step_level(LevelEdit::SetSideView(true));
    assert_eq!(columns_walked(&mut start(&project), 900), [3, 5]);
}

#[test]
fn two_swings_kill_a_monster_but_not_through_a_wall() {
    let fight = "right:1,space:1,none:20,space:1,none:20,space:1,none:20,space:1,none:20";
    let in_the_open = play("@.m#", fight);
    assert_eq!(in_the_open.carried().kills, 1);
    assert_eq!(in_the_open.health(), FULL_HEALTH);
    let across_a_corner = play("@#\n#m", &format!("right+down:9,{fight},down:1,{fight}"));
    assert_eq!(across_a_corner.carried().kills, 0);
}

#[test]
fn death_brings_a_new_pawn_at_the_start_who_keeps_what_was_carried() {
    let mut game = play("@.........a$..m", "right:115");
    while !game.is_dead() {
        press(&mut game, "none:1");
        assert!(game.ticks() < 1000);
    }
    assert!(effects(&mut game).ends_with(&["hurt", "death"]));
    press(&mut game, "none:45");
    assert_eq!(game.player(1.0), Point::new(0.5, 0.5));
    assert_eq!(game.health(), FULL_HEALTH);
    assert_eq!(game.carried().keys.len(), 1);
    assert_eq!(game.carried().treasure, 10);
    assert_eq!(game.carried().deaths, 1);
    assert_eq!(game.run().trace.deaths.len(), 1);
    let (last_line, _) = game.lifecycle().last().unwrap();
    assert!(last_line.starts_with("RestartPlayer"));
}
