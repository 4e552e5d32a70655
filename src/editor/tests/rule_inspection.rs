//! The tools that explain rules: the Why panel, firing counts and the Coverage window.

use eframe::egui::Key;

use super::driver::Window;
use crate::rules::Rule;

#[test]
fn pointing_at_a_cell_says_which_rule_won_and_why_the_others_failed() {
    let mut window = Window::with_example();
    window.press(Key::I);
    window.hover(window.cell(4, 1));
    let explanations = [
        "wall by \"top\"",
        "from (4, 2)",
        "Pattern 7;",
        "top: fires",
        "exception 0: north is nothing; must be walkable",
    ];
    for text in explanations {
        assert!(window.shows(text), "{text}");
    }

    window.click_cell(4, 1);
    window.click("Start a rule for this");
    let new_rule = window.rule("new rule");
    assert_eq!(new_rule.mask, Rule::ALL_BITS);
    assert_eq!(new_rule.matches, 7);
    assert_eq!(window.project().rules.lists[1].rules[4].name, "new rule", "it goes before the rule that won");
}

#[test]
fn pointing_at_a_rule_lights_as_many_cells_as_it_counts() {
    let mut window = Window::with_example();
    window.click("Rules");
    window.hover(window.rect_of("Rule top left, outer").center());
    window.settle();
    let highlight = window.results().rule_highlight.as_ref().unwrap();
    let lit_cells: Vec<[i32; 2]> = highlight.grid.filled().map(|(cell, _)| cell.into()).collect();
    assert_eq!(lit_cells, [[1, 2], [14, 2], [12, 9], [1, 10], [1, 14]]);
    assert_eq!(window.workspace().rules.list, 1);
    assert_eq!(window.results().list.firing_counts[8], 5);
}

#[test]
fn a_click_on_a_gap_starts_a_rule_that_fills_it() {
    let mut window = Window::with_example();
    window.clicks(&["Rules", "Coverage"]);
    assert!(window.shows("1 of 256 have no rule"));

    window.click("Pattern 0: no rule");
    assert!(window.shows("Every neighbourhood has a rule"));
    assert_ne!(window.tile_name("wall", 28, 19), "");
}

#[test]
fn a_misspelt_slot_is_told_on_loading_and_stays_among_the_problems() {
    let mut window = Window::with_example();
    let classic = include_str!("../../../presets/rules/classic.json");
    window.write_file("r.json", classic.replacen("\"floor_v1\": 1", "\"flor_v1\": 1", 1));
    window.drop_file("r.json");
    assert!(window.shows("did you mean \"floor_v1\""));
    window.close_dialog();
    window.settle();
    let problems = &window.results().analysis.as_ref().unwrap().problems;
    assert!(problems.iter().any(|problem| problem.message.contains("there is no slot \"flor_v1\"")));
}
