use super::*;

fn player(window: &Window) -> [f64; 2] {
    window.editor().session.as_ref().unwrap().game.player(1.0)
}

#[test]
fn play_walks_collides_sounds_and_leaves_the_project_as_it_was() {
    let mut window = Window::first().showing(classic("#######\n#@....#\n#.....#\n#######"));
    let before = window.document().project().clone();
    window.press(Key::F5);
    for (key, expected) in [(Key::ArrowRight, [5.6, 1.5]), (Key::S, [5.6, 2.6])] {
        window.harness.key_down(key);
        window.harness.run_steps(60);
        window.harness.key_up(key);
        assert_eq!(player(&window).map(|at| (at * 100.0).round() / 100.0), expected);
    }
    window.press(Key::Space);
    window.press(Key::Escape);
    assert!(window.editor().session.is_none());
    assert_eq!(*window.document().project(), before);
    let mut heard = window.desk.lock().unwrap().heard.clone();
    heard.retain(|sound| *sound != Sound::Effect("step"));
    assert_eq!(heard, [Sound::StartMusic, Sound::Effect("swing"), Sound::StopMusic]);
}

#[test]
fn the_game_ticks_sixty_times_a_second_at_any_frame_rate() {
    for frames in [24, 144] {
        let mut window = Window::first();
        window.press(Key::F5);
        let ticks = |window: &Window| window.editor().session.as_ref().unwrap().game.ticks();
        let before = ticks(&window);
        let editor = window.harness.state_mut();
        (0..frames).for_each(|_| editor.session.as_mut().unwrap().advance(1.0 / frames as f32));
        assert!((ticks(&window) - before).abs_diff(60) <= 1);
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
    assert_eq!(window.toasts(), ["No sound device, so Play is silent (none is plugged in)"]);
    window.clicks(&["Stop", "Play"]);
    assert!(window.toasts().is_empty() && window.editor().session.is_some());
}

#[test]
fn a_level_with_no_start_says_so() {
    let mut window = Window::new();
    window.press(Key::F5);
    assert_eq!(window.toasts(), ["The level has no player start"]);
}
