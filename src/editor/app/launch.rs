//! Opens the window, or says in plain words why it cannot be opened or has had to close.

use std::io::IsTerminal;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use eframe::{egui, wgpu};

use super::editor::{DeviceLoss, Editor};
use super::platform::{close_own_console, leave_quitting_to_the_editor};
use crate::editor::services::Desktop;
use crate::editor::ui::widgets::capitalised;
use crate::error::{Error, Result, error};

pub fn run(file: Option<PathBuf>) -> Result<()> {
    let has_closed_console = close_own_console();
    let device_loss = DeviceLoss::default();
    let outcome = run_until_device_is_lost(file, &device_loss);
    // Whoever started the editor from the desktop sees no standard error.
    let is_unseen = has_closed_console || device_loss.get().is_some() && !std::io::stderr().is_terminal();
    if let Err(failure) = &outcome
        && is_unseen
    {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Warren");
        dialog.set_description(capitalised(&failure.to_string())).show();
    }
    outcome
}

/// `egui_wgpu` panics when it draws on a lost device. Unwinding drops the editor, which writes its unsaved work.
fn run_until_device_is_lost(file: Option<PathBuf>, device_loss: &DeviceLoss) -> Result<()> {
    let usual_hook = panic::take_hook();
    let watched = device_loss.clone();
    panic::set_hook(Box::new(move |report| {
        if watched.get().is_none() {
            usual_hook(report);
        }
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| show_window(file, device_loss)));
    match device_loss.get() {
        Some(reason) => Err(error!(
            "the graphics device was lost ({reason}), as happens when its driver is reset. Start Warren again, and it \
             will offer to recover any unsaved work"
        )),
        None => outcome.unwrap_or_else(|payload| panic::resume_unwind(payload)),
    }
}

fn show_window(file: Option<PathBuf>, device_loss: &DeviceLoss) -> Result<()> {
    let viewport = egui::ViewportBuilder::default()
        .with_title("Warren")
        .with_app_id("warren")
        .with_icon(eframe::icon_data::from_png_bytes(crate::assets::ICON).map_err(Error::new)?)
        .with_inner_size([1500.0, 920.0])
        .with_min_inner_size([960.0, 560.0]);
    let options = eframe::NativeOptions {
        viewport,
        event_loop_builder: Some(Box::new(leave_quitting_to_the_editor)),
        ..Default::default()
    };
    let create: eframe::AppCreator = Box::new(|creation| {
        if let Some(state) = &creation.wgpu_render_state {
            watch_device(&state.device, device_loss.clone(), creation.egui_ctx.clone());
        }
        let mut editor = Editor::new(creation, Box::new(Desktop::default()), file)?;
        editor.window.device_loss = device_loss.clone();
        Ok(Box::new(editor))
    });
    eframe::run_native("Warren", options, create).map_err(|cause| {
        error!(
            "cannot open a window: {}. `warren --help` lists what works without one",
            what_is_missing(&cause)
        )
    })
}

fn watch_device(device: &wgpu::Device, device_loss: DeviceLoss, context: egui::Context) {
    device.set_device_lost_callback(move |reason, message| {
        if reason != wgpu::DeviceLostReason::Destroyed {
            device_loss.get_or_init(|| message);
            context.request_repaint();
        }
    });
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
