//! Turns egui's events into input for the tools.

use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, Rect, Response, Ui};

use crate::editor::render::Lens;
use crate::editor::tools::{Button, Pointer, ToolInput};

/// How many points a click may miss by.
pub const SLACK: f32 = 7.0;

/// Where a press counts as being on the map.
pub struct PressArea<'a> {
    pub map: &'a Response,
    pub minimap: Option<Rect>,
    /// The tools get no press while the view is being panned or a dialog is open.
    pub is_enabled: bool,
}

impl PressArea<'_> {
    fn takes(&self, point: Pos2) -> bool {
        let map = self.map;
        let is_under_popup = map.ctx.any_popup_open() || egui::Popup::is_any_open(&map.ctx);
        let has_pointer = map.is_pointer_button_down_on()
            || map.clicked()
            || map.secondary_clicked()
            || map.drag_stopped()
            || map.hovered();
        let is_on_map = map.rect.contains(point) && map.ctx.layer_id_at(point) == Some(map.layer_id);
        let is_on_minimap = self.minimap.is_some_and(|minimap| minimap.contains(point));
        self.is_enabled && !is_under_popup && has_pointer && is_on_map && !is_on_minimap
    }
}

/// Every event of the frame counts, not only where the pointer ends up, so that a quick stroke keeps its shape.
pub fn tool_inputs(ui: &Ui, lens: Lens, press_area: &PressArea) -> Vec<ToolInput> {
    // The events are cloned, since `PressArea::takes` cannot ask egui anything while its input is locked.
    let events = ui.input(|input| input.events.clone());
    let held = ui.input(|input| input.modifiers);
    events.iter().filter_map(|event| tool_input(event, lens, held, press_area)).collect()
}

fn tool_input(event: &Event, lens: Lens, held: Modifiers, press_area: &PressArea) -> Option<ToolInput> {
    match *event {
        Event::PointerButton { button: PointerButton::Middle, .. } => None,
        Event::PointerButton { pressed: false, .. } | Event::WindowFocused(false) => Some(ToolInput::Release),
        Event::PointerButton { pos, button, modifiers, .. } if press_area.takes(pos) => {
            let button = if button == PointerButton::Secondary { Button::Secondary } else { Button::Primary };
            Some(ToolInput::Press(Pointer { button, ..pointer_at(pos, lens, modifiers) }))
        }
        Event::PointerButton { .. } | Event::Key { key: Key::Enter, pressed: true, .. } => {
            Some(ToolInput::Finish)
        }
        Event::PointerMoved(pos) => Some(ToolInput::Move(pointer_at(pos, lens, held))),
        Event::Key { key: Key::Escape, pressed: true, .. } => Some(ToolInput::Abandon),
        _ => None,
    }
}

pub fn pointer_at(point: Pos2, lens: Lens, Modifiers { shift, command, alt, .. }: Modifiers) -> Pointer {
    Pointer {
        at: lens.pixel_at(point),
        focus: lens.focus(),
        slack: (SLACK / lens.zoom).into(),
        button: Button::Primary,
        shift,
        command,
        alt,
    }
}
