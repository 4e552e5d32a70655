//! How much room the dock's groups get, so that none is too small to use.

/// What a group asks of its side's length.
#[derive(Clone, Copy)]
pub struct Claim {
    pub least: f32,
    /// A folded group has no share, and stays at its least.
    pub share: f32,
}

/// Divides `room` in proportion to the shares, but gives each claim its least. The sum may be more than `room`.
pub fn lengths(claims: &[Claim], room: f32) -> Vec<f32> {
    let mut is_at_least = vec![false; claims.len()];
    loop {
        let mut free_room = room;
        let mut free_shares = 0.0;
        for (claim, &is_fixed) in claims.iter().zip(&is_at_least) {
            if is_fixed {
                free_room -= claim.least;
            } else {
                free_shares += claim.share;
            }
        }
        let length_per_share = free_room / f32::max(free_shares, f32::EPSILON);
        let is_too_short = |index: &usize| {
            !is_at_least[*index] && claims[*index].share * length_per_share < claims[*index].least
        };
        let Some(short) = (0..claims.len()).find(is_too_short) else {
            let length = |(claim, &is_fixed): (&Claim, &bool)| {
                if is_fixed { claim.least } else { claim.share * length_per_share }
            };
            return claims.iter().zip(&is_at_least).map(length).collect();
        };
        is_at_least[short] = true;
    }
}

/// Breaks tabs of these widths into rows, and returns how many are in each. The first row is `indent` shorter.
pub fn tab_rows(widths: &[f32], room: f32, indent: f32) -> Vec<usize> {
    let mut rows = Vec::new();
    let mut count = 0;
    let mut used = indent;
    for width in widths {
        if count > 0 && used + width > room {
            rows.push(count);
            count = 0;
            used = 0.0;
        }
        count += 1;
        used += width;
    }
    rows.push(count);
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_share_gets_its_least_at_the_cost_of_the_others() {
        let claims = [(30.0, 0.0), (80.0, 0.125), (80.0, 0.5), (80.0, 1.0)]
            .map(|(least, share)| Claim { least, share });
        assert_eq!(lengths(&claims, 410.0), [30.0, 80.0, 100.0, 200.0]);
        assert_eq!(lengths(&claims, 100.0), [30.0, 80.0, 80.0, 80.0]);
    }
}
