//! The Rules panel as a whole, and its row for each rule of the selected list.

use std::sync::Arc;

use eframe::egui::{Align, Frame, Response, RichText, Ui};
use lucide_icons::Icon;

use super::pattern_picture::paint_small_pattern;
use super::rule_details::{self, RuleDraft};
use super::{groups, lists, look, outputs};
use crate::editor::controls::{paint_swatch, start_rule};
use crate::editor::model::{Context, RuleAction};
use crate::editor::panels::layout::{ROW_SWATCH, allocate_square, detail, scrolling};
use crate::editor::ui::theme;
use crate::editor::ui::widgets::{self, Reorder};
use crate::rules::{ListCheck, Rule, RuleEdit, RuleList, RulePlace};

/// How many of a rule's outputs its row has a swatch for.
const MAX_SWATCHES: usize = 2;

#[derive(Default)]
pub struct RulesPanel {
    /// The workspace's count of reveals when the list last scrolled to the unfolded rule.
    reveals_seen: u64,
    /// The latest check, with the index of its list. It stands in while a changed list is checked again, so
    /// that warnings do not flicker and move the controls under them.
    last_check: Option<(usize, Arc<ListCheck>)>,
}

impl RulesPanel {
    /// Sets `hovered_rule` if the pointer is on a rule.
    pub fn show(&mut self, ui: &mut Ui, cx: &Context, hovered_rule: &mut Option<RulePlace>) {
        let selection = &cx.workspace.rules;
        if let Some(check) = &cx.results.list.check {
            self.last_check = Some((selection.list, check.clone()));
        }
        look::look_row(ui, cx);
        look::tool_row(ui, cx);
        lists::show(ui, cx);
        widgets::folding(ui, "Groups", |ui| groups::show(ui, cx));
        let Some(list) = cx.rules().lists.get(selection.list) else {
            widgets::hint(ui, "There are no rules yet. Add a list, make rules from a sheet, or pick a look.");
            return;
        };
        widgets::section(ui, "First match wins", |ui| {
            if widgets::icon_button(ui, Icon::Plus, "Add rule").clicked() {
                let after_unfolded = selection.rule.map_or(0, |rule| rule + 1);
                let at = RulePlace { list: selection.list, rule: after_unfolded };
                start_rule(cx, at, Rule::CENTRE_BIT, Rule::CENTRE_BIT);
            }
        });
        if list.rules.is_empty() {
            widgets::hint(
                ui,
                "This list is empty. Add a rule, click its pattern, then give it a tile to place.",
            );
        }
        scrolling(ui, "rules", |ui| self.rule_rows(ui, cx, list, hovered_rule));
    }

    fn rule_rows(
        &mut self,
        ui: &mut Ui,
        cx: &Context,
        list: &RuleList,
        hovered_rule: &mut Option<RulePlace>,
    ) {
        let selection = &cx.workspace.rules;
        let mut reorder = Reorder::new("rules");
        let usual_gap = std::mem::take(&mut ui.spacing_mut().item_spacing.y);
        for (index, rule) in list.rules.iter().enumerate() {
            let is_unfolded = selection.rule == Some(index);
            if !is_unfolded && widgets::skips_row(ui, list.rules.len()) {
                continue;
            }
            let at = RulePlace { list: selection.list, rule: index };
            let dead_reason = self.dead_reason(at);
            let mut draft = RuleDraft::new(list, at);
            let row =
                ui.push_id(index, |ui| rule_row(ui, cx, &mut draft, dead_reason.as_deref(), &reorder)).inner;
            reorder.target(ui, index, row.rect);
            if row.contains_pointer() {
                *hovered_rule = Some(at);
            }
            if row.clicked() {
                cx.emit(RuleAction::Select {
                    list: at.list,
                    rule: if is_unfolded { None } else { Some(index) },
                });
            }
            if is_unfolded {
                if self.reveals_seen != selection.reveals {
                    self.reveals_seen = selection.reveals;
                    row.scroll_to_me(Some(Align::TOP));
                }
                Frame::new().fill(theme::RAISED).corner_radius(4).inner_margin(8).show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = usual_gap;
                    ui.push_id(rule.id, |ui| rule_details::show(ui, cx, &mut draft, dead_reason.as_deref()));
                });
            }
            draft.emit_changes(cx);
        }
        if let Some((from, to)) = reorder.moved {
            move_rule(cx, from, to);
        }
    }

    /// Why a rule can never fire, if that is so.
    fn dead_reason(&self, at: RulePlace) -> Option<String> {
        match &self.last_check {
            Some((list, check)) if *list == at.list => check.dead.get(&at.rule).cloned(),
            _ => None,
        }
    }
}

/// A rule that is moved stays unfolded. Any other folds up, since its index may change.
fn move_rule(cx: &Context, from: usize, to: usize) {
    let selection = &cx.workspace.rules;
    cx.edit_rules(RuleEdit::MoveRule { from: RulePlace { list: selection.list, rule: from }, to });
    let unfolded = (selection.rule == Some(from)).then_some(to);
    cx.emit(RuleAction::Select { list: selection.list, rule: unfolded });
}

fn rule_row(
    ui: &mut Ui,
    cx: &Context,
    draft: &mut RuleDraft,
    dead_reason: Option<&str>,
    reorder: &Reorder,
) -> Response {
    let list = draft.list;
    let index = draft.at.rule;
    let rule = &list.rules[index];
    let is_unfolded = cx.workspace.rules.rule == Some(index);
    widgets::list_row(ui, &format!("Rule {}", rule.name), is_unfolded, |ui| {
        reorder.handle(ui, index, &format!("rule {}", rule.name));
        ui.checkbox(&mut draft.rule.enabled, ()).accessible_name(format!("Enable {}", rule.name));
        pattern_and_swatches(ui, cx, list, rule);
        widgets::from_right(ui, |ui| {
            if let Some(reason) = dead_reason {
                let sign = RichText::new(Icon::Ban.unicode()).color(theme::BAD);
                ui.label(sign).on_hover_text(format!("It can never fire: {reason}"));
            } else {
                let count = cx.results.list.firing_counts.get(index).map(u64::to_string).unwrap_or_default();
                ui.label(detail(count)).on_hover_text("The cells at which it fires");
            }
            let colour = if rule.enabled { theme::TEXT } else { theme::DIM };
            widgets::clipped(ui, RichText::new(&rule.name).color(colour));
        });
    })
}

fn pattern_and_swatches(ui: &mut Ui, cx: &Context, list: &RuleList, rule: &Rule) {
    let square = allocate_square(ui, ROW_SWATCH);
    paint_small_pattern(ui, cx, list, rule, square);
    for output in rule.outputs.iter().take(MAX_SWATCHES) {
        let square = allocate_square(ui, ROW_SWATCH);
        let tile = output.variants.first().and_then(|variant| outputs::tile_of(cx, &output.layer, variant));
        paint_swatch(ui, cx.art, tile, square);
    }
}
