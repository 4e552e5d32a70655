//! Turning an autotile sheet into a terrain, with the rules and the layer that draw it.

use std::sync::Arc;

use super::edit::{Edit, Scope};
use super::model::{HALLWAY, Project, ROOM};
use crate::error::{Result, error};
use crate::grid::PixelSize;
use crate::id::{LevelId, TerrainId};
use crate::names::unused;
use crate::rules::{MAIN_TERRAIN, RuleEdit, SheetPlan, Terrain, TerrainCode, Value};
use crate::tileset::Surface;

/// A terrain that is to be made from a sheet. It and its layer take the plan's name.
pub struct SheetTerrain<'a> {
    pub plan: &'a SheetPlan,
    pub image_size: PixelSize,
    pub colour: [u8; 3],
    pub is_walkable: bool,
}

impl Project {
    /// A name like `wanted` that no terrain and no layer has.
    pub fn unused_terrain_name(&self, wanted: &str) -> String {
        let is_layer = |name: &str| self.levels.iter().any(|level| level.layer_named(name).is_some());
        unused(wanted, |name| is_layer(name) || self.rules.terrain_named(name).is_some())
    }
}

impl SheetTerrain<'_> {
    /// The new terrain's id, and the edit that adds it.
    ///
    /// The first ground of an empty project takes the place of its rooms, and its tiles are for hallways too, so that
    /// what is generated has the designer's art.
    pub fn edit(&self, project: &Project, level: LevelId, scope: Scope) -> Result<(TerrainId, Edit)> {
        let name = project.unused_terrain_name(&self.plan.name);
        let id_of = |code| project.rules.terrain_coded(code).map(|terrain| terrain.id);
        let is_first_ground = self.is_walkable && !project.is_imported() && !project.has_drawn_rooms();
        let mut edits: Vec<Edit> = Vec::new();
        let mut on = Vec::new();
        let id = if let Some(id) = id_of(ROOM).filter(|_| is_first_ground) {
            edits.push(RuleEdit::RenameTerrain { id, name: name.clone() }.into());
            edits.push(
                RuleEdit::SetTerrain {
                    id,
                    color: self.colour,
                    walkable: true,
                    surface: Surface::Plain,
                    groups: Vec::new(),
                }
                .into(),
            );
            on.extend(id_of(HALLWAY).map(Value::Terrain));
            id
        } else {
            let terrain = self.new_terrain(project, name.clone())?;
            let id = terrain.id;
            edits.push(RuleEdit::AddTerrain(terrain).into());
            id
        };
        on.insert(0, Value::Terrain(id));
        let look = SheetPlan { name, on, ..self.plan.clone() }.look(self.image_size)?;
        edits.push(Edit::AddRules { look: Arc::new(look), level, scope });
        Ok((id, Edit::Named("add terrain", edits)))
    }

    fn new_terrain(&self, project: &Project, name: String) -> Result<Terrain> {
        let code = project.rules.unused_terrain_code();
        Ok(Terrain {
            id: TerrainId::random(),
            code: code.ok_or_else(|| {
                error!("there are {} terrains already, which is the limit", TerrainCode::MAX)
            })?,
            name,
            color: self.colour,
            walkable: self.is_walkable,
            surface: Surface::Plain,
            groups: Vec::new(),
            layer: MAIN_TERRAIN.into(),
        })
    }
}
