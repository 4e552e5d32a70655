//! One frame of the window, from input to drawing.

use eframe::egui::{self, Response, Ui, ViewportCommand};

use super::editor::{Closing, Editor};
use super::shortcuts;
use crate::editor::model::{Command, FileAction, MapCursor};
use crate::editor::{panels, viewport};

/// In Play, toasts keep this many points clear at the bottom of the map, where the hearts are.
const HUD_HEIGHT: f32 = 44.0;

impl eframe::App for Editor {
    /// While the window is minimised or covered, only this runs. It can still be closed, and saving must go on.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        let is_asked_to_close = context.input(|input| input.viewport().close_requested());
        if is_asked_to_close && self.window.closing != Closing::Allowed {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
            context.send_viewport_cmd(ViewportCommand::RequestPaintWhileHidden);
            self.window.closing = Closing::Requested;
        }
        if context.input(|input| input.viewport().visible()) == Some(false) {
            self.work_without_drawing();
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.end_gesture_if_over();
        self.take_dropped_file();
        self.look_for_missing_images_on_focus();
        self.take_shortcuts();
        self.poll_services();
        self.dispatch_queued();

        let (cx, views) = self.split();
        views.pointed_rule = views.panels.show(ui, &cx);
        views.dialogs.show(ui.ctx(), &cx);
        self.show_file_browser();
        self.show_question();
        // The panels' actions are carried out before the map is drawn, so that it follows them in the same frame.
        self.dispatch_queued();

        let map = egui::CentralPanel::no_frame().show(ui, |ui| self.show_centre(ui)).inner;
        self.show_over_map(map);
        self.dispatch_queued();

        self.start_background_work();
        let hud_height = if self.open.play.session.is_some() { HUD_HEIGHT } else { 0.0 };
        let busy_with = self.slow_work();
        self.notices.toasts.show(ui.ctx(), map.with_max_y(map.max.y - hud_height), busy_with);
        self.update_title();
    }
}

impl Editor {
    /// A gesture is one drag, one click, or one stay in a text field.
    fn end_gesture_if_over(&mut self) {
        let context = self.egui();
        let focus = context.memory(egui::Memory::focused);
        let is_new_press =
            context.input(|input| input.pointer.any_pressed()) || context.drag_started_id().is_some();
        let is_still_typing = context.text_edit_focused() && focus == self.window.focus;
        // A slider's last run of the generator belongs to the drag that started it.
        let goes_on = context.input(|input| input.pointer.any_down())
            || is_still_typing
            || self.open.services.generation.is_running();
        if (is_new_press || !goes_on) && !self.is_in_gesture() {
            self.end_gesture_in_turn();
        }
        self.window.focus = focus;
    }

    fn take_dropped_file(&self) {
        let dropped = self.egui().input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()));
        if let Some(path) = dropped {
            self.queue.emitted.push(FileAction::Dropped(path));
        }
    }

    fn take_shortcuts(&mut self) {
        for command in self.window.delayed_commands.drain(..) {
            self.queue.emitted.push(command);
        }
        let context = self.egui().clone();
        let is_in_modal = !self.notices.questions.is_empty()
            || self.views.dialogs.is_modal()
            || self.views.file_browser.is_some();
        // A click that is over but still waits for the tiles holds up no shortcut, since the queue keeps their order.
        let is_pressing = self.queue.has_press() && context.input(|input| input.pointer.any_down());
        let is_busy =
            is_in_modal || is_pressing || self.views.gesture.is_active() || context.dragged_id().is_some();
        let mut commands =
            if is_busy { Vec::new() } else { shortcuts::take_commands(&self.context(), &context) };
        if self.window.closing == Closing::Requested {
            self.window.closing = Closing::No;
            commands.push(Command::Quit);
        }
        if let Some(field) = self.window.focus
            && context.text_edit_focused()
            && !commands.is_empty()
        {
            context.memory_mut(|memory| memory.surrender_focus(field));
            context.request_repaint();
            self.window.delayed_commands = commands;
            return;
        }
        for command in commands {
            self.queue.emitted.push(command);
        }
    }

    /// Shows the map or the world view, and returns where it is.
    fn show_centre(&mut self, ui: &mut Ui) -> egui::Rect {
        let response = viewport::allocate(ui);
        self.advance_play(ui, &response);
        if self.open.play.session.is_some() {
            self.open.workspace.view.world = false;
        }
        if self.open.workspace.view.world {
            self.show_world(ui, &response);
        } else {
            self.show_map(ui, &response);
        }
        response.rect
    }

    fn show_world(&mut self, ui: &Ui, response: &Response) {
        let (cx, views) = self.split();
        views.levels_in_view = views.world.show(ui, response, &cx);
        self.set_cursor(MapCursor { zoom: self.views.world.zoom(), ..self.open.workspace.cursor });
    }

    fn show_map(&mut self, ui: &Ui, response: &Response) {
        let is_in_gesture = self.is_in_gesture();
        let (cx, views) = self.split();
        views.levels_in_view.clear();
        views.map.follow_player(ui, response, &cx);
        let input = views.map.interact(ui, response, &cx, is_in_gesture);
        self.set_cursor(input.cursor);
        for tool_input in input.tool_inputs {
            self.queue.push_input(tool_input);
        }
        self.dispatch_queued();

        let (cx, views) = self.split();
        views.map.follow_player(ui, response, &cx);
        views.map.paint(ui, response, &cx, &views.gesture);
    }

    /// The panels were drawn before the map, so they need another frame to show a new cursor.
    fn set_cursor(&mut self, cursor: MapCursor) {
        if self.open.workspace.cursor != cursor {
            self.open.workspace.cursor = cursor;
            self.egui().request_repaint();
        }
    }

    fn show_over_map(&self, map: egui::Rect) {
        let cx = self.context();
        if cx.is_playing() {
            panels::transport(self.egui(), &cx, map);
        } else if !self.is_in_gesture() && !cx.workspace.view.world {
            panels::selection_bar(self.egui(), &cx, map);
            panels::hints(self.egui(), &cx, map);
        }
    }

    fn update_title(&mut self) {
        let modified = if self.open.document.is_modified() { "*" } else { "" };
        let title = format!("{}{modified} - Warren", self.open.file.stem());
        if title != self.window.title {
            self.egui().send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.window.title = title;
        }
    }
}
