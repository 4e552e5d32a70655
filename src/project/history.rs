//! Undo by snapshots. They share all that an edit left alone, so no kind of edit can be missed.

use super::Project;

const MAX_STEPS: usize = 1000;

#[derive(Clone, Debug)]
pub struct State {
    pub project: Project,
    /// Differs between any two states that one document has been in.
    pub revision: u64,
}

#[derive(Debug, Default)]
pub struct History {
    undo: Vec<(&'static str, State)>,
    redo: Vec<(&'static str, State)>,
    /// While a gesture is going on, what Redo held before it, in case it is abandoned.
    gesture: Option<Vec<(&'static str, State)>>,
}

impl History {
    /// Notes the state before an edit, unless the edit continues a gesture.
    pub fn record(&mut self, label: &'static str, before: State) {
        if self.gesture.is_none() {
            if self.undo.len() == MAX_STEPS {
                self.undo.remove(0);
            }
            self.undo.push((label, before));
            self.gesture = Some(std::mem::take(&mut self.redo));
        }
    }

    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// The state from before the gesture, if one is going on.
    pub fn abandon_gesture(&mut self) -> Option<State> {
        self.redo = self.gesture.take()?;
        self.undo.pop().map(|step| step.1)
    }

    pub fn undo(&mut self, current: &State) -> Option<State> {
        self.end_gesture();
        let (label, state) = self.undo.pop()?;
        self.redo.push((label, current.clone()));
        Some(state)
    }

    pub fn redo(&mut self, current: &State) -> Option<State> {
        let (label, state) = self.redo.pop()?;
        self.undo.push((label, current.clone()));
        Some(state)
    }

    pub fn undo_label(&self) -> Option<&'static str> {
        self.undo.last().map(|step| step.0)
    }

    pub fn redo_label(&self) -> Option<&'static str> {
        self.redo.last().map(|step| step.0)
    }
}
