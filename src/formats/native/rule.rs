//! Rule lists as they are stored.

use std::collections::BTreeSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{convert_all, is_default, unless};
use crate::error::{Context, Result, ensure, error};
use crate::id::Id;
use crate::rules::{
    Checker, Gates, LdtkVersion, Modulo, Noise, Output, Outside, Rule, RuleList, Source, Symmetry, Test,
    Value, Variant,
};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListFile {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    reads: Option<SourceFile>,
    /// What a set bit of a mask means.
    #[serde(skip_serializing_if = "Option::is_none")]
    on: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    outside: OutsideFile,
    /// The version of LDtk whose randomness and quirks it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    ldtk: Option<String>,
    rules: Vec<RuleFile>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum SourceFile {
    Terrain(String),
    Layer(String),
}

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum OutsideFile {
    #[default]
    Nothing,
    Extend,
    Fail,
    Terrain(String),
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a key of the file")]
struct RuleFile {
    name: String,
    /// Seeds the rule's randomness. Without it, the list's and the rule's names do.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    enabled: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    mask: u16,
    r#match: u16,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    when: Vec<TestFile>,
    #[serde(skip_serializing_if = "is_default")]
    mirror_x: bool,
    #[serde(skip_serializing_if = "is_default")]
    mirror_y: bool,
    #[serde(skip_serializing_if = "is_default")]
    rotate: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    chance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    noise: Option<NoiseFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    modulo: Option<ModuloFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    reserve: bool,
    /// In place of the list's.
    #[serde(skip_serializing_if = "Option::is_none")]
    outside: Option<OutsideFile>,
    /// In a list from LDtk, later rules are not tried where it places one of these slots.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    opaque: BTreeSet<String>,
    place: Vec<OutputFile>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TestFile {
    at: [i32; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    r#in: Option<SourceFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    is: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    not: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NoiseFile {
    scale: i32,
    #[serde(default)]
    seed: u32,
    above: f64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ModuloFile {
    every: [i32; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    offset: [i32; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    checker: Option<CheckerFile>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum CheckerFile {
    Rows,
    Columns,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OutputFile {
    layer: String,
    #[serde(default, skip_serializing_if = "is_default")]
    at: [i32; 2],
    /// A slot or, on an entity layer, an entity kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    slot: Option<String>,
    /// Slots with their weights, in place of `slot`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pick: Option<PickFile>,
    #[serde(default, skip_serializing_if = "is_default")]
    offset: [i32; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    jitter: [i32; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    alpha: Option<u8>,
}

/// Which cell gets which variant follows their order. Pairs keep it when a tool sorts keys, so they are what is written.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "pick must be a list of [slot, whole-number weight] pairs, or an object of them"
)]
enum PickFile {
    Pairs(Vec<(String, u32)>),
    /// Taken in order of name.
    Object(std::collections::BTreeMap<String, u32>),
}

/// Keywords start with `@`; a name that does is written with two.
fn value_text(value: &Value) -> String {
    match value {
        Value::Nothing => "@nothing".into(),
        Value::Any => "@any".into(),
        Value::Walkable => "@walkable".into(),
        Value::Group(group) => format!("@group:{group}"),
        Value::Named(name) if name.starts_with('@') => format!("@{name}"),
        Value::Named(name) => name.clone(),
    }
}

fn parse_value(text: String) -> Result<Value> {
    Ok(match text.strip_prefix('@') {
        None => Value::Named(text),
        Some("nothing") => Value::Nothing,
        Some("any") => Value::Any,
        Some("walkable") => Value::Walkable,
        Some(name) if name.starts_with('@') => Value::Named(name.into()),
        Some(keyword) => match keyword.strip_prefix("group:") {
            Some(group) => Value::Group(group.into()),
            None => return Err(error!("\"{text}\" is not one of @nothing, @any, @walkable and @group:NAME")),
        },
    })
}

fn values_text(values: &[Value]) -> Vec<String> {
    values.iter().map(value_text).collect()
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

impl From<Outside> for OutsideFile {
    fn from(outside: Outside) -> Self {
        match outside {
            Outside::Nothing => Self::Nothing,
            Outside::Extend => Self::Extend,
            Outside::Fail => Self::Fail,
            Outside::Terrain(name) => Self::Terrain(name),
        }
    }
}

impl From<OutsideFile> for Outside {
    fn from(outside: OutsideFile) -> Self {
        match outside {
            OutsideFile::Nothing => Self::Nothing,
            OutsideFile::Extend => Self::Extend,
            OutsideFile::Fail => Self::Fail,
            OutsideFile::Terrain(name) => Self::Terrain(name),
        }
    }
}

impl ListFile {
    pub fn of(list: &RuleList) -> Self {
        Self {
            name: list.name.clone(),
            reads: unless(list.source.clone(), &Source::main()).map(Into::into),
            on: (list.on != list.source.usual_on()).then(|| values_text(&list.on)),
            outside: list.outside.clone().into(),
            ldtk: list.ldtk.map(LdtkVersion::text),
            rules: list.rules.iter().map(|rule| RuleFile::of(rule)).collect(),
        }
    }

    pub fn into_model(self) -> Result<RuleList> {
        let mut list = RuleList::new(self.name, self.reads.map_or_else(Source::main, Into::into));
        let place = |list: &RuleList| format!("list \"{}\"", list.name);
        if let Some(on) = self.on {
            list.on = convert_all(on, parse_value).within(|| place(&list))?;
        }
        list.outside = self.outside.into();
        let version = |text: String| {
            LdtkVersion::parse(&text).ok_or_else(|| error!("\"{text}\" is no version of LDtk"))
        };
        list.ldtk = self.ldtk.map(version).transpose().within(|| place(&list))?;
        let mut namesakes = std::collections::HashMap::<String, usize>::new();
        for rule in self.rules {
            let name = rule.name.clone();
            let earlier = *namesakes.entry(name.clone()).and_modify(|count| *count += 1).or_default();
            let id = Id::nth(crate::hash::text(&format!("{}/{name}", list.name)), earlier);
            let rule = rule.into_model(id).within(|| format!("{}: rule \"{name}\"", place(&list)))?;
            list.rules.push(Arc::new(rule));
        }
        Ok(list)
    }
}

impl RuleFile {
    fn of(rule: &Rule) -> Self {
        let Symmetry { mirror_x, mirror_y, rotate } = rule.symmetry;
        let modulo = |Modulo { every, offset, checker }| ModuloFile {
            every: every.into(),
            offset: offset.into(),
            checker: match checker {
                Checker::None => None,
                Checker::Rows => Some(CheckerFile::Rows),
                Checker::Columns => Some(CheckerFile::Columns),
            },
        };
        Self {
            name: rule.name.clone(),
            id: Some(rule.id.to_string()),
            enabled: unless(rule.enabled, &true),
            group: rule.group.clone(),
            mask: rule.mask,
            r#match: rule.matches,
            when: rule.tests.iter().map(TestFile::of).collect(),
            mirror_x,
            mirror_y,
            rotate,
            chance: unless(rule.gates.chance, &1.0),
            noise: rule.gates.noise.map(|Noise { scale, seed, above }| NoiseFile { scale, seed, above }),
            modulo: rule.gates.modulo.map(modulo),
            stop: unless(rule.stop, &true),
            reserve: rule.reserve,
            outside: rule.outside.clone().map(Into::into),
            opaque: rule.opaque.clone(),
            place: rule.outputs.iter().map(OutputFile::of).collect(),
        }
    }

    fn into_model(self, usual_id: Id) -> Result<Rule> {
        let Self { mirror_x, mirror_y, rotate, .. } = self;
        let modulo = |ModuloFile { every, offset, checker }| Modulo {
            every: every.into(),
            offset: offset.into(),
            checker: match checker {
                None => Checker::None,
                Some(CheckerFile::Rows) => Checker::Rows,
                Some(CheckerFile::Columns) => Checker::Columns,
            },
        };
        Ok(Rule {
            id: self.id.map_or(usual_id, |id| Id::named(&id)),
            name: self.name,
            enabled: self.enabled.unwrap_or(true),
            group: self.group,
            mask: self.mask,
            matches: self.r#match,
            tests: convert_all(self.when, TestFile::into_model)?,
            symmetry: Symmetry { mirror_x, mirror_y, rotate },
            gates: Gates {
                chance: self.chance.unwrap_or(1.0),
                noise: self.noise.map(|NoiseFile { scale, seed, above }| Noise { scale, seed, above }),
                modulo: self.modulo.map(modulo),
            },
            outputs: convert_all(self.place, OutputFile::into_model)?,
            stop: self.stop.unwrap_or(true),
            reserve: self.reserve,
            outside: self.outside.map(Into::into),
            opaque: self.opaque,
        })
    }
}

impl TestFile {
    fn of(test: &Test) -> Self {
        let values = Some(values_text(&test.values));
        let (is, not) = if test.negated { (None, values) } else { (values, None) };
        Self { at: test.at.into(), r#in: test.source.clone().map(Into::into), is, not }
    }

    fn into_model(self) -> Result<Test> {
        ensure!(self.is.is_some() != self.not.is_some(), "a test needs either \"is\" or \"not\"");
        let negated = self.not.is_some();
        let values = convert_all(self.is.or(self.not).unwrap_or_default(), parse_value)?;
        Ok(Test { at: self.at.into(), values, negated, source: self.r#in.map(Into::into) })
    }
}

impl OutputFile {
    fn of(output: &Output) -> Self {
        let name = |variant: &Variant| value_text(&variant.slot.clone().map_or(Value::Nothing, Value::Named));
        let (slot, pick) = match &output.variants[..] {
            [only] if only.weight == 1 => (Some(name(only)), None),
            variants => (
                None,
                Some(PickFile::Pairs(
                    variants.iter().map(|variant| (name(variant), variant.weight)).collect(),
                )),
            ),
        };
        Self {
            layer: output.layer.clone(),
            at: output.at.into(),
            slot,
            pick,
            offset: output.offset.into(),
            jitter: output.jitter.into(),
            alpha: unless(output.alpha, &u8::MAX),
        }
    }

    fn into_model(self) -> Result<Output> {
        let pairs = match (self.slot, self.pick) {
            (Some(slot), None) => vec![(slot, 1)],
            (None, Some(PickFile::Pairs(pairs))) => pairs,
            (None, Some(PickFile::Object(weights))) => weights.into_iter().collect(),
            _ => return Err(error!("an output needs either \"slot\" or \"pick\"")),
        };
        let variant = |(name, weight): (String, u32)| match parse_value(name)? {
            Value::Nothing => Ok(Variant { slot: None, weight }),
            Value::Named(slot) => Ok(Variant { slot: Some(slot), weight }),
            other => Err(error!("a rule cannot place {}", value_text(&other))),
        };
        Ok(Output {
            layer: self.layer,
            at: self.at.into(),
            variants: convert_all(pairs, variant)?,
            offset: self.offset.into(),
            jitter: self.jitter.into(),
            alpha: self.alpha.unwrap_or(u8::MAX),
        })
    }
}
