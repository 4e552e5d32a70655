//! Tests of the bot.

use std::path::Path;

use rayon::prelude::*;

use super::{FULL_HEALTH, put, set_field, start, two_levels};
use crate::assets;
use crate::dungeon::kinds;
use crate::field::Field;
use crate::formats::{self, native};
use crate::generate::generate_floors;
use crate::grid::Lattice;
use crate::play::{Driver, Game, Keys, Outcome};
use crate::project::{Recipe, TiledLevel};
use crate::rules::Look;
use crate::testing::{classic, look, other_grids};

const MAX_TICKS: u32 = 60_000;

/// Returns the game that the bot has won, or why it has not.
fn let_the_bot_play(tiled: &TiledLevel) -> Result<Game, String> {
    let mut game = start(tiled);
    let mut driver = Driver::Bot(Box::default());
    while game.ticks() < MAX_TICKS && !driver.is_over(&game) {
        driver.tick(&mut game, Keys::default()).unwrap();
    }
    match (game.outcome(), driver.stuck()) {
        (Outcome::Won, _) => Ok(game),
        (Outcome::Running, Some(stuck)) => Err(stuck.to_string()),
        (Outcome::Running, None) => Err("out of time".into()),
    }
}

fn why_the_bot_fails(tiled: &TiledLevel) -> Option<String> {
    let_the_bot_play(tiled).err()
}

#[test]
fn the_bot_wins_two_hundred_seeds_of_each_preset() {
    assert_bot_wins(Lattice::Orthogonal, 200);
}

#[test]
fn the_bot_wins_each_preset_on_every_grid() {
    for lattice in other_grids() {
        // The cells of a staggered grid have other neighbours than those that the generators join.
        if !matches!(lattice, Lattice::Staggered(_)) {
            assert_bot_wins(lattice, 12);
        }
    }
}

#[test]
fn the_bot_wins_generated_side_views_through_all_their_floors() {
    let mut preset = native::load_preset(Path::new("platforms")).unwrap();
    preset.recipe.settings.extend([("width".into(), 90), ("floors".into(), 2)]);
    preset.recipe.per_floor.insert("difficulty".into(), 50);
    let catalogue = preset.catalogue().unwrap();
    let mut look = look("cliffs");
    look.rules.lists.clear();
    (1..=6).into_par_iter().for_each(|seed| {
        let dungeon = generate_floors(&Recipe { seed, ..preset.recipe.clone() }, &catalogue).unwrap();
        let project = formats::project_from_preset(&dungeon.floors, &look, &preset).unwrap();
        assert_eq!(why_the_bot_fails(&TiledLevel::new(project, 0).unwrap()), None, "seed {seed}");
    });
}

fn assert_bot_wins(lattice: Lattice, seeds: u64) {
    // This look has the water that one preset asks for.
    let mut look = Look { lattice, ..look("cave") };
    look.rules.lists.clear();
    for (name, _) in assets::GENERATORS {
        let preset = native::load_preset(Path::new(name)).unwrap();
        if preset.recipe.is_side_view() {
            continue;
        }
        let catalogue = preset.catalogue().unwrap();
        let losses: Vec<_> = (1..=seeds)
            .into_par_iter()
            .filter_map(|seed| {
                let dungeon = generate_floors(&Recipe { seed, ..preset.recipe.clone() }, &catalogue).unwrap();
                let tiled = TiledLevel::new(
                    formats::project_from_preset(&dungeon.floors, &look, &preset).unwrap(),
                    0,
                )
                .unwrap();
                Some((seed, why_the_bot_fails(&tiled)?))
            })
            .collect();
        assert_eq!(losses, [], "{name} on {lattice:?}");
    }
}

#[test]
fn the_bot_says_why_it_cannot_finish() {
    let cases = [
        ("@.#>", "stuck at (0, 0): no way leads to an exit that wins"),
        ("@.%>", "stuck at (0, 0): no way leads to an exit that wins"),
        ("@.\n.#\n#>", "stuck at (0, 0): no way leads to an exit that wins"),
        ("@.bAa>", "it can reach no key for door A at (3, 0)"),
        ("@.", "the level has no exit"),
    ];
    for (terrain, expected) in cases {
        let reason = why_the_bot_fails(&classic(terrain)).unwrap();
        assert!(reason.ends_with(expected), "{terrain}: {reason}");
    }
    let mut deadly = classic("@.......m.>");
    for (field, value) in [("health", 100_000), ("damage", 9), ("speed", 40)] {
        set_field(&mut deadly, 0, kinds::MONSTER, field, Field::Integer(value));
    }
    assert!(why_the_bot_fails(&deadly).is_some());
}

#[test]
fn the_bot_waits_for_traps() {
    let mut project = classic("@..........>");
    for x in [3, 7, 9] {
        put(&mut project, "trap", [x, 0]);
    }
    assert_eq!(let_the_bot_play(&project).unwrap().health(), FULL_HEALTH);
}

#[test]
fn the_bot_fetches_a_key_from_another_level() {
    assert_eq!(why_the_bot_fails(&two_levels(">..@..A>", "@>....a")), None);
    let with_the_wrong_key = two_levels(">..@..A>", "@>....b");
    assert!(why_the_bot_fails(&with_the_wrong_key).unwrap().contains("stuck"));
}
