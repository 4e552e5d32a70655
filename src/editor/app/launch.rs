//! Opens the window, or says in plain words why it cannot be opened or has had to close.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use eframe::{egui, wgpu};

use super::editor::Editor;
use super::platform::{close_own_console, leave_quitting_to_the_editor};
use crate::editor::services::{Desktop, Rescue};
use crate::editor::ui::widgets::capitalised;
use crate::error::{Error, Result, error};

pub fn run(file: Option<PathBuf>) -> Result<()> {
    let has_closed_console = close_own_console();
    let outcome = show_window(file);
    if let Err(failure) = &outcome
        && has_closed_console
    {
        show_message_box(&failure.to_string());
    }
    outcome
}

fn show_window(file: Option<PathBuf>) -> Result<()> {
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
        let editor = Editor::new(creation, Box::new(Desktop::default()), file)?;
        if let Some(state) = &creation.wgpu_render_state {
            let rescue = editor.files.autosave.rescue();
            state.device.set_device_lost_callback(move |reason, cause| {
                if reason != wgpu::DeviceLostReason::Destroyed {
                    end_with_lost_device(&cause, &rescue);
                }
            });
        }
        Ok(Box::new(editor))
    });
    eframe::run_native("Warren", options, create).map_err(|cause| {
        error!(
            "cannot open a window: {}. `warren --help` lists what works without one",
            what_is_missing(&cause)
        )
    })
}

/// The process ends here, since `wgpu` panics on a lost device and then aborts it while unwinding.
fn end_with_lost_device(cause: &str, rescue: &Rescue) -> ! {
    let advice = match rescue.write_now() {
        Ok(()) => "Start Warren again, and it will offer to recover any unsaved work".into(),
        Err(failure) => format!("Your latest changes could not be stored: {failure}"),
    };
    let message =
        format!("the graphics device was lost ({cause}), as happens when its driver is reset. {advice}");
    let is_printed = writeln!(std::io::stderr(), "error: {message}").is_ok();
    // Whoever started the editor from the desktop sees no standard error.
    if !is_printed || !std::io::stderr().is_terminal() {
        show_message_box(&message);
    }
    std::process::exit(1)
}

fn show_message_box(message: &str) {
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Warren");
    dialog.set_description(capitalised(message)).show();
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
