//! Finds a tile, a terrain, a kind or a field's value in all of a project's levels, and replaces it.

use std::collections::BTreeSet;

use crate::error::{Result, error};
use crate::field::{Field, Fields};
use crate::grid::Cell;
use crate::id::{EntityId, KindId, LevelId};
use crate::project::{Edit, Entity, EntitySprite, Layer, Level, LevelEdit, Project, TileStrata, TiledLevel};
use crate::rules::{Placement, RuleEdit, TerrainCode};
use crate::tileset::{Paint, Tile};

#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    /// However it is flipped.
    Tile(Tile),
    Terrain(TerrainCode),
    Kind(KindId),
    /// A text field that has `value` within it, or any other that is `value`. An empty name is any field's.
    Field {
        name: String,
        value: String,
    },
}

/// The cells of one layer that have what was looked for, or one entity, or a level by its own fields.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub level: LevelId,
    pub label: String,
    pub cells: Vec<Cell>,
    pub entity: Option<EntityId>,
}

impl Hit {
    pub fn count(&self) -> usize {
        self.cells.len().max(1)
    }
}

impl Query {
    /// Tiles that rules place are found too, so this tiles the level for a tile.
    pub fn find_in(&self, project: &Project, index: usize) -> Result<Vec<Hit>> {
        project.levels[index].ensure_readable()?;
        let level = &*project.levels[index];
        let on_layer = |name: &str, cells| Hit { level: level.id, label: name.into(), cells, entity: None };
        let mut hits = Vec::new();
        match *self {
            Self::Tile(tile) => {
                let tiled = TiledLevel::new(project.clone(), index)?;
                hits.extend(
                    level
                        .layers
                        .iter()
                        .map(|layer| on_layer(&layer.name, cells_showing(&tiled, layer, tile))),
                );
            }
            Self::Terrain(wanted) => {
                for terrain in &level.terrains {
                    let cells = terrain.cells().filled().filter(|&(_, code)| code == wanted);
                    hits.push(on_layer(&terrain.name, cells.map(|(cell, _)| cell).collect()));
                }
            }
            Self::Kind(_) | Self::Field { .. } => {}
        }
        hits.retain(|hit| !hit.cells.is_empty());
        if let Some(name) = self.field_among(&project.level_fields.fill_in(&level.fields)) {
            hits.push(on_layer(&format!("the level's {name}"), Vec::new()));
        }
        for entity in level.entities().filter(|entity| self.is_in(project, entity)) {
            let kind = project.kind_name(entity.kind);
            let label = self
                .field_among(&project.fields_of(entity))
                .map_or(kind.into(), |name| format!("{kind}'s {name}"));
            hits.push(Hit { level: level.id, label, cells: vec![entity.cell()], entity: Some(entity.id) });
        }
        Ok(hits)
    }

    fn is_in(&self, project: &Project, entity: &Entity) -> bool {
        match self {
            Self::Tile(tile) => entity.sprite.own().map(Tile::unflipped) == Some(*tile),
            Self::Terrain(_) => false,
            Self::Kind(kind) => entity.kind == *kind,
            Self::Field { .. } => self.field_among(&project.fields_of(entity)).is_some(),
        }
    }

    /// The name of the first field that has the value.
    fn field_among(&self, fields: &Fields) -> Option<String> {
        let has_it =
            |(name, field): &(&String, &Field)| field.items().iter().any(|item| self.is_value(name, item));
        fields.iter().find(has_it).map(|(name, _)| name.clone())
    }

    fn is_value(&self, field_name: &str, field: &Field) -> bool {
        let Self::Field { name, value } = self else { return false };
        (name.is_empty() || name == field_name)
            && match field {
                Field::Text(text) | Field::Multiline(text) | Field::File(text) => {
                    if value.is_empty() {
                        text.is_empty()
                    } else {
                        text.contains(value)
                    }
                }
                Field::Enum { value: option, .. } => option == value,
                Field::Bool(flag) => value.parse() == Ok(*flag),
                other => other.number().is_some_and(|number| value.parse() == Ok(number)),
            }
    }

    /// The edit that puts `new`, which is a query of the same sort, in its place everywhere, and how many locked layers
    /// it had to leave. A tile is replaced in the slots of rules too.
    pub fn replacing(&self, new: &Self, project: &Project) -> Result<(Edit, usize)> {
        project.ensure_readable()?;
        let replacement = Replacement { old: self, new, project };
        let mut edits = Vec::new();
        let mut locked_count = 0;
        for slot in project.rules.slots.iter() {
            if let Some(tile) = slot.tile().and_then(|tile| replacement.tile(tile)) {
                edits.push(RuleEdit::BindSlot { id: slot.id, tile: Some(tile) }.into());
            }
        }
        for level in &project.levels {
            edits.extend(replacement.of_level(level)?.into_iter().map(|edit| edit.in_level(level.id)));
            for layer in &level.layers {
                let replaced = replacement.layer(layer)?;
                if replaced != *layer && level.is_locked(layer) {
                    locked_count += 1;
                } else if replaced != *layer {
                    edits.push(LevelEdit::ReplaceLayer(Box::new(replaced)).in_level(level.id));
                }
            }
        }
        Ok((Edit::Named("replace everywhere", edits), locked_count))
    }
}

fn cells_showing(tiled: &TiledLevel, layer: &Layer, tile: Tile) -> Vec<Cell> {
    let Some(shown) = tiled.tiler().layer(&layer.name).filter(|_| layer.holds_tiles()) else {
        return Vec::new();
    };
    let rules = &tiled.project().rules;
    let is_it: Vec<_> =
        shown.marks.iter().map(|mark| mark.tile(rules).map(Tile::unflipped) == Some(tile)).collect();
    let stacked =
        shown.extras_in(shown.cells.size().rect()).into_iter().map(|extra| (extra.cell, extra.mark));
    let cells = shown.cells.filled().chain(stacked).filter(|&(_, mark)| is_it[usize::from(mark)]);
    cells.map(|(cell, _)| cell).collect::<BTreeSet<_>>().into_iter().collect()
}

struct Replacement<'a> {
    old: &'a Query,
    new: &'a Query,
    project: &'a Project,
}

impl Replacement<'_> {
    /// The new tile, flipped as the old one was, if this is the old one.
    fn tile(&self, tile: Tile) -> Option<Tile> {
        let (&Query::Tile(old), &Query::Tile(new)) = (self.old, self.new) else { return None };
        (tile.unflipped() == old).then(|| new.flipped(tile.flips))
    }

    /// The changes to a level's terrain and its own fields.
    fn of_level(&self, level: &Level) -> Result<Vec<LevelEdit>> {
        let mut edits = Vec::new();
        if let (&Query::Terrain(old), &Query::Terrain(terrain)) = (self.old, self.new) {
            for layer in level.terrains.iter().filter(|layer| layer.cells().contains(old)) {
                let cells =
                    layer.cells().filled().filter(|&(_, code)| code == old).map(|(cell, _)| cell).collect();
                edits.push(LevelEdit::PaintTerrain { layer: layer.name.clone(), cells, terrain });
            }
        }
        let mut fields = level.fields.clone();
        fields.extend(self.changed_fields(self.project.level_fields.fill_in(&level.fields))?);
        if fields != level.fields {
            edits.push(LevelEdit::SetFields(fields));
        }
        Ok(edits)
    }

    fn layer(&self, layer: &Layer) -> Result<Layer> {
        let mut replaced = layer.clone();
        if let Some(tiles) = replaced.tiles_mut().filter(|_| matches!(self.old, Query::Tile(_))) {
            let mut painted = tiles.strata.painted().clone();
            for (cell, paint) in tiles.strata.merged().filled() {
                if let Some(tile) = paint.tile().and_then(|tile| self.tile(tile)) {
                    painted.set(cell, Paint::from(tile));
                }
            }
            tiles.strata = TileStrata::new(tiles.strata.generated().clone(), painted);
            let placement =
                |old: &Placement| Placement { tile: self.tile(old.tile).unwrap_or(old.tile), ..*old };
            tiles.imported = tiles
                .imported
                .iter()
                .map(|(anchor, stack)| (anchor, stack.iter().map(placement).collect()))
                .collect();
        }
        if let Some(entities) = replaced.entities_mut() {
            *entities = layer.entities().iter().map(|entity| self.entity(entity)).collect::<Result<_>>()?;
        }
        Ok(replaced)
    }

    fn entity(&self, old: &Entity) -> Result<Entity> {
        let mut entity = old.clone();
        if !self.old.is_in(self.project, old) {
            return Ok(entity);
        }
        if let Some(tile) = old.sprite.own().and_then(|tile| self.tile(tile)) {
            entity.sprite = EntitySprite::Own(tile);
        }
        if let Query::Kind(kind) = *self.new {
            entity.kind = kind;
            // What only repeated the old kind's default is no value of the entity's own.
            let defaults = self.project.kind(old.kind).map(|kind| kind.fields.defaults()).unwrap_or_default();
            entity.fields.retain(|name, field| defaults.get(name) != Some(field));
        }
        entity.fields.extend(self.changed_fields(self.project.fields_of(old))?);
        Ok(entity.into_hand_work())
    }

    /// Those of the fields that have the old value, with the new one.
    fn changed_fields(&self, fields: Fields) -> Result<Fields> {
        let (Query::Field { value: old, .. }, Query::Field { value: new, .. }) = (self.old, self.new) else {
            return Ok(Fields::new());
        };
        let mut changed = Fields::new();
        for (name, mut field) in fields {
            let before = field.clone();
            for item in field.items_mut().iter_mut().filter(|item| self.old.is_value(&name, item)) {
                let misfit = || {
                    error!(
                        "\"{new}\" is no value for the field \"{name}\", whose type is {}",
                        before.item_type().name()
                    )
                };
                self.set(item, old, new).ok_or_else(misfit)?;
            }
            if field != before {
                changed.insert(name, field);
            }
        }
        Ok(changed)
    }

    /// Returns `None` if the new text does not fit the field's type.
    fn set(&self, field: &mut Field, old: &str, new: &str) -> Option<()> {
        match field {
            Field::Text(text) | Field::Multiline(text) | Field::File(text) => *text = text.replace(old, new),
            Field::Enum { of, value } => {
                let is_option = self
                    .project
                    .enums
                    .get(of)
                    .is_none_or(|options| options.iter().any(|option| option == new));
                *value = is_option.then(|| new.into())?;
            }
            Field::Bool(flag) => *flag = new.parse().ok()?,
            Field::Integer(number) => *number = new.parse().ok()?,
            Field::Float(number) => *number = new.parse().ok()?,
            _ => return None,
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dungeon::kinds::MONSTER;
    use crate::testing::{TestProject, classic};
    use crate::tileset::Flips;

    fn count(open: &TestProject, query: &Query) -> usize {
        query.find_in(open.project(), 0).unwrap().iter().map(Hit::count).sum()
    }

    #[test]
    fn a_tile_is_replaced_in_hand_work_and_in_rules_but_not_on_a_locked_layer() {
        let mut open = classic("@..\n..>");
        let [floor, wall, shadow] =
            ["floor", "wall", "shadow"].map(|name| open.level().layer_named(name).unwrap().id);
        let old =
            open.tiler().layer("floor").unwrap().mark_at(Cell::ZERO).tile(&open.project().rules).unwrap();
        let new = Tile::new(old.tileset, Cell::new(50, 50));
        let by_rules = count(&open, &Query::Tile(old));
        for layer in [wall, shadow] {
            open.step_level(LevelEdit::PaintTiles {
                layer,
                cells: vec![Cell::ZERO],
                paint: old.flipped(Flips::HORIZONTAL).into(),
            });
        }
        open.step_level(LevelEdit::LockLayer { id: shadow, locked: true });
        assert!(
            by_rules > 0 && open.level().layer(floor).unwrap().tiles().unwrap().strata.merged().is_blank()
        );

        let (edit, locked_count) = Query::Tile(old).replacing(&Query::Tile(new), open.project()).unwrap();
        open.step(&edit);
        assert_eq!(
            [locked_count, count(&open, &Query::Tile(old)), count(&open, &Query::Tile(new))],
            [1, 1, by_rules + 1]
        );
        let painted = open.level().layer(wall).unwrap().tiles().unwrap().strata.merged().get(Cell::ZERO);
        assert_eq!(painted.tile(), Some(new.flipped(Flips::HORIZONTAL)));
    }

    #[test]
    fn a_fields_value_is_replaced_only_by_one_of_its_type() {
        let mut open = classic("@m.\n.m>");
        let mut monster = open.level().entities().find(|entity| entity.kind == MONSTER).unwrap().clone();
        monster
            .fields
            .extend([("gold".into(), Field::Integer(777)), ("says".into(), Field::Text("777 coins".into()))]);
        open.step_level(LevelEdit::PutEntities { layer: None, entities: vec![monster.clone()] });
        let value = |name: &str, value: &str| Query::Field { name: name.into(), value: value.into() };
        assert_eq!([count(&open, &value("", "777")), count(&open, &value("gold", "77"))], [1, 0]);
        assert!(value("", "777").replacing(&value("", "many"), open.project()).is_err());

        open.step(&value("", "777").replacing(&value("", "5"), open.project()).unwrap().0);
        let fields = &open.level().entity(monster.id).unwrap().fields;
        assert_eq!([&fields["gold"], &fields["says"]], [&Field::Integer(5), &Field::Text("5 coins".into())]);
    }
}
