use std::time::Duration;

use super::{assert_fails, dungeon, failure_of, printed_by};
use crate::script::Run;

#[test]
fn an_error_has_the_line_and_column_where_it_happened() {
    assert_eq!(failure_of("let a = 1;\n  throw \"no\";"), "line 2, column 3: no");
    assert_fails("let a = 1;\nlet b = ;", "line 2, column 9: Syntax error");
    assert_fails(
        "fn inner(level) {\n\n  level.resize(0, 0);\n}\ninner(level);",
        "line 3, column 9: the level is 0×0",
    );
    assert_fails(
        "\nproject.levels.filter(|level|\n level.resize(\"a\", 1));",
        "line 3, column 8: resize: expected a whole",
    );
    assert_fails("level.layer(\"floor\").visible = false", "put it in a variable first");
    assert_fails("\n\nlevel.entities[0].x = 1e300;", "line 3");
}

#[test]
fn using_what_was_not_found_says_what_there_is() {
    assert_eq!(printed_by(r#"print(level.layer("none") == ())"#), "true");
    assert_fails(
        r#"level.layer("flor").set_tile(0, 0, ())"#,
        "there is no layer \"flor\"; there are: cliff, floor",
    );
    assert_fails(
        r#"let other = project.level("x"); other.name = "y""#,
        "there is no level \"x\"; there are: Level 1",
    );
}

#[test]
fn a_mark_and_windows_line_ends_change_nothing() {
    assert_eq!(printed_by("\u{feff}let text = `a\r\nb`;\r\nprint(text.len());\r\n"), "3");
    assert_eq!(failure_of("\u{feff}\r\n\r\nthrow 1;"), "line 3, column 1: 1");
}

#[test]
fn functions_and_closures_see_the_project() {
    let text = "fn rename() { project.levels[0].name = \"a\"; }
        rename();
        let count = || project.levels.len();
        print(level.name + count.call());";
    assert_eq!(printed_by(text), "a1");
}

#[test]
fn a_closure_that_uses_the_variable_of_its_own_call_is_told_what_to_do() {
    assert_fails("level.entities.filter(|entity| entity.level == level)", "in a variable first");
    assert_eq!(
        printed_by("let all = level.entities; print(all.filter(|entity| entity.level == level).len())"),
        "2"
    );
}

#[test]
fn nothing_outside_the_project_can_be_reached() {
    assert_fails("import \"other\" as other;", "import");
    assert_fails("eval(\"1\")", "eval");
    assert_fails("Fn(\"eval\").call(\"1\")", "eval");
    assert_fails("sleep(1)", "not available");
    assert_fails("project.use_rules(\"presets/rules/keep.json\")", "no built-in rule set");
    assert_fails("level.generate(\"presets/generators/rooms.json\", 1)", "no built-in preset");
    for call in ["export_to(\"../a.png\")", "export_to(\"a.warren\")", "remember_export(\"/a.png\", true)"] {
        assert_fails(&format!("level.{call}"), "within the project's folder");
    }
    for call in ["add_tileset(\"a\", \"../a.png\", 8, 8)", "set_sound(\"win\", \"..\\\\a.wav\")"] {
        assert_fails(&format!("project.{call}"), "within the project's folder");
    }
}

#[test]
fn recursion_ends_at_its_limit() {
    assert_fails(
        "fn down(depth) {\n down(depth + 1) }\ndown(0)",
        "line 3, column 1: functions call each other more deeply",
    );
    assert_eq!(printed_by("fn sum(n) { if n == 0 { 0 } else { n + sum(n - 1) } } print(sum(400))"), "80200");
    assert_fails(&format!("{}1{}", "(".repeat(5000), ")".repeat(5000)), "complexity");
}

#[test]
fn a_script_cannot_catch_being_cancelled_or_out_of_time() {
    let project = dungeon();
    let run = Run::new("\nloop { try { loop {} } catch {} }", &project);
    let cancelled = run.run(drop, || true).unwrap_err();
    assert_eq!(cancelled.cause, "the script was cancelled");
    let late = Run { time_limit: Some(Duration::from_millis(200)), ..run }.run(drop, || false).unwrap_err();
    assert!(late.cause.contains("time limit"), "{late}");
    assert_eq!(late.place.map(|place| place.line), Some(2));
}

#[test]
fn text_that_would_be_huge_is_refused_and_the_rest_works_as_in_rhai() {
    assert_fails("let s = \"\"; s.pad(1 << 40, 'x');", "memory");
    assert_fails("let s = \"\"; s.pad(100000, \"x\"); let t = s; s.replace(\"x\", t);", "memory");
    assert_fails("blob(1 << 40)", "not available");
    let text =
        "let s = \"é\"; s.pad(4, \"ab\"); s.replace('a', \"oo\"); let a = [1]; a.pad(3, 0); print(s + a);";
    assert_eq!(printed_by(text), "éooboo[1, 0, 0]");
}

#[test]
fn the_manuals_scripts_do_what_it_says() {
    let blocks = include_str!("../../../docs/scripts.md").split("```rhai").skip(1);
    let scripts: Vec<_> = blocks.filter_map(|block| block.split("```").next()).collect();
    let check = r#"print([level.entities[-1]["gold"], level.entities[-1].x, project.rules.list("clutter").rules.len()])"#;
    let text = format!(r#"level.add_entity("chest", 0, 0); {}{check}"#, scripts.concat());
    assert_eq!(printed_by(&text), "[50, 8, 1]");
}
