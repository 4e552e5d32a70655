use super::*;
use crate::editor::tools::Tool;
use crate::project::{HALLWAY, kinds};

#[test]
fn walls_cliffs_and_shadows_follow_the_terrain_brush() {
    let mut window = Window::new();
    let first = window.document().names();
    window.click("Terrain hallway");
    window.stroke(&[[20, 17], [26, 17]]);
    assert!((20..=26).all(|x| window.document().level().ground().get(Cell::new(x, 17)) == HALLWAY));
    let name = |layer, x, y| window.document().name_at(layer, x, y);
    assert_eq!(
        [name("wall", 23, 18), name("cliff", 23, 19), name("shadow", 18, 16)],
        ["wall_center", "cliff_0", "shadow_right"]
    );
    window.control(Key::Z);
    assert_eq!(window.document().names(), first);
    window.control(Key::Y);
    window.press(Key::E);
    window.stroke(&[[20, 17], [26, 17]]);
    assert_eq!(window.document().names(), first);
}

#[test]
fn escape_abandons_a_stroke() {
    let mut window = Window::new();
    window.click("Terrain room");
    let (from, to) = (window.cell(20, 17), window.cell(24, 17));
    window.hover(from);
    window.button(from, PointerButton::Primary, true);
    window.hover(to);
    assert!(window.document().is_modified());
    window.press(Key::Escape);
    window.hover(from);
    window.button(from, PointerButton::Primary, false);
    assert!(!window.document().is_modified());
}

#[test]
fn single_tiles_are_painted_and_erased_on_the_chosen_layer() {
    let mut window = Window::new();
    window.click("Layer floor");
    window.click_tile(Cell::new(1, 5), 8);
    window.stroke(&[[4, 4]]);
    assert_eq!(window.document().name_at("floor", 4, 4), "skull");
    window.drag_with(PointerButton::Secondary, &[window.cell(5, 4)]);
    assert_eq!(window.document().name_at("floor", 5, 4), "");
    window.click("Layer object");
    window.stroke(&[[4, 4]]);
    assert_eq!(window.toasts(), ["Layer \"object\" holds entities; pick a tile layer"]);
}

#[test]
fn the_start_is_placed_moved_and_removed() {
    let mut window = Window::new();
    let cells = |window: &Window| -> Vec<Cell> {
        window.document().level().entities().map(crate::project::Entity::cell).collect::<Vec<_>>()
    };
    window.click(kinds::START);
    window.stroke(&[[4, 4]]);
    window.stroke(&[[6, 4], [7, 5]]);
    assert_eq!(cells(&window), [Cell::new(7, 5)]);
    window.drag_with(PointerButton::Secondary, &[window.cell(7, 5)]);
    assert_eq!(cells(&window), []);
}

#[test]
fn layers_are_reordered_hidden_and_faded() {
    let mut window = Window::new();
    let first = window.document().project().clone();
    let (from, to) =
        (window.node("Drag layer wall").rect().center(), window.node("Layer floor").rect().center_bottom());
    window.drag(&[from, from.lerp(to, 0.5), to - eframe::egui::vec2(0.0, 3.0)]);
    window.clicks(&["Hide shadow", "Layer cliff"]);
    let slider = window.node("Opacity slider").rect();
    window.drag(&[
        slider.right_center() - eframe::egui::vec2(4.0, 0.0),
        slider.lerp_inside([0.7, 0.5]),
        slider.center(),
    ]);
    let layers: Vec<_> = window
        .document()
        .level()
        .layers
        .iter()
        .map(|layer| (layer.name(), layer.visible, layer.spec.opacity))
        .collect();
    assert_eq!(
        layers,
        [
            ("cliff", true, 0.5),
            ("wall", true, 1.0),
            ("floor", true, 1.0),
            ("object", true, 1.0),
            ("shadow", false, 1.0)
        ]
    );
    (0..3).for_each(|_| window.control(Key::Z));
    assert_eq!(*window.document().project(), first);
}

#[test]
fn typing_in_a_field_changes_no_tool() {
    let mut window = Window::new();
    window.click("Layer name");
    window.press(Key::B);
    assert_eq!(window.editor().state.tool, Tool::Pan);
}

#[test]
fn the_view_pans_zooms_about_the_pointer_and_fits_again() {
    let mut window = Window::new();
    let (fitted, other) = (window.cell(5, 5), window.cell(15, 5));
    window.drag(&[fitted, fitted.lerp(other, 0.5), other]);
    assert!(window.cell(5, 5).distance(other) < 1.5);
    window.harness.event(Event::Zoom(2.0));
    window.settle();
    assert!(window.cell(5, 5).distance(other) < 2.5);
    assert!((window.cell(15, 5).distance(window.cell(5, 5)) / fitted.distance(other) - 2.0).abs() < 0.01);
    window.press(Key::Home);
    assert_eq!(window.cell(5, 5), fitted);
}
