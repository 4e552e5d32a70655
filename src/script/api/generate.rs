//! Generating a level, with its pins and templates, and stamps.

use std::path::Path;
use std::sync::Arc;

use rhai::Map;

use super::level::Area;
use crate::assets;
use crate::error::{Context, Result, ensure, error};
use crate::formats::{self, Request, Target, dot, native};
use crate::generate::graph_of;
use crate::grid::{Cell, Rect};
use crate::id::LevelId;
use crate::paint::{Brush, Painter, Selection, Surface};
use crate::project::{Edit, LevelEdit, Recipe, Stamp, Template};
use crate::rules::MAIN_TERRAIN;
use crate::script::handles::ProjectHandle;
use crate::script::registry::Registry;
use crate::script::session::{Session, find_named};
use crate::script::values::Coordinate;

pub fn register(registry: &mut Registry) {
    let mut level = registry.members::<LevelId>();
    level.method("generate", generate);
    level.method("generate", generate_with);
    level.method("reroll", reroll);
    level.read_only("seed", |session, id| {
        Ok(session.level(id)?.recipe.as_ref().map(|recipe| recipe.seed as i64))
    });
    level.property("graph", graph, set_graph);
    level.property("pins", pins, set_pins);
    level.method("make_template", make_template);
    level.method("make_stamp", make_stamp);
    level.method("place_stamp", place_stamp);

    let mut project = registry.members::<ProjectHandle>();
    project.read_only("template_names", |session, _| {
        Ok(session.project().templates.iter().map(|template| template.name.clone()).collect::<Vec<_>>())
    });
    project.read_only("stamp_names", |session, _| {
        Ok(session.project().stamps.iter().map(|stamp| stamp.name.clone()).collect::<Vec<_>>())
    });
    project.method("remove_template", remove_template);
    project.method("remove_stamp", remove_stamp);
}

fn generate(session: &mut Session, level: LevelId, preset: String, seed: usize) -> Result<()> {
    generate_with(session, level, preset, seed, Map::new())
}

/// A script reads no file, so only a built-in preset will do.
fn generate_with(
    session: &mut Session,
    level: LevelId,
    preset: String,
    seed: usize,
    settings: Map,
) -> Result<()> {
    find_named("built-in preset", &preset, assets::GENERATORS.iter().copied())?;
    let mut recipe = Recipe { seed: seed as u64, ..native::load_preset(Path::new(&preset))?.recipe };
    if let Some(old) = &session.level(level)?.recipe {
        recipe.content = formats::outlasting_content(&old.content, recipe.content);
    }
    for (key, value) in settings {
        recipe.set(&key, &value.to_string())?;
    }
    run_recipe(session, level, &recipe)
}

fn reroll(session: &mut Session, id: LevelId, seed: usize) -> Result<()> {
    let level = session.level(id)?;
    let recipe = level.recipe.clone().ok_or_else(|| error!("level \"{}\" was not generated", level.name))?;
    run_recipe(session, id, &Recipe { seed: seed as u64, ..recipe })
}

fn run_recipe(session: &mut Session, id: LevelId, recipe: &Recipe) -> Result<()> {
    let project = session.settled()?.clone();
    let request = Request {
        recipe,
        target: Target::Level(id),
        may_drop_rooms: false,
        progress: &session.stop.generator,
    };
    let generation = formats::generate_in(&project, &request).within(|| format!("seed {}", recipe.seed))?;
    session.warnings.extend(generation.warnings);
    session.apply(Edit::Several(generation.edits))
}

fn graph(session: &mut Session, id: LevelId) -> Result<String> {
    session.settled()?;
    let level = session.level(id)?;
    if level.plan.rooms.is_empty() {
        return Ok(String::new());
    }
    Ok(dot::write_graph(&graph_of(session.project(), level)?))
}

/// The level follows at once, with the seed and the settings that it has.
fn set_graph(session: &mut Session, id: LevelId, text: String) -> Result<()> {
    let dot::ReadGraph { graph, warnings } = dot::parse_graph(&text)?;
    session.warnings.extend(warnings);
    let recipe = match session.level(id)?.recipe.clone() {
        Some(recipe) => recipe,
        None => native::default_preset()?.recipe,
    };
    if recipe.graph.is_some() {
        session.edit_level(id, LevelEdit::SetGraph(Arc::new(graph.clone())))?;
    }
    run_recipe(session, id, &recipe.with_graph(graph))
}

fn pins(session: &mut Session, id: LevelId) -> Result<Vec<Area>> {
    Ok(session.level(id)?.pins.iter().map(|pin| Area(pin.moved(session.view.origin(id)))).collect())
}

fn set_pins(session: &mut Session, id: LevelId, pins: Vec<Area>) -> Result<()> {
    let pins = pins.into_iter().map(|pin| own_cells(session, id, pin)).collect::<Result<_>>()?;
    session.edit_level(id, LevelEdit::SetPins(pins))
}

/// An area of the file's cells as the level's own.
fn own_cells(session: &Session, id: LevelId, area: Area) -> Result<Rect> {
    let level = session.level(id)?;
    let cells = area.0.moved(-session.view.origin(id));
    let is_inside = !cells.is_empty() && cells.intersection(level.size.rect()) == cells;
    ensure!(is_inside, "the area is empty, or reaches outside level \"{}\"", level.name);
    Ok(cells)
}

fn make_template(session: &mut Session, id: LevelId, name: String, area: Area, tag: String) -> Result<()> {
    session.settled()?;
    let cut = Template::cut(session.project(), session.level(id)?, own_cells(session, id, area)?, name)?;
    let mut templates = session.project().templates.to_vec();
    templates.retain(|template| template.name != cut.name);
    templates.push(Template { tag, ..cut });
    session.apply(Edit::SetTemplates(templates))
}

fn remove_template(session: &mut Session, _: ProjectHandle, name: String) -> Result<()> {
    let mut templates = session.project().templates.to_vec();
    let names = templates.iter().map(|template| template.name.as_str());
    let index = find_named("template", &name, names.zip(0..))?;
    templates.remove(index);
    session.apply(Edit::SetTemplates(templates))
}

fn make_stamp(session: &mut Session, id: LevelId, name: String, area: Area) -> Result<()> {
    session.settled()?;
    let cells = own_cells(session, id, area)?.cells().collect();
    let tiled = session.draft.tiled(id)?;
    let selection = Selection::of(cells, tiled.level().size).ok_or_else(|| error!("the area is empty"))?;
    let stamp = Surface::Everything(MAIN_TERRAIN.into()).copy(tiled, &selection);
    let mut stamps = session.project().stamps.clone();
    stamps.retain(|own| own.name != name);
    stamps.push(Arc::new(Stamp { name, ..stamp }));
    session.apply(Edit::SetStamps(stamps))
}

fn stamp_index(session: &Session, name: &str) -> Result<usize> {
    find_named("stamp", name, session.project().stamps.iter().map(|stamp| stamp.name.as_str()).zip(0..))
}

fn place_stamp(session: &mut Session, id: LevelId, name: String, x: Coordinate, y: Coordinate) -> Result<()> {
    session.settled()?;
    let stamp = &session.project().stamps[stamp_index(session, &name)?];
    let painter =
        Painter { level: session.level(id)?, brush: Brush::default(), layer: None, selection: None };
    let edits = painter.place(stamp, Cell::new(x.0, y.0) - session.view.origin(id));
    session.apply(Edit::Several(edits))
}

fn remove_stamp(session: &mut Session, _: ProjectHandle, name: String) -> Result<()> {
    let mut stamps = session.project().stamps.clone();
    stamps.remove(stamp_index(session, &name)?);
    session.apply(Edit::SetStamps(stamps))
}
