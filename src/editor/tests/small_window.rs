//! Nothing is out of reach in a window of 1024×640, however the panels are docked.

use eframe::egui::Key;

use super::driver::Window;
use crate::editor::model::{
    Command, DialogRequest, LevelCommand, Pane, PlayCommand, PreferenceAction, RuleAction, Switch, Tool,
    entries,
};
use crate::editor::ui::dock::{DockChange, Edge, Place};
use crate::project::{Edit, Export};
use crate::testing::{EXAMPLE, classic};

const SIZE: [f32; 2] = [1024.0, 640.0];
const EDGES: [Edge; 3] = [Edge::Left, Edge::Right, Edge::Bottom];

fn small_window() -> Window {
    Window::of_size(SIZE).showing(classic(EXAMPLE).project())
}

fn commands() -> impl Iterator<Item = Command> {
    entries().map(|(_, entry)| entry.command)
}

fn panes() -> Vec<Pane> {
    let pane_of = |command| if let Command::Pane(pane) = command { Some(pane) } else { None };
    commands().filter_map(pane_of).collect()
}

fn dock(window: &mut Window, pane: Pane, place: Place) {
    window.dispatch(PreferenceAction::Dock(DockChange::Move(pane, place)));
}

/// Adds what is out of reach to `faults`, each with the situation that it was found in.
fn look(window: &mut Window, situation: &str, faults: &mut Vec<String>) {
    window.run_frames(4);
    window.take_toasts();
    window.settle();
    faults.extend(window.controls_out_of_reach().into_iter().map(|fault| format!("{situation}: {fault}")));
}

#[test]
fn every_panel_can_be_used_on_every_side() {
    let mut window = small_window();
    window.dispatch(RuleAction::Select { list: 0, rule: Some(0) });
    window.click("key");
    let mut faults = Vec::new();
    for pane in panes() {
        for edge in EDGES {
            // The other panels are closed, since they have turns of their own and would only slow this one.
            for other in panes() {
                window.dispatch(PreferenceAction::Dock(DockChange::Close(other)));
            }
            dock(&mut window, pane, Place::Last(edge));
            look(&mut window, &format!("{pane:?} on the {edge:?} side"), &mut faults);
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn panels_fit_with_their_sections_unfolded_and_while_a_game_runs() {
    let mut window = Window::of_size(SIZE);
    window.dispatch(RuleAction::Select { list: 0, rule: Some(0) });
    let mut faults = Vec::new();
    let sections: [(Pane, &[&str]); 3] = [
        (Pane::Rules, &["List settings", "Groups", "Chance, turns and more"]),
        (Pane::Levels, &["Fields of every level"]),
        (Pane::Paint, &["Terrain settings"]),
    ];
    for (pane, titles) in sections {
        dock(&mut window, pane, Place::Among(Edge::Left, 0));
        window.settle();
        for title in titles {
            window.widget(title).click_accesskit();
            window.settle();
        }
        look(&mut window, &format!("{pane:?}"), &mut faults);
        window.dispatch(PreferenceAction::Dock(DockChange::Close(pane)));
    }
    window.press(Key::F5);
    window.press(Key::F8);
    for pane in [Pane::Inspector, Pane::Log] {
        dock(&mut window, pane, Place::Among(Edge::Left, 0));
        look(&mut window, &format!("{pane:?} in a game"), &mut faults);
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn crowded_sides_keep_every_tab_and_panel_within_reach() {
    let mut window = small_window();
    let mut faults = Vec::new();
    look(&mut window, "the usual layout", &mut faults);

    dock(&mut window, Pane::Rules, Place::Last(Edge::Left));
    dock(&mut window, Pane::Slots, Place::Last(Edge::Left));
    dock(&mut window, Pane::Console, Place::Last(Edge::Bottom));
    look(&mut window, "five groups on the left", &mut faults);

    for pane in panes() {
        dock(&mut window, pane, Place::Among(Edge::Left, 0));
    }
    look(&mut window, "all tabs in one group", &mut faults);
    assert!(faults.is_empty(), "{faults:#?}");
    for pane in panes() {
        assert!(window.shows_whole(Command::Pane(pane).entry().label), "{pane:?}");
    }
}

#[test]
fn every_tool_shows_with_all_its_options() {
    let mut window = small_window();
    window.click("Layer floor");
    window.dispatch(Command::Switch(Switch::Random));
    for pane in panes().into_iter().filter(|&pane| pane != Pane::History) {
        window.dispatch(PreferenceAction::Dock(DockChange::Close(pane)));
    }
    dock(&mut window, Pane::History, Place::Last(Edge::Bottom));
    let mut faults = Vec::new();
    for tool in commands().filter(|command| matches!(command, Command::Tool(_))) {
        window.dispatch(tool);
        look(&mut window, tool.entry().label, &mut faults);
        assert!(window.shows_whole(tool.entry().label), "{tool:?}");
    }
    assert!(faults.is_empty(), "{faults:#?}");

    window.clicks(&["Rectangle", "Outline"]);
    for name in ["Brush size", "Density", "Mirror", "Turn", "Save stamp", "Generate", "Play"] {
        assert!(window.shows_whole(name), "{name}");
    }
}

#[test]
fn what_floats_over_the_map_stays_within_it() {
    let mut window = Window::of_size(SIZE);
    dock(&mut window, Pane::Rules, Place::Last(Edge::Left));
    let mut faults = Vec::new();
    let mut assert_within_map = |window: &mut Window, names: &[&str]| {
        look(window, names[0], &mut faults);
        for name in names {
            assert!(window.rect_of("Map").contains_rect(window.rect_of(name)), "{name}");
        }
    };
    window.dispatch(Command::Hints);
    window.dispatch(Command::Tool(Tool::Select));
    window.control(Key::A);
    assert_within_map(&mut window, &["Cut", "Make template…", "Dismiss the hints"]);

    window.press(Key::F5);
    window.hold(Key::ArrowRight, 30);
    window.dispatch(Command::Game(PlayCommand::Replay));
    window.dispatch(Command::Game(PlayCommand::Pause));
    assert_within_map(&mut window, &["Scrub", "Pause", "Show sight", "Mute"]);
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_dialog_fits() {
    let mut window = small_window();
    window.apply(Edit::SetExports(vec![Export::new(window.path("level.tmx"), None)]));
    window.control(Key::A);
    let tileset = window.project().tilesets[0].clone();
    let mut faults = Vec::new();
    let commands = [
        Command::Level(LevelCommand::Resize),
        Command::MakeTemplate,
        Command::NewEmpty,
        Command::Exports,
        Command::Shortcuts,
        Command::Palette,
    ];
    for command in commands {
        window.dispatch(command);
        assert!(window.has_dialog(), "{command:?}");
        look(&mut window, command.entry().label, &mut faults);
        window.close_dialog();
    }
    let requests = [
        ("From a sheet", DialogRequest::FromSheet(None)),
        ("Tileset", DialogRequest::tileset_settings(&tileset)),
        ("Wang sets", DialogRequest::WangSets(tileset.id, 0)),
    ];
    for (name, request) in requests {
        window.dispatch(request);
        look(&mut window, name, &mut faults);
        window.close_dialog();
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
