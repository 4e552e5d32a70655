//! Writes what the matched rules place, then what was painted, into one piece of each layer of a stage.

use std::sync::Arc;

use super::budget::{Budget, MAX_CHUNK_BYTES};
use super::compile::{Stage, StageLayer, Write};
use super::matcher::Matcher;
use super::window::{Frame, for_each_bit_of_word};
use super::{Extra, Mark, TiledLayer, Tiler, imported};
use crate::grid::{CHUNK, Cell, Chunk, Rect, chunk_area, chunks_over, index_in_chunk};
use crate::rules::Role;
use crate::tileset::Paint;

/// One chunk of one layer, with a piece of it made anew.
pub struct Emitted {
    target: usize,
    chunk: Cell,
    cells: Option<Arc<Chunk<u16>>>,
    extras: Vec<Extra>,
}

impl Emitted {
    pub fn store(self, layers: &mut [TiledLayer]) {
        let layer = &mut layers[self.target];
        layer.cells.put_chunk(self.chunk, self.cells);
        layer.extras.put(self.chunk, (!self.extras.is_empty()).then(|| Arc::new(self.extras)));
    }

    fn cells(&mut self) -> &mut Chunk<u16> {
        Arc::make_mut(self.cells.get_or_insert_with(|| Arc::new([0; _])))
    }
}

fn bytes_of(cells: Option<&Chunk<u16>>, extras: usize) -> usize {
    cells.map_or(0, size_of_val) + extras * size_of::<Extra>()
}

/// Once the budget is spent, no more is made.
pub fn piece(
    tiler: &Tiler,
    stage: &Stage,
    piece: Rect,
    matcher: &mut Matcher,
    budget: &Budget,
) -> Vec<Emitted> {
    if budget.is_spent() {
        return Vec::new();
    }
    budget.begin_piece();
    matcher.run(tiler, &stage.lists, piece);
    let emit = |layer: &StageLayer| {
        let (old, chunk) = (&tiler.layers[layer.target], chunks_over(piece).min);
        let piece = Some(piece.intersection(old.cells.size().rect()))
            .filter(|it| !it.is_empty() && !budget.is_spent())?;
        let emitted = layer_piece(tiler, layer, piece, matcher);
        let freed = bytes_of(old.cells.chunks().get(chunk), old.extras.get(chunk).map_or(0, Vec::len));
        match &emitted {
            Some(new) => budget.exchange(freed, bytes_of(new.cells.as_deref(), new.extras.len())),
            None => budget.give_up(),
        }
        emitted
    };
    stage.layers.iter().filter_map(emit).collect()
}

/// `None` if this piece alone is out of all proportion.
fn layer_piece(tiler: &Tiler, layer: &StageLayer, piece: Rect, matcher: &Matcher) -> Option<Emitted> {
    let (old, target) = (&tiler.layers[layer.target], &tiler.input.targets[layer.target]);
    let chunk = chunks_over(piece).min;
    let mut emitted = Emitted { target: layer.target, chunk, cells: None, extras: Vec::new() };
    if let Some(cells) = old.cells.chunks().get(chunk).filter(|_| piece != chunk_area(chunk)) {
        emitted.cells = Some(Arc::new(*cells));
        let rows = emitted.cells()[index_in_chunk(piece.min)..].chunks_mut(CHUNK as usize);
        rows.take(piece.size().height as usize).for_each(|row| row[..piece.size().width as usize].fill(0));
    }
    for write in &layer.writes {
        apply(tiler, write, target.role, piece, matcher, &mut emitted);
        if bytes_of(None, emitted.extras.len()) > MAX_CHUNK_BYTES {
            return None;
        }
        if write.at != Cell::ZERO
            && target.role == Role::Stack
            && tiler.input.rules.lists[write.list].ldtk.is_some()
        {
            imported::add_overhang(tiler, write, target, piece, matcher, &mut emitted.extras);
        }
    }
    let mut extras = std::mem::take(&mut emitted.extras);
    if target.role == Role::Replace {
        // Of the floating tiles written to a cell only the last counts, and only if nothing plain followed.
        extras.reverse();
        extras.sort_by_key(|extra| extra.cell);
        extras.dedup_by_key(|extra| extra.cell);
        extras.retain(|extra| emitted.cells()[index_in_chunk(extra.cell)] == extra.mark);
    } else {
        imported::restore_saved(tiler, layer.target, piece, &mut extras);
        extras.sort();
        if !extras.is_empty() {
            let cells = emitted.cells();
            extras.iter().for_each(|extra| cells[index_in_chunk(extra.cell)] = extra.mark);
        }
    }
    if let Some(painted) = target.painted.chunks().get(chunk) {
        let (cells, mut memo) = (emitted.cells(), super::Memo::default());
        for index in piece.cells().map(index_in_chunk).filter(|&index| painted[index] != Paint::UNTOUCHED) {
            let (paint, known) = (painted[index], memo.entry(painted[index]));
            if known.0 != paint {
                *known =
                    (paint, paint.tile().and_then(|tile| old.index_of(&Mark::Painted(tile))).unwrap_or(0));
            }
            cells[index] = known.1;
        }
        extras.retain(|extra| painted[index_in_chunk(extra.cell)] == Paint::UNTOUCHED);
    }
    extras.extend(old.extras.get(chunk).into_iter().flatten().filter(|extra| !piece.contains(extra.cell)));
    extras.sort();
    extras.shrink_to_fit();
    emitted.extras = extras;
    Some(emitted)
}

fn apply(tiler: &Tiler, write: &Write, role: Role, piece: Rect, matcher: &Matcher, emitted: &mut Emitted) {
    let Some(fired) = matcher.fired(write.list, write.case) else { return };
    let case = &tiler.program.lists[write.list].cases[write.case];
    let origin = chunk_area(emitted.chunk).min;
    let columns = Frame::in_chunk(matcher.frame().columns(piece), 0);
    // Each row of the piece, with a bit for each cell that gets a tile.
    let rows = fired[matcher.frame().rows(piece.moved(-write.at))].iter().zip(piece.min.y..);
    // Gathered with no branch, since which rows have any cannot be foreseen.
    let (mut found, mut count) = ([(0, 0); CHUNK as usize + 1], 0);
    for (&row, y) in rows {
        found[count] = (y, Frame::in_chunk(row, write.at.x) & columns);
        count += usize::from(found[count].1 != 0);
    }
    if count == 0 {
        return;
    }
    let rows = found[..count].iter().copied();
    let anchor = |column: usize, y: i32| Cell::new(origin.x + column as i32, y) - write.at;
    let choose = |anchor: Cell| write.choices.mark(case.dice.pick(write.choices.total, anchor));
    if !write.floating {
        let (cells, _) = emitted.cells().as_chunks_mut::<{ CHUNK as usize }>();
        for (y, bits) in rows {
            let row = &mut cells[(y - origin.y) as usize];
            match write.choices.tickets[..] {
                [mark] => for_each_bit_of_word(bits, |column| row[column] = mark),
                _ => for_each_bit_of_word(bits, |column| row[column] = choose(anchor(column, y))),
            }
        }
        return;
    }
    for (y, bits) in rows {
        for_each_bit_of_word(bits, |column| {
            let mut extra = stacked(tiler, write, anchor(column, y));
            if role == Role::Replace {
                emitted.cells()[index_in_chunk(extra.cell)] = extra.mark;
                (extra.rank, extra.anchor, extra.part) = (0, extra.cell, 0);
            }
            emitted.extras.extend((extra.mark != 0).then_some(extra));
        });
    }
}

/// What a write places from one anchor, with its place in a stack.
#[inline]
pub fn stacked(tiler: &Tiler, write: &Write, anchor: Cell) -> Extra {
    let case = &tiler.program.lists[write.list].cases[write.case];
    Extra {
        rank: rank(write.list, case.rule),
        anchor,
        part: write.orientation << 12 | write.part,
        cell: anchor + write.at,
        mark: write.choices.mark(case.dice.pick(write.choices.total, anchor)),
        offset: write.offset + case.dice.jitter(write.jitter, anchor),
        alpha: write.alpha,
    }
}

/// Later lists, and within a list earlier rules, rank higher. No rule has rank 0.
pub fn rank(list: usize, rule: usize) -> u32 {
    (list as u32) << 16 | u32::from(!(rule as u16))
}

/// The list and the rule that have a rank.
pub fn ranked(rank: u32) -> Option<(usize, usize)> {
    (rank != 0).then(|| ((rank >> 16) as usize, usize::from(!(rank as u16))))
}
