//! `warren rules check`: counts the neighbourhoods that no rule takes, and finds rules that can never fire.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::cli::output::say;
use crate::cli::timings::Timings;
use crate::error::{Context, Result, error};
use crate::formats::native;
use crate::rules::LayerCheck;

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in rule set or a rule file
    #[arg(value_name = "R")]
    rules: PathBuf,
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let look = timings.stage("read", || native::load_look(&arguments.rules))?;
    let mut layers = timings.stage("check", || look.rules.check(look.lattice));
    layers.sort_by_key(|layer| look.layers.iter().position(|spec| spec.name == layer.name));
    if arguments.json {
        say(json!({"layers": layers.iter().map(layer_as_json).collect::<Vec<_>>()}));
    } else {
        for layer in &layers {
            print_layer(layer);
        }
    }
    match layers.iter().flat_map(|layer| &layer.dead_rules).next() {
        Some((rule, reason)) => {
            Err(error!("rule \"{rule}\" can never fire: {reason}")).in_file(&arguments.rules)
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
