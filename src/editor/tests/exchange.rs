//! Other editors' files, and the exports that a project remembers.

use super::*;
use crate::project::{Collision, Edit, Export};
use crate::tileset::Flips;

const LDTK: &str = include_str!("../../../tests/fixtures/foreign/old.ldtk");

fn with_ldtk(has_image: bool) -> Window {
    let mut window = Window::first();
    std::fs::create_dir(window.path("moved")).unwrap();
    numbered_sheet(24).save(window.path(if has_image { "sheet.png" } else { "moved/sheet.png" })).unwrap();
    std::fs::write(window.path("old.ldtk"), LDTK.replace("../v1/art/", "")).unwrap();
    window.answer("old.ldtk");
    window.clicks(&["File", "Open…"]);
    window
}

impl Window {
    /// Whether each of the two ledges still has the mirrored tuft that was saved, which no rule places.
    fn tufts(&self) -> [bool; 2] {
        let (layer, rules) =
            (self.document().tiler().layer("Rock").unwrap(), &self.document().project().rules);
        [0, 7].map(|x| {
            layer.mark_at(Cell::new(x, 1)).tile(rules).is_some_and(|tile| tile.flips == Flips::HORIZONTAL)
        })
    }
}

#[test]
fn an_ldtk_project_opens_with_its_report_and_an_edit_retiles_only_what_it_reaches() {
    let mut window = with_ldtk(true);
    assert!(
        window.shows("Perlin rules")
            && window.editor().title == "old - Warren"
            && window.editor().path.is_none()
    );
    window.click("Close");
    assert_eq!(window.tufts(), [true, true]);
    window.click("Terrain walls");
    window.stroke(&[[1, 0]]);
    assert_eq!(window.tufts(), [false, true]);
    window.control(Key::Z);
    let mut rules = crate::rules::RuleSet::clone(&window.document().project().rules);
    rules.rename_terrain("walls", "stone");
    Arc::make_mut(&mut rules.lists[0].rules[1]).gates.chance = 0.5;
    window.apply(&Edit::SetRules(rules.clone().into()));
    assert_eq!(window.tufts(), [true, true], "neither a new name nor the other rule reaches them");
    assert!(window.document().level().layer_named("Rock").unwrap().saved.get(Cell::new(7, 2)).is_none());
    Arc::make_mut(&mut rules.lists[0].rules[0]).enabled = false;
    window.apply(&Edit::SetRules(rules.into()));
    assert_eq!(window.tufts(), [false, false]);
    (0..2).for_each(|_| window.control(Key::Z));
    window.clicks(&["Level", "Re-tile what an import had saved"]);
    assert_eq!(window.tufts(), [false, false]);
}

#[test]
fn an_imported_level_is_painted_on_each_grid_and_played_with_what_the_designer_calls_solid() {
    let mut window = with_ldtk(true);
    window.clicks(&["Close", "Terrain spikes"]);
    window.drag(&[window
        .lens()
        .cells_to_screen(Rect::of(Cell::new(7, 1)), crate::grid::Size::square(4))
        .center()]);
    let is_solid = |window: &Window| {
        [[3, 0], [5, 1], [0, 2], [2, 2]]
            .map(|at| Collision::of_document(window.document()).is_solid(at.into()))
    };
    assert_eq!(is_solid(&window), [true, true, true, false]);
    window.clicks(&["Terrain settings", "Walkable"]);
    assert_eq!(is_solid(&window), [false, false, true, false]);
    window.press(Key::F5);
    assert!(window.editor().state.play.session.is_some(), "{:?}", window.toasts());
}

#[test]
fn a_tiled_map_opens_on_its_own_background() {
    let mut window = Window::first();
    window.answer(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/foreign/everything.tmx"));
    window.clicks(&["File", "Open…", "Close"]);
    assert!(window.shows("packed") && window.shows("Terrain road"));
    assert_eq!(
        crate::formats::backdrop(window.document().project(), window.document().level()),
        Some([16, 32, 48])
    );
}

#[test]
fn a_missing_image_is_found_again() {
    let mut window = with_ldtk(false);
    window.answer("moved/sheet.png");
    window.clicks(&["Find the missing images…", "Find sheet.png"]);
    assert!(
        window.editor().art.sheets.iter().all(|sheet| sheet.problem.is_none())
            && window.editor().state.dialog.is_none()
    );
}

#[test]
fn an_export_is_remembered_repeated_with_one_key_and_run_on_save() {
    let mut window = Window::new();
    window.answer("a.tscn");
    window.clicks(&["File", "Export as", "Godot scene (.tscn)…"]);
    let is_written_anew = |window: &Window| std::fs::remove_file(window.path("a.tscn")).is_ok();
    assert!(is_written_anew(&window));
    window.harness.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::E);
    window.settle();
    assert!(is_written_anew(&window));
    window.answer("a.warren");
    window.control(Key::S);
    assert!(!is_written_anew(&window));
    window.clicks(&["Export", "Remembered exports…", "On save", "Close"]);
    window.control(Key::S);
    assert!(is_written_anew(&window) && !window.document().is_modified());
}

#[test]
fn a_project_writes_outside_its_folder_only_once_that_is_allowed_here() {
    let mut window = Window::new();
    std::fs::create_dir(window.path("project")).unwrap();
    window.apply(&Edit::SetExports(vec![Export {
        file: window.path("notes.txt"),
        level: None,
        on_save: true,
    }]));
    window.answer("project/a.warren");
    window.control(Key::S);
    assert!(
        !window.path("notes.txt").exists()
            && window.toasts().concat().contains("outside the project's folder")
    );
    window.clicks(&["Export", "Remembered exports…", "Allow", "Export now"]);
    assert!(window.path("notes.txt").exists());
}

#[test]
fn an_export_asks_before_it_replaces_what_this_project_did_not_write() {
    let mut window = Window::new();
    let text = |window: &Window| std::fs::read_to_string(window.path("notes.txt")).unwrap();
    std::fs::write(window.path("notes.txt"), "mine").unwrap();
    window.apply(&Edit::SetExports(vec![Export {
        file: window.path("notes.txt"),
        level: None,
        on_save: true,
    }]));
    window.answer("a.warren");
    window.control(Key::S);
    window.click("Cancel");
    assert_eq!(text(&window), "mine");
    window.control(Key::S);
    window.click("Replace it");
    let first = text(&window);
    let paint = |terrain| Edit::PaintTerrain {
        layer: crate::rules::MAIN_TERRAIN.into(),
        cells: vec![Cell::ZERO],
        terrain,
    };
    window.apply(&paint(1));
    window.control(Key::S);
    let second = text(&window);
    assert!(first != "mine" && second != first && window.editor().notice.is_none());
    window.apply(&paint(2));
    window.answer("copy.warren");
    window.clicks(&["File", "Save as…"]);
    assert!(window.shows("Export over it?") && text(&window) == second);
}

#[test]
fn a_first_export_leaves_redo_as_it_was_and_outlasts_it() {
    let mut window = Window::new();
    window.apply(&Edit::SetTileSeed(77));
    window.control(Key::Z);
    window.answer("a.tmx");
    window.control(Key::E);
    window.control(Key::Y);
    assert_eq!((window.document().level().seed, window.document().project().exports.len()), (77, 1));
}

#[test]
fn saving_on_the_way_out_waits_for_the_exports() {
    let mut window = Window::new();
    window.apply(&Edit::SetExports(vec![Export { file: window.path("a.txt"), level: None, on_save: true }]));
    window.answer("a.warren");
    window.control(Key::Q);
    window.click("Save changes");
    assert!(window.path("a.txt").exists() && window.editor().may_close);
}

#[test]
fn an_image_whose_folder_is_back_is_read_on_coming_back_to_the_window() {
    let mut window = Window::first();
    std::fs::write(window.path("old.ldtk"), LDTK.replace("../v1/art/", "art/")).unwrap();
    window.answer("old.ldtk");
    window.clicks(&["File", "Open…", "Close"]);
    let is_missing = |window: &Window| window.editor().art.sheets.iter().any(|sheet| sheet.problem.is_some());
    assert!(is_missing(&window));
    std::fs::create_dir(window.path("art")).unwrap();
    numbered_sheet(24).save(window.path("art/sheet.png")).unwrap();
    window.harness.event(Event::WindowFocused(true));
    window.settle();
    assert!(!is_missing(&window));
}

#[test]
fn an_export_of_one_level_says_so_and_can_be_made_of_every_level_and_back() {
    let mut window = Window::new();
    window.clicks(&["Level", "Add level"]);
    window.answer("dun.v2.txt");
    window.clicks(&["Export", "Text terrain (.txt)…"]);
    assert!(window.toasts().concat().contains("Level 2 alone"));
    window.clicks(&["Export", "Remembered exports…", "Every level", "Export now"]);
    assert!(window.path("dun.v2-Level_2.txt").exists());
    window.harness.state_mut().state.dialog = None;
    window.clicks(&["Export", "Remembered exports…", "Every level"]);
    assert_eq!(window.document().project().exports[0].file, window.path("dun.v2.txt"));
}
