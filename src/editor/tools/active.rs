//! Starts the gesture of the tool in hand, and feeds it input until it ends.

use super::gesture::{Gesture, Progress};
use super::pointer::Pointer;
use super::{
    brush, field_pick, figure, fill, inking, inspect, objects, picker, place_entity, plain_object, select,
    shape_entity, tile_object,
};
use crate::editor::model::{Context, HistoryAction, Tool, ViewAction};
use crate::grid::{Outline, Shape};

#[derive(Clone, Copy, Debug)]
pub enum ToolInput {
    Press(Pointer),
    Move(Pointer),
    Release,
    /// Enter, or a press outside the map.
    Finish,
    /// Esc.
    Abandon,
}

/// The gesture that is going on, if there is one.
#[derive(Default)]
pub struct ActiveGesture(Option<Box<dyn Gesture>>);

impl ActiveGesture {
    /// The caller carries out the emitted actions before it hands over the next input.
    pub fn handle(&mut self, input: ToolInput, cx: &Context) {
        let Some(gesture) = &mut self.0 else {
            if let ToolInput::Press(pointer) = input {
                self.0 = begin(pointer, cx);
            }
            return;
        };
        let progress = match input {
            ToolInput::Press(pointer) => gesture.press(pointer, cx),
            ToolInput::Move(pointer) => {
                gesture.move_to(pointer, cx);
                Progress::Continues
            }
            ToolInput::Release => gesture.release(cx),
            ToolInput::Finish => {
                gesture.finish(cx);
                Progress::Ended
            }
            ToolInput::Abandon => {
                cx.emit(HistoryAction::AbandonGesture);
                gesture.abandon(cx);
                Progress::Ended
            }
        };
        if progress == Progress::Ended {
            self.0 = None;
        }
    }

    pub fn is_active(&self) -> bool {
        self.0.is_some()
    }

    /// Drops the gesture, and leaves what it has done.
    pub fn cancel(&mut self) {
        self.0 = None;
    }

    /// What to outline, in the cells of the working layer.
    pub fn sketch(&self) -> Option<Outline> {
        self.0.as_ref()?.sketch()
    }
}

/// Does what a press does. A tool that has nothing more to do after the press returns no gesture.
fn begin(pointer: Pointer, cx: &Context) -> Option<Box<dyn Gesture>> {
    cx.emit(HistoryAction::EndGesture);
    cx.emit(ViewAction::ClearSpotlight);
    if let Some(pick) = &cx.workspace.selection.pick {
        field_pick::answer(pick, pointer, cx);
        return None;
    }
    let tool = cx.workspace.brush.tool;
    if tool.inks() && pointer.alt {
        return Some(picker::begin(pointer, cx));
    }
    let places_entity = inking::places_entity(pointer, cx);
    match tool {
        Tool::Pan => None,
        Tool::Brush if places_entity => place_entity::begin(pointer, cx),
        Tool::Brush if tile_object::is_on_brush(cx) => tile_object::begin(pointer, cx),
        Tool::Eraser if tile_object::is_on_brush(cx) => tile_object::erase(pointer, cx),
        Tool::Brush | Tool::Eraser => Some(brush::begin(pointer, cx)),
        Tool::Rectangle if places_entity => shape_entity::begin_drag(Shape::Box, pointer, cx),
        Tool::Ellipse if places_entity => shape_entity::begin_drag(Shape::Ellipse, pointer, cx),
        Tool::Line => Some(figure::begin(figure::Kind::Line, pointer, cx)),
        Tool::Rectangle => Some(figure::begin(figure::Kind::Rectangle, pointer, cx)),
        Tool::Ellipse => Some(figure::begin(figure::Kind::Ellipse, pointer, cx)),
        Tool::Fill => {
            fill::click(pointer, cx);
            None
        }
        Tool::Picker => Some(picker::begin(pointer, cx)),
        Tool::Select | Tool::Wand | Tool::Same => Some(select::begin(pointer, cx)),
        Tool::Objects => objects::begin(pointer, cx),
        Tool::Text => plain_object::begin_text(pointer, cx),
        Tool::Trigger => shape_entity::begin_drag(Shape::Box, pointer, cx),
        Tool::Polygon => shape_entity::begin_points(Shape::Polygon(Vec::new()), pointer, cx),
        Tool::Path => shape_entity::begin_points(Shape::Path(Vec::new()), pointer, cx),
        Tool::Inspect => {
            inspect::click(pointer, cx);
            None
        }
    }
}
