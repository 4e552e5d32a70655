//! Opens the window, or says in plain words why it cannot be opened.

use std::path::PathBuf;

use eframe::egui;

use super::editor::Editor;
use crate::editor::services::Desktop;
use crate::error::{Error, Result, error};

pub fn run(file: Option<PathBuf>) -> Result<()> {
    let viewport = egui::ViewportBuilder::default()
        .with_title("Warren")
        .with_app_id("warren")
        .with_icon(eframe::icon_data::from_png_bytes(crate::assets::ICON).map_err(Error::new)?)
        .with_inner_size([1500.0, 920.0])
        .with_min_inner_size([960.0, 560.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let create: eframe::AppCreator =
        Box::new(|creation| Ok(Box::new(Editor::new(creation, Box::new(Desktop::default()), file)?)));
    eframe::run_native("Warren", options, create).map_err(|cause| {
        error!(
            "cannot open a window: {}. `warren --help` lists what works without one",
            what_is_missing(&cause)
        )
    })
}

fn what_is_missing(cause: &eframe::Error) -> String {
    let text = cause.to_string();
    let reason = without_source_line(&text).unwrap_or(&text);
    match cause {
        eframe::Error::Wgpu(_) => format!(
            "there are no usable graphics ({reason}). It needs Vulkan, Metal, DirectX 12 or OpenGL; \
             on Debian or Ubuntu, mesa-vulkan-drivers works with no graphics card"
        ),
        eframe::Error::WinitEventLoop(_) => format!("there is no display ({})", reason.trim_end_matches('.')),
        _ => reason.into(),
    }
}

/// The windowing library puts its own source line before the reason.
fn without_source_line(message: &str) -> Option<&str> {
    let (_, from_line_number) = message.rsplit_once(".rs:")?;
    let (_, reason) = from_line_number.split_once(": ")?;
    Some(reason)
}

/// The editor with no window, for the frame benchmark. It is no part of the library's API.
#[doc(hidden)]
pub fn windowless_editor(
    creation: &eframe::CreationContext<'_>,
    file: PathBuf,
    data: PathBuf,
) -> Result<impl eframe::App + use<>> {
    Editor::new(creation, Box::new(Desktop::with_data_folder(data)), Some(file))
}
