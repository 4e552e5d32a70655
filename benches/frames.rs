//! The time of the editor's frames on a huge level against a small one, with no window. The CPU time covers the
//! UI, the edits, tessellating, uploading and encoding; the rest is the wait for the graphics device.
#![expect(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, vec2};
use eframe::egui_wgpu::{RenderState, RendererOptions, ScreenDescriptor};
use eframe::{App, wgpu};
use warren::{Layout, Rules};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SCREEN: [u32; 2] = [1400, 860];
const MAP_CENTRE: Pos2 = Pos2::new(680.0, 440.0);
const FRAMES: usize = 60;

struct Window {
    app: Box<dyn App>,
    context: egui::Context,
    state: RenderState,
    target: wgpu::TextureView,
}

impl Window {
    fn open(side: usize, folder: &Path) -> Self {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/terrain.py");
        let terrain = String::from_utf8(
            Command::new("python3").args([script, &side.to_string()]).output().unwrap().stdout,
        )
        .unwrap();
        // A monster on about one ground cell in a hundred.
        let symbol = |(index, symbol)| if symbol == '.' && index % 101 == 0 { 'm' } else { symbol };
        let terrain: String = terrain.char_indices().map(symbol).collect();
        let path = folder.join(format!("{side}.warren"));
        Layout::from_text(&terrain)
            .unwrap()
            .tile(&Rules::load("keep").unwrap())
            .unwrap()
            .save(&path)
            .unwrap();
        let state = egui_kittest::wgpu::create_render_state(
            egui_kittest::wgpu::default_wgpu_setup(),
            RendererOptions::default(),
        );
        let mut creation = eframe::CreationContext::_new_kittest(egui::Context::default());
        creation.wgpu_render_state = Some(state.clone());
        let target = state.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SCREEN[0], height: SCREEN[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: state.target_format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let app = Box::new(warren::windowless_editor(&creation, path, folder.into()).unwrap());
        Self {
            app,
            context: creation.egui_ctx,
            state,
            target: target.create_view(&wgpu::TextureViewDescriptor::default()),
        }
    }

    /// The milliseconds on the CPU, and in all.
    fn frame(&mut self, events: Vec<Event>) -> [f64; 2] {
        let started = Instant::now();
        let screen_rect = Some(egui::Rect::from_min_size(Pos2::ZERO, SCREEN.map(|side| side as f32).into()));
        let input = egui::RawInput { screen_rect, events, ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| self.app.ui(ui, &mut eframe::Frame::_new_kittest()));
        let (RenderState { device, queue, .. }, mut renderer) = (&self.state, self.state.renderer.write());
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| renderer.update_texture(device, queue, id, delta));
        }
        output.textures_delta.clear();
        let (shapes, screen) = (
            self.context.tessellate(output.shapes, 1.0),
            ScreenDescriptor { size_in_pixels: SCREEN, pixels_per_point: 1.0 },
        );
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
        let on_cpu = started.elapsed();
        queue.submit(buffers);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        [on_cpu, started.elapsed()].map(|time| time.as_secs_f64() * 1e3)
    }

    fn press(&mut self, key: Key) {
        let event = |pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        self.frame(vec![event(true), event(false), Event::PointerMoved(MAP_CENTRE)]);
    }

    /// To `points` for a cell or, with none, until all of the level shows.
    fn zoom(&mut self, side: usize, points: Option<f32>) {
        self.press(Key::Home);
        let fitted = 755.0 / side as f32;
        points.into_iter().for_each(|points| _ = self.frame(vec![Event::Zoom(points / fitted)]));
    }

    fn button(&mut self, button: PointerButton, pressed: bool) {
        self.frame(vec![Event::PointerButton {
            pos: MAP_CENTRE,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        }]);
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Drags round a circle in both windows, frame by frame in turn.
fn measure(windows: &mut [Window; 2], button: PointerButton, radius: f32) -> [[f64; 2]; 2] {
    windows.iter_mut().for_each(|window| window.button(button, true));
    let frame = |index: usize| {
        let at = MAP_CENTRE + egui::emath::Rot2::from_angle(index as f32 * 0.1) * vec2(radius, 0.0);
        windows.each_mut().map(|window| window.frame(vec![Event::PointerMoved(at)]))
    };
    let frames: Vec<_> = (0..FRAMES).map(frame).collect();
    windows.iter_mut().for_each(|window| window.button(button, false));
    [0, 1].map(|window| [0, 1].map(|part| median(frames.iter().map(|frame| frame[window][part]).collect())))
}

fn main() {
    if !std::env::args().skip(1).filter(|word| !word.starts_with('-')).all(|word| "frames".contains(&word)) {
        return;
    }
    let (folder, sides) = (tempfile::tempdir().unwrap(), [64, 4096]);
    let mut windows = sides.map(|side| Window::open(side, folder.path()));
    println!("Frames on {}", windows[0].state.adapter.get_info().name);
    windows.iter_mut().for_each(|window| window.press(Key::B));
    let views = [
        ("zoomed in", Some(32.0), 200.0),
        ("at 8 points a cell", Some(8.0), 160.0),
        ("fully out", None, 120.0),
    ];
    for (view, points, radius) in views {
        for (action, button) in [("panning", PointerButton::Middle), ("painting", PointerButton::Primary)] {
            windows.iter_mut().zip(sides).for_each(|(window, side)| window.zoom(side, points));
            let [[small, small_whole], [huge, huge_whole]] = measure(&mut windows, button, radius);
            let (ratio, verdict) = (huge / small, if huge <= 2.0 * small { "met" } else { "MISSED" });
            println!(
                "{action} {view}: {huge:.2} ms of CPU against {small:.2}: {ratio:.2} (target at most 2: {verdict}); \
                 with drawing {huge_whole:.1} ms against {small_whole:.1}"
            );
        }
    }
}
