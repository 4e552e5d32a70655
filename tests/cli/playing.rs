use serde_json::{Value, json};

use crate::Folder;

#[test]
fn the_bot_wins_or_exits_1_and_its_run_replays() {
    let folder = Folder::new();
    folder.ok("generate --preset keys -o a.warren");
    let played = folder.ok("play a.warren --bot --json --record a.replay --audio a.wav");
    assert_eq!(serde_json::from_str::<Value>(&played).unwrap()["outcome"], "won");
    assert_eq!(folder.ok("play a.replay --replay --json --audio b.wav"), played);
    assert!(folder.bytes("a.wav") == folder.bytes("b.wav"));
    folder.refused("play a.warren --bot --ticks 9", &["a.warren", "not won"]);
    folder.write("shut.txt", "@.A>");
    folder.refused("play shut.txt --bot", &["shut.txt", "(0, 0)", "door A"]);
    assert_eq!(
        serde_json::from_str::<Value>(&folder.run("play shut.txt --bot --json").out).unwrap()["outcome"],
        "stuck"
    );
    folder.edit_json("a.warren", |project| project["levels"][0]["side_view"] = json!(true));
    folder.refused("play a.warren --bot", &["side-view"]);
    assert!(folder.ok("check a.warren").contains("side view"));
    assert_eq!(
        [folder.run("play a.warren").status, folder.run("play a.warren --bot --input up:1").status],
        [2, 2]
    );
}

#[test]
fn ones_own_sound_is_played_in_each_format_and_an_unreadable_one_is_a_warning() {
    let folder = Folder::new();
    folder.write("a.txt", "@");
    folder.ok("convert a.txt -o a.warren");
    let tones: [(&str, &[u8]); 4] = [
        ("tone.MP3", include_bytes!("../fixtures/sounds/tone.mp3")),
        ("tone.ogg", include_bytes!("../fixtures/sounds/tone.ogg")),
        ("tone.flac", include_bytes!("../fixtures/sounds/tone.flac")),
        ("text.wav", b"no sound"),
    ];
    for (name, bytes) in tones {
        folder.write(name, bytes);
        folder.edit_json("a.warren", |project| project["sounds"] = json!({"music": name}));
        let run = folder.run("play a.warren --input none:60 --audio a.wav");
        let left: Vec<i16> = hound::WavReader::open(folder.path("a.wav"))
            .unwrap()
            .samples()
            .step_by(2)
            .map(Result::unwrap)
            .collect();
        let cycles = left.windows(2).filter(|pair| pair[0] < 1000 && pair[1] >= 1000).count();
        let is_text = name == "text.wav";
        // The tones are of 3 kHz, and an MP3 file pads its with silence.
        assert_eq!(
            (run.status, (2000..3100).contains(&cycles), run.errors.contains(name)),
            (0, !is_text, is_text),
            "{name}: {cycles}"
        );
    }
}

#[test]
fn the_monsters_of_a_version_1_project_come_alive() {
    let folder = Folder::new();
    folder.write("a.warren", include_str!("../fixtures/v1/ambush.warren"));
    let run: Value = serde_json::from_str(&folder.ok("play a.warren --input none:60 --json")).unwrap();
    assert_eq!(run["health"], 4.0);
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
    let end: Value = serde_json::from_str(&folder.ok("play a.replay --replay --json")).unwrap();
    assert!(end["ticks"] == 30 && end["level"] == "Edited", "{end}");
}
