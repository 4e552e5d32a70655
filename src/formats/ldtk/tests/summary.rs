//! What a project shows and holds, as lines of text without any id. A saved project must read back to the same.

use crate::field::{Field, Fields};
use crate::grid::CellSize;
use crate::project::{Level, Project, TiledLevel};
use crate::scene::{self, LayerView};

pub fn summary(project: &Project) -> Vec<String> {
    let mut lines =
        vec![format!("enums {:?}", project.enums), format!("fields {:?}", project.level_fields.defaults())];
    for kind in project.kinds.iter() {
        lines.push(format!("kind {} {:?} {:?}", kind.name, kind.size, kind.fields.defaults()));
    }
    for tileset in project.tilesets.iter().filter(|tileset| tileset.layout().is_some()) {
        lines.push(format!("tileset {} {:?} {:?}", tileset.name, tileset.images, tileset.tiles));
    }
    for (index, level) in project.levels.iter().enumerate() {
        lines.push(format!(
            "level {} {} {}",
            level.name,
            level.size,
            fields_text(project, project.level_fields.fill_in(&level.fields))
        ));
        let tiled = TiledLevel::new(project.clone(), index).unwrap();
        for view in scene::layers(&tiled).filter(|view| view.layer.grid().is_some()) {
            lines.push(format!("layer {} {:?}", view.layer.name, view.style));
            lines.extend(terrain_lines(project, level, &view));
            lines.extend(tile_lines(&tiled, &view));
            for entity in view.layer.entities().iter() {
                let fields =
                    fields_text(project, project.kind(entity.kind).unwrap().fields.fill_in(&entity.fields));
                lines.push(format!(
                    "{} {:.3?} {:.3?} {fields}",
                    project.kind_name(entity.kind),
                    entity.position,
                    entity.size
                ));
            }
        }
    }
    lines
}

/// A value that has no name of its own is named after its layer, which may have been renamed.
fn terrain_lines(project: &Project, level: &Level, view: &LayerView) -> Vec<String> {
    let mut lines = Vec::new();
    for layer in level.terrains.iter().filter(|terrain| terrain.grid_of == Some(view.layer.id)) {
        let terrains: Vec<_> =
            project.rules.terrains.iter().filter(|terrain| terrain.layer == layer.name).collect();
        for terrain in &terrains {
            let name = if terrain.name.contains(' ') { "" } else { &terrain.name };
            lines.push(format!("terrain {name} {:?} {:?}", terrain.color, terrain.groups));
        }
        let number = |code| terrains.iter().position(|terrain| terrain.code == code);
        lines.extend(layer.cells().filled().map(|(cell, code)| format!("{cell} is {:?}", number(code))));
    }
    lines
}

fn tile_lines(tiled: &TiledLevel, view: &LayerView) -> Vec<String> {
    let palette = view.palette();
    let on_grid = view.grid().filled().filter_map(|(cell, index)| {
        Some((view.projection.cell_size.corner_of(cell), palette[usize::from(index)]?, u8::MAX))
    });
    let placed = tiled.tiler().placements(&view.layer.name).into_iter();
    let mut tiles: Vec<_> = on_grid
        .chain(placed.map(|(anchor, own)| {
            (view.projection.cell_size.corner_of(anchor) + own.shift, own.tile, own.alpha)
        }))
        .collect();
    tiles.sort_by_key(|(pixel, ..)| pixel.to_array());
    let sheet_name = |id| &tiled.project().tileset(id).unwrap().name;
    tiles
        .iter()
        .map(|(pixel, tile, alpha)| {
            format!("{pixel:?} {} {} {:?} {alpha}", sheet_name(tile.tileset), tile.at(), tile.flips)
        })
        .collect()
}

/// A reference is shown as where it leads, and a tile with the name of its tileset.
fn fields_text(project: &Project, fields: Fields) -> String {
    let item_text = |item: &Field| match item {
        Field::Reference(target) => {
            let found = target.and_then(|target| project.resolve(target));
            found.map(|(level, entity)| format!("{} {:.3?}", level.name, entity.position))
        }
        Field::Tile(Some(block)) => {
            project.tileset(block.tileset).map(|tileset| format!("{} {:?}", tileset.name, block.cells))
        }
        other => Some(format!("{other:?}")),
    };
    let texts = fields
        .into_iter()
        .map(|(name, field)| (name, field.items().iter().filter_map(item_text).collect::<Vec<_>>()));
    format!("{:?}", texts.collect::<Vec<_>>())
}
