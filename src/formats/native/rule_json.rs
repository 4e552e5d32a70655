//! Single lists and rules as JSON values, in the shape that a rule file has. Scripts read and write them so.

use serde_json::Value;

use super::rule::RuleFile;
use super::rule_list::ListFile;
use crate::error::{Error, Result};
use crate::formats::shared::json;
use crate::id::RuleId;
use crate::rules::{Rule, RuleList, RuleSet, Source};

pub fn write_list(list: &RuleList, rules: &RuleSet) -> Result<Value> {
    serde_json::to_value(ListFile::of(list, rules)).map_err(Error::new)
}

/// The slots that the list mentions are added to `rules`.
pub fn read_list(json: Value, rules: &mut RuleSet) -> Result<RuleList> {
    json::from_value::<ListFile>(json)?.into_model(rules)
}

/// `source` is the list's. The slots that the rule mentions are added to `rules`.
pub fn read_rule(json: Value, usual_id: RuleId, source: &Source, rules: &mut RuleSet) -> Result<Rule> {
    json::from_value::<RuleFile>(json)?.into_model(usual_id, source, rules)
}
