//! Learn as the tutorial has it: tiles are painted on whatever layer is selected, over a level that has rules.

use super::driver::Window;
use crate::grid::{Cell, Rect};
use crate::project::{Edit, LevelEdit};
use crate::testing::{look, project};
use crate::tileset::Tile;

/// The first room is the patch. The others have long walls, a thin wall, a pillar and neighbours close by.
const TERRAIN: &str = "\
##############################
##############################
##.....####.........#......###
##.....####.........#......###
##..................#..#...###
##.....####................###
##.....####.........#......###
##############################
##############################
############...............###
############...............###
##############################
##############################
";

/// The sheet has the walls round a room in its first three columns, with the floor in their middle. Its next two
/// columns have the corners that jut out.
fn wanted_tile(window: &Window, cell: Cell) -> Option<Cell> {
    let ground = window.level().ground();
    let is_open = |x: i32, y: i32| ground.get(cell + Cell::new(x, y)) != 0;
    if is_open(0, 0) {
        return Some(Cell::new(1, 1));
    }
    let open_sides: Vec<_> = Cell::STEPS.into_iter().filter(|step| is_open(step.x, step.y)).collect();
    let open_corners: Vec<_> =
        [[1, 1], [1, -1], [-1, 1], [-1, -1]].into_iter().filter(|&[x, y]| is_open(x, y)).collect();
    match (&open_sides[..], &open_corners[..]) {
        (&[side], _) => Some(Cell::new(1, 1) - side),
        (&[first, second], _) if first + second != Cell::ZERO => {
            let towards = first + second;
            Some(Cell::new(3 + i32::from(towards.x > 0), i32::from(towards.y > 0)))
        }
        ([], &[corner]) => Some(Cell::new(1, 1) - Cell::from(corner)),
        _ => None,
    }
}

fn with_room_and_hallway_painted() -> Window {
    let mut window = Window::new().showing(project(TERRAIN, &look("keep")).project());
    window.load_sheet("own.png", 96);
    let sheet = window.project().tilesets.last().unwrap().id;
    let layer = window.workspace().layers.selected.unwrap();
    assert_eq!(window.level().layer(layer).unwrap().name, "fixture");
    let mut edits = Vec::new();
    for cell in Rect::spanning(Cell::new(1, 1), Cell::new(9, 7)).cells() {
        if let Some(at) = wanted_tile(&window, cell) {
            let paint = Tile::new(sheet, at).into();
            edits.push(LevelEdit::PaintTiles { layer, cells: vec![cell], paint }.in_level(window.level().id));
        }
    }
    window.apply(Edit::Several(edits));
    window
}

fn tile_at(window: &Window, layer: &str, cell: Cell) -> Option<Cell> {
    Some(window.tiles().tiler().layer(layer)?.mark_at(cell).tile(&window.project().rules)?.at())
}

#[test]
fn floor_and_walls_go_to_their_own_layers_and_no_corner_strays_onto_a_straight_wall() {
    let mut window = with_room_and_hallway_painted();
    window.clicks(&["Rules", "Learn"]);
    assert!(window.shows("pillars") && window.shows("walls one cell thick"));
    window.click("Use these rules");

    assert!(window.rule("torch").writes_to("fixture"));
    assert!(window.level().tile_layers().all(|layer| layer.strata.painted().filled().next().is_none()));
    let ground = window.level().ground();
    for cell in window.level().size.rect().cells() {
        let layer = if ground.get(cell) == 0 { "wall" } else { "floor" };
        if let Some(wanted) = wanted_tile(&window, cell).filter(|at| at.x < 3) {
            assert_eq!(tile_at(&window, layer, cell), Some(wanted), "{cell}");
        }
    }
    assert_eq!(tile_at(&window, "wall", Cell::new(4, 10)), None);
    let thin_wall = tile_at(&window, "wall", Cell::new(20, 3)).unwrap();
    assert_eq!(thin_wall.y, 1, "it is a straight wall's tile");
}

#[test]
fn the_designer_can_choose_another_layer() {
    let mut window = with_room_and_hallway_painted();
    window.clicks(&[
        "Rules",
        "Learn",
        "Layer for the tiles on the ground of fixture",
        "decor",
        "Use these rules",
    ]);
    assert_eq!(tile_at(&window, "decor", Cell::new(14, 4)), Some(Cell::new(1, 1)));
    assert!(window.tile_name("floor", 14, 4).starts_with("floor"));
}
