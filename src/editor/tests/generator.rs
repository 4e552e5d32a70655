//! Generating levels, and the tools that show what the generator made.

use std::cmp::Reverse;

use eframe::egui::{Key, PointerButton};
use egui_kittest::kittest::NodeT;

use super::driver::Window;
use crate::editor::model::Analysis;
use crate::formats::native;
use crate::generate::generate;
use crate::grid::Rect;
use crate::rules::TerrainCode;

fn analysis(window: &Window) -> &Analysis {
    window.results().analysis.as_ref().unwrap()
}

fn problem_kinds(window: &Window) -> Vec<&str> {
    analysis(window).problems.iter().map(|problem| problem.kind).collect()
}

/// Selects the first generated room by clicking in it.
fn select_first_room(window: &mut Window) -> Rect {
    let room = window.level().plan.rooms[0];
    window.press(Key::R);
    window.click_cell(room.centre().x, room.centre().y);
    assert_eq!(window.workspace().selection.cells, Some(room.into()));
    room
}

fn ground_in(window: &Window, area: Rect) -> Vec<TerrainCode> {
    let ground = window.level().ground();
    area.cells().map(|cell| ground.get(cell)).collect()
}

#[test]
fn generating_follows_the_seed_and_the_sliders_and_is_one_undo_step() {
    let mut window = Window::new();
    let first = window.project().clone();
    window.type_into("Seed", "42");
    window.type_into("Rooms", "3");
    let recipe = window.workspace().generator.recipe.clone();
    assert_eq!(recipe.seed, 42);
    assert_eq!(recipe.settings["rooms"], 3);
    let catalogue = native::default_preset().unwrap().catalogue().unwrap();
    assert_eq!(window.level().ground(), generate(&recipe, &catalogue).unwrap().terrain);

    let with_typed_recipe = window.project().clone();
    window.click("Generate");
    assert_ne!(window.level().recipe.as_ref().unwrap().seed, 42);

    window.undo(1);
    assert_eq!(*window.project(), with_typed_recipe);
    assert_eq!(window.workspace().generator.recipe, recipe);
    window.undo(2);
    assert_eq!(*window.project(), first);
}

#[test]
fn a_slider_regenerates_live_as_one_undo_step_and_a_refusal_names_the_setting() {
    let mut window = Window::new();
    let first = window.project().clone();
    let slider = window.rect_of("Rooms slider");
    let from = slider.lerp_inside([0.2, 0.5]);
    let to = slider.lerp_inside([0.45, 0.5]);
    window.hover(from);
    window.button_down(from, PointerButton::Primary);
    window.hover(to);
    window.settle();
    assert!(window.level().plan.rooms.len() > 20, "the button is still down");

    window.button_up(to, PointerButton::Primary);
    window.settle();
    window.undo(1);
    assert_eq!(*window.project(), first);

    window.click("More settings");
    window.widget("Width").scroll_to_me();
    window.run_frames(30);
    window.type_into("Width", "8");
    assert!(window.shows("`width` must be at least"));
    assert_eq!(*window.project(), first);
}

#[test]
fn a_long_run_can_be_cancelled() {
    let mut window = Window::new();
    let mut huge = window.workspace().generator.recipe.clone();
    huge.settings.insert("rooms".into(), 20_000);
    window.set_recipe(huge);
    window.widget("Generate").click();
    window.run_frames(2);
    assert!(window.is_generating());

    window.press(Key::Escape);
    assert!(!window.is_modified());
    assert_eq!(Some(&window.workspace().generator.recipe), window.level().recipe.as_ref());
}

#[test]
fn a_pinned_room_stays_and_a_selection_is_made_anew() {
    let mut window = Window::new();
    let room = select_first_room(&mut window);
    let room_ground = ground_in(&window, room);
    window.click("Pin");
    window.type_into("Seed", "77");
    assert_eq!(ground_in(&window, room), room_ground);
    assert!(problem_kinds(&window).is_empty());

    let old_ground = window.level().ground();
    window.stroke(&[[4, 4], [34, 34]]);
    window.click("Regenerate selection");
    let changes = window.level().ground().changes(&old_ground);
    let selection = window.workspace().selection.cells.as_ref().unwrap().bounds;
    assert!(!changes.is_empty());
    assert!(changes.iter().all(|&change| change.intersection(selection) == change));
    assert!(problem_kinds(&window).is_empty());
}

#[test]
fn stranded_hand_work_is_listed_gone_to_and_cleared_with_a_click() {
    let mut window = Window::new();
    window.click("treasure");
    window.click_cell(1, 1);
    assert_eq!(problem_kinds(&window), ["entity-in-wall"]);

    window.click("Problem: the treasure is in a wall");
    assert!(window.cell(1, 1).distance(window.rect_of("Map").center()) < 2.0);

    window.click("Clear it away");
    assert!(problem_kinds(&window).is_empty());
    assert!(window.shows("The exit is"));
}

/// The names of the pictures in the Seeds window, in the order shown.
fn seed_names(window: &Window) -> Vec<String> {
    let names = window.widgets().filter_map(|widget| widget.accesskit_node().label());
    names.filter(|name| name.contains(" rooms, path ")).collect()
}

fn path_length_in(seed_name: &str) -> usize {
    let (_, from_length) = seed_name.split_once("path ").unwrap();
    let (length, _) = from_length.split_once(',').unwrap();
    length.parse().unwrap()
}

#[test]
fn the_seed_browser_sorts_filters_and_takes_a_seed() {
    let mut window = Window::new();
    window.clicks(&["Browse seeds", "Sort by", "path length"]);
    window.wait_until(|window| window.shows("More seeds"));
    let all = seed_names(&window);
    assert_eq!(all.len(), 120);
    assert!(all.is_sorted_by_key(|name| Reverse(path_length_in(name))));

    let median_length = path_length_in(&all[60]);
    window.type_into("Most path length", &median_length.to_string());
    let short = seed_names(&window);
    assert!(short.len() < 100);
    assert_eq!(path_length_in(&short[0]), median_length);

    window.click(&short[0]);
    assert_eq!(analysis(&window).path.as_ref().unwrap().len() - 1, median_length);
}

#[test]
fn the_stepper_goes_through_the_stages_and_overlays_follow_the_keys() {
    let mut window = Window::new();
    window.click("Step through stages");
    for stage in ["Scatter", "Separate", "Main rooms", "Triangulation", "Tree and loops", "Hallways"] {
        assert!(window.shows(&format!("of 6: {stage}")), "{stage}");
        window.click("Next stage");
    }
    assert!(!window.shows("of 6"));

    window.clicks(&["Preset", "caves"]);
    assert_eq!(window.project().rules.name, "cave");

    window.clicks(&["Preset", "keys", "Zones and their keys", "Critical path", "Room graph"]);
    let analysis = analysis(&window);
    let locks: String = analysis.keys.iter().map(|key| key.lock.as_str()).collect();
    assert_eq!(locks, "abc");
    assert_eq!(analysis.tints[0].grid.filled().map(|(_, zone)| zone).max(), Some(3));
}

#[test]
fn a_new_level_is_not_generated_as_a_copy_of_another() {
    let mut window = Window::new();
    let first_ground = window.level().ground();
    window.clicks(&["Level", "Add level"]);
    window.control(Key::G);
    let second_ground = window.level().ground();
    assert!(second_ground.filled().next().is_some());
    assert_ne!(second_ground, first_ground);
}
