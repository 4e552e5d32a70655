use serde_json::{Value, json};

use crate::{EXAMPLE, Folder};

#[test]
fn generating_is_repeatable_and_count_makes_each_seed() {
    let folder = Folder::new();
    folder.ok("generate --seed 5 --count 3 --set rooms=4 --set width=50 --set height=40 -o {seed}/level.TXT");
    folder.ok("generate --seed 6 --set rooms=4 --set width=50 --set height=40 -o six.warren");
    folder.ok("convert six.warren -o six.txt");
    let six = folder.text("six.txt");
    assert_eq!(six, folder.text("6/level.TXT"));
    assert_ne!(six, folder.text("7/level.TXT"));
    assert_eq!((six.lines().count(), six.lines().next().unwrap().len()), (40, 50));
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
    for (extension, clean) in [("txt", EXAMPLE.to_owned()), ("warren", folder.text("clean.warren"))] {
        let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [format!("\u{feff}{}\r\n\r\n", clean.replace('\n', "\r\n")).into_bytes(), utf16] {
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
    assert_eq!([folder.text("Level_1.txt"), folder.text("___crypt.txt")], ["@>\n"; 2]);
}

#[test]
fn play_reports_where_the_player_ends() {
    let folder = Folder::new();
    folder.write("a.txt", "@.....>");
    let play = |arguments: &str| {
        serde_json::from_str::<Value>(&folder.ok(&format!("play a.txt --json {arguments}"))).unwrap()
    };
    let run = play("--input right:30,down+space:1,none:10");
    assert_eq!(
        (&run["ticks"], &run["outcome"], &run["player"]),
        (&json!(41), &json!("running"), &json!({"x": 3.5, "y": 0.6}))
    );
    assert!(run["lifecycle"][0].as_str().unwrap().starts_with("EngineInit"));
    assert_eq!(play("--input right:30 --ticks 10")["player"]["x"], 1.5);
    let won = play("--input right:600");
    assert_eq!((&won["outcome"], &won["ticks"]), (&json!("won"), &json!(55)));
}

#[test]
fn recorded_sound_is_repeatable_has_looping_music_and_hears_space() {
    let folder = Folder::new();
    folder.write("a.txt", "@");
    for (name, input) in
        [("quiet", "none:1500"), ("again", "none:1500"), ("space", "none:60,space:1,none:1439")]
    {
        folder.ok(&format!("play a.txt --input {input} --audio {name}.wav"));
    }
    assert_eq!(folder.bytes("quiet.wav"), folder.bytes("again.wav"));
    let samples = |name| {
        hound::WavReader::open(folder.path(name)).unwrap().samples().map(Result::unwrap).collect::<Vec<i32>>()
    };
    let (quiet, space, second) = (samples("quiet.wav"), samples("space.wav"), 2 * 44_100);
    assert_eq!(quiet.len(), 25 * second);
    assert!(quiet.chunks(second).all(|chunk| chunk.iter().any(|sample| sample.abs() > 1000)));
    assert_eq!(quiet[..second], space[..second]);
    assert!(quiet.iter().zip(&space).any(|(a, b)| (a - b).abs() > 3000));
}

#[test]
fn presets_and_timings_are_listed() {
    let folder = Folder::new();
    let listed: Value = serde_json::from_str(&folder.ok("presets --json")).unwrap();
    assert_eq!(listed["generators"][0]["name"], "rooms");
    assert!(listed["rules"].as_array().unwrap().iter().any(|rules| rules["name"] == "classic"));
    let errors = folder.run("generate -o a.png --timings").errors;
    let tile = errors.lines().find_map(|line| line.strip_prefix("tile ")?.strip_suffix(" ms"));
    assert!(tile.unwrap().parse::<f64>().unwrap() > 0.0, "{errors}");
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
        assert!(
            ["convert", "retile", "from-sheet"]
                .iter()
                .all(|word| folder.ok(&format!("completions {shell}")).contains(word))
        );
    }
}
