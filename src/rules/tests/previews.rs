//! Previews and cost estimates, which let the editor tile what is in view first.

use std::sync::Arc;

use proptest::prelude::*;

use super::interpreter::{PlainLayer, layers_of, layers_within};
use super::random::Random;
use crate::grid::{CHUNK, Cell, Grid, Rect, Size};
use crate::id::TilesetId;
use crate::project::ROOM;
use crate::rules::{FiringCounts, Input, Tiler};
use crate::testing::{classic, seeded};
use crate::tileset::{Paint, Tile};

/// `classic` on a level that is all room.
fn classic_input(side: usize) -> Input {
    let tiled = classic(&(".".repeat(side) + "\n").repeat(side));
    tiled.level().rule_input(&tiled.project().rules)
}

fn reseeded(input: &Input) -> Input {
    Input { seed: input.seed + 1, ..input.clone() }
}

fn cells_tiled(tiler: &Tiler) -> usize {
    tiler.retiled().iter().map(|piece| piece.size().area()).sum()
}

/// Paints `count` different tiles of a tileset over the first layer, from its top-left corner.
fn paint_distinct_tiles(input: &mut Input, tileset: TilesetId, count: usize) {
    let size = input.targets[0].painted.size();
    input.targets[0].painted = Grid::new(size);
    for cell in size.rect().cells().take(count) {
        input.targets[0].painted.set(cell, Paint::from(Tile::new(tileset, cell)));
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn a_preview_equals_a_full_tiling_within_its_area(seed: u64) {
        let mut random = Random::new(seed);
        let mut input = if random.one_in(3) { random.input_of(Size::new(150, 70)) } else { random.input() };
        if random.one_in(2) {
            random.add_ldtk_features(&mut input);
        }
        let mut old = if random.one_in(4) { None } else { Some(Tiler::new(input.clone()).unwrap()) };

        // The second preview is made over the first.
        for _ in 0..2 {
            input.rules = Arc::new(random.rules());
            if random.one_in(2) {
                random.add_ldtk_features(&mut input);
            }
            random.edit(&mut input, 8);
            let area = random.area_near(input.size);
            let preview = Tiler::preview(input.clone(), area, old.as_ref()).unwrap();
            let full = Tiler::new(input.clone()).unwrap();
            prop_assert!(preview.is_preview() && !full.is_preview());
            prop_assert!(layers_within(&preview, &input, area) == layers_within(&full, &input, area));

            let mut completed = preview.clone();
            completed.update(input.clone()).unwrap();
            prop_assert!(!completed.is_preview());
            prop_assert!(layers_of(&completed, &input) == layers_of(&full, &input));
            old = Some(preview);
        }
    }
}

#[test]
fn a_preview_costs_about_its_area_and_shows_the_old_tiles_elsewhere() {
    let input = classic_input(512);
    let old = Tiler::new(input.clone()).unwrap();
    let area = Rect::at(Cell::new(100, 100), Size::square(40));
    let far = Rect::at(Cell::new(150, 0), Size::square(300));
    let floor_in = |tiler: &Tiler, area| PlainLayer::of(tiler.layer("floor").unwrap(), area);

    let preview = Tiler::preview(reseeded(&input), area, Some(&old)).unwrap();
    assert!(cells_tiled(&preview) < 4 * area.size().area(), "{}", cells_tiled(&preview));
    assert_ne!(floor_in(&preview, area), floor_in(&old, area));
    assert_eq!(floor_in(&preview, far), floor_in(&old, far));
    assert!(preview.author("floor", area.min).is_some());
    assert_eq!(preview.author("floor", far.min), None);

    let of_other_size = Tiler::new(classic_input(400)).unwrap();
    for old in [None, Some(&of_other_size)] {
        let preview = Tiler::preview(input.clone(), area, old).unwrap();
        assert_eq!(floor_in(&preview, far), PlainLayer::default());
    }
}

#[test]
fn a_preview_of_no_cells_tiles_nothing() {
    let input = classic_input(20);
    let old = Tiler::new(input.clone()).unwrap();
    for area in [Rect::default(), Rect::of(Cell::new(-50, 7))] {
        let preview = Tiler::preview(reseeded(&input), area, Some(&old)).unwrap();
        assert_eq!(cells_tiled(&preview), 0);
        assert_eq!(layers_of(&preview, &input), layers_of(&old, &input));
    }
}

#[test]
fn a_preview_drops_the_old_tiles_if_there_is_no_room_for_their_marks() {
    let mut input = classic_input(256);
    paint_distinct_tiles(&mut input, TilesetId(1), 40_000);
    let old = Tiler::new(input.clone()).unwrap();
    paint_distinct_tiles(&mut input, TilesetId(2), 40_000);
    let preview = Tiler::preview(input.clone(), old.area(), Some(&old)).unwrap();
    assert_eq!(layers_of(&preview, &input), layers_of(&Tiler::new(input.clone()).unwrap(), &input));
}

#[test]
fn counts_that_began_on_a_preview_end_up_right() {
    let input = classic_input(200);
    let full = Tiler::new(input.clone()).unwrap();
    let preview = Tiler::preview(input.clone(), Rect::of(Cell::ZERO), None).unwrap();
    // The last list is one that the rules do not have.
    for list in 0..=input.rules.lists.len() {
        let mut counts = FiringCounts::default();
        counts.counts(&preview, list);
        assert_eq!(counts.counts(&full, list), full.count_firings(list, full.area()));
    }
}

#[test]
fn the_estimate_counts_changed_chunks_or_else_the_whole_level() {
    let input = classic_input(256);
    let tiler = Tiler::new(input.clone()).unwrap();
    assert_eq!(tiler.cells_to_retile(&input), 0);
    assert_eq!(tiler.cells_to_retile(&reseeded(&input)), 256 * 256);

    let mut edited = input.clone();
    let (_, terrain) = &mut edited.terrains[0];
    terrain.set(Cell::new(70, 70), ROOM + 1);
    edited.targets[0].painted.set(Cell::new(71, 70), Paint::ERASED);
    edited.targets[1].painted.set(Cell::new(200, 3), Paint::ERASED);
    assert_eq!(tiler.cells_to_retile(&edited), 2 * Size::square(CHUNK).area());

    let preview = Tiler::preview(input.clone(), Rect::of(Cell::ZERO), Some(&tiler)).unwrap();
    assert_eq!(preview.cells_to_retile(&input), 256 * 256);
}

#[test]
fn an_update_that_fails_changes_nothing() {
    let input = classic_input(256);
    let mut tiler = Tiler::new(input.clone()).unwrap();
    let before = layers_of(&tiler, &input);
    let mut too_varied = input.clone();
    paint_distinct_tiles(&mut too_varied, TilesetId(1), 256 * 256);
    let refusal = tiler.update(too_varied).unwrap_err();
    assert_eq!(refusal.to_string(), "a layer has more different tiles than the limit of 65535");
    assert_eq!(layers_of(&tiler, &input), before);
    assert_eq!(tiler.cells_to_retile(&input), 0);
}
