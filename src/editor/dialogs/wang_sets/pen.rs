//! What a click on the sheet does.

#[derive(Clone, Copy, PartialEq)]
pub enum Pen {
    /// Marks with the colour of this number. 0 erases.
    Colour(u8),
    /// Gives the tile [`Choices::probability`].
    Probability,
}

/// What the designer has chosen in the window, which is no part of the project.
pub struct Choices {
    /// The key of the set that is shown.
    pub set: u32,
    pub pen: Pen,
    pub probability: f64,
}
