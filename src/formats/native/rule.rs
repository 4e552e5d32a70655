//! One rule as it is stored: its pattern, its gates and its outputs.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::{convert_all, is_default, unless};
use super::rule_names::{OutsideFile, SourceFile, parse_placed, parse_values, placed_text, values_text};
use crate::error::{Result, error};
use crate::id::RuleId;
use crate::rules::{Checker, Gates, Modulo, Noise, Output, Rule, RuleSet, Source, Symmetry, Test, Variant};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a key of the file")]
pub struct RuleFile {
    pub name: String,
    /// The id seeds the rule's randomness. Without it, the names of the list and the rule do.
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
    /// What the rule sees beyond the map, in place of the list's setting.
    #[serde(skip_serializing_if = "Option::is_none")]
    outside: Option<OutsideFile>,
    /// In a list from LDtk, later rules are not tried where this one places one of these slots.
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

/// The order of the variants decides which cell gets which. Warren writes pairs, since they keep their order when a
/// tool sorts keys.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "pick must be a list of [slot, whole-number weight] pairs, or an object of them"
)]
enum PickFile {
    Pairs(Vec<(String, u32)>),
    /// The variants are taken in the order of their names.
    Object(BTreeMap<String, u32>),
}

impl RuleFile {
    pub fn of(rule: &Rule, rules: &RuleSet) -> Self {
        let Symmetry { mirror_x, mirror_y, rotate } = rule.symmetry;
        Self {
            name: rule.name.clone(),
            id: Some(rule.id.to_string()),
            enabled: unless(rule.enabled, &true),
            group: rule.group.clone(),
            mask: rule.mask,
            r#match: rule.matches,
            when: rule.tests.iter().map(|test| TestFile::of(test, rules)).collect(),
            mirror_x,
            mirror_y,
            rotate,
            chance: unless(rule.gates.chance, &1.0),
            noise: rule.gates.noise.map(|Noise { scale, seed, above }| NoiseFile { scale, seed, above }),
            modulo: rule.gates.modulo.map(Into::into),
            stop: unless(rule.stop, &true),
            reserve: rule.reserve,
            outside: rule.outside.as_ref().map(|outside| OutsideFile::of(outside, rules)),
            opaque: rule.opaque.iter().map(|&slot| rules.slots.name_of(slot).into()).collect(),
            place: rule.outputs.iter().map(|output| OutputFile::of(output, rules)).collect(),
        }
    }

    /// `source` is the list's. The slots that the rule mentions are added to `rules`.
    pub fn into_model(self, usual_id: RuleId, source: &Source, rules: &mut RuleSet) -> Result<Rule> {
        let mut opaque = BTreeSet::new();
        for name in &self.opaque {
            opaque.insert(rules.slots.mention(name));
        }
        Ok(Rule {
            id: self.id.map_or(usual_id, |id| RuleId::named(&id)),
            name: self.name,
            enabled: self.enabled.unwrap_or(true),
            group: self.group,
            mask: self.mask,
            matches: self.r#match,
            tests: convert_all(self.when, |test| test.into_model(source, rules))?,
            symmetry: Symmetry { mirror_x: self.mirror_x, mirror_y: self.mirror_y, rotate: self.rotate },
            gates: Gates {
                chance: self.chance.unwrap_or(1.0),
                noise: self.noise.map(|NoiseFile { scale, seed, above }| Noise { scale, seed, above }),
                modulo: self.modulo.map(Into::into),
            },
            outputs: convert_all(self.place, |output| output.into_model(rules))?,
            stop: self.stop.unwrap_or(true),
            reserve: self.reserve,
            outside: self.outside.map(|outside| outside.into_model(rules)).transpose()?,
            opaque,
        })
    }
}

impl From<Modulo> for ModuloFile {
    fn from(modulo: Modulo) -> Self {
        let checker = match modulo.checker {
            Checker::None => None,
            Checker::Rows => Some(CheckerFile::Rows),
            Checker::Columns => Some(CheckerFile::Columns),
        };
        Self { every: modulo.every.into(), offset: modulo.offset.into(), checker }
    }
}

impl From<ModuloFile> for Modulo {
    fn from(file: ModuloFile) -> Self {
        let checker = match file.checker {
            None => Checker::None,
            Some(CheckerFile::Rows) => Checker::Rows,
            Some(CheckerFile::Columns) => Checker::Columns,
        };
        Self { every: file.every.into(), offset: file.offset.into(), checker }
    }
}

impl TestFile {
    fn of(test: &Test, rules: &RuleSet) -> Self {
        let mut file =
            Self { at: test.at.into(), r#in: test.source.clone().map(Into::into), is: None, not: None };
        let values = Some(values_text(&test.values, rules));
        if test.negated {
            file.not = values;
        } else {
            file.is = values;
        }
        file
    }

    fn into_model(self, list_source: &Source, rules: &mut RuleSet) -> Result<Test> {
        let negated = self.not.is_some();
        let ((Some(texts), None) | (None, Some(texts))) = (self.is, self.not) else {
            return Err(error!("a test needs either \"is\" or \"not\""));
        };
        let source = self.r#in.map(Source::from);
        let values = parse_values(&texts, source.as_ref().unwrap_or(list_source), rules)?;
        Ok(Test { at: self.at.into(), values, negated, source })
    }
}

impl OutputFile {
    fn of(output: &Output, rules: &RuleSet) -> Self {
        let mut file = Self {
            layer: output.layer.clone(),
            at: output.at.into(),
            slot: None,
            pick: None,
            offset: output.offset.to_array(),
            jitter: output.jitter.to_array(),
            alpha: unless(output.alpha, &u8::MAX),
        };
        if let [Variant { slot, weight: 1 }] = output.variants[..] {
            file.slot = Some(placed_text(slot, rules));
        } else {
            let pairs =
                output.variants.iter().map(|variant| (placed_text(variant.slot, rules), variant.weight));
            file.pick = Some(PickFile::Pairs(pairs.collect()));
        }
        file
    }

    fn into_model(self, rules: &mut RuleSet) -> Result<Output> {
        let pairs = match (self.slot, self.pick) {
            (Some(slot), None) => vec![(slot, 1)],
            (None, Some(PickFile::Pairs(pairs))) => pairs,
            (None, Some(PickFile::Object(weights))) => weights.into_iter().collect(),
            _ => return Err(error!("an output needs either \"slot\" or \"pick\"")),
        };
        let mut variants = Vec::new();
        for (text, weight) in pairs {
            variants.push(Variant { slot: parse_placed(&text, rules)?, weight });
        }
        Ok(Output {
            layer: self.layer,
            at: self.at.into(),
            variants,
            offset: self.offset.into(),
            jitter: self.jitter.into(),
            alpha: self.alpha.unwrap_or(u8::MAX),
        })
    }
}
