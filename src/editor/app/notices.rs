//! What the editor has to tell or ask the designer. Each kind has a queue, so that no notice replaces another.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::file_tasks::{ExportSequel, Leaving};
use crate::editor::model::{Question, RecoverySummary, Report};
use crate::editor::services::{ExportRequest, Recovery, Reread};
use crate::editor::ui::toasts::Toasts;
use crate::editor::ui::widgets::capitalised;
use crate::error::Result;

/// A question, with all that acting on its answer takes.
pub enum PendingQuestion {
    Unsaved(Leaving),
    ChangedOnDisk(Box<Reread>),
    Overwrite {
        /// The files that another program has changed.
        files: Vec<PathBuf>,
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
            Self::ChangedOnDisk(reread) => Question::ChangedOnDisk {
                name: name_files(&reread.changed_files),
                is_in_place: reread.version.source.is_some(),
            },
            Self::Overwrite { files, .. } => Question::Overwrite { name: name_files(files) },
            Self::ExportOver { files, .. } => Question::ExportOver { files: files.clone() },
            Self::Recover { summaries, .. } => Question::Recover(summaries.clone()),
        }
    }

    /// Whether this is `earlier` asked again, so that the designer need answer only once.
    fn repeats(&self, earlier: &Self) -> bool {
        matches!(
            (self, earlier),
            (Self::Unsaved(Leaving::Quit), Self::Unsaved(Leaving::Quit))
                | (Self::ChangedOnDisk(_), Self::ChangedOnDisk(_))
                | (Self::Overwrite { .. }, Self::Overwrite { then: None, .. })
        )
    }

    /// Whether the question means nothing once another project is open.
    fn is_about_open_project(&self) -> bool {
        matches!(self, Self::Unsaved(_) | Self::ChangedOnDisk(_) | Self::Overwrite { .. })
    }
}

/// Names the first file, and counts the others, as the singular subject of a sentence.
pub fn name_files(files: &[PathBuf]) -> String {
    let Some((first, others)) = files.split_first() else { return "A file".into() };
    let name = first.file_name().unwrap_or_default().display();
    match others.len() {
        0 => name.to_string(),
        1 => format!("{name}, with one other file,"),
        count => format!("{name}, with {count} other files,"),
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
