//! Asking for a file: in the system's dialog, which is waited for on a worker, or in Warren's own if there is none.

use std::path::PathBuf;

use super::host::{FileChoice, FileRequest, Host};
use super::job::{Job, Workers};
use crate::error::{Result, ensure, error};
use crate::formats;

/// `P` says what the file is for.
pub struct FileDialog<P> {
    job: Job<FileChoice>,
    /// There is none if the project that the dialog was for has been closed.
    asked: Option<(FileRequest, P)>,
    /// Whether it is Warren's own dialog that is to answer.
    is_own: bool,
}

impl<P> Default for FileDialog<P> {
    fn default() -> Self {
        Self { job: Job::default(), asked: None, is_own: false }
    }
}

impl<P> FileDialog<P> {
    /// Does nothing while another dialog is open. With no `host`, Warren's own dialog is to answer.
    pub fn open(&mut self, workers: &Workers, host: Option<&mut dyn Host>, request: FileRequest, purpose: P) {
        self.is_own = host.is_none();
        let Some(host) = host else {
            self.job.cancel();
            self.asked = Some((request, purpose));
            return;
        };
        if self.job.is_running() {
            return;
        }
        let saved_extension = request.saved_extension();
        let answer = host.ask_for_file(request.clone());
        self.asked = Some((request, purpose));
        self.job.start(workers, "Waiting for the file dialog", move |_| {
            let choice = answer();
            let FileChoice::Chosen(mut path) = choice else { return Ok(choice) };
            if let Some(extension) = saved_extension {
                path = with_extension(path, extension)?;
            }
            Ok(FileChoice::Chosen(formats::absolute(&path)?))
        });
    }

    /// Makes the answer of a dialog that is still open an error, since its project has been closed.
    pub fn disown(&mut self) {
        self.asked = None;
    }

    /// The absolute path that was chosen, once the system's dialog has been closed with a choice.
    pub fn poll(&mut self) -> Result<Option<(P, PathBuf)>> {
        let Some(answer) = self.job.poll() else { return Ok(None) };
        if matches!(answer, Ok(FileChoice::NoDialog)) {
            self.is_own = true;
            return Ok(None);
        }
        let purpose = self.close();
        let FileChoice::Chosen(path) = answer? else { return Ok(None) };
        let purpose =
            purpose.ok_or_else(|| error!("that file dialog was for the project that was open before"))?;
        Ok(Some((purpose, path)))
    }

    /// What Warren's own dialog is to ask for, while it is to be shown.
    pub fn own_request(&self) -> Option<&FileRequest> {
        self.asked.as_ref().filter(|_| self.is_own).map(|(request, _)| request)
    }

    /// Ends the asking, and returns what it was for.
    pub fn close(&mut self) -> Option<P> {
        self.asked.take().map(|(_, purpose)| purpose)
    }

    pub fn slow_work(&self) -> Option<&'static str> {
        self.job.slow_work()
    }
}

/// Some dialogs do not add the extension, and so cannot have asked about replacing the file that has it.
fn with_extension(path: PathBuf, extension: &str) -> Result<PathBuf> {
    if formats::ensure_extension(&path, extension).is_ok() {
        return Ok(path);
    }
    let path = path.with_added_extension(extension);
    ensure!(!path.exists(), "{} exists; to replace it, choose it by its full name", path.display());
    Ok(path)
}
