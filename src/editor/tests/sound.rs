//! What is heard during Play, and that stopping leaves nothing behind.

use eframe::egui::Key;

use super::driver::Window;
use crate::editor::model::Tool;
use crate::play::{Game, Sound};

/// The names of the effects other than footsteps, with `<` and `>` where the music starts and stops.
fn sound_log(window: &Window) -> String {
    let mut log = String::new();
    for sound in window.sounds_played() {
        match sound {
            Sound::StartMusic => log.push('<'),
            Sound::StopMusic => log.push('>'),
            Sound::Effect { name: "step", .. } | Sound::Volume(_) => {}
            Sound::Effect { name, .. } => log.push_str(name),
        }
    }
    log
}

#[test]
fn play_walks_collides_sounds_and_leaves_the_project_as_it_was() {
    let mut window = Window::with_terrain("#######\n#@....#\n#.....#\n#######");
    let first = window.project().clone();
    window.press(Key::F5);
    for (key, expected) in [(Key::ArrowRight, [5.6, 1.5]), (Key::S, [5.6, 2.6])] {
        window.hold(key, 60);
        let rounded = window.player().to_array().map(|cells| (cells * 100.0).round() / 100.0);
        assert_eq!(rounded, expected);
    }
    window.press(Key::Space);
    window.press(Key::Escape);
    assert!(!window.is_playing());
    assert_eq!(window.workspace().brush.tool, Tool::Pan);
    assert_eq!(*window.project(), first);
    assert_eq!(sound_log(&window), "<swing>");
}

#[test]
fn with_no_sound_device_play_says_so_once_and_runs_on() {
    let mut window = Window::new();
    window.unplug_speakers();
    window.click("Play");
    window.wait_until(|window| {
        window.take_toasts() == ["No sound device, so Play is silent (none is plugged in)"]
    });

    window.clicks(&["Stop", "Play"]);
    assert!(window.take_toasts().is_empty());
    assert!(window.is_playing());
}

#[test]
fn a_sound_is_replaced_and_muted_and_an_unreadable_one_is_a_warning() {
    let mut window = Window::with_terrain("@");
    window.write_file("own.wav", include_bytes!("../../../assets/win.wav"));
    window.choose_file("own.wav");
    window.clicks(&["Fold Paint", "Sound", "Choose the swing sound", "Mute"]);
    assert_eq!(window.project().sounds["swing"], window.path("own.wav"));

    window.write_file("own.wav", "text");
    window.press(Key::F5);
    window.wait_until(|window| window.has_toasted("own.wav"));
    window.click("Stop");
    assert!(window.sounds_played().contains(&Sound::Volume(0.0)));
}

#[test]
fn a_hundred_starts_and_stops_leave_no_sound_thread_or_entity() {
    let mut window = Window::with_terrain("@om.a");
    let holders_without_sound = window.desktop_holders();
    for _ in 0..100 {
        window.queue_press(Key::F5);
        window.run_frames(2);
        assert!(window.is_playing());

        let mut game = Game::start(window.tiles(), None).unwrap();
        game.stop();
        assert!(game.entities().is_empty());

        window.queue_press(Key::Escape);
        window.run_frames(1);
        assert_eq!(window.desktop_holders(), holders_without_sound);
    }
    assert_eq!(sound_log(&window).replace(char::is_alphabetic, ""), "<>".repeat(100));
}
