//! Painting, rules and generating on the grids that are not orthogonal.

use std::collections::BTreeSet;

use eframe::egui::{Event, Key, Modifiers, Pos2};
use egui_kittest::kittest::NodeT;

use super::driver::Window;
use crate::grid::{Cell, Lattice, PixelSize, StaggerAxis};
use crate::rules::{Look, MAIN_TERRAIN, Rule};
use crate::testing::{look, other_grids, project};

/// A level of solid rock.
fn level_on(window: Window, lattice: Lattice) -> Window {
    let rock = "############\n".repeat(12);
    let window = window.showing(project(&rock, &Look { lattice, ..look("classic") }).project());
    assert_eq!(window.level().lattice, lattice);
    window
}

fn ground(window: &Window) -> BTreeSet<Cell> {
    let terrain = window.level().terrain(MAIN_TERRAIN).unwrap();
    terrain.cells().filled().map(|(cell, _)| cell).collect()
}

/// The steps to each cell of the ground from the one that is drawn first.
fn shape_of_ground(window: &Window) -> BTreeSet<Cell> {
    let lattice = window.level().lattice;
    let cells = ground(window);
    let first = cells.iter().copied().min_by_key(|&cell| lattice.place_of(cell)).unwrap();
    cells.into_iter().map(|cell| lattice.steps_between(first, cell)).collect()
}

fn paint(window: &mut Window, cells: impl IntoIterator<Item = Cell>) {
    for cell in cells {
        window.click_cell(cell.x, cell.y);
    }
}

#[test]
fn a_click_just_inside_each_side_of_a_cell_paints_that_cell() {
    let mut window = Window::new();
    for lattice in other_grids() {
        window = level_on(window, lattice);
        window.click("Terrain room");
        let cell = Cell::new(5, 6);
        let corners = window.lens().onto(window.level(), None).corners(cell);
        let centre = window.cell(cell.x, cell.y);
        for (side, &corner) in corners.iter().enumerate() {
            let middle: Pos2 = corner.lerp(corners[(side + 1) % corners.len()], 0.5);
            window.click_at(centre.lerp(middle, 0.92));
            assert_eq!(ground(&window), [cell].into(), "{lattice:?}");
            window.undo(1);
        }
    }
}

#[test]
fn a_fill_stops_at_a_ring_of_neighbours_and_a_stroke_has_no_gap() {
    let mut window = Window::new();
    for lattice in other_grids() {
        window = level_on(window, lattice);
        window.clicks(&["Terrain room", "Brush"]);
        let centre = Cell::new(5, 5);
        paint(&mut window, lattice.neighbours(centre));
        window.click("Fill");
        window.click_cell(centre.x, centre.y);
        assert_eq!(ground(&window).len(), lattice.sides().len() + 1, "{lattice:?}");

        window = level_on(window, lattice);
        window.clicks(&["Terrain room", "Brush"]);
        window.stroke(&[[2, 2], [9, 7]]);
        let length = lattice.distance(Cell::new(2, 2), Cell::new(9, 7)) as usize + 1;
        assert_eq!(ground(&window).len(), length, "{lattice:?}");
    }
}

#[test]
fn a_pasted_piece_keeps_its_shape_an_odd_number_of_rows_and_columns_away() {
    let mut window = Window::new();
    for lattice in other_grids() {
        window = level_on(window, lattice);
        window.clicks(&["Terrain room", "Brush"]);
        paint(&mut window, [[2, 2], [3, 2], [2, 3], [3, 4]].map(Cell::from));
        let before = shape_of_ground(&window);
        let cells_before = ground(&window);
        window.click("Select");
        window.stroke(&[[2, 2], [3, 4]]);
        window.send(Event::Cut);
        window.send(Event::Paste("anything".into()));
        window.click_cell(7, 8);
        assert_eq!(shape_of_ground(&window), before, "{lattice:?}");
        assert!(ground(&window).is_disjoint(&cells_before));
    }
}

#[test]
fn the_generator_panel_changes_the_grid_and_the_look_together() {
    let mut window = Window::new();
    let terrain = window.terrain_text();
    for (grid, look) in [("isometric", "crypt"), ("hexagonal", "isles"), ("orthogonal", "keep")] {
        window.clicks(&["Generator grid", grid]);
        assert_eq!((window.level().lattice.name(), window.project().rules.name.as_str()), (grid, look));
        assert_eq!(window.terrain_text(), terrain);
    }
    window.undo(1);
    window.clicks(&["Preset", "caves"]);
    window.finish_jobs();
    assert!(window.level().lattice.is_hexagonal());
    assert_ne!(window.terrain_text(), terrain);
}

#[test]
fn a_new_project_and_a_level_take_the_grid_that_is_chosen() {
    let mut window = Window::new();
    window.shortcut(Modifiers::COMMAND | Modifiers::SHIFT, Key::N);
    window.clicks(&["Grid", "isometric", "Create"]);
    assert_eq!(
        (window.level().lattice, window.level().cell_size),
        (Lattice::Isometric, PixelSize::new(32, 16))
    );

    window.clicks(&["Levels", "Grid", "hexagonal, flat"]);
    window.type_into("Hexagon side", "12");
    assert_eq!(window.level().lattice, Lattice::hexagons(StaggerAxis::X, 12));
}

#[test]
fn hexagons_have_sixty_four_neighbourhoods_and_patterns_of_seven_cells() {
    let lattice = Lattice::hexagons(StaggerAxis::Y, 8);
    let mut window = level_on(Window::new(), lattice);
    window.clicks(&["Rules", "Add rule"]);
    let is_cell = |name: &str| name.starts_with("Cell (");
    assert_eq!(count_widgets(&window, is_cell), 7);
    window.click("Cell (1, -1)");
    let east = Rule::bit_of(Cell::new(1, -1)).unwrap();
    assert_eq!(window.rule("new rule").mask & east, east);

    window.click("Coverage");
    window.finish_jobs();
    assert_eq!(count_widgets(&window, |name| name.starts_with("Pattern ") && name.contains(':')), 64);
}

fn count_widgets(window: &Window, is_counted: impl Fn(&str) -> bool) -> usize {
    window.widgets().filter_map(|node| node.accesskit_node().label()).filter(|name| is_counted(name)).count()
}
