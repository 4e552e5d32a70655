//! A picture of a sheet's rules at work on a small sample level, made on a worker.

use eframe::egui::{self, ColorImage, TextureHandle};

use crate::editor::services::{Job, Workers};
use crate::error::Result;
use crate::formats::{self, text};
use crate::grid::PixelSize;
use crate::project::{TiledLevel, ground_terrains};
use crate::rules::{SheetPlan, Value};
use crate::scene::{Flat, compose};
use crate::tileset::Sheets;

/// The sample has every kind of corner, a hole, thin arms and an island.
const SAMPLE: &str = "\
###########
#....###.##
#......#..#
#..#...##.#
#.........#
##.##..#.##
#..###.####
#########.#
###########";
/// A picture wider than this is shrunk to [`SHRUNK_SIZE`], so that any GPU takes it.
const MAX_WIDTH: u32 = 2048;
const SHRUNK_SIZE: [u32; 2] = [1100, 900];

pub struct SheetPreview {
    workers: Workers,
    /// The plan that the last job was started for.
    plan: Option<SheetPlan>,
    job: Job<TextureHandle>,
    picture: Option<Result<TextureHandle>>,
}

impl SheetPreview {
    pub fn new(workers: &Workers) -> Self {
        Self { workers: workers.clone(), plan: None, job: Job::default(), picture: None }
    }

    /// The latest picture, or why there is none. An old picture stands in until the new one is ready.
    pub fn picture(&self) -> Option<&Result<TextureHandle>> {
        self.picture.as_ref()
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.job.is_running()
    }

    /// Brings the picture a step nearer to `plan`, once `sheets` has the plan's image. Call it each frame.
    pub fn follow(&mut self, plan: &SheetPlan, sheets: &Sheets) {
        if let Some(picture) = self.job.poll() {
            self.picture = Some(picture);
            self.workers.context().request_repaint();
        }
        if self.job.is_running() || self.plan.as_ref() == Some(plan) {
            return;
        }
        let Some(sheet) = sheets.first_of(plan.tileset.id) else { return };
        self.plan = Some(plan.clone());
        self.picture.take_if(|picture| picture.is_err());

        let context = self.workers.context().clone();
        let image_size = sheet.image_size();
        let plan = plan.clone();
        let sheets = sheets.clone();
        self.job.start(&self.workers, "Drawing the preview", move |_| {
            let pixels = draw_sample(plan, image_size, sheets)?;
            Ok(context.load_texture("preview", pixels, egui::TextureOptions::NEAREST))
        });
    }
}

fn draw_sample(plan: SheetPlan, image_size: PixelSize, mut sheets: Sheets) -> Result<ColorImage> {
    // The sample has only rooms, so they get the tiles whichever terrain the plan draws.
    let mut look = SheetPlan { on: vec![Value::Walkable], ..plan }.look(image_size)?;
    look.rules.terrains = ground_terrains();
    let level = TiledLevel::new(formats::new_project(&text::parse(SAMPLE)?, &look)?, 0)?;
    sheets.follow(&look.tilesets);
    let mut picture = compose(&Flat::of(&level, &sheets), &sheets)?;
    if picture.width() > MAX_WIDTH {
        let [width, height] = SHRUNK_SIZE;
        picture = image::imageops::thumbnail(&picture, width, height);
    }
    Ok(ColorImage::from_rgba_unmultiplied([picture.width() as usize, picture.height() as usize], &picture))
}
