//! Comparing with other versions, settling conflicts, and Automapping.

use std::process::Command;

use eframe::egui::Key;

use super::driver::Window;
use crate::editor::model::{BrushAction, Ink};
use crate::formats::merge::{Choices, Sides};
use crate::formats::{SourceFile, merge_files};
use crate::grid::Cell;
use crate::project::Stamp;

/// A map of one row, with these gids on each layer.
fn map(layers: &[(&str, &str)]) -> String {
    let size = format!("width=\"{}\" height=\"1\"", layers[0].1.split(',').count());
    let layer = |(id, (name, gids)): (usize, &(&str, &str))| {
        format!(
            "<layer id=\"{}\" name=\"{name}\" {size}><data encoding=\"csv\">\n{gids}\n</data></layer>\n",
            id + 1
        )
    };
    let layers: Vec<_> = layers.iter().enumerate().map(layer).collect();
    format!(
        "<map version=\"1.10\" orientation=\"orthogonal\" {size} tilewidth=\"16\" tileheight=\"16\" nextlayerid=\"9\">\n\
         <tileset firstgid=\"1\" source=\"art.tsx\"/>\n{}</map>\n",
        layers.concat()
    )
}

fn with_map(gids: &str) -> Window {
    let window = Window::new();
    super::driver::numbered_sheet(64).save(window.path("art.png")).unwrap();
    let tileset = r#"<tileset name="art" tilewidth="16" tileheight="16" tilecount="16" columns="4"><image source="art.png" width="64" height="64"/></tileset>"#;
    window.write_file("art.tsx", tileset);
    window.write_file("map.tmx", map(&[("a", gids)]));
    window
}

fn git(window: &Window, arguments: &str) -> String {
    let mut command = Command::new("git");
    command
        .args(["-c", "user.name=Designer", "-c", "user.email=designer@example.com"])
        .args(arguments.split(' '));
    String::from_utf8(command.current_dir(window.path("")).output().unwrap().stdout).unwrap()
}

/// Paints the sheet's tile with gid 2.
fn paint(window: &mut Window, x: i32) {
    let tile =
        window.sheets().iter().find(|sheet| sheet.tileset.name == "art").unwrap().tile_at(Cell::new(1, 0));
    window.dispatch(BrushAction::PickInk(Ink::Stamp(Stamp::of_paint(tile.into()).into())));
    window.settle();
    window.click_cell(x, 0);
}

fn marks(window: &Window) -> Vec<Cell> {
    window
        .results()
        .comparison
        .iter()
        .flat_map(|comparison| &comparison.changes)
        .flat_map(|change| change.marks.clone())
        .collect()
}

#[test]
fn the_comparison_with_the_last_commit_follows_edits_and_saves() {
    let mut window = with_map("1,1,1,1");
    for arguments in ["init", "add map.tmx art.tsx art.png", "commit -m base"] {
        git(&window, arguments);
    }
    window.open("map.tmx");
    paint(&mut window, 0);
    window.control(Key::S);
    window.clicks(&["File", "Compare with the last commit"]);
    assert_eq!(marks(&window), [Cell::ZERO]);
    paint(&mut window, 3);
    assert_eq!(marks(&window), [Cell::ZERO, Cell::new(3, 0)]);
    window.clicks(&["Next in the list", "Next in the list"]);
    assert_eq!(window.workspace().view.spotlight, Some(Cell::new(3, 0)));
}

#[test]
fn a_file_can_be_compared_with() {
    let mut window = with_map("1,1,1,1");
    window.write_file("old.tmx", map(&[("a", "1,3,1,1")]));
    window.open("map.tmx");
    window.choose_file("old.tmx");
    window.clicks(&["File", "Compare with a file…"]);
    assert!(window.shows("1 change(s) since old.tmx"));
    assert_eq!(marks(&window), [Cell::new(1, 0)]);
}

#[test]
fn either_side_of_a_conflict_is_taken_and_later_work_stays() {
    let mut window = with_map("1,1,1,1,1");
    let texts =
        Sides { base: "1,1,1,1,1", ours: "3,1,3,1,1", theirs: "4,1,4,1,1" }.map(|gids| map(&[("a", gids)]));
    git(&window, "init -b main");
    for (branch, text) in [("-B main", &texts.base), ("-b theirs", &texts.theirs), ("main", &texts.ours)] {
        git(&window, &format!("checkout {branch}"));
        window.write_file("map.tmx", text);
        git(&window, "add map.tmx");
        git(&window, "commit -m work");
    }
    git(&window, "merge theirs");
    // This stands for the merge driver, which would be the test program here.
    let path = window.path("map.tmx");
    let files = texts.map(|text| SourceFile::new(&path, &text));
    window.write_file("map.tmx", merge_files(&path, files.as_ref(), &Choices::new()).unwrap().bytes);

    window.open("map.tmx");
    paint(&mut window, 4);
    window.clicks(&["File", "Show merge conflicts", "Theirs for conflict 2"]);
    assert!(window.has_toasted("Save first"));
    window.control(Key::S);
    window.clicks(&["Theirs for conflict 2", "Theirs for conflict 1", "Ours for conflict 2"]);
    assert!(window.read_text("map.tmx").contains("4,1,3,1,2"), "{}", window.read_text("map.tmx"));
    assert!(!window.is_modified() && window.has_toasted("reloaded"));
    window.click("Mark conflicts as resolved");
    assert_eq!(git(&window, "diff --name-only --diff-filter=U"), "");
}

#[test]
fn automapping_is_a_command_and_an_option_while_drawing() {
    let mut window = with_map("2,1,1,1");
    window.write_file("rules.tmx", map(&[("input_a", "2"), ("output_a", "5")]));
    window.write_file("rules.txt", "rules.tmx");
    window.open("map.tmx");
    window.clicks(&["Level", "Automap while drawing"]);
    paint(&mut window, 3);
    assert_eq!(window.document().history().done(), 1);
    window.control(Key::S);
    assert!(window.read_text("map.tmx").contains("2,1,1,5"));
    window.clicks(&["Level", "Automap"]);
    window.control(Key::S);
    assert!(window.read_text("map.tmx").contains("5,1,1,5"));

    window.write_file("rules.txt", "rules.txt\n\n");
    paint(&mut window, 1);
    assert!(window.has_toasted("lists itself") && !window.workspace().brush.automaps);
}
