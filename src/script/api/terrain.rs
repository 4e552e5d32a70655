//! The project's terrains.

use crate::error::{Result, error};
use crate::id::TerrainId;
use crate::rules::{MAIN_TERRAIN, RuleEdit, Terrain, TerrainCode};
use crate::script::handles::ProjectHandle;
use crate::script::registry::Registry;
use crate::script::session::{Session, find_named};
use crate::script::values::Colour;
use crate::tileset::Surface;

const GREY: [u8; 3] = [128; 3];

pub fn register(registry: &mut Registry) {
    let mut project = registry.members::<ProjectHandle>();
    project.read_only("terrains", |session, _| {
        Ok(session.project().paintable_terrains().iter().map(|terrain| terrain.id).collect::<Vec<_>>())
    });
    project.method("terrain", terrain_named);
    project.method("add_terrain", add_terrain);
    project.method("add_terrain", add_terrain_for_layer);

    let mut terrain = registry.add_type(name);
    terrain.property("name", name, |session, id, name| session.apply(RuleEdit::RenameTerrain { id, name }));
    terrain.read_only("layer", |session, id| Ok(terrain_of(session, id)?.layer.clone()));
    terrain.property(
        "colour",
        |session, id| Ok(Colour(terrain_of(session, id)?.color)),
        |session, id, Colour(color)| change(session, id, |terrain| terrain.color = color),
    );
    terrain.property(
        "walkable",
        |session, id| Ok(terrain_of(session, id)?.walkable),
        |session, id, walkable| change(session, id, |terrain| terrain.walkable = walkable),
    );
    terrain.property(
        "surface",
        |session, id| Ok(terrain_of(session, id)?.surface.word().to_owned()),
        |session, id, word: String| {
            let surface =
                find_named("surface", &word, Surface::WORDS.iter().map(|&(surface, word)| (word, surface)))?;
            change(session, id, |terrain| terrain.surface = surface)
        },
    );
    terrain.property(
        "groups",
        |session, id| Ok(terrain_of(session, id)?.groups.clone()),
        |session, id, groups| change(session, id, |terrain| terrain.groups = groups),
    );
    terrain.method("remove", remove);
}

fn terrain_of(session: &Session, id: TerrainId) -> Result<&Terrain> {
    session.project().rules.terrain(id).ok_or_else(|| error!("that terrain has been removed"))
}

fn name(session: &mut Session, id: TerrainId) -> Result<String> {
    Ok(session.view.terrain_name(terrain_of(session, id)?).into())
}

/// The name that the editor shows comes first, since it is unique. A file's own may be on several layers.
pub fn find_terrain(session: &Session, name: &str) -> Result<TerrainId> {
    let rules = &session.project().rules;
    match rules.terrain_named(name) {
        Some(terrain) => Ok(terrain.id),
        None => find_named(
            "terrain",
            name,
            rules.terrains.iter().map(|terrain| (session.view.terrain_name(terrain), terrain.id)),
        ),
    }
}

fn terrain_named(session: &mut Session, _: ProjectHandle, name: String) -> Result<Option<TerrainId>> {
    let search = find_terrain(session, &name);
    Ok(session.found(search))
}

fn add_terrain(session: &mut Session, project: ProjectHandle, name: String) -> Result<TerrainId> {
    add_terrain_for_layer(session, project, name, MAIN_TERRAIN.into())
}

fn add_terrain_for_layer(
    session: &mut Session,
    _: ProjectHandle,
    name: String,
    layer: String,
) -> Result<TerrainId> {
    let id = TerrainId::from_name(&name);
    add_like(
        session,
        Terrain {
            id,
            code: 0,
            name,
            color: GREY,
            walkable: false,
            surface: Surface::Plain,
            groups: Vec::new(),
            layer,
        },
    )
}

/// Adds a terrain with the settings of `model`, and with an id and a code that are free.
pub fn add_like(session: &mut Session, model: Terrain) -> Result<TerrainId> {
    let rules = &session.project().rules;
    let id = TerrainId::unused(&model.name, |id| rules.terrain(id).is_some());
    let code = rules.unused_terrain_code();
    let code =
        code.ok_or_else(|| error!("there are more terrains than the limit of {}", TerrainCode::MAX))?;
    session.apply(RuleEdit::AddTerrain(Terrain { id, code, ..model }))?;
    Ok(id)
}

fn change(session: &mut Session, id: TerrainId, change: impl FnOnce(&mut Terrain)) -> Result<()> {
    let mut terrain = terrain_of(session, id)?.clone();
    change(&mut terrain);
    let Terrain { color, walkable, surface, groups, .. } = terrain;
    session.apply(RuleEdit::SetTerrain { id, color, walkable, surface, groups })
}

fn remove(session: &mut Session, id: TerrainId) -> Result<()> {
    session.apply(RuleEdit::RemoveTerrain(id))
}
