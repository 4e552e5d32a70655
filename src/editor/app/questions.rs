//! Asks the questions that guard the designer's work, one at a time, and acts on the answers.

use super::editor::Editor;
use super::file_tasks::{FilePurpose, FileTask, Leaving, SaveTarget};
use super::notices::PendingQuestion;
use crate::editor::dialogs;
use crate::editor::model::{Answer, Question};
use crate::editor::services::Recovery;
use crate::error::Result;

impl Editor {
    /// The question that is on the screen.
    pub fn question(&self) -> Option<Question> {
        Some(self.notices.questions.front()?.to_question(self.open.file.stem()))
    }

    pub(super) fn show_question(&mut self) {
        if let Some(question) = self.question()
            && let Some(answer) = dialogs::ask(self.egui(), &question)
        {
            self.answer(answer);
        }
    }

    /// Answers the question that is on the screen.
    pub(super) fn answer(&mut self, answer: Answer) {
        if let Some(question) = self.notices.questions.pop_front() {
            let outcome = self.act_on(question, answer);
            self.conclude(outcome);
        }
    }

    /// Any answer that is not matched here cancels.
    fn act_on(&mut self, question: PendingQuestion, answer: Answer) -> Result<()> {
        let tasks = &mut self.files.tasks;
        match question {
            PendingQuestion::Unsaved(leaving) => match answer {
                Answer::Save => {
                    tasks.push_back(FileTask::Save { target: SaveTarget::OwnFile, then: Some(leaving) })
                }
                Answer::Discard => tasks.push_back(FileTask::Leave(leaving)),
                _ => {}
            },
            PendingQuestion::ChangedOnDisk(reread) => match answer {
                Answer::Reload => self.reload(*reread)?,
                Answer::KeepMine => self.keep_mine(*reread)?,
                _ => {}
            },
            PendingQuestion::Overwrite { then, .. } => match answer {
                Answer::SaveElsewhere => self.choose_file(FilePurpose::Save { then }),
                Answer::Replace => tasks.push_back(FileTask::Save { target: SaveTarget::OverChanges, then }),
                _ => {}
            },
            PendingQuestion::ExportOver { mut request, sequel, files } => {
                if answer == Answer::Replace {
                    request.agreed.extend(files);
                    self.files.exporter.push(*request, sequel);
                }
            }
            PendingQuestion::Recover { recoveries, .. } => self.act_on_recoveries(recoveries, answer)?,
        }
        Ok(())
    }

    fn act_on_recoveries(&mut self, mut recoveries: Vec<Recovery>, answer: Answer) -> Result<()> {
        match answer {
            Answer::Recover(index) => self.confirm(Leaving::Recover(recoveries.swap_remove(index))),
            Answer::DeleteRecovery(index) => {
                let deleted = recoveries.remove(index);
                if !recoveries.is_empty() {
                    self.notices.questions.push_front(PendingQuestion::recover(recoveries));
                }
                deleted.remove()?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Asks about the work that crashes have left behind, and returns whether there is any.
    pub(super) fn offer_recovery(&mut self) -> bool {
        let recoveries = Recovery::abandoned(&self.host.data_folder());
        let has_any = !recoveries.is_empty();
        if has_any {
            self.notices.ask(PendingQuestion::recover(recoveries));
        }
        has_any
    }

    pub(super) fn offer_recovery_or_say_so(&mut self) {
        if !self.offer_recovery() {
            self.notices.toasts.info("There is no work to recover.".into());
        }
    }
}
