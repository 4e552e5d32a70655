//! The generator that follows a room graph. The work is in `room_graph`.

use crate::error::{Result, error};
use crate::generate::draft::Draft;
use crate::generate::generator::Generator;
use crate::generate::layout::Layout;
use crate::generate::room_graph::lay_out;
use crate::generate::settings::{
    FLOORS, HALLWAY_WIDTH, HEIGHT, MONSTERS, PROPS, ROOM_MAX, ROOM_MIN, SHAPES, SPACING, TEMPLATES, TREASURE,
    WIDTH,
};

pub const GENERATOR: Generator = Generator {
    name: "graph",
    version: 1,
    settings: &[
        ROOM_MIN,
        ROOM_MAX,
        TEMPLATES.with_default(15),
        MONSTERS,
        SHAPES.with_default(60),
        SPACING.with_default(3),
        HALLWAY_WIDTH,
        TREASURE.with_default(5),
        PROPS,
        WIDTH,
        HEIGHT,
        FLOORS,
    ],
    footprint: None,
    carve,
};

fn carve(draft: &mut Draft) -> Result<Layout> {
    let graph =
        draft.job.recipe.graph.as_ref().ok_or_else(|| error!("generator \"graph\" needs a room graph"))?;
    lay_out(draft, graph)
}
