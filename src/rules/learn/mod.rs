//! Infers rules from a tiled example.
//!
//! Each cell is described by yes-or-no facts about the terrain round it. Tiles that no fact tells apart are
//! taken as variants of each other. Rules are then found one at a time: the simplest pattern that explains the
//! most cells left, nearer cells preferred.

mod cover;
mod facts;
mod variants;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use self::facts::{Bits, Facts, Literal};
use super::{
    LayerSpec, Look, MAX_WEIGHT, Output, Role, Rule, RuleList, RuleSet, Source, TerrainId, Test, Value,
    Variant,
};
use crate::error::{Result, ensure};
use crate::grid::{Cell, Grid, Rect, Size};
use crate::id::Id;
use crate::names::unused;
use crate::tileset::{Flips, Paint, Tile, Tileset};

const MAX_CELLS: usize = 1024 * 1024;

/// Tiles, and the terrain that they are meant for.
#[derive(Clone, Debug)]
pub struct Example {
    pub terrain: Grid<TerrainId>,
    /// The cells to learn from.
    pub area: Rect,
    /// Bottom to top. Entity layers keep their place in the order, and nothing more.
    pub layers: Vec<(LayerSpec, Grid<Paint>)>,
    pub cell_size: Size,
    pub tilesets: Vec<Tileset>,
    /// Its terrains are the terrain's meaning, and its slots name the tiles.
    pub known: RuleSet,
}

#[derive(Clone, Debug)]
pub struct Lesson {
    pub look: Look,
    /// For each layer with tiles, the cells whose tile the rules would not give.
    pub unexplained: Vec<(String, Vec<Cell>)>,
}

/// Label 0 is no tile.
struct Labels {
    of_cell: Vec<usize>,
    tiles: Vec<Option<Tile>>,
}

impl Labels {
    fn of(cells: &[Cell], grid: &Grid<Paint>) -> Self {
        let (mut tiles, mut known) = (vec![None], HashMap::from([(None, 0)]));
        let mut label = |tile| {
            *known.entry(tile).or_insert_with(|| {
                tiles.push(tile);
                tiles.len() - 1
            })
        };
        Self { of_cell: cells.iter().map(|&cell| label(grid.get(cell).tile())).collect(), tiles }
    }
}

/// A pattern, and the labels that it places with how often each occurred, commonest first.
struct Finding {
    literals: Vec<Literal>,
    counts: Vec<(usize, u32)>,
}

pub fn learn(example: &Example) -> Result<Lesson> {
    ensure!(
        example.area.size().area() <= MAX_CELLS,
        "the example is over the limit of 1024×1024 cells in all; a part of it will do"
    );
    let cells: Vec<_> = example.area.cells().collect();
    let [general, all] =
        [false, true].map(|by_name| Facts::of(&cells, &example.terrain, &example.known, by_name));
    let study = |(spec, grid): &(LayerSpec, Grid<Paint>)| {
        let labels = Labels::of(&cells, grid);
        // Rooms and hallways also differ in shape, so their names fit many a pattern by accident. They are
        // used only where that makes for clearly less to say.
        let burden = |(findings, unexplained): &(Vec<Finding>, Vec<usize>)| {
            findings.iter().map(|finding| 1 + finding.literals.len()).sum::<usize>() + 2 * unexplained.len()
        };
        let (plain, named) = rayon::join(|| study_layer(&general, &labels), || study_layer(&all, &labels));
        let (facts, (findings, unexplained)) =
            if 3 * burden(&named) < 2 * burden(&plain) { (&all, named) } else { (&general, plain) };
        (spec.name.clone(), labels, facts, findings, unexplained)
    };
    let studied: Vec<_> =
        example.layers.par_iter().filter(|layer| layer.0.role != Role::Entities).map(study).collect();
    let mut rules =
        RuleSet { name: "learned".into(), terrains: example.known.terrains.clone(), ..RuleSet::default() };
    let mut unexplained = Vec::new();
    for (layer, labels, facts, findings, missed) in
        studied.into_iter().filter(|studied| studied.1.tiles.len() > 1)
    {
        let mut list = RuleList::new(&layer, Source::main());
        let side = side_of(facts, &labels);
        for mut finding in findings {
            let is_open = finding.literals.iter().all(|it| side.is_some_and(|side| side.fact != it.fact));
            finding.literals.extend(side.filter(|_| is_open));
            let variant = |&(label, count): &(usize, u32)| Variant {
                slot: labels.tiles[label].map(|tile| slot_for(tile, example, &mut rules.slots)),
                weight: if finding.counts.len() == 1 { 1 } else { count.min(MAX_WEIGHT) },
            };
            let variants = finding.counts.iter().map(variant).collect();
            list.rules.push(Arc::new(rule_for(&list, facts, &finding.literals, variants)));
        }
        rules.lists.push(list);
        unexplained.push((layer, missed.into_iter().map(|index| cells[index]).collect()));
    }
    ensure!(!rules.lists.is_empty(), "the example has no tiles to learn from");
    let used = |tileset: &&Tileset| rules.slots.values().flatten().any(|tile| tile.tileset == tileset.id);
    let look = Look {
        description: "Learned from an example.".into(),
        cell_size: example.cell_size,
        tilesets: example.tilesets.iter().filter(used).cloned().collect(),
        layers: example.layers.iter().map(|layer| layer.0.clone()).collect(),
        rules,
    };
    look.rules.validate().map(|()| Lesson { look, unexplained })
}

/// Tiles that lie only on walkable ground, or only off it, are to stay there, though a patch may show nothing else.
fn side_of(facts: &Facts, labels: &Labels) -> Option<Literal> {
    let fact = facts.indices().find(|&fact| facts.meaning(fact) == (Cell::ZERO, &Value::Walkable))?;
    let tiled = labels.of_cell.iter().enumerate().filter(|(_, label)| **label != 0);
    let mut sides = tiled.map(|(cell, _)| facts.cells(fact).has(cell));
    let holds = sides.next()?;
    sides.all(|side| side == holds).then_some(Literal { fact, holds })
}

/// The findings in order, and the indices of the cells that they do not explain.
fn study_layer(facts: &Facts, labels: &Labels) -> (Vec<Finding>, Vec<usize>) {
    let class_of = variants::classes(facts, labels);
    let classes: Vec<_> = labels.of_cell.iter().map(|&label| class_of[label]).collect();
    let mut left = Bits::full(classes.len());
    let (mut findings, mut unexplained) = (Vec::new(), Vec::new());
    for (class, literals) in cover::cover(facts, &classes, |class| {
        class == 0 && class_of.iter().filter(|&&it| it == 0).count() == 1
    }) {
        let taken = facts.matching(&literals, &left);
        left = left.without(&taken);
        let mut counts = BTreeMap::<usize, u32>::new();
        taken.ones().for_each(|cell| *counts.entry(labels.of_cell[cell]).or_default() += 1);
        // A stranger that turns up often enough is a variant here, and otherwise a slip of the hand.
        let total = taken.count();
        counts.retain(|&label, &mut count| class_of[label] == class || count >= 3 && count * 20 >= total);
        unexplained.extend(taken.ones().filter(|&cell| !counts.contains_key(&labels.of_cell[cell])));
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(label, count)| (std::cmp::Reverse(count), label));
        findings.push(Finding { literals, counts });
    }
    // Where no rule fires there is no tile anyway.
    while findings.pop_if(|finding| finding.counts.iter().all(|count| count.0 == 0)).is_some() {}
    unexplained.extend(left.ones().filter(|&cell| labels.of_cell[cell] != 0));
    unexplained.sort_unstable();
    (findings, unexplained)
}

/// The tile's own name where it has one.
fn slot_for(tile: Tile, example: &Example, slots: &mut BTreeMap<String, Option<Tile>>) -> String {
    if let Some((name, _)) = slots.iter().find(|slot| *slot.1 == Some(tile)) {
        return name.clone();
    }
    let mut name = example
        .known
        .tile_name(tile)
        .map_or_else(|| format!("tile_{}_{}", tile.column, tile.row), String::from);
    if tile.flips != example.known.slot_tile(&name).map_or(Flips::NONE, |bound| bound.flips) {
        name = format!("{name} turned {}", tile.flips.bits());
    }
    let name = unused(&name, |name| {
        slots.contains_key(name) || example.known.slot_tile(name).is_some_and(|other| other != tile)
    });
    slots.insert(name.clone(), Some(tile));
    name
}

fn rule_for(list: &RuleList, facts: &Facts, literals: &[Literal], variants: Vec<Variant>) -> Rule {
    let subject = variants.iter().find_map(|variant| variant.slot.as_deref());
    let name = unused(subject.unwrap_or("no tile"), |name| list.rules.iter().any(|rule| rule.name == name));
    let mut rule = Rule::new(Id::named(&format!("{}/{name}", list.name)), name);
    for literal in literals {
        let (at, value) = facts.meaning(literal.fact);
        match Rule::bit_of(at).filter(|_| *value == Value::Walkable) {
            Some(bit) => {
                (rule.mask, rule.matches) =
                    (rule.mask | bit, rule.matches | if literal.holds { bit } else { 0 })
            }
            None => rule.tests.push(Test {
                at,
                values: vec![value.clone()],
                negated: !literal.holds,
                source: None,
            }),
        }
    }
    rule.tests.sort_by_key(|test| test.at);
    if subject.is_some() {
        rule.outputs.push(Output { variants, ..Output::new(&list.name, Cell::ZERO, "") });
    }
    rule
}
