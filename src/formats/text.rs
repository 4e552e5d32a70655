//! Text terrain: one character a cell.

use crate::error::{Result, ensure, error};
use crate::grid::{Cell, Grid, MAX_SIDE, Size, ensure_level_size};
use crate::id::Id;
use crate::project::{Collision, Document, Entity, Generated, HALLWAY, ROOM, kinds};
use crate::scene;

/// Where two entities share a cell, the earlier here is the one written.
const SYMBOLS: [(char, &str); 6] = [
    ('@', kinds::START),
    ('>', kinds::EXIT),
    ('%', kinds::PROP),
    ('m', kinds::MONSTER),
    ('$', kinds::TREASURE),
    ('o', kinds::BALL),
];

pub fn parse(text: &str) -> Result<Generated> {
    let lines = || text.trim_end_matches(['\r', '\n']).lines();
    let side = |length: usize| length.min(MAX_SIDE as usize + 1) as i32;
    let width = lines().map(|line| line.chars().count()).max().unwrap_or(0);
    ensure!(width > 0, "the file is empty");
    ensure!(
        side(width.max(lines().count())) <= MAX_SIDE,
        "the level is over the limit of {MAX_SIDE} cells a side"
    );
    let size = Size::new(side(width), side(lines().count()));
    ensure_level_size(size)?;
    let mut cells = vec![0; size.area()];
    let mut entities = Vec::new();
    for ((line, row), y) in lines().zip(cells.chunks_mut(width)).zip(0..) {
        for ((symbol, terrain), x) in line.chars().zip(row).zip(0..) {
            *terrain = match symbol {
                '#' | ' ' => 0,
                '.' => ROOM,
                ',' => HALLWAY,
                _ => {
                    let entity = entity_of(symbol, Id::nth(0, entities.len()), Cell::new(x, y));
                    entities.push(entity.ok_or_else(|| {
                        error!("line {}, column {}: {symbol:?} is not a terrain character (# . , @ > a-h A-H m o $ %)", y + 1, x + 1)
                    })?);
                    ROOM
                }
            };
        }
    }
    Ok(Generated::plain(Grid::from_rows(size, &cells), entities))
}

fn entity_of(symbol: char, id: Id, cell: Cell) -> Option<Entity> {
    match symbol {
        'a'..='h' => Some(Entity::new(id, kinds::KEY, cell).with_lock(symbol)),
        'A'..='H' => Some(Entity::new(id, kinds::DOOR, cell).with_lock(symbol.to_ascii_lowercase())),
        _ => SYMBOLS.iter().find(|entry| entry.0 == symbol).map(|entry| Entity::new(id, entry.1, cell)),
    }
}

/// An entity's character, and how much it matters that it shows: lower is more.
fn symbol_of(entity: &Entity, blocks: bool) -> Option<(usize, char)> {
    let lock = entity.lock().parse().ok().filter(|lock| ('a'..='h').contains(lock));
    match (entity.kind.as_str(), lock) {
        (kinds::KEY, Some(lock)) => Some((2, lock)),
        (kinds::DOOR, Some(lock)) if blocks => Some((2, lock.to_ascii_uppercase())),
        _ if blocks => Some((2, '%')),
        (kinds::PROP, _) => None,
        (kind, _) => SYMBOLS.iter().position(|entry| entry.1 == kind).map(|rank| (rank, SYMBOLS[rank].0)),
    }
}

pub fn write(document: &Document, warnings: &mut Vec<String>) -> String {
    let (project, level) = (document.project(), document.level());
    let (ground, collision) = (level.ground(), Collision::of_document(document));
    let line_length = level.size.width as usize + 1;
    let mut text = vec![b'\n'; line_length * level.size.height as usize];
    let index = |cell: Cell| cell.y as usize * line_length + cell.x as usize;
    let mut approximated = false;
    for cell in level.size.rect().cells() {
        approximated |= ground.get(cell) > HALLWAY;
        text[index(cell)] = match (collision.is_ground(cell), ground.get(cell)) {
            (false, _) => b'#',
            (true, HALLWAY) => b',',
            (true, _) => b'.',
        };
    }
    if approximated {
        warnings.push("text terrain has only rooms and hallways; other terrains became `.` or `#`".into());
    }
    let stored = level
        .entities()
        .map(|entity| (entity.clone(), project.kind(&entity.kind).is_some_and(|kind| kind.blocks)));
    let derived =
        scene::layers(document).flat_map(|view| view.derived_entities(level.size.rect()).collect::<Vec<_>>());
    let entities = stored.chain(derived.map(|entity| (entity, false)));
    let mut symbols: Vec<_> =
        entities.filter_map(|(entity, blocks)| Some((symbol_of(&entity, blocks)?, entity.cell()))).collect();
    let count = symbols.len();
    symbols.retain(|&(_, cell)| collision.is_ground(cell));
    if symbols.len() < count {
        warnings.push(format!(
            "left out {} entity(ies) not on ground, which text terrain cannot hold",
            count - symbols.len()
        ));
    }
    symbols.sort_by_key(|&(symbol, _)| std::cmp::Reverse(symbol));
    symbols.into_iter().for_each(|((_, symbol), cell)| text[index(cell)] = symbol as u8);
    text.into_iter().map(char::from).collect()
}
