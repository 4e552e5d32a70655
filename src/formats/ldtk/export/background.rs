//! A level's background. LDtk has one picture a level, under everything else.

use serde_json::{Value, json};

use super::defaults::into_members;
use super::exporter::Exporter;
use crate::error::Result;
use crate::formats::ldtk::metadata::BackgroundMetadata;
use crate::formats::shared::Members;
use crate::grid::{PixelOffset, PixelSize};
use crate::id::TilesetId;
use crate::project::{ImageLayer, Level};
use crate::tileset::{Images, Picture};

const REPEAT: &str = "Repeat";
const UNSCALED: &str = "Unscaled";

impl<'a> Exporter<'a> {
    /// The level's members for its background, if it has one. One that came from LDtk goes before any other image.
    pub fn background(&mut self, level: &Level, level_size: PixelSize) -> Result<Members> {
        let imported = level.layers.iter().find(|layer| self.imported_background(layer.image()).is_some());
        let mut lowest = level.layers.iter().take_while(|layer| layer.grid().is_none());
        let has_picture = |image: &ImageLayer| image.picture.is_some();
        let chosen = imported.or_else(|| {
            lowest.find(|layer| layer.image().is_some_and(has_picture) && level.style_of(layer).visible)
        });
        let mut members = Members::new();
        for layer in &level.layers {
            let Some(image) = layer.image() else { continue };
            if chosen.is_none_or(|chosen| chosen.id != layer.id) {
                self.report.note(format!(
                    "image layer \"{}\" is left out, since LDtk has only one picture, under all else",
                    layer.name
                ));
            } else if let Some((picture, metadata)) = self.imported_background(Some(image)) {
                members = self.fitted_background(level, level_size, *image, picture, metadata)?;
            } else if let Some(picture) = image.picture {
                members = self.plain_background(picture, *image, level.style_of(layer).offset, level_size)?;
            }
        }
        Ok(members)
    }

    fn imported_background(
        &self,
        image: Option<&ImageLayer>,
    ) -> Option<(&'a Picture, &'a BackgroundMetadata)> {
        let id = image?.picture?;
        let metadata = self.metadata.background(id)?;
        let Images::Picture(picture) = &self.project.tileset(id)?.images else { return None };
        Some((picture, metadata))
    }

    /// The whole image, which LDtk fits to the level as it did before.
    fn fitted_background(
        &mut self,
        level: &Level,
        level_size: PixelSize,
        image: ImageLayer,
        picture: &Picture,
        metadata: &BackgroundMetadata,
    ) -> Result<Members> {
        let has_background = |settings: &&Members| settings.get("bgPos").is_some_and(Value::is_string);
        let settings = self.level_settings(level).filter(has_background).unwrap_or(&metadata.settings);
        let mode = match settings.get("bgPos").and_then(Value::as_str) {
            _ if image.repeat.contains(&true) => REPEAT,
            Some(REPEAT) | None => UNSCALED,
            Some(other) => other,
        };
        let pivot =
            ["bgPivotX", "bgPivotY"].map(|key| settings.get(key).and_then(Value::as_f64).unwrap_or(0.5));
        let file = self.atlas.bring_whole(&picture.image, &metadata.file)?;
        let position = metadata.size.map(|size| fit(size, level_size, mode, pivot));
        Ok(into_members(json!({
            "bgRelPath": file,
            "bgPos": mode,
            "bgPivotX": pivot[0],
            "bgPivotY": pivot[1],
            "__bgPos": position,
        })))
    }

    fn plain_background(
        &mut self,
        picture: TilesetId,
        image: ImageLayer,
        offset: PixelOffset,
        level_size: PixelSize,
    ) -> Result<Members> {
        let sheets = self.atlas.sheets();
        let Some(sheet) = sheets.first_of(picture) else { return Ok(Members::new()) };
        let size = sheet.image_size();
        Ok(into_members(json!({
            "bgRelPath": self.atlas.bring(sheet)?,
            "bgPos": if image.repeat.contains(&true) { REPEAT } else { UNSCALED },
            "bgPivotX": pivot_for(offset.x, level_size.width - size.width),
            "bgPivotY": pivot_for(offset.y, level_size.height - size.height),
            "__bgPos": {"topLeftPx": offset.to_array(), "scale": [1, 1], "cropRect": [0, 0, size.width, size.height]},
        })))
    }
}

/// Where LDtk puts an image of this size, how it scales it, and what it crops it to.
fn fit(image: [i32; 2], level: PixelSize, mode: &str, pivot: [f64; 2]) -> Value {
    let image = image.map(|side| f64::from(side.max(1)));
    let level = level.to_f64().to_array();
    let filling = [0, 1].map(|axis| level[axis] / image[axis]);
    let scale = match mode {
        "Contain" => [filling[0].min(filling[1]); 2],
        "Cover" => [filling[0].max(filling[1]); 2],
        "CoverDirty" => filling,
        _ => [1.0; 2],
    };
    let shown = [0, 1].map(|axis| image[axis].min(level[axis] / scale[axis]));
    let cropped = [0, 1].map(|axis| pivot[axis] * (image[axis] - shown[axis]));
    let corner = [0, 1].map(|axis| (pivot[axis] * (level[axis] - shown[axis] * scale[axis])) as i32);
    json!({"topLeftPx": corner, "scale": scale, "cropRect": [cropped[0], cropped[1], shown[0], shown[1]]})
}

/// The share of the `room` beside a picture that lies before it.
fn pivot_for(offset: i32, room: i32) -> f64 {
    if room == 0 { 0.0 } else { (f64::from(offset) / f64::from(room)).clamp(0.0, 1.0) }
}
