//! Generating from an example, with the game's own things, and in floors.

use eframe::egui::Key;

use super::driver::Window;
use crate::dungeon::kinds;
use crate::editor::model::{Command, GeneratorAction, SelectionAction};
use crate::grid::{Cell, Rect, Size};
use crate::project::{Part, SpawnPlace};

fn select(window: &mut Window, area: Rect) {
    window.dispatch(SelectionAction::SetCells(Some(area.into())));
    window.settle();
}

fn give(window: &mut Window, command: Command) {
    window.dispatch(command);
    window.settle();
}

#[test]
fn more_like_this_adds_a_level_and_leaves_the_example_alone() {
    let mut window = Window::new();
    let first = window.project().clone();
    select(&mut window, Size::square(40).rect());
    window.click("More like this");
    assert_eq!(window.project().levels[0], first.levels[0]);
    assert_eq!(window.level().id, window.project().levels[1].id);
    assert_eq!(window.level().recipe.as_ref().unwrap().example.as_ref().unwrap().size, Size::square(40));
    window.click("Symmetry");
    assert_eq!(window.level().recipe.as_ref().unwrap().settings["symmetry"], 1);
    window.undo(2);
    assert_eq!(*window.project(), first);
}

#[test]
fn an_example_fills_a_selection() {
    let mut window = Window::new();
    let before = window.level().clone();
    give(&mut window, Command::UseAsExample);
    let area = Rect::at(Cell::new(10, 10), Size::square(30));
    select(&mut window, area);
    window.click("Regenerate selection");
    let changes: Vec<_> = before
        .size
        .rect()
        .cells()
        .filter(|&cell| before.ground().get(cell) != window.level().ground().get(cell))
        .collect();
    assert!(!changes.is_empty() && changes.iter().all(|&cell| area.contains(cell)));
    assert_eq!(window.level().recipe, before.recipe);
}

#[test]
fn a_spawn_table_is_set_up_in_the_window_and_outlasts_a_change_of_preset() {
    let mut window = Window::new();
    window.click("Your game's things");
    window.clicks(&["Add a spawn table", "Table 1 kind 1", "trap", "Table 1 place", "against a wall"]);
    window.type_into("Table 1 count from", "2");
    window.dispatch(GeneratorAction::UsePreset("bsp".into()));
    window.settle();
    let table = &window.level().recipe.as_ref().unwrap().content.spawns.as_ref().unwrap()[0];
    assert_eq!((table.place, &table.count), (SpawnPlace::AgainstWall, &(2..=2)));
    let traps =
        window.entities().iter().filter(|entity| window.project().kind_name(entity.kind) == "trap").count();
    assert_eq!(traps, 2 * window.level().plan.rooms.len());
    assert!(window.entities().iter().all(|entity| entity.kind != kinds::MONSTER));
}

#[test]
fn generate_in_an_ldtk_project_adds_a_level_of_its_own_terrains_and_kinds() {
    let mut window = Window::new();
    window.write_file("game.ldtk", include_str!("../../../tests/fixtures/foreign/game.ldtk"));
    window.open("game.ldtk");
    window.click("Close");
    let before = window.project().clone();
    window.click("Generate");
    assert_eq!(window.project().levels[0], before.levels[0]);
    assert_eq!(window.project().levels.len(), before.levels.len() + 1);
    assert_eq!(window.project().kinds.len(), before.kinds.len());
    assert_eq!(window.level().recipe.as_ref().unwrap().content.kind_of(Part::Start), Some("Hero"));
    assert!(window.level().plan.rooms.len() > 1);

    window.click("Generate");
    assert_eq!(window.project().levels.len(), before.levels.len() + 1);
}

#[test]
fn floors_are_added_as_one_undo_step_and_every_preset_has_seeds_to_browse() {
    let mut window = Window::new();
    let first = window.project().clone();
    window.dispatch(GeneratorAction::UsePreset("floors".into()));
    window.settle();
    assert_eq!(window.project().levels.len(), 3);
    window.undo(1);
    assert_eq!(*window.project(), first);

    window.control(Key::B);
    for preset in ["graph", "example", "floors", "lair", "platforms"] {
        window.dispatch(GeneratorAction::UsePreset(preset.into()));
        window.settle();
        let seeds = &window.results().seeds;
        assert_eq!(seeds.samples.len() as u64, seeds.tried, "{preset}");
        assert!(seeds.tried > 0 && seeds.samples.iter().all(|sample| sample.path_length > 0), "{preset}");
    }
}
