//! A texture that the shaders can read, and writing to a part of it.

use eframe::wgpu;

const PALETTE_WIDTH: usize = 256;

/// The two ways in which a shader binds one texture.
pub struct Layouts {
    pub colours: wgpu::BindGroupLayout,
    pub numbers: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            colours: layout_for(device, wgpu::TextureSampleType::Float { filterable: false }),
            numbers: layout_for(device, wgpu::TextureSampleType::Uint),
        }
    }
}

fn layout_for(device: &wgpu::Device, sample_type: wgpu::TextureSampleType) -> wgpu::BindGroupLayout {
    let view_dimension = wgpu::TextureViewDimension::D2;
    let entry = wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty: wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false },
        count: None,
    };
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &[entry] })
}

/// All that it takes to make and fill textures.
#[derive(Clone, Copy)]
pub struct Gpu<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
    pub layouts: &'a Layouts,
}

/// A texture that starts as all zeros. Its sizes and corners are `[x, y]`, in texels.
pub struct Texture {
    texture: wgpu::Texture,
    pub binding: wgpu::BindGroup,
}

impl Texture {
    pub fn for_image(gpu: Gpu<'_>, size: [u32; 2]) -> Self {
        Self::new(gpu, size, wgpu::TextureFormat::Rgba8Unorm, &gpu.layouts.colours)
    }

    pub fn for_cells(gpu: Gpu<'_>, size: [u32; 2]) -> Self {
        Self::new(gpu, size, wgpu::TextureFormat::R16Uint, &gpu.layouts.numbers)
    }

    pub fn of_palette(gpu: Gpu<'_>, mut entries: Vec<[u32; 4]>) -> Self {
        let rows = entries.len().div_ceil(PALETTE_WIDTH);
        entries.resize(rows * PALETTE_WIDTH, [0; 4]);
        let size = [PALETTE_WIDTH as u32, rows as u32];
        let texture = Self::new(gpu, size, wgpu::TextureFormat::Rgba32Uint, &gpu.layouts.numbers);
        texture.write(gpu, [0, 0], size, &entries, PALETTE_WIDTH);
        texture
    }

    fn new(
        gpu: Gpu<'_>,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        layout: &wgpu::BindGroupLayout,
    ) -> Self {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
        let entry = wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) };
        let binding = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &[entry],
        });
        Self { texture, binding }
    }

    /// `row_length` is the number of `values` from one row to the next.
    pub fn write<T: bytemuck::Pod>(
        &self,
        gpu: Gpu<'_>,
        [x, y]: [u32; 2],
        size: [u32; 2],
        values: &[T],
        row_length: usize,
    ) {
        let bytes_per_row = Some((row_length * size_of::<T>()) as u32);
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x, y, z: 0 },
                ..self.texture.as_image_copy()
            },
            bytemuck::cast_slice(values),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None },
            extent(size),
        );
    }
}

fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}
