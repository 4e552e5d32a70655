//! The entities of one layer, in pages. An edit copies one page, and a query skips the pages that are elsewhere.

use std::sync::Arc;

use super::Entity;
use crate::grid::Rect;

const PAGE: usize = 64;

#[derive(Debug)]
struct Page {
    entities: Vec<Entity>,
    bounds: Rect,
}

impl Page {
    fn of(entities: Vec<Entity>) -> Option<Arc<Self>> {
        let bounds = entities.iter().map(Entity::extent).reduce(Rect::union)?;
        Some(Arc::new(Self { entities, bounds }))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Entities(Arc<Vec<Arc<Page>>>);

impl Entities {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entity> {
        self.0.iter().flat_map(|page| &page.entities)
    }

    /// Those that touch `cells`.
    pub fn within(&self, cells: Rect) -> impl Iterator<Item = &Entity> {
        let pages = self.0.iter().filter(move |page| page.bounds.overlaps(cells));
        pages.flat_map(|page| &page.entities).filter(move |entity| entity.extent().overlaps(cells))
    }

    pub fn extend(&mut self, more: impl IntoIterator<Item = Entity>) {
        let mut more = more.into_iter().peekable();
        while more.peek().is_some() {
            let pages = Arc::make_mut(&mut self.0);
            let unfilled = pages.pop_if(|last| last.entities.len() < PAGE);
            let mut entities = unfilled.map(|page| page.entities.clone()).unwrap_or_default();
            entities.extend(more.by_ref().take(PAGE - entities.len()));
            pages.extend(Page::of(entities));
        }
    }

    /// Puts in place of each entity that is `affected` what `change` makes of it, if anything.
    pub fn rewrite(
        &mut self,
        affected: impl Fn(&Entity) -> bool,
        mut change: impl FnMut(Entity) -> Option<Entity>,
    ) {
        let is_touched = |page: &Page| page.entities.iter().any(&affected);
        if self.0.iter().any(|page| is_touched(page)) {
            let mut rewritten = |page: &Page| {
                let entities = page.entities.iter().cloned();
                Page::of(
                    entities.filter_map(|it| if affected(&it) { change(it) } else { Some(it) }).collect(),
                )
            };
            let pages = self
                .0
                .iter()
                .filter_map(|page| if is_touched(page) { rewritten(page) } else { Some(page.clone()) });
            self.0 = Arc::new(pages.collect());
        }
    }

    /// How many entities are not stored in common with `other`.
    #[cfg(test)]
    pub fn unshared(&self, other: &Self) -> usize {
        let own = self.0.iter().filter(|page| !other.0.iter().any(|it| Arc::ptr_eq(it, page)));
        own.map(|page| page.entities.len()).sum()
    }
}

impl FromIterator<Entity> for Entities {
    fn from_iter<I: IntoIterator<Item = Entity>>(entities: I) -> Self {
        let mut all = Self::default();
        all.extend(entities);
        all
    }
}

impl PartialEq for Entities {
    fn eq(&self, other: &Self) -> bool {
        if Arc::ptr_eq(&self.0, &other.0) {
            return true;
        }
        let shared = self.0.iter().zip(other.0.iter()).take_while(|(a, b)| Arc::ptr_eq(a, b)).count();
        let [own, others] = [self, other].map(|all| all.0[shared..].iter().flat_map(|page| &page.entities));
        own.eq(others)
    }
}
