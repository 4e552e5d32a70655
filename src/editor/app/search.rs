//! Searching the project, and replacing what is found.

use super::editor::Editor;
use crate::editor::model::{Found, SearchAction};
use crate::editor::services::Proposal;
use crate::error::{Result, ensure};

impl Editor {
    pub(super) fn on_search(&mut self, action: SearchAction) {
        let open = &mut self.open;
        match action {
            SearchAction::Find(query) => {
                let project = open.document.project().clone();
                let revision = open.document.revision();
                open.services.search.start(&self.workers, "Searching", move |_| {
                    let mut hits = Vec::new();
                    for index in 0..project.levels.len() {
                        hits.extend(query.find_in(&project, index)?);
                    }
                    Ok(Found { revision, hits })
                });
            }
            SearchAction::Replace { old, new } => {
                open.results.found = None;
                open.services.proposer.replace(&self.workers, &open.document, old, new);
            }
        }
    }

    /// Makes an edit that a worker has worked out, as a step of its own.
    pub(super) fn take_proposal(&mut self, proposal: Proposal) -> Result<()> {
        ensure!(
            proposal.revision == self.open.document.revision(),
            "the project was edited meanwhile, so nothing was done; try again"
        );
        if let Some(edit) = &proposal.edit {
            self.open.document.end_gesture();
            self.apply(edit)?;
            self.open.document.end_gesture();
        }
        self.notices.toasts.info(proposal.message);
        self.report_new_warnings("Done, with warnings", proposal.warnings);
        Ok(())
    }
}
