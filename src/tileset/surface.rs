//! What a terrain or a tile is to a player, where it is neither plain ground nor solid.

/// The text field in which a tile says what it is.
pub const SURFACE_FIELD: &str = "surface";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Surface {
    #[default]
    Plain,
    /// A platform that can be jumped through from below.
    OneWay,
    Ladder,
    /// A slope that rises to the right.
    SlopeRight,
    SlopeLeft,
    Deadly,
}

impl Surface {
    /// Every surface, with the word that files and scripts have for it.
    pub const WORDS: &[(Self, &str)] = &[
        (Self::Plain, "plain"),
        (Self::OneWay, "one_way"),
        (Self::Ladder, "ladder"),
        (Self::SlopeRight, "slope_right"),
        (Self::SlopeLeft, "slope_left"),
        (Self::Deadly, "deadly"),
    ];

    pub fn word(self) -> &'static str {
        Self::WORDS.iter().find(|&&(surface, _)| surface == self).map_or("", |&(_, word)| word)
    }

    pub fn from_word(word: &str) -> Option<Self> {
        Self::WORDS.iter().find(|&&(_, own)| own == word).map(|&(surface, _)| surface)
    }

    /// The surface that the words of a name suggest, such as `Spike pit` or `oneWayPlatform`.
    pub fn suggested_by(name: &str) -> Self {
        let name = name.to_lowercase();
        let has_any = |words: &[&str]| words.iter().any(|word| name.contains(word));
        if has_any(&["ladder", "vine", "rope"]) && !has_any(&["propert"]) {
            Self::Ladder
        } else if has_any(&["spike", "lava", "acid", "deadly", "hazard", "kill"]) {
            Self::Deadly
        } else if has_any(&["oneway", "one_way", "one-way", "one way", "jumpthr", "semisolid", "platform"]) {
            Self::OneWay
        } else {
            Self::Plain
        }
    }
}
