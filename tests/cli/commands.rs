//! Each command, used as it is meant to be.

use serde_json::{Value, json};

use crate::{EXAMPLE, Folder, list};

#[test]
fn generating_is_repeatable_and_count_makes_each_seed() {
    let folder = Folder::new();
    folder.ok("generate --seed 5 --count 3 --set rooms=4 --set width=50 --set height=40 -o {seed}/level.TXT");
    folder.ok("generate --seed 6 --set rooms=4 --set width=50 --set height=40 -o six.warren");
    folder.ok("convert six.warren -o six.txt");
    let six = folder.text("six.txt");
    assert_eq!(six, folder.text("6/level.TXT"));
    assert_ne!(six, folder.text("7/level.TXT"));
    assert_eq!(six.lines().count(), 40);
    assert_eq!(six.lines().next().unwrap().len(), 50);
    folder.ok("convert six.warren -o again.warren");
    assert_eq!(folder.text("six.warren"), folder.text("again.warren"));
}

#[test]
fn text_terrain_comes_back_as_it_went_in() {
    let folder = Folder::new();
    folder.write("in.txt", "#@.,>\n ahAH\nmo$%");
    folder.ok("convert in.txt -o a.warren");
    folder.ok("convert a.warren -o out.txt");
    assert_eq!(folder.text("out.txt"), "#@.,>\n#ahAH\nmo$%#\n");
}

#[test]
fn files_as_people_save_them_read_as_clean_ones() {
    let folder = Folder::new();
    folder.write("clean.txt", EXAMPLE);
    folder.ok("convert clean.txt -o clean.warren");
    for extension in ["txt", "warren"] {
        let clean = folder.text(&format!("clean.{extension}"));
        let windows = format!("\u{feff}{}\r\n\r\n", clean.replace('\n', "\r\n")).into_bytes();
        let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [windows, utf16] {
            folder.write(&format!("saved.{extension}"), bytes);
            folder.ok(&format!("convert saved.{extension} -o out.warren"));
            assert_eq!(folder.text("out.warren"), folder.text("clean.warren"));
        }
    }
}

#[test]
fn several_levels_need_a_name_or_a_pattern() {
    let folder = Folder::new();
    folder.write("in.txt", "@>");
    folder.ok("convert in.txt -o two.warren");
    folder.edit_json("two.warren", |project| {
        let mut second = project["levels"][0].clone();
        second["name"] = json!("../crypt");
        project["levels"].as_array_mut().unwrap().push(second);
    });
    folder.refused("convert two.warren -o one.txt", &["two.warren", "--level", "../crypt"]);
    folder.ok("convert two.warren --level ../crypt -o one.txt");
    folder.ok("convert two.warren -o {level}.txt");
    assert_eq!(folder.text("Level_1.txt"), "@>\n");
    assert_eq!(folder.text("___crypt.txt"), "@>\n");
}

fn play_report(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.ok(&format!("play a.txt --json {arguments}"))).unwrap()
}

#[test]
fn play_reports_where_the_player_ends() {
    let folder = Folder::new();
    folder.write("a.txt", "@.....>");
    let running = play_report(&folder, "--input right:30,down+space:1,none:10");
    assert_eq!(running["ticks"], 41);
    assert_eq!(running["outcome"], "running");
    assert_eq!(running["player"], json!({"x": 3.5, "y": 0.6}));
    assert!(running["lifecycle"][0].as_str().unwrap().starts_with("EngineInit"));

    let cut_short = play_report(&folder, "--input right:30 --ticks 10");
    assert_eq!(cut_short["player"]["x"], 1.5);

    let won = play_report(&folder, "--input right:600");
    assert_eq!(won["outcome"], "won");
    assert_eq!(won["ticks"], 55);
}

fn samples_of(folder: &Folder, name: &str) -> Vec<i32> {
    hound::WavReader::open(folder.path(name)).unwrap().samples().map(Result::unwrap).collect()
}

#[test]
fn recorded_sound_is_repeatable_has_looping_music_and_hears_space() {
    const SAMPLES_A_SECOND: usize = 2 * 44_100;
    let folder = Folder::new();
    folder.write("a.txt", "@");
    folder.ok("play a.txt --input none:1500 --audio quiet.wav");
    folder.ok("play a.txt --input none:1500 --audio again.wav");
    folder.ok("play a.txt --input none:60,space:1,none:1439 --audio space.wav");
    assert_eq!(folder.bytes("quiet.wav"), folder.bytes("again.wav"));

    let quiet = samples_of(&folder, "quiet.wav");
    assert_eq!(quiet.len(), 25 * SAMPLES_A_SECOND);
    for second in quiet.chunks(SAMPLES_A_SECOND) {
        assert!(second.iter().any(|sample| sample.abs() > 1000));
    }
    let space = samples_of(&folder, "space.wav");
    assert_eq!(quiet[..SAMPLES_A_SECOND], space[..SAMPLES_A_SECOND]);
    assert!(quiet.iter().zip(&space).any(|(quiet, space)| (quiet - space).abs() > 3000));
}

#[test]
fn presets_and_timings_are_listed() {
    let folder = Folder::new();
    let listed: Value = serde_json::from_str(&folder.ok("presets --json")).unwrap();
    assert_eq!(listed["generators"][0]["name"], "rooms");
    assert!(list(&listed["rules"]).iter().any(|rules| rules["name"] == "classic"));
    let errors = folder.run("generate -o a.png --timings").errors;
    let tiling_time = errors.lines().find_map(|line| line.strip_prefix("tile ")?.strip_suffix(" ms"));
    assert!(tiling_time.unwrap().parse::<f64>().unwrap() > 0.0, "{errors}");
}

#[test]
fn check_lists_problems_and_exits_with_one_on_an_error() {
    let folder = Folder::new();
    folder.ok("generate --preset keys -o good.warren");
    folder.write("bad.txt", ">@Aa");
    assert_eq!(folder.ok("check good.warren"), "good.warren: no problems\n");
    folder.refused("check good.warren bad.txt", &["bad.txt", "key a is behind its own door, at (3, 0)"]);
    let report: Value = serde_json::from_str(&folder.run("check absent.txt bad.txt --json").out).unwrap();
    assert_eq!(report["files"][0]["problems"][0]["kind"], "unreadable");
    assert_eq!(report["files"][1]["problems"][0]["x"], 3);
}

#[test]
fn completions_know_the_commands() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish"] {
        let script = folder.ok(&format!("completions {shell}"));
        for word in ["convert", "retile", "from-sheet"] {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
}

#[test]
#[cfg(unix)]
fn a_closed_pipe_is_no_error_and_is_logged_only_when_asked() {
    let folder = Folder::new();
    for (variable, is_logged) in [("RUST_LOG", false), ("WARREN_LOG", true)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        // Another test's child can hold the pipe open for a moment, between its fork and its exec.
        while std::io::Write::write(&mut &writer, b".").is_ok() {}
        let output = folder.command("presets").env(variable, "debug").stdout(writer).output().unwrap();
        assert!(output.status.success());
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("not printed"), is_logged, "{variable}");
    }
}

#[test]
fn a_project_repeats_its_exports_but_only_in_its_own_folder_unless_told() {
    let folder = Folder::new();
    folder.make_folder("p/maps");
    folder.ok("generate -o p/a.warren");
    folder.refused("export p/a.warren", &["a.warren", "no export"]);
    folder.edit_json("p/a.warren", |project| {
        project["exports"] = json!([{"file": "maps/{level}.tmj"}, {"file": "a.ldtk", "on_save": true}]);
    });
    assert_eq!(folder.ok("export p/a.warren").lines().count(), 2);
    assert!(folder.path("p/maps/Level_1.tmj").exists());
    assert!(folder.path("p/a.ldtk").exists());

    folder.edit_json("p/a.warren", |project| project["exports"][1]["file"] = json!("../stray.txt"));
    folder.refused("export p/a.warren", &["stray.txt", "--anywhere"]);
    assert!(!folder.path("stray.txt").exists());
    folder.ok("export p/a.warren --anywhere");
    assert!(folder.path("stray.txt").exists());
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(folder.path("stray.txt"), folder.path("p/a.1.csv")).unwrap();
        folder.edit_json("p/a.warren", |project| project["exports"] = json!([{"file": "a.csv"}]));
        folder.refused("export p/a.warren", &["a.1.csv", "--anywhere"]);
    }
}

#[test]
fn a_warning_that_repeats_is_printed_once_with_its_count() {
    let folder = Folder::new();
    let once = folder.run("generate -o one.ldtk").errors;
    let often = folder.run("generate --count 3 -o many-{seed}.ldtk").errors;
    assert!(once.lines().count() > 0 && !once.contains("times)"), "{once}");
    assert_eq!(often.lines().count(), once.lines().count(), "{often}");
    assert!(often.lines().all(|line| line.contains("many-1.ldtk") && line.ends_with("(3 times)")), "{often}");
}

#[test]
fn a_missing_file_or_folder_is_named_in_plain_words() {
    let folder = Folder::new();
    folder.refused("generate -o absent/a.tmx", &["there is no such folder"]);
    let errors = folder.run("convert absent.tmx -o a.png").errors;
    assert!(errors.contains("absent.tmx") && !errors.contains("os error"), "{errors}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_a_failure() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = Folder::new().command("presets").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to standard output"));
}

#[cfg(target_os = "linux")]
#[test]
fn level_names_that_other_systems_cannot_hold_get_a_warning() {
    let folder = Folder::new();
    folder.write("add.rhai", r#"for name in ["Cave", "cave", "Aux", "com10"] { project.add_level(name); }"#);
    folder.ok("generate -o a.warren");
    folder.ok("script a.warren add.rhai");
    let errors = folder.run("convert a.warren -o {level}.csv").errors;
    assert!(errors.contains("cave.csv: its name differs from Cave.csv only by case"), "{errors}");
    assert!(
        errors.contains("Windows reserves the name \"Aux\"") && !errors.contains("\"com10\""),
        "{errors}"
    );
}

#[test]
fn a_level_that_is_too_narrow_for_templates_is_made_without_them() {
    let folder = Folder::new();
    for preset in ["rooms", "bsp", "caves", "keys"] {
        for height in 13..=17 {
            folder
                .ok(&format!("generate --preset {preset} --set rooms=30 --set height={height} -o a.warren"));
            folder.ok("check a.warren");
        }
    }
    assert!(folder.run("generate --set rooms=30 --set height=14 -o a.txt").errors.contains("no templates"));
}
