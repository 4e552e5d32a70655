//! The Coverage window: all neighbourhoods of one kind of cell, drawn with the tiles that a list gives them.

use std::sync::Arc;

use eframe::egui::accesskit::Role;
use eframe::egui::{self, Color32, Rect, Sense, Ui, Vec2, WidgetInfo, vec2};

use crate::editor::controls::{PatternShape, describe, start_rule};
use crate::editor::model::screen::cell_to_vec;
use crate::editor::model::{Context, RuleAction};
use crate::editor::ui::{theme, widgets};
use crate::grid::{Cell, Projection};
use crate::rules::{ListCheck, Rule, RuleList, RulePlace, RuleSet, neighbourhoods};
use crate::tileset::Flips;

const ON_COLOUR: Color32 = Color32::from_rgb(110, 88, 62);

const GAP: f32 = 7.0;
/// The limits on the side of the square that holds all neighbourhoods.
const MIN_SIDE: f32 = 400.0;
const MAX_SIDE: f32 = 880.0;
/// How much of the screen is left to the panels and to the window's own text.
const RESERVED_SPACE: Vec2 = vec2(650.0, 190.0);
const MAX_DEAD_RULES_NAMED: usize = 3;

#[derive(Default)]
pub struct CoverageWindow {
    /// Until the designer chooses, the window shows the cells that most of the list's rules are for.
    centre: Option<CentreChoice>,
    /// The last check stays on show while a new one is made, so that the window does not flicker.
    checked: Option<CheckedList>,
}

/// Whether the window shows a list's cells that are on, or those that are off.
#[derive(Clone, Copy)]
struct CentreChoice {
    list: usize,
    is_on: bool,
}

/// A list's check, with the rules that it was made from.
#[derive(Clone)]
struct CheckedList {
    rules: Arc<RuleSet>,
    index: usize,
    check: Arc<ListCheck>,
}

impl CoverageWindow {
    pub fn show(&mut self, context: &egui::Context, cx: &Context) {
        let selection = &cx.workspace.rules;
        if !selection.shows_coverage || cx.rules().lists.is_empty() {
            *self = Self::default();
            return;
        }
        if let Some(check) = &cx.results.list.check {
            let rules = cx.project().rules.clone();
            self.checked = Some(CheckedList { rules, index: selection.list, check: check.clone() });
        }
        let Some(checked) = self.checked.clone() else { return };
        let title = format!("Coverage of \"{}\"", checked.list().name);
        let mut is_open = true;
        widgets::window(context, &title)
            .id(egui::Id::unique("coverage"))
            .open(&mut is_open)
            .resizable(false)
            .show(context, |ui| self.content(ui, cx, &checked));
        if !is_open {
            cx.emit(RuleAction::ShowCoverage(false));
        }
    }

    fn content(&mut self, ui: &mut Ui, cx: &Context, checked: &CheckedList) {
        let lattice = checked.check.lattice;
        let count = neighbourhoods(lattice, true).count();
        let columns = count.isqrt() as i32;
        let side = neighbourhood_side(ui.ctx().content_rect().size(), columns);
        ui.set_width(columns as f32 * (side + GAP));
        let centre_is_on = ui.horizontal(|ui| self.choose_centre(ui, checked)).inner;
        match checked.check.gaps(centre_is_on).count() {
            0 => ui.colored_label(theme::GOOD, "Every neighbourhood has a rule."),
            gaps => ui.colored_label(
                theme::ACCENT,
                format!("{gaps} of {count} have no rule. Click a red one to start a rule for it."),
            ),
        };
        let (area, _) = ui.allocate_exact_size(Vec2::splat(ui.available_width()), Sense::hover());
        ui.painter().rect_filled(area.translate(Vec2::splat(-GAP / 2.0)), 3, theme::CONTROL);
        for (bits, number) in neighbourhoods(lattice, centre_is_on).zip(0..) {
            let place = Cell::new(number % columns, number / columns);
            let rect = Rect::from_min_size(area.min + cell_to_vec(place) * (side + GAP), Vec2::splat(side));
            Neighbourhood { checked, bits, rect }.show(ui, cx);
        }
        warn_of_dead_rules(ui, checked);
    }

    /// Returns whether the cells to show are those that are on.
    fn choose_centre(&mut self, ui: &mut Ui, checked: &CheckedList) -> bool {
        let mut is_on = match self.centre {
            Some(choice) if choice.list == checked.index => choice.is_on,
            _ => checked.check.usual_centre(),
        };
        let on_values = describe(&checked.rules, &checked.list().on);
        ui.label("Cells that are");
        let on_button = ui.selectable_value(&mut is_on, true, &on_values);
        let off_button = ui.selectable_value(&mut is_on, false, format!("not {on_values}"));
        if on_button.clicked() || off_button.clicked() {
            self.centre = Some(CentreChoice { list: checked.index, is_on });
        }
        is_on
    }
}

impl CheckedList {
    fn list(&self) -> &RuleList {
        &self.rules.lists[self.index]
    }
}

/// The side of one neighbourhood on a screen of this size. Each of its cells is a whole number of points.
fn neighbourhood_side(screen: Vec2, columns: i32) -> f32 {
    let pitch = (screen - RESERVED_SPACE).min_elem().clamp(MIN_SIDE, MAX_SIDE) / columns as f32;
    3.0 * ((pitch - GAP) / 3.0).floor()
}

fn warn_of_dead_rules(ui: &mut Ui, checked: &CheckedList) {
    let dead = &checked.check.dead;
    for (&index, reason) in dead.iter().take(MAX_DEAD_RULES_NAMED) {
        widgets::warning(ui, &format!("\"{}\" can never fire: {reason}.", checked.list().rules[index].name));
    }
    if dead.len() > MAX_DEAD_RULES_NAMED {
        widgets::hint(ui, format!("{} more are flagged in the list.", dead.len() - MAX_DEAD_RULES_NAMED));
    }
}

/// One pattern, as a button.
struct Neighbourhood<'a> {
    checked: &'a CheckedList,
    bits: u16,
    rect: Rect,
}

impl Neighbourhood<'_> {
    /// The index of the rule that fires here, and which way round it does.
    fn firing(&self) -> Option<(usize, Flips)> {
        self.checked.check.outcomes[usize::from(self.bits)].rule
    }

    fn show(&self, ui: &mut Ui, cx: &Context) {
        self.paint_cells(ui, cx);
        self.paint_outputs(ui, cx);
        let name = self.name();
        let response = ui.interact(self.rect, ui.make_persistent_id(self.bits), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        let outline_colour = if response.hovered() { Some(theme::TEXT) } else { self.resting_outline(cx) };
        if let Some(colour) = outline_colour {
            widgets::outline(ui, self.rect.expand(2.0), colour);
        }
        // The rule indices of an old check may not fit the list any more.
        let check_is_current = cx.results.list.check.is_some();
        if response.clicked() && check_is_current {
            self.reveal_or_start_rule(cx);
        }
        response.on_hover_text(name);
    }

    /// Squares stay square, whatever the level's cells are.
    fn shape(&self, cx: &Context) -> PatternShape {
        let lattice = self.checked.check.lattice;
        if lattice.is_orthogonal() {
            return PatternShape::regular(lattice, 1, self.rect);
        }
        PatternShape::like(Projection { lattice, ..cx.level().projection() }, 1, self.rect)
    }

    fn paint_cells(&self, ui: &Ui, cx: &Context) {
        let shape = self.shape(cx);
        for at in shape.cells() {
            let is_on = Rule::bit_of(at).is_some_and(|bit| self.bits & bit != 0);
            shape.fill(ui.painter(), at, 0.0, if is_on { ON_COLOUR } else { theme::VOID });
        }
    }

    fn paint_outputs(&self, ui: &Ui, cx: &Context) {
        let Some((index, flips)) = self.firing() else { return };
        let outputs = &self.checked.list().rules[index].outputs;
        let lattice = self.checked.check.lattice;
        let shape = self.shape(cx);
        for output in outputs.iter().filter(|output| lattice.reach(output.at) <= 1) {
            let slot = output.variants[0].slot;
            if let Some(tile) = slot.and_then(|slot| self.checked.rules.slots.tile_of(slot)) {
                let at = flips.turn_steps(lattice, output.at);
                let rect = match cx.art.sheets.shown(tile) {
                    Some(shown) if !lattice.is_orthogonal() => shape.box_of_tile(at, shown.pixels.size()),
                    _ => shape.box_of(at),
                };
                cx.art.paint_tile(ui.painter(), tile.flipped(flips), rect, Color32::WHITE);
            }
        }
    }

    fn name(&self) -> String {
        let bits = self.bits;
        let Some((index, _)) = self.firing() else { return format!("Pattern {bits}: no rule") };
        let rule_name = &self.checked.list().rules[index].name;
        if self.checked.check.outcomes[usize::from(bits)].depends {
            format!("Pattern {bits}: \"{rule_name}\", depending on gates or on cells further off")
        } else {
            format!("Pattern {bits}: \"{rule_name}\"")
        }
    }

    /// A gap is red, and the neighbourhoods of the unfolded rule are lit.
    fn resting_outline(&self, cx: &Context) -> Option<Color32> {
        match self.firing() {
            None => Some(theme::BAD),
            Some((index, _)) if cx.workspace.rules.rule == Some(index) => Some(theme::ACCENT),
            Some(_) => None,
        }
    }

    fn reveal_or_start_rule(&self, cx: &Context) {
        let list = self.checked.index;
        if let Some((rule, _)) = self.firing() {
            cx.emit(RuleAction::Reveal(RulePlace { list, rule }));
        } else {
            let end_of_list = RulePlace { list, rule: self.checked.list().rules.len() };
            start_rule(cx, end_of_list, Rule::bits_on(self.checked.check.lattice), self.bits);
        }
    }
}
