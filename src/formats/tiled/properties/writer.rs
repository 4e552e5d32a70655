//! Writes fields as properties, each as it was spelled when it was read.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::reader::{NO_COLOUR, PropertyReader};
use super::spelling::{Spelling, Spellings};
use super::types::PropertyTypes;
use crate::field::{Enums, Field, FieldType, Fields};
use crate::formats::shared::resolve_file_properties;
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
    /// Whether a path is made absolute, for a file in another folder. Otherwise it stays the field's text.
    pub resolves_paths: bool,
}

impl Spellings {
    /// The properties of an export, which has no project file and may lie anywhere. Paths in them are absolute.
    pub fn export(&self, fields: &Fields, enums: &Enums, plain: PlainValue) -> Vec<Node> {
        let types = PropertyTypes::default();
        let mut fields = fields.clone();
        fields.retain(|name, field| *field != Field::Reference(None) || self.get(name).is_some());
        FieldWriter { types: &types, enums, spellings: self, plain, resolves_paths: true }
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
        let mut classes = BTreeMap::<&str, Fields>::new();
        for (name, field) in fields {
            if let Some((class, member)) = self.split_at_class(prefix, name) {
                classes.entry(class).or_default().insert(member.into(), field.clone());
            } else if inherited.get(name) != Some(field) {
                properties.extend(self.property(name, field, self.spellings.get(&format!("{prefix}{name}"))));
            }
        }
        for (name, members) in classes {
            let is_inherited = members
                .iter()
                .all(|(member, field)| inherited.get(&format!("{name}.{member}")) == Some(field));
            if !is_inherited {
                properties.push(self.class_property(prefix, name, &members));
            }
        }
        properties.sort_by(|first, second| text_of(first, "name").cmp(text_of(second, "name")));
        properties
    }

    /// The name of the class property that a field is a member of, and the rest of the field's name.
    fn split_at_class<'n>(self, prefix: &str, name: &'n str) -> Option<(&'n str, &'n str)> {
        let mut splits = name.match_indices('.').map(|(dot, _)| (&name[..dot], &name[dot + 1..]));
        splits.find(|(class, _)| {
            self.spellings
                .get(&format!("{prefix}{class}"))
                .is_some_and(|spelling| spelling.value_type == "class")
        })
    }

    /// It has the members that differ from the class's defaults: bare for JSON, and with their types for XML.
    fn class_property(self, prefix: &str, name: &str, fields: &Fields) -> Node {
        let full_name = format!("{prefix}{name}");
        let type_name = self.spellings.get(&full_name).and_then(|spelling| spelling.type_name.as_deref());
        let class = self.types.class_of("property", type_name.unwrap_or_default());
        let reader = PropertyReader { types: self.types, level: None, file: &self.types.file };
        let defaults = reader.defaults(class).unwrap_or_default().fields;
        let members = self.members(&format!("{full_name}."), fields, &defaults);
        let value: Node =
            members.iter().map(|member| (text_of(member, "name").into(), member["value"].clone())).collect();
        node(
            json!({"name": name, "type": "class", "propertytype": type_name, "value": value, "properties": members}),
        )
    }

    fn property(self, name: &str, field: &Field, spelling: Option<&Spelling>) -> Option<Node> {
        let mut property = node(json!({"name": name}));
        property.extend(self.typed_value(field, spelling)?);
        if self.resolves_paths
            && let Some(folder) =
                spelling.and_then(|spelling| spelling.held_by.as_deref()).and_then(Path::parent)
        {
            resolve_file_properties(&mut property, folder);
        }
        Some(property)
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
            (Field::Text(text), "string" | "file") => typed(spelled_type, spelled_name, json!(text)),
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
