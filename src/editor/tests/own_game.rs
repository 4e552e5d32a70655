//! Playing one's own game: the set-up, the side view and its overlay, gamepads, and entities' scripts.

use eframe::egui::{Event, Key};

use super::driver::Window;
use crate::editor::model::{Command, DialogRequest, Gamepad, Overlay};
use crate::formats::{self, Ground, PlaySetup};
use crate::grid::Cell;
use crate::id::EntityId;
use crate::project::{Edit, EntityKind, LevelEdit, component};

fn side_view(rows: &[&str]) -> Window {
    let mut window = Window::with_terrain(&rows.join("\n"));
    window.apply_to_level(LevelEdit::SetSideView(true));
    window
}

#[test]
fn play_asks_once_in_a_map_with_no_player_and_leaves_the_map_as_it_was() {
    let mut window = Window::with_case("objects.tmx");
    let before = window.read_text("objects.tmx");
    window.press(Key::F5);
    assert!(window.has_dialog() && !window.is_playing());
    window.clicks(&["The side", "Play it"]);
    assert!(window.is_playing() && window.level().side_view);
    assert!(window.session().game.figures(1.0).iter().any(|figure| figure.is_player));
    window.press(Key::F5);
    window.control(Key::S);
    window.finish_jobs();
    assert_eq!(window.read_text("objects.tmx"), before);

    window.open("objects.tmx");
    window.press(Key::F5);
    assert!(window.is_playing() && window.level().side_view);
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn the_set_up_guesses_the_view_the_player_and_the_walls_of_real_projects() {
    let guess = |file: &str| {
        let corpus = std::path::PathBuf::from(std::env::var_os("WARREN_CORPUS").unwrap());
        let project = formats::open(&corpus.join(file), None).unwrap();
        let setup = PlaySetup::guess(&project);
        let player = setup.player.map(|id| project.kind_name(id).to_owned()).unwrap_or_default();
        let terrains = setup.terrains.iter().filter(|(_, ground)| *ground == Ground::Solid);
        let mut solid: Vec<_> =
            terrains.map(|&(id, _)| project.rules.terrain(id).unwrap().name.clone()).collect();
        solid.extend(setup.layers.into_iter().filter(|&(_, is_solid)| is_solid).map(|(name, _)| name));
        format!("{} {player} {solid:?}", if setup.side_view { "side" } else { "above" })
    };
    assert_eq!(guess("ldtk/samples/Typical_TopDown_example.ldtk"), r#"above Player ["walls"]"#);
    assert_eq!(guess("tiled/tiled-examples/sticker-knight/map/sandbox.tmx"), r#"side hero ["ground"]"#);
    assert_eq!(guess("tiled/flare/goblin_warrens.tmx"), r#"above  ["collision"]"#);
}

#[test]
fn the_reach_of_a_side_view_and_its_problems_follow_the_brush() {
    let mut window = side_view(&["........", "........", "........", "........", "@......>", "########"]);
    window.dispatch(Command::Overlay(Overlay::Reach));
    let is_reached = |window: &mut Window| {
        window.settle();
        let analysis = window.results().analysis.as_ref().unwrap();
        (analysis.tints[0].grid.get(Cell::new(6, 4)) != 0, analysis.run.is_some(), analysis.problems.len())
    };
    assert_eq!(is_reached(&mut window), (true, true, 0));
    window.click("Eraser");
    window.stroke(&[[4, 1], [4, 4]]);
    assert_eq!(is_reached(&mut window), (false, false, 1));
    assert_eq!(window.results().analysis.as_ref().unwrap().problems[0].cell, Some(Cell::new(3, 4)));
}

#[test]
fn a_gamepad_runs_and_its_button_jumps_but_its_stick_does_not() {
    let mut window = side_view(&["..............", "..............", "@.............", "##############"]);
    window.press(Key::F5);
    window.set_gamepad(Gamepad { stick: [0.7, 0.7], ..Gamepad::default() });
    window.run_frames(30);
    assert!(window.player().x > 2.0 && window.player().y > 2.5);
    window.set_gamepad(Gamepad { south: true, ..Gamepad::default() });
    window.run_frames(10);
    assert!(window.player().y < 1.5);
}

#[test]
fn the_camera_looks_ahead_of_a_runner() {
    let air = ".".repeat(100);
    let mut window = side_view(&[&format!("{air}@{air}"), &"#".repeat(201)]);
    window.press(Key::F5);
    for (key, side) in [(Key::D, 1.0), (Key::A, -1.0)] {
        window.hold(key, 90);
        assert!((window.lens().focus().x / 16.0 - window.player().x) * side > 1.0);
    }
}

#[test]
fn what_is_tuned_in_a_game_can_be_kept() {
    let mut window = side_view(&["@..", "###"]);
    window.press(Key::F5);
    window.clicks(&["Inspector", "Walker wall_jump", "Keep for the player"]);
    let kept = window.project().player_kind().unwrap().fields.default_of("wall_jump");
    assert_eq!(kept, Some(&crate::field::Field::Bool(true)));
}

#[test]
fn a_script_that_is_typed_in_a_game_runs_at_once_and_a_mistake_is_shown() {
    let mut window = Window::with_terrain("@....");
    let sign = EntityKind { components: vec![component::SCRIPT.into()], ..EntityKind::new("sign") };
    let entity = sign.instance(EntityId(9), Cell::new(3, 0));
    window.apply(Edit::PutKind(Box::new(sign)));
    window.apply_to_level(LevelEdit::put_entity(entity.clone()));
    window.press(Key::F5);
    window.dispatch(DialogRequest::EntityScript(entity.kind));
    window.run_frames(3);
    window.click("Entity script");
    window.send(Event::Text("fn on_tick() { say(\"Hello\"); ".into()));
    window.run_frames(3);
    assert!(window.shows("Line 1"));
    window.send(Event::Text("}".into()));
    window.run_frames(3);
    assert_eq!(window.session().game.speech().unwrap().text, "Hello");
    assert!(!window.shows("Line 1"));
}
