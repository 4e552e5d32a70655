//! One frame of the map as plain data, which the renderer gets once egui has finished the frame. All of it is cheap
//! to make, since grids and sheets are shared.

use eframe::egui;

use super::cells::Cells;
use super::palette::{AnimationFrames, Swatch};
use crate::grid::Rect;
use crate::id::{LayerId, LevelId};
use crate::project::BlendMode;
use crate::tileset::{SheetId, Sheets};

/// What a frame is drawn for. Both can be on the screen together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Map,
    /// The minimap has no grids or sheets of its own. It draws the map's.
    Minimap,
}

/// Names a grid from one frame to the next, so that only its changes are uploaded.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum GridKey {
    Layer(LevelId, LayerId),
    Tint(LevelId, egui::Id),
}

/// A grid as it should be on the GPU.
pub struct GridSource {
    pub cells: Cells,
    /// What each index in `cells` stands for.
    pub palette: Vec<Swatch>,
    pub animation: AnimationFrames,
    /// The cells that can show in the view, which are uploaded first.
    pub in_view: Rect,
}

/// A quad, laid out as `Instance` in `tiles.wgsl`, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Instance {
    pub clip: [f32; 4],
    pub area: [f32; 4],
    pub sizes: [i32; 4],
    pub details: [i32; 4],
    pub colour: [f32; 4],
    pub footprint: f32,
    pub turn: [f32; 4],
    pub boxes: [f32; 4],
    pub lattice: [f32; 4],
}

/// A shader, with the textures that it reads.
#[derive(Clone, Copy, PartialEq)]
pub enum Material {
    /// Those tiles of a grid that are on one sheet.
    Tiles {
        grid: GridKey,
        sheet: SheetId,
    },
    /// Each cell of a grid in one colour.
    FlatColours {
        grid: GridKey,
    },
    Sprite {
        sheet: SheetId,
    },
}

/// Consecutive instances of one material and one blend mode.
pub struct Batch {
    pub material: Material,
    pub blend: BlendMode,
    pub instance_count: u32,
}

pub struct DrawList {
    pub target: Target,
    /// The renderer asks it for another frame while uploads are left.
    pub context: egui::Context,
    pub sheets: Sheets,
    pub grids: Vec<(GridKey, GridSource)>,
    pub instances: Vec<Instance>,
    pub batches: Vec<Batch>,
}

impl DrawList {
    pub fn push(&mut self, material: Material, blend: BlendMode, instance: Instance) {
        self.instances.push(instance);
        match self.batches.last_mut() {
            Some(batch) if batch.material == material && batch.blend == blend => batch.instance_count += 1,
            _ => self.batches.push(Batch { material, blend, instance_count: 1 }),
        }
    }
}
