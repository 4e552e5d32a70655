//! Each level's layers as parts of one stack of definitions, which all levels of an LDtk project share.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::json;

use super::Exporter;
use super::rules::Expressed;
use super::values::Values;
use crate::error::Result;
use crate::foreign::Members;
use crate::formats::ldtk::kept::Kept;
use crate::formats::ldtk::schema::LayerType;
use crate::grid::{Cell, Grid};
use crate::names::unused;
use crate::project::{Document, Entity, Form, Layer, Level, Project, Style, TerrainLayer};
use crate::rules::{LdtkDice, Placement, TerrainId, Tiler};
use crate::scene::{self, LayerView};
use crate::tileset::{Paint, Tile};

/// With their anchors, in drawing order.
type Tiles = Vec<(Cell, Placement)>;

/// What tells one definition from another.
#[derive(Clone, PartialEq)]
pub struct Key {
    name: String,
    /// One layer may need several, such as one for each tileset. The first keeps its name.
    storey: usize,
    pub kind: LayerType,
    pub grid: i32,
    pub offset: Cell,
}

pub struct Definition {
    pub key: Key,
    /// These two are settled last.
    pub name: String,
    pub uid: u32,
    pub style: Style,
    /// The terrain layer that it holds.
    pub terrain: Option<String>,
    pub entry: Option<usize>,
    pub rules: Option<Rc<Expressed>>,
    is_needed: bool,
}

/// What one level has on one definition.
pub struct Part {
    pub key: Key,
    pub visible: bool,
    /// The share of the layer's offset that is the level's own, and that changes how many cells it has.
    pub start: Cell,
    pub seed: u32,
    pub terrain: Option<Grid<TerrainId>>,
    pub entry: Option<usize>,
    pub tiles: Tiles,
    pub entities: Vec<Entity>,
}

pub struct Stack<'a> {
    /// Bottom to top.
    pub defs: Vec<Definition>,
    pub values: HashMap<String, Values<'a>>,
    expressed: HashMap<(String, i32), Option<Rc<Expressed>>>,
    /// Just above the last part of the level in hand.
    cursor: usize,
}

impl<'a> Stack<'a> {
    pub fn new(project: &'a Project, kept: &'a Kept) -> Self {
        let mut values = HashMap::new();
        let read = project.rules.lists.iter().map(|list| list.source.name());
        for name in
            project.levels.iter().flat_map(|level| &level.terrains).map(|it| it.name.as_str()).chain(read)
        {
            values.entry(name.into()).or_insert_with(|| Values::of(project, name, kept));
        }
        Self { defs: Vec::new(), values, expressed: HashMap::new(), cursor: 0 }
    }

    pub fn def(&self, key: &Key) -> Option<&Definition> {
        self.defs.iter().find(|def| def.key == *key)
    }

    /// The definition of a part, made if it is new, and whether the level has it out of order.
    fn place(&mut self, key: &Key, style: Style) -> (&mut Definition, bool) {
        let index = self.defs.iter().position(|def| def.key == *key).unwrap_or_else(|| {
            let (key, name) = (key.clone(), String::new());
            self.defs.insert(
                self.cursor,
                Definition {
                    key,
                    name,
                    uid: 0,
                    style,
                    terrain: None,
                    entry: None,
                    rules: None,
                    is_needed: false,
                },
            );
            self.cursor
        });
        let is_misplaced = index < self.cursor;
        self.cursor = self.cursor.max(index + 1);
        (&mut self.defs[index], is_misplaced)
    }
}

impl Part {
    fn empty(name: &str, kind: LayerType, grid: i32, offset: Cell) -> Self {
        let key = Key { name: name.into(), storey: 0, kind, grid, offset };
        Self {
            key,
            visible: true,
            start: Cell::ZERO,
            seed: 0,
            terrain: None,
            entry: None,
            tiles: Vec::new(),
            entities: Vec::new(),
        }
    }
}

/// The tile layer that a terrain layer is one with.
fn partner<'a>(level: &'a Level, terrain: &TerrainLayer) -> Option<&'a Layer> {
    let is_aligned = |layer: &&Layer| {
        layer.holds_tiles()
            && level.size_of(layer) == level.size
            && level.style_of(layer).offset == Cell::ZERO
    };
    level.grid_under(terrain).or_else(|| level.layer_named(&terrain.name).filter(is_aligned))
}

impl Exporter<'_> {
    pub(super) fn parts(&mut self, document: &Document, stack: &mut Stack) -> Result<Vec<Part>> {
        let (level, mut all) = (document.level(), Vec::new());
        stack.cursor = 0;
        for terrain in level.terrains.iter().filter(|terrain| partner(level, terrain).is_none()) {
            let mut part = Part {
                terrain: Some(terrain.cells().clone()),
                ..Part::empty(&terrain.name, LayerType::IntGrid, level.cell_size.width, Cell::ZERO)
            };
            // A layer of that name keeps it.
            part.key.storey = usize::from(level.layer_named(&terrain.name).is_some());
            let (def, _) = stack.place(&part.key, Style::PLAIN);
            def.is_needed |= terrain.cells().filled().next().is_some();
            def.terrain = Some(terrain.name.clone());
            all.push(part);
        }
        for view in scene::layers(document) {
            if view.style.tint != Style::PLAIN.tint {
                self.report.note("tints are left out");
            }
            if view.layer.form == Form::Group {
                self.report.note("groups are left out; their layers take on their opacity and offset");
            } else if view.layer.form == Form::Cells {
                self.add_parts(document, &view, stack, &mut all)?;
            }
        }
        Ok(all)
    }

    fn add_parts(
        &mut self,
        document: &Document,
        view: &LayerView,
        stack: &mut Stack,
        all: &mut Vec<Part>,
    ) -> Result<()> {
        let (level, layer, grid) = (document.level(), view.layer, view.cell_size.width);
        let kept = self.kept.levels.get(&level.id.to_string()).and_then(|it| it.layers.get(layer.name()));
        let overhang = layer
            .spec
            .overhang
            .then(|| Cell::new(view.style.offset.x.min(-1) % grid, view.style.offset.y.min(-1) % grid));
        let start = overhang.or(kept.map(|it| it.1.map(i32::from).into())).unwrap_or_default();
        let blank = |kind, grid| Part {
            visible: view.style.visible,
            start,
            seed: LdtkDice::seed(layer.seed, level.seed),
            ..Part::empty(layer.name(), kind, grid, view.style.offset - start)
        };
        let terrain = level.terrains.iter().find(|it| partner(level, it).is_some_and(|it| it.id == layer.id));
        let (mut parts, mut rules) = (Vec::new(), None);
        parts.extend(
            terrain.map(|it| Part { terrain: Some(it.cells().clone()), ..blank(LayerType::IntGrid, grid) }),
        );
        if layer.holds_entities() {
            let own = self
                .kept
                .layers
                .get(layer.name())
                .and_then(|it| it.get("gridSize")?.as_i64())
                .filter(|it| (1..=1024).contains(it));
            parts.push(Part {
                entities: view.entities(scene::everywhere()),
                ..blank(LayerType::Entities, own.map_or(grid, |it| it as i32))
            });
        } else {
            let expressed = self.expressed(layer, grid, stack);
            let (by_rule, by_hand) = self.tiles_of(document, view, expressed.as_deref())?;
            if let Some(expressed) = expressed {
                if terrain.is_none_or(|it| it.name != expressed.source) {
                    parts.push(blank(LayerType::AutoLayer, grid));
                }
                let index = parts.len() - 1;
                (parts[index].entry, parts[index].tiles, rules) =
                    (Some(expressed.entry), by_rule, Some((index, expressed)));
            }
            let dealt = self.deal(by_hand, view)?.into_iter();
            parts.extend(dealt.map(|(entry, tiles)| Part {
                entry: Some(entry),
                tiles,
                ..blank(LayerType::Tiles, grid)
            }));
            if parts.is_empty() {
                parts.push(blank(LayerType::Tiles, grid));
            }
        }
        for (storey, mut part) in parts.into_iter().enumerate() {
            part.key.storey = storey;
            part.key.offset =
                part.key.offset + part.entry.map_or(Cell::ZERO, |it| self.atlas.entries[it].shift(grid));
            let (def, is_misplaced) = stack.place(&part.key, view.style);
            if is_misplaced
                || (def.style.opacity, def.style.parallax) != (view.style.opacity, view.style.parallax)
            {
                self.report.note(format!(
                    "layer \"{}\" has one order, opacity and parallax for all levels",
                    layer.name()
                ));
            }
            (def.is_needed, def.entry) = (true, def.entry.or(part.entry));
            def.terrain = def.terrain.take().or(part.terrain.as_ref().and(terrain).map(|it| it.name.clone()));
            def.rules = def.rules.take().or(rules.clone().filter(|it| it.0 == storey).map(|it| it.1));
            all.push(part);
        }
        Ok(())
    }

    fn expressed(&mut self, layer: &Layer, grid: i32, stack: &mut Stack) -> Option<Rc<Expressed>> {
        let express = || {
            let expressed = self.express(layer, grid).map_err(|reason| {
                self.report
                    .note(format!("layer \"{}\" has its tiles but not its rules: {reason}", layer.name()))
            });
            expressed.ok().flatten().map(Rc::new)
        };
        stack.expressed.entry((layer.name().into(), grid)).or_insert_with(express).clone()
    }

    /// Those that LDtk's rules account for, and the others.
    fn tiles_of(
        &mut self,
        document: &Document,
        view: &LayerView,
        rules: Option<&Expressed>,
    ) -> Result<(Tiles, Tiles)> {
        let (layer, palette) = (view.layer, view.palette());
        let plain = |cell, tile: Option<Tile>| {
            Some((cell, Placement { rule: None, tile: tile?, shift: Cell::ZERO, alpha: u8::MAX }))
        };
        let Some(rules) = rules else {
            let on_grid =
                view.grid().filled().filter_map(|(cell, index)| plain(cell, palette[usize::from(index)]));
            return Ok((Vec::new(), on_grid.chain(document.tiler().placements(layer.name())).collect()));
        };
        let placed = if rules.is_translated {
            let mut input = document.level().rule_input(&rules.rules);
            input
                .targets
                .iter_mut()
                .filter(|it| it.name == layer.name())
                .for_each(|it| it.role = crate::rules::Role::Stack);
            Tiler::new(input)?.placements(layer.name())
        } else {
            document.tiler().placements(layer.name())
        };
        if layer.tiles.merged().filled().any(|it| it.1 == Paint::ERASED) {
            self.report.note(format!(
                "LDtk will fill the erased cells of layer \"{}\" when it runs the rules again",
                layer.name()
            ));
        }
        let (by_rule, stacked): (Vec<_>, Vec<_>) = placed.into_iter().partition(|it| it.1.rule.is_some());
        let painted = layer.tiles.merged().filled().filter_map(|(cell, paint)| plain(cell, paint.tile()));
        Ok((by_rule, painted.chain(stacked).collect()))
    }

    /// Onto as few layers of one tileset each as keep every cell's order. Each tile's anchor becomes its own cell.
    fn deal(&mut self, tiles: Tiles, view: &LayerView) -> Result<Vec<(usize, Tiles)>> {
        let (mut storeys, mut heights) =
            (Vec::<(usize, Vec<_>)>::new(), Grid::<u16>::new(view.grid().size()));
        for (anchor, placement) in tiles {
            let Some((entry, flips)) = self.entry(placement.tile)? else { continue };
            let cell = placement.cell(anchor, view.cell_size, heights.size().rect());
            let shift = placement.shift - view.cell_size.scale(cell - anchor);
            if (shift, placement.alpha) != (Cell::ZERO, u8::MAX) {
                self.report.note(format!("layer \"{}\" has shifted or faded tiles, which games get as they are but LDtk's editor evens out", view.layer.name()));
            }
            let index = (usize::from(heights.get(cell))..storeys.len())
                .find(|&it| storeys[it].0 == entry)
                .unwrap_or(storeys.len());
            storeys.extend((index == storeys.len()).then(|| (entry, Vec::new())));
            storeys[index].1.push((
                cell,
                Placement {
                    rule: None,
                    tile: Tile { flips, ..placement.tile },
                    shift,
                    alpha: placement.alpha,
                },
            ));
            heights.set(cell, index as u16);
        }
        Ok(storeys)
    }

    /// Names and numbers the definitions, and returns them top first.
    pub(super) fn layer_defs(&mut self, stack: &mut Stack) -> Vec<Members> {
        let sources: Vec<_> =
            stack.defs.iter().filter_map(|def| Some(def.rules.as_ref()?.source.clone())).collect();
        stack.defs.retain(|def| def.is_needed || def.terrain.as_ref().is_some_and(|it| sources.contains(it)));
        let mut order: Vec<_> = (0..stack.defs.len()).collect();
        order.sort_by_key(|&index| stack.defs[index].key.storey);
        for index in order {
            let name =
                unused(&stack.defs[index].key.name, |name| stack.defs.iter().any(|def| def.name == name));
            stack.defs[index].uid = self.uids.of(format!("layer {name}"), self.kept.layers.get(&name));
            stack.defs[index].name = name;
        }
        stack.defs.iter().rev().map(|def| self.layer_def(def, stack)).collect()
    }

    fn layer_def(&self, def: &Definition, stack: &Stack) -> Members {
        let (rules, uid_where) = (def.rules.as_deref(), |is_it: &dyn Fn(&Definition) -> bool| {
            stack.defs.iter().find(|it| is_it(it)).map(|it| it.uid)
        });
        let source = rules
            .filter(|_| def.key.kind == LayerType::AutoLayer)
            .and_then(|rules| uid_where(&|it| it.terrain.as_ref() == Some(&rules.source)));
        // Hand work lies on a layer above, and holds the rules back as it does in Warren.
        let killer =
            rules.and_then(|rules| rules.killer.as_ref().or(rules.is_translated.then_some(&def.key.name)));
        let killer =
            killer.and_then(|name| uid_where(&|it| it.key.kind == LayerType::Tiles && it.key.name == *name));
        let [values, groups] = def.terrain.as_ref().map(|name| stack.values[name].defs()).unwrap_or_default();
        let [parallax_x, parallax_y] =
            def.style.parallax.map(|speed| ((1.0 - speed).clamp(-1.0, 1.0) * 1e6).round() / 1e6);
        let own = json!({
            "__type": def.key.kind, "type": def.key.kind, "identifier": def.name, "uid": def.uid, "gridSize": def.key.grid,
            "displayOpacity": def.style.opacity, "pxOffsetX": def.key.offset.x, "pxOffsetY": def.key.offset.y,
            "parallaxFactorX": parallax_x, "parallaxFactorY": parallax_y, "tilePivotX": 0, "tilePivotY": 0, "biomeFieldUid": null,
            "intGridValues": values, "intGridValuesGroups": groups, "tilesetDefUid": def.entry.map(|it| self.atlas.entries[it].uid),
            "autoSourceLayerDefUid": source, "autoTilesKilledByOtherLayerUid": killer,
            "autoRuleGroups": rules.iter().flat_map(|rules| &rules.groups).map(|group| &group.1).collect::<Vec<_>>(),
        });
        self.object("layer", self.kept.layers.get(&def.name), own)
    }
}
