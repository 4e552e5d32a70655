//! The functions that an entity's script can call. Places are in cells, and times in seconds.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, Map};

use super::call::{Call, Command, Scene};
use crate::assets;
use crate::field::{Field, Fields};
use crate::grid::{Cell, Point, Vector};
use crate::hash;
use crate::language::{ScriptResult, thrown};
use crate::motion::TICKS_PER_SECOND;
use crate::play::components::Blueprint;
use crate::play::sight::sees;
use crate::rules::BIOME_TERRAIN;

pub const MAX_COMMANDS: usize = 4096;
const LARGEST_NUMBER: f64 = 1e5;
const USUAL_SECONDS_OF_TEXT: f64 = 2.0;
const SECOND: f64 = TICKS_PER_SECOND as f64;

pub type SharedCall = Rc<RefCell<Call>>;

/// Registers a function that gets the call before its own arguments.
macro_rules! function {
    ($engine:ident, $shared:ident, $name:literal, |$call:ident $(, $argument:ident: $type:ty)*| $body:expr) => {{
        let shared = $shared.clone();
        $engine.register_fn($name, move |$($argument: $type),*| -> ScriptResult<_> {
            let $call = &mut *shared.borrow_mut();
            $body
        });
    }};
}

pub fn register(engine: &mut Engine, shared: &SharedCall) {
    register_own_entity(engine, shared);
    register_level(engine, shared);
    register_player(engine, shared);
    function!(engine, shared, "sound", |call, name: &str| call.ask(Command::Sound(sound_named(name)?)));
    function!(engine, shared, "say", |call, text: Dynamic| call.say(&text, USUAL_SECONDS_OF_TEXT));
    function!(engine, shared, "say", |call, text: Dynamic, seconds: Dynamic| call
        .say(&text, number(&seconds)?));
    function!(engine, shared, "signal", |call, name: &str| call.ask(Command::Signal(name.into())));
    function!(engine, shared, "time", |call| Ok(f64::from(call.tick) / SECOND));
    function!(engine, shared, "random", |call| {
        call.rolls += 1;
        Ok(f64::from(hash::roll(call.seed, call.tick as i32, call.rolls)) / (f64::from(u32::MAX) + 1.0))
    });
}

fn register_own_entity(engine: &mut Engine, shared: &SharedCall) {
    function!(engine, shared, "field", |call, name: &str| {
        let Blueprint { entity, kind, .. } = call.own()?;
        let field = entity
            .fields
            .get(name)
            .ok_or_else(|| thrown(format!("{} has no field \"{name}\"", kind.name)))?;
        Ok(to_script(field))
    });
    function!(engine, shared, "x", |call| Ok(call.centre.x));
    function!(engine, shared, "y", |call| Ok(call.centre.y));
    function!(engine, shared, "move_to", |call, x: Dynamic, y: Dynamic| call.move_to(point(&x, &y)?));
    function!(engine, shared, "move_by", |call, x: Dynamic, y: Dynamic| {
        call.move_to(call.centre + point(&x, &y)?.to_vector())
    });
    function!(engine, shared, "set_velocity", |call, x: Dynamic, y: Dynamic| {
        call.ensure_component("Velocity")?;
        call.ensure_component("Collider")?;
        call.ask(Command::SetVelocity(point(&x, &y)?.to_vector() / SECOND))
    });
    function!(engine, shared, "set_blocking", |call, blocks: bool| call.ask(Command::SetBlocking(blocks)));
    function!(engine, shared, "set_visible", |call, shows: bool| call.ask(Command::SetVisible(shows)));
    function!(engine, shared, "animate", |call, name: &str| {
        let kind = &call.own()?.kind;
        if kind.animations.get(name).is_none_or(Vec::is_empty) {
            return Err(thrown(format!("{} has no animation \"{name}\"", kind.name)));
        }
        call.ask(Command::Animate(name.into()))
    });
    function!(engine, shared, "remove_self", |call| call.ask(Command::Remove));
}

fn register_level(engine: &mut Engine, shared: &SharedCall) {
    function!(engine, shared, "spawn_entity", |call, kind: &str, x: Dynamic, y: Dynamic| {
        call.spawn(kind, point(&x, &y)?, Map::new())
    });
    function!(engine, shared, "spawn_entity", |call, kind: &str, x: Dynamic, y: Dynamic, fields: Map| {
        call.spawn(kind, point(&x, &y)?, fields)
    });
    function!(engine, shared, "is_solid", |call, x: Dynamic, y: Dynamic| {
        Ok(call.scene()?.collision.is_solid(Cell::under(point(&x, &y)?)))
    });
    function!(engine, shared, "terrain", |call, x: Dynamic, y: Dynamic| {
        let cell = Cell::under(point(&x, &y)?);
        let tiled = &call.scene()?.tiled;
        let mut layers = tiled.level().terrains.iter().filter(|layer| layer.name != BIOME_TERRAIN);
        let terrain = layers.find_map(|layer| tiled.project().rules.terrain_coded(layer.cells().get(cell)));
        Ok(terrain.map_or(Dynamic::UNIT, |terrain| terrain.name.as_str().into()))
    });
    function!(engine, shared, "set_terrain", |call, x: Dynamic, y: Dynamic, name: &str| {
        let terrain = call.scene()?.tiled.project().rules.terrain_named(name);
        let terrain = terrain.ok_or_else(|| thrown(format!("there is no terrain \"{name}\"")))?;
        let (layer, code) = (Some(terrain.layer.clone()), terrain.code);
        call.ask(Command::Paint { layer, cell: Cell::under(point(&x, &y)?), code })
    });
    function!(engine, shared, "set_terrain", |call, x: Dynamic, y: Dynamic, _nothing: ()| {
        call.ask(Command::Paint { layer: None, cell: Cell::under(point(&x, &y)?), code: 0 })
    });
}

fn register_player(engine: &mut Engine, shared: &SharedCall) {
    function!(engine, shared, "player_x", |call| Ok(call.player.x));
    function!(engine, shared, "player_y", |call| Ok(call.player.y));
    function!(engine, shared, "sees_player", |call, range: Dynamic| {
        let collision = &call.scene()?.collision;
        let [from, to] = [call.centre, call.player].map(|point| collision.projection().to_ground(point));
        let range = number(&range)?;
        Ok(from.distance_to(to) <= range && sees(collision, from, to, range))
    });
    function!(engine, shared, "has_key", |call, lock: &str| Ok(call.keys.contains(lock)));
    function!(engine, shared, "hurt_player", |call, damage: Dynamic| call
        .ask(Command::HurtPlayer(number(&damage)?)));
    function!(engine, shared, "move_player", |call, x: Dynamic, y: Dynamic| {
        let place = point(&x, &y)?;
        if !call.scene()?.collision.area().contains(Cell::under(place)) {
            return Err(thrown("that place is outside the level"));
        }
        call.ask(Command::MovePlayer(place))
    });
    function!(engine, shared, "win", |call| call.ask(Command::Win));
}

impl Call {
    fn scene(&self) -> ScriptResult<&Scene> {
        self.scene.as_ref().ok_or_else(|| thrown("no game is running"))
    }

    fn own(&self) -> ScriptResult<&Blueprint> {
        self.blueprint.as_deref().ok_or_else(|| thrown("no game is running"))
    }

    fn ensure_component(&self, name: &str) -> ScriptResult<()> {
        let kind = &self.own()?.kind;
        if kind.has(name) { Ok(()) } else { Err(thrown(format!("{} needs the component {name}", kind.name))) }
    }

    fn ask(&mut self, command: Command) -> ScriptResult<()> {
        if self.commands.len() >= MAX_COMMANDS {
            return Err(thrown(format!("one call makes more changes than the limit of {MAX_COMMANDS}")));
        }
        self.commands.push(command);
        Ok(())
    }

    fn move_to(&mut self, place: Point) -> ScriptResult<()> {
        let limit = Vector::splat(LARGEST_NUMBER).to_point();
        self.centre = place.clamp(-limit, limit);
        self.ask(Command::MoveTo(self.centre))
    }

    fn say(&mut self, text: &Dynamic, seconds: f64) -> ScriptResult<()> {
        self.ask(Command::Say { text: text.to_string(), ticks: (seconds * SECOND) as u32 })
    }

    fn spawn(&mut self, kind: &str, centre: Point, values: Map) -> ScriptResult<()> {
        let found = self.scene()?.tiled.project().kind_named(kind);
        let kind = found.ok_or_else(|| thrown(format!("there is no entity kind \"{kind}\"")))?.id;
        let mut fields = Fields::new();
        for (name, value) in values {
            fields.insert(name.into(), from_script(&value)?);
        }
        self.ask(Command::Spawn { kind, centre, fields })
    }
}

/// Rhai keeps integers and floats apart, and a designer does not.
fn number(value: &Dynamic) -> ScriptResult<f64> {
    match value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64)) {
        Ok(number) if number.abs() <= LARGEST_NUMBER => Ok(number),
        Ok(number) => Err(thrown(format!("{number} is not a number within {LARGEST_NUMBER} of zero"))),
        Err(found) => Err(thrown(format!("a number is needed here, and this is of type {found}"))),
    }
}

fn point(x: &Dynamic, y: &Dynamic) -> ScriptResult<Point> {
    Ok(Point::new(number(x)?, number(y)?))
}

fn sound_named(name: &str) -> ScriptResult<&'static str> {
    let effects = || assets::SOUNDS.iter().map(|&(own, _)| own).filter(|&own| own != "music");
    effects().find(|&own| own == name).ok_or_else(|| {
        thrown(format!(
            "there is no sound \"{name}\"; there are: {}",
            effects().collect::<Vec<_>>().join(", ")
        ))
    })
}

/// A point names a cell, so a script gets that cell's centre. A reference or a tile says only whether it is set.
fn to_script(field: &Field) -> Dynamic {
    match field {
        &Field::Bool(value) => value.into(),
        &Field::Integer(value) => value.into(),
        &Field::Float(value) => value.into(),
        Field::Text(text)
        | Field::Multiline(text)
        | Field::File(text)
        | Field::Class(text)
        | Field::Enum { value: text, .. } => text.as_str().into(),
        Field::Colour(channels) => {
            channels.iter().map(|&channel| i64::from(channel).into()).collect::<Array>().into()
        }
        Field::Point(corner) => {
            Map::from([("x".into(), (corner.x + 0.5).into()), ("y".into(), (corner.y + 0.5).into())]).into()
        }
        Field::Reference(target) => target.is_some().into(),
        Field::Tile(block) => block.is_some().into(),
        Field::List(_, items) => items.iter().map(to_script).collect::<Array>().into(),
    }
}

fn from_script(value: &Dynamic) -> ScriptResult<Field> {
    if let Ok(flag) = value.as_bool() {
        Ok(Field::Bool(flag))
    } else if let Ok(whole) = value.as_int() {
        Ok(Field::Integer(whole))
    } else if value.is_string() {
        Ok(Field::Text(value.to_string()))
    } else {
        number(value).map(Field::Float)
    }
}
