//! Gets a project ready for a recipe's own terrains and kinds, and guesses them for a project from another editor.

use std::path::Path;

use super::native::load_preset;
use crate::assets;
use crate::error::{Result, ensure, error};
use crate::paint::wang::{colour_names, rules_for_colours};
use crate::project::{Content, Edit, EntityKind, GroundTerrains, Level, Part, Project, Recipe};
use crate::rules::{BIOME_TERRAIN, MAIN_TERRAIN, RuleEdit};
use crate::tileset::Surface;

/// A kind whose name has one of these words is taken for that part.
const PART_WORDS: [(Part, &[&str]); 4] = [
    (Part::Exit, &["exit", "goal", "finish"]),
    (Part::Key, &["key"]),
    (Part::Door, &["door", "gate"]),
    (Part::Stairs, &["stair"]),
];

/// The edits after which `level` can take what the recipe generates: a Wang set's colours become terrains, and in
/// another editor's project, whose files do not say what can be walked on, the recipe decides that.
pub fn prepare_terrains(project: &Project, level: &Level, recipe: &Recipe) -> Result<Vec<Edit>> {
    let lacking: Vec<_> =
        recipe.terrain_names().filter(|name| project.rules.terrain_named(name).is_none()).collect();
    let mut edits =
        if lacking.is_empty() { Vec::new() } else { rules_for_colours(project, level.id, &lacking)? };
    let project = &project.edited(&Edit::Several(edits.clone()))?;
    let terrain_named = |name: &String| {
        project.rules.terrain_named(name).ok_or_else(|| {
            let known: Vec<_> = project.rules.terrains.iter().map(|terrain| terrain.name.as_str()).collect();
            error!("the recipe needs a terrain \"{name}\", and there are only: {}", known.join(", "))
        })
    };
    for name in lacking {
        terrain_named(name)?;
    }
    let content = &recipe.content;
    let rock = content.terrains.as_ref().and_then(|terrains| terrains.rock.as_ref());
    if let Some(GroundTerrains { room, hallway, .. }) = &content.terrains {
        let is_told_apart = |ground: &Option<String>| ground.as_ref() != rock;
        ensure!(
            is_told_apart(room) && is_told_apart(hallway),
            "rock must have another terrain than rooms and hallways have"
        );
    }
    for name in content.terrain_names() {
        let terrain = terrain_named(name)?;
        let walkable = Some(name) != rock;
        if terrain.walkable == walkable || terrain.layer == BIOME_TERRAIN {
            continue;
        }
        let part =
            if walkable { "ground, so it must be walkable" } else { "rock, so it must not be walkable" };
        ensure!(project.is_imported(), "the recipe has terrain \"{name}\" for {part}");
        edits.push(
            RuleEdit::SetTerrain {
                id: terrain.id,
                color: terrain.color,
                walkable,
                surface: Surface::Plain,
                groups: terrain.groups.clone(),
            }
            .into(),
        );
    }
    Ok(edits)
}

/// The kinds that play parts get the components by which checks and Play know them. Returns those that changed.
pub fn kinds_in_parts(kinds: &[EntityKind], content: &Content) -> Vec<EntityKind> {
    let mut changed = Vec::<EntityKind>::new();
    for part in Part::ALL {
        let Some(name) = content.kind_of(part) else { continue };
        let Some(kind) = changed.iter().rev().chain(kinds).find(|kind| kind.name == name) else { continue };
        let mut in_part = kind.clone();
        if !kind.has(part.component()) {
            in_part.components.push(part.component().into());
        }
        in_part.blocks |= part == Part::Door;
        if in_part != *kind {
            changed.push(in_part);
        }
    }
    changed
}

/// The terrains and kinds of another editor's project, with nothing of the demo. There are none if Warren's own suit
/// the project as well as any.
pub fn guess_content(project: &Project, level: &Level, recipe: &Recipe) -> Option<Content> {
    if !project.is_imported() || level.has_ground() {
        return None;
    }
    // An example brings its own ground.
    let terrains = if recipe.example.is_some() { None } else { Some(guess_terrains(project, level)?) };
    Some(Content { terrains, ..own_kinds_only(project) })
}

/// The content that a level keeps when it gets a preset that names no terrains or kinds. A built-in preset's is not
/// the designer's own, and goes with that preset.
pub fn outlasting_content(old: &Content, of_preset: Content) -> Content {
    let mut builtin = assets::GENERATORS.iter().filter_map(|&(name, _)| load_preset(Path::new(name)).ok());
    if of_preset != Content::default() || builtin.any(|preset| preset.recipe.content == *old) {
        return of_preset;
    }
    old.clone()
}

/// A part for which the project has no kind is left out.
fn own_kinds_only(project: &Project) -> Content {
    let mut content = Content { spawns: Some(Vec::new()), ..Content::default() };
    for part in Part::ALL {
        let words = PART_WORDS.iter().filter(|(own, _)| *own == part).flat_map(|(_, words)| *words);
        let is_named_so =
            |kind: &&EntityKind| words.clone().any(|word| kind.name.to_lowercase().contains(word));
        let is_free = |kind: &EntityKind| !content.kind_names().any(|name| *name == kind.name);
        let suits =
            |kind: &&EntityKind| !kind.is_class && is_free(kind) && (part == Part::Door || !kind.blocks);
        let placeable = || project.kinds.iter().filter(suits);
        let has_component = |kind: &&EntityKind| part != Part::Stairs && kind.has(part.component());
        let kind = placeable().find(has_component).or_else(|| placeable().find(is_named_so));
        if kind.is_some() || part != Part::Stairs {
            content.parts.insert(part, kind.map(|kind| kind.name.clone()));
        }
    }
    // A kind that is named a door would come to block the way, with no key to open it.
    if content.leaves_out(Part::Key) {
        content.parts.insert(Part::Door, None);
    }
    content
}

/// Rock is the solid terrain that the level has most of, or else the first colour of a Wang set, with its second for ground.
fn guess_terrains(project: &Project, level: &Level) -> Option<GroundTerrains> {
    let mut counts = [0_usize; 256];
    for (_, code) in level.ground_layers().flat_map(|layer| layer.cells().filled()) {
        counts[usize::from(code)] += 1;
    }
    let own_terrains = project
        .rules
        .terrains
        .iter()
        .filter(|terrain| ![MAIN_TERRAIN, BIOME_TERRAIN].contains(&terrain.layer.as_str()));
    let solid = own_terrains.filter(|terrain| !terrain.walkable);
    if let Some(rock) = solid.rev().max_by_key(|terrain| counts[usize::from(terrain.code)]) {
        return Some(GroundTerrains { room: None, hallway: None, rock: Some(rock.name.clone()) });
    }
    let mut colours = colour_names(project);
    let rock = colours.next()?;
    let ground = colours.next();
    Some(GroundTerrains {
        room: ground.map(Into::into),
        hallway: ground.map(Into::into),
        rock: Some(rock.into()),
    })
}
