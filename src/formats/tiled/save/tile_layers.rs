//! Brings the data of one tile layer up to date: the cells that differ, or all of them once the map is resized.

use std::collections::BTreeSet;

use serde_json::json;

use super::differences::changed_areas;
use super::global_ids::MapTileIds;
use super::text::{Item, List, NodeText, OpenNode};
use super::tile_data::{Block, DataStyle, Encoding};
use crate::error::Result;
use crate::formats::tiled::node::{Node, node};
use crate::formats::tiled::schema::{cells_of_chunks, chunks_under};
use crate::grid::{Cell, Grid, Rect, Size};
use crate::tileset::Paint;

/// How a level's cells lie on its map, as it was opened and now.
#[derive(Clone, Copy)]
pub struct Frame {
    pub old_origin: Cell,
    pub origin: Cell,
    /// The size of an infinite map's chunks.
    pub chunk_size: Option<Size>,
    /// If a finite map has been resized, the cell that its top-left one was before.
    pub resized_from: Option<Cell>,
}

pub struct TileLayerSaver<'a> {
    frame: Frame,
    ids: &'a MapTileIds<'a>,
    /// It is `None` for a new layer.
    before: Option<&'a Grid<Paint>>,
    after: &'a Grid<Paint>,
    /// The last paint whose id was looked up, which the next cell often has too.
    last: (Paint, u32),
}

impl<'a> TileLayerSaver<'a> {
    pub fn new(
        frame: Frame,
        ids: &'a MapTileIds,
        before: Option<&'a Grid<Paint>>,
        after: &'a Grid<Paint>,
    ) -> Self {
        Self { frame, ids, before, after, last: (Paint::UNTOUCHED, 0) }
    }

    /// `model` is a tile layer whose layout counts where this one shows none.
    pub fn save(&mut self, layer: &mut OpenNode, model: Option<NodeText>) -> Result<()> {
        let chunks = layer.items(List::Chunks)?;
        let data = layer.data().filter(|data| chunks.is_empty() && !data.trim_ascii().is_empty());
        let area = area_of(layer);
        let changed = self.changed_areas();
        let is_within_data = changed.iter().all(|&cells| cells.intersection(area) == cells);
        if let Some(data) = data.filter(|_| is_within_data && self.frame.resized_from.is_none()) {
            let style =
                DataStyle::usual(Encoding::of(layer), layer.whole.dialect, Block::Layer).spelling_like(data);
            if let Some(text) = self.changed_data(&style, data, area, &changed)? {
                layer.set_data(Some(text))?;
            }
            return Ok(());
        }
        match self.frame.chunk_size {
            Some(chunk_size) if data.is_none() => {
                self.save_chunks(layer, &chunks, chunk_size, &changed, model)
            }
            _ => self.rewrite(layer, data, model),
        }
    }

    /// The map's cells that may have another id now, apart from those that only renumbering changes.
    fn changed_areas(&self) -> Vec<Rect> {
        let Frame { old_origin, origin, .. } = self.frame;
        let comparable =
            self.before.filter(|before| before.size() == self.after.size() && origin == old_origin);
        let mut areas: Vec<_> =
            changed_areas(self.after, comparable).iter().map(|area| area.moved(origin)).collect();
        if let (Some(before), None) = (self.before, comparable) {
            areas.extend(changed_areas(before, None).iter().map(|area| area.moved(old_origin)));
        }
        areas
    }

    /// The id for one of the map's cells. `stored` is the one that the file has for it.
    fn gid(&mut self, cell: Cell, stored: Option<u32>) -> u32 {
        let paint = self.after.get(cell - self.frame.origin);
        let old_cell = cell + self.frame.resized_from.unwrap_or_default() - self.frame.old_origin;
        if let (Some(stored), Some(before)) = (stored, self.before)
            && before.get(old_cell).tile() == paint.tile()
        {
            return self.ids.kept(stored);
        }
        if paint != self.last.0 {
            self.last = (paint, paint.tile().map_or(0, |tile| self.ids.gid(tile)));
        }
        self.last.1
    }

    fn changed_data(
        &mut self,
        style: &DataStyle,
        data: &str,
        area: Rect,
        changed: &[Rect],
    ) -> Result<Option<String>> {
        let mut indices = Vec::new();
        if self.ids.is_renumbered {
            indices.extend(0..area.size().area());
        } else {
            for cells in changed {
                indices.extend(cells.intersection(area).cells().map(|cell| index_in(area, cell)));
            }
            indices.sort_unstable();
            indices.dedup();
        }
        if indices.is_empty() {
            return Ok(None);
        }
        let width = area.size().width as usize;
        let cell_at = |index: usize| area.min + Cell::new((index % width) as i32, (index / width) as i32);
        style
            .changed(data, area.size(), &indices, &mut |index, stored| self.gid(cell_at(index), Some(stored)))
    }

    /// Writes the whole of a layer's data. Unless the map was resized, cells that lie outside it stay.
    fn rewrite(&mut self, layer: &mut OpenNode, data: Option<&str>, model: Option<NodeText>) -> Result<()> {
        let own_layout = data.map(|_| layer.whole);
        let style = style_of(layer, own_layout.or(model), Block::Layer)?;
        let old_area = area_of(layer);
        let old_gids = data.map(|data| style.read(data, old_area.size())).transpose()?;
        let level = Rect::at(self.frame.origin, self.after.size());
        let area =
            if data.is_some() && self.frame.resized_from.is_none() { level.union(old_area) } else { level };
        let mut gids = Vec::with_capacity(area.size().area());
        for cell in area.cells() {
            let old_cell = cell + self.frame.resized_from.unwrap_or_default();
            let stored = old_gids.as_ref().filter(|_| old_area.contains(old_cell));
            gids.push(self.gid(cell, stored.map(|gids| gids[index_in(old_area, old_cell)])));
        }
        let mut old_members = place_members(old_area);
        // Any chunks give way to the data.
        old_members.insert("chunks".into(), json!([]));
        layer.patch("layer", &old_members, &place_members(area))?;
        layer.set_data(Some(style.write(&gids, area.size(), layer.whole.indentation)?))
    }

    fn save_chunks(
        &mut self,
        layer: &mut OpenNode,
        stored: &[NodeText],
        chunk_size: Size,
        changed: &[Rect],
        model: Option<NodeText>,
    ) -> Result<()> {
        let style = style_of(layer, stored.first().map(|_| layer.whole).or(model), Block::Chunk)?;
        let mut chunks = Vec::new();
        let mut old_areas = Vec::new();
        for text in stored {
            let mut chunk = text.open()?;
            let area = area_of(&chunk);
            old_areas.push(area);
            let data = chunk.data().unwrap_or_default();
            let is_blank = data.trim_ascii().is_empty();
            match self.changed_data(&style, data, area, changed)? {
                None if is_blank && self.has_tiles(area) => {}
                None => chunks.push((area, text.unchanged())),
                Some(_) if !self.has_tiles(area) => {}
                Some(data) => {
                    chunk.set_data(Some(data))?;
                    chunks.push((area, chunk.finish()));
                }
            }
        }
        let covered: Vec<_> = chunks.iter().map(|(area, _)| *area).collect();
        for corner in self.missing_chunks(&covered, chunk_size, changed) {
            let area = Rect::at(corner, chunk_size);
            let position = chunks.iter().take_while(|(other, _)| other.min < corner).count();
            chunks.insert(position, (area, self.new_chunk(area, &style, layer)?));
        }
        // Only JSON states the bounds of an infinite layer.
        if layer.whole.dialect.is_json() {
            let areas: Vec<_> = chunks.iter().map(|(area, _)| *area).collect();
            layer.patch("layer", &bounds_members(&old_areas), &bounds_members(&areas))?;
        }
        layer.set_items(List::Chunks, chunks.into_iter().map(|(_, chunk)| chunk).collect())
    }

    fn has_tiles(&self, area: Rect) -> bool {
        area.cells().any(|cell| self.after.get(cell - self.frame.origin).tile().is_some())
    }

    /// The corners of the chunks that new tiles need.
    fn missing_chunks(&self, covered: &[Rect], size: Size, changed: &[Rect]) -> BTreeSet<Cell> {
        let mut corners = BTreeSet::new();
        for &area in changed {
            let near: Vec<_> = covered.iter().filter(|chunk| chunk.overlaps(area)).collect();
            for cell in area.cells() {
                if self.has_tiles(Rect::of(cell)) && !near.iter().any(|chunk| chunk.contains(cell)) {
                    corners.insert(
                        cell - Cell::new(cell.x.rem_euclid(size.width), cell.y.rem_euclid(size.height)),
                    );
                }
            }
        }
        corners
    }

    fn new_chunk(&mut self, area: Rect, style: &DataStyle, layer: &OpenNode) -> Result<Item<'static>> {
        let gids: Vec<_> = area.cells().map(|cell| self.gid(cell, None)).collect();
        let dialect = layer.whole.dialect;
        let text = dialect.write("chunk", &place_members(area));
        let mut chunk = NodeText::root(&text, dialect)?.open()?;
        chunk.set_data(Some(style.write(&gids, area.size(), "")?))?;
        Ok(Item::new(chunk.finish().into_text()))
    }
}

/// The layer's encoding, in the layout of `model` or of its first chunk if that has the same.
fn style_of<'a>(layer: &OpenNode<'a>, model: Option<NodeText>, block: Block) -> Result<DataStyle<'a>> {
    let style = DataStyle::usual(Encoding::of(layer), layer.whole.dialect, block);
    let Some(model) = model.map(NodeText::open).transpose()? else { return Ok(style) };
    if Encoding::of(&model) != style.encoding {
        return Ok(style);
    }
    match model.items(List::Chunks)?.first() {
        Some(chunk) if block == Block::Chunk => style.following(&chunk.open()?),
        None if block == Block::Layer => style.following(&model),
        _ => Ok(style),
    }
}

pub fn area_of(block: &OpenNode) -> Rect {
    let corner = Cell::new(block.integer("x"), block.integer("y"));
    Rect::at(corner, Size::new(block.integer("width"), block.integer("height")))
}

fn index_in(area: Rect, cell: Cell) -> usize {
    let within = cell - area.min;
    (within.y * area.size().width + within.x) as usize
}

fn place_members(area: Rect) -> Node {
    node(json!({"x": area.min.x, "y": area.min.y, "width": area.size().width, "height": area.size().height}))
}

/// Tiled measures a layer in its own chunks of 16, whatever size those in the file have.
pub fn bounds_members(chunks: &[Rect]) -> Node {
    let bounds = chunks.iter().copied().reduce(Rect::union).map(|cells| cells_of_chunks(chunks_under(cells)));
    let Rect { min, max } = bounds.unwrap_or_default();
    node(json!({"startx": min.x, "starty": min.y, "width": max.x - min.x, "height": max.y - min.y}))
}
