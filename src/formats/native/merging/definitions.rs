//! Makes three projects' definitions comparable: files refer to them by name and by code, which branches change.

use std::collections::HashMap;
use std::sync::Arc;

use crate::field::{FieldDef, FieldDefs};
use crate::formats::merge::{Merger, Sides};
use crate::grid::Grid;
use crate::id::{KindId, TerrainId, TilesetId};
use crate::names::unused;
use crate::project::{Edit, EntityKind, LevelEdit, Owner, Project, TerrainLayer};
use crate::rules::{RuleEdit, Terrain, TerrainCode};

/// Makes each side's renames in the other two, where an edit carries them into all that uses the name.
pub fn share_renames(projects: &mut Sides<Project>, merger: &mut Merger) {
    let base = projects.base.clone();
    let mut sharer = RenameSharer { projects, merger };
    for id in base.kinds.iter().map(|kind| kind.id) {
        sharer.share(
            "entity kind",
            |project| Some(project.kind(id)?.name.clone()),
            |project, name| Some(Edit::PutKind(Box::new(EntityKind { name, ..project.kind(id)?.clone() }))),
        );
        sharer.share_fields(Owner::Kind(id), &base);
    }
    sharer.share_fields(Owner::Levels, &base);
    for id in base.rules.terrains.iter().map(|terrain| terrain.id) {
        sharer.share(
            "terrain",
            |project| Some(project.rules.terrain(id)?.name.clone()),
            |_, name| Some(RuleEdit::RenameTerrain { id, name }.into()),
        );
    }
    for id in base.rules.slots.declared().map(|slot| slot.id) {
        sharer.share(
            "slot",
            |project| Some(project.rules.slots.get(id)?.name.clone()),
            |_, name| Some(RuleEdit::RenameSlot { id, name }.into()),
        );
    }
    for (level, id) in
        base.levels.iter().flat_map(|level| level.layers.iter().map(|layer| (level.id, layer.id)))
    {
        sharer.share(
            "layer",
            |project| Some(project.level(level)?.layer(id)?.name.clone()),
            |_, name| Some(Edit::RenameLayer { level, id, name }),
        );
    }
}

struct RenameSharer<'a, 'm> {
    projects: &'a mut Sides<Project>,
    merger: &'a mut Merger<'m>,
}

impl RenameSharer<'_, '_> {
    fn share(
        &mut self,
        what: &str,
        name_in: impl Fn(&Project) -> Option<String>,
        renaming: impl Fn(&Project, String) -> Option<Edit>,
    ) {
        let Sides { base: Some(base), ours: Some(ours), theirs: Some(theirs) } =
            self.projects.as_ref().map(&name_in)
        else {
            return;
        };
        let names = Sides { base, ours, theirs };
        let side = names.agreed().unwrap_or_else(|| {
            let Sides { base, ours, theirs } = &names;
            self.merger
                .choose(format!("we renamed the {what} \"{base}\" to \"{ours}\", and they to \"{theirs}\""))
        });
        let name = names.of(side);
        for project in self.projects.as_mut().all() {
            // Where the name is taken, the merge sees one thing removed and another added.
            if name_in(project).as_ref() != Some(&name)
                && let Some(Ok(renamed)) = renaming(project, name.clone()).map(|edit| project.edited(&edit))
            {
                *project = renamed;
            }
        }
    }

    fn share_fields(&mut self, owner: Owner, base: &Project) {
        for id in fields_of(base, owner).into_iter().flat_map(FieldDefs::iter).map(|def| def.id) {
            let def_in = move |project: &Project| fields_of(project, owner)?.get(id).cloned();
            self.share(
                "field",
                |project| Some(def_in(project)?.name),
                |project, name| Some(Edit::PutField(owner, FieldDef { name, ..def_in(project)? })),
            );
        }
    }
}

fn fields_of(project: &Project, owner: Owner) -> Option<&FieldDefs> {
    match owner {
        Owner::Kind(id) => Some(&project.kind(id)?.fields),
        Owner::Levels => Some(&project.level_fields),
    }
}

/// Gives a level that only they have another name, if one of ours has its own.
pub fn tell_levels_apart(projects: &mut Sides<Project>, merger: &mut Merger) {
    let Sides { base, ours, theirs } = projects;
    for level in theirs.clone().levels.iter().filter(|level| base.level(level.id).is_none()) {
        if ours.outlines().any(|own| own.name == level.name && own.id != level.id) {
            let name = unused(&level.name, |name| ours.has_level_named(name) || theirs.has_level_named(name));
            if let Ok(renamed) = theirs.edited(&LevelEdit::Rename(name.clone()).in_level(level.id)) {
                merger
                    .warnings
                    .push(format!("both sides have a level \"{}\"; theirs is now \"{name}\"", level.name));
                *theirs = renamed;
            }
        }
    }
}

/// Gives each terrain the code that it has in ours, or else one that ours does not use.
pub fn share_terrain_codes(projects: &mut Sides<Project>) {
    let mut known: Vec<Terrain> = projects.ours.rules.terrains.clone();
    for project in [&mut projects.base, &mut projects.theirs] {
        let mut codes = HashMap::new();
        for terrain in &project.rules.terrains {
            let same = known.iter().find(|other| other.name == terrain.name).map(|other| other.code);
            let is_free = |code: &TerrainCode| known.iter().all(|other| other.code != *code);
            let code = same.or_else(|| [terrain.code].into_iter().chain(1..=TerrainCode::MAX).find(is_free));
            let code = code.unwrap_or(terrain.code);
            known.push(Terrain { code, ..terrain.clone() });
            codes.insert(terrain.code, code);
        }
        if codes.iter().any(|(old, new)| old != new) {
            recode(project, |code| codes.get(&code).copied().unwrap_or(code));
        }
    }
}

fn recode(project: &mut Project, new_code: impl Fn(TerrainCode) -> TerrainCode) {
    for terrain in &mut Arc::make_mut(&mut project.rules).terrains {
        terrain.code = new_code(terrain.code);
    }
    for level in &mut project.levels {
        for terrain in &mut Arc::make_mut(level).terrains {
            let generated = mapped(terrain.generated(), &new_code);
            let painted = mapped(terrain.painted(), |code| code.map(&new_code));
            *terrain =
                TerrainLayer::from_strata(terrain.name.clone(), generated, painted).on(terrain.grid_of);
        }
    }
    for stamp in &mut project.stamps {
        for (_, grid) in &mut Arc::make_mut(stamp).terrains {
            *grid = mapped(grid, |code| code.map(&new_code));
        }
    }
}

fn mapped<T: Copy + Default + PartialEq>(grid: &Grid<T>, convert: impl Fn(T) -> T) -> Grid<T> {
    let mut mapped = grid.clone();
    for (cell, value) in grid.filled() {
        mapped.set(cell, convert(value));
    }
    mapped
}

/// A definition that one side has removed. It is put back for the merge, and goes again if nothing then needs it.
pub enum Removed {
    Kind(KindId),
    Terrain(TerrainId),
    Tileset(TilesetId),
}

pub fn put_back_removed(projects: &mut Sides<Project>) -> Vec<Removed> {
    let base = &projects.base;
    let mut removed = Vec::new();
    for side in [&mut projects.ours, &mut projects.theirs] {
        for kind in base.kinds.iter() {
            if side.kind(kind.id).or(side.kind_named(&kind.name)).is_none() {
                Arc::make_mut(&mut side.kinds).push(kind.clone());
                removed.push(Removed::Kind(kind.id));
            }
        }
        for terrain in &base.rules.terrains {
            if side.rules.terrain(terrain.id).or(side.rules.terrain_named(&terrain.name)).is_none() {
                Arc::make_mut(&mut side.rules).terrains.push(terrain.clone());
                removed.push(Removed::Terrain(terrain.id));
            }
        }
        for tileset in base.tilesets.iter() {
            if side.tileset(tileset.id).is_none() {
                Arc::make_mut(&mut side.tilesets).push(tileset.clone());
                removed.push(Removed::Tileset(tileset.id));
            }
        }
    }
    removed
}

impl Removed {
    /// Takes it out of the merged project, unless that uses it or has it otherwise than the base.
    pub fn remove_from(&self, merged: &mut Project, base: &Project, merger: &mut Merger) {
        let (name, is_wanted, removal) = match *self {
            Self::Kind(id) => {
                let Some(kind) = merged.kind(id) else { return };
                let is_used =
                    merged.levels.iter().flat_map(|level| level.entities()).any(|entity| entity.kind == id);
                (
                    format!("the entity kind \"{}\"", kind.name),
                    is_used || base.kind(id) != Some(kind),
                    Edit::RemoveKind(id),
                )
            }
            Self::Terrain(id) => {
                let Some(terrain) = merged.rules.terrain(id) else { return };
                let is_changed = base.rules.terrain(id) != Some(terrain);
                (format!("the terrain \"{}\"", terrain.name), is_changed, RuleEdit::RemoveTerrain(id).into())
            }
            Self::Tileset(id) => {
                let Some(tileset) = merged.tileset(id) else { return };
                let is_changed = base.tileset(id) != Some(tileset);
                (format!("the tileset \"{}\"", tileset.name), is_changed, Edit::RemoveTileset(id))
            }
        };
        match merged.edited(&removal) {
            Ok(without) if !is_wanted => *merged = without,
            _ => merger.note_kept(&name),
        }
    }
}
