use super::*;
use crate::rules::{BIOME_TERRAIN, Value};

fn with_rule_open(name: &str) -> Window {
    let mut window = Window::new();
    window.clicks(&["Rules", &format!("Rule {name}")]);
    window
}

fn order(window: &Window) -> Vec<&str> {
    window.document().project().rules.lists[1].rules.iter().map(|rule| rule.name.as_str()).collect()
}

#[test]
fn the_grid_and_the_numbers_are_one_pattern_and_the_map_follows_in_the_same_frame() {
    let mut window = with_rule_open("top");
    assert_eq!([window.node("Mask").value().unwrap(), window.node("Match").value().unwrap()], ["58", "2"]);
    assert_eq!(window.document().name_at("wall", 4, 2), "wall_center");
    let north = window.node("Cell (0, -1)").rect().center();
    window.hover(north);
    window.button(north, PointerButton::Primary, true);
    window.button(north, PointerButton::Primary, false);
    assert_eq!((window.rule("top").mask, window.rule("top").matches), (186, 130));
    assert_ne!(window.document().name_at("wall", 4, 2), "wall_center");
    window.click("Cell (0, -1)");
    assert_eq!((window.rule("top").mask, window.rule("top").matches), (186, 2));
    window.type_into("Mask", "58");
    window.type_into("Match", "3");
    assert!(window.shows("match bits outside its mask"));
    window.control(Key::Z);
    assert_eq!(window.document().name_at("wall", 4, 2), "wall_center");
}

#[test]
fn rules_are_added_disabled_dragged_and_removed_and_it_all_undoes() {
    let mut window = with_rule_open("exception 0");
    let first = window.document().project().clone();
    window.click("Add rule");
    assert_eq!(order(&window)[..3], ["exception 0", "new rule", "exception 1"]);
    assert_eq!(window.document().name_at("wall", 4, 4), "wall_center_center");
    window.click("Remove rule");
    window.click("Enable left");
    assert!(!window.rule("left").enabled);
    let (from, to) =
        (window.node("Drag rule top").rect().center(), window.node("Rule exception 0").rect().center_top());
    window.drag(&[from, from.lerp(to, 0.5), to + [0.0, 3.0].into()]);
    assert_eq!(order(&window)[..2], ["top", "exception 0"]);
    let last = window.document().project().clone();
    (0..4).for_each(|_| window.control(Key::Z));
    assert_eq!(*window.document().project(), first);
    (0..4).for_each(|_| window.click("Redo"));
    assert_eq!(*window.document().project(), last);
}

#[test]
fn a_slot_is_bound_from_its_rule_or_from_the_list_of_slots() {
    let mut window = with_rule_open("left");
    let bound = |window: &Window, slot| window.document().project().rules.slot_tile(slot).unwrap().at();
    window.click("Bind wall_left to a tile");
    window.click_tile(Cell::new(2, 4), 8);
    assert_eq!(bound(&window, "wall_left"), Cell::new(2, 4));
    window.clicks(&["Slots", "Slot cliff_0"]);
    window.click_tile(Cell::new(1, 1), 8);
    window.click_tile(Cell::new(3, 0), 8);
    assert_eq!([bound(&window, "cliff_0"), bound(&window, "cliff_1")], [Cell::new(1, 1), Cell::new(3, 0)]);
}

#[test]
fn a_large_pattern_tests_sets_of_terrains_and_gates_are_set() {
    let mut window = with_rule_open("top");
    window.clicks(&["Pattern size", "5×5", "Tested values", "walkable", "hallway"]);
    window.press(Key::Escape);
    window.clicks(&["Cell (0, 2)", "Chance, turns and more", "mirrored", "Noise gate", "Reserve its cells"]);
    window.type_into("Chance", "25");
    let rule = window.rule("top");
    assert_eq!(
        (rule.tests[0].at, &rule.tests[0].values[..]),
        (Cell::new(0, 2), &[Value::Named("hallway".into())][..])
    );
    assert!(
        rule.symmetry.mirror_x && rule.reserve && rule.gates.noise.is_some() && rule.gates.chance == 0.25
    );
}

#[test]
fn a_painted_biome_switches_a_group_off() {
    let mut window = with_rule_open("top");
    window.clicks(&[
        "Groups",
        "Add group",
        "Chance, turns and more",
        "Rule group",
        "group",
        "Paint",
        "Add biome",
    ]);
    window.stroke(&[[4, 2]]);
    assert_eq!(window.document().level().terrain(BIOME_TERRAIN).unwrap().cells().filled().count(), 1);
    window.clicks(&["Rules", "Biomes of group", "biome"]);
    assert_ne!(window.document().name_at("wall", 4, 2), "wall_center");
    assert_eq!(window.document().name_at("wall", 5, 2), "wall_center");
}

#[test]
fn a_cycle_is_refused_in_a_toast() {
    let mut window = Window::new();
    window.clicks(&["Rules", "List settings", "Reads", "tiles of shadow"]);
    assert_eq!(window.toasts(), ["Layers \"shadow\" and \"wall\" read each other in a cycle"]);
    assert!(!window.document().is_modified());
}

#[test]
fn removing_a_rule_while_typing_in_it_removes_only_that_rule() {
    let mut window = with_rule_open("exception 0");
    window.click("Mask");
    window.harness.event(Event::Text("7".into()));
    window.click("Remove rule");
    assert_eq!((order(&window).len(), order(&window)[0]), (15, "exception 1"));
}
