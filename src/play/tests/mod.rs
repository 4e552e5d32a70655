//! Tests of the game, and the helpers that they share.

mod bot;
mod grids;
mod lifecycle;
mod live_and_replays;
mod monsters;
mod movement;
mod objects;
mod scripts;
mod shapes;
mod side_view;

use super::{Game, HitPoints, Sound, parse_script};
use crate::dungeon::kinds;
use crate::field::{Field, Reference};
use crate::grid::Point;
use crate::id::{EntityId, KindId, LevelId};
use crate::project::{Edit, Level, LevelEdit, TiledLevel};
use crate::testing::{TestProject, classic};

const FULL_HEALTH: Option<HitPoints> = Some(HitPoints { current: 5.0, max: 5.0 });

fn start(tiled: &TiledLevel) -> Game {
    Game::start(tiled, None).unwrap()
}

fn press(game: &mut Game, script: &str) {
    for (keys, ticks) in parse_script(script).unwrap() {
        for _ in 0..ticks {
            game.tick(keys).unwrap();
        }
    }
}

fn play(terrain: &str, script: &str) -> Game {
    let mut game = start(&classic(terrain));
    press(&mut game, script);
    game
}

/// The names of the sound effects since the last call.
fn effects(game: &mut Game) -> Vec<&'static str> {
    let name = |sound| if let Sound::Effect { name, .. } = sound { Some(name) } else { None };
    game.take_sounds().into_iter().filter_map(name).collect()
}

/// The centre of the first entity of a kind.
fn centre_of(game: &Game, kind: &str) -> Option<Point> {
    game.entities().into_iter().find(|entity| entity.kind == kind).map(|entity| entity.centre)
}

fn put(project: &mut TestProject, kind: &str, cell: [i32; 2]) {
    let id = EntityId::named(&format!("{cell:?}"));
    let entity = project.project().kind_named(kind).unwrap().instance(id, cell.into());
    project.step_level(LevelEdit::put_entity(entity));
}

/// Sets a field of the first entity of a kind in the level with this index.
fn set_field(project: &mut TestProject, level: usize, kind: KindId, name: &str, value: Field) {
    let level = &project.project().levels[level];
    let mut entity = level.entities().find(|entity| entity.kind == kind).unwrap().clone();
    entity.fields.insert(name.into(), value);
    let edit = LevelEdit::put_entity(entity).in_level(level.id);
    project.step(&edit);
}

/// The first exit of each level leads to that of the other.
fn two_levels(first: &str, second: &str) -> TestProject {
    let mut project = classic(first);
    let second = Level { id: LevelId(2), name: "Level 2".into(), ..classic(second).level().clone() };
    project.step(&Edit::AddLevel(Box::new(second)));
    for (from, to) in [(0, 1), (1, 0)] {
        let level = &project.project().levels[to];
        let exit = level.entities().find(|entity| entity.kind == kinds::EXIT).unwrap();
        let destination = Reference { level: level.id, entity: exit.id };
        set_field(&mut project, from, kinds::EXIT, "to", Field::Reference(Some(destination)));
    }
    project
}

#[track_caller]
fn assert_player_at(game: &Game, x: f64, y: f64) {
    let found = game.player(1.0);
    assert!((found.x - x).abs() + (found.y - y).abs() < 1e-6, "{found:?} is not ({x}, {y})");
}
