//! The classes and enums that a `.tiled-project` defines.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::error::{Context, Result};
use crate::field::Enums;
use crate::formats::tiled::node::{Node, Take};
use crate::names::ensure_distinct;

#[derive(Debug, Default)]
pub struct PropertyTypes {
    /// The project's file, from whose folder the paths in defaults count.
    pub file: PathBuf,
    pub classes: Vec<Class>,
    pub enums: BTreeMap<String, EnumType>,
}

#[derive(Debug)]
pub struct Class {
    /// Its place among the project's types.
    pub index: usize,
    pub name: String,
    /// Each is a property, whose value is the member's default.
    pub members: Vec<Node>,
    /// What may have this class, such as `object` or `map`. Without a list, anything may.
    uses: Option<Vec<String>>,
}

#[derive(Debug)]
pub struct EnumType {
    pub options: Vec<String>,
    /// A value is stored as the option's index, or as the bits of its flags.
    pub is_number: bool,
    /// A value is any set of the options.
    pub is_flags: bool,
}

impl Class {
    fn read(index: usize, name: String, mut node: Node) -> Result<Self> {
        let mut members: Vec<Node> = node.take_or_default("members")?;
        // A project spells this key with a capital, and a map does not.
        for member in &mut members {
            if let Some(type_name) = member.shift_remove("propertyType") {
                member.insert("propertytype".into(), type_name);
            }
        }
        Ok(Self { index, name, members, uses: node.take_optional("useAs")? })
    }

    pub fn is_for(&self, owner: &str) -> bool {
        self.uses.as_ref().is_none_or(|uses| uses.iter().any(|listed| listed == owner))
    }

    /// A class of objects or of tiles is an entity kind, since a tile object takes its tile's class.
    pub fn is_placeable(&self) -> bool {
        self.is_for("object") || self.is_for("tile")
    }

    /// A class of properties is a kind too, which gives them their members.
    pub fn is_kind(&self) -> bool {
        self.is_placeable() || self.is_for("property")
    }
}

impl PropertyTypes {
    /// Reads the `propertyTypes` of the project at `file`.
    pub fn read(nodes: Vec<Node>, file: &Path, warnings: &mut Vec<String>) -> Result<Self> {
        let mut types = Self { file: file.into(), ..Self::default() };
        for (index, mut node) in nodes.into_iter().enumerate() {
            let name: String = node.take_or_default("name")?;
            let place = format!("type \"{name}\"");
            if !name.is_empty() {
                types.add(index, name, node, warnings).within(|| place)?;
            }
        }
        Ok(types)
    }

    fn add(&mut self, index: usize, name: String, mut node: Node, warnings: &mut Vec<String>) -> Result<()> {
        match node.take_or_default::<String>("type")?.as_str() {
            "class" => self.classes.push(Class::read(index, name, node)?),
            "enum" | "" => {
                let options: Vec<String> = node.take_or_default("values")?;
                if let Err(problem) = ensure_distinct("option", &options) {
                    warnings.push(format!("enum \"{name}\" is shown as plain values, since {problem}"));
                    return Ok(());
                }
                let is_number = node.get("storageType").and_then(Value::as_str) == Some("int");
                let is_flags = node.take_or_default("valuesAsFlags")?;
                self.enums.entry(name).or_insert(EnumType { options, is_number, is_flags });
            }
            _ => {}
        }
        Ok(())
    }

    /// The class of this name that an `owner`, such as a `map` or a `property`, may have.
    pub fn class_of(&self, owner: &str, name: &str) -> Option<&Class> {
        self.classes.iter().find(|class| class.name == name && class.is_for(owner))
    }

    pub fn class_of_kind(&self, name: &str) -> Option<&Class> {
        self.classes.iter().find(|class| class.name == name && class.is_kind())
    }

    pub fn options(&self) -> Enums {
        self.enums.iter().map(|(name, enum_type)| (name.clone(), enum_type.options.clone())).collect()
    }
}
