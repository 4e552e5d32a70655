//! A list of rules as it is stored.

use std::collections::HashMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::{is_default, unless};
use super::rule::RuleFile;
use super::rule_names::{OutsideFile, SourceFile, parse_values, values_text};
use crate::error::{Context, Result, error};
use crate::hash;
use crate::id::RuleId;
use crate::rules::{LdtkVersion, RuleList, RuleSet, Source};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListFile {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    reads: Option<SourceFile>,
    /// What a set bit of a mask means.
    #[serde(skip_serializing_if = "Option::is_none")]
    on: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    outside: OutsideFile,
    /// The version of LDtk whose randomness and quirks the list has.
    #[serde(skip_serializing_if = "Option::is_none")]
    ldtk: Option<String>,
    rules: Vec<RuleFile>,
}

impl ListFile {
    pub fn of(list: &RuleList, rules: &RuleSet) -> Self {
        Self {
            name: list.name.clone(),
            reads: unless(list.source.clone(), &Source::main()).map(Into::into),
            on: (list.on != list.source.usual_on()).then(|| values_text(&list.on, rules)),
            outside: OutsideFile::of(&list.outside, rules),
            ldtk: list.ldtk.map(LdtkVersion::text),
            rules: list.rules.iter().map(|rule| RuleFile::of(rule, rules)).collect(),
        }
    }

    /// The slots that the list mentions are added to `rules`.
    pub fn into_model(self, rules: &mut RuleSet) -> Result<RuleList> {
        let mut list = RuleList::new(self.name, self.reads.map_or_else(Source::main, Into::into));
        if let Some(on) = &self.on {
            list.on = parse_values(on, &list.source, rules)?;
        }
        list.outside = self.outside.into_model(rules)?;
        if let Some(text) = &self.ldtk {
            let version =
                LdtkVersion::parse(text).ok_or_else(|| error!("\"{text}\" is no version of LDtk"))?;
            list.ldtk = Some(version);
        }
        let mut counts_by_name = HashMap::new();
        for file in self.rules {
            let name = file.name.clone();
            let earlier_namesakes = counts_by_name.entry(name.clone()).or_insert(0);
            let usual_id = RuleId::nth(hash::text(&format!("{}/{name}", list.name)), *earlier_namesakes);
            *earlier_namesakes += 1;
            let rule =
                file.into_model(usual_id, &list.source, rules).within(|| format!("rule \"{name}\""))?;
            list.rules.push(Arc::new(rule));
        }
        Ok(list)
    }
}
