//! Times the editor's frames on a huge level, with no window.
//!
//! `frames` compares panning and painting with those on a small level, and `grids` compares an isometric and a
//! hexagonal level with it. `worlds` compares a project of 600 levels with one of a single level.
//! `longest` finds the longest frame while workers save, decode an image and tile. A frame's own time covers the UI,
//! the edits, tessellating, uploading and encoding; the rest is the wait for the graphics device.
#![expect(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, vec2};
use eframe::egui_wgpu::{RenderState, RendererOptions, ScreenDescriptor};
use eframe::{App, wgpu};
use rustix::time::{ClockId, clock_gettime};
use warren::{Layout, Rules};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SCREEN: [u32; 2] = [1400, 860];
const MAP_CENTRE: Pos2 = Pos2::new(680.0, 440.0);
/// How many points a square level's side takes when all of it shows.
const FITTED_POINTS: f32 = 755.0;
const SMALL_SIDE: usize = 64;
const HUGE_SIDE: usize = 4096;
const WORLD_LEVEL_SIDE: usize = 128;
const IMAGE_SIDE: u32 = 4096;
const FRAMES_PER_DRAG: usize = 60;
const LONGEST_FRAME_TARGET: f64 = 16.0;
/// The workers count as done once they have been idle after this many frames in a row.
const QUIET_FRAMES: usize = 60;
const PAUSE: Duration = Duration::from_millis(5);

/// A frame's times, in milliseconds.
#[derive(Clone, Copy)]
struct FrameTime {
    /// The time until the frame is handed to the graphics device.
    encoded: f64,
    /// The UI thread's CPU time over the same span, which leaves out the time that workers had its core.
    thread_cpu: f64,
    drawn: f64,
}

#[derive(Debug)]
struct DroppedFile(PathBuf);

impl egui::DroppedFile for DroppedFile {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}

struct Window {
    side: usize,
    app: Box<dyn App>,
    context: egui::Context,
    state: RenderState,
    target: wgpu::TextureView,
    /// The most CPU time that a frame has taken since this was last reset.
    longest_frame: f64,
    /// Whether frames are drawn once they are encoded. A software device takes so long that few would overlap with work.
    is_drawing: bool,
}

fn cpu_time(clock: ClockId) -> Duration {
    clock_gettime(clock).try_into().unwrap()
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

/// Saves a square level with a monster on about one ground cell in a hundred.
fn write_level(side: usize, rules: &str, path: &Path) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/terrain.py");
    let output = Command::new("python3").args([script, &side.to_string()]).output().unwrap();
    let terrain: String = String::from_utf8(output.stdout)
        .unwrap()
        .char_indices()
        .map(|(index, symbol)| if symbol == '.' && index % 101 == 0 { 'm' } else { symbol })
        .collect();
    let map = Layout::from_text(&terrain).unwrap().tile(&Rules::load(rules).unwrap()).unwrap();
    map.save(path).unwrap();
}

fn write_image(path: &Path, blue: u8) {
    let image =
        image::RgbaImage::from_fn(IMAGE_SIDE, IMAGE_SIDE, |x, y| [x as u8, y as u8, blue, u8::MAX].into());
    let unfinished = path.with_extension("tmp");
    image.save_with_format(&unfinished, image::ImageFormat::Png).unwrap();
    std::fs::rename(unfinished, path).unwrap();
}

fn raw_input(events: Vec<Event>) -> egui::RawInput {
    let screen_rect = Some(egui::Rect::from_min_size(Pos2::ZERO, SCREEN.map(|side| side as f32).into()));
    egui::RawInput { screen_rect, events, ..Default::default() }
}

impl Window {
    fn open(side: usize, rules: &str, folder: &Path) -> Self {
        let path = folder.join(format!("{rules}-{side}.warren"));
        write_level(side, rules, &path);
        Self::showing(&path, side).0
    }

    /// Also returns the milliseconds from the editor's start to the end of its first frame.
    fn showing(path: &Path, side: usize) -> (Self, f64) {
        let state = egui_kittest::wgpu::create_render_state(
            egui_kittest::wgpu::default_wgpu_setup(),
            RendererOptions::default(),
        );
        let mut creation = eframe::CreationContext::_new_kittest(egui::Context::default());
        creation.wgpu_render_state = Some(state.clone());
        let texture = state.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SCREEN[0], height: SCREEN[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: state.target_format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let target = texture.create_view(&wgpu::TextureViewDescriptor::default());
        let started = Instant::now();
        let app =
            Box::new(warren::windowless_editor(&creation, path.into(), path.with_extension("data")).unwrap());
        let mut window = Self {
            side,
            app,
            context: creation.egui_ctx,
            state,
            target,
            longest_frame: 0.0,
            is_drawing: false,
        };
        window.frame(Vec::new());
        (window, milliseconds(started.elapsed()))
    }

    fn frame(&mut self, events: Vec<Event>) -> FrameTime {
        let (time, _) = self.run(raw_input(events));
        self.longest_frame = self.longest_frame.max(time.thread_cpu);
        time
    }

    fn run(&mut self, input: egui::RawInput) -> (FrameTime, egui::PlatformOutput) {
        let started = Instant::now();
        let cpu_before = cpu_time(ClockId::ThreadCPUTime);
        let mut output = self.context.run_ui(input, |ui| self.app.ui(ui, &mut eframe::Frame::_new_kittest()));
        let RenderState { device, queue, .. } = &self.state;
        let mut renderer = self.state.renderer.write();
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in &deltas {
                renderer.update_texture(device, queue, id, delta);
            }
        }
        output.textures_delta.clear();
        let shapes = self.context.tessellate(output.shapes, 1.0);
        let screen = ScreenDescriptor { size_in_pixels: SCREEN, pixels_per_point: 1.0 };
        let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let mut buffers = renderer.update_buffers(device, queue, &mut encoder, &shapes, &screen);
        let colour = wgpu::RenderPassColorAttachment {
            view: &self.target,
            resolve_target: None,
            ops: wgpu::Operations::default(),
            depth_slice: None,
        };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(colour)],
            ..Default::default()
        });
        renderer.render(&mut pass.forget_lifetime(), &shapes, &screen);
        buffers.push(encoder.finish());
        let encoded = milliseconds(started.elapsed());
        let thread_cpu = milliseconds(cpu_time(ClockId::ThreadCPUTime).saturating_sub(cpu_before));
        queue.submit(if self.is_drawing { buffers } else { Vec::new() });
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        (FrameTime { encoded, thread_cpu, drawn: milliseconds(started.elapsed()) }, output.platform_output)
    }

    /// Draws frames until the workers are done, which shows in the CPU time that the process takes between frames,
    /// and until the editor has nothing left to upload.
    fn draw_until_quiet(&mut self) {
        let mut quiet_frames = 0;
        while quiet_frames < QUIET_FRAMES || self.context.requested_repaint_last_pass() {
            self.frame(Vec::new());
            let before = cpu_time(ClockId::ProcessCPUTime);
            std::thread::sleep(PAUSE);
            let is_quiet = cpu_time(ClockId::ProcessCPUTime).saturating_sub(before) < PAUSE / 2;
            quiet_frames = if is_quiet { quiet_frames + 1 } else { 0 };
        }
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(vec![event(true), event(false), Event::PointerMoved(MAP_CENTRE)]);
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.frame(vec![Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }]);
    }

    /// Clicks the topmost widget whose name starts with `prefix`. The frame that finds it is not timed.
    fn click(&mut self, prefix: &str) {
        self.context.enable_accesskit();
        let (_, output) = self.run(raw_input(Vec::new()));
        self.context.disable_accesskit();
        let nodes = output.accesskit_update.unwrap().nodes;
        let bounds = nodes
            .iter()
            .filter(|(_, node)| node.label().is_some_and(|label| label.starts_with(prefix)))
            .filter_map(|(_, node)| node.bounds())
            .min_by(|first, second| first.y0.total_cmp(&second.y0))
            .unwrap_or_else(|| panic!("there is no widget \"{prefix}\""));
        let pos = Pos2::new(bounds.x0.midpoint(bounds.x1) as f32, bounds.y0.midpoint(bounds.y1) as f32);
        self.frame(vec![Event::PointerMoved(pos)]);
        self.button(pos, PointerButton::Primary, true);
        self.button(pos, PointerButton::Primary, false);
    }

    fn drop_file(&mut self, path: &Path) {
        let mut input = raw_input(Vec::new());
        input.dropped_files.push(Arc::new(DroppedFile(path.into())));
        let (time, _) = self.run(input);
        self.longest_frame = self.longest_frame.max(time.thread_cpu);
    }

    /// Zooms to this many points a cell or, with none, until all of the level shows.
    fn zoom(&mut self, cell_points: Option<f32>) {
        self.press(Modifiers::NONE, Key::Home);
        if let Some(points) = cell_points {
            self.frame(vec![Event::Zoom(points / (FITTED_POINTS / self.side as f32))]);
        }
    }

    /// Prints the longest frame from the start of `act` until the work that it started is done.
    fn report_longest_frame(&mut self, name: &str, act: impl FnOnce(&mut Self)) {
        self.draw_until_quiet();
        self.longest_frame = 0.0;
        act(self);
        self.draw_until_quiet();
        let longest = self.longest_frame;
        let verdict = verdict(longest < LONGEST_FRAME_TARGET);
        println!(
            "longest frame during {name}: {longest:.2} ms of CPU (target under {LONGEST_FRAME_TARGET}: {verdict})"
        );
    }
}

fn median(frames: &[FrameTime], part: fn(&FrameTime) -> f64) -> f64 {
    middle(frames.iter().map(part).collect())
}

fn middle(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Drags round a circle in both windows, frame by frame in turn.
fn drag(windows: &mut [&mut Window; 2], button: PointerButton, radius: f32) -> [Vec<FrameTime>; 2] {
    let mut times = [Vec::new(), Vec::new()];
    for window in windows.iter_mut() {
        window.button(MAP_CENTRE, button, true);
    }
    for index in 0..FRAMES_PER_DRAG {
        let at = MAP_CENTRE + egui::emath::Rot2::from_angle(index as f32 * 0.1) * vec2(radius, 0.0);
        for (window, times) in windows.iter_mut().zip(&mut times) {
            times.push(window.frame(vec![Event::PointerMoved(at)]));
        }
    }
    for window in windows.iter_mut() {
        window.button(MAP_CENTRE, button, false);
    }
    times
}

fn compare_drags(windows: &mut [&mut Window; 2]) {
    for window in windows.iter_mut() {
        // A large level goes to the graphics device over many frames.
        window.draw_until_quiet();
        window.press(Modifiers::NONE, Key::B);
        window.is_drawing = true;
    }
    let views = [
        ("zoomed in", Some(32.0), 200.0),
        ("at 8 points a cell", Some(8.0), 160.0),
        ("fully out", None, 120.0),
    ];
    for (view, cell_points, radius) in views {
        for (action, button) in [("panning", PointerButton::Middle), ("painting", PointerButton::Primary)] {
            for window in windows.iter_mut() {
                window.zoom(cell_points);
            }
            let times = drag(windows, button, radius);
            let [base, other] = times.each_ref().map(|frames| median(frames, |frame| frame.encoded));
            let [base_drawn, other_drawn] =
                times.each_ref().map(|frames| median(frames, |frame| frame.drawn));
            let ratio = other / base;
            let verdict = verdict(ratio <= 2.0);
            println!(
                "{action} {view}: {other:.2} ms of CPU against {base:.2}: {ratio:.2} (target at most 2: {verdict}); \
                 with drawing {other_drawn:.1} ms against {base_drawn:.1}"
            );
        }
    }
}

fn report_longest_frames(window: &mut Window, folder: &Path) {
    window.is_drawing = false;
    window.draw_until_quiet();
    window.zoom(Some(8.0));
    window.press(Modifiers::NONE, Key::B);
    window.button(MAP_CENTRE, PointerButton::Primary, true);
    window.frame(vec![Event::PointerMoved(MAP_CENTRE + vec2(200.0, 0.0))]);
    window.button(MAP_CENTRE, PointerButton::Primary, false);
    let file = folder.join(format!("keep-{}.warren", window.side));
    let unpainted = std::fs::read(&file).unwrap();
    window.report_longest_frame("a save", |window| window.press(Modifiers::COMMAND, Key::S));
    assert!(std::fs::read(&file).unwrap() != unpainted, "nothing was saved");

    window.click("Rules");
    window.report_longest_frame("a rule change", |window| window.click("Enable "));
    window.report_longest_frame("undoing a rule change", |window| window.press(Modifiers::COMMAND, Key::Z));
    window.zoom(None);
    window.report_longest_frame("a rule change, fully out", |window| window.click("Enable "));

    window.click("Paint");
    window.zoom(Some(8.0));
    let image = folder.join("sheet.png");
    write_image(&image, 0);
    window.report_longest_frame("decoding a new image", |window| {
        window.drop_file(&image);
        window.draw_until_quiet();
        window.click("Add tileset");
    });
    window.report_longest_frame("decoding a changed image", |_| write_image(&image, u8::MAX));
}

/// A project with a file for each level, whose levels lie side by side in rows.
fn write_world(level_count: usize, folder: &Path) -> PathBuf {
    let path = folder.join(format!("world-{level_count}.warren"));
    write_level(WORLD_LEVEL_SIDE, "keep", &path);
    let script = format!(
        "project.file_per_level = true; project.seamless = true;
        for index in 1..{level_count} {{
            let copy = level.duplicate(`Room ${{index}}`);
            copy.x = index % 30 * level.width * level.cell_width;
            copy.y = index / 30 * level.height * level.cell_height;
        }}"
    );
    std::fs::write(folder.join("world.rhai"), script).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_warren"));
    assert!(command.arg("script").arg(&path).arg(folder.join("world.rhai")).status().unwrap().success());
    path
}

fn compare_worlds(folder: &Path) {
    let paths = [1, 600].map(|count| write_world(count, folder));
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..7 {
        for (path, times) in paths.iter().zip(&mut times) {
            let (mut window, time) = Window::showing(path, WORLD_LEVEL_SIDE);
            times.push(time);
            window.draw_until_quiet();
        }
    }
    let [one, many] = times.map(middle);
    let ratio = many / one;
    println!(
        "the first frame of 600 levels: {many:.1} ms against {one:.1} for one: {ratio:.2} (target at most 2: {})",
        verdict(ratio <= 2.0)
    );

    let [mut level, mut world] = paths.map(|path| Window::showing(&path, WORLD_LEVEL_SIDE).0);
    world.press(Modifiers::SHIFT, Key::W);
    for window in [&mut level, &mut world] {
        window.draw_until_quiet();
        window.is_drawing = true;
    }
    let times = drag(&mut [&mut level, &mut world], PointerButton::Middle, 120.0);
    let [level, world] = times.map(|frames| median(&frames, |frame| frame.encoded));
    let ratio = world / level;
    println!(
        "panning the world view of 600 levels: {world:.2} ms of CPU against {level:.2} for one level: {ratio:.2} (target at most 1: {})",
        verdict(ratio <= 1.0)
    );
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_picked = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word.as_str()));
    let folder = tempfile::tempdir().unwrap();
    if is_picked("worlds") {
        compare_worlds(folder.path());
    }
    if !["frames", "grids", "longest"].into_iter().any(is_picked) {
        return;
    }
    let mut huge = Window::open(HUGE_SIDE, "keep", folder.path());
    println!("Frames on {}", huge.state.adapter.get_info().name);
    if is_picked("frames") {
        compare_drags(&mut [&mut Window::open(SMALL_SIDE, "keep", folder.path()), &mut huge]);
    }
    if is_picked("grids") {
        for rules in ["crypt", "isles"] {
            println!("{rules} against keep");
            compare_drags(&mut [&mut huge, &mut Window::open(HUGE_SIDE, rules, folder.path())]);
        }
    }
    if is_picked("longest") {
        report_longest_frames(&mut huge, folder.path());
    }
}
