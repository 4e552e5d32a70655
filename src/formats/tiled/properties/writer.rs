//! Writes fields as properties, each as it was spelled when it was read.

use serde_json::{Value, json};

use super::reader::NO_COLOUR;
use super::spelling::{Spelling, Spellings};
use super::types::PropertyTypes;
use crate::field::classes::{self, member_name};
use crate::field::{Enums, Field, FieldType, Fields};
use crate::formats::tiled::node::{Node, node, text_of};

/// Gives Tiled's type and the value for a field that has no spelling, or nothing to leave the field out.
pub type PlainValue<'a> = &'a dyn Fn(&Field) -> Option<(&'static str, Value)>;

#[derive(Clone, Copy)]
pub struct FieldWriter<'a> {
    pub types: &'a PropertyTypes,
    /// The options that the enums have now. An enum that is stored as a number counts in these.
    pub enums: &'a Enums,
    pub spellings: &'a Spellings,
    pub plain: PlainValue<'a>,
    /// The members that a property of the class with this name has without stating any.
    pub class_defaults: &'a dyn Fn(&str) -> Fields,
}

impl Spellings {
    /// The properties of an export, which has no project file, and so states every member of a class.
    pub fn export(&self, fields: &Fields, enums: &Enums, plain: PlainValue) -> Vec<Node> {
        let types = PropertyTypes::default();
        let mut fields = fields.clone();
        fields.retain(|name, field| *field != Field::Reference(None) || self.get(name).is_some());
        FieldWriter { types: &types, enums, spellings: self, plain, class_defaults: &|_| Fields::new() }
            .write(&fields, &Fields::new())
    }
}

impl FieldWriter<'_> {
    /// The properties that give an owner these `fields`, when it has `inherited` ones without stating any.
    pub fn write(self, fields: &Fields, inherited: &Fields) -> Vec<Node> {
        self.members("", fields, inherited)
    }

    /// `prefix` is what the fields' full names begin with, if they are the members of a class.
    fn members(self, prefix: &str, fields: &Fields, inherited: &Fields) -> Vec<Node> {
        let mut properties = Vec::new();
        for (name, field) in classes::outermost(fields) {
            let members = classes::members(fields, name);
            let inherits = |name: &str, field: &Field| inherited.get(name) == Some(field);
            if inherits(name, field)
                && members.iter().all(|(member, value)| inherits(&member_name(name, member), value))
            {
                continue;
            }
            let full_name = format!("{prefix}{name}");
            let typed = match field {
                Field::Class(of) => Some(self.class_value(&full_name, of, &members)),
                _ => self.typed_value(field, self.spellings.get(&full_name)),
            };
            if let Some(typed) = typed {
                let mut property = node(json!({"name": name}));
                property.extend(typed);
                properties.push(property);
            }
        }
        properties
    }

    /// It has the members that differ from the class's defaults: bare for JSON, and with their types for XML.
    fn class_value(self, full_name: &str, class: &str, fields: &Fields) -> Node {
        let members = self.members(&format!("{full_name}."), fields, &(self.class_defaults)(class));
        let value: Node =
            members.iter().map(|member| (text_of(member, "name").into(), member["value"].clone())).collect();
        let type_name = Some(class).filter(|name| !name.is_empty());
        node(json!({"type": "class", "propertytype": type_name, "value": value, "properties": members}))
    }

    /// A spelling counts only while the field still has the type that it was read with.
    fn typed_value(self, field: &Field, spelling: Option<&Spelling>) -> Option<Node> {
        let spelled_type = spelling.map_or("", |spelling| &spelling.value_type);
        let spelled_name = spelling.and_then(|spelling| spelling.type_name.as_deref());
        if let FieldType::Enum(of) = field.item_type()
            && spelled_type != "list"
            && let Some(typed) = self.enum_value(&of, field, spelling)
        {
            return Some(typed);
        }
        Some(match (field, spelled_type) {
            (Field::Text(text) | Field::Multiline(text), "string") => {
                typed(spelled_type, spelled_name, json!(text))
            }
            (Field::Integer(number), "int" | "object") => typed(spelled_type, spelled_name, json!(number)),
            (Field::Colour(NO_COLOUR), "color") => typed("color", None, json!("")),
            (Field::Reference(None), _) => typed("object", None, json!(0)),
            (Field::List(_, items), "list") => {
                typed("list", None, items.iter().filter_map(|item| self.typed_value(item, None)).collect())
            }
            _ => {
                let (value_type, value) = (self.plain)(field)?;
                typed(value_type, None, value)
            }
        })
    }

    /// A list is a value of an enum only if that has flags.
    fn enum_value(self, of: &str, field: &Field, spelling: Option<&Spelling>) -> Option<Node> {
        let spelling = spelling.filter(|spelling| spelling.type_name.as_deref() == Some(of));
        let defined = self.types.enums.get(of);
        let is_flags = defined.map_or(field.is_list() && spelling.is_some(), |defined| defined.is_flags);
        if field.is_list() && !is_flags {
            return None;
        }
        let is_number = match spelling {
            Some(spelling) => spelling.value_type == "int",
            None => defined.is_some_and(|defined| defined.is_number),
        };
        let names: Vec<_> = field.items().iter().filter_map(option_name).collect();
        if is_number && let Some(number) = self.enum_number(of, &names, is_flags) {
            return Some(typed("int", Some(of), json!(number)));
        }
        Some(typed("string", Some(of), json!(names.join(","))))
    }

    /// An option that the enum no longer has gives no number.
    fn enum_number(self, of: &str, names: &[&str], is_flags: bool) -> Option<u64> {
        let options = self.enums.get(of)?;
        let mut number = 0;
        for name in names {
            let index = options.iter().position(|option| option == name)?;
            number |= if is_flags { 1_u64.checked_shl(index as u32)? } else { index as u64 };
        }
        Some(number)
    }
}

fn option_name(field: &Field) -> Option<&str> {
    if let Field::Enum { value, .. } = field { Some(value) } else { None }
}

fn typed(value_type: &str, type_name: Option<&str>, value: Value) -> Node {
    let mut typed = node(json!({"type": value_type, "propertytype": type_name}));
    // `node` would drop an empty list.
    typed.insert("value".into(), value);
    typed
}
