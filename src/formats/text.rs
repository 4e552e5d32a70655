//! Text terrain: one character for each cell.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::dungeon::kinds;
use crate::error::{Result, ensure, error};
use crate::grid::{CHUNK, Cell, Grid, MAX_SIDE, Size, ensure_level_size};
use crate::id::{EntityId, KindId, TerrainId};
use crate::project::{
    Collision, Edit, Entity, Generated, HALLWAY, LOCKS, ROOM, TerrainRef, TiledLevel, lock_letter,
};
use crate::rules::{MAIN_TERRAIN, RuleEdit, RuleSet, Terrain};
use crate::scene;
use crate::tileset::Surface;

const PROP_SYMBOL: char = '%';
/// Where two entities share a cell, the one that is earlier here is written.
const SYMBOLS: [(char, KindId); 6] = [
    ('@', kinds::START),
    ('>', kinds::EXIT),
    (PROP_SYMBOL, kinds::PROP),
    ('m', kinds::MONSTER),
    ('$', kinds::TREASURE),
    ('o', kinds::BALL),
];
/// Keys, doors and all else that blocks the way rank with props in [`SYMBOLS`].
const PROP_RANK: usize = 2;

/// Each surface's character, and the name and colour of the terrain that stands for it.
const SURFACES: [(char, Surface, &str, [u8; 3]); 5] = [
    ('=', Surface::OneWay, "platform", [194, 159, 104]),
    ('|', Surface::Ladder, "ladder", [252, 200, 74]),
    ('/', Surface::SlopeRight, "slope_right", [99, 154, 69]),
    ('\\', Surface::SlopeLeft, "slope_left", [72, 110, 58]),
    ('^', Surface::Deadly, "spikes", [207, 66, 64]),
];

/// The edits that give a project the terrains which a text's platforms, ladders, slopes and spikes stand for.
pub fn terrains_for(generated: &Generated, rules: &RuleSet) -> Result<Edit> {
    let mut rules = rules.clone();
    let mut edits = Vec::new();
    for (_, surface, name, color) in SURFACES {
        if generated.other_terrains.iter().all(|(terrain, _)| terrain.name(&rules) != name) {
            continue;
        }
        let edit = if let Some(Terrain { id, color, groups, .. }) = rules.terrain_named(name).cloned() {
            RuleEdit::SetTerrain { id, color, walkable: true, surface, groups }
        } else {
            let code = rules
                .unused_terrain_code()
                .ok_or_else(|| error!("the rules have no room for a terrain \"{name}\""))?;
            let id = TerrainId::unused(name, |id| rules.terrain(id).is_some());
            let layer = MAIN_TERRAIN.into();
            RuleEdit::AddTerrain(Terrain {
                id,
                code,
                name: name.into(),
                color,
                walkable: true,
                surface,
                groups: Vec::new(),
                layer,
            })
        };
        edit.apply(&mut rules)?;
        edits.push(edit.into());
    }
    Ok(Edit::Several(edits))
}

pub fn parse(text: &str) -> Result<Generated> {
    let text = text.trim_end_matches(['\r', '\n']);
    let size = size_of(text)?;
    let mut cells = vec![0; size.area()];
    let mut entities = Vec::new();
    let mut by_surface = SURFACES.map(|(_, _, name, _)| (TerrainRef::Name(name.into()), Vec::new()));
    for ((line, row), y) in text.lines().zip(cells.chunks_mut(size.width as usize)).zip(0..) {
        for ((symbol, terrain), x) in line.chars().zip(row).zip(0..) {
            *terrain = match symbol {
                '#' | ' ' => 0,
                '.' => ROOM,
                ',' => HALLWAY,
                _ => {
                    match SURFACES.iter().position(|&(known, ..)| known == symbol) {
                        Some(index) => by_surface[index].1.push(Cell::new(x, y)),
                        None => entities.push(parse_entity(
                            symbol,
                            EntityId::nth(0, entities.len()),
                            Cell::new(x, y),
                        )?),
                    }
                    ROOM
                }
            };
        }
    }
    let other_terrains = by_surface.into_iter().filter(|(_, cells)| !cells.is_empty()).collect();
    Ok(Generated { other_terrains, ..Generated::plain(Grid::from_rows(size, &cells), entities) })
}

/// A warning if the level is larger only because of spaces that nobody sees.
pub fn note_on_trailing_spaces(text: &str) -> Option<String> {
    let is_wider = text.lines().map(str::len).max() > text.lines().map(|line| line.trim_end().len()).max();
    let is_taller = text.trim_end_matches(['\r', '\n']).lines().count() > text.trim_end().lines().count();
    (is_wider || is_taller)
        .then(|| "spaces at the ends of its lines are rock, and make the level larger".into())
}

fn size_of(text: &str) -> Result<Size> {
    let width = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    let height = text.lines().count();
    ensure!(width > 0, "the file is empty");
    ensure!(width.max(height) <= MAX_SIDE as usize, "the level is over the limit of {MAX_SIDE} cells a side");
    let size = Size::new(width as i32, height as i32);
    ensure_level_size(size)?;
    Ok(size)
}

/// A key is written as its lock, and a door as its lock in capitals.
fn parse_entity(symbol: char, id: EntityId, cell: Cell) -> Result<Entity> {
    let lock = symbol.to_ascii_lowercase();
    if LOCKS.contains(&lock) {
        let kind = if symbol == lock { kinds::KEY } else { kinds::DOOR };
        return Ok(Entity::new(id, kind, cell).with_lock(lock));
    }
    match SYMBOLS.iter().find(|&&(known, _)| known == symbol) {
        Some(&(_, kind)) => Ok(Entity::new(id, kind, cell)),
        None => Err(error!(
            "line {}, column {}: {symbol:?} is not a terrain character (# . , @ > a-h A-H m o $ % = | / \\ ^)",
            cell.y + 1,
            cell.x + 1
        )),
    }
}

/// How an entity is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Symbol {
    /// Of two symbols on one cell, the one with the lower rank shows.
    rank: usize,
    character: char,
}

/// The symbol of an entity that nothing walks through.
fn blocking_symbol(entity: &Entity) -> Symbol {
    let character = match (entity.kind, lock_of(entity)) {
        (kinds::KEY, Some(lock)) => lock,
        (kinds::DOOR, Some(lock)) => lock.to_ascii_uppercase(),
        _ => PROP_SYMBOL,
    };
    Symbol { rank: PROP_RANK, character }
}

/// The symbol of an entity that does not block. It is never a prop's or a door's, which would block when read back.
fn passable_symbol(entity: &Entity) -> Option<Symbol> {
    match entity.kind {
        kinds::KEY => Some(Symbol { rank: PROP_RANK, character: lock_of(entity)? }),
        kinds::PROP => None,
        _ => {
            let rank = SYMBOLS.iter().position(|&(_, kind)| kind == entity.kind)?;
            let (character, _) = SYMBOLS[rank];
            Some(Symbol { rank, character })
        }
    }
}

fn lock_of(entity: &Entity) -> Option<char> {
    lock_letter(entity.lock())
}

/// The symbols of the stored entities, and of those that rules place, which never block.
fn entity_symbols(tiled: &TiledLevel) -> Vec<(Symbol, Cell)> {
    let mut symbols = Vec::new();
    for entity in tiled.level().entities() {
        let blocks = tiled.project().kind(entity.kind).is_some_and(|kind| kind.blocks);
        let symbol = if blocks { Some(blocking_symbol(entity)) } else { passable_symbol(entity) };
        if let Some(symbol) = symbol {
            symbols.push((symbol, entity.cell()));
        }
    }
    for view in scene::layers(tiled) {
        for entity in view.derived_entities(tiled.level().size.rect()) {
            if let Some(symbol) = passable_symbol(&entity) {
                symbols.push((symbol, entity.cell()));
            }
        }
    }
    symbols
}

pub fn write(tiled: &TiledLevel, warnings: &mut Vec<String>) -> String {
    let level = tiled.level();
    let ground = level.ground();
    let collision = Collision::of_tiled(tiled);
    let line_length = level.size.width as usize + 1;
    let index_of = |cell: Cell| cell.y as usize * line_length + cell.x as usize;
    let mut text = vec![b'\n'; line_length * level.size.height as usize];

    // This returns whether the line has a terrain that text cannot hold.
    let write_line = |(y, line): (usize, &mut [u8])| {
        let mut has_other_terrains = false;
        let mut terrains = vec![0; line_length];
        ground.copy_row(Cell::new(0, y as i32), &mut terrains);
        for ((surface, terrain), character) in collision.row(y as i32).into_iter().zip(terrains).zip(line) {
            let special = SURFACES.iter().find(|&&(_, own, ..)| Some(own) == surface);
            has_other_terrains |= terrain > HALLWAY && special.is_none();
            *character = match special {
                _ if surface.is_none() => b'#',
                Some(&(symbol, ..)) => symbol as u8,
                None if terrain == HALLWAY => b',',
                None => b'.',
            };
        }
        has_other_terrains
    };
    let lines = text.par_chunks_mut(line_length).enumerate().with_min_len(CHUNK as usize);
    let has_other_terrains = lines.map(write_line).reduce(|| false, |first, second| first || second);
    if has_other_terrains {
        warnings.push("text terrain has only rooms and hallways; other terrains became `.` or `#`".into());
    }

    let mut symbols = entity_symbols(tiled);
    let count = symbols.len();
    symbols.retain(|&(_, cell)| collision.is_ground(cell));
    let left_out = count - symbols.len();
    if left_out > 0 {
        warnings
            .push(format!("left out {left_out} entity(ies) not on ground, which text terrain cannot hold"));
    }
    symbols.sort_by_key(|&(symbol, _)| Reverse(symbol));
    for (symbol, cell) in symbols {
        text[index_of(cell)] = symbol.character as u8;
    }
    String::from_utf8_lossy(&text).into_owned()
}
