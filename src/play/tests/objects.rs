//! Tests of doors, traps, exits, a designer's own kinds, and the sounds that entities make.

use super::{assert_player_at, centre_of, play, press, put, start, two_levels};
use crate::field::{Field, Fields};
use crate::grid::Point;
use crate::play::{Outcome, Sound};
use crate::project::{Edit, EntityKind};
use crate::testing::classic;

#[test]
fn a_door_opens_only_for_its_key() {
    assert_eq!(play("@bA>", "right:100").outcome(), Outcome::Running);
    assert_eq!(play("@aA.A>", "right:100").outcome(), Outcome::Won);
    assert_eq!(play("@a%>", "right:100").outcome(), Outcome::Running);
}

#[test]
fn a_trap_hurts_only_while_it_is_up() {
    let mut project = classic("@....");
    put(&mut project, "trap", [2, 0]);
    for (script, health) in [("right:40,none:200", 5.0), ("none:70,right:20", 4.0)] {
        let mut game = start(&project);
        press(&mut game, script);
        assert_eq!(game.health().unwrap().current, health, "{script}");
    }
}

#[test]
fn an_exit_leads_to_another_level_with_what_is_carried_and_back() {
    let mut game = start(&two_levels("@a$>", "@>..A>"));
    press(&mut game, "right:25,none:30");
    assert_eq!(game.tiled().level().name, "Level 2");
    assert_eq!(game.player(1.0), Point::new(1.5, 0.5));
    assert_eq!(game.carried().treasure, 10);

    press(&mut game, "right:12,left:8,none:2");
    assert_eq!(game.tiled().level().name, "Level 1");
    assert_eq!(centre_of(&game, "key"), None);

    press(&mut game, "left:12,right:70");
    assert_eq!(game.outcome(), Outcome::Won);
    let levels_ended = game.lifecycle().iter().filter(|(line, _)| line.starts_with("EndPlay")).count();
    assert_eq!(levels_ended, 3);
}

#[test]
fn a_kind_of_ones_own_acts_by_its_components() {
    let mut project = classic("@....>");
    let urn = EntityKind {
        blocks: true,
        components: vec!["Health".into()],
        fields: Fields::from([("health".into(), Field::Integer(1))]).into(),
        ..EntityKind::new("urn")
    };
    project.step(&Edit::PutKind(Box::new(urn)));
    put(&mut project, "urn", [2, 0]);
    let mut game = start(&project);
    press(&mut game, "right:100");
    assert_player_at(&game, 1.6, 0.5);
    press(&mut game, "right+space:100");
    assert_eq!(game.outcome(), Outcome::Won);
}

#[derive(Debug, PartialEq)]
struct Heard {
    gain: f32,
    pan: f32,
}

fn first_bounce(terrain: &str) -> Option<Heard> {
    play(terrain, "none:30").take_sounds().into_iter().find_map(|sound| match sound {
        Sound::Effect { name: "bounce", gain, pan } => Some(Heard { gain, pan }),
        _ => None,
    })
}

#[test]
fn sounds_are_panned_and_fade_with_distance() {
    let near_left = first_bounce("o#@").unwrap();
    let far_right = first_bounce("@#######o").unwrap();
    assert!(near_left.gain > 2.0 * far_right.gain, "{near_left:?} {far_right:?}");
    assert!(near_left.pan < 0.0, "{near_left:?}");
    assert!(far_right.pan > 0.8, "{far_right:?}");
    assert_eq!(first_bounce("@################o"), None);
}
