//! A rule's pattern, shown both ways: as a grid to click, and as mask and match to type.

use eframe::egui::accesskit::Role;
use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align2, Color32, FontId, Label, Rect, RichText, Sense, TextFormat, TextStyle, Ui, WidgetInfo, vec2,
};
use indexmap::IndexSet;
use lucide_icons::Icon;

use super::pattern_picture::{reach_of, test_colour};
use super::pen::{Pen, clear_beyond, clear_cell};
use super::values;
use crate::editor::controls::{PatternShape, describe, source_label};
use crate::editor::model::Context;
use crate::editor::panels::layout::allocate_square;
use crate::editor::ui::{theme, widgets};
use crate::grid::{Cell, Lattice};
use crate::rules::{MAX_PATTERN_REACH, Rule, RuleList, RuleSet, Test};

/// The side of a 3×3 grid, and how much it grows with each ring of cells round that.
const GRID_SIDE: f32 = 126.0;
const GROWTH_PER_RING: f32 = 10.0;

pub fn show(ui: &mut Ui, cx: &Context, list: &RuleList, rule: &mut Rule) {
    // Each rule has a pen of its own, which starts afresh when the list reads something else.
    let pen_id = ui.make_persistent_id(("pen", &list.source, &list.on));
    let mut pen = ui.data(|data| data.get_temp(pen_id)).unwrap_or_else(|| Pen::for_rule(list, rule));
    let lattice = cx.level().lattice;
    pen.reach = pen.reach.max(reach_of(&rule.pattern(&list.on), lattice));

    let mut editor = PatternEditor { rules: cx.rules(), lattice, list, rule, pen };
    ui.horizontal_top(|ui| {
        editor.grid(ui);
        ui.vertical(|ui| editor.numbers(ui));
    });
    ui.horizontal(|ui| editor.pen_row(ui, cx));
    if !editor.rule.tests.is_empty() {
        editor.legend(ui);
    }
    ui.data_mut(|data| data.insert_temp(pen_id, editor.pen));
}

struct PatternEditor<'a> {
    rules: &'a RuleSet,
    lattice: Lattice,
    list: &'a RuleList,
    rule: &'a mut Rule,
    pen: Pen,
}

impl PatternEditor<'_> {
    fn grid(&mut self, ui: &mut Ui) {
        let extra_rings = (self.pen.reach - 1).max(0);
        let rect = allocate_square(ui, GRID_SIDE + GROWTH_PER_RING * extra_rings as f32);
        let shape = PatternShape::regular(self.lattice, self.pen.reach, rect);
        for at in shape.cells() {
            self.cell(ui, shape, at);
        }
    }

    fn cell(&mut self, ui: &Ui, shape: PatternShape, at: Cell) {
        let mut tests = self.rule.pattern(&self.list.on);
        tests.retain(|test| test.at == at);
        let has_stray_bit = Rule::bit_of(at).is_some_and(|bit| self.rule.stray_bits() & bit != 0);
        let target = shape.target_of(at, ui.ctx().pointer_latest_pos());
        let response = ui.interact(target, ui.make_persistent_id(at), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Cell {at}")));

        shape.fill(ui.painter(), at, 1.0, test_colour(self.rules, self.list, tests.last()));
        let rect = shape.core_of(at);
        match tests.last() {
            _ if has_stray_bit => paint_sign(ui, rect, Icon::TriangleAlert, theme::BAD),
            Some(test) if test.negated => paint_sign(ui, rect, Icon::X, theme::TEXT),
            Some(_) => paint_sign(ui, rect, Icon::Check, theme::WELL),
            None => {}
        }
        if response.hovered() {
            shape.outline(ui.painter(), at, theme::ACCENT);
        } else if at == Cell::ZERO {
            shape.outline(ui.painter(), at, theme::TEXT);
        }

        let mut tooltip: Vec<_> = tests.iter().map(|test| meaning(self.rules, test)).collect();
        if has_stray_bit {
            tooltip.push("A match bit outside the mask".into());
        }
        if tooltip.is_empty() {
            tooltip.push("Anything goes".into());
        }
        let response = response.on_hover_text(tooltip.join("\n"));
        if response.clicked() {
            self.pen.cycle(self.list, self.rule, at);
        } else if response.secondary_clicked() {
            clear_cell(self.rule, at);
        }
    }

    fn numbers(&mut self, ui: &mut Ui) {
        let values = describe(self.rules, &self.list.on);
        let help = format!("Which of the cell and its neighbours test for {values}, as bits");
        for (name, bits) in [("Mask", &mut self.rule.mask), ("Match", &mut self.rule.matches)] {
            narrow_row(ui, name, |ui| {
                widgets::number(ui, name, bits, 0..=Rule::ALL_BITS).on_hover_text(&help);
            });
        }
        narrow_row(ui, "Size", |ui| {
            let lattice = self.lattice;
            let size_label = |&reach: &i32| {
                if lattice.is_hexagonal() {
                    lattice.within(reach).count().to_string()
                } else {
                    format!("{0}×{0}", 2 * reach + 1)
                }
            };
            if widgets::choice(
                ui,
                "Pattern size",
                60.0,
                &mut self.pen.reach,
                0..=MAX_PATTERN_REACH,
                size_label,
            ) {
                clear_beyond(self.rule, lattice, self.pen.reach);
            }
        });
        widgets::hint(ui, "Click a cell: is, is not, any. Right-click clears.");
    }

    fn pen_row(&mut self, ui: &mut Ui, cx: &Context) {
        let pen = &mut self.pen;
        ui.label(RichText::new("Test").color(theme::DIM))
            .on_hover_text("What the next click on the pattern asks for");
        if widgets::choice(ui, "Tested source", 112.0, &mut pen.source, values::sources(cx), source_label) {
            pen.values =
                if pen.source == self.list.source { self.list.on.clone() } else { pen.source.usual_on() };
        }
        ui.label(RichText::new("for").color(theme::DIM));
        values::picker(ui, "Tested values", self.rules, &pen.source, &mut pen.values);
    }

    /// Says what each colour of the grid means.
    fn legend(&self, ui: &mut Ui) {
        let mut entries = IndexSet::new();
        for test in self.rule.pattern(&self.list.on) {
            entries.insert((test_colour(self.rules, self.list, Some(&test)), meaning(self.rules, &test)));
        }
        let plain = TextFormat::simple(TextStyle::Small.resolve(ui.style()), theme::DIM);
        let mut job = LayoutJob::default();
        for (background, text) in entries {
            // A patch of colour is spaces that do not break, so that it stays on one line with its text.
            job.append("\u{a0}\u{a0}\u{a0}\u{a0}", 0.0, TextFormat { background, ..plain.clone() });
            job.append(&format!("\u{a0}{text}   "), 0.0, plain.clone());
        }
        ui.add(Label::new(job).wrap());
    }
}

fn paint_sign(ui: &Ui, rect: Rect, icon: Icon, colour: Color32) {
    let font = FontId::proportional(rect.width() * 0.55);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon.unicode(), font, colour);
}

fn meaning(rules: &RuleSet, test: &Test) -> String {
    let verb = if test.negated { "Is not" } else { "Is" };
    let values = describe(rules, &test.values);
    match &test.source {
        Some(source) => format!("{verb} {values}, in {}", source_label(source)),
        None => format!("{verb} {values}"),
    }
}

/// A labelled row that fits beside the grid.
fn narrow_row(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(42.0, 22.0), Sense::hover());
        let font = TextStyle::Body.resolve(ui.style());
        ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, label, font, theme::DIM);
        content(ui);
    });
}
