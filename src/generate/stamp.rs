//! Choosing templates, and setting them into a level.

use std::collections::BTreeMap;

use super::site::Site;
use crate::grid::{Cell, Rect};
use crate::project::{HALLWAY, Template, kinds, tags};

/// A run of door cells along one side of a template.
#[derive(Clone, Copy, Debug)]
pub struct Doorway {
    pub cells: Rect,
    pub outwards: Cell,
}

impl Doorway {
    pub fn all(template: &Template, corner: Cell) -> Vec<Self> {
        let mut found: Vec<Self> = Vec::new();
        for outwards in Cell::STEPS {
            for &door in
                template.doors.iter().filter(|&&door| !template.size.rect().contains(door + outwards))
            {
                let cells = Rect::of(door + corner);
                match found
                    .last_mut()
                    .filter(|last| last.outwards == outwards && last.cells.grown(1).overlaps(cells))
                {
                    Some(last) => last.cells = last.cells.union(cells),
                    None => found.push(Self { cells, outwards }),
                }
            }
        }
        found
    }
}

/// Deals templates so that each is used about as often as the others, the designer's first.
#[derive(Default)]
pub struct Deck(BTreeMap<usize, usize>);

impl Deck {
    pub fn has_own_waiting(&self, site: &Site, tag: &str) -> bool {
        let own = site.templates.iter().take(site.job.stock.own_templates.len());
        own.enumerate().any(|(index, template)| role_of(template) == tag && !self.0.contains_key(&index))
    }

    /// `place` tries a template that has been turned some way round.
    pub fn deal<T>(
        &mut self,
        site: &mut Site,
        tag: &str,
        mut place: impl FnMut(Template) -> Option<T>,
    ) -> Option<T> {
        let own = site.job.stock.own_templates.len();
        let mut order: Vec<_> =
            (0..site.templates.len()).filter(|&index| role_of(site.templates[index]) == tag).collect();
        site.dice.shuffle(&mut order);
        order.sort_by_key(|index| (self.0.get(index).copied().unwrap_or(0), *index >= own));
        order.into_iter().find_map(|index| {
            let mut orientations = site.templates[index].orientations();
            site.dice.shuffle(&mut orientations);
            let placed =
                orientations.into_iter().find_map(|flips| place(site.templates[index].turned(flips)))?;
            *self.0.entry(index).or_default() += 1;
            Some(placed)
        })
    }
}

/// The tag as generators understand it.
pub fn role_of(template: &Template) -> &str {
    [tags::START, tags::BOSS, tags::TREASURE]
        .into_iter()
        .find(|&tag| tag == template.tag)
        .unwrap_or(tags::ROOM)
}

impl Site<'_> {
    /// Whether nothing kept lies under a template or its wall.
    pub fn is_clear(&self, bounds: Rect) -> bool {
        bounds.grown(1).intersection(self.canvas.inner).cells().all(|cell| self.canvas.is_free(cell))
    }

    /// Locks it in with a wall all round, so that hallways come in only where a doorway is opened.
    pub fn stamp(&mut self, template: &Template, corner: Cell) {
        for cell in template.size.rect().grown(1).cells() {
            if self.canvas.is_free(cell + corner) {
                self.canvas.fix(cell + corner, template.terrain_at(cell));
            }
        }
        self.terrains.extend(template.terrains.iter().map(|(name, cell)| (name.clone(), *cell + corner)));
        self.tiles.extend(
            template.tiles.iter().map(|(layer, cell, paint)| (layer.clone(), *cell + corner, *paint)),
        );
        for entity in &template.entities {
            // A level has one start and one exit, in the rooms that are meant for them.
            let is_wanted = |tag| {
                role_of(template) == tag
                    && self.kept.selection.is_none()
                    && self.entities.iter().all(|other| other.kind != entity.kind)
            };
            let wanted = match entity.kind.as_str() {
                kinds::START => is_wanted(tags::START),
                kinds::EXIT => is_wanted(tags::BOSS),
                _ => true,
            };
            if wanted {
                self.add(entity.clone().moved(corner));
            }
        }
    }

    /// Opens the template's wall at a doorway.
    pub fn open(&mut self, doorway: Doorway) {
        doorway.cells.moved(doorway.outwards).cells().for_each(|cell| self.canvas.fix(cell, HALLWAY));
    }
}
