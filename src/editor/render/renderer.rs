//! The pipelines, and the paint callback that runs a [`Frame`].

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::{Color32, PaintCallbackInfo};
use eframe::egui_wgpu::{CallbackResources, CallbackTrait, RenderState, ScreenDescriptor};
use eframe::wgpu::{self, util::DeviceExt};

use super::frame::{Draw, Frame, GridKey, Instance, Slot, TilePalette};
use super::textures::{Gpu, GridTextures, Texture, palette_entry};
use crate::id::Id;
use crate::tileset::{Sheet, Sheets};

struct Renderer {
    colours: wgpu::BindGroupLayout,
    numbers: wgpu::BindGroupLayout,
    grid: wgpu::RenderPipeline,
    means: wgpu::RenderPipeline,
    sprite: wgpu::RenderPipeline,
    uploaded_sheets: Sheets,
    sheets: HashMap<Id, (Arc<image::RgbaImage>, Texture)>,
    layers: HashMap<Id, GridTextures<u16, TilePalette>>,
    tints: Vec<GridTextures<u8, Vec<Color32>>>,
    /// By [`Slot`].
    instances: [Option<wgpu::Buffer>; 2],
}

pub fn install(state: &RenderState) {
    let device = &state.device;
    let one_texture = |sample_type| {
        let ty = wgpu::BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let entries = &[wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        }];
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
    };
    let colours = one_texture(wgpu::TextureSampleType::Float { filterable: false });
    let numbers = one_texture(wgpu::TextureSampleType::Uint);
    let module = device.create_shader_module(wgpu::include_wgsl!("tiles.wgsl"));
    let pipeline = |fragment, groups: &[_]| pipeline(state, &module, fragment, groups);
    let renderer = Renderer {
        grid: pipeline("grid", &[Some(&colours), Some(&numbers), Some(&numbers)]),
        means: pipeline("means", &[None, Some(&numbers), Some(&numbers)]),
        sprite: pipeline("sprite", &[Some(&colours)]),
        colours,
        numbers,
        uploaded_sheets: Sheets::default(),
        sheets: HashMap::new(),
        layers: HashMap::new(),
        tints: Vec::new(),
        instances: [None, None],
    };
    state.renderer.write().callback_resources.insert(renderer);
}

fn pipeline(
    state: &RenderState,
    module: &wgpu::ShaderModule,
    fragment: &str,
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
) -> wgpu::RenderPipeline {
    let layout = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts, immediate_size: 0 };
    let instances = wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Sint32x4, 3 => Sint32x4, 4 => Float32x4, 5 => Float32, 6 => Float32x4],
    };
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let target =
        wgpu::ColorTargetState { format: state.target_format, blend, write_mask: wgpu::ColorWrites::ALL };
    let compilation_options = wgpu::PipelineCompilationOptions::default();
    state.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: Some(&state.device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("vertex"),
            compilation_options: compilation_options.clone(),
            buffers: &[Some(instances)],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: wgpu::MultisampleState::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options,
            targets: &[Some(target)],
        }),
        multiview_mask: None,
        cache: None,
    })
}

impl Renderer {
    fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, frame: &Frame) {
        let gpu = Gpu { device, queue, colours: &self.colours, numbers: &self.numbers };
        if !frame.sheets.is_same(&self.uploaded_sheets) {
            let mut old = std::mem::take(&mut self.sheets);
            for Sheet { tileset, image, .. } in frame.sheets.iter() {
                let kept = old.remove(&tileset.id).filter(|known| Arc::ptr_eq(&known.0, image));
                self.sheets.insert(
                    tileset.id,
                    kept.unwrap_or_else(|| (image.clone(), Texture::of_image(gpu, image))),
                );
            }
            self.uploaded_sheets = frame.sheets.clone();
            // Palettes hold places on the sheets.
            self.layers.clear();
        }
        let mut old_layers = std::mem::take(&mut self.layers);
        for grid in &frame.grids {
            let entries = || grid.palette.iter().map(|&tile| palette_entry(tile, &frame.sheets)).collect();
            let textures = GridTextures::updated(
                old_layers.remove(&grid.layer),
                gpu,
                &grid.cells,
                &grid.palette,
                entries,
            );
            self.layers.insert(grid.layer, textures);
        }
        let mut old_tints =
            if frame.slot == Slot::Map { std::mem::take(&mut self.tints) } else { Vec::new() }.into_iter();
        for tint in &frame.tints {
            let entries = || {
                tint.colours.iter().map(|colour| [0, 0, u32::from_le_bytes(colour.to_array()), 0]).collect()
            };
            self.tints.push(GridTextures::updated(old_tints.next(), gpu, &tint.grid, &tint.colours, entries));
        }
        let contents = bytemuck::cast_slice(&frame.instances);
        let buffer =
            wgpu::util::BufferInitDescriptor { label: None, contents, usage: wgpu::BufferUsages::VERTEX };
        self.instances[frame.slot as usize] =
            (!contents.is_empty()).then(|| device.create_buffer_init(&buffer));
    }

    fn bind(&self, draw: Draw, pass: &mut wgpu::RenderPass<'_>) {
        let (pipeline, sheet, grid) = match draw {
            Draw::Tiles { grid, sheet } => (&self.grid, Some(sheet), Some(grid)),
            Draw::Means { grid } => (&self.means, None, Some(grid)),
            Draw::Sprites { sheet } => (&self.sprite, Some(sheet), None),
        };
        pass.set_pipeline(pipeline);
        if let Some(sheet) = sheet {
            pass.set_bind_group(0, &self.sheets[&sheet].1.binding, &[]);
        }
        let (cells, palette) = match grid {
            Some(GridKey::Layer(id)) => (&self.layers[&id].cells, &self.layers[&id].palette),
            Some(GridKey::Tint(index)) => (&self.tints[index].cells, &self.tints[index].palette),
            None => return,
        };
        pass.set_bind_group(1, &cells.binding, &[]);
        pass.set_bind_group(2, &palette.binding, &[]);
    }
}

impl CallbackTrait for Frame {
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
        let Some(renderer) = resources.get::<Renderer>() else { return };
        let Some(instances) = &renderer.instances[self.slot as usize] else { return };
        pass.set_vertex_buffer(0, instances.slice(..));
        let mut first = 0;
        for &(draw, count) in &self.draws {
            renderer.bind(draw, pass);
            pass.draw(0..4, first..first + count);
            first += count;
        }
    }
}
