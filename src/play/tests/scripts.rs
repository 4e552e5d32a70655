//! Tests of the `Script` component.

use std::sync::Arc;

use super::{assert_player_at, centre_of, effects, press, put, set_field, start};
use crate::checks::problems_of;
use crate::field::{Field, Reference};
use crate::formats::native;
use crate::grid::{Cell, Point};
use crate::id::KindId;
use crate::play::{Event, Game, NEW_SCRIPT, Replay, check_script};
use crate::project::{Edit, EntityKind, component};
use crate::testing::{TestProject, classic, side_view, state_of};

fn define(project: &mut TestProject, name: &str, script: &str) {
    let components = vec![component::SCRIPT.into(), component::PLATFORM.into()];
    project.step(&Edit::PutKind(Box::new(EntityKind {
        components,
        script: script.into(),
        ..EntityKind::new(name)
    })));
}

/// A corridor with an entity for each script, of the kinds `a`, `b` and so on, from its third cell.
fn corridor(scripts: &[&str]) -> TestProject {
    let mut project = classic("@.........>");
    for ((script, name), x) in scripts.iter().zip(["a", "b", "c"]).zip([2, 5, 8]) {
        define(&mut project, name, script);
        put(&mut project, name, [x, 0]);
    }
    project
}

fn link(project: &mut TestProject, from: &str, to: &str) {
    let entity = project.level().entities().find(|entity| entity.kind == KindId::from_name(to)).unwrap().id;
    let target = Field::Reference(Some(Reference { level: project.level().id, entity }));
    set_field(project, 0, KindId::from_name(from), "target", target);
}

fn lines(game: &Game) -> Vec<&str> {
    game.script_lines().collect()
}

#[test]
fn each_handler_is_called_when_it_is_due() {
    let script = r#"
        fn on_begin() { this.ticks = 0; print("begin " + field("label")); }
        fn on_tick() { this.ticks += 1; }
        fn on_touch() { print(`touch at ${this.ticks}`); }
        fn on_use() { print("use"); }
        fn on_hit() { print("hit"); }"#;
    let mut project = corridor(&[script]);
    set_field(&mut project, 0, KindId::from_name("a"), "label", Field::Text("A".into()));
    let mut game = start(&project);
    assert_eq!(lines(&game), ["begin A"]);
    let phases: Vec<_> =
        game.lifecycle().iter().filter_map(|(line, _)| line.strip_suffix(" Script on 1")).collect();
    assert_eq!(phases, ["OnRegister", "InitializeComponent", "BeginPlay"]);
    press(&mut game, "space:1,right:14,space:20");
    assert_eq!(lines(&game)[1..], [game.script_lines().nth(1).unwrap(), "use", "hit"]);
    assert!(["touch at 13", "touch at 14"].contains(&lines(&game)[1]), "{:?}", lines(&game));
}

#[test]
fn a_lever_opens_the_gate_that_it_refers_to() {
    let gate =
        r#"fn on_begin() { set_blocking(true); } fn on_signal(name) { set_blocking(name != "open"); }"#;
    let mut project =
        corridor(&[r#"fn on_use() { signal("open"); sound("door"); say("Clunk", 1); }"#, gate, gate]);
    link(&mut project, "a", "b");
    let mut game = start(&project);
    press(&mut game, "right:90");
    assert_player_at(&game, 4.6, 0.5);
    press(&mut game, "left:20,space:1");
    assert!(effects(&mut game).contains(&"door"));
    assert_eq!(game.speech().unwrap().text, "Clunk");
    press(&mut game, "right:90");
    assert_player_at(&game, 7.6, 0.5);
    assert!(game.speech().is_none());

    let problems = problems_of(project.project(), project.level());
    assert_eq!(problems.iter().map(|problem| problem.kind).collect::<Vec<_>>(), ["scripts-not-followed"]);
}

#[test]
fn a_script_spawns_moves_hurts_and_removes() {
    let mut project = corridor(&[r#"fn on_begin() { spawn_entity("shot", 6.5, y(), #{ pace: -0.1 }); }"#]);
    define(
        &mut project,
        "shot",
        r#"fn on_tick() { move_by(field("pace"), 0); } fn on_touch() { remove_self(); hurt_player(2); }"#,
    );
    let mut game = start(&project);
    press(&mut game, "none:10");
    assert!(centre_of(&game, "shot").unwrap().distance_to(Point::new(5.5, 0.5)) < 1e-9);
    press(&mut game, "none:60");
    assert_eq!(centre_of(&game, "shot"), None);
    assert_eq!(game.health().unwrap().current, 3.0);
}

#[test]
fn terrain_changes_in_the_running_copy_alone_and_outlasts_an_edit() {
    let mut project = corridor(&["fn on_touch() { print(terrain(4, 0)); set_terrain(4, 0, ()); }"]);
    let mut game = start(&project);
    press(&mut game, "right:60");
    assert_player_at(&game, 3.6, 0.5);
    assert_eq!(lines(&game), ["room"]);
    assert_ne!(project.level().ground().get(Cell::new(4, 0)), 0);

    put(&mut project, "treasure", [8, 0]);
    game.apply(Event::Edit(project.project().clone())).unwrap();
    press(&mut game, "right:60");
    assert_player_at(&game, 3.6, 0.5);
}

#[test]
fn a_scripted_platform_carries_the_player() {
    let mut project = side_view(&["........", "@.......", "........"]);
    define(&mut project, "raft", "fn on_tick() { if time() >= 0.5 { move_by(0.05, -0.01); } }");
    put(&mut project, "raft", [0, 2]);
    let mut game = start(&project);
    press(&mut game, "none:130");
    assert_player_at(&game, 5.5, 0.6);
}

#[test]
fn an_error_names_its_line_and_stops_that_script_alone_until_it_is_edited() {
    let counter = "fn on_tick() { print(time()); }";
    let faults = [
        ("fn on_tick() {\n move_by(1, 0);\n missing();\n}", "line 3"),
        ("fn on_tick() {\n let = 1;\n}", "line 2"),
        ("\nfn on_tik() {}", "line 2, column 1: on_tik would never be called"),
        ("fn on_tick() { loop {} }", "100000 steps"),
        ("fn on_tick() { try { loop {} } catch {} }", "100000 steps"),
        ("fn on_tick() { on_tick(); }", "limit of 16"),
        ("fn on_tick() { let text = \"a\"; loop { text += text; } }", "too large"),
        ("fn on_tick() { let nest = []; loop { nest = [nest]; } }", "too large"),
        ("fn on_tick() { let list = []; list.pad(4000000000, 0); }", "too large"),
        ("fn on_tick() { loop { sound(\"hit\"); } }", "limit of 4096"),
        ("fn on_tick() { move_to(0.0 / 0.0, 1); }", "NaN"),
        ("fn on_tick() { import \"other\" as other; }", "line 1"),
        ("fn on_tick() { sleep(9); }", "not available"),
        ("fn on_tick() { spawn_entity(\"dragon\", 1, 1); }", "no entity kind \"dragon\""),
    ];
    for (script, words) in faults {
        let mut project = corridor(&[script, counter]);
        let mut game = start(&project);
        press(&mut game, "none:5");
        let [failure] = game.script_failures() else { panic!("{script}") };
        assert!(failure.kind_name == "a" && failure.to_string().contains(words), "{failure}");
        assert_eq!(lines(&game).len(), 5);
        assert_eq!(centre_of(&game, "a").unwrap().x, 2.5, "a call that fails changes nothing");

        define(&mut project, "a", "fn on_tick() { move_by(1, 0); }");
        game.apply(Event::Edit(project.project().clone())).unwrap();
        press(&mut game, "none:1");
        assert_eq!(centre_of(&game, "a").unwrap().x, 3.5);
        assert!(game.script_failures().is_empty());
    }
    check_script(NEW_SCRIPT).unwrap();
}

#[test]
fn scripts_that_multiply_signals_or_entities_are_stopped() {
    let echo = r#"fn on_begin() { signal("a"); } fn on_signal(name) { for copy in 0..50 { signal(name); } }"#;
    let mut project = corridor(&[echo, echo]);
    link(&mut project, "a", "b");
    link(&mut project, "b", "a");
    let breeder = corridor(&[r#"fn on_begin() { for child in 0..50 { spawn_entity("a", x(), y()); } }"#]);
    for (project, words) in [(project, "signals are sent faster"), (breeder, "limit of 20000")] {
        assert!(start(&project).script_failures()[0].to_string().contains(words));
    }
}

#[test]
fn a_run_with_scripts_chance_and_a_live_edit_replays_exactly() {
    let drifter = "fn on_tick() { move_by(random() - 0.5, 0); if random() < 0.05 { spawn_entity(\"ball\", 5.5, 0.5); } }";
    let mut project = corridor(&[drifter, drifter]);
    let mut game = start(&project);
    press(&mut game, "right:50");
    assert_ne!(centre_of(&game, "a").unwrap().x + 3.0, centre_of(&game, "b").unwrap().x);
    define(&mut project, "b", "fn on_tick() { set_terrain(random() * 3.0, 0, ()); }");
    game.apply(Event::Edit(project.project().clone())).unwrap();
    press(&mut game, "left:50");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.replay");
    std::fs::write(&path, native::write_run(game.run(), &path).unwrap()).unwrap();
    let replay = Replay::new(Arc::new(native::read_run(&path).unwrap())).unwrap();
    let mut again = replay.start().unwrap();
    replay.seek(&mut again, u32::MAX).unwrap();
    assert_eq!(state_of(&again), state_of(&game));
    assert!(game.script_failures().is_empty() && game.has_own_terrain());
}
