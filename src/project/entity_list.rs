//! The entities of one layer, in pages. An edit copies one page, and a query skips the pages that are elsewhere.

use std::collections::HashSet;
use std::sync::Arc;

use super::entity::Entity;
use crate::grid::Rect;

const PAGE_LENGTH: usize = 64;

#[derive(Debug)]
struct Page {
    entities: Vec<Entity>,
    bounds: Rect,
}

impl Page {
    /// There are no empty pages.
    fn of(entities: Vec<Entity>) -> Option<Arc<Self>> {
        let bounds = entities.iter().map(Entity::extent).reduce(Rect::union)?;
        Some(Arc::new(Self { entities, bounds }))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Entities {
    pages: Arc<Vec<Arc<Page>>>,
}

impl Entities {
    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entity> {
        self.pages.iter().flat_map(|page| &page.entities)
    }

    /// The entities that touch `cells`.
    pub fn within(&self, cells: Rect) -> impl Iterator<Item = &Entity> {
        let pages = self.pages.iter().filter(move |page| page.bounds.overlaps(cells));
        pages.flat_map(|page| &page.entities).filter(move |entity| entity.extent().overlaps(cells))
    }

    pub fn extend(&mut self, more: impl IntoIterator<Item = Entity>) {
        let mut more = more.into_iter().peekable();
        while more.peek().is_some() {
            let pages = Arc::make_mut(&mut self.pages);
            let unfilled = pages.pop_if(|last| last.entities.len() < PAGE_LENGTH);
            let mut entities = unfilled.map(|page| page.entities.clone()).unwrap_or_default();
            entities.extend(more.by_ref().take(PAGE_LENGTH - entities.len()));
            pages.extend(Page::of(entities));
        }
    }

    /// Replaces each entity that `is_affected` with what `change` makes of it, or removes it for `None`.
    pub fn rewrite(
        &mut self,
        is_affected: impl Fn(&Entity) -> bool,
        mut change: impl FnMut(Entity) -> Option<Entity>,
    ) {
        if !self.iter().any(&is_affected) {
            return;
        }
        let mut pages = Vec::with_capacity(self.pages.len());
        for page in self.pages.iter() {
            if !page.entities.iter().any(&is_affected) {
                pages.push(page.clone());
                continue;
            }
            let mut entities = Vec::with_capacity(page.entities.len());
            for entity in page.entities.iter().cloned() {
                if is_affected(&entity) {
                    entities.extend(change(entity));
                } else {
                    entities.push(entity);
                }
            }
            pages.extend(Page::of(entities));
        }
        self.pages = Arc::new(pages);
    }

    /// The entities whose storage is not shared with `other`.
    pub fn unshared<'a>(&'a self, other: &Self) -> Vec<&'a Entity> {
        if Arc::ptr_eq(&self.pages, &other.pages) {
            return Vec::new();
        }
        let shared: HashSet<_> = other.pages.iter().map(Arc::as_ptr).collect();
        let own_pages = self.pages.iter().filter(|page| !shared.contains(&Arc::as_ptr(page)));
        own_pages.flat_map(|page| &page.entities).collect()
    }

    fn after_pages(&self, count: usize) -> impl Iterator<Item = &Entity> {
        self.pages[count..].iter().flat_map(|page| &page.entities)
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
        if Arc::ptr_eq(&self.pages, &other.pages) {
            return true;
        }
        let pairs = self.pages.iter().zip(other.pages.iter());
        let shared_pages = pairs.take_while(|(own, other)| Arc::ptr_eq(own, other)).count();
        self.after_pages(shared_pages).eq(other.after_pages(shared_pages))
    }
}
