//! Finding widgets by their accessible names, and using the pointer and the keyboard.

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2, ViewportEvent, ViewportId};
use egui_kittest::Node;
use egui_kittest::kittest::Queryable;

use super::window::Window;
use crate::editor::model::screen::cell_to_vec;
use crate::grid::Cell;

/// Widgets.
impl Window {
    /// The topmost widget of this name.
    #[track_caller]
    pub fn widget<'a>(&'a self, name: &'a str) -> Node<'a> {
        self.harness.get_all_by_label(name).last().unwrap()
    }

    pub fn widgets(&self) -> impl Iterator<Item = Node<'_>> {
        self.harness.query_all_by(|_| true)
    }

    /// Whether any widget has this text in its name.
    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    pub fn rect_of(&self, name: &str) -> Rect {
        self.widget(name).rect()
    }

    pub fn screen(&self) -> Rect {
        self.harness.ctx.content_rect()
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.widget(name).click();
        self.settle();
    }

    #[track_caller]
    pub fn clicks(&mut self, names: &[&str]) {
        for name in names {
            self.click(name);
        }
    }

    /// Replaces a field's text, and presses Enter.
    #[track_caller]
    pub fn type_into(&mut self, name: &str, text: &str) {
        self.click(name);
        self.control(Key::A);
        self.queue(Event::Text(text.into()));
        self.press(Key::Enter);
    }

    #[track_caller]
    pub fn drag_widget(&mut self, name: &str, to: Pos2) {
        let from = self.rect_of(name).center();
        self.drag(&[from, from.lerp(to, 0.5), to]);
    }

    /// Clicks a tile of the topmost sheet, which has `columns` square tiles a row.
    #[track_caller]
    pub fn click_tile(&mut self, at: Cell, columns: i32) {
        let sheet = self.rect_of("Tile sheet");
        let tile_side = sheet.width() / columns as f32;
        self.click_at(sheet.min + (cell_to_vec(at) + Vec2::splat(0.5)) * tile_side);
    }
}

/// Events and keys. A method that starts with `queue` runs no frame.
impl Window {
    pub fn queue(&mut self, event: Event) {
        self.harness.event(event);
    }

    pub fn send(&mut self, event: Event) {
        self.queue(event);
        self.settle();
    }

    /// As a slow frame gets them. Queued events come one a frame.
    pub fn send_in_one_frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        self.settle();
    }

    pub fn queue_shortcut(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
    }

    pub fn queue_press(&mut self, key: Key) {
        self.harness.key_press(key);
    }

    pub fn queue_key_down(&mut self, key: Key) {
        self.harness.key_down(key);
    }

    pub fn press(&mut self, key: Key) {
        self.queue_press(key);
        self.settle();
    }

    pub fn shortcut(&mut self, modifiers: Modifiers, key: Key) {
        self.queue_shortcut(modifiers, key);
        self.settle();
    }

    /// Presses a key with Ctrl, or with Command on a Mac.
    pub fn control(&mut self, key: Key) {
        self.shortcut(Modifiers::COMMAND, key);
    }

    pub fn undo(&mut self, steps: usize) {
        for _ in 0..steps {
            self.control(Key::Z);
        }
    }

    pub fn hold(&mut self, key: Key, frames: usize) {
        self.queue_key_down(key);
        self.run_frames(frames);
        self.harness.key_up(key);
        self.run_frames(1);
    }

    /// Clicks the button in the title bar that closes the window.
    pub fn click_close_button(&mut self) {
        let viewport = self.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default();
        viewport.events.push(ViewportEvent::Close);
        self.settle();
    }
}

/// The pointer.
impl Window {
    pub fn queue_hover(&mut self, at: Pos2) {
        self.harness.hover_at(at);
    }

    pub fn hover(&mut self, at: Pos2) {
        self.queue_hover(at);
        self.run_frames(2);
    }

    pub fn remove_pointer(&mut self) {
        self.harness.remove_cursor();
    }

    pub fn button_down(&mut self, pos: Pos2, button: PointerButton) {
        self.queue(Event::PointerButton { pos, button, pressed: true, modifiers: Modifiers::NONE });
        self.run_frames(1);
    }

    pub fn button_up(&mut self, pos: Pos2, button: PointerButton) {
        self.queue(Event::PointerButton { pos, button, pressed: false, modifiers: Modifiers::NONE });
        self.run_frames(1);
    }

    fn drag_with(&mut self, button: PointerButton, path: &[Pos2]) {
        self.hover(path[0]);
        self.button_down(path[0], button);
        for &at in &path[1..] {
            self.hover(at);
        }
        self.button_up(path[path.len() - 1], button);
        self.settle();
    }

    pub fn drag(&mut self, path: &[Pos2]) {
        self.drag_with(PointerButton::Primary, path);
    }

    pub fn click_at(&mut self, at: Pos2) {
        self.drag(&[at]);
    }

    /// Where the middle of a cell of the map is on the screen.
    pub fn cell(&self, x: i32, y: i32) -> Pos2 {
        self.lens().onto(self.level(), None).cell(Cell::new(x, y)).center()
    }

    /// Drags through these cells of the map.
    pub fn stroke(&mut self, cells: &[[i32; 2]]) {
        let path: Vec<_> = cells.iter().map(|&[x, y]| self.cell(x, y)).collect();
        self.drag(&path);
    }

    pub fn click_cell(&mut self, x: i32, y: i32) {
        self.stroke(&[[x, y]]);
    }

    pub fn right_click_cell(&mut self, x: i32, y: i32) {
        self.drag_with(PointerButton::Secondary, &[self.cell(x, y)]);
    }
}
