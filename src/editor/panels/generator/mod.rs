//! The Generator panel: the preset and its settings, the progress of a run, and the stepper through its stages.

mod templates;

use eframe::egui::{ProgressBar, Slider, SliderClamping, Ui};
use lucide_icons::Icon;

use crate::assets;
use crate::editor::model::{Command, Context, GeneratorAction};
use crate::editor::ui::{theme, widgets};
use crate::generate::{Generator, SettingSpec};
use crate::grid::{Lattice, StaggerAxis};
use crate::hash;
use crate::project::Recipe;

/// How many of a generator's settings always show. The rest fold away.
const SETTINGS_SHOWN: usize = 5;
/// The room beside the seed for the box "Keep size".
const KEEP_SIZE_WIDTH: f32 = 96.0;

pub fn show(ui: &mut Ui, cx: &Context) {
    let settings = &cx.workspace.generator;
    let Ok(generator) = Generator::of(&settings.recipe) else { return };
    preset_row(ui, cx, generator);
    widgets::row(ui, "Grid", "A built-in look changes with it", |ui| grid_choice(ui, cx));

    let mut recipe = settings.recipe.clone();
    seed_row(ui, cx, &mut recipe);
    let (shown, folded) = generator.settings.split_at(SETTINGS_SHOWN);
    setting_rows(ui, shown, &mut recipe);
    widgets::folding(ui, "More settings", |ui| setting_rows(ui, folded, &mut recipe));
    if recipe != settings.recipe {
        cx.emit(GeneratorAction::SetRecipe(recipe));
    }

    if generator.places_templates() {
        let title = format!("Your templates ({})", cx.project().templates.len());
        widgets::folding(ui, &title, |ui| templates::list(ui, cx));
    }
    if let Some(stage) = settings.stage {
        stepper(ui, cx, stage);
    }
    // What comes and goes is last, so that it moves no control.
    if let Some(refusal) = &settings.refusal {
        widgets::warning(ui, refusal);
    }
    if let Some(percent) = cx.results.generator_progress {
        ui.horizontal(|ui| progress_bar(ui, cx, percent));
    }
}

fn preset_row(ui: &mut Ui, cx: &Context, generator: &Generator) {
    widgets::row(ui, "Preset", "", |ui| {
        let mut chosen = generator.name;
        let names = assets::GENERATORS.iter().map(|&(name, _)| name);
        if widgets::choice(ui, "Preset", ui.available_width(), &mut chosen, names, |&name| name.into()) {
            cx.emit(GeneratorAction::UsePreset(chosen.into()));
        }
    });
}

fn grid_choice(ui: &mut Ui, cx: &Context) {
    let level = cx.level();
    let hexagonal = Lattice::usual_hexagons(StaggerAxis::Y, level.cell_size);
    let options = [Lattice::Orthogonal, Lattice::Isometric, hexagonal];
    let mut chosen = level.lattice;
    widgets::choice(ui, "Generator grid", ui.available_width(), &mut chosen, options, Lattice::to_string);
    if chosen.name() != level.lattice.name() {
        cx.emit(GeneratorAction::UseGrid(chosen));
    }
}

fn seed_row(ui: &mut Ui, cx: &Context, recipe: &mut Recipe) {
    widgets::row(ui, "Seed", "The same seed and settings always give the same level", |ui| {
        if let Some(text) =
            widgets::text_field(ui, "Seed", &recipe.seed.to_string(), ui.available_width() - KEEP_SIZE_WIDTH)
        {
            // A word will do as a seed too.
            recipe.seed = text.parse().unwrap_or_else(|_| hash::text(&text) >> 32);
        }
        keep_size_box(ui, cx, recipe);
    });
}

fn keep_size_box(ui: &mut Ui, cx: &Context, recipe: &mut Recipe) {
    let size = cx.level().size;
    let mut keeps_size = recipe.size() == Some(size);
    let help =
        "Generate then makes as many of the rooms as fit. Otherwise the level grows or shrinks to hold them";
    if ui.checkbox(&mut keeps_size, "Keep size").on_hover_text(help).changed() {
        recipe.set_size(keeps_size.then_some(size));
    }
}

fn setting_rows(ui: &mut Ui, specs: &[SettingSpec], recipe: &mut Recipe) {
    for spec in specs {
        let mut value = spec.value_in(recipe);
        widgets::row(ui, spec.label, spec.help, |ui| setting_controls(ui, spec, &mut value));
        if value != spec.value_in(recipe) {
            recipe.settings.insert(spec.key.into(), value);
        }
    }
}

/// The slider covers the usual values. The number beside it goes on up to the limit.
fn setting_controls(ui: &mut Ui, spec: &SettingSpec, value: &mut i32) {
    ui.spacing_mut().slider_width = ui.available_width() - 52.0;
    let slider =
        Slider::new(value, spec.min..=spec.usual_max).show_value(false).clamping(SliderClamping::Edits);
    ui.add(slider).accessible_name(format!("{} slider", spec.label)).on_hover_text(spec.help);
    ui.spacing_mut().interact_size.x = 42.0;
    widgets::number(ui, spec.label, value, spec.min..=spec.max);
}

fn progress_bar(ui: &mut Ui, cx: &Context, percent: u32) {
    let width = ui.available_width() - 66.0;
    ui.add(ProgressBar::new(percent as f32 / 100.0).desired_width(width).show_percentage());
    if ui.button("Cancel").accessible_name("Cancel generating").clicked() {
        cx.emit(Command::Cancel);
    }
}

fn stepper(ui: &mut Ui, cx: &Context, wanted_stage: usize) {
    let stages = cx.results.stages();
    if stages.is_empty() {
        widgets::hint(
            ui,
            "No stages to show: caves have none, and a partly regenerated level cannot be replayed.",
        );
        return;
    }
    let stage = wanted_stage.min(stages.len() - 1);
    let mut next_stage = stage;
    ui.horizontal(|ui| {
        if widgets::icon_button(ui, Icon::ChevronLeft, "Stage before").clicked() {
            next_stage = stage.saturating_sub(1);
        }
        if widgets::icon_button(ui, Icon::ChevronRight, "Next stage").clicked() {
            next_stage = stage + 1;
        }
        ui.colored_label(theme::ACCENT, format!("{} of {}: {}", stage + 1, stages.len(), stages[stage].name));
    });
    if next_stage == stages.len() {
        // Past the last stage is the finished level.
        cx.emit(GeneratorAction::ShowStage(None));
    } else if next_stage != wanted_stage {
        cx.emit(GeneratorAction::ShowStage(Some(next_stage)));
    }
}
