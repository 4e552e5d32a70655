//! The docked panels, and where they lie at first.

use serde::{Deserialize, Serialize};

use crate::editor::ui::dock::{Dock, Group, Side};

/// A docked panel. The variants' names are stored in the preferences file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pane {
    Generator,
    Levels,
    Layers,
    History,
    Problems,
    Paint,
    Objects,
    Rules,
    Slots,
    Why,
    Properties,
    Inspector,
    Runs,
    Log,
    Sound,
    Console,
    RoomGraph,
    Search,
    Changes,
}

/// The layout of a first start, and of Reset layout.
pub fn usual_layout() -> Dock<Pane> {
    let left = vec![
        Group::new(&[Pane::Generator, Pane::Levels], 0.42),
        Group::new(&[Pane::Layers, Pane::History], 0.44),
        Group::new(&[Pane::Problems], 0.14),
    ];
    let right = vec![
        Group::new(&[Pane::Paint, Pane::Objects, Pane::Rules, Pane::Slots, Pane::Why], 0.56),
        Group::new(&[Pane::Properties, Pane::Inspector, Pane::Runs, Pane::Log, Pane::Sound], 0.44).folded(),
    ];
    Dock::new(Side::new(268.0, left), Side::new(340.0, right), Side::new(280.0, Vec::new()))
}
