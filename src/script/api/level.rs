//! A level's name, size, place and fields.

use rhai::{Dynamic, Map};

use super::fields::{self, Assignment, Converter};
use crate::error::Result;
use crate::field::Fields;
use crate::grid::{Cell, Lattice, Pixel, Rect, Size};
use crate::id::LevelId;
use crate::project::{LevelEdit, Owner};
use crate::script::registry::Registry;
use crate::script::session::Session;
use crate::script::values::{FromScript, ToScript, map_of, member};

/// A rectangle of the file's cells, which a script writes as `#{ x, y, width, height }`.
#[derive(Clone, Copy, PartialEq)]
pub struct Area(pub Rect);

impl ToScript for Area {
    fn to_script(self) -> Dynamic {
        let Cell { x, y } = self.0.min;
        let Size { width, height } = self.0.size();
        map_of(
            [("x", x), ("y", y), ("width", width), ("height", height)]
                .map(|(name, value)| (name, value.to_script())),
        )
        .into()
    }
}

impl FromScript for Area {
    fn from_script(value: Dynamic) -> Result<Self> {
        let map = Map::from_script(value)?;
        let corner = Cell::new(member(&map, "x")?, member(&map, "y")?);
        let size = Size::new(member(&map, "width")?, member(&map, "height")?);
        Ok(Self(Rect::at(corner, size)))
    }
}

pub fn register(registry: &mut Registry) {
    let mut level = registry.add_type(|session, id: LevelId| Ok(session.level(id)?.name.clone()));
    level.property(
        "name",
        |session, id| Ok(session.level(id)?.name.clone()),
        |session, id, name| session.edit_level(id, LevelEdit::Rename(name)),
    );
    level.property(
        "grid",
        |session, id| session.file_lattice(id),
        |session, id, lattice: Lattice| {
            let lattice = lattice.seen_from(session.view.origin(id));
            let cell_size = session.level(id)?.cell_size;
            session.edit_level(id, LevelEdit::SetGrid { lattice, cell_size })
        },
    );
    level.read_only("width", |session, id| Ok(session.level(id)?.size.width));
    level.read_only("height", |session, id| Ok(session.level(id)?.size.height));
    level.read_only("left", |session, id| Ok(session.view.origin(id).x));
    level.read_only("top", |session, id| Ok(session.view.origin(id).y));
    level.read_only("cell_width", |session, id| Ok(session.level(id)?.cell_size.width));
    level.read_only("cell_height", |session, id| Ok(session.level(id)?.cell_size.height));
    level.property(
        "x",
        |session, id| Ok(session.level(id)?.position.x),
        |session, id, x| {
            session.edit_level(id, LevelEdit::Place(Pixel::new(x, session.level(id)?.position.y)))
        },
    );
    level.property(
        "y",
        |session, id| Ok(session.level(id)?.position.y),
        |session, id, y| {
            session.edit_level(id, LevelEdit::Place(Pixel::new(session.level(id)?.position.x, y)))
        },
    );
    level.property(
        "tile_seed",
        |session, id| Ok(session.level(id)?.seed as i64),
        |session, id, seed| session.edit_level(id, LevelEdit::SetTileSeed(seed as u64)),
    );
    level.property(
        "side_view",
        |session, id| Ok(session.level(id)?.side_view),
        |session, id, is_side_view| session.edit_level(id, LevelEdit::SetSideView(is_side_view)),
    );
    level.property(
        "open_ground",
        |session, id| Ok(session.level(id)?.open_ground),
        |session, id, is_open| session.edit_level(id, LevelEdit::SetOpenGround(is_open)),
    );
    level.method("resize", resize);
    level.method("crop", crop);
    level.fields(field, set_field);
    level.method("add_field", add_field);
    level.read_only("field_names", |session, id| {
        let fields = session.project().level_fields.fill_in(&session.level(id)?.fields);
        Ok(fields.into_keys().collect::<Vec<_>>())
    });
}

fn resize(session: &mut Session, id: LevelId, width: i32, height: i32) -> Result<()> {
    session.set_bounds(id, Rect::at(session.view.origin(id), Size::new(width, height)))
}

fn crop(session: &mut Session, id: LevelId, area: Area) -> Result<()> {
    session.set_bounds(id, area.0)
}

/// The values that every level has until it sets its own.
fn inherited_fields(session: &Session) -> Fields {
    let defs = session.project().level_fields.iter();
    let with_defaults = defs.filter(|def| !session.view.is_null_when_unset(Owner::Levels, def.id));
    with_defaults.map(|def| (def.name.clone(), def.default.clone())).collect()
}

fn field(session: &mut Session, id: LevelId, name: &str) -> Result<Dynamic> {
    let mut fields = inherited_fields(session);
    fields.extend(session.level(id)?.fields.clone());
    Ok(Converter::new(session, session.view.origin(id)).read(&fields, name))
}

fn add_field(session: &mut Session, id: LevelId, name: String, type_name: String) -> Result<()> {
    let project = session.project();
    let mut own = session.level(id)?.fields.clone();
    fields::add_field(project, &project.level_fields.fill_in(&own), &mut own, &name, &type_name)?;
    session.edit_level(id, LevelEdit::SetFields(own))
}

fn set_field(session: &mut Session, id: LevelId, name: &str, value: Dynamic) -> Result<()> {
    let assignment = Assignment {
        defs: Some(&session.project().level_fields),
        inherited: &inherited_fields(session),
        converter: Converter::new(session, session.view.origin(id)),
    };
    let mut fields = session.level(id)?.fields.clone();
    if assignment.apply(&mut fields, name, value)? {
        session.edit_level(id, LevelEdit::SetFields(fields))?;
    }
    Ok(())
}
