//! `project`: its list of levels, and what all levels share.

use crate::error::{Result, ensure};
use crate::grid::{Cell, PixelSize, Size, ensure_level_size};
use crate::id::LevelId;
use crate::project::{Edit, Level};
use crate::script::handles::ProjectHandle;
use crate::script::limits::MAX_ADDED_LEVELS;
use crate::script::registry::Registry;
use crate::script::session::{Session, find_named, first_unused};

pub fn register(registry: &mut Registry) {
    let mut project = registry.add_type(|_, ProjectHandle| Ok("project".into()));
    project.read_only("levels", |session, _| {
        let ids = session.project().outlines().map(|level| level.id);
        Ok(ids.filter(|id| !session.unlisted_levels.contains(id)).collect::<Vec<_>>())
    });
    project.property(
        "seamless",
        |session, _| Ok(session.project().seamless.is_some()),
        |session, _, is_seamless| session.apply(Edit::SetSeamless(is_seamless)),
    );
    project.property(
        "file_per_level",
        |session, _| Ok(session.project().has_file_per_level),
        |session, _, has_files| session.apply(Edit::SetFilePerLevel(has_files)),
    );
    project.method("level", level_named);
    project.method("add_level", add_level);
    project.method("add_level", add_level_of_size);
    project.method("set_cell_size", set_cell_size);

    let mut level = registry.members::<LevelId>();
    level.method("duplicate", duplicate);
    level.method("cut", cut);
    level.method("move_to", move_to);
    level.method("remove", remove);
}

fn cut(session: &mut Session, id: LevelId, x: i32, y: i32) -> Result<()> {
    let level = session.level(id)?.clone();
    let edit = session.project().cutting(&level, Cell::new(x, y))?;
    session.apply(edit)
}

fn level_named(session: &mut Session, _: ProjectHandle, name: String) -> Result<Option<LevelId>> {
    let levels = session.project().outlines().map(|level| (level.name.as_str(), level.id));
    let search = find_named("level", &name, levels);
    Ok(session.found(search))
}

fn add_level(session: &mut Session, project: ProjectHandle, name: String) -> Result<LevelId> {
    let Size { width, height } = session.project().levels[0].size;
    add_level_of_size(session, project, name, width, height)
}

fn add_level_of_size(
    session: &mut Session,
    _: ProjectHandle,
    name: String,
    width: i32,
    height: i32,
) -> Result<LevelId> {
    let size = Size::new(width, height);
    ensure_level_size(size)?;
    let project = session.project();
    let level =
        first_unused(|| project.blank_level(&project.levels[0], size), |new| session.level(new.id).is_ok());
    add(session, Level { name, ..level })
}

fn duplicate(session: &mut Session, original: LevelId, name: String) -> Result<LevelId> {
    session.settled()?;
    let original = session.level(original)?;
    let copy =
        first_unused(|| session.project().copy_of_level(original), |new| session.level(new.id).is_ok());
    add(session, Level { name, ..copy })
}

fn add(session: &mut Session, level: Level) -> Result<LevelId> {
    ensure!(
        session.added_levels < MAX_ADDED_LEVELS,
        "the script adds more levels than the limit of {MAX_ADDED_LEVELS}"
    );
    let id = level.id;
    session.apply(Edit::AddLevel(Box::new(level)))?;
    session.added_levels += 1;
    Ok(id)
}

fn move_to(session: &mut Session, id: LevelId, position: usize) -> Result<()> {
    session.apply(Edit::MoveLevel { id, position })
}

fn remove(session: &mut Session, id: LevelId) -> Result<()> {
    session.level(id)?;
    session.apply(Edit::RemoveLevel(id))
}

fn set_cell_size(session: &mut Session, _: ProjectHandle, width: i32, height: i32) -> Result<()> {
    session.apply(Edit::SetCellSize(PixelSize::new(width, height)))
}
