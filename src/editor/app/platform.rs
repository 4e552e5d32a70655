//! What the window needs on macOS and on Windows alone.

use eframe::{EventLoopBuilder, UserEvent};

/// The menu that `winit` makes by default ends the process on Cmd+Q. Without it, the key reaches the Quit command,
/// which asks about unsaved work.
#[cfg(target_os = "macos")]
pub fn leave_quitting_to_the_editor(builder: &mut EventLoopBuilder<UserEvent>) {
    use winit::platform::macos::EventLoopBuilderExtMacOS;
    builder.with_default_menu(false);
}

#[cfg(not(target_os = "macos"))]
pub fn leave_quitting_to_the_editor(_: &mut EventLoopBuilder<UserEvent>) {}

/// Closes the console that Windows opens for a program that is started from the desktop, and says whether there was one.
/// The program has to be a console one, or a shell would not wait for its commands. A shell's own console stays.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library has no call for consoles")]
pub fn close_own_console() -> bool {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
    let mut first_process = 0;
    // SAFETY: the list has room for the one id that is asked for, and `FreeConsole` takes nothing.
    unsafe { GetConsoleProcessList(&raw mut first_process, 1) == 1 && FreeConsole() != 0 }
}

#[cfg(not(windows))]
pub fn close_own_console() -> bool {
    false
}
