use super::*;
use crate::editor::insight::Findings;
use crate::project::{Edit, Entity, ROOM, kinds};

fn findings(window: &Window) -> &Findings {
    window.editor().state.insight.findings.as_ref().unwrap()
}

fn problems(window: &Window) -> Vec<&str> {
    findings(window).problems.iter().map(|problem| problem.kind).collect()
}

/// Selects one of the generated rooms by clicking in it.
fn select_room(window: &mut Window, index: usize) -> Rect {
    let room = window.document().level().plan.rooms[index];
    window.press(Key::R);
    window.stroke(&[room.centre().into()]);
    assert_eq!(window.editor().state.selection, Some(room.into()));
    room
}

#[test]
fn a_slider_regenerates_live_as_one_undo_step_and_a_refusal_names_the_setting() {
    let mut window = Window::first();
    let first = window.document().project().clone();
    let slider = window.node("Rooms slider").rect();
    let [from, to] = [0.2, 0.45].map(|along| slider.lerp_inside([along, 0.5]));
    window.hover(from);
    window.button(from, PointerButton::Primary, true);
    window.hover(to);
    window.settle();
    assert!(window.document().level().plan.rooms.len() > 20, "the button is still down");
    window.button(to, PointerButton::Primary, false);
    window.settle();
    window.control(Key::Z);
    assert_eq!(*window.document().project(), first);
    window.click("More settings");
    window.type_into("Width", "8");
    assert!(window.shows("`width` must be at least"));
    assert_eq!(*window.document().project(), first);
}

#[test]
fn a_long_run_can_be_cancelled() {
    let mut window = Window::first();
    window.harness.state_mut().state.recipe.settings.insert("rooms".into(), 20_000);
    window.node("Generate").click();
    window.harness.run_steps(2);
    assert!(window.editor().tasks.is_generating());
    window.press(Key::Escape);
    assert!(!window.document().is_modified());
    assert_eq!(Some(&window.editor().state.recipe), window.document().level().recipe.as_ref());
}

#[test]
fn a_pinned_room_stays_and_a_selection_is_made_anew() {
    let mut window = Window::first();
    let room = select_room(&mut window, 0);
    let cells = |window: &Window, area: Rect| {
        area.cells().map(|cell| window.document().level().ground().get(cell)).collect::<Vec<_>>()
    };
    let before = cells(&window, room);
    window.click("Pin");
    window.type_into("Seed", "77");
    assert_eq!((cells(&window, room), problems(&window)), (before, vec![]));

    let ground = window.document().level().ground();
    window.stroke(&[[4, 4], [34, 34]]);
    window.click("Regenerate selection");
    let changes = window.document().level().ground().changes(&ground);
    let selection = window.editor().state.selection.as_ref().unwrap().bounds;
    assert!(!changes.is_empty() && changes.iter().all(|&change| change.intersection(selection) == change));
    assert!(problems(&window).is_empty());
}

#[test]
fn stranded_hand_work_is_listed_gone_to_and_cleared_with_a_click() {
    let mut window = Window::first();
    window.click(kinds::TREASURE);
    window.stroke(&[[1, 1]]);
    assert_eq!(problems(&window), ["entity-in-wall"]);
    window.click("Problem: the treasure is in a wall");
    assert!(window.cell(1, 1).distance(window.node("Map").rect().center()) < 2.0);
    window.click("Clear it away");
    assert!(problems(&window).is_empty() && window.shows("The exit is"));
}

#[test]
fn a_template_is_cut_tagged_placed_and_saved_in_a_preset() {
    let mut window = Window::new();
    let (layer, skull) =
        (window.editor().state.layer.unwrap(), window.document().project().rules.slot_tile("skull").unwrap());
    window.harness.state_mut().document.step(&Edit::PaintTiles {
        layer,
        cells: vec![Cell::new(3, 4)],
        paint: skull.into(),
    });
    window
        .harness
        .state_mut()
        .document
        .step(&Edit::put_entity(Entity::new(crate::id::Id(1), kinds::KEY, Cell::new(5, 5)).with_lock('h')));
    window.press(Key::R);
    window.stroke(&[[1, 2], [8, 7]]);
    window.clicks(&["Make template…", "Door at (0, 2)", "Tag", "treasure", "Keep template"]);
    let template = &window.document().project().templates[0];
    assert_eq!(
        (template.doors.len(), template.tag.as_str(), template.terrain_at(Cell::ZERO)),
        (5, "treasure", ROOM)
    );
    window.type_into("Seed", "5");
    let level = window.document().level();
    assert_eq!(
        level
            .layer(layer)
            .unwrap()
            .tiles
            .generated()
            .filled()
            .map(|tile| tile.1.tile().unwrap().unflipped())
            .collect::<Vec<_>>(),
        [skull]
    );
    assert_eq!(level.entities().filter(|entity| entity.lock() == "h" && !entity.by_hand).count(), 1);

    window.answer("mine.json");
    window.click("Save preset…");
    let mut other = Window::first();
    other.desk.lock().unwrap().answers.push_back(window.path("mine.json"));
    other.click("Load preset…");
    assert_eq!(other.document().project().templates, window.document().project().templates);
    assert!(other.editor().art.sheets.locate(skull).is_some());
}

#[test]
fn the_seed_browser_sorts_filters_and_takes_a_seed() {
    let mut window = Window::first();
    window.clicks(&["Browse seeds", "Sort by", "path length"]);
    while !window.shows("More seeds") {
        window.settle();
    }
    let labels = |window: &Window| -> Vec<String> {
        window
            .harness
            .get_all_by_label_contains(" rooms, path ")
            .filter_map(|node| egui_kittest::kittest::NodeT::accesskit_node(&node).label())
            .collect()
    };
    let path = |label: &String| {
        label.split("path ").nth(1).unwrap().split(',').next().unwrap().parse::<usize>().unwrap()
    };
    let all = labels(&window);
    assert!(all.len() == 120 && all.is_sorted_by_key(|label| usize::MAX - path(label)));
    window.type_into("Most path length", &path(&all[60]).to_string());
    let short = labels(&window);
    assert!(short.len() < 100 && path(&short[0]) == path(&all[60]));
    window.click(&short[0]);
    assert_eq!(findings(&window).path.as_ref().unwrap().len() - 1, path(&short[0]));
}

#[test]
fn the_stepper_goes_through_the_stages_and_overlays_follow_the_keys() {
    let mut window = Window::first();
    window.click("Step through stages");
    for stage in ["Scatter", "Separate", "Main rooms", "Triangulation", "Tree and loops", "Hallways"] {
        assert!(window.shows(&format!("of 6: {stage}")), "{stage}");
        window.click("Next stage");
    }
    assert!(!window.shows("of 6"));
    window.clicks(&["Preset", "caves"]);
    assert_eq!(window.document().project().rules.name, "cave");
    window.clicks(&["Preset", "keys", "Zones and their keys", "Critical path", "Room graph"]);
    assert_eq!(findings(&window).keys.iter().map(|key| key.0.as_str()).collect::<String>(), "abc");
    assert_eq!(findings(&window).tints[0].grid.filled().map(|(_, zone)| zone).max(), Some(3));
}

#[test]
fn a_new_level_is_not_generated_as_a_copy_of_another() {
    let mut window = Window::first();
    let first = window.document().level().ground();
    window.clicks(&["Level", "Add level"]);
    window.control(Key::G);
    let second = window.document().level().ground();
    assert!(second.filled().next().is_some() && second != first);
}
