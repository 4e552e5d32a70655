//! Choosing each sprite's frame, by what its entity is doing.

use hecs::{Entity, World};

use crate::grid::Cell;
use crate::play::Resources;
use crate::play::components::{Animation, Appearance, Origin, Patrol, Trap, Velocity, Walker};
use crate::tileset::Flips;

const FRAME_TICKS: u32 = 7;
const IDLE_FRAME_TICKS: u32 = 20;

impl Animation {
    fn pace(&self) -> u32 {
        if self.action == "idle" { IDLE_FRAME_TICKS } else { FRAME_TICKS }
    }

    /// An action that the kind has no frames for shows those of `idle`.
    fn show(&self, origin: &Origin, appearance: &mut Appearance) {
        let side = match self.facing {
            Cell { y: -1, .. } => "_up",
            Cell { y: 0, .. } => "_side",
            _ => "",
        };
        let named = |(action, side): (&str, &str)| {
            origin
                .kind
                .animations
                .iter()
                .find(|(name, frames)| name.strip_suffix(side) == Some(action) && !frames.is_empty())
        };
        let frames = [(self.action, side), (self.action, ""), ("idle", "")].into_iter().find_map(named);
        let frame = frames.map(|(_, frames)| frames[(self.age / self.pace()) as usize % frames.len()]);
        if let Some(tile) = frame.or_else(|| origin.kind.sprite_of(&origin.entity)) {
            appearance.tile = tile.flipped(if self.facing.x < 0 { Flips::HORIZONTAL } else { Flips::NONE });
        }
    }
}

pub fn show_first_frame(world: &mut World, entity: Entity) {
    if let Ok((origin, animation, appearance)) =
        world.query_one_mut::<(&Origin, &Animation, &mut Appearance)>(entity)
    {
        animation.show(origin, appearance);
    }
}

pub fn animate(world: &mut World, resources: &mut Resources) {
    type Causes<'a> = (Option<&'a Velocity>, Option<&'a Walker>, Option<&'a Trap>, Option<&'a Patrol>);
    for (origin, animation, appearance, causes) in
        world.query_mut::<(&Origin, &mut Animation, &mut Appearance, Causes)>()
    {
        let (velocity, walker, trap, patrol) = causes;
        let [x, y] = velocity.map_or([0.0; 2], |velocity| velocity.0);
        let is_moving =
            x != 0.0 || y.abs() > 1e-6 && (!resources.side_view || walker.is_some_and(|it| it.is_climbing));
        let attacks = walker.is_some_and(|walker| walker.swing_left > 0)
            || trap.is_some_and(|trap| trap.is_armed_in(0.0));
        let action = match () {
            () if animation.action == "open" => "open",
            () if attacks => "attack",
            () if is_moving => "walk",
            () => "idle",
        };
        let turned = patrol.filter(|_| x.abs() > 0.005).map(|_| Cell::new(x.signum() as i32, 0));
        let facing = walker.map(|walker| walker.facing).or(turned).unwrap_or(animation.facing);
        let is_new = (action, facing) != (animation.action, animation.facing);
        if action != animation.action {
            animation.age = 0;
        }
        (animation.action, animation.facing) = (action, facing);
        if is_new || animation.age.is_multiple_of(animation.pace()) {
            animation.show(origin, appearance);
        }
        animation.age += 1;
    }
}
