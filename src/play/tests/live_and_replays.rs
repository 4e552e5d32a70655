//! Tests of live edits, no-clip and replays.

use super::{assert_player_at, press, start, two_levels};
use crate::dungeon::kinds;
use crate::formats::native;
use crate::grid::{Cell, Point};
use crate::id::EntityId;
use crate::play::{Event, Game, Outcome, PROPERTIES, Replay};
use crate::project::{Entity, LevelEdit, ROOM};
use crate::testing::{TestProject, classic, paint, state_of};

fn send_edits(project: &TestProject, game: &mut Game) {
    game.apply(Event::Edit(project.project().clone())).unwrap();
}

#[test]
fn an_edit_holds_on_the_next_tick_and_leaves_the_rest_of_the_game_alone() {
    let mut project = classic("@aA.......>");
    let mut game = start(&project);
    press(&mut game, "right:31");
    project.step_level(paint([Cell::new(4, 0)], 0));
    send_edits(&project, &mut game);
    press(&mut game, "right:1");
    assert_player_at(&game, 3.6, 0.5);

    project.step_level(paint([Cell::new(4, 0)], ROOM));
    project.step_level(paint([Cell::new(3, 0)], 0));
    send_edits(&project, &mut game);
    assert_player_at(&game, 4.5, 0.5);

    project.step_level(LevelEdit::put_entity(Entity::new(EntityId(7), kinds::TREASURE, Cell::new(6, 0))));
    send_edits(&project, &mut game);
    assert!(!game.collision().is_solid(Cell::new(2, 0)), "the door stays open");
    press(&mut game, "right:99");
    assert_eq!(game.outcome(), Outcome::Won);
    assert_eq!(game.carried().treasure, 10);
}

#[test]
fn following_a_tiled_level_is_the_same_as_an_edit_event_whichever_level_it_is() {
    for shown in [0, 1] {
        let mut project = two_levels("@....m..>", "@>");
        let mut by_event = start(&project);
        let mut by_following = start(&project);
        project.step_level(paint([Cell::new(3, 0)], 0));
        let shown_id = project.project().levels[shown].id;
        project.show_level(shown_id);

        send_edits(&project, &mut by_event);
        by_following.follow_edit(&project).unwrap();
        press(&mut by_event, "right:60");
        press(&mut by_following, "right:60");
        assert_player_at(&by_following, 2.6, 0.5);
        assert_eq!(state_of(&by_following), state_of(&by_event));
        assert!(by_following.run() == by_event.run());
    }
}

#[test]
fn no_clip_goes_through_walls_and_play_starts_anywhere() {
    let mut game = Game::start(&classic("...###...>"), Some(Point::new(3.2, 0.5))).unwrap();
    assert_player_at(&game, 2.5, 0.5);
    game.apply(Event::NoClip(true)).unwrap();
    press(&mut game, "right:15");
    game.apply(Event::NoClip(false)).unwrap();
    assert_player_at(&game, 6.5, 0.5);
}

#[test]
fn a_saved_run_replays_to_the_same_state_from_any_point() {
    let mut project = classic("@..o..m..\n.a.....m.\n....$....\n..m....o.");
    let mut game = start(&project);
    press(&mut game, "right:20,down+space:9");
    project.step_level(paint([Cell::new(4, 1), Cell::new(4, 0)], 0));
    send_edits(&project, &mut game);
    press(&mut game, "left+down:13,space:3");
    let midway = state_of(&game);
    press(&mut game, "none:1");
    let speed = PROPERTIES
        .iter()
        .position(|property| property.component == "Walker" && property.name == "speed")
        .unwrap();
    let player = game.entities()[0].serial;
    // This sum needs all seventeen digits to be written exactly.
    game.apply(Event::Set { serial: player, property: speed, value: 0.1 + 0.2 }).unwrap();
    press(&mut game, "right:500");
    game.apply(Event::NoClip(true)).unwrap();
    let end = state_of(&game);
    assert!(game.carried().deaths > 0);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.replay");
    std::fs::write(&path, native::write_run(game.run(), &path).unwrap()).unwrap();
    let replay = Replay::new(native::read_run(&path).unwrap().into()).unwrap();
    let mut again = replay.start().unwrap();
    for (tick, expected) in [(u32::MAX, &end), (45, &midway), (u32::MAX, &end)] {
        replay.seek(&mut again, tick).unwrap();
        assert_eq!(state_of(&again), *expected);
    }
    assert!(again.run() == game.run());
}
