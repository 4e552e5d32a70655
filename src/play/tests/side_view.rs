//! Tests of the side view in a whole game: its bot, its monsters, its platforms and the edges of levels.

use super::{assert_player_at, centre_of, press, put, set_field, start};
use crate::checks::problems_of;
use crate::dungeon::kinds;
use crate::field::{Field, FieldType};
use crate::grid::{Extent, Pixel, Point};
use crate::id::{EntityId, KindId, LevelId};
use crate::motion::Verdict;
use crate::play::{Driver, Event, Game, Keys, Outcome, PROPERTIES};
use crate::project::{Edit, Entity, EntityKind, Level, LevelEdit, component};
use crate::testing::{TestProject, classic, side_view};

fn play_bot(project: &TestProject) -> (Game, Driver) {
    let mut game = start(project);
    let mut bot = Driver::Bot(Box::default());
    while game.ticks() < 20_000 && bot.tick(&mut game, Keys::default()).unwrap() {}
    (game, bot)
}

#[track_caller]
fn assert_bot_wins(project: &TestProject) -> Game {
    let (game, bot) = play_bot(project);
    assert_eq!(game.outcome(), Outcome::Won, "{:?}", bot.stuck());
    game
}

#[test]
fn the_game_moves_the_player_exactly_as_the_search_foresees() {
    let project = side_view(&[
        "a.................#...",
        "##|...............#...",
        "..|...............#...",
        "..|..====.........#...",
        "..|...............#...",
        "..|........../#\\..#...",
        "..|@..^^..../###\\.A..>",
        "#########..###########",
    ]);
    let mut game = start(&project);
    let Verdict::Reached(way) = game.course().unwrap().find_exit() else { panic!() };
    for (keys, body) in way.input.iter().zip(&way.bodies) {
        game.tick(*keys).unwrap();
        assert_eq!(game.body().as_ref(), Some(body));
    }
    assert_eq!(game.outcome(), Outcome::Won);
    assert_eq!(assert_bot_wins(&project).carried().deaths, 0);
}

#[test]
fn the_bot_gets_past_monsters_and_says_where_it_is_stuck() {
    assert_bot_wins(&side_view(&["................", "@...m....m..m..>", "################"]));
    let (_, bot) = play_bot(&side_view(&["....#..", "....#..", "@...#.>", "#######"]));
    assert_eq!(bot.stuck().unwrap().cell, [3, 2].into());
}

#[test]
fn spikes_and_pits_kill_and_spikes_kill_from_above_too() {
    for project in [side_view(&["@.^..", "#####"]), side_view(&["@....", "#...#"]), classic("@.^..")] {
        let mut game = start(&project);
        press(&mut game, "right:55");
        assert_eq!(game.carried().deaths, 1);
        press(&mut game, "none:80");
        assert!(game.player(1.0).x == 0.5 && !game.is_dead());
    }
}

#[test]
fn a_monster_keeps_to_its_platform_and_walks_over_slopes() {
    let project =
        side_view(&["..m....#.........", ".===...#...../\\..", ".......#.m../##\\.", "################@"]);
    let mut game = start(&project);
    let (mut furthest, mut highest): (f64, f64) = (0.0, 9.0);
    for _ in 0..420 {
        press(&mut game, "none:1");
        let monsters: Vec<_> =
            game.entities().into_iter().filter(|entity| entity.kind == "monster").collect();
        assert!(monsters[0].centre.y < 0.61 && (1.0..4.0).contains(&monsters[0].centre.x));
        furthest = furthest.max(monsters[1].centre.x);
        highest = highest.min(monsters[1].centre.y);
    }
    assert!(furthest > 14.5 && highest < 0.7, "{furthest} {highest}");
}

#[test]
fn the_bot_waits_for_a_moving_platform_and_rides_it() {
    let sky = ".".repeat(30);
    let mut project = side_view(&[
        &sky,
        &sky,
        &sky,
        &sky,
        "@............................>",
        "###........................###",
    ]);
    let lift = EntityKind {
        components: vec![component::PLATFORM.into()],
        size: Extent::new(2.0, 1.0),
        ..EntityKind::new("lift")
    };
    project.step(&Edit::PutKind(Box::new(lift)));
    put(&mut project, "lift", [23, 5]);
    let route = Field::List(FieldType::Point, vec![Field::Point(Point::new(4.0, 5.0))]);
    set_field(&mut project, 0, KindId::from_name("lift"), "route", route);
    let game = assert_bot_wins(&project);
    assert_eq!(game.carried().deaths, 0);
    assert!(game.ticks() > 600 && centre_of(&game, "lift").unwrap().x < 24.0);
}

#[test]
fn what_the_inspector_sets_of_the_player_outlasts_a_death() {
    let mut game = start(&side_view(&["@.^......", "#########"]));
    let property = PROPERTIES.iter().position(|property| property.name == "air_jumps").unwrap();
    game.apply(Event::Set { serial: game.pawn_serial(), property, value: 2.0 }).unwrap();
    press(&mut game, "right:30,none:60");
    assert_eq!(game.carried().deaths, 1);
    assert_eq!(game.course().unwrap().abilities.air_jumps, 2);
}

/// The second level's corner is `cells` from the first's.
fn with_neighbour(mut project: TestProject, second: &TestProject, cells: [i32; 2]) -> TestProject {
    let position = Pixel::from(cells) * 16;
    let second = Level { id: LevelId(2), name: "Level 2".into(), position, ..second.level().clone() };
    project.step(&Edit::AddLevel(Box::new(second)));
    project
}

#[test]
fn a_run_and_a_jump_go_on_across_an_edge_as_in_one_level() {
    let whole = side_view(&["............", "............", "@...........", "############"]);
    let right = side_view(&["........", "........", "........", "########"]);
    let split = with_neighbour(side_view(&["....", "....", "@...", "####"]), &right, [4, 0]);
    let [mut whole, mut split] = [start(&whole), start(&split)];
    for game in [&mut whole, &mut split] {
        press(game, "right:30,right+up:20");
    }
    assert_eq!(split.tiled().level().name, "Level 2");
    assert_player_at(&split, whole.player(1.0).x - 4.0, whole.player(1.0).y);
    press(&mut split, "left:90");
    assert_eq!(split.tiled().level().name, "Level 1");
}

#[test]
fn a_pit_over_a_neighbour_leads_into_it_and_the_bot_follows() {
    let cellar = side_view(&["....", "....", ">...", "####"]);
    let game = assert_bot_wins(&with_neighbour(side_view(&["@...", "##.#"]), &cellar, [0, 2]));
    assert_eq!(game.carried().deaths, 0);
}

#[test]
fn from_above_an_edge_is_open_only_where_the_neighbour_is() {
    let project = with_neighbour(classic("@..\n..."), &classic("#..\n..."), [3, 0]);
    let mut game = start(&project);
    press(&mut game, "right:60");
    assert_player_at(&game, 2.6, 0.5);
    press(&mut game, "down:10,right:10");
    assert_eq!(game.tiled().level().name, "Level 2");
    assert_player_at(&game, 0.6, 1.5);
}

#[test]
fn a_neighbour_excuses_a_level_only_where_the_edge_is_open() {
    for (neighbour, is_error) in [("..", false), ("#.", true)] {
        let project = with_neighbour(classic("@#>"), &classic(neighbour), [3, 0]);
        let problems = problems_of(project.project(), project.level());
        assert_eq!((problems[0].kind, problems[0].is_error()), ("exit-unreachable", is_error));
    }
}

#[test]
fn a_start_that_walks_is_the_player_with_its_own_size() {
    let mut project = side_view(&["......", "......", "......", "......", "######"]);
    let components = project.project().kind(kinds::PLAYER).unwrap().components.clone();
    let mut giant = EntityKind { components, size: Extent::new(1.5, 3.0), ..EntityKind::new("giant") };
    giant.components.push(component::START.into());
    project.step(&Edit::PutKind(Box::new(giant)));
    put(&mut project, "giant", [0, 1]);
    project.step_level(LevelEdit::put_entity(Entity::new(EntityId(5), kinds::EXIT, [5, 3].into())));
    let mut game = start(&project);
    press(&mut game, "none:20");
    assert_player_at(&game, 0.75, 2.6);
    press(&mut game, "right:60");
    assert_eq!(game.outcome(), Outcome::Won, "its feet touch the exit");
}
