//! Writes what the matched rules place, and then what was imported or painted, into one piece of each layer.

use std::sync::Arc;

use super::bits::{Row, Rows, for_each_bit, for_each_bit_of_word, in_chunk, rows_with_any};
use super::budget::{Budget, MAX_CHUNK_BYTES};
use super::imported::overlay_imported;
use super::input::Target;
use super::matcher::Matcher;
use super::output::{EMPTY, Extra, Rank, TiledLayer, sort_in_chunk};
use super::painted::{overlay_painted, painted_marks};
use super::program::{Stage, StageLayer, Write};
use super::tiling::Tiling;
use crate::grid::{CHUNK, Cell, CellSize, Chunk, Rect, Values, chunk_area, chunk_of, index_in_chunk};
use crate::rules::Role;
use crate::tileset::Paint;

const CHUNK_SIDE: usize = CHUNK as usize;

/// The new contents of one chunk of one layer.
pub struct NewChunk {
    target: usize,
    chunk: Cell,
    cells: Option<Chunk<u16>>,
    extras: Vec<Extra>,
}

impl NewChunk {
    pub fn store(self, layers: &mut [TiledLayer]) {
        let layer = &mut layers[self.target];
        let extras = if self.extras.is_empty() { None } else { Some(Arc::new(self.extras)) };
        layer.cells.put_chunk(self.chunk, self.cells.map(Arc::new));
        layer.extras.put(self.chunk, extras);
    }
}

/// Tiles one piece of each layer of a stage. Once the budget is spent, it makes no more.
pub fn tile_piece(
    tiling: &Tiling,
    stage: &Stage,
    piece: Rect,
    matcher: &mut Matcher,
    budget: &Budget,
) -> Vec<NewChunk> {
    if budget.is_spent() {
        return Vec::new();
    }
    budget.begin_piece();
    matcher.run(tiling, &stage.lists, piece);
    let mut new_chunks = Vec::with_capacity(stage.layers.len());
    for layer in &stage.layers {
        let old = &tiling.layers[layer.target];
        let piece = piece.intersection(old.cells.size().rect());
        if piece.is_empty() || budget.is_spent() {
            continue;
        }
        let Some(new) = Emitter::new(tiling, matcher, layer, piece).run() else {
            budget.give_up();
            break;
        };
        let old_extras = old.extras.get(new.chunk).map_or(0, Vec::len);
        let freed = bytes_of(old.cells.chunks().get(new.chunk), old_extras);
        budget.exchange(freed, bytes_of(new.cells.as_ref(), new.extras.len()));
        new_chunks.push(new);
    }
    new_chunks
}

/// What the rules alone leave on top of each cell of a piece, which may lie beyond the level. The matcher has run on it.
pub fn topmost_marks(
    tiling: &Tiling,
    matcher: &Matcher,
    layer: &StageLayer,
    piece: Rect,
) -> Arc<Values<u16>> {
    let mut emitter = Emitter::new(tiling, matcher, layer, piece);
    for write in &layer.writes {
        if let Some(fired) = matcher.fired(write.list, write.case) {
            emitter.apply(write, fired);
        }
    }
    if emitter.target.role != Role::Replace {
        emitter.mark_topmost_extras();
    }
    Arc::new(*allocated(&mut emitter.cells))
}

fn bytes_of(cells: Option<&Chunk<u16>>, extras: usize) -> usize {
    cells.map_or(0, Chunk::bytes) + extras * size_of::<Extra>()
}

/// The cells of a chunk, which are allocated only when the first is written.
#[inline]
fn allocated(cells: &mut Option<Chunk<u16>>) -> &mut Values<u16> {
    cells.get_or_insert_with(Chunk::blank).values_mut()
}

/// The cells of a chunk that a write reaches.
struct Written<'a> {
    /// The anchors that write to each row, from `first_row` down.
    anchor_rows: &'a [Row],
    first_row: usize,
    /// The columns of the anchors that count.
    anchor_columns: Row,
    /// How far to the right of its anchor a cell is.
    dx: i32,
    /// A bit for each of `anchor_rows` that has an anchor in those columns. Testing each row in turn would be slower.
    filled_rows: u64,
}

impl Written<'_> {
    /// Calls `visit` with the column and row of each cell, in reading order.
    #[inline]
    fn for_each(&self, mut visit: impl FnMut(usize, usize)) {
        for_each_bit_of_word(self.filled_rows, |index| {
            let columns = in_chunk(self.anchor_rows[index] & self.anchor_columns, self.dx);
            for_each_bit_of_word(columns, |column| visit(column, self.first_row + index));
        });
    }
}

/// Works on one piece of one layer.
struct Emitter<'a> {
    tiling: &'a Tiling,
    matcher: &'a Matcher,
    layer: &'a StageLayer,
    target: &'a Target,
    piece: Rect,
    chunk: Cell,
    cells: Option<Chunk<u16>>,
    extras: Vec<Extra>,
}

impl<'a> Emitter<'a> {
    fn new(tiling: &'a Tiling, matcher: &'a Matcher, layer: &'a StageLayer, piece: Rect) -> Self {
        let target = &tiling.input.targets[layer.target];
        let chunk = chunk_of(piece.min);
        Self { tiling, matcher, layer, target, piece, chunk, cells: None, extras: Vec::new() }
    }

    /// `None` if the piece alone passes the limit for a chunk.
    fn run(mut self) -> Option<NewChunk> {
        let old = &self.tiling.layers[self.layer.target];
        self.keep_cells_outside_piece(old);
        for write in &self.layer.writes {
            let Some(fired) = self.matcher.fired(write.list, write.case) else { continue };
            self.apply(write, fired);
            if bytes_of(None, self.extras.len()) > MAX_CHUNK_BYTES {
                return None;
            }
            if self.keeps_tiles_beyond_edge(write) {
                self.add_tiles_beyond_edge(write, fired);
            }
        }
        if self.target.role == Role::Replace {
            self.drop_replaced_extras();
        } else {
            overlay_imported(self.tiling, self.layer.target, self.piece, &mut self.extras);
            self.mark_topmost_extras();
        }
        if let Some(painted) = self.target.painted.chunks().get(self.chunk) {
            if self.cells.is_none() && self.is_whole_chunk() {
                self.cells = Some(painted_marks(old, painted));
            } else {
                overlay_painted(old, painted, self.piece, allocated(&mut self.cells));
            }
            self.extras.retain(|extra| painted.get(index_in_chunk(extra.cell)) == Paint::UNTOUCHED);
        }
        if let Some(old_extras) = old.extras.get(self.chunk) {
            self.extras.extend(old_extras.iter().filter(|extra| !self.piece.contains(extra.cell)));
            sort_in_chunk(&mut self.extras);
        }
        // A chunk that is being edited stays plain, since the next edit would only unpack it again.
        if self.is_whole_chunk() {
            self.cells = self.cells.map(|cells| cells.narrowed(old.marks.len()));
        }
        Some(NewChunk {
            target: self.layer.target,
            chunk: self.chunk,
            cells: self.cells,
            // The allocator would ignore `shrink_to_fit` for a list that is over half full.
            extras: self.extras.clone(),
        })
    }

    fn is_whole_chunk(&self) -> bool {
        self.piece == chunk_area(self.chunk).intersection(self.target.size().rect())
    }

    fn keep_cells_outside_piece(&mut self, old: &TiledLayer) {
        let Some(old_cells) = old.cells.chunks().get(self.chunk) else { return };
        if self.is_whole_chunk() {
            return;
        }
        self.cells = Some(old_cells.clone());
        let size = self.piece.size();
        let rows = allocated(&mut self.cells)[index_in_chunk(self.piece.min)..].chunks_mut(CHUNK_SIDE);
        for row in rows.take(size.height as usize) {
            row[..size.width as usize].fill(EMPTY);
        }
    }

    /// Applies `write` for each anchor in `fired` whose output cell is in the piece.
    fn apply(&mut self, write: &Write, fired: &Rows) {
        let frame = self.matcher.frame();
        let anchors = self.piece.moved(-write.at);
        let anchor_rows = &fired[frame.rows(anchors)];
        let anchor_columns = frame.columns(anchors);
        let filled_rows = rows_with_any(anchor_rows, anchor_columns);
        if filled_rows == 0 {
            return;
        }
        let first_row = (self.piece.min.y - chunk_area(self.chunk).min.y) as usize;
        let written = Written { anchor_rows, first_row, anchor_columns, dx: write.at.x, filled_rows };
        if write.floating {
            self.write_extras(write, &written);
        } else {
            self.write_cells(write, &written);
        }
    }

    #[inline]
    fn write_cells(&mut self, write: &Write, written: &Written) {
        // Copies stay in registers, where the compiler cannot tell that writing cells leaves the originals alone.
        let dice = self.tiling.program.case_of(write).dice;
        let first_anchor = chunk_area(self.chunk).min - write.at;
        let (cells, _) = allocated(&mut self.cells).as_chunks_mut::<CHUNK_SIDE>();
        match write.marks.only() {
            Some(mark) => written.for_each(|column, row| cells[row][column] = mark),
            None => written.for_each(|column, row| {
                let anchor = first_anchor + Cell::new(column as i32, row as i32);
                cells[row][column] = write.marks.choose(&dice, anchor);
            }),
        }
    }

    fn write_extras(&mut self, write: &Write, written: &Written) {
        let dice = &self.tiling.program.case_of(write).dice;
        let origin = chunk_area(self.chunk).min;
        let role = self.target.role;
        written.for_each(|column, row| {
            let cell = origin + Cell::new(column as i32, row as i32);
            let mut extra = write.extra(dice, cell - write.at);
            if role == Role::Replace {
                allocated(&mut self.cells)[index_in_chunk(cell)] = extra.mark;
                // With one tile a cell, the drawing order is that of the cells.
                extra = Extra { rank: Rank::NO_RULE, anchor: cell, part: 0, ..extra };
            }
            if extra.mark != EMPTY {
                self.extras.push(extra);
            }
        });
    }

    /// LDtk draws the parts of a stamp that land beyond the layer.
    fn keeps_tiles_beyond_edge(&self, write: &Write) -> bool {
        write.at != Cell::ZERO
            && self.target.role == Role::Stack
            && self.tiling.input.rules.lists[write.list].ldtk.is_some()
    }

    /// Stores each tile that lands beyond the layer as a shifted one on the nearest cell.
    fn add_tiles_beyond_edge(&mut self, write: &Write, fired: &Rows) {
        let layer_area = self.target.size().rect();
        let anchors = self.piece.grown(write.at.reach());
        if anchors.intersection(layer_area) == anchors {
            return;
        }
        let frame = self.matcher.frame();
        let dice = &self.tiling.program.case_of(write).dice;
        for row in frame.rows(anchors) {
            for_each_bit(fired[row] & frame.columns(anchors), |column| {
                let extra = write.extra(dice, frame.cell(column, row));
                let cell = layer_area.nearest(extra.cell);
                if cell != extra.cell && self.piece.contains(cell) && extra.mark != EMPTY {
                    let offset = extra.offset + self.target.cell_size.offset_of(extra.cell - cell);
                    self.extras.push(Extra { cell, offset, ..extra });
                }
            });
        }
    }

    /// Of the floating tiles written to a cell only the last counts, and only if no plain tile followed it.
    /// Those that stay are put in drawing order.
    fn drop_replaced_extras(&mut self) {
        let Some(cells) = &self.cells else { return };
        self.extras.reverse();
        self.extras.sort_by_key(|extra| extra.cell);
        self.extras.dedup_by_key(|extra| extra.cell);
        self.extras.retain(|extra| cells.get(index_in_chunk(extra.cell)) == extra.mark);
    }

    /// Puts the extras in drawing order. Later rules read the topmost tile of a stack from the grid.
    fn mark_topmost_extras(&mut self) {
        if self.extras.is_empty() {
            return;
        }
        sort_in_chunk(&mut self.extras);
        let cells = allocated(&mut self.cells);
        for extra in &self.extras {
            cells[index_in_chunk(extra.cell)] = extra.mark;
        }
    }
}
