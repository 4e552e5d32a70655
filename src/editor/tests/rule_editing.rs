//! Changing rules, slots and groups in the Rules panel.

use eframe::egui::{Event, Key, PointerButton, vec2};

use super::driver::Window;
use crate::grid::Cell;
use crate::rules::{BIOME_TERRAIN, Value};

/// The worked example, with a rule of the wall list unfolded.
fn with_rule_open(name: &str) -> Window {
    let mut window = Window::with_example();
    window.clicks(&["Rules", &format!("Rule {name}")]);
    window
}

fn wall_rule_names(window: &Window) -> Vec<&str> {
    window.project().rules.lists[1].rules.iter().map(|rule| rule.name.as_str()).collect()
}

fn mask_and_match(window: &Window, rule: &str) -> [u16; 2] {
    let rule = window.rule(rule);
    [rule.mask, rule.matches]
}

fn tile_of_slot(window: &Window, slot: &str) -> Cell {
    window.project().rules.slot_tile(slot).unwrap().at()
}

#[test]
fn the_grid_and_the_numbers_are_one_pattern_and_the_map_follows_in_the_same_frame() {
    let mut window = with_rule_open("top");
    assert_eq!(window.widget("Mask").value().unwrap(), "58");
    assert_eq!(window.widget("Match").value().unwrap(), "2");
    assert_eq!(window.tile_name("wall", 4, 2), "wall_center");

    let north = window.rect_of("Cell (0, -1)").center();
    window.hover(north);
    window.button_down(north, PointerButton::Primary);
    window.button_up(north, PointerButton::Primary);
    assert_eq!(mask_and_match(&window, "top"), [186, 130]);
    assert_ne!(window.tile_name("wall", 4, 2), "wall_center");

    window.click("Cell (0, -1)");
    assert_eq!(mask_and_match(&window, "top"), [186, 2]);

    window.type_into("Mask", "58");
    window.type_into("Match", "3");
    assert!(window.shows("match bits outside its mask"));

    window.undo(1);
    assert_eq!(window.tile_name("wall", 4, 2), "wall_center");
}

#[test]
fn rules_are_added_disabled_dragged_and_removed_and_it_all_undoes() {
    let mut window = with_rule_open("exception 0");
    let first = window.project().clone();
    window.click("Add rule");
    assert_eq!(wall_rule_names(&window)[..3], ["exception 0", "new rule", "exception 1"]);
    assert_eq!(window.tile_name("wall", 4, 4), "wall_center_center");

    window.clicks(&["Remove rule", "Enable left"]);
    assert!(!window.rule("left").enabled);

    window.drag_widget("Drag rule top", window.rect_of("Rule exception 0").center_top() + vec2(0.0, 3.0));
    assert_eq!(wall_rule_names(&window)[..2], ["top", "exception 0"]);

    let last = window.project().clone();
    window.undo(4);
    assert_eq!(*window.project(), first);
    window.clicks(&["Redo"; 4]);
    assert_eq!(*window.project(), last);
}

#[test]
fn a_slot_is_bound_from_its_rule_or_from_the_list_of_slots() {
    let mut window = with_rule_open("left");
    window.click("Bind wall_left to a tile");
    window.click_tile(Cell::new(2, 4), 8);
    assert_eq!(tile_of_slot(&window, "wall_left"), Cell::new(2, 4));

    window.clicks(&["Slots", "Slot cliff_0"]);
    window.click_tile(Cell::new(1, 1), 8);
    window.click_tile(Cell::new(3, 0), 8);
    assert_eq!(tile_of_slot(&window, "cliff_0"), Cell::new(1, 1));
    assert_eq!(tile_of_slot(&window, "cliff_1"), Cell::new(3, 0));
}

#[test]
fn a_large_pattern_tests_sets_of_terrains_and_gates_are_set() {
    let mut window = with_rule_open("top");
    window.clicks(&["Pattern size", "5×5", "Tested values", "walkable", "hallway"]);
    window.press(Key::Escape);
    window.clicks(&["Cell (0, 2)", "Chance, turns and more", "mirrored", "Noise gate", "Reserve its cells"]);
    window.type_into("Chance", "25");

    let hallway = window.project().rules.terrain_named("hallway").unwrap().id;
    let rule = window.rule("top");
    assert_eq!(rule.tests[0].at, Cell::new(0, 2));
    assert_eq!(rule.tests[0].values, [Value::Terrain(hallway)]);
    assert!(rule.symmetry.mirror_x);
    assert!(rule.reserve);
    assert!(rule.gates.noise.is_some());
    assert_eq!(rule.gates.chance, 0.25);
}

#[test]
fn a_painted_biome_switches_a_group_off() {
    let mut window = with_rule_open("top");
    window.clicks(&["Groups", "Add group", "Chance, turns and more", "Rule group", "group"]);
    window.clicks(&["Paint", "Add biome"]);
    window.click_cell(4, 2);
    assert_eq!(window.level().terrain(BIOME_TERRAIN).unwrap().cells().filled().count(), 1);

    window.clicks(&["Rules", "Biomes of group", "biome"]);
    assert_ne!(window.tile_name("wall", 4, 2), "wall_center");
    assert_eq!(window.tile_name("wall", 5, 2), "wall_center");
}

#[test]
fn a_cycle_is_refused_in_a_toast() {
    let mut window = Window::with_example();
    window.clicks(&["Rules", "List settings", "Reads", "tiles of shadow"]);
    assert_eq!(window.take_toasts(), ["Layers \"shadow\" and \"wall\" read each other in a cycle"]);
    assert!(!window.is_modified());
}

#[test]
fn removing_a_rule_while_typing_in_it_removes_only_that_rule() {
    let mut window = with_rule_open("exception 0");
    window.click("Mask");
    window.queue(Event::Text("7".into()));
    window.click("Remove rule");
    let names = wall_rule_names(&window);
    assert_eq!(names.len(), 15);
    assert_eq!(names[0], "exception 1");
}
