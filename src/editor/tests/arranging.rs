//! Layers, levels, the world view and the clipboard.

use eframe::egui::vec2;

use super::*;
use crate::grid::Size;

impl Window {
    /// Top to bottom, with a dot for each group that a layer is in.
    fn layer_tree(&self) -> String {
        let level = self.document().level();
        let line = |layer: &crate::project::Layer| {
            format!("{}{}", ".".repeat(level.lineage(layer).count() - 1), layer.name())
        };
        level.layers.iter().rev().map(line).collect::<Vec<_>>().join(" ")
    }

    fn drag_label(&mut self, label: &str, to: Pos2) {
        let from = self.node(label).rect().center();
        self.drag(&[from, from.lerp(to, 0.5), to]);
    }

    fn terrain(&self) -> String {
        crate::formats::text::write(self.document(), &mut Vec::new()).trim().replace('\n', " ")
    }

    pub(super) fn event(&mut self, event: Event) {
        self.harness.event(event);
        self.settle();
    }
}

#[test]
fn layers_are_grouped_duplicated_and_dragged_in_and_out() {
    let mut window = Window::new();
    window.clicks(&["Layer shadow", "Put in a new group"]);
    window.drag_label("Drag layer cliff", window.node("Layer group").rect().center_bottom() - vec2(0.0, 3.0));
    assert_eq!(window.layer_tree(), "wall group .cliff .shadow object floor");
    window.click("Duplicate layer");
    assert_eq!(window.layer_tree(), "wall group 2 .cliff 2 .shadow 2 group .cliff .shadow object floor");
    window.clicks(&["Remove layer", "Close group"]);
    assert!(!window.shows("Layer shadow"));
    window.drag_label("Drag layer group", window.node("Layer floor").rect().center_bottom() - vec2(0.0, 3.0));
    window.clicks(&["Layer group", "Layer", "Ungroup"]);
    assert_eq!(window.layer_tree(), "wall object floor cliff shadow");
}

#[test]
fn a_locked_group_takes_no_paint_and_solo_changes_no_file() {
    let mut window = Window::new();
    window.clicks(&["Layer floor", "Solo floor"]);
    let (level, state) = (window.document().level(), &window.editor().state);
    assert_eq!(level.layers.iter().filter(|layer| state.shows(level, layer)).count(), 1);
    assert!(!window.document().is_modified());
    window.clicks(&["Put in a new group", "Lock group", "Layer floor", "Brush"]);
    window.stroke(&[[4, 4]]);
    assert_eq!(window.toasts(), ["Layer \"floor\" is locked"]);
}

#[test]
fn offset_and_parallax_move_a_layer_and_the_brush_follows_it() {
    let mut window = Window::new();
    window.click("Layer floor");
    window.type_into("Layer offset x", "32");
    window.type_into("Parallax y", "0.5");
    window.click("Brush");
    let (level, lens) = (window.document().level(), window.lens());
    let shown = lens.onto(level, level.layer_named("floor")).rect(Rect::of(Cell::new(4, 4))).center();
    let expected = window.cell(6, 4) + vec2(0.0, level.pixels().size().height as f32 / 4.0 * lens.zoom);
    assert!(shown.distance(expected) < 1.5);
    window.drag(&[shown]);
    let painted = |window: &Window| window.document().level().hand_work();
    assert_eq!(painted(&window), Some(Rect::of(Cell::new(4, 4))));
    window.clicks(&["Show painted tiles", "Clear painted tiles"]);
    assert_eq!(painted(&window), None);
}

#[test]
fn a_selection_is_cut_and_pasted_into_another_level() {
    let mut window = Window::first().showing(classic(".m,#\n..##"));
    window.click("Select");
    window.stroke(&[[1, 0], [2, 1]]);
    window.event(Event::Cut);
    assert_eq!(window.terrain(), ".### .###");
    window.clicks(&["Levels", "Add level"]);
    window.event(Event::Paste("anything".into()));
    window.press(Key::X);
    window.stroke(&[[2, 0]]);
    assert_eq!(window.terrain(), "##,m ###.");
    (0..3).for_each(|_| window.control(Key::Z));
    assert_eq!(window.terrain(), ".m,# ..##");
}

#[test]
fn tiles_are_copied_to_another_layer_and_saved_as_a_stamp() {
    let mut window = Window::new();
    window.clicks(&["Layer wall", "Select"]);
    window.stroke(&[[1, 1], [2, 1]]);
    window.click("Save stamp");
    window.type_into("Stamp name", "corner");
    window.clicks(&["Terrain room", "Layer cliff", "Stamp corner"]);
    window.stroke(&[[20, 17]]);
    let name = |layer, x, y| window.document().name_at(layer, x, y);
    assert_eq!([name("cliff", 20, 17), name("cliff", 21, 17)], ["wall_top_left", name("wall", 2, 1)]);
    window.click("Remove stamp");
    assert!(window.document().project().stamps.is_empty());
}

#[test]
fn levels_are_renamed_duplicated_resized_and_removed() {
    let mut window = Window::first().showing(classic("@.\n.>"));
    window.clicks(&["Levels", "Duplicate level"]);
    window.type_into("Level name", "Crypt");
    window.click("Resize level…");
    window.type_into("Left", "2");
    window.type_into("Bottom", "-1");
    window.click("Resize");
    assert_eq!(window.terrain(), "##@.");
    window.drag_label("Drag level Crypt", window.node("Level Level 1").rect().center_top() + vec2(0.0, 3.0));
    assert_eq!(window.document().project().levels[0].name, "Crypt");
    window.clicks(&["Level Level 1", "Remove level"]);
    assert_eq!((window.document().project().levels.len(), window.terrain()), (1, "##@.".into()));
}

#[test]
fn the_world_view_moves_levels_and_resizes_them_by_an_edge() {
    let mut window = Window::first().showing(classic("@...\n....\n....\n...>"));
    window.clicks(&["Levels", "Add level", "World view"]);
    let first = window.node("World: Level 1").rect();
    let cell = first.width() / 4.0;
    window.drag_label("World: Level 1", first.center() + vec2(cell, 2.0 * cell));
    assert_eq!(
        (window.document().level().name.as_str(), window.document().level().position),
        ("Level 1", Cell::new(16, 32))
    );
    window.drag_label(
        "Drag the top edge",
        window.node("Drag the top edge").rect().center() - vec2(0.0, 2.0 * cell),
    );
    assert_eq!(
        (window.document().level().size, window.document().level().position),
        (Size::new(4, 6), Cell::new(16, 0))
    );
    assert_eq!(window.document().history().labels(), ["add level", "move level", "resize level"]);
}
