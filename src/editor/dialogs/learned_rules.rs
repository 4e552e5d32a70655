//! The window that shows rules learned from painted tiles, before they are used.

use std::sync::Arc;

use eframe::egui::{self, Ui, Vec2, vec2};

use super::frame::{self, Next};
use super::scope_choice;
use crate::editor::model::{Context, LearnedOffer, RuleAction, SelectionAction};
use crate::editor::ui::{theme, widgets};
use crate::paint::LearningPlan;
use crate::project::{Edit, Scope};

const PREVIEW_SIZE: Vec2 = vec2(360.0, 190.0);
const LAYER_CHOICE_WIDTH: f32 = 120.0;

pub struct LearnedRulesDialog {
    offer: LearnedOffer,
    scope: Scope,
    /// Clearing the patch shows the rules at work, and lets later painting of terrain change those cells too.
    clears_patch: bool,
}

impl LearnedRulesDialog {
    pub fn new(offer: LearnedOffer, cx: &Context) -> Self {
        Self { offer, scope: scope_choice::usual_scope(cx.project()), clears_patch: true }
    }

    /// Shows the rules that were learned again, and keeps the designer's other choices.
    pub fn set_offer(&mut self, offer: LearnedOffer) {
        self.offer = offer;
    }

    /// The window is not modal, so that the designer can look over the map. It closes when the project changes,
    /// and when another level is shown, where "This level" would mislead.
    pub fn show(&mut self, context: &egui::Context, cx: &Context) -> Next {
        let is_stale = cx.document.revision() != self.offer.revision || cx.level().id != self.offer.level;
        let next = if is_stale { Next::Close } else { self.window(context, cx) };
        if next == Next::Close && self.offer.plan.is_selected {
            cx.emit(SelectionAction::SetCells(None));
        }
        next
    }

    fn window(&mut self, context: &egui::Context, cx: &Context) -> Next {
        let window = widgets::window(context, "Learned rules").resizable(false).default_width(PREVIEW_SIZE.x);
        let shown = window.show(context, |ui| self.content(ui, cx));
        shown.and_then(|shown| shown.inner).unwrap_or(Next::StayOpen)
    }

    fn content(&mut self, ui: &mut Ui, cx: &Context) -> Next {
        ui.add_sized(PREVIEW_SIZE, frame::preview_image(&self.offer.preview, PREVIEW_SIZE));
        let mut plan = self.offer.plan.clone();
        targets(ui, cx, &mut plan);
        covering_layers(ui, &mut plan);
        if plan != self.offer.plan {
            cx.emit(RuleAction::Relearn(Box::new(plan)));
        }
        self.summary(ui);
        ui.checkbox(&mut self.clears_patch, "Clear the painted tiles that they explain")
            .on_hover_text("Those cells then follow the terrain, like any other");
        scope_choice::show(ui, cx.project(), &mut self.scope);
        ui.horizontal(|ui| self.buttons(ui, cx)).inner
    }

    /// Says how many rules were learned, what of the patch they do not explain, and what it did not show.
    fn summary(&self, ui: &mut Ui) {
        let learned = &self.offer.rules;
        let lists = learned.look.rules.lists.iter().zip(&learned.unexplained);
        let counts: Vec<_> =
            lists.map(|(list, (layer, _))| format!("{layer}: {} rule(s)", list.rules.len())).collect();
        ui.label(counts.join(", "));
        match learned.unexplained.iter().map(|(_, cells)| cells.len()).sum::<usize>() {
            0 => ui.colored_label(theme::GOOD, "They explain every cell of the patch."),
            count => {
                ui.colored_label(theme::BAD, format!("{count} cell(s), red on the map, are not explained."))
            }
        };
        let unshown: Vec<_> =
            self.offer.unshown.iter().map(|kind| format!("{} ({})", kind.what, kind.cells.len())).collect();
        if !unshown.is_empty() {
            ui.colored_label(theme::INFO, format!("The patch did not show: {}.", unshown.join(", ")));
            widgets::hint(
                ui,
                "Those cells, blue on the map, are guesses. Tile one of each, and learn again.",
            );
        }
    }

    fn buttons(&self, ui: &mut Ui, cx: &Context) -> Next {
        let is_used = widgets::primary(ui, "Use these rules").clicked();
        if is_used {
            self.apply(cx);
        }
        let is_discarded = ui.button("Discard").clicked();
        Next::close_if(is_used || is_discarded)
    }

    fn apply(&self, cx: &Context) {
        let look = Arc::new(self.offer.rules.look.clone());
        let mut edits = vec![Edit::AddRules { look, level: self.offer.level, scope: self.scope }];
        if self.clears_patch {
            edits.extend(self.offer.plan.clearing_edits(cx.level(), &self.offer.rules));
        }
        cx.emit(Edit::Several(edits));
        cx.emit(RuleAction::SelectLastList);
    }
}

/// For each part of the patch, the choice of the layer whose rules it replaces.
fn targets(ui: &mut Ui, cx: &Context, plan: &mut LearningPlan) {
    widgets::hint(ui, "The new rules replace those that now write to these layers:");
    let layers = cx.level().layers.iter().rev().filter(|layer| layer.holds_tiles());
    for part in &mut plan.parts {
        let side = if part.is_on_ground { "on the ground" } else { "off the ground" };
        let name = format!("Layer for the tiles {side} of {}", part.painted_on);
        let options = layers.clone().map(|layer| layer.name.clone());
        ui.horizontal(|ui| {
            widgets::choice(ui, &name, LAYER_CHOICE_WIDTH, &mut part.target, options, String::clone);
            widgets::clipped(ui, format!("for tiles {side}, from {}", part.painted_on));
        });
    }
}

fn covering_layers(ui: &mut Ui, plan: &mut LearningPlan) {
    if plan.covering.is_empty() {
        return;
    }
    widgets::hint(ui, "Stop the old rules that draw over them on:");
    ui.horizontal_wrapped(|ui| {
        for (layer, stops) in &mut plan.covering {
            ui.checkbox(stops, layer.as_str()).accessible_name(format!("Stop the rules on {layer}"));
        }
    });
}
