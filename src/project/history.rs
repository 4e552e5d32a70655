//! Undo by snapshots. They share all that an edit left alone, so no kind of edit can be missed.

use super::Project;
use crate::id::Id;

const MAX_STEPS: usize = 1000;

#[derive(Clone, Debug)]
pub struct State {
    pub project: Project,
    /// Differs between any two states that one document has been in.
    pub revision: u64,
}

#[derive(Debug)]
pub struct Step {
    pub label: &'static str,
    /// The level that was shown when it was taken, and is shown again when it is undone or redone.
    pub level: Id,
    /// What undoing or redoing it leads to.
    pub state: State,
}

#[derive(Debug, Default)]
pub struct History {
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// While a gesture is going on, what Redo held before it, in case it is abandoned.
    gesture: Option<Vec<Step>>,
}

impl History {
    /// Notes the state before an edit, unless the edit continues a gesture.
    pub fn record(&mut self, step: Step) {
        if self.gesture.is_none() {
            self.undo.push(step);
            self.gesture = Some(std::mem::take(&mut self.redo));
        }
    }

    pub fn end_gesture(&mut self) {
        self.gesture = None;
        self.undo.drain(..self.undo.len().saturating_sub(MAX_STEPS));
    }

    /// The state from before the gesture, if one is going on.
    pub fn abandon_gesture(&mut self) -> Option<State> {
        self.redo = self.gesture.take()?;
        self.undo.pop().map(|step| step.state)
    }

    /// Undoes or redoes until `done` steps are done, and returns the level of the last step passed.
    pub fn travel(&mut self, done: usize, state: &mut State) -> Option<Id> {
        self.gesture = None;
        let mut level = None;
        while self.undo.len() != done {
            let (from, to) = if self.undo.len() > done {
                (&mut self.undo, &mut self.redo)
            } else {
                (&mut self.redo, &mut self.undo)
            };
            let Some(mut step) = from.pop() else { break };
            std::mem::swap(&mut step.state, state);
            level = Some(step.level);
            to.push(step);
        }
        level
    }

    pub fn states_mut(&mut self) -> impl Iterator<Item = &mut State> {
        let steps = self.undo.iter_mut().chain(&mut self.redo).chain(self.gesture.iter_mut().flatten());
        steps.map(|step| &mut step.state)
    }

    pub fn done(&self) -> usize {
        self.undo.len()
    }

    /// Of every step, oldest first, whether done or undone.
    pub fn labels(&self) -> Vec<&'static str> {
        self.undo.iter().chain(self.redo.iter().rev()).map(|step| step.label).collect()
    }

    pub fn undo_label(&self) -> Option<&'static str> {
        self.undo.last().map(|step| step.label)
    }

    pub fn redo_label(&self) -> Option<&'static str> {
        self.redo.last().map(|step| step.label)
    }
}
