//! The paint callback that uploads what a [`DrawList`] needs, and draws it.

use eframe::egui::PaintCallbackInfo;
use eframe::egui_wgpu::{CallbackResources, CallbackTrait, RenderState, ScreenDescriptor};
use eframe::wgpu::{self, util::DeviceExt};

use super::draw_list::{Batch, DrawList, GridKey, Instance, Material, Target};
use super::grid_textures::GridTextures;
use super::pipelines::{CELLS_GROUP, PALETTE_GROUP, Pipelines, SHEET_GROUP};
use super::sheet_textures::SheetTextures;
use super::texture::{Gpu, Layouts};
use crate::tileset::SheetId;

const QUAD_CORNERS: u32 = 4;

/// What stays on the GPU from frame to frame.
struct Renderer {
    layouts: Layouts,
    pipelines: Pipelines,
    sheets: SheetTextures,
    grids: GridTextures,
    /// The instances of each [`Target`].
    instances: [Option<wgpu::Buffer>; 2],
}

/// Without this, frames draw nothing.
pub fn install(state: &RenderState) {
    let layouts = Layouts::new(&state.device);
    let renderer = Renderer {
        pipelines: Pipelines::new(state, &layouts),
        layouts,
        sheets: SheetTextures::default(),
        grids: GridTextures::default(),
        instances: [None, None],
    };
    state.renderer.write().callback_resources.insert(renderer);
}

impl Renderer {
    fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, list: &DrawList) {
        self.instances[list.target as usize] = instance_buffer(device, &list.instances);
        for batch in &list.batches {
            self.pipelines.prepare(device, batch.blend);
        }
        if list.target == Target::Minimap {
            return;
        }
        let gpu = Gpu { device, queue, layouts: &self.layouts };
        self.sheets.follow(gpu, &list.sheets);
        self.grids.follow(gpu, &list.grids, &list.sheets);
        if !self.sheets.is_up_to_date() || !self.grids.is_up_to_date() {
            list.context.request_repaint();
        }
    }

    fn draw(&self, list: &DrawList, pass: &mut wgpu::RenderPass<'_>) {
        let Some(instances) = &self.instances[list.target as usize] else { return };
        pass.set_vertex_buffer(0, instances.slice(..));
        let mut first = 0;
        for batch in &list.batches {
            let end = first + batch.instance_count;
            if self.bind(batch, pass) {
                pass.draw(0..QUAD_CORNERS, first..end);
            }
            first = end;
        }
    }

    /// Returns false if a texture of the material is not on the GPU yet.
    fn bind(&self, batch: &Batch, pass: &mut wgpu::RenderPass<'_>) -> bool {
        let Some(shaders) = self.pipelines.get(batch.blend) else { return false };
        match batch.material {
            Material::Tiles { grid, sheet } => {
                pass.set_pipeline(&shaders.tiles);
                self.bind_sheet(sheet, pass) && self.bind_grid(grid, pass)
            }
            Material::FlatColours { grid } => {
                pass.set_pipeline(&shaders.flat_colours);
                self.bind_grid(grid, pass)
            }
            Material::Sprite { sheet } => {
                pass.set_pipeline(&shaders.sprite);
                self.bind_sheet(sheet, pass)
            }
        }
    }

    fn bind_sheet(&self, sheet: SheetId, pass: &mut wgpu::RenderPass<'_>) -> bool {
        let Some(texture) = self.sheets.get(sheet) else { return false };
        pass.set_bind_group(SHEET_GROUP, &texture.binding, &[]);
        true
    }

    fn bind_grid(&self, grid: GridKey, pass: &mut wgpu::RenderPass<'_>) -> bool {
        let Some((cells, palette)) = self.grids.get(grid) else { return false };
        pass.set_bind_group(CELLS_GROUP, &cells.binding, &[]);
        pass.set_bind_group(PALETTE_GROUP, &palette.binding, &[]);
        true
    }
}

fn instance_buffer(device: &wgpu::Device, instances: &[Instance]) -> Option<wgpu::Buffer> {
    if instances.is_empty() {
        return None;
    }
    Some(device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(instances),
        usage: wgpu::BufferUsages::VERTEX,
    }))
}

impl CallbackTrait for DrawList {
    fn prepare(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        _: &ScreenDescriptor,
        _: &mut wgpu::CommandEncoder,
        resources: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        if let Some(renderer) = resources.get_mut::<Renderer>() {
            renderer.upload(device, queue, self);
        }
        Vec::new()
    }

    fn paint(
        &self,
        _: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &CallbackResources,
    ) {
        if let Some(renderer) = resources.get::<Renderer>() {
            renderer.draw(self, pass);
        }
    }
}
