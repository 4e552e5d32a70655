use super::*;

use crate::editor::playing::Session;
use crate::play::Outcome;
use crate::testing::state_of;

impl Window {
    fn session(&self) -> &Session {
        self.editor().state.play.session.as_ref().unwrap()
    }

    fn is_playing(&self) -> bool {
        self.editor().state.play.session.is_some()
    }

    fn hold(&mut self, key: Key, steps: usize) {
        self.harness.key_down(key);
        self.harness.run_steps(steps);
        self.harness.key_up(key);
        self.harness.step();
    }

    /// The names of the effects, and `<` and `>` where the music starts and stops.
    fn heard(&self) -> String {
        let word = |sound: &Sound| match sound {
            Sound::StartMusic => "<",
            Sound::StopMusic => ">",
            Sound::Effect { name: "step", .. } | Sound::Volume(_) => "",
            Sound::Effect { name, .. } => name,
        };
        self.desk.lock().unwrap().heard.iter().map(word).collect()
    }
}

fn player(window: &Window) -> [f64; 2] {
    window.session().game.player(1.0)
}

#[test]
fn play_walks_collides_sounds_and_leaves_the_project_as_it_was() {
    let mut window = Window::first().showing(classic("#######\n#@....#\n#.....#\n#######"));
    let before = window.document().project().clone();
    window.press(Key::F5);
    for (key, expected) in [(Key::ArrowRight, [5.6, 1.5]), (Key::S, [5.6, 2.6])] {
        window.hold(key, 60);
        assert_eq!(player(&window).map(|at| (at * 100.0).round() / 100.0), expected);
    }
    window.press(Key::Space);
    window.press(Key::Escape);
    assert!(!window.is_playing() && window.editor().state.tool == crate::editor::tools::Tool::Pan);
    assert_eq!(*window.document().project(), before);
    assert_eq!(window.heard(), "<swing>");
}

#[test]
fn a_replay_ends_in_the_same_state_at_any_frame_rate() {
    let mut window = Window::first();
    window.press(Key::F7);
    window.harness.run_steps(400);
    let (state, ticks) = (state_of(&window.session().game), window.session().game.ticks());
    window.harness.state_mut().stop_playing();
    for frames in [7.0, 24.0, 59.94, 144.0, 1000.0] {
        let editor = window.harness.state_mut();
        editor.run_in_play(crate::editor::commands::PlayCommand::Replay).unwrap();
        let (session, mut seconds) = (editor.state.play.session.as_mut().unwrap(), 0.0);
        while !session.driver.is_over(&session.game) {
            session.advance(1.0 / frames).unwrap();
            seconds += 1.0 / frames;
        }
        assert_eq!(state_of(&session.game), state);
        assert!((seconds - ticks as f32 / 60.0).abs() < 0.15, "sixty ticks a second");
    }
}

#[test]
fn movement_goes_by_the_place_of_the_key() {
    let mut window = Window::first().showing(classic("....@"));
    window.click("Play");
    window.harness.event(Event::Key {
        key: Key::Q,
        physical_key: Some(Key::A),
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    });
    window.settle();
    assert!(player(&window)[0] < 4.0);
}

#[test]
fn with_no_sound_device_it_says_so_once_and_runs_on() {
    let mut window = Window::first();
    window.desk.lock().unwrap().has_no_speakers = true;
    window.click("Play");
    window
        .wait_until(|window| window.toasts() == ["No sound device, so Play is silent (none is plugged in)"]);
    window.clicks(&["Stop", "Play"]);
    assert!(window.toasts().is_empty() && window.is_playing());
}

#[test]
fn a_level_with_no_start_says_so() {
    let mut window = Window::new();
    window.press(Key::F5);
    assert_eq!(window.toasts(), ["The level has no player start"]);
}

#[test]
fn a_wall_painted_in_play_blocks_at_once_and_is_an_ordinary_edit() {
    let mut window = Window::first().showing(classic("@$......>"));
    let before = window.document().project().clone();
    window.clicks(&["Play", "Eraser"]);
    window.stroke(&[[4, 0]]);
    window.hold(Key::D, 90);
    assert_eq!((player(&window), window.session().game.carried().treasure), ([3.6, 0.5], 10));
    window.control(Key::Z);
    assert_eq!(*window.document().project(), before);
    window.hold(Key::D, 90);
    assert_eq!(window.session().game.outcome(), Outcome::Won);
}

#[test]
fn the_transport_pauses_steps_speeds_up_and_passes_walls() {
    let mut window = Window::first().showing(classic("..#....."));
    window.hover(window.cell(1, 0));
    window.press(Key::F6);
    window.click("Pause");
    let ticks = window.session().game.ticks();
    window.clicks(&["Step a tick", "Step a tick", "Faster", "No-clip"]);
    assert_eq!((window.session().game.ticks(), player(&window)), (ticks + 2, [1.5, 0.5]));
    window.click("Pause");
    let ticks = window.session().game.ticks();
    window.hold(Key::ArrowRight, 29);
    assert!((window.session().game.ticks() - ticks).abs_diff(60) <= 4 && player(&window)[0] == 7.5);
}

#[test]
fn the_inspector_changes_the_game_and_never_the_project() {
    let mut window = Window::first().showing(classic("@.#m"));
    window.press(Key::F5);
    window.clicks(&["Pause", "Show colliders", "Show paths", "Show sight"]);
    window.stroke(&[[3, 0]]);
    window.type_into("Health now", "0");
    window.clicks(&["Step a tick", "Log"]);
    assert!(window.session().game.carried().kills == 1 && !window.document().is_modified());
    assert!(window.shows("jostle"));
    window.click("Stop");
    assert!(window.shows("EngineInit") && window.shows("µs"));
}

#[test]
fn the_bot_says_where_it_is_stuck_and_tries_again_after_an_edit() {
    let mut window = Window::first().showing(classic("@.#.>"));
    window.press(Key::F7);
    assert!(window.session().driver.stuck().is_some());
    window.click("Terrain room");
    window.stroke(&[[2, 0]]);
    window.harness.run_steps(60);
    assert_eq!(window.session().game.outcome(), Outcome::Won);
}

#[test]
fn a_run_leaves_a_trail_and_is_saved_opened_and_scrubbed() {
    let mut window = Window::first().showing(classic("@.........>"));
    window.press(Key::F5);
    window.hold(Key::D, 120);
    window.press(Key::Escape);
    let trace = &window.editor().state.play.shown_run().unwrap().trace;
    assert!(trace.trails.len() == 1 && (10..=11).contains(&trace.heat.len()));
    window.answer("a.replay");
    window.clicks(&["Runs", "Save run 1"]);
    window.control(Key::N);
    window.answer("a.replay");
    window.clicks(&["Open run…", "Pause"]);
    let slider = window.node("Scrub").rect();
    for (part, range) in [(0.99, 9.0..10.5), (0.6, 4.0..7.0), (0.01, 0.5..0.6)] {
        window.drag(&[slider.lerp_inside([part, 0.5])]);
        assert!(range.contains(&player(&window)[0]), "{:?}", player(&window));
    }
}

#[test]
fn a_sound_is_replaced_and_muted_and_an_unreadable_one_is_a_warning() {
    let mut window = Window::first().showing(classic("@"));
    std::fs::write(window.path("own.wav"), include_bytes!("../../../assets/win.wav")).unwrap();
    window.answer("own.wav");
    window.clicks(&["Fold Paint", "Sound", "Choose the swing sound", "Mute"]);
    assert_eq!(window.document().project().sounds["swing"], window.path("own.wav"));
    std::fs::write(window.path("own.wav"), "text").unwrap();
    window.press(Key::F5);
    window.wait_until(|window| window.toasts().concat().contains("own.wav"));
    window.click("Stop");
    assert!(window.desk.lock().unwrap().heard.contains(&Sound::Volume(0.0)));
}

#[test]
fn a_hundred_starts_and_stops_leave_no_sound_thread_or_entity() {
    let mut window = Window::first().showing(classic("@om.a"));
    let holders = Arc::strong_count(&window.desk);
    for _ in 0..100 {
        window.harness.key_press(Key::F5);
        window.harness.run_steps(2);
        let editor = window.harness.state_mut();
        let mut game = crate::play::Game::start(&editor.document, None).unwrap();
        game.stop();
        assert!(game.entities().is_empty() && editor.state.play.session.is_some());
        window.harness.key_press(Key::Escape);
        window.harness.step();
        // A sound thread holds the desk for as long as it lives.
        assert_eq!(Arc::strong_count(&window.desk), holders);
    }
    assert_eq!(window.heard().replace(char::is_alphabetic, ""), "<>".repeat(100));
}
