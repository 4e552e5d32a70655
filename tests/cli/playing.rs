//! Tests of `warren play`: the bot, replays and sound.

use std::path::Path;

use serde_json::{Value, json};

use crate::Folder;

fn parse(report: &str) -> Value {
    serde_json::from_str(report).unwrap()
}

#[test]
fn the_bot_wins_or_exits_1_and_its_run_replays() {
    let folder = Folder::new();
    folder.ok("generate --preset keys -o a.warren");
    let played = folder.ok("play a.warren --bot --json --record a.replay --audio a.wav");
    assert_eq!(parse(&played)["outcome"], "won");
    assert_eq!(folder.ok("play a.replay --replay --json --audio b.wav"), played);
    assert!(folder.bytes("a.wav") == folder.bytes("b.wav"));
    folder.refused("play a.warren --bot --ticks 9", &["a.warren", "not won"]);

    folder.write("shut.txt", "@.A>");
    folder.refused("play shut.txt --bot", &["shut.txt", "(0, 0)", "door A"]);
    assert_eq!(parse(&folder.run("play shut.txt --bot --json").out)["outcome"], "stuck");

    // Exactly one of the input, the bot and a replay must press the keys.
    assert_eq!(folder.run("play a.warren").status, 2);
    assert_eq!(folder.run("play a.warren --bot --input up:1").status, 2);
}

/// How often the left channel of a WAV file rises through a low level.
fn count_cycles(path: &Path) -> usize {
    const LEVEL: i16 = 1000;
    let mut reader = hound::WavReader::open(path).unwrap();
    let left: Vec<i16> = reader.samples().step_by(2).map(Result::unwrap).collect();
    left.windows(2).filter(|pair| pair[0] < LEVEL && pair[1] >= LEVEL).count()
}

#[test]
fn ones_own_sound_is_played_in_each_format_and_an_unreadable_one_is_a_warning() {
    let folder = Folder::new();
    folder.write("a.txt", "@");
    folder.ok("convert a.txt -o a.warren");
    let sounds: [(&str, &[u8]); 4] = [
        ("tone.MP3", include_bytes!("../fixtures/sounds/tone.mp3")),
        ("tone.ogg", include_bytes!("../fixtures/sounds/tone.ogg")),
        ("tone.flac", include_bytes!("../fixtures/sounds/tone.flac")),
        ("text.wav", b"no sound"),
    ];
    for (name, bytes) in sounds {
        folder.write(name, bytes);
        folder.edit_json("a.warren", |project| project["sounds"] = json!({"music": name}));
        let run = folder.run("play a.warren --input none:60 --audio a.wav");
        assert_eq!(run.status, 0, "{name}");

        let is_readable = name != "text.wav";
        let cycles = count_cycles(&folder.path("a.wav"));
        // The tones are of 3 kHz, and an MP3 file pads its tone with silence.
        let is_tone_heard = (2000..3100).contains(&cycles);
        assert_eq!(is_tone_heard, is_readable, "{name}: {cycles}");
        assert_eq!(run.errors.contains(name), !is_readable, "{name}");
    }
}

#[test]
fn the_monsters_of_a_version_1_project_come_alive() {
    let folder = Folder::new();
    folder.write("a.warren", include_str!("../fixtures/v1/ambush.warren"));
    let end = parse(&folder.ok("play a.warren --input none:60 --json"));
    assert_eq!(end["health"], 4.0);
    folder.ok("convert a.warren -o b.warren");
    assert_eq!(
        folder.json("a.warren")["levels"][0]["layers"],
        folder.json("b.warren")["levels"][0]["layers"]
    );
}

#[test]
fn a_run_of_the_first_version_replays_with_its_live_edits() {
    let folder = Folder::new();
    folder.write("a.replay", include_str!("../fixtures/runs/v1.replay"));
    let end = parse(&folder.ok("play a.replay --replay --json"));
    assert_eq!(end["ticks"], 30, "{end}");
    assert_eq!(end["level"], "Edited", "{end}");
}
