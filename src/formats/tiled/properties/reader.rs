//! Reads properties as fields.

use std::path::Path;

use serde_json::{Value, json};

use super::spelling::{Spelling, Spellings};
use super::types::{Class, EnumType, PropertyTypes};
use crate::error::{Result, ensure};
use crate::field::{Field, FieldType, Fields, Reference};
use crate::formats::shared::{resolve_file_properties, resolved_path};
use crate::formats::tiled::node::{Node, Take, has_text, items, node, text_of};
use crate::formats::tiled::schema::{parse_colour, property_type};
use crate::id::{EntityId, LevelId};

/// Classes within classes can multiply, so one property may not come to more members than this.
const MAX_MEMBERS: usize = 4096;
const MAX_CLASS_DEPTH: usize = 32;
/// The field of a colour that is not set.
pub const NO_COLOUR: [u8; 4] = [0; 4];

/// Takes a node's properties as a list. Before Tiled 1.2 they are an object by name.
pub fn take_properties(owner: &mut Node) -> Result<Vec<Node>> {
    owner.shift_remove("propertytypes");
    if !owner.get("properties").is_some_and(Value::is_object) {
        return owner.take_or_default("properties");
    }
    let mut properties = Vec::new();
    for (name, value) in owner.take_or_default::<Node>("properties")? {
        properties.push(untyped(&name, &value));
    }
    Ok(properties)
}

fn untyped(name: &str, value: &Value) -> Node {
    node(json!({"name": name, "type": property_type(value), "value": value}))
}

/// The properties of one owner.
#[derive(Clone, Debug, Default)]
pub struct Properties {
    pub fields: Fields,
    pub spellings: Spellings,
    /// Those that no field can hold, such as a list of mixed types.
    pub others: Vec<Node>,
}

impl Properties {
    /// Adds others, which replace those of the same name.
    pub fn extend(&mut self, more: Self) {
        self.fields.extend(more.fields);
        self.spellings.extend(more.spellings);
        self.others.extend(more.others);
    }

    /// Returns the fields, and leaves the rest in what becomes their owner's foreign data.
    pub fn into_fields(self, owner: &mut Node) -> Fields {
        if !self.others.is_empty() {
            owner.insert("properties".into(), self.others.into());
        }
        self.spellings.note_in(owner);
        self.fields
    }
}

#[derive(Clone, Copy)]
pub struct PropertyReader<'a> {
    pub types: &'a PropertyTypes,
    /// The level whose objects a property may refer to.
    pub level: Option<LevelId>,
    /// The file that holds the properties.
    pub file: &'a Path,
}

impl<'a> PropertyReader<'a> {
    fn folder(self) -> &'a Path {
        self.file.parent().unwrap_or(self.file)
    }

    pub fn read(self, properties: &[Node]) -> Result<Properties> {
        let mut all = Properties::default();
        for property in properties {
            let name = text_of(property, "name");
            let mut one = Properties::default();
            let is_held = !name.is_empty() && self.add(name, property, &mut Vec::new(), &mut one)?;
            if is_held && !one.fields.is_empty() {
                all.extend(one);
            } else {
                let mut other = property.clone();
                resolve_file_properties(&mut other, self.folder());
                all.others.push(other);
            }
        }
        Ok(all)
    }

    /// The defaults of a class's members.
    pub fn defaults(self, class: Option<&Class>) -> Result<Properties> {
        let Some(class) = class else { return Ok(Properties::default()) };
        let members: Vec<_> = class
            .members
            .iter()
            .filter(|member| !has_text(member, "propertytype", &class.name))
            .cloned()
            .collect();
        let defaults = Self { file: &self.types.file, ..self }.read(&members)?;
        Ok(Properties { others: Vec::new(), ..defaults })
    }

    /// Returns whether fields can hold all of the property. `outer` names the classes that it lies within.
    fn add(
        self,
        name: &str,
        property: &Node,
        outer: &mut Vec<String>,
        into: &mut Properties,
    ) -> Result<bool> {
        ensure!(
            into.fields.len() + into.spellings.iter().len() <= MAX_MEMBERS && outer.len() <= MAX_CLASS_DEPTH,
            "a class is past the limit of {MAX_MEMBERS} members or of {MAX_CLASS_DEPTH} classes within one another"
        );
        let value_type = property.get("type").and_then(Value::as_str).unwrap_or("string");
        let type_name = property.get("propertytype").and_then(Value::as_str).filter(|name| !name.is_empty());
        let spelling = Spelling {
            name: name.into(),
            value_type: value_type.into(),
            type_name: type_name.map(String::from),
        };
        if value_type == "class" {
            into.fields.insert(name.into(), Field::Class(type_name.unwrap_or_default().into()));
            return self.add_members(name, property, outer, into);
        }
        let Some(value) = property.get("value") else { return Ok(false) };
        let field =
            if value_type == "list" { self.list(value) } else { self.field(value_type, type_name, value) };
        let Some(field) = field else { return Ok(false) };
        if needs_spelling(&field, &spelling) {
            into.spellings.add(spelling);
        }
        into.fields.insert(name.into(), field);
        Ok(true)
    }

    fn add_members(
        self,
        name: &str,
        property: &Node,
        outer: &mut Vec<String>,
        into: &mut Properties,
    ) -> Result<bool> {
        let class_name = text_of(property, "propertytype");
        outer.push(class_name.into());
        let class = self.types.class_of("property", class_name);
        let defined = class.map_or(&[][..], |class| &class.members);
        let stated = property.get("value").and_then(Value::as_object);
        let mut is_held = true;
        for member in defined {
            let member_name = text_of(member, "name");
            let is_stated = stated.is_some_and(|stated| stated.contains_key(member_name));
            // Tiled, too, drops a member that would put a class within itself.
            let is_circular = outer.iter().any(|class| has_text(member, "propertytype", class));
            if !is_stated && !is_circular {
                let in_project = Self { file: &self.types.file, ..self };
                is_held &= in_project.add(&format!("{name}.{member_name}"), member, outer, into)?;
            }
        }
        for (member_name, value) in stated.into_iter().flatten() {
            let member = typed_member(member_name, value, property, defined);
            is_held &= self.add(&format!("{name}.{member_name}"), &member, outer, into)?;
        }
        outer.pop();
        Ok(is_held)
    }

    fn field(self, value_type: &str, type_name: Option<&str>, value: &Value) -> Option<Field> {
        if let Some(of) = type_name
            && let Some(enum_type) = self.types.enums.get(of)
            && let Some(field) = enum_field(of, enum_type, value)
        {
            return Some(field);
        }
        Some(match value_type {
            "string" if value.as_str()?.contains('\n') => Field::Multiline(value.as_str()?.into()),
            "string" => Field::Text(value.as_str()?.into()),
            "file" => Field::File(resolved_path(value.as_str()?, self.folder())),
            "int" => Field::Integer(value.as_i64()?),
            "float" => Field::Float(value.as_f64()?),
            "bool" => Field::Bool(value.as_bool()?),
            "color" if value == "" => Field::Colour(NO_COLOUR),
            "color" => Field::Colour(parse_colour(value.as_str()?).ok()?),
            "object" => match (u32::try_from(value.as_u64()?).ok()?, self.level) {
                (0, _) => Field::Reference(None),
                (id, Some(level)) => Field::Reference(Some(Reference { level, entity: EntityId(id) })),
                (id, None) => Field::Integer(id.into()),
            },
            _ => return None,
        })
    }

    /// A list is a field if all of its items have one type, and need no spelling.
    fn list(self, value: &Value) -> Option<Field> {
        let mut fields = Vec::new();
        for item in value.as_array()? {
            let value_type = item["type"].as_str().unwrap_or("string");
            let type_name = item["propertytype"].as_str();
            let field = self.field(value_type, type_name, &item["value"])?;
            let spelling = Spelling {
                value_type: value_type.into(),
                type_name: type_name.map(String::from),
                ..Spelling::default()
            };
            if needs_spelling(&field, &spelling) {
                return None;
            }
            fields.push(field);
        }
        if fields.iter().any(|field| matches!(field, Field::Multiline(_))) {
            return Field::List(FieldType::Text, fields)
                .converted_like(&Field::List(FieldType::Multiline, Vec::new()));
        }
        let item_type = fields.first().map_or(FieldType::Text, Field::item_type);
        fields.iter().all(|field| field.item_type() == item_type).then_some(Field::List(item_type, fields))
    }
}

/// XML states a member's type. JSON leaves it to the class, and without that it is guessed from the value.
fn typed_member(name: &str, value: &Value, property: &Node, defined: &[Node]) -> Node {
    let stated = items(property, "properties").iter().filter_map(Value::as_object);
    let Some(typed) = stated.chain(defined).find(|member| has_text(member, "name", name)) else {
        return untyped(name, value);
    };
    let mut member = typed.clone();
    member.insert("value".into(), value.clone());
    member
}

/// A number that names no option, or that has a bit of no flag, is no value of the enum.
fn enum_field(of: &str, enum_type: &EnumType, value: &Value) -> Option<Field> {
    let option = |value: &str| Field::Enum { of: of.into(), value: value.into() };
    let flags = |set: Vec<Field>| Field::List(FieldType::Enum(of.into()), set);
    match (value, enum_type.is_flags) {
        (Value::String(text), false) => Some(option(text)),
        (Value::String(text), true) => {
            Some(flags(text.split(',').filter(|name| !name.is_empty()).map(option).collect()))
        }
        (Value::Number(index), false) => {
            Some(option(enum_type.options.get(usize::try_from(index.as_u64()?).ok()?)?))
        }
        (Value::Number(bits), true) => {
            let bits = bits.as_u64()?;
            let mut set = Vec::new();
            for index in (0..u64::BITS).filter(|index| bits >> index & 1 == 1) {
                set.push(option(enum_type.options.get(index as usize)?));
            }
            Some(flags(set))
        }
        _ => None,
    }
}

/// Whether the field alone would be written as another property than it was read from.
fn needs_spelling(field: &Field, spelling: &Spelling) -> bool {
    match field {
        Field::Enum { .. } => spelling.value_type != "string",
        Field::List(..) | Field::Reference(None) | Field::Colour(NO_COLOUR) => true,
        Field::Text(_) | Field::Multiline(_) => spelling.type_name.is_some(),
        Field::Integer(_) => spelling.value_type != "int" || spelling.type_name.is_some(),
        _ => false,
    }
}
