//! Opening other editors' files.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::{Event, Key};

use super::driver::{Window, numbered_sheet};
use crate::formats::backdrop;
use crate::grid::{Cell, CellSize, PixelSize, Rect};
use crate::project::{Collision, Edit};
use crate::rules::{Rule, RuleEdit, RulePlace};
use crate::tileset::Flips;

const LDTK: &str = include_str!("../../../tests/fixtures/foreign/old.ldtk");

/// Opens the LDtk fixture, which looks for `sheet.png` in this folder.
fn open_ldtk(window: &mut Window, sheet_folder: &str) {
    window.write_file("old.ldtk", LDTK.replace("../v1/art/", sheet_folder));
    window.open("old.ldtk");
}

fn write_ldtk_sheet(window: &Window, folder: &str) {
    std::fs::create_dir_all(window.path(folder)).unwrap();
    numbered_sheet(24).save(window.path(folder).join("sheet.png")).unwrap();
}

/// The LDtk fixture with its sheet. The import's report is still showing.
fn with_ldtk_project() -> Window {
    let mut window = Window::new();
    write_ldtk_sheet(&window, "");
    open_ldtk(&mut window, "");
    window
}

fn has_missing_image(window: &Window) -> bool {
    window.sheets().iter().any(|sheet| sheet.problem.is_some())
}

/// Whether each of the two ledges still has the mirrored tuft that was imported, which no rule places.
fn imported_tufts(window: &Window) -> [bool; 2] {
    let layer = window.tiles().tiler().layer("Rock").unwrap();
    [0, 7].map(|x| {
        let tile = layer.mark_at(Cell::new(x, 1)).tile(&window.project().rules);
        tile.is_some_and(|tile| tile.flips == Flips::HORIZONTAL)
    })
}

/// The edit that changes a rule of the first list.
fn rule_change(window: &Window, index: usize, change: impl FnOnce(&mut Rule)) -> Edit {
    let mut rule = window.project().rules.lists[0].rules[index].clone();
    change(Arc::make_mut(&mut rule));
    RuleEdit::ReplaceRule { at: RulePlace { list: 0, rule: index }, rule }.into()
}

#[test]
fn an_ldtk_project_opens_with_its_report_and_an_edit_retiles_only_what_it_reaches() {
    let mut window = with_ldtk_project();
    assert!(window.shows("Perlin rules"));
    assert_eq!(window.title(), "old - Warren");
    assert_eq!(window.file(), Some(window.path("old.ldtk").as_path()));
    window.click("Close");
    assert_eq!(imported_tufts(&window), [true, true]);

    window.click("Terrain walls");
    window.click_cell(1, 0);
    assert_eq!(imported_tufts(&window), [false, true]);
    window.undo(1);

    let walls = window.project().rules.terrain_named("walls").unwrap().id;
    let rename = RuleEdit::RenameTerrain { id: walls, name: "stone".into() };
    window.apply(Edit::Several(vec![rename.into(), rule_change(&window, 1, |rule| rule.gates.chance = 0.5)]));
    assert_eq!(imported_tufts(&window), [true, true], "neither a new name nor the other rule reaches them");
    let rock = window.level().layer_named("Rock").unwrap().tiles().unwrap();
    assert!(rock.imported.get(Cell::new(7, 2)).is_none());

    window.apply(rule_change(&window, 0, |rule| rule.enabled = false));
    assert_eq!(imported_tufts(&window), [false, false]);

    window.undo(2);
    window.clicks(&["Level", "Re-tile what an import had saved"]);
    assert_eq!(imported_tufts(&window), [false, false]);
}

/// Which of four cells of the LDtk fixture block the player.
fn solid_cells(window: &Window) -> [bool; 4] {
    let collision = Collision::of_tiled(window.tiles());
    [[3, 0], [5, 1], [0, 2], [2, 2]].map(|cell| collision.is_solid(cell.into()))
}

#[test]
fn an_imported_level_is_painted_on_each_grid_and_played_with_what_the_designer_calls_solid() {
    let mut window = with_ldtk_project();
    window.clicks(&["Close", "Terrain spikes"]);
    let spike_grid = PixelSize::splat(4);
    window.click_at(window.lens().pixels_to_screen(spike_grid.pixels_of(Rect::of(Cell::new(7, 1)))).center());
    assert_eq!(solid_cells(&window), [true, true, true, false]);

    window.clicks(&["Terrain settings", "Walkable"]);
    assert_eq!(solid_cells(&window), [false, false, true, false]);

    window.press(Key::F5);
    window.click("Play it");
    assert!(window.is_playing(), "{:?}", window.take_toasts());
}

#[test]
fn a_tiled_map_opens_on_its_own_background() {
    let mut window = Window::new();
    window.open(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/foreign/everything.tmx"));
    window.close_dialog();
    assert!(window.shows("packed"));
    assert_eq!(backdrop(window.project(), window.level()), Some([16, 32, 48]));
}

#[test]
fn a_missing_image_is_found_again() {
    let mut window = Window::new();
    write_ldtk_sheet(&window, "moved");
    open_ldtk(&mut window, "");
    window.choose_file("moved/sheet.png");
    window.clicks(&["Find the missing images…", "Find sheet.png"]);
    assert!(!has_missing_image(&window));
    assert!(!window.has_dialog());
}

#[test]
fn an_image_whose_folder_is_back_is_read_on_coming_back_to_the_window() {
    let mut window = Window::new();
    open_ldtk(&mut window, "art/");
    window.click("Close");
    assert!(has_missing_image(&window));

    write_ldtk_sheet(&window, "art");
    window.send(Event::WindowFocused(true));
    assert!(!has_missing_image(&window));
}
