//! The render pipelines, one for each fragment shader in `tiles.wgsl`.

use eframe::egui_wgpu::RenderState;
use eframe::wgpu;

use super::draw_list::Instance;
use super::texture::Layouts;

/// The bind groups of the shader's three textures.
pub const SHEET_GROUP: u32 = 0;
pub const CELLS_GROUP: u32 = 1;
pub const PALETTE_GROUP: u32 = 2;

/// The fields of [`Instance`], in order.
const INSTANCE_ATTRIBUTES: [wgpu::VertexAttribute; 7] = wgpu::vertex_attr_array![
    0 => Float32x4,
    1 => Float32x4,
    2 => Sint32x4,
    3 => Sint32x4,
    4 => Float32x4,
    5 => Float32,
    6 => Float32x4,
];

pub struct Pipelines {
    pub tiles: wgpu::RenderPipeline,
    pub flat_colours: wgpu::RenderPipeline,
    pub sprite: wgpu::RenderPipeline,
}

impl Pipelines {
    pub fn new(state: &RenderState, Layouts { colours, numbers }: &Layouts) -> Self {
        let module = state.device.create_shader_module(wgpu::include_wgsl!("tiles.wgsl"));
        Self {
            tiles: pipeline(state, &module, "tiles", &[Some(colours), Some(numbers), Some(numbers)]),
            flat_colours: pipeline(state, &module, "flat_colours", &[None, Some(numbers), Some(numbers)]),
            sprite: pipeline(state, &module, "sprite", &[Some(colours)]),
        }
    }
}

fn pipeline(
    state: &RenderState,
    module: &wgpu::ShaderModule,
    fragment_shader: &str,
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
) -> wgpu::RenderPipeline {
    let layout = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts, immediate_size: 0 };
    let instances = wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &INSTANCE_ATTRIBUTES,
    };
    let target = wgpu::ColorTargetState {
        format: state.target_format,
        blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        write_mask: wgpu::ColorWrites::ALL,
    };
    state.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment_shader),
        layout: Some(&state.device.create_pipeline_layout(&layout)),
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
            compilation_options: wgpu::PipelineCompilationOptions::default(),
            targets: &[Some(target)],
        }),
        multiview_mask: None,
        cache: None,
    })
}
