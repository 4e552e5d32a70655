//! Running the generator, and the commands that steer it.

use std::path::Path;
use std::sync::Arc;

use super::Editor;
use super::panels::{Dialog, TemplateDialog};
use crate::error::{Result, error};
use crate::formats::{Bundle, native};
use crate::generate::{Base, Job, Progress};
use crate::grid::Rect;
use crate::names::unused;
use crate::project::{Edit, Generated, Recipe, Template};

/// Rolled seeds stay short enough to note down.
const SEEDS: u64 = 1_000_000;

impl Editor {
    /// Asked for a level that the project already has, the designer wants another.
    pub(super) fn generate_another(&mut self) -> Result<()> {
        if self
            .document
            .project()
            .levels
            .iter()
            .any(|level| level.recipe.as_ref() == Some(&self.state.recipe))
        {
            self.state.recipe.seed = 1 + crate::hash::fresh() % (SEEDS - 1);
        }
        self.regenerate(None)
    }

    /// Runs the generator panel's recipe, in place of any run that is still going.
    pub(super) fn regenerate(&mut self, selection: Option<Rect>) -> Result<()> {
        let seed = selection.map_or(self.state.recipe.seed, |_| crate::hash::fresh());
        let recipe = Recipe { seed, ..self.state.recipe.clone() };
        let (stock, base) = (native::stock_of(self.document.project())?, Base::of(&self.document, selection));
        let progress = Arc::new(Progress::default());
        let (shared, revision) = (progress.clone(), self.document.revision());
        let work = move || {
            Ok(Job { recipe: &recipe, stock: &stock, base: Some(&base), progress: &shared }
                .run()
                .map(|outcome| outcome.generated))
        };
        self.tasks.generate(progress, work, move |editor, outcome| match outcome {
            // A stroke that is going on is neither cut short nor painted over.
            Ok(_) if editor.viewport.is_in_gesture() => editor.regenerate(selection),
            // What was pinned or painted meanwhile must be kept too, and is an undo step of its own.
            Ok(_) if editor.document.revision() != revision => {
                editor.document.end_gesture();
                editor.regenerate(selection)
            }
            Ok(generated) => editor.take_generated(generated, selection.is_none()),
            Err(refusal) if selection.is_some() => Err(refusal),
            // Beside the sliders and not in a toast, since dragging one may pass many values that do not work.
            Err(refusal) => {
                editor.state.refusal = Some(super::widgets::capitalised(&refusal.to_string()));
                Ok(())
            }
        });
        Ok(())
    }

    fn take_generated(&mut self, mut generated: Generated, is_whole: bool) -> Result<()> {
        let level = self.document.level();
        let size = level.size;
        if !is_whole {
            generated.recipe.clone_from(&level.recipe);
        }
        self.state.expect_recipe(generated.recipe.clone());
        self.document.apply(&Edit::Generate(generated.into()))?;
        if self.document.level().size != size {
            self.viewport.fit();
        }
        Ok(())
    }

    /// A built-in name or a file. A built-in look that has not been touched gives way to the preset's own.
    pub(super) fn use_preset(&mut self, name: &Path) -> Result<()> {
        let preset = native::load_preset(name)?;
        let rules = &self.document.project().rules;
        let builtin = crate::assets::find(crate::assets::RULE_SETS, &rules.name)
            .and_then(|_| native::load_look(Path::new(&rules.name)).ok());
        let is_untouched = builtin.is_some_and(|look| {
            let own = self.document.project().look(self.document.level());
            own == crate::rules::Look { description: String::new(), ..look }
        });
        let follows_presets = self.state.preset_rules.as_ref() == Some(&rules.name);
        if let Some(look) =
            preset.rules.as_ref().filter(|&look| is_untouched && follows_presets && *look != rules.name)
        {
            self.adopt(Path::new(look))?;
        }
        self.document.apply(&preset.additions_to(self.document.project()))?;
        self.state.preset_rules = preset.rules;
        self.state.recipe = Recipe { seed: self.state.recipe.seed, ..preset.recipe };
        self.regenerate(None)
    }

    pub(super) fn save_preset(&mut self) {
        self.choose_file(
            "Save preset",
            &["json"],
            Some(self.state.recipe.generator.clone()),
            |editor, path| {
                let preset = native::Preset::of(&editor.state.recipe, editor.document.project());
                Bundle::single(&path, native::write_preset(&preset, &path)?).write()?;
                editor.toasts.info(format!("Saved {}", path.display()));
                Ok(())
            },
        );
    }

    pub(super) fn selection(&self) -> Result<Rect> {
        self.state
            .selected_area(&self.document)
            .ok_or_else(|| error!("first select a room or a region, with the Select tool"))
    }

    pub(super) fn set_pinned(&mut self, pinned: bool) -> Result<()> {
        let selection = self.selection()?;
        let mut pins = self.document.level().pins.clone();
        pins.retain(
            |&pin| if pinned { pin.intersection(selection) != pin } else { !pin.overlaps(selection) },
        );
        pins.extend(pinned.then_some(selection));
        self.state.selection = None;
        self.document.apply(&Edit::SetPins(pins))
    }

    pub(super) fn make_template(&mut self) -> Result<()> {
        let project = self.document.project();
        let name = unused("template", |name| project.templates.iter().any(|template| template.name == name));
        let template = Template::cut(project, self.document.level(), self.selection()?, name)?;
        self.state.dialog = Some(Dialog::Template(Box::new(TemplateDialog { template, replaces: None })));
        Ok(())
    }
}
