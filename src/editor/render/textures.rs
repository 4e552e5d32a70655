//! Sheets, grids and palettes on the GPU, each uploaded only as far as it has changed.

use eframe::wgpu;

use crate::grid::{CHUNK, Cell, Grid, Rect, Size, chunk_area};
use crate::tileset::{Sheets, Tile};

const PALETTE_WIDTH: usize = 256;

#[derive(Clone, Copy)]
pub struct Gpu<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
    pub colours: &'a wgpu::BindGroupLayout,
    pub numbers: &'a wgpu::BindGroupLayout,
}

pub struct Texture {
    texture: wgpu::Texture,
    pub binding: wgpu::BindGroup,
}

impl Texture {
    fn new(gpu: Gpu<'_>, size: Size, format: wgpu::TextureFormat) -> Self {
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
        let binding = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: if format == wgpu::TextureFormat::Rgba8Unorm { gpu.colours } else { gpu.numbers },
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(&view),
            }],
        });
        Self { texture, binding }
    }

    fn write<T: bytemuck::Pod>(&self, gpu: Gpu<'_>, area: Rect, values: &[T], row_length: usize) {
        let origin = wgpu::Origin3d { x: area.min.x as u32, y: area.min.y as u32, z: 0 };
        let bytes_per_row = Some((row_length * size_of::<T>()) as u32);
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
            bytemuck::cast_slice(values),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None },
            extent(area.size()),
        );
    }

    pub fn of_image(gpu: Gpu<'_>, image: &image::RgbaImage) -> Self {
        let size = Size::new(image.width() as i32, image.height() as i32);
        let texture = Self::new(gpu, size, wgpu::TextureFormat::Rgba8Unorm);
        texture.write(gpu, size.rect(), image.as_raw(), 4 * image.width() as usize);
        texture
    }

    pub fn of_palette(gpu: Gpu<'_>, mut entries: Vec<[u32; 4]>) -> Self {
        let rows = entries.len().div_ceil(PALETTE_WIDTH);
        entries.resize(rows * PALETTE_WIDTH, [0; 4]);
        let size = Size::new(PALETTE_WIDTH as i32, rows as i32);
        let texture = Self::new(gpu, size, wgpu::TextureFormat::Rgba32Uint);
        texture.write(gpu, size.rect(), &entries, PALETTE_WIDTH);
        texture
    }
}

fn extent(size: Size) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.width as u32, height: size.height as u32, depth_or_array_layers: 1 }
}

/// A grid's texture and its palette's, with what was last uploaded to each.
pub struct GridTextures<T, P> {
    pub cells: Texture,
    pub palette: Texture,
    uploaded_cells: Grid<T>,
    uploaded_palette: P,
}

impl<T: bytemuck::Pod + Default + PartialEq, P: PartialEq + Clone> GridTextures<T, P> {
    pub fn updated(
        old: Option<Self>,
        gpu: Gpu<'_>,
        grid: &Grid<T>,
        palette: &P,
        entries: impl Fn() -> Vec<[u32; 4]>,
    ) -> Self {
        let format =
            if size_of::<T>() == 1 { wgpu::TextureFormat::R8Uint } else { wgpu::TextureFormat::R16Uint };
        let mut textures =
            old.filter(|old| old.uploaded_cells.size() == grid.size()).unwrap_or_else(|| Self {
                cells: Texture::new(gpu, grid.size(), format),
                palette: Texture::of_palette(gpu, entries()),
                uploaded_cells: Grid::new(grid.size()),
                uploaded_palette: palette.clone(),
            });
        if textures.uploaded_palette != *palette {
            (textures.palette, textures.uploaded_palette) =
                (Texture::of_palette(gpu, entries()), palette.clone());
        }
        let blank = [T::default(); _];
        for chunk in grid.chunks().unshared(textures.uploaded_cells.chunks()) {
            let area = chunk_area(chunk).intersection(grid.size().rect());
            textures.cells.write(gpu, area, grid.chunks().get(chunk).unwrap_or(&blank), CHUNK as usize);
        }
        textures.uploaded_cells = grid.clone();
        textures
    }
}

/// A tile as the shader's palette has it.
pub fn palette_entry(tile: Option<(Tile, bool)>, sheets: &Sheets) -> [u32; 4] {
    let entry = |(tile, floats): (Tile, bool)| {
        let (sheet, pixels) = sheets.locate(tile)?;
        let number = sheets.iter().position(|other| other.tileset.id == tile.tileset)? as u32 + 1;
        let Cell { x, y } = pixels.min;
        Some([
            x as u32 | (y as u32) << 16,
            number << 8 | u32::from(tile.flips.bits()),
            u32::from_le_bytes(sheet.mean_colour(pixels)),
            floats.into(),
        ])
    };
    tile.and_then(entry).unwrap_or_default()
}
