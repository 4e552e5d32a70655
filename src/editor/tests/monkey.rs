//! A monkey test, which clicks, drags and types at random.

use std::collections::HashSet;

use eframe::egui::{Event, Key, PointerButton, Pos2, pos2, vec2};
use egui_kittest::Node;
use egui_kittest::kittest::NodeT;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::driver::{SMALL_SCREEN, Window};
use crate::editor::model::{Command, entries};
use crate::formats::{self, Sources};

const WINDOWS: usize = 10;
const ACTIONS_PER_WINDOW: usize = 1000;
const LONGEST_DRAG: f32 = 60.0;
const TEXTS: [&str; 7] = ["", "0", "-1", "3", "던전", "@", "a/b"];
const EDITING_KEYS: [Key; 5] = [Key::Escape, Key::Escape, Key::Enter, Key::Tab, Key::Backspace];

struct Monkey {
    dice: Pcg32,
}

impl Monkey {
    fn act(&mut self, window: &mut Window) {
        match self.dice.random_range(0..20) {
            0..12 => self.click_or_drag(window),
            12..17 => {
                let shortcuts: Vec<_> = entries().flat_map(|(_, entry)| entry.keys).collect();
                let shortcut = self.choose(&shortcuts);
                window.queue_shortcut(shortcut.modifiers, shortcut.logical_key);
            }
            17 => window.queue(Event::Text(self.choose(&TEXTS).into())),
            _ => window.queue_press(self.choose(&EDITING_KEYS)),
        }
        window.run_frames(1);
        close_slow_seed_browser(window);
        window.finish_jobs();
    }

    fn choose<T: Copy>(&mut self, options: &[T]) -> T {
        *options.choose(&mut self.dice).unwrap()
    }

    fn click_or_drag(&mut self, window: &mut Window) {
        let from = self.choose_point(window);
        let is_drag = self.dice.random_ratio(1, 4);
        let mut to = from;
        if is_drag {
            let reach = -LONGEST_DRAG..LONGEST_DRAG;
            to += vec2(self.dice.random_range(reach.clone()), self.dice.random_range(reach));
        }
        let button =
            if self.dice.random_ratio(1, 8) { PointerButton::Secondary } else { PointerButton::Primary };
        window.queue_hover(from);
        window.button_down(from, button);
        if is_drag {
            window.queue_hover(to);
        }
        window.button_up(to, button);
    }

    /// Most points of the screen are on nothing, so two in three are the centre of a widget.
    fn choose_point(&mut self, window: &Window) -> Pos2 {
        let [width, height] = SMALL_SCREEN;
        let anywhere = pos2(self.dice.random_range(0.0..width), self.dice.random_range(0.0..height));
        if self.dice.random_ratio(1, 3) {
            return anywhere;
        }
        let centres: Vec<_> =
            window.widgets().filter(is_usable).map(|widget| widget.rect().center()).collect();
        match centres.choose(&mut self.dice) {
            Some(&centre) if centre.is_finite() => centre,
            _ => anywhere,
        }
    }
}

fn is_usable(widget: &Node) -> bool {
    let node = widget.accesskit_node();
    node.label().is_some() && node.bounding_box().is_some() && !node.is_disabled()
}

/// The Seeds window would go on to make 120 levels, however large they are.
fn close_slow_seed_browser(window: &mut Window) {
    let generator = &window.workspace().generator;
    let levels_are_large = generator.recipe.settings.values().any(|&value| value > 20);
    if generator.browses_seeds && levels_are_large {
        window.dispatch(Command::BrowseSeeds);
    }
}

#[test]
fn ten_thousand_random_clicks_and_keys_leave_a_project_that_saves_and_opens() {
    let seed = std::env::var("WARREN_MONKEY_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut monkey = Monkey { dice: Pcg32::seed_from_u64(seed) };
    let mut revisions = HashSet::new();
    for _ in 0..WINDOWS {
        let mut window = Window::of_size(SMALL_SCREEN);
        for _ in 0..ACTIONS_PER_WINDOW {
            monkey.act(&mut window);
            revisions.insert(window.document().revision());
        }
        let path = window.path("a.warren");
        formats::save_project(window.project(), &path, &Sources::default()).unwrap();
        formats::open(&path, None).unwrap();
    }
    assert!(revisions.len() > 200, "only {} edits were made", revisions.len());
}
