//! The Generator panel: the preset and its settings, the progress of a run, and the stepper through its stages.

mod input;
mod templates;

use eframe::egui::{ProgressBar, Slider, SliderClamping, Ui};
use lucide_icons::Icon;

use crate::assets;
use crate::editor::controls::small_command;
use crate::editor::model::{Command, Context, GeneratorAction};
use crate::editor::ui::{theme, widgets};
use crate::generate::{FLOORS, Generator, SettingSpec};
use crate::grid::{Lattice, StaggerAxis};
use crate::hash;
use crate::project::Recipe;

/// How many of a generator's settings always show. The rest fold away.
const SETTINGS_SHOWN: usize = 5;
/// The room beside the seed for the box "Keep size".
const KEEP_SIZE_WIDTH: f32 = 96.0;
/// The room beside the preset for the button "Your game's things".
const CONTENT_BUTTON_WIDTH: f32 = 30.0;

pub fn show(ui: &mut Ui, cx: &Context) {
    let settings = &cx.workspace.generator;
    let Ok(generator) = Generator::of(&settings.recipe) else { return };
    preset_row(ui, cx, generator);
    widgets::row(ui, "Grid", "A built-in look changes with it", |ui| grid_choice(ui, cx));

    let mut recipe = settings.recipe.clone();
    seed_row(ui, cx, &mut recipe);
    input::input_row(ui, cx, &recipe);
    // The row of an input takes the place of a setting, or with its picture, of two.
    let input_rows = usize::from(recipe.graph.is_some()) + 2 * usize::from(recipe.example.is_some());
    let (shown, folded) = generator.settings.split_at(SETTINGS_SHOWN - input_rows);
    setting_rows(ui, shown, &mut recipe);
    widgets::folding(ui, "More settings", |ui| setting_rows(ui, folded, &mut recipe));
    if FLOORS.value_in(&recipe) > 1 {
        widgets::folding(ui, "Rise with each floor", |ui| {
            per_floor_rows(ui, generator.settings, &mut recipe)
        });
    }
    if recipe != settings.recipe {
        cx.emit(GeneratorAction::SetRecipe(Box::new(recipe)));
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
        if widgets::choice(
            ui,
            "Preset",
            ui.available_width() - CONTENT_BUTTON_WIDTH,
            &mut chosen,
            names,
            |&name| name.into(),
        ) {
            cx.emit(GeneratorAction::UsePreset(chosen.into()));
        }
        small_command(ui, cx, Command::ShowContent);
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

fn per_floor_rows(ui: &mut Ui, specs: &[SettingSpec], recipe: &mut Recipe) {
    for spec in specs.iter().filter(|spec| spec.may_rise()) {
        let mut rise = recipe.per_floor.get(spec.key).copied().unwrap_or(0);
        let help = "This is added to the setting for each floor below the first";
        let name = format!("{} rise", spec.label);
        if widgets::row(ui, spec.label, help, |ui| {
            widgets::number(ui, &name, &mut rise, -spec.max..=spec.max)
        })
        .changed()
        {
            recipe.per_floor.insert(spec.key.into(), rise);
            recipe.per_floor.retain(|_, rise| *rise != 0);
        }
    }
}

/// The slider covers the usual values. The number beside it goes on up to the limit.
fn setting_controls(ui: &mut Ui, spec: &SettingSpec, value: &mut i32) {
    if spec.is_switch() {
        let mut is_on = *value == 1;
        ui.checkbox(&mut is_on, "").accessible_name(spec.label).on_hover_text(spec.help);
        *value = is_on.into();
        return;
    }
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
            "No stages to show: caves and examples have none, and a partly regenerated level cannot be replayed.",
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
