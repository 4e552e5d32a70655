//! Hearts, keys and treasure, and a banner when the game has something to say.

use eframe::egui::{self, Align2, Color32, FontId, Rect, Response, Ui, Vec2, vec2};
use lucide_icons::Icon;

use super::Session;
use crate::editor::art::Art;
use crate::editor::theme;
use crate::field::Field;
use crate::grid::Cell;
use crate::id::Id;
use crate::play::{Driver, Outcome, TICKS_PER_SECOND};
use crate::project::{Entity, kinds};
use crate::tileset::Tile;

const ICON: f32 = 32.0;
/// More health than this is a number.
const MOST_HEARTS: f64 = 10.0;
/// Their places on the built-in sprite sheet, each with what stands in where a project lacks that.
const HEART: (i32, Icon, Color32) = (0, Icon::Heart, theme::BAD);
const LOST_HEART: (i32, Icon, Color32) = (1, Icon::Heart, theme::CONTROL);
const COIN: (i32, Icon, Color32) = (2, Icon::Coins, theme::ACCENT);

struct Row<'a> {
    ui: &'a Ui,
    art: &'a Art,
    next: egui::Pos2,
}

impl Row<'_> {
    fn tile(&mut self, tile: Tile) {
        self.art.paint_tile(
            self.ui.painter(),
            tile,
            Rect::from_min_size(self.next, Vec2::splat(ICON)),
            Color32::WHITE,
        );
        self.next.x += ICON - 4.0;
    }

    fn icon(&mut self, (column, icon, colour): (i32, Icon, Color32)) {
        match Some(Tile::new(Id::named("sprites"), Cell::new(column, 7)))
            .filter(|&it| self.art.sheets.locate(it).is_some())
        {
            Some(tile) => self.tile(tile),
            None => self.text(&icon.unicode().to_string(), colour),
        }
    }

    fn text(&mut self, text: &str, colour: Color32) {
        let at = self.next + vec2(4.0, ICON / 2.0);
        self.next.x =
            self.ui.painter().text(at, Align2::LEFT_CENTER, text, FontId::proportional(17.0), colour).right()
                + 8.0;
    }
}

pub fn paint(ui: &Ui, response: &Response, session: &Session, art: &Art) {
    let (game, corner) = (&session.game, response.rect.left_bottom() + vec2(14.0, -ICON - 14.0));
    let (backing, mut row) = (ui.painter().add(egui::Shape::Noop), Row { ui, art, next: corner });
    match game.health() {
        Some([now, most]) if most <= MOST_HEARTS => (0..most.ceil() as u32)
            .for_each(|heart| row.icon(if f64::from(heart) < now { HEART } else { LOST_HEART })),
        Some([now, _]) => {
            row.icon(HEART);
            row.text(&now.ceil().to_string(), theme::TEXT);
        }
        None => {}
    }
    row.icon(COIN);
    row.text(&game.carried().treasure.to_string(), theme::TEXT);
    for lock in &game.carried().keys {
        let key = Entity {
            fields: [(kinds::LOCK_FIELD.into(), Field::Text(lock.clone()))].into(),
            ..Entity::new(Id(0), kinds::KEY, Cell::ZERO)
        };
        game.document()
            .project()
            .kind(kinds::KEY)
            .and_then(|kind| kind.sprite_of(&key))
            .into_iter()
            .for_each(|tile| row.tile(tile));
    }
    match session.driver {
        Driver::Person => {}
        Driver::Bot(_) | Driver::Stuck(_) => row.text(&format!("{} Bot", Icon::Bot.unicode()), theme::INFO),
        Driver::Replay(_) => row.text(&format!("{} Replay", Icon::Repeat.unicode()), theme::INFO),
    }
    let plate = Rect::from_min_max(corner, row.next + vec2(4.0, ICON)).expand(4.0);
    ui.painter().set(backing, egui::Shape::rect_filled(plate, 6, theme::WELL.gamma_multiply(0.8)));
    let seconds = f64::from(game.ticks()) / f64::from(TICKS_PER_SECOND);
    let news = match (&session.driver, game.outcome()) {
        (Driver::Person, Outcome::Won) => {
            format!("You reached the exit in {seconds:.1} s. Esc goes back to the editor.")
        }
        (_, Outcome::Won) => format!("The exit was reached in {seconds:.1} s."),
        (Driver::Stuck(stuck), _) => format!("The bot is {stuck}. Mend the level, and it tries again."),
        _ if game.is_dead() => "Dead. Back to the start…".into(),
        (Driver::Person, _) if !response.has_focus() => "Click here to steer".into(),
        _ => return,
    };
    let text =
        ui.painter().layout(news, FontId::proportional(17.0), theme::ACCENT, response.rect.width() - 80.0);
    let rect = Align2::CENTER_CENTER.anchor_size(response.rect.lerp_inside([0.5, 0.25]), text.size());
    ui.painter().rect_filled(rect.expand(12.0), 8, theme::PANEL);
    ui.painter().galley(rect.min, text, theme::ACCENT);
}
