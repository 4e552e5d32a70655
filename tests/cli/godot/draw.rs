//! Draws a decoded scene as Godot would: its visible tile layers and unturned sprites. It knows no groups.

use std::collections::BTreeMap;

use image::{RgbaImage, imageops};

use super::decoder::{Cell, Section, node, nodes, numbers, read_sections, resource, tile_layer, unquoted};
use crate::Folder;

pub fn draw(folder: &Folder, name: &str, (width, height): (u32, u32)) -> RgbaImage {
    let scene = read_sections(&folder.path(name));
    let mut painter =
        Painter { folder, scene: &scene, canvas: RgbaImage::new(width, height), textures: BTreeMap::new() };
    for node in nodes(&scene).filter(|node| !node.contains_key("visible")) {
        if node.contains_key("tile_map_data") {
            painter.draw_tile_layer(node);
        } else if node.contains_key("region_rect") {
            painter.draw_sprite(node);
        }
    }
    painter.canvas
}

struct Painter<'a> {
    folder: &'a Folder,
    scene: &'a [Section],
    canvas: RgbaImage,
    textures: BTreeMap<String, RgbaImage>,
}

fn vector(section: &Section, key: &str) -> [f64; 2] {
    numbers(section, key).unwrap_or_default()
}

impl Painter<'_> {
    fn draw_tile_layer(&mut self, layer: &Section) {
        let decoded = tile_layer(self.scene, layer, &self.folder.path(""));
        let position = vector(layer, "position");
        for cell in &decoded.cells {
            let origin = vector(&cell.properties, "texture_origin");
            let centre = [0, 1].map(|axis| {
                (f64::from(cell.at[axis]) + 0.5) * decoded.cell_size[axis] - origin[axis] + position[axis]
            });
            let pixels = self.pixels_of(cell);
            self.put(pixels, centre, layer);
        }
    }

    fn pixels_of(&mut self, cell: &Cell) -> RgbaImage {
        let size = vector(&cell.properties, "texture_region_size");
        let margin = vector(&cell.properties, "margins");
        let gap = vector(&cell.properties, "separation");
        let [x, y] = [0, 1].map(|axis| margin[axis] + f64::from(cell.tile[axis]) * (size[axis] + gap[axis]));
        let mut pixels = self.cut(&cell.texture, [x, y, size[0], size[1]]);
        if cell.transpose {
            pixels = imageops::flip_horizontal(&imageops::rotate90(&pixels));
        }
        if cell.flip_x {
            imageops::flip_horizontal_in_place(&mut pixels);
        }
        if cell.flip_y {
            imageops::flip_vertical_in_place(&mut pixels);
        }
        pixels
    }

    fn draw_sprite(&mut self, sprite: &Section) {
        let ancestors: Vec<_> =
            unquoted(&sprite["parent"]).split('/').map(|name| node(self.scene, name)).collect();
        let mut centre = vector(sprite, "position");
        for ancestor in &ancestors {
            let [x, y] = vector(ancestor, "position");
            centre[0] += x;
            centre[1] += y;
        }
        let texture = unquoted(&resource(self.scene, &sprite["texture"])["path"]);
        let pixels = self.cut(texture, numbers(sprite, "region_rect").unwrap());
        self.put(pixels, centre, ancestors[0]);
    }

    fn cut(&mut self, texture: &str, region: [f64; 4]) -> RgbaImage {
        let image = self.textures.entry(texture.into()).or_insert_with(|| self.folder.image(texture));
        let [x, y, width, height] = region.map(|number| number as u32);
        imageops::crop_imm(image, x, y, width, height).to_image()
    }

    /// Draws pixels round `centre`, with the opacity of `layer`.
    fn put(&mut self, mut pixels: RgbaImage, centre: [f64; 2], layer: &Section) {
        let [.., opacity] = numbers(layer, "modulate").unwrap_or([1.0; 4]);
        for pixel in pixels.pixels_mut() {
            pixel[3] = (f64::from(pixel[3]) * opacity).round() as u8;
        }
        let left = centre[0] - f64::from(pixels.width()) / 2.0;
        let top = centre[1] - f64::from(pixels.height()) / 2.0;
        imageops::overlay(&mut self.canvas, &pixels, left as i64, top as i64);
    }
}
