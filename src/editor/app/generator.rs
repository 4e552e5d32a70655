//! Running the generator, and the commands for its presets, pins and templates.

use std::path::Path;
use std::sync::Arc;

use super::editor::Editor;
use crate::assets;
use crate::editor::model::{DialogRequest, GeneratorAction, Pane};
use crate::editor::services::{GenerationOutcome, Order};
use crate::editor::ui::widgets::capitalised;
use crate::error::{Error, Result, error};
use crate::formats::native::{self, Preset};
use crate::formats::outlasting_content;
use crate::formats::{Generation, Target};
use crate::grid::{Lattice, Rect};
use crate::hash;
use crate::names::unused;
use crate::project::{Edit, LevelEdit, Recipe, Template};
use crate::rules::{Look, Terrain};

/// Rolled seeds are below this, so that they are short enough to note down.
const SEED_LIMIT: u64 = 1_000_000;

impl Editor {
    pub(super) fn on_generator(&mut self, action: GeneratorAction) -> Result<()> {
        match action {
            GeneratorAction::SetRecipe(recipe) => {
                let generator = &mut self.open.workspace.generator;
                let is_new_seed = recipe.seed != generator.recipe.seed;
                generator.may_drop_rooms = is_new_seed;
                generator.recipe = *recipe;
                // A stray click on a slider must not fill a hand-made level with rooms.
                if is_new_seed || self.open.level().recipe.is_some() {
                    self.regenerate()?;
                } else {
                    self.open.workspace.generator.refusal = None;
                }
            }
            GeneratorAction::SetGraph(graph) => self.set_graph(graph)?,
            GeneratorAction::UsePreset(name) => self.use_preset(native::load_preset(Path::new(&name))?)?,
            GeneratorAction::UseGrid(lattice) => self.use_grid(lattice)?,
            GeneratorAction::ShowStage(stage) => self.open.workspace.generator.stage = stage,
            GeneratorAction::MoreSeeds => self.open.services.seeds.add_page(),
        }
        Ok(())
    }

    pub(super) fn generate_another(&mut self) -> Result<()> {
        self.roll_seed_if_used();
        self.regenerate()
    }

    pub(super) fn generate_new_level(&mut self) -> Result<()> {
        self.roll_seed_if_used();
        self.generate(Target::NewLevelLike(self.open.workspace.level_id()))
    }

    /// If the project already has a level from this generator and seed, the designer wants another.
    fn roll_seed_if_used(&mut self) {
        self.open.workspace.generator.may_drop_rooms = true;
        let recipe = &mut self.open.workspace.generator.recipe;
        let mut used =
            self.open.document.project().levels_in_memory().filter_map(|level| level.recipe.as_ref());
        if used.any(|other| other.seed == recipe.seed && other.generator == recipe.generator) {
            recipe.seed = 1 + hash::fresh() % (SEED_LIMIT - 1);
        }
    }

    /// Runs the generator panel's recipe on the whole level, or on a new one if this one is another editor's work.
    pub(super) fn regenerate(&mut self) -> Result<()> {
        let level = self.open.level();
        let adds_level = self.open.workspace.generator.adds_level(self.open.project(), level);
        self.generate(if adds_level { Target::NewLevelLike(level.id) } else { Target::Level(level.id) })
    }

    pub(super) fn regenerate_selection(&mut self) -> Result<()> {
        self.generate(Target::Selection(self.open.workspace.level_id(), self.selected_area()?))
    }

    fn generate(&mut self, target: Target) -> Result<()> {
        let generator = &self.open.workspace.generator;
        let mut order = Order {
            recipe: generator.recipe.clone(),
            target,
            may_drop_rooms: generator.may_drop_rooms,
            look: self.look_for_empty_project()?,
        };
        match target {
            Target::Selection(..) => order.recipe.seed = hash::fresh(),
            // The size that is kept is that of the level that is shown.
            Target::NewLevelLike(_) if self.keeps_level_size() => order.recipe.set_size(None),
            Target::Level(_) | Target::NewLevelLike(_) => {}
        }
        self.open.services.generation.start(&self.workers, &self.open.document, order);
        Ok(())
    }

    pub(super) fn cancel_generating(&mut self) {
        self.open.services.generation.cancel();
        // The panel goes back to the recipe of the level that stays.
        self.open.workspace.generator.expect_recipe(None);
    }

    pub(super) fn finish_generating(&mut self, outcome: GenerationOutcome) -> Result<()> {
        let GenerationOutcome { generation, revision, target } = outcome;
        match generation {
            // A stroke that is going on is neither cut short nor painted over.
            Ok(_) if self.is_in_gesture() => self.generate(target)?,
            // What was pinned or painted meanwhile must survive too, and is an undo step of its own.
            Ok(_) if self.open.document.revision() != revision => {
                self.open.document.end_gesture();
                self.generate(target)?;
            }
            Ok(generation) => self.take_generation(generation, target)?,
            Err(refusal) if matches!(target, Target::Selection(..)) => return Err(refusal),
            // The refusal goes beside the sliders and not in a toast, since a drag may pass many values that do not work.
            Err(refusal) => self.show_refusal(&refusal),
        }
        Ok(())
    }

    fn show_refusal(&mut self, refusal: &Error) {
        let mut text = capitalised(&refusal.to_string());
        if self.keeps_level_size() {
            text.push_str(". Untick \"Keep size\" to let it grow.");
        }
        // No slider is being dragged then, and the panel's own message may be scrolled out of sight.
        if self.open.workspace.generator.may_drop_rooms {
            self.notices.toasts.error(text.clone());
        }
        self.open.workspace.generator.refusal = Some(text);
        self.preferences.reveal(Pane::Generator);
    }

    fn keeps_level_size(&self) -> bool {
        self.open.workspace.generator.recipe.size() == Some(self.open.level().size)
    }

    /// A project with no art at all gets the preset's look, since what is generated would not show otherwise.
    fn look_for_empty_project(&self) -> Result<Option<Edit>> {
        let project = self.open.project();
        let has_art = project.tilesets.iter().any(|tileset| !tileset.is_builtin());
        if has_art || !project.rules.lists.is_empty() || project.is_imported() {
            return Ok(None);
        }
        let level = self.open.level();
        let mut edits = vec![Edit::Adopt(Arc::new(self.builtin_look_for(level.lattice)?))];
        // Only the square art can be drawn at any size.
        if level.lattice.is_orthogonal() {
            edits.push(Edit::SetCellSize(level.cell_size));
        }
        Ok(Some(Edit::Several(edits)))
    }

    fn builtin_look_for(&self, lattice: Lattice) -> Result<Look> {
        match &self.open.workspace.generator.preset_look {
            Some(name) if lattice.is_orthogonal() => native::load_look(Path::new(name)),
            _ => native::look_for_grid(lattice),
        }
    }

    /// The levels share their look, so a look for another grid changes the grid of them all.
    fn use_grid(&mut self, lattice: Lattice) -> Result<()> {
        if self.has_untouched_builtin_look() && !self.open.level().lattice.has_cells_of(lattice) {
            let look = self.builtin_look_for(lattice)?;
            let name = look.rules.name.clone();
            self.adopt(look, Path::new(&name))?;
        } else {
            self.edit_level(LevelEdit::SetGrid { lattice, cell_size: self.open.level().cell_size })?;
        }
        self.views.map.fit();
        Ok(())
    }

    fn take_generation(&mut self, generation: Generation, target: Target) -> Result<()> {
        let Generation { edits, level, recipe, warnings } = generation;
        let old_size = self.open.level().size;
        let generator = &mut self.open.workspace.generator;
        if let (Some(recipe), Target::Level(_)) = (&recipe, target) {
            generator.recipe.floor = recipe.floor;
            if generator.may_drop_rooms {
                generator.recipe.settings.clone_from(&recipe.settings);
            }
        }
        generator.expect_recipe(recipe);
        // A warning is shown once, and not again for each step of a slider.
        for warning in warnings.iter().filter(|warning| !generator.warnings.contains(warning)) {
            self.notices.toasts.info(capitalised(warning));
        }
        generator.warnings = warnings;
        self.apply(&Edit::Named("generate", edits))?;
        if level != self.open.workspace.level_id() {
            self.show_level(level);
        } else if self.open.level().size != old_size {
            self.views.map.fit();
        }
        Ok(())
    }

    /// The look that the last preset brought gives way to this preset's own, unless the designer has changed it.
    pub(super) fn use_preset(&mut self, preset: Preset) -> Result<()> {
        if let Some(look) = &preset.rules
            && *look != self.open.project().rules.name
            && self.has_untouched_preset_look()
        {
            self.adopt_named(look)?;
        }
        self.apply(&preset.additions_to(self.open.project()))?;
        let kept_size = self.keeps_level_size().then_some(self.open.level().size);
        let generator = &mut self.open.workspace.generator;
        generator.may_drop_rooms = true;
        generator.preset_look = preset.rules;
        let content = outlasting_content(&generator.recipe.content, preset.recipe.content);
        generator.recipe = Recipe { seed: generator.recipe.seed, content, ..preset.recipe };
        // A room graph cannot do with fewer rooms, so it takes the space that it needs.
        if generator.recipe.graph.is_some() {
            self.preferences.reveal(Pane::RoomGraph);
        } else if kept_size.is_some() {
            generator.recipe.set_size(kept_size);
        }
        self.regenerate()
    }

    fn has_untouched_preset_look(&self) -> bool {
        let name = &self.open.project().rules.name;
        self.open.workspace.generator.preset_look.as_ref() == Some(name) && self.has_untouched_builtin_look()
    }

    fn has_untouched_builtin_look(&self) -> bool {
        let project = self.open.project();
        let name = &project.rules.name;
        if assets::find(assets::RULE_SETS, name).is_none() {
            return false;
        }
        native::load_look(Path::new(name)).is_ok_and(|builtin| {
            let mut own = project.look(self.open.level());
            // The terrains that a level had under an earlier look stay, and may have taken the usual codes.
            let is_unchanged = |usual: &Terrain| {
                let namesake = own.rules.terrain_named(&usual.name);
                namesake.is_some_and(|own| Terrain { code: usual.code, ..own.clone() } == *usual)
            };
            if builtin.rules.terrains.iter().all(is_unchanged) {
                own.rules.terrains.clone_from(&builtin.rules.terrains);
            }
            own == Look { description: String::new(), ..builtin }
        })
    }

    pub(super) fn selected_area(&self) -> Result<Rect> {
        self.context()
            .selected_area()
            .ok_or_else(|| error!("first select a room or a region, with the Select tool"))
    }

    /// The new pin takes the place of those that lie within it.
    pub(super) fn pin_selection(&mut self) -> Result<()> {
        let area = self.selected_area()?;
        let mut pins = self.open.level().pins.clone();
        pins.retain(|&pin| pin.intersection(area) != pin);
        pins.push(area);
        self.set_pins(pins)
    }

    pub(super) fn unpin_selection(&mut self) -> Result<()> {
        let area = self.selected_area()?;
        let mut pins = self.open.level().pins.clone();
        pins.retain(|pin| !pin.overlaps(area));
        self.set_pins(pins)
    }

    fn set_pins(&mut self, pins: Vec<Rect>) -> Result<()> {
        self.open.workspace.selection.cells = None;
        self.edit_level(LevelEdit::SetPins(pins))
    }

    pub(super) fn make_template(&mut self) -> Result<()> {
        let project = self.open.project();
        let name = unused("template", |name| project.templates.iter().any(|template| template.name == name));
        let template = Template::cut(project, self.open.level(), self.selected_area()?, name)?;
        self.open_dialog(DialogRequest::Template { template: Box::new(template), replaces: None });
        Ok(())
    }
}
