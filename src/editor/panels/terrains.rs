//! The project's terrains: picking one to paint, and defining them.

use eframe::egui::{self, RichText, Ui};
use lucide_icons::Icon;

use crate::editor::state::Ink;
use crate::editor::{View, theme, widgets};
use crate::error::ensure;
use crate::names::unused;
use crate::project::Edit;
use crate::rules::{BIOME_TERRAIN, MAIN_TERRAIN, Terrain};

const COLOURS: [[u8; 3]; 6] =
    [[80, 150, 220], [226, 92, 60], [104, 180, 90], [170, 110, 210], [230, 200, 80], [90, 200, 190]];

pub fn show(ui: &mut Ui, view: &mut View) {
    widgets::section(ui, "Terrain", |ui| {
        for (layer, icon, name) in
            [(MAIN_TERRAIN, Icon::Plus, "Add terrain"), (BIOME_TERRAIN, Icon::Trees, "Add biome")]
        {
            if widgets::icon_button(ui, icon, name).clicked() {
                // A new terrain joins the layer of the one on the brush.
                let inked =
                    if let Ink::Terrain(id) = view.state.ink { view.rules().terrain(id) } else { None };
                add(
                    view,
                    inked
                        .map(|it| it.layer.as_str())
                        .filter(|&own| own != BIOME_TERRAIN && layer == MAIN_TERRAIN)
                        .unwrap_or(layer),
                );
            }
        }
    });
    ui.horizontal_wrapped(|ui| {
        for terrain in view.document.project().paintable_terrains() {
            let chip =
                (RichText::new("    ").background_color(theme::rgb(terrain.color)), terrain.name.as_str());
            let button = egui::Button::new(chip).selected(view.state.ink == Ink::Terrain(terrain.id));
            if ui.add(button).accessible_name(format!("Terrain {}", terrain.name)).clicked() {
                view.state.pick_ink(Ink::Terrain(terrain.id));
            }
        }
    });
    // It is there whatever is on the brush, so that nothing below it jumps under the pointer.
    widgets::folding(ui, "Terrain settings", |ui| match view.state.ink {
        Ink::Terrain(id) => {
            view.rules().terrain(id).into_iter().for_each(|terrain| settings(ui, view, terrain))
        }
        _ => widgets::hint(ui, "Pick a terrain first."),
    });
}

fn add(view: &mut View, layer: &str) {
    let Some(id) = view.rules().unused_terrain_id() else { return };
    let name = unused(layer, |name| view.rules().terrain_named(name).is_some());
    let color = COLOURS[(usize::from(id) + 3) % COLOURS.len()];
    let terrain =
        Terrain { id, name, color, walkable: layer == MAIN_TERRAIN, groups: Vec::new(), layer: layer.into() };
    view.change_rules(|rules| rules.terrains.push(terrain));
    view.state.pick_ink(Ink::Terrain(id));
}

fn settings(ui: &mut Ui, view: &mut View, terrain: &Terrain) {
    let mut changed = terrain.clone();
    widgets::row(ui, "Name", "Rules follow a new name", |ui| {
        if let Some(name) =
            widgets::text_field(ui, "Terrain name", &terrain.name, ui.available_width() - 84.0)
        {
            let old = terrain.name.clone();
            view.change_rules(move |rules| rules.rename_terrain(&old, &name));
        }
        ui.name_inputs("Terrain colour", |ui| ui.color_edit_button_srgb(&mut changed.color));
        if widgets::icon_button(ui, Icon::Trash, "Remove terrain").clicked() {
            remove(view, terrain.clone());
        }
    });
    if terrain.layer == BIOME_TERRAIN {
        widgets::hint(
            ui,
            "A biome is painted over the terrain. Under Groups in the Rules tab, it switches rules on or off.",
        );
    } else {
        widgets::row(
            ui,
            "Groups",
            "Rules can ask for any terrain of a group. Separate names with commas",
            |ui| {
                if let Some(text) = widgets::text_field(
                    ui,
                    "Terrain groups",
                    &terrain.groups.join(", "),
                    ui.available_width() - 96.0,
                ) {
                    changed.groups = widgets::comma_separated(&text);
                }
                ui.checkbox(&mut changed.walkable, "Walkable");
            },
        );
    }
    if changed != *terrain {
        view.change_rules(move |rules| {
            let own = rules.terrains.iter_mut().filter(|own| own.id == changed.id);
            own.for_each(|own| *own = Terrain { name: own.name.clone(), ..changed.clone() });
        });
    }
}

fn remove(view: &mut View, terrain: Terrain) {
    view.later(move |editor| {
        let project = editor.document.project();
        ensure!(
            !project.uses_terrain(terrain.id),
            "\"{}\" is on the map, or is one of the two that generators use",
            terrain.name
        );
        let mut rules = crate::rules::RuleSet::clone(&project.rules);
        rules.terrains.retain(|own| own.id != terrain.id);
        let refusal = |cause| crate::error::error!("the rules still use \"{}\" ({cause})", terrain.name);
        editor.document.apply(&Edit::SetRules(rules.into())).map_err(refusal)
    });
}
