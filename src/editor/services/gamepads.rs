//! Reads the gamepads that are plugged in.

use gilrs::{Axis, Button, Gilrs};

use crate::editor::model::Gamepad;

/// The system is asked for them only once a game is played.
#[derive(Default)]
pub enum Gamepads {
    #[default]
    NotAsked,
    Unavailable,
    Open(Box<Gilrs>),
}

impl Gamepads {
    /// What all the gamepads hold together.
    pub fn read(&mut self) -> Gamepad {
        if matches!(self, Self::NotAsked) {
            *self = match Gilrs::new() {
                Ok(gilrs) => Self::Open(Box::new(gilrs)),
                Err(cause) => {
                    log::debug!("gamepads cannot be read: {cause}");
                    Self::Unavailable
                }
            };
        }
        let mut held = Gamepad::default();
        let Self::Open(gilrs) = self else { return held };
        // Taking the events brings each gamepad's state up to date.
        while gilrs.next_event().is_some() {}
        for (_, pad) in gilrs.gamepads() {
            let pressed = |button| f32::from(u8::from(pad.is_pressed(button)));
            held.stick[0] +=
                pad.value(Axis::LeftStickX) + pressed(Button::DPadRight) - pressed(Button::DPadLeft);
            held.stick[1] +=
                pad.value(Axis::LeftStickY) + pressed(Button::DPadUp) - pressed(Button::DPadDown);
            held.south |= pad.is_pressed(Button::South);
            held.west |= pad.is_pressed(Button::West);
        }
        held
    }
}
