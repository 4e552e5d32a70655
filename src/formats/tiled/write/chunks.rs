//! Cuts tile layers into chunks, so that a map that was infinite is written as one again.

use serde_json::json;

use super::map::Layer;
use crate::formats::shared::NumberGrid;
use crate::formats::tiled::node::node;
use crate::formats::tiled::schema::{cells_of_chunks, chunks_under};
use crate::grid::{Cell, Rect};

/// `area` is the map's cells that each layer's data covers.
pub fn cut_into_chunks(layers: &mut [Layer], area: Rect) {
    for layer in layers {
        if let Some(members) = &mut layer.members {
            cut_into_chunks(members, area);
        }
        let Some(data) = layer.data.take() else { continue };
        let chunks = chunks_under(area).cells().filter_map(|chunk| cut_chunk(&data, area, chunk));
        layer.chunks = Some(chunks.collect());
        layer.head.extend(node(json!({"startx": area.min.x, "starty": area.min.y})));
    }
}

/// An empty chunk is not written.
fn cut_chunk(data: &NumberGrid, area: Rect, chunk: Cell) -> Option<Layer> {
    let cells = cells_of_chunks(Rect::of(chunk));
    let data = data.with_area(cells.moved(-area.min));
    if data.is_all_zero() {
        return None;
    }
    let size = cells.size();
    Some(Layer {
        head: node(json!({"x": cells.min.x, "y": cells.min.y, "width": size.width, "height": size.height})),
        data: Some(data),
        ..Layer::default()
    })
}
