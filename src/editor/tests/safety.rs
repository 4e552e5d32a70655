//! Crashes, and files that change under the editor.

use super::*;
use crate::editor::autosave::Slot;
use crate::formats::native;
use crate::project::Edit;
use crate::scene::{Flat, compose};

impl Window {
    fn saved_as(name: &str) -> Self {
        let mut window = Self::new();
        std::fs::create_dir_all(window.path(name).parent().unwrap()).unwrap();
        window.answer(name);
        window.control(Key::S);
        window.toasts();
        window
    }

    fn picture(&self) -> image::RgbaImage {
        let sheets = &self.editor().art.sheets;
        compose(&Flat::of(self.document(), sheets), sheets).unwrap()
    }

    fn columns(&self) -> i32 {
        self.editor().art.sheets.get(self.editor().state.tileset.unwrap()).unwrap().tiles().width
    }

    fn change_on_disk(&self, from: &str, to: &str) {
        let path = self.editor().path.as_ref().unwrap();
        std::fs::write(path, std::fs::read_to_string(path).unwrap().replace(from, to)).unwrap();
    }

    fn autosaves(&self) -> usize {
        let slots = std::fs::read_dir(self.path("data/autosave")).into_iter().flatten();
        slots.filter(|slot| slot.as_ref().unwrap().path().join("project.warren").exists()).count()
    }
}

#[test]
fn work_that_was_never_saved_is_offered_after_a_crash() {
    let mut window = Window::new();
    window.click("Hide wall");
    window.wait_until(|window| window.autosaves() == 1);
    assert!(Slot::abandoned(&window.path("data")).is_empty(), "a running editor's work is not on offer");
    window.click("Hide floor");
    let (work, mut window) = (window.document().project().clone(), window.restarted());
    window.clicks(&["Later", "File", "Recover work…", "Recover"]);
    assert!(*window.document().project() == work && window.document().is_modified());
    let mut window = window.restarted();
    window.click("Recover");
    assert_eq!(*window.document().project(), work);
    window.control(Key::Q);
    window.click("Discard");
    assert!(window.restarted().editor().notice.is_none());
}

#[test]
fn recovered_work_goes_back_to_its_file_and_saving_ends_the_autosave() {
    let mut window = Window::saved_as("던전 지도/Été 2/a.warren");
    window.click("Hide wall");
    let (work, mut window) = (window.document().project().clone(), window.restarted());
    assert!(window.shows("던전 지도/Été 2/a.warren"));
    window.click("Recover");
    window.control(Key::S);
    assert_eq!(native::read_project(&window.path("던전 지도/Été 2/a.warren")).unwrap(), work);
    window.wait_until(|window| window.autosaves() == 0);
}

#[test]
fn text_that_is_still_being_typed_is_saved() {
    let mut window = Window::saved_as("a.warren");
    window.click("Layer name");
    window.control(Key::A);
    window.event(Event::Text("objects/doors".into()));
    window.control(Key::S);
    assert!(
        native::read_project(&window.path("a.warren")).unwrap().levels[0]
            .layer_named("objects/doors")
            .is_some()
    );
    assert!(window.shows("Layer objects/doors") && !window.document().is_modified());
}

#[test]
fn a_file_that_changes_on_the_disk_is_reloaded_or_asked_about() {
    let mut window = Window::saved_as("a.warren");
    window.change_on_disk("Level 1", "Theirs");
    window.wait_until(|window| window.document().level().name == "Theirs");
    assert!(!window.document().is_modified());
    window.control(Key::Z);
    window.change_on_disk("Theirs", "Again");
    window.wait_until(|window| window.shows("The file has changed"));
    window.click("Keep mine");
    assert_eq!(window.document().level().name, "Level 1");
    window.toasts();
    window.change_on_disk("\"version\": 2", "\"version\": 99");
    window.wait_until(|window| window.toasts().concat().contains("version 99"));
    window.control(Key::S);
    assert!(native::read_project(&window.path("a.warren")).is_err());
    window.click("Replace it");
    assert_eq!(native::read_project(&window.path("a.warren")).unwrap(), *window.document().project());
}

#[test]
fn six_hundred_levels_are_saved_twice_in_quick_succession() {
    let mut window = Window::saved_as("a.warren");
    let mut project = window.document().project().clone();
    (1..600)
        .for_each(|_| project.levels.push(Arc::new(project.blank_level(&project.levels[0], [8, 8].into()))));
    window.apply(&Edit::Reload(Box::new(project)));
    window.clicks(&["Levels", "World view"]);
    for _ in 0..2 {
        window.harness.key_press_modifiers(Modifiers::COMMAND, Key::S);
    }
    window.settle();
    assert_eq!(native::read_project(&window.path("a.warren")).unwrap(), *window.document().project());
    assert!(window.editor().notice.is_none() && !window.document().is_modified());
}

#[test]
fn a_sheet_that_grows_wider_changes_ids_and_not_the_picture() {
    let mut window = Window::saved_as("a.warren");
    window.load_sheet("own.png", 160);
    window.click_tile(Cell::new(3, 2), 10);
    window.stroke(&[[0, 0]]);
    window.clicks(&["Slots", "Slot cliff_0"]);
    window.click_tile(Cell::new(3, 2), 10);
    window.control(Key::S);
    let (before, narrow) = (window.picture(), window.document().project().clone());
    numbered_sheet(320).save(window.path("own.png")).unwrap();
    window.wait_until(|window| window.columns() == 20);
    assert!(window.picture() == before && *window.document().project() == narrow);
    window.clicks(&["File", "Open recent", "a.warren"]);
    assert!(window.picture() == before);
    window.answer("a.tmj");
    window.clicks(&["Export", "Tiled JSON (.tmj)…"]);
    let map: serde_json::Value =
        serde_json::from_slice(&std::fs::read(window.path("a.tmj")).unwrap()).unwrap();
    let gid = serde_json::Value::from(map["tilesets"][2]["firstgid"].as_u64().unwrap() + 43);
    assert!(
        map["layers"][1]["data"][0] == gid && map["layers"][0]["data"].as_array().unwrap().contains(&gid)
    );
}

#[test]
fn a_half_written_image_is_not_taken_and_a_missing_one_is_relinked() {
    let mut window = Window::saved_as("a.warren");
    window.load_sheet("own.png", 160);
    window.click_tile(Cell::new(3, 2), 10);
    window.stroke(&[[0, 0]]);
    window.control(Key::S);
    let (before, whole, saved) = (
        window.picture(),
        std::fs::read(window.path("own.png")).unwrap(),
        window.document().project().clone(),
    );
    std::fs::write(window.path("own.png"), &whole[..whole.len() / 2]).unwrap();
    window.wait_until(|window| window.toasts().concat().contains("own.png"));
    assert!(window.picture() == before);
    std::fs::remove_file(window.path("own.png")).unwrap();
    window.clicks(&["File", "Open recent", "a.warren"]);
    window.control(Key::S);
    assert!(window.picture() != before && native::read_project(&window.path("a.warren")).unwrap() == saved);
    std::fs::write(window.path("moved.png"), whole).unwrap();
    window.answer("moved.png");
    window.clicks(&["Tileset", "own", "Relink…", "Apply"]);
    assert!(window.picture() == before);
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl eframe::egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}

#[test]
fn a_dropped_aseprite_file_becomes_a_tileset_that_exports_as_png() {
    let mut window = Window::new();
    std::fs::write(
        window.path("hero.ASEPRITE"),
        crate::testing::aseprite(32, 16, &[[9, 9, 9, 255], [200, 0, 0, 255]]),
    )
    .unwrap();
    let file = Arc::new(Dropped(window.path("hero.ASEPRITE")));
    window.harness.input_mut().dropped_files.push(file);
    window.settle();
    assert!(window.shows("32×32 pixels, 2×2 tiles"));
    window.click("Add tileset");
    window.click_tile(Cell::new(1, 1), 2);
    window.stroke(&[[0, 0]]);
    assert_eq!(window.picture()[(8, 8)].0, [200, 0, 0, 255]);
    window.answer("a.tmx");
    window.control(Key::E);
    let map = tiled::Loader::new().load_tmx_map(window.path("a.tmx")).unwrap();
    assert_eq!(image::open(&map.tilesets()[2].image.as_ref().unwrap().source).unwrap().height(), 32);
}

#[test]
fn the_close_button_takes_text_that_is_being_typed_and_asks() {
    let mut window = Window::saved_as("a.warren");
    window.click("Layer name");
    window.event(Event::Text("s".into()));
    let viewport = window.harness.input_mut().viewports.entry(eframe::egui::ViewportId::ROOT).or_default();
    viewport.events.push(eframe::egui::ViewportEvent::Close);
    window.settle();
    assert!(window.shows("Save your changes?") && window.document().is_modified());
}
