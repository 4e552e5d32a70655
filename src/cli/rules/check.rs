//! `warren rules check`: counts the neighbourhoods that no rule takes, and finds mistakes and rules that can never fire.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::cli::output::{say, warn_about};
use crate::cli::timings::Timings;
use crate::error::{Context, Result, error};
use crate::formats::{self, native};
use crate::rules::LayerCheck;

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in rule set or a rule file
    #[arg(value_name = "R")]
    rules: PathBuf,
    /// Exit 1 for a misspelt name or another such mistake too
    #[arg(long)]
    strict: bool,
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let (look, mut mistakes) = timings.stage("read", || native::load_look_with_slips(&arguments.rules))?;
    mistakes.extend(formats::mistakes_in_look(&look).in_file(&arguments.rules)?);
    for mistake in &mistakes {
        warn_about(&arguments.rules, mistake);
    }
    let mut layers = timings.stage("check", || look.rules.check(look.lattice));
    layers.sort_by_key(|layer| look.layers.iter().position(|spec| spec.name == layer.name));
    if arguments.json {
        say(json!({"layers": layers.iter().map(layer_as_json).collect::<Vec<_>>(), "mistakes": mistakes}));
    } else {
        for layer in &layers {
            print_layer(layer);
        }
    }
    match layers.iter().flat_map(|layer| &layer.dead_rules).next() {
        Some((rule, reason)) => {
            Err(error!("rule \"{rule}\" can never fire: {reason}")).in_file(&arguments.rules)
        }
        None if arguments.strict && !mistakes.is_empty() => {
            Err(error!("it has {} mistake(s)", mistakes.len())).in_file(&arguments.rules)
        }
        None => Ok(()),
    }
}

fn layer_as_json(layer: &LayerCheck) -> Value {
    let dead_rules: Vec<_> = layer.dead_rules.iter().map(|(rule, _)| rule).collect();
    json!({"name": layer.name, "uncovered": layer.uncovered, "dead_rules": dead_rules})
}

fn print_layer(layer: &LayerCheck) {
    say(format_args!("{}: {} of 256 neighbourhoods get no rule", layer.name, layer.uncovered));
    for (rule, reason) in &layer.dead_rules {
        say(format_args!("  \"{rule}\" can never fire: {reason}"));
    }
}
