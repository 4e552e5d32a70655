//! What all dialogs share: the modal frame, how they close, and their main button.

use eframe::egui::response::Flags;
use eframe::egui::{self, Event, Key, Popup, Response, TextureHandle, Ui, Vec2};

use crate::editor::ui::{theme, widgets};

/// The space above a dialog's row of buttons.
const BUTTON_GAP: f32 = 8.0;

/// What becomes of a dialog after this frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    StayOpen,
    Close,
}

impl Next {
    pub fn close_if(is_done: bool) -> Self {
        if is_done { Self::Close } else { Self::StayOpen }
    }
}

/// Shows a modal dialog, which Esc or a click outside it also closes.
pub fn modal(context: &egui::Context, title: &str, content: impl FnOnce(&mut Ui) -> Next) -> Next {
    let response = widgets::modal(context, title, content);
    Next::close_if(response.inner == Next::Close || response.should_close())
}

/// The row of buttons at the foot of a dialog.
pub fn button_row<R>(ui: &mut Ui, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(BUTTON_GAP);
    ui.horizontal(buttons).inner
}

/// The button that carries out what the dialog is for. Enter clicks it too.
pub fn accept_button(ui: &mut Ui, label: &str, is_enabled: bool) -> Response {
    let mut button = ui.add_enabled(is_enabled, widgets::filled(label, theme::ACCENT));
    if has_keyboard(ui) && is_enabled && ui.input(|input| input.events.iter().any(is_enter)) {
        // The key is taken, so that it confirms nothing else.
        ui.input_mut(|input| input.events.retain(|event| !is_enter(event)));
        button.flags.insert(Flags::FAKE_PRIMARY_CLICKED);
    }
    button
}

fn is_enter(event: &Event) -> bool {
    matches!(event, Event::Key { key: Key::Enter, pressed: true, repeat: false, .. })
}

/// Whether the dialog is the top one, and no field or drop-down takes keys. That must have been so in the frame
/// before too, since a field gives up the keyboard in the frame in which it takes an Enter.
fn has_keyboard(ui: &Ui) -> bool {
    let is_free = !Popup::is_any_open(ui.ctx())
        && ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer() == Some(ui.layer_id()));
    let id = ui.make_persistent_id("keyboard is free in pass");
    let pass = ui.ctx().cumulative_pass_nr();
    let was_free = ui.data(|data| data.get_temp::<u64>(id)).is_some_and(|last| last + 1 == pass);
    if is_free {
        ui.data_mut(|data| data.insert_temp(id, pass));
    }
    is_free && was_free
}

/// The largest size of a picture that fits in `room`.
pub fn fitted_size(picture: &TextureHandle, room: Vec2) -> Vec2 {
    let size = picture.resolution_vec2();
    size * (room / size).min_elem()
}

/// A picture of rules at work, as large as fits in `room`.
pub fn preview_image(picture: &TextureHandle, room: Vec2) -> egui::Image<'static> {
    egui::Image::new((picture.id(), fitted_size(picture, room))).bg_fill(theme::VOID).alt_text("Preview")
}
