//! The bot, live edits and replays.

use std::path::Path;

use rayon::prelude::*;

use super::*;
use crate::formats::{self, native};
use crate::project::{Edit, ROOM, Recipe};
use crate::testing::paint;

fn let_the_bot_play(document: &Document) -> (Game, Option<String>) {
    let (mut game, mut driver) = (started(document), Driver::Bot(Box::default()));
    while game.ticks() < 60_000 && driver.tick(&mut game, Keys::default()).unwrap() {}
    let failure = (game.outcome() != Outcome::Won)
        .then(|| driver.stuck().map_or("out of time".into(), ToString::to_string));
    (game, failure)
}

#[test]
fn the_bot_wins_two_hundred_seeds_of_each_preset() {
    let look = crate::testing::look("classic");
    for (name, _) in crate::assets::GENERATORS {
        let preset = native::load_preset(Path::new(name)).unwrap();
        let stock = preset.stock().unwrap();
        let loss = |seed| {
            let generated =
                crate::generate::generate(&Recipe { seed, ..preset.recipe.clone() }, &stock).unwrap();
            let_the_bot_play(&Document::new(formats::new_project(&generated, &look).unwrap(), 0).unwrap())
                .1
                .map(|why| (seed, why))
        };
        assert_eq!((1..=200_u64).into_par_iter().filter_map(loss).collect::<Vec<_>>(), [], "{name}");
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
    for (terrain, reason) in cases {
        assert!(let_the_bot_play(&classic(terrain)).1.is_some_and(|it| it.ends_with(reason)), "{terrain}");
    }
    let mut deadly = classic("@.......m.>");
    for (field, value) in [("health", 100_000), ("damage", 9), ("speed", 40)] {
        set_field(&mut deadly, 0, "monster", field, crate::field::Field::Integer(value));
    }
    assert!(let_the_bot_play(&deadly).1.is_some());
}

#[test]
fn the_bot_waits_for_traps_and_fetches_a_key_from_another_level() {
    let mut document = classic("@..........>");
    [3, 7, 9].into_iter().for_each(|x| put(&mut document, "trap", [x, 0]));
    let (game, failure) = let_the_bot_play(&document);
    assert_eq!((failure, game.health()), (None, Some([5.0; 2])));
    let there_and_back = two_levels(">..@..A>", "@>....a");
    assert_eq!(let_the_bot_play(&there_and_back).1, None);
    assert!(let_the_bot_play(&two_levels(">..@..A>", "@>....b")).1.is_some_and(|it| it.contains("stuck")));
}

#[test]
fn an_edit_holds_on_the_next_tick_and_leaves_the_rest_of_the_game_alone() {
    let mut document = classic("@aA.......>");
    let mut game = started(&document);
    press(&mut game, "right:31");
    let mut edit = |game: &mut Game, edit| {
        document.step(&edit);
        game.apply(Event::Edit(document.project().clone())).unwrap();
    };
    edit(&mut game, paint([Cell::new(4, 0)], 0));
    press(&mut game, "right:1");
    assert_near(game.player(1.0), [3.6, 0.5]);
    edit(&mut game, Edit::Several(vec![paint([Cell::new(4, 0)], ROOM), paint([Cell::new(3, 0)], 0)]));
    assert_near(game.player(1.0), [4.5, 0.5]);
    edit(&mut game, Edit::put_entity(crate::project::Entity::new(Id(7), "treasure", Cell::new(6, 0))));
    assert!(!game.collision().is_solid(Cell::new(2, 0)), "the door stays open");
    press(&mut game, "right:99");
    assert_eq!((game.outcome(), game.carried().treasure), (Outcome::Won, 10));
}

#[test]
fn no_clip_goes_through_walls_and_play_starts_anywhere() {
    let mut game = Game::start(&classic("...###...>"), Some([3.2, 0.5])).unwrap();
    assert_near(game.player(1.0), [2.5, 0.5]);
    game.apply(Event::NoClip(true)).unwrap();
    press(&mut game, "right:15");
    game.apply(Event::NoClip(false)).unwrap();
    assert_near(game.player(1.0), [6.5, 0.5]);
}

#[test]
fn a_saved_run_replays_to_the_same_state_from_any_point() {
    let mut document = classic("@..o..m..\n.a.....m.\n....$....\n..m....o.");
    let mut game = started(&document);
    press(&mut game, "right:20,down+space:9");
    document.step(&paint([Cell::new(4, 1), Cell::new(4, 0)], 0));
    game.apply(Event::Edit(document.project().clone())).unwrap();
    press(&mut game, "left+down:13,space:3");
    let midway = state_of(&game);
    press(&mut game, "none:1");
    let speed = PROPERTIES.iter().position(|it| (it.component, it.name) == ("Walker", "speed")).unwrap();
    game.apply(Event::Set { serial: game.entities()[0].0, property: speed, value: 0.1 + 0.2 }).unwrap();
    press(&mut game, "right:500");
    game.apply(Event::NoClip(true)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.replay");
    std::fs::write(&path, native::write_run(game.run(), &path).unwrap()).unwrap();
    let replay = Replay::new(native::read_run(&path).unwrap().into()).unwrap();
    let mut again = replay.start().unwrap();
    for (tick, expected) in [(u32::MAX, state_of(&game)), (45, midway), (u32::MAX, state_of(&game))] {
        replay.seek(&mut again, tick).unwrap();
        assert_eq!(state_of(&again), expected);
    }
    assert!(game.carried().deaths > 0 && again.run() == game.run());
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn nothing_in_a_game_gets_through_a_wall_or_a_corner_at_any_speed(
        kicks in prop::collection::vec((0..12_usize, 0..2_usize, -9000.0..9000.0, 0..16_u8), 60),
        side_view: bool,
    ) {
        // The rooms meet only at their corners.
        let mut document = classic("@om##...\n.oo##...\nmoo##...\n###.....\n###.....");
        document.step(&Edit::Several(vec![paint([[3, 0], [3, 1], [3, 2], [4, 2]].map(Cell::from), 0), Edit::SetSideView(side_view)]));
        let mut game = started(&document);
        let first_speed = PROPERTIES.iter().position(|it| it.component == "Velocity").unwrap();
        let own_speed = |game: &Game, serial| game.inspect(serial).unwrap().1.into_iter().map(|it| it.0).find(|&it| PROPERTIES[it].name == "speed");
        for (index, axis, value, bits) in kicks {
            let all = game.entities();
            let serial = all[index % all.len()].0;
            for property in own_speed(&game, serial).into_iter().chain([first_speed + axis]) {
                game.apply(Event::Set { serial, property, value }).unwrap();
            }
            for _ in 0..4 {
                game.tick(Keys { left: bits & 1 > 0, right: bits & 2 > 0, up: bits & 4 > 0, down: bits & 8 > 0, space: false }).unwrap();
                for (position, collider) in game.world.query_mut::<(&Position, &components::Collider)>() {
                    let is_inside = |at: f64| (collider.half - 1e-5..3.0 - collider.half + 1e-5).contains(&at);
                    prop_assert!(position.now.into_iter().all(is_inside), "{:?}", position.now);
                }
            }
        }
    }
}
