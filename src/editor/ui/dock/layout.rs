//! Where each panel of the dock is, as data that is stored in the preferences.

use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::Hash;

use serde::{Deserialize, Serialize};

/// The share of a group that is made by dropping a tab.
const NEW_GROUP_SHARE: f32 = 0.4;
/// A stored share of this much or more is taken to be damaged.
const SHARE_LIMIT: f32 = 100.0;

/// What the dock needs of the type that names a panel.
pub trait PaneId: Copy + Eq + Hash + Debug + Send + Sync + 'static {}

impl<P: Copy + Eq + Hash + Debug + Send + Sync + 'static> PaneId for P {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    Left,
    Right,
    Bottom,
}

impl Edge {
    pub(super) const ALL: [Self; 3] = [Self::Left, Self::Right, Self::Bottom];
}

/// Tabs that share one area, of which one is in front.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group<P> {
    pub(super) tabs: Vec<P>,
    pub(super) front: P,
    /// The groups divide their side's length in proportion to their shares.
    pub(super) share: f32,
    /// A folded group shows only its tabs.
    pub(super) folded: bool,
}

impl<P: PaneId> Group<P> {
    /// The first of `tabs` is in front, so there must be one.
    pub fn new(tabs: &[P], share: f32) -> Self {
        Self { tabs: tabs.into(), front: tabs[0], share, folded: false }
    }

    pub fn folded(self) -> Self {
        Self { folded: true, ..self }
    }

    fn bring_to_front(&mut self, pane: P) {
        self.front = pane;
        self.folded = false;
    }

    fn is_sound(&self) -> bool {
        self.tabs.contains(&self.front) && self.share > 0.0 && self.share < SHARE_LIMIT
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side<P> {
    /// The distance from the window's edge to the map, in points.
    pub(super) size: f32,
    pub(super) groups: Vec<Group<P>>,
}

impl<P> Side<P> {
    pub fn new(size: f32, groups: Vec<Group<P>>) -> Self {
        Self { size, groups }
    }
}

/// Where a tab is dropped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// Among the tabs of the group with this index.
    Among(Edge, usize),
    /// In a group of its own, before the group with this index.
    Before(Edge, usize),
    /// In a group of its own, after the others.
    Last(Edge),
}

/// Something that the designer did to the dock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DockChange<P> {
    BringToFront(P),
    Move(P, Place),
    Close(P),
    /// Folds or unfolds the group that holds the pane.
    SetFolded(P, bool),
    ResizeSide(Edge, f32),
    /// Sets the shares of the group with the index `first` and of the next one.
    ResizeGroups {
        edge: Edge,
        first: usize,
        shares: [f32; 2],
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dock<P> {
    /// In the order of [`Edge`].
    sides: [Side<P>; 3],
}

impl<P: PaneId> Dock<P> {
    pub fn new(left: Side<P>, right: Side<P>, bottom: Side<P>) -> Self {
        Self { sides: [left, right, bottom] }
    }

    /// Whether a layout that was read from a file can be shown.
    pub fn is_sound(&self) -> bool {
        let tabs: Vec<_> = self.groups().flat_map(|group| &group.tabs).collect();
        let distinct_tabs: HashSet<_> = tabs.iter().collect();
        distinct_tabs.len() == tabs.len() && self.groups().all(Group::is_sound)
    }

    pub fn is_shown(&self, pane: P) -> bool {
        self.groups().any(|group| group.front == pane && !group.folded)
    }

    /// Brings a panel to the front. A panel that was closed goes back beside the tabs that it has in `usual`.
    pub fn reveal(&mut self, pane: P, usual: &Self) {
        if self.place_of(pane).is_none() {
            self.move_tab(pane, self.place_to_reopen(pane, usual));
        }
        self.apply(DockChange::BringToFront(pane));
    }

    /// A change that names a group or a tab that is no longer there does nothing.
    pub fn apply(&mut self, change: DockChange<P>) {
        match change {
            DockChange::BringToFront(pane) => {
                if let Some(group) = self.group_mut(pane) {
                    group.bring_to_front(pane);
                }
            }
            DockChange::Move(pane, place) => self.move_tab(pane, place),
            DockChange::Close(pane) => {
                self.take_out(pane);
                self.drop_empty_groups();
            }
            DockChange::SetFolded(pane, is_folded) => {
                if let Some(group) = self.group_mut(pane) {
                    group.folded = is_folded;
                }
            }
            DockChange::ResizeSide(edge, size) => self.side_mut(edge).size = size,
            DockChange::ResizeGroups { edge, first, shares } => {
                if let Some([group, next, ..]) = self.side_mut(edge).groups.get_mut(first..) {
                    group.share = shares[0];
                    next.share = shares[1];
                }
            }
        }
    }

    pub(super) fn side(&self, edge: Edge) -> &Side<P> {
        &self.sides[edge as usize]
    }

    fn side_mut(&mut self, edge: Edge) -> &mut Side<P> {
        &mut self.sides[edge as usize]
    }

    fn groups(&self) -> impl Iterator<Item = &Group<P>> {
        self.sides.iter().flat_map(|side| &side.groups)
    }

    fn group_mut(&mut self, pane: P) -> Option<&mut Group<P>> {
        let (edge, index) = self.place_of(pane)?;
        Some(&mut self.side_mut(edge).groups[index])
    }

    /// The side and the index of the group that holds a pane.
    fn place_of(&self, pane: P) -> Option<(Edge, usize)> {
        Edge::ALL.into_iter().find_map(|edge| {
            let index = self.side(edge).groups.iter().position(|group| group.tabs.contains(&pane))?;
            Some((edge, index))
        })
    }

    fn place_to_reopen(&self, pane: P, usual: &Self) -> Place {
        let Some((usual_edge, usual_index)) = usual.place_of(pane) else { return Place::Last(Edge::Bottom) };
        let usual_neighbours = &usual.side(usual_edge).groups[usual_index].tabs;
        match usual_neighbours.iter().find_map(|&neighbour| self.place_of(neighbour)) {
            Some((edge, index)) => Place::Among(edge, index),
            None => Place::Last(usual_edge),
        }
    }

    fn move_tab(&mut self, pane: P, place: Place) {
        if matches!(place, Place::Among(edge, index) if index >= self.side(edge).groups.len()) {
            return;
        }
        // The group that the tab leaves stays until the end, even if empty, so that the index in `place` holds.
        self.take_out(pane);
        let own_group = Group::new(&[pane], NEW_GROUP_SHARE);
        match place {
            Place::Among(edge, index) => {
                let group = &mut self.side_mut(edge).groups[index];
                group.tabs.push(pane);
                group.bring_to_front(pane);
            }
            Place::Before(edge, index) => {
                let groups = &mut self.side_mut(edge).groups;
                groups.insert(index.min(groups.len()), own_group);
            }
            Place::Last(edge) => self.side_mut(edge).groups.push(own_group),
        }
        self.drop_empty_groups();
    }

    fn take_out(&mut self, pane: P) {
        let Some(group) = self.group_mut(pane) else { return };
        group.tabs.retain(|&tab| tab != pane);
        if group.front == pane
            && let Some(&first) = group.tabs.first()
        {
            group.front = first;
        }
    }

    fn drop_empty_groups(&mut self) {
        for side in &mut self.sides {
            side.groups.retain(|group| !group.tabs.is_empty());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usual() -> Dock<char> {
        let left = Side::new(250.0, vec![Group::new(&['a', 'b'], 0.5), Group::new(&['c'], 0.5)]);
        Dock::new(left, Side::new(250.0, Vec::new()), Side::new(100.0, Vec::new()))
    }

    #[test]
    fn a_closed_panel_reopens_beside_its_usual_neighbour() {
        let mut dock = usual();
        dock.apply(DockChange::Close('a'));
        dock.apply(DockChange::Move('b', Place::Last(Edge::Right)));
        dock.reveal('a', &usual());
        assert_eq!(dock.side(Edge::Right).groups[0].tabs, ['b', 'a']);
        assert!(dock.is_shown('a') && dock.is_sound());
    }

    #[test]
    fn a_change_to_a_group_that_has_gone_does_nothing() {
        let mut dock = usual();
        dock.apply(DockChange::Move('a', Place::Among(Edge::Left, 2)));
        dock.apply(DockChange::ResizeGroups { edge: Edge::Left, first: 1, shares: [0.1, 0.9] });
        dock.apply(DockChange::ResizeGroups { edge: Edge::Right, first: 7, shares: [0.1, 0.9] });
        assert_eq!(dock, usual());
    }
}
