//! Selecting several layers and working across them, merging layers, and the layers' keys.

use eframe::egui::{Event, Key, Modifiers, PointerButton};

use super::driver::Window;
use crate::editor::model::{Command, LayerCommand};
use crate::grid::{Cell, PixelOffset};
use crate::project::{LevelEdit, Style};

const MAP: &str = "layers.tmx";
const CONTROL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
const TEXT: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" width="4" height="2" tilewidth="16" tileheight="16" infinite="0" nextlayerid="7" nextobjectid="3">
 <tileset firstgid="1" name="sheet" tilewidth="16" tileheight="16" tilecount="8" columns="4">
  <image source="sheet.png" width="64" height="32"/>
 </tileset>
 <layer id="1" name="a" width="4" height="2">
  <data encoding="csv">
1,2,0,0,
0,0,0,0
</data>
 </layer>
 <layer id="2" name="b" width="4" height="2">
  <data encoding="csv">
0,3,4,0,
0,0,0,0
</data>
 </layer>
 <layer id="3" name="c" width="4" height="2">
  <data encoding="csv">
5,0,0,0,
0,0,0,0
</data>
 </layer>
 <layer id="4" name="d" width="4" height="2">
  <data encoding="csv">
0,0,0,0,
0,0,0,0
</data>
 </layer>
 <objectgroup id="5" name="low">
  <object id="1" name="lever" x="48" y="0" width="16" height="16">
   <properties>
    <property name="opens" type="object" value="2"/>
   </properties>
  </object>
 </objectgroup>
 <objectgroup id="6" name="high" offsetx="4" offsety="0">
  <object id="2" name="gate" x="0" y="0" width="16" height="16"/>
 </objectgroup>
</map>
"#;

fn window() -> Window {
    let mut window = Window::with_case("plain.tmx");
    window.write_file(MAP, TEXT);
    window.open(MAP);
    window
}

fn click_with(window: &mut Window, modifiers: Modifiers, layer: &str) {
    window.widget(&format!("Layer {layer}")).click_modifiers(modifiers);
    window.settle();
}

fn select(window: &mut Window, layers: &[&str]) {
    window.click(&format!("Layer {}", layers[0]));
    for layer in &layers[1..] {
        click_with(window, Modifiers::COMMAND, layer);
    }
}

fn selected(window: &Window) -> Vec<&str> {
    window.workspace().layers.all(window.level()).iter().map(|layer| layer.name.as_str()).collect()
}

/// The layers from the bottom to the top, with a dot for each group that a layer is in.
fn order(window: &Window) -> String {
    let level = window.level();
    let word = |layer| format!("{}{}", ".".repeat(level.lineage(layer).count() - 1), layer.name);
    level.layers.iter().map(word).collect::<Vec<_>>().join(" ")
}

/// Saves the map, and returns the tiles of each layer as the file has them.
fn saved_tiles(window: &mut Window) -> Vec<String> {
    window.control(Key::S);
    window.take_toasts();
    let text = window.read_text(MAP);
    let layers = text.split("<data encoding=\"csv\">\n").skip(1);
    layers.map(|rest| rest.split("\n<").next().unwrap().replace(',', "").replace('\n', " ")).collect()
}

#[test]
fn layers_are_selected_with_ctrl_shift_and_the_page_keys() {
    let mut window = window();
    window.click("Layer a");
    click_with(&mut window, Modifiers::SHIFT, "c");
    assert_eq!(selected(&window), ["a", "b", "c"]);
    click_with(&mut window, Modifiers::COMMAND, "b");
    assert_eq!(selected(&window), ["a", "c"]);

    window.control(Key::PageUp);
    assert_eq!(selected(&window), ["d"]);
    for _ in 0..4 {
        window.control(Key::PageDown);
    }
    assert_eq!(selected(&window), ["a"]);
    assert!(!window.is_modified());
}

#[test]
fn a_selection_moves_the_tiles_and_entities_of_the_selected_layers_only() {
    let mut window = window();
    select(&mut window, &["high", "a", "b"]);
    window.click("Select");
    window.stroke(&[[0, 0], [1, 0]]);
    window.stroke(&[[1, 0], [2, 1]]);
    assert_eq!(saved_tiles(&mut window), ["0000 0120", "0040 0030", "5000 0000", "0000 0000"]);
    assert!(window.read_text(MAP).contains(r#"<object id="2" name="gate" x="16" y="16""#));

    window.undo(1);
    window.control(Key::S);
    assert_eq!(window.read_text(MAP), TEXT);
}

#[test]
fn dragging_a_selection_with_alt_leaves_the_original() {
    let mut window = window();
    select(&mut window, &["high", "a", "b"]);
    window.click("Select");
    window.stroke(&[[0, 0], [1, 0]]);
    let (from, to) = (window.cell(1, 0), window.cell(1, 1));
    window.hover(from);
    window.queue(Event::PointerButton {
        pos: from,
        button: PointerButton::Primary,
        pressed: true,
        modifiers: Modifiers::ALT,
    });
    window.hover(to);
    window.button_up(to, PointerButton::Primary);
    assert_eq!(saved_tiles(&mut window)[..2], ["1200 1200", "0340 0300"]);
    assert_eq!(window.level().layer_named("high").unwrap().entities().iter().count(), 2);
}

#[test]
fn a_copy_is_pasted_on_its_own_layers_or_on_as_many_selected_ones() {
    let mut window = window();
    select(&mut window, &["a", "b"]);
    window.click("Select");
    window.stroke(&[[0, 0], [1, 0]]);
    window.send(Event::Copy);
    window.click("Layer d");
    window.send(Event::Paste("anything".into()));
    window.click_cell(0, 1);
    select(&mut window, &["c", "d"]);
    window.send(Event::Paste("anything".into()));
    window.click_cell(2, 1);
    assert_eq!(saved_tiles(&mut window), ["1200 1200", "0340 0300", "5000 0012", "0000 0003"]);
}

#[test]
fn the_picker_and_the_eraser_reach_all_selected_layers_but_no_locked_one() {
    let mut window = window();
    select(&mut window, &["a", "b", "c"]);
    window.click("Picker");
    window.stroke(&[[0, 0], [1, 0]]);
    window.click_cell(2, 1);
    window.apply_to_level(LevelEdit::LockLayer { id: window.level().layers[0].id, locked: true });
    window.click("Eraser");
    window.stroke(&[[0, 0], [1, 0]]);
    assert_eq!(saved_tiles(&mut window), ["1200 0012", "0040 0003", "0000 0050", "0000 0000"]);
}

#[test]
fn several_layers_are_grouped_raised_lowered_and_removed_together() {
    let mut window = window();
    select(&mut window, &["b", "c"]);
    window.click("Put in a new group");
    assert_eq!(order(&window), "a .b .c group d low high");

    select(&mut window, &["d", "low"]);
    let mut orders = Vec::new();
    for key in [Key::ArrowDown, Key::ArrowDown, Key::ArrowUp, Key::ArrowUp, Key::ArrowUp, Key::ArrowUp] {
        window.shortcut(CONTROL_SHIFT, key);
        orders.push(order(&window));
    }
    let expected = [
        "a .b .c .d .low group high",
        "a .b .d .low .c group high",
        "a .b .c .d .low group high",
        "a .b .c group d low high",
        "a .b .c group high d low",
        "a .b .c group high d low",
    ];
    assert_eq!(orders, expected);

    window.drag_widget("Drag layer low", window.rect_of("Layer a").lerp_inside([0.5, 0.9]));
    window.click("Duplicate layer");
    assert_eq!(order(&window), "d d 2 low low 2 a .b .c group high");
    window.click("Remove layer");
    assert_eq!(order(&window), "d low a .b .c group high");
}

#[test]
fn keys_hide_and_lock_the_selected_layers_or_the_others() {
    let mut window = window();
    let flags = |window: &Window| -> Vec<_> {
        window.level().layers[..3].iter().map(|layer| (layer.style.visible, layer.locked)).collect()
    };
    select(&mut window, &["a", "b"]);
    window.control(Key::L);
    window.shortcut(CONTROL_SHIFT, Key::H);
    assert_eq!(flags(&window), [(true, true), (true, true), (false, false)]);
    window.shortcut(CONTROL_SHIFT, Key::H);
    window.control(Key::L);
    assert_eq!(flags(&window), [(true, false); 3]);
}

#[test]
fn merging_down_keeps_the_picture_and_the_references() {
    let mut window = window();
    window.clicks(&["Layer b", "Layer", "Merge down"]);
    assert_eq!(selected(&window), ["a"]);
    assert_eq!(saved_tiles(&mut window), ["1340 0000", "5000 0000", "0000 0000"]);

    select(&mut window, &["a", "c", "d"]);
    window.clicks(&["Layer", "Merge down", "Layer high", "Layer", "Merge down"]);
    assert_eq!(order(&window), "a low");
    assert_eq!(saved_tiles(&mut window), ["5340 0000"]);
    let text = window.read_text(MAP);
    assert!(text.contains(r#"<object id="2" name="gate" x="4" y="0""#), "{text}");
    assert!(text.contains(r#"name="opens" type="object" value="2""#), "{text}");

    window.undo(3);
    window.control(Key::S);
    assert_eq!(window.read_text(MAP), TEXT);
}

#[test]
fn a_merge_that_would_lose_something_is_refused() {
    let mut window = window();
    for (index, across) in [(1, 32), (2, 35)] {
        let style = Style { offset: PixelOffset::new(across, 0), ..Style::PLAIN };
        window.apply_to_level(LevelEdit::StyleLayer { id: window.level().layers[index].id, style });
    }
    window.click("Hide high");
    let before = window.project().clone();
    let refusals = [
        ("a", "no layer under"),
        ("b", "lies outside"),
        ("c", "part of a cell"),
        ("low", "both must"),
        ("high", "is hidden"),
    ];
    for (layer, reason) in refusals {
        select(&mut window, &[layer]);
        window.dispatch(Command::Layer(LayerCommand::MergeDown));
        assert!(window.has_toasted(reason), "{layer}");
    }
    assert_eq!(*window.project(), before);
}

#[test]
fn the_selection_goes_to_a_new_layer() {
    let mut window = window();
    window.clicks(&["Layer a", "Select"]);
    window.stroke(&[[1, 0], [2, 0]]);
    window.shortcut(CONTROL_SHIFT, Key::J);
    window.control(Key::J);
    assert_eq!(saved_tiles(&mut window)[..4], ["1000 0000", "0200 0000", "0200 0000", "0340 0000"]);
}

#[test]
fn dimming_darkens_the_layers_below_and_fades_those_above() {
    let mut window = Window::with_gpu(1.0);
    std::fs::copy(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/cases/sheet.png"),
        window.path("sheet.png"),
    )
    .unwrap();
    window.write_file(
        MAP,
        TEXT.replace("5,0,0,0,", "0,0,0,0,").replace(
            "0,0,0,0\n</data>\n </layer>\n <objectgroup",
            "0,0,6,0\n</data>\n </layer>\n <objectgroup",
        ),
    );
    window.open(MAP);
    window.click("Layer b");
    let colours = |window: &mut Window| {
        let screenshot = window.screenshot();
        [Cell::new(0, 0), Cell::new(2, 0), Cell::new(2, 1)].map(|cell| {
            let at = window.cell(cell.x, cell.y);
            screenshot[(at.x as u32 + 5, at.y as u32 + 5)]
        })
    };
    let [below, own, above] = colours(&mut window);
    window.shortcut(Modifiers::SHIFT, Key::D);
    let [dimmed_below, dimmed_own, dimmed_above] = colours(&mut window);
    assert_eq!(dimmed_own, own);
    assert!(dimmed_below != below && dimmed_above != above);
    assert!(!window.is_modified());
}
