//! The window that shows rules learned from painted tiles, before they are used.

use std::sync::Arc;

use eframe::egui::{self, Ui, Vec2, vec2};

use super::frame::{self, Next};
use super::scope_choice;
use crate::editor::model::{Context, LearnedOffer, RuleAction, SelectionAction};
use crate::editor::ui::{theme, widgets};
use crate::project::{Edit, Level, LevelEdit, Scope};
use crate::tileset::Paint;

const PREVIEW_SIZE: Vec2 = vec2(300.0, 240.0);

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

    /// The window is not modal, so that the designer can look over the map. It closes when the project changes,
    /// and when another level is shown, where "This level" would mislead.
    pub fn show(&mut self, context: &egui::Context, cx: &Context) -> Next {
        let is_stale = cx.document.revision() != self.offer.revision || cx.level().id != self.offer.level;
        let next = if is_stale { Next::Close } else { self.window(context, cx) };
        if next == Next::Close {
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
        ui.vertical_centered(|ui| ui.add(frame::preview_image(&self.offer.preview, PREVIEW_SIZE)));
        self.summary(ui);
        widgets::hint(ui, "They replace the rules that now write to these layers.");
        widgets::hint(
            ui,
            "Shapes that the patch lacks are guesses: tile a hallway and a pillar too, and learn again.",
        );
        ui.checkbox(&mut self.clears_patch, "Clear the painted tiles that they explain")
            .on_hover_text("Those cells then follow the terrain, like any other");
        scope_choice::show(ui, cx.project(), &mut self.scope);
        ui.horizontal(|ui| self.buttons(ui, cx)).inner
    }

    /// Says for each layer how many rules were learned, and whether they explain the whole patch.
    fn summary(&self, ui: &mut Ui) {
        let learned = &self.offer.rules;
        for (list, (layer, unexplained)) in learned.look.rules.lists.iter().zip(&learned.unexplained) {
            ui.label(format!("{layer}: {} rule(s)", list.rules.len()));
            if unexplained.is_empty() {
                ui.colored_label(theme::GOOD, "They explain every cell of the patch.");
            } else {
                let count = unexplained.len();
                ui.colored_label(theme::BAD, format!("{count} cell(s), red on the map, are not explained."));
            }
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
            edits.extend(self.clear_explained_tiles(cx.level()));
        }
        cx.emit(Edit::Several(edits));
        cx.emit(RuleAction::SelectLastList);
    }

    fn clear_explained_tiles(&self, level: &Level) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (name, unexplained) in &self.offer.rules.unexplained {
            let Some(layer) = level.layer_named(name) else { continue };
            let cells =
                self.offer.area.cells().filter(|cell| unexplained.binary_search(cell).is_err()).collect();
            let clear = LevelEdit::PaintTiles { layer: layer.id, cells, paint: Paint::UNTOUCHED };
            edits.push(clear.in_level(level.id));
        }
        edits
    }
}
