//! Entity kinds, the definitions of their fields and of levels' fields, and enums.

use rhai::{Dynamic, Map};

use super::fields::{Converter, type_named};
use crate::dungeon::kinds::PLAYER;
use crate::error::{Result, ensure, error};
use crate::field::{FieldDef, FieldDefs, Limits};
use crate::formats::imported_kind;
use crate::grid::Cell;
use crate::id::{FieldId, KindId};
use crate::project::{Edit, EntityKind, Owner};
use crate::script::handles::ProjectHandle;
use crate::script::registry::{Members, Registry};
use crate::script::session::{Session, find_named};
use crate::script::values::{Handle, Measure, ToScript, map_of};

/// A handle whose fields can be defined. The project stands for all of its levels.
trait FieldOwner: Handle {
    fn owner(self) -> Owner;
}

impl FieldOwner for KindId {
    fn owner(self) -> Owner {
        Owner::Kind(self)
    }
}

impl FieldOwner for ProjectHandle {
    fn owner(self) -> Owner {
        Owner::Levels
    }
}

pub fn register(registry: &mut Registry) {
    let mut project = registry.members::<ProjectHandle>();
    project.read_only("kinds", |session, _| {
        Ok(session.project().kinds.iter().map(|kind| kind.id).collect::<Vec<_>>())
    });
    project.method("kind", kind_named);
    project.method("add_kind", add_kind);
    project.method("add_class", add_class);
    project.read_only("enum_names", |session, _| {
        Ok(session.project().enums.keys().cloned().collect::<Vec<_>>())
    });
    project.method("enum_options", enum_options);
    project.method("set_enum", set_enum);
    register_definitions(&mut project);

    let mut kind = registry.add_type(|session, id| Ok(kind_of(session, id)?.name.clone()));
    kind.property(
        "name",
        |session, id| Ok(kind_of(session, id)?.name.clone()),
        |session, id, name| change(session, id, |kind| kind.name = name),
    );
    kind.property(
        "tile",
        |session, id| Ok(kind_of(session, id)?.sprite),
        |session, id, tile| change(session, id, |kind| kind.sprite = tile),
    );
    kind.property(
        "width",
        |session, id| Ok(Measure(kind_of(session, id)?.size.width)),
        |session, id, Measure(width)| change(session, id, |kind| kind.size.width = width),
    );
    kind.property(
        "height",
        |session, id| Ok(Measure(kind_of(session, id)?.size.height)),
        |session, id, Measure(height)| change(session, id, |kind| kind.size.height = height),
    );
    kind.property(
        "blocks",
        |session, id| Ok(kind_of(session, id)?.blocks),
        |session, id, blocks| change(session, id, |kind| kind.blocks = blocks),
    );
    kind.property(
        "components",
        |session, id| Ok(kind_of(session, id)?.components.clone()),
        |session, id, components| change(session, id, |kind| kind.components = components),
    );
    kind.property(
        "scene",
        |session, id| Ok(kind_of(session, id)?.scene.clone()),
        |session, id, scene| change(session, id, |kind| kind.scene = scene),
    );
    kind.property(
        "script",
        |session, id| Ok(kind_of(session, id)?.script.clone()),
        |session, id, script| change(session, id, |kind| kind.script = script),
    );
    kind.method("remove", remove);
    register_definitions(&mut kind);
}

fn register_definitions<This: FieldOwner>(members: &mut Members<This>) {
    members.read_only("field_names", |session, this| {
        Ok(definitions(session, this.owner())?.iter().map(|def| def.name.clone()).collect::<Vec<_>>())
    });
    members.method("field_default", field_default::<This>);
    members.method("define_field", define_field::<This>);
    members.method("define_field", define_field_of_type::<This>);
    members.method("field_limits", field_limits::<This>);
    members.method("limit_field", limit_field::<This>);
    members.method("rename_field", rename_field::<This>);
    members.method("remove_field", remove_field::<This>);
}

fn kind_of(session: &Session, id: KindId) -> Result<&EntityKind> {
    session.project().kind(id).ok_or_else(|| error!("that kind has been removed"))
}

fn kind_named(session: &mut Session, _: ProjectHandle, name: String) -> Result<Option<KindId>> {
    let kinds = session.project().kinds.iter().map(|kind| (kind.name.as_str(), kind.id));
    let search = find_named("kind", &name, kinds);
    Ok(session.found(search))
}

/// The kind is what reading its name in a map would give, so that a `player` is a start and needs no companion.
fn add_kind(session: &mut Session, _: ProjectHandle, name: String) -> Result<KindId> {
    ensure!(session.project().kind_named(&name).is_none(), "there is already a kind \"{name}\"");
    // The kind that Play spawns as the player is Warren's own, whatever else has that name.
    let id = KindId::unused(&name, |id| id == PLAYER || session.project().kind(id).is_some());
    let kind = EntityKind { id, ..imported_kind(&name) };
    session.apply(Edit::PutKind(Box::new(kind)))?;
    Ok(id)
}

fn add_class(session: &mut Session, project: ProjectHandle, name: String) -> Result<KindId> {
    let id = add_kind(session, project, name)?;
    change(session, id, |kind| kind.is_class = true)?;
    Ok(id)
}

/// The kind of this name. It is added if it is new, since a class in Tiled is any text.
pub fn kind_or_new<'a>(session: &'a mut Session, name: &str) -> Result<&'a EntityKind> {
    if let Some(id) = session.project().kind_named(name).map(|kind| kind.id) {
        return kind_of(session, id);
    }
    let id = add_kind(session, ProjectHandle, name.into())?;
    let kind = kind_of(session, id)?.clone();
    session.implied_kinds.push(kind);
    kind_of(session, id)
}

fn change(session: &mut Session, id: KindId, change: impl FnOnce(&mut EntityKind)) -> Result<()> {
    let mut kind = kind_of(session, id)?.clone();
    change(&mut kind);
    session.apply(Edit::PutKind(Box::new(kind)))
}

fn remove(session: &mut Session, id: KindId) -> Result<()> {
    session.apply(Edit::RemoveKind(id))
}

fn enum_options(session: &mut Session, _: ProjectHandle, name: String) -> Result<Option<Vec<String>>> {
    let enums = session.project().enums.iter().map(|(name, options)| (name.as_str(), options));
    let search = find_named("enum", &name, enums).cloned();
    Ok(session.found(search))
}

fn set_enum(session: &mut Session, _: ProjectHandle, name: String, options: Vec<String>) -> Result<()> {
    ensure!(!name.is_empty(), "every enum needs a name");
    session.apply(Edit::SetEnum(name, options))
}

fn definitions(session: &Session, owner: Owner) -> Result<&FieldDefs> {
    match owner {
        Owner::Kind(id) => Ok(&kind_of(session, id)?.fields),
        Owner::Levels => Ok(&session.project().level_fields),
    }
}

fn definition<'a>(session: &'a Session, owner: Owner, name: &str) -> Result<&'a FieldDef> {
    find_named("field", name, definitions(session, owner)?.iter().map(|def| (def.name.as_str(), def)))
}

fn field_default<This: FieldOwner>(session: &mut Session, this: This, name: String) -> Result<Dynamic> {
    definition(session, this.owner(), &name)?;
    Ok(Converter::new(session, Cell::ZERO).read(&definitions(session, this.owner())?.defaults(), &name))
}

fn field_limits<This: FieldOwner>(session: &mut Session, this: This, name: String) -> Result<Map> {
    let Limits { min, max } = definition(session, this.owner(), &name)?.limits;
    Ok(map_of([("min", min.map(Measure).to_script()), ("max", max.map(Measure).to_script())]))
}

fn limit_field<This: FieldOwner>(
    session: &mut Session,
    this: This,
    name: String,
    min: Option<f64>,
    max: Option<f64>,
) -> Result<()> {
    let def = FieldDef { limits: Limits { min, max }, ..definition(session, this.owner(), &name)?.clone() };
    ensure!(def.default.item_type().is_number(), "only a field of numbers has limits");
    session.apply(Edit::PutField(this.owner(), def))
}

fn define_field<This: FieldOwner>(
    session: &mut Session,
    this: This,
    name: String,
    default: Dynamic,
) -> Result<()> {
    define_field_of_type(session, this, name, default, None)
}

/// With no type named, a field that is defined already keeps its type if the new default fits that.
fn define_field_of_type<This: FieldOwner>(
    session: &mut Session,
    this: This,
    name: String,
    default: Dynamic,
    type_name: Option<String>,
) -> Result<()> {
    let defs = definitions(session, this.owner())?;
    let old = defs.named(&name);
    let of_type = |wanted| Converter::new(session, Cell::ZERO).to_field(default.clone(), wanted);
    let named_type = type_name.map(|name| type_named(&name, session.project())).transpose()?;
    let old_type = old.map(|old| old.default.item_type());
    let default = match &named_type {
        Some(wanted) => of_type(Some(wanted))?,
        None => of_type(old_type.as_ref()).or_else(|_| of_type(None))?,
    };
    let id = old.map_or_else(|| FieldId::unused(&name, |id| defs.get(id).is_some()), |old| old.id);
    let limits = old.filter(|_| default.item_type().is_number()).map(|old| old.limits).unwrap_or_default();
    session.apply(Edit::PutField(this.owner(), FieldDef { id, name, default, limits }))
}

fn rename_field<This: FieldOwner>(session: &mut Session, this: This, old: String, new: String) -> Result<()> {
    let def = FieldDef { name: new, ..definition(session, this.owner(), &old)?.clone() };
    session.apply(Edit::PutField(this.owner(), def))
}

fn remove_field<This: FieldOwner>(session: &mut Session, this: This, name: String) -> Result<()> {
    let id = definition(session, this.owner(), &name)?.id;
    session.apply(Edit::RemoveField(this.owner(), id))
}
