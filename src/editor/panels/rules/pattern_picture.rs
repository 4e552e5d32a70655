//! How a pattern is drawn: where its cells go, and the colour of each test.

use eframe::egui::{Color32, Rect, Ui, Vec2};

use crate::editor::model::screen::cell_to_vec;
use crate::editor::ui::theme;
use crate::grid::{self, Cell};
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
pub fn reach_of(tests: &[Test]) -> i32 {
    tests.iter().map(|test| test.at.reach()).max().unwrap_or(0)
}

/// Each cell within `reach` of the centre, with its square in `rect`.
pub fn cell_squares(reach: i32, rect: Rect) -> impl Iterator<Item = (Cell, Rect)> {
    let side = rect.width() / (2 * reach + 1) as f32;
    let cells = grid::Rect::of(Cell::ZERO).grown(reach).cells();
    cells.map(move |at| {
        (at, Rect::from_center_size(rect.center() + cell_to_vec(at) * side, Vec2::splat(side)))
    })
}

/// Paints a rule's pattern as plain squares, for a row of a list.
pub fn paint_small_pattern(ui: &Ui, rules: &RuleSet, list: &RuleList, rule: &Rule, rect: Rect) {
    if !ui.is_rect_visible(rect) {
        return;
    }
    let tests = rule.pattern(&list.on);
    for (at, square) in cell_squares(reach_of(&tests).max(1), rect) {
        let last_test = tests.iter().rfind(|test| test.at == at);
        ui.painter().rect_filled(square.shrink(0.5), 0, test_colour(rules, list, last_test));
    }
}
