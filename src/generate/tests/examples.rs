//! Tests of levels that are made from an example.

use std::collections::HashSet;

use proptest::prelude::*;

use super::judge::judge;
use super::{catalogue, default_level, generate_into, problem_kinds, project_of, recipe, text_of};
use crate::formats::Target;
use crate::generate::generate;
use crate::grid::{Cell, Grid, Rect, Size};
use crate::project::{LevelEdit, ROOM, Recipe, Sample, TiledLevel};
use crate::rules::TerrainCode;
use crate::testing::{EXAMPLE, classic, paint, seeded};

fn recipe_like(example: &TiledLevel, seed: u64, settings: &[(&str, i32)]) -> Recipe {
    let sample = Sample::cut(example, example.level().size.rect()).unwrap();
    let settings = settings.iter().map(|&(key, value)| (key.into(), value)).collect();
    Recipe { settings, ..recipe("example", seed, &[]).with_example(sample) }
}

/// The squares whose top-left cell is in `corners`.
fn squares_of(terrain: &Grid<TerrainCode>, corners: Rect, side: i32) -> HashSet<Vec<TerrainCode>> {
    let whole = Size::new(terrain.size().width - side + 1, terrain.size().height - side + 1).rect();
    let square_at =
        |corner| Rect::at(corner, Size::square(side)).cells().map(|cell| terrain.get(cell)).collect();
    corners.intersection(whole).cells().map(square_at).collect()
}

fn all_squares(terrain: &Grid<TerrainCode>, side: i32) -> HashSet<Vec<TerrainCode>> {
    squares_of(terrain, terrain.size().rect(), side)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_square_is_one_of_the_examples_and_the_level_can_be_finished(
        example in 0..3_usize, seed: u64, width in 24..100, height in 24..70, side in 2..=3,
    ) {
        let example = match example {
            0 => classic(EXAMPLE),
            1 => default_level("caves", 1),
            _ => default_level("keys", 1),
        };
        let recipe = recipe_like(&example, seed, &[("width", width), ("height", height), ("pattern", side)]);
        let level = project_of(&generate(&recipe, &catalogue()).unwrap());
        prop_assert_eq!(level.level().size, Size::new(width, height));
        prop_assert!(all_squares(&level.level().ground(), side).is_subset(&all_squares(&example.level().ground(), side)));
        let fault = judge(&text_of(&level)).err().filter(|&fault| fault != "ground is too near the edge");
        prop_assert_eq!(fault, None);
        prop_assert_eq!(problem_kinds(&level), [""; 0]);
    }

    #[test]
    fn a_selection_is_filled_to_meet_what_is_round_it_and_what_is_pinned(seed in 0..1_000_u64, x in 4..20, y in 4..20) {
        let mut project = default_level("caves", seed);
        let before = project.level().ground();
        let area = Rect::at(Cell::new(x, y), Size::new(24, 20));
        let pin = Rect::at(area.centre(), Size::square(4));
        project.step_level(LevelEdit::SetPins(vec![pin]));
        let recipe = recipe_like(&project, seed, &[]);
        let target = Target::Selection(project.level().id, area);
        let warnings = generate_into(&mut project, &recipe, target).unwrap();

        let after = project.level().ground();
        let changed: Vec<_> = after.size().rect().cells().filter(|&cell| after.get(cell) != before.get(cell)).collect();
        prop_assert!(changed.len() > 20);
        prop_assert!(changed.iter().all(|&cell| area.contains(cell) && !pin.contains(cell)));
        prop_assert_eq!(warnings, [""; 0]);
        prop_assert!(all_squares(&after, 3).is_subset(&all_squares(&before, 3)));
        prop_assert_eq!(problem_kinds(&project), [""; 0], "\n{}", text_of(&project));
    }
}

#[test]
fn squares_are_turned_only_with_symmetry() {
    let example = classic(EXAMPLE);
    let known = all_squares(&example.level().ground(), 3);
    let mirrored = |square: &Vec<TerrainCode>| {
        square.chunks(3).flat_map(|row| row.iter().rev().copied()).collect::<Vec<_>>()
    };
    let turned = |square: &Vec<TerrainCode>| {
        (0..9).map(|index| square[index / 3 + 3 * (2 - index % 3)]).collect::<Vec<_>>()
    };
    let mut each_way = known.clone();
    each_way.extend(known.iter().map(mirrored));
    for _ in 0..3 {
        each_way.extend(each_way.clone().iter().map(turned));
    }
    let level = project_of(&generate(&recipe_like(&example, 1, &[("symmetry", 1)]), &catalogue()).unwrap());
    let squares = all_squares(&level.level().ground(), 3);
    assert!(squares.is_subset(&each_way));
    assert!(!squares.is_subset(&known));
}

#[test]
fn a_level_grows_round_the_piece_that_was_painted() {
    let mut project = default_level("example", 1);
    let painted: Vec<_> = Rect::at(Cell::new(20, 20), Size::new(7, 6)).cells().collect();
    project.step_level(paint(painted.clone(), 0));
    project.step_level(paint(painted.clone(), ROOM));
    let kept: Vec<_> = project.level().terrains[0].painted().filled().map(|(cell, _)| cell).collect();
    let recipe = recipe_like(&classic(EXAMPLE), 2, &[]);
    let target = Target::Level(project.level().id);
    generate_into(&mut project, &recipe, target).unwrap();
    assert!(!kept.is_empty() && kept.iter().all(|&cell| project.level().ground().get(cell) == ROOM));
    assert_eq!(problem_kinds(&project), [""; 0]);
}

#[test]
fn a_tiny_level_has_a_start_and_an_exit() {
    for seed in 0..20 {
        let recipe = recipe_like(
            &classic(".....\n.,.#.\n....."),
            seed,
            &[("width", 6), ("height", 5), ("pattern", 2)],
        );
        assert_eq!(problem_kinds(&project_of(&generate(&recipe, &catalogue()).unwrap())), [""; 0]);
    }
}

#[test]
fn an_example_that_cannot_fill_the_space_says_so() {
    let refusal = |example: &str, settings: &[_]| {
        generate(&recipe_like(&classic(example), 1, settings), &catalogue()).unwrap_err().to_string()
    };
    // No square of this one can lie beside any.
    assert!(
        refusal("..#\n#.,\n,##", &[])
            .starts_with("the example cannot fill 64×48 cells: none of its squares fits")
    );
    let stripes = ".#.#.#\n".repeat(5);
    assert!(refusal(&stripes, &[]).contains("cannot join the ground"));
    assert!(refusal("..\n..", &[]).contains("`pattern`: the example is 2×2"));
    assert!(refusal(EXAMPLE, &[("width", 2)]).contains("`width`"));
    assert!(
        Sample::cut(&classic("##\n#."), Size::new(2, 1).rect())
            .unwrap_err()
            .to_string()
            .contains("the example is empty")
    );
}
