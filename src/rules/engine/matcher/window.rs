//! The planes of bits for the cells round one piece. A plane is made when a rule first asks for it.

use std::ops::Range;

use super::slices::Slicer;
use crate::grid::Rect;
use crate::rules::engine::bits::{Frame, Polarity, Row, Rows, SIDE, narrow, toggle};
use crate::rules::engine::input::{Beyond, SourceIndex};
use crate::rules::engine::program::{Classifier, Plane, Program, ValueSet};
use crate::rules::engine::tiling::Tiling;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unread,
    /// No bit is set, and the buffer may still hold those of an earlier piece.
    Blank,
    Ready,
}

/// A buffer that is filled on demand, and reused from piece to piece.
struct Lazy<T> {
    state: State,
    bits: T,
}

#[derive(Default)]
pub struct Window {
    pub frame: Frame,
    /// The cells that rules may look at.
    area: Rect,
    /// For each classifier, a slice for each bit of its source's numbers.
    slices: Vec<Lazy<Vec<Rows>>>,
    /// One for each plane of the program.
    planes: Vec<Lazy<Rows>>,
}

impl Window {
    /// Starts on `piece`, which lies in one chunk. Rules will look up to `reach` cells beyond it.
    pub fn open(&mut self, program: &Program, piece: Rect, reach: i32) {
        self.frame = Frame::around(piece.min);
        self.area = piece.grown(reach);
        reset(&mut self.slices, program.classifiers.len(), Vec::new);
        reset(&mut self.planes, program.planes.len(), || [0; SIDE]);
    }

    /// A plane's rows, unless it is blank.
    #[inline]
    pub fn plane(&mut self, tiling: &Tiling, index: usize) -> Option<&Rows> {
        if self.planes[index].state == State::Unread {
            self.planes[index].state = self.read_plane(tiling, index);
        }
        let plane = &self.planes[index];
        (plane.state == State::Ready).then_some(&plane.bits)
    }

    fn read_plane(&mut self, tiling: &Tiling, index: usize) -> State {
        let rows = self.frame.rows(self.area);
        match tiling.program.planes[index] {
            Plane::Set { classifier: classifier_index, set } => {
                let classifier = &tiling.program.classifiers[classifier_index];
                let slices = &mut self.slices[classifier_index];
                if slices.state == State::Unread {
                    let slicer = Slicer { beyond: classifier.beyond, frame: self.frame, area: self.area };
                    slices.state = read_slices(tiling, classifier, &slicer, &mut slices.bits);
                }
                if slices.state == State::Blank {
                    return State::Blank;
                }
                read_set(&classifier.sets[set], &slices.bits, rows, &mut self.planes[index].bits)
            }
            Plane::Shifted { plane, dx } => {
                if self.plane(tiling, plane).is_none() {
                    return State::Blank;
                }
                let Ok([from, to]) = self.planes.get_disjoint_mut([plane, index]) else {
                    return State::Blank;
                };
                shift(&from.bits[rows.clone()], &mut to.bits[rows], dx);
                State::Ready
            }
        }
    }
}

fn reset<T>(buffers: &mut Vec<Lazy<T>>, count: usize, new_bits: impl Fn() -> T) {
    buffers.resize_with(count, || Lazy { state: State::Unread, bits: new_bits() });
    for buffer in buffers {
        buffer.state = State::Unread;
    }
}

fn read_slices(tiling: &Tiling, classifier: &Classifier, slicer: &Slicer, slices: &mut Vec<Rows>) -> State {
    slices.resize(classifier.bits, [0; SIDE]);
    if classifier.sees_neighbours {
        read_among_neighbours(tiling, classifier, slicer, slices);
        return State::Ready;
    }
    if read_own(tiling, classifier.source, slicer, slices) { State::Ready } else { State::Blank }
}

fn read_among_neighbours(tiling: &Tiling, classifier: &Classifier, slicer: &Slicer, slices: &mut [Rows]) {
    let &Classifier { source, beyond, .. } = classifier;
    let slicer = Slicer { beyond: Beyond::Value(0), ..*slicer };
    if source == SourceIndex::Missing {
        slices.fill([0; SIDE]);
    }
    read_own(tiling, source, &slicer, slices);
    let in_no_level = if let Beyond::Value(code) = beyond { code.into() } else { 0 };
    slicer.read_outside(tiling.input.size_of(source).rect(), slices, |cell| {
        tiling.number_in_world(source, beyond, cell).unwrap_or(in_no_level)
    });
}

/// Says whether any bit may be set.
fn read_own(tiling: &Tiling, source: SourceIndex, slicer: &Slicer, slices: &mut [Rows]) -> bool {
    match source {
        SourceIndex::Terrain(index) => slicer.slice(tiling.input.terrain(index), slices),
        SourceIndex::Layer(index) => slicer.slice(&tiling.layers[index].cells, slices),
        SourceIndex::Missing => false,
    }
}

fn read_set(set: &ValueSet, slices: &[Rows], rows: Range<usize>, plane: &mut Rows) -> State {
    let plane = &mut plane[rows.clone()];
    let cells_of_number = &mut [0; SIDE][rows.clone()];
    plane.fill(if set.is_complement { Row::MAX } else { 0 });
    for &number in &set.listed {
        if find_number(number, slices, rows.clone(), cells_of_number) {
            toggle(plane, cells_of_number);
        }
    }
    if plane.iter().any(|&row| row != 0) { State::Ready } else { State::Blank }
}

/// Finds the cells at which every slice agrees with that bit of `number`, and says whether there are any.
#[inline]
fn find_number(number: u16, slices: &[Rows], rows: Range<usize>, cells: &mut [Row]) -> bool {
    cells.fill(Row::MAX);
    for (bit, slice) in slices.iter().enumerate() {
        let polarity = if number >> bit & 1 == 1 { Polarity::Set } else { Polarity::Clear };
        if !narrow(cells, &slice[rows.clone()], polarity) {
            return false;
        }
    }
    true
}

/// Gives each cell the bit that is `dx` cells to its right.
fn shift(from: &[Row], to: &mut [Row], dx: i32) {
    // A pattern reaches less than sixteen columns. The mask tells the compiler that the shift is short.
    let distance = dx.unsigned_abs() & 15;
    if dx >= 0 {
        for (to, from) in to.iter_mut().zip(from) {
            *to = from >> distance;
        }
    } else {
        for (to, from) in to.iter_mut().zip(from) {
            *to = from << distance;
        }
    }
}
