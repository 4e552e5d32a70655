//! Dig: a small game on macroquad. Reach every chest, and then the stairs, before the pick breaks.
//! `cargo run --no-default-features --example dig`

mod game;
mod view;

use macroquad::prelude::*;
use warren::{Error, Files, Map};

use crate::game::{Game, Turn};
use crate::view::View;

const DIRECTIONS: [([KeyCode; 2], IVec2); 4] = [
    ([KeyCode::Up, KeyCode::W], IVec2::NEG_Y),
    ([KeyCode::Down, KeyCode::S], IVec2::Y),
    ([KeyCode::Left, KeyCode::A], IVec2::NEG_X),
    ([KeyCode::Right, KeyCode::D], IVec2::X),
];
/// A key that is held takes another turn after this many seconds.
const TURN_SECONDS: f64 = 0.18;

fn window() -> Conf {
    Conf { window_title: "Dig".into(), window_width: 960, window_height: 672, ..Conf::default() }
}

#[macroquad::main(window)]
async fn main() -> Result<(), Error> {
    // The level is inside the program, so the same code runs on the web.
    let files = Files::from_bytes([("mine.txt", include_bytes!("mine.txt"))]);
    loop {
        play(Map::open_in(&files, "mine.txt")?).await?;
    }
}

/// Returns when the player asks to start again.
async fn play(map: Map) -> Result<(), Error> {
    let mut view = View::new(&map)?;
    let mut game = Game::new(map);
    let mut last_turn = 0.0;
    loop {
        view.draw(&game);
        next_frame().await;
        if is_key_pressed(KeyCode::R) {
            return Ok(());
        }
        if let Some(direction) = wanted_direction(get_time() - last_turn) {
            last_turn = get_time();
            let turn = game.take_turn(direction)?;
            if let Turn::Dug(changes) = &turn {
                view.follow(changes);
            }
            println!("{turn}");
        }
    }
}

fn wanted_direction(seconds_since_turn: f64) -> Option<IVec2> {
    let may_repeat = seconds_since_turn > TURN_SECONDS;
    let is_wanted = |&key: &KeyCode| is_key_pressed(key) || (may_repeat && is_key_down(key));
    let (_, direction) = DIRECTIONS.iter().find(|(keys, _)| keys.iter().any(is_wanted))?;
    Some(*direction)
}
