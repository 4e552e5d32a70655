//! The controls of the rule that is unfolded, and the draft that collects their changes.

use std::sync::Arc;

use eframe::egui::Ui;
use lucide_icons::Icon;

use super::{options, outputs, pattern};
use crate::editor::controls::SlotEdits;
use crate::editor::model::{Context, RuleAction};
use crate::editor::ui::widgets;
use crate::id::RuleId;
use crate::names::unused;
use crate::rules::{Rule, RuleEdit, RuleList, RulePlace};

/// A copy of a rule for its controls to change during one frame.
pub struct RuleDraft<'a> {
    pub list: &'a RuleList,
    pub at: RulePlace,
    pub rule: Rule,
    slot_edits: SlotEdits,
}

impl<'a> RuleDraft<'a> {
    pub fn new(list: &'a RuleList, at: RulePlace) -> Self {
        Self { list, at, rule: Rule::clone(&list.rules[at.rule]), slot_edits: SlotEdits::default() }
    }

    pub fn emit_changes(self, cx: &Context) {
        let has_changed = self.rule != *self.list.rules[self.at.rule] || !self.slot_edits.is_empty();
        if has_changed {
            cx.emit(
                self.slot_edits.followed_by(RuleEdit::ReplaceRule { at: self.at, rule: Arc::new(self.rule) }),
            );
        }
    }
}

pub fn show(ui: &mut Ui, cx: &Context, draft: &mut RuleDraft, dead_reason: Option<&str>) {
    ui.set_width(ui.available_width());
    ui.horizontal(|ui| name_row(ui, cx, draft));
    pattern::show(ui, cx, draft.list, &mut draft.rule);
    outputs::show(ui, cx, draft.list, &mut draft.rule.outputs, &mut draft.slot_edits);
    options::show(ui, cx, draft.list, &mut draft.rule);
    // It comes and goes as the pattern is clicked, so it is below all that it could move.
    if let Some(reason) = dead_reason {
        widgets::warning(ui, &format!("It can never fire: {reason}."));
    }
}

fn name_row(ui: &mut Ui, cx: &Context, draft: &mut RuleDraft) {
    if let Some(name) = widgets::text_field(ui, "Rule name", &draft.rule.name, ui.available_width() - 68.0) {
        draft.rule.name = name;
    }
    if widgets::icon_button(ui, Icon::Copy, "Duplicate rule").clicked() {
        duplicate(cx, draft);
    }
    if widgets::icon_button(ui, Icon::Trash, "Remove rule").clicked() {
        cx.edit_rules(RuleEdit::RemoveRule(draft.at));
        cx.emit(RuleAction::Select { list: draft.at.list, rule: None });
    }
}

fn duplicate(cx: &Context, draft: &RuleDraft) {
    let name = unused(&draft.rule.name, |name| draft.list.rules.iter().any(|rule| rule.name == name));
    let copy = Rule { id: RuleId::random(), name, ..draft.rule.clone() };
    let below = RulePlace { rule: draft.at.rule + 1, ..draft.at };
    cx.edit_rules(RuleEdit::InsertRule { at: below, rule: Arc::new(copy) });
    cx.emit(RuleAction::Select { list: below.list, rule: Some(below.rule) });
}
