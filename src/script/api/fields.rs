//! The values of fields, as a script reads and writes them.

use std::path::Path;

use rhai::{Array, Dynamic, Map};

use crate::error::{Result, ensure, error};
use crate::field::classes::{self, member_name};
use crate::field::{Field, FieldDefs, FieldType, Fields, TileBlock};
use crate::formats::{colour_text, parse_colour, related_path, resolved_path};
use crate::grid::{Cell, Point};
use crate::project::Project;
use crate::script::handles::EntityHandle;
use crate::script::session::Session;
use crate::script::values::{FromScript, Measure, ToScript, map_of, member, mismatch};
use crate::tileset::Tile;

/// Up to this, an integer and a float can hold the same whole numbers.
const MAX_EXACT_NUMBER: u64 = 1 << f64::MANTISSA_DIGITS;

/// Converts the values of fields for one level, or for what belongs to none.
#[derive(Clone, Copy)]
pub struct Converter<'a> {
    project: &'a Project,
    /// The file's cell at the level's top-left corner, which points count from.
    origin: Cell,
    /// The folder that paths count from. A project with no file has none, and its paths are taken as they are.
    folder: Option<&'a Path>,
}

impl<'a> Converter<'a> {
    pub fn new(session: &'a Session, origin: Cell) -> Self {
        Self { project: session.project(), origin, folder: session.folder() }
    }

    /// One of `fields`, or `()`. A class is a map of its members.
    pub fn read(self, fields: &Fields, name: &str) -> Dynamic {
        match fields.get(name) {
            None => Dynamic::UNIT,
            Some(Field::Class(_)) => {
                let members = classes::members(fields, name);
                let entries = classes::outermost(&members)
                    .map(|(member, _)| (member.into(), self.read(&members, member)));
                entries.collect::<Map>().into()
            }
            Some(field) => self.to_script(field),
        }
    }

    fn to_script(self, field: &Field) -> Dynamic {
        match field {
            Field::Bool(value) => (*value).into(),
            Field::Integer(value) => (*value).into(),
            Field::Float(value) => (*value).into(),
            Field::Text(text)
            | Field::Multiline(text)
            | Field::Enum { value: text, .. }
            | Field::Class(text) => text.into(),
            Field::Colour([colour @ .., u8::MAX]) => colour_text(colour).into(),
            Field::Colour(channels) => colour_text(channels).into(),
            Field::Point(point) => {
                let Point { x, y, .. } = *point + self.origin.vector();
                map_of([("x", Measure(x).to_script()), ("y", Measure(y).to_script())]).into()
            }
            Field::Reference(entity) => entity.to_script(),
            Field::File(path) => {
                self.folder.map_or_else(|| path.clone(), |folder| related_path(path, folder)).into()
            }
            Field::Tile(block) => block.map(first_tile).to_script(),
            Field::List(_, items) => items.iter().map(|item| self.to_script(item)).collect::<Array>().into(),
        }
    }

    /// A script's value as a field. With no `wanted` type, it has the type that suits it.
    pub fn to_field(self, value: Dynamic, wanted: Option<&FieldType>) -> Result<Field> {
        if !value.is_array() {
            let item_type = wanted.cloned().map_or_else(|| type_of(&value), Ok)?;
            return item_from_script(value, &item_type, self);
        }
        let values = Array::from_script(value)?;
        let item_type = match (wanted, values.first()) {
            (Some(wanted), _) => wanted.clone(),
            _ if values.iter().any(Dynamic::is_float) => FieldType::Float,
            (None, Some(first)) => type_of(first)?,
            (None, None) => FieldType::Text,
        };
        let items = values.into_iter().map(|value| item_from_script(value, &item_type, self));
        let items = items.collect::<Result<_>>()?;
        Ok(Field::List(item_type, items))
    }
}

fn first_tile(block: TileBlock) -> Tile {
    Tile::new(block.tileset, block.cells.min)
}

fn type_of(value: &Dynamic) -> Result<FieldType> {
    let types = [
        (value.is_bool(), FieldType::Bool),
        (value.is_int(), FieldType::Integer),
        (value.is_float(), FieldType::Float),
        (value.is_string(), FieldType::Text),
        (value.is_map(), FieldType::Point),
        (value.is::<EntityHandle>(), FieldType::Reference),
        (value.is::<Tile>(), FieldType::Tile),
    ];
    let found = types.into_iter().find_map(|(is_it, field_type)| is_it.then_some(field_type));
    found.ok_or_else(|| mismatch("a boolean, a number, a string, a point, an entity or a tile", value))
}

fn item_from_script(value: Dynamic, wanted: &FieldType, converter: Converter) -> Result<Field> {
    let Converter { project, origin, folder } = converter;
    Ok(match wanted {
        FieldType::Bool => Field::Bool(bool::from_script(value)?),
        FieldType::Integer => {
            let is_too_large = value.as_float().is_ok_and(|number| number.abs() > MAX_EXACT_NUMBER as f64);
            ensure!(!is_too_large, "{value} is too large to be stored exactly as an integer");
            Field::Integer(i64::from_script(value)?)
        }
        FieldType::Float => {
            let is_too_large = value.as_int().is_ok_and(|number| number.unsigned_abs() > MAX_EXACT_NUMBER);
            ensure!(!is_too_large, "{value} is too large to be stored exactly as a float");
            Field::Float(f64::from_script(value)?)
        }
        FieldType::Text => Field::Text(String::from_script(value)?),
        FieldType::Multiline => Field::Multiline(String::from_script(value)?),
        FieldType::File => {
            let path = String::from_script(value)?;
            Field::File(folder.map(|folder| resolved_path(&path, folder)).unwrap_or(path))
        }
        FieldType::Tile => {
            let tile = Option::<Tile>::from_script(value)?;
            Field::Tile(tile.map(|tile| TileBlock::single(tile.tileset, tile.at())))
        }
        FieldType::Class(of) => {
            ensure!(
                value.is_unit(),
                "a field of the class \"{of}\" has its members' defaults, so give () for its own"
            );
            Field::Class(of.clone())
        }
        FieldType::Colour => Field::Colour(parse_colour(&String::from_script(value)?)?),
        FieldType::Reference => Field::Reference(Option::from_script(value)?),
        FieldType::Point => {
            let map = Map::from_script(value)?;
            Field::Point(Point::new(member(&map, "x")?, member(&map, "y")?) - origin.vector())
        }
        FieldType::Enum(of) => {
            let value = String::from_script(value)?;
            if let Some(options) = project.enums.get(of) {
                ensure!(options.contains(&value), "\"{value}\" is not one of {of}: {}", options.join(", "));
            }
            Field::Enum { of: of.clone(), value }
        }
    })
}

/// The type that a script names: a plain one, or an enum or a class of the project.
pub fn type_named(name: &str, project: &Project) -> Result<FieldType> {
    if project.enums.contains_key(name) {
        return Ok(FieldType::Enum(name.into()));
    }
    let class = project.classes().map(|class| FieldType::Class(class.name.clone()));
    FieldType::PLAIN.into_iter().chain(class).find(|candidate| candidate.name() == name).ok_or_else(|| {
        let names = FieldType::PLAIN.map(|plain| plain.name().to_owned()).join(", ");
        error!(
            "there is no type \"{name}\"; a field is an enum or a class of the project, or one of: {names}"
        )
    })
}

/// Gives one entity, level or tile a blank field. `present` are all the fields that it has, inherited ones too.
pub fn add_field(
    project: &Project,
    present: &Fields,
    own: &mut Fields,
    name: &str,
    type_name: &str,
) -> Result<()> {
    ensure!(!present.contains_key(name), "there is already a field \"{name}\"");
    let field_type = type_named(type_name, project)?;
    classes::put(own, name, field_type.blank(&project.enums), project.default_members(&field_type));
    Ok(())
}

/// What decides how a value is stored in the fields of one entity, level or tile.
pub struct Assignment<'a> {
    pub defs: Option<&'a FieldDefs>,
    /// What the fields read as while they have no values of their own.
    pub inherited: &'a Fields,
    pub converter: Converter<'a>,
}

impl Assignment<'_> {
    /// Stores a value, or with `()` takes it away. Returns whether that changed `fields`. A value that is inherited
    /// already is not stored, so that it is not written to the file.
    pub fn apply(&self, fields: &mut Fields, name: &str, value: Dynamic) -> Result<bool> {
        let present = fields.get(name).or(self.inherited.get(name));
        if value.is_unit() && !matches!(present, Some(Field::Reference(_) | Field::Tile(_))) {
            return Ok(classes::remove(fields, name).is_some());
        }
        if matches!(present, Some(Field::Class(_))) {
            return self.apply_to_members(fields, name, Map::from_script(value)?);
        }
        if present.is_some_and(|present| self.reads_as(present, &value)) {
            return Ok(false);
        }
        let def = self.defs.and_then(|defs| defs.named(name));
        let mut field = self.convert(value, def.map(|def| &def.default), present)?;
        if present == Some(&field) {
            return Ok(false);
        }
        if let Some(def) = def {
            field = def.limits.hold(field);
        }
        fields.insert(name.into(), field);
        Ok(true)
    }

    fn apply_to_members(&self, fields: &mut Fields, name: &str, values: Map) -> Result<bool> {
        let mut has_changed = false;
        for (member, value) in values {
            let full_name = member_name(name, &member);
            let is_member = fields.contains_key(&full_name) || self.inherited.contains_key(&full_name);
            ensure!(is_member, "its class has no member \"{member}\"");
            has_changed |= self.apply(fields, &full_name, value)?;
        }
        Ok(has_changed)
    }

    /// A file may hold what a script could not set, such as an option that its enum has lost, or a block of tiles.
    fn reads_as(&self, present: &Field, value: &Dynamic) -> bool {
        if present.item_type() == FieldType::Tile {
            let as_read = self.converter.to_field(self.converter.to_script(present), Some(&FieldType::Tile));
            return as_read.is_ok()
                && as_read == self.converter.to_field(value.clone(), Some(&FieldType::Tile));
        }
        let read = self.converter.to_script(present);
        read.is_string() && value.is_string() && read.to_string() == value.to_string()
    }

    /// A field keeps its type. An empty list with no definition has only a guessed one, which gives way.
    fn convert(&self, value: Dynamic, defined: Option<&Field>, present: Option<&Field>) -> Result<Field> {
        let Some(model) = defined.or(present) else { return self.converter.to_field(value, None) };
        ensure!(value.is_array() || !model.is_list(), "it is a list, so its value is an array");
        ensure!(!value.is_array() || model.is_list(), "it is not a list");
        let is_guessed =
            defined.is_none() && matches!(model, Field::List(FieldType::Text, items) if items.is_empty());
        let wanted = (!is_guessed).then(|| model.item_type());
        self.converter.to_field(value, wanted.as_ref())
    }
}
