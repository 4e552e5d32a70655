//! The generator: its preset and settings, and the tools that steer it.

mod templates;

use std::path::Path;

use eframe::egui::{self, Ui};
use lucide_icons::Icon;

pub use self::browser::{Browser, window as browser_window};
pub use self::selection::bar as selection_bar;
pub use self::templates::TemplateDialog;
use crate::assets;
use crate::editor::commands::Command;
use crate::editor::{View, theme, widgets};
use crate::generate::{Generator, SettingSpec};
use crate::project::Recipe;

/// The rest fold away.
const SETTINGS_SHOWN: usize = 5;

pub fn show(ui: &mut Ui, view: &mut View) {
    let Ok(generator) = Generator::of(&view.state.recipe) else { return };
    widgets::row(ui, "Preset", "", |ui| {
        let mut name = generator.name;
        let names = assets::GENERATORS.iter().map(|preset| preset.0);
        if widgets::choice(ui, "Preset", ui.available_width(), &mut name, names, |name| (*name).into()) {
            view.later(move |editor| editor.use_preset(Path::new(name)));
        }
    });
    let before = view.state.recipe.clone();
    let recipe = &mut view.state.recipe;
    widgets::row(ui, "Seed", "The same seed and settings always give the same level", |ui| {
        let typed = widgets::text_field(ui, "Seed", &recipe.seed.to_string(), ui.available_width() - 8.0);
        // A word will do as a seed too.
        recipe.seed =
            typed.map_or(recipe.seed, |text| text.parse().unwrap_or_else(|_| crate::hash::text(&text) >> 32));
    });
    let (shown, folded) = generator.settings.split_at(SETTINGS_SHOWN);
    shown.iter().for_each(|spec| setting(ui, spec, recipe));
    widgets::folding(ui, "More settings", |ui| folded.iter().for_each(|spec| setting(ui, spec, recipe)));
    if *recipe != before {
        view.later(|editor| editor.regenerate(None));
    }
    if generator.places_templates() {
        let title = format!("Your templates ({})", view.document.project().templates.len());
        widgets::folding(ui, &title, |ui| templates::list(ui, view));
    }
    progress(ui, view);
    if view.state.insight.stage.is_some() {
        stepper(ui, view);
    }
}

fn setting(ui: &mut Ui, spec: &SettingSpec, recipe: &mut Recipe) {
    let mut value = spec.value_in(recipe);
    widgets::row(ui, spec.label, spec.help, |ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 52.0;
        let slider = egui::Slider::new(&mut value, spec.min..=spec.usual_max)
            .show_value(false)
            .clamping(egui::SliderClamping::Edits);
        ui.add(slider).accessible_name(format!("{} slider", spec.label)).on_hover_text(spec.help);
        ui.spacing_mut().interact_size.x = 42.0;
        widgets::number(ui, spec.label, &mut value, spec.min..=spec.max);
    });
    if value != spec.value_in(recipe) {
        recipe.settings.insert(spec.key.into(), value);
    }
}

fn progress(ui: &mut Ui, view: &mut View) {
    if let Some(refusal) = &view.state.refusal {
        widgets::warning(ui, refusal);
    }
    if let Some(percent) = view.state.long_run {
        ui.horizontal(|ui| {
            ui.add(
                egui::ProgressBar::new(percent as f32 / 100.0)
                    .desired_width(ui.available_width() - 66.0)
                    .show_percentage(),
            );
            if ui.button("Cancel").accessible_name("Cancel generating").clicked() {
                view.command(Command::Cancel);
            }
        });
    }
}

fn stepper(ui: &mut Ui, view: &mut View) {
    let insight = &mut view.state.insight;
    let names: Vec<_> = insight.stages().iter().map(|stage| stage.name).collect();
    let Some(last) = names.len().checked_sub(1) else {
        return widgets::hint(
            ui,
            "No stages to show: caves have none, and a partly regenerated level cannot be replayed.",
        );
    };
    let mut stage = insight.stage.unwrap_or(0).min(last);
    ui.horizontal(|ui| {
        for (icon, name, next) in [
            (Icon::ChevronLeft, "Stage before", stage.saturating_sub(1)),
            (Icon::ChevronRight, "Next stage", stage + 1),
        ] {
            if widgets::icon_button(ui, icon, name).clicked() {
                stage = next;
            }
        }
        ui.colored_label(
            theme::ACCENT,
            format!("{} of {}: {}", stage.min(last) + 1, names.len(), names[stage.min(last)]),
        );
    });
    // Past the last stage is the finished level.
    insight.stage = Some(stage).filter(|&stage| stage <= last);
}
