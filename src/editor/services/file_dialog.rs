//! The system's file dialog, which is waited for on a worker.

use std::path::PathBuf;

use super::host::{FileRequest, Host};
use super::job::{Job, Workers};
use crate::error::{Result, ensure, error};
use crate::formats;

/// `P` says what the file is for.
pub struct FileDialog<P> {
    job: Job<Option<PathBuf>>,
    /// There is none if the project that the dialog was for has been closed.
    purpose: Option<P>,
}

impl<P> Default for FileDialog<P> {
    fn default() -> Self {
        Self { job: Job::default(), purpose: None }
    }
}

impl<P> FileDialog<P> {
    /// Does nothing while another dialog is open.
    pub fn open(&mut self, workers: &Workers, host: &mut dyn Host, request: FileRequest, purpose: P) {
        if self.job.is_running() {
            return;
        }
        let saved_extension =
            if request.save_as.is_some() { request.extensions.first().copied() } else { None };
        let answer = host.ask_for_file(request);
        self.purpose = Some(purpose);
        self.job.start(workers, "Waiting for the file dialog", move |_| {
            let Some(mut path) = answer() else { return Ok(None) };
            if let Some(extension) = saved_extension {
                path = with_extension(path, extension)?;
            }
            Ok(Some(formats::absolute(&path)?))
        });
    }

    /// Makes the answer of a dialog that is still open an error, since its project has been closed.
    pub fn disown(&mut self) {
        self.purpose = None;
    }

    /// The absolute path that was chosen, once the dialog has been closed with a choice.
    pub fn poll(&mut self) -> Result<Option<(P, PathBuf)>> {
        let Some(answer) = self.job.poll() else { return Ok(None) };
        let purpose = self.purpose.take();
        let Some(path) = answer? else { return Ok(None) };
        let purpose =
            purpose.ok_or_else(|| error!("that file dialog was for the project that was open before"))?;
        Ok(Some((purpose, path)))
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
