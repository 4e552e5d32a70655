//! The terrains of a recipe: for rooms, hallways and rock, and for rooms by tag or zone.

use eframe::egui::Ui;
use lucide_icons::Icon;

use crate::editor::controls::{optional_choice, tag_input};
use crate::editor::model::Context;
use crate::editor::ui::widgets;
use crate::paint::wang::colour_names;
use crate::project::{GroundTerrains, HALLWAY, LOCKS, ROOM, RoomTerrain, tags};
use crate::rules::BIOME_TERRAIN;

/// The project's terrains, and the colours of its Wang sets, which become terrains once a recipe uses them.
fn terrain_names(cx: &Context, with_biomes: bool) -> Vec<String> {
    let terrains = cx
        .project()
        .paintable_terrains()
        .into_iter()
        .filter(|terrain| with_biomes || terrain.layer != BIOME_TERRAIN);
    let mut names: Vec<_> = terrains.map(|terrain| terrain.name.clone()).collect();
    for colour in colour_names(cx.project()) {
        if !names.iter().any(|name| name == colour) {
            names.push(colour.into());
        }
    }
    names
}

pub fn terrains(ui: &mut Ui, cx: &Context, own: &mut Option<GroundTerrains>) {
    widgets::section(ui, "Ground", |_| {});
    let name_of = |code| cx.rules().terrain_coded(code).map(|terrain| terrain.name.clone());
    let usual = GroundTerrains { room: name_of(ROOM), hallway: name_of(HALLWAY), rock: None };
    let before = own.clone().unwrap_or_else(|| usual.clone());
    let mut terrains = before.clone();
    for (label, terrain) in
        [("Room", &mut terrains.room), ("Hallway", &mut terrains.hallway), ("Rock", &mut terrains.rock)]
    {
        widgets::row(ui, label, "Your rules tile the level from these terrains", |ui| {
            optional_choice(ui, &format!("{label} terrain"), terrain, terrain_names(cx, false), "no terrain");
        });
    }
    if terrains != before {
        *own = Some(terrains).filter(|terrains| *terrains != usual);
    }
}

pub fn room_terrains(ui: &mut Ui, cx: &Context, rules: &mut Vec<RoomTerrain>) {
    let names = terrain_names(cx, true);
    widgets::section(ui, "Room terrains and biomes", |ui| {
        if widgets::icon_button(ui, Icon::Plus, "Add a room terrain").clicked() {
            let is_biome = |name: &&String| {
                cx.rules().terrain_named(name).is_some_and(|terrain| terrain.layer == BIOME_TERRAIN)
            };
            let first = names.iter().find(is_biome).or(names.first());
            rules.extend(first.map(|name| RoomTerrain {
                terrain: name.clone(),
                tag: Some(tags::BOSS.into()),
                zone: None,
            }));
        }
    });
    if rules.is_empty() {
        widgets::hint(ui, "Give the rooms with a tag, or behind some keys, a floor of their own.");
    }
    let mut removed = None;
    for (index, rule) in rules.iter_mut().enumerate() {
        let number = index + 1;
        ui.push_id(("room terrain", index), |ui| {
            widgets::row(ui, "Terrain", "", |ui| {
                if widgets::icon_button(ui, Icon::Trash, &format!("Remove room terrain {number}")).clicked() {
                    removed = Some(index);
                }
                widgets::choice(
                    ui,
                    &format!("Room terrain {number}"),
                    ui.available_width(),
                    &mut rule.terrain,
                    names.clone(),
                    String::clone,
                );
            });
            let mut tag = rule.tag.clone().unwrap_or_default();
            widgets::row(ui, "Tag", "With none, any room will do", |ui| {
                tag_input(ui, cx, &format!("Room terrain {number} tag"), &mut tag)
            });
            rule.tag = Some(tag).filter(|tag| !tag.is_empty());
            widgets::row(ui, "Zone", "How many keys the player has by then", |ui| {
                optional_choice(
                    ui,
                    &format!("Room terrain {number} zone"),
                    &mut rule.zone,
                    0..=LOCKS.count() as u8,
                    "any",
                );
            });
            ui.separator();
        });
    }
    if let Some(index) = removed {
        rules.remove(index);
    }
}
