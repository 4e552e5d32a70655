use eframe::egui::{self, Ui};

use crate::editor::{View, widgets};
use crate::generate::{Generator, SettingKind, SettingSpec};
use crate::project::{Recipe, Setting};

pub fn show(ui: &mut Ui, view: &mut View) {
    widgets::section(ui, "Generator", |_| {});
    let before = view.state.recipe.clone();
    let recipe = &mut view.state.recipe;
    widgets::row(ui, "Seed", "The same seed and settings always give the same level", |ui| {
        let typed = widgets::text_field(ui, "Seed", &recipe.seed.to_string(), ui.available_width() - 8.0);
        // A word will do as a seed too.
        recipe.seed =
            typed.map_or(recipe.seed, |text| text.parse().unwrap_or_else(|_| crate::hash::text(&text) >> 32));
    });
    for spec in Generator::of(recipe).map_or(&[][..], |generator| generator.settings) {
        widgets::row(ui, spec.label, spec.help, |ui| setting(ui, spec, recipe));
    }
    if *recipe != before {
        view.later(|editor| {
            editor.regenerate();
            Ok(())
        });
    }
}

fn setting(ui: &mut Ui, spec: &SettingSpec, recipe: &mut Recipe) {
    let before = spec.value_in(recipe);
    let mut value = before;
    match (&mut value, spec.kind) {
        (Setting::Whole(number), SettingKind::Whole { min, usual_max, max, .. }) => {
            ui.spacing_mut().slider_width = ui.available_width() - 52.0;
            let slider = egui::Slider::new(number, min..=usual_max)
                .show_value(false)
                .clamping(egui::SliderClamping::Edits);
            ui.add(slider).accessible_name(format!("{} slider", spec.label)).on_hover_text(spec.help);
            ui.spacing_mut().interact_size.x = 42.0;
            widgets::number(ui, spec.label, number, min..=max);
        }
        (Setting::Flag(flag), _) => {
            _ = ui.checkbox(flag, "").accessible_name(spec.label).on_hover_text(spec.help)
        }
        _ => {}
    }
    if value != before {
        recipe.settings.insert(spec.key.into(), value);
    }
}
