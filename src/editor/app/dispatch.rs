//! Takes actions and the pointer's input off the queue, and hands each to the file of its topic.
//!
//! Something that reads tiles stays at the front of the queue until the tiles are current, and all that came after it
//! waits too. The frames go on meanwhile.

use super::editor::Editor;
use super::queue::Pending;
use crate::editor::model::{Action, Command, DialogRequest, LayerCommand, PlayCommand, RuleAction};
use crate::editor::tools::ToolInput;
use crate::error::Result;

impl Editor {
    pub(super) fn dispatch_queued(&mut self) {
        self.queue.collect_emitted();
        while self.queue.front().is_some_and(|pending| self.is_ready_for(pending)) {
            match self.queue.pop() {
                Some(Pending::Action(action)) => {
                    let outcome = self.carry_out(action);
                    self.conclude(outcome);
                }
                Some(Pending::Tool(input)) => {
                    let (cx, views) = self.split();
                    views.gesture.handle(input, &cx);
                }
                None => {}
            }
            self.queue.prepend_emitted();
        }
        self.run_file_tasks();
        self.open_next_report();
    }

    /// Reports a failure, and brings the rest of the editor in line with whatever has been changed.
    pub(super) fn conclude(&mut self, outcome: Result<()>) {
        self.notices.report(outcome);
        self.follow_project();
        self.egui().request_repaint();
    }

    /// Ends the gesture at once, or after what is waiting in the queue.
    pub(super) fn end_gesture_in_turn(&mut self) {
        if self.queue.front().is_some() {
            self.queue.push_end_of_gesture();
        } else {
            self.open.document.end_gesture();
        }
    }

    fn is_ready_for(&self, pending: &Pending) -> bool {
        let reads_tiles = match pending {
            Pending::Tool(input) => matches!(input, ToolInput::Press(_)) || self.views.gesture.is_active(),
            Pending::Action(Action::Command(Command::Play)) => self.open.play.session.is_none(),
            Pending::Action(action) => matches!(
                action,
                Action::Rules(RuleAction::Learn | RuleAction::Relearn(_) | RuleAction::ReadBack(_))
                    | Action::Command(
                        Command::Selection(_)
                            | Command::SaveStamp
                            | Command::Automap
                            | Command::Layer(
                                LayerCommand::MergeDown | LayerCommand::ViaCopy | LayerCommand::ViaCut
                            )
                            | Command::Game(PlayCommand::FromPointer | PlayCommand::Bot)
                    )
            ),
        };
        !reads_tiles || self.open.current_tiles().is_some()
    }

    fn carry_out(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Edit(edit) => self.apply_and_automap(&edit)?,
            Action::Refuse(cause) => return Err(cause),
            Action::Command(command) => self.run_command(command)?,
            Action::History(action) => self.on_history(action)?,
            Action::Brush(action) => self.on_brush(action),
            Action::Layer(action) => self.on_layer(&action),
            Action::Selection(action) => self.on_selection(action),
            Action::Rules(action) => self.on_rules(action)?,
            Action::Generator(action) => self.on_generator(action)?,
            Action::View(action) => self.on_view(&action)?,
            Action::Play(action) => self.on_play(action)?,
            Action::Script(action) => self.on_script(action)?,
            Action::Search(action) => self.on_search(action),
            Action::Changes(action) => self.on_changes(&action)?,
            Action::File(action) => self.on_file(action),
            Action::Preference(action) => self.on_preference(action),
            Action::OpenDialog(DialogRequest::Report(report)) => self.notices.reports.push_back(report),
            Action::OpenDialog(request) => self.open_dialog(request),
        }
        Ok(())
    }

    pub(super) fn open_dialog(&mut self, request: DialogRequest) {
        let (cx, views) = self.split();
        views.dialogs.open(request, &cx);
    }

    fn open_next_report(&mut self) {
        if !self.views.dialogs.is_open()
            && let Some(report) = self.notices.reports.pop_front()
        {
            self.open_dialog(DialogRequest::Report(report));
            self.egui().request_repaint();
        }
    }
}
