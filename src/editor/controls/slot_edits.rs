//! The changes to slots that must be made in the same edit as a change to a rule.

use crate::id::SlotId;
use crate::project::Edit;
use crate::rules::{RuleEdit, RuleSet};
use crate::tileset::Tile;

/// A rule may use only slots that exist, and a project drops an undeclared slot that no rule uses. So a new
/// slot and the rule that uses it arrive together.
#[derive(Default)]
pub struct SlotEdits(Vec<RuleEdit>);

impl SlotEdits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The slot that stands for a name. The name of an entity kind may have no slot yet, and then gets one.
    pub fn mention(&mut self, rules: &RuleSet, name: &str) -> SlotId {
        if rules.slots.named(name).is_none() {
            self.0.push(RuleEdit::MentionSlot(name.into()));
        }
        rules.slots.id_for(name)
    }

    pub fn add(&mut self, name: String) -> SlotId {
        let id = SlotId::random();
        self.0.push(RuleEdit::AddSlot { id, name });
        id
    }

    pub fn bind(&mut self, id: SlotId, tile: Tile) {
        self.0.push(RuleEdit::BindSlot { id, tile: Some(tile) });
    }

    /// One edit that changes the slots and then the rule.
    pub fn followed_by(mut self, rule_edit: RuleEdit) -> Edit {
        self.0.push(rule_edit);
        Edit::Several(self.0.into_iter().map(Edit::Rules).collect())
    }
}
