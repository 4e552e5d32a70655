//! Where an image comes from, as it is stored.

use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Result, error};
use crate::formats::shared::{reference, resolve};
use crate::tileset::ImageSource;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum ImageFile {
    Builtin(String),
    /// The path is relative to the file that holds it.
    File(String),
    /// The bytes of an image file, in base64.
    Embedded(String),
    /// The path of a map, and its picture as a PNG in base64.
    Map {
        file: String,
        png: String,
    },
    /// The path of a tileset file that could not be read.
    Missing(String),
}

impl ImageFile {
    pub fn of(source: &ImageSource, folder: &Path) -> Result<Self> {
        Ok(match source {
            ImageSource::Builtin(name) => Self::Builtin(name.clone()),
            ImageSource::File(path) => Self::File(reference(path, folder)?),
            ImageSource::Embedded(bytes) => Self::Embedded(STANDARD.encode(bytes)),
            ImageSource::Map { path, png } => {
                Self::Map { file: reference(path, folder)?, png: STANDARD.encode(png) }
            }
            ImageSource::Missing(path) => Self::Missing(reference(path, folder)?),
        })
    }

    pub fn into_model(self, folder: &Path) -> Result<ImageSource> {
        Ok(match self {
            Self::Builtin(name) => ImageSource::Builtin(name),
            Self::File(path) => ImageSource::File(resolve(&path, folder)?),
            Self::Embedded(text) => ImageSource::Embedded(decode(&text)?),
            Self::Map { file, png } => ImageSource::Map { path: resolve(&file, folder)?, png: decode(&png)? },
            Self::Missing(path) => ImageSource::Missing(resolve(&path, folder)?),
        })
    }
}

fn decode(text: &str) -> Result<Arc<[u8]>> {
    match STANDARD.decode(text) {
        Ok(bytes) => Ok(bytes.into()),
        Err(cause) => Err(error!("an embedded image is not valid base64 ({cause})")),
    }
}
