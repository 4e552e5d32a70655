//! Chooses room templates, and stamps them into a draft.

use std::collections::BTreeMap;

use super::draft::Draft;
use crate::dungeon::kinds;
use crate::grid::{Cell, Rect};
use crate::project::{Entity, HALLWAY, Template, TemplateTile, tags};

/// What a room is for. A template's tag says which of these it suits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Start,
    /// The room that holds the exit.
    Boss,
    Treasure,
    Ordinary,
}

impl Purpose {
    pub fn of(template: &Template) -> Self {
        match template.tag.as_str() {
            tags::START => Self::Start,
            tags::BOSS => Self::Boss,
            tags::TREASURE => Self::Treasure,
            _ => Self::Ordinary,
        }
    }
}

/// A run of door cells along one side of a template.
#[derive(Clone, Copy, Debug)]
pub struct Doorway {
    pub cells: Rect,
    /// The step that leads out of the template.
    pub outwards: Cell,
}

impl Doorway {
    /// The doorways of a template whose top-left corner is on `corner`.
    pub fn all(template: &Template, corner: Cell) -> Vec<Self> {
        let mut doorways: Vec<Self> = Vec::new();
        for outwards in Cell::STEPS {
            for &door in &template.doors {
                let is_on_this_side = !template.size.rect().contains(door + outwards);
                if !is_on_this_side {
                    continue;
                }
                let cells = Rect::of(door + corner);
                match doorways.last_mut() {
                    Some(last) if last.outwards == outwards && last.cells.grown(1).overlaps(cells) => {
                        last.cells = last.cells.union(cells);
                    }
                    _ => doorways.push(Self { cells, outwards }),
                }
            }
        }
        doorways
    }
}

/// Deals templates so that each is used about as often as the others, the designer's own first.
#[derive(Default)]
pub struct Deck {
    /// How often each template has been dealt, by its index in the draft.
    times_dealt: BTreeMap<usize, usize>,
}

impl Deck {
    /// Whether one of the designer's own templates for this purpose has not been dealt yet.
    pub fn has_own_waiting(&self, draft: &Draft, purpose: Purpose) -> bool {
        let mut own = draft.own_templates().iter().enumerate();
        own.any(|(index, template)| {
            Purpose::of(template) == purpose && !self.times_dealt.contains_key(&index)
        })
    }

    /// Offers `place` each template for this purpose, turned each way, until it accepts one.
    pub fn deal<T>(
        &mut self,
        draft: &mut Draft,
        purpose: Purpose,
        place: impl Fn(Template) -> Option<T>,
    ) -> Option<T> {
        let own_count = draft.own_templates().len();
        let mut order: Vec<_> = (0..draft.templates.len())
            .filter(|&index| Purpose::of(draft.templates[index]) == purpose)
            .collect();
        draft.dice.shuffle(&mut order);
        order.sort_by_key(|index| {
            let is_builtin = *index >= own_count;
            (self.times_dealt.get(index).copied().unwrap_or(0), is_builtin)
        });
        for index in order {
            let template = draft.templates[index];
            let mut orientations = template.orientations();
            draft.dice.shuffle(&mut orientations);
            if let Some(placed) = orientations.into_iter().find_map(|flips| place(template.turned(flips))) {
                *self.times_dealt.entry(index).or_default() += 1;
                return Some(placed);
            }
        }
        None
    }
}

impl Draft<'_> {
    /// Whether nothing locked lies under a template with these bounds, or under its wall.
    pub fn is_clear(&self, bounds: Rect) -> bool {
        bounds.grown(1).intersection(self.canvas.inner).cells().all(|cell| self.canvas.is_free(cell))
    }

    /// Locks a template in with a wall all round, so that hallways come in only where a doorway is opened.
    pub fn stamp(&mut self, template: &Template, corner: Cell) {
        for cell in template.size.rect().grown(1).cells() {
            if self.canvas.is_free(cell + corner) {
                self.canvas.lock(cell + corner, template.terrain_at(cell));
            }
        }
        for (terrain, cell) in &template.terrains {
            self.other_terrains.push((terrain.clone(), vec![*cell + corner]));
        }
        for tile in &template.tiles {
            self.tiles.push(TemplateTile { cell: tile.cell + corner, ..tile.clone() });
        }
        self.tags.insert(Rect::at(corner, template.size), template.tag.clone());
        for entity in &template.entities {
            if self.wants_entity(entity, Purpose::of(template)) {
                self.add_entity(entity.clone().moved(corner));
            }
        }
    }

    /// A level has one start and one exit, each in a room that is meant for it.
    fn wants_entity(&self, entity: &Entity, purpose: Purpose) -> bool {
        let needed_purpose = match entity.kind {
            kinds::START => Purpose::Start,
            kinds::EXIT => Purpose::Boss,
            _ => return true,
        };
        purpose == needed_purpose && !self.is_selection() && self.cell_of(entity.kind).is_none()
    }

    /// Opens a template's wall at a doorway.
    pub fn open_doorway(&mut self, doorway: Doorway) {
        for cell in doorway.cells.moved(doorway.outwards).cells() {
            self.canvas.lock(cell, HALLWAY);
        }
    }
}
