//! Painting with the Wang sets of a Tiled map.

use eframe::egui::{Key, Pos2, vec2};

use super::driver::Window;
use crate::editor::model::Ink;
use crate::grid::Cell;

/// A case whose sheet has a tile of sand, then one of water.
fn with_old_wang_set() -> Window {
    Window::with_case("old-wang.tmx")
}

fn column_at(window: &Window, layer: &str, cell: Cell) -> Option<u16> {
    let tile = window.tiles().tiler().layer(layer)?.mark_at(cell).tile(&window.project().rules)?;
    Some(tile.column)
}

#[test]
fn a_wang_set_paints_on_the_selected_layer_and_adds_none() {
    let mut window = with_old_wang_set();
    assert_eq!(column_at(&window, "ground", Cell::new(3, 1)), Some(2));
    window.click("Terrain water");
    window.click_cell(3, 1);
    assert_eq!(column_at(&window, "ground", Cell::new(3, 1)), Some(1));
    assert_eq!(window.level().layers.len(), 1);
}

#[test]
fn a_tiled_layer_takes_on_the_rules_of_its_wang_set_and_looks_the_same() {
    let mut window = with_old_wang_set();
    window.click("Terrain water");
    window.press(Key::B);
    window.stroke(&[[0, 0], [3, 0], [3, 2], [0, 2], [0, 1], [3, 1]]);
    let before = window.picture();
    window.click("Make rules from this Wang set, and read the selected layer's terrain back");
    assert!(window.shows("The rules take over 12 painted tile(s)."));
    window.click("Take on the rules");
    assert_eq!(window.picture(), before);
    assert_eq!(window.level().layers.len(), 1);
    assert_eq!(window.level().terrain("ground").unwrap().cells().filled().count(), 12);

    window.control(Key::S);
    window.open("old-wang.tmx");
    assert_eq!(window.picture(), before);
    assert_eq!(window.level().tile_layers().flat_map(|layer| layer.strata.painted().filled()).count(), 0);
}

#[test]
fn the_picker_takes_a_terrain_while_a_wang_set_is_on_the_brush() {
    let mut window = with_old_wang_set();
    window.click("Terrain water");
    window.press(Key::K);
    window.click_cell(0, 0);
    assert!(matches!(window.workspace().brush.ink, Ink::Wang(ink) if ink.colour == 1));
}

/// A point of the sheet that is being marked, in tiles. The sheet has four columns.
fn on_sheet(window: &Window, x: f32, y: f32) -> Pos2 {
    let sheet = window.rect_of("Marked sheet");
    sheet.min + vec2(x, y) * sheet.width() / 4.0
}

#[test]
fn a_set_is_marked_on_the_sheet_and_saved_with_the_tileset() {
    let mut window = Window::with_case("plain.tmx");
    window.clicks(&["Mark Wang sets on the sheet", "Add Wang set"]);
    window.type_into("Name of terrain", "grass");
    window.drag(&[on_sheet(&window, 0.2, 0.2), on_sheet(&window, 1.2, 0.2)]);
    window.click("Add Wang terrain");
    window.click_at(on_sheet(&window, 0.2, 0.8));
    window.drag(&[on_sheet(&window, 2.2, 0.2), on_sheet(&window, 2.8, 0.2), on_sheet(&window, 3.8, 0.2)]);
    window.undo(1);
    window.click("Tile probability");
    window.click_at(on_sheet(&window, 1.5, 0.5));
    window.clicks(&["Allowed flips", "Turns", "Done"]);
    window.control(Key::S);

    let text = window.read_text("plain.tmx");
    for saved in [
        r#"<wangcolor name="grass""#,
        r#"<wangtile tileid="0" wangid="0,1,0,0,0,2,0,1"/>"#,
        r#"<wangtile tileid="1" wangid="0,0,0,0,0,0,0,1"/>"#,
        r#"<tile id="1" probability="0.1"/>"#,
        r#"rotate="1""#,
    ] {
        assert!(text.contains(saved), "{saved} in {text}");
    }
    assert_eq!(text.matches("<wangtile").count(), 2);
    assert!(window.shows("Terrain grass"));
}
