use super::*;
use crate::project::Edit;
use crate::testing::{document, look};

#[test]
fn pointing_at_a_cell_says_who_won_and_what_failed_the_others() {
    let mut window = Window::new();
    window.press(Key::I);
    window.hover(window.cell(4, 1));
    for text in [
        "wall by \"top\"",
        "from (4, 2)",
        "Pattern 7;",
        "top: fires",
        "exception 0: north is nothing; must be walkable",
    ] {
        assert!(window.shows(text), "{text}");
    }
    window.stroke(&[[4, 1]]);
    window.click("Start a rule for this");
    assert_eq!((window.rule("new rule").mask, window.rule("new rule").matches), (511, 7));
    assert_eq!(
        window.document().project().rules.lists[1].rules[4].name,
        "new rule",
        "it goes before the rule that won"
    );
}

#[test]
fn pointing_at_a_rule_lights_as_many_cells_as_it_counts() {
    let mut window = Window::new();
    window.click("Rules");
    window.hover(window.node("Rule top left, outer").rect().center());
    let lit: Vec<[i32; 2]> = window
        .editor()
        .state
        .workbench
        .tints()
        .next()
        .unwrap()
        .grid
        .filled()
        .map(|(cell, _)| cell.into())
        .collect();
    assert_eq!(lit, [[1, 2], [14, 2], [12, 9], [1, 10], [1, 14]]);
    let editor = window.harness.state_mut();
    assert_eq!(editor.state.workbench.counts(&editor.document, 1)[8], 5);
}

#[test]
fn a_click_on_a_gap_starts_a_rule_that_fills_it() {
    let mut window = Window::new();
    window.clicks(&["Rules", "Coverage"]);
    assert!(window.shows("1 of 256 have no rule"));
    window.click("Pattern 0: no rule");
    assert!(window.shows("Every neighbourhood has a rule"));
    assert_ne!(window.document().name_at("wall", 28, 19), "");
}

#[test]
fn a_sheet_becomes_working_rules() {
    let mut window = Window::new();
    image::RgbaImage::from_pixel(96, 80, [9, 9, 200, 255].into()).save(window.path("edges.png")).unwrap();
    window.answer("edges.png");
    window.clicks(&["Rules", "From a sheet", "Choose PNG…"]);
    assert!(window.shows("takes 12×4 tiles"));
    window.clicks(&["Layout", "edge-4x4", "Draws", "hallway"]);
    window.click_tile(Cell::new(2, 1), 6);
    assert!(window.shows("Preview"));
    window.click("Add as a layer");
    assert_eq!(
        [window.document().name_at("ground", 11, 12), window.document().name_at("ground", 4, 4)],
        ["ground_68", ""]
    );
    assert_eq!(window.document().project().rules.slot_tile("ground_68").unwrap().at(), Cell::new(4, 4));
    assert_eq!(window.document().name_at("wall", 4, 2), "wall_center", "the other rules stay");
}

#[test]
fn a_painted_patch_teaches_rules_and_a_slip_is_shown() {
    let mut bare = look("classic");
    bare.rules.lists.clear();
    let mut patch = document(&"##......##\n#........#\n##########\n".repeat(6), &bare);
    let layer = patch.level().layer_named("floor").unwrap().id;
    for cell in
        patch.level().ground().filled().map(|(cell, _)| cell).filter(|cell| cell.y < 12).collect::<Vec<_>>()
    {
        let slot = if cell == Cell::new(4, 4) || cell.y % 3 == 0 { "rubble" } else { "floor" };
        patch.step(&Edit::PaintTiles {
            layer,
            cells: vec![cell],
            paint: bare.rules.slot_tile(slot).unwrap().into(),
        });
    }
    let mut window = Window::first().showing(patch);
    window.clicks(&["Rules", "Learn"]);
    assert!(window.shows("floor: 2 rule(s)") && window.shows("1 cell(s), red on the map"));
    assert_eq!(
        window.editor().state.workbench.tints().last().unwrap().grid.filled().next().unwrap().0,
        Cell::new(4, 4)
    );
    window.click("Use these rules");
    let name = |x, y| window.document().name_at("floor", x, y);
    assert_eq!([name(4, 15), name(4, 16), name(4, 17), name(4, 4)], ["rubble", "floor", "", "rubble"]);
}

#[test]
fn tiles_learned_from_one_room_stay_on_the_ground() {
    let mut bare = look("classic");
    bare.rules.lists.clear();
    let mut patch =
        document(&["############\n", &"#.....##...#\n".repeat(5), "############\n"].concat(), &bare);
    let layer = patch.level().layer_named("floor").unwrap().id;
    for cell in Rect::spanning(Cell::new(1, 1), Cell::new(5, 5)).cells() {
        let slot = if cell.y == 1 { "rubble" } else { "floor" };
        patch.step(&Edit::PaintTiles {
            layer,
            cells: vec![cell],
            paint: bare.rules.slot_tile(slot).unwrap().into(),
        });
    }
    let mut window = Window::first().showing(patch);
    window.clicks(&["Rules", "Learn"]);
    assert!(window.shows("Preview"));
    window.click("Use these rules");
    let name = |x, y| window.document().name_at("floor", x, y);
    assert_eq!([name(9, 1), name(9, 3), name(7, 3), name(0, 0)], ["rubble", "floor", "", ""]);
}
