//! Writes what the matched rules place, then what was painted, into one piece of each layer of a stage.

use std::sync::Arc;

use super::compile::{Stage, StageLayer, Write};
use super::matcher::Matcher;
use super::window::for_each_bit;
use super::{Extra, Mark, TiledLayer, Tiler};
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

pub fn piece(tiler: &Tiler, stage: &Stage, piece: Rect, matcher: &mut Matcher) -> Vec<Emitted> {
    matcher.run(tiler, &stage.lists, piece);
    let emit = |layer: &StageLayer| {
        let piece = piece.intersection(tiler.layers[layer.target].cells.size().rect());
        (!piece.is_empty()).then(|| layer_piece(tiler, layer, piece, matcher))
    };
    stage.layers.iter().filter_map(emit).collect()
}

fn layer_piece(tiler: &Tiler, layer: &StageLayer, piece: Rect, matcher: &Matcher) -> Emitted {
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
    }
    let mut extras = std::mem::take(&mut emitted.extras);
    if target.role == Role::Replace {
        // Of the floating tiles written to a cell only the last counts, and only if nothing plain followed.
        extras.reverse();
        extras.sort_by_key(|extra| extra.cell);
        extras.dedup_by_key(|extra| extra.cell);
        extras.retain(|extra| emitted.cells()[index_in_chunk(extra.cell)] == extra.mark);
    } else {
        extras.sort_unstable();
        for extra in &extras {
            emitted.cells()[index_in_chunk(extra.cell)] = extra.mark;
        }
    }
    if let Some(painted) = target.painted.chunks().get(chunk) {
        let cells = emitted.cells();
        for index in piece.cells().map(index_in_chunk).filter(|&index| painted[index] != Paint::UNTOUCHED) {
            cells[index] =
                painted[index].tile().and_then(|tile| old.index_of(&Mark::Painted(tile))).unwrap_or(0);
        }
        extras.retain(|extra| painted[index_in_chunk(extra.cell)] == Paint::UNTOUCHED);
    }
    extras.extend(old.extras.get(chunk).into_iter().flatten().filter(|extra| !piece.contains(extra.cell)));
    extras.sort();
    emitted.extras = extras;
    emitted
}

fn apply(tiler: &Tiler, write: &Write, role: Role, piece: Rect, matcher: &Matcher, emitted: &mut Emitted) {
    let Some(fired) = matcher.fired(write.list, write.case) else { return };
    let case = &tiler.program.lists[write.list].cases[write.case];
    let frame = matcher.frame();
    let anchors = piece.moved(-write.at);
    let columns = frame.columns(anchors);
    let total = write.choices.last().map_or(0, |choice| choice.0);
    let choose = |anchor: Cell| {
        let pick = case.dice.pick(total, anchor);
        write.choices[write.choices.iter().filter(|choice| choice.0 <= pick).count()].1
    };
    let mut rows =
        frame.rows(anchors).map(|row| (row, fired[row] & columns)).filter(|row| row.1 != 0).peekable();
    if rows.peek().is_none() {
        return;
    }
    if !write.floating {
        let cells = emitted.cells();
        for (row, bits) in rows {
            let index = |column| index_in_chunk(frame.cell(column, row) + write.at);
            if let [(_, mark)] = write.choices[..] {
                for_each_bit(bits, |column| cells[index(column)] = mark);
            } else {
                for_each_bit(bits, |column| cells[index(column)] = choose(frame.cell(column, row)));
            }
        }
        return;
    }
    let cases = &tiler.program.lists[write.list].cases;
    let orientation = write.case - cases.partition_point(|other| other.rule < case.rule);
    for (row, bits) in rows {
        for_each_bit(bits, |column| {
            let anchor = frame.cell(column, row);
            let (cell, mark) = (anchor + write.at, choose(anchor));
            let offset = write.offset + case.dice.jitter(write.jitter, anchor);
            let mut extra = Extra { rank: 0, anchor: cell, part: 0, cell, mark, offset, alpha: write.alpha };
            if role == Role::Replace {
                emitted.cells()[index_in_chunk(cell)] = mark;
            } else {
                extra.rank = (write.list as u32) << 16 | u32::from(!(case.rule as u16));
                (extra.anchor, extra.part) = (anchor, (orientation as u16) << 12 | write.part);
            }
            if mark != 0 {
                emitted.extras.push(extra);
            }
        });
    }
}
