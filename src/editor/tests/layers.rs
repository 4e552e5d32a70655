//! Ordering, grouping, locking and styling layers.

use eframe::egui::{Pos2, vec2};

use super::driver::Window;
use crate::grid::{Cell, Rect};

/// The layers from top to bottom, with a dot for each group that a layer is in.
fn layer_tree(window: &Window) -> String {
    let level = window.level();
    let mut words = Vec::new();
    for layer in level.layers.iter().rev() {
        let depth = level.lineage(layer).count() - 1;
        words.push(format!("{}{}", ".".repeat(depth), layer.name));
    }
    words.join(" ")
}

/// Where to drop a layer so that it lands below this row.
fn below_row(window: &Window, row: &str) -> Pos2 {
    window.rect_of(row).center_bottom() - vec2(0.0, 3.0)
}

#[test]
fn layers_are_reordered_hidden_and_faded() {
    let mut window = Window::with_example();
    let first = window.project().clone();
    window.drag_widget("Drag layer wall", below_row(&window, "Layer floor"));
    window.clicks(&["Hide shadow", "Layer cliff"]);
    let slider = window.rect_of("Opacity slider");
    window.drag(&[slider.right_center() - vec2(4.0, 0.0), slider.lerp_inside([0.7, 0.5]), slider.center()]);

    let layers = window.level().layers.iter();
    let styles: Vec<_> =
        layers.map(|layer| (layer.name.as_str(), layer.style.visible, layer.style.opacity)).collect();
    let expected = [
        ("cliff", true, 0.5),
        ("wall", true, 1.0),
        ("floor", true, 1.0),
        ("object", true, 1.0),
        ("shadow", false, 1.0),
    ];
    assert_eq!(styles, expected);

    window.undo(3);
    assert_eq!(*window.project(), first);
}

#[test]
fn layers_are_grouped_duplicated_and_dragged_in_and_out() {
    let mut window = Window::with_example();
    window.clicks(&["Layer shadow", "Put in a new group"]);
    window.drag_widget("Drag layer cliff", below_row(&window, "Layer group"));
    assert_eq!(layer_tree(&window), "wall group .cliff .shadow object floor");

    window.click("Duplicate layer");
    assert_eq!(layer_tree(&window), "wall group 2 .cliff 2 .shadow 2 group .cliff .shadow object floor");

    window.clicks(&["Remove layer", "Close group"]);
    assert!(!window.shows("Layer shadow"));

    window.drag_widget("Drag layer group", below_row(&window, "Layer floor"));
    window.clicks(&["Layer group", "Layer", "Ungroup"]);
    assert_eq!(layer_tree(&window), "wall object floor cliff shadow");
}

#[test]
fn a_locked_group_takes_no_paint_and_solo_changes_no_file() {
    let mut window = Window::with_example();
    window.clicks(&["Layer floor", "Solo floor"]);
    let level = window.level();
    let shown_layers = level.layers.iter().filter(|layer| window.workspace().layers.shows(level, layer));
    assert_eq!(shown_layers.count(), 1);
    assert!(!window.is_modified());

    window.clicks(&["Put in a new group", "Lock group", "Layer floor", "Brush"]);
    window.click_cell(4, 4);
    assert_eq!(window.take_toasts(), ["Layer \"floor\" is locked"]);
}

#[test]
fn offset_and_parallax_move_a_layer_and_the_brush_follows_it() {
    let mut window = Window::with_example();
    window.click("Layer floor");
    window.type_into("Layer offset x", "32");
    window.type_into("Parallax y", "0.5");
    window.click("Brush");
    let level = window.level();
    let lens = window.lens();
    let one_cell = Rect::of(Cell::new(4, 4));
    let on_screen = lens.onto(level, level.layer_named("floor")).rect(one_cell).center();
    let parallax_shift = vec2(0.0, level.pixels().height() as f32 / 4.0 * lens.zoom);
    assert!(on_screen.distance(window.cell(6, 4) + parallax_shift) < 1.5);

    window.click_at(on_screen);
    assert_eq!(window.level().hand_work(), Some(one_cell));

    window.clicks(&["Show painted tiles", "Clear painted tiles"]);
    assert_eq!(window.level().hand_work(), None);
}
