//! The real editor with no display, driven by clicks and keys.

mod arranging;
mod drawing;
mod exchange;
mod files;
mod monkey;
mod painting;
mod playing;
mod properties;
mod rules;
mod safety;
mod generator;
mod window;
mod workbench;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, HarnessBuilder, Node};

use super::Editor;
use super::host::{Answer, FileRequest, Host, SpeakerOpener};
use crate::error::ensure;
use crate::grid::{Cell, Rect};
use crate::play::Sound;
use crate::project::Document;
use crate::rules::Rule;
use crate::testing::{EXAMPLE, classic};

#[derive(Default)]
struct Desk {
    answers: VecDeque<PathBuf>,
    heard: Vec<Sound>,
    has_no_speakers: bool,
    data: PathBuf,
}

impl Host for Arc<Mutex<Desk>> {
    fn ask_for_file(&mut self, _: FileRequest) -> Answer {
        let answer = self.lock().unwrap().answers.pop_front();
        Box::new(|| answer)
    }

    fn data_folder(&self) -> PathBuf {
        self.lock().unwrap().data.clone()
    }

    fn speakers(&mut self) -> SpeakerOpener {
        let desk = self.clone();
        Box::new(move |own| {
            ensure!(!desk.lock().unwrap().has_no_speakers, "none is plugged in");
            let warnings = crate::audio::Recorder::new(own)?.1;
            Ok((Box::new(move |sound| desk.lock().unwrap().heard.push(sound)), warnings))
        })
    }
}

struct Window {
    harness: Harness<'static, Editor>,
    desk: Arc<Mutex<Desk>>,
    folder: tempfile::TempDir,
}

impl Window {
    /// As the editor starts.
    fn first() -> Self {
        Self::build(Harness::builder())
    }

    fn build(builder: HarnessBuilder<Editor>) -> Self {
        Self::start(builder.with_size([1400.0, 1100.0]), tempfile::tempdir().unwrap())
    }

    /// Ends the editor with no chance to ask anything, and starts it again.
    fn restarted(self) -> Self {
        drop(self.harness);
        let mut window = Self::start(Harness::builder().with_size([1400.0, 1100.0]), self.folder);
        window.settle();
        window
    }

    fn start(builder: HarnessBuilder<Editor>, folder: tempfile::TempDir) -> Self {
        let desk = Arc::new(Mutex::new(Desk { data: folder.path().join("data"), ..Desk::default() }));
        let builder = builder.with_step_dt(1.0 / 60.0).allow_missing_glyphs().with_render_cursor(false);
        let mut harness =
            builder.build_eframe(|creation| Editor::new(creation, Box::new(desk.clone()), None).unwrap());
        // They would lie over the cells that tests click.
        harness.state_mut().state.preferences.hints_read = super::panels::hints::HINTS.len();
        harness.step();
        Self { harness, desk, folder }
    }

    /// On the worked example, with `classic`.
    fn new() -> Self {
        Self::first().showing(classic(EXAMPLE))
    }

    fn showing(mut self, document: Document) -> Self {
        self.harness.state_mut().show_document(document, None).unwrap();
        self.settle();
        self
    }

    fn editor(&self) -> &Editor {
        self.harness.state()
    }

    fn document(&self) -> &Document {
        &self.editor().document
    }

    fn rule(&self, name: &str) -> &Rule {
        self.document()
            .project()
            .rules
            .lists
            .iter()
            .flat_map(|list| &list.rules)
            .find(|rule| rule.name == name)
            .unwrap()
    }

    fn toasts(&mut self) -> Vec<String> {
        self.harness.state_mut().toasts.take()
    }

    /// Runs until background work is done and folding has stopped moving things.
    fn settle(&mut self) {
        let mut calm = 0;
        while calm < 14 {
            self.harness.step();
            calm += 1;
            if !self.editor().tasks.is_idle() {
                std::thread::sleep(std::time::Duration::from_millis(2));
                calm = 0;
            }
        }
    }

    #[track_caller]
    fn node<'a>(&'a self, label: &'a str) -> Node<'a> {
        self.harness.get_all_by_label(label).last().unwrap()
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.node(label).click();
        self.settle();
    }

    #[track_caller]
    fn clicks(&mut self, labels: &[&str]) {
        for label in labels {
            self.click(label);
        }
    }

    #[track_caller]
    fn type_into(&mut self, label: &str, text: &str) {
        self.click(label);
        self.control(Key::A);
        self.harness.event(Event::Text(text.into()));
        self.press(Key::Enter);
    }

    fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.settle();
    }

    fn control(&mut self, key: Key) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        self.harness.step();
    }

    fn hover(&mut self, at: Pos2) {
        self.harness.hover_at(at);
        self.harness.run_steps(2);
    }

    fn drag_with(&mut self, button: PointerButton, path: &[Pos2]) {
        self.hover(path[0]);
        self.button(path[0], button, true);
        path[1..].iter().for_each(|&at| self.hover(at));
        self.button(path[path.len() - 1], button, false);
        self.settle();
    }

    fn drag(&mut self, path: &[Pos2]) {
        self.drag_with(PointerButton::Primary, path);
    }

    fn lens(&self) -> super::viewport::Lens {
        self.editor().viewport.navigator.shown.unwrap().1
    }

    /// Runs until another thread has brought something about.
    #[track_caller]
    fn wait_until(&mut self, done: impl Fn(&mut Self) -> bool) {
        let started = std::time::Instant::now();
        while !done(self) {
            assert!(started.elapsed().as_secs() < 60, "it never happened");
            std::thread::sleep(std::time::Duration::from_millis(20));
            self.settle();
        }
    }

    fn apply(&mut self, edit: &crate::project::Edit) {
        self.harness.state_mut().document.step(edit);
        self.settle();
    }

    /// Saves a sheet of 16-pixel tiles, each in a colour of its own, and loads it.
    fn load_sheet(&mut self, name: &str, width: u32) {
        numbered_sheet(width).save(self.path(name)).unwrap();
        self.answer(name);
        self.clicks(&["Load sheet…", "Add tileset"]);
    }

    /// The middle of a cell of the map.
    fn cell(&self, x: i32, y: i32) -> Pos2 {
        self.lens().cells_to_screen(Rect::of(Cell::new(x, y)), self.document().level().cell_size).center()
    }

    fn stroke(&mut self, cells: &[[i32; 2]]) {
        self.drag(&cells.iter().map(|&[x, y]| self.cell(x, y)).collect::<Vec<_>>());
    }

    /// Clicks a tile of the sheet that is on top, which has `columns` square tiles a row.
    fn click_tile(&mut self, at: Cell, columns: i32) {
        let sheet = self.node("Tile sheet").rect();
        self.drag(&[
            sheet.min + (super::art::cell_to_vec(at) + [0.5; 2].into()) * sheet.width() / columns as f32
        ]);
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// What the next file dialog will return.
    fn answer(&self, name: impl AsRef<Path>) {
        self.desk.lock().unwrap().answers.push_back(self.path(name));
    }
}

fn numbered_sheet(width: u32) -> image::RgbaImage {
    image::RgbaImage::from_fn(width, 64, |x, y| [(x / 16 * 10) as u8, (y / 16 * 10) as u8, 200, 255].into())
}

#[test]
fn generating_follows_the_seed_and_the_sliders_and_is_one_undo_step() {
    let mut window = Window::first();
    let first = window.document().project().clone();
    window.type_into("Seed", "42");
    window.type_into("Rooms", "3");
    let recipe = window.editor().state.recipe.clone();
    assert_eq!((recipe.seed, recipe.settings["rooms"].to_string()), (42, "3".into()));
    assert_eq!(
        window.document().level().ground(),
        crate::generate::generate(
            &recipe,
            &crate::formats::native::default_preset().unwrap().stock().unwrap()
        )
        .unwrap()
        .terrain
    );
    let typed = window.document().project().clone();
    window.click("Generate");
    assert_ne!(window.document().level().recipe.as_ref().unwrap().seed, 42);
    window.control(Key::Z);
    assert_eq!((window.document().project(), &window.editor().state.recipe), (&typed, &recipe));
    (0..2).for_each(|_| window.control(Key::Z));
    assert_eq!(*window.document().project(), first);
}

#[test]
fn an_idle_editor_asks_for_no_frames() {
    let mut window = Window::first();
    for tab in [
        "Rules",
        "Slots",
        "Why",
        "Paint",
        "Levels",
        "History",
        "Properties",
        "Inspector",
        "Runs",
        "Log",
        "Sound",
        "World view",
    ] {
        window.click(tab);
        window.harness.remove_cursor();
        window.harness.run_steps(60);
        assert_eq!(window.harness.run(), 1, "{tab}");
    }
}
