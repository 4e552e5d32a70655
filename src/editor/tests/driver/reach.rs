//! Finding the controls that the pointer cannot get at.

use eframe::egui::accesskit::{Action, ActionRequest, TreeId};
use eframe::egui::{Event, Id, Rect, WidgetRect};
use egui_kittest::kittest::NodeT;

use super::window::Window;

/// A control is within reach if this much of its height shows.
const LEAST_SHOWN_HEIGHT: f32 = 12.0;
/// Rounding to pixels may cut this much off a control.
const TOLERANCE: f32 = 2.0;
/// It is panned by itself, so it may be wider than its panel.
const SHEET: &str = "Tile sheet";

impl Window {
    /// The controls that are cut off at a side, that lie under something else, or that no scrolling up or down shows.
    /// While a dialog is open, only its own controls count.
    pub fn controls_out_of_reach(&mut self) -> Vec<String> {
        let mut names = Vec::new();
        let mut out_of_view = Vec::new();
        let mut last_id = None;
        assert!(self.controls().len() > 1, "there are no controls to look at");
        for control in self.controls() {
            let name = self.name_of(&control);
            let shown = control.interact_rect.intersect(self.screen());
            if name != SHEET && shown.width() < control.rect.width() - TOLERANCE {
                names.push(format!("{name} is cut off"));
            } else if !self.is_within_reach(control.id) {
                out_of_view.push((name, control.id, last_id));
            }
            last_id = Some(control.id);
        }
        for (name, id, id_before) in out_of_view {
            // Only the innermost area scrolls to a control. The control before it may lie in the area round that.
            for target in [Some(id), id_before].into_iter().flatten() {
                if !self.is_within_reach(id) {
                    self.scroll_to(target);
                }
            }
            if !self.is_within_reach(id) {
                names.push(format!("{name} cannot be reached"));
            }
        }
        names
    }

    /// Whether a control shows whole as the window is, with nothing over it.
    #[track_caller]
    pub fn shows_whole(&self, name: &str) -> bool {
        let rect = self.rect_of(name);
        self.controls().iter().any(|control| {
            is_same(control.rect, rect)
                && is_same(control.interact_rect, rect)
                && self.is_within_reach(control.id)
        })
    }

    fn controls(&self) -> Vec<WidgetRect> {
        let context = &self.harness.ctx;
        let dialog = context.top_layer_id().filter(|_| self.has_dialog());
        let mut controls = Vec::new();
        context.viewport(|viewport| {
            for (&layer, widgets) in viewport.prev_pass.widgets.layers() {
                if dialog.is_none_or(|dialog| dialog == layer) {
                    controls.extend(
                        widgets.iter().filter(|widget| widget.sense.is_focusable() && widget.visible),
                    );
                }
            }
        });
        controls
    }

    fn name_of(&self, control: &WidgetRect) -> String {
        let nodes = self.widgets().filter(|widget| widget.accesskit_node().bounding_box().is_some());
        let mut namesakes = nodes.filter(|widget| is_same(widget.rect(), control.rect));
        namesakes
            .find_map(|widget| widget.accesskit_node().label())
            .unwrap_or_else(|| format!("{:?}", control.rect))
    }

    /// A row that a long list has dropped since was in view before, so it counts as within reach.
    fn is_within_reach(&self, id: Id) -> bool {
        let context = &self.harness.ctx;
        let Some(control) = context.viewport(|viewport| viewport.prev_pass.widgets.get(id).copied()) else {
            return true;
        };
        let shown = control.interact_rect.intersect(self.screen());
        let is_on_top = |at| context.layer_id_at(at).is_none_or(|layer| layer == control.layer_id);
        shown.height() >= control.rect.height().min(LEAST_SHOWN_HEIGHT) - TOLERANCE
            && is_on_top(shown.center())
    }

    fn scroll_to(&mut self, id: Id) {
        self.queue(Event::AccessKitActionRequest(ActionRequest {
            action: Action::ScrollIntoView,
            target_node: id.accesskit_id(),
            target_tree: TreeId::ROOT,
            data: None,
        }));
        self.run_frames(3);
    }
}

fn is_same(first: Rect, second: Rect) -> bool {
    first.min.distance(second.min) < TOLERANCE && first.max.distance(second.max) < TOLERANCE
}
