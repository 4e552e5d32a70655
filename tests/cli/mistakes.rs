//! Mistakes that do not stop a file from opening are named by every command that reads it.

use serde_json::json;

use crate::Folder;

const CLASSIC: &str = include_str!("../../presets/rules/classic.json");

fn with_rules(from: &str, to: &str) -> Folder {
    assert!(CLASSIC.contains(from), "{from}");
    let folder = Folder::new();
    folder.write("r.json", CLASSIC.replacen(from, to, 1));
    folder.write("t.txt", "@..>");
    folder
}

/// Each command must succeed, and print `message` once.
#[track_caller]
fn assert_told(folder: &Folder, commands: &[&str], message: &str) {
    for command in commands {
        let run = folder.run(command);
        let printed = format!("{}{}", run.out, run.errors);
        assert_eq!(run.status, 0, "{command}: {printed}");
        assert_eq!(printed.matches(message).count(), 1, "{command}: {printed}");
    }
}

#[test]
fn a_misspelt_name_in_rules_is_told_with_its_place_and_a_suggestion() {
    let cases = [
        (
            r#""slot": "wall_top_center""#,
            r#""slot": "wall_top_centre""#,
            r#"list "walls", rule "exception 0": there is no slot "wall_top_centre"; did you mean "wall_top_center"?"#,
        ),
        (
            r#""is": ["wall_left""#,
            r#""is": ["wall_lft""#,
            r#": there is no slot "wall_lft"; did you mean "wall_left"?"#,
        ),
        (
            r#""reads": {"layer": "wall"}"#,
            r#""reads": {"layer": "wal"}"#,
            r#": there is no layer "wal"; did you mean "wall"?"#,
        ),
        (
            r#"{"layer": "wall", "slot": "wall_center_center"}"#,
            r#"{"layer": "object", "slot": "monstr"}"#,
            r#"rule "exception 0": there is no entity kind "monstr"; did you mean "monster"?"#,
        ),
        (
            r#""floor": "classic:4,0""#,
            r#""floor": "classic:40,0""#,
            r#"slot "floor": tile (40, 0) lies beyond tileset "classic""#,
        ),
    ];
    for (from, to, message) in cases {
        let folder = with_rules(from, to);
        let commands = [
            "rules check r.json",
            "generate --rules r.json --count 3 -o {seed}.txt",
            "convert t.txt --rules r.json -o a.warren",
            "convert a.warren -o b.txt",
            "play a.warren --input none:1",
            "check a.warren",
        ];
        assert_told(&folder, &commands, message);
        assert_eq!(folder.run("rules check r.json --strict").status, 1);
        assert_eq!(folder.run("check a.warren --strict").status, 1);
    }
}

#[test]
fn a_slot_that_is_defined_twice_and_a_missing_image_are_told() {
    let commands = [
        "rules check r.json",
        "generate --rules r.json -o a.txt",
        "convert t.txt --rules r.json -o a.warren",
    ];
    let folder = with_rules(r#""slots": {"#, r#""slots": {"floor": "classic:0,0","#);
    assert_told(&folder, &commands, r#"r.json: "floor" is defined twice in slots"#);
    folder
        .write("a.warren", folder.text("a.warren").replacen(r#""slots": {"#, r#""slots": {"rug": null,"#, 1));
    assert_told(&folder, &["check a.warren", "convert a.warren -o b.txt"], r#""rug" is defined twice"#);

    let folder = with_rules(r#"{"builtin": "classic"}"#, r#"{"file": "gone.png"}"#);
    assert_told(&folder, &commands, "gone.png");
    assert_told(&folder, &["check a.warren", "convert a.warren -o b.txt"], "gone.png");
}

#[test]
fn a_wrong_layer_field_or_kind_in_a_project_is_told() {
    let folder = Folder::new();
    folder.write("t.txt", "@.m.m>");
    folder.ok("convert t.txt --rules classic -o a.warren");
    folder.edit_json("a.warren", |project| {
        project["rules"]["lists"][0]["rules"][0]["place"][0]["layer"] = "Wall".into();
        let layers = project["levels"][0]["layers"].as_array_mut().unwrap();
        let entities = layers.iter_mut().find_map(|layer| layer.get_mut("entities")).unwrap();
        entities[1]["fields"] = json!({"speed": "fast", "helth": 2});
        entities[2]["kind"] = "monstr".into();
    });
    for message in [
        r#"list "floor", rule "floor": there is no layer "Wall"; did you mean "wall"?"#,
        r#"the monster at (2, 0): field "speed" is the text "fast", and Play needs a number"#,
        r#"the monster at (2, 0): there is no field "helth"; did you mean "health"?"#,
        r#"at (4, 0): there is no entity kind "monstr"; did you mean "monster"?"#,
    ] {
        assert_told(
            &folder,
            &["check a.warren", "convert a.warren -o b.tmx", "play a.warren --input none:1"],
            message,
        );
    }
}

#[test]
fn no_built_in_rule_set_has_a_mistake() {
    let folder = Folder::new();
    let presets: serde_json::Value = serde_json::from_str(&folder.ok("presets --json")).unwrap();
    for rules in presets["rules"].as_array().unwrap() {
        folder.ok(&format!("rules check {} --strict", rules["name"].as_str().unwrap()));
    }
}

#[test]
fn a_comment_in_any_json_file_is_called_one() {
    let folder = Folder::new();
    for file in ["a.warren", "a.tmj", "a.ldtk", "a.world", "a.tiled-project"] {
        folder.write(file, "{\n  // notes\n}");
        folder.refused(&format!("convert {file} -o b.txt"), &[file, "comments", "line 2"]);
    }
}

#[test]
fn spaces_that_make_a_text_terrain_larger_are_told() {
    let folder = Folder::new();
    for (text, is_told) in [("@.> \n...", true), ("@.>\n \n", true), (" @.>\n..  \n\n", false)] {
        folder.write("t.txt", text);
        assert_eq!(folder.run("convert t.txt -o a.warren").errors.contains("spaces"), is_told, "{text:?}");
    }
}
