//! Writing a map that was infinite as one again.

use serde_json::json;

use super::{CHUNK, Layer, Map, node};
use crate::grid::{Cell, Rect, Size};

impl Map {
    /// `origin` is where the level's top-left cell lies.
    pub fn cut_into_chunks(&mut self, origin: Cell, size: Size) {
        self.layers.iter_mut().for_each(|layer| layer.cut_into_chunks(Rect::at(origin, size)));
    }
}

impl Layer {
    fn cut_into_chunks(&mut self, area: Rect) {
        self.layers.iter_mut().flatten().for_each(|member| member.cut_into_chunks(area));
        let Some(data) = self.data.take() else { return };
        let gid = |cell: Cell| {
            if area.contains(cell) {
                data[((cell.y - area.min.y) * area.size().width + cell.x - area.min.x) as usize]
            } else {
                0
            }
        };
        let chunk = |chunk: Cell| {
            let cells = Rect::at(CHUNK.scale(chunk), CHUNK);
            let head = node(
                json!({"x": cells.min.x, "y": cells.min.y, "width": CHUNK.width, "height": CHUNK.height}),
            );
            cells.cells().any(|cell| gid(cell) != 0).then(|| Self {
                head,
                data: Some(cells.cells().map(gid).collect()),
                ..Self::default()
            })
        };
        self.chunks = Some(CHUNK.cells_under(area).cells().filter_map(chunk).collect());
        self.head.extend(node(json!({"startx": area.min.x, "starty": area.min.y})));
    }
}
