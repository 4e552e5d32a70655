use std::path::Path;

use serde_json::json;

use super::output::say;
use crate::assets;
use crate::error::Result;
use crate::formats::native;
use crate::generate::{Generator, SettingSpec};
use crate::project::Recipe;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (mut generators, mut rules) = (Vec::new(), Vec::new());
    let mut lines = vec!["Generator presets (--preset), with their settings (--set):".to_owned()];
    for (name, _) in assets::GENERATORS {
        let native::Preset { description, recipe, .. } = native::load_preset(Path::new(name))?;
        let specs = Generator::of(&recipe)?.settings;
        lines.push(format!("  {name:10}{description}"));
        lines.extend(specs.iter().map(|spec| {
            format!("    {:22}{}", format!("{}={}", spec.key, spec.value_in(&recipe)), spec.help)
        }));
        let settings: serde_json::Map<_, _> =
            specs.iter().map(|spec| (spec.key.into(), setting_json(spec, &recipe))).collect();
        generators.push(json!({
            "name": name, "description": description, "generator": recipe.generator, "algorithm": recipe.version,
            "settings": settings,
        }));
    }
    lines.push("Rule sets (--rules):".into());
    for (name, _) in assets::RULE_SETS {
        let description = native::load_look(Path::new(name))?.description;
        lines.push(format!("  {name:10}{description}"));
        rules.push(json!({"name": name, "description": description}));
    }
    say(if arguments.json {
        json!({"generators": generators, "rules": rules}).to_string()
    } else {
        lines.join("\n")
    });
    Ok(())
}

fn setting_json(spec: &SettingSpec, recipe: &Recipe) -> serde_json::Value {
    json!({"value": spec.value_in(recipe), "min": spec.min, "max": spec.max, "help": spec.help})
}
