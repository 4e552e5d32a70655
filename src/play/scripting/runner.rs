//! The scripts of a game: which of their handlers are due, and what they have said and changed.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::rc::Rc;

use hecs::Entity;
use rhai::{Dynamic, Map};

use super::call::{Command, Scene};
use super::interpreter::{Handler, Interpreter, Program};
use crate::grid::Point;
use crate::hash;
use crate::id::KindId;
use crate::language::Failure;
use crate::play::components::{Blueprint, Script};
use crate::play::resources::Resources;
use crate::project::TiledLevel;

/// Signals past this many in one part of a tick wait for the next, so that scripts which answer each other cannot hang it.
const MAX_CALLS_AT_ONCE: usize = 20_000;
const MAX_WAITING_CALLS: usize = 100_000;
/// How many failures and printed lines are kept.
const MAX_NOTES: usize = 200;

/// Why the scripts of a kind have stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptFailure {
    pub kind: KindId,
    pub kind_name: String,
    pub failure: Failure,
}

impl fmt::Display for ScriptFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the script of \"{}\" stopped: {}", self.kind_name, self.failure)
    }
}

struct Instance {
    entity: Entity,
    blueprint: Rc<Blueprint>,
    program: Rc<Program>,
    /// The script's `this`.
    variables: Dynamic,
}

#[derive(Default)]
pub struct Scripts {
    /// There is none in a game that has met no script.
    interpreter: Option<Interpreter>,
    /// The scripts that are running, by their entities' serials.
    instances: BTreeMap<u32, Instance>,
    due: VecDeque<(u32, Handler)>,
    calls: usize,
    /// The walls' revision that the scene was taken at.
    scene_revision: Option<u32>,
    pub failures: Vec<ScriptFailure>,
    /// What was said and printed, the latest last.
    pub lines: VecDeque<String>,
}

/// What one handler asked for.
pub struct Answer {
    pub entity: Entity,
    pub commands: Vec<Command>,
}

impl Scripts {
    pub fn is_idle(&self) -> bool {
        self.instances.is_empty()
    }

    /// Compiles an entity's script. Its `on_begin` is then due.
    pub fn add(&mut self, entity: Entity, blueprint: &Blueprint) {
        match self.interpreter.get_or_insert_default().program(&blueprint.kind.script) {
            Ok(program) => {
                let variables = Map::new().into();
                let instance = Instance { entity, blueprint: Rc::new(blueprint.clone()), program, variables };
                self.instances.insert(blueprint.serial, instance);
                self.due.push_back((blueprint.serial, Handler::Begin));
            }
            Err(failure) => self.note_failure(blueprint, failure),
        }
    }

    pub fn end_level(&mut self) {
        self.instances.clear();
        self.due.clear();
    }

    /// Stops an entity's script.
    pub fn stop(&mut self, blueprint: &Blueprint, failure: Failure) {
        self.instances.remove(&blueprint.serial);
        self.note_failure(blueprint, failure);
    }

    fn note_failure(&mut self, blueprint: &Blueprint, failure: Failure) {
        let failure =
            ScriptFailure { kind: blueprint.kind.id, kind_name: blueprint.kind.name.clone(), failure };
        if self.failures.len() < MAX_NOTES && !self.failures.contains(&failure) {
            self.failures.push(failure);
        }
    }

    pub fn note_line(&mut self, line: String) {
        if self.lines.len() == MAX_NOTES {
            self.lines.pop_front();
        }
        self.lines.push_back(line);
    }

    /// Returns false if too many calls are waiting already.
    pub fn queue(&mut self, serial: u32, handler: Handler) -> bool {
        let has_room = self.due.len() < MAX_WAITING_CALLS;
        if has_room && self.instances.get(&serial).is_some_and(|instance| instance.program.has(&handler)) {
            self.due.push_back((serial, handler));
        }
        has_room
    }

    /// Forgets the scripts of entities that are gone, and makes `on_tick` due for the others.
    pub fn queue_ticks(&mut self, world: &hecs::World) {
        self.instances.retain(|_, instance| world.satisfies::<&Script>(instance.entity));
        let ticking = self.instances.iter().filter(|(_, instance)| instance.program.has(&Handler::Tick));
        self.due.extend(ticking.map(|(&serial, _)| (serial, Handler::Tick)));
    }

    /// Shows the scripts the game as it is now.
    pub fn look_at(&mut self, tiled: &TiledLevel, resources: &Resources) {
        let Some(interpreter) = &self.interpreter else { return };
        let mut call = interpreter.call.borrow_mut();
        if self.scene_revision.replace(resources.walls_revision) != Some(resources.walls_revision) {
            call.scene = Some(Scene { tiled: tiled.clone(), collision: resources.collision.clone() });
        }
        call.keys.clone_from(&resources.carried.keys);
        call.player = resources.collision.projection().ground_to_cells(resources.player);
        call.tick = resources.tick;
    }

    /// How many of the calls that are due are made in this part of the tick.
    pub fn calls_allowed(&self) -> usize {
        self.instances.len() + MAX_CALLS_AT_ONCE
    }

    pub fn has_due_calls(&self) -> bool {
        !self.due.is_empty()
    }

    /// Makes the next call that is due. A call that fails stops its script, and changes nothing.
    /// `centre_of` gives an entity's centre in cells, unless it is gone.
    pub fn call_next(&mut self, centre_of: impl Fn(Entity) -> Option<Point>) -> Option<Answer> {
        let (serial, handler) = self.due.pop_front()?;
        let instance = self.instances.get_mut(&serial).filter(|instance| instance.program.has(&handler))?;
        let interpreter = self.interpreter.as_ref()?;
        self.calls += 1;
        {
            let mut call = interpreter.call.borrow_mut();
            call.centre = centre_of(instance.entity)?;
            call.blueprint = Some(instance.blueprint.clone());
            call.seed = hash::combine(serial.into(), self.calls as u64);
            call.rolls = 0;
        }
        let result = interpreter.run(&instance.program, &handler, &mut instance.variables);
        let commands = std::mem::take(&mut interpreter.call.borrow_mut().commands);
        match result {
            Ok(()) => Some(Answer { entity: instance.entity, commands }),
            Err(failure) => {
                let blueprint = instance.blueprint.clone();
                self.stop(&blueprint, failure);
                None
            }
        }
    }
}
