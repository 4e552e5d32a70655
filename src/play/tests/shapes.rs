//! Tests of tiles' collision shapes and surfaces, and of solid layers.

use super::{press, put, start};
use crate::checks::Reachability;
use crate::grid::{Cell, Outline, PixelPoint, Point, Shape};
use crate::id::{LayerId, TilesetId};
use crate::project::{Edit, EntityKind, LevelEdit};
use crate::testing::{TestProject, classic, side_view};
use crate::tileset::{Flips, Surface, Tile, TileInfo};

fn spare_tile() -> Tile {
    Tile::new(TilesetId::named("sprites"), Cell::new(7, 7))
}

fn polygon(points: &[(f64, f64)]) -> TileInfo {
    let points: Vec<_> = points.iter().copied().map(PixelPoint::from).collect();
    TileInfo { shapes: vec![Outline::through(&points, &Shape::Polygon(Vec::new()))], ..TileInfo::default() }
}

/// Paints one tile with these settings, on a layer of its own.
fn with_tile(mut project: TestProject, info: TileInfo, flips: Flips, cell: [i32; 2]) -> TestProject {
    project.step(&Edit::SetTile(spare_tile(), Box::new(info)));
    project.step_level(LevelEdit::EnsureLayer("things".into()));
    let paint = spare_tile().flipped(flips).into();
    project.step_level(LevelEdit::PaintTiles { layer: things(&project), cells: vec![cell.into()], paint });
    project
}

fn things(project: &TestProject) -> LayerId {
    project.level().layer_named("things").unwrap().id
}

fn end_of(project: &TestProject, script: &str) -> Point {
    let mut game = start(project);
    press(&mut game, script);
    (game.player(1.0) * 100.0).round() / 100.0
}

#[test]
fn a_shape_stops_the_player_from_above_and_is_flipped_with_its_tile() {
    let right_half = polygon(&[(8.0, 0.0), (16.0, 0.0), (16.0, 16.0), (8.0, 16.0)]);
    for (flips, x) in [(Flips::NONE, 3.1), (Flips::HORIZONTAL, 2.6)] {
        let project = with_tile(classic("@....>"), right_half.clone(), flips, [3, 0]);
        assert_eq!(end_of(&project, "right:90"), Point::new(x, 0.5));
        assert!(Reachability::of(project.project(), project.level()).critical_path().is_none());
    }
}

#[test]
fn a_walker_slides_along_a_slanting_shape() {
    let wedge = polygon(&[(0.0, 0.0), (16.0, 0.0), (16.0, 16.0)]);
    let project = with_tile(classic("@.....\n......"), wedge, Flips::NONE, [3, 0]);
    assert_eq!(end_of(&project, "right:120").x, 5.6);
}

#[test]
fn in_side_view_a_shape_is_stood_on_and_a_shaped_ramp_is_walked_up() {
    let slab = polygon(&[(0.0, 8.0), (16.0, 8.0), (16.0, 16.0), (0.0, 16.0)]);
    let project = with_tile(side_view(&["@.", "..", "##"]), slab, Flips::NONE, [0, 1]);
    assert_eq!(end_of(&project, "none:60"), Point::new(0.5, 1.1));

    let mut marked = TileInfo::default();
    marked.set_surface(Surface::SlopeLeft);
    for ramp in [polygon(&[(0.0, 0.0), (16.0, 16.0), (0.0, 16.0)]), marked] {
        let project = with_tile(side_view(&[".....", "@..##", "#####"]), ramp, Flips::HORIZONTAL, [2, 1]);
        assert_eq!(end_of(&project, "right:90"), Point::new(4.6, 0.6));
    }
}

#[test]
fn the_tiles_and_the_objects_of_a_solid_layer_are_in_the_way() {
    let mut project = with_tile(classic("@....."), TileInfo::default(), Flips::NONE, [4, 0]);
    assert_eq!(end_of(&project, "right:90").x, 5.6);
    project.step_level(LevelEdit::SetSolid { id: things(&project), solid: true });
    assert_eq!(end_of(&project, "right:90").x, 3.6);

    project.step(&Edit::PutKind(Box::new(EntityKind::new("crate"))));
    put(&mut project, "crate", [2, 0]);
    let objects = project.level().layers.iter().find(|layer| !layer.entities().is_empty()).unwrap().id;
    project.step_level(LevelEdit::SetSolid { id: objects, solid: true });
    assert_eq!(end_of(&project, "right:90").x, 1.6);
}
