//! What reaches a running game from outside: edits to the project, no-clip and the inspector's changes.

use std::collections::HashMap;

use hecs::Entity;

use super::components::{Collider, Health, Origin, PlayerState, Position};
use super::lifecycle::origins;
use super::{Event, Game, PROPERTIES, physics};
use crate::error::{Result, ensure, error};
use crate::id::Id;
use crate::project::{Edit, Project, kinds};

impl Game {
    /// It holds from the next tick, and is recorded. One that fails is not.
    pub fn apply(&mut self, event: Event) -> Result<()> {
        match &event {
            Event::Edit(project) => self.follow(project)?,
            &Event::NoClip(is_on) => self.resources.no_clip = is_on,
            &Event::Set { serial, property, value } => {
                ensure!(value.abs() <= 1e6, "{value} is out of range");
                let entity = self.find(serial).ok_or_else(|| error!("that entity is gone"))?;
                (PROPERTIES[property].set)(&self.world, entity, value);
            }
        }
        self.free_the_buried();
        self.run.note_event(event);
        Ok(())
    }

    pub(super) fn find(&self, serial: u32) -> Option<Entity> {
        self.world.query::<(Entity, &Origin)>().iter().find(|it| it.1.serial == serial).map(|it| it.0)
    }

    /// An entity that was added, or whose fields or kind were changed, starts afresh. The rest carry on.
    fn follow(&mut self, project: &Project) -> Result<()> {
        ensure!(project.level(self.resources.level).is_some(), "the level that was being played is gone");
        let mut document = self.document.snapshot();
        document.apply_for_good(&Edit::Reload(Box::new(project.clone())))?;
        let (old, new) = (origins(&self.document)?, origins(&document)?);
        let player_changed = self.document.project().kind(kinds::PLAYER) != project.kind(kinds::PLAYER);
        self.document = document;
        self.load_collision();
        (self.resources.side_view, self.resources.scent) =
            (self.document.level().side_view, super::sight::Scent::default());
        let mut stale: HashMap<Id, Origin> =
            old.into_iter().map(|origin| (origin.entity.id, origin)).collect();
        let mut fresh = Vec::new();
        for origin in new {
            let (id, level) = (origin.entity.id, self.resources.level);
            let is_same = |old: &Origin| {
                (&old.entity, &old.kind, old.layer) == (&origin.entity, &origin.kind, origin.layer)
            };
            if !stale.get(&id).is_some_and(is_same) {
                self.resources.carried.gone.remove(&(level, id));
                fresh.push(origin);
            } else if stale.remove(&id).is_some()
                && origin.blocks
                && self.resources.carried.gone.contains(&(level, id))
            {
                self.resources.collision.release(&origin.entity);
            }
        }
        let outdated = self
            .world
            .query_mut::<(Entity, &Origin)>()
            .into_iter()
            .filter(|it| stale.contains_key(&it.1.entity.id));
        outdated
            .map(|it| it.0)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|entity| _ = self.world.despawn(entity));
        fresh.into_iter().for_each(|origin| _ = self.spawn_whole(origin));
        self.begun.retain(|&entity| self.world.contains(entity));
        self.link();
        if player_changed { self.remake_player() } else { Ok(()) }
    }

    /// Where they stand, and no more hurt than they were.
    fn remake_player(&mut self) -> Result<()> {
        let (origin, lost) = (
            self.player_origin(Some(self.player(1.0)))?,
            self.health().map_or(0.0, |[now, most]| most - now),
        );
        for state in self.world.query_mut::<&mut PlayerState>() {
            let entity =
                crate::project::Entity { position: state.origin.entity.position, ..origin.entity.clone() };
            state.origin = Origin { entity, ..origin.clone() };
        }
        if let Some(old) = self.pawn() {
            _ = self.world.despawn(old);
            let pawn = self.spawn_whole(origin);
            self.take_control(pawn);
            self.world
                .get::<&mut Health>(pawn)
                .into_iter()
                .for_each(|mut health| health.now = (health.most - lost).max(1.0));
        }
        Ok(())
    }

    /// Moves whatever is now in a wall to the nearest open cell.
    fn free_the_buried(&mut self) {
        let flier = self.pawn().filter(|_| self.resources.no_clip);
        for (entity, position, collider) in self.world.query_mut::<(Entity, &mut Position, &Collider)>() {
            if let Some(free) = physics::way_out(&self.resources.collision, position.now, collider.half)
                .filter(|_| Some(entity) != flier)
            {
                *position = Position::at(free);
            }
        }
    }
}
