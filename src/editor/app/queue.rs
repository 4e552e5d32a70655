//! The actions and the pointer's input that wait to be carried out, in the order in which they came.

use std::collections::VecDeque;

use crate::editor::model::{Action, ActionQueue, HistoryAction};
use crate::editor::tools::ToolInput;

pub enum Pending {
    Action(Action),
    Tool(ToolInput),
}

#[derive(Default)]
pub struct Queue {
    /// The context emits into this.
    pub emitted: ActionQueue,
    waiting: VecDeque<Pending>,
}

impl Queue {
    /// Puts what has been emitted at the back.
    pub fn collect_emitted(&mut self) {
        self.waiting.extend(self.emitted.take().into_iter().map(Pending::Action));
    }

    /// Puts what has been emitted at the front, since it follows from what was just carried out.
    pub fn prepend_emitted(&mut self) {
        for action in self.emitted.take().into_iter().rev() {
            self.waiting.push_front(Pending::Action(action));
        }
    }

    pub fn push_input(&mut self, input: ToolInput) {
        self.collect_emitted();
        self.waiting.push_back(Pending::Tool(input));
    }

    /// Ends the gesture after all that is waiting.
    pub fn push_end_of_gesture(&mut self) {
        self.collect_emitted();
        if !matches!(self.waiting.back(), Some(Pending::Action(Action::History(HistoryAction::EndGesture)))) {
            self.waiting.push_back(Pending::Action(HistoryAction::EndGesture.into()));
        }
    }

    pub fn front(&self) -> Option<&Pending> {
        self.waiting.front()
    }

    pub fn pop(&mut self) -> Option<Pending> {
        self.waiting.pop_front()
    }

    /// Whether a press on the map is waiting for the tiles.
    pub fn has_press(&self) -> bool {
        self.waiting.iter().any(|pending| matches!(pending, Pending::Tool(ToolInput::Press(_))))
    }

    /// Drops the pointer's input, which was meant for a level that is no longer shown.
    pub fn drop_input(&mut self) {
        self.waiting.retain(|pending| matches!(pending, Pending::Action(_)));
    }
}
