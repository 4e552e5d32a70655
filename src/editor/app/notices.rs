//! What the editor has to tell or ask the designer. Each kind has a queue, so that no notice replaces another.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::file_tasks::{ExportSequel, Leaving};
use crate::editor::model::{Question, RecoverySummary, Report};
use crate::editor::services::{ExportRequest, Recovery};
use crate::editor::ui::toasts::Toasts;
use crate::editor::ui::widgets::capitalised;
use crate::error::Result;
use crate::project::TiledLevel;

/// A question, with all that acting on its answer takes.
pub enum PendingQuestion {
    Unsaved(Leaving),
    /// The project as its file has it, and that file's fingerprint.
    ChangedOnDisk {
        tiles: Box<TiledLevel>,
        fingerprint: Option<u64>,
    },
    Overwrite {
        then: Option<Leaving>,
    },
    ExportOver {
        request: Box<ExportRequest>,
        sequel: ExportSequel,
        files: Vec<PathBuf>,
    },
    /// The summaries are in the order of the recoveries.
    Recover {
        recoveries: Vec<Recovery>,
        summaries: Vec<RecoverySummary>,
    },
}

impl PendingQuestion {
    pub fn recover(recoveries: Vec<Recovery>) -> Self {
        let summaries = recoveries.iter().map(Recovery::summary).collect();
        Self::Recover { recoveries, summaries }
    }

    /// `name` is the project's.
    pub fn to_question(&self, name: String) -> Question {
        match self {
            Self::Unsaved(_) => Question::Unsaved { name },
            Self::ChangedOnDisk { .. } => Question::ChangedOnDisk { name },
            Self::Overwrite { .. } => Question::Overwrite { name },
            Self::ExportOver { files, .. } => Question::ExportOver { files: files.clone() },
            Self::Recover { summaries, .. } => Question::Recover(summaries.clone()),
        }
    }

    /// Whether this is `earlier` asked again, so that the designer need answer only once.
    fn repeats(&self, earlier: &Self) -> bool {
        matches!(
            (self, earlier),
            (Self::Unsaved(Leaving::Quit), Self::Unsaved(Leaving::Quit))
                | (Self::ChangedOnDisk { .. }, Self::ChangedOnDisk { .. })
                | (Self::Overwrite { .. }, Self::Overwrite { then: None })
        )
    }

    /// Whether the question means nothing once another project is open.
    fn is_about_open_project(&self) -> bool {
        matches!(self, Self::Unsaved(_) | Self::ChangedOnDisk { .. } | Self::Overwrite { .. })
    }
}

#[derive(Default)]
pub struct Notices {
    pub toasts: Toasts,
    /// The first is the one on the screen.
    pub questions: VecDeque<PendingQuestion>,
    /// Each opens once no dialog is open.
    pub reports: VecDeque<Report>,
}

impl Notices {
    /// Shows the error, if there is one.
    pub fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            log::info!("told the user: {error}");
            let text = error.to_string();
            // A message that starts with a path keeps the path's own case.
            self.toasts.error(if error.file().is_some() { text } else { capitalised(&text) });
        }
    }

    pub fn ask(&mut self, question: PendingQuestion) {
        match self.questions.iter_mut().find(|earlier| question.repeats(earlier)) {
            Some(earlier) => *earlier = question,
            None => self.questions.push_back(question),
        }
    }

    pub fn forget_open_project(&mut self) {
        self.questions.retain(|question| !question.is_about_open_project());
    }
}
