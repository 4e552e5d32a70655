//! How stored rules name what they read and place. The model refers to terrains and slots by id.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::convert_all;
use crate::error::{Error, Result, error};
use crate::id::{SlotId, TerrainId};
use crate::names::no_such;
use crate::rules::{Outside, RuleSet, Source, Value};

const NOTHING: &str = "@nothing";
const ANY: &str = "@any";
const WALKABLE: &str = "@walkable";
const GROUP_PREFIX: &str = "@group:";

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SourceFile {
    Terrain(String),
    Layer(String),
}

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OutsideFile {
    #[default]
    Nothing,
    Extend,
    Fail,
    Terrain(String),
}

impl From<Source> for SourceFile {
    fn from(source: Source) -> Self {
        match source {
            Source::Terrain(name) => Self::Terrain(name),
            Source::Layer(name) => Self::Layer(name),
        }
    }
}

impl From<SourceFile> for Source {
    fn from(source: SourceFile) -> Self {
        match source {
            SourceFile::Terrain(name) => Self::Terrain(name),
            SourceFile::Layer(name) => Self::Layer(name),
        }
    }
}

impl OutsideFile {
    pub fn of(outside: &Outside, rules: &RuleSet) -> Self {
        match *outside {
            Outside::Nothing => Self::Nothing,
            Outside::Extend => Self::Extend,
            Outside::Fail => Self::Fail,
            Outside::Terrain(id) => Self::Terrain(terrain_name(id, rules)),
        }
    }

    pub fn into_model(self, rules: &RuleSet) -> Result<Outside> {
        Ok(match self {
            Self::Nothing => Outside::Nothing,
            Self::Extend => Outside::Extend,
            Self::Fail => Outside::Fail,
            Self::Terrain(name) => Outside::Terrain(terrain_id(&name, rules)?),
        })
    }
}

pub fn terrain_name(id: TerrainId, rules: &RuleSet) -> String {
    rules.terrain(id).map(|terrain| terrain.name.clone()).unwrap_or_default()
}

pub fn terrain_id(name: &str, rules: &RuleSet) -> Result<TerrainId> {
    let known = rules.terrains.iter().map(|terrain| terrain.name.as_str());
    let terrain = rules.terrain_named(name).ok_or_else(|| Error::new(no_such("terrain", name, known)))?;
    Ok(terrain.id)
}

/// Keywords start with `@`, so a name that starts with one is written with two.
fn escaped(name: &str) -> String {
    if name.starts_with('@') { format!("@{name}") } else { name.into() }
}

/// The name that a text stands for, unless it is a keyword.
fn unescaped(text: &str) -> Option<&str> {
    match text.strip_prefix('@') {
        None => Some(text),
        Some(name) if name.starts_with('@') => Some(name),
        Some(_) => None,
    }
}

fn parse_keyword(text: &str) -> Result<Value> {
    match text {
        NOTHING => Ok(Value::Nothing),
        ANY => Ok(Value::Any),
        WALKABLE => Ok(Value::Walkable),
        _ => match text.strip_prefix(GROUP_PREFIX) {
            Some(group) => Ok(Value::Group(group.into())),
            None => Err(error!("\"{text}\" is not one of @nothing, @any, @walkable and @group:NAME")),
        },
    }
}

fn value_text(value: &Value, rules: &RuleSet) -> String {
    match value {
        Value::Nothing => NOTHING.into(),
        Value::Any => ANY.into(),
        Value::Walkable => WALKABLE.into(),
        Value::Group(group) => format!("{GROUP_PREFIX}{group}"),
        Value::Terrain(id) => escaped(&terrain_name(*id, rules)),
        Value::Slot(id) => escaped(rules.slots.name_of(*id)),
    }
}

pub fn values_text(values: &[Value], rules: &RuleSet) -> Vec<String> {
    values.iter().map(|value| value_text(value, rules)).collect()
}

/// A name is a terrain's or a slot's, depending on the source that is asked. A new slot is added to `rules`.
pub fn parse_values(texts: &[String], source: &Source, rules: &mut RuleSet) -> Result<Vec<Value>> {
    convert_all(texts, |text| match (unescaped(text), source) {
        (None, _) => parse_keyword(text),
        (Some(name), Source::Terrain(_)) => terrain_id(name, rules).map(Value::Terrain),
        (Some(name), Source::Layer(_)) => Ok(Value::Slot(rules.slots.mention(name))),
    })
}

/// The text for what a variant places.
pub fn placed_text(slot: Option<SlotId>, rules: &RuleSet) -> String {
    value_text(&slot.map_or(Value::Nothing, Value::Slot), rules)
}

/// Reads what [`placed_text`] writes. A new slot is added to `rules`.
pub fn parse_placed(text: &str, rules: &mut RuleSet) -> Result<Option<SlotId>> {
    if let Some(name) = unescaped(text) {
        return Ok(Some(rules.slots.mention(name)));
    }
    match parse_keyword(text)? {
        Value::Nothing => Ok(None),
        _ => Err(error!("a rule cannot place {text}")),
    }
}
