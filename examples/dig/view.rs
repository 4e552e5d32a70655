//! Draws the game. It takes the level's tiles once, and after that only those that digging changes.

use std::collections::BTreeMap;

use macroquad::prelude::*;
use warren::{Changes, DrawOrder, Error, Kind, Layer, Map, Sprite};

use crate::game::Game;

const STATUS_HEIGHT: f32 = 48.0;
/// How fast the player glides to their cell, in pixels of the level each second.
const WALKING_SPEED: f32 = 96.0;
const FRAMES_A_SECOND: f64 = 8.0;

pub struct View {
    textures: Vec<Texture2D>,
    /// From the bottom layer to the top one, each with its tiles.
    layers: Vec<(Layer, BTreeMap<DrawOrder, Sprite>)>,
    level_size: Vec2,
    player_kind: Kind,
    /// The middle of the player's picture, once that has been drawn.
    player_pixel: Option<Vec2>,
}

impl View {
    pub fn new(map: &Map) -> Result<Self, Error> {
        let mut textures = Vec::new();
        for image in map.images() {
            let [width, height] = image.size();
            let texture = Texture2D::from_rgba8(width as u16, height as u16, image.rgba()?);
            texture.set_filter(FilterMode::Nearest);
            textures.push(texture);
        }
        let mut layers = Vec::new();
        for layer in map.all_layers().into_iter().filter(|layer| layer.visible) {
            let tiles = map.tiles(&layer.name)?.iter().map(|tile| (tile.order, tile.sprite)).collect();
            layers.push((layer, tiles));
        }
        let player_kind = map.kinds().into_iter().find(|kind| kind.name == "player");
        Ok(Self {
            textures,
            layers,
            level_size: IVec2::from(map.this_level().pixel_size).as_vec2(),
            player_kind: player_kind.expect("the project has a player"),
            player_pixel: None,
        })
    }

    pub fn follow(&mut self, changes: &Changes) {
        for (layer, tiles) in &mut self.layers {
            for change in changes.tiles.iter().filter(|change| change.layer == layer.name) {
                for tile in &change.old {
                    tiles.remove(&tile.order);
                }
                for tile in &change.new {
                    tiles.insert(tile.order, tile.sprite);
                }
            }
        }
    }

    pub fn draw(&mut self, game: &Game) {
        let player = self.move_player(game);
        let milliseconds = (get_time() * 1000.0) as u64;
        clear_background(BLACK);
        for (layer, tiles) in &self.layers {
            for sprite in tiles.values() {
                self.draw_sprite(&game.map.animated(sprite, milliseconds));
            }
            let objects =
                game.objects.iter().filter(|object| object.layer == layer.name && object.kind != "start");
            for sprite in objects.filter_map(|object| object.sprite) {
                self.draw_sprite(&sprite);
            }
            if let Some((_, sprite)) = player.filter(|&(own_layer, _)| own_layer == layer.name) {
                self.draw_sprite(&sprite);
            }
        }
        draw_status(game);
    }

    /// Glides the player towards their cell. Returns their layer and sprite, which are made from those of the start.
    fn move_player<'a>(&mut self, game: &'a Game) -> Option<(&'a str, Sprite)> {
        let goal = Vec2::from(game.map.centre_of(game.player.x, game.player.y));
        let pixel = self.player_pixel.get_or_insert(goal);
        let way = goal - *pixel;
        *pixel += way.clamp_length_max(WALKING_SPEED * get_frame_time());

        let action = if way.length() < 0.01 { "idle" } else { "walk" };
        let side = match game.facing.y {
            -1 => "_up",
            0 => "_side",
            _ => "",
        };
        let frames = self.player_kind.animations.get(&format!("{action}{side}"))?;
        let mut frame = frames[(get_time() * FRAMES_A_SECOND) as usize % frames.len()];
        frame.flip_x = game.facing.x < 0;

        let start = game.objects.iter().find(|object| object.kind == "start")?;
        let mut sprite = game.map.with_picture(&start.sprite?, frame);
        sprite.target.x = pixel.x - sprite.target.width / 2.0;
        sprite.target.y = pixel.y - sprite.target.height / 2.0;
        Some((&start.layer, sprite))
    }

    fn draw_sprite(&self, sprite: &Sprite) {
        // A whole number keeps the pixels square.
        let zoom = (vec2(screen_width(), screen_height() - STATUS_HEIGHT) / self.level_size)
            .min_element()
            .floor()
            .max(1.0);
        let texture = &self.textures[sprite.picture.image];
        let source = sprite.picture.source;
        let colour = Color::new(1.0, 1.0, 1.0, sprite.opacity);
        let mut vertices = Vec::new();
        for ([x, y], [across, down]) in sprite.corners().into_iter().zip([[0, 0], [1, 0], [1, 1], [0, 1]]) {
            let pixel = uvec2(source.x + across * source.width, source.y + down * source.height);
            let uv = pixel.as_vec2() / texture.size();
            vertices.push(Vertex::new(x * zoom, y * zoom + STATUS_HEIGHT, 0.0, uv.x, uv.y, colour));
        }
        draw_mesh(&Mesh { vertices, indices: vec![0, 1, 2, 0, 2, 3], texture: Some(texture.clone()) });
    }
}

fn draw_status(game: &Game) {
    let advice = if game.has_won {
        "You are out, and rich! R plays again."
    } else if game.chests_left() == 0 {
        "Now find the stairs. R starts again."
    } else if game.swings_left == 0 {
        "The pick has broken. R starts again."
    } else {
        "Walk into rock to dig. Take every chest."
    };
    let counts = format!("Swings {}  Chests {}  Gold {}", game.swings_left, game.chests_left(), game.gold);
    draw_rectangle(0.0, 0.0, screen_width(), STATUS_HEIGHT, BLACK);
    draw_text(&counts, 16.0, 32.0, 28.0, GOLD);
    draw_text(advice, 420.0, 32.0, 28.0, WHITE);
}
