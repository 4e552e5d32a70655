//! The Terrain section: picking a terrain to paint, and defining terrains and biomes.

use eframe::egui::{Button, RichText, Ui};
use lucide_icons::Icon;

use crate::editor::controls::ground_choice;
use crate::editor::model::{BrushAction, Context, Ink};
use crate::editor::ui::{theme, widgets};
use crate::formats::Ground;
use crate::id::TerrainId;
use crate::names::unused;
use crate::rules::{BIOME_TERRAIN, MAIN_TERRAIN, RuleEdit, Terrain, TerrainCode};
use crate::tileset::Surface;

/// New terrains take these colours in turn.
const COLOURS: [[u8; 3]; 6] =
    [[80, 150, 220], [226, 92, 60], [104, 180, 90], [170, 110, 210], [230, 200, 80], [90, 200, 190]];
/// The first code after those of rooms and hallways. Its terrain gets the first colour.
const FIRST_FREE_CODE: usize = 3;

pub fn show(ui: &mut Ui, cx: &Context) {
    widgets::section(ui, "Terrain", |ui| {
        if widgets::icon_button(ui, Icon::Plus, "Add terrain").clicked() {
            add_terrain(cx, layer_for_new_terrain(cx));
        }
        if widgets::icon_button(ui, Icon::Trees, "Add biome").clicked() {
            add_terrain(cx, BIOME_TERRAIN);
        }
    });
    let terrains = cx.project().paintable_terrains();
    let Some(&first) = terrains.first() else {
        widgets::hint(
            ui,
            "Drop an autotile sheet on the window, or add a terrain for rules to turn into tiles.",
        );
        return;
    };
    ui.horizontal_wrapped(|ui| {
        for terrain in terrains {
            terrain_button(ui, cx, terrain);
        }
    });
    let terrain = last_picked(ui, cx).unwrap_or(first);
    widgets::folding(ui, "Terrain settings", |ui| settings(ui, cx, terrain));
}

/// The settings stay with this terrain while other ink is on the brush, so that nothing below them jumps.
fn last_picked<'a>(ui: &Ui, cx: &Context<'a>) -> Option<&'a Terrain> {
    let memory = ui.make_persistent_id("last terrain");
    if let Some(terrain) = terrain_on_brush(cx) {
        ui.data_mut(|data| data.insert_temp(memory, terrain.id));
    }
    cx.rules().terrain(ui.data(|data| data.get_temp(memory))?)
}

fn terrain_on_brush<'a>(cx: &Context<'a>) -> Option<&'a Terrain> {
    match cx.workspace.brush.ink {
        Ink::Terrain(id) => cx.rules().terrain(id),
        Ink::Wang(_) | Ink::Stamp(_) | Ink::Entity(_) => None,
    }
}

/// A new terrain joins the layer of the one on the brush, unless that is a biome.
fn layer_for_new_terrain<'a>(cx: &Context<'a>) -> &'a str {
    match terrain_on_brush(cx) {
        Some(terrain) if terrain.layer != BIOME_TERRAIN => &terrain.layer,
        _ => MAIN_TERRAIN,
    }
}

fn add_terrain(cx: &Context, layer: &str) {
    let Some(code) = cx.rules().unused_terrain_code() else { return };
    let id = TerrainId::random();
    cx.edit_rules(RuleEdit::AddTerrain(Terrain {
        id,
        code,
        name: unused(layer, |name| cx.rules().terrain_named(name).is_some()),
        color: colour_for(code),
        walkable: layer == MAIN_TERRAIN,
        surface: Surface::Plain,
        groups: Vec::new(),
        layer: layer.into(),
    }));
    cx.emit(BrushAction::PickInk(Ink::Terrain(id)));
}

fn colour_for(code: TerrainCode) -> [u8; 3] {
    COLOURS[(usize::from(code) + COLOURS.len() - FIRST_FREE_CODE) % COLOURS.len()]
}

fn terrain_button(ui: &mut Ui, cx: &Context, terrain: &Terrain) {
    let ink = Ink::Terrain(terrain.id);
    let colour_patch = RichText::new("    ").background_color(theme::rgb(terrain.color));
    let button = Button::new((colour_patch, terrain.name.as_str())).selected(cx.workspace.brush.ink == ink);
    if ui.add(button).accessible_name(format!("Terrain {}", terrain.name)).clicked() {
        cx.emit(BrushAction::PickInk(ink));
    }
}

fn settings(ui: &mut Ui, cx: &Context, terrain: &Terrain) {
    let mut changed = terrain.clone();
    let mut is_removed = false;
    widgets::row(ui, "Name", "Rules follow a new name", |ui| {
        if let Some(name) =
            widgets::text_field(ui, "Terrain name", &terrain.name, ui.available_width() - 84.0)
        {
            cx.edit_rules(RuleEdit::RenameTerrain { id: terrain.id, name });
        }
        ui.name_inputs("Terrain colour", |ui| ui.color_edit_button_srgb(&mut changed.color));
        is_removed = widgets::icon_button(ui, Icon::Trash, "Remove terrain").clicked();
    });
    if terrain.layer == BIOME_TERRAIN {
        let help =
            "A biome is painted over the terrain. Under Groups in the Rules tab, it switches rules on or off";
        widgets::row(ui, "Biome", help, |ui| widgets::clipped(ui, "Switches groups of rules"));
    } else {
        groups_row(ui, &mut changed);
    }
    widgets::row(ui, "In Play", "What it is to the player", |ui| {
        let mut ground = Ground::of(&changed);
        let is_ground = terrain.layer != BIOME_TERRAIN;
        if ui.add_enabled_ui(is_ground, |ui| ground_choice(ui, "What the terrain is", &mut ground)).inner {
            changed.walkable = ground != Ground::Solid;
            changed.surface = ground.surface();
        }
    });
    if changed != *terrain {
        let Terrain { id, color, walkable, surface, groups, .. } = changed;
        cx.edit_rules(RuleEdit::SetTerrain { id, color, walkable, surface, groups });
    }
    if is_removed {
        cx.edit_rules(RuleEdit::RemoveTerrain(terrain.id));
    }
}

fn groups_row(ui: &mut Ui, terrain: &mut Terrain) {
    widgets::row(
        ui,
        "Groups",
        "Rules can ask for any terrain of a group. Separate names with commas",
        |ui| {
            let groups = terrain.groups.join(", ");
            if let Some(text) =
                widgets::text_field(ui, "Terrain groups", &groups, ui.available_width() - 96.0)
            {
                terrain.groups = widgets::comma_separated(&text);
            }
            ui.checkbox(&mut terrain.walkable, "Walkable");
        },
    );
}
