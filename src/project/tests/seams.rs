//! A seamless world tiles as one level would, wherever it is cut and however it is edited.

use proptest::prelude::*;

use super::reopened;
use crate::grid::{Cell, Lattice, Rect};
use crate::project::{Edit, LevelEdit, Project, TiledLevel};
use crate::testing::{EXAMPLE, TestProject, look, other_grids, paint, project, seeded};
use crate::tileset::Tile;

type Placed = (String, Cell, Vec<Option<Tile>>);

/// Each built-in look on its own grid, and one with variants on every other.
fn worlds() -> Vec<TestProject> {
    let names = ["classic", "keep", "cave", "cliffs", "crypt", "isles"];
    let mut worlds: Vec<_> = names.iter().map(|name| project(EXAMPLE, &look(name))).collect();
    for lattice in other_grids() {
        let mut world = project(EXAMPLE, &look(if lattice.is_hexagonal() { "isles" } else { "crypt" }));
        let cell_size = world.level().cell_size;
        world.step_level(LevelEdit::SetGrid { lattice, cell_size });
        worlds.push(world);
    }
    worlds
}

/// The tiles on a level's own cells, stacked ones included, as if its corner were at `corner`.
fn tiles_of(tiled: &TiledLevel, corner: Cell) -> Vec<Placed> {
    let rules = &tiled.project().rules;
    let mut tiles = Vec::new();
    for layer in tiled.level().cell_layers() {
        let shown = tiled.tiler().layer(&layer.name).unwrap();
        for cell in tiled.level().size.rect().cells() {
            let stacked = shown
                .extras_in(Rect::of(cell))
                .into_iter()
                .map(|extra| &shown.marks[usize::from(extra.mark)]);
            let stack = [shown.mark_at(cell)].into_iter().chain(stacked).map(|mark| mark.tile(rules));
            tiles.push((layer.name.clone(), cell + corner, stack.collect()));
        }
    }
    tiles
}

/// The tiles of all levels, on the cells of the first.
fn tiles_of_world(project: &Project) -> Vec<Placed> {
    let mut tiles = Vec::new();
    for (index, level) in project.levels.iter().enumerate() {
        let corner = project.levels[0].area_of(level).unwrap().min;
        tiles.extend(tiles_of(&TiledLevel::new(project.clone(), index).unwrap(), corner));
    }
    tiles.sort();
    tiles
}

#[track_caller]
fn assert_same_tiles(first: &[Placed], second: &[Placed], lattice: Lattice) {
    assert_eq!(first.len(), second.len());
    assert_eq!(first.iter().zip(second).find(|(first, second)| first != second), None, "{lattice:?}");
}

fn cut(world: &mut TestProject, at: Cell) {
    world.step(&world.project().cutting(world.level(), at).unwrap());
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn a_level_cut_into_four_tiles_as_it_did_whole(x in 1..20, y in 1..14, seed in 0..99_u64) {
        for mut world in worlds() {
            world.step_level(LevelEdit::SetTileSeed(seed));
            let whole = tiles_of_world(world.project());
            cut(&mut world, Cell::new(x, y));
            prop_assert_eq!(world.project().levels.len(), 4);
            assert_same_tiles(&whole, &tiles_of_world(&reopened(world.project())), world.level().lattice);
        }
    }

    #[test]
    fn a_stroke_across_the_borders_tiles_as_it_would_in_one_level(x in 5..15, y in 4..10, terrain in 0..3_u8) {
        for (mut whole, mut world) in worlds().into_iter().zip(worlds()) {
            let corner = Cell::new(x, y);
            cut(&mut world, corner);
            let cells = Rect::of(corner).grown(2).cells();
            whole.step_level(paint(cells.clone(), terrain));
            let mut stroke = vec![paint(cells, terrain).in_level(world.level().id)];
            stroke.extend(world.project().strokes_across_borders(&stroke));
            // Each part is an edit of its own, so that the shown level has to follow its neighbours.
            for part in &stroke {
                world.step(part);
            }
            let lattice = world.level().lattice;
            assert_same_tiles(&tiles_of_world(whole.project()), &tiles_of_world(world.project()), lattice);
            let afresh = TiledLevel::new(world.project().clone(), 0).unwrap();
            assert_same_tiles(&tiles_of(&afresh, Cell::ZERO), &tiles_of(&world, Cell::ZERO), lattice);
        }
    }
}

#[test]
fn without_the_setting_each_level_tiles_alone() {
    let mut world = project(EXAMPLE, &look("keep"));
    let whole = tiles_of_world(world.project());
    assert_eq!(world.project().seamless, None);
    cut(&mut world, Cell::new(6, 4));
    world.step(&Edit::SetSeamless(false));
    assert_ne!(whole, tiles_of_world(world.project()));
    let alone = Project { levels: world.project().levels[..1].to_vec(), ..world.project().clone() };
    assert_eq!(tiles_of(&world, Cell::ZERO), tiles_of(&TiledLevel::new(alone, 0).unwrap(), Cell::ZERO));
}

#[test]
fn cutting_keeps_each_entity_in_one_part() {
    let mut world = project("@..m\n....\nm..>", &look("classic"));
    let count = world.level().entities().count();
    cut(&mut world, Cell::new(2, 2));
    let counts: Vec<_> = world.project().levels.iter().map(|level| level.entities().count()).collect();
    assert_eq!((count, counts), (4, vec![1; 4]));
    let names: Vec<_> = world.project().outlines().map(|level| level.name.as_str()).collect();
    assert_eq!(names, ["Level 1", "Level 1 east", "Level 1 south", "Level 1 southeast"]);
    assert!(world.project().cutting(world.level(), Cell::ZERO).is_err());
}
