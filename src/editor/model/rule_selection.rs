//! The list, the rule and the slot that are being worked on.

use crate::id::SlotId;
use crate::rules::RuleSet;

#[derive(Default)]
pub struct RuleSelection {
    pub list: usize,
    /// The rule of `list` that is unfolded.
    pub rule: Option<usize>,
    /// Goes up each time that a rule is revealed. The Rules panel scrolls to the rule when it sees a new number.
    pub reveals: u64,
    /// The slot that the next click on the sheet binds.
    pub slot: Option<SlotId>,
    pub shows_coverage: bool,
}

impl RuleSelection {
    pub fn select_longest_list(&mut self, rules: &RuleSet) {
        let longest = rules.lists.iter().enumerate().max_by_key(|(_, list)| list.rules.len());
        self.list = longest.map_or(0, |(index, _)| index);
        self.rule = None;
    }

    /// Clears references to a list, a rule or a slot that the rule set no longer has.
    pub fn follow(&mut self, rules: &RuleSet) {
        self.list = self.list.min(rules.lists.len().saturating_sub(1));
        let rule_count = rules.lists.get(self.list).map_or(0, |list| list.rules.len());
        self.rule = self.rule.filter(|&rule| rule < rule_count);
        self.slot = self.slot.filter(|&slot| rules.slots.get(slot).is_some());
    }
}
