//! The map: moving about it, and using the tools on it.

mod entities;
mod ghost;
mod marks;
mod minimap;
mod navigator;
mod overlays;
mod play_hud;
mod play_overlays;
mod world;

use std::collections::HashMap;

use eframe::egui::{
    self, CursorIcon, Event, Key, Modifiers, PointerButton, Pos2, Response, Sense, Ui, WidgetInfo,
};

pub use self::camera::{Camera, CellLens, Lens};
use self::marks::HandWork;
use self::navigator::Navigator;
pub use self::world::World;
use super::art::{Art, cell_to_vec, rect_to_egui};
use super::gpu::{Frame, Slot, Tint};
use super::state::State;
use super::tools::{self, Gesture, Pointer, Tool};
use super::{View, theme};
use crate::grid::{Cell, Size};
use crate::id::Id;
use crate::project::Document;

/// How many points a click may miss by.
const SLACK: f32 = 7.0;

pub fn map_id() -> egui::Id {
    egui::Id::unique("map")
}

#[derive(Default)]
pub struct Viewport {
    pub navigator: Navigator,
    /// Those of the levels that are not shown.
    cameras: HashMap<Id, Option<Camera>>,
    gesture: Option<Box<dyn Gesture>>,
    hand_work: HandWork,
}

impl Viewport {
    pub fn allocate(ui: &mut Ui) -> Response {
        let rect = ui.available_rect_before_wrap();
        ui.advance_cursor_after_rect(rect);
        ui.set_clip_rect(rect);
        let response = ui.interact(rect, map_id(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "Map"));
        response
    }

    pub fn fit(&mut self) {
        self.navigator.camera = None;
    }

    pub fn change_level(&mut self, old: Id, new: Id) {
        self.cameras.insert(old, self.navigator.camera);
        self.navigator.camera = self.cameras.remove(&new).flatten();
        self.drop_gesture();
    }

    /// Brings a cell to the middle, near enough to see.
    pub fn go_to(&mut self, cell: Cell, cell_size: Size) {
        let centre = rect_to_egui(crate::grid::Rect::at(cell_size.scale(cell), cell_size)).center();
        self.navigator.camera =
            Some(Camera { centre, zoom: self.navigator.zoom().max(32.0 / cell_size.width as f32) });
    }

    pub fn scroll(&mut self, direction: Cell) {
        let moved = |camera: Camera| Camera {
            centre: camera.centre + cell_to_vec(direction) * 64.0 / camera.zoom,
            ..camera
        };
        self.navigator.camera = self.navigator.camera.map(moved);
    }

    pub fn is_in_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    pub fn drop_gesture(&mut self) {
        self.gesture = None;
    }

    pub fn interact(&mut self, ui: &Ui, response: &Response, view: &mut View) {
        let (level, session) = (view.document.level(), view.state.play.session.as_ref());
        if let Some(replay) = session.filter(|session| session.is_replay()) {
            return self.navigator.navigate(ui, response, replay.game.document().level().pixels(), true);
        }
        let space = ui.input(|input| input.key_down(Key::Space))
            && !ui.ctx().text_edit_focused()
            && session.is_none();
        let panning =
            self.gesture.is_none() && (space || view.state.tool == Tool::Pan && view.state.picking.is_none());
        if response.hovered() && (view.state.tool != Tool::Objects || view.state.picking.is_some()) {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
        self.navigator.navigate(ui, response, level.pixels(), panning);
        let lens = self.navigator.lens(ui, response, level.pixels());
        view.state.workbench.visible = level.cell_size.cells_under(lens.visible());
        let hovered = response.hover_pos().map(|point| lens.cell_at(point, level.cell_size));
        let hovered = hovered.filter(|&cell| level.size.rect().grown(1).contains(cell));
        if std::mem::replace(&mut view.state.hovered_cell, hovered) != hovered {
            ui.ctx().request_repaint();
        }
        let minimap = minimap::place(lens, level, view.state);
        if let Some(centre) = minimap.and_then(|place| minimap::interact(ui, place, level)) {
            self.navigator.camera = Some(Camera { centre, zoom: lens.zoom });
        }
        let is_free = !panning
            && !ui.ctx().any_popup_open()
            && !egui::Popup::is_any_open(ui.ctx())
            && view.state.dialog.is_none();
        let is_mine = response.is_pointer_button_down_on()
            || response.clicked()
            || response.secondary_clicked()
            || response.drag_stopped()
            || response.hovered();
        let takes_press = |point| {
            is_free
                && is_mine
                && response.rect.contains(point)
                && ui.ctx().layer_id_at(point) == Some(response.layer_id)
                && minimap.is_none_or(|place| !place.contains(point))
        };
        // Every event counts, not only where the pointer ends up, so that a quick stroke keeps its shape.
        let (events, modifiers) = ui.input(|input| (input.events.clone(), input.modifiers));
        events.iter().for_each(|event| self.take(event, lens, modifiers, takes_press, view));
    }

    fn take(
        &mut self,
        event: &Event,
        lens: Lens,
        held: Modifiers,
        takes_press: impl Fn(Pos2) -> bool,
        view: &mut View,
    ) {
        let Some(gesture) = &mut self.gesture else {
            if let &Event::PointerButton { pos, button, pressed: true, modifiers } = event
                && takes_press(pos)
                && button != PointerButton::Middle
            {
                self.gesture = tools::begin(pointer(lens, pos, modifiers, button), view);
            }
            return;
        };
        let goes_on = match *event {
            Event::PointerButton { button: PointerButton::Middle, .. } => true,
            Event::PointerButton { pressed: false, .. } | Event::WindowFocused(false) => {
                gesture.release(view)
            }
            Event::PointerButton { pos, button, modifiers, .. } if takes_press(pos) => {
                gesture.press(pointer(lens, pos, modifiers, button), view)
            }
            Event::PointerButton { .. } | Event::Key { key: Key::Enter, pressed: true, .. } => {
                gesture.finish(view);
                false
            }
            Event::PointerMoved(pos) => {
                gesture.move_to(pointer(lens, pos, held, PointerButton::Primary), view);
                true
            }
            Event::Key { key: Key::Escape, pressed: true, .. } => {
                gesture.abandon(view.state);
                view.later(|editor| editor.document.abandon_gesture());
                false
            }
            _ => true,
        };
        self.gesture.take_if(|_| !goes_on);
    }

    pub fn paint(
        &mut self,
        ui: &Ui,
        response: &Response,
        document: &Document,
        art: &Art,
        state: &State,
        heat: Option<Tint>,
    ) {
        let (level, session) = (document.level(), state.play.session.as_ref());
        let lens = self.navigator.lens(ui, response, level.pixels());
        ui.painter().rect_filled(response.rect, 0, theme::WELL);
        ui.painter().rect(
            lens.to_screen(rect_to_egui(level.pixels())),
            0,
            crate::formats::backdrop(document.project(), level).map_or(theme::VOID, theme::rgb),
            (1.0, theme::RAISED),
            egui::StrokeKind::Outside,
        );
        let played = session
            .map(|session| u64::from(session.game.ticks()) * 1000 / u64::from(crate::play::TICKS_PER_SECOND));
        let clock = played.or(state.animation.then(|| (ui.input(|input| input.time) * 1e3) as u64));
        let layers = || crate::scene::layers(document).filter(|view| state.shows(level, view.layer));
        let mut frame = Frame::new(Slot::Map, &art.sheets, lens, clock);
        match session {
            Some(session) => frame.add_game(layers(), &session.game.figures(session.blend())),
            None => layers().for_each(|view| frame.add_layer(&view, None)),
        }
        heat.into_iter().for_each(|heat| frame.tint(heat, lens.onto(level, None)));
        marks::tint(&mut frame, lens, document, state);
        self.hand_work.tint(&mut frame, lens, level, state);
        frame.show(ui);
        marks::paint(ui, lens, document, state);
        super::playing::paint_trace(ui, lens.onto(level, None), level, &state.play);
        if session.is_some_and(super::playing::Session::is_replay) {
            return;
        }
        if session.is_none() || state.tool != Tool::Pan {
            entities::paint(ui, lens, document, state);
        }
        let hovering = response
            .hover_pos()
            .map(|at| pointer(lens, at, ui.input(|it| it.modifiers), PointerButton::Primary));
        match (&self.gesture, hovering) {
            (Some(gesture), _) => ghost::sketch(ui, lens, document, state, gesture.sketch()),
            (None, Some(pointer)) if !ui.input(|input| input.key_down(Key::Space)) => {
                ghost::paint(ui, lens, document, art, state, pointer)
            }
            (None, _) => {}
        }
        if let Some(place) = minimap::place(lens, level, state) {
            let small = minimap::lens(place, level, lens);
            let mut frame = Frame::new(Slot::Minimap, &art.sheets, small, clock);
            layers().for_each(|view| frame.add_layer(&view, None));
            minimap::paint(ui, frame, small, lens);
        }
    }
}

fn pointer(lens: Lens, at: Pos2, modifiers: Modifiers, button: PointerButton) -> Pointer {
    let Modifiers { shift, command, alt, .. } = modifiers;
    let (slack, secondary) = ((SLACK / lens.zoom).into(), button == PointerButton::Secondary);
    Pointer { at: lens.pixel_at(at), focus: lens.focus(), slack, secondary, shift, command, alt }
}
