//! Carries out the actions of the rule tools: selecting rules, changing the look, and learning.

use std::path::Path;
use std::sync::Arc;

use super::editor::Editor;
use crate::editor::model::{DialogRequest, Pane, RuleAction};
use crate::editor::services::{Learned, Patch, Reading};
use crate::error::{Context, Result, ensure};
use crate::formats::native;
use crate::project::Edit;
use crate::rules::Look;

impl Editor {
    pub(super) fn on_rules(&mut self, action: RuleAction) -> Result<()> {
        let selection = &mut self.open.workspace.rules;
        match action {
            RuleAction::Select { list, rule } => {
                selection.list = list;
                selection.rule = rule;
            }
            RuleAction::SelectLastList => {
                selection.list = self.open.document.project().rules.lists.len().saturating_sub(1);
                selection.rule = None;
            }
            RuleAction::Reveal(place) => {
                selection.list = place.list;
                selection.rule = Some(place.rule);
                selection.reveals += 1;
                self.preferences.reveal(Pane::Rules);
            }
            RuleAction::SelectSlot(slot) => selection.slot = slot,
            RuleAction::ShowCoverage(shows) => selection.shows_coverage = shows,
            RuleAction::UseLook(name) => self.adopt_named(&name)?,
            RuleAction::Learn => self.start_learning(Patch::Painted(self.context().selected_area()))?,
            RuleAction::Relearn(plan) => self.start_learning(Patch::Planned(plan))?,
            RuleAction::ReadBack(first) => {
                let tiles = self.open.awaited_tiles()?.clone();
                let revision = self.open.document.revision();
                self.open.services.learner.start_reading(&self.workers, tiles, revision, first);
            }
        }
        Ok(())
    }

    /// `name` is that of a built-in look, or a path.
    pub(super) fn adopt_named(&mut self, name: &str) -> Result<()> {
        let name = Path::new(name);
        self.adopt(native::load_look(name)?, name)
    }

    /// `file` is where the look came from, which an error names.
    pub(super) fn adopt(&mut self, look: Look, file: &Path) -> Result<()> {
        self.apply(&Edit::Adopt(Arc::new(look))).in_file(file)?;
        let workspace = &mut self.open.workspace;
        workspace.rules.select_longest_list(&self.open.document.project().rules);
        workspace.brush.tileset = None;
        workspace.layers.selected = None;
        Ok(())
    }

    fn start_learning(&mut self, patch: Patch) -> Result<()> {
        let tiles = self.open.awaited_tiles()?.clone();
        let revision = self.open.document.revision();
        self.open.services.learner.start(
            &self.workers,
            tiles,
            revision,
            patch,
            self.images.reusable_sheets(),
        );
        Ok(())
    }

    pub(super) fn offer_read_back(&mut self, Reading { read, revision }: Reading) -> Result<()> {
        let is_current = self.open.document.revision() == revision && !self.views.dialogs.is_modal();
        ensure!(is_current, "the level changed while its terrain was being read; try again");
        self.open_dialog(DialogRequest::ReadBack(Box::new(read)));
        Ok(())
    }

    pub(super) fn offer_learned(&mut self, Learned { offer, unexplained }: Learned) -> Result<()> {
        let is_current = self.open.document.revision() == offer.revision
            && self.open.workspace.level_id() == offer.level
            && !self.views.dialogs.is_modal();
        ensure!(is_current, "the level changed while rules were being learned; press Learn again");
        self.open.results.unexplained = Some(unexplained);
        self.open_dialog(DialogRequest::LearnedRules(Box::new(offer)));
        Ok(())
    }
}
