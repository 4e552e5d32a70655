//! Monsters, traps, death, levels and the side view.

use super::*;
use crate::field::{Field, FieldType};
use crate::project::{Edit, EntityKind, kinds};

fn centre_of(game: &Game, kind: &str) -> Option<Point> {
    game.entities().into_iter().find(|entity| entity.1 == kind).map(|entity| entity.2)
}

/// The lowest and highest x that an entity reaches while nobody touches a key.
fn range_of(game: &mut Game, kind: &str, ticks: u32) -> [f64; 2] {
    let mut step = || game.tick(Keys::default()).map(|()| centre_of(game, kind).unwrap()[0]).unwrap();
    (0..ticks).map(|_| step()).fold([f64::MAX, f64::MIN], |[least, most], x| [least.min(x), most.max(x)])
}

#[test]
fn a_monster_sees_chases_round_a_corner_and_gives_up() {
    let mut game = play(
        ".....@....m\n.##########\n...........\n##########.\n...........\n.##########\n...........",
        "none:5",
    );
    let is_chasing = |game: &Game| {
        game.sketches(1.0).iter().any(|it| matches!(it, Sketch::Sight { is_chasing: true, .. }))
    };
    assert!(is_chasing(&game));
    press(&mut game, "left:50,down:20,right:100,down:20");
    assert!(is_chasing(&game) && centre_of(&game, "monster").unwrap()[0] < 2.0, "it goes the long way round");
    press(&mut game, "left:100,down:20,right:100");
    assert!(!is_chasing(&game));
    press(&mut game, "none:1200");
    assert!(centre_of(&game, "monster").is_some_and(|[x, y]| x > 6.0 && y < 1.0), "it goes home");
}

#[test]
fn a_monster_behind_a_wall_sees_nothing_and_walks_its_route() {
    let mut document = classic("@#m.........");
    assert!(range_of(&mut started(&document), "monster", 3000)[1] < 6.0, "with no route it stays near home");
    set_field(
        &mut document,
        0,
        "monster",
        "patrol",
        Field::List(FieldType::Point, vec![Field::Point([11.0, 0.0]), Field::Point([4.0, 0.0])]),
    );
    let mut game = started(&document);
    press(&mut game, "none:300");
    assert_eq!(range_of(&mut game, "monster", 1500).map(f64::floor), [4.0, 11.0]);
    assert_eq!(game.health(), Some([5.0; 2]));
}

#[test]
fn two_swings_kill_a_monster_but_not_through_a_wall() {
    let fight = "right:1,space:1,none:20,space:1,none:20,space:1,none:20,space:1,none:20";
    let game = play("@.m#", fight);
    assert_eq!((game.carried().kills, game.health()), (1, Some([5.0; 2])));
    assert_eq!(play("@#\n#m", &format!("right+down:9,{fight},down:1,{fight}")).carried().kills, 0);
}

#[test]
fn death_brings_a_new_pawn_at_the_start_who_keeps_what_was_carried() {
    let mut game = play("@.........a$..m", "right:115");
    while !game.is_dead() {
        press(&mut game, "none:1");
        assert!(game.ticks() < 1000);
    }
    assert!(effects(&mut game).ends_with(&["hurt", "death"]));
    press(&mut game, "none:45");
    assert_eq!((game.player(1.0), game.health()), ([0.5, 0.5], Some([5.0; 2])));
    let Carried { keys, treasure, deaths, .. } = game.carried();
    assert_eq!((keys.len(), *treasure, *deaths, game.run().trace.deaths.len()), (1, 10, 1, 1));
    assert!(game.lifecycle().last().unwrap().0.starts_with("RestartPlayer"));
}

#[test]
fn a_trap_hurts_only_while_it_is_up() {
    let mut document = classic("@....");
    put(&mut document, "trap", [2, 0]);
    let health_after = |script| {
        let mut game = started(&document);
        press(&mut game, script);
        game.health().unwrap()[0]
    };
    assert_eq!([health_after("right:40,none:200"), health_after("none:70,right:20")], [5.0, 4.0]);
}

#[test]
fn an_exit_leads_to_another_level_with_what_is_carried_and_back() {
    let mut game = started(&two_levels("@a$>", "@>..A>"));
    press(&mut game, "right:25,none:30");
    assert_eq!(
        (game.document().level().name.as_str(), game.player(1.0), game.carried().treasure),
        ("Level 2", [1.5, 0.5], 10)
    );
    press(&mut game, "right:12,left:8,none:2");
    assert_eq!((game.document().level().name.as_str(), centre_of(&game, "key")), ("Level 1", None));
    press(&mut game, "left:12,right:70");
    assert_eq!(game.outcome(), Outcome::Won);
    assert_eq!(game.lifecycle().iter().filter(|line| line.0.starts_with("EndPlay")).count(), 3);
}

#[test]
fn a_kind_of_ones_own_acts_by_its_components() {
    let mut document = classic("@....>");
    let components = ["Health"].map(String::from).into();
    let fields = [("health".into(), Field::Integer(1))].into();
    document.step(&Edit::PutKind(
        "urn".into(),
        Box::new(EntityKind { blocks: true, components, fields, ..EntityKind::new("urn") }),
    ));
    put(&mut document, "urn", [2, 0]);
    let mut game = started(&document);
    press(&mut game, "right:100");
    assert_near(game.player(1.0), [1.6, 0.5]);
    press(&mut game, "right+space:100");
    assert_eq!(game.outcome(), Outcome::Won);
}

#[test]
fn sounds_are_panned_and_fade_with_distance() {
    let heard = |terrain: &str| {
        let bounce = |sound| {
            if let Sound::Effect { name: "bounce", gain, pan } = sound { Some((gain, pan)) } else { None }
        };
        play(terrain, "none:30").take_sounds().into_iter().find_map(bounce)
    };
    let (near, far) = (heard("o#@").unwrap(), heard("@#######o").unwrap());
    assert!(near.0 > 2.0 * far.0 && near.1 < 0.0 && far.1 > 0.8, "{near:?} {far:?}");
    assert_eq!(heard("@################o"), None);
}

#[test]
fn balls_bounce_off_each_other() {
    let mut game = play("@#o..o.o..o", "");
    for _ in 0..2000 {
        press(&mut game, "none:1");
        let mut balls: Vec<_> =
            game.entities().into_iter().filter(|it| it.1 == kinds::BALL).map(|it| it.2[0]).collect();
        assert!(balls.is_sorted());
        balls.dedup_by(|a, b| *a - *b < 0.3);
        assert_eq!(balls.len(), 4);
    }
}

#[test]
fn in_side_view_the_player_falls_jumps_and_climbs() {
    let mut document = classic(
        &["..........", "........#.", "........#.", "@.......#.", "........#.", "...##...#."].join("\n"),
    );
    document.step(&Edit::SetSideView(true));
    (1..6).for_each(|y| put(&mut document, "ladder", [7, y]));
    let mut game = started(&document);
    press(&mut game, "right:60");
    assert_near(game.player(1.0), [2.6, 5.6]);
    press(&mut game, "right+up:1,right:80");
    assert_near(game.player(1.0), [7.6, 5.6]);
    press(&mut game, "up:30,none:60");
    assert!((game.player(1.0)[1] - 3.35).abs() < 0.01, "a climber hangs on");
    press(&mut game, "up:60,right:80");
    assert_near(game.player(1.0), [9.6, 5.6]);
    let survey = crate::project::Survey::of(document.project(), document.level());
    assert!(
        crate::project::problems(document.project(), document.level(), &survey)
            .iter()
            .any(|it| it.kind == "side-view")
    );
    assert!(Bot::new(&game).is_err());
}

#[test]
fn in_side_view_a_monster_keeps_to_its_platform() {
    let mut document = classic("@#..m...\n##.###..\n##......");
    document.step(&Edit::SetSideView(true));
    assert_eq!(range_of(&mut started(&document), "monster", 900).map(f64::floor), [3.0, 5.0]);
}
