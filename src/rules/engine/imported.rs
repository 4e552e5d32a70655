//! What lists from LDtk do besides matching, and the tiles that an import had saved.

use std::ops::Range;

use super::compile::{Case, Choices, SourceIndex, Write};
use super::emit::{ranked, stacked};
use super::matcher::{Matcher, keep};
use super::window::{Frame, Rows, SIDE, for_each_bit};
use super::{Extra, Input, Mark, Target, TiledLayer, Tiler};
use crate::error::Result;
use crate::grid::{Cell, Rect, Size};
use crate::rules::{LdtkVersion, MAX_OUTPUT_REACH, Outside, Placement, Role, Rule, RuleList, Saved, Value};

/// The side of the blocks in which LDtk looks for a value.
pub const BLOCK: i32 = 10;

/// A pattern asks for one of these values, and the outside has one. LDtk first looks for a real cell with it nearby.
#[derive(Clone, Debug)]
pub struct Presence {
    terrain: usize,
    values: Vec<Value>,
    reach: i32,
}

pub fn presences(input: &Input, list: &RuleList, rule: &Rule) -> Vec<Presence> {
    let (Some(LdtkVersion::V1_5), Outside::Terrain(name), SourceIndex::Terrain(terrain)) =
        (list.ldtk, list.outside_for(rule), input.index_of(&list.source))
    else {
        return Vec::new();
    };
    let outside = input.rules.terrain_named(name).map_or(0, |it| it.id);
    let reach = rule.tests.iter().map(|test| test.at.reach()).max().unwrap_or(0);
    let wanted = rule
        .tests
        .iter()
        .filter(|test| !test.negated && test.source.is_none() && !test.values.contains(&Value::Any));
    let mut sets: Vec<_> =
        wanted.map(|test| &test.values).filter(|it| input.rules.terrain_is(outside, it)).collect();
    sets.sort();
    sets.dedup();
    // What the anchor itself must be is certainly there.
    sets.retain(|&set| {
        !rule.tests.iter().any(|test| test.at == Cell::ZERO && !test.negated && test.values == *set)
    });
    sets.into_iter().map(|values| Presence { terrain, values: values.clone(), reach }).collect()
}

pub fn apply_presence(tiler: &Tiler, case: &Case, frame: Frame, rows: Range<usize>, passing: &mut Rows) {
    let is_near = |Presence { terrain, values, reach }: &Presence, anchor: Cell| {
        let (grid, pattern) = (&tiler.input.terrains[*terrain].1, Rect::of(anchor).grown(*reach));
        let block = |cell: Cell| Cell::new(cell.x / BLOCK * BLOCK, cell.y / BLOCK * BLOCK);
        let blocks = Rect::at(block(pattern.min), Size::square(BLOCK))
            .union(Rect::at(block(pattern.max - Cell::new(1, 1)), Size::square(BLOCK)));
        pattern.intersection(grid.size().rect()) == pattern
            || blocks
                .cells()
                .map(|cell| grid.get(cell))
                .any(|id| id != 0 && tiler.input.rules.terrain_is(id, values))
    };
    for row in rows {
        keep(&mut passing[row], |column| {
            case.must_be_near.iter().all(|it| is_near(it, frame.cell(column, row)))
        });
    }
}

/// A tile that is faded or strays hides nothing for certain.
pub fn opaque_picks(rule: &Rule) -> Vec<Choices> {
    let picks = |output: &crate::rules::Output| {
        let mut choices = Choices::default();
        for variant in &output.variants {
            choices
                .add(variant.slot.as_ref().is_some_and(|it| rule.opaque.contains(it)).into(), variant.weight);
        }
        choices
    };
    let firm = rule
        .outputs
        .iter()
        .filter(|it| !rule.opaque.is_empty() && it.alpha == u8::MAX && it.jitter == Cell::ZERO);
    firm.map(picks).collect()
}

/// After all orientations of one rule, each with its index into `fired`: closes the anchors that it covers.
pub fn settle_rule<'a>(
    version: LdtkVersion,
    found: impl Iterator<Item = (&'a Case, usize)>,
    frame: Frame,
    rows: Range<usize>,
    fired: &mut [Rows],
    open: &mut Rows,
) {
    let mut taken = [0; SIDE];
    for (case, slot) in found.filter(|(case, _)| !case.stop) {
        for row in rows.clone() {
            let fired = &mut fired[slot][row];
            if version == LdtkVersion::Oldest {
                *fired &= !taken[row];
                taken[row] |= *fired;
            }
            for choices in &case.opaque {
                let mut covered = *fired & open[row];
                keep(&mut covered, |column| {
                    choices.mark(case.dice.pick(choices.total, frame.cell(column, row))) != 0
                });
                open[row] &= !covered;
            }
        }
    }
}

/// A tile that lands beyond the layer is kept, as a shifted one on the nearest cell.
pub fn add_overhang(
    tiler: &Tiler,
    write: &Write,
    target: &Target,
    piece: Rect,
    matcher: &Matcher,
    extras: &mut Vec<Extra>,
) {
    let (area, frame) = (target.painted.size().rect(), matcher.frame());
    let anchors = piece.grown(write.at.reach());
    let Some(fired) = matcher.fired(write.list, write.case).filter(|_| anchors.intersection(area) != anchors)
    else {
        return;
    };
    for row in frame.rows(anchors) {
        for_each_bit(fired[row] & frame.columns(anchors), |column| {
            let extra = stacked(tiler, write, frame.cell(column, row));
            let cell = area.nearest(extra.cell);
            if cell != extra.cell && piece.contains(cell) && extra.mark != 0 {
                extras.push(Extra {
                    cell,
                    offset: extra.offset + target.cell_size.scale(extra.cell - cell),
                    ..extra
                });
            }
        });
    }
}

/// Returns the areas in which the saved tiles differ from `earlier`.
pub fn intern_saved(layer: &mut TiledLayer, saved: &Saved, earlier: &Saved) -> Result<Vec<Rect>> {
    let anchors = saved.changes(earlier);
    for placement in anchors.iter().filter_map(|&anchor| saved.get(anchor)).flatten() {
        layer.intern(Mark::Saved(placement.tile))?;
    }
    Ok(anchors.into_iter().map(|anchor| Rect::of(anchor).grown(MAX_OUTPUT_REACH)).collect())
}

/// Puts the saved tiles in place of what rules placed from the same anchors.
pub fn restore_saved(tiler: &Tiler, index: usize, piece: Rect, extras: &mut Vec<Extra>) {
    let (target, layer) = (&tiler.input.targets[index], &tiler.layers[index]);
    if target.saved.is_empty() || target.role != Role::Stack {
        return;
    }
    extras.retain(|extra| target.saved.get(extra.anchor).is_none());
    for (anchor, placements) in target.saved.within(piece.grown(MAX_OUTPUT_REACH)) {
        for (placement, part) in placements.iter().zip(0..=u16::MAX) {
            let cell = placement.cell(anchor, target.cell_size, layer.cells.size().rect());
            let Some(mark) = layer.index_of(&Mark::Saved(placement.tile)).filter(|_| piece.contains(cell))
            else {
                continue;
            };
            let rank = placement.rule.and_then(|rule| tiler.program.ranks.get(&rule)).copied().unwrap_or(0);
            let offset = placement.shift - target.cell_size.scale(cell - anchor);
            extras.push(Extra { rank, anchor, part, cell, mark, offset, alpha: placement.alpha });
        }
    }
}

impl Tiler {
    /// The stacked, shifted and faded tiles of a layer, each with its anchor, in drawing order.
    pub fn placements(&self, name: &str) -> Vec<(Cell, Placement)> {
        let Some(index) = self.input.targets.iter().position(|target| target.name == name) else {
            return Vec::new();
        };
        let (target, layer, rules) = (&self.input.targets[index], &self.layers[index], &self.input.rules);
        let tiles: Vec<_> = layer.marks.iter().map(|mark| mark.tile(rules)).collect();
        let placement = |extra: Extra| {
            let rule = ranked(extra.rank).map(|(list, rule)| rules.lists[list].rules[rule].id);
            let shift = target.cell_size.scale(extra.cell - extra.anchor) + extra.offset;
            Some((
                extra.anchor,
                Placement { rule, tile: tiles[usize::from(extra.mark)]?, shift, alpha: extra.alpha },
            ))
        };
        layer.extras_in(layer.cells.size().rect()).into_iter().filter_map(placement).collect()
    }
}
