//! Generating within a project: all the edits that give it a recipe's level, or its floors.

use super::demo_kinds::kinds_for_generated;
use super::ldtk::world_grid;
use super::native::{Preset, catalogue_of, kinds_named_in};
use super::own_things::{guess_content, kinds_in_parts, prepare_terrains};
use crate::error::Result;
use crate::generate::{Base, Job, NewFloor, Progress, floor_recipes, link_floors, warnings_of};
use crate::grid::{Cell, MAX_SIDE, Pixel, PixelSize, Rect, Size};
use crate::id::LevelId;
use crate::project::{Content, Edit, Generated, Level, LevelEdit, Project, Recipe};
use crate::tileset::Paint;

/// What is to be generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A level, with the other floors of its dungeon.
    Level(LevelId),
    Selection(LevelId, Rect),
    /// A level that is added, with the layers of this one.
    NewLevelLike(LevelId),
}

pub struct Request<'a> {
    pub recipe: &'a Recipe,
    pub target: Target,
    /// Whether a level may have fewer rooms than the recipe asks for, to fit the recipe's size.
    pub may_drop_rooms: bool,
    pub progress: &'a Progress,
}

pub struct Generation {
    pub edits: Vec<Edit>,
    /// The level to show: the target, or the first floor if the target is new or no longer a floor.
    pub level: LevelId,
    /// The recipe that this level then has.
    pub recipe: Option<Recipe>,
    pub warnings: Vec<String>,
}

/// A copy of a project, and the edits that it has had.
pub struct Staged {
    pub project: Project,
    edits: Vec<Edit>,
}

impl Staged {
    /// The project as it has to be before the recipe can run in a level of it.
    pub fn ready_for(recipe: &Recipe, project: &Project, level: &Level) -> Result<Self> {
        let mut staged = Self { project: project.clone(), edits: Vec::new() };
        staged.get_ready(recipe, level.id)?;
        Ok(staged)
    }

    fn get_ready(&mut self, recipe: &Recipe, level: LevelId) -> Result<()> {
        self.apply(prepare_terrains(&self.project, self.level(level)?, recipe)?)?;
        let put = |kinds: Vec<_>| kinds.into_iter().map(|kind| Edit::PutKind(Box::new(kind))).collect();
        self.apply(put(kinds_named_in(&recipe.content, &catalogue_of(&self.project)?.kinds)))?;
        self.apply(put(kinds_in_parts(&self.project.kinds, &recipe.content)))
    }

    fn apply(&mut self, edits: Vec<Edit>) -> Result<()> {
        if !edits.is_empty() {
            self.project = self.project.edited(&Edit::Several(edits.clone()))?;
            self.edits.extend(edits);
        }
        Ok(())
    }

    fn level(&self, id: LevelId) -> Result<&Level> {
        Ok(&self.project.levels[self.project.level_index(id)?])
    }

    fn base(&self, id: LevelId, selection: Option<Rect>) -> Result<Base> {
        let level = self.project.levels[self.project.level_index(id)?].clone();
        Ok(Base { project: self.project.clone(), level, selection })
    }

    /// The level gets `id` unless another has it.
    fn add_level(&mut self, model: LevelId, id: LevelId) -> Result<LevelId> {
        let model = self.level(model)?;
        let mut level = self.project.blank_level(model, model.size);
        // A dungeon that is added beside a generated side view is still played from above.
        if model.recipe.as_ref().is_some_and(Recipe::is_side_view) {
            level.side_view = false;
        }
        if self.project.level(id).is_none() {
            level.id = id;
        }
        let id = level.id;
        self.apply(vec![Edit::AddLevel(Box::new(level))])?;
        Ok(id)
    }

    fn put(&mut self, id: LevelId, generated: Generated) -> Result<()> {
        self.apply(kinds_for_generated(&self.project, self.level(id)?, &generated.entities)?)?;
        self.apply(vec![LevelEdit::Generate(Box::new(generated)).in_level(id)])
    }

    /// The levels of a dungeon by depth, with `None` for a floor that has been removed.
    fn floors_of(&self, id: LevelId) -> Result<(LevelId, Vec<Option<LevelId>>)> {
        let floor_of = |level: &Level| level.recipe.as_ref()?.floor;
        let Some(own) = floor_of(self.level(id)?) else {
            let is_taken = self
                .project
                .levels
                .iter()
                .any(|level| floor_of(level).is_some_and(|floor| floor.dungeon == id));
            return Ok((if is_taken { LevelId::random() } else { id }, vec![Some(id)]));
        };
        let mut floors = Vec::new();
        for level in &self.project.levels {
            let Some(floor) = floor_of(level).filter(|floor| floor.dungeon == own.dungeon) else { continue };
            let depth = floor.depth as usize;
            floors.resize(floors.len().max(depth + 1), None);
            if floors[depth].is_none() || level.id == id {
                floors[depth] = Some(level.id);
            }
        }
        Ok((own.dungeon, floors))
    }

    /// A floor that the recipe no longer has is removed, unless the designer has worked on it.
    fn retire(&mut self, id: LevelId, first_floor: LevelId, warnings: &mut Vec<String>) -> Result<()> {
        let level = self.level(id)?;
        let former = format!("\"{}\" is no longer a floor of the dungeon", level.name);
        if is_worked_on(level, self.level(first_floor)?) {
            warnings.push(format!("{former}. It stays, since it has pins or hand work"));
            return Ok(());
        }
        warnings.push(format!("{former}, and is removed"));
        self.apply(vec![Edit::RemoveLevel(id)])
    }

    /// Moves each new floor to the right of all else, now that the levels have their sizes.
    fn place_side_by_side(&mut self, new_floors: &[LevelId]) -> Result<()> {
        let grid = world_grid(&self.project).unwrap_or(PixelSize::splat(1));
        for (index, &id) in new_floors.iter().enumerate() {
            let placed = self.project.levels.iter().filter(|level| !new_floors[index..].contains(&level.id));
            if let Some(beside) = placed.map(|level| level.beside()).max_by_key(|place| place.x) {
                let position =
                    Pixel::new(rounded_up(beside.x, grid.width), rounded_up(beside.y, grid.height));
                self.apply(vec![LevelEdit::Place(position).in_level(id)])?;
            }
        }
        Ok(())
    }
}

/// Whether a floor has anything that generating would not give it again.
fn is_worked_on(floor: &Level, first_floor: &Level) -> bool {
    let number = floor.name.strip_prefix("Level").map(|rest| rest.trim_start_matches([' ', '_']));
    let is_renamed = number.is_none_or(|number| number.parse::<u32>().is_err());
    let has_own_layer = floor.layers.iter().any(|layer| first_floor.layer_named(&layer.name).is_none());
    let has_own_settings = !floor.fields.is_empty() || !floor.switches.is_empty();
    is_renamed || has_own_layer || has_own_settings || !floor.pins.is_empty() || floor.hand_work().is_some()
}

fn rounded_up(value: i32, step: i32) -> i32 {
    value.saturating_add((-value).rem_euclid(step))
}

/// Adds rock on the right and below, until the level fits the grid of an LDtk world that has one.
fn pad_to_world_grid(generated: &mut Generated, project: &Project, level: &Level) {
    // An example has no rock of its own to add, and a size that was asked for stands.
    let may_grow =
        generated.recipe.as_ref().is_some_and(|recipe| recipe.example.is_none() && recipe.size().is_none());
    let Some(grid) = world_grid(project).filter(|_| may_grow) else { return };
    let side =
        |cells: i32, cell: i32, step: i32| (rounded_up(cells * cell, step) / cell).clamp(cells, MAX_SIDE);
    let Size { width, height } = generated.terrain.size();
    let size = Size::new(
        side(width, level.cell_size.width, grid.width),
        side(height, level.cell_size.height, grid.height),
    );
    let old_area = generated.terrain.size().rect();
    generated.terrain = generated.terrain.resized(size, Cell::ZERO);
    // Rock under a side view would close its pits, so its edges are drawn out.
    if generated.recipe.as_ref().is_some_and(Recipe::is_side_view) {
        for cell in size.rect().cells().filter(|&cell| !old_area.contains(cell)) {
            generated.terrain.set(cell, generated.terrain.get(old_area.nearest(cell)));
        }
    }
}

/// LDtk defines a field for all entities of a kind, so one that is new to a kind changes the project's other levels.
fn note_new_fields(project: &Project, generated: &Generated, warnings: &mut Vec<String>) {
    for entity in generated.entities.iter().filter(|_| project.foreign.is_some()) {
        let Some(kind) = project.kind(entity.kind) else { continue };
        for name in entity.fields.keys().filter(|name| kind.fields.named(name).is_none()) {
            let warning = format!(
                "kind \"{}\" does not define the field \"{name}\" that the recipe gives it; an LDtk file will add it to them all",
                kind.name
            );
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
    }
}

/// Making a kind the exit, say, makes it one in every level, where checks may then find problems.
fn note_new_parts(project: &Project, content: &Content, warnings: &mut Vec<String>) {
    for kind in kinds_in_parts(&project.kinds, content) {
        if project.levels.iter().any(|level| level.entities().any(|entity| entity.kind == kind.id)) {
            warnings.push(format!(
                "checks and Play now take every \"{}\" for a start, an exit, a key or a door, as the recipe says; that includes the ones that were there",
                kind.name
            ));
        }
    }
}

pub fn generate_in(project: &Project, request: &Request) -> Result<Generation> {
    let mut staged = Staged { project: project.clone(), edits: Vec::new() };
    let mut warnings = Vec::new();
    for kind in kinds_named_in(&request.recipe.content, &catalogue_of(project)?.kinds) {
        warnings.push(format!("the project had no kind \"{}\", and now has a plain one", kind.name));
    }
    note_new_parts(project, &request.recipe.content, &mut warnings);
    let level = match request.target {
        Target::Selection(id, area) => generate_selection(&mut staged, request, id, area, &mut warnings)?,
        Target::Level(id) => generate_dungeon(&mut staged, request, id, &mut warnings)?,
        Target::NewLevelLike(model) => {
            let id = staged.add_level(model, LevelId::random())?;
            staged.place_side_by_side(&[id])?;
            generate_dungeon(&mut staged, request, id, &mut warnings)?
        }
    };
    let recipe = staged.level(level)?.recipe.clone();
    Ok(Generation { edits: staged.edits, level, recipe, warnings })
}

fn generate_selection(
    staged: &mut Staged,
    request: &Request,
    id: LevelId,
    area: Rect,
    warnings: &mut Vec<String>,
) -> Result<LevelId> {
    staged.get_ready(request.recipe, id)?;
    let base = staged.base(id, Some(area))?;
    let old_recipe = base.level.recipe.clone();
    let recipe = Recipe { floor: old_recipe.as_ref().and_then(|old| old.floor), ..request.recipe.clone() };
    let catalogue = catalogue_of(&base.project)?;
    let outcome =
        Job { recipe: &recipe, catalogue: &catalogue, base: Some(&base), progress: request.progress }
            .run()?;
    warnings.extend(outcome.warnings);
    if recipe.example.as_ref().is_some_and(|sample| sample.is_of_tiles()) {
        staged.apply(clear_painted_tiles(&base.level, area))?;
    }
    staged.put(id, Generated { recipe: old_recipe, ..outcome.generated })?;
    Ok(id)
}

/// In a level of tiles alone all is hand work, which would hide what an example fills the selection with.
fn clear_painted_tiles(level: &Level, area: Rect) -> Vec<Edit> {
    let cells: Vec<_> =
        area.cells().filter(|&cell| !level.pins.iter().any(|pin| pin.contains(cell))).collect();
    let layers = level
        .layers
        .iter()
        .filter(|layer| layer.holds_tiles() && level.cell_size_of(layer) == level.cell_size);
    let cleared = layers.filter(|layer| !level.is_locked(layer));
    cleared
        .map(|layer| {
            LevelEdit::PaintTiles { layer: layer.id, cells: cells.clone(), paint: Paint::UNTOUCHED }
                .in_level(level.id)
        })
        .collect()
}

fn generate_dungeon(
    staged: &mut Staged,
    request: &Request,
    id: LevelId,
    warnings: &mut Vec<String>,
) -> Result<LevelId> {
    staged.get_ready(request.recipe, id)?;
    let (dungeon, old_floors) = staged.floors_of(id)?;
    let recipes = floor_recipes(request.recipe, dungeon)?;
    let mut floor_ids = Vec::new();
    let mut added = Vec::new();
    for depth in 0..recipes.len() {
        let old = old_floors.get(depth).copied().flatten();
        if old.is_none() {
            added.push(staged.add_level(id, LevelId::nth(dungeon.0.into(), depth))?);
        }
        floor_ids.extend(old.or(added.last().copied()));
    }
    let former: Vec<_> = old_floors.iter().skip(recipes.len()).flatten().copied().collect();

    let catalogue = catalogue_of(&staged.project)?;
    let bases = floor_ids.iter().map(|&id| staged.base(id, None)).collect::<Result<Vec<_>>>()?;
    let mut floors = Vec::new();
    for (recipe, base) in recipes.iter().zip(&bases) {
        let job = Job { recipe, catalogue: &catalogue, base: Some(base), progress: request.progress };
        let outcome = if request.may_drop_rooms { job.run_with_rooms_that_fit() } else { job.run() };
        floors.push(NewFloor::of(outcome, recipe, Some(&base.level))?);
    }
    link_floors(&mut floors, &former, &catalogue)?;
    warnings.extend(warnings_of(&floors));
    for NewFloor { id, mut outcome, changed_by_linking, .. } in floors {
        pad_to_world_grid(&mut outcome.generated, &staged.project, staged.level(id)?);
        note_new_fields(&staged.project, &outcome.generated, warnings);
        staged.put(id, outcome.generated)?;
        if !changed_by_linking.is_empty() {
            staged.apply(vec![
                LevelEdit::PutEntities { layer: None, entities: changed_by_linking }.in_level(id),
            ])?;
        }
    }
    for &id in &former {
        staged.retire(id, floor_ids[0], warnings)?;
    }
    staged.place_side_by_side(&added)?;
    Ok(if former.contains(&id) { floor_ids[0] } else { id })
}

/// A project after a preset has been run in it.
pub struct Added {
    pub project: Project,
    /// The index of the new level, or of the first floor.
    pub level: usize,
    pub warnings: Vec<String>,
}

/// Adds a level with the layers of the one at `model`. In another editor's project, a preset that names no terrains or
/// kinds gets a guess at that project's.
pub fn add_level(project: &Project, model: usize, preset: &Preset, seed: u64) -> Result<Added> {
    let model = &project.levels[model];
    let mut preset = preset.clone();
    if preset.recipe.content == Content::default() {
        preset.recipe.content = guess_content(project, model, &preset.recipe).unwrap_or_default();
    }
    run_preset(project, &preset, seed, Target::NewLevelLike(model.id))
}

pub fn run_preset(project: &Project, preset: &Preset, seed: u64, target: Target) -> Result<Added> {
    let project = project.edited(&preset.additions_to(project))?;
    let recipe = Recipe { seed, ..preset.recipe.clone() };
    let request = Request { recipe: &recipe, target, may_drop_rooms: false, progress: &Progress::default() };
    let Generation { edits, level, warnings, .. } = generate_in(&project, &request)?;
    let project = project.edited(&Edit::Several(edits))?;
    Ok(Added { level: project.level_index(level)?, project, warnings })
}
