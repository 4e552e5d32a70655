//! Hands a level's tiles over to the rules, and keeps as hand work whatever they would draw otherwise.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::clues::terrain_from_tiles;
use crate::error::{Result, ensure};
use crate::grid::{Cell, PixelOffset};
use crate::id::LayerId;
use crate::project::{Edit, Layer, LevelEdit, TiledLevel};
use crate::rules::{RuleSet, TerrainCode};
use crate::tileset::{Paint, Tile};

/// The edits that make a level take on the rules, and what they come to.
pub struct ReadBack {
    /// They leave the picture as it is.
    pub edits: Vec<Edit>,
    /// After those, these let the rules choose where the hand work is only another variant of their tile.
    pub variant_edits: Vec<Edit>,
    pub terrain_count: usize,
    /// How many painted tiles the rules place from now on.
    pub released_count: usize,
    /// How many cells stay painted or erased by hand, and how many of those hold a variant.
    pub kept_count: usize,
    pub variant_count: usize,
    /// The cells that hand work cannot keep as they were: where rules place entities, or had stacked tiles.
    pub changed_count: usize,
    /// The groups of rules that would have added to the picture.
    pub switched_off: Vec<String>,
}

/// One of the things that a cell draws. An entity has no tile.
type Drawn = (Option<Tile>, PixelOffset, u8);
/// What each cell of a layer draws, from the bottom up.
type Picture = HashMap<Cell, Vec<Drawn>>;

struct Takeover {
    /// The level with `edits` applied.
    tiles: TiledLevel,
    edits: Vec<Edit>,
    /// The layers that rules write to, as they were.
    pictures: Vec<(LayerId, Picture)>,
}

pub fn read_back(tiles: &TiledLevel) -> Result<ReadBack> {
    let written = tiles.tiler().rules().written_layers();
    ensure!(
        !written.is_empty(),
        "there are no rules to read the tiles by; make some from a Wang set or a sheet"
    );
    let layers = tiles.level().cell_layers().filter(|layer| written.contains(layer.name.as_str()));
    let pictures = layers.map(|layer| (layer.id, picture_of(tiles, layer))).collect();
    let mut takeover = Takeover { tiles: tiles.clone(), edits: Vec::new(), pictures };

    let terrain_count = takeover.paint_terrain(tiles)?;
    let painted_before = takeover.painted_cells();
    takeover.paint(painted_before.iter().map(|&(layer, cell, _)| (layer, cell, Paint::UNTOUCHED)))?;
    let switched_off = takeover.switch_off_groups()?;
    let variants = takeover.variant_cells();
    let changed_count = takeover.restore_picture()?;

    let kept: HashSet<_> =
        takeover.painted_cells().into_iter().map(|(layer, cell, _)| (layer, cell)).collect();
    let is_released = |&&(layer, cell, paint): &&(LayerId, Cell, Paint)| {
        paint.tile().is_some() && !kept.contains(&(layer, cell))
    };
    let released_count = painted_before.iter().filter(is_released).count();
    ensure!(
        released_count > 0 || !variants.is_empty(),
        "no painted tile is one that the rules would place there; they write to the layers {}",
        Vec::from_iter(written).join(", ")
    );
    Ok(ReadBack {
        variant_edits: takeover
            .paint_edits(variants.iter().map(|&(layer, cell)| (layer, cell, Paint::UNTOUCHED))),
        edits: takeover.edits,
        terrain_count,
        released_count,
        kept_count: kept.len(),
        variant_count: variants.len(),
        changed_count,
        switched_off,
    })
}

fn picture_of(tiles: &TiledLevel, layer: &Layer) -> Picture {
    let mut picture = Picture::new();
    let Some(tiled) = tiles.tiler().layer(&layer.name) else { return picture };
    let tile_of_mark: Vec<_> = tiled.marks.iter().map(|mark| mark.tile(&tiles.project().rules)).collect();
    for (cell, mark) in tiled.cells.filled() {
        let tile = tile_of_mark[usize::from(mark)];
        if tile.is_some() && !tiled.marks[usize::from(mark)].floats() {
            picture.insert(cell, vec![(tile, PixelOffset::zero(), u8::MAX)]);
        }
    }
    for extra in tiled.extras_in(tiled.cells.size().rect()) {
        let drawn = (tile_of_mark[usize::from(extra.mark)], extra.offset, extra.alpha);
        picture.entry(extra.cell).or_default().push(drawn);
    }
    picture
}

fn top_tile(picture: &Picture, cell: Cell) -> Option<Tile> {
    picture.get(&cell)?.last()?.0
}

/// The cells on which the level now draws something other than it did, each with the topmost tile then and now.
fn differences(
    tiles: &TiledLevel,
    pictures: &[(LayerId, Picture)],
) -> Vec<(LayerId, Cell, [Option<Tile>; 2])> {
    let mut found = Vec::new();
    for (id, before) in pictures {
        let Some(layer) = tiles.level().layer(*id) else { continue };
        let now = picture_of(tiles, layer);
        let differs = |cell: &&Cell| before.get(cell) != now.get(cell);
        let cells: BTreeSet<_> = before.keys().chain(now.keys()).filter(differs).copied().collect();
        found.extend(
            cells.into_iter().map(|cell| (*id, cell, [top_tile(before, cell), top_tile(&now, cell)])),
        );
    }
    found
}

/// Whether one output picks among both.
fn are_variants(rules: &RuleSet, first: Tile, second: Tile) -> bool {
    rules.rules().flat_map(|rule| &rule.outputs).any(|output| {
        let tiles = output.variants.iter().filter_map(|variant| rules.slots.tile_of(variant.slot?));
        [first, second].iter().all(|&wanted| tiles.clone().any(|tile| tile == wanted))
    })
}

impl Takeover {
    fn apply(&mut self, edits: Vec<Edit>) -> Result<()> {
        self.tiles.apply(&Edit::Several(edits.clone()))?;
        self.edits.extend(edits);
        Ok(())
    }

    /// Returns how many cells get another terrain.
    fn paint_terrain(&mut self, shown: &TiledLevel) -> Result<usize> {
        let level = shown.level();
        let names: BTreeSet<_> =
            shown.project().rules.terrains.iter().map(|terrain| &terrain.layer).collect();
        let mut edits = Vec::new();
        let mut count = 0;
        for name in names {
            let read = terrain_from_tiles(shown, name)?;
            let present = level.terrain(name);
            let mut by_code = BTreeMap::<TerrainCode, Vec<Cell>>::new();
            for cell in read.size().rect().cells() {
                if read.get(cell) != present.map_or(0, |layer| layer.cells().get(cell)) {
                    by_code.entry(read.get(cell)).or_default().push(cell);
                    count += 1;
                }
            }
            for (terrain, cells) in by_code {
                edits
                    .push(LevelEdit::PaintTerrain { layer: name.clone(), cells, terrain }.in_level(level.id));
            }
        }
        self.apply(edits)?;
        Ok(count)
    }

    /// The hand work on the layers that rules write to.
    fn painted_cells(&self) -> Vec<(LayerId, Cell, Paint)> {
        let mut cells = Vec::new();
        for &(id, _) in &self.pictures {
            if let Some(tiles) = self.tiles.level().layer(id).and_then(Layer::tiles) {
                cells.extend(tiles.strata.painted().filled().map(|(cell, paint)| (id, cell, paint)));
            }
        }
        cells
    }

    fn paint_edits(&self, cells: impl Iterator<Item = (LayerId, Cell, Paint)>) -> Vec<Edit> {
        let mut by_paint = BTreeMap::<(LayerId, Paint), Vec<Cell>>::new();
        for (layer, cell, paint) in cells {
            by_paint.entry((layer, paint)).or_default().push(cell);
        }
        let edits =
            by_paint.into_iter().map(|((layer, paint), cells)| LevelEdit::PaintTiles { layer, cells, paint });
        edits.map(|edit| edit.in_level(self.tiles.level().id)).collect()
    }

    fn paint(&mut self, cells: impl Iterator<Item = (LayerId, Cell, Paint)>) -> Result<()> {
        self.apply(self.paint_edits(cells))
    }

    /// Switching off the torches is better than erasing each of them.
    fn switch_off_groups(&mut self) -> Result<Vec<String>> {
        let mut switched_off = Vec::new();
        let mut fewest = differences(&self.tiles, &self.pictures).len();
        for group in self.tiles.project().rules.groups.clone() {
            let switch = LevelEdit::SwitchGroup { group: group.name.clone(), on: false };
            let edit = switch.in_level(self.tiles.level().id);
            let mut trial = self.tiles.clone();
            trial.apply(&edit)?;
            let count = differences(&trial, &self.pictures).len();
            if count < fewest && !group.exclusive {
                fewest = count;
                self.tiles = trial;
                self.edits.push(edit);
                switched_off.push(group.name);
            }
        }
        Ok(switched_off)
    }

    fn variant_cells(&self) -> Vec<(LayerId, Cell)> {
        let mut known_pairs = HashMap::new();
        let mut cells = Vec::new();
        for (layer, cell, tiles) in differences(&self.tiles, &self.pictures) {
            let [Some(before), Some(now)] = tiles else { continue };
            let rules = &self.tiles.project().rules;
            if *known_pairs.entry((before, now)).or_insert_with(|| are_variants(rules, before, now)) {
                cells.push((layer, cell));
            }
        }
        cells
    }

    /// Returns how many cells still differ. It takes several rounds where rules read a layer that has been painted.
    fn restore_picture(&mut self) -> Result<usize> {
        let mut painted = HashSet::new();
        loop {
            let differing = differences(&self.tiles, &self.pictures);
            let mut cells = Vec::new();
            for &(layer, cell, [before, _]) in &differing {
                if self.tiles.level().layer(layer).is_some_and(Layer::holds_tiles)
                    && painted.insert((layer, cell))
                {
                    cells.push((layer, cell, before.map_or(Paint::ERASED, Paint::from)));
                }
            }
            if cells.is_empty() {
                return Ok(differing.len());
            }
            self.paint(cells.into_iter())?;
        }
    }
}
