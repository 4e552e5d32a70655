//! Projects and images that other programs change while the editor has them open.

use eframe::egui::Key;

use super::driver::{Window, numbered_sheet};
use crate::formats::native;
use crate::grid::Cell;

const PROJECT: &str = "a.warren";
const SHEET: &str = "own.png";

fn change_on_disk(window: &Window, from: &str, to: &str) {
    let text = window.read_text(PROJECT);
    assert!(text.contains(from), "{from}");
    window.write_file(PROJECT, text.replace(from, to));
}

/// A saved project with a sheet of ten columns, whose tile (3, 2) is painted on the first cell.
fn with_own_tile_painted() -> Window {
    let mut window = Window::saved_as(PROJECT);
    window.load_sheet(SHEET, 160);
    window.click_tile(Cell::new(3, 2), 10);
    window.click_cell(0, 0);
    window
}

fn palette_columns(window: &Window) -> i32 {
    window.sheets().first_of(window.workspace().brush.tileset.unwrap()).unwrap().size_in_tiles().width
}

#[test]
fn a_file_that_changes_on_the_disk_is_reloaded_or_asked_about() {
    let mut window = Window::saved_as(PROJECT);
    change_on_disk(&window, "Level 1", "Theirs");
    window.wait_until(|window| window.level().name == "Theirs");
    assert!(!window.is_modified());

    window.undo(1);
    change_on_disk(&window, "Theirs", "Again");
    window.wait_until(|window| window.shows("The file has changed"));
    window.click("Keep mine");
    assert_eq!(window.level().name, "Level 1");

    window.take_toasts();
    change_on_disk(&window, "\"version\": 6", "\"version\": 99");
    window.wait_until(|window| window.has_toasted("version 99"));
    window.control(Key::S);
    assert!(native::read_project(&window.path(PROJECT)).is_err());
    window.click("Replace it");
    assert_eq!(window.read_project(PROJECT), *window.project());
}

#[test]
fn a_sheet_that_grows_wider_changes_ids_and_not_the_picture() {
    let mut window = with_own_tile_painted();
    window.clicks(&["Slots", "Slot cliff_0"]);
    window.click_tile(Cell::new(3, 2), 10);
    window.control(Key::S);
    let picture = window.picture();
    let project = window.project().clone();

    numbered_sheet(320).save(window.path(SHEET)).unwrap();
    window.wait_until(|window| palette_columns(window) == 20);
    assert!(window.picture() == picture);
    assert_eq!(*window.project(), project);

    window.clicks(&["File", "Open recent", PROJECT]);
    assert!(window.picture() == picture);

    window.choose_file("a.tmj");
    window.clicks(&["Export", "Tiled JSON (.tmj)…"]);
    let map: serde_json::Value = serde_json::from_str(&window.read_text("a.tmj")).unwrap();
    let index_on_wide_sheet = 2 * 20 + 3;
    let gid = serde_json::Value::from(map["tilesets"][2]["firstgid"].as_u64().unwrap() + index_on_wide_sheet);
    assert_eq!(map["layers"][1]["data"][0], gid);
    assert!(map["layers"][0]["data"].as_array().unwrap().contains(&gid));
}

#[test]
fn a_half_written_image_is_not_taken_and_a_missing_one_is_relinked() {
    let mut window = with_own_tile_painted();
    window.control(Key::S);
    let picture = window.picture();
    let project = window.project().clone();
    let sheet_bytes = std::fs::read(window.path(SHEET)).unwrap();

    window.write_file(SHEET, &sheet_bytes[..sheet_bytes.len() / 2]);
    window.wait_until(|window| window.has_toasted(SHEET));
    assert!(window.picture() == picture);

    std::fs::remove_file(window.path(SHEET)).unwrap();
    window.clicks(&["File", "Open recent", PROJECT]);
    window.control(Key::S);
    assert!(window.picture() != picture);
    assert_eq!(window.read_project(PROJECT), project);

    window.write_file("moved.png", sheet_bytes);
    window.choose_file("moved.png");
    window.clicks(&["Tileset", "own", "Relink…", "Apply"]);
    assert!(window.picture() == picture);
}
