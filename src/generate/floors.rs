//! Generates the floors of a dungeon, and links each one's exit with the next one's stairs.
//!
//! Each floor is walked from its stairs to its exit with its own keys alone, so the whole dungeon can be finished.

use super::cast::{stairs_up_id, target_field_of};
use super::catalogue::Catalogue;
use super::job::{Job, Outcome, new_level_id};
use super::progress::Progress;
use super::settings::FLOORS;
use crate::error::{Context, Result, ensure, error};
use crate::field::{self, Field, Reference};
use crate::id::{EntityId, LevelId};
use crate::project::{Entity, Floor, Generated, Level, Part, Recipe};

/// The levels of a new project, from the first floor down.
#[derive(Clone, Debug)]
pub struct Dungeon {
    pub floors: Vec<Generated>,
    pub warnings: Vec<String>,
}

/// A floor that has been generated, and is still to be linked.
pub struct NewFloor<'a> {
    pub id: LevelId,
    /// The level as it was, if there was one. It has the entities that were placed by hand.
    pub old_level: Option<&'a Level>,
    pub outcome: Outcome,
    /// Those of the hand-placed entities that linking has changed.
    pub changed_by_linking: Vec<Entity>,
}

/// The recipe for each floor. `dungeon` is what they are to share.
pub fn floor_recipes(recipe: &Recipe, dungeon: LevelId) -> Result<Vec<Recipe>> {
    recipe.validate()?;
    let count = FLOORS.value_in(recipe) as u32;
    if count == 1 {
        return Ok(vec![Recipe { floor: None, ..recipe.clone() }]);
    }
    for part in [Part::Exit, Part::Stairs] {
        ensure!(
            !recipe.content.leaves_out(part),
            "setting `floors`: more than one needs a kind for the {}",
            part.name()
        );
    }
    Ok((0..count).map(|depth| Recipe { floor: Some(Floor { dungeon, depth }), ..recipe.clone() }).collect())
}

/// Generates all the levels of a new project.
pub fn generate_floors(recipe: &Recipe, catalogue: &Catalogue) -> Result<Dungeon> {
    let mut floors = Vec::new();
    for recipe in floor_recipes(recipe, new_level_id(0))? {
        floors.push(NewFloor::of(
            Job { recipe: &recipe, catalogue, base: None, progress: &Progress::default() }.run(),
            &recipe,
            None,
        )?);
    }
    link_floors(&mut floors, &[], catalogue)?;
    let warnings = warnings_of(&floors);
    Ok(Dungeon { floors: floors.into_iter().map(|floor| floor.outcome.generated).collect(), warnings })
}

/// A warning that several floors have comes once.
pub fn warnings_of(floors: &[NewFloor]) -> Vec<String> {
    let mut warnings = Vec::new();
    for warning in floors.iter().flat_map(|floor| &floor.outcome.warnings) {
        if !warnings.contains(warning) {
            warnings.push(warning.clone());
        }
    }
    warnings
}

impl<'a> NewFloor<'a> {
    /// A failure names its floor, if the dungeon has several.
    pub fn of(outcome: Result<Outcome>, recipe: &Recipe, old_level: Option<&'a Level>) -> Result<Self> {
        let outcome = match recipe.floor {
            Some(floor) => outcome.within(|| format!("floor {}", floor.depth + 1))?,
            None => outcome?,
        };
        let id = old_level.map_or_else(|| new_level_id(recipe.depth()), |level| level.id);
        Ok(Self { id, old_level, outcome, changed_by_linking: Vec::new() })
    }

    fn entity_mut(&mut self, id: EntityId) -> Option<&mut Entity> {
        if let Some(generated) = self.outcome.generated.entities.iter_mut().find(|entity| entity.id == id) {
            return Some(generated);
        }
        self.changed_by_linking.push(self.old_level?.entity(id).filter(|entity| entity.by_hand)?.clone());
        self.changed_by_linking.last_mut()
    }

    fn lead(&mut self, from: EntityId, to: Option<Reference>, catalogue: &Catalogue) -> Option<()> {
        let entity = self.entity_mut(from)?;
        let kind = catalogue.kinds.iter().find(|kind| kind.id == entity.kind)?;
        entity.fields.insert(target_field_of(kind).into(), Field::Reference(to));
        Some(())
    }
}

/// `former` are levels that were floors of this dungeon, and are no longer. The last exit stops leading to them.
pub fn link_floors(floors: &mut [NewFloor], former: &[LevelId], catalogue: &Catalogue) -> Result<()> {
    for depth in 1..floors.len() {
        let no_space =
            || error!("floors {depth} and {} have no space for the stairs between them", depth + 1);
        let exit = Reference {
            level: floors[depth - 1].id,
            entity: floors[depth - 1].outcome.exit.ok_or_else(no_space)?,
        };
        let stairs = Reference { level: floors[depth].id, entity: stairs_up_id() };
        floors[depth - 1].lead(exit.entity, Some(stairs), catalogue).ok_or_else(no_space)?;
        floors[depth].lead(stairs.entity, Some(exit), catalogue).ok_or_else(no_space)?;
    }
    if let Some(last) = floors.last_mut()
        && let Some(exit) = last.outcome.exit
        && let Some(old_exit) = last.old_level.and_then(|level| level.entity(exit))
        && field::references(&old_exit.fields).any(|target| former.contains(&target.level))
    {
        last.lead(exit, None, catalogue);
    }
    Ok(())
}
