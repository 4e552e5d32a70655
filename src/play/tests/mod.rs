mod game;
mod runs;

use proptest::prelude::*;

use super::components::{Ball, Position};
use super::registry::{ComponentType, in_dependency_order};
use super::*;
use crate::field::Field;
use crate::grid::Cell;
use crate::project::Edit;
use crate::testing::{EXAMPLE, classic, seeded, state_of};

fn started(document: &Document) -> Game {
    Game::start(document, None).unwrap()
}

fn press(game: &mut Game, script: &str) {
    for (keys, ticks) in parse_script(script).unwrap() {
        (0..ticks).for_each(|_| game.tick(keys).unwrap());
    }
}

fn play(terrain: &str, script: &str) -> Game {
    let mut game = started(&classic(terrain));
    press(&mut game, script);
    game
}

fn effects(game: &mut Game) -> Vec<&'static str> {
    let name = |sound| if let Sound::Effect { name, .. } = sound { Some(name) } else { None };
    game.take_sounds().into_iter().filter_map(name).collect()
}

fn put(document: &mut Document, kind: &str, cell: [i32; 2]) {
    let id = Id::named(&format!("{cell:?}"));
    document.step(&Edit::put_entity(document.project().kind(kind).unwrap().instance(id, cell.into())));
}

/// Of the first entity of a kind.
fn set_field(document: &mut Document, level: usize, kind: &str, name: &str, value: Field) {
    let level = &document.project().levels[level];
    let mut entity = level.entities().find(|entity| entity.kind == kind).unwrap().clone();
    entity.fields.insert(name.into(), value);
    document.step(&Edit::InLevel(level.id, Box::new(Edit::put_entity(entity))));
}

/// The first exit of each leads to that of the other.
fn two_levels(first: &str, second: &str) -> Document {
    let mut document = classic(first);
    let level =
        crate::project::Level { id: Id(2), name: "Level 2".into(), ..classic(second).level().clone() };
    document.step(&Edit::AddLevel(Box::new(level)));
    for (from, to) in [(0, 1), (1, 0)] {
        let level = &document.project().levels[to];
        let to =
            Reference { level: level.id, entity: level.entities().find(|it| it.kind == "exit").unwrap().id };
        set_field(&mut document, from, "exit", "to", Field::Reference(Some(to)));
    }
    document
}

fn assert_near(found: [f64; 2], expected: [f64; 2]) {
    assert!(
        (found[0] - expected[0]).abs() + (found[1] - expected[1]).abs() < 1e-6,
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn the_player_stops_at_walls_and_slides_along_them() {
    let room = "######\n#@...#\n#....#\n######";
    assert_near(play(room, "right:10").player(1.0), [2.5, 1.5]);
    assert_near(play(room, "right:200").player(1.0), [4.6, 1.5]);
    assert_near(play(room, "right+up:200").player(1.0), [4.6, 1.4]);
}

#[test]
fn a_one_cell_gap_needs_no_exact_aim() {
    assert_near(play("@...\n##.#\n##.#", "right:17,down:60").player(1.0), [2.4, 2.6]);
}

#[test]
fn a_door_opens_only_for_its_key() {
    assert_eq!(play("@bA>", "right:100").outcome(), Outcome::Running);
    assert_eq!(play("@aA.A>", "right:100").outcome(), Outcome::Won);
    assert_eq!(play("@a%>", "right:100").outcome(), Outcome::Running);
}

#[test]
fn a_ball_keeps_bouncing_inside_its_room() {
    let mut game = play("@#####\n##...#\n##.o.#\n##...#", "");
    for _ in 0..600 {
        press(&mut game, "none:1");
        let (position, _) = game.world.query_mut::<(&Position, &Ball)>().into_iter().next().unwrap();
        assert!((crate::grid::Cell::under(position.now) - Cell::new(3, 2)).reach() <= 1);
    }
    let bounces = effects(&mut game).into_iter().filter(|&name| name == "bounce").count();
    assert!(bounces > 20, "{bounces}");
}

#[test]
fn walking_animates_and_each_press_of_space_sounds_once() {
    let tile = |script| play("@.......", script).figures(1.0)[0].tile;
    assert_ne!(tile("right:1"), tile("right:9"));
    assert_eq!(tile("right:1").flipped(crate::tileset::Flips::HORIZONTAL), tile("left:1"));
    assert_eq!(effects(&mut play("@", "space:30,none:1,space:1")), ["swing"; 2]);
}

#[test]
fn the_phases_run_in_order_and_stopping_releases_everything() {
    let mut game = play("@oaA>", "none:3");
    game.stop();
    let mut phases: Vec<_> =
        game.lifecycle().iter().map(|line| line.0.split(' ').next().unwrap().to_owned()).collect();
    phases.dedup();
    let expected = "EngineInit GameInstanceInit LoadMap OnRegister InitGame PreInitializeComponents InitializeComponent \
        PostInitializeComponents Login PlayerState Possess PostLogin BeginPlay StartPlay Tick EndPlay";
    assert_eq!(phases.join(" "), expected);
    assert_eq!(game.world.len(), 0);
    assert_eq!(game.take_sounds().last(), Some(&Sound::StopMusic));
}

#[test]
fn components_are_ordered_by_their_needs_and_a_cycle_is_named() {
    let order = |components: &[(&'static str, &'static [&'static str])]| {
        let components: Vec<_> = components
            .iter()
            .map(|&(name, needs)| ComponentType::new(name, "", |_, _| {}).needing(needs))
            .collect();
        let names =
            in_dependency_order(&components).map(|order| order.iter().map(|it| it.name).collect::<String>());
        names.unwrap_or_else(|error| error.to_string())
    };
    assert_eq!(order(&[("A", &["C"]), ("B", &[]), ("C", &["B"])]), "BCA");
    assert_eq!(order(&[("A", &["B"]), ("B", &["A"])]), "components depend on each other in a cycle: A, B");
    assert_eq!(order(&[("A", &["Z"])]), "component A depends on Z, which does not exist");
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn nothing_passes_through_a_wall_at_any_speed(moves in prop::collection::vec((0..2_usize, -40.0..40.0), 200)) {
        let document = classic(EXAMPLE);
        let collision = Collision::of(document.project(), document.level());
        let mut centre = [4.5, 4.5];
        for (axis, distance) in moves {
            let before = centre;
            physics::sweep(&collision, &mut centre, 0.4, axis, distance);
            let corner = |at: [f64; 2], by: f64| crate::grid::Rect::of(at.map(|at| (at + by).floor() as i32).into());
            let swept = [before, centre].map(|at| corner(at, -0.399).union(corner(at, 0.399)));
            prop_assert!(swept[0].union(swept[1]).cells().all(|cell| !collision.is_solid(cell)));
        }
    }
}
