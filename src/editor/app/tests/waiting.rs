//! Work that has to wait for the tiles or for a drag is done afterwards, and never lost.

use eframe::App;
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, ViewportId};

use super::tiling::{LARGE, open_ground, remove_all_lists};
use super::*;
use crate::editor::model::{FileAction, Tool};
use crate::editor::services::testing::wait_for;

const SCREEN: egui::Rect = egui::Rect::from_min_max(Pos2::ZERO, Pos2::new(1400.0, 900.0));
const ON_MAP: Pos2 = Pos2::new(680.0, 440.0);

impl Editor {
    fn draw_frame(&mut self, events: Vec<Event>) {
        let input = egui::RawInput { screen_rect: Some(SCREEN), events, ..Default::default() };
        let context = self.egui().clone();
        let mut output = context.run_ui(input, |ui| self.ui(ui, &mut eframe::Frame::_new_kittest()));
        output.textures_delta.clear();
    }

    /// Takes a tool, and draws until the pointer is over the map.
    fn aim(&mut self, tool: Tool) {
        crate::editor::ui::theme::install(self.egui());
        self.dispatch(Command::Tool(tool));
        for _ in 0..3 {
            self.draw_frame(vec![Event::PointerMoved(ON_MAP)]);
        }
    }
}

fn right_button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Secondary, pressed, modifiers: Modifiers::NONE }
}

#[test]
fn a_save_that_waits_for_tiles_goes_on_while_the_window_is_minimised() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.warren");
    let mut editor = open_ground(LARGE);
    editor.step(remove_all_lists(&editor));
    editor.begin_save_as(&path);
    let mut input = egui::RawInput::default();
    input.viewports.entry(ViewportId::ROOT).or_default().minimized = Some(true);
    let context = editor.egui().clone();
    wait_for(|| {
        let _output =
            context.run_logic(&input, |context| editor.logic(context, &mut eframe::Frame::_new_kittest()));
        (!editor.open.document.is_modified()).then_some(())
    });
    assert!(native::read_project(&path).unwrap().rules.lists.is_empty());
}

#[test]
fn a_file_that_is_read_during_a_drag_is_a_step_of_its_own_afterwards() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("sky.png");
    image::RgbaImage::new(8, 8).save(&picture).unwrap();
    let mut editor = open_ground(32);
    editor.aim(Tool::Rectangle);
    editor.draw_frame(vec![right_button(ON_MAP, true)]);
    editor.dispatch(FileAction::AddImageLayer(picture));
    let mut pointer = ON_MAP;
    for _ in 0..20 {
        std::thread::sleep(std::time::Duration::from_millis(10));
        pointer.x += 10.0;
        editor.draw_frame(vec![Event::PointerMoved(pointer)]);
    }
    editor.draw_frame(vec![right_button(pointer, false)]);
    editor.draw_frame(Vec::new());
    editor.wait_until_idle();
    assert!(editor.open.level().layer_named("sky").is_some());
    assert_eq!(editor.open.document.history().labels(), ["draw rectangle", "add layer"]);
}

#[test]
fn a_shortcut_after_a_click_that_waits_for_tiles_is_carried_out() {
    let mut editor = open_ground(LARGE);
    editor.aim(Tool::Brush);
    editor.step(remove_all_lists(&editor));
    editor.draw_frame(vec![right_button(ON_MAP, true), right_button(ON_MAP, false)]);
    assert!(editor.queue.has_press());
    let modifiers = Modifiers::COMMAND;
    editor.draw_frame(vec![Event::Key {
        key: Key::Z,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers,
    }]);
    editor.wait_until_idle();
    let history = editor.open.document.history();
    assert_eq!(history.undo_label(), Some("change rules"));
    assert_eq!(history.redo_label(), Some("erase terrain"));
}
