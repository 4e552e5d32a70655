//! `warren presets`: lists the built-in generator presets, with their settings, and the built-in rule sets.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::output::say;
use crate::assets;
use crate::error::Result;
use crate::formats::native::{self, Preset};
use crate::generate::Generator;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if arguments.json {
        say(listing_as_json()?);
    } else {
        say(listing_as_text()?);
    }
    Ok(())
}

fn listing_as_text() -> Result<String> {
    let mut lines = vec!["Generator presets (--preset), with their settings (--set):".to_owned()];
    for (name, _) in assets::GENERATORS {
        let Preset { description, recipe, .. } = native::load_preset(Path::new(name))?;
        lines.push(format!("  {name:10}{description}"));
        for spec in Generator::of(&recipe)?.settings {
            let setting = format!("{}={}", spec.key, spec.value_in(&recipe));
            lines.push(format!("    {setting:22}{}", spec.help));
        }
    }
    lines.push("Rule sets (--rules):".into());
    for (name, _) in assets::RULE_SETS {
        lines.push(format!("  {name:10}{}", native::load_look(Path::new(name))?.description));
    }
    Ok(lines.join("\n"))
}

fn listing_as_json() -> Result<Value> {
    let mut generators = Vec::new();
    for (name, _) in assets::GENERATORS {
        generators.push(preset_as_json(name)?);
    }
    let mut rules = Vec::new();
    for (name, _) in assets::RULE_SETS {
        rules.push(json!({"name": name, "description": native::load_look(Path::new(name))?.description}));
    }
    Ok(json!({"generators": generators, "rules": rules}))
}

fn preset_as_json(name: &str) -> Result<Value> {
    let Preset { description, recipe, .. } = native::load_preset(Path::new(name))?;
    let mut settings = Map::new();
    for spec in Generator::of(&recipe)?.settings {
        let setting =
            json!({"value": spec.value_in(&recipe), "min": spec.min, "max": spec.max, "help": spec.help});
        settings.insert(spec.key.into(), setting);
    }
    Ok(json!({
        "name": name,
        "description": description,
        "generator": recipe.generator,
        "algorithm": recipe.version,
        "settings": settings,
    }))
}
