//! Playing a level, the bot, replays and the inspector.

use eframe::egui::{Event, Key, Modifiers};

use super::driver::Window;
use crate::editor::model::{Command, PlayCommand};
use crate::formats::PlaySetup;
use crate::play::Outcome;
use crate::testing::state_of;

#[test]
fn a_replay_ends_in_the_same_state_at_any_frame_rate() {
    let mut window = Window::new();
    window.press(Key::F7);
    window.run_frames(400);
    let final_state = state_of(&window.session().game);
    let ticks = window.session().game.ticks();
    window.dispatch(Command::Play);

    for frames_per_second in [7.0, 24.0, 59.94, 144.0, 1000.0] {
        window.dispatch(Command::Game(PlayCommand::Replay));
        let session = window.session_mut();
        let mut seconds = 0.0;
        while !session.driver.is_over(&session.game) {
            session.advance(1.0 / frames_per_second).unwrap();
            seconds += 1.0 / frames_per_second;
        }
        assert_eq!(state_of(&session.game), final_state);
        assert!((seconds - ticks as f32 / 60.0).abs() < 0.15, "sixty ticks a second");
    }
}

#[test]
fn movement_goes_by_the_place_of_the_key() {
    let mut window = Window::with_terrain("....@");
    window.click("Play");
    window.send(Event::Key {
        key: Key::Q,
        physical_key: Some(Key::A),
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    });
    assert!(window.player().x < 4.0);
}

#[test]
fn a_level_with_no_start_says_so() {
    let mut window = Window::with_example();
    window.press(Key::F5);
    assert_eq!(window.take_toasts(), ["The level has no player start"]);
}

#[test]
fn a_wall_painted_in_play_blocks_at_once_and_is_an_ordinary_edit() {
    let mut window = Window::with_terrain("@$......>");
    let first = window.project().clone();
    window.clicks(&["Play", "Eraser"]);
    window.click_cell(4, 0);
    window.hold(Key::D, 90);
    assert_eq!(window.player().to_array(), [3.6, 0.5]);
    assert_eq!(window.session().game.carried().treasure, 10);

    window.undo(1);
    assert_eq!(*window.project(), first);
    window.hold(Key::D, 90);
    assert_eq!(window.session().game.outcome(), Outcome::Won);
}

#[test]
fn the_transport_pauses_steps_speeds_up_and_passes_walls() {
    let mut window = Window::with_terrain("..#.....");
    window.hover(window.cell(1, 0));
    window.press(Key::F6);
    window.click("Pause");
    let paused_at = window.session().game.ticks();
    window.clicks(&["Step a tick", "Step a tick", "Faster", "No-clip"]);
    assert_eq!(window.session().game.ticks(), paused_at + 2);
    assert_eq!(window.player().to_array(), [1.5, 0.5]);

    window.click("Pause");
    let resumed_at = window.session().game.ticks();
    window.hold(Key::ArrowRight, 29);
    let ticks_played = window.session().game.ticks() - resumed_at;
    assert!(ticks_played.abs_diff(60) <= 4);
    assert_eq!(window.player().x, 7.5);
}

#[test]
fn the_inspector_changes_the_game_and_never_the_project() {
    let mut window = Window::with_terrain("@.#m");
    window.press(Key::F5);
    window.clicks(&["Pause", "Show colliders", "Show paths", "Show sight"]);
    window.click_cell(3, 0);
    window.type_into("Health now", "0");
    window.clicks(&["Step a tick", "Log"]);
    assert_eq!(window.session().game.carried().kills, 1);
    assert!(!window.is_modified());
    assert!(window.shows("jostle"));

    window.click("Stop");
    assert!(window.shows("EngineInit"));
    assert!(window.shows("µs"));
}

#[test]
fn the_bot_says_where_it_is_stuck_and_tries_again_after_an_edit() {
    let mut window = Window::with_terrain("@.#.>");
    window.press(Key::F7);
    assert!(window.session().driver.stuck().is_some());

    window.click("Terrain room");
    window.click_cell(2, 0);
    window.run_frames(60);
    assert_eq!(window.session().game.outcome(), Outcome::Won);
}

#[test]
fn a_run_leaves_a_trail_and_is_saved_opened_and_scrubbed() {
    let mut window = Window::with_terrain("@.........>");
    window.press(Key::F5);
    window.hold(Key::D, 120);
    window.press(Key::Escape);
    let trace = &window.play().shown_run().unwrap().trace;
    assert_eq!(trace.trails.len(), 1);
    assert!((10..=11).contains(&trace.heat.len()));

    window.choose_file("a.replay");
    window.clicks(&["Runs", "Save run 1"]);
    window.control(Key::N);
    window.choose_file("a.replay");
    window.clicks(&["Open run…", "Pause"]);
    let slider = window.rect_of("Scrub");
    for (fraction, expected_x) in [(0.99, 9.0..10.5), (0.6, 4.0..7.0), (0.01, 0.5..0.6)] {
        window.click_at(slider.lerp_inside([fraction, 0.5]));
        assert!(expected_x.contains(&window.player().x), "{:?}", window.player());
    }
}

#[test]
fn a_player_with_no_sprite_borrows_the_hero_s_for_the_game_alone() {
    let mut window = Window::new();
    window.write_file("objects.tmx", include_str!("../../../tests/fixtures/cases/objects.tmx"));
    window.write_file("sheet.png", include_bytes!("../../../tests/fixtures/cases/sheet.png"));
    window.open("objects.tmx");
    window.apply(PlaySetup::guess(window.project()).edit(window.project()));
    let opened = window.project().clone();
    window.dispatch(Command::Play);
    window.wait_until(|window| window.sheets().iter().any(|sheet| sheet.tileset.is_builtin()));
    assert_eq!(window.player().to_array(), [0.75, 0.75]);

    window.dispatch(Command::Play);
    window.wait_until(|window| window.sheets().iter().all(|sheet| !sheet.tileset.is_builtin()));
    assert_eq!(*window.project(), opened);
}

#[test]
fn the_level_that_is_shown_follows_a_replay_and_comes_back_after_it() {
    let mut window = Window::with_terrain("@....");
    window.press(Key::F5);
    window.hold(Key::ArrowRight, 10);
    window.press(Key::Escape);
    window.clicks(&["Levels", "Duplicate level"]);
    window.dispatch(Command::Game(PlayCommand::Replay));
    window.run_frames(2);
    assert_eq!(window.workspace().level_index(), 0);

    window.press(Key::Escape);
    assert_eq!(window.workspace().level_index(), 1);
}
