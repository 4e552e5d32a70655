//! The render pipelines, one for each fragment shader in `tiles.wgsl` and each blend mode.

use std::collections::HashMap;

use eframe::egui_wgpu::RenderState;
use eframe::wgpu::{self, BlendComponent, BlendFactor, BlendOperation};

use super::draw_list::Instance;
use super::texture::Layouts;
use crate::project::BlendMode;

/// The bind groups of the shader's three textures.
pub const SHEET_GROUP: u32 = 0;
pub const CELLS_GROUP: u32 = 1;
pub const PALETTE_GROUP: u32 = 2;

/// The fields of [`Instance`], in order.
const INSTANCE_ATTRIBUTES: [wgpu::VertexAttribute; 9] = wgpu::vertex_attr_array![
    0 => Float32x4,
    1 => Float32x4,
    2 => Sint32x4,
    3 => Sint32x4,
    4 => Float32x4,
    5 => Float32,
    6 => Float32x4,
    7 => Float32x4,
    8 => Float32x4,
];

pub struct Pipelines {
    module: wgpu::ShaderModule,
    target_format: wgpu::TextureFormat,
    colours: wgpu::BindGroupLayout,
    numbers: wgpu::BindGroupLayout,
    /// Few projects use any mode but the normal one, so the others are compiled when they are first drawn.
    by_mode: HashMap<BlendMode, Shaders>,
}

/// The pipelines of one blend mode.
pub struct Shaders {
    pub tiles: wgpu::RenderPipeline,
    pub flat_colours: wgpu::RenderPipeline,
    pub sprite: wgpu::RenderPipeline,
}

impl Pipelines {
    pub fn new(state: &RenderState, layouts: &Layouts) -> Self {
        let mut pipelines = Self {
            module: state.device.create_shader_module(wgpu::include_wgsl!("tiles.wgsl")),
            target_format: state.target_format,
            colours: layouts.colours.clone(),
            numbers: layouts.numbers.clone(),
            by_mode: HashMap::new(),
        };
        pipelines.prepare(&state.device, BlendMode::Normal);
        pipelines
    }

    pub fn prepare(&mut self, device: &wgpu::Device, mode: BlendMode) {
        if self.by_mode.contains_key(&mode) {
            return;
        }
        let colours = Some(&self.colours);
        let numbers = Some(&self.numbers);
        let shaders = Shaders {
            tiles: self.pipeline(device, mode, "tiles", &[colours, numbers, numbers]),
            flat_colours: self.pipeline(device, mode, "flat_colours", &[None, numbers, numbers]),
            sprite: self.pipeline(device, mode, "sprite", &[colours]),
        };
        self.by_mode.insert(mode, shaders);
    }

    pub fn get(&self, mode: BlendMode) -> Option<&Shaders> {
        self.by_mode.get(&mode)
    }

    fn pipeline(
        &self,
        device: &wgpu::Device,
        mode: BlendMode,
        fragment_shader: &str,
        bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
    ) -> wgpu::RenderPipeline {
        let module = &self.module;
        let constants = [("lies_on_white", f64::from(mode == BlendMode::Darken))];
        let layout = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts, immediate_size: 0 };
        let instances = wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &INSTANCE_ATTRIBUTES,
        };
        let target = wgpu::ColorTargetState {
            format: self.target_format,
            blend: Some(wgpu::BlendState { color: colour_blending(mode), alpha: BlendComponent::OVER }),
            write_mask: wgpu::ColorWrites::ALL,
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment_shader),
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: wgpu::PipelineCompilationOptions::default(),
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
                entry_point: Some(fragment_shader),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &constants,
                    ..Default::default()
                },
                targets: &[Some(target)],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// A mode that the GPU's fixed blending cannot express is drawn as the normal one.
fn colour_blending(mode: BlendMode) -> BlendComponent {
    let sum =
        |src_factor, dst_factor| BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
    let unweighted = sum(BlendFactor::One, BlendFactor::One);
    match mode {
        BlendMode::Add => unweighted,
        BlendMode::Multiply => sum(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha),
        BlendMode::Screen => sum(BlendFactor::One, BlendFactor::OneMinusSrc),
        BlendMode::Exclusion => sum(BlendFactor::OneMinusDst, BlendFactor::OneMinusSrc),
        BlendMode::Darken => BlendComponent { operation: BlendOperation::Min, ..unweighted },
        BlendMode::Lighten => BlendComponent { operation: BlendOperation::Max, ..unweighted },
        BlendMode::Normal
        | BlendMode::Overlay
        | BlendMode::ColourDodge
        | BlendMode::ColourBurn
        | BlendMode::HardLight
        | BlendMode::SoftLight
        | BlendMode::Difference => BlendComponent::OVER,
    }
}
