//! How a pattern is drawn: where its cells go, and the colour of each test.

use eframe::egui::{Color32, Rect, Ui};

use crate::editor::controls::PatternShape;
use crate::editor::model::Context;
use crate::editor::ui::theme;
use crate::grid::Lattice;
use crate::rules::{Rule, RuleList, RuleSet, Test, Value};

const NEGATED: Color32 = Color32::from_rgb(150, 62, 70);

/// The colour of a cell of a pattern. A cell with no test is grey.
pub fn test_colour(rules: &RuleSet, list: &RuleList, test: Option<&Test>) -> Color32 {
    let Some(test) = test else { return theme::CONTROL };
    if test.negated {
        return NEGATED;
    }
    if test.values == list.on && test.source.is_none() {
        return theme::GOOD;
    }
    match test.values[..] {
        [Value::Terrain(id)] => rules.terrain(id).map_or(theme::INFO, |terrain| theme::rgb(terrain.color)),
        _ => theme::INFO,
    }
}

/// How far the furthest test is from the centre.
pub fn reach_of(tests: &[Test], lattice: Lattice) -> i32 {
    tests.iter().map(|test| lattice.reach(test.at)).max().unwrap_or(0)
}

/// Paints a rule's pattern as plain cells, for a row of a list.
pub fn paint_small_pattern(ui: &Ui, cx: &Context, list: &RuleList, rule: &Rule, rect: Rect) {
    if !ui.is_rect_visible(rect) {
        return;
    }
    let lattice = cx.level().lattice;
    let tests = rule.pattern(&list.on);
    let shape = PatternShape::regular(lattice, reach_of(&tests, lattice).max(1), rect);
    for at in shape.cells() {
        let last_test = tests.iter().rfind(|test| test.at == at);
        shape.fill(ui.painter(), at, 0.5, test_colour(cx.rules(), list, last_test));
    }
}
