//! Painting with the Wang sets of a Tiled map.

use std::path::Path;

use super::driver::Window;
use crate::grid::Cell;

/// A case whose sheet has a tile of sand, then one of water.
fn with_old_wang_set() -> Window {
    let mut window = Window::new();
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/cases");
    for name in ["old-wang.tmx", "sheet.png"] {
        std::fs::copy(cases.join(name), window.path(name)).unwrap();
    }
    window.open("old-wang.tmx");
    window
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
fn a_wang_set_gets_rules_and_a_layer_when_asked() {
    let mut window = with_old_wang_set();
    window.click("Make rules from this Wang set, on a new layer");
    assert!(window.level().layer_named("shore (auto)").is_some());
    assert_eq!(window.project().rules.lists[0].rules.len(), 2);
}
